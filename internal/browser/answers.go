package browser

import (
	"context"
	"net/http"
	"strings"

	"github.com/chromedp/cdproto/fetch"

	"github.com/plainstep/plainstep/internal/devtools"
)

// keepAnswer hands a server's answer to the Ruling that asked for it, and lets it through.
func (c *Context) keepAnswer(s *devtools.Session, e *fetch.EventRequestPaused) {
	var keep func(Ruling)
	c.update(func() {
		keep = c.keepers[e.NetworkID]
		delete(c.keepers, e.NetworkID)
	})
	defer devtools.Send(s, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
	if keep == nil || e.ResponseStatusCode == 0 {
		return
	}
	answer := Ruling{Status: int(e.ResponseStatusCode), Header: http.Header{}}
	for _, header := range e.ResponseHeaders {
		answer.Header.Add(header.Name, header.Value)
	}
	// The body comes decoded.
	for _, name := range []string{"Content-Encoding", "Content-Length", "Transfer-Encoding"} {
		answer.Header.Del(name)
	}
	// A redirect has no body, and that of a stream has no end.
	if !strings.Contains(answer.Header.Get("Content-Type"), "event-stream") {
		body, _ := ask(context.Background(), devtools.Send(s, fetch.GetResponseBody, fetch.GetResponseBodyParams{RequestID: e.RequestID}))
		answer.Body = body.Body
	}
	keep(answer)
}
