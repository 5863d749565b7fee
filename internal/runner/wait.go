package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/result"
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
	errNoTab     = errors.New("every tab has been closed")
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
	// shortcut, if set, may spare the first attempt the reading of a whole long list.
	shortcut *shortcut
}

// moment is what one attempt gets to see.
type moment struct {
	page *dom.Snapshot
	// atRest says that no work was under way just before the look.
	atRest bool
	// patient says that the step has waited long enough to try what is less sure.
	patient bool
	// late says that this is the last attempt.
	late bool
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
}

// wait is the one wait loop. It looks afresh for each attempt until one succeeds, one fails for good, or time is up.
// The last reason is then the error.
func (l *Live) wait(ctx context.Context, needs waiting, attempt func(moment) error) error {
	w := &waiter{Live: l, waiting: needs, began: time.Now()}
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
		case !passing(reason):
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
	if w.blind || w.work.Navigation || errors.Is(reason, errNotAtRest) {
		w.tab.AwaitNews(ctx, w.work, lookAgain)
	} else {
		w.tab.AwaitChange(ctx, lookAgain)
	}
}

func (w *waiter) once(ctx context.Context, late bool, attempt func(moment) error) (err error) {
	if err := w.followTab(); err != nil {
		return err
	}
	if _, open := w.context.Dialog(); open && w.dialog {
		return attempt(moment{})
	} else if open {
		w.context.HoldDialogs(false)
	}
	w.unfinished = w.tab.Unfinished()
	switch {
	case w.rest:
		w.work, err = w.tab.Work(ctx, browser.BeforeAction)
	case w.verdict:
		w.work, err = w.tab.Work(ctx, browser.BeforeVerdict)
	default:
		w.work = w.tab.Requested()
	}
	if err != nil {
		return err
	}
	now := moment{late: late, atRest: (w.rest || w.verdict) && (!w.work.Pending() || w.gaveUp && !w.work.Navigation && (!w.verdict || !w.work.Binding))}
	now.atRest = now.atRest && (!w.whole || !w.unfinished)
	if !now.atRest && (w.rest || w.verdict && !late) {
		return errNotAtRest
	}
	if w.rest && !w.rested {
		w.rested, w.deadline = true, time.Now().Add(w.settings.Timeout)
	}
	if arrival := w.tab.Arrival(); arrival.Unreachable && arrival.Status == 0 && !w.errorPage {
		return &failure{trouble: result.Unreachable, message: fmt.Sprintf("%s could not be loaded: %s", w.tab.URL(), arrival.Failure)}
	}
	if w.blind {
		return attempt(now)
	}
	if w.firstLook.IsZero() {
		w.firstLook = time.Now()
	}
	now.patient = (late || time.Since(w.firstLook) > min(hesitation, w.settings.Timeout/2)) && (now.atRest || !w.work.Pending())
	if now.page, err = w.shortcut.look(ctx, w.tab); err != nil {
		return err
	}
	// An absence must also hold for what is hardest to see.
	if (now.patient || w.verdict) && !now.page.Partial {
		if now.page, err = w.tab.LookDeeper(ctx, now.page); err != nil {
			return err
		}
	}
	w.shortcut, w.seen = nil, now.page
	return attempt(now)
}

// goOn decides whether there is time for another attempt.
func (w *waiter) goOn(ctx context.Context, late bool, reason error) (bool, error) {
	if w.work.Navigation {
		if time.Since(w.began) > w.navigationLimit() {
			return false, &failure{trouble: result.Unanswered, message: fmt.Sprintf("after %s, %s", w.navigationLimit(), w.work.What)}
		}
		w.deadline, w.firstLook = time.Now().Add(w.settings.Timeout), time.Time{}
		return true, nil
	}
	// A document that is still loading may yet bring anything, so it gets a navigation's time. A step that can do with
	// the part that has come waits for the rest no longer than for other work.
	if w.unfinished && (w.whole || !errors.Is(reason, errNotAtRest)) {
		if time.Since(w.began) <= w.navigationLimit() {
			w.deadline, w.firstLook, w.gaveUp = time.Now().Add(w.settings.Timeout), time.Time{}, false
			return true, nil
		} else if errors.Is(reason, errNotAtRest) {
			err := w.doWithoutScripts(ctx)
			return err == nil, err
		}
	}
	if !late || time.Now().Before(w.deadline) {
		return true, nil
	}
	if errors.Is(reason, errNotAtRest) && !w.gaveUp {
		w.gaveUp = true
		w.tab.StopWaiting(ctx)
		return true, nil
	}
	if errors.Is(reason, errNotAtRest) {
		return false, &failure{
			trouble: result.Unanswered, message: "the check depends on a change that has not finished: " + w.work.What,
			suggestion: "if the server is only slow, raise --timeout",
		}
	}
	f := asFailure(reason)
	f.notes = slices.Insert(f.notes, 0, fmt.Sprintf("looked for %s on %s", w.settings.Timeout, w.shortURL()))
	if w.work.Pending() {
		f.notes = append(f.notes, "meanwhile, "+w.work.What)
	}
	return false, f
}

// doWithoutScripts takes a page as it is when only a script is still missing, unless that has left it blank.
func (w *waiter) doWithoutScripts(ctx context.Context) error {
	missing := slices.ContainsFunc(w.context.Unanswered(), func(x browser.Exchange) bool { return x.Kind == "Script" })
	if page, err := w.tab.Look(ctx); missing && err == nil && page.Text().String() != "" {
		w.tab.TakeAsFinished()
		w.tab.StopWaiting(ctx)
		return nil
	}
	f := &failure{
		trouble: result.Unanswered, message: fmt.Sprintf("after %s, %s has not finished loading, so what it lacks is unknown", w.navigationLimit(), w.shortURL()),
		suggestion: "if the server is only slow, raise --timeout; a script that never comes can be left out with Block",
	}
	if w.work.Pending() {
		f.notes = []string{w.work.What}
	}
	return f
}

// passing reports whether a reason may go away by itself.
func passing(reason error) bool {
	var f *failure
	var notReady *browser.NotReady
	if errors.As(reason, &f) {
		return f.passing
	}
	return errors.As(reason, &notReady) || errors.Is(reason, errNotAtRest) ||
		errors.Is(reason, browser.ErrStale) || errors.Is(reason, browser.ErrDialog) || errors.Is(reason, browser.ErrTabClosed)
}

// navigationLimit is how long a new document may take to arrive.
func (l *Live) navigationLimit() time.Duration { return max(6*l.settings.Timeout, 10*time.Second) }
