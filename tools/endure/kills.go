package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/plainstep/plainstep/internal/jobs"
	"github.com/plainstep/plainstep/internal/store"
)

const (
	runCount = 200
	// victim is the run during which its worker is killed.
	victim = runCount / 2
	outage = 5 * time.Second
)

type run struct {
	store.Run
	Record jobs.Record `json:"record"`
}

// load is a batch of runs, and an app that counts the visits of each. It never answers the victim.
type load struct {
	ids      []string
	app      *httptest.Server
	mu       sync.Mutex
	visits   map[int]int
	killedAt time.Time
}

func queue(d *dashboard) (*load, error) {
	l := &load{visits: map[int]int{}}
	l.app = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		n, err := strconv.Atoi(r.URL.Path[1:])
		if err == nil && l.visit(n, 1) == 1 && n == victim {
			<-r.Context().Done()
		}
		_, _ = io.WriteString(w, `<!doctype html><link rel="icon" href="data:,"><h1>Hello</h1>`)
	}))
	for n := range runCount {
		var added run
		if err := d.call("POST", "/api/runs", store.Plan{URL: l.app.URL, Steps: fmt.Sprint("Go to /", n)}, &added); err != nil {
			return l, err
		}
		l.ids = append(l.ids, added.ID)
	}
	return l, nil
}

func (l *load) visit(n, more int) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.visits[n] += more
	return l.visits[n]
}

// kill waits for the victim to be under way, and kills the one of the rig's own processes that has it.
func (r *rig) kill(ctx context.Context, d *dashboard, l *load) error {
	var held run
	if err := await(ctx, "the victim to start", func() bool { return l.visit(victim, 0) > 0 }); err != nil {
		return err
	} else if err := d.call("GET", "/api/runs/"+l.ids[victim], nil, &held); err != nil {
		return err
	}
	for _, process := range r.processes {
		if strings.HasSuffix(held.Worker, fmt.Sprint(":", process.Process.Pid)) {
			l.killedAt = time.Now()
			err := process.Process.Kill()
			_ = process.Wait()
			return err
		}
	}
	return fmt.Errorf("the victim is held by an unknown worker, %q", held.Worker)
}

func (r *rig) killWorker(ctx context.Context) error {
	d, err := r.serve(ctx, "front", "--database", r.postgres.URL, "--workers", "0")
	if err != nil {
		return err
	}
	l, err := queue(d)
	for i := 0; i < 3 && err == nil; i++ {
		_, err = r.start(fmt.Sprint("worker", i), "worker", "--database", r.postgres.URL, "--workers", "1")
	}
	if err == nil {
		err = r.kill(ctx, d, l)
	}
	if err == nil {
		err = r.postgres.Crash()
	}
	if err != nil {
		return err
	}
	time.Sleep(outage)
	if err := r.postgres.Start(); err != nil {
		return err
	}
	return l.judge(ctx, d, "PostgreSQL, three workers, one killed, the database crashed")
}

func (r *rig) killServe(ctx context.Context) error {
	d, err := r.serve(ctx, "alone", "--workers", "1")
	if err != nil {
		return err
	}
	l, err := queue(d)
	if err == nil {
		err = r.kill(ctx, d, l)
	}
	if err == nil {
		d, err = r.serve(ctx, "alone", "--workers", "2")
	}
	if err != nil {
		return err
	}
	return l.judge(ctx, d, "SQLite, serve killed and started again")
}

func (l *load) judge(ctx context.Context, d *dashboard, title string) error {
	defer l.app.Close()
	var faults []error
	states := map[store.State]int{}
	var noticed time.Duration
	for n, id := range l.ids {
		var ended run
		if err := await(ctx, "run "+id, func() bool { return d.call("GET", "/api/runs/"+id, nil, &ended) == nil && ended.State.Final() }); err != nil {
			return err
		}
		states[ended.State]++
		switch tests := ended.Record.Tests; {
		case l.visit(n, 0) != 1:
			faults = append(faults, fmt.Errorf("run %d visited the app %d times", n, l.visit(n, 0)))
		case n == victim:
			if noticed = ended.FinishedAt.Sub(l.killedAt); ended.State != store.Interrupted || noticed > time.Minute {
				faults = append(faults, fmt.Errorf("the victim was %s after %s", ended.State, noticed))
			}
		case ended.State != store.Passed || len(tests) != 1 || len(tests[0].Tries) != 1 || len(tests[0].Tries[0].Steps) != 1:
			faults = append(faults, fmt.Errorf("run %d is %s, or has not exactly one record: %s", n, ended.State, ended.Message))
		}
	}
	stored := 0
	for path := "/api/runs"; path != "/api/runs?before=0"; {
		var page struct {
			Runs []run
			Next int
		}
		if err := d.call("GET", path, nil, &page); err != nil {
			return err
		}
		stored, path = stored+len(page.Runs), fmt.Sprint("/api/runs?before=", page.Next)
	}
	if stored != runCount {
		faults = append(faults, fmt.Errorf("%d runs are stored", stored))
	}
	fmt.Printf("%s: %d queued, %d stored, ended as %v, %d faults; the killed run was reported after %.1f s\n",
		title, runCount, stored, states, len(faults), noticed.Seconds())
	return errors.Join(faults...)
}
