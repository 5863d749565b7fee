package runner

import (
	"context"
	"fmt"
	"sync"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/testfile"
)

type sessionKey struct {
	name, file, url string
}

// savedSession is what a session's steps left. It is kept in memory alone, and never reaches the results.
type savedSession struct {
	mu      sync.Mutex
	state   *browser.State
	secrets []string
	// failed is the record of steps that did not pass. Only a retry runs them again: more would lock an account.
	failed *result.Test
}

// resumeSession starts the current user from the cookies and storage that a session's steps left, running them if need be.
func (l *Live) resumeSession(ctx context.Context, session *testfile.Session) error {
	r, key := l.runner, sessionKey{name: session.Name, file: session.File(), url: l.settings.URL}
	r.mu.Lock()
	if r.sessions[key] == nil {
		r.sessions[key] = &savedSession{}
	}
	saved := r.sessions[key]
	r.mu.Unlock()

	saved.mu.Lock()
	if saved.state == nil && (saved.failed == nil || saved.failed.BrowserFault || saved.failed.Retry < l.try.Retry) {
		l.runSession(ctx, session, saved)
	}
	state, secrets, failed := saved.state, saved.secrets, saved.failed
	saved.mu.Unlock()

	l.secrets.Add(secrets...)
	if state != nil {
		return l.session.Tab.RestoreState(ctx, state)
	}
	f := &failure.Failure{Message: fmt.Sprintf("the session %q could not be set up", session.Name)}
	if session.User == "" {
		l.adoptFailure(failed)
	} else if cause := failed.Failure; cause != nil {
		f.Message += ": " + cause.Message
		f.Notes = []string{fmt.Sprintf("it failed at %s:%d", cause.Place.File, cause.Place.Line)}
	}
	return f
}

func (l *Live) runSession(ctx context.Context, session *testfile.Session, saved *savedSession) {
	test := &testfile.Test{Title: SessionTitle(session.Name), File: session.File(), Settings: l.test.Settings, Steps: session.Steps, Vars: session.Vars, SecretValues: session.SecretValues}
	s := l.runner.Open(ctx, l.browser, test, Try{Retry: l.try.Retry})
	if s.learnSecretValues(); s.Do(ctx, test.Steps...) {
		err := s.comeToRest(ctx)
		s.closeAction()
		if err == nil {
			saved.state, err = s.session.Tab.SaveState(ctx)
		}
		if s.session.Started = false; err != nil {
			saved.state = nil
			s.failLastStep(ctx, err)
		}
	}
	saved.failed, saved.secrets = s.Finish(ctx), s.secrets.Values()
}

// SessionTitle is the title under which a lock file remembers a session's steps.
func SessionTitle(name string) string { return lock.SessionPrefix + name }

// adoptFailure makes the session's story this test's own, so that it is explained like any other.
func (l *Live) adoptFailure(failed *result.Test) {
	record, copied := l.record, failed.Clone()
	record.Steps, record.Signals, record.Scene, record.Attachments = copied.Steps, copied.Signals, copied.Scene, failed.Attachments
	record.Trace = copied.Trace
	record.Failure, record.Error, record.BrowserFault, record.HasPassed = copied.Failure, copied.Error, copied.BrowserFault, copied.HasPassed
	record.Failure.Notes = append(record.Failure.Notes, fmt.Sprintf("this step sets up the session %q", l.test.Session.Name))
	for i := range record.Steps {
		if record.Steps[i].File == "" && failed.File != record.File {
			record.Steps[i].File = failed.File
		}
	}
}
