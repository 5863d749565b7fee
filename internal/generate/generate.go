// Package generate turns the map of an app into tests. Each is drafted on the live app, from what its actions change,
// and is kept only once it has passed twice from a fresh start.
package generate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/plainstep/plainstep/internal/crawl"
	"github.com/plainstep/plainstep/internal/llm"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/visit"
	"github.com/plainstep/plainstep/internal/workspace"
)

// The strategies.
const (
	Smoke         = "smoke"         // Every page opens.
	Comprehensive = "comprehensive" // Everything that was found.
	Focused       = "focused"       // What fits the focus.
)

// The categories of test.
const (
	HappyPath = "happy_path"
	Negative  = "negative"
	EdgeCase  = "edge_case"
)

// proofs is how often a test must pass before it is kept.
const proofs = 2

// Options says which tests to generate.
type Options struct {
	App      visit.App
	Flows    []workspace.Flow
	Strategy string
	Focus    string
	// Categories limits the tests to these. Empty means all.
	Categories []string
	// Write allows tests that create records, and edit and delete those.
	Write   bool
	Workers int
	// Adviser, if set, suggests values and names.
	Adviser *llm.Adviser
	// Skip, if set, names by id the tests that need not be made.
	Skip func(id string) bool
	// OnTest is told of each test, one at a time, with the reason if it is dropped. Its error ends the generation.
	OnTest func(test workspace.Test, dropped string) error
}

// recipe is one way to test a flow.
type recipe struct {
	flow     workspace.Flow
	category string
	writes   bool
	draft    func(*draft, context.Context) error
}

func (r recipe) id() string { return "test-" + workspace.Slug(r.flow.Name) }

func recipes(flow workspace.Flow) []recipe {
	switch flow.Kind {
	case workspace.Lifecycle:
		return []recipe{{flow, HappyPath, true, (*draft).lifecycle}}
	case workspace.Validation:
		return []recipe{{flow, Negative, true, (*draft).validation}}
	case workspace.Search:
		inVain := flow
		inVain.Name, inVain.Description = flow.Name+" for something that is not there", "A search that nothing fits shows no record."
		return []recipe{{flow, HappyPath, false, (*draft).search}, {inVain, EdgeCase, false, (*draft).searchInVain}}
	case workspace.Filter:
		return []recipe{{flow, HappyPath, false, (*draft).filter}}
	case workspace.Sort:
		return []recipe{{flow, HappyPath, false, (*draft).sort}}
	}
	return []recipe{{flow, HappyPath, false, (*draft).opening}}
}

func (o Options) wants(r recipe) bool {
	if r.writes && !o.Write || len(o.Categories) > 0 && !slices.Contains(o.Categories, r.category) {
		return false
	}
	switch o.Strategy {
	case Smoke:
		return r.flow.Kind == workspace.Navigation
	case Focused:
		return crawl.Fits(o.Focus, r.flow.Name, r.flow.Subject, strings.Join(r.flow.Route, " "))
	}
	return true
}

// Run drafts and proves a test for each flow that the options ask for, in their order. When ctx ends, the tests that
// were not reached are dropped with its cause.
func Run(ctx context.Context, o Options) error {
	var queue []recipe
	for _, flow := range o.Flows {
		queue = append(queue, slices.DeleteFunc(recipes(flow), func(r recipe) bool { return !o.wants(r) })...)
	}
	if len(queue) == 0 {
		return errors.New("no flow fits the strategy, the focus and the categories")
	}
	queue = slices.DeleteFunc(queue, func(r recipe) bool { return o.Skip != nil && o.Skip(r.id()) })
	var (
		workers sync.WaitGroup
		mu      sync.Mutex
		fault   error
	)
	take := func() (r recipe, more bool) {
		mu.Lock()
		defer mu.Unlock()
		if more = len(queue) > 0 && fault == nil; more {
			r, queue = queue[0], queue[1:]
		}
		return r, more
	}
	for range max(o.Workers, 1) {
		workers.Go(func() {
			for r, more := take(); more; r, more = take() {
				test, err := o.make(ctx, r)
				reason := ""
				if ctx.Err() != nil && err != nil {
					reason = context.Cause(ctx).Error()
				} else if err != nil {
					reason = err.Error()
				}
				mu.Lock()
				if errors.Is(err, visit.ErrSignIn) && ctx.Err() == nil && fault == nil {
					fault = err
				} else if fault == nil {
					fault = o.OnTest(test, reason)
				}
				mu.Unlock()
			}
		})
	}
	workers.Wait()
	return fault
}

func (o Options) make(ctx context.Context, r recipe) (workspace.Test, error) {
	test := workspace.Test{
		ID: r.id(), Name: r.flow.Name, Category: r.category, Purpose: r.flow.Description,
		Tags: slices.Compact([]string{string(r.flow.Kind), workspace.Slug(r.flow.Subject)}), Flow: r.flow.ID,
	}
	if o.App.Login != nil {
		test.Preconditions = []string{"The login file's steps have signed in"}
	}
	d, err := o.write(ctx, r)
	if err != nil {
		return test, err
	}
	for range proofs {
		if err := o.prove(ctx, d.steps, r.writes); err != nil {
			return test, err
		}
	}
	// The checks at its end are its outcomes.
	end := len(d.steps)
	for end > 1 && isCheck(d.steps[end-1]) {
		end--
	}
	for i, sentence := range d.steps[:end] {
		test.Steps = append(test.Steps, workspace.Step{StepNumber: i + 1, Action: sentence})
	}
	test.Name, test.ExpectedOutcomes = o.rename(ctx, d.name, d.steps), d.steps[end:]
	return test, nil
}

func isCheck(sentence string) bool {
	s, err := visit.Parse(sentence)
	return err == nil && s.Verb.IsCheck()
}

func (o Options) write(ctx context.Context, r recipe) (*draft, error) {
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	v, err := o.App.Open(ctx, r.writes)
	if err != nil {
		return nil, err
	}
	defer v.Close()
	d := &draft{Visit: v, flow: r.flow, name: r.flow.Name, adviser: o.Adviser}
	if len(r.flow.Route) == 0 {
		return nil, errors.New("the flow has no route")
	}
	if err := d.do(ctx, r.flow.Route...); err != nil {
		return nil, err
	}
	return d, r.draft(d, ctx)
}

// prove runs the steps just as a run would: in a fresh context, with no pause between them, and another ${unique}.
func (o Options) prove(ctx context.Context, sentences []string, writes bool) error {
	v, err := o.App.Open(ctx, writes)
	if err != nil {
		return err
	}
	defer v.Close()
	var steps []step.Step
	for _, sentence := range sentences {
		s, err := visit.Parse(sentence)
		if err != nil {
			return err
		}
		steps = append(steps, s)
	}
	if err := v.Replay(ctx, steps); err != nil {
		return fmt.Errorf("it failed when it was run: %w", err)
	}
	if blocked := v.Blocked(); len(blocked) > 0 {
		return fmt.Errorf("it would send %s", blocked[0])
	}
	return nil
}
