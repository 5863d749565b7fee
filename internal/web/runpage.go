package web

import (
	"errors"
	"html/template"
	"net/http"
	"net/url"

	"github.com/plainstep/plainstep/internal/editor"
	"github.com/plainstep/plainstep/internal/jobs"
	"github.com/plainstep/plainstep/internal/redact"
	"github.com/plainstep/plainstep/internal/report"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/secret"
	"github.com/plainstep/plainstep/internal/store"
	"github.com/plainstep/plainstep/internal/testfile"
)

type runView struct {
	runAnswer
	// Public says that the reader came by the run's public link.
	Public bool
	Report template.HTML
	// Single says that the run has one test.
	Single bool
	Frames []frame
	Found  []foundView
	// Explained says that the report tells why the run failed, so that its message need not.
	Explained, NoWorkers bool
	// Outdated says that its saved test has been given other steps since, and OtherOptions other options.
	Outdated, OtherOptions bool
}

// frame is the picture of one step.
type frame struct {
	result.Step
	// Try tells the tries of a run apart, and Test is the title of this one.
	Try, Test string
	Number    int
	Picture   string
	Text      string
	Shown     bool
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
	view := runView{runAnswer: s.describe(run), Public: r.PathValue("share") != ""}
	view.Record = &record
	if test, err := s.store.Test(r.Context(), run.TestID); err == nil {
		view.Outdated, view.OtherOptions = test.StepsVersion != run.TestVersion, test.A11y != run.A11y || test.Chaos != run.Chaos
	} else if !errors.Is(err, store.ErrNotFound) {
		return view, err
	}
	secrets := &secret.Set{}
	// The steps as written show only until their results do.
	if !run.State.Final() || len(record.Tests) == 0 {
		if _, secrets, err = s.Queue.SecretsOf(r.Context(), run.Steps); err != nil {
			return view, err
		}
		tests := editor.Outline(run.Name, run.Steps)
		secrets.Add(redact.Secrets(append(tests, testfile.HooksOf(tests)...)...).Values()...)
		view.Steps = secrets.Mask(run.Steps)
	}
	switch {
	case run.State == store.Queued:
		workers, err := s.workers(r.Context())
		view.NoWorkers = len(workers) == 0
		return view, err
	case run.Explores():
		saved, err := s.store.TestsOf(r.Context(), run.URL)
		for _, found := range record.Found {
			view.Found = append(view.Found, foundView{found, isSaved(saved, found)})
		}
		return view, err
	case len(record.Tests) == 0:
		return view, nil
	}
	if !run.State.Final() {
		record.AddStepsToCome(run.Plan, secrets)
	}
	outcomes := record.Result()
	view.Single = len(record.Tests)+len(record.Left) == 1 && len(outcomes.Aside) == 0
	view.Explained = len(outcomes.Groups()) > 0 && run.State == store.Failed && outcomes.Counts().Interrupted == 0
	view.Frames = frames(record, view.link, run.State == store.Failed)
	view.Report, err = report.RunHTML(outcomes, view.link, !run.State.Final())
	return view, err
}

func (v runView) link(try result.Try, name string) string {
	switch {
	case name == "" || v.Public && isTrace(name):
		return ""
	case v.Public:
		return "/s/" + v.Share + "/files/" + url.PathEscape(try.Dir+name)
	}
	return "/api/runs/" + v.ID + "/files/" + url.PathEscape(try.Dir+name)
}

// frames shows the latest step, or the first that has made the run fail.
func frames(record jobs.Record, link report.EvidenceURL, failed bool) (all []frame) {
	shown := -1
	for _, test := range record.Tests {
		last := test.Tries[len(test.Tries)-1]
		counts := failed && last.Status == result.Failed && last.Bug != result.BugSeen
		for _, try := range test.Tries {
			stored := result.Try{Test: try.Test, Dir: try.Prefix}
			for i, s := range try.Steps {
				if s.Screenshot != "" {
					if shown < 0 && counts && s.Status == result.Failed {
						shown = len(all)
					}
					all = append(all, frame{Step: s, Try: try.Prefix, Test: try.Test.Test, Number: i + 1, Picture: link(stored, s.Screenshot), Text: link(stored, s.Snapshot)})
				}
			}
		}
	}
	if shown >= 0 {
		all[shown].Shown = true
	} else if all != nil {
		all[len(all)-1].Shown = true
	}
	return all
}

func (s *server) runPage(w http.ResponseWriter, r *http.Request, run store.Run) error {
	view, err := s.viewRun(r, run)
	if err != nil {
		return err
	}
	return s.render(w, r, http.StatusOK, "run", page{Title: view.Name, Section: "runs", Public: view.Public, Data: view})
}
