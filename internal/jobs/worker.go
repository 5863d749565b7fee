package jobs

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"time"

	"github.com/riverqueue/river"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/llm"
	"github.com/plainstep/plainstep/internal/store"
	"github.com/plainstep/plainstep/internal/suite"
)

const (
	// flushEvery is how often a run's progress is stored, and beatEvery how often its worker says that it is alive.
	flushEvery = 250 * time.Millisecond
	beatEvery  = time.Second
	// StopGrace is how long a worker that is told to stop lets its runs go on.
	StopGrace = 10 * time.Second
)

// The reasons for which a run is cut short.
var (
	errCancelled = errors.New("cancelled")
	errStopped   = errors.New("the worker was stopped")
	errLost      = errors.New("the run is no longer this worker's")
	errTooLong   = errors.New("the run took too long")
)

// Worker carries runs out, and keeps the queue in order. Any number may share a PostgreSQL database.
type Worker struct {
	*Queue
	// Slots is how many runs go on at once. With none, it only keeps order and needs no browser.
	Slots    int
	Browsers *suite.Browsers
	// Model, if set, is asked when a step is unsure.
	Model llm.Model
	// Name defaults to the machine's name and the process's id.
	Name string
	// Silence is how long a run may go unheard before it counts as interrupted. The default is DefaultSilence.
	Silence time.Duration
}

// BrowserOptions returns how to launch a browser for a Worker.
func BrowserOptions(path string) browser.Options {
	// WebRTC would otherwise send around the proxy. The headless shell and the full browser each know one of the two names.
	const policy = "webrtc-ip-handling-policy=disable_non_proxied_udp"
	return browser.Options{Path: path, Args: []string{"--force-" + policy, "--" + policy}}
}

// Run works until ctx ends. It then lets its runs go on for StopGrace, and reports the rest as interrupted.
func (w Worker) Run(ctx context.Context) error {
	host, _ := os.Hostname()
	w.Name, w.Silence = cmp.Or(w.Name, fmt.Sprintf("%s:%d", host, os.Getpid())), cmp.Or(w.Silence, DefaultSilence)
	if w.Store.Alone() {
		if err := errors.Join(w.interrupt(ctx, 0), w.Store.ForgetWorkers(ctx, w.Name, 0)); err != nil {
			return err
		}
	}
	working, stopWork := context.WithCancelCause(context.WithoutCancel(ctx))
	defer stopWork(errStopped)
	saving, stopSaving := context.WithCancel(context.WithoutCancel(ctx))
	defer stopSaving()

	workers, queues := river.NewWorkers(), map[string]river.QueueConfig{webhookQueue: {MaxWorkers: 1, FetchPollInterval: time.Second}}
	river.AddWorker(workers, river.WorkFunc(w.deliver))
	river.AddWorker(workers, river.WorkFunc(func(_ context.Context, job *river.Job[runJob]) error { return w.carryOut(working, saving, job.Args.ID) }))
	if w.Slots > 0 {
		queues[runQueue] = river.QueueConfig{MaxWorkers: w.Slots}
	}
	client, err := river.NewClient(w.Store.Driver(), &river.Config{
		Logger: slog.New(troubleOnly{w.Log.Handler()}), Workers: workers, Queues: queues, PollOnly: true,
		FetchCooldown: 20 * time.Millisecond, FetchPollInterval: 250 * time.Millisecond, JobTimeout: MaxRunTime + 5*time.Minute,
	})
	if err == nil {
		err = client.Start(saving)
	}
	if err != nil {
		return err
	}
	w.keepOrder(ctx)

	defer time.AfterFunc(StopGrace, func() { stopWork(errStopped) }).Stop()
	defer time.AfterFunc(StopGrace+callLimit, stopSaving).Stop()
	return errors.Join(client.Stop(saving), w.Store.ForgetWorkers(saving, w.Name, w.Silence))
}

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

// unlessGone passes over a run that has been cancelled, taken, ended or deleted by someone else.
func unlessGone(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return err
}

// every calls do at intervals until ctx ends. Cancelling a statement costs its connection, so a call that has begun is
// left to end within a limit of its own.
func every(ctx context.Context, interval time.Duration, do func(context.Context)) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			limited, cancel := context.WithTimeout(context.WithoutCancel(ctx), callLimit)
			do(limited)
			cancel()
		}
	}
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
		return store.Ending{State: store.Cancelled}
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
		decides := a.run.TestID != "" && (end.State == store.Passed || end.State == store.Failed)
		if decides {
			judged := a.run
			judged.State, judged.Message = end.State, end.Message
			if err := a.judge(ctx, tx, judged); err != nil {
				return err
			}
		}
		if decides && a.memory != nil {
			if err := tx.Remember(ctx, a.run.TestID, a.memory); err != nil {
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
