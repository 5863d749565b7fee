package runner

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/redact"
	"github.com/plainstep/plainstep/internal/result"
)

func asFailure(err error) *failure.Failure {
	var f *failure.Failure
	var notReady *browser.NotReady
	switch {
	case errors.As(err, &f):
		return f
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return &failure.Failure{Message: "the run was interrupted"}
	case errors.Is(err, browser.ErrUnresponsive), errors.Is(err, browser.ErrCrashed):
		return &failure.Failure{Trouble: result.Stuck, Message: err.Error()}
	case errors.As(err, &notReady):
		return &failure.Failure{Trouble: result.NotReady, Message: err.Error()}
	}
	return &failure.Failure{Message: err.Error()}
}

// fail marks the test as failed.
func (l *Live) fail(ctx context.Context, err error, place diag.Place) {
	f := asFailure(err)
	if f.Elaborate != nil {
		f.Elaborate(f)
	}
	record := l.record
	l.provisional = nil
	record.Status = result.Failed
	record.Interrupted = ctx.Err() != nil
	record.BrowserFault = record.BrowserFault || browser.IsBrowserFault(err)
	l.stuck = errors.Is(err, browser.ErrUnresponsive)
	if record.Failure == nil || l.Interactive {
		record.Error = l.Mask(f.Message)
		record.Failure = &diag.Diagnostic{Message: f.Message, Notes: f.Notes, Suggestion: f.Suggestion}
		l.secrets.MaskAll(record.Failure)
		record.Failure.Place = redact.Place(&l.secrets, place)
	}
}

func (l *Live) failStep(ctx context.Context, event *result.Step, err error, place diag.Place, node *dom.Node) {
	first := l.record.Failure == nil || l.Interactive
	l.fail(ctx, err, place)
	f := asFailure(err)
	event.Status, event.Trouble, event.Actual = result.Failed, f.Trouble, f.Actual
	event.Hindrance, event.Answered = f.Hindrance, f.Answered
	event.Nearest, event.DOMCandidates = f.Nearest, f.DOMCandidates
	event.Error = strings.Join(append([]string{f.Message}, f.Notes...), "\n")
	if ctx.Err() != nil || l.record.BrowserFault || l.Interactive && !l.runner.options.EvidenceAll {
		return
	}
	l.learnRecords(ctx)
	pending := l.session.Context.Unanswered()
	l.keepEvidence(ctx, event, node, true)
	l.readJournal()
	l.noteEffects()
	if first {
		l.record.Scene = l.scene(pending)
	}
}

// failLastStep is for trouble that shows only while a step's work is awaited. It is the last step's, unless it says whose it is.
func (l *Live) failLastStep(ctx context.Context, err error) {
	if revoked, ok := errors.AsType[*revocation](err); ok {
		l.failStep(ctx, &l.record.Steps[revoked.index], revoked.Failure, revoked.place, revoked.node)
		return
	}
	place := diag.Place{File: l.test.File, Line: l.test.Line}
	if len(l.record.Steps) == 0 {
		l.fail(ctx, err, place)
		return
	}
	last := &l.record.Steps[len(l.record.Steps)-1]
	if place.Line = last.Line; last.File != "" {
		place.File = last.File
	}
	l.failStep(ctx, last, err, place, nil)
}

func (r *stepRun) note(format string, args ...any) {
	r.event.Notes = append(r.event.Notes, fmt.Sprintf(format, args...))
}

// shortURL leaves the origin out where it is the app's own.
func (l *Live) shortURL() string {
	address := l.session.Tab.URL()
	if base, err := url.Parse(l.settings.URL); err == nil && base.Host != "" {
		if path, own := strings.CutPrefix(address, base.Scheme+"://"+base.Host+"/"); own {
			return "/" + path
		}
	}
	return address
}
