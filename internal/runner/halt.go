package runner

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

// Halt is a test that has stopped at its failure, with its page alive. Nothing that is done there changes its record or its lock.
type Halt struct {
	// Record is the test so far, masked.
	Record *result.Test
	// Step is the one that failed, as it was written and so not masked. It is nil if none can be told.
	Step *step.Step
	// Live takes further steps, and Options and Address are what it runs with.
	Live    *Live
	Options Options
	Address string
}

// halt hands a failed test to whoever has asked for it, once.
func (l *Live) halt(ctx context.Context) {
	onFailure, record := l.runner.options.OnFailure, l.record
	if onFailure == nil || l.halted || record.Failure == nil || l.test.KnownBug != "" || record.BrowserFault || ctx.Err() != nil {
		return
	}
	l.halted = true
	l.closeAction()
	// Steps at the halt go on from the same past, and into a record of their own.
	try, user, film, began := l.try, l.user, l.film, time.Now()
	l.film.takes = slices.Clone(film.takes)
	defer func() {
		l.closeAction()
		l.record, l.try, l.user, l.film = record, try, user, film
		l.Interactive, l.provisional, l.refusedSend, l.haltedIn = false, nil, nil, ""
		l.haltedFor = time.Since(began)
	}()
	h := Halt{Record: record.Clone(), Step: l.failedStep(), Live: l, Options: l.runner.options, Address: l.settings.URL}
	l.secrets.MaskAll(h.Record)
	l.record, l.try, l.Interactive = record.Clone(), Try{}, true
	l.record.Failure, l.record.Signals = nil, nil
	l.haltedIn = cmp.Or(record.Failure.Place.File, l.test.File)
	onFailure(ctx, h)
}

// adopt has the steps of a halt, which come from no file, read their paths as the failed step would.
func (l *Live) adopt(steps []step.Step) []step.Step {
	if l.haltedIn == "" {
		return steps
	}
	steps = slices.Clone(steps)
	for i := range steps {
		steps[i].Place = diag.Place{File: l.haltedIn}
	}
	return steps
}

func (l *Live) failedStep() *step.Step {
	at := slices.IndexFunc(l.record.Steps, func(s result.Step) bool { return s.Status == result.Failed })
	if at < 0 {
		return nil
	}
	event := l.record.Steps[at]
	for _, s := range slices.Concat(l.test.Steps, l.test.After) {
		if s.Place.Line == event.Line && s.Place.File == cmp.Or(event.File, l.test.File) {
			return &s
		}
	}
	return nil
}
