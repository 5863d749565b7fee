package web

import (
	"errors"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/plainstep/plainstep/internal/editor"
	"github.com/plainstep/plainstep/internal/jobs"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/store"
	"github.com/plainstep/plainstep/internal/testfile"
	"github.com/plainstep/plainstep/internal/trace"
)

const (
	pageLength     = 50
	defaultMinutes = 5
)

// runHandler answers a request about the run that its address names.
type runHandler func(w http.ResponseWriter, r *http.Request, run store.Run) error

func (s *server) withRun(next runHandler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		run, err := s.store.Run(r.Context(), r.PathValue("id"))
		if errors.Is(err, store.ErrNotFound) {
			return refuse(http.StatusNotFound, "There is no such run. It may have been deleted.")
		} else if err != nil {
			return err
		}
		return next(w, r, run)
	}
}

// shared finds the run by its public link, and by nothing else in the request.
func (s *server) shared(next runHandler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		run, err := s.store.SharedRun(r.Context(), r.PathValue("share"))
		if err != nil {
			return err
		}
		return next(w, r, run)
	}
}

// runAnswer is a run as the API gives it.
type runAnswer struct {
	store.Run
	Link      string       `json:"link"`
	ShareLink string       `json:"shareLink,omitempty"`
	Record    *jobs.Record `json:"record,omitempty"`
}

func (s *server) describe(run store.Run) runAnswer {
	answer := runAnswer{Run: run, Link: s.Site.URL + "/runs/" + run.ID}
	if run.Share != "" {
		answer.ShareLink = s.Site.URL + "/s/" + run.Share
	}
	return answer
}

// pageOfRuns returns the runs that a request asks for, and the "before" of the next page, or 0 if there is none.
func (s *server) pageOfRuns(r *http.Request, testID string) (runs []store.Run, next int64, err error) {
	query := r.URL.Query()
	filter := store.Filter{State: store.State(query.Get("state")), TestID: testID, Limit: pageLength + 1}
	if filter.State != "" && !slices.Contains(store.States(), filter.State) {
		return nil, 0, wrong("state", "the states are %v", store.States())
	}
	if query.Has("before") {
		if filter.Before, err = strconv.ParseInt(query.Get("before"), 10, 64); err != nil {
			return nil, 0, wrong("before", `"before" is the number of a run`)
		}
	}
	if runs, err = s.store.Runs(r.Context(), filter); len(runs) > pageLength {
		runs, next = runs[:pageLength], runs[pageLength-1].Number
	}
	return runs, next, err
}

func (s *server) listRuns(w http.ResponseWriter, r *http.Request) error {
	runs, next, err := s.pageOfRuns(r, r.URL.Query().Get("test"))
	if err != nil {
		return err
	}
	answer := struct {
		Runs []runAnswer `json:"runs"`
		Next int64       `json:"next,omitempty"`
	}{[]runAnswer{}, next}
	for _, run := range runs {
		answer.Runs = append(answer.Runs, s.describe(run))
	}
	return reply(w, http.StatusOK, answer)
}

func (s *server) submit(w http.ResponseWriter, r *http.Request, run store.Run) error {
	run, err := s.Queue.Submit(r.Context(), run)
	if err != nil {
		return err
	}
	w.Header().Set("Location", "/api/runs/"+run.ID)
	return reply(w, http.StatusCreated, s.describe(run))
}

func (s *server) startRun(w http.ResponseWriter, r *http.Request) error {
	var d draft
	if err := decode(r, &d); err != nil {
		return err
	}
	if d.Schedule != "" {
		return wrong("schedule", "only a saved test can have a schedule")
	}
	plan, err := s.accept(r.Context(), d, store.Test{})
	if err != nil {
		return err
	}
	return s.submit(w, r, store.Run{Plan: plan})
}

func (s *server) startExploration(w http.ResponseWriter, r *http.Request) error {
	wanted := struct {
		store.Exploration
		URL string `json:"url"`
		// Login is the id of a saved test whose steps sign in.
		Login string `json:"login"`
	}{Exploration: store.Exploration{Minutes: defaultMinutes}}
	if err := decode(r, &wanted); err != nil {
		return err
	}
	target, err := s.target("url", wanted.URL)
	switch {
	case err != nil:
		return err
	case wanted.Minutes < 1 || wanted.Minutes > jobs.MaxExploreMinutes:
		return wrong("minutes", "an exploration takes from 1 to %d minutes", jobs.MaxExploreMinutes)
	case utf8.RuneCountInString(wanted.Focus) > maxNameLetters:
		return wrong("focus", "a focus has at most %d letters", maxNameLetters)
	}
	address, _ := url.Parse(target) // It has just been parsed.
	run := store.Run{Plan: store.Plan{Name: "Explore " + address.Host, URL: target}, Exploration: wanted.Exploration}
	if wanted.Login != "" {
		login, err := s.store.Test(r.Context(), wanted.Login)
		if errors.Is(err, store.ErrNotFound) {
			return wrong("login", "there is no saved test with this id")
		} else if err != nil {
			return err
		}
		lines, plain := editor.Lines(login.Steps)
		if !plain {
			return wrong("login", "the test that signs in must be one list of steps, with no headings, tables or front matter")
		}
		run.Steps = testfile.Numbered(lines)
	}
	return s.submit(w, r, run)
}

// record returns a run's record. Steps as they were written may spell a password out, so they are filled in, in the run
// and in the tests that it found, only for someone who did not come by its public link.
func (s *server) record(r *http.Request, run *store.Run) (jobs.Record, error) {
	data, err := s.store.Record(r.Context(), run.ID)
	if err != nil {
		return jobs.Record{}, err
	}
	record, err := jobs.ReadRecord(data, run.State.Final())
	if err != nil {
		return record, refuse(http.StatusConflict, "%s", editor.AsSentence(err.Error()))
	}
	if run.Steps, err = s.Queue.Vault.Steps(r.Context(), run.ID); err != nil && !errors.Is(err, store.ErrWrongKey) {
		return record, err
	}
	if r.PathValue("share") != "" {
		record.MakePublic(run)
	} else {
		record.AddLogin(run.Steps)
	}
	return record, nil
}

func (s *server) getRun(w http.ResponseWriter, r *http.Request, run store.Run) error {
	record, err := s.record(r, &run)
	if err != nil {
		return err
	}
	answer := s.describe(run)
	answer.Record = &record
	return reply(w, http.StatusOK, answer)
}

// changed answers with a run as a change has left it.
func (s *server) changed(w http.ResponseWriter, r *http.Request, err error) error {
	if err != nil {
		return err
	}
	return s.withRun(func(w http.ResponseWriter, _ *http.Request, run store.Run) error {
		return reply(w, http.StatusOK, s.describe(run))
	})(w, r)
}

func (s *server) cancelRun(w http.ResponseWriter, r *http.Request, run store.Run) error {
	err := s.store.Cancel(r.Context(), run.ID)
	if errors.Is(err, store.ErrNotFound) {
		return refuse(http.StatusConflict, "This run has ended already.")
	}
	return s.changed(w, r, err)
}

func (s *server) deleteRun(w http.ResponseWriter, r *http.Request, run store.Run) error {
	if !run.State.Final() {
		return refuse(http.StatusConflict, "Cancel this run before deleting it.")
	}
	return done(w, s.store.DeleteRun(r.Context(), run.ID))
}

// runAgain repeats a run's own steps. It counts for the run's test only if that has not changed since.
func (s *server) runAgain(w http.ResponseWriter, r *http.Request, run store.Run) error {
	if _, err := s.record(r, &run); err != nil {
		return err
	}
	again := store.Run{Plan: run.Plan, Exploration: run.Exploration}
	if test, err := s.store.Test(r.Context(), run.TestID); err == nil && test.StepsVersion == run.TestVersion {
		again.Name, again.TestID, again.TestVersion = test.Name, test.ID, test.StepsVersion
	} else if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	return s.submit(w, r, again)
}

func (s *server) share(w http.ResponseWriter, r *http.Request, run store.Run) error {
	if run.Explores() {
		return refuse(http.StatusConflict, "An exploration cannot be shared, since its tests hold the steps that sign in.")
	}
	return s.changed(w, r, s.store.Share(r.Context(), run.ID))
}

func (s *server) revoke(w http.ResponseWriter, r *http.Request, run store.Run) error {
	return s.changed(w, r, s.store.Revoke(r.Context(), run.ID))
}

// isTrace recognises a file that is not for the public, since it also holds what its pages kept hidden.
func isTrace(name string) bool { return strings.HasSuffix(name, result.TraceName) }

// evidence serves a file as a picture, as plain text or as a trace, so that nothing that a page said can run here.
func (s *server) evidence(w http.ResponseWriter, r *http.Request, run store.Run) error {
	data, err := s.store.Evidence(r.Context(), run.ID, r.PathValue("name"))
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	if path.Ext(r.PathValue("name")) == ".png" {
		w.Header().Set("Content-Type", "image/png")
	}
	w.Header().Set("Content-Security-Policy", strings.Replace(contentPolicy, "script-src 'self'", "sandbox", 1))
	if isTrace(r.PathValue("name")) {
		if r.PathValue("share") != "" {
			return store.ErrNotFound
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Security-Policy", trace.Policy+"'unsafe-inline'; frame-ancestors 'self'")
	}
	_, _ = w.Write(data)
	return nil
}
