package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/plainstep/plainstep/internal/explain"
	"github.com/plainstep/plainstep/internal/explore"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/project"
	"github.com/plainstep/plainstep/internal/report"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/suite"
	"github.com/plainstep/plainstep/internal/testfile"
)

type runInput struct {
	Paths    []string          `json:"paths,omitempty" jsonschema:"test files or folders; the default is the project's tests"`
	URL      string            `json:"url,omitempty" jsonschema:"the base URL, in place of the files' own"`
	Grep     string            `json:"grep,omitempty" jsonschema:"run only tests whose file or title matches this regular expression"`
	Tags     []string          `json:"tags,omitempty" jsonschema:"run only tests with one of these tags"`
	SkipTags []string          `json:"skipTags,omitempty" jsonschema:"leave out tests with one of these tags"`
	Vars     map[string]string `json:"vars,omitempty" jsonschema:"values for ${NAME}"`
}

type runOutput struct {
	Passed    int       `json:"passed"`
	Failed    int       `json:"failed"`
	Skipped   int       `json:"skipped,omitempty"`
	KnownBugs int       `json:"knownBugs,omitempty" jsonschema:"tests that failed as they expect to"`
	NotRun    int       `json:"notRun,omitempty" jsonschema:"tests whose Before all failed"`
	Failures  []failure `json:"failures,omitempty" jsonschema:"the first 20"`
	Notes     []string  `json:"notes,omitempty"`
	Report    string    `json:"report" jsonschema:"the HTML report, for a person"`
}

type failure struct {
	Test     string `json:"test"`
	Place    string `json:"place"`
	Step     string `json:"step"`
	Error    string `json:"error"`
	Cause    string `json:"cause"`
	Headline string `json:"headline" jsonschema:"the failure in five lines: the test, the step, the problem, why, and the fix"`
}

type explainInput struct {
	Dir string `json:"dir,omitempty" jsonschema:"a folder of results; the default is that of tests_run"`
}

type explainOutput struct {
	Explanations []*result.Explanation `json:"explanations" jsonschema:"one for each test that failed, up to 20"`
	Total        int                   `json:"total"`
}

func (s *Server) addTestTools() {
	mcp.AddTool(s.mcp, tool("tests_run", "Run test files", changesApp, "Run .md or .feature test files. The results replace those of the last run."), s.runFiles)
	mcp.AddTool(s.mcp, tool("tests_explain", "Explain failures", reads, "Say why each test of the last run failed: the cause, the evidence and the fix."), s.explain)
}

func (s *Server) runFiles(ctx context.Context, request *mcp.CallToolRequest, in runInput) (_ *mcp.CallToolResult, out runOutput, err error) {
	p, refused := s.watch(in.Vars)
	p.Locks = lock.NewStore()
	p.Locks.Permit = p.Permit
	batch, err := s.choose(p, in)
	if err != nil {
		project.Abandon(p.Out, err)
		return nil, out, forAgent(err)
	}
	tell := progress(ctx, request)
	var done atomic.Int64
	run, page, err := p.Run(ctx, batch, s.engine, project.Observer{Note: s.options.Note, Hooks: suite.Hooks{OnFinish: func(_ int, o result.Outcome) {
		if last := o.Last(); last.Hook == "" {
			tell(explore.Progress{Message: fmt.Sprintf("Ran %s: %s", last.Test.Test, cmp.Or(last.Excuse(), string(last.Status))), Done: int(done.Add(1)), Total: len(batch.Tests)})
		}
	}}})
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, out, err
	}
	out.Report, out.Notes = page, append(run.Notes, refused.tell()...)
	for _, o := range run.Outcomes {
		out.add(o)
	}
	counts, excuses := run.Counts(), report.Excuses(run)
	out.Skipped, out.KnownBugs, out.NotRun = counts.Excused, counts.KnownBugs, counts.Blocked
	out.Notes = append(out.Notes, excuses[:min(len(excuses), maxTold)]...)
	return nil, out, nil
}

// choose lays a call's address over the project, and returns its tests.
func (s *Server) choose(p *project.Project, in runInput) (_ *project.Batch, err error) {
	if in.URL != "" {
		if p.BaseURL, err = testfile.ParseURL(in.URL); err != nil {
			return nil, err
		}
	}
	selection := project.Selection{Filter: suite.Filter{Tags: in.Tags, SkipTags: in.SkipTags}}
	if selection.Filter.Grep, err = project.Grep(in.Grep); err != nil {
		return nil, err
	}
	if len(in.Paths) == 0 {
		in.Paths = p.Tests
	}
	for _, path := range in.Paths {
		if path, err = s.home.resolve(path); err != nil {
			return nil, err
		}
		selection.Paths = append(selection.Paths, path)
	}
	return p.Choose(selection)
}

func (out *runOutput) add(o result.Outcome) {
	try := o.Last()
	for _, event := range try.Steps {
		if event.Healed != nil && len(out.Notes) < maxTold {
			out.Notes = append(out.Notes, fmt.Sprintf("%s:%d: %s has become %s", cmp.Or(event.File, try.File), event.Line, event.Healed.From, event.Healed.To))
		}
	}
	if o.Flaky() && len(out.Notes) < maxTold {
		out.Notes = append(out.Notes, fmt.Sprintf("%q passed only on a retry", try.Test.Test))
	}
	if o.Passed() {
		if try.Hook == "" {
			out.Passed++
		}
	} else if out.Failed++; out.Failed <= maxTold {
		why := o.Explanation
		out.Failures = append(out.Failures, failure{
			Test: why.Test, Place: fmt.Sprintf("%s:%d", cmp.Or(why.StepFile, why.File), why.Line), Step: why.Step, Error: try.Error, Cause: string(why.Cause),
			Headline: report.HeadlineText(why),
		})
	}
}

func (s *Server) explain(_ context.Context, _ *mcp.CallToolRequest, in explainInput) (_ *mcp.CallToolResult, out explainOutput, err error) {
	dir := s.project.Out
	if in.Dir != "" {
		if dir, err = s.home.resolve(in.Dir); err != nil {
			return nil, out, err
		}
	}
	stored := result.ReadDir(dir)
	outside := func(path string) bool { return in.Dir != "" && s.home.permit(path) != nil }
	stored.Tries = slices.DeleteFunc(stored.Tries, func(try result.Try) bool { return outside(filepath.Join(try.Dir, result.FileName)) })
	stored.Plans = slices.DeleteFunc(stored.Plans, func(plan result.Plan) bool { return outside(plan.Path) })
	stored.Damaged = slices.DeleteFunc(stored.Damaged, func(m result.Missing) bool { return outside(m.File) })
	if len(stored.Tries)+len(stored.Plans) == 0 {
		return nil, out, fmt.Errorf("there are no results in %s; call tests_run first", dir)
	}
	run := stored.Run()
	explain.Run(run)
	all := explain.List(run)
	return nil, explainOutput{Explanations: all[:min(len(all), maxTold)], Total: len(all)}, nil
}
