package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/plainstep/plainstep/internal/config"
	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/explain"
	"github.com/plainstep/plainstep/internal/explore"
	"github.com/plainstep/plainstep/internal/report"
	"github.com/plainstep/plainstep/internal/resolve"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/suite"
	"github.com/plainstep/plainstep/internal/testfile"
)

func runCommand() *cobra.Command {
	var flags runFlags
	cmd := &cobra.Command{
		Use:     "run [PATH...]",
		Short:   "Run the tests in files or folders",
		Example: "  plainstep run shop.md --url http://localhost:3000\n  plainstep run tests --tag smoke --retries 1",
		RunE: func(cmd *cobra.Command, paths []string) error {
			p, err := flags.open(paths)
			if err != nil {
				return err
			}
			s, err := flags.read(cmd, p)
			if err != nil {
				return err
			}
			if paths, err = s.openWorkspace(paths); err != nil {
				return err
			}
			tests, err := s.choose(cmd, paths)
			if err != nil {
				return err
			}
			run, err := s.run(cmd, tests)
			if err != nil {
				return err
			}
			say(cmd, "Report: %s", s.report)
			return verdict(run)
		},
	}
	flags.register(cmd)
	return cmd
}

// choose reads the tests, and returns those that are to run.
func (s *runSettings) choose(cmd *cobra.Command, paths []string) ([]*testfile.Test, error) {
	all, err := s.tests(cmd, paths, s.asksModel())
	if err != nil {
		return nil, err
	}
	s.titles = lockTitles(all)
	if all, err = explore.Pick(all, s.testIDs); err != nil {
		return nil, err
	}
	chosen := s.filter.Apply(all)
	if len(chosen) == 0 {
		return nil, fmt.Errorf("no test fits --grep and --tag, out of %s", report.Count(len(all), "test"))
	}
	share := s.shard.Apply(chosen)
	if len(share) == 0 {
		return nil, fmt.Errorf("shard %d of %d has no test: there are more shards than the %s", s.shard.Index, s.shard.Total, report.Count(len(chosen), "test"))
	}
	var mistakes []*diag.Diagnostic
	for _, t := range share {
		reported := slices.ContainsFunc(mistakes, func(d *diag.Diagnostic) bool { return d.Place.File == t.File })
		if cmp.Or(s.url, t.URL, s.Defaults.URL) == "" && needsBaseURL(t) && !reported {
			mistakes = append(mistakes, &diag.Diagnostic{
				Place:      diag.Place{File: t.File, Line: t.Line},
				Message:    fmt.Sprintf("there is no address for %q to start at", t.Title),
				Suggestion: `Give one with --url, or as "url:" in the front matter or in ` + config.FileName + ".",
			})
		}
	}
	if len(mistakes) > 0 {
		return nil, refuse(cmd, mistakes)
	}
	return share, nil
}

// needsBaseURL says whether a test starts anywhere but at a full address of its own.
func needsBaseURL(t *testfile.Test) bool {
	at := slices.IndexFunc(t.Steps, func(s step.Step) bool { return s.Verb != step.Mock && s.Verb != step.Block })
	if at < 0 || t.Steps[at].Verb != step.Navigate && t.Steps[at].Verb != step.Send {
		return true
	}
	address := t.Steps[at].Value
	return !strings.HasPrefix(address, "${") && (!strings.Contains(address, ":") || strings.HasPrefix(address, "/"))
}

// run runs the tests, reports them as they end, and stores their results.
func (s *runSettings) run(cmd *cobra.Command, tests []*testfile.Test) (*result.Run, error) {
	ctx := cmd.Context()
	terminal := report.NewTerminal(cmd.OutOrStdout(), len(tests)*max(s.repeat, 1), s.verbose)
	engine, err := s.startFor(cmd, tests, terminal.Note)
	if err != nil {
		return nil, err
	}
	defer engine.close()
	options := engine.options
	// The earlier results go only now that there is a browser to make new ones.
	store, err := result.Open(s.Out)
	if err != nil {
		return nil, machineFault(err)
	}
	defer store.Close()

	// Git may be slow in a large repository, so it works while the tests run.
	commit := sync.OnceValue(func() string { return currentCommit(ctx) })
	go commit()
	resume := stopCommands(cmd.OutOrStdout())
	defer resume()
	run, fault := suite.Run(ctx, tests, suite.Options{
		Runner:   runner.New(options),
		Browsers: engine.browsers,
		Store:    store,
		Workers:  s.Workers,
		Retries:  s.Retries,
		Repeat:   s.repeat,
		FailFast: s.failFast,
		FailOn:   s.FailOn,
		Expected: expectedTimes(store.Dir()),
		OnStart:  func(id int, t *testfile.Test) { terminal.Start(id, t.Title) },
		OnStep:   terminal.Step,
		OnFinish: func(id int, o result.Outcome) {
			terminal.Finish(id, o)
			s.reportToWorkspace(tests[id%len(tests)], o, terminal.Note)
		},
	})
	// The browser goes while the results are written. The deferred close waits for it.
	go engine.browsers.Close()
	if s.locks != nil {
		run.Notes = append(run.Notes, s.locks.Save(func(file string) []string { return s.titles[file] })...)
	}
	if adviser := options.Resolve.Adviser; adviser != nil {
		run.Notes = append(run.Notes, describeUsage(adviser.Usage()))
	}
	if s.chaosSeed != 0 {
		run.Notes = append(run.Notes, fmt.Sprintf("Chaos mode was on. To make the same noise again: --chaos-seed %d", s.chaosSeed))
	}
	remember(store.Dir(), run, commit())
	explain.Run(run)
	terminal.Summary(run)
	resume()
	s.report, err = publish(cmd, store, run)
	if fault = cmp.Or(fault, err); fault != nil {
		return nil, machineFault(fault)
	}
	if run.Interrupted {
		return nil, &exit{status: exitInterrupted}
	}
	return run, nil
}

// startFor starts the engine for these tests, with the flags of run laid over the project's settings.
func (s *runSettings) startFor(cmd *cobra.Command, tests []*testfile.Test, note func(string)) (*engine, error) {
	var urls []string
	for _, t := range tests {
		urls = append(urls, cmp.Or(s.url, t.URL))
	}
	if !s.asksModel() {
		s.Model = ""
	}
	e, err := s.start(cmd, s.headed, note, urls...)
	if err != nil {
		return nil, err
	}
	o := &e.options
	o.BaseURL, o.Timeout, o.Frozen, o.A11y, o.ChaosSeed = s.url, s.timeout, s.frozen, s.scansAccessibility(), s.chaosSeed
	o.EvidenceAll = s.Evidence == "all" || s.workspace != nil
	return e, nil
}

func (s *runSettings) asksModel() bool {
	return s.Model != "" && resolve.Mode(s.Resolve) != resolve.TextOnly && !s.frozen
}

// verdict turns a finished run into the command's exit status.
func verdict(run *result.Run) error {
	if slices.ContainsFunc(run.Outcomes, func(o result.Outcome) bool { return !o.Passed() && o.Last().BrowserFault }) {
		return machineFault(errors.New("the browser failed during the run, so not every result says something about the app"))
	}
	if run.Counts().Failed > 0 {
		return &exit{status: exitFailed}
	}
	return nil
}
