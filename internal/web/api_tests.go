package web

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/jobs"
	"github.com/plainstep/plainstep/internal/store"
)

const maxSavedTests = 1000

func (s *server) withTest(next func(http.ResponseWriter, *http.Request, store.Test) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		test, err := s.store.Test(r.Context(), r.PathValue("id"))
		if err != nil {
			return err
		}
		return next(w, r, test)
	}
}

// testAnswer is a test as the API gives it, and as the pages show it.
type testAnswer struct {
	store.Test
	Health jobs.Health `json:"health"`
	// Latest holds its latest runs, the newest first.
	Latest []store.Run `json:"-"`
}

func (s *server) examine(ctx context.Context, test store.Test) (testAnswer, error) {
	latest, err := s.store.Runs(ctx, store.Filter{TestID: test.ID, Limit: jobs.HistoryLength})
	return testAnswer{test, jobs.HealthOf(test, latest), latest}, err
}

func (s *server) examineAll(ctx context.Context) ([]testAnswer, error) {
	tests, err := s.store.Tests(ctx)
	answers := make([]testAnswer, len(tests))
	for i := 0; i < len(tests) && err == nil; i++ {
		answers[i], err = s.examine(ctx, tests[i])
	}
	return answers, err
}

func (s *server) listTests(w http.ResponseWriter, r *http.Request) error {
	tests, err := s.examineAll(r.Context())
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, map[string]any{"tests": tests})
}

func (s *server) getTest(w http.ResponseWriter, r *http.Request, test store.Test) error {
	answer, err := s.examine(r.Context(), test)
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, answer)
}

func (s *server) acceptTest(r *http.Request) (test store.Test, err error) {
	var d draft
	if err := decode(r, &d); err != nil {
		return test, err
	}
	if test.Plan, err = s.accept(r.Context(), d); err != nil {
		return test, err
	}
	now, err := s.store.Now(r.Context())
	if err != nil {
		return test, err
	}
	test.Schedule, test.Version = strings.Join(strings.Fields(d.Schedule), " "), d.Version
	if test.DueAt, err = jobs.NextRun(test.Schedule, now.Time); err != nil {
		return test, wrong("schedule", "%v", err)
	}
	return test, nil
}

// save stores all the tests or none.
func (s *server) save(ctx context.Context, tests []store.Test) error {
	return s.store.Atomically(ctx, func(tx store.Tx) error {
		saved, err := tx.Tests(ctx)
		if len(saved)+len(tests) > maxSavedTests {
			return refuse(http.StatusConflict, "A dashboard holds at most %d saved tests.", maxSavedTests)
		}
		for i := 0; i < len(tests) && err == nil; i++ {
			tests[i], err = tx.AddTest(ctx, tests[i])
		}
		return err
	})
}

func (s *server) addTest(w http.ResponseWriter, r *http.Request) error {
	test, err := s.acceptTest(r)
	if err != nil {
		return err
	}
	tests := []store.Test{test}
	if err := s.save(r.Context(), tests); err != nil {
		return err
	}
	return reply(w, http.StatusCreated, tests[0])
}

func (s *server) updateTest(w http.ResponseWriter, r *http.Request, old store.Test) error {
	test, err := s.acceptTest(r)
	if err != nil {
		return err
	}
	test.ID = old.ID
	if test, err = s.store.UpdateTest(r.Context(), test); errors.Is(err, store.ErrNotFound) {
		return refuse(http.StatusConflict, "Someone has changed this test since you opened it. Export your version, and reload the page to see theirs.")
	} else if err != nil {
		return err
	}
	return reply(w, http.StatusOK, test)
}

func (s *server) deleteTest(w http.ResponseWriter, r *http.Request, test store.Test) error {
	return done(w, s.store.DeleteTest(r.Context(), test.ID))
}

func (s *server) runTest(w http.ResponseWriter, r *http.Request, test store.Test) error {
	return s.submit(w, r, jobs.RunOf(test))
}

func (s *server) exportTest(w http.ResponseWriter, _ *http.Request, test store.Test) error {
	return export(w, test.Plan)
}

// saveFound saves the tests of an exploration that the request names, or all of them. One that is saved already is left alone.
func (s *server) saveFound(w http.ResponseWriter, r *http.Request, run store.Run) error {
	var wanted struct {
		Names []string `json:"names"`
	}
	if err := decode(r, &wanted); err != nil {
		return err
	}
	record, err := s.record(r, &run)
	if err != nil {
		return err
	}
	found := slices.DeleteFunc(record.Found, func(f jobs.Found) bool { return wanted.Names != nil && !slices.Contains(wanted.Names, f.Name) })
	if len(found) == 0 {
		return wrong("names", "choose at least one of the tests that this run has found")
	} else if len(found) < len(wanted.Names) {
		return wrong("names", "this run has not found all of these tests")
	}
	saved, err := s.store.Tests(r.Context())
	if err != nil {
		return err
	}
	tests := []store.Test{}
	for _, f := range found {
		if !isSaved(saved, run, f) {
			tests = append(tests, store.Test{Plan: store.Plan{Name: f.Name, URL: run.URL, Steps: f.Steps}})
		}
	}
	if err := s.save(r.Context(), tests); err != nil {
		return err
	}
	return reply(w, http.StatusCreated, map[string]any{"tests": tests})
}

func isSaved(saved []store.Test, run store.Run, found jobs.Found) bool {
	return slices.ContainsFunc(saved, func(t store.Test) bool { return t.Name == found.Name && t.URL == run.URL })
}
