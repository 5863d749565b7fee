// Package jobs is the dashboard's queue: it takes runs in, hands them to workers, and sees that each one ends once.
//
// The runs table is the record, and a job of the queue only says "look at this run". A worker starts a run by moving it
// from queued to running, so a job that is delivered twice does nothing the second time.
package jobs

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/riverqueue/river"

	"github.com/plainstep/plainstep/internal/egress"
	"github.com/plainstep/plainstep/internal/store"
)

// The limits of the queue, set well above real use.
const (
	MaxQueued        = 1000
	MaxRunTime       = 30 * time.Minute
	MaxEvidenceBytes = 64 << 20
)

const (
	runQueue     = "runs"
	webhookQueue = "webhooks"
	siteSetting  = "site"
)

// ErrQueueFull refuses a run.
var ErrQueueFull = fmt.Errorf("%d runs are waiting already, which is the limit", MaxQueued)

// Queue takes runs in. It is safe for concurrent use.
type Queue struct {
	Store *store.Store
	Vault *store.Vault
	Log   *slog.Logger
	// inserter adds jobs, and works none.
	inserter *river.Client[*sql.Tx]
}

// New returns the queue of a database.
func New(s *store.Store, vault *store.Vault, log *slog.Logger) (*Queue, error) {
	inserter, err := river.NewClient(s.Driver(), &river.Config{Logger: slog.New(troubleOnly{log.Handler()})})
	return &Queue{s, vault, log, inserter}, err
}

// troubleOnly keeps River's routine news out of the log.
type troubleOnly struct{ slog.Handler }

func (troubleOnly) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }

type runJob struct {
	ID string `json:"id"`
}

func (runJob) Kind() string { return "run" }

// Submit stores a run and its job together, so that neither can be there without the other.
func (q *Queue) Submit(ctx context.Context, run store.Run) (added store.Run, err error) {
	if err := q.MaskName(ctx, &run.Plan); err != nil {
		return run, err
	}
	err = q.Store.Atomically(ctx, func(tx store.Tx) error {
		added, err = q.submit(ctx, tx, run)
		return err
	})
	return added, err
}

func (q *Queue) submit(ctx context.Context, tx store.Tx, run store.Run) (store.Run, error) {
	if waiting, err := tx.Count(ctx, store.Queued); err != nil {
		return run, err
	} else if waiting >= MaxQueued {
		return run, ErrQueueFull
	}
	run, err := tx.AddRun(ctx, run, q.Vault)
	if err != nil {
		return run, err
	}
	return run, q.enqueue(ctx, tx, run.ID)
}

func (q *Queue) enqueue(ctx context.Context, tx store.Tx, id string) error {
	// A job that fails is not tried again by the queue: the caretaker gives its run a new one if it still needs one.
	inserted, err := q.inserter.InsertTx(ctx, tx.SQL, runJob{id}, &river.InsertOpts{Queue: runQueue, MaxAttempts: 1})
	if err != nil {
		return err
	}
	return tx.SetJob(ctx, id, inserted.Job.ID)
}

// RunOf returns a run of a saved test as it is now.
func RunOf(t store.Test) store.Run {
	return store.Run{Plan: t.Plan, TestID: t.ID, TestVersion: t.StepsVersion}
}

// Site is what every worker must know of the dashboard that it works for.
type Site struct {
	Guard egress.Guard `json:"guard"`
	// URL is where people reach the dashboard.
	URL string `json:"url"`
}

// Publish tells the workers of the dashboard.
func (q *Queue) Publish(ctx context.Context, site Site) error {
	return q.Store.Set(ctx, siteSetting, site)
}

// site allows no host until a dashboard has said otherwise.
func (q *Queue) site(ctx context.Context) (Site, error) {
	site := Site{Guard: egress.Guard{Restricted: true}}
	err := q.Store.Setting(ctx, siteSetting, &site)
	return site, err
}

const (
	// callLimit bounds one call to a database that has stopped answering.
	callLimit  = 15 * time.Second
	retryPause = 500 * time.Millisecond
)

// persist repeats a call to the database until it gets an answer, or ctx ends.
func persist(ctx context.Context, call func(context.Context) error) error {
	for {
		limited, cancel := context.WithTimeout(ctx, callLimit)
		err := call(limited)
		cancel()
		if err == nil || errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrWrongKey) {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(retryPause):
		}
	}
}
