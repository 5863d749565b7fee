package widget

import (
	"cmp"
	"slices"

	"github.com/plainstep/plainstep/internal/dom"
)

// The box that a person takes for a field is at most this far above its input, this high, and of this many elements.
const (
	boxLevels   = 8
	tallestBox  = 260
	fullestBox  = 400
	boxPadding  = 28
	shortestBox = 18
)

func isField(n *dom.Node) bool {
	return n.Shown() && n.FormControl() && n.Role != "listbox" && n.Attr("aria-hidden") != "true"
}

// boxOf returns what a person takes for the whole of a control.
func boxOf(n *dom.Node) *dom.Node {
	if n.FieldBox != nil {
		return n.FieldBox
	}
	return cmp.Or(frameAround(n), n)
}

// frameAround returns the element or the one around it that is drawn as a field, or nil.
func frameAround(n *dom.Node) *dom.Node {
	if n.Framed() && inSight(n) && n.Box.Height >= shortestBox && !n.Floating() {
		return n
	}
	for up, level := n.Parent, 0; level < boxLevels && holdsOnly(up, n); up, level = up.Parent, level+1 {
		if up.Visible && up.Box.Height >= shortestBox && (up.Boxed() || up.Framed() || hasDrawnFrame(up)) {
			return up
		}
	}
	if n.Boxed() && inSight(n) {
		return n
	}
	return nil
}

// hasDrawnFrame recognises a box whose border is an element of its own, laid over it.
func hasDrawnFrame(box *dom.Node) bool {
	return slices.ContainsFunc(box.Children, func(over *dom.Node) bool {
		return over.Floating() && over.Box.Width >= box.Box.Width-4 && over.Box.Height >= box.Box.Height-4 && box.Box.Covers(over.Box) &&
			slices.ContainsFunc(over.Subtree(), func(d *dom.Node) bool { return d.Framed() || d == over && d.Filled() }) && !slices.ContainsFunc(over.Subtree(), (*dom.Node).FormControl)
	})
}

// holdsOnly reports whether a box has no field but this one, and no label on a line of its own.
func holdsOnly(box, field *dom.Node) bool {
	if box == nil || box.Tag == "form" || box.Tag == "body" || box.IsCell() || box.IsDialog() || box.Box.Height > tallestBox || len(box.Descendants()) > fullestBox && field.Expanded != dom.True {
		return false
	}
	return !slices.ContainsFunc(box.Descendants(), func(d *dom.Node) bool {
		if d.Contains(field) || field.Contains(d) || !box.Box.Covers(d.Place()) {
			return false
		}
		ownLine := d.Tag == "label" && d.Visible && !dom.SameLine(d.Box, field.Box) && d.Closest(func(a *dom.Node) bool { return a == box || a.Floating() }) == box
		return isField(d) && !isHelperInput(d) || ownLine
	})
}

// lineOf returns the field's box together with the buttons that are attached to its sides.
func lineOf(field *dom.Node) *dom.Node {
	line := boxOf(field)
	for height := line.Box.Height; holdsOnly(line.Parent, field) && line.Parent.Box.Height <= height+boxPadding/2; {
		line = line.Parent
	}
	return line
}

// iconsOf returns the arrows, crosses and other icons of a field, from left to right. Those of its chips are not among them.
func iconsOf(field *dom.Node) []*dom.Node {
	const widestGap = 12
	box, chips := boxOf(field), chipsOf(field)
	icons := where(outermost(lineOf(field), func(n *dom.Node) bool { return isIcon(n) && !holdsSeveralIcons(n) }), func(icon *dom.Node) bool {
		return dom.SameLine(icon.Box, box.Box) && icon.Box.Distance(box.Box) < widestGap && !slices.ContainsFunc(chips, func(chip *dom.Node) bool { return chip.Contains(icon) })
	})
	slices.SortStableFunc(icons, leftToRight)
	return icons
}

func holdsSeveralIcons(n *dom.Node) bool {
	return !n.Widget() && len(outermost(n, func(d *dom.Node) bool { return d.Picture() || d.Widget() || d.OwnText() != "" })) > 1
}

// isCross recognises an icon that takes something away.
func isCross(icon *dom.Node) bool {
	return slices.Contains([]string{"×", "x", "✕", "✖", "⨯"}, icon.PlainText()) || speaksOf(icon, "clear", "clean", "close", "remove", "delete", "cancel", "reset", "cross", "times", "dismiss", "deselect", "trash")
}

// Handle returns what takes the pointer for a control, and where, if not in its middle.
func Handle(n *dom.Node) (*dom.Node, *dom.Spot) {
	switch {
	case n.Role == "treeitem":
		return textHolder(n), nil
	case n.Family == dom.Dropdown && n.FieldBox != nil && !(n.Editable && inSight(n) && n.Box.Width > largestIcon/2):
		return n.FieldBox, freeSpot(n)
	case n.Handle != nil && (!n.Visible || n.Family == dom.Editor):
		return n.Handle, nil
	}
	return n, nil
}

// freeSpot is a place in a field's box where a press hits no chip, and no cross that may come up under the pointer.
func freeSpot(field *dom.Node) *dom.Spot {
	box, chips := field.FieldBox.Box, chipsOf(field)
	if len(chips) == 0 || !box.Covers(chips[0].Box) {
		if box.Width > 3*largestIcon {
			return nil
		}
		return &dom.Spot{0.25, 0.5}
	}
	const clearance = 3
	last := chips[len(chips)-1].Box
	_, y := last.Middle()
	return &dom.Spot{(last.Right() + clearance - box.X) / box.Width, (y - box.Y) / box.Height}
}

// recogniseResting finds an empty field that is clear while its label rests in its place.
func recogniseResting(n *dom.Node) bool {
	if !n.Editable || !n.Transparent() || !isSized(n) || n.Attr("aria-hidden") == "true" || n.Attr("tabindex") == "-1" {
		return false
	}
	box := frameAround(n)
	n.Visible = box != nil && box.HasText() && n.LabelText()+n.AriaName() != "" && box.Text().Contains(cmp.Or(n.LabelText(), n.AriaName()))
	return n.Visible
}
