// Package draft is a live page whose steps come one line at a time, from a person or an agent, and become a test file.
package draft

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/redact"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/testfile"
	"github.com/plainstep/plainstep/internal/visit"
)

// Options says where a draft starts.
type Options struct {
	// URL is the first page. The default is the runner's.
	URL string
	// Login, if set, is run first, and the saved test refers to its file.
	Login *testfile.Test
	// Test, if set, is run in place of all that, and the draft is saved at its end.
	Test   *testfile.Test
	Runner runner.Options
	// Permit, if set, limits the files that are read when a saved test is checked.
	Permit func(path string) error
}

// Draft is a page, and the steps that have passed on it. One goroutine at a time may use it.
type Draft struct {
	live    *runner.Live
	options Options
	address string
	// lines begins with so many opening ones, which stay.
	lines   []line
	opening int
	// variables names the secrets that steps have used, by their values.
	variables map[string]string
	// seen is the page as it was last told of.
	seen View
	// saved holds what was written to each file, which may be replaced as long as it still holds that.
	saved map[string]string
	// original is the file of the test that the draft goes on from.
	original string
}

// line is a line of the draft, as it was typed.
type line struct {
	text string
	// files holds the paths that it names, relative to the working folder.
	files  []string
	checks bool
}

// Outcome is what one line did.
type Outcome struct {
	Steps []result.Step
	// Failure is nil if the whole line passed.
	Failure *diag.Diagnostic
}

// Open signs in and goes to the first page. Unless there is an error, the draft must be closed.
func Open(ctx context.Context, b *browser.Browser, options Options) (*Draft, error) {
	if options.Test != nil {
		return openAfter(ctx, b, options)
	}
	written := cmp.Or(options.URL, options.Runner.DefaultURL)
	if written == "" {
		return nil, errors.New("give the address of the page to open, or set url in plainstep.yaml")
	}
	if base, err := url.Parse(options.Runner.DefaultURL); err == nil && base.Host != "" && strings.HasPrefix(written, "/") {
		base.Path, base.RawPath, base.RawQuery, base.Fragment = "", "", "", ""
		written = base.String() + written
	}
	address, err := testfile.ParseURL(written)
	if err != nil {
		return nil, err
	}
	start, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	options.Runner.BaseURL, options.Runner.Locks = address, nil
	test := &testfile.Test{Title: "Draft"}
	if login := options.Login; login != nil {
		test.Settings, test.Vars, test.Session, test.Users = login.Settings, login.Vars, login.Session, login.Users
	}
	d := on(runner.New(options.Runner).Open(ctx, b, test, runner.Try{}), options, address)
	d.live.Interactive = true
	start.User = nil
	if err := d.arrive(ctx, start.String()); err != nil {
		d.Close()
		return nil, err
	}
	d.opening = len(d.lines)
	return d, nil
}

// At returns a draft on the page of a test that has stopped at its failure. The test closes that.
func At(halt runner.Halt) *Draft { return on(halt.Live, Options{Runner: halt.Options}, halt.Address) }

func on(live *runner.Live, options Options, address string) *Draft {
	return &Draft{live: live, options: options, address: address, variables: map[string]string{}, saved: map[string]string{}}
}

func (d *Draft) arrive(ctx context.Context, address string) error {
	if failure := d.live.Failure(); failure != nil {
		return failure
	}
	if login := d.options.Login; login != nil && !d.live.Do(ctx, login.Steps...) {
		failure := d.live.Failure()
		return fmt.Errorf("%w: %s:%d: %s", visit.ErrSignIn, failure.Place.File, failure.Place.Line, failure.Message)
	}
	if failure := d.Do(ctx, visit.GoTo(address, address)).Failure; failure != nil {
		return errors.New(strings.TrimSuffix(failure.Message+"; "+failure.Suggestion, "; "))
	}
	return nil
}

// Close discards the page.
func (d *Draft) Close() {
	over, cancel := context.WithCancel(context.Background())
	cancel()
	d.live.Finish(over)
}

// listMarker lets lines be pasted from a test file.
var listMarker = regexp.MustCompile(`^(\d+[.)]|[-*]( \[[ xX]\])?)\s+`)

// Do carries one line out. The steps of it that pass join the draft.
func (d *Draft) Do(ctx context.Context, text string) Outcome {
	text = listMarker.ReplaceAllString(strings.TrimSpace(text), "")
	steps, err := step.ParseWith(text, step.Options{FreeForm: d.options.Runner.Resolve.Adviser != nil})
	if mistake, ok := errors.AsType[*diag.Diagnostic](err); ok {
		redact.Mistake(mistake, text)
		d.live.MaskAll(mistake)
		return Outcome{Failure: mistake}
	}
	if len(d.lines) >= testfile.MaxSteps {
		return Outcome{Failure: &diag.Diagnostic{Message: fmt.Sprintf("a test has at most %d steps", testfile.MaxSteps), Suggestion: "save it, and start another"}}
	}
	before := len(d.live.Steps())
	passed := d.live.Do(ctx, steps...) && d.live.Settle(ctx)
	outcome := Outcome{Steps: d.live.Steps()[before:]}
	d.nameSecrets(steps, outcome.Steps)
	if passed {
		d.keep(text, steps)
		return outcome
	}
	outcome.Failure = d.live.Failure()
	for i, event := range outcome.Steps[:min(len(steps), len(outcome.Steps))] {
		if event.Status == result.Passed && event.From == "" {
			d.keep(steps[i].Text, steps[i:i+1])
		}
	}
	return outcome
}

func (d *Draft) keep(text string, steps []step.Step) {
	kept := line{text: text}
	for _, s := range steps {
		kept.checks = kept.checks || s.Verb.IsCheck()
		if file := s.File(); file != "" && !filepath.IsAbs(file) {
			kept.files = append(kept.files, file)
		}
	}
	d.lines = append(d.lines, kept)
}

// Undo drops the last line from the draft, and returns it. The page stays as it is, and so does the opening step.
func (d *Draft) Undo() (text string, ok bool) {
	if len(d.lines) <= d.opening {
		return "", false
	}
	last := d.lines[len(d.lines)-1]
	d.lines = d.lines[:len(d.lines)-1]
	return d.WithVariables(last.text), true
}

// Lines returns the draft, with a variable in the place of each secret.
func (d *Draft) Lines() (lines []string) {
	for _, each := range d.lines {
		lines = append(lines, d.WithVariables(each.text))
	}
	return lines
}

// Mask hides the secrets that the draft knows of.
func (d *Draft) Mask(text string) string { return d.live.Mask(text) }

// Screenshot returns a PNG of the page, with its secrets covered.
func (d *Draft) Screenshot(ctx context.Context) ([]byte, error) { return d.live.Screenshot(ctx) }

// Trouble returns the errors that the page has logged, thrown or been answered with since the last call.
func (d *Draft) Trouble() []result.Signal {
	signals, _ := d.live.TakeTrouble()
	return signals
}

// Tell returns the outcome in lines: each step's sentence and notes, and what went wrong.
func (o Outcome) Tell() (lines []string) {
	for _, event := range o.Steps {
		lines = append(lines, map[bool]string{true: "✓ ", false: "✗ "}[event.Status == result.Passed]+event.Sentence)
		for _, note := range event.Notes {
			lines = append(lines, "  "+note)
		}
	}
	if o.Failure == nil {
		return lines
	}
	lead := "  "
	if len(o.Steps) == 0 {
		lead = "✗ "
	}
	lines = append(lines, lead+o.Failure.Message)
	for _, note := range o.Failure.Notes {
		lines = append(lines, "  "+note)
	}
	if o.Failure.Suggestion != "" {
		lines = append(lines, "  "+o.Failure.Suggestion)
	}
	return lines
}
