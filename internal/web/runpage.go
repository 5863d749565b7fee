package web

import (
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/plainstep/plainstep/internal/jobs"
	"github.com/plainstep/plainstep/internal/report"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/store"
)

type runView struct {
	runAnswer
	// Public says that the reader came by the run's public link, and Path is the address that they came by.
	Public bool
	Path   string
	Report template.HTML
	// Single says that the run has one test, and Staged that Frames holds all its pictures.
	Single, Staged bool
	Frames         []frame
	Found          []foundView
	// Explained says that the report tells why the run failed, so that its message need not.
	Explained, NoWorkers bool
}

// frame is the picture of one step.
type frame struct {
	result.Step
	Number  int
	Picture string
	Text    string
	Shown   bool
}

type foundView struct {
	jobs.Found
	Saved bool
}

func (s *server) viewRun(r *http.Request, run store.Run) (runView, error) {
	record, err := s.record(r, &run)
	if err != nil {
		return runView{}, err
	}
	view := runView{runAnswer: s.describe(run), Public: r.PathValue("share") != "", Path: "/runs/" + run.ID}
	view.Record = &record
	folder := "/api/runs/" + run.ID + "/files/"
	if view.Public {
		view.Path = "/s/" + run.Share
		folder = view.Path + "/files/"
	}
	if run.State == store.Queued {
		workers, err := s.workers(r.Context())
		view.NoWorkers = len(workers) == 0
		return view, err
	}
	if run.Explores() {
		saved, err := s.store.Tests(r.Context())
		for _, found := range record.Found {
			view.Found = append(view.Found, foundView{found, isSaved(saved, run, found)})
		}
		return view, err
	}
	outcomes := record.Result()
	all := slices.Concat(outcomes.Aside, outcomes.Outcomes)
	if len(all) == 0 {
		return view, nil
	}
	link := func(try result.Try, name string) string {
		if view.Public && isTrace(name) {
			return ""
		}
		return folder + url.PathEscape(try.Dir+name)
	}
	last := all[len(all)-1]
	view.Single, view.Explained = len(all) == 1 && len(outcomes.Aside) == 0, len(outcomes.Groups()) > 0 && run.State == store.Failed && !last.Last().Interrupted
	if view.Staged = view.Single && len(last.Tries) == 1; view.Staged || !run.State.Final() {
		view.Frames = frames(last.Last(), link)
	}
	view.Report, err = report.RunHTML(outcomes, link)
	return view, err
}

// frames shows the step that failed, or else the latest.
func frames(try result.Try, link report.EvidenceURL) (all []frame) {
	shown := 0
	for i, s := range try.Steps {
		if s.Screenshot == "" {
			continue
		}
		f := frame{Step: s, Number: i + 1, Picture: link(try, s.Screenshot)}
		if s.Snapshot != "" {
			f.Text = link(try, s.Snapshot)
		}
		if all = append(all, f); all[shown].Status != result.Failed {
			shown = len(all) - 1
		}
	}
	if all != nil {
		all[shown].Shown = true
	}
	return all
}

func (s *server) runPage(w http.ResponseWriter, r *http.Request, run store.Run) error {
	view, err := s.viewRun(r, run)
	if err != nil {
		return err
	}
	return s.render(w, http.StatusOK, "run", page{Title: run.Name, Section: "runs", Public: view.Public, Data: view})
}

// liveRun answers with the changing part of a run's page, or with nothing if the reader's revision is the latest.
func (s *server) liveRun(w http.ResponseWriter, r *http.Request, run store.Run) error {
	if r.URL.Query().Get("revision") == strconv.FormatInt(run.Revision, 10) {
		return done(w, nil)
	}
	view, err := s.viewRun(r, run)
	if err != nil {
		return err
	}
	return write(w, http.StatusOK, s.pages["run"].Lookup("main"), view)
}
