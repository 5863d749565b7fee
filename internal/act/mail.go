package act

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/mail"
	"github.com/plainstep/plainstep/internal/result"
)

const askForMailEvery = 50 * time.Millisecond

// MailDelay is how long after an action its mail may still be on its way.
func (s *Session) MailDelay() time.Duration { return min(2*time.Second, s.Timeout/2) }

// FindMail looks for the messages to an address.
func (s *Session) FindMail(ctx context.Context, address, subject string, toOpen bool) (mail.Search, error) {
	switch {
	case s.Mail == nil:
		return mail.Search{}, failure.BadStep("the settings do not say where the app's mail goes").
			Suggesting("add `mail: smtp://127.0.0.1:2525` to plainstep.yaml, and have the app send there; for a message that the app itself shows, write Click")
	case !mail.IsAddress(strings.TrimSpace(address)):
		return mail.Search{}, failure.BadStep("%q is not one plain email address", address)
	}
	found, err := s.Mail.Find(ctx, strings.TrimSpace(address), subject, toOpen)
	if err != nil {
		return found, cmp.Or[error](ctx.Err(), failure.Final(result.NoMailbox, "%v", err))
	}
	return found, nil
}

func openMail(ctx context.Context, a *Action) error {
	for deadline := time.Now().Add(a.Timeout); ; {
		found, err := a.FindMail(ctx, a.Value, a.Extra, true)
		if err != nil {
			return err
		}
		// What came before the last write may be about to be followed by what that write has caused.
		if last := len(found.Fitting) - 1; last >= 0 && (found.Fitting[last].Came.After(a.LastWrite) || time.Since(a.LastWrite) > a.MailDelay()) {
			if err := a.Mail.Open(ctx, found.Fitting); err != nil {
				return failure.Final(result.Mismatch, "%v", err)
			}
			a.Secrets.AddEncoded(a.Mail.Opened.Tokens()...)
			a.Secrets.Add(a.Mail.Opened.Secrets()...)
			a.note("its subject is %s", a.Quote(a.Mail.Opened.Subject))
			return showMail(ctx, a)
		} else if time.Now().After(deadline) {
			f := a.NoMail(a.Value, a.Extra, found)
			f.Retryable, f.Notes = false, append(f.Notes, fmt.Sprintf("waited %s", a.Timeout))
			return f
		}
		select {
		case <-time.After(askForMailEvery):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (s *Session) openedMail() (*mail.Message, error) {
	if s.Mail == nil || s.Mail.Opened == nil {
		return nil, failure.BadStep("no email has been opened").Suggesting(`first write: Open the latest email to "ADDRESS"`)
	}
	return s.Mail.Opened, nil
}

// showMail makes the open message the page.
func showMail(ctx context.Context, a *Action) error {
	message, err := a.openedMail()
	if err != nil {
		return err
	}
	a.mailsShown++
	address := fmt.Sprint(mail.Origin, a.mailsShown)
	header := http.Header{"Content-Type": {"text/html; charset=utf-8"}, "Content-Security-Policy": {mail.Policy}, "Referrer-Policy": {"no-referrer"}}
	if err := a.Context.AddRoute(ctx, func(r browser.Request) *browser.Ruling {
		switch r.URL {
		case address:
			return &browser.Ruling{Status: http.StatusOK, Header: header, Body: message.Page}
		case mail.Origin + "favicon.ico":
			return &browser.Ruling{Status: http.StatusNoContent}
		}
		return nil
	}); err != nil {
		return err
	}
	a.Started = true
	arrival, err := a.Tab.Navigate(ctx, address, a.NavigationLimit())
	return a.arrived("the email", arrival, err)
}

func rememberCode(_ context.Context, a *Action) error {
	message, err := a.openedMail()
	if err != nil {
		return err
	}
	const byItsPlace = "name it by its place, as in: Remember the text below \"Your code\" as code"
	switch codes := message.Codes(); len(codes) {
	case 0:
		return failure.Final(result.NotFound, "the email has nothing that it calls a code").Suggesting(byItsPlace)
	case 1:
		return a.keep(codes[0])
	default:
		return failure.Final(result.Ambiguous, "the email has %d texts that may be the code", len(codes)).Suggesting(byItsPlace)
	}
}
