package runner

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/act"
	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/check"
	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/widget"
)

const raiseTimeout = "if the server is only slow, raise the timeout"

// provisional is a step that passed while the page was at work: a check of something that had just come up, or an action.
type provisional struct {
	// index is the step's place in the record.
	index int
	place diag.Place
	node  *dom.Node

	// A check has its claim and verdict, when it saw the page, and whether a later check tells what became of it.
	claim      check.Case
	verdict    check.Verdict
	seen       time.Time
	superseded bool

	// An action has its result, and the steps after it.
	action    step.Step
	result    act.Result
	tab       *browser.Tab
	followers []step.Bound
}

// revocation is the failure of an earlier step.
type revocation struct {
	*failure.Failure
	*provisional
}

func (p *provisional) followedBy(s step.Bound) {
	if p.result != nil && !slices.ContainsFunc(p.followers, func(known step.Bound) bool {
		return known.Place == s.Place && known.Text == s.Text || actsOnPage(known.Step)
	}) {
		p.followers = append(p.followers, s)
	}
}

func (l *Live) hasProvisionalCheck() bool {
	return slices.ContainsFunc(l.provisional, func(p *provisional) bool { return p.result == nil })
}

// confirm waits for an action's result to show. Whether it stays is settled once the page is at rest.
func (r *stepRun) confirm(ctx context.Context, a *act.Action, traits act.Traits) error {
	p := &provisional{index: len(r.record.Steps), place: r.Place, node: r.node, action: r.Step, result: a.Result, tab: a.Origin, followers: r.following()}
	// A program's next call may yet say that it meant the text to be refused.
	deferred := r.Stepwise && traits.Types && len(p.followers) == 0
	if !a.Settled && !deferred {
		err := r.wait(ctx, waiting{dialog: true, errorPage: true}, func(now look) error {
			if now.page == nil {
				return nil
			}
			r.history.glimpse(now.page)
			return r.judgeResult(p, now.page)
		})
		if err != nil && !errors.Is(err, act.ErrNoTab) {
			return err
		}
	}
	r.provisional = append(r.provisional, p)
	return nil
}

func (l *Live) judgeResult(p *provisional, page *dom.Snapshot) error {
	if l.readJournal(); p.tab != l.session.Tab {
		return nil // Its tab has closed.
	}
	h, before := &l.history, l.history.before()
	err := p.result(act.Aftermath{Page: page, Reached: l.reachedBeyondPage(), Wrote: len(h.writes) > 0 && h.refusalSince(time.Time{}) == ""})
	if status := l.httpStatus(); err == nil && status >= http.StatusInternalServerError && !page.SameDocument(before) {
		err = failure.Final(result.Mismatch, "it led to a page with status %d %s", status, http.StatusText(status))
	}
	if err != nil && l.isWaived(p, page) {
		return nil
	}
	return err
}

// isWaived reports whether the test itself says what came of an action: it checks the element or an error, or answers
// a question that the action raised.
func (l *Live) isWaived(p *provisional, page *dom.Snapshot) bool {
	before := l.history.before()
	raised := func(n *dom.Node) bool {
		return page.SameDocument(before) && n.Closest(func(a *dom.Node) bool {
			return a.NewSince(before) && (a.IsDialog() || a.Floating() && a != n || strings.Contains(a.PlainText(), "?"))
		}) != nil
	}
	if modal := page.Modal(); len(p.followers) == 0 && (l.Interactive || l.Stepwise) && modal != nil && before != nil && raised(modal) {
		return true
	}
	return slices.ContainsFunc(p.followers, func(s step.Bound) bool {
		if act.TraitsOf(s.Step).Declines || check.ExpectsError(s) {
			return true
		}
		named := l.elementsNamedBy(s, page)
		if check.TraitsOf(s.Verb).ReadsOutcome() && p.node != nil && slices.ContainsFunc(named, func(n *dom.Node) bool { return n == page.Successor(p.node) }) {
			return !p.leavesUnsaid(s, page)
		}
		return before != nil && slices.ContainsFunc(named, raised)
	})
}

// leavesUnsaid reports whether a check names just one of a field's several choices, and does not say that the action was refused.
func (p *provisional) leavesUnsaid(s step.Bound, page *dom.Snapshot) bool {
	several := widget.TakesSeveral(p.node) || widget.TakesSeveral(page.Successor(p.node))
	contradicts := strings.Contains(p.action.Value, s.Value) && s.Negated != (p.action.Verb == step.Remove)
	return several && (s.Verb == step.AssertSelected || s.Verb == step.AssertContainsText) && !contradicts
}

// elementsNamedBy returns what a later step is likely to be about, without asking the browser, the lock or a model.
func (l *Live) elementsNamedBy(s step.Bound, page *dom.Snapshot) []*dom.Node {
	switch {
	case s.Subject.IsSelector() || s.Scope.Language != "" || hasLocator(s.Control):
		// A selector is not asked here, so it stands for the element if the action was given the same.
		if l.action != nil && l.action.node != nil && l.action.target == s.Target {
			return []*dom.Node{page.Successor(l.action.node)}
		}
		return nil
	case s.Subject.IsZero() && s.Verb.IsCheck():
		return page.Root.Region().Showing(s.Value)
	case s.Subject.IsZero() && page.Modal() != nil && act.TraitsOf(s.Step).Purpose == match.ReadField:
		return []*dom.Node{page.Modal()} // A key goes to the dialog.
	}
	return match.Find(page, (&stepRun{Live: l, Bound: s}).query()).Nodes()
}

// settle is called with the page at rest, before the next action or the end of the test.
func (l *Live) settle(now look) error {
	if len(l.provisional) == 0 || now.page == nil {
		return nil
	}
	if err := l.revoke(now.page); err != nil {
		return err
	}
	isWrite := func(x browser.Exchange) bool { return x.IsWrite() && !isTracking(x) }
	// The wait has run out, so the page may yet take back what it showed.
	if write := l.unanswered(func(x browser.Exchange) bool { return isWrite(x) && (now.late || x.Began.Before(now.asked)) }); write != "" {
		if at := slices.IndexFunc(l.provisional, func(p *provisional) bool { return p.result != nil || !p.claim.ShowsProgress(p.verdict) }); at >= 0 {
			f := failure.Final(result.Unanswered, "it depends on a change that has not finished: %s", write).Suggesting(raiseTimeout)
			return &revocation{f, l.provisional[at]}
		}
	} else if l.unanswered(isWrite) != "" {
		return errNotAtRest // It began while the page was being read.
	}
	l.provisional = nil
	return nil
}

// revoke returns the failure of the first provisional step that a page no longer bears out, or nil.
func (l *Live) revoke(page *dom.Snapshot) error {
	l.readJournal()
	for _, p := range l.provisional {
		if p.result != nil {
			if err := l.judgeResult(p, page); err != nil {
				f := asFailure(err)
				f.Retryable = false
				if refusal := l.history.refusalSince(time.Time{}); refusal != "" {
					f.Notes = append(f.Notes, refusal)
				}
				return &revocation{f, p}
			}
			continue
		}
		// The look came a moment before its time was taken.
		since := p.seen.Add(-lookAgain)
		sequel := check.Sequel{Page: page, HTTP: l.httpStatus(), Refusal: l.history.refusalSince(since), Superseded: p.superseded}
		sequel.Wrote = slices.ContainsFunc(l.history.writes, func(x browser.Exchange) bool { return x.Ended.After(since) })
		if f := p.claim.Settle(p.verdict, sequel); f != nil {
			return &revocation{f, p}
		}
	}
	return nil
}

// Settle waits for the page's work to end, and reports whether the steps that passed meanwhile still stand.
func (l *Live) Settle(ctx context.Context) bool {
	if _, open := l.session.Context.Dialog(); open || len(l.provisional) == 0 {
		return true
	}
	err := l.comeToRest(ctx)
	if err != nil {
		l.failLastStep(ctx, err)
	}
	return err == nil
}
