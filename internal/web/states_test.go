package web

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/browser/browsertest"
	"github.com/plainstep/plainstep/internal/jobs"
	"github.com/plainstep/plainstep/internal/project"
	"github.com/plainstep/plainstep/internal/store"
	"github.com/plainstep/plainstep/internal/suite"
)

// hook sets a webhook, which refuses messages while it is not open.
func (d dashboard) hook() (events chan jobs.Event, open *atomic.Bool) {
	events, open = make(chan jobs.Event, 20), new(atomic.Bool)
	open.Store(true)
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var event jobs.Event
		if check(json.NewDecoder(r.Body).Decode(&event)); open.Load() {
			events <- event
			return
		}
		w.WriteHeader(http.StatusGone)
		_, _ = w.Write([]byte("channel_is_archived"))
	}))
	d.t.Cleanup(receiver.Close)
	check(d.queue.SetWebhook(d.t.Context(), receiver.URL))
	return events, open
}

func (d dashboard) next(events chan jobs.Event) jobs.Event {
	d.t.Helper()
	select {
	case event := <-events:
		return event
	case <-time.After(time.Minute):
		d.t.Fatal("no message came")
		return jobs.Event{}
	}
}

func TestATestTellsOneStoryThroughItsEdits(t *testing.T) {
	d := serve(t)
	app, _ := browsertest.Serve(t, `<title>Shop</title><h1>Shop</h1>`)
	events, _ := d.hook()
	d.work(nil)
	id := d.save("Home", app, "Go to /\r\nSend GET to /missing\r\nExpect the response status to be 200")
	failed := d.runTest(id)
	p := d.visit("/tests/" + id + "/edit")
	p.does(`
		Select "Mondays at 06:00 UTC" from Schedule
		Click Save changes
		Expect the page to show "Failing"
		Expect the page to show "0%"
		Click the Edit link
		Click "Remove step 3"
		Click "Remove step 2"
		Click Save changes
		Expect the page to show "Edited, no result"
		Expect the page not to show "Failing"
		Expect the page to show "before the last edit"
		Go to /runs/` + failed.ID + `
		Expect the page to show "have been edited since this run began"
		Click "Repeat this run’s steps"
		Expect "Run again" to be visible
		Go to /runs/` + failed.ID + `
		Click "Run the test as it is now"
		Expect the page to show "Passed"
		Click "test history"
		Expect the page to show "Passing"
		Expect the page to show "100%"`)
	if red, green := d.next(events), d.next(events); red.Event != "test.failed" || green.Event != "test.recovered" {
		t.Errorf("got %+v and %+v", red, green)
	}
}

func TestAPasswordThatBecomesASecretKeepsTheTestsState(t *testing.T) {
	d := serve(t)
	app, _ := browsertest.Serve(t, `<label>Password <input type=password></label>`)
	d.work(nil)
	id := d.save("Sign in", app, "Go to /\nType \"Zq8kTWm3vB\" into Password")
	d.runTest(id)
	d.ask(204, "PUT /api/secrets/OTHER", `{"value": "another-password"}`)
	p := d.visit("/tests/" + id + "/edit")
	p.does(`
		Click "Keep it as a secret"
		Expect the page to show "now the secret PASSWORD"
		Click Save changes
		Expect the page to show "Passing"
		Click the Edit link`)
	p.writes("Go to /\nType ${OTHER} into Password")
	p.does("Click Save changes\nExpect the page to show \"Edited, no result\"")
}

func TestARunWhoseTestHasOtherOptionsNowOffersBoth(t *testing.T) {
	d := serve(t)
	app, _ := browsertest.Serve(t, `<h1>Shop</h1>`)
	d.work(nil)
	id := d.save("Home", app, "Go to /")
	p := d.visit("/runs/" + d.runTest(id).ID)
	p.does(`Expect "Run again" to be visible`)
	d.ask(200, "PUT /api/tests/"+id, asJSON(store.Plan{Name: "Home", URL: app, Steps: "Go to /", A11y: true}))
	p.does(`
		Reload the page
		Expect "Repeat with this run’s options" to be visible
		Expect the page not to show "accessibility scan"
		Click "Run the test as it is now"
		Expect the page to show "accessibility scan"`)
}

func TestTheQuestionBeforeDeletingOldRunsNamesTheDays(t *testing.T) {
	d := serve(t)
	p := d.visit("/settings")
	p.does(`
		Type "3" into "Days to keep a run, or 0 for ever"
		Click the Save button
		Expect the dialog to say "Set the days to keep a run to 3? Unless that is 0, older runs will be deleted for good."
		Accept the dialog
		Expect the page to show "The setting is saved."`)
}

func TestATestThatCannotRunDoesNotStayGreen(t *testing.T) {
	d := serve(t)
	app, _ := browsertest.Serve(t, `<h1>Shop</h1>`)
	program := filepath.Join(t.TempDir(), "browser")
	check(os.Symlink(must(browser.Find("")), program))
	fragile := must(suite.Launch(t.Context(), browser.Options{Path: program}))
	defer fragile.Close()
	events, _ := d.hook()
	d.workWith(&project.Engine{Browsers: fragile})
	id, other := d.save("Home", app, "Go to /"), d.save("Other", app, "Go to /")
	d.runTest(other)
	d.runTest(id)
	check(os.Remove(program))
	fragile.Close()
	test := must(d.queue.Store.Test(t.Context(), id))
	test.Schedule, test.DueAt = "0 0 1 6 *", store.Time{Time: time.Now().Add(-time.Hour)}
	must(d.queue.Store.UpdateTest(t.Context(), test))
	if event := d.next(events); event.Event != "test.error" || !strings.Contains(event.Text, "Home could not be run") {
		t.Errorf("got %+v", event)
	}
	p := d.visit("/tests")
	p.does(`Click the "Could not run" link`)
	p.finds(`document.querySelectorAll('.saved li').length == 1 && /Could not run\s+Home/.test(one('.saved').innerText)`)
	p.does("Click the Runs link\nClick the Error link")
	p.finds(`document.querySelectorAll('.runs li').length == 1 && /scheduled[^]*browser/.test(one('.runs').innerText)`)
}

func TestMessagesKeepTheirOrderAndAFailedOneShows(t *testing.T) {
	d := serve(t)
	var status atomic.Int64
	app, mux := browsertest.Serve(t, "")
	mux.HandleFunc("/health", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(int(status.Load())) })
	events, open := d.hook()
	open.Store(false)
	d.work(nil)
	id := d.save("Health", app, "Send GET to /health\nExpect the response status to be 200")
	list, settings := d.visit("/tests"), d.visit("/settings")
	status.Store(http.StatusTeapot)
	failed := d.runTest(id)
	list.finds(`one('#undelivered')?.innerText.includes('410 Gone: channel_is_archived')`)
	settings.finds(`one('.fault')`)
	// Its next try is an hour off.
	check(d.queue.Store.Atomically(t.Context(), func(tx store.Tx) error {
		_, err := tx.SQL.Exec(`UPDATE river_job SET state = 'retryable', scheduled_at = datetime('now', '+1 hour') WHERE kind = 'webhook'`)
		return err
	}))
	status.Store(http.StatusOK)
	open.Store(true)
	passed := d.runTest(id)
	red, green := d.next(events), d.next(events)
	if red.Number != failed.Number || green.Number != passed.Number || !regexp.MustCompile(`^Health passes again \(run #2, \d+ \w+ \d\d:\d\d UTC\)\. http`).MatchString(green.Text) {
		t.Errorf("got %+v and then %+v", red, green)
	}
	list.finds(`!one('#undelivered')`)
}

func TestACancelledRunCountsEveryTest(t *testing.T) {
	d := serve(t)
	app, _ := browsertest.Serve(t, `<h1>Shop</h1>`)
	d.work(nil)
	run := d.start(app, "## One\n- Go to /\n## Two\n- Go to /\n- Wait 5 minutes\n- Type \"Zq8kTWm3vB\" into Password\n## Three\n- Go to /\n## Four\n- Go to /\n")
	p := d.visit("/runs/" + run.ID)
	p.finds(`one('.tabs').textContent == 'All 4Running 1Passed 1To come 2' && /Wait 5 minutes\s+Running…\s+Type "\*{8}" into Password\s+to come/.test(one('#t2').innerText)`)
	p.does(`
		Click Cancel
		Expect the page to show "1 passed, 1 stopped, 2 not run"`)
	p.finds(`one('.tabs').textContent == 'All 4Passed 1Stopped 1Not run 2' && !one('.steps .failed')`)
	p.does(`
		Go to /
		Click the Skipped link
		Expect the page to show "No run fits this filter"
		Click the Cancelled link
		Expect the page to show "1 passed, 1 stopped, 2 not run"`)
}

func TestARunThatPassesOnAKnownBugSaysSo(t *testing.T) {
	d := serve(t)
	app, _ := browsertest.Serve(t, `<title>Home</title><h1>Shop</h1>`)
	d.work(nil)
	run := d.start(app, "---\ntimeout: 200ms\n---\n## Title\nKnown bug: never renamed\n- Expect the title to be \"Away\"\n")
	d.visit("/runs/" + d.awaitEnd(run).ID).does(`Expect the page to show "never renamed"`)
}

func TestAnAppThatIsDownIsCalledUnreachable(t *testing.T) {
	d, gone := serve(t), httptest.NewServer(nil)
	gone.Close()
	d.work(nil)
	run := d.awaitEnd(d.start(gone.URL, "Go to /"))
	if whole, _ := d.ask(200, "GET /api/runs/"+run.ID, ""); strings.Contains(whole, "SOCKS") || !strings.Contains(whole, "ERR_CONNECTION_FAILED") {
		t.Errorf("got %s", whole)
	}
	p := d.visit("/runs/" + run.ID)
	p.finds(`/environment[^]*The app is unreachable/.test(one('.why').innerText) && !/CORS|SOCKS|app bug| --\w/.test(one('main').innerText)`)
}

func TestFoundTestsAreKnownByTheirSteps(t *testing.T) {
	d, ctx := serve(t), t.Context()
	explore := func(found ...jobs.Found) string {
		run := d.run(201, "POST /api/explorations", `{"url": "http://app.test"}`)
		must(d.queue.Store.Claim(ctx, run.ID, "worker", "claim"))
		check(d.queue.Store.Atomically(ctx, func(tx store.Tx) error {
			return tx.Progress(ctx, run.ID, "claim", []byte(asJSON(jobs.Record{Found: found})), nil)
		}))
		return run.ID
	}
	help := jobs.Found{Name: "Open help", Steps: "1. Go to /help"}
	d.ask(201, "POST /api/runs/"+explore(help)+"/save", "")
	d.save("Open home", "http://other.test", "1. Go to /")
	second := explore(help, jobs.Found{Name: "Open home", Steps: "1. Click Sign in\n2. Go to /"})
	p := d.visit("/runs/" + second)
	p.finds(`[...document.querySelectorAll('.found label')].map(label => label.textContent) == 'Open help saved,Open home'`)
	p.does(`
		Click "Save the ticked tests"
		Expect the page to show "Open home (2)"`)
	d.ask(201, "POST /api/runs/"+second+"/save", "")
	if tests := must(d.queue.Store.Tests(ctx)); len(tests) != 3 {
		t.Errorf("saved: %+v", tests)
	}
}

func TestOnlyAFinishedExplorationCallsItsTestsProven(t *testing.T) {
	d, ctx := serve(t), t.Context()
	for state, proven := range map[store.State]bool{store.Passed: true, store.Cancelled: false} {
		run := d.run(201, "POST /api/explorations", `{"url": "http://app.test"}`)
		must(d.queue.Store.Claim(ctx, run.ID, "worker", "claim"))
		check(d.queue.Store.Atomically(ctx, func(tx store.Tx) error {
			return tx.Progress(ctx, run.ID, "claim", []byte(asJSON(jobs.Record{Found: []jobs.Found{{Name: "Open help", Steps: "1. Go to /help"}}})), nil)
		}))
		must(d.queue.Store.Finish(ctx, run.ID, "claim", store.Ending{State: state}))
		page, _ := d.ask(200, "GET /runs/"+run.ID, "")
		if strings.Contains(page, "found and proven") != proven || strings.Contains(page, "ended early") == proven {
			t.Errorf("%s: %s", state, page)
		}
	}
}

func TestAPictureHasItsOwnAddressAndIsNearItsStep(t *testing.T) {
	d := serve(t)
	app, mux := browsertest.Serve(t, `<a href="/contact">Contact</a>`)
	mux.HandleFunc("/contact", func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(200 * time.Millisecond)
		browsertest.Page("<h1>Write to us</h1>")(w, r)
	})
	d.work(nil)
	p := d.visit("/runs/" + d.awaitEnd(d.start(app, "Go to /\nClick Contact\n"+strings.Repeat("Press Tab\n", 25))).ID)
	const shown = `one('.viewer figure:not([hidden]) .address').textContent == '`
	p.does(`Click "css=.steps > li:nth-child(1)"`)
	p.finds(shown + app + `/'`)
	p.does(`Click "css=.steps > li:nth-child(2)"`)
	p.finds(shown + app + `/contact'`)

	p.does("Resize the window to 360x700\n" + `Click "css=.steps > li:nth-child(1) > p"`)
	p.finds(`(img => img.checkVisibility() && img.naturalWidth && img.getBoundingClientRect().bottom <= innerHeight)(one('.steps img'))`)
	check(p.runs(`document.documentElement.style.fontSize = '200%'`))
	p.finds(`[...document.querySelectorAll('.bar nav a')].every(link => { const words = new Range(); words.selectNodeContents(link); return words.getClientRects().length == 1 })`)
	p.finds(`document.documentElement.scrollWidth <= innerWidth`)
}

func TestASharedRunShowsNoTokenAndNoPassword(t *testing.T) {
	d := serve(t)
	app, mux := browsertest.Serve(t, "")
	mux.Handle("/invite/", browsertest.Page(`<label>Name <input></label>`))
	d.work(nil)
	run := d.awaitEnd(d.start(app+"/invite/9f86d081884c7d65?token=opensesame", "---\ntimeout: 300ms\n---\nType \"Ana\" into Name\nType \"swordfish\" into Pasword"))
	link := strings.TrimPrefix(d.run(200, "POST /api/runs/"+run.ID+"/share", "").ShareLink, d.url)
	p := d.visitUnknown(link)
	p.finds(`one('.address').textContent.endsWith('token=********') && !/opensesame|swordfish|9f86d081884c7d65/.test(document.documentElement.outerHTML)`)
	if text, header := d.ask(200, "GET "+link+"/files/test1-try1-step-2.md", ""); strings.Contains(text, "opensesame") || header.Get("Cache-Control") != "no-store" {
		t.Errorf("a file holds the token, or would outlast its link: %v\n%s", header, text)
	}
	d.ask(200, "DELETE /api/runs/"+run.ID+"/share", "")
	p.finds(`!one('main img') && one('main').innerText.includes('revoked')`)
}

func TestASharedRunMasksAStoredSecretInItsAddress(t *testing.T) {
	d := serve(t)
	app, mux := browsertest.Serve(t, "")
	mux.Handle("/preview/", browsertest.Page(`<h1>Draft</h1>`))
	d.work(nil)
	check(d.queue.Vault.Put(t.Context(), "KEY", "open-sesame"))
	run := d.awaitEnd(d.start(app+"/preview/open-sesame", `Expect the page to show "Draft"`))
	check(d.queue.Vault.Delete(t.Context(), "KEY"))
	link := strings.TrimPrefix(d.run(200, "POST /api/runs/"+run.ID+"/share", "").ShareLink, d.url)
	d.visitUnknown(link).finds(`one('.heading').textContent.includes('/preview/********') && !/open-sesame/.test(document.documentElement.outerHTML)`)
}

func TestASharedRunHidesTheValuesThatNeverReachedAField(t *testing.T) {
	d := serve(t)
	app, _ := browsertest.Serve(t, `<label>Name <input></label>`)
	d.work(nil)
	run := d.awaitEnd(d.start(app, "---\ntimeout: 200ms\n---\nType \"Anabel\" into Name\nType \"marmalade\" into Code word\nType \"crumpets\" into Motto"))
	link := strings.TrimPrefix(d.run(200, "POST /api/runs/"+run.ID+"/share", "").ShareLink, d.url)
	d.visitUnknown(link).finds(`/Anabel[^]*Motto/.test(one('main').innerText) && !/marmalade|crumpets/.test(document.documentElement.outerHTML)`)
	d.visit("/runs/" + run.ID).finds(`/marmalade[^]*crumpets/.test(one('main').innerText)`)
}

func TestASharedRunHidesATablesUntypedValuesInItsTitlesToo(t *testing.T) {
	d := serve(t)
	app, _ := browsertest.Serve(t, `<label>Name <input></label>`)
	d.work(nil)
	run := d.awaitEnd(d.start(app, "---\ntimeout: 200ms\n---\n## Join\n- Type ${who} into Name\n- Type ${word} into Nowhere\n- Type ${motto} into Motto\n\n"+
		"| who | word | motto |\n|---|---|---|\n| Anabel | marmalade | crumpets |"))
	link := strings.TrimPrefix(d.run(200, "POST /api/runs/"+run.ID+"/share", "").ShareLink, d.url)
	d.visitUnknown(link).finds(`/Anabel/.test(one('h1').textContent) && !/marmalade|crumpets/.test(document.documentElement.outerHTML)`)
	if text, _ := d.ask(200, "GET "+link+"/files/test1-try1-step-2.md", ""); strings.Contains(text, "marmalade") {
		t.Errorf("a file holds the value:\n%s", text)
	}
}

func TestAChangeOfStateIsToldAfterARunWasDeleted(t *testing.T) {
	d := serve(t)
	app, mux := browsertest.Serve(t, "")
	var status atomic.Int64
	mux.HandleFunc("/health", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(int(status.Load())) })
	events, _ := d.hook()
	d.work(nil)
	id := d.save("Health", app, "Send GET to /health\nExpect the response status to be 200")
	status.Store(200)
	d.runTest(id)
	for _, answer := range []int64{404, 404, 200} {
		status.Store(answer)
		run := d.runTest(id)
		if event := d.next(events); event.Number != run.Number {
			t.Fatalf("after run %d came %+v", run.Number, event)
		}
		d.ask(http.StatusNoContent, "DELETE /api/runs/"+run.ID, "")
	}
}

func TestADeniedValueIsNotCalledExpected(t *testing.T) {
	d := serve(t)
	app, _ := browsertest.Serve(t, `<title>Home</title><h1>Shop</h1>`)
	d.work(nil)
	run := d.start(app, "---\ntimeout: 200ms\n---\n## Denies\n- Expect the title not to be \"Home\"\n## Claims\n- Expect the title to be \"Away\"\n## Reads\n- Expect the page to show \"Shops\"\n")
	d.visit("/runs/" + d.awaitEnd(run).ID).finds(`[...document.querySelectorAll('.compare')].map(pair => pair.textContent) == 'ActualHome,ExpectedAwayActualHome,ExpectedShopsPage hasShop'`)
}
