package browser

import (
	"context"
	"time"

	"github.com/plainstep/plainstep/internal/devtools"
)

// mostDebt bounds the jumps that are made on credit, so that the page sees no more than a slow server.
const mostDebt = 1500 * time.Millisecond

// debt is what the server is owed for the time that pages have skipped since it was written to. A page may pause to let
// it finish, so no request may reach it sooner than it would have. The context's lock guards it.
type debt struct {
	// wroteAt is when the server was last asked to change something, by the pages' clock.
	wroteAt time.Time
	// listens says that the server may send something unasked, which cannot be held to the pages' time.
	listens bool

	// lag is how early the pages' timers are. While timersRun, any request may be one of theirs, and is held for that long.
	// After that, requests are held until dueAt.
	lag       time.Duration
	timersRun bool
	dueAt     time.Time
	// shownAt is the part of dueAt that outlasts a gesture. Timers that changed nothing were no pause for what a person does next.
	shownAt time.Time

	// intercepts stays set, since Chromium may lose a request that begins as interception ends.
	intercepts bool
	// held is closed once the last request that was held has been let go.
	held chan struct{}
}

// noteWrite and noteGesture need the context's lock.
func (c *Context) noteWrite() { c.debt.wroteAt = time.Now().Add(c.ahead) }

func (c *Context) noteGesture() {
	if !c.debt.timersRun {
		c.debt.dueAt = c.debt.shownAt
	}
}

func (c *Context) setSinceWrite(ageMs float64) bool {
	return milliseconds(ageMs) < time.Now().Add(c.ahead).Sub(c.debt.wroteAt)
}

// borrow reports whether time may be skipped, and sees to it that it is paid back.
func (c *Context) borrow(ctx context.Context, skipped time.Duration, next outlook) (may bool) {
	var enabling []devtools.Reply[noReply]
	c.update(func() {
		d := &c.debt
		if may = d.wroteAt.IsZero(); may {
			return
		}
		d.lag = d.owed()
		// A timer that outlasts the wait would have every request held until it ends.
		if may = !d.listens && d.lag < mostDebt && !c.setSinceWrite(next.IdleTimerAgeMs); may {
			d.lag, d.timersRun = d.lag+skipped, true
			enabling, d.intercepts = c.startIntercepting(), true
		}
	})
	return may && awaitAll(ctx, enabling) == nil
}

func (c *Context) noteTimers(now outlook) {
	c.update(func() {
		if d := &c.debt; d.timersRun {
			if d.dueAt, d.timersRun = time.Now().Add(d.lag), c.setSinceWrite(now.TimerAgeMs); now.Changed {
				d.shownAt = d.dueAt
			}
		}
	})
}

// reviewDebt learns whether the timers that were moved on have ended meanwhile.
func (t *Tab) reviewDebt(ctx context.Context) {
	var timersRun bool
	if t.context.peek(func() { timersRun = t.context.debt.timersRun }); timersRun {
		now := t.askOutlook(ctx, []*Tab{t}, "outlook")
		now.Changed = true
		t.context.noteTimers(now)
	}
}

func (d *debt) owed() time.Duration {
	if d.timersRun {
		return d.lag
	}
	return max(time.Until(d.dueAt), 0)
}

// Debt is how long a request must wait, to reach the server no sooner than it would have.
func (c *Context) Debt() (owed time.Duration) {
	c.peek(func() { owed = c.debt.owed() })
	return owed
}

// hold lets a request go on once the debt is paid, and after those that are being held. It needs the context's lock.
func (d *debt) hold(goOn func()) {
	owed, earlier := d.owed(), d.held
	if owed == 0 && earlier == nil {
		go goOn()
		return
	}
	gone := make(chan struct{})
	d.held = gone
	time.AfterFunc(owed, func() {
		defer close(gone)
		if earlier != nil {
			<-earlier
		}
		goOn()
	})
}
