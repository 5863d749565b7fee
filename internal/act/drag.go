package act

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"slices"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/widget"
)

// leastMove is how far, in pixels, a thing must have gone to have moved.
const leastMove = 8

func drag(ctx context.Context, a *Action) error {
	dragged, onto, before := a.Node, a.Onto, a.Page
	if err := a.requireEnabled(dragged); err != nil {
		return err
	}
	side := map[string]widget.Side{"above": widget.Before, "below": widget.After}[a.Extra]
	a.Result = func(after Aftermath) error {
		now, place := after.Page.Successor(dragged), after.Page.Successor(onto)
		if now == nil {
			now = onlyShowing(after.Page, dragged)
		}
		if side != widget.Onto {
			if place = cmp.Or(place, onlyShowing(after.Page, onto)); now == nil || place == nil || !widget.IsBeside(now, place, side) {
				return a.missed(after, before, "%s was dropped %s %s, but is not there", a.Label(dragged), a.Extra, a.Label(onto))
			}
			return nil
		}
		// A list or a column shows what it has taken in. Any other place may only answer, as a bin does.
		shows := sameList(dragged, onto) || onto.Head() != nil && !discards.MatchString(onto.PlainText())
		switch {
		case place == nil || (now == nil || !now.Shown()) && !shows:
			return a.gone(after, before)
		case now != nil && hasMoved(dragged, onto, now, place):
			if isAt(now, place, tradedPlaces(dragged, onto, now, place)) {
				return nil
			}
			return a.missed(after, before, "%s has moved, but not to %s", a.Label(dragged), a.Label(onto))
		case widget.DropArea(place).Text().String() != widget.DropArea(onto).Text().String(), len(place.Descendants()) != len(onto.Descendants()),
			(now == nil || !now.Shown()) && sameList(dragged, onto), !shows && after.changed(before):
			return nil
		}
		return a.missed(after, before, "%s was dropped on %s, but is not there", a.Label(dragged), a.Label(onto))
	}
	return a.Operate(ctx, func(o *widget.Operator) { o.Drag(dragged, onto, side) })
}

var discards = regexp.MustCompile(`(?i)\b(trash|bin|delete|remove|archive|discard)`)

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
	return shifted(wasOnto.Box, onto.Box) && (shifted(was.Page().Root.Box, now.Page().Root.Box) || widget.DropArea(onto).Holds(now))
}

func tradedPlaces(was, wasOnto, now, onto *dom.Node) bool {
	return math.Hypot(now.Box.X-onto.Box.X+was.Box.X-wasOnto.Box.X, now.Box.Y-onto.Box.Y+was.Box.Y-wasOnto.Box.Y) < leastMove
}

func isAt(dragged, onto *dom.Node, swapped bool) bool {
	if sameList(dragged, onto) && !widget.DropArea(onto).Holds(dragged) {
		x := dragged.Closest(func(n *dom.Node) bool { return n.Parent.Contains(onto) })
		y := onto.Closest(func(n *dom.Node) bool { return n.Parent.Contains(dragged) })
		// They are neighbours now, or have changed places.
		return x.Box.Distance(y.Box) < min(x.Box.Height, x.Box.Width) || swapped
	}
	return widget.DropArea(onto).Holds(dragged) || dragged.Box.Distance(onto.Box) < leastMove ||
		onto.Parent.Parent != nil && onto.Parent.Contains(dragged) && len(onto.Parent.Children) < len(onto.Parent.Descendants()) && !onto.Repeated()
}

// sameList reports whether two elements are, or lie in, like siblings, so that dropping one on the other sorts them.
func sameList(a, b *dom.Node) bool {
	if a.Contains(b) || b.Contains(a) {
		return false
	}
	x := a.Closest(func(n *dom.Node) bool { return n.Parent.Contains(b) })
	y := b.Closest(func(n *dom.Node) bool { return n.Parent.Contains(a) })
	marked := x.IsRecord() || x.HasAttr("class") || x.HasAttr("draggable") || x.Box.Height == y.Box.Height
	alike := x.Like(y) && marked && x.Attr("draggable") == y.Attr("draggable")
	return alike && len(x.Blocks()) <= len(cmp.Or(a.Closest((*dom.Node).IsRecord), a).Blocks()) && b.Head() == nil
}
