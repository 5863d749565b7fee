package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/generate"
	"github.com/plainstep/plainstep/internal/suite"
	"github.com/plainstep/plainstep/internal/workspace"
)

// GenerateOptions says which tests to generate.
type GenerateOptions struct {
	// Strategy is one of Strategies. The default is comprehensive.
	Strategy   string
	Categories []string
	// Focus overrides that of the analysis.
	Focus string
	// resume leaves out what has a test already.
	resume bool
	// deadline, if set, is when it must have ended.
	deadline time.Time
}

// Strategies lists the strategies.
func Strategies() []string { return []string{generate.Smoke, generate.Comprehensive, generate.Focused} }

// Categories lists the categories of test.
func Categories() []string { return []string{generate.HappyPath, generate.Negative, generate.EdgeCase} }

// Check reports a strategy or a category that does not exist.
func (o GenerateOptions) Check() error {
	if o.Strategy != "" && !slices.Contains(Strategies(), o.Strategy) {
		return fmt.Errorf("the strategy is one of %s, not %q", strings.Join(Strategies(), ", "), o.Strategy)
	}
	for _, category := range o.Categories {
		if !slices.Contains(Categories(), category) {
			return fmt.Errorf("a category is one of %s, not %q", strings.Join(Categories(), ", "), category)
		}
	}
	return nil
}

// Generate searches the app for tests, and rewrites tests.md after each that it proves. Then it runs them together, and
// drops those that fail.
func (e *Explorer) Generate(ctx context.Context, o GenerateOptions) (*workspace.Tests, error) {
	tests, _, err := e.generate(ctx, o)
	return tests, err
}

func (e *Explorer) generate(ctx context.Context, o GenerateOptions) (*workspace.Tests, []Report, error) {
	w := e.Workspace
	options, old, err := e.searchOptions(o)
	if err != nil {
		return nil, nil, err
	}
	// A test that an earlier generation has kept stays: that it fails now may be just what it is for.
	var unconfirmed []string
	for _, test := range old.Tests {
		if o.resume && test.IsGenerated() {
			unconfirmed = append(unconfirmed, test.ID)
		}
	}
	done := 0
	options.OnTest = func(test workspace.Test, dropped string) error {
		if done++; dropped == "" {
			e.tell(done, 0, "Proved %s", test.Name)
			unconfirmed = append(unconfirmed, test.ID)
		} else if ctx.Err() == nil {
			e.tell(done, 0, "Dropped %s: %s", test.Name, dropped)
		} else {
			return nil // An interrupted generation is taken up again.
		}
		return w.AddTest(test, dropped, options.Strategy, options.Flows)
	}
	ledger, err := generate.Run(ctx, options)
	if err != nil {
		return nil, nil, err
	}
	reports, dropped, err := e.confirm(ctx, options.App, unconfirmed, ledger.Crowding, o.deadline)
	seen, untested := ledger.Untested(dropped)
	if err = cmp.Or(err, w.Conclude(dropped, seen, untested, options.Flows)); err == nil && ctx.Err() == nil {
		err = w.Update(func(index *workspace.Index) error { index.Status = workspace.Completed; return nil })
	}
	if err != nil {
		return nil, nil, err
	}
	tests, err := w.Tests()
	return tests, reports, err
}

func (e *Explorer) searchOptions(o GenerateOptions) (options generate.Options, old *workspace.Tests, err error) {
	app, index, err := e.app()
	if err = cmp.Or(o.Check(), err); err != nil {
		return options, nil, err
	}
	options = generate.Options{
		App: app, Strategy: cmp.Or(o.Strategy, generate.Comprehensive), Focus: cmp.Or(o.Focus, index.Focus), Categories: o.Categories, Write: index.Write,
		Workers: cmp.Or(e.Workers, suite.DefaultWorkers()), Deadline: o.deadline, Adviser: e.Runner.Resolve.Adviser, Resume: o.resume,
		Has: func(id string) bool {
			return slices.ContainsFunc(old.Tests, func(t workspace.Test) bool { return t.ID == id })
		},
	}
	if options.Strategy == generate.Focused && options.Focus == "" {
		return options, nil, errors.New("the focused strategy needs a focus")
	}
	if options.Flows, err = e.Workspace.Flows(); err != nil {
		return options, nil, err
	}
	if options.Pages, err = e.Workspace.AnalyzedPages(); err != nil {
		return options, nil, err
	}
	old, err = e.Workspace.Tests()
	return options, old, err
}
