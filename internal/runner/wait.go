package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/plainstep/plainstep/internal/act"
	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/widget"
)

const (
	// lookAgain is the longest time between two looks. Most are prompted sooner, by a change in the page.
	lookAgain = 100 * time.Millisecond
	// hesitation is how long a page at rest may still bring the exact element, before a guess of any kind is weighed.
	hesitation = time.Second
)

var (
	// errNotAtRest is how an attempt says that what it sees counts only once the page's work has ended.
	errNotAtRest = errors.New("the page has not come to rest")
	// errStillMoving is how it says that a figure is rolling. It sets its own limit on that.
	errStillMoving = errors.New("the page is still changing")
)

// waiting says what an attempt needs.
type waiting struct {
	// rest holds the attempts back until the work that earlier steps started has ended.
	rest bool
	// verdict holds them back until transitions and overdue writes have ended too. An attempt may also ask for that.
	verdict bool
	// whole says that the page is not at rest until all of its document has come, or a navigation's time has passed.
	whole bool
	// blind attempts need no snapshot.
	blind bool
	// errorPage lets attempts go ahead on the browser's own error page.
	errorPage bool
	// dialog keeps a dialog open for the attempt to see.
	dialog bool
	// watch takes glimpses of the page while its work is awaited, for the checks of what does not last.
	watch bool
	// awaited, if set, holds words without which no look at a page that is at work is worth its time.
	awaited [][]string
	// shortcut, if set, may spare the first attempt the reading of a whole long list.
	shortcut *shortcut
}

// look is what one attempt gets to see.
type look struct {
	page *dom.Snapshot
	// atRest says that no work was under way just before the look.
	atRest bool
	// patient says that the step has waited long enough to try what is less sure.
	patient bool
	// late says that this is the last attempt.
	late bool
	// asked is when the page was asked for its work.
	asked time.Time
}

// waiter is the state of one wait.
type waiter struct {
	*Live
	waiting
	began, deadline time.Time
	gaveUp          bool
	rested          bool
	firstLook       time.Time
	work            browser.Work
	// unfinished says that the document was still loading at the latest attempt.
	unfinished bool
	// glimpsed is when the page was last watched, and changing says that it had changed then.
	glimpsed time.Time
	changing bool
	// looked is when the page was last looked at, and skipped says that its clock has just been moved on.
	looked  time.Time
	skipped bool
}

// wait is the one wait loop. It looks afresh for each attempt until one succeeds, one fails for good, or time is up.
// The last reason is then the error.
func (l *Live) wait(ctx context.Context, needs waiting, attempt func(look) error) error {
	w := &waiter{Live: l, waiting: needs, began: time.Now(), changing: true, looked: time.Now()}
	w.deadline = w.began.Add(l.settings.Timeout)
	for {
		late := time.Now().After(w.deadline)
		reason := w.once(ctx, late, attempt)
		switch {
		case reason == nil:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(reason, errNotAtRest) && !w.verdict && !w.rest:
			w.verdict = true
			continue
		case !act.Retryable(reason) && !errors.Is(reason, errNotAtRest) && !errors.Is(reason, errStillMoving):
			return reason
		}
		if again, err := w.goOn(ctx, late, reason); !again {
			return err
		}
		w.pause(ctx, reason)
	}
}

// pause waits for what could change the reason. A look costs the page much, so not every report of the browser prompts one.
func (w *waiter) pause(ctx context.Context, reason error) {
	if errors.Is(reason, errStillMoving) {
		return
	}
	// What is skipped counts as waited. Whoever is looking must get to see what a person would have.
	unseen := lookAgain
	if errors.Is(reason, errNotAtRest) && !w.watch {
		unseen = browser.Never
	}
	if errors.Is(reason, errNotAtRest) && w.work.Due > 0 {
		w.glimpse(ctx, true)
	}
	skipped := w.session.Tab.SkipAhead(ctx, unseen)
	if w.deadline, w.skipped = w.deadline.Add(-skipped), skipped > 0; w.skipped {
		return
	}
	if w.blind || w.work.Navigation || errors.Is(reason, errNotAtRest) {
		w.session.Tab.AwaitNews(ctx, w.work, lookAgain)
	} else {
		w.session.Tab.AwaitChange(ctx, lookAgain)
	}
}

func (w *waiter) once(ctx context.Context, late bool, attempt func(look) error) (err error) {
	if err := w.session.FollowTab(); err != nil {
		return err
	}
	if _, open := w.session.Context.Dialog(); open && w.dialog {
		return attempt(look{})
	} else if open {
		w.session.Context.HoldDialogs(false)
	}
	w.unfinished = w.session.Tab.Unfinished()
	asked := time.Now()
	switch {
	case w.rest:
		w.work, err = w.session.Tab.Work(ctx, browser.BeforeAction)
	case w.verdict:
		w.work, err = w.session.Tab.Work(ctx, browser.BeforeVerdict)
	default:
		w.work = w.session.Tab.Requested()
	}
	if err != nil {
		return err
	}
	now := look{late: late, asked: asked, atRest: (w.rest || w.verdict) && (!w.work.Pending() || w.gaveUp && !w.work.Navigation && (!w.verdict || !w.work.Binding))}
	now.atRest = now.atRest && (!w.whole || !w.unfinished)
	if !now.atRest && (w.rest || w.verdict && !late) {
		w.glimpse(ctx, false)
		return errNotAtRest
	}
	if w.rest && !w.rested {
		w.rested, w.deadline = true, time.Now().Add(w.settings.Timeout)
	}
	if arrival := w.session.Tab.Arrival(); arrival.Unreachable && arrival.Status == 0 && !w.errorPage {
		return &failure.Failure{Trouble: result.Unreachable, Message: fmt.Sprintf("%s could not be loaded: %s", w.session.Tab.URL(), arrival.Failure)}
	}
	if w.blind {
		return attempt(now)
	}
	if !late && !now.atRest && (w.work.Pending() || w.skipped || w.unfinished) && w.lacksAwaited(ctx) {
		return failure.NotYet(result.NotFound, "the page does not show it yet")
	}
	if w.looked = time.Now(); w.firstLook.IsZero() {
		w.firstLook = time.Now()
	}
	now.patient = (late || time.Since(w.firstLook) > min(hesitation, w.settings.Timeout/2)) && (now.atRest || !w.work.Pending())
	if now.page, err = w.shortcut.look(ctx, w.session.Tab); err != nil {
		return err
	}
	// An absence must also hold for what is hardest to see.
	if (now.patient || w.verdict) && !now.page.Partial {
		if now.page, err = w.session.Tab.LookDeeper(ctx, now.page); err != nil {
			return err
		}
	}
	w.shortcut, w.seen = nil, now.page
	return attempt(now)
}

// lacksAwaited reports whether a look can be spared. The words are only a hint, so not for long.
func (w *waiter) lacksAwaited(ctx context.Context) bool {
	const longestUnlooked = 700 * time.Millisecond
	return w.awaited != nil && time.Since(w.looked) < longestUnlooked && !w.session.Tab.MayShow(ctx, w.awaited)
}

// glimpse looks at a page that is at work, if it has changed or has just done so, since a message may be fading in.
func (w *waiter) glimpse(ctx context.Context, beforeJump bool) {
	if !w.watch || w.work.Navigation || !beforeJump && time.Since(cmp.Or(w.glimpsed, w.began)) < lookAgain/2 {
		return
	}
	changed := w.session.Tab.HasChanged(ctx)
	if (changed || w.changing) && !w.lacksAwaited(ctx) {
		if page, err := w.session.Tab.Look(ctx); err == nil {
			w.history.glimpse(page)
		}
	}
	w.glimpsed, w.changing = time.Now(), changed
}

// goOn decides whether there is time for another attempt.
func (w *waiter) goOn(ctx context.Context, late bool, reason error) (bool, error) {
	if w.work.Navigation {
		if time.Since(w.began) > w.session.NavigationLimit() {
			return false, &failure.Failure{Trouble: result.Unanswered, Message: fmt.Sprintf("after %s, %s", w.session.NavigationLimit(), w.work.What)}
		}
		w.deadline, w.firstLook = time.Now().Add(w.settings.Timeout), time.Time{}
		return true, nil
	}
	// A document that is still loading may yet bring anything, so it gets a navigation's time. A step that can do with
	// the part that has come waits for the rest no longer than for other work.
	if w.unfinished && (w.whole || !errors.Is(reason, errNotAtRest)) {
		if time.Since(w.began) <= w.session.NavigationLimit() {
			w.deadline, w.firstLook, w.gaveUp = time.Now().Add(w.settings.Timeout), time.Time{}, false
			return true, nil
		} else if errors.Is(reason, errNotAtRest) {
			err := w.doWithoutScripts(ctx)
			return err == nil, err
		}
	}
	if !late || time.Now().Before(w.deadline) || errors.Is(reason, errStillMoving) {
		return true, nil
	}
	if errors.Is(reason, errNotAtRest) && !w.gaveUp {
		w.gaveUp = true
		w.session.Tab.StopWaiting(ctx)
		return true, nil
	}
	if errors.Is(reason, errNotAtRest) {
		return false, &failure.Failure{
			Trouble: result.Unanswered, Message: "the check depends on a change that has not finished: " + w.work.What,
			Suggestion: raiseTimeout + "; a request that is meant to stay open can be left out with Block",
		}
	}
	f := asFailure(reason)
	f.Notes = slices.Insert(f.Notes, 0, fmt.Sprintf("looked for %s on %s", w.settings.Timeout, w.shortURL()))
	if w.work.Pending() {
		f.Notes = append(f.Notes, "meanwhile, "+w.work.What)
	}
	return false, f
}

// doWithoutScripts takes a page as it is when only a script is still missing, unless that has left it blank.
func (w *waiter) doWithoutScripts(ctx context.Context) error {
	missing := slices.ContainsFunc(w.session.Context.Unanswered(), func(x browser.Exchange) bool { return x.Kind == "Script" })
	if page, err := w.session.Tab.Look(ctx); missing && err == nil && page.Text().String() != "" {
		w.session.Tab.TakeAsFinished()
		w.session.Tab.StopWaiting(ctx)
		return nil
	}
	f := &failure.Failure{
		Trouble: result.Unanswered, Message: fmt.Sprintf("after %s, %s has not finished loading, so what it lacks is unknown", w.session.NavigationLimit(), w.shortURL()),
		Suggestion: "if the server is only slow, raise the timeout; a script that never comes can be left out with Block",
	}
	if w.work.Pending() {
		f.Notes = []string{w.work.What}
	}
	return f
}

// waitWith is the wait of a move that is under way. It returns the attempt's error from the last look that the patience allows.
func (r *stepRun) waitWith(ctx context.Context, patience widget.Patience, dialogExpected bool, attempt func(*dom.Snapshot) error) error {
	watched := watchedChecks(r.following())
	var stages []waiting
	switch patience {
	case widget.Eagerly:
		stages = []waiting{{}, {rest: true}, {verdict: true}}
	case widget.Promptly:
		stages = []waiting{{}, {rest: true}}
	case widget.UntilStill:
		stages = []waiting{{rest: true}, {verdict: true}}
	case widget.AtRest, widget.UntilTimeout:
		stages = []waiting{{rest: true}}
	}
	var reason error
	for _, needs := range stages {
		needs.dialog, needs.watch = dialogExpected, len(watched) > 0 || r.Interactive || r.Stepwise
		err := r.wait(ctx, needs, func(now look) error {
			if now.page == nil {
				return act.ErrInterrupted
			}
			if reason = attempt(now.page); patience == widget.UntilTimeout {
				return reason
			}
			return nil
		})
		if err != nil || reason == nil {
			return err
		}
	}
	return reason
}
