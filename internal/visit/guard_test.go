package visit

import (
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/browser"
)

func TestWhatTheGuardLetsThrough(t *testing.T) {
	// Each answer is for a page that loads, a click while reading, and a click while writing.
	for request, want := range map[string]string{
		"GET /orders?sort=name&clear_cache=0": "yyy",
		"GET /blog/clear-skies":               "yyy",
		"GET /archive":                        "yyy",
		"GET /orders/3/delete":                "nny",
		"GET /index.php?op=delete&id=3":       "nny",
		"GET /orders?remove=3":                "nny",
		"GET /orders/3/approve":               "nny",
		"GET /todos/toggle.php?id=3":          "nny",
		"GET /inbox/mark-read":                "nny",
		"GET /logout":                         "nnn",
		"GET /wp-login.php?action=logout":     "nnn",
		"POST /api/search":                    "yyy",
		"POST /rpc/ListOrders":                "yyy",
		"POST /blog.PostService/ListPosts":    "yyy",
		"POST /rpc/GetOrCreateUser":           "nny",
		"GET /trash":                          "yyy",
		"GET /notes/7/trash":                  "nny",
		"GET /trash?id=7":                     "nny",
		"POST /trash":                         "nny",
		"POST /api/search?action=delete":      "nny",
		"POST /api/shopping-list":             "yny",
		"POST /api/orders/new":                "nny",
		"POST /logout":                        "nnn",
		"DELETE /api/orders/3":                "nny",
		"POST /account":                       "ynn",
		"POST /account/addresses/add":         "nny",
		"PUT /api/settings":                   "nnn",
	} {
		method, path, _ := strings.Cut(request, " ")
		got := ""
		for _, g := range []*guard{{phase: loading}, {phase: acting}, {phase: acting, write: true}} {
			g.domains = []string{"app.test"}
			got += map[bool]string{true: "y", false: "n"}[g.rule(browser.Request{Method: method, URL: "http://app.test" + path, Kind: "Fetch"}) == nil]
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", request, got, want)
		}
	}
}

func TestAVisitStaysOnItsDomains(t *testing.T) {
	g := &guard{phase: acting, domains: []string{"app.test:443", "docs.test"}}
	for address, want := range map[string]bool{
		"https://app.test/": true, "https://app.test:8443/": false, "http://app.test/": false, "http://a.docs.test:81/": true,
		"http://mydocs.test/": false, "http://docs.test@other.test/": false, "file://docs.test/a": false,
	} {
		if got := g.rule(browser.Request{Method: "GET", URL: address, Kind: "Document"}) == nil; got != want {
			t.Errorf("%s: allowed = %v", address, got)
		}
	}
}
