package web

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/store"
)

const healthLimit = 3 * time.Second

func (s *server) health(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), healthLimit)
	defer cancel()
	if s.store.Ping(ctx) != nil {
		_ = reply(w, http.StatusServiceUnavailable, map[string]string{"status": "the database does not answer"})
		return
	}
	_ = reply(w, http.StatusOK, map[string]string{"status": "ok"})
}

// metrics writes Prometheus's text format. Every figure comes from the database, so it covers all the machines.
func (s *server) metrics(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	var text strings.Builder
	gauge := func(name, help string) func(labels string, value any) {
		fmt.Fprintf(&text, "# HELP plainstep_%s %s\n# TYPE plainstep_%[1]s gauge\n", name, help)
		return func(labels string, value any) { fmt.Fprintf(&text, "plainstep_%s%s %v\n", name, labels, value) }
	}

	runs := gauge("runs", "Stored runs, by state.")
	for _, state := range store.States() {
		count, err := s.store.Count(ctx, state)
		if err != nil {
			return err
		}
		runs(fmt.Sprintf("{state=%q}", state), count)
	}

	head, err := s.store.LongestQueued(ctx, 1)
	if err != nil {
		return err
	}
	var waited time.Duration
	if len(head) > 0 {
		waited = max(0, time.Since(head[0].CreatedAt.Time))
	}
	gauge("queue_wait_seconds", "How long the oldest queued run has waited.")("", waited.Seconds())

	tests, err := s.store.Tests(ctx)
	if err != nil {
		return err
	}
	verdicts := map[store.State]int{}
	for _, test := range tests {
		verdicts[cmp.Or(test.Verdict, untried)]++
	}
	saved := gauge("tests", "Saved tests, by their latest result.")
	for _, state := range testStates() {
		saved(fmt.Sprintf("{state=%q}", state), verdicts[state])
	}

	workers, err := s.workers(ctx)
	if err != nil {
		return err
	}
	slots := 0
	for _, worker := range workers {
		slots += worker.Slots
	}
	gauge("workers", "Processes that take runs.")("", len(workers))
	gauge("worker_slots", "Runs that can go on at once.")("", slots)

	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	_, _ = io.WriteString(w, text.String())
	return nil
}
