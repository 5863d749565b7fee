// Package suite runs many tests: in parallel, with retries, and storing each result as soon as it is known.
package suite

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/testfile"
)

// Options says how to run a suite. Runner and Browsers are required.
type Options struct {
	Runner   *runner.Runner
	Browsers *Browsers
	// Store, if set, receives every try. A stored try no longer holds its attachments.
	Store *result.Store
	// Workers is how many tests run at once. Zero means DefaultWorkers.
	Workers int
	// Retries is how many further tries a failed test gets.
	Retries int
	// Repeat is how many times each test runs. Zero means once.
	Repeat int
	// FailFast starts no further test once one has failed.
	FailFast bool
	// FailOn holds the kinds and severities of finding that fail a test.
	FailOn []string

	// Fixture, if set, is that of the tests' one file. The caller has set it up, and tears it down.
	Fixture *Fixture

	// Expected, if set, says how long a test may take, so that the slow ones can start first.
	Expected func(file, title string) time.Duration

	Hooks
}

// Hooks are optional, and are called from many goroutines. The id tells the tests of one run apart.
// They are also told of "Before all" and "After all", whose ids follow those of the tests, and of tests that do not run.
type Hooks struct {
	OnStart  func(id int, t *testfile.Test)
	OnStep   func(id int, s result.Step)
	OnFinish func(id int, o result.Outcome)
	// OnAttachment is given each evidence file before the step that names it is told of.
	OnAttachment func(name string, data []byte)
}

// DefaultWorkers is two more than the cores, since a test spends part of its time waiting for the app.
func DefaultWorkers() int { return runtime.GOMAXPROCS(0) + 2 }

// Run runs the tests, and returns what became of each. An error means that the browser could not be restarted or that a
// result could not be stored; the record then holds the tests that had finished. Cancelling ctx ends the run early, with no error.
func Run(ctx context.Context, tests []*testfile.Test, opts Options) (*result.Run, error) {
	run := &result.Run{StartedAt: time.Now()}
	jobs := plan(tests, opts.Repeat)
	w := &work{queue: newQueue(jobs, opts), opts: opts}
	var workers sync.WaitGroup
	for range min(cmp.Or(opts.Workers, DefaultWorkers()), len(jobs)) {
		workers.Go(func() {
			for ctx.Err() == nil && w.next(ctx) {
			}
		})
	}
	workers.Wait()
	// A run that was stopped has left these.
	for _, f := range w.files {
		w.note(&f.after, f.TearDown(ctx, opts))
	}
	for _, j := range w.withHooks(jobs) {
		switch {
		case len(j.outcome.Tries) > 0:
			run.Add(j.outcome)
		case j.test != nil && j.test.Hook == "":
			run.Skipped = append(run.Skipped, result.Skipped{Test: j.test.Title, File: j.test.File})
		}
	}
	run.Duration, run.Interrupted = time.Since(run.StartedAt), ctx.Err() != nil
	return run, w.fault
}

// work is what the workers of a run share.
type work struct {
	*queue
	opts  Options
	once  sync.Once
	fault error
}

// next does one job, with the hooks that fall to it, and reports whether there was one.
func (w *work) next(ctx context.Context) bool {
	j, first := w.take()
	if j == nil {
		return false
	}
	if first {
		w.note(&j.file.before, j.file.SetUp(ctx, w.opts))
		w.release(j.file)
	}
	switch {
	case ctx.Err() != nil:
	case j.test.Skip != "":
		w.note(j, j.forgo(w.opts, &result.Test{Skip: j.test.Skip}))
	case j.file != nil && j.file.failed():
		w.note(j, j.forgo(w.opts, &result.Test{Blocked: true}))
	case first && w.isStopped():
	default:
		if j.file != nil {
			j.given = runner.Shared{Remembered: j.file.before.left.Remembered, Secrets: j.file.before.left.Secrets}
		}
		w.note(j, j.run(ctx, w.opts))
	}
	if w.finish(j) {
		w.note(&j.file.after, j.file.TearDown(ctx, w.opts))
	}
	return true
}

// note stops the run if what became of a job calls for it.
func (w *work) note(j *job, err error) {
	if err != nil {
		w.once.Do(func() { w.fault = err })
	}
	if err != nil || w.opts.FailFast && len(j.outcome.Tries) > 0 && j.outcome.Failed() {
		w.stop()
	}
}

// withHooks returns the jobs, with each file's hooks before its first and after its last.
func (w *work) withHooks(jobs []job) (all []*job) {
	first, last := map[*file]int{}, map[*file]int{}
	for i, j := range slices.Backward(jobs) {
		first[j.file], last[j.file] = i, max(last[j.file], i)
	}
	for i := range jobs {
		f := jobs[i].file
		own := f != nil && w.opts.Fixture == nil
		if own && first[f] == i {
			all = append(all, &f.before)
		}
		if all = append(all, &jobs[i]); own && last[f] == i {
			all = append(all, &f.after)
		}
	}
	return all
}

// startingOrder puts slow tests first, so that none is left to run alone at the end. One worker keeps the files' order.
func startingOrder(jobs []job, opts Options) []int {
	order := make([]int, len(jobs))
	for i := range order {
		order[i] = i
	}
	if opts.Expected != nil && opts.Workers != 1 {
		// Whole seconds keep tests of about the same length in their order.
		seconds := func(id int) time.Duration {
			return opts.Expected(jobs[id].test.File, jobs[id].test.Title) / time.Second
		}
		slices.SortStableFunc(order, func(a, b int) int {
			return cmp.Or(cmp.Compare(jobs[a].repeat, jobs[b].repeat), cmp.Compare(seconds(b), seconds(a)))
		})
	}
	return order
}

func plan(tests []*testfile.Test, repeat int) []job {
	namesakes := map[string]int{}
	for _, t := range tests {
		namesakes[result.FolderName(t.File, t.Title)]++
	}
	var jobs []job
	for round := 1; round <= max(repeat, 1); round++ {
		for _, t := range tests {
			j := job{test: t}
			var marks []string
			if namesakes[result.FolderName(t.File, t.Title)] > 1 {
				marks = append(marks, markOf(t.File, t.Title))
			}
			if repeat > 1 {
				j.repeat, marks = round, append(marks, fmt.Sprint("repeat", round))
			}
			j.mark = strings.Join(marks, "-")
			jobs = append(jobs, j)
		}
	}
	return jobs
}

func markOf(file, title string) string {
	sum := sha256.Sum256([]byte(filepath.ToSlash(file) + "\n" + title))
	return fmt.Sprintf("%x", sum[:3])
}
