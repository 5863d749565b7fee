package suite

import (
	"context"
	"fmt"
	"time"

	"github.com/plainstep/plainstep/internal/audit"
	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/redact"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/secret"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/testfile"
)

// job is one test or hook to run, with its retries.
type job struct {
	test       *testfile.Test
	id, repeat int
	// mark tells its folder from that of a test with a like name.
	mark string
	// file is nil unless the test needs hooks.
	file *file
	// given is what it starts from, and left what the last try of a hook has left.
	given, left runner.Shared
	// leftOut holds the steps that were cut from its end.
	leftOut []step.Step
	outcome result.Outcome
}

// forgo records a job that does not run. The record has the reason.
func (j *job) forgo(opts Options, record *result.Test) error {
	t := j.test
	record.Test, record.File, record.Line, record.Tags, record.Hook = t.Title, t.File, t.Line, t.Tags, t.Hook
	record.Status, record.Version, record.StartedAt = result.NotStarted, result.Version, time.Now().UTC()
	record.Skip = redact.Title(record.Skip, t)
	if opts.OnStart != nil {
		opts.OnStart(j.id, t)
	}
	defer j.tellEnd(opts)
	return j.keep(opts, result.Try{Test: record})
}

// keep adds a try to the outcome, and stores it.
func (j *job) keep(opts Options, try result.Try) (err error) {
	if opts.Store != nil {
		var dir string
		if dir, err = opts.Store.Save(try.Test, j.mark); err == nil {
			try.Dir, try.Attachments = dir, nil
		}
	}
	j.outcome.Repeat, j.outcome.Tries = j.repeat, append(j.outcome.Tries, try)
	return err
}

func (j *job) tellEnd(opts Options) {
	if opts.OnFinish != nil && len(j.outcome.Tries) > 0 {
		opts.OnFinish(j.id, j.outcome)
	}
}

// try runs the test once.
func (j *job) try(ctx context.Context, b *browser.Browser, retry int, opts Options) *result.Test {
	if opts.OnStart != nil {
		opts.OnStart(j.id, j.test)
	}
	record, left := opts.Runner.RunSharing(ctx, b, j.test, runner.Try{Retry: retry, OnAttachment: opts.OnAttachment, OnStep: func(s result.Step) {
		if opts.OnStep != nil {
			opts.OnStep(j.id, s)
		}
	}}, j.given)
	if record.Hook = j.test.Hook; record.Hook != "" {
		j.left = left
	}
	if j.test.KnownBug == "" && len(j.leftOut) == 0 {
		return record
	}
	var secrets secret.Set
	secrets.Add(left.Secrets...)
	secrets.Add(step.Secrets(j.leftOut, func(text string) string { return text })...)
	for _, s := range j.leftOut {
		record.NotRun = append(record.NotRun, secrets.Mask(s.Text))
	}
	if record.KnownBug = redact.TitleBy(&secrets, j.test.KnownBug); record.KnownBug != "" {
		judgeKnownBug(j.test, record)
	}
	return record
}

// run tries the test until it passes or its retries are used up.
func (j *job) run(ctx context.Context, opts Options) error {
	defer j.tellEnd(opts)
	// A failure in chaos mode earns one more try, without it.
	for retry := 0; retry == 0 || len(j.outcome.Calm()) <= opts.Retries || j.outcome.Last().ChaosSeed != 0; retry++ {
		b, err := opts.Browsers.Get(ctx)
		if ctx.Err() != nil {
			return nil //nolint:nilerr // A launch that the user cut short is no fault.
		}
		if err != nil {
			return fmt.Errorf("the browser ended, and another could not be started: %w", err)
		}
		try := result.Try{Test: j.try(ctx, b, retry, opts)}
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
			j.mark = fmt.Sprint("no", j.id+1)
		}
		if err := j.keep(opts, try); err != nil || try.Status == result.Passed || try.FailedOn != nil || try.KnownBug != "" {
			return err
		}
	}
	return nil
}
