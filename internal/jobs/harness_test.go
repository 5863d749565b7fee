package jobs

import (
	"context"
	"log/slog"
	"os"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/egress"
	"github.com/plainstep/plainstep/internal/project"
	"github.com/plainstep/plainstep/internal/store"
	"github.com/plainstep/plainstep/internal/store/storetest"
	"github.com/plainstep/plainstep/internal/suite"
)

var browsers *suite.Browsers

func TestMain(m *testing.M) {
	browsers = must(suite.Launch(context.Background(), browser.Options{Args: egress.BrowserArgs()}))
	code := storetest.Main(m)
	browsers.Close()
	os.Exit(code)
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

type rig struct {
	*Queue
	t *testing.T
}

func newRig(t *testing.T, s *store.Store) rig {
	q := must(New(s, must(s.Vault(t.Context(), store.NewKey())), slog.New(slog.NewTextHandler(t.Output(), nil))))
	check(q.Publish(t.Context(), Site{URL: "http://dashboard.test"}))
	return rig{q, t}
}

// work starts a worker that lasts as long as the test.
func (r rig) work(silence time.Duration) {
	ended := make(chan error)
	go func() {
		ended <- Worker{Queue: r.Queue, Slots: 2, Project: project.Open(""), Engine: &project.Engine{Browsers: browsers}, Silence: silence}.Run(r.t.Context())
	}()
	r.t.Cleanup(func() { check(<-ended) })
}

func (r rig) await(what string, holds func() bool) {
	r.t.Helper()
	for deadline, tick := time.Now().Add(2*time.Minute), time.Tick(30*time.Millisecond); !holds(); {
		if (<-tick).After(deadline) {
			r.t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (r rig) add(url, steps string) store.Run {
	return must(r.Submit(r.t.Context(), store.Run{Plan: store.Plan{Name: "Test", URL: url, Steps: steps}}))
}

func (r rig) record(run store.Run) Record {
	return must(ReadRecord(must(r.Store.Record(r.t.Context(), run.ID)), false))
}

// ends waits for a run to end in a state.
func (r rig) ends(run store.Run, want store.State) Record {
	r.t.Helper()
	r.await("the run to end", func() bool { run = must(r.Store.Run(r.t.Context(), run.ID)); return run.State.Final() })
	if run.State != want {
		r.t.Fatalf("%s is %s, want %s: %s", run.Name, run.State, want, run.Message)
	}
	return r.record(run)
}
