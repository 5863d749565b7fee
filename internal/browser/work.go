package browser

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"time"

	"golang.org/x/net/publicsuffix"
)

// A navigation that the page asked for, but that the browser has not begun by now, never will.
const presumedNavigation = time.Second

// Work is something that the page has begun and not finished. The zero value means that the page is at rest.
type Work struct {
	// What describes it, as in "POST /api/cart is unanswered".
	What string
	// Navigation says that the tab is on its way to another document.
	Navigation bool
	// Binding says that a verdict may not be given without it, however long it takes.
	Binding bool
	// Due is how soon it should be over, if that is known.
	Due time.Duration

	// changed is closed once the browser has reported something more.
	changed <-chan struct{}
}

// Pending reports whether there is any work.
func (w Work) Pending() bool { return w.What != "" }

// Rest says how thoroughly a page must have come to rest.
type Rest int

const (
	// BeforeAction is enough to act on: the element's own stillness is watched separately.
	BeforeAction Rest = iota
	// BeforeVerdict is enough to judge an absence by. It also waits for transitions, and for binding work that is overdue.
	BeforeVerdict
)

// Work returns one piece of the work that earlier steps started and that has not ended, binding work first.
func (t *Tab) Work(ctx context.Context, rest Rest) (Work, error) {
	earlier := t.protocolWork(rest)
	if earlier.Pending() && (rest == BeforeAction || earlier.Binding || earlier.Navigation || !t.context.mayHaveWorkers()) {
		return earlier, nil
	}
	defer t.reviewDebt(ctx)
	worlds, err := t.worlds(ctx)
	calls := make([]invocation, len(worlds))
	for i, w := range worlds {
		calls[i] = t.invoke(w, "work", rest == BeforeVerdict)
	}
	began := time.Now()
	var found Work
	for _, call := range calls {
		var inPage struct {
			What    string
			DueMs   float64
			Binding bool
		}
		if err = call.into(ctx, &inPage); t.onlyFrameLost(call.world.frame, err) {
			err = nil
		}
		if err != nil {
			break
		}
		if !found.Pending() || inPage.Binding {
			found = Work{What: inPage.What, Binding: inPage.Binding, Due: milliseconds(inPage.DueMs), changed: earlier.changed}
		}
	}
	// The page reports what it begins before it answers, so the calls above are also a barrier.
	work := t.protocolWork(rest)
	switch {
	case found.Pending() && !work.Binding && !work.Navigation:
		return found, nil
	case work.Pending():
		return work, nil
	case errors.Is(err, ErrStale):
		return Work{What: "the page is being replaced", Navigation: true, changed: earlier.changed}, nil
	case err == nil && t.answeredSince(began):
		return Work{What: "the page is taking in an answer", Due: time.Millisecond}, nil
	}
	return work, err
}

func milliseconds(count float64) time.Duration {
	return time.Duration(count * float64(time.Millisecond))
}

func (c *Context) mayHaveWorkers() (may bool) {
	c.peek(func() { may = c.hasWorkers })
	return may
}

// Ticking returns the longest period among the page's running fast clocks, or 0 if there is none. A fast clock is an
// interval or a self-renewing timer of at most 300 ms, or a loop of animation frames.
func (t *Tab) Ticking(ctx context.Context) time.Duration {
	var longest float64
	// A page that cannot be asked fails the look that follows.
	_ = t.askFrames(ctx, func(value json.RawMessage) {
		var period float64
		if json.Unmarshal(value, &period) == nil {
			longest = max(longest, period)
		}
	}, "ticking")
	return milliseconds(longest)
}

// HasSlowTimer reports whether a step has started a timer that is too long for an action to wait for.
func (t *Tab) HasSlowTimer(ctx context.Context) (running bool) {
	return t.callTop(ctx, &running, "hasSlowTimer") == nil && running
}

// Requested is like Work, but asks the page nothing: it knows only of navigations, requests and downloads.
func (t *Tab) Requested() Work { return t.protocolWork(BeforeAction) }

// answeredSince notices a request that began and ended while the page was being asked.
func (t *Tab) answeredSince(moment time.Time) (answered bool) {
	t.context.peek(func() {
		if list := t.context.journal.Exchanges; len(list) > 0 {
			last := request{Exchange: list[len(list)-1]}
			answered = last.Ended.After(moment) && last.isWork(moment)
		}
	})
	return answered
}

func (t *Tab) protocolWork(rest Rest) (work Work) {
	changed := t.context.peek(func() { work = t.requestedWork(rest) })
	work.changed = changed
	return work
}

// requestedWork needs the context's lock.
func (t *Tab) requestedWork(rest Rest) (work Work) {
	c, now := t.context, time.Now()
	if t.ended != nil {
		return work
	}
	work = t.pdfWork(now)
	for _, f := range t.frames {
		if t.showsPDF && f != t.main {
			continue
		}
		if f.navigation != nil && f.navigation.presumed && now.Sub(f.navigation.since) > presumedNavigation {
			f.navigation = nil
		}
		if f.navigation != nil && !f.navigation.abandoned && !work.Navigation {
			work = Work{What: f.navigation.url + " is still loading", Navigation: f == t.main}
		}
	}
	if work.Navigation {
		return work
	}
	for _, r := range c.requests {
		// Another tab's reads are its own affair, but its writes may show here.
		mine := r.source.tab == t || r.source.tab == nil || r.IsWrite()
		if !mine || !r.isWork(now) || r.overdue && rest != BeforeVerdict || work.Binding {
			continue
		}
		if binding := r.binds(t.url); binding || !work.Pending() {
			work = Work{What: r.Method + " " + r.URL + " is unanswered", Binding: binding, Due: max(r.presumedEnd.Sub(now), 0)}
		}
	}
	if !work.Pending() {
		work = c.sockets.work(t, now)
	}
	for _, d := range c.downloads {
		if !work.Pending() && !d.Done && d.Failure == "" && !d.abandoned {
			work = Work{What: d.Name + " is still downloading"}
		}
	}
	return work
}

// StopWaiting writes off the work that has outlasted a wait. Binding work is still awaited before a verdict: a write
// that input caused until it is answered, and the rest until the next gesture. Any other request becomes a poll.
func (t *Tab) StopWaiting(ctx context.Context) {
	c := t.context
	c.update(func() {
		now := time.Now()
		for _, r := range c.requests {
			if !r.isWork(now) {
				continue
			}
			if r.binds(t.url) {
				r.overdue = true
				continue
			}
			r.Background, r.relay.held = true, true
			// The site's own address may be asked again for a step, and its long polls are known by being sent again.
			if !r.pollLike || !SameSite(r.URL, t.url) {
				c.polls.learn(endpoint(r))
			}
		}
		for _, f := range t.frames {
			if f != t.main && f.navigation != nil {
				f.navigation.abandoned = true
			}
		}
		for _, d := range c.downloads {
			d.abandoned = true
		}
	})
	worlds, _ := t.worlds(ctx)
	for _, w := range worlds {
		t.invoke(w, "stopWaiting")
	}
}

// SameSite reports whether two addresses belong to one site.
func SameSite(a, b string) bool { return site(a) == site(b) }

func site(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	if domain, err := publicsuffix.EffectiveTLDPlusOne(parsed.Hostname()); err == nil {
		return domain
	}
	return parsed.Hostname()
}

// markInput notes that a step is about to do something to the tab.
func (t *Tab) markInput() { t.context.update(t.context.noteInput) }

// markGesture notes that a key or a button is about to be pressed.
func (t *Tab) markGesture() {
	t.context.update(func() {
		t.context.noteInput()
		t.context.noteGesture()
		t.lastGesture, t.addressed = time.Now(), false
		for _, r := range t.context.requests {
			r.Background = r.Background || r.overdue && (!r.isOwedWrite() || r.Status != 0)
		}
	})
}

func (c *Context) noteInput() { c.lastInput, c.news = time.Now(), c.news+1 }
