package runner

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/plainstep/plainstep/internal/act"
	"github.com/plainstep/plainstep/internal/audit"
	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/redact"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/secret"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/testfile"
)

// Live is a test under way. Its steps may come from a file, or one at a time from a person, an agent or Go code.
// One goroutine at a time may use it.
type Live struct {
	runner   *Runner
	test     *testfile.Test
	try      Try
	settings testfile.Settings
	record   *result.Test
	secrets  secret.Set
	// foreseen holds the latest steps that were searched for secrets.
	foreseen []step.Step

	browser *browser.Browser
	// user is the one of the users who is acting.
	*user
	users []*user

	unique string
	// conditionHeld is how the latest condition was decided.
	conditionHeld bool
	// refusedSend is the failure of a Send that stands unless the next step checks its status.
	refusedSend error
	endMailTurn func()
	// provisional holds the passes that stand only if the page still bears them out once its work has ended.
	provisional []*provisional
	// action is the last action, whose effects are still coming in.
	action *action
	trail  trail
	film   film
	// lastWrite is the place in the record of the last action whose writes have all come in, or -1.
	lastWrite int
	// healPending is a healed step whose effects wait on the answer to its dialog.
	healPending *stepRun
	memory      memory
	// scanned holds the states of the page that have had their accessibility scan.
	// unbooked holds the refused requests that belong to no action.
	unbooked []result.Request
	scanned  []string

	// Interactive keeps dialogs open after every action, since no later step is known, and lets steps follow a failure.
	Interactive bool
	// Stepwise keeps dialogs open in the same way, for a test that still ends at its first failure.
	Stepwise bool
	inAfter  bool
	stuck    bool
	// halted says that the test has been handed over at its failure, for so long. Meanwhile haltedIn is the file of the failed step.
	halted    bool
	haltedFor time.Duration
	haltedIn  string
}

// Open gives a test a clean context, and its session if it has one. If that fails, Failure says why.
// Finish must be called either way.
func (r *Runner) Open(ctx context.Context, b *browser.Browser, test *testfile.Test, try Try) *Live {
	l := &Live{runner: r, browser: b, test: test, try: try, settings: r.settings(test), unique: uniqueWord(), lastWrite: -1, endMailTurn: func() {}}
	zone, err := time.LoadLocation(cmp.Or(l.settings.Timezone, "Local"))
	l.addUser("", &act.Shared{Remembered: map[string]string{}, Zone: cmp.Or(zone, time.Local)})
	l.watchMail(ctx)
	l.record = &result.Test{
		Test: test.Title, File: test.File, Status: result.Passed, Steps: []result.Step{}, Retry: try.Retry,
		Version: result.Version, Line: test.Line, Tags: test.Tags, BaseURL: l.settings.URL, StartedAt: time.Now().UTC(), SignedIn: test.Session != nil,
	}
	l.foreseeSecrets(test.Steps)
	l.foreseeSecrets(test.After)
	err = cmp.Or(err, l.recall())
	if err == nil {
		err = l.openContext(ctx)
	}
	if err == nil && test.Session != nil {
		err = l.resumeSession(ctx, test.Session)
	}
	if err != nil {
		l.fail(ctx, err, diag.Place{File: test.File, Line: test.Line})
	}
	return l
}

// Do carries steps out in order, up to the first that fails, and reports whether all passed.
func (l *Live) Do(ctx context.Context, steps ...step.Step) bool {
	steps = l.adopt(steps)
	l.foreseeSecrets(steps)
	return l.doAll(ctx, steps, nil)
}

func (l *Live) doAll(ctx context.Context, steps []step.Step, origin *translation) bool {
	if l.session.Context == nil {
		return false
	}
	for i := 0; i < len(steps); i++ {
		r := l.begin(steps[i], steps[i+1:], origin)
		passed := r.run(ctx)
		if i += r.absorbed; !passed {
			if r.preempted {
				i--
			}
			if !l.Interactive {
				l.skip(steps[i+1:])
			}
			return false
		}
	}
	return true
}

func (l *Live) skip(steps []step.Step) {
	l.suspectSecrets(steps...)
	for _, s := range steps {
		l.record.NotRun = append(l.record.NotRun, s.Text)
	}
}

// LimitWaits has the steps to come wait no longer than this, until restore is called.
func (l *Live) LimitWaits(limit time.Duration) (restore func()) {
	usual := l.settings.Timeout
	l.settings.Timeout = min(usual, limit)
	return func() { l.settings.Timeout = usual }
}

// Failure returns the test's first failure, or the latest when it is Interactive.
func (l *Live) Failure() *diag.Diagnostic { return l.record.Failure }

// Tab returns the tab that steps act on.
func (l *Live) Tab() *browser.Tab { return l.session.Tab }

// Context returns the test's browser context.
func (l *Live) Context() *browser.Context { return l.session.Context }

// Mask hides the secrets that the test knows of.
func (l *Live) Mask(text string) string { return l.secrets.Mask(text) }

func (l *Live) voice() failure.Voice { return failure.Voice{Secrets: &l.secrets} }

// MaskAll hides them in every string that the pointer leads to.
func (l *Live) MaskAll(pointer any) { l.secrets.MaskAll(pointer) }

// Secrets returns the values that Mask hides.
func (l *Live) Secrets() []string { return l.secrets.Values() }

// AddSecret makes a value one that Mask hides.
func (l *Live) AddSecret(value string) { l.secrets.Add(value) }

// LearnSecrets takes note of those in an address.
func (l *Live) LearnSecrets(address string) { l.noteCredentials(address) }

// Unique returns the value of ${unique}.
func (l *Live) Unique() string { return l.unique }

// Look waits for the page to come to rest, and returns it. The snapshot is not masked.
func (l *Live) Look(ctx context.Context) (*dom.Snapshot, error) {
	page, err := l.lookAtRest(ctx, false)
	if err != nil {
		return page, err
	}
	// A menu that fades in is not yet to be seen when an action could go on.
	if work, err := l.session.Tab.Work(ctx, browser.BeforeVerdict); err == nil && work.Pending() && !work.Binding &&
		l.wait(ctx, waiting{verdict: true, errorPage: true}, func(look) error { return nil }) == nil {
		page = l.seen
	}
	return page, nil
}

func (l *Live) lookAtRest(ctx context.Context, watch bool) (*dom.Snapshot, error) {
	if l.session.Context == nil {
		return nil, l.record.Failure
	}
	if _, open := l.session.Context.Dialog(); open {
		return nil, browser.ErrDialog
	}
	err := l.wait(ctx, waiting{rest: true, errorPage: true, watch: watch}, func(look) error { return nil })
	l.learnSession(ctx)
	l.readJournal()
	return l.seen, err
}

// Steps returns the events so far, with the effects that the last action has had up to the latest look.
func (l *Live) Steps() []result.Step {
	l.noteEffects()
	l.secrets.MaskAll(&l.record.Steps)
	return l.record.Steps
}

// TakeTrouble returns the signals and findings so far, and forgets them, so that a long stay does not reach their limits.
func (l *Live) TakeTrouble() ([]result.Signal, []result.Finding) {
	signals, findings := l.record.Signals, l.record.Findings
	l.record.Signals, l.record.Findings = nil, nil
	l.secrets.MaskAll(&signals)
	l.secrets.MaskAll(&findings)
	return signals, findings
}

// Scan adds the accessibility findings of the page as it was last seen.
func (l *Live) Scan(ctx context.Context) {
	if l.seen != nil && len(l.record.Steps) > 0 {
		(&stepRun{Live: l}).scan(ctx, l.seen, len(l.record.Steps)-1)
	}
}

// Finish runs the test's "After each" steps, waits for what is still under way, and closes the context.
func (l *Live) Finish(ctx context.Context) *result.Test {
	defer l.endMailTurn()
	if l.session.Context != nil {
		defer l.leaveContexts(ctx)
		if err := l.unexpectedStatus(""); err != nil {
			l.failLastStep(ctx, err)
		}
		if len(l.test.After) > 0 && ctx.Err() == nil && !l.record.BrowserFault {
			l.Settle(ctx)
			l.halt(ctx)
			l.inAfter = true
			l.Do(ctx, l.test.After...)
		}
		if l.record.Status == result.Passed && l.session.Started {
			l.session.Context.HoldDialogs(false)
			if err := l.comeToRest(ctx); err != nil {
				l.failLastStep(ctx, err)
			}
		}
		l.halt(ctx)
		l.learnSession(ctx)
		if l.closeAction(); len(l.record.Signals) > 0 {
			l.learnRecords(ctx)
		}
		l.keepTrace(ctx)
	}
	record := l.record
	record.DurationMs = (time.Since(record.StartedAt) - l.haltedFor).Milliseconds()
	audit.ReviewUnbooked(record, l.unbooked)
	l.secrets.MaskAll(record)
	l.maskSnapshots()
	record.Test = redact.TitleBy(&l.secrets, record.Test)
	l.judgeSignals()
	l.judgeRefusals()
	l.memorize()
	return record
}

// Abandon is Finish for one who wants no record. The context is kept warm, whatever steps have failed in it.
func (l *Live) Abandon(ctx context.Context) {
	defer l.endMailTurn()
	for _, each := range l.session.Contexts {
		each.Recycle(ctx)
	}
}

// leaveContexts keeps each context warm for another test, unless this one may have left it in a bad way.
func (l *Live) leaveContexts(ctx context.Context) {
	for _, each := range l.session.Contexts {
		if l.record.Status == result.Passed && l.runner.options.ChaosSeed == 0 {
			each.Recycle(ctx)
		} else {
			each.Close()
		}
	}
}

// comeToRest lets the last step's work end. A page that has closed its last tab is at rest.
func (l *Live) comeToRest(ctx context.Context) error {
	blind := len(l.provisional) == 0 && (l.action == nil || l.seen != l.action.before || l.seen != nil && l.seen.Partial)
	err := l.wait(ctx, waiting{rest: true, errorPage: true, blind: blind}, func(now look) error { return l.settle(now) })
	if errors.Is(err, act.ErrNoTab) {
		return nil
	}
	return err
}
