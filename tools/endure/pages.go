package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/store"
)

const (
	fewRuns  = 1_000
	manyRuns = 100_000
	samples  = 201
)

// timePages asks two dashboards in turn, so that whatever else the machine does slows both alike.
func (r *rig) timePages(ctx context.Context) (err error) {
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "<!doctype html><h1>Hello</h1>")
	}))
	defer app.Close()
	for _, kind := range []string{"SQLite", "PostgreSQL"} {
		var dashboards [2]*dashboard
		var runPages [2]string
		for i, count := range []int{fewRuns, manyRuns} {
			var fault error
			if dashboards[i], runPages[i], fault = r.filled(ctx, kind, count, app.URL); fault != nil {
				return fault
			}
		}
		for _, page := range []struct {
			name  string
			paths [2]string
		}{
			{"list", [2]string{"/", "/"}}, {"list of failed runs", [2]string{"/?state=failed", "/?state=failed"}},
			{"oldest list", [2]string{"/?before=60", "/?before=60"}}, {"run", runPages},
		} {
			var times [2][]time.Duration
			for n := range 2 * samples {
				began := time.Now()
				if fault := dashboards[n%2].call("GET", page.paths[n%2], nil, nil); fault != nil {
					return fault
				}
				times[n%2] = append(times[n%2], time.Since(began))
			}
			few, many := medianMs(times[0]), medianMs(times[1])
			fmt.Printf("%s, %s page: %.2f ms with %d runs, %.2f ms with %d (x%.2f)\n", kind, page.name, few, fewRuns, many, manyRuns, many/few)
			if many > 2*few {
				err = errors.Join(err, fmt.Errorf("on %s the %s page takes more than twice as long", kind, page.name))
			}
		}
	}
	return err
}

func medianMs(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1000
}

// filled starts a dashboard, does one real run on it, and copies that run and its record. A tenth of the copies are failed.
func (r *rig) filled(ctx context.Context, kind string, count int, appURL string) (d *dashboard, runPage string, err error) {
	name := fmt.Sprint(strings.ToLower(kind), count)
	driver, address, args := "sqlite", "file:"+filepath.Join(r.dir, name, store.FileName)+"?_pragma=busy_timeout(60000)", []string(nil)
	if kind == "PostgreSQL" {
		driver, address = "pgx", strings.Replace(r.postgres.URL, "/postgres?", "/"+name+"?", 1)
		args, err = []string{"--database", address}, execute(driver, r.postgres.URL, "CREATE DATABASE "+name)
	}
	if err == nil {
		d, err = r.serve(ctx, name, args...)
	}
	var first run
	if err == nil {
		err = d.call("POST", "/api/runs", store.Plan{URL: appURL, Steps: "Go to /\nExpect the page to show \"Hello\""}, &first)
	}
	if err == nil {
		err = await(ctx, "the first run", func() bool { return d.call("GET", "/api/runs/"+first.ID, nil, &first) == nil && first.State.Final() })
	}
	if err != nil {
		return nil, "", err
	}
	return d, "/runs/" + first.ID, execute(driver, address,
		fmt.Sprintf(`WITH RECURSIVE copies(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM copies WHERE n < %d)
			INSERT INTO runs (id, name, url, chaos, a11y, state, created_at, started_at, finished_at)
			SELECT 'copy' || n, name, url, chaos, a11y, CASE WHEN n %% 10 = 0 THEN 'failed' ELSE state END, created_at, started_at, finished_at
			FROM copies, (SELECT * FROM runs LIMIT 1) AS original`, count),
		`INSERT INTO run_contents (run_id, steps, record)
			SELECT id, steps, record FROM runs, (SELECT * FROM run_contents LIMIT 1) AS original WHERE id <> run_id`)
}

func execute(driver, address string, statements ...string) error {
	db, err := sql.Open(driver, address)
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	for i := 0; i < len(statements) && err == nil; i++ {
		_, err = db.Exec(statements[i])
	}
	return err
}
