package jobs

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/browser/browsertest"
	"github.com/plainstep/plainstep/internal/demo"
	"github.com/plainstep/plainstep/internal/egress"
	"github.com/plainstep/plainstep/internal/scenario"
	"github.com/plainstep/plainstep/internal/store"
	"github.com/plainstep/plainstep/internal/store/storetest"
)

func TestARunFillsInAndCanBeCancelled(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		r, ctx := newRig(t, s), t.Context()
		url, _ := browsertest.Serve(t, `<label>Note <input oninput="echo.textContent = value"></label><p id=echo>`)
		check(r.Vault.Put(ctx, "WORDS", "between-us"))
		unwanted, run := r.add(url, "Go to /"), r.add(url, "Type ${WORDS} into Note\nWait 5 minutes")
		check(s.Cancel(ctx, unwanted.ID))
		r.work(0)
		r.await("the first step", func() bool { tests := r.record(run).Tests; return tests != nil && len(tests[0].Tries[0].Steps) > 0 })
		try := r.record(run).Tests[0].Tries[0]
		must(s.Evidence(ctx, run.ID, try.Prefix+try.Steps[0].Screenshot))
		check(s.Cancel(ctx, run.ID))
		r.ends(run, store.Cancelled)
		stored := string(must(s.Record(ctx, run.ID))) + string(must(s.Evidence(ctx, run.ID, try.Prefix+try.Steps[0].Snapshot)))
		if strings.Contains(stored, "between-us") || !strings.Contains(stored, "********") {
			t.Errorf("the secret is not masked: %s", stored)
		}
		if record := r.ends(unwanted, store.Cancelled); record.Tests != nil {
			t.Error("a cancelled run was started")
		}
	})
}

func TestWhatADeadWorkerLeaves(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		r, ctx := newRig(t, s), t.Context()
		url, _ := browsertest.Serve(t, "Hello")
		started, fetched := r.add(url, "Go to /"), r.add(url, "Go to /")
		must(s.Claim(ctx, started.ID, "dead", "claim"))
		check(s.Atomically(ctx, func(tx store.Tx) error {
			_, err := tx.SQL.Exec(`UPDATE river_job SET state = 'running', attempt = 1, attempted_at = created_at WHERE id = $1`, must(tx.Run(ctx, fetched.ID)).JobID)
			return err
		}))
		r.work(4 * time.Second)
		r.ends(fetched, store.Passed)
		if record := r.ends(started, store.Interrupted); record.Tests != nil {
			t.Error("the run was started again")
		}
	})
}

func TestASavedTestIsScheduledHealedAndReported(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		r, ctx := newRig(t, s), t.Context()
		var page atomic.Value
		url, mux := browsertest.Serve(t, "")
		mux.HandleFunc("/form", func(w http.ResponseWriter, r *http.Request) { browsertest.Page(page.Load().(string))(w, r) })
		events := make(chan Event, 10)
		mux.HandleFunc("POST /hook", func(_ http.ResponseWriter, r *http.Request) {
			var event Event
			check(json.NewDecoder(r.Body).Decode(&event))
			events <- event
		})
		check(r.SetWebhook(ctx, url+"/hook"))
		show := func(label, answer string) {
			page.Store(fmt.Sprintf(`<button id=keep data-testid=keep onclick="said.textContent = '%s'">%s</button><p id=said>`, answer, label))
		}
		show("Save", "Done")
		test := must(s.AddTest(ctx, store.Test{
			Plan:     store.Plan{Name: "<Form> @all", URL: url, Steps: "---\ntimeout: 2s\n---\nGo to /form\nClick Save\nExpect the page to show \"Done\""},
			Schedule: "0 0 1 6 *", DueAt: store.Time{Time: time.Now().Add(-time.Hour)},
		}))
		r.work(0)
		history := func() []store.Run { return must(s.Runs(ctx, store.Filter{TestID: test.ID, Limit: 10})) }
		r.await("the schedule", func() bool { return len(history()) > 0 })
		r.ends(history()[0], store.Passed)

		show("Save", "Oops")
		failed := must(r.Submit(ctx, RunOf(test)))
		if r.ends(failed, store.Failed).Tests[0].Explanation == nil {
			t.Error("the failure is not explained")
		}
		show("Finish up", "Done")
		if r.ends(must(r.Submit(ctx, RunOf(test))), store.Passed).Tests[0].Tries[0].Steps[1].Healed == nil {
			t.Error("the renamed button was not healed")
		}
		r.await("the webhooks", func() bool { return len(events) == 2 })
		if red, green := <-events, <-events; red.Event != "test.failed" || !strings.HasSuffix(red.Link, failed.ID) || strings.Contains(red.Text, "<") || strings.Contains(red.Text, "@all") || green.Event != "test.recovered" {
			t.Errorf("got %+v and %+v", red, green)
		}
		if health := HealthOf(test, history()); health != (Health{Runs: 3, Passed: 2, Flips: 2}) {
			t.Errorf("the health is %+v", health)
		}
		moved := test
		moved.URL += "/other/"
		moved = must(s.UpdateTest(ctx, moved))
		check(s.Remember(ctx, RunOf(test), []byte("learnt by a run that was under way")))
		if memory := must(s.Memory(ctx, RunOf(moved))); memory != nil {
			t.Errorf("at a new address it remembers %s", memory)
		}
	})
}

func TestNothingReachesAForbiddenServer(t *testing.T) {
	r := newRig(t, storetest.SQLite(t))
	var visits atomic.Int64
	own := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { visits.Add(1) }))
	defer own.Close()
	check(r.Publish(t.Context(), Site{Guard: egress.Guard{Own: []netip.AddrPort{netip.MustParseAddrPort(own.Listener.Addr().String())}}}))
	url, mux := browsertest.Serve(t, `<img src="`+own.URL+`/a.png"><iframe src="`+own.URL+`"></iframe>`)
	mux.Handle("/away", http.RedirectHandler(own.URL, http.StatusFound))
	r.work(0)
	for _, steps := range []string{
		"Go to " + own.URL, "Go to /away", "Send GET to /away", "Go to file://" + t.TempDir(), "Run the script `await fetch('" + own.URL + "', {mode: 'no-cors'})`",
	} {
		if record := r.ends(r.add(url, steps), store.Failed); !strings.Contains(string(must(json.Marshal(record))), "off limits") {
			t.Errorf("%s fails without the reason", steps)
		}
	}
	check(r.SetWebhook(t.Context(), own.URL))
	if delivery := must(r.Send(t.Context(), Event{})); !strings.Contains(delivery.Problem, "off limits") || visits.Load() != 0 {
		t.Errorf("the webhook got %+v, and the server had %d visits", delivery, visits.Load())
	}
}

func TestTemplatesPassOnTheSampleApp(t *testing.T) {
	r, app := newRig(t, storetest.SQLite(t)), httptest.NewServer(demo.New(func(demo.Mail) {}))
	defer app.Close()
	check(r.Vault.Put(t.Context(), "PASSWORD", "layer-by-layer"))
	r.work(0)
	for _, template := range scenario.All() {
		if first := r.ends(r.add(app.URL, template.Markdown()), store.Passed).Tests[0].Tries[0].Steps[0]; first.Action != "navigate" {
			t.Errorf("%s starts with %s", template.Name, first.Action)
		}
	}
}

func TestAnExplorationFindsTestsThatPass(t *testing.T) {
	r := newRig(t, storetest.SQLite(t))
	url, mux := browsertest.Serve(t, `<title>Home</title><h1>Home</h1><nav><a href="/prices">Prices</a></nav>`)
	mux.Handle("/prices", browsertest.Page(`<title>Prices</title><h1>Our prices</h1><p>Small and large.`))
	r.work(0)
	run := store.Run{Plan: store.Plan{URL: url, Steps: "1. Go to /\n"}, Exploration: store.Exploration{Minutes: 2}}
	record := r.ends(must(r.Submit(t.Context(), run)), store.Passed)
	record.AddLogin(run.Steps)
	r.ends(r.add(url, record.Found[0].Steps), store.Passed)
}

func TestSchedules(t *testing.T) {
	now := time.Date(2031, 7, 4, 12, 0, 0, 0, time.UTC)
	for schedule, want := range map[string]string{
		"*/15 * * * *": "Fri 12:15", "30 7 * * mon-fri Europe/Lisbon": "Mon 06:30", "0 0 31 2 *": "", "@every 1s": "", "* * * * * Nowhere": "", "daily": "",
	} {
		if next, err := NextRun(schedule, now); (err != nil) != (want == "") || err == nil && next.Format("Mon 15:04") != want {
			t.Errorf("%s: got %v, %v", schedule, next, err)
		}
	}
}

func TestARunOfOnlySkippedTestsHasNoVerdict(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		r := newRig(t, s)
		url, _ := browsertest.Serve(t, "Hello")
		skipped, seen, gone := r.add(url, "Skip: soon\n- Reload"), r.add(url, "Known bug: some\n- Send GET /\n- Expect the response status to be 201"), r.add(url, "Known bug: some\n- Reload")
		r.work(0)
		r.ends(skipped, store.Skipped)
		r.ends(seen, store.Passed)
		r.ends(gone, store.Failed)
	})
}
