package egress

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
)

// CheckURL connects to nothing, so these addresses are only ever text.
func TestRules(t *testing.T) {
	open := Guard{Own: []netip.AddrPort{netip.MustParseAddrPort("127.0.0.1:4700")}, OwnName: "tests.example.com:443"}
	listed := Guard{Restricted: true, Allow: []string{"Shop.example.com", "*.staging.example.com", "10.0.0.5:3000", "169.254.1.1"}}
	public := Guard{Restricted: true, Allow: []string{AnyPublic}}
	for _, c := range []struct {
		guard           Guard
		address, reason string
	}{
		{open, "http://127.0.0.1:3000/", ""}, {open, "https://example.com/", ""},
		{open, "file:///tmp/a.txt", "only http"}, {open, "view-source:http://example.com/", "only http"},
		{open, "http://169.254.1.1/", "link-local"}, {open, "http://[fe80::1]/", "link-local"},
		{open, "http://[::ffff:169.254.1.1]/", "link-local"}, {open, "http://[64:ff9b::a9fe:101]/", "link-local"},
		{open, "http://0.0.0.0:4700/", "one machine"}, {open, "http://localhost:4700/", "itself"},
		{open, "http://[::1]:4700/", "itself"}, {open, "https://TESTS.example.com./", "itself"},
		{listed, "https://shop.example.com:8443/", ""}, {listed, "https://a.b.staging.example.com/", ""}, {listed, "http://10.0.0.5:3000/", ""},
		{listed, "http://10.0.0.5:3001/", "allowed"}, {listed, "https://notstaging.example.com/", "allowed"},
		{listed, "https://shop.example.com.example.net/", "allowed"}, {listed, "http://169.254.1.1/", "link-local"},
		{public, "https://192.0.2.1/", ""}, {public, "http://10.0.0.5/", "allowed"}, {public, "http://localhost:3000/", "allowed"},
		{Guard{Restricted: true}, "https://example.com/", "allowed"},
	} {
		address, _ := url.Parse(c.address)
		if err := c.guard.CheckURL(address); (err == nil) != (c.reason == "") || err != nil && !strings.Contains(err.Error(), c.reason) {
			t.Errorf("%s: got %v, want a refusal about %q", c.address, err, c.reason)
		}
	}
}

func TestPatterns(t *testing.T) {
	for pattern, valid := range map[string]bool{"*": true, "*.example.com": true, "[::1]:3000": true, "https://example.com": false, "ex*.com": false, "": false} {
		if err := CheckPattern(pattern); (err == nil) != valid {
			t.Errorf("%q: %v", pattern, err)
		}
	}
}

func TestProxyRulesOnTheAddressThatANameLeadsTo(t *testing.T) {
	var visits atomic.Int64
	own := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { visits.Add(1) }))
	defer own.Close()
	ownAddress := netip.MustParseAddrPort(own.Listener.Addr().String())
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/away" {
			http.Redirect(w, r, strings.Replace(own.URL, "127.0.0.1", "app.localhost", 1), http.StatusFound)
		}
		_, _ = io.WriteString(w, "hello")
	}))
	defer app.Close()
	proxy, err := Guard{Own: []netip.AddrPort{ownAddress}}.Listen()
	if err != nil {
		t.Fatal(err)
	}
	defer proxy.Close()
	through, _ := url.Parse(proxy.URL())
	client := http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(through)}}
	get := func(path string) string {
		response, err := client.Get(app.URL + path)
		if err != nil {
			return "failed"
		}
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		return string(body)
	}
	if allowed, refused := get("/"), get("/away"); allowed != "hello" || refused != "failed" || visits.Load() != 0 {
		t.Errorf("got %q and %q, with %d visits", allowed, refused, visits.Load())
	}
	if troubles := proxy.Troubles(); len(troubles) != 1 || !strings.Contains(troubles[0], "the dashboard itself") {
		t.Errorf("the troubles are %q", troubles)
	}
}
