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
	"github.com/plainstep/plainstep/internal/result"
)

// failure is why a step cannot pass.
type failure struct {
	trouble    result.Trouble
	message    string
	notes      []string
	suggestion string
	actual     string
	// passing says that it is worth trying again.
	passing bool
	// covered says that something lies over the element.
	covered bool
	// elaborate adds the details that cost too much to work out for every attempt.
	elaborate func(*failure)

	nearest       []string
	domCandidates []string
}

func (f *failure) Error() string { return f.message }

func badStep(format string, args ...any) *failure {
	return &failure{trouble: result.BadStep, message: fmt.Sprintf(format, args...)}
}

// notYet is a failure that time may mend.
func notYet(trouble result.Trouble, format string, args ...any) *failure {
	return &failure{trouble: trouble, message: fmt.Sprintf(format, args...), passing: true}
}

func asFailure(err error) *failure {
	var f *failure
	var notReady *browser.NotReady
	switch {
	case errors.As(err, &f):
		return f
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return &failure{message: "the run was interrupted"}
	case errors.Is(err, browser.ErrUnresponsive), errors.Is(err, browser.ErrCrashed):
		return &failure{trouble: result.Stuck, message: err.Error()}
	case errors.As(err, &notReady):
		return &failure{trouble: result.NotReady, message: err.Error()}
	}
	return &failure{message: err.Error()}
}

// fail marks the test as failed.
func (l *Live) fail(ctx context.Context, err error, place diag.Place) {
	f := asFailure(err)
	if f.elaborate != nil {
		f.elaborate(f)
	}
	record := l.record
	record.Status = result.Failed
	record.Interrupted = ctx.Err() != nil
	record.BrowserFault = record.BrowserFault || browser.IsBrowserFault(err)
	l.stuck = errors.Is(err, browser.ErrUnresponsive)
	if record.Failure == nil || l.Interactive {
		record.Error = l.Mask(f.message)
		record.Failure = &diag.Diagnostic{Message: f.message, Notes: f.notes, Suggestion: f.suggestion}
		l.secrets.MaskAll(record.Failure)
		record.Failure.Place = l.maskPlace(place)
	}
}

func (l *Live) failStep(ctx context.Context, event *result.Step, err error, place diag.Place, node *dom.Node) {
	first := l.record.Failure == nil || l.Interactive
	l.fail(ctx, err, place)
	f := asFailure(err)
	event.Status, event.Trouble, event.Actual = result.Failed, f.trouble, f.actual
	event.Nearest, event.DOMCandidates = f.nearest, f.domCandidates
	event.Error = strings.Join(append([]string{f.message}, f.notes...), "\n")
	if ctx.Err() != nil || l.record.BrowserFault || l.Interactive && !l.runner.options.EvidenceAll {
		return
	}
	pending := l.context.Unanswered()
	l.keepEvidence(ctx, event, node, true)
	l.readJournal()
	l.noteEffects()
	if first {
		l.record.Scene = l.scene(pending)
	}
}

// failLastStep is for trouble that shows only while the last step's work is awaited.
func (l *Live) failLastStep(ctx context.Context, err error) {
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

// maskPlace masks an excerpt, and keeps its carets under the same words.
func (l *Live) maskPlace(place diag.Place) diag.Place {
	if l.secrets.In(place.Excerpt) && place.Start <= place.End && place.End <= len(place.Excerpt) {
		excerpt := l.Mask(place.Excerpt)
		place.Start = min(len(l.Mask(place.Excerpt[:place.Start])), len(excerpt))
		place.End = min(len(l.Mask(place.Excerpt[:place.End])), len(excerpt))
		place.Excerpt = excerpt
	}
	return place
}

func (c *current) note(format string, args ...any) {
	c.event.Notes = append(c.event.Notes, fmt.Sprintf(format, args...))
}

// shortURL leaves the origin out where it is the app's own.
func (l *Live) shortURL() string {
	address := l.tab.URL()
	if base, err := url.Parse(l.settings.URL); err == nil && base.Host != "" {
		if path, own := strings.CutPrefix(address, base.Scheme+"://"+base.Host+"/"); own {
			return "/" + path
		}
	}
	return address
}

const (
	maxNameRunes = 80
	maxTextRunes = 300
)

// clip shortens a text. It must be masked first, or half of a secret could stay.
func clip(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}

// quote shows a page's text in a message.
func (l *Live) quote(text string) string { return `"` + clip(l.Mask(text), maxTextRunes) + `"` }
