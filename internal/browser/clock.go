package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/plainstep/plainstep/internal/devtools"
)

const (
	// A shorter jump costs more than it saves.
	shortestJump = 8 * time.Millisecond
	// Never is longer than any page waits.
	Never = time.Hour
)

// outlook says what pages will do by themselves.
type outlook struct {
	// TimerMs and AnimationMs are the time until the next timer and the next end of an animation, and AwaitedMs until
	// the next of those that is a step's work.
	TimerMs, AnimationMs, AwaitedMs float64
	// TimerAgeMs is how long ago the youngest running timer was set. IdleTimerAgeMs leaves out the work of steps.
	TimerAgeMs, IdleTimerAgeMs float64
	// Changed says that a jump has changed something that may show.
	Changed bool
}

// askOutlook calls a function of the page script in all frames of some tabs, and joins their answers. Only this tab's work is awaited.
func (t *Tab) askOutlook(ctx context.Context, tabs []*Tab, function string, args ...any) outlook {
	never := float64(Never.Milliseconds())
	all := outlook{never, never, never, never, never, false}
	for _, tab := range tabs {
		err := tab.askFrames(ctx, func(value json.RawMessage) {
			// A frame that has gone leaves zeros, and so no jump.
			one := outlook{Changed: len(value) == 0}
			if _ = json.Unmarshal(value, &one); tab != t {
				one.AwaitedMs = never
			}
			all = outlook{
				min(all.TimerMs, one.TimerMs), min(all.AnimationMs, one.AnimationMs), min(all.AwaitedMs, one.AwaitedMs),
				min(all.TimerAgeMs, one.TimerAgeMs), min(all.IdleTimerAgeMs, one.IdleTimerAgeMs), all.Changed || one.Changed,
			}
		}, function, args...)
		if err != nil {
			return outlook{Changed: true}
		}
	}
	return all
}

// SkipAhead moves the clocks of the pages on to their next timer or the end of an animation, if a step is waiting for
// one and nothing else is pending. A running animation is moved by at most unseen. It returns the time that it has saved.
func (t *Tab) SkipAhead(ctx context.Context, unseen time.Duration) time.Duration {
	c := t.context
	tabs := c.tabsThatMaySkip()
	next := t.askOutlook(ctx, tabs, "outlook")
	step := milliseconds(min(next.TimerMs, next.AnimationMs, next.AwaitedMs)).Truncate(time.Millisecond) + time.Millisecond
	if milliseconds(next.AnimationMs) < Never {
		step = min(step, unseen)
	}
	// The calls were also a barrier for what the page had begun.
	if milliseconds(next.AwaitedMs) >= Never || step < shortestJump || len(c.tabsThatMaySkip()) == 0 || !c.borrow(ctx, step, next) {
		return 0
	}
	c.noteTimers(t.jump(ctx, tabs, step))
	return step
}

// jump moves the clocks of some tabs and of the workers on, and those of the documents that are yet to come.
func (t *Tab) jump(ctx context.Context, tabs []*Tab, step time.Duration) outlook {
	c := t.context
	c.update(func() {
		c.ahead += step
		for _, a := range c.sessions {
			if a.worker && !a.serviceWorker {
				devtools.Send(a.session, runtime.Evaluate, runtime.EvaluateParams{Expression: tellWatcher("jump", step.Milliseconds()), Silent: new(true)})
			} else if !a.worker && a.tab != nil {
				c.startAhead(a)
			}
		}
	})
	return t.askOutlook(ctx, tabs, "jump", step.Milliseconds())
}

// tabsThatMaySkip returns the open tabs, which share one clock. It is nil while anything is under way that takes real time.
func (c *Context) tabsThatMaySkip() (tabs []*Tab) {
	c.peek(func() {
		now := time.Now()
		if c.browser.headed || c.dialog != nil || c.sockets.isBusy(now) {
			return
		}
		for _, r := range c.requests {
			open := r.isHeld(now) || r.Background && r.Status != 0
			if c.debt.listens = c.debt.listens || open; !open && !r.isOver(now) {
				return
			}
		}
		for _, tab := range c.tabs {
			if tab.ended == nil && (tab.unfinished || tab.showsPDF || tab.requestedWork(BeforeVerdict).Pending()) {
				tabs = nil
				return
			} else if tab.ended == nil {
				tabs = append(tabs, tab)
			}
		}
	})
	return tabs
}

func tellWatcher(what string, amount int64) string {
	return fmt.Sprintf(`dispatchEvent(new CustomEvent("plainstep:ask", {detail: "%s %d"}))`, what, amount)
}

// startAhead has a target's next documents begin where its clock now stands. It needs the context's lock.
func (c *Context) startAhead(a *attachment) {
	if earlier := a.headStart; earlier != nil {
		go func() {
			if added, err := ask(context.Background(), *earlier); err == nil {
				devtools.Send(a.session, page.RemoveScriptToEvaluateOnNewDocument, page.RemoveScriptToEvaluateOnNewDocumentParams(added))
			}
		}()
	}
	a.headStart = new(devtools.Send(a.session, page.AddScriptToEvaluateOnNewDocument,
		page.AddScriptToEvaluateOnNewDocumentParams{Source: tellWatcher("start-ahead", (c.ahead + c.shift).Milliseconds())}))
}
