package browser

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/plainstep/plainstep/internal/devtools"
)

// Request is a request that the page is about to make. Each hop of a redirect is one.
type Request struct {
	Method string
	URL    string
	// Kind is the protocol's resource type, such as "Document" or "XHR".
	Kind   string
	Header http.Header
	// Body is empty if the browser holds it back, as it does a file.
	Body string
	// Background says that the page sends it by a clock, as it does a poll.
	Background bool
}

// Ruling is what a Route decides. With only Header set, the request goes on with those headers added, but for any that
// the page has set.
type Ruling struct {
	Refuse bool
	// Status, if set, answers the request with Header and Body.
	Status int
	Header http.Header
	Body   []byte
	// Keep, if set, leaves the request to the next Route, and is given the server's answer as the Ruling that would repeat it.
	Keep func(Ruling)
}

// Route rules on a request, or returns nil to leave it to the next Route. It must return promptly.
type Route func(Request) *Ruling

// AddRoute puts a Route before the context's others.
func (c *Context) AddRoute(ctx context.Context, route Route) error {
	var enabling []devtools.Reply[noReply]
	c.update(func() {
		enabling = c.startIntercepting()
		c.routes = append([]Route{route}, c.routes...)
	})
	return awaitAll(ctx, enabling)
}

func (c *Context) isIntercepting() bool { return len(c.routes) > 0 || c.debt.intercepts }

// startIntercepting and stopIntercepting need the context's lock. They are called before a reason for it is added, and after one is gone.
func (c *Context) startIntercepting() (enabling []devtools.Reply[noReply]) {
	for _, a := range c.sessions {
		if !a.worker && a.tab != nil && !c.isIntercepting() {
			enabling = append(enabling, c.intercept(a))
		}
	}
	return enabling
}

func (c *Context) stopIntercepting() {
	for _, a := range c.sessions {
		if !a.worker && a.tab != nil && !c.isIntercepting() {
			devtools.Send(a.session, fetch.Disable, noReply{})
		}
	}
}

// Override is AddRoute for a Route that stands in for the server. A service worker could answer from its cache before
// the Route is asked, so from now on requests go around service workers.
func (c *Context) Override(ctx context.Context, route Route) error {
	var bypassing []devtools.Reply[noReply]
	c.update(func() {
		if c.overrides++; c.overrides == 1 {
			bypassing = c.bypassServiceWorkers(true)
		}
	})
	if err := c.AddRoute(ctx, route); err != nil {
		return err
	}
	return awaitAll(ctx, bypassing)
}

// bypassServiceWorkers returns the replies of the documents. A worker that is busy may not give one.
func (c *Context) bypassServiceWorkers(bypass bool) (replies []devtools.Reply[noReply]) {
	for _, a := range c.sessions {
		if a.worker && !a.serviceWorker {
			bypassServiceWorker(a, bypass)
		} else if !a.worker && a.tab != nil {
			replies = append(replies, bypassServiceWorker(a, bypass))
		}
	}
	return replies
}

func bypassServiceWorker(a *attachment, bypass bool) devtools.Reply[noReply] {
	return devtools.Send(a.session, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: bypass})
}

// dropOverride undoes the last Override. With no routes left, requests are no longer held up.
func (c *Context) dropOverride() {
	c.update(func() {
		if c.overrides--; c.overrides == 0 {
			c.bypassServiceWorkers(false)
		}
		c.routes = c.routes[1:]
		c.stopIntercepting()
	})
}

func (c *Context) intercept(a *attachment) devtools.Reply[noReply] {
	devtools.On(a.session, fetch.RequestPaused, func(e *fetch.EventRequestPaused) {
		if e.ResponseStatusCode != 0 || e.ResponseErrorReason != "" {
			go c.keepAnswer(a.session, e)
			return
		}
		c.peek(func() {
			routes := c.routes
			if standIn := c.standsInForPDF(e); standIn != nil {
				routes = []Route{func(Request) *Ruling { return standIn }}
			}
			c.debt.hold(func() { c.rule(a.session, routes, e) })
		})
	})
	return devtools.Send(a.session, fetch.Enable, fetch.EnableParams{})
}

func (c *Context) rule(s *devtools.Session, routes []Route, e *fetch.EventRequestPaused) {
	request := Request{Method: e.Request.Method, URL: e.Request.URL, Kind: string(e.ResourceType), Header: http.Header{}, Body: bodyOf(e.Request)}
	for name, value := range e.Request.Headers {
		request.Header.Set(name, fmt.Sprint(value))
	}
	c.peek(func() { request.Background = c.requests[e.NetworkID] != nil && c.requests[e.NetworkID].Background })
	var ruling *Ruling
	goOn := fetch.ContinueRequestParams{RequestID: e.RequestID}
	for _, route := range routes {
		if ruling = route(request); ruling != nil && ruling.Keep != nil {
			c.update(func() { c.keepers[e.NetworkID] = ruling.Keep })
			ruling, goOn.InterceptResponse = nil, new(true)
		} else if ruling != nil {
			break
		}
	}
	if ruling != nil && (ruling.Refuse || ruling.Status != 0) {
		c.update(func() { c.routed[e.NetworkID] = true })
	}
	switch {
	case ruling == nil:
		devtools.Send(s, fetch.ContinueRequest, goOn)
	case ruling.Refuse:
		devtools.Send(s, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: "BlockedByClient"})
	case ruling.Status != 0:
		devtools.Send(s, fetch.FulfillRequest, fetch.FulfillRequestParams{
			RequestID: e.RequestID, ResponseCode: int64(ruling.Status), ResponseHeaders: headerEntries(ruling.Header), Body: ruling.Body,
			ResponsePhrase: cmp.Or(http.StatusText(ruling.Status), "Status"),
		})
	default:
		goOn.Headers = headerEntries(c.withAdded(request, ruling.Header))
		_, err := devtools.Send(s, fetch.ContinueRequest, goOn).Wait(context.Background())
		if devtools.Refused(err) {
			// Chromium would hold a request whose headers it refuses for ever.
			devtools.Send(s, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: "Failed"})
		}
	}
}

func headerEntries(header http.Header) (entries []*fetch.HeaderEntry) {
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			entries = append(entries, &fetch.HeaderEntry{Name: name, Value: value})
		}
	}
	return entries
}
