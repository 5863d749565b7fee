package plainstep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/audit"
	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/explain"
	"github.com/plainstep/plainstep/internal/report"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/testfile"
)

// Page is one test's stay in the browser. Like t.Fatal, it belongs to the goroutine of the test that opened it.
type Page struct {
	t      testing.TB
	live   *runner.Live
	store  *result.Store
	failOn []string
	// failed says that a step has ended the test, and ended that the record has been written.
	failed, ended bool
}

// Open gives a test a fresh page, which starts at baseURL unless the first step goes elsewhere.
func Open(t testing.TB, baseURL string) *Page {
	t.Helper()
	return Config{}.Open(t, baseURL)
}

// Open is the package's [Open] with these settings.
func (c Config) Open(t testing.TB, baseURL string) *Page {
	t.Helper()
	settings, err := c.open(baseURL, nil)
	if err != nil {
		fatal(t, err)
	}
	engine, store, err := prepare(t, settings, settings.BaseURL)
	if err != nil {
		fatal(t, err)
	}
	b, err := engine.Browsers.Get(context.Background())
	if err != nil {
		fatal(t, err)
	}
	settings.Locks = nil
	at := caller()
	test := &testfile.Test{Title: cmp.Or(c.Title, t.Name()), File: at.File, Line: at.Line}
	p := &Page{t: t, store: store, failOn: settings.FailOn, live: runner.New(settings.RunnerOptions(engine, nil)).Open(t.Context(), b, test, runner.Try{})}
	p.live.Stepwise = true
	t.Cleanup(p.finish)
	if failure := p.live.Failure(); failure != nil {
		p.failed = true
		t.Fatalf("plainstep: %v", failure)
	}
	return p
}

// Do carries out steps in English, each written as a line of a test file is. An argument may hold several lines.
// Put a value that the test does not control into a step with [Quote].
func (p *Page) Do(lines ...string) {
	p.t.Helper()
	var steps []step.Step
	for line := range strings.Lines(strings.Join(lines, "\n")) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		parsed, err := step.Parse(line)
		if mistake, ok := errors.AsType[*diag.Diagnostic](err); ok {
			p.t.Fatalf("%s", p.live.Mask(strings.Join(details(mistake), "\n")))
		} else if err != nil {
			p.t.Fatalf("plainstep: %v", err)
		}
		steps = append(steps, parsed...)
	}
	if len(steps) == 0 {
		p.t.Fatalf("plainstep: Do was given no step")
	}
	p.run(steps...)
}

// Quote writes any text as a quoted value of an English step.
func Quote(text string) string { return step.Quote(text) }

// Goto opens an address, or a path on the base URL's origin.
func (p *Page) Goto(address string) {
	p.t.Helper()
	p.runBuilt(step.Step{Verb: step.Navigate, Value: address})
}

// ExpectPicture checks that the whole page looks like a picture that is stored beside the calling file.
// PLAINSTEP_UPDATE_PICTURES=1 writes it. To ignore parts of the page, use [Page.Do].
func (p *Page) ExpectPicture(name string) {
	p.t.Helper()
	p.runBuilt(step.Step{Verb: step.AssertPicture, Value: name})
}

// runBuilt runs a step whose payloads are Go values, in which ${ is only text.
func (p *Page) runBuilt(s step.Step) {
	p.t.Helper()
	s.Text = step.Narrate(s, step.Control{}, step.Control{})
	s.Value, s.Extra = step.Literal(s.Value), step.Literal(s.Extra)
	p.run(s)
}

func (p *Page) run(steps ...step.Step) {
	p.t.Helper()
	if p.ended {
		panic("plainstep: this page's test has ended")
	}
	at, told := caller(), len(p.live.Steps())
	for i := range steps {
		steps[i].Place = at
	}
	// The test's own context has ended by the time that its clean-up functions run, and they may use the page.
	passed := p.live.Do(context.WithoutCancel(p.t.Context()), steps...)
	events := p.live.Steps()
	for _, event := range events[told:] {
		if event.Status == result.Passed {
			p.t.Logf("%s", passedLine(event))
		}
	}
	if !passed {
		p.failed = true
		p.t.Fatalf("%s", failureText(events, p.live.Failure()))
	}
}

func (p *Page) finish() {
	p.t.Helper()
	p.ended = true
	record := p.live.Finish(context.Background())
	audit.Review(record)
	audit.Enforce(record, p.failOn)
	switch {
	case record.Status == result.Failed && !p.failed:
		p.t.Errorf("%s:%d: %s", record.Failure.Place.File, record.Failure.Place.Line, failureText(record.Steps, record.Failure))
	case record.Status == result.Passed && p.t.Failed():
		record.Status, record.Error = result.Failed, "the Go test failed outside any step"
	case record.Status == result.Passed && p.t.Skipped():
		record.Status = "skipped"
	}
	dir, err := p.store.Save(record, "")
	if err != nil {
		p.t.Errorf("plainstep: %v", err)
	}
	logCause(p.t, result.Outcome{Tries: []result.Try{{Test: record, Dir: dir}}})
}

// logCause tells the likely cause of a step that failed in any try, and where the evidence is.
func logCause(t testing.TB, outcome result.Outcome) {
	t.Helper()
	if first := outcome.Tries[0]; first.Failure != nil {
		t.Logf("%s\n   Evidence: %s", report.HeadlineText(explain.Outcome(outcome)), nearby(first.Dir))
	}
}

func passedLine(event result.Step) string {
	return report.Clean(strings.Join(append([]string{"✓ " + event.Sentence}, event.Notes...), "; "))
}

func failureText(events []result.Step, failure *diag.Diagnostic) string {
	lines := details(failure)
	for _, event := range events {
		if event.Status == result.Failed {
			lines = append([]string{report.Clean("✗ " + event.Sentence)}, lines...)
			break
		}
	}
	return strings.Join(lines, "\n")
}

func details(d *diag.Diagnostic) (lines []string) {
	for _, line := range append(append([]string{d.Message}, d.Notes...), d.Suggestion) {
		if line != "" {
			lines = append(lines, report.Clean(line))
		}
	}
	return lines
}

// caller returns the nearest place on the stack that is outside this package.
func caller() diag.Place {
	own := fmt.Sprint(reflect.TypeFor[Page]().PkgPath(), ".")
	counters := make([]uintptr, 16)
	frames := runtime.CallersFrames(counters[:runtime.Callers(2, counters)])
	for {
		frame, more := frames.Next()
		if !more || !strings.HasPrefix(frame.Function, own) {
			return diag.Place{File: nearby(frame.File), Line: frame.Line}
		}
	}
}

// nearby makes a path relative to the package under test. A build with -trimpath leaves only the file's name to go by.
func nearby(path string) string {
	if dir, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(dir, path); err == nil {
			return relative
		}
	}
	return filepath.Base(path)
}
