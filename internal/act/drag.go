package act

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/plainstep/plainstep/internal/dom"
)

// leastMove is how far, in pixels, a thing must have gone to have moved.
const leastMove = 8

func drag(ctx context.Context, a *Action) error {
	dragged, onto, before := a.Node, a.Onto, a.Page
	if err := a.requireEnabled(dragged); err != nil {
		return err
	}
	a.Result = func(after Aftermath) error {
		now, place := after.Page.Successor(dragged), after.Page.Successor(onto)
		if now == nil {
			now = onlyShowing(after.Page, dragged)
		}
		switch {
		case now == nil || !now.Shown() || place == nil:
			return nil
		case hasMoved(dragged, onto, now, place) && !isAt(now, place):
			return a.missed(after, before, "%s has moved, but not to %s", a.Label(dragged), a.Label(onto))
		// What stays where it is may have been copied, or have told the place of itself.
		case hasMoved(dragged, onto, now, place), dropArea(place).Text().String() != dropArea(onto).Text().String(),
			len(place.Descendants()) != len(onto.Descendants()),
			!sameList(dragged, onto) && (answered(after, before) || onto.Head() == nil && after.Reached && after.complaint(before) == ""):
			return nil
		}
		return a.missed(after, before, "%s was dropped on %s, but is still where it was", a.Label(dragged), a.Label(onto))
	}
	return a.Tab.Drag(ctx, Handle(dragged), Handle(onto))
}

// onlyShowing finds a thing that has been drawn anew in another place.
func onlyShowing(page *dom.Snapshot, was *dom.Node) *dom.Node {
	twins := slices.DeleteFunc(page.Root.Region().Showing(was.PlainText()), func(n *dom.Node) bool { return n.PlainText() != was.PlainText() })
	if len(twins) != 1 {
		return nil
	}
	return twins[0]
}

// hasMoved measures against the place to drop, and against the page, since the drag may have scrolled both.
func hasMoved(was, wasOnto, now, onto *dom.Node) bool {
	shifted := func(before, after dom.Box) bool {
		return math.Hypot(now.Box.X-after.X-(was.Box.X-before.X), now.Box.Y-after.Y-(was.Box.Y-before.Y)) > leastMove
	}
	return shifted(wasOnto.Box, onto.Box) && (shifted(was.Page().Root.Box, now.Page().Root.Box) || dropArea(onto).Holds(now))
}

// dropArea is the part of the page that a place to drop stands for: a column goes by its heading.
func dropArea(onto *dom.Node) dom.Region {
	if head := onto.Head(); head != nil {
		return head.Under()
	}
	return onto.Region()
}

func isAt(dragged, onto *dom.Node) bool {
	return dropArea(onto).Holds(dragged) || sameList(dragged, onto) || dragged.Box.Distance(onto.Box) < leastMove ||
		onto.Parent.Parent != nil && onto.Parent.Contains(dragged) && len(onto.Parent.Children) < len(onto.Parent.Descendants()) && !onto.Repeated()
}

// sameList reports whether two elements are, or lie in, like siblings, so that dropping one on the other sorts them.
func sameList(a, b *dom.Node) bool {
	if a.Contains(b) || b.Contains(a) {
		return false
	}
	x := a.Closest(func(n *dom.Node) bool { return n.Parent.Contains(b) })
	y := b.Closest(func(n *dom.Node) bool { return n.Parent.Contains(a) })
	return x.Like(y) && len(x.Blocks()) <= len(cmp.Or(a.Closest((*dom.Node).IsRecord), a).Blocks()) && b.Head() == nil
}

// answered reports whether the page has brought up a line of text that is no complaint.
func answered(after Aftermath, before *dom.Snapshot) bool {
	return len(after.Page.LinesNotIn(before)) > 0 && after.complaint(before) == ""
}
