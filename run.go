package plainstep

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/explain"
	"github.com/plainstep/plainstep/internal/project"
	"github.com/plainstep/plainstep/internal/report"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/suite"
	"github.com/plainstep/plainstep/internal/testfile"
)

// Run runs the Markdown tests in files and folders as subtests, named FILE/TITLE, and returns when all have ended.
// The tests of a file run in parallel. Lock files are read, but never written. If baseURL is empty, each file's own counts.
func Run(t *testing.T, baseURL string, paths ...string) {
	t.Helper()
	Config{}.Run(t, baseURL, paths...)
}

// Run is the package's [Run] with these settings.
func (c Config) Run(t *testing.T, baseURL string, paths ...string) {
	t.Helper()
	p, err := c.open(baseURL, paths)
	if err != nil {
		fatal(t, err)
	}
	p.Tests = append(p.Tests, paths...) // Reusable steps may be in any of them.
	batch, err := p.Choose(project.Selection{Paths: paths, Filter: suite.Filter{Tags: c.Tags, SkipTags: c.SkipTags}})
	if err != nil {
		fatal(t, err)
	}
	engine, store, err := prepare(t, p, batch.URLs(p)...)
	if err != nil {
		fatal(t, batch.Masked(err))
	}
	options := p.SuiteOptions(engine, p.RunnerOptions(engine, nil).ForTests(batch.Tests))
	options.Store = store
	tests := batch.Tests
	for _, warning := range tests[0].Warnings {
		t.Log(warning)
	}
	for len(tests) > 0 {
		count := 1
		for count < len(tests) && tests[count].File == tests[0].File {
			count++
		}
		t.Run(filepath.Base(tests[0].File), func(t *testing.T) { runFile(t, options, tests[:count]) })
		tests = tests[count:]
	}
}

// runFile leaves "Before all" to the first test that starts, since go test -run may choose none.
func runFile(t *testing.T, options suite.Options, tests []*testfile.Test) {
	options.Fixture = suite.NewFixture(tests[0].Once)
	hooks := reportingTo(t, options, tests[0].File)
	t.Cleanup(func() {
		// The test's own context has ended by now.
		if err := options.Fixture.TearDown(context.WithoutCancel(t.Context()), hooks); err != nil {
			t.Errorf("plainstep: %v", err)
		}
	})
	for _, test := range tests {
		t.Run(test.Title, func(t *testing.T) {
			if !test.IsSerial() {
				t.Parallel()
			}
			if test.Skip == "" {
				if err := options.Fixture.SetUp(t.Context(), hooks); err != nil {
					t.Fatalf("plainstep: %v", err)
				}
			}
			runOne(t, options, test)
		})
	}
}

func runOne(t *testing.T, options suite.Options, test *testfile.Test) {
	run, err := suite.Run(t.Context(), []*testfile.Test{test}, reportingTo(t, options, test.File))
	if err != nil || len(run.All()) == 0 {
		t.Fatalf("plainstep: %v", cmp.Or(err, t.Context().Err()))
	}
	if excuse := run.All()[0].Last().Excuse(); excuse != "" {
		logAt(t, test.File, test.Line, report.Clean(excuse))
		t.SkipNow()
	}
}

// reportingTo returns options that log each step to t, and fail it for a failure.
func reportingTo(t *testing.T, options suite.Options, file string) suite.Options {
	options.OnStep = func(_ int, event result.Step) {
		if event.Status == result.Passed {
			logAt(t, cmp.Or(event.File, file), event.Line, passedLine(event))
		}
	}
	options.OnFinish = func(_ int, outcome result.Outcome) {
		record := outcome.Last()
		if record.Failure != nil {
			logAt(t, record.Failure.Place.File, record.Failure.Place.Line, failureText(record.Steps, record.Failure))
		}
		if why := explain.Outcome(outcome); why != nil {
			t.Logf("%s\n   Evidence: %s", report.HeadlineText(why), nearby(outcome.Tries[0].Dir))
		}
		if outcome.Failed() {
			t.Fail()
		}
	}
	return options
}

// logAt writes as t.Log does, with a place in a Markdown file instead of one in this package.
func logAt(t *testing.T, file string, line int, text string) {
	_, _ = fmt.Fprintf(t.Output(), "%s:%d: %s\n", file, line, strings.ReplaceAll(text, "\n", "\n    "))
}
