package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plainstep/plainstep/internal/crawl"
	"github.com/plainstep/plainstep/internal/explore"
	"github.com/plainstep/plainstep/internal/report"
	"github.com/plainstep/plainstep/internal/visit"
	"github.com/plainstep/plainstep/internal/workspace"
)

// exploreFlags holds the flags of explore and of its stages.
type exploreFlags struct {
	projectFlags
	root, browser string
	headed        bool
	setup         explore.Setup
	crawl         explore.CrawlOptions
	generate      explore.GenerateOptions
	keep          string
}

func (f *exploreFlags) registerWorkspace(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.root, "workspace", explore.DefaultRoot, "the `DIR` that holds the analyses, or one of them")
}

func (f *exploreFlags) registerBrowser(cmd *cobra.Command) {
	f.register(cmd)
	cmd.Flags().StringVar(&f.browser, "browser", "", browserUsage)
	cmd.Flags().BoolVar(&f.headed, "headed", false, "show the browser")
}

func (f *exploreFlags) registerSetup(cmd *cobra.Command) {
	flags, s := cmd.Flags(), &f.setup
	flags.StringVar(&s.Login, "login", "", "a test `FILE` whose steps sign in")
	flags.BoolVar(&s.Write, "write", false, "let tests create records, and edit and delete those")
	flags.StringVar(&s.Focus, "focus", "", "`WORDS` for what to look at first")
	flags.StringArrayVar(&s.Domains, "allow-domain", nil, "a further `DOMAIN` that may be visited; may be repeated")
	registerLimits(cmd, &s.Limits)
}

func registerLimits(cmd *cobra.Command, limits *workspace.Limits) {
	cmd.Flags().IntVar(&limits.MaxSteps, "max-steps", 0, "crawl for at most `N` actions (default 200)")
	cmd.Flags().IntVar(&limits.MaxPages, "max-pages", 0, "keep at most `N` pages (default 50)")
	cmd.Flags().Float64Var(&limits.MaxMinutes, "max-minutes", 0, "end within `N` minutes (default 15)")
}

func (f *exploreFlags) registerGoal(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.crawl.Goal, "goal", "", "what the crawl should try to reach, as `TEXT`")
}

func (f *exploreFlags) registerGenerate(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.generate.Strategy, "strategy", "", "which tests to make: `"+strings.Join(explore.Strategies(), "|")+"` (default comprehensive)")
	flags.StringSliceVar(&f.generate.Categories, "category", nil, "make only these: `"+strings.Join(explore.Categories(), ",")+"`")
	flags.StringVar(&f.keep, "keep", "", "also write the tests as ordinary test files in `DIR`")
}

func exploreCommand() *cobra.Command {
	var f exploreFlags
	cmd := &cobra.Command{
		Use:     "explore URL",
		Short:   "Crawl an app, and write and prove tests for it",
		Long:    "Crawl an app, and write and prove tests for it. Without --write, nothing in the app is changed.\nAfter an interruption, the same command goes on where it was.",
		Example: "  plainstep explore http://localhost:3000 --login login.md --write --keep tests",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			f.setup.URL = args[0]
			if err := f.generate.Check(); err != nil {
				return err
			}
			return f.with(cmd, func() (*workspace.Workspace, error) { return explore.Resume(f.root, f.setup) }, func(e *explore.Explorer) error {
				out, err := e.All(cmd.Context(), f.crawl.Goal, f.generate)
				if err != nil {
					return err
				}
				say(cmd, "")
				tellCrawl(cmd, e.Workspace, out.Crawl)
				say(cmd, "Analysis: %s", e.Workspace.Path(workspace.AnalysisFile))
				return f.tellTests(cmd, e.Workspace, out.Tests)
			})
		},
	}
	for _, register := range []func(*cobra.Command){f.registerWorkspace, f.registerBrowser, f.registerSetup, f.registerGoal, f.registerGenerate} {
		register(cmd)
	}
	return cmd
}

// with carries a stage out on a workspace, in a browser.
func (f *exploreFlags) with(cmd *cobra.Command, open func() (*workspace.Workspace, error), stage func(*explore.Explorer) error) error {
	p, err := f.open(nil)
	if err != nil {
		return err
	}
	p.Browser, p.Headed = cmp.Or(f.browser, p.Browser), f.headed
	if err = p.Sound(); f.setup.Login != "" {
		_, err = p.Load(f.setup.Login)
	}
	if err != nil {
		return err
	}
	w, err := open()
	if err != nil {
		return err
	}
	index, err := w.Index()
	if err != nil {
		return err
	}
	note := func(text string) { say(cmd, "%s", text) }
	engine, err := p.Start(cmd.Context(), note, index.URL)
	if err != nil {
		return err
	}
	defer engine.Close()
	explorer := p.Explorer(engine, w, note)
	explorer.OnProgress = func(news explore.Progress) {
		if news.Total > 0 {
			say(cmd, "[%d/%d] %s", news.Done, news.Total, news.Message)
		} else {
			say(cmd, "[%d] %s", news.Done, news.Message)
		}
	}
	err = stage(explorer)
	if adviser := explorer.Runner.Resolve.Adviser; adviser != nil {
		say(cmd, "%s", report.Usage(adviser.Usage()))
	}
	if cmd.Context().Err() != nil {
		say(cmd, "Stopped. What was done is in %s; the same command goes on from there.", w.Dir)
		return &exit{status: exitInterrupted}
	}
	if errors.Is(err, visit.ErrSignIn) || errors.Is(err, crawl.ErrUnreachable) {
		return &exit{status: exitFailed, cause: err}
	}
	return err
}

func tellCrawl(cmd *cobra.Command, w *workspace.Workspace, found *workspace.Crawl) {
	limit := map[bool]string{true: ", until a limit was reached"}[found.Status == workspace.LimitsReached]
	say(cmd, "Crawled %s in %s%s: %s", report.Count(len(found.Pages), "page"), report.Count(found.Budget.StepsUsed, "step"), limit, w.Path(workspace.CrawlFile(found.CrawlID)))
}

func (f *exploreFlags) tellTests(cmd *cobra.Command, w *workspace.Workspace, tests *workspace.Tests) error {
	if len(tests.Tests) == 0 {
		return &exit{status: exitFailed, cause: fmt.Errorf("no test could be proven; the reasons are in %s", w.Path(workspace.TestsFile))}
	}
	say(cmd, "Proved %s and dropped %d. They use %d of the %d kinds of form, link and button that were seen; the rest are listed with their reasons: %s",
		report.Count(len(tests.Tests), "test"), len(tests.Dropped), tests.Coverage.Tested(), tests.Coverage.ControlsSeen, w.Path(workspace.TestsFile))
	if index, err := w.Index(); err == nil && !index.Write {
		say(cmd, "Nothing in the app was changed. For tests that create, edit and delete records of their own, explore with --write.")
	}
	if f.keep == "" {
		return nil
	}
	paths, err := w.Keep(f.keep)
	say(cmd, "Kept as: %s", strings.Join(paths, ", "))
	return err
}
