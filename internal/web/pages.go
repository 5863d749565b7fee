package web

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/plainstep/plainstep/internal/editor"
	"github.com/plainstep/plainstep/internal/jobs"
	"github.com/plainstep/plainstep/internal/scenario"
	"github.com/plainstep/plainstep/internal/store"
)

// runList is one page of runs.
type runList struct {
	Runs  []store.Run
	State string
	// Next is the "before" of the next page, and Paged says that this page is not the first.
	Next  int64
	Paged bool
}

func (s *server) runList(r *http.Request, testID string) (runList, error) {
	runs, next, err := s.pageOfRuns(r, testID)
	return runList{runs, r.URL.Query().Get("state"), next, r.URL.Query().Has("before")}, err
}

func (s *server) runsPage(w http.ResponseWriter, r *http.Request) error {
	list, err := s.runList(r, "")
	if err != nil {
		return err
	}
	queued, queuedErr := s.store.Count(r.Context(), store.Queued)
	running, runningErr := s.store.Count(r.Context(), store.Running)
	workers, err := s.workers(r.Context())
	if err = errors.Join(queuedErr, runningErr, err); err != nil {
		return err
	}
	return s.show(w, "runs", "Runs", "runs", map[string]any{
		"List": list, "Queued": queued, "Running": running, "Workers": len(workers), "Templates": scenario.All(),
	})
}

// newPage starts from an earlier run's steps if it is given one, and else from a template and the latest address.
func (s *server) newPage(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	if query.Has("run") {
		run, err := s.store.Run(r.Context(), query.Get("run"))
		if err == nil {
			_, err = s.record(r, &run)
		}
		if err != nil {
			return err
		}
		return s.showEditor(w, "New run", store.Test{Plan: run.Plan}, scenario.Template{})
	}
	template, err := scenario.Find(cmp.Or(query.Get("template"), scenario.Names()[0]))
	if err != nil {
		return store.ErrNotFound
	}
	address, err := s.latestURL(r)
	if err != nil {
		return err
	}
	return s.showEditor(w, "New run", store.Test{Plan: store.Plan{Name: template.Title, URL: address, Steps: template.Steps}}, template)
}

func (s *server) latestURL(r *http.Request) (string, error) {
	latest, err := s.store.Runs(r.Context(), store.Filter{Limit: 1})
	if len(latest) == 0 {
		return "", err
	}
	return latest[0].URL, nil
}

func (s *server) editPage(w http.ResponseWriter, _ *http.Request, test store.Test) error {
	return s.showEditor(w, "Edit test", test, scenario.Template{})
}

func (s *server) showEditor(w http.ResponseWriter, title string, test store.Test, chosen scenario.Template) error {
	start, err := json.Marshal(map[string]any{"actions": editor.Actions(), "templates": scenario.All(), "rows": editor.Rows(test.Steps)})
	if err != nil {
		return err
	}
	section := ""
	if test.ID != "" {
		section = "tests"
	}
	return s.show(w, "editor", title, section, map[string]any{
		"Title": title, "Test": test, "Chosen": chosen, "Templates": scenario.All(), "Start": string(start), "Guard": s.Site.Guard,
	})
}

func (s *server) testsPage(w http.ResponseWriter, r *http.Request) error {
	tests, err := s.examineAll(r.Context())
	if err != nil {
		return err
	}
	return s.show(w, "tests", "Tests", "tests", tests)
}

func (s *server) testPage(w http.ResponseWriter, r *http.Request, test store.Test) error {
	examined, err := s.examine(r.Context(), test)
	if err != nil {
		return err
	}
	list, err := s.runList(r, test.ID)
	if err != nil {
		return err
	}
	return s.show(w, "test", test.Name, "tests", map[string]any{"Test": examined, "List": list})
}

func (s *server) explorePage(w http.ResponseWriter, r *http.Request) error {
	tests, testsErr := s.store.Tests(r.Context())
	address, err := s.latestURL(r)
	if err = errors.Join(testsErr, err); err != nil {
		return err
	}
	return s.show(w, "explore", "Explore", "explore", map[string]any{
		"Tests": tests, "URL": address, "Minutes": defaultMinutes, "MaxMinutes": jobs.MaxExploreMinutes, "Guard": s.Site.Guard,
	})
}

func (s *server) settingsPage(w http.ResponseWriter, r *http.Request) error {
	now, settingsErr := s.settings(r.Context())
	secrets, err := s.Queue.Secrets(r.Context())
	if err = errors.Join(settingsErr, err); err != nil {
		return err
	}
	return s.show(w, "settings", "Settings", "settings", map[string]any{
		"Now": now, "Secrets": secrets, "Guard": s.Site.Guard, "Model": s.Model, "SQLite": s.store.Alone(), "MaxKeepDays": maxKeepDays,
	})
}
