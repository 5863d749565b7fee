package visit

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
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
	older   appmap.Pages

	mu sync.Mutex
	// searching says that the step sends a search form, which may be a POST to any address.
	write, searching bool
	// ownPages holds the addresses of the records that the visit has made.
	ownPages []string
	// onWrite, if set, rules on the writes that are permitted, and written holds their methods.
	onWrite browser.Route
	written []string
	phase   phase
	acted   bool
	blocked []browser.Request
}

func (g *guard) set(change func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	change()
}

func (g *guard) enter(next phase) {
	g.set(func() {
		if g.phase, g.acted = next, g.acted || next == acting; next == loading {
			g.onWrite = nil
		}
	})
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
		if g.phase == acting && g.write && !g.searching && !r.Background && r.Kind != "Ping" && appmap.Allowed(address, g.domains) && changes(r, address) {
			if g.written = append(g.written, r.Method); g.onWrite != nil {
				return g.onWrite(r)
			}
		}
		return nil
	}
	// Beacons to other sites are refused too, but say nothing of the control.
	if g.phase == acting && (err != nil || appmap.Allowed(address, g.domains) && r.Kind != "Ping" && !r.Background) {
		g.blocked = append(g.blocked, r)
	}
	if r.Kind == "Document" {
		// An empty answer leaves the tab where it is.
		return &browser.Ruling{Status: http.StatusNoContent}
	}
	return &browser.Ruling{Refuse: true}
}

func (g *guard) permits(r browser.Request, address *url.URL) bool {
	path := address.Path
	switch {
	case r.Kind == "Document" && !appmap.Allowed(address, g.domains):
		return false
	case !changes(r, address):
		return true
	case appmap.SignsOut(address):
		return false
	case g.searching && r.Method == http.MethodPost && !appmap.GivesOrder(address) && !appmap.Changing.In(path) && !appmap.Creating.In(path) && !appmap.Editing.In(path):
		return true
	case g.write && g.phase == acting:
		if g.older.WouldChange(r.Method, address, r.Body) {
			return false
		}
		own := slices.ContainsFunc(g.ownPages, func(page string) bool { return appmap.Under(r.URL, page) })
		return r.Method == http.MethodGet || own || !appmap.Private.In(path) && !appmap.IsAccount(r.URL)
	}
	return g.phase == loading && r.Method == http.MethodPost && !appmap.GivesOrder(address) && !appmap.Changing.In(path) && !appmap.Creating.In(path) && !graphMutation.MatchString(r.Body)
}

// changes reports whether a request may change the app.
func changes(r browser.Request, address *url.URL) bool {
	switch r.Method {
	case http.MethodGet, http.MethodHead, http.MethodOptions:
		// Some apps change things by a mere link.
		return (r.Kind == "Document" || r.Kind == "XHR" || r.Kind == "Fetch") && appmap.GivesOrder(address)
	}
	return r.Method != http.MethodPost || appmap.GivesOrder(address) || !readsOnly(r, address.Path)
}

// readsOnly recognises the requests that are a POST only in order to carry a question.
func readsOnly(r browser.Request, path string) bool {
	if graphQuery.MatchString(r.Body) {
		return !graphMutation.MatchString(r.Body)
	}
	return appmap.ReadsByName(path)
}
