package jobs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/plainstep/plainstep/internal/store"
)

// NextRun returns the first time after now at which a schedule is due. An empty schedule is never due.
// A schedule is five cron fields, perhaps followed by a time zone; without one, it is in UTC.
func NextRun(schedule string, now time.Time) (store.Time, error) {
	const cronFields = 5
	fields := strings.Fields(schedule)
	if len(fields) == 0 {
		return store.Time{}, nil
	} else if len(fields) == cronFields {
		fields = append(fields, "UTC")
	}
	if len(fields) == cronFields+1 && fields[cronFields] != "Local" {
		if parsed, err := cron.ParseStandard("TZ=" + fields[cronFields] + " " + strings.Join(fields[:cronFields], " ")); err == nil {
			if next := parsed.Next(now); !next.IsZero() {
				return store.Time{Time: next.UTC()}, nil
			}
			return store.Time{}, fmt.Errorf("the schedule %q names a day that never comes", schedule)
		}
	}
	return store.Time{}, fmt.Errorf(`%q is not a schedule: give the minute, hour, day, month and weekday as cron does, and perhaps a time zone, as in "30 7 * * mon-fri Europe/Lisbon"`, schedule)
}

// startDue starts each test whose time has come. However many times were missed, it runs once.
func (w Worker) startDue(ctx context.Context) error {
	due, err := w.Store.DueTests(ctx)
	for _, test := range due {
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
