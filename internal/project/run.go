package project

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/plainstep/plainstep/internal/explain"
	"github.com/plainstep/plainstep/internal/report"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/suite"
)

// Observer is told of a run as it goes. Each part is optional.
type Observer struct {
	suite.Hooks
	Note func(string)
	// OnEnd is called once the last test has ended, before the results are written.
	OnEnd func()
}

// SuiteOptions returns how the project's tests run on an engine, for a door that keeps their results its own way.
func (p *Project) SuiteOptions(e *Engine, options runner.Options) suite.Options {
	return suite.Options{Runner: runner.New(options), Browsers: e.Browsers, Workers: p.Workers, Retries: p.Retries, FailOn: p.FailOn}
}

// execute returns the tests that had finished even with an error, which is the machine's.
func (p *Project) execute(ctx context.Context, e *Engine, b *Batch, store *result.Store, o Observer) (*result.Run, error) {
	options := p.RunnerOptions(e, o.Note).ForTests(b.Tests)
	settings := p.SuiteOptions(e, options)
	settings.Store, settings.Expected, settings.Hooks, settings.Repeat, settings.FailFast = store, expectedTimes(store.Dir()), o.Hooks, b.Repeat, b.FailFast
	var mu sync.Mutex
	ended := map[int]result.Outcome{}
	settings.OnFinish = func(id int, outcome result.Outcome) {
		mu.Lock()
		ended[id] = outcome
		if mu.Unlock(); o.OnFinish != nil {
			o.OnFinish(id, outcome)
		}
	}
	run, err := suite.Run(ctx, b.Tests, settings)
	run.Notes, b.ended = append(run.Notes, b.notes...), ended
	if err != nil {
		run.Missing, err = append(run.Missing, result.Missing{Name: wholeRun, Why: err.Error()}), MachineFault{err}
	}
	run.Notes = append(run.Notes, b.Tests[0].Warnings...)
	if adviser := options.Resolve.Adviser; adviser != nil {
		run.Notes = append(run.Notes, report.Usage(adviser.Usage()))
	}
	if p.ChaosSeed != 0 {
		run.Notes = append(run.Notes, fmt.Sprintf("Chaos mode was on. To make the same noise again: --chaos-seed %d", p.ChaosSeed))
	}
	return run, err
}

// Run runs a batch in the results folder: it stores the plan, gets the engine, runs the tests, saves the locks and the
// history, explains the failures and writes the reports. The run is nil if it could not start.
func (p *Project) Run(ctx context.Context, b *Batch, engine func() (*Engine, error), o Observer) (run *result.Run, page string, err error) {
	store, err := result.Open(p.Out)
	if err != nil {
		return nil, "", MachineFault{err}
	}
	defer store.Close()
	if err := store.SavePlan(p.plan(b)); err != nil {
		return nil, "", MachineFault{err}
	}
	unlisted := p.listAsFailing(b)
	e, err := engine()
	if err = b.Masked(err); err != nil {
		publishFault(store, err)
		return nil, "", err
	}
	// Git may be slow in a large repository, so it works while the tests run.
	commit := sync.OnceValue(func() string { return currentCommit(ctx) })
	go commit()
	run, fault := p.execute(ctx, e, b, store, o)
	if o.OnEnd != nil {
		o.OnEnd()
	}
	if p.Locks != nil {
		run.Notes = append(p.Locks.Save(func(file string) []string { return b.titles[file] }), run.Notes...)
	}
	if err := cmp.Or(unlisted, p.unlistPassed(b)); err != nil {
		run.Notes = append(run.Notes, "The list for --last-failed was not updated: "+err.Error())
	}
	remember(store.Dir(), run, commit())
	explain.Run(run)
	page, err = Publish(store, run)
	return run, page, cmp.Or(fault, err)
}
