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
		Use:     "run [PATH...]",
		Short:   "Run the tests in files or folders",
		Example: "  plainstep run shop.md --url http://localhost:3000\n  plainstep run tests --tag smoke --retries 1",
		RunE: func(cmd *cobra.Command, paths []string) error {
			p, wrongVars := flags.open(paths)
			s, err := flags.read(cmd, p)
			var batch *project.Batch
			if err = errors.Join(wrongVars, err); err == nil {
				batch, err = s.choose(paths)
			}
			if err != nil {
				project.Abandon(p.Out, err)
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
	terminal := report.NewTerminal(cmd.OutOrStdout(), len(batch.Tests)*max(batch.Repeat, 1), s.verbose)
	var engine *project.Engine
	start := func() (_ *project.Engine, err error) {
		engine, err = s.Start(cmd.Context(), terminal.Note, batch.URLs(s.Project)...)
		return engine, err
	}
	resume := stopCommands(cmd.OutOrStdout())
	defer resume()
	run, page, err := s.Run(cmd.Context(), batch, start, project.Observer{
		Note: terminal.Note,
		// The browser goes while the results are written. Closing the engine waits for it.
		OnEnd: func() { go engine.Browsers.Close() },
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
	defer engine.Close()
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
