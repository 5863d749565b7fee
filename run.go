package plainstep

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/report"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/runner"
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
	options, err := c.runnerOptions(baseURL)
	if err != nil {
		t.Fatalf("plainstep: %v", err)
	}
	options.Locks, options.Frozen = lock.NewStore(), true
	engine, tests := runner.New(options), c.load(t, paths)
	for len(tests) > 0 {
		count := 1
		for count < len(tests) && tests[count].File == tests[0].File {
			count++
		}
		t.Run(filepath.Base(tests[0].File), func(t *testing.T) {
			for _, test := range tests[:count] {
				t.Run(test.Title, func(t *testing.T) {
					t.Parallel()
					c.runOne(t, engine, test)
				})
			}
		})
		tests = tests[count:]
	}
}

func (c Config) load(t *testing.T, paths []string) []*testfile.Test {
	t.Helper()
	tests, mistakes := testfile.Load(paths, testfile.Options{Devices: browser.DeviceNames(), Suite: paths, KnownVar: func(name string) bool {
		_, given := c.Vars[name]
		_, inherited := os.LookupEnv(name)
		return given || inherited
	}})
	if len(mistakes) > 0 {
		var text strings.Builder
		report.Mistakes(&text, mistakes)
		t.Fatalf("\n%s", text.String())
	} else if len(tests) == 0 {
		t.Fatalf("plainstep: no test found in %q", paths)
	}
	return tests
}

func (c Config) runOne(t *testing.T, engine *runner.Runner, test *testfile.Test) {
	b, store, err := c.prepare()
	if err != nil {
		t.Fatalf("plainstep: %v", err)
	}
	record := engine.Run(t.Context(), b, test, runner.Try{OnStep: func(event result.Step) {
		if event.Status == result.Passed {
			logAt(t, cmp.Or(event.File, test.File), event.Line, passedLine(event))
		}
	}})
	if failure := record.Failure; record.Status != result.Passed {
		logAt(t, failure.Place.File, failure.Place.Line, failureText(record.Steps, failure))
		t.Fail()
	}
	conclude(t, store, record)
}

// logAt writes as t.Log does, with a place in a Markdown file instead of one in this package.
func logAt(t *testing.T, file string, line int, text string) {
	_, _ = fmt.Fprintf(t.Output(), "%s:%d: %s\n", file, line, strings.ReplaceAll(text, "\n", "\n    "))
}
