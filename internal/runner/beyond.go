package runner

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/check"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/mail"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/target"
)

// What a test knows beyond its page: the page's requests, the answer to a Send, and mail.

// sentRequests keeps a request that a check has seen from counting again after the next action.
type sentRequests struct {
	// checked holds the checks that have held since the last action.
	checked []step.Step
	// spent holds the places of the requests that earlier ones accounted for.
	spent map[int]bool
}

func (s *sentRequests) spend(c *browser.Context) {
	if len(s.checked) == 0 {
		return
	}
	if s.spent == nil {
		s.spent = map[int]bool{}
	}
	all, _ := c.Begun()
	for _, claim := range s.checked {
		isMeant := claim.RequestMatcher()
		for i, r := range all {
			if isMeant(r.Method, r.URL) {
				s.spent[i] = true
			}
		}
	}
	s.checked = nil
}

// lookBeyond gives a check what it reads beside the page.
func (c *checking) lookBeyond(ctx context.Context, claim *check.Case) {
	switch session := c.session; c.Verb {
	case step.AssertSent:
		var all []browser.Begun
		all, claim.SentOverflowed = session.Context.Begun()
		for i, r := range all {
			if !c.history.sent.spent[i] {
				claim.Sent = append(claim.Sent, check.Sent(r))
			}
		}
		// A new tab or a worker takes a moment to start, in which the page seems at rest.
		claim.IsOverdue = time.Since(c.began) > min(time.Second, session.Timeout/2)
	case step.AssertMail:
		claim.IsOverdue = time.Since(c.began) > session.MailDelay()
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

var (
	theEmail   = regexp.MustCompile(`(?i)^(the|this) (e-?mail|mail|message)( body| text)?$`)
	inTheEmail = regexp.MustCompile(`(?i) (in|from) (the|this) (e-?mail|mail|message)( body)?$`)
)

// readAsAboutMail takes "the email" for the page, while that is a message.
func (r *stepRun) readAsAboutMail() error {
	switch {
	case r.session.Mail == nil || r.session.Mail.Opened == nil || r.session.Tab == nil:
	case !strings.HasPrefix(r.session.Tab.URL(), mail.Origin):
		if r.Verb == step.AssertContainsText && strings.EqualFold(r.Target, "the email") {
			return failure.BadStep("the page is no longer the email").Suggesting("first write: Open the same email again; or name the element, as in: the Email field")
		}
	case r.Verb == step.AssertContainsText && theEmail.MatchString(r.Target):
		r.Verb, r.Target, r.Subject = step.AssertPageText, "", target.Description{}
	case inTheEmail.MatchString(r.Target):
		r.Target = inTheEmail.ReplaceAllString(r.Target, "")
		r.Subject = step.Describe(r.Target, r.expandQuietly)
	}
	return nil
}

// expectsStatus reports whether the step after a Send may check its status.
func (r *stepRun) expectsStatus() bool {
	if len(r.next) == 0 {
		return r.Stepwise
	}
	return r.next[0].Verb == step.AssertStatus && r.next[0].User == ""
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
