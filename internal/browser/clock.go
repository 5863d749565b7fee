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
	// mostDebt bounds how long a request is held, so that the page sees no more than a slow server.
	mostDebt = 1500 * time.Millisecond
)

// clock is how far the clocks of a context's pages are ahead, and what the server is owed for that. The context's lock guards it.
type clock struct {
	ahead time.Duration
	// wroteAt is when the server was last asked to change something, by the pages' clock. A page may then pause to let it
	// finish, so the time that is skipped is a debt: no request goes out before dueAt.
	wroteAt, dueAt time.Time
	// shownAt is the part of the debt that outlasts the next gesture. Timers that changed nothing and left none running
	// were no pause for what a person does next.
	shownAt time.Time
	// intercepts stays set, since Chromium may lose a request that begins as interception ends.
	intercepts bool
	// holding says that there is a debt, and held lets the requests that wait go on, in their order.
	holding bool
	held    []func()
	release *time.Timer
	// timersRun says that a timer which was set since the write was still running after the last jump.
	timersRun bool
	// listens says that the server may send something unasked, which cannot be held to the page's time.
	listens bool
}

func (k *clock) now() time.Time { return time.Now().Add(k.ahead) }
func (k *clock) wrote() bool    { return !k.wroteAt.IsZero() }
func (k *clock) noteWrite()     { k.wroteAt = k.now() }

// noteGesture needs the context's lock. It cannot let go what is being held already.
func (c *Context) noteGesture() {
	if len(c.clock.held) == 0 && c.clock.holding && !c.clock.timersRun {
		c.clock.dueAt = c.clock.shownAt
		c.clock.release.Reset(max(time.Until(c.clock.dueAt), 0))
	}
}

// outlook says what a page will do by itself, and when.
type outlook struct {
	// TimerMs and AnimationMs are the time until the next of each, and AwaitedMs until the next that is a step's work.
	TimerMs, AnimationMs, AwaitedMs float64
}

// SkipAhead moves the clocks of the pages on to their next timer or the end of an animation, if a step is waiting for
// one and nothing else is pending. A running animation is moved by at most glimpse. It returns the time that it has saved.
func (t *Tab) SkipAhead(ctx context.Context, glimpse time.Duration) time.Duration {
	c := t.context
	tabs := c.tabsThatMaySkip()
	step, awaited := time.Hour, time.Hour
	for _, tab := range tabs {
		if err := tab.askFrames(ctx, func(value json.RawMessage) {
			var next outlook
			_ = json.Unmarshal(value, &next) // A frame that has gone leaves zeros, and so no jump.
			if step = min(step, milliseconds(next.TimerMs)); milliseconds(next.AnimationMs) < time.Hour {
				step = min(step, milliseconds(next.AnimationMs), glimpse)
			}
			if tab == t {
				awaited = min(awaited, milliseconds(next.AwaitedMs))
			}
		}, "outlook"); err != nil {
			return 0
		}
	}
	// The calls were also a barrier for what the page had begun.
	if step = min(step, awaited).Truncate(time.Millisecond); awaited == time.Hour || step < shortestJump || len(c.tabsThatMaySkip()) == 0 || c.owe(ctx, step) != nil {
		return 0
	}
	c.update(func() {
		c.clock.ahead += step
		for _, a := range c.sessions {
			if a.worker && !a.serviceWorker {
				devtools.Send(a.session, runtime.Evaluate, runtime.EvaluateParams{Expression: tellWatcher("jump", step), Silent: new(true)})
			} else if !a.worker && a.tab != nil {
				c.startAhead(a)
			}
		}
	})
	changed, youngest := false, time.Hour
	for _, tab := range tabs {
		err := tab.askFrames(ctx, func(value json.RawMessage) {
			after := struct {
				Changed    bool
				TimerAgeMs float64
			}{Changed: true}
			_ = json.Unmarshal(value, &after)
			changed, youngest = changed || after.Changed, min(youngest, milliseconds(after.TimerAgeMs))
		}, "jump", step.Milliseconds())
		changed = changed || err != nil
	}
	c.update(func() {
		if c.clock.timersRun = youngest < c.clock.now().Sub(c.clock.wroteAt); changed {
			c.clock.shownAt = c.clock.dueAt
		}
	})
	return step
}

// tabsThatMaySkip returns the open tabs, which share one clock. It is nil while anything is under way that takes real time.
func (c *Context) tabsThatMaySkip() (tabs []*Tab) {
	c.peek(func() {
		now := time.Now()
		if c.browser.headed || c.dialog != nil || c.clock.wrote() && (c.clock.listens || c.clock.dueAt.Sub(now) > mostDebt) || c.sockets.isBusy(now) {
			return
		}
		for _, r := range c.requests {
			open := r.isHeld(now) || r.Background && r.Status != 0
			if c.clock.listens = c.clock.listens || open; open && c.clock.wrote() || !open && !r.isOver(now) {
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

// owe holds requests back for as long as is about to be skipped, if the server has been written to.
func (c *Context) owe(ctx context.Context, skipped time.Duration) error {
	var enabling []devtools.Reply[noReply]
	c.update(func() {
		if !c.clock.wrote() {
			return
		}
		c.clock.dueAt = time.Now().Add(max(time.Until(c.clock.dueAt), 0) + skipped)
		if enabling, c.clock.intercepts = c.startIntercepting(), true; !c.clock.holding {
			c.clock.holding = true
			c.clock.release = time.AfterFunc(skipped, c.repay)
		}
	})
	return awaitAll(ctx, enabling)
}

// repay lets the held requests go, once their time has come.
func (c *Context) repay() {
	for {
		var next func()
		c.peek(func() {
			switch left := time.Until(c.clock.dueAt); {
			case left > 0:
				c.clock.release.Reset(left)
			case len(c.clock.held) > 0:
				next, c.clock.held = c.clock.held[0], c.clock.held[1:]
			default:
				c.clock.holding = false
			}
		})
		if next == nil {
			return
		}
		next()
	}
}

// Debt is how long a request that does not come from the page must wait, to reach the server no sooner than it would have.
func (c *Context) Debt() (debt time.Duration) {
	c.peek(func() { debt = max(time.Until(c.clock.dueAt), 0) })
	return debt
}

func tellWatcher(what string, by time.Duration) string {
	return fmt.Sprintf(`dispatchEvent(new CustomEvent("plainstep:ask", {detail: "%s %d"}))`, what, by.Milliseconds())
}

// startAhead has a target's next documents begin where its clock now stands. It needs the context's lock.
func (c *Context) startAhead(a *attachment) {
	if earlier := a.headStart; earlier != nil {
		go func() {
			if added, err := ask(context.Background(), *earlier); err == nil {
				devtools.Send(a.session, page.RemoveScriptToEvaluateOnNewDocument, page.RemoveScriptToEvaluateOnNewDocumentParams{Identifier: added.Identifier})
			}
		}()
	}
	a.headStart = new(devtools.Send(a.session, page.AddScriptToEvaluateOnNewDocument,
		page.AddScriptToEvaluateOnNewDocumentParams{Source: tellWatcher("start-ahead", c.clock.ahead)}))
}
