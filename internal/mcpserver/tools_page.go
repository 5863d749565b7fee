package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/plainstep/plainstep/internal/draft"
	"github.com/plainstep/plainstep/internal/explore"
	"github.com/plainstep/plainstep/internal/testfile"
)

// The most mistakes or failures, and the most of a page's own errors, that one reply tells.
const (
	maxTold     = 20
	maxTroubles = 3
)

const stepsHelp = `Do steps in English on an open page, up to the first that fails. Those that pass join the page's draft.
The reply is their narration and what changed on the page. Steps wait by themselves. Name controls as replies do, or as a person would.
Go to /path | Click "Save" button | Click Delete in the row containing "Ana" | Type "v" into Email | Choose "v" in Country | Tick T |
Press Enter | Hover over T | Attach "a.pdf" to T | Accept the dialog | Switch to the new tab | Expect the page to show "v" |
Expect T to be visible | Expect T to have value "v" | Expect the URL to contain "v". ${unique} is a fresh word; ${NAME} is a variable that the user has listed.`

type openInput struct {
	URL   string `json:"url,omitempty" jsonschema:"the address; the default is the project's url"`
	Login string `json:"login,omitempty" jsonschema:"a test file whose steps sign in first"`
}

type pageInput struct {
	Page string `json:"page" jsonschema:"the id that page_open gave"`
}

type doInput struct {
	pageInput
	Steps []string `json:"steps"`
}

type lookInput struct {
	pageInput
	Find       string `json:"find,omitempty" jsonschema:"list only what holds all of these words"`
	Screenshot bool   `json:"screenshot,omitempty" jsonschema:"add a picture"`
}

type saveInput struct {
	pageInput
	Path  string `json:"path" jsonschema:"a new .md file in the project"`
	Title string `json:"title,omitempty"`
}

func (s *Server) addPageTools() {
	mcp.AddTool(s.mcp, tool("page_open", "Open a page", changesApp,
		"Open a page with fresh cookies, and list what is on it: controls as steps can name them, # headings, > text and | rows. Only a login file's steps can change the app."), s.openPage)
	mcp.AddTool(s.mcp, tool("page_do", "Do steps", changesApp, stepsHelp), s.doSteps)
	mcp.AddTool(s.mcp, tool("page_look", "Look at a page", reads,
		"List all that is on a page. Of a table's rows, only the first has its controls listed, unless find is given."), s.look)
	mcp.AddTool(s.mcp, tool("page_undo", "Drop a step", addsFiles, "Drop the last step from a page's draft, and list the draft. The page stays as it is."), s.undo)
	mcp.AddTool(s.mcp, tool("page_save", "Save as a test", addsFiles,
		"Write the steps that passed on a page as a test file, with variables for secrets. It replaces no file but its own earlier save."), s.save)
	closing := tool("page_close", "Close a page", addsFiles, "Close a page, and discard its draft.")
	closing.Annotations.DestructiveHint = new(true)
	mcp.AddTool(s.mcp, closing, s.closePage)
}

func (s *Server) openPage(ctx context.Context, _ *mcp.CallToolRequest, in openInput) (*mcp.CallToolResult, any, error) {
	engine, err := s.engine()
	if err != nil {
		return nil, nil, err
	}
	p, refused := s.watch(nil)
	var login *testfile.Test
	if in.Login != "" {
		if login, err = p.LoadLogin(in.Login); err != nil {
			return nil, nil, forAgent(err)
		}
	}
	b, err := engine.Browsers.Get(ctx)
	if err != nil {
		return nil, nil, err
	}
	d, err := draft.Open(ctx, b, p.DraftOptions(engine, in.URL, login, s.options.Note))
	if err != nil {
		return nil, nil, errors.New(asText(append([]string{err.Error()}, refused.tell()...)))
	}
	lines := slices.Concat(d.Look(ctx, ""), troubles(d, refused))
	id, err := s.pages.add(d, refused)
	if err != nil {
		d.Close()
		return nil, nil, err
	}
	return reply(append([]string{"Page " + id}, lines...)...), nil, nil
}

// onPage answers with the lines that a call on a page returns.
func (s *Server) onPage(in pageInput, call func(*page) ([]string, error)) (answer *mcp.CallToolResult, _ any, err error) {
	err = s.pages.use(in.Page, func(p *page) error {
		lines, err := call(p)
		answer = reply(lines...)
		return err
	})
	return answer, nil, err
}

func (s *Server) doSteps(ctx context.Context, request *mcp.CallToolRequest, in doInput) (*mcp.CallToolResult, any, error) {
	steps := slices.DeleteFunc(strings.Split(strings.Join(in.Steps, "\n"), "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	if len(steps) == 0 {
		return nil, nil, errors.New("give at least one step")
	}
	tell := progress(ctx, request)
	return s.onPage(in.pageInput, func(p *page) (lines []string, _ error) {
		failed := false
		for i, text := range steps {
			outcome := p.draft.Do(ctx, text)
			lines = append(lines, outcome.Tell()...)
			if failed = outcome.Failure != nil; failed && len(steps) > 1 {
				lines = append(lines, fmt.Sprintf("Stopped at step %d of %d.", i+1, len(steps)))
			}
			if failed {
				break
			}
			tell(explore.Progress{Message: lines[len(lines)-1], Done: i + 1, Total: len(steps)})
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if lines = slices.Concat(lines, p.draft.Changes(ctx), troubles(p.draft, p.refused)); failed {
			return nil, errors.New(asText(lines))
		}
		return lines, nil
	})
}

func troubles(d *draft.Draft, refused *refusals) (lines []string) {
	signals := d.Trouble()
	for _, signal := range signals[:min(len(signals), maxTroubles)] {
		lines = append(lines, fmt.Sprintf("! %s: %.200q", signal.Kind, signal.Text))
	}
	for _, line := range refused.tell() {
		lines = append(lines, d.Mask(line))
	}
	return lines
}

func (s *Server) look(ctx context.Context, _ *mcp.CallToolRequest, in lookInput) (*mcp.CallToolResult, any, error) {
	var shot []byte
	answer, _, err := s.onPage(in.pageInput, func(p *page) (lines []string, err error) {
		if lines = p.draft.Look(ctx, in.Find); in.Screenshot {
			shot, err = p.draft.Screenshot(ctx)
		}
		return lines, err
	})
	if shot != nil {
		answer.Content = append(answer.Content, &mcp.ImageContent{MIMEType: "image/png", Data: shot})
	}
	return answer, nil, err
}

func (s *Server) undo(_ context.Context, _ *mcp.CallToolRequest, in pageInput) (*mcp.CallToolResult, any, error) {
	return s.onPage(in, func(p *page) ([]string, error) {
		dropped, ok := p.draft.Undo()
		if !ok {
			return nil, errors.New("there is no step to drop")
		}
		return append([]string{"Dropped: " + dropped, "The draft:"}, p.draft.Lines()...), nil
	})
}

func (s *Server) save(_ context.Context, _ *mcp.CallToolRequest, in saveInput) (*mcp.CallToolResult, any, error) {
	return s.onPage(in.pageInput, func(p *page) ([]string, error) {
		path, err := s.home.resolve(in.Path)
		if err != nil {
			return nil, err
		}
		return p.draft.Save(path, in.Title)
	})
}

func (s *Server) closePage(_ context.Context, _ *mcp.CallToolRequest, in pageInput) (*mcp.CallToolResult, any, error) {
	return s.onPage(in, func(p *page) ([]string, error) {
		s.pages.close(p)
		return []string{"Closed."}, nil
	})
}
