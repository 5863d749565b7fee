package runner

import (
	"context"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/act"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
)

const maxUsers = 20

// user is someone at a browser of their own, with all that the test has seen there.
type user struct {
	// name is "" for the one that a test begins with.
	name    string
	session *act.Session
	// seen is the latest look at the page.
	seen    *dom.Snapshot
	history history
	// touched holds the elements that steps have used, and touchedLabels how they were told, by which they are known
	// again in a form that the server sends back.
	touched       map[dom.Ref]bool
	touchedLabels map[string]bool
}

// addUser makes a user the current one. Their context is yet to be opened.
func (l *Live) addUser(name string, shared *act.Shared) {
	confine := l.runner.options.Confine
	l.user = &user{name: name, touched: map[dom.Ref]bool{}, touchedLabels: map[string]bool{}, session: &act.Session{
		Shared: shared, BaseURL: l.settings.URL, Timeout: l.settings.Timeout, SecretFields: map[dom.Ref]bool{},
		Client: l.httpClient(), AddOwnCookies: l.prepareHeaders, CheckPage: confine.CheckPage, ResolveFile: confine.ResolveFile,
	}}
	l.users = append(l.users, l.user)
}

// become lets the work of the current user end, and goes on as another.
func (l *Live) become(ctx context.Context, name string) error {
	if name = strings.TrimSpace(name); name == "" {
		return failure.BadStep("the user's name is empty")
	} else if strings.EqualFold(name, l.name) {
		return nil
	}
	if err := l.leaveUser(ctx); err != nil {
		return err
	}
	for _, known := range l.users {
		if strings.EqualFold(known.name, name) {
			l.user = known
			l.history.forgetGlimpses()
			return nil
		}
	}
	if len(l.users) > maxUsers {
		return failure.BadStep("a test can have %d users at most", maxUsers)
	}
	left := l.user
	l.addUser(name, left.session.Shared)
	if err := l.openContext(ctx); err != nil {
		if l.session.Context == nil {
			l.user, l.users = left, l.users[:len(l.users)-1]
		}
		return err
	}
	if l.session.ClockIsSet {
		if err := l.session.Context.SetClock(ctx, left.session.Context.Now()); err != nil {
			return err
		}
	}
	for _, session := range l.test.Users {
		if strings.EqualFold(session.User, name) {
			return l.resumeSession(ctx, session)
		}
	}
	return nil
}

func (l *Live) leaveUser(ctx context.Context) error {
	if l.session.Started {
		l.session.Context.HoldDialogs(false)
		if err := l.comeToRest(ctx); err != nil {
			return err
		}
	}
	l.learnSession(ctx)
	l.closeAction()
	l.provisional, l.session.JustSent = nil, false
	// The next user's requests must not reach the server sooner than they would have without the time that was skipped.
	select {
	case <-time.After(l.session.Context.Debt()):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
