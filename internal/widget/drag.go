package widget

import (
	"slices"

	"github.com/plainstep/plainstep/internal/dom"
)

// Side says where in a list something is to be dropped.
type Side int

// The sides.
const (
	Onto Side = iota
	Before
	After
)

// ItemOf returns the row or the card that a name stands for.
func ItemOf(name *dom.Node) *dom.Node {
	const tallestItem = 400
	item := name.Closest(func(a *dom.Node) bool {
		return a.Box.Height > tallestItem || a.Attr("draggable") == "true" && a.Tag != "img" || a.IsRecord() || a.Grabbable() && a.HasText() || a.Attr("aria-roledescription") != ""
	})
	if item == nil || item.Box.Height > tallestItem {
		// Without a mark, it is the outermost box that is one of several and begins with the name.
		item = name
		for up := name; up != nil && up.Box.Height < tallestItem/2 && textHolder(up) == textHolder(name); up = up.Parent {
			if up.Repeated() || !item.Repeated() && up.PlainText() == name.PlainText() {
				item = up
			}
		}
	}
	return item
}

// gripOf returns what an item is taken by.
func gripOf(name *dom.Node) *dom.Node {
	item := ItemOf(name)
	if isIcon(name) || name.Closest((*dom.Node).Grabbable) != nil {
		return name
	}
	if grip := first(item.Descendants(), func(n *dom.Node) bool {
		return n.Visible && (n.Grabbable() || n.Attr("draggable") == "true" && n.Tag != "img" && !n.Contains(name) ||
			isIcon(n) && item.Attr("draggable") != "true" && (n.HasAttr("aria-roledescription") || speaksOf(n, "drag", "grip", "handle", "reorder", "grab") || slices.Contains([]string{"⠿", "⋮⋮", "☰", "≡", "::"}, n.PlainText())))
	}); grip != nil {
		return grip
	}
	if item.Attr("draggable") == "true" && name.Closest((*dom.Node).Widget) == nil && name.Parent == item {
		return item
	}
	handle, _ := Handle(name)
	return handle
}

// siblingsOf returns the items of an item's list, in the order of the screen.
func siblingsOf(item *dom.Node) (items []*dom.Node) {
	for item.Parent.Parent != nil && (len(item.Parent.Children) == 1 || item.Parent.Box == item.Box) {
		item = item.Parent
	}
	items = where(item.Parent.Children, func(n *dom.Node) bool { return n.Visible && n.Tag == item.Tag && n.HasText() })
	dom.SortOnScreen(items, func(n *dom.Node) *dom.Node { return n })
	return items
}

func placeAmong(items []*dom.Node, n *dom.Node) int {
	return slices.IndexFunc(items, func(item *dom.Node) bool { return item.Contains(n) })
}

// IsBeside reports whether an item is just before or just after another in its list.
func IsBeside(name, other *dom.Node, side Side) bool {
	items := siblingsOf(ItemOf(other))
	at := placeAmong(items, name)
	return at >= 0 && at-placeAmong(items, other) == map[Side]int{Before: -1, After: 1}[side]
}

// Drag carries an item by its grip. Some lists put it where the item under the pointer was, and others before or after
// that by the half that the pointer is in. The far edge of the last item to be passed suits both.
func (o *Operator) Drag(name, onto *dom.Node, side Side) {
	if side != Onto && IsBeside(name, onto, side) {
		o.note(NoteAlready)
		return
	}
	grip, spot := gripOf(name), (*dom.Spot)(nil)
	items := siblingsOf(ItemOf(onto))
	from, to := placeAmong(items, name), placeAmong(items, onto)
	if column := columnUnder(onto, ItemOf(name)); side == Onto && column != nil {
		onto, spot = column, endOf(column)
	} else if to >= 0 && from != to && (side != Onto || from >= 0) {
		switch {
		case side == Onto:
			side = map[bool]Side{true: After, false: Before}[from < to]
		case from >= 0 && from < to && side == Before:
			to, side = to-1, After
		case from > to && side == After:
			to, side = to+1, Before
		}
		onto, spot = items[to], edge(items, to, side, grip, ItemOf(name))
	}
	o.tries("dragged it by " + map[bool]string{true: "its handle", false: "its name"}[isIcon(grip)])
	o.do(func() error { return o.hands.Drag(grip, onto, spot) })
	// An item glides to its place before the app is asked, and may then spring back.
	o.settle()
}

// edge is a spot near one end of an item, in line with the grip of the item that is carried.
func edge(items []*dom.Node, at int, side Side, grip, carried *dom.Node) *dom.Spot {
	box, share := items[at].Box, map[Side]float64{Before: 0.2, After: 0.8}[side]
	if len(items) > 1 && dom.SameLine(items[0].Box, items[1].Box) {
		return &dom.Spot{share, 0.5}
	}
	// A node of a tree may hold its branch.
	if line := textHolder(items[at]).Box; items[at].Role == "treeitem" && side == Before {
		share *= min(1, line.Height/box.Height)
	}
	x, _ := grip.Box.Middle()
	return &dom.Spot{min(0.95, max(0.02, (x-carried.Box.X)/carried.Box.Width)), share}
}

// columnUnder returns the list that a heading or a column stands for, since a heading itself may take no drop. It is nil if there is none.
func columnUnder(onto, carried *dom.Node) *dom.Node {
	if carried.Parent == nil || onto.Head() == nil && onto.TitleNode() == nil || ItemOf(onto).Parent == carried.Parent {
		return nil
	}
	source := siblingsOf(carried)
	if len(source) == 0 {
		return nil
	}
	for n := range DropArea(onto).Nodes() {
		if n.Like(source[0].Parent) && !n.Contains(carried) && n.Box.Height > smallestControl {
			return n
		}
	}
	return nil
}

// endOf is a spot just after the last item of a list.
func endOf(list *dom.Node) *dom.Spot {
	bottom := list.Box.Y
	for _, item := range list.Children {
		bottom = max(bottom, item.Box.Bottom())
	}
	y := min(bottom+boxPadding/2, list.Box.Bottom()-smallestControl/2)
	return &dom.Spot{0.5, (y - list.Box.Y) / list.Box.Height}
}

// DropArea is the part of the page that a place to drop stands for: a column goes by its heading.
func DropArea(onto *dom.Node) dom.Region {
	if head := onto.Head(); head != nil {
		return head.Under()
	}
	return onto.Region()
}
