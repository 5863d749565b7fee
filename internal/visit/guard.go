package visit

import (
	"net/http"
	"net/url"
	pathpkg "path"
	"regexp"
	"sync"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/browser"
)

// phase is what the visit is doing, which decides how much the page may do.
type phase int

const (
	signingIn phase = iota
	// loading is a page that was opened by its address.
	loading
	// acting follows a click or a key.
	acting
)

var (
	graphQuery    = regexp.MustCompile(`"query"\s*:\s*"(\\n|\s)*(query\b|\{|fragment\b)`)
	graphMutation = regexp.MustCompile(`\bmutation\b`)
)

// guard rules on every request of a visit.
type guard struct {
	domains []string
	write   bool

	mu      sync.Mutex
	phase   phase
	acted   bool
	blocked []browser.Request
}

func (g *guard) enter(next phase) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.phase, g.acted = next, g.acted || next == acting
}

func (g *guard) actedSinceLoad() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.acted
}

func (g *guard) drain() (blocked []browser.Request) {
	g.mu.Lock()
	defer g.mu.Unlock()
	blocked, g.blocked = g.blocked, nil
	return blocked
}

func (g *guard) rule(r browser.Request) *browser.Ruling {
	g.mu.Lock()
	defer g.mu.Unlock()
	address, err := url.Parse(r.URL)
	if err == nil && (g.phase == signingIn || g.permits(r, address)) {
		g.acted = g.acted && (r.Kind != "Document" || g.phase != loading)
		return nil
	}
	// Beacons to other sites are refused too, but say nothing of the control.
	if g.phase == acting && (err != nil || appmap.Allowed(address, g.domains) && r.Kind != "Ping") {
		g.blocked = append(g.blocked, r)
	}
	if r.Kind == "Document" {
		// An empty answer leaves the tab where it is.
		return &browser.Ruling{Status: http.StatusNoContent}
	}
	return &browser.Ruling{Refuse: true}
}

func (g *guard) permits(r browser.Request, address *url.URL) bool {
	if r.Kind == "Document" && !appmap.Allowed(address, g.domains) {
		return false
	}
	path := address.Path
	switch r.Method {
	case http.MethodGet, http.MethodHead, http.MethodOptions:
		// Some apps change things by a mere link.
		asks := r.Kind == "Document" || r.Kind == "XHR" || r.Kind == "Fetch"
		return !asks || !appmap.SignsOut(address) && (g.write && g.phase == acting || !appmap.Deletes(address) && !appmap.Commands(address))
	}
	ordered := appmap.SignsOut(address) || appmap.Deletes(address) || appmap.Commands(address)
	if r.Method == http.MethodPost && !ordered && readsOnly(r, path) {
		return true
	}
	if g.write && g.phase == acting {
		return !appmap.Private.In(path) && !appmap.SignsOut(address)
	}
	return g.phase == loading && r.Method == http.MethodPost && !ordered && !appmap.Changing.In(path) && !appmap.Creating.In(path) && !graphMutation.MatchString(r.Body)
}

// readsOnly recognises the requests that are a POST only in order to carry a question.
func readsOnly(r browser.Request, path string) bool {
	if graphQuery.MatchString(r.Body) {
		return !graphMutation.MatchString(r.Body)
	}
	return appmap.Reading.In(pathpkg.Base(path)) && !appmap.Changing.In(path) && !appmap.Creating.In(path) && !appmap.Editing.In(path)
}
