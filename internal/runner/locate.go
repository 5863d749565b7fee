package runner

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/act"
	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/check"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/resolve"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/target"
)

// bySelector is who chose an element that was found by its markup.
const bySelector = "selector"

// finding is a step's search for its elements, as of the latest look.
type finding struct {
	search *resolve.Search
	choice resolve.Choice
	// node and onto are the elements that the sentence names.
	node, onto *dom.Node
	page       *dom.Snapshot
}

// query is the search for the step's own element.
func (r *stepRun) query() match.Query {
	if r.Verb.IsCheck() {
		return check.Case{Bound: r.Bound}.Query()
	}
	traits := act.TraitsOf(r.Step)
	return match.Query{Target: r.Subject, Purpose: traits.Purpose, Want: traits.Want}
}

// isPinned reports whether a program or a selector says which elements are meant.
func (r *stepRun) isPinned() bool { return r.Control != nil || r.isFoundByMarkup() }

func (r *stepRun) isFoundByMarkup() bool {
	return hasLocator(r.Control) || r.Control == nil && (r.Subject.IsSelector() || r.Scope.Language != "")
}

// locate looks for the step's own element. The outcome is in choice, and an error is only for what no other look would mend.
func (r *stepRun) locate(ctx context.Context, now look) (err error) {
	r.node, r.page = nil, now.page
	r.absorbRestOfName(now.page)
	if r.isPinned() {
		r.choice = resolve.Choice{By: resolve.ByText}
		if r.isFoundByMarkup() {
			r.choice.By = bySelector
		}
		var query match.Query
		if query, err = r.scopedQuery(ctx, now.page); err == nil {
			r.choice.Result, err = r.find(ctx, now.page, r.Control, query)
		}
	} else {
		if r.runner.options.Resolve.Adviser != nil {
			r.learnSession(ctx)
		}
		r.choice = r.resolver().Choose(ctx, now.page, now.patient)
	}
	if r.MarkupName != "" && r.choice.Node == nil && r.choice.Tied == nil && err == nil {
		err = r.findByMarkupName(ctx, now.page)
	}
	if prefers := r.preference(now.page); prefers != nil {
		if meant := slices.DeleteFunc(slices.Clone(r.choice.Tied), func(n *dom.Node) bool { return !prefers(n) }); len(meant) == 1 {
			r.choice.Result = match.Result{Node: meant[0], Why: "of those that fit, it alone suits the step"}
		}
	}
	if r.node = r.choice.Node; r.node != nil && r.node.Secret {
		r.secrets.Add(r.node.Value)
	}
	if r.choice.By == resolve.ByHeal && r.runner.options.Resolve.Healing == resolve.HealFail {
		return failure.Final(result.BadHeal, "%s has become %s, and the heal setting forbids following it", r.choice.Was.Name, r.voice().Label(r.node)).
			Suggesting("write: " + strings.Replace(r.Text, r.Target, r.choice.Wording, 1))
	}
	return err
}

// findByMarkupName looks for a control by its id or its name attribute, as the stock steps of Cucumber's libraries do.
func (r *stepRun) findByMarkupName(ctx context.Context, page *dom.Snapshot) error {
	query, err := r.scopedQuery(ctx, page)
	nodes := slices.DeleteFunc(slices.Clone(page.Nodes), func(n *dom.Node) bool {
		isNamed := n.Attr("id") == r.MarkupName || n.Attr("name") == r.MarkupName
		return !isNamed || !n.FormControl() && !n.Widget() || !n.Shown() && !r.usesUnseen() || query.Filter != nil && !query.Filter(n)
	})
	if len(nodes) > 0 {
		r.choice = resolve.Choice{Result: match.Exactly(nodes), By: bySelector}
	}
	return err
}

// preference returns what picks among elements that fit equally, or nil. The end of a path lies in what its start has opened,
// and a form that has been filled in is sent with its own button.
func (r *stepRun) preference(page *dom.Snapshot) func(*dom.Node) bool {
	if way := r.action; way != nil && way.leads && way.node != nil && way.entry != r.entry {
		branch := page.Successor(way.node)
		return func(n *dom.Node) bool { return n.NewSince(way.before) || branch.Contains(n) && n != branch }
	}
	if form := r.history.filled; form != nil && r.Verb == step.Click {
		return func(n *dom.Node) bool { return n.Submits() && n.Form().Ref == form.Ref }
	}
	return act.TraitsOf(r.Step).Prefers
}

// absorbRestOfName takes the following steps for a part of the name, if an element has all of it.
func (r *stepRun) absorbRestOfName(page *dom.Snapshot) {
	if r.Whole == nil {
		return
	}
	query := r.query()
	query.Target = step.Describe(step.Quote(r.Whole.Target), r.expandQuietly)
	if whole := match.Find(page, query); whole.Node != nil && whole.Quality == match.Exact {
		r.Target, r.absorbed, r.Whole, r.search = r.Whole.Target, r.Whole.Replaces, nil, nil
		r.Subject = step.Describe(r.Target, r.expandQuietly)
	}
}

func (r *stepRun) resolver() *resolve.Search {
	if r.search == nil {
		told := r.Step
		told.Value = "…"
		r.search = &resolve.Search{
			Options: r.runner.options.Resolve, Query: r.query(), Remembered: r.usual,
			// What a passive step reads feeds a check, so it heals no more than one.
			Acts:      !r.Verb.IsCheck() && !act.TraitsOf(r.Step).Passive,
			Unadvised: r.runner.options.Resolve.Adviser == nil || r.Verb.IsCheck() && (r.Value == "" || r.Negated) || step.RunsOn(r.Target),
			Sentence:  r.Mask(r.expandQuietly(step.Narrate(told, step.Control{}, step.Control{}))), Expand: r.expandQuietly, Generalize: r.generalize,
		}
	}
	return r.search
}

// find searches without the lock or a model. The control, if there is one, stands in for the description.
func (r *stepRun) find(ctx context.Context, page *dom.Snapshot, control *step.Control, q match.Query) (match.Result, error) {
	if control != nil {
		return r.findGiven(ctx, page, control, q.Purpose, check.TraitsOf(r.Verb).Counts)
	} else if !q.Target.IsSelector() {
		return match.Find(page, q), nil
	}
	nodes, err := r.selected(ctx, page, q.Target.Selector)
	if r.Scope.Language != "" && q.Filter != nil {
		nodes = slices.DeleteFunc(nodes, func(n *dom.Node) bool { return !q.Filter(n) })
	}
	return match.Exactly(nodes), err
}

// scopedQuery keeps the step's search within the containers that its scope picks. Without one, nothing is known of their contents.
func (r *stepRun) scopedQuery(ctx context.Context, page *dom.Snapshot) (match.Query, error) {
	query := r.query()
	if r.Scope.Language == "" {
		return query, nil
	}
	boxes, err := r.picked(ctx, page, r.Scope)
	boxes = slices.DeleteFunc(boxes, func(n *dom.Node) bool { return !n.Hollow() && !slices.ContainsFunc(n.Subtree(), (*dom.Node).Shown) })
	if err == nil && len(boxes) == 0 {
		err = failure.NotYet(result.NotFound, "nothing visible fits the %s", r.Scope)
	}
	allowed := query.Filter
	query.Filter = func(n *dom.Node) bool {
		return (allowed == nil || allowed(n)) && slices.ContainsFunc(boxes, func(box *dom.Node) bool { return box.Contains(n) })
	}
	return query, err
}

func (r *stepRun) usesUnseen() bool { return act.TraitsOf(r.Step).Unseen }

// selected returns the visible elements that a selector picks.
func (r *stepRun) selected(ctx context.Context, page *dom.Snapshot, selector target.Selector) ([]*dom.Node, error) {
	nodes, err := r.picked(ctx, page, selector)
	unseen, hollow := r.usesUnseen(), r.query().Want != match.Itself
	return slices.DeleteFunc(nodes, func(n *dom.Node) bool { return !n.Shown() && !unseen && (!hollow || !n.Hollow()) }), err
}

// picked returns all that a selector picks in a snapshot.
func (r *stepRun) picked(ctx context.Context, page *dom.Snapshot, selector target.Selector) (nodes []*dom.Node, err error) {
	if selector.Language == "testid" {
		nodes = slices.DeleteFunc(slices.Clone(page.Nodes), func(n *dom.Node) bool {
			_, id := n.TestID()
			return id == "" || id != strings.Trim(selector.Source, `"'`)
		})
	} else {
		var refs []dom.Ref
		refs, err = r.session.Tab.Select(ctx, selector.Language, selector.Source)
		if _, invalid := errors.AsType[*browser.ScriptError](err); invalid {
			return nil, failure.BadStep("%q is not a valid %s selector", selector.Source, selector.Language)
		}
		for _, ref := range refs {
			nodes = append(nodes, page.Find(ref))
		}
	}
	return slices.DeleteFunc(nodes, func(n *dom.Node) bool { return n == nil }), err
}

// voice names the step's own element by the business name that a program gave it.
func (r *stepRun) voice() failure.Voice {
	voice := r.Live.voice()
	voice.Alias = func(n *dom.Node) string {
		if r.Control != nil && r.node != nil && n.Ref == r.node.Ref {
			return r.Control.String()
		}
		return ""
	}
	return voice
}
