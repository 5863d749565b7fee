package project

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/config"
	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/explore"
	"github.com/plainstep/plainstep/internal/history"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/redact"
	"github.com/plainstep/plainstep/internal/report"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/suite"
	"github.com/plainstep/plainstep/internal/testfile"
)

// Load reads the tests in paths, or the project's own if there are no paths. Its error may be Mistakes, with those of the settings.
func (p *Project) Load(paths ...string) ([]*testfile.Test, error) {
	options := testfile.Options{
		FreeForm: p.AsksModel(), Devices: browser.DeviceNames(), Suite: p.Tests, Permit: p.Permit,
		KnownVar: func(name string) bool { _, known := p.Lookup(name); return known },
	}
	// Reusable steps are looked for among the project's tests, unless those lie where the door may not read.
	if home := filepath.Dir(p.File); len(p.Tests) == 0 && p.File != "" && (p.Permit == nil || p.Permit(home) == nil) {
		options.Suite = []string{home}
	}
	paths = p.Roots(paths)
	tests, mistakes := testfile.Load(paths, options)
	redact.Titles(tests)
	if len(mistakes) > 0 && !options.FreeForm && p.Locks != nil {
		options.FreeForm = true
		tests, _ = testfile.Load(paths, options)
		if redact.Titles(tests); p.permitLocks(tests) == nil {
			mistakes = withoutTranslated(mistakes, tests, p.Locks)
		}
	}
	redact.Mistakes(mistakes...)
	if mistakes = slices.Concat(p.Mistakes, mistakes); len(mistakes) > 0 {
		return nil, Mistakes(mistakes)
	} else if len(tests) == 0 {
		return nil, fmt.Errorf("no test found in %s\nA test is a list of steps in a file whose name ends in .md or .feature. To see some, run: plainstep demo", strings.Join(paths, ", "))
	}
	return tests, p.permitLocks(tests)
}

// Roots returns the files and folders that paths stand for, which with none are the project's own.
func (p *Project) Roots(paths []string) []string {
	if len(paths) > 0 {
		return withoutLines(paths)
	} else if len(p.Tests) > 0 {
		return slices.Clone(p.Tests)
	}
	return []string{"."}
}

func (p *Project) permitLocks(tests []*testfile.Test) error {
	for _, test := range tests {
		if p.Permit != nil && p.Locks != nil {
			if err := p.Permit(lock.Path(test.File)); err != nil {
				return err
			}
		}
	}
	return nil
}

// LoadLogin reads the one test of a file whose steps sign in.
func (p *Project) LoadLogin(path string) (*testfile.Test, error) {
	tests, err := p.Load(path)
	if err != nil {
		return nil, err
	} else if len(tests) != 1 {
		return nil, fmt.Errorf("%s has %d tests, and a login file must have one", path, len(tests))
	} else if tests[0].Once != nil {
		return nil, fmt.Errorf(`%s is a login file, so it can't have "Before all" or "After all"`, path)
	}
	return tests[0], nil
}

// Selection says which tests to run, and how often. The zero value is each test of the project, once.
type Selection struct {
	// Paths holds files and folders. A file may have a line after a colon, which picks the test there.
	Paths []string
	// Titles holds what such a line has picked before, and goes on picking wherever it has moved.
	Titles map[string][]string
	// LastFailed takes only the tests that have failed or were cut short, and have not passed since.
	LastFailed bool
	// IDs picks among the tests of a workspace.
	IDs    []string
	Filter suite.Filter
	Shard  suite.Shard
	Repeat int
	// FailFast starts no further test once one has failed.
	FailFast bool
}

// Batch is the tests of one run.
type Batch struct {
	Selection
	Tests []*testfile.Test
	// whole holds the tests of all shards, and titles what each file holds, so that its lock can forget the rest.
	whole  []*testfile.Test
	titles map[string][]string
	// loaded holds every test of the files that were read.
	loaded []*testfile.Test
	// moves holds what became of the failing tests that are no longer where they were, and notes tell of the choice.
	moves map[history.Test][]history.Test
	notes []string
	// ended holds what has become of the tests in their run, by their ids there.
	ended map[int]result.Outcome
}

// Choose reads the tests, and returns those that are to run.
func (p *Project) Choose(s Selection) (*Batch, error) {
	if s.LastFailed {
		return p.chooseFailed(s)
	}
	return p.choose(s)
}

func (p *Project) choose(s Selection) (*Batch, error) {
	all, err := p.Load(s.Paths...)
	if err != nil {
		return nil, err
	}
	b := &Batch{Selection: s, titles: lockTitles(all), loaded: all}
	if all, err = b.atLines(all); err != nil {
		return nil, err
	}
	if all, err = explore.Pick(all, s.IDs); err != nil {
		return nil, err
	}
	if b.whole = s.Filter.Apply(all); len(b.whole) == 0 {
		return nil, fmt.Errorf("no test fits --grep, --tag and --skip-tag, out of %s", report.Count(len(all), "test"))
	}
	if b.Tests = s.Shard.Apply(b.whole); len(b.Tests) == 0 {
		return nil, fmt.Errorf("shard %d of %d has no test: there are more shards than the %s", s.Shard.Index, s.Shard.Total, report.Count(len(b.whole), "test"))
	}
	var mistakes Mistakes
	for _, t := range slices.Concat(b.Tests, testfile.HooksOf(b.Tests)) {
		reported := slices.ContainsFunc(mistakes, func(d *diag.Diagnostic) bool { return d.Place.File == t.File })
		if cmp.Or(p.BaseURL, t.URL, p.Defaults.URL) == "" && t.Skip == "" && needsBaseURL(t) && !reported {
			mistakes = append(mistakes, &diag.Diagnostic{
				Place:      diag.Place{File: t.File, Line: t.Line},
				Message:    fmt.Sprintf("there is no address for %q to start at", t.Title),
				Suggestion: `Give one with --url, or as "url:" in the front matter or in ` + config.FileName + ".",
			})
		}
	}
	if len(mistakes) > 0 {
		return nil, mistakes
	}
	return b, nil
}

// needsBaseURL says whether a test starts anywhere but at a full address of its own.
func needsBaseURL(t *testfile.Test) bool {
	at := slices.IndexFunc(t.Steps, func(s step.Step) bool { return s.Verb != step.Mock && s.Verb != step.Block })
	if at < 0 || t.Steps[at].Verb != step.Navigate && t.Steps[at].Verb != step.Send {
		return true
	}
	address := t.Readable(t.Steps[at].Value)
	return !strings.HasPrefix(address, "${") && (!strings.Contains(address, ":") || strings.HasPrefix(address, "/"))
}

// URLs returns the base URL of each test, where that is not the project's.
func (b *Batch) URLs(p *Project) (urls []string) {
	for _, t := range b.Tests {
		urls = append(urls, cmp.Or(p.BaseURL, t.URL))
	}
	return urls
}

// Masked hides the tests' own secrets in what an app said as it failed to start, such as the users that it seeded.
func (b *Batch) Masked(err error) error {
	if _, failed := errors.AsType[AppFault](err); failed {
		return AppFault{errors.New(redact.Secrets(slices.Concat(b.whole, testfile.HooksOf(b.whole))...).Mask(err.Error()))}
	}
	return err
}

// Grep matches a pattern, and also the same text taken literally, so that a title such as "Sign in (ana)" can be pasted.
func Grep(pattern string) (*regexp.Regexp, error) {
	if _, err := regexp.Compile(pattern); err != nil {
		return nil, err
	}
	return regexp.Compile("(?i)" + regexp.QuoteMeta(pattern) + "|" + pattern)
}
