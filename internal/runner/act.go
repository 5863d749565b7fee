package runner

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/plainstep/plainstep/internal/act"
	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/resolve"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/widget"
)

// act makes an action's move once the page is ready for it, and then sees to its result.
func (r *stepRun) act(ctx context.Context) error {
	traits := act.TraitsOf(r.Step)
	if traits.Move == nil {
		return failure.BadStep("%q cannot be run here", r.Text)
	}
	if r.Verb == step.FillCode {
		code, err := r.oneTimeCode(ctx)
		if r.Value = code; err != nil {
			return err
		}
	}
	a := r.newAction()
	err := r.move(ctx, traits, a)
	r.secret = a.Secret
	if r.Verb == step.Send && err != nil && asFailure(err).Answered != 0 && r.expectsStatus() {
		r.refusedSend, err = &revocation{asFailure(err), &provisional{index: len(r.record.Steps), place: r.Place}}, nil
	}
	r.event.Notes, r.event.Requests = append(r.event.Notes, a.Notes...), a.Requests
	if err != nil {
		return err
	}
	if traits.Types {
		r.history.typed = append(r.history.typed, r.Value)
	}
	if traits.Timing == act.OnDialog && r.action != nil {
		r.action.reached = true
	}
	if a.Result == nil {
		return nil
	}
	return r.confirm(ctx, a, traits)
}

func (r *stepRun) newAction() *act.Action {
	a := &act.Action{Session: r.session, Bound: &r.Bound, Voice: r.voice(), Origin: r.session.Tab, Secret: r.secret, UsedNext: r.usedNext}
	a.Wait = func(ctx context.Context, patience widget.Patience, attempt func(*dom.Snapshot) error) error {
		return r.waitWith(ctx, patience, a.DialogExpected, attempt)
	}
	return a
}

// usedNext reports whether the next action is about something that only this element holds.
func (r *stepRun) usedNext(box *dom.Node) bool {
	return slices.ContainsFunc(r.following(), func(s step.Bound) bool {
		named := r.elementsNamedBy(s, box.Page())
		if s.Subject.IsZero() && act.TraitsOf(s.Step).Purpose == match.Choose {
			named = box.Region().Showing(s.Value)
		}
		return actsOnPage(s.Step) && len(named) > 0 && !slices.ContainsFunc(named, func(n *dom.Node) bool { return !box.Contains(n) })
	})
}

func (r *stepRun) move(ctx context.Context, traits act.Traits, a *act.Action) error {
	a.DialogExpected = r.expectsDialog()
	switch {
	case traits.Timing == act.AtOnce:
		r.session.Context.HoldDialogs(a.DialogExpected)
		r.history.forgetGlimpses()
		return traits.Move(ctx, a)
	case traits.Timing == act.OnDialog:
		r.session.Context.HoldDialogs(true)
	case !r.session.Started:
		r.openAction(nil)
		return traits.Move(ctx, a)
	}
	needs := waiting{
		rest: traits.Timing == act.AtRest, dialog: traits.Timing == act.OnDialog, errorPage: traits.AnyPage,
		blind: traits.Blind && len(r.provisional) == 0, shortcut: r.findShortcut(),
	}
	var aim aiming
	return r.wait(ctx, needs, func(now look) error {
		if !traits.Passive {
			if err := r.settle(now); err != nil {
				return err
			}
		}
		if err := r.findElements(ctx, now, traits, &aim); err != nil || r.countsUndrawnRows() {
			if now.page, err = r.seek(ctx, now, &aim, err); err != nil {
				return err
			} else if err = r.findElements(ctx, now, traits, &aim); err != nil {
				return err
			}
		}
		a.Page, a.Node, a.Onto, a.Found, a.DialogExpected = now.page, r.node, r.onto, r.choice.Result, r.expectsDialog()
		if !traits.Passive {
			r.openAction(now.page)
		}
		if r.node != nil && r.runner.options.Highlight {
			_ = r.session.Tab.Highlight(ctx, act.Handle(r.node))
		}
		if err := r.guardWrites(ctx); err != nil {
			return err
		}
		err := r.makeMove(ctx, traits.Move, a)
		if f, refused := errors.AsType[*failure.Failure](err); refused && f.Hindrance == result.Covered && now.patient && !aim.pointerRested {
			aim.pointerRested = true
			_ = r.session.Tab.RestPointer(ctx)
		}
		return err
	})
}

// aiming is what has been tried to get at an element.
type aiming struct{ pointerRested, scrolled, lookedAgain, sought bool }

func (r *stepRun) makeMove(ctx context.Context, move act.Move, a *act.Action) error {
	err := a.About(a.Node, move(ctx, a))
	if r.node == nil {
		r.node, r.page = a.Node, a.Page
	}
	for _, n := range append(a.Touched, a.Node) {
		if n != nil && !act.TraitsOf(r.Step).Passive {
			r.touch(n)
		}
	}
	return err
}

// findElements finds the elements that the sentence names, if it names any.
func (r *stepRun) findElements(ctx context.Context, now look, traits act.Traits, aim *aiming) error {
	if r.Subject.IsZero() {
		r.node = nil
		return nil
	}
	if err := r.locate(ctx, now); err != nil {
		return err
	}
	if r.node == nil {
		if dormant := match.Dormant(now.page, r.Subject); dormant != nil && !aim.scrolled {
			aim.scrolled = true
			_ = r.session.Tab.ScrollTo(ctx, dormant.Ref)
		} else if traits.Roams && r.choice.Tied == nil {
			_ = r.session.Tab.Scroll(ctx, dom.Ref{}, "down")
		}
		return r.voice().Refusal(now.page, r.query(), r.choice.Result)
	}
	if err := r.awaitExact(ctx, now, aim); err != nil || r.Destination.IsZero() {
		return err
	}
	query := match.Query{Target: r.Destination, Purpose: match.Read}
	found, err := r.find(ctx, now.page, r.OntoControl, query)
	if r.onto = found.Node; err == nil && r.onto == nil {
		return r.voice().Refusal(now.page, query, found)
	}
	return err
}

// awaitExact holds a loose match back while the element that the step names exactly may still be coming.
func (r *stepRun) awaitExact(ctx context.Context, now look, aim *aiming) error {
	if r.choice.By != resolve.ByText || r.choice.Quality == match.Exact {
		return nil
	}
	tab, usuallyLoose := r.session.Tab, r.usual != nil && r.usual.Element != nil && !r.usual.Element.Exact
	if r.choice.InPart {
		if coming := r.unanswered(func(x browser.Exchange) bool { return x.Method == http.MethodGet && x.Kind != "Script" }); coming != "" {
			return failure.NotYet(result.Unanswered, "only %s fits so far, and %s", r.voice().Label(r.node), coming).Suggesting(raiseTimeout)
		}
	}
	if now.late {
		return nil
	}
	if r.choice.InPart && (tab.Unfinished() || slices.ContainsFunc(now.page.PlaceholdersSince(r.history.before()), (*dom.Node).InView)) || !usuallyLoose && tab.HasSlowTimer(ctx) {
		return failure.NotYet(result.NotFound, "the page was still changing")
	}
	// The last timer may have run out between the look and the question.
	if !usuallyLoose && !aim.lookedAgain && tab.HasChanged(ctx) {
		aim.lookedAgain = true
		return failure.NotYet(result.NotFound, "the page was still changing")
	}
	return nil
}

// unanswered tells of a request of the app's own that passes the test and that the page is still waiting for, or is "".
func (l *Live) unanswered(test func(browser.Exchange) bool) string {
	for _, x := range l.session.Context.Unanswered() {
		if !x.Background && x.Kind != "Document" && browser.SameSite(x.URL, l.session.Tab.URL()) && test(x) {
			return x.Method + " " + x.URL + " is unanswered"
		}
	}
	return ""
}
