package record

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/widget"
)

// dragTo turns the intent's press into a drag. The page has made room for what is dragged by now, so the place of the
// drop is read on the page as it was.
func (i *intent) dragTo(g browser.Gesture) {
	if i == nil || !i.isClick() {
		return
	}
	grip := i.subject
	item := widget.ItemOf(grip)
	name := cmp.Or(firstText(grip), firstText(item), grip)
	point := dom.Box{X: g.X, Y: g.Y}
	if frame := grip.Closest(func(n *dom.Node) bool { return n.Ref.Frame != grip.Ref.Frame }); frame != nil {
		point.X, point.Y = point.X+frame.Box.X, point.Y+frame.Box.Y
	}
	under := elementAt(i.before, point)
	if under == nil || item.Contains(under) {
		return
	}
	side, onto := dropPlace(item, under, point)
	from, _ := match.Shortest(i.before, name, match.Click, isQuoted)
	to, _ := match.Shortest(i.before, onto, match.Read, isQuoted)
	if m := i.last(); from != "" && to != "" {
		m.kind, m.sentence = browser.Dragged, fmt.Sprintf("Drag %s %s %s", from, side, to)
	}
}

// isQuoted suits a sentence with two descriptions, which must not run into each other.
func isQuoted(description string) bool {
	return strings.HasPrefix(description, "the ") || strings.HasPrefix(description, `"`)
}

// elementAt returns the innermost visible element at a point, or nil.
func elementAt(page *dom.Snapshot, point dom.Box) (found *dom.Node) {
	for _, n := range page.Nodes {
		if n.Visible && !n.Behind && n.Box.Distance(point) == 0 && (found == nil || n.Box.Width*n.Box.Height <= found.Box.Width*found.Box.Height) {
			found = n
		}
	}
	return found
}

// dropPlace says where an item lands: beside another of its own list, or on the heading of a list or on some other element.
func dropPlace(item, under *dom.Node, point dom.Box) (side string, onto *dom.Node) {
	if peer := under.Closest(func(n *dom.Node) bool { return n.Parent == item.Parent }); peer != nil && peer.Like(item) && firstText(peer) != nil {
		return map[bool]string{true: "above", false: "below"}[peer.Index < item.Index], firstText(peer)
	}
	for outer := under; outer != nil && !outer.Contains(item); outer = outer.Parent {
		first := firstText(outer)
		if first != nil && outer.Like(item) && point.Y < outer.Box.Y+outer.Box.Height/2 {
			return "above", first
		} else if first != nil && !widget.ItemOf(first).Like(item) {
			return "onto", first
		}
	}
	return "onto", under
}
