package act

import (
	"context"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/widget"
)

// slide sets a slider or a rating.
func (a *Action) slide(ctx context.Context, node *dom.Node) error {
	want := widget.Amounts(a.Value)
	if want == nil {
		return failure.BadStep("%s takes a number", a.Label(node))
	}
	if err := a.requireEnabled(node); err != nil {
		return err
	}
	before := a.Page
	a.Verb = step.Set
	a.Result = func(after Aftermath) error {
		now := after.Page.Successor(node)
		if now == nil {
			return a.gone(after, before)
		} else if widget.StandsAt(now, want) {
			return nil
		}
		f := a.missed(after, before, "%s did not stay at %s: it is at %s", a.Label(node), a.Value, a.Quote(now.Value))
		f.Actual = now.Value
		return f
	}
	return a.Operate(ctx, func(o *widget.Operator) {
		if node.Family == dom.Rating {
			o.Rate(node, want[0])
		} else {
			o.Slide(node, want)
		}
	})
}
