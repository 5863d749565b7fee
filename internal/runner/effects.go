package runner

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/plainstep/plainstep/internal/act"
	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

const (
	maxAppeared        = 6
	maxRequestsPerStep = 30
)

// action is an action whose effects are coming in. They end where the next action begins.
type action struct {
	// index is its event's place in the record.
	index  int
	entry  *lock.Step
	healed bool
	// leads says that it only opened the way to the next step.
	leads bool
	node  *dom.Node
	// target is the description of node.
	target string
	before *dom.Snapshot
	url    string
	opened time.Time
	// tabs and downloads are the counts before it, and reached says that it opened a dialog or made a request.
	tabs, downloads int
	reached         bool
	// requests holds those that its event does not have yet, and patterns the patterns of all.
	requests []result.Request
	patterns []string
	// sent holds the data that its writes carried, and enters says that it only puts a value into a field.
	sent   []string
	enters bool
}

// openAction is called when the page is at rest and an action is about to be tried.
func (r *stepRun) openAction(page *dom.Snapshot) {
	l, session := r.Live, r.session
	if l.action == nil || l.action.entry != r.entry {
		l.closeAction()
		l.history.beginAction()
		l.history.sent.spend(session.Context)
		if session.JustSent = false; r.Verb != step.OpenMail {
			session.Mail.Spend()
		}
	}
	l.action = &action{
		index: len(l.record.Steps), entry: r.entry, healed: r.choice.Was != nil, leads: r.Leads, enters: act.TraitsOf(r.Step).Types, before: page, target: r.Target, url: session.Tab.URL(), opened: time.Now(),
		tabs: len(session.Context.Tabs()), downloads: len(session.Context.Downloads()),
	}
	l.history.setBefore(page, session)
	session.Context.HoldDialogs(r.expectsDialog())
}

// reachedBeyondPage reports whether the last action has led to a request, a dialog, another address, a tab or a download.
func (l *Live) reachedBeyondPage() bool {
	a, context := l.action, l.session.Context
	_, dialog := context.Dialog()
	return a == nil || a.reached || dialog || l.session.Tab.URL() != a.url || len(context.Tabs()) != a.tabs || len(context.Downloads()) != a.downloads
}

func (r *stepRun) touch(node *dom.Node) {
	r.touched[node.Ref], r.touchedLabels[fieldLabel(node)] = true, true
	r.noteData(node)
	if form := node.Form(); node.FormControl() {
		r.history.filled = form
	} else if form != nil && form.Ref == cmp.Or(r.history.filled, node).Ref && node.Submits() {
		r.history.filled = nil
	}
	if r.action != nil && r.action.node == nil {
		r.action.node = node
	}
}

func (l *Live) closeAction() {
	l.readJournal()
	l.noteEffects()
	if l.action != nil && len(l.action.sent) > 0 {
		l.lastWrite = l.action.index
	}
	l.action = nil
}

// noteEffects brings the last action's event up to date.
func (l *Live) noteEffects() {
	a := l.action
	if a == nil || a.index >= len(l.record.Steps) {
		return
	}
	event := &l.record.Steps[a.index]
	event.Effects = l.effects()
	for _, request := range a.requests {
		event.Requests = appendCapped(event.Requests, request, maxRequestsPerStep, sortOfRequest)
	}
	a.requests = nil
	kept := cloneEffects(event.Effects)
	kept.Appeared = slices.DeleteFunc(kept.Appeared, lock.Volatile)
	if a.enters {
		kept.Shown, kept.Absent = nil, nil
	}
	if a.healed {
		kept = cloneEffects(event.Usual)
	}
	if kept != nil && (len(kept.Requests) > 0 || kept.Page != "" || len(kept.Appeared)+len(kept.Shown)+len(kept.Absent) > 0 || kept.None) {
		a.entry.Effects = kept
	}
}

func (l *Live) effects() *result.Effects {
	a, effects := l.action, &result.Effects{}
	effects.Requests = slices.Compact(slices.Sorted(slices.Values(a.patterns)))
	if page := lock.AddressPattern(l.generalize(l.session.Tab.URL())); page != lock.AddressPattern(l.generalize(a.url)) {
		effects.Page = page
	}
	if a.before != nil && l.seen != nil && effects.Page == "" {
		lines := l.seen.LinesNotIn(a.before)
		l.secrets.LearnShown(lines[:min(len(lines), 2*maxAppeared)])
		for _, line := range lines[:min(len(lines), maxAppeared)] {
			effects.Appeared = append(effects.Appeared, l.voice().Clip(l.generalize(line), failure.MaxText/2))
		}
	}
	effects.Sent = slices.Compact(slices.Sorted(slices.Values(a.sent)))
	if l.seen != a.before && (l.keepsLock() || l.record.Status == result.Failed) {
		l.noteWhereabouts(effects)
	}
	effects.None = a.before != nil && l.seen != nil && !l.reachedBeyondPage() && a.before.LooksLike(l.seen)
	return effects
}

func cloneEffects(e *result.Effects) *result.Effects {
	if e == nil {
		return nil
	}
	return &result.Effects{
		Requests: slices.Clone(e.Requests), Page: e.Page, Appeared: slices.Clone(e.Appeared), None: e.None,
		Sent: slices.Clone(e.Sent), Shown: slices.Clone(e.Shown), Absent: slices.Clone(e.Absent),
	}
}

func isEffect(kind string) bool { return kind == "Document" || kind == "XHR" || kind == "Fetch" }

// noteExchange books a request to the last action. Assets are kept only when something is wrong with them.
func (l *Live) noteExchange(x browser.Exchange) {
	a := l.action
	if a == nil || x.Background {
		return
	}
	meaningful := isEffect(x.Kind)
	if a.reached = true; meaningful && len(a.patterns) < maxRequestsPerStep {
		a.patterns = append(a.patterns, lock.RequestPattern(x.Method, l.generalize(x.URL)))
	}
	if meaningful || x.Failure != "" || x.Status >= http.StatusBadRequest {
		request := l.request(x)
		if x.IsWrite() {
			request.Carries = l.carriedBy(x)
		}
		a.requests, a.sent = append(a.requests, request), append(a.sent, request.Carries...)
	}
}

func (l *Live) request(x browser.Exchange) result.Request {
	request := result.Request{Method: x.Method, URL: l.voice().Clip(x.URL, failure.MaxText), Resource: x.Kind, Status: x.Status, Failure: x.Failure, Mocked: x.Routed}
	if !x.Ended.IsZero() {
		request.DurationMs = x.Ended.Sub(x.Began).Milliseconds()
	}
	return request
}
