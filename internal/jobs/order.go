package jobs

import (
	"context"
	"errors"
	"time"

	"github.com/riverqueue/river/rivertype"

	"github.com/plainstep/plainstep/internal/store"
)

// DefaultSilence is how long a running run may go without a heartbeat.
const DefaultSilence = 20 * time.Second

const (
	roundsPerSilence = 10
	queueHead        = 20
	pruneBatch       = 100
	keepSetting      = "keep-days"
	notReplayed      = "It was not started again, since its steps may already have changed the app."
)

// keepOrder does what no single run does for itself, until ctx ends. Every worker does it, so none is special.
func (w Worker) keepOrder(ctx context.Context) {
	c := &caretaker{Worker: w, listeningSince: time.Now()}
	c.round(ctx)
	every(ctx, w.Silence/roundsPerSilence, c.round)
}

type caretaker struct {
	Worker
	// listeningSince is when the database was last found not to answer.
	listeningSince time.Time
	away           bool
}

func (c *caretaker) round(ctx context.Context) {
	began := time.Now()
	err := c.Store.Announce(ctx, store.Worker{Name: c.Name, Slots: c.Slots})
	if err != nil && !c.away && ctx.Err() == nil {
		c.Log.Warn("the database does not answer", "error", err)
	} else if err == nil && c.away {
		c.Log.Info("the database answers again")
	}
	if c.away = err != nil; c.away || time.Since(began) > c.Silence/2 {
		c.listeningSince = time.Now()
		return
	}
	// While the database was away nobody could be heard, so the living get time to speak first.
	if time.Since(c.listeningSince) > c.Silence/2 {
		err = errors.Join(c.interrupt(ctx, c.Silence), c.Store.ForgetWorkers(ctx, "", c.Silence))
	}
	if err = errors.Join(err, c.requeue(ctx), c.startDue(ctx), c.prune(ctx)); err != nil && ctx.Err() == nil {
		c.Log.Warn("the queue could not be put in order", "error", err)
	}
}

func (w Worker) interrupt(ctx context.Context, silence time.Duration) error {
	runs, err := w.Store.Interrupt(ctx, silence, "Its worker stopped answering. "+notReplayed)
	for _, run := range runs {
		w.Log.Warn("run interrupted", "run", run.ID, "worker", run.Worker)
		err = errors.Join(err, w.Store.Atomically(ctx, func(tx store.Tx) error { return w.judge(ctx, tx, run) }))
	}
	return err
}

// requeue gives a new job to a run whose job was taken by a worker that died before it could start the run.
// Such a run is soon the oldest in the queue.
func (w Worker) requeue(ctx context.Context) error {
	runs, err := w.Store.LongestQueued(ctx, queueHead)
	if err != nil {
		return err
	}
	for _, run := range runs {
		job, err := w.inserter.JobGet(ctx, run.JobID)
		switch {
		case errors.Is(err, rivertype.ErrNotFound):
		case err != nil:
			return err
		case job.AttemptedAt == nil || time.Since(*job.AttemptedAt) < w.Silence:
			continue
		}
		if err := w.Store.Atomically(ctx, func(tx store.Tx) error { return w.enqueue(ctx, tx, run.ID) }); unlessGone(err) != nil {
			return err
		}
	}
	return nil
}

// KeepDays returns for how many days runs are kept. Zero means for ever.
func (q *Queue) KeepDays(ctx context.Context) (days int, err error) {
	err = q.Store.Setting(ctx, keepSetting, &days)
	return days, err
}

// SetKeepDays changes that.
func (q *Queue) SetKeepDays(ctx context.Context, days int) error {
	return q.Store.Set(ctx, keepSetting, days)
}

// prune removes a few runs in each round, so that it never holds the database for long.
func (w Worker) prune(ctx context.Context) error {
	days, err := w.KeepDays(ctx)
	if days > 0 {
		_, err = w.Store.Prune(ctx, time.Duration(days)*24*time.Hour, pruneBatch)
	}
	return err
}
