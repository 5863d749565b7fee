package plainstep

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/project"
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
	batch, err := p.Choose(project.Selection{Paths: paths})
	if err != nil {
		fatal(t, err)
	}
	engine, store, err := prepare(t, p, batch.URLs(p)...)
	if err != nil {
		fatal(t, batch.Masked(err))
	}
	options := p.SuiteOptions(engine, p.RunnerOptions(engine, nil))
	options.Store = store
	tests := batch.Tests
	for len(tests) > 0 {
		count := 1
		for count < len(tests) && tests[count].File == tests[0].File {
			count++
		}
		t.Run(filepath.Base(tests[0].File), func(t *testing.T) {
			for _, test := range tests[:count] {
				t.Run(test.Title, func(t *testing.T) {
					t.Parallel()
					runOne(t, options, test)
				})
			}
		})
		tests = tests[count:]
	}
}

func runOne(t *testing.T, options suite.Options, test *testfile.Test) {
	options.OnStep = func(_ int, event result.Step) {
		if event.Status == result.Passed {
			logAt(t, cmp.Or(event.File, test.File), event.Line, passedLine(event))
		}
	}
	run, err := suite.Run(t.Context(), []*testfile.Test{test}, options)
	if err != nil || len(run.Outcomes) == 0 {
		t.Fatalf("plainstep: %v", cmp.Or(err, t.Context().Err()))
	}
	outcome := run.Outcomes[0]
	if record := outcome.Last(); !outcome.Passed() {
		logAt(t, record.Failure.Place.File, record.Failure.Place.Line, failureText(record.Steps, record.Failure))
		t.Fail()
	}
	logCause(t, outcome)
}

// logAt writes as t.Log does, with a place in a Markdown file instead of one in this package.
func logAt(t *testing.T, file string, line int, text string) {
	_, _ = fmt.Fprintf(t.Output(), "%s:%d: %s\n", file, line, strings.ReplaceAll(text, "\n", "\n    "))
}
