package act

import (
	"context"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/widget"
)

func toggle(on bool) Move {
	return func(ctx context.Context, a *Action) error { return a.flip(ctx, a.Node, on) }
}

// flip clicks a checkbox or a switch that is not as wanted.
func (a *Action) flip(ctx context.Context, node *dom.Node, on bool) error {
	want, before := dom.StateFrom(on), a.Page
	switch node.Tickedness() {
	case want:
		a.note(widget.NoteAlready)
		return nil
	case dom.NotApplicable:
		return failure.NotYet(result.NotReady, "%s does not show whether it is on or off", a.Label(node)).Suggesting("use Click instead")
	}
	a.Result = func(after Aftermath) error {
		// A ticked task may leave its list.
		if now := after.Page.Successor(node); now == nil {
			return a.gone(after, before)
		} else if now.Tickedness() == want {
			return nil
		}
		return a.missed(after, before, "%s was clicked, but did not change", a.Label(node))
	}
	if err := a.requireEnabled(node); err != nil {
		return err
	}
	return a.Operate(ctx, func(o *widget.Operator) { o.Flip(node, want) })
}
