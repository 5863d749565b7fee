package jobs

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/plainstep/plainstep/internal/store"
)

const (
	// flushEvery is how often a run's progress is stored, and beatEvery how often its worker says that it is alive.
	flushEvery = 250 * time.Millisecond
	beatEvery  = time.Second
)

// The reasons for which a run is cut short.
var (
	errCancelled = errors.New("cancelled")
	errStopped   = errors.New("the worker was stopped")
	errLost      = errors.New("the run is no longer this worker's")
	errTooLong   = errors.New("the run took too long")
)

// attempt is one worker's hold on one run.
type attempt struct {
	Worker
	recorder
	run   store.Run
	claim string
	// memory is what the run's saved test has learnt, if it has learnt anything.
	memory []byte
}

// carryOut does a run while working lasts, and tries to store its result for as long as saving does.
func (w Worker) carryOut(working, saving context.Context, id string) error {
	a := &attempt{Worker: w, claim: rand.Text()}
	a.record.Version, a.unsaved = recordVersion, map[string][]byte{}
	err := persist(working, func(ctx context.Context) (err error) {
		a.run, err = w.Store.Claim(ctx, id, w.Name, a.claim)
		return err
	})
	if err != nil {
		return unlessGone(err)
	}

	ctx, cutShort := context.WithCancelCause(working)
	defer cutShort(nil)
	defer time.AfterFunc(MaxRunTime, func() { cutShort(errTooLong) }).Stop()
	// The heartbeat goes on until the result is stored, and does not wait behind a large screenshot.
	beating, stopBeating := context.WithCancel(saving)
	flushing, stopFlushing := context.WithCancel(saving)
	defer stopBeating()
	defer stopFlushing()
	var flusher sync.WaitGroup
	go every(beating, beatEvery, func(ctx context.Context) { a.beat(ctx, cutShort) })
	flusher.Go(func() { every(flushing, flushEvery, a.flush) })

	end := a.ending(ctx)
	stopFlushing()
	flusher.Wait()
	if err := persist(saving, func(ctx context.Context) error { return a.finish(ctx, end) }); err != nil {
		return unlessGone(err)
	}
	w.Log.Info("run ended", "run", id, "state", end.State)
	return nil
}

func (a *attempt) beat(ctx context.Context, cutShort context.CancelCauseFunc) {
	if cancelling, err := a.Store.Heartbeat(ctx, a.run.ID, a.claim); errors.Is(err, store.ErrNotFound) {
		cutShort(errLost)
	} else if cancelling {
		cutShort(errCancelled)
	}
}

// flush leaves what it cannot store to the next flush.
func (a *attempt) flush(ctx context.Context) {
	d, fresh := a.draft()
	if fresh && a.Store.Atomically(ctx, func(tx store.Tx) error { return tx.Progress(ctx, a.run.ID, a.claim, d.record, d.evidence) }) == nil {
		a.markSaved(d)
	}
}

// ending does the run, and says how it ended.
func (a *attempt) ending(ctx context.Context) store.Ending {
	end, err := a.perform(ctx)
	switch cause := context.Cause(ctx); {
	case err == nil && end.State != store.Interrupted:
		return end
	case errors.Is(cause, errCancelled):
		return store.Ending{State: store.Cancelled, Message: end.Message, Findings: end.Findings}
	case errors.Is(cause, errTooLong):
		return store.Ending{State: store.Failed, Message: fmt.Sprintf("The run took longer than the limit of %.0f minutes.", MaxRunTime.Minutes())}
	case cause != nil || err == nil:
		return store.Ending{State: store.Interrupted, Message: "Its worker was stopped. " + notReplayed}
	}
	return store.Ending{State: store.Broken, Message: summary(err.Error())}
}

// finish stores the result, the test's verdict and the webhook that it calls for, all or none.
func (a *attempt) finish(ctx context.Context, end store.Ending) error {
	d, _ := a.draft()
	return a.Store.Atomically(ctx, func(tx store.Tx) error {
		// The test is locked before the run, in the order in which deleting a test locks them.
		ended := a.run
		ended.State, ended.Message = end.State, end.Message
		if err := a.judge(ctx, tx, ended); err != nil {
			return err
		}
		if a.memory != nil && (end.State == store.Passed || end.State == store.Failed) {
			if err := tx.Remember(ctx, a.run, a.memory); err != nil {
				return err
			}
		}
		if err := tx.Progress(ctx, a.run.ID, a.claim, d.record, d.evidence); err != nil {
			return err
		}
		_, err := tx.Finish(ctx, a.run.ID, a.claim, end)
		return err
	})
}
