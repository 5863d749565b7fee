package web

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/editor"
	"github.com/plainstep/plainstep/internal/jobs"
	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/report"
	"github.com/plainstep/plainstep/internal/secret"
	"github.com/plainstep/plainstep/internal/store"
)

//go:embed pages static
var files embed.FS

// page is what the layout is rendered from.
type page struct {
	Title string
	// Section is the link of the navigation that leads here.
	Section string
	// Public leaves out every link into the dashboard.
	Public bool
	Data   any
}

func parsePages() map[string]*template.Template {
	layout := template.Must(template.New("layout.html").Funcs(template.FuncMap{
		"count": report.Count, "states": store.States, "stateName": stateName, "label": stateLabel, "took": took, "site": site, "presets": presets, "describeSchedule": jobs.DescribeSchedule,
		"oldestFirst": oldestFirst, "lines": stepLines, "percent": func(part, whole int) int { return (100*part + whole/2) / max(whole, 1) },
	}).ParseFS(files, "pages/layout.html"))
	pages := map[string]*template.Template{}
	names, _ := fs.Glob(files, "pages/*.html") // The pattern is a valid one.
	for _, name := range names {
		pages[strings.TrimSuffix(path.Base(name), ".html")] = template.Must(template.Must(layout.Clone()).ParseFS(files, name))
	}
	return pages
}

// render gives a page a tag, by which a live page asks whether it has changed.
func (s *server) render(w http.ResponseWriter, r *http.Request, status int, name string, p page) error {
	var markup bytes.Buffer
	if err := s.pages[name].Execute(&markup, p); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if status == http.StatusOK {
		w.Header().Set("ETag", fmt.Sprintf(`"%x"`, sha256.Sum256(markup.Bytes())))
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(markup.Bytes()))
		return nil
	}
	w.WriteHeader(status)
	_, _ = markup.WriteTo(w)
	return nil
}

func (s *server) show(w http.ResponseWriter, r *http.Request, name, title, section string, data any) error {
	return s.render(w, r, http.StatusOK, name, page{Title: title, Section: section, Data: data})
}

func stateLabel(run store.Run) string {
	switch {
	case run.Cancelling:
		return "Cancelling"
	case run.Explores() && run.State == store.Passed:
		return "Finished"
	}
	return stateName(run.State)
}

func stateName(state store.State) string {
	return lexicon.Capitalise(string(state))
}

// took is empty for a run whose length is not known.
func took(run store.Run) string {
	if run.StartedAt.IsZero() || run.FinishedAt.IsZero() || run.State == store.Interrupted {
		return ""
	}
	d := run.FinishedAt.Sub(run.StartedAt.Time)
	if d < time.Minute {
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
	return fmt.Sprintf("%d min %d s", d/time.Minute, d%time.Minute/time.Second)
}

// site is an address as a heading shows it, on a public page too. The query and the fragment may hold any token.
func site(address string) string {
	_, rest, _ := strings.Cut(new(secret.Set).Mask(address), "://")
	rest, _, _ = strings.Cut(rest, "?")
	rest, _, _ = strings.Cut(rest, "#")
	return strings.TrimSuffix(rest, "/")
}

func oldestFirst(runs []store.Run) []store.Run {
	runs = slices.Clone(runs)
	slices.Reverse(runs)
	return runs
}

// stepLines returns nil for a text that is more than a list of steps.
func stepLines(text string) []string {
	if lines, plain := editor.Lines(text); plain {
		return lines
	}
	return nil
}

// presets are the schedules that the editor offers.
func presets() []string {
	return []string{"", "*/5 * * * *", "*/15 * * * *", "0 * * * *", "0 6 * * *", "0 6 * * mon-fri", "0 6 * * mon"}
}
