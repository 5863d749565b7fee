package browser

import (
	"regexp"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/network"
)

const maxBegun = 10_000

// Begun is a request that a page or a worker has made, whether or not it ever ended.
type Begun struct {
	Method, URL string
	// Stopped says why no server can have had it, or is "".
	Stopped string
}

var neverLeft = regexp.MustCompile(`ERR_(INTERNET_DISCONNECTED|CONNECTION_REFUSED|NAME_NOT_RESOLVED|ADDRESS_UNREACHABLE|BLOCKED_BY_CLIENT)`)

func (c *Context) noteBegun(r *request) {
	if r.begunAt = len(c.begun); r.begunAt < maxBegun {
		c.begun = append(c.begun, Begun{Method: r.Method, URL: r.URL})
	}
}

func (c *Context) noteStopped(r *request, e *network.EventLoadingFailed) {
	refusedAhead := e.CorsErrorStatus != nil && strings.Contains(string(e.CorsErrorStatus.CorsError), "Preflight")
	if r.begunAt < len(c.begun) && (refusedAhead || e.BlockedReason != "" || neverLeft.MatchString(e.ErrorText)) {
		c.begun[r.begunAt].Stopped = r.Failure
	}
}

// Begun returns the requests so far in their order, and whether there were more than are kept.
func (c *Context) Begun() (all []Begun, overflowed bool) {
	c.peek(func() { all = slices.Clone(c.begun) })
	return all, len(all) == maxBegun
}
