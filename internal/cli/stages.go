package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/plainstep/plainstep/internal/explore"
	"github.com/plainstep/plainstep/internal/report"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/testfile"
	"github.com/plainstep/plainstep/internal/workspace"
)

// stageCommands returns the stages of explore as commands of their own.
func stageCommands() []*cobra.Command {
	return []*cobra.Command{initCommand(), crawlCommand(), analyzeCommand(), generateCommand()}
}

// analysis opens the analysis that the arguments name, or else the newest.
func (f *exploreFlags) analysis(args []string) func() (*workspace.Workspace, error) {
	return func() (*workspace.Workspace, error) { return workspace.Open(f.root, append(args, "")[0]) }
}

func initCommand() *cobra.Command {
	var f exploreFlags
	cmd := &cobra.Command{
		Use: "init URL", Short: "Start an analysis of an app in a workspace", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			f.setup.URL = args[0]
			w, err := explore.Init(f.root, f.setup)
			if err == nil {
				say(cmd, "Started %s: %s", w.ID, w.Path(workspace.IndexFile))
				say(cmd, "Next: plainstep crawl --workspace %s", f.root)
			}
			return err
		},
	}
	f.registerWorkspace(cmd)
	f.registerSetup(cmd)
	return cmd
}

func crawlCommand() *cobra.Command {
	var f exploreFlags
	cmd := &cobra.Command{
		Use: "crawl [ANALYSIS]", Short: "Explore the app of an analysis without changing it, or go on with a crawl", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return f.with(cmd, f.analysis(args), func(e *explore.Explorer) error {
				found, err := e.Crawl(cmd.Context(), f.crawl)
				if err == nil {
					tellCrawl(cmd, e.Workspace, found)
				}
				return err
			})
		},
	}
	f.registerWorkspace(cmd)
	f.registerBrowser(cmd)
	f.registerGoal(cmd)
	registerLimits(cmd, &f.crawl.Limits)
	cmd.Flags().BoolVar(&f.crawl.Fresh, "fresh", false, "start over even if the last crawl was cut short")
	return cmd
}

func analyzeCommand() *cobra.Command {
	var f exploreFlags
	cmd := &cobra.Command{
		Use: "analyze [ANALYSIS]", Short: "Describe a crawled app and its flows", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			w, err := f.analysis(args)()
			if err != nil {
				return err
			}
			analysis, flows, err := (&explore.Explorer{Workspace: w}).Analyze()
			if err == nil {
				say(cmd, "%s", analysis.Summary)
				say(cmd, "%s: %s", report.Count(len(analysis.Problems), "problem"), w.Path(workspace.AnalysisFile))
				say(cmd, "%s: %s", report.Count(len(flows), "flow"), w.Path(workspace.FlowsFile))
			}
			return err
		},
	}
	f.registerWorkspace(cmd)
	return cmd
}

func generateCommand() *cobra.Command {
	var f exploreFlags
	cmd := &cobra.Command{
		Use: "generate [ANALYSIS]", Short: "Write and prove tests for the flows of an analysis", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return f.with(cmd, f.analysis(args), func(e *explore.Explorer) error {
				tests, err := e.Generate(cmd.Context(), f.generate)
				if err != nil || cmd.Context().Err() != nil {
					return err
				}
				return f.tellTests(cmd, e.Workspace, tests)
			})
		},
	}
	f.registerWorkspace(cmd)
	f.registerBrowser(cmd)
	f.registerGenerate(cmd)
	cmd.Flags().StringVar(&f.generate.Focus, "focus", "", "`WORDS` for the focused strategy (default: those of the analysis)")
	return cmd
}

// openWorkspace returns the paths to run: with --workspace, that is its tests.md.
func (s *runSettings) openWorkspace(paths []string) (_ []string, err error) {
	if s.workspaceDir == "" {
		return paths, nil
	} else if len(paths) > 0 {
		return nil, errors.New("--workspace runs the workspace's own tests, so it takes no paths")
	}
	if s.workspace, err = workspace.Open(s.workspaceDir, ""); err != nil {
		return nil, err
	}
	s.Evidence = "all"
	return []string{s.workspace.Path(workspace.TestsFile)}, nil
}

func (s *runSettings) reportToWorkspace(t *testfile.Test, outcome result.Outcome, note func(string)) {
	if s.workspace == nil {
		return
	}
	if _, err := s.workspace.SaveRun(t.ID, outcome.Last()); err != nil {
		note("The workspace did not get its report: " + err.Error())
	}
}
