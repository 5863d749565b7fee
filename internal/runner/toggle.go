package runner

import (
	"context"
	"slices"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

func (c *current) toggle(ctx context.Context) error {
	return c.inTwoMoves(ctx, func(node *dom.Node) (sequel, error) {
		return c.flip(ctx, node, c.Verb == step.Check || c.Verb == step.TurnOn)
	})
}

// flip clicks a checkbox or a switch that is not as wanted, and returns the wait for it to become so.
func (c *current) flip(ctx context.Context, node *dom.Node, on bool) (sequel, error) {
	want := dom.StateFrom(on)
	switch node.Checked {
	case want:
		c.note("it already was")
		return nil, nil
	case dom.NotApplicable:
		f := notYet(result.NotReady, "%s does not show whether it is on or off", c.label(node))
		f.suggestion = "use Click instead"
		return nil, f
	}
	return func(ctx context.Context) error {
		return c.confirm(ctx, func(page *dom.Snapshot) error { return c.hasBecome(page, node, want) })
	}, c.clickOn(ctx, node, browser.SingleClick())
}

// hasBecome is also satisfied when the control has gone, as a ticked task may leave its list.
func (c *current) hasBecome(page *dom.Snapshot, was *dom.Node, want dom.State) error {
	now := page.Find(was.Ref)
	if now == nil {
		twins := slices.DeleteFunc(slices.Clone(page.Nodes), func(n *dom.Node) bool {
			return n.Role != was.Role || n.Name() != was.Name() || n.Parent == nil || n.Parent.PlainText() != was.Parent.PlainText()
		})
		if len(twins) == 1 {
			now = twins[0]
		}
	}
	if now == nil || now.Checked == want || now.Behind {
		return nil
	}
	return notYet(result.Mismatch, "%s was clicked, but did not change", c.label(was))
}
