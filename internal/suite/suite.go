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
	"sync/atomic"
	"time"

	"github.com/plainstep/plainstep/internal/audit"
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

	// Expected, if set, says how long a test may take, so that the slow ones can start first.
	Expected func(file, title string) time.Duration

	Hooks
}

// Hooks are optional, and are called from many goroutines. The id tells the tests of one run apart.
type Hooks struct {
	OnStart  func(id int, t *testfile.Test)
	OnStep   func(id int, s result.Step)
	OnFinish func(id int, o result.Outcome)
	// OnAttachment is given each evidence file before the step that names it is told of.
	OnAttachment func(name string, data []byte)
}

// DefaultWorkers is two more than the cores, since a test spends part of its time waiting for the app.
func DefaultWorkers() int { return runtime.GOMAXPROCS(0) + 2 }

// job is one test to run, with its retries.
type job struct {
	test   *testfile.Test
	repeat int
	// mark tells its folder from that of a test with a like name.
	mark    string
	outcome result.Outcome
}

// Run runs the tests, and returns what became of each. An error means that the browser could not be restarted or that a
// result could not be stored; the record then holds the tests that had finished. Cancelling ctx ends the run early, with no error.
func Run(ctx context.Context, tests []*testfile.Test, opts Options) (*result.Run, error) {
	run := &result.Run{StartedAt: time.Now()}
	jobs := plan(tests, opts.Repeat)
	order := startingOrder(jobs, opts)
	var (
		workers sync.WaitGroup
		taken   atomic.Int64
		stopped atomic.Bool
		once    sync.Once
		fault   error
	)
	for range min(cmp.Or(opts.Workers, DefaultWorkers()), len(jobs)) {
		workers.Go(func() {
			for ctx.Err() == nil && !stopped.Load() {
				turn := int(taken.Add(1)) - 1
				if turn >= len(jobs) {
					return
				}
				id := order[turn]
				j := &jobs[id]
				err := j.run(ctx, id, opts)
				if err != nil {
					once.Do(func() { fault = err })
				}
				if err != nil || opts.FailFast && len(j.outcome.Tries) > 0 && !j.outcome.Passed() {
					stopped.Store(true)
				}
			}
		})
	}
	workers.Wait()
	for _, j := range jobs {
		if len(j.outcome.Tries) == 0 {
			run.Skipped = append(run.Skipped, result.Skipped{Test: j.test.Title, File: j.test.File})
		} else {
			run.Outcomes = append(run.Outcomes, j.outcome)
		}
	}
	run.Duration, run.Interrupted = time.Since(run.StartedAt), ctx.Err() != nil
	return run, fault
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
				sum := sha256.Sum256([]byte(filepath.ToSlash(t.File) + "\n" + t.Title))
				marks = append(marks, fmt.Sprintf("%x", sum[:3]))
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

// run tries the test until it passes or its retries are used up.
func (j *job) run(ctx context.Context, id int, opts Options) error {
	j.outcome.Repeat = j.repeat
	defer func() {
		if opts.OnFinish != nil && len(j.outcome.Tries) > 0 {
			opts.OnFinish(id, j.outcome)
		}
	}()
	// A failure in chaos mode earns one more try, without it.
	for retry := 0; retry == 0 || len(j.outcome.Calm()) <= opts.Retries || j.outcome.Last().ChaosSeed != 0; retry++ {
		b, err := opts.Browsers.Get(ctx)
		if ctx.Err() != nil {
			return nil //nolint:nilerr // A launch that the user cut short is no fault.
		}
		if err != nil {
			return fmt.Errorf("the browser ended, and another could not be started: %w", err)
		}
		if opts.OnStart != nil {
			opts.OnStart(id, j.test)
		}
		try := result.Try{Test: opts.Runner.Run(ctx, b, j.test, runner.Try{Retry: retry, OnAttachment: opts.OnAttachment, OnStep: func(s result.Step) {
			if opts.OnStep != nil {
				opts.OnStep(id, s)
			}
		}})}
		audit.Review(try.Test)
		if retry == 1 && try.Status == result.Passed && j.outcome.Last().ChaosSeed != 0 {
			audit.PassedWithoutChaos(try.Test, j.outcome.Last().Test)
		}
		// What chaos mode has uncovered counts, even though the try without it decides.
		if retry > 0 && j.outcome.Tries[0].ChaosSeed != 0 {
			audit.Carry(try.Test, j.outcome.Tries[0].Test)
		}
		audit.Enforce(try.Test, opts.FailOn)
		// Masking may have given two rows one title, and their retries must not mix.
		if try.Test.Test != j.test.Title && j.mark == "" {
			j.mark = fmt.Sprint("no", id+1)
		}
		if opts.Store != nil {
			var dir string
			if dir, err = opts.Store.Save(try.Test, j.mark); err == nil {
				try.Dir, try.Attachments = dir, nil
			}
		}
		j.outcome.Tries = append(j.outcome.Tries, try)
		if err != nil || try.Status == result.Passed || try.FailedOn != nil {
			return err
		}
	}
	return nil
}
