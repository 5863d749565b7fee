package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/spf13/cobra"

	"github.com/plainstep/plainstep/internal/config"
	"github.com/plainstep/plainstep/internal/project"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/suite"
	"github.com/plainstep/plainstep/internal/testfile"
	"github.com/plainstep/plainstep/internal/workspace"
)

const (
	browserUsage = "the `PATH` of the Chromium, Chrome or Edge to use (default: found on this machine)"
	maxRepeat    = 1000
	maxChaosSeed = 999_999
)

// runSettings is how to run tests: what the flags say, then what the project says, then the defaults.
type runSettings struct {
	*project.Project
	selection project.Selection
	verbose   bool
	// debugs stops at the first failure, with a prompt.
	debugs bool

	// workspace, if set, gets a report of each test. workspaceDir is its flag.
	workspace    *workspace.Workspace
	workspaceDir string
}

// runFlags holds the flags of run as they were typed.
type runFlags struct {
	projectFlags
	settings                         runSettings
	url, timeout, out, browser, grep string
	workers, retries, repeat, shard  string
	evidence, resolve, heal          string
	failOn                           []string
	a11y, chaos                      bool
	headed, noLock, frozen           bool
	updatePictures, watch            bool
	chaosSeed                        string
}

func (f *runFlags) register(cmd *cobra.Command) {
	f.projectFlags.register(cmd)
	flags, s := cmd.Flags(), &f.settings
	flags.StringVar(&f.url, "url", "", "the base `URL` (default: front matter, then "+config.FileName+")")
	flags.StringVar(&f.out, "out", "", "the `DIR` for results (default "+result.DefaultDir+")")
	flags.StringVar(&f.workers, "workers", "", "run `N` tests at once (default: two more than the cores)")
	flags.StringVar(&f.timeout, "timeout", "", "the `TIME` that one step may wait, as 1500ms or 5s (default 5s)")
	flags.StringVar(&f.retries, "retries", "", "try a failed test `N` more times")
	flags.StringVar(&f.repeat, "repeat", "", "run each test `N` times")
	flags.BoolVar(&s.selection.FailFast, "fail-fast", false, "start no further test once one has failed")
	flags.BoolVar(&s.selection.LastFailed, "last-failed", false, "run only the tests that have failed or were cut short, and have not passed since")
	flags.BoolVar(&f.watch, "watch", false, "keep the browser open, and run each test again when a save changes it")
	flags.BoolVar(&s.debugs, "debug", false, "stop at the first failure with the page open, and try steps there")
	flags.StringVar(&f.grep, "grep", "", "run only the tests whose file or title matches `REGEXP`, in any letter case")
	flags.StringSliceVar(&s.selection.Filter.Tags, "tag", nil, "run only the tests with this `TAG`; may be repeated")
	flags.StringSliceVar(&s.selection.Filter.SkipTags, "skip-tag", nil, "leave out the tests with this `TAG`; may be repeated")
	flags.StringVar(&f.shard, "shard", "", "run only share `I/N` of the tests")
	flags.BoolVar(&f.headed, "headed", false, "show the browser")
	flags.StringVar(&f.browser, "browser", "", browserUsage)
	flags.StringVar(&f.evidence, "evidence", "", "keep a screenshot and a snapshot of steps: `failure|all` (default failure)")
	flags.StringVar(&f.resolve, "resolve", "", "who matches descriptions to elements: `auto|model|text` (default auto)")
	flags.StringVar(&f.heal, "heal", "", "what a step does when its control has changed: `pass|fail|off` (default pass)")
	flags.BoolVar(&f.noLock, "no-lock", false, "neither read nor write lock files")
	flags.BoolVar(&f.frozen, "frozen", false, "read lock files, but never write them or call a model")
	flags.BoolVar(&f.updatePictures, "update-pictures", false, "write the pictures that are missing or differ, in place of comparing them")
	flags.BoolVar(&f.a11y, "a11y", false, "scan each distinct state of the page for accessibility faults")
	flags.StringSliceVar(&f.failOn, "fail-on", nil, "fail a test that has a finding of this `KIND`, or of this severity or above: low, medium, high")
	flags.BoolVar(&f.chaos, "chaos", false, "click in bursts, and wander off after typing; a burst may repeat a write, such as an order")
	flags.StringVar(&f.chaosSeed, "chaos-seed", "", "--chaos, with the same noise as the run that printed this `SEED`")
	flags.BoolVarP(&s.verbose, "verbose", "v", false, "show every step, and why its element was chosen")
	flags.StringVar(&s.workspaceDir, "workspace", "", "run the tests of the workspace in `DIR`, and write a report there for each")
	flags.StringSliceVar(&s.selection.IDs, "test", nil, "run only the workspace's test with this `ID`; may be repeated")
	cmd.MarkFlagsMutuallyExclusive("no-lock", "frozen")
	for _, name := range []string{"evidence", "resolve", "heal"} {
		_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(config.Choices(name), cobra.ShellCompDirectiveNoFileComp))
	}
}

// clash returns the error of two flags that can't be given together, or nil.
func clash(cmd *cobra.Command) error {
	for _, c := range [][3]string{
		{"watch", "debug", "both read what you type"},
		{"watch", "last-failed", "while it watches, Enter runs the failed tests"},
		{"watch", "update-pictures", "each save would replace the pictures unseen"},
		{"debug", "retries", "it stops at the first failure"},
		{"debug", "workers", "it runs one test at a time"},
		{"debug", "chaos", "the noise would go on at the prompt"}, {"debug", "chaos-seed", "the noise would go on at the prompt"},
		{"update-pictures", "chaos", "the noise would be in the pictures"}, {"update-pictures", "chaos-seed", "the noise would be in the pictures"},
		{"last-failed", "shard", "each shard keeps its own list, and that is what is run"},
	} {
		if cmd.Flags().Changed(c[0]) && cmd.Flags().Changed(c[1]) {
			return fmt.Errorf("--%s can't go with --%s: %s", c[0], c[1], c[2])
		}
	}
	return nil
}

// settle reads the settings and the flags. It returns what it has made of them even with an error.
func (f *runFlags) settle(cmd *cobra.Command, paths []string) (*runSettings, error) {
	p, wrongVars := f.open(paths)
	s, err := f.read(cmd, p)
	return s, errors.Join(wrongVars, err, clash(cmd))
}

// read checks every flag, and lays them over the project's settings.
func (f *runFlags) read(cmd *cobra.Command, p *project.Project) (*runSettings, error) {
	s := f.settings
	s.Project, p.Headed, p.Frozen, p.UpdatePictures = p, f.headed, f.frozen, f.updatePictures
	p.Out, p.Browser = cmp.Or(f.out, p.Out), cmp.Or(f.browser, p.Browser)
	if f.noLock {
		p.Locks = nil
	}
	var wrong []error
	given := func(name string, parse func() error) {
		if !cmd.Flags().Changed(name) {
			return
		}
		if err := parse(); err != nil {
			wrong = append(wrong, fmt.Errorf("--%s: %w", name, err))
		}
	}
	number := func(name, text string, into *int, least, most int) {
		given(name, func() (err error) { *into, err = config.Number("this", text, least, most); return err })
	}
	choice := func(name, text string, into *string) {
		*into = cmp.Or(*into, config.Choices(name)[0])
		given(name, func() (err error) { *into, err = config.Choice(name, text); return err })
	}
	given("url", func() (err error) { p.BaseURL, err = testfile.ParseURL(f.url); return err })
	given("timeout", func() (err error) { p.Timeout, err = testfile.ParseTimeout(f.timeout); return err })
	given("shard", func() (err error) { s.selection.Shard, err = suite.ParseShard(f.shard); return err })
	given("grep", func() (err error) { s.selection.Filter.Grep, err = project.Grep(f.grep); return err })
	number("workers", f.workers, &p.Workers, 1, config.MaxWorkers)
	number("retries", f.retries, &p.Retries, 0, config.MaxRetries)
	number("repeat", f.repeat, &s.selection.Repeat, 1, maxRepeat)
	if f.chaos {
		p.ChaosSeed = 1 + rand.IntN(maxChaosSeed) //nolint:gosec // A seed is no secret.
	}
	number("chaos-seed", f.chaosSeed, &p.ChaosSeed, 1, maxChaosSeed)
	given("a11y", func() error { p.A11y = f.a11y; return nil })
	given("fail-on", func() (err error) { p.FailOn, err = config.FailOn(f.failOn); return err })
	choice("evidence", f.evidence, &p.Evidence)
	choice("resolve", f.resolve, &p.Resolve)
	choice("heal", f.heal, &p.Heal)
	if p.Resolve == "model" && p.Model == "" {
		wrong = append(wrong, errors.New("--resolve model needs a model: name one with --model"))
	}
	return &s, errors.Join(wrong...)
}
