package browser

import (
	"net/http"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
)

const (
	// A no-store answer whose body the page never reads does not report its end, so it counts as ended soon after its
	// headers: very soon if its length is known.
	unreadSizedBody   = 80 * time.Millisecond
	unreadChunkedBody = 400 * time.Millisecond
	// A request that follows a gesture this closely is what the gesture asked for, even after a debounce.
	promptedRequest = time.Second
)

// request is a request that has not ended.
type request struct {
	Exchange
	id     network.RequestID
	source *attachment
	frame  cdp.FrameID
	loader cdp.LoaderID
	// begunAt is its place among the requests that the context has begun.
	begunAt int
	// overdue marks a request that has outlasted a wait.
	overdue bool
	// gestured says that someone had used the page before it made the request.
	gestured bool
	// prompted says that it closely followed a gesture.
	prompted bool
	// pollLike says that it looks like a long poll, and pollAt, if set, when it counts as one.
	pollLike bool
	pollAt   time.Time
	relay    relay
	// presumedEnd is when an answered request counts as ended, if that may never be reported.
	presumedEnd time.Time
	grace       time.Duration
}

// isOwedWrite reports whether the request may be a change that someone asked for.
func (r *request) isOwedWrite() bool { return r.IsWrite() && r.gestured }

func (r *request) isScripted() bool { return r.Kind == "XHR" || r.Kind == "Fetch" }

// binds reports whether a verdict on the page at an address must have the request's answer.
func (r *request) binds(address string) bool {
	return r.isScripted() && !r.pollLike && SameSite(r.URL, address)
}

func (r *request) isOver(now time.Time) bool {
	return !r.presumedEnd.IsZero() && now.After(r.presumedEnd)
}

// isWork reports whether the page is waiting for this request.
func (r *request) isWork(now time.Time) bool {
	if r.Background || r.isHeld(now) || r.isOver(now) {
		return false
	}
	switch r.Kind {
	case "XHR", "Fetch", "Script", "Stylesheet":
		return true
	}
	return false // A document counts as its frame's navigation.
}

func (c *Context) watchNetwork(a *attachment) {
	s := a.session
	on(c, s, network.RequestWillBeSent, func(e *network.EventRequestWillBeSent) { c.requestBegan(a, e) })
	on(c, s, network.ResponseReceived, c.requestAnswered)
	on(c, s, network.DataReceived, func(e *network.EventDataReceived) {
		if r := c.requests[e.RequestID]; r != nil && r.grace > 0 {
			r.presumedEnd = time.Now().Add(r.grace)
		}
	})
	on(c, s, network.LoadingFinished, func(e *network.EventLoadingFinished) {
		if r := c.requests[e.RequestID]; r != nil {
			c.polls.noteAnswer(r)
		}
		delete(c.requests, e.RequestID)
	})
	on(c, s, network.LoadingFailed, c.requestFailed)
	c.watchSockets(a)
}

func (c *Context) requestBegan(a *attachment, e *network.EventRequestWillBeSent) {
	if e.Request == nil || !strings.HasPrefix(e.Request.URL, "http") {
		return
	}
	c.held.send(e.Request.Headers)
	r := &request{id: e.RequestID, source: a, frame: e.FrameID, loader: e.LoaderID}
	r.Exchange = Exchange{Method: e.Request.Method, URL: e.Request.URL, Kind: string(e.Type), Began: time.Now()}
	c.noteBegun(r)
	r.Body = bodyOf(e.Request)
	r.BodyHeld = r.Body == "" && e.Request.HasPostData
	r.gestured = a.tab == nil || !a.tab.lastGesture.IsZero()
	r.prompted = a.tab != nil && r.Began.Sub(a.tab.lastGesture) < promptedRequest
	if earlier := c.requests[e.RequestID]; earlier != nil && e.RedirectResponse != nil {
		earlier.Status = int(e.RedirectResponse.Status)
		c.traces.note(earlier, headerOf(e.RedirectResponse))
		c.record(earlier)
		r.Background, r.pollLike, r.pollAt = earlier.Background, earlier.pollLike, earlier.pollAt
	} else if r.isScripted() {
		r.Background = c.polls.isPoll(r, e.Initiator, c.lastInput)
		c.polls.suspectLongPoll(r, c.lastInput)
	}
	// A worker's own script is reported as ended to the worker, if at all.
	r.Background = r.Background || r.Kind == "Script" && e.LoaderID == "" || e.Request.IsLinkPreload && r.Kind != "Script"
	if c.requests[e.RequestID] = r; r.IsWrite() {
		c.noteWrite()
	}
	if t := r.tabToShowIt(); t != nil {
		t.arrival = Arrival{Method: r.Method}
	}
}

// longestBody is the most bytes of a request's body that the browser reports.
const longestBody = 64 << 10

func bodyOf(request *network.Request) (body string) {
	for _, part := range request.PostDataEntries {
		body += string(part.Bytes)
	}
	return body
}

// tabToShowIt returns the tab whose top document the request is for.
func (r *request) tabToShowIt() *Tab {
	if t := r.source.tab; t != nil && r.Kind == "Document" && r.frame == t.main.id {
		return t
	}
	return nil
}

func (c *Context) requestAnswered(e *network.EventResponseReceived) {
	r := c.requests[e.RequestID]
	if r == nil || e.Response == nil {
		return
	}
	if t := r.tabToShowIt(); t != nil && t.main.pdf != nil && t.main.pdf.saved {
		delete(c.routed, r.id)
		return // The stand-in for a PDF is no request of the app's.
	}
	r.Status = int(e.Response.Status)
	c.polls.noteAnswer(r)
	c.record(r)
	if t := r.tabToShowIt(); t != nil {
		t.arrival = Arrival{Method: r.Method, Status: r.Status, StatusText: e.Response.StatusText}
	}
	headers := headerOf(e.Response)
	c.traces.note(r, headers)
	if t := r.source.tab; t != nil && r.Kind == "Document" {
		t.notePDF(r, e.Response.MimeType, headers)
	}
	switch kind := e.Response.MimeType; {
	case kind == "text/event-stream" || kind == "application/x-ndjson" || strings.HasPrefix(kind, "multipart/x-mixed"):
		r.Background = true
	case r.Kind == "Fetch" && strings.Contains(headers.Get("Cache-Control"), "no-store"):
		if r.grace = unreadChunkedBody; headers.Get("Content-Length") != "" {
			r.grace = unreadSizedBody
		}
		r.presumedEnd = time.Now().Add(r.grace)
	}
}

func headerOf(response *network.Response) http.Header {
	header := http.Header{}
	for name, value := range response.Headers {
		if text, ok := value.(string); ok {
			header.Add(name, text)
		}
	}
	return header
}

// networkError leaves SOCKS out of an error's name. Only plainstep's own guard speaks it, which is no part of the app's story.
func networkError(name string) string { return strings.Replace(name, "ERR_SOCKS_", "ERR_", 1) }

func (c *Context) requestFailed(e *network.EventLoadingFailed) {
	r := c.requests[e.RequestID]
	if r == nil {
		return
	}
	delete(c.requests, e.RequestID)
	if e.Canceled || e.ErrorText == "net::ERR_ABORTED" || r.Status != 0 {
		return
	}
	r.Failure = networkError(e.ErrorText)
	if e.CorsErrorStatus != nil {
		r.Failure += " (blocked by CORS)"
	} else if e.BlockedReason != "" {
		r.Failure = strings.TrimSpace(r.Failure + " (blocked: " + string(e.BlockedReason) + ")")
	}
	c.noteStopped(r, e)
	c.record(r)
	if t := r.tabToShowIt(); t != nil {
		t.arrival.Failure = r.Failure
	}
}

func (c *Context) record(r *request) {
	r.Ended, r.Routed = time.Now(), c.routed[r.id] || c.offline && r.Failure != ""
	r.Background = r.Background || r.isHeld(r.Ended)
	delete(c.routed, r.id)
	c.journal.addExchange(r.Exchange)
	if r.IsWrite() && r.Kind != "Ping" && c.person != nil {
		c.tell(Gesture{Kind: Wrote})
	}
}

func (c *Context) dropRequests(gone func(*request) bool) {
	for id, r := range c.requests {
		if gone(r) {
			delete(c.requests, id)
		}
	}
}

// Unanswered returns the requests that the page is still waiting for.
func (c *Context) Unanswered() (pending []Exchange) {
	c.peek(func() {
		for _, r := range c.requests {
			if r.Status == 0 && (r.Kind == "Document" || r.Kind == "XHR" || r.Kind == "Fetch" || r.Kind == "Script") {
				pending = append(pending, r.Exchange)
			}
		}
	})
	return pending
}
