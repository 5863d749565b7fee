package record

import (
	"cmp"
	"fmt"
	"slices"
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
	name := cmp.Or(firstText(item), grip)
	if grip.HasLetters() {
		name = cmp.Or(firstText(grip), name)
	}
	point := dom.Box{X: g.X, Y: g.Y}
	if frame := grip.Closest(func(n *dom.Node) bool { return n.Ref.Frame != grip.Ref.Frame }); frame != nil {
		point.X, point.Y = point.X+frame.Box.X, point.Y+frame.Box.Y
	}
	under := elementAt(i.before, point)
	if under == nil || item.Contains(under) {
		return
	}
	i.drag = &drag{name: name, item: item}
	i.drag.side, i.drag.onto = dropPlace(item, under, point)
	if sentence := i.drag.sentence(i.before); sentence != "" {
		i.last().kind, i.last().sentence = browser.Dragged, sentence
	} else {
		i.drag = nil
	}
}

// drag is an item that has been dropped somewhere. Its elements are those of the page as it was.
type drag struct {
	name, item, onto *dom.Node
	side             string
}

// sentence goes by the neighbour that the item has on a later page, if it has moved. Otherwise it goes by the pointer.
func (d *drag) sentence(later *dom.Snapshot) string {
	side, onto, before := d.side, d.onto, d.item.Page()
	if was, now := d.neighbours(before), d.neighbours(later); was != now && now != [2]string{} {
		if next := soleText(before, now[1]); next != nil {
			side, onto = "above", next
		} else if previous := soleText(before, now[0]); previous != nil && (side != "onto" || widget.ItemOf(onto).Like(d.item)) {
			side, onto = "below", previous
		}
	}
	from, _ := match.Shortest(before, d.name, match.Click, isQuoted)
	to, _ := match.Shortest(before, onto, match.Read, isQuoted)
	if from == "" || to == "" {
		return ""
	}
	return fmt.Sprintf("Drag %s %s %s", from, side, to)
}

// neighbours returns the names of the items before and after the dragged one.
func (d *drag) neighbours(page *dom.Snapshot) (names [2]string) {
	name := soleText(page, d.name.OwnText())
	if name == nil {
		return names
	}
	item := widget.ItemOf(name)
	for _, peer := range item.Parent.Children {
		switch text := firstText(peer); {
		case text == nil || peer == item || !peer.Like(item):
		case dom.CompareOnScreen(peer, item) < 0:
			names[0] = text.OwnText()
		case names[1] == "":
			names[1] = text.OwnText()
		}
	}
	return names
}

// soleText returns the one element that has a text for its own, or nil.
func soleText(page *dom.Snapshot, text string) *dom.Node {
	holders := slices.DeleteFunc(slices.Clone(page.Nodes), func(n *dom.Node) bool { return !n.Visible || n.OwnText() != text })
	if text == "" || len(holders) != 1 {
		return nil
	}
	return holders[0]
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
