package runner

import (
	"context"
	"encoding/base64"
	"net/url"
	"slices"
	"time"

	"github.com/plainstep/plainstep/internal/act"
	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/secret"
	"github.com/plainstep/plainstep/internal/step"
)

// A page that is stuck, or a run that was interrupted, is given this long to say what it has stored.
const storedLimit = time.Second

func typesSecret(s step.Step) bool {
	return act.TraitsOf(s).Private && secret.IsAskedFor(s.Target)
}

// foreseeSecrets learns what it can before any step is told of.
func (l *Live) foreseeSecrets(steps []step.Step) {
	l.secrets.Add(l.runner.options.Secrets...)
	l.noteCredentials(l.settings.URL)
	for _, s := range steps {
		for _, name := range s.Variables() {
			l.expandQuietly("${" + name + "}")
		}
		if act.TraitsOf(s).Addressed {
			l.noteCredentials(l.expandQuietly(s.Value))
		}
	}
	// Steps that come one at a time depend on those before for where the focus is.
	const lookBack = 4
	l.foreseen = slices.Concat(l.foreseen[max(0, len(l.foreseen)-lookBack):], steps)
	l.secrets.Add(step.Secrets(l.foreseen, l.expandQuietly)...)
}

func (l *Live) noteCredentials(address string) {
	l.secrets.Learn(address)
	if parsed, err := url.Parse(address); err == nil {
		if password, has := parsed.User.Password(); has {
			l.secrets.Add(password, base64.StdEncoding.EncodeToString([]byte(parsed.User.Username()+":"+password)))
		}
	}
}

// suspectSecrets is for steps that never reached their field, which would have told whether it takes a secret. The
// page may still have that field; if not, the value's own looks decide.
func (l *Live) suspectSecrets(steps ...step.Step) {
	for _, s := range steps {
		if !s.Types() {
			continue
		}
		bound, err := step.Bind(s, l.expand)
		if err != nil {
			bound.Value = s.Value
		}
		var found match.Result
		if err == nil && l.seen != nil && l.seen.Root != nil && s.Target != "" && !bound.Subject.IsSelector() {
			found = match.Find(l.seen, match.Query{Target: bound.Subject, Purpose: match.Fill})
		}
		switch {
		case found.Node != nil && !found.Node.Secret:
		case found.Node != nil, len(found.Tied) > 0 && found.Tied[0].Secret,
			secret.LooksLikePassword(bound.Value) && !slices.Contains(l.history.typed, bound.Value):
			l.secrets.Add(bound.Value)
		}
	}
}

// learnFromJournal takes note of the tokens that the app has made, before any text that may hold one is shortened.
func (l *Live) learnFromJournal(journal browser.Journal) {
	held := l.session.Context.TakeHeld()
	l.learnStored(held.Stored)
	for _, header := range held.Headers {
		l.secrets.LearnHeader(header.Name, header.Value)
	}
	l.secrets.Learn(l.session.Tab.URL())
	for _, x := range journal.Exchanges {
		l.secrets.Learn(x.URL)
	}
	for _, message := range journal.Messages {
		l.secrets.Learn(message.Text)
	}
}

// learnSession takes note of the session's cookies too. It comes before anything of the page leaves the runner.
func (l *Live) learnSession(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), storedLimit)
	defer cancel()
	cookies, _ := l.session.Context.AllCookies(ctx) // A browser that is gone shows nothing more either.
	items, _ := l.session.Tab.UntoldItems(ctx)
	l.learnStored(slices.Concat(cookies, items))
	l.learnFromJournal(browser.Journal{})
}

// learnPage is for a page that is about to be shown. A token that it labels may stand apart from its label elsewhere.
func (l *Live) learnPage(ctx context.Context, page *dom.Snapshot) {
	l.learnSession(ctx)
	if page.Root != nil {
		l.secrets.LearnPage(page.Root)
	}
}

// learnRecords reads IndexedDB and large items, which costs too much for every step. It is for when there is trouble to tell of.
func (l *Live) learnRecords(ctx context.Context) {
	if l.stuck || !l.session.Started {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, storedLimit)
	defer cancel()
	records, _ := l.session.Tab.Records(ctx) // Not every page may have storage.
	l.learnStored(records)
}

func (l *Live) learnStored(items []browser.Item) {
	for _, item := range items {
		l.secrets.LearnStored(item.Name, item.Value)
	}
}
