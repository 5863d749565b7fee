package browser

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"

	"github.com/plainstep/plainstep/internal/devtools"
)

type noReply = cdp.Empty

// ContextOptions describes a context. The zero value is a desktop of 1280 by 720 pixels.
type ContextOptions struct {
	// Width and Height override the device's viewport.
	Width, Height int
	// Device is one of DeviceNames.
	Device   string
	Locale   string
	Timezone string
	// Proxy is the address of a proxy server, and ProxyBypass lists the hosts that go around it, in Chromium's syntax.
	Proxy       string
	ProxyBypass string
	// Patience is how long a page may leave one call unanswered before it counts as stuck. The default is 15 seconds.
	Patience time.Duration
	// Traced has each look copy the document, and the journal keep all that pages log.
	Traced bool
	// Recorded readies the context for HandOver.
	Recorded bool
	// SingleUse is for a context that serves one test only.
	SingleUse bool
}

// Context is a private window: its tabs share cookies and storage with each other and with nothing else.
// One goroutine drives it, while the connection's reader keeps its state current.
type Context struct {
	browser *Browser
	id      cdp.BrowserContextID
	options ContextOptions
	// uses counts the tests that it has served.
	uses int

	mu sync.Mutex
	// changed is closed and replaced whenever the state below changes.
	changed chan struct{}
	// news counts the input that was sent and the events that the browser reported.
	news     int
	tabs     []*Tab
	sessions map[target.SessionID]*attachment
	// person is nil unless the context has been handed over.
	person *person
	testState
}

// testState is what a context knows of the test that it serves.
type testState struct {
	requests map[network.RequestID]*request
	polls    pollDetector
	routes   []Route
	// overrides counts the routes that no service worker may get around.
	overrides int
	routed    map[network.RequestID]bool
	keepers   map[network.RequestID]func(Ruling)
	journal   Journal
	begun     []Begun
	held      held
	origins   []string

	lastInput   time.Time
	sockets     sockets
	hasWorkers  bool
	clipboard   clipboard
	holdDialogs bool
	dialog      *openDialog
	downloads   []*Download
	// ahead is how far the clocks of its pages have been moved on.
	ahead  time.Duration
	debt   debt
	traces traces
	conditions
}

func newTestState() testState {
	return testState{
		requests: map[network.RequestID]*request{},
		routed:   map[network.RequestID]bool{},
		keepers:  map[network.RequestID]func(Ruling){},
		sockets:  sockets{opening: map[network.RequestID]openingSocket{}, servers: map[string]*socketServer{}},
	}
}

// NewContext opens a context with one blank tab, or takes one that has been wiped.
func (b *Browser) NewContext(ctx context.Context, options ContextOptions) (*Context, error) {
	options.Patience = cmp.Or(options.Patience, 15*time.Second)
	if c := b.takeSpare(options); c != nil && b.Err() == nil && !c.Tabs()[0].hasEnded() {
		return c, nil
	} else if c != nil {
		c.Close()
	}
	created, err := ask(ctx, devtools.Send(b.root, target.CreateBrowserContext,
		target.CreateBrowserContextParams{ProxyServer: options.Proxy, ProxyBypassList: options.ProxyBypass}))
	if errors.Is(err, errBrowserSilent) {
		// Otherwise every later test would wait its minute too, where a new browser could run it.
		b.Close()
	}
	if err != nil {
		return nil, err
	}
	c := &Context{
		browser: b, id: created.BrowserContextID, options: options,
		changed:   make(chan struct{}),
		sessions:  map[target.SessionID]*attachment{},
		testState: newTestState(),
	}
	b.mu.Lock()
	b.contexts[c.id] = c
	b.mu.Unlock()
	if err := c.openFirstTab(ctx); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// toolbarHeight is what the tabs and the address take of a window, in pixels.
const toolbarHeight = 87

func (c *Context) openFirstTab(ctx context.Context) error {
	root, screen := c.browser.root, c.options.screen()
	downloads := devtools.Send(root, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior: "allowAndName", BrowserContextID: c.id, DownloadPath: c.downloadFolder(), EventsEnabled: new(true),
	})
	if c.browser.headed {
		screen.Height += toolbarHeight
	}
	opening := devtools.Send(root, target.CreateTarget, target.CreateTargetParams{
		URL: "about:blank", BrowserContextID: c.id, NewWindow: new(true), Width: screen.Width, Height: screen.Height,
	})
	if _, err := ask(ctx, downloads); err != nil {
		return err
	}
	if _, err := ask(ctx, opening); err != nil {
		return err
	}
	_, err := c.awaitTab(ctx, 0)
	return err
}

// awaitTab returns the tab that comes after those that are known, once it is ready.
func (c *Context) awaitTab(ctx context.Context, known int) (*Tab, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, browserPatience, errBrowserSilent)
	defer cancel()
	if err := c.until(ctx, func() bool { return len(c.tabs) > known }); err != nil {
		return nil, err
	}
	return c.Tabs()[known], c.Tabs()[known].ready(ctx)
}

func (c *Context) downloadFolder() string {
	return filepath.Join(c.browser.process.Scratch, "downloads", string(c.id))
}

// Close discards the context with all that it stored. It does not wait for the browser.
func (c *Context) Close() {
	b := c.browser
	b.mu.Lock()
	delete(b.contexts, c.id)
	b.mu.Unlock()
	c.update(func() {
		for id := range c.sessions {
			c.detached(id)
		}
	})
	devtools.Send(b.root, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: c.id})
	_ = os.RemoveAll(c.downloadFolder())
}

// Tabs returns every tab that the context has had, in the order of their opening. Some may be closed.
func (c *Context) Tabs() []*Tab {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.tabs)
}

// update changes the context's state, and wakes whoever waits on it.
func (c *Context) update(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
	close(c.changed)
	c.changed = make(chan struct{})
}

// peek reads the context's state, and returns a channel that is closed when it next changes.
func (c *Context) peek(read func()) <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	read()
	return c.changed
}

// until waits for a condition on the context's state.
func (c *Context) until(ctx context.Context, condition func() bool) error {
	for {
		var holds bool
		changed := c.peek(func() { holds = condition() })
		if holds {
			return nil
		}
		select {
		case <-changed:
		case <-c.browser.root.Gone():
			return devtools.ErrBrowserGone
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// on handles an event with the context's lock held.
func on[E any](c *Context, s *devtools.Session, event cdp.Event[E], handle func(*E)) {
	devtools.On(s, event, func(e *E) { c.update(func() { c.news++; handle(e) }) })
}

// IsBrowserFault reports whether an error is the browser's own, rather than the page's or the caller's.
func IsBrowserFault(err error) bool {
	return errors.Is(err, devtools.ErrBrowserGone) || errors.Is(err, errBrowserSilent) || devtools.Refused(err)
}
