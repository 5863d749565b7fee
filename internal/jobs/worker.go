package jobs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/riverqueue/river"

	"github.com/plainstep/plainstep/internal/egress"
	"github.com/plainstep/plainstep/internal/project"
	"github.com/plainstep/plainstep/internal/store"
)

// StopGrace is how long a worker that is told to stop lets its runs go on.
const StopGrace = 10 * time.Second

// Worker carries runs out, and keeps the queue in order. Any number may share a PostgreSQL database.
type Worker struct {
	*Queue
	// Slots is how many runs go on at once. With none, it only keeps order and needs no browser.
	Slots int
	// Project holds the settings of every run, and Engine is what Start has started for it.
	Project *project.Project
	Engine  *project.Engine
	// Name defaults to the machine's name and the process's id.
	Name string
	// Silence is how long a run may go unheard before it counts as interrupted. The default is DefaultSilence.
	Silence time.Duration
}

// Start starts the engine of a Worker's project.
func Start(ctx context.Context, p *project.Project, note func(string)) (*project.Engine, error) {
	if p.Site.Proxy != "" {
		return nil, fmt.Errorf("the proxy of %s can't be used here, since pages go through the dashboard's own; name other settings with --config", p.File)
	} else if (len(p.Site.Headers) > 0 || p.Site.BasicAuth != "" || p.Site.SelfSigned) && p.Defaults.URL == "" {
		return nil, fmt.Errorf("%s says how to reach the app, but has no url to tell the app from other sites", p.File)
	}
	p.BrowserArgs = egress.BrowserArgs()
	return p.Start(ctx, note)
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
