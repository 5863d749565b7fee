package browser

import (
	"context"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/cdproto/target"

	"github.com/plainstep/plainstep/internal/devtools"
)

// conditions is what a test has changed of the world that its pages live in. Tabs that open later get it too.
type conditions struct {
	offline  bool
	location *emulation.SetGeolocationOverrideParams
	// shift is how far the date that pages read lies from the machine's, beside the time that has been skipped.
	shift time.Duration
}

// change alters the conditions, and has each target take them on. The context then serves no other test.
func (c *Context) change(ctx context.Context, alter func(), apply func(*attachment) []devtools.Reply[noReply]) error {
	var replies []devtools.Reply[noReply]
	c.update(func() {
		alter()
		c.noteInput()
		c.traces.lasting = true
		for _, a := range c.sessions {
			// A worker that is busy may not answer.
			if sent := apply(a); !a.worker {
				replies = append(replies, sent...)
			}
		}
	})
	return awaitAll(ctx, replies)
}

// SetOffline cuts the pages off from the network, or lets them back.
func (c *Context) SetOffline(ctx context.Context, offline bool) error {
	return c.change(ctx, func() { c.offline = offline }, c.applyNetwork)
}

func (c *Context) applyNetwork(a *attachment) []devtools.Reply[noReply] {
	state := network.OverrideNetworkStateParams{Offline: c.offline, DownloadThroughput: -1, UploadThroughput: -1}
	if c.browser.major < networkRulesSince {
		doBoth := cdp.Command[network.OverrideNetworkStateParams, noReply]{Method: "Network.emulateNetworkConditions"}
		return []devtools.Reply[noReply]{devtools.Send(a.session, doBoth, state)}
	}
	rules := []*network.Conditions{}
	if c.offline {
		rules = append(rules, &network.Conditions{Offline: true, DownloadThroughput: -1, UploadThroughput: -1})
	}
	return []devtools.Reply[noReply]{
		devtools.Retype[noReply](devtools.Send(a.session, network.EmulateNetworkConditionsByRule, network.EmulateNetworkConditionsByRuleParams{MatchedNetworkConditions: rules})),
		devtools.Send(a.session, network.OverrideNetworkState, state),
	}
}

// SetLocation lets pages ask where they are, and gives them this answer.
func (c *Context) SetLocation(ctx context.Context, latitude, longitude float64) error {
	const accuracyInMetres = 10.0
	place := &emulation.SetGeolocationOverrideParams{Latitude: &latitude, Longitude: &longitude, Accuracy: new(accuracyInMetres)}
	if err := c.change(ctx, func() { c.location = place }, c.applyLocation); err != nil {
		return err
	}
	_, err := ask(ctx, devtools.Send(c.browser.root, cdpbrowser.SetPermission, cdpbrowser.SetPermissionParams{
		Permission: &cdpbrowser.PermissionDescriptor{Name: "geolocation"}, Setting: "granted", BrowserContextID: c.id,
	}))
	return err
}

func (c *Context) applyLocation(a *attachment) []devtools.Reply[noReply] {
	if c.location == nil || a.tab == nil || a.tab.session != a.session {
		return nil
	}
	return []devtools.Reply[noReply]{devtools.Send(a.session, emulation.SetGeolocationOverride, *c.location)}
}

// Resize gives every tab another size.
func (c *Context) Resize(ctx context.Context, width, height int) error {
	return c.change(ctx, func() { c.options.Width, c.options.Height = width, height }, func(a *attachment) []devtools.Reply[noReply] {
		if a.tab == nil || a.tab.session != a.session {
			return nil
		}
		return []devtools.Reply[noReply]{c.setScreen(a.session, a.tab.drawnInFull)}
	})
}

// Now returns the time that the pages read.
func (c *Context) Now() (now time.Time) {
	c.peek(func() { now = time.Now().Add(c.ahead + c.shift) })
	return now
}

// SetClock changes the time that pages read. Their timers keep their course.
func (c *Context) SetClock(ctx context.Context, now time.Time) error {
	by := now.Sub(c.Now())
	err := c.change(ctx, func() { c.shift += by }, func(a *attachment) []devtools.Reply[noReply] {
		if a.worker && !a.serviceWorker {
			devtools.Send(a.session, runtime.Evaluate, runtime.EvaluateParams{Expression: tellWatcher("shift", by.Milliseconds()), Silent: new(true)})
		} else if !a.worker && a.tab != nil {
			c.startAhead(a)
		}
		return nil
	})
	c.openTabs()[0].askOutlook(ctx, c.openTabs(), "shift", by.Milliseconds())
	return err
}

// MoveClock moves the clocks of the pages on, and waits for what the timers that fall due then ask of the network.
func (c *Context) MoveClock(ctx context.Context, by time.Duration) {
	const timersFireWithin = 60 * time.Millisecond
	began := time.Now()
	c.update(func() { c.noteInput(); c.traces.lasting = true })
	c.openTabs()[0].jump(ctx, c.openTabs(), by)
	ctx, cancel := context.WithTimeout(ctx, c.options.Patience)
	defer cancel()
	select {
	case <-time.After(timersFireWithin):
	case <-ctx.Done():
	}
	// They run by the page's own clock, so no later step would wait for them. One that never ends is the next step's to find.
	_ = c.until(ctx, func() bool {
		for _, r := range c.requests {
			if r.Status == 0 && r.Began.After(began) && !r.isHeld(time.Now()) {
				return false
			}
		}
		return true
	})
}

// openTabs returns the tabs that have not ended or, if all have, the first.
func (c *Context) openTabs() (open []*Tab) {
	for _, t := range c.Tabs() {
		if !t.hasEnded() {
			open = append(open, t)
		}
	}
	if open == nil {
		return c.Tabs()[:1]
	}
	return open
}

// ClearCookies removes all cookies.
func (c *Context) ClearCookies(ctx context.Context) error {
	_, err := ask(ctx, devtools.Send(c.browser.root, storage.ClearCookies, storage.ClearCookiesParams{BrowserContextID: c.id}))
	return err
}

// NewTab opens a blank tab.
func (c *Context) NewTab(ctx context.Context) (*Tab, error) {
	known := len(c.Tabs())
	if _, err := ask(ctx, devtools.Send(c.browser.root, target.CreateTarget, target.CreateTargetParams{URL: "about:blank", BrowserContextID: c.id})); err != nil {
		return nil, err
	}
	return c.awaitTab(ctx, known)
}

// Clipboard returns the text that was last copied.
func (c *Context) Clipboard() (text string) {
	c.peek(func() { text = c.clipboard["text/plain"] })
	return text
}

// HasClipboard reports whether anything has been copied.
func (c *Context) HasClipboard() (has bool) {
	c.peek(func() { has = len(c.clipboard) > 0 })
	return has
}

// SetClipboard puts a text there.
func (c *Context) SetClipboard(text string) {
	c.update(func() { c.clipboard = clipboard{"text/plain": text} })
}
