package act

import (
	"cmp"
	"context"
	"math"
	"strconv"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

// maxSliderPresses bounds the arrow keys that move a custom slider.
const maxSliderPresses = 500

// slide moves a slider that the page draws itself, with the arrow keys.
func (a *Action) slide(ctx context.Context, node *dom.Node) error {
	want, err := strconv.ParseFloat(a.Value, 64)
	if err != nil {
		return failure.BadStep("%s takes a number", a.Label(node))
	}
	if err := a.requireEnabled(node); err != nil {
		return err
	}
	position := func(page *dom.Snapshot) float64 {
		at, _ := strconv.ParseFloat(cmp.Or(page.Successor(node), node).Value, 64)
		return at
	}
	distance, presses, before := math.Inf(1), 0, a.Page
	var nudge Move
	nudge = func(ctx context.Context, a *Action) error {
		at := position(a.Page)
		if at == want {
			return nil
		}
		if presses++; math.Abs(want-at) >= distance || presses > maxSliderPresses {
			return failure.Final(result.Mismatch, "%s cannot be moved to %s", a.Label(node), a.Value)
		}
		distance, a.Next = math.Abs(want-at), nudge
		return a.Tab.Press(ctx, map[bool]string{true: "ArrowRight", false: "ArrowLeft"}[at < want])
	}
	a.Verb, a.Next = step.Set, nudge
	a.Result = func(after Aftermath) error {
		if after.Page.Successor(node) == nil || position(after.Page) == want {
			return nil
		}
		return a.missed(after, before, "%s did not stay at %s", a.Label(node), a.Value)
	}
	return a.Tab.Focus(ctx, node.Ref, Handle(node))
}
