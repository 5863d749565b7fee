package runner

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/resolve"
	"github.com/plainstep/plainstep/internal/step"
)

// chooseGiven finds the control that a program gave. Neither the lock nor a model has a say in that.
func (c *current) chooseGiven(ctx context.Context, page *dom.Snapshot) error {
	found, err := c.findGiven(ctx, page, c.Control, c.purpose())
	c.choice = resolve.Choice{Result: found, By: resolve.ByText}
	for control := c.Control; control != nil; control = control.Parent {
		if control.By != (step.Locator{}) {
			c.choice.By = bySelector
		}
	}
	return err
}

func (c *current) findOnto(ctx context.Context) (match.Result, error) {
	if c.OntoControl != nil {
		return c.findGiven(ctx, c.page, c.OntoControl, match.Read)
	}
	return c.find(ctx, c.page, c.Onto, match.Read)
}

func (c *current) findGiven(ctx context.Context, page *dom.Snapshot, control *step.Control, purpose match.Purpose) (match.Result, error) {
	nodes, nearest, err := c.allGiven(ctx, page, control, purpose, false)
	found := only(nodes)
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
func (c *current) allGiven(ctx context.Context, page *dom.Snapshot, control *step.Control, purpose match.Purpose, counting bool) (nodes, nearest []*dom.Node, err error) {
	inside := func(*dom.Node) bool { return true }
	if control.Parent != nil {
		parents, near, err := c.allGiven(ctx, page, control.Parent, match.Read, false)
		if len(parents) == 0 {
			return nil, near, err
		}
		inside = func(n *dom.Node) bool {
			return slices.ContainsFunc(parents, func(parent *dom.Node) bool { return parent != n && parent.Contains(n) })
		}
	}
	switch by := control.By; {
	case by == step.Locator{}:
		query := c.query(step.Control{Type: control.Type, Name: control.Name}.String(), purpose)
		if query.Filter = inside; counting {
			return match.FindAll(page, query), nil, nil
		}
		found := match.Find(page, query)
		if found.Node != nil {
			return []*dom.Node{found.Node}, nil, nil
		}
		return found.Tied, found.Nearest, nil
	case by.CSS != "":
		nodes, _, err = c.selected(ctx, page, "css="+step.Literal(by.CSS))
	default:
		for _, n := range page.Nodes {
			if (n.Shown() || c.Verb == step.Attach && n.InputType() == "file") && locates(by, n) {
				nodes = append(nodes, n)
			}
		}
	}
	return slices.DeleteFunc(nodes, func(n *dom.Node) bool { return !inside(n) }), nil, err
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

// label names an element in a message: the step's own by the business name that a program gave it.
func (c *current) label(n *dom.Node) string {
	if c.Control != nil && n == c.node {
		return c.Mask(c.Control.String())
	}
	return c.Live.label(n)
}
