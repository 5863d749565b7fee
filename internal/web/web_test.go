package web

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/browser/browsertest"
	"github.com/plainstep/plainstep/internal/jobs"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/store"
	"github.com/plainstep/plainstep/internal/suite"
	"github.com/plainstep/plainstep/internal/testfile"
)

func TestEveryRouteNeedsTheTokenAndItsOwnSite(t *testing.T) {
	d := serve(t)
	for pattern := range new(server).privateRoutes() {
		if line := strings.NewReplacer("{$}", "", "{id}", "a", "{name}", "a").Replace(pattern); line != "/" {
			d.ask(http.StatusUnauthorized, line, "", "Authorization", "")
			d.ask(http.StatusUnauthorized, line, "", "Authorization", "Bearer wrong")
			d.ask(http.StatusForbidden, line, "", "Host", "other.example")
			if !strings.HasPrefix(line, "GET") {
				d.ask(http.StatusForbidden, line, "", "Sec-Fetch-Site", "same-site")
			}
		}
	}
	d.ask(http.StatusOK, "GET /healthz", "", "Authorization", "")
	_, header := d.ask(http.StatusSeeOther, "GET /signin?next=//other.example&token="+token, "", "Authorization", "")
	cookie := must(http.ParseSetCookie(header.Get("Set-Cookie")))
	if header.Get("Location") != "/" || !cookie.HttpOnly || cookie.Value == token || header.Get("Content-Security-Policy") != contentPolicy {
		t.Errorf("signing in answered %v", header)
	}
	session := []string{"Authorization", "", "Cookie", cookie.Name + "=" + cookie.Value}
	d.ask(http.StatusSeeOther, "POST /signout", "", session...)
	d.ask(http.StatusUnauthorized, "GET /", "", session...)
}

func TestBadRequestsAreRefusedWithTheReason(t *testing.T) {
	d := serve(t)
	for body, want := range map[string]struct {
		status int
		reason string
	}{
		`{"url": "http://app.test", "steps": "Clik Save"}`:               {422, "Line 1"},
		`{"url": "http://app.test", "steps": "Type ${PATH} into Name"}`:  {422, "Settings"},
		`{"url": "` + d.url + `", "template": "smoke"}`:                  {422, "itself"},
		`{"url": "http://app.test/${KEY}", "template": "smoke"}`:         {422, "in a step"},
		`{"url": "file:///", "template": "smoke"}`:                       {422, "only http"},
		`{"url": "http://a:b@app.test", "template": "smoke"}`:            {422, "password"},
		`{"url": "http://app.test", "template": "smoke", "choas": true}`: {400, "choas"},
		`{"steps": "` + strings.Repeat("a", maxBodyBytes) + `"}`:         {413, "1 MiB"},
	} {
		if text, _ := d.ask(want.status, "POST /api/runs", body); !strings.Contains(text, want.reason) {
			t.Errorf("%.60s: got %s", body, text)
		}
	}
	if metrics, _ := d.ask(http.StatusOK, "GET /metrics", ""); !strings.Contains(metrics, "plainstep_runs{state=\"queued\"} 0\n") {
		t.Errorf("the metrics are %s", metrics)
	}
}

func TestAPublicLinkShowsOneRunUntilItIsRevoked(t *testing.T) {
	d, ctx := serve(t), t.Context()
	const body = `{"url": "http://app.test/?token=spelled-out", "name": "<b>Mine</b>", "steps": "Type \"spelled-out\" into Password"}`
	run, other := d.run(201, "POST /api/runs", body), d.run(201, "POST /api/runs", body)
	record := must(json.Marshal(jobs.Record{Tests: []jobs.TestRecord{{Tries: []jobs.TryRecord{{Test: &result.Test{
		Status: result.Running, Steps: []result.Step{{Sentence: "Click Pay", Status: result.Passed, ResolvedBy: "model", Model: "small-one"}},
	}}}}}}))
	for _, id := range []string{run.ID, other.ID} {
		must(d.queue.Store.Claim(ctx, id, "worker", "claim"))
		check(d.queue.Store.Atomically(ctx, func(tx store.Tx) error {
			return tx.Progress(ctx, id, "claim", record, map[string][]byte{id + ".html": []byte("<p>A page"), "1-trace.html": []byte("<p>Hidden")})
		}))
	}
	link := "GET " + strings.TrimPrefix(d.run(200, "POST /api/runs/"+run.ID+"/share", "").ShareLink, d.url)
	page, _ := d.ask(200, link, "", "Authorization", "")
	for text, wanted := range map[string]bool{"&lt;b&gt;Mine": true, `title="small-one decided`: true, "spelled-out": false, run.ID: false, "data-api": false} {
		if strings.Contains(page, text) != wanted {
			t.Errorf("whether the page holds %q should be %t", text, wanted)
		}
	}
	if _, header := d.ask(200, link+"/files/"+run.ID+".html", "", "Authorization", ""); !strings.HasPrefix(header.Get("Content-Type"), "text/plain") {
		t.Errorf("a captured page is served as %s", header.Get("Content-Type"))
	}
	d.ask(404, link+"/files/1-trace.html", "", "Authorization", "")
	d.ask(200, "GET /api/runs/"+run.ID+"/files/1-trace.html", "")
	d.ask(404, link+"/files/"+other.ID+".html", "", "Authorization", "")
	d.ask(200, "DELETE /api/runs/"+run.ID+"/share", "")
	for _, path := range []string{"", "/files/" + run.ID + ".html"} {
		d.ask(404, link+path, "", "Authorization", "")
	}
}

func TestStrangersUseUpOnlyTheirOwnRate(t *testing.T) {
	d := serve(t)
	for sent, status := 0, 0; status != http.StatusTooManyRequests; sent++ {
		response, err := http.Get(d.url + "/api/runs")
		check(err)
		check(response.Body.Close())
		if status = response.StatusCode; sent > 10*rateBurst || status == http.StatusTooManyRequests && sent < rateBurst {
			t.Fatalf("request %d got %d", sent, status)
		}
	}
	d.ask(http.StatusCreated, "POST /api/runs", `{"url": "http://app.test", "template": "smoke"}`)
}

func TestSecretsAreWriteOnly(t *testing.T) {
	d := serve(t)
	d.ask(204, "PUT /api/secrets/WORDS", `{"value": "between-us"}`)
	d.ask(200, "PUT /api/settings", `{"webhook": "http://hooks.test/between-us"}`)
	for line, shown := range map[string]string{"GET /api/secrets": "WORDS", "GET /api/settings": "hooks.test", "GET /settings": "WORDS"} {
		if text, _ := d.ask(200, line, ""); strings.Contains(text, "between-us") || !strings.Contains(text, shown) {
			t.Errorf("%s answers %s", line, text)
		}
	}
}

func TestInABrowser(t *testing.T) {
	d := serve(t)
	app, mux := browsertest.Serve(t, `<h1>Shop</h1><a href="/prices">Prices</a>`)
	mux.Handle("/prices", browsertest.Page("<h1>Prices</h1>"))
	mux.HandleFunc("/broken", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "Broken", http.StatusInternalServerError) })
	d.work(nil)

	vars := map[string]string{"TOKEN": token, "APP": app}
	tests, mistakes := testfile.Load([]string{"testdata/dashboard.md"}, testfile.Options{KnownVar: func(name string) bool { return vars[name] != "" }})
	if mistakes != nil {
		t.Fatalf("line %d: %v", mistakes[0].Place.Line, mistakes[0])
	}
	run := must(suite.Run(t.Context(), tests, suite.Options{Runner: runner.New(runner.Options{BaseURL: d.url, Vars: vars, A11y: true}), Browsers: browsers, Workers: 2}))
	for _, outcome := range run.Outcomes {
		if last := outcome.Last(); !outcome.Passed() {
			t.Errorf("line %d: %s %v", last.Failure.Place.Line, last.Error, last.Failure.Notes)
		}
	}
	for _, f := range run.Findings() {
		if f.Kind == result.Accessibility || f.Kind == result.Exception || f.Kind == result.LoggedError {
			t.Errorf("line %d: %s: %s %s", f.Line, f.Kind, f.Message, f.Element)
		}
	}
}
