package browser

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/domstorage"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/storage"

	"github.com/plainstep/plainstep/internal/devtools"
)

const (
	// mostUses bounds what a renderer can leak, and mostSpare the contexts that wait for a test.
	mostUses  = 40
	mostSpare = 16
)

// traces is what a test has left in a context, beyond the cookies and the storage of one origin. The context's lock guards it.
type traces struct {
	// lasting says that something was left that cannot be wiped.
	lasting bool
	cached  cachedData
}

// note learns from an answer what the browser keeps of it.
func (left *traces) note(r *request, header http.Header) {
	// The browser remembers passwords, the hints that a server has asked for, and where to report to.
	left.lasting = left.lasting || slices.ContainsFunc([]string{"Www-Authenticate", "Proxy-Authenticate", "Accept-Ch", "Nel"}, func(name string) bool { return header.Get(name) != "" }) ||
		header.Get("Strict-Transport-Security") != "" && strings.HasPrefix(r.URL, "https:") && strings.Contains(header.Get("Strict-Transport-Security"), "ubDomains")
	left.cached.note(r, header)
}

// takeSpare returns a wiped context with these options, or nil.
func (b *Browser) takeSpare(options ContextOptions) *Context {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.latest = options
	at := slices.IndexFunc(b.spare, func(c *Context) bool { return c.options == options })
	if at < 0 {
		return nil
	}
	c := b.spare[at]
	b.spare = slices.Delete(b.spare, at, at+1)
	return c
}

// Recycle is Close for a context that may serve another test, with its renderer warm and its static files cached.
// That is only done where all that the test has left is known, and can be wiped.
func (c *Context) Recycle(ctx context.Context) {
	origin, clean := c.onlyOrigin()
	if c.uses++; !clean || c.options.SingleUse || c.uses >= mostUses || c.wipe(ctx, origin) != nil {
		c.Close()
		return
	}
	b := c.browser
	b.mu.Lock()
	b.spare = append(b.spare, c)
	oldest := b.spare[0]
	if len(b.spare) > mostSpare {
		b.spare = b.spare[1:]
		defer oldest.Close()
	}
	b.mu.Unlock()
}

// onlyOrigin returns the one origin whose documents the context has shown, and whether nothing else is left to wipe.
func (c *Context) onlyOrigin() (origin string, clean bool) {
	c.peek(func() {
		t := c.tabs[0]
		if len(c.tabs) > 1 || len(c.origins) != 1 || c.traces.lasting || c.browser.headed || t.ended != nil || t.showsPDF || c.dialog != nil || len(c.downloads) > 0 {
			return
		}
		// A late answer could set a cookie.
		for _, r := range c.requests {
			if r.Status == 0 {
				return
			}
		}
		origin, clean = c.origins[0], t.main.navigation == nil
	})
	return origin, clean
}

// wipe leaves the tab on a blank page of the origin, which keeps its renderer alive.
func (c *Context) wipe(ctx context.Context, origin string) error {
	t, root := c.Tabs()[0], c.browser.root
	// Every call is awaited: a tab that is half wiped, such as one whose scripts are still off, must serve no test.
	var wiping []devtools.Reply[noReply]
	c.update(func() {
		c.routes, c.debt = nil, debt{}
		if c.overrides > 0 {
			c.overrides = 0
			wiping = c.bypassServiceWorkers(false)
		}
	})
	// A discarded context runs no handlers either, and they could store or send something.
	scripts := func(on bool) {
		wiping = append(wiping, devtools.Send(t.session, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: !on}))
	}
	scripts(false)
	if err := t.visitOrigins(ctx, []string{origin}, func(string) error {
		scripts(true)
		return t.callTop(ctx, nil, "wipeTab")
	}); err != nil {
		return err
	}
	t.mouse("mouseMoved", Point{-1, -1}, Button{name: "none"})
	wiping = append(wiping,
		devtools.Send(root, storage.ClearCookies, storage.ClearCookiesParams{BrowserContextID: c.id}),
		devtools.Send(t.session, storage.ClearDataForOrigin, storage.ClearDataForOriginParams{Origin: origin, StorageTypes: "all"}),
		devtools.Send(t.session, domstorage.Enable, cdp.Empty{}),
		devtools.Send(t.session, page.ResetNavigationHistory, cdp.Empty{}),
	)
	var cached cachedData
	c.peek(func() { cached = c.traces.cached })
	if err := t.forget(ctx, cached, origin); err != nil {
		return err
	}
	c.update(func() {
		t.draw(false)
		c.testState = newTestState()
		c.origins = []string{origin}
		t.addressed, t.chooser, t.drag = false, nil, nil
		for _, a := range c.sessions {
			if a.headStart != nil {
				c.startAhead(a)
			}
		}
	})
	if err := awaitAll(ctx, wiping); err != nil {
		return err
	}
	err := t.awaitInput(ctx)
	t.pointer, t.lastLook = Point{}, look{}
	return err
}
