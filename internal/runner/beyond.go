package runner

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/check"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/mail"
	"github.com/plainstep/plainstep/internal/step"
)

// What a test knows beyond its page: the page's requests, the answer to a Send, and mail.

const maxSentKept = 10_000

// sentRequests holds the page's requests that no check from before the last action has accounted for.
type sentRequests struct {
	all []check.Sent
	// checked holds the checks that have held since the last action.
	checked    []step.Step
	overflowed bool
}

func (s *sentRequests) note(x browser.Exchange) {
	if s.overflowed = len(s.all) >= maxSentKept; !s.overflowed {
		s.all = append(s.all, check.Sent{Method: x.Method, URL: x.URL})
	}
}

// spend forgets what has been checked.
func (s *sentRequests) spend() {
	for _, claim := range s.checked {
		matches := step.AddressMatcher(claim.Value)
		s.all = slices.DeleteFunc(s.all, func(sent check.Sent) bool { return sent.Method == claim.Method && matches(sent.URL) })
	}
	s.checked = nil
}

// lookBeyond gives a check what it reads beside the page.
func (c *checking) lookBeyond(ctx context.Context, claim *check.Case) {
	switch session := c.session; c.Verb {
	case step.AssertSent:
		claim.Sent, claim.SentOverflowed = slices.Clone(c.history.sent.all), c.history.sent.overflowed
		for _, x := range session.Context.Unanswered() {
			claim.Sent = append(claim.Sent, check.Sent{Method: x.Method, URL: x.URL})
		}
	case step.AssertMail:
		claim.MailIsOverdue = time.Since(c.began) > session.MailDelay()
		claim.Mail = func() (mail.Search, error) {
			found, err := session.FindMail(ctx, c.Value, c.Extra, false)
			if err == nil {
				session.Mail.Check(found.Fitting)
			}
			return found, err
		}
	case step.AssertClipboard, step.AssertClipboardHas:
		claim.Clipboard = session.Context.Clipboard()
	default:
		claim.Response = session.Response
	}
}

// readAsAboutResponse takes a check that follows a Send for one of its answer, where it could also be one of the page.
func (r *stepRun) readAsAboutResponse() {
	subject := strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(r.Target), "the "), " body")
	switch {
	case !r.session.JustSent:
	case r.Verb == step.AssertStatus:
		r.Verb = step.AssertResponseStatus
	case r.Verb == step.AssertContainsText && subject == "response":
		r.Verb, r.Target = step.AssertResponseHas, ""
	}
}

// expectsStatus reports whether the step after a Send may check its status.
func (r *stepRun) expectsStatus() bool {
	if len(r.next) == 0 {
		return r.Stepwise
	}
	return r.next[0].Verb == step.AssertStatus
}

// unexpectedStatus returns the failure of a Send whose error status the next step has not checked after all, or nil.
func (l *Live) unexpectedStatus(next step.Verb) error {
	refused := l.refusedSend
	if l.refusedSend = nil; refused == nil || next == step.AssertStatus {
		return nil
	}
	return refused
}

// watchMail waits for the test's turn at its addresses, and notes from when on mail is its own.
func (l *Live) watchMail(ctx context.Context) {
	inbox, steps := l.runner.options.Mail, slices.Concat(l.test.Steps, l.test.After)
	if inbox == nil {
		return
	}
	var texts, read []string
	for _, s := range steps {
		if texts = append(texts, l.expandQuietly(s.Value), l.expandQuietly(s.Extra)); s.Verb == step.OpenMail || s.Verb == step.AssertMail {
			read = append(read, l.expandQuietly(s.Value))
		}
	}
	// A session is set up within the turn of the test that needs it.
	if !strings.HasPrefix(l.test.Title, lock.SessionPrefix) {
		l.endMailTurn = l.runner.mailTurns.Take(texts, read)
	}
	l.session.Mail = mail.NewReader(ctx, inbox)
}
