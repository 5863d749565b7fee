package web

import (
	"cmp"
	"context"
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
	// StepsVersion is that of the test whose runs these are.
	StepsVersion int64
}

func (s *server) runList(r *http.Request, test store.Test) (runList, error) {
	runs, next, err := s.pageOfRuns(r, test.ID)
	return runList{runs, r.URL.Query().Get("state"), next, r.URL.Query().Has("before"), test.StepsVersion}, err
}

func (s *server) runsPage(w http.ResponseWriter, r *http.Request) error {
	list, err := s.runList(r, store.Test{})
	if err != nil {
		return err
	}
	status, err := s.status(r.Context())
	if err != nil {
		return err
	}
	return s.show(w, r, "runs", "Runs", "runs", map[string]any{"List": list, "Status": status, "Templates": scenario.All()})
}

// status is what may keep runs from starting, or their news from arriving.
type status struct {
	settings
	Queued, Running int
}

func (s *server) status(ctx context.Context) (now status, err error) {
	var errs [3]error
	now.settings, errs[0] = s.settings(ctx)
	now.Queued, errs[1] = s.store.Count(ctx, store.Queued)
	now.Running, errs[2] = s.store.Count(ctx, store.Running)
	return now, errors.Join(errs[:]...)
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
		return s.showEditor(w, r, "New run", store.Test{Plan: run.Plan}, scenario.Template{})
	}
	template, err := scenario.Find(cmp.Or(query.Get("template"), scenario.Names()[0]))
	if err != nil {
		return refuse(http.StatusNotFound, "%s", editor.AsSentence(err.Error()))
	}
	address, err := s.latestURL(r)
	if err != nil {
		return err
	}
	return s.showEditor(w, r, "New run", store.Test{Plan: store.Plan{Name: template.Title, URL: address, Steps: template.Steps}}, template)
}

func (s *server) latestURL(r *http.Request) (string, error) {
	latest, err := s.store.Runs(r.Context(), store.Filter{Limit: 1})
	if len(latest) == 0 {
		return "", err
	}
	return latest[0].URL, nil
}

func (s *server) editPage(w http.ResponseWriter, r *http.Request, test store.Test) error {
	return s.showEditor(w, r, "Edit test", test, scenario.Template{})
}

func (s *server) showEditor(w http.ResponseWriter, r *http.Request, title string, test store.Test, chosen scenario.Template) error {
	test.Steps = editor.ForAddress(test.Steps, test.URL)
	start, err := json.Marshal(map[string]any{"actions": editor.Actions(), "templates": scenario.All(), "rows": editor.RowsByLine(test.Steps)})
	if err != nil {
		return err
	}
	section := ""
	if test.ID != "" {
		section = "tests"
	}
	return s.show(w, r, "editor", title, section, map[string]any{
		"Title": title, "Test": test, "Chosen": chosen, "Templates": scenario.All(), "Start": string(start), "Guard": s.Site.Guard,
	})
}

func (s *server) testsPage(w http.ResponseWriter, r *http.Request) error {
	tests, testsErr := s.examineAll(r)
	status, err := s.status(r.Context())
	if err = cmp.Or(testsErr, err); err != nil {
		return err
	}
	return s.show(w, r, "tests", "Tests", "tests", map[string]any{"Tests": tests, "State": r.URL.Query().Get("state"), "Status": status})
}

func (s *server) testPage(w http.ResponseWriter, r *http.Request, test store.Test) error {
	examined, err := s.examine(r.Context(), test)
	if err != nil {
		return err
	}
	list, listErr := s.runList(r, test)
	status, err := s.status(r.Context())
	if err = cmp.Or(listErr, err); err != nil {
		return err
	}
	examined.Steps = editor.ForAddress(test.Steps, test.URL)
	return s.show(w, r, "test", test.Name, "tests", map[string]any{"Test": examined, "List": list, "Status": status})
}

func (s *server) explorePage(w http.ResponseWriter, r *http.Request) error {
	tests, testsErr := s.store.Tests(r.Context())
	address, err := s.latestURL(r)
	if err = errors.Join(testsErr, err); err != nil {
		return err
	}
	return s.show(w, r, "explore", "Explore", "explore", map[string]any{
		"Tests": tests, "URL": address, "Minutes": defaultMinutes, "MaxMinutes": jobs.MaxExploreMinutes, "Guard": s.Site.Guard,
	})
}

func (s *server) settingsPage(w http.ResponseWriter, r *http.Request) error {
	now, settingsErr := s.settings(r.Context())
	secrets, err := s.Queue.Secrets(r.Context())
	if err = errors.Join(settingsErr, err); err != nil {
		return err
	}
	return s.show(w, r, "settings", "Settings", "settings", map[string]any{
		"Now": now, "Secrets": secrets, "Guard": s.Site.Guard, "Model": s.Model, "SQLite": s.store.Alone(), "MaxKeepDays": maxKeepDays,
	})
}
