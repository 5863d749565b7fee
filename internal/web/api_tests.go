package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/editor"
	"github.com/plainstep/plainstep/internal/jobs"
	"github.com/plainstep/plainstep/internal/store"
)

const maxSavedTests = 1000

func (s *server) withTest(next func(http.ResponseWriter, *http.Request, store.Test) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		test, err := s.store.Test(r.Context(), r.PathValue("id"))
		if errors.Is(err, store.ErrNotFound) && r.Method == http.MethodPut {
			return refuse(http.StatusNotFound, "This test has been deleted, so nothing was saved. Export your steps, and import them into a new run.")
		} else if errors.Is(err, store.ErrNotFound) {
			return refuse(http.StatusNotFound, "There is no such test. It may have been deleted.")
		} else if err != nil {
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

// untried is the state by which a request asks for the tests that have no verdict.
const untried store.State = "new"

func testStates() []store.State {
	return []store.State{store.Failed, store.Broken, store.Passed, untried}
}

// examineAll returns the tests that a request asks for.
func (s *server) examineAll(r *http.Request) ([]testAnswer, error) {
	state := store.State(r.URL.Query().Get("state"))
	if state != "" && !slices.Contains(testStates(), state) {
		return nil, wrong("state", "the states are %v", testStates())
	}
	tests, err := s.store.Tests(r.Context())
	tests = slices.DeleteFunc(tests, func(t store.Test) bool { return state != "" && cmp.Or(t.Verdict, untried) != state })
	answers := make([]testAnswer, len(tests))
	for i := 0; i < len(tests) && err == nil; i++ {
		answers[i], err = s.examine(r.Context(), tests[i])
	}
	return answers, err
}

func (s *server) listTests(w http.ResponseWriter, r *http.Request) error {
	tests, err := s.examineAll(r)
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

// acceptTest returns the test that a request makes of a saved one, or of none.
func (s *server) acceptTest(r *http.Request, saved store.Test) (test store.Test, err error) {
	var d draft
	if err := decode(r, &d); err != nil {
		return test, err
	}
	test = saved
	if test.Plan, err = s.accept(r.Context(), d, saved); err != nil {
		return test, err
	}
	test.Schedule, test.Version = strings.Join(strings.Fields(d.Schedule), " "), cmp.Or(d.Version, saved.Version)
	if test.Schedule == "" && d.Schedule != "" {
		return test, wrong("schedule", "the schedule is blank: give its five fields, or choose none")
	} else if test.Schedule == saved.Schedule {
		return test, nil
	}
	now, err := s.store.Now(r.Context())
	if err != nil {
		return test, err
	}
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
	test, err := s.acceptTest(r, store.Test{})
	if err != nil {
		return err
	}
	tests := []store.Test{test}
	if err := s.save(r.Context(), tests); err != nil {
		return err
	}
	return reply(w, http.StatusCreated, tests[0])
}

func (s *server) updateTest(w http.ResponseWriter, r *http.Request, saved store.Test) error {
	test, err := s.acceptTest(r, saved)
	if err != nil {
		return err
	}
	differing := differences(saved, test)
	if differing == nil {
		return reply(w, http.StatusOK, saved)
	}
	secrets, _, err := s.Queue.SecretsOf(r.Context(), test.Steps)
	if err != nil {
		return err
	}
	if !sameAddress(saved.URL, test.URL) || !editor.DoTheSame(saved.Steps, test.Steps) && !editor.OnlyHides(saved.Steps, test.Steps, secrets) {
		test.StepsVersion++
	}
	if test, err = s.store.UpdateTest(r.Context(), test); errors.Is(err, store.ErrNotFound) {
		return refuse(http.StatusConflict, "Someone has saved this test since you opened it, so yours was not saved. The two differ in: %s. "+
			"Open the test in another tab, and make your change there.", strings.Join(differing, ", "))
	} else if err != nil {
		return err
	}
	return reply(w, http.StatusOK, test)
}

// sameAddress overlooks the slash after a bare host.
func sameAddress(a, b string) bool {
	return a == b || strings.TrimSuffix(a, "/") == strings.TrimSuffix(b, "/") && strings.Count(strings.TrimSuffix(a, "/"), "/") == 2
}

func differences(a, b store.Test) (fields []string) {
	for field, differs := range map[string]bool{
		"address": a.URL != b.URL, "name": a.Name != b.Name, "options": a.A11y != b.A11y || a.Chaos != b.Chaos, "schedule": a.Schedule != b.Schedule, "steps": a.Steps != b.Steps,
	} {
		if differs {
			fields = append(fields, field)
		}
	}
	slices.Sort(fields)
	return fields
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
	saved, savedErr := s.store.TestsOf(r.Context(), run.URL)
	named, err := s.store.Tests(r.Context())
	if err = errors.Join(savedErr, err); err != nil {
		return err
	}
	tests := []store.Test{}
	for _, f := range found {
		if !isSaved(saved, f) {
			tests = append(tests, store.Test{Plan: store.Plan{Name: freeName(named, f.Name), URL: run.URL, Steps: f.Steps}})
		}
	}
	if err := s.save(r.Context(), tests); err != nil {
		return err
	}
	return reply(w, http.StatusCreated, map[string]any{"tests": tests})
}

// isSaved goes by the steps, since explorations give one name to different tests.
func isSaved(saved []store.Test, found jobs.Found) bool {
	return slices.ContainsFunc(saved, func(t store.Test) bool { return strings.TrimSpace(t.Steps) == strings.TrimSpace(found.Steps) })
}

func freeName(saved []store.Test, name string) string {
	free := name
	for n := 2; slices.ContainsFunc(saved, func(t store.Test) bool { return t.Name == free }); n++ {
		free = fmt.Sprintf("%s (%d)", name, n)
	}
	return free
}
