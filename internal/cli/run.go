package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/plainstep/plainstep/internal/project"
	"github.com/plainstep/plainstep/internal/report"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/suite"
	"github.com/plainstep/plainstep/internal/testfile"
)

func runCommand() *cobra.Command {
	var flags runFlags
	cmd := &cobra.Command{
		Use:     "run [PATH | FILE:LINE]...",
		Short:   "Run the tests in files or folders",
		Example: "  plainstep run shop.md --url http://localhost:3000\n  plainstep run tests --tag smoke --retries 1\n  plainstep run shop.md:12 --debug",
		RunE: func(cmd *cobra.Command, paths []string) error {
			s, err := flags.settle(cmd, paths)
			var batch *project.Batch
			if err == nil && flags.watch {
				return flags.watchFiles(cmd, paths)
			} else if err == nil {
				batch, err = s.choose(paths)
			}
			if err != nil {
				if !errors.Is(err, project.ErrNothingFailed) {
					project.Abandon(s.Out, err)
				}
				return err
			}
			run, page, err := s.run(cmd, batch)
			if err != nil {
				return err
			}
			say(cmd, "Report: %s", page)
			return verdict(run)
		},
	}
	flags.register(cmd)
	return cmd
}

func (s *runSettings) choose(paths []string) (_ *project.Batch, err error) {
	if s.selection.Paths, err = s.openWorkspace(paths); err != nil {
		return nil, err
	}
	return s.Choose(s.selection)
}

// run shows a run on the terminal, and returns it with the path of its report.
func (s *runSettings) run(cmd *cobra.Command, batch *project.Batch) (*result.Run, string, error) {
	var engine project.Warm
	defer engine.Close()
	// The browser goes while the results are written. Closing the engine waits for it.
	return s.runOn(cmd, batch, &engine, batch.URLs(s.Project), engine.EndBrowser)
}

// runOn is run on an engine for these base URLs. onEnd, if set, is called once the last test has ended.
func (s *runSettings) runOn(cmd *cobra.Command, batch *project.Batch, engine *project.Warm, urls []string, onEnd func()) (*result.Run, string, error) {
	ctx, terminal := cmd.Context(), report.NewTerminal(cmd.OutOrStdout(), len(batch.Tests)*max(batch.Repeat, 1), s.verbose)
	if s.debugs {
		var stop func()
		ctx, stop = s.debugging(cmd, batch, terminal)
		defer stop()
	}
	start := func() (*project.Engine, error) { return engine.For(ctx, s.Project, terminal.Note, urls...) }
	resume := stopCommands(cmd.OutOrStdout())
	defer resume()
	run, page, err := s.Run(ctx, batch, start, project.Observer{
		Note: terminal.Note, OnEnd: onEnd,
		Hooks: suite.Hooks{
			OnStart: func(id int, t *testfile.Test) { terminal.Start(id, t.Title) },
			OnStep:  terminal.Step,
			OnFinish: func(id int, o result.Outcome) {
				terminal.Finish(id, o)
				if o.Last().Hook == "" {
					s.reportToWorkspace(batch.Tests[id%len(batch.Tests)], o, terminal.Note)
				}
			},
		},
	})
	if run == nil {
		return nil, "", err
	}
	terminal.Summary(run)
	resume()
	tellActions(cmd, run)
	if err == nil && run.Interrupted {
		err = &exit{status: exitInterrupted}
	}
	return run, page, err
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
