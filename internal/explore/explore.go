// Package explore is the five stages that lead from an address to proven tests, over a workspace: init, crawl,
// analyze, generate and run. The command line, the MCP server and the dashboard all use it.
package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/crawl"
	"github.com/plainstep/plainstep/internal/generate"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/suite"
	"github.com/plainstep/plainstep/internal/testfile"
	"github.com/plainstep/plainstep/internal/visit"
	"github.com/plainstep/plainstep/internal/workspace"
)

// DefaultRoot is the folder that holds the analyses unless another is named.
const DefaultRoot = "plainstep-workspace"

// The shares of the time limit by which the crawl, and all the rest, must have ended.
const (
	crawlShare = 0.25
	wholeShare = 0.98
)

// A move of the crawl that takes longer than this is not worth waiting for.
const crawlTimeout = 3 * time.Second

// Setup is what a new analysis is told.
type Setup struct {
	URL   string
	Focus string
	// Login is the path of a test file whose steps sign in.
	Login string
	// Write lets tests create records, and edit and delete those.
	Write bool
	// Domains are allowed besides the URL's own.
	Domains []string
	// Limits takes the default for each field that is zero.
	Limits workspace.Limits
}

func (s Setup) index() (workspace.Index, error) {
	address, err := testfile.ParseURL(s.URL)
	if err != nil {
		return workspace.Index{}, err
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return workspace.Index{}, errors.New("only an http or https address can be explored")
	}
	if parsed.User != nil {
		return workspace.Index{}, errors.New("the address holds a password, which would be stored in the workspace; set basic-auth in plainstep.yaml instead")
	}
	if l := s.Limits; l.MaxSteps < 0 || l.MaxPages < 0 || l.MaxMinutes < 0 {
		return workspace.Index{}, errors.New("a limit cannot be less than zero")
	}
	return workspace.Index{
		URL: address, Focus: s.Focus, Login: s.Login, Write: s.Write, AllowedDomains: append([]string{parsed.Host}, s.Domains...),
		Limits: workspace.Limits{MaxSteps: cmp.Or(s.Limits.MaxSteps, 200), MaxPages: cmp.Or(s.Limits.MaxPages, 50), MaxMinutes: cmp.Or(s.Limits.MaxMinutes, 15)},
	}, nil
}

// Init starts an analysis under root.
func Init(root string, setup Setup) (*workspace.Workspace, error) {
	index, err := setup.index()
	if err != nil {
		return nil, err
	}
	return workspace.Create(root, index)
}

// Resume returns the newest analysis under root if it is of the same app and was cut short, with its settings brought
// up to date. Otherwise it starts a new one.
func Resume(root string, setup Setup) (*workspace.Workspace, error) {
	wanted, err := setup.index()
	if err != nil {
		return nil, err
	}
	w, err := workspace.Open(root, "")
	if errors.Is(err, workspace.ErrNone) {
		return workspace.Create(root, wanted)
	} else if err != nil {
		return nil, err
	}
	old, err := w.Index()
	if err != nil {
		return nil, err
	}
	// The tests of an analysis that might write would be run again by one that must not.
	if old.URL != wanted.URL || old.Status == workspace.Completed || old.Write && !wanted.Write {
		return workspace.Create(root, wanted)
	}
	return w, w.Update(func(index *workspace.Index) error {
		index.Focus, index.Write, index.AllowedDomains, index.Limits, index.Login = wanted.Focus, wanted.Write, wanted.AllowedDomains, wanted.Limits, w.Relative(wanted.Login)
		return nil
	})
}

// Progress is a piece of news from a stage.
type Progress struct {
	Message string
	// Done counts the stage's steps or tests so far, and Total is their limit, if there is one.
	Done, Total int
}

// Explorer carries the stages out.
type Explorer struct {
	Workspace *workspace.Workspace
	Browsers  *suite.Browsers
	// Runner holds the settings of every visit and run, a model among them.
	Runner runner.Options
	// Load reads test files, the login file among them.
	Load    func(path string) ([]*testfile.Test, error)
	Workers int
	// Retries and FailOn are for Run.
	Retries int
	FailOn  []string
	// OnProgress, if set, is called by one goroutine at a time.
	OnProgress func(Progress)

	// withoutReports has Run store nothing of the tests that pass.
	withoutReports bool
	// leftOut holds the steps of the login file that Run does without.
	leftOut []step.Step
}

func (e *Explorer) tell(done, total int, format string, values ...any) {
	if e.OnProgress != nil {
		e.OnProgress(Progress{fmt.Sprintf(format, values...), done, total})
	}
}

func (e *Explorer) app() (visit.App, *workspace.Index, error) {
	index, err := e.Workspace.Index()
	if err != nil {
		return visit.App{}, nil, err
	}
	app := visit.App{URL: index.URL, Domains: index.AllowedDomains, Options: e.Runner, Browser: e.Browsers.Get}
	if path := e.Workspace.LoginFile(index); path != "" {
		tests, err := e.Load(path)
		if err != nil {
			return app, nil, err
		} else if len(tests) != 1 {
			return app, nil, fmt.Errorf("%s has %d tests, and a login file must have one", path, len(tests))
		}
		app.Login = tests[0]
	}
	return app, index, nil
}

// CrawlOptions steers one crawl.
type CrawlOptions struct {
	Goal string
	// Fresh starts over even if the last crawl was cut short.
	Fresh bool
	// Limits overrides those of the analysis, field by field.
	Limits workspace.Limits
}

// Crawl explores the app, or goes on with a crawl that was cut short. It changes nothing in the app.
func (e *Explorer) Crawl(ctx context.Context, o CrawlOptions) (*workspace.Crawl, error) {
	app, index, err := e.app()
	if err != nil {
		return nil, err
	}
	claim, err := e.Workspace.ClaimCrawl(o.Goal, o.Fresh)
	if err != nil {
		return nil, err
	}
	defer claim.Release()
	own := index.Limits
	limits := workspace.Limits{
		MaxSteps: cmp.Or(o.Limits.MaxSteps, own.MaxSteps), MaxPages: cmp.Or(o.Limits.MaxPages, own.MaxPages), MaxMinutes: cmp.Or(o.Limits.MaxMinutes, own.MaxMinutes),
	}
	if claim.Resumed {
		e.tell(claim.Checkpoint.Step, limits.MaxSteps, "Going on with %s after step %d", claim.Crawl.CrawlID, claim.Checkpoint.Step)
	}
	app.Options.Defaults.Timeout = cmp.Or(app.Options.Defaults.Timeout, crawlTimeout)
	err = crawl.Run(ctx, crawl.Options{
		App: app, Claim: claim, Limits: limits, Focus: strings.TrimSpace(index.Focus + " " + cmp.Or(o.Goal, claim.Crawl.Goal)), Adviser: e.Runner.Resolve.Adviser,
		OnStep: func(action workspace.Action, page *appmap.Page) {
			if page != nil {
				e.tell(action.Step, limits.MaxSteps, "Found %s (%s)", page.Name, action.Element)
			}
		},
	})
	return claim.Crawl, err
}

// Analyze describes the app and its flows from the latest crawl.
func (e *Explorer) Analyze() (workspace.Analysis, []workspace.Flow, error) {
	latest, err := e.Workspace.LatestCrawl()
	if err != nil {
		return workspace.Analysis{}, nil, err
	}
	analysis, flows := generate.Analyze(latest)
	return analysis, flows, e.Workspace.SaveAnalysis(analysis, flows)
}
