package runner

import (
	"context"
	"errors"
	"time"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/dom"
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

	context *browser.Context
	tab     *browser.Tab
	// visited holds the tabs that the test has been on, the latest last.
	visited []*browser.Tab
	// started says that the tab has left its blank page.
	started bool

	unique     string
	remembered map[string]string
	// seen is the latest look at the page, and earlier holds the page as it was before each action, the latest last.
	seen    *dom.Snapshot
	earlier []*dom.Snapshot
	// action is the last action, whose effects are still coming in.
	action *action
	// switched says that the last entry of earlier does not tell all that this tab showed, and forgotten the same of older ones.
	switched, forgotten bool
	// touched holds the elements that steps have used, and hiddenFields those that they typed a secret into.
	touched, hiddenFields map[dom.Ref]bool
	// touchedLabels holds how they were told, by which they are known again in a form that the server sends back.
	touchedLabels map[string]bool
	// healPending is a healed step whose effects wait on the answer to its dialog.
	healPending *current
	download    downloadState
	memory      memory
	// scanned holds the states of the page that have had their accessibility scan.
	scanned []string

	// Interactive keeps dialogs open after every action, since no later step is known, and lets steps follow a failure.
	Interactive bool
	// Stepwise keeps dialogs open in the same way, for a test that still ends at its first failure.
	Stepwise bool
	inAfter  bool
	stuck    bool
}

// Open gives a test its fresh context, and its session if it has one. If that fails, Failure says why.
// Finish must be called either way.
func (r *Runner) Open(ctx context.Context, b *browser.Browser, test *testfile.Test, try Try) *Live {
	l := &Live{
		runner: r, test: test, try: try, settings: r.settings(test),
		unique: uniqueWord(), remembered: map[string]string{}, touched: map[dom.Ref]bool{}, hiddenFields: map[dom.Ref]bool{},
		touchedLabels: map[string]bool{},
	}
	l.record = &result.Test{
		Test: test.Title, File: test.File, Status: result.Passed, Steps: []result.Step{}, Retry: try.Retry,
		Version: result.Version, Line: test.Line, Tags: test.Tags, BaseURL: l.settings.URL, StartedAt: time.Now().UTC(),
	}
	l.foreseeSecrets(test.Steps)
	l.foreseeSecrets(test.After)
	l.recall()
	err := l.openContext(ctx, b)
	if err == nil && test.Session != nil {
		err = l.resumeSession(ctx, b)
	}
	if err != nil {
		l.fail(ctx, err, diag.Place{File: test.File, Line: test.Line})
	}
	return l
}

// Do carries steps out in order, up to the first that fails, and reports whether all passed.
func (l *Live) Do(ctx context.Context, steps ...step.Step) bool {
	l.foreseeSecrets(steps)
	return l.doAll(ctx, steps, nil)
}

func (l *Live) doAll(ctx context.Context, steps []step.Step, origin *translation) bool {
	if l.context == nil {
		return false
	}
	for i := 0; i < len(steps); i++ {
		c := l.begin(steps[i], steps[i+1:], origin)
		passed := c.run(ctx)
		if i += c.absorbed; !passed {
			if !l.Interactive {
				l.skip(steps[i+1:])
			}
			return false
		}
	}
	return true
}

func (l *Live) skip(steps []step.Step) {
	for _, s := range steps {
		l.record.NotRun = append(l.record.NotRun, s.Text)
	}
}

// Failure returns the test's first failure, or the latest when it is Interactive.
func (l *Live) Failure() *diag.Diagnostic { return l.record.Failure }

// Tab returns the tab that steps act on.
func (l *Live) Tab() *browser.Tab { return l.tab }

// Context returns the test's browser context.
func (l *Live) Context() *browser.Context { return l.context }

// Mask hides the secrets that the test knows of.
func (l *Live) Mask(text string) string { return l.secrets.Mask(text) }

// MaskAll hides them in every string that the pointer leads to.
func (l *Live) MaskAll(pointer any) { l.secrets.MaskAll(pointer) }

// Secrets returns the values that Mask hides.
func (l *Live) Secrets() []string { return l.secrets.Values() }

// Unique returns the value of ${unique}.
func (l *Live) Unique() string { return l.unique }

// Look waits for the page to come to rest, and returns it. The snapshot is not masked.
func (l *Live) Look(ctx context.Context) (*dom.Snapshot, error) {
	if l.context == nil {
		return nil, l.record.Failure
	}
	if _, open := l.context.Dialog(); open {
		return nil, browser.ErrDialog
	}
	err := l.wait(ctx, waiting{rest: true, errorPage: true}, func(moment) error { return nil })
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
		(&current{Live: l}).scan(ctx, l.seen, len(l.record.Steps)-1)
	}
}

// Finish runs the test's "After each" steps, waits for what is still under way, and closes the context.
func (l *Live) Finish(ctx context.Context) *result.Test {
	if l.context != nil {
		defer l.context.Close()
		if len(l.test.After) > 0 && ctx.Err() == nil && !l.record.BrowserFault {
			l.inAfter = true
			l.Do(ctx, l.test.After...)
		}
		if l.record.Status == result.Passed && l.started {
			l.context.HoldDialogs(false)
			if err := l.comeToRest(ctx); err != nil {
				l.failLastStep(ctx, err)
			}
		}
		l.closeAction()
	}
	record := l.record
	record.DurationMs = time.Since(record.StartedAt).Milliseconds()
	l.secrets.MaskAll(record)
	l.judgeSignals()
	l.judgeRefusals()
	l.memorize()
	return record
}

// comeToRest lets the last step's work end. A page that has closed its last tab is at rest.
func (l *Live) comeToRest(ctx context.Context) error {
	err := l.wait(ctx, waiting{rest: true, errorPage: true, blind: l.action == nil || l.seen != l.action.before || l.seen != nil && l.seen.Partial}, func(moment) error { return nil })
	if errors.Is(err, errNoTab) {
		return nil
	}
	return err
}
