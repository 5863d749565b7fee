package runner

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/target"
)

// findGiven finds the control that a program gave. Neither the lock nor a model has a say in that.
func (r *stepRun) findGiven(ctx context.Context, page *dom.Snapshot, control *step.Control, purpose match.Purpose, counting bool) (match.Result, error) {
	nodes, nearest, err := r.allGiven(ctx, page, control, purpose, counting)
	found := match.Exactly(nodes)
	if len(nodes) == 0 {
		found.Nearest = nearest
		if selector := givenSelector(control, nil); control.By != (step.Locator{}) {
			found.Why = "it was sought as " + selector
		}
	}
	return found, err
}

// allGiven returns the elements that fit a control best or, when counting, all that fit. Every element that fits the
// parent is searched, so that an absence never rests on a choice between them.
func (r *stepRun) allGiven(ctx context.Context, page *dom.Snapshot, control *step.Control, purpose match.Purpose, counting bool) (nodes, nearest []*dom.Node, err error) {
	inside := func(*dom.Node) bool { return true }
	if control.Parent != nil {
		parents, near, err := r.allGiven(ctx, page, control.Parent, match.Read, false)
		if len(parents) == 0 {
			return nil, near, err
		}
		inside = func(n *dom.Node) bool {
			return slices.ContainsFunc(parents, func(parent *dom.Node) bool { return parent != n && parent.Contains(n) })
		}
	}
	switch by := control.By; {
	case by == step.Locator{}:
		query := match.Query{Target: step.Describe(step.Control{Type: control.Type, Name: control.Name}.String(), r.expandQuietly), Purpose: purpose}
		if query.Filter = inside; counting {
			return match.FindAll(page, query), nil, nil
		}
		found := match.Find(page, query)
		if found.Node != nil {
			return []*dom.Node{found.Node}, nil, nil
		}
		return found.Tied, found.Nearest, nil
	case by.CSS != "":
		nodes, err = r.selected(ctx, page, target.Selector{Language: "css", Source: by.CSS})
	default:
		for _, n := range page.Nodes {
			if (n.Shown() || r.usesUnseen() && n.InputType() == "file") && locates(by, n) {
				nodes = append(nodes, n)
			}
		}
	}
	return slices.DeleteFunc(nodes, func(n *dom.Node) bool { return !inside(n) }), nil, err
}

// hasLocator reports whether a control, or one around it, is found by its markup.
func hasLocator(control *step.Control) bool {
	return control != nil && (control.By != step.Locator{} || hasLocator(control.Parent))
}

func locates(by step.Locator, n *dom.Node) bool {
	switch {
	case by.TestID != "":
		_, id := n.TestID()
		return id == by.TestID
	case by.Label != "":
		return slices.Contains([]string{n.LabelText(), n.AriaName()}, dom.Normalize(by.Label))
	}
	return n.Role == by.Role && (by.Name == "" || n.Name() == dom.Normalize(by.Name))
}

// givenSelector writes a control's locator in the notation of razo-steps.json, its parent's first. The node may be nil.
func givenSelector(control *step.Control, node *dom.Node) string {
	var own string
	switch by := control.By; {
	case by.TestID != "":
		own = fmt.Sprintf("[data-testid=%q]", by.TestID)
	case by.Label != "":
		own = "label=" + strconv.Quote(by.Label)
	case by.CSS != "":
		own = "css=" + by.CSS
	case by.Name != "":
		own = fmt.Sprintf("role=%s[name=%q]", by.Role, by.Name)
	case by.Role != "":
		own = "role=" + by.Role
	case node != nil:
		own = node.Selector()
	case slices.Contains([]string{"button", "link", "row", "cell", "table", "dialog", "menu"}, control.Type):
		own = fmt.Sprintf("role=%s[name=%q]", control.Type, control.Name)
	default:
		own = "text=" + strconv.Quote(control.Name)
	}
	if control.Parent != nil {
		return givenSelector(control.Parent, nil) + " " + own
	}
	return own
}
