package jobs

import (
	"context"
	"errors"
	"slices"

	"github.com/plainstep/plainstep/internal/store"
)

// startDue starts each test whose time has come. However many times were missed, it runs once.
func (w Worker) startDue(ctx context.Context) error {
	due, err := w.Store.DueTests(ctx)
	for _, test := range due {
		if fault := w.MaskName(ctx, &test.Plan); fault != nil {
			return errors.Join(err, fault)
		}
		err = errors.Join(err, unlessGone(w.Store.Atomically(ctx, func(tx store.Tx) error { return w.startScheduled(ctx, tx, test) })))
	}
	return err
}

func (w Worker) startScheduled(ctx context.Context, tx store.Tx, test store.Test) error {
	now, err := tx.Now(ctx)
	if err != nil {
		return err
	}
	next, err := NextRun(test.Schedule, now.Time)
	if err != nil {
		return err
	}
	if err := tx.Postpone(ctx, test, next); err != nil {
		return err
	}
	// A test that is slower than its schedule skips a turn, and does not fill the queue.
	latest, err := tx.Runs(ctx, store.Filter{TestID: test.ID, Limit: 1})
	if err != nil || slices.ContainsFunc(latest, func(r store.Run) bool { return !r.State.Final() }) {
		return err
	}
	run := RunOf(test)
	run.Scheduled = true
	_, err = w.submit(ctx, tx, run)
	return err
}
