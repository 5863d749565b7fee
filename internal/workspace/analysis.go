package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/appmap"
)

// Analysis is the front matter of app-analysis.md.
type Analysis struct {
	AnalysisID string           `yaml:"analysisId"`
	CrawlID    string           `yaml:"crawlId"`
	CreatedAt  time.Time        `yaml:"createdAt"`
	Summary    string           `yaml:"summary"`
	Records    []RecordKind     `yaml:"records"`
	Pages      []*appmap.Page   `yaml:"pages"`
	Problems   []appmap.Problem `yaml:"problems"`
}

// RecordKind is a kind of record that the app keeps.
type RecordKind struct {
	Name    string   `yaml:"name"`
	Page    string   `yaml:"page"`
	Columns []string `yaml:"columns,omitempty,flow"`
	Creates bool     `yaml:"creates"`
}

// Flow is something that a user can do, and that a test can cover.
type Flow struct {
	ID          string   `yaml:"id"`
	Name        string   `yaml:"name"`
	EntryPoint  string   `yaml:"entryPoint"`
	Description string   `yaml:"description"`
	Steps       []string `yaml:"steps"`

	Kind FlowKind `yaml:"kind,omitempty"`
	// Subject is what it is about, such as "books".
	Subject string `yaml:"subject,omitempty"`
	// Route leads to the page on which it starts, and Opener is the step that it starts with there.
	Route  []string `yaml:"route,omitempty"`
	Opener string   `yaml:"opener,omitempty"`
	// Page is that page's id. Key is that of the flow's action, and Control its name.
	Page    string `yaml:"page,omitempty"`
	Key     string `yaml:"key,omitempty"`
	Control string `yaml:"control,omitempty"`
	// Button is the one that sends its form, if that is not the usual one.
	Button string `yaml:"button,omitempty"`
	// Landmark is a text that shows once the flow has opened its page.
	Landmark string `yaml:"landmark,omitempty"`
	// Nameless says that it adds a remark to a record that was there before.
	Nameless bool `yaml:"nameless,omitempty"`
}

// FlowKind says what sort of test covers a flow.
type FlowKind string

// The kinds of flow.
const (
	Navigation FlowKind = "navigation"
	Disclosure FlowKind = "disclosure" // A dialog, tab or menu opens.
	Search     FlowKind = "search"
	Filter     FlowKind = "filter"
	Sort       FlowKind = "sort"
	Lifecycle  FlowKind = "lifecycle" // A record is created, and what that opens up is done.
	Collect    FlowKind = "collect"   // A thing is put into a basket or a list.
	Download   FlowKind = "download"
	Validation FlowKind = "validation"
	Preview    FlowKind = "preview"
)

type flows struct {
	Flows []Flow `yaml:"flows"`
}

// Flows reads flows.md.
func (w *Workspace) Flows() ([]Flow, error) {
	var file flows
	err := w.read(FlowsFile, &file)
	if errors.Is(err, fs.ErrNotExist) {
		err = errors.New("the app has not been analyzed yet")
	}
	return file.Flows, err
}

// AnalyzedPages reads the pages of app-analysis.md. There are none if another tool has left only its flows.
func (w *Workspace) AnalyzedPages() ([]*appmap.Page, error) {
	var analysis Analysis
	err := w.read(AnalysisFile, &analysis)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return slices.DeleteFunc(analysis.Pages, func(page *appmap.Page) bool { return page == nil || len(page.Route) == 0 }), err
}

// SaveAnalysis stores app-analysis.md and flows.md, unless that would overwrite an edit of their text.
func (w *Workspace) SaveAnalysis(analysis Analysis, list []Flow) error {
	return w.Update(func(index *Index) error {
		for _, name := range []string{AnalysisFile, FlowsFile} {
			if err := w.read(name, &struct{}{}); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
		index.Analysis = &AnalysisEntry{analysis.CreatedAt, w.URI(AnalysisFile)}
		var m markdown
		m.paragraph("# User flows")
		for _, flow := range list {
			m.paragraph("## %s\n\n%s Its id is %s, and it starts at %s.", flow.Name, flow.Description, flow.ID, flow.EntryPoint)
			m.numbered(flow.Steps)
		}
		return errors.Join(w.write(AnalysisFile, analysis, analysis.render()), w.write(FlowsFile, flows{list}, &m))
	})
}

func (a Analysis) render() *markdown {
	var m markdown
	pageLink := func(page *appmap.Page) markup {
		return link(page.Name, "../"+crawlFile(a.CrawlID, "pages/"+page.ID+"/snapshot.md"))
	}
	m.paragraph("# App analysis\n\n%s", a.Summary)
	if len(a.Records) > 0 {
		m.paragraph("## Kinds of record")
		m.table("Record", "Listed at", "Columns", "Can be created")
	}
	for _, r := range a.Records {
		m.row(r.Name, r.Page, strings.Join(r.Columns, ", "), map[bool]string{true: "yes", false: "no"}[r.Creates])
	}
	m.paragraph("## Map")
	var branch func(from string, depth int)
	branch = func(from string, depth int) {
		for _, page := range a.Pages {
			if page.From == from && depth <= len(a.Pages) {
				where := map[bool]string{true: "opens in place", false: appmap.Local(page.URL, page.URL)}[page.Overlay]
				m.line(strings.Repeat("  ", depth)+"- %s (%s)", pageLink(page), where)
				branch(page.ID, depth+1)
			}
		}
	}
	branch("", 0)
	m.paragraph("## Forms")
	m.table("Page", "Kind", "Fields", "Sent with")
	var seen []string
	for _, page := range a.Pages {
		for _, form := range page.Forms {
			var fields []string
			for _, field := range form.Fields {
				fields = append(fields, field.Name+map[bool]string{true: " (required)"}[field.Required])
			}
			if key := fmt.Sprint(form.Kind, fields); !slices.Contains(seen, key) {
				seen = append(seen, key)
				m.row(pageLink(page), form.Kind, strings.Join(fields, ", "), form.Submit)
			}
		}
	}
	m.paragraph("## Problems met on the way")
	if len(a.Problems) == 0 {
		m.paragraph("None.")
		return &m
	}
	m.table("Kind", "Page", "Problem")
	for _, problem := range a.Problems {
		m.row(problem.Kind, problem.Page, problem.Message)
	}
	return &m
}
