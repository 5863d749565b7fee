package runner_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/browser/browsertest"
	"github.com/plainstep/plainstep/internal/runner"
)

// report makes a path tell what it got in some headers.
func (a *app) report(path string, names ...string) {
	a.mux.HandleFunc(path, func(_ http.ResponseWriter, r *http.Request) {
		a.mu.Lock()
		defer a.mu.Unlock()
		for _, name := range names {
			a.did = append(a.did, r.Header.Get(name))
		}
	})
}

func (a *app) withHeaders(headers http.Header) runner.Options {
	own, _ := url.Parse(a.url)
	return runner.Options{Network: runner.Network{Headers: headers, Origins: []*url.URL{own}}}
}

func TestAddedHeadersLeaveThePagesOwn(t *testing.T) {
	a := newApp(t, `<script>document.cookie = 'own=1'</script><button onclick="fetch('/seen')">Plain</button>
		<button onclick="fetch('/moved', {headers: {Authorization: 'Bearer t', 'Accept-Language': 'fr'}})">Own</button>`)
	a.report("/seen", "Cookie", "Authorization", "Accept-Language", "User-Agent")
	a.mux.HandleFunc("/moved", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Set-Cookie", "own=2")
		http.Redirect(w, r, "/seen", http.StatusFound)
	})
	options := a.withHeaders(http.Header{"Cookie": {"gate=g"}, "Authorization": {"Basic b"}, "Accept-Language": {"pt"}, "User-Agent": {"bot"}})
	for _, options.Defaults.Locale = range []string{"", "de-DE"} {
		mustPass(t, a.run(t, steps(t, `Click Plain / Click Own / Send GET to /seen`), options))
		if got, want := a.happened(), "gate=g; own=1, Basic b, pt, bot, gate=g; own=2, Bearer t, fr, bot, gate=g; own=2, Basic b, pt, bot"; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestAHeaderThatTheBrowserRefusesHangsNothing(t *testing.T) {
	a, host := newApp(t, ``), http.Header{"Host": {"shop.test"}}
	if record := a.run(t, steps(t, `Go to /app`), a.withHeaders(host)); !strings.Contains(record.Error, "the header Host") {
		t.Errorf("%s: %s", record.Status, record.Error)
	}
	options := runner.Options{Confine: runner.Confinement{Routes: []browser.Route{func(browser.Request) *browser.Ruling { return &browser.Ruling{Header: host} }}}}
	mustFail(t, a.run(t, steps(t, `Go to /app`), options), "ERR_FAILED")
}

func TestSendKeepsCookiesAsTheBrowserDoes(t *testing.T) {
	lines := []string{
		`quoted="a b"`, `json={"a":[1,2]}`, `twin=long; Path=/in/deep`, `twin=short; Path=/`, `z=1; Path=/`, `a[b]=1; Path=/`, `nameless`,
		`strict=1; SameSite=Strict; Path=/`, `none=1; SameSite=None`, `__Host-bad=1`, `foreign=1; Domain=elsewhere.test`, `secure=1; Secure`,
		`gone=1`, `gone=; Expires=Thu, 01-Jan-70 00:00:01 GMT`, `ended=1; Max-Age=0`, `part=1; Secure; Partitioned`, "big=" + strings.Repeat("x", 5000),
		`later=1; Expires=` + time.Now().Add(time.Hour).UTC().Format(http.TimeFormat),
	}
	a := newApp(t, `<a href="/other">Away</a>`)
	a.mux.HandleFunc("/in/set", func(w http.ResponseWriter, _ *http.Request) { w.Header()["Set-Cookie"] = lines })
	a.report("/in/deep/seen", "Cookie")
	a.report("/seen", "Cookie")
	a.show("/other", fmt.Sprintf(`<a href="%s/seen">Back</a>`, a.url))
	crossSite := ` / Go to ` + strings.Replace(a.url, "127.0.0.1", "localhost", 1) + `/other / Click Back`
	mustPass(t, a.run(t, steps(t, `Go to /in/set / Go to /in/deep/seen / Go to /seen`+crossSite), runner.Options{}))
	want := a.happened()
	mustPass(t, a.run(t, steps(t, `Send GET to /in/set / Send GET to /in/deep/seen / Send GET to /seen`+crossSite), runner.Options{}))
	if got := a.happened(); got != want || strings.Count(want, "strict") != 2 {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAPreflightedRequestFollowsARedirectWhileRequestsAreIntercepted(t *testing.T) {
	serve := func(w http.ResponseWriter, r *http.Request) {
		for _, name := range []string{"Origin", "Headers", "Methods"} {
			w.Header().Set("Access-Control-Allow-"+name, "*")
		}
		if to := r.URL.Query().Get("to"); r.Method != http.MethodOptions && to != "" {
			http.Redirect(w, r, to, http.StatusTemporaryRedirect)
		} else if r.Method != http.MethodOptions {
			_, _ = fmt.Fprint(w, r.Header.Get("X-Own"))
		}
	}
	api, mux := browsertest.Serve(t, "")
	a := newApp(t, `<button onclick="const api = '`+api+`/api', own = location.origin + '/api'
		Promise.all([[api, api], [own, api], [api, own], [api, elsewhere('/api')]].map(([from, to], i) =>
			fetch(from + '?to=' + to, {method: 'PUT', headers: {'X-Own': i}}).then(r => r.text(), () => 'lost'))).then(all => say('Got ' + all))">Go</button>`)
	mux.HandleFunc("/api", serve)
	a.mux.HandleFunc("/api", serve)
	const follow = `Click Go / I should see "Got 0,1,2,3"`
	mustPass(t, a.run(t, steps(t, `Block /ads/* / `+follow), runner.Options{}))
	mustPass(t, a.run(t, steps(t, follow), a.withHeaders(http.Header{"X-Team": {"blue"}})))
}
