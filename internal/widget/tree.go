package widget

import (
	"cmp"
	"slices"

	"github.com/plainstep/plainstep/internal/dom"
)

// lineOfNode returns the line of a tree that a name stands in, which may hold its branch too. It is nil for a toggle that is in no tree.
func lineOfNode(name *dom.Node) *dom.Node {
	if item := name.Closest(func(a *dom.Node) bool {
		return a.Role == "treeitem" || a.Role == "row" && a.Expanded != dom.NotApplicable
	}); item != nil {
		return item
	}
	if name.Closest(func(a *dom.Node) bool { return a.Expanded != dom.NotApplicable || a.IsOption() }) != nil {
		return nil
	}
	line := name
	for up := name.Parent; up != nil && up.Tag != "body" && (up.Role == "row" || up.Box.Height < largestIcon && up.PlainText() == name.PlainText()); up = up.Parent {
		line = up
	}
	return line
}

// arrowOf returns the arrow that unfolds a node of a tree, or nil. An icon after the name may do anything, and so must say that it does that.
func arrowOf(name *dom.Node) *dom.Node {
	line := lineOfNode(name)
	if line == nil {
		return nil
	}
	text, around := textHolder(name), line
	if !name.HasText() {
		text = textHolder(line)
	}
	// The arrow may stand outside the element that has the role.
	if up := line.Parent; up != nil && up.Box.Height == line.Box.Height && up.PlainText() == line.PlainText() {
		around = up
	}
	icons := outermost(around, func(n *dom.Node) bool {
		return isIcon(n) && !holdsSeveralIcons(n) && dom.SameLine(n.Box, text.Box) && !speaksOf(n, "checkbox", "drag", "grip", "handle")
	})
	if stated := first(icons, func(n *dom.Node) bool {
		return n.Expanded != dom.NotApplicable && !n.HasAttr("aria-haspopup") || speaksOf(n, "expand", "expander", "collapse", "toggle", "toggler", "switcher", "twisty", "contracted", "disclosure")
	}); stated != nil {
		return stated
	}
	return first(icons, func(n *dom.Node) bool {
		return n.Box.Right() <= text.Box.X+2 && (line.Expanded != dom.NotApplicable || n.Interactive() && !isCross(n) || speaksOf(n, "arrow", "chevron", "caret") || n.HasText())
	})
}

// InTree reports whether a name is that of a node that folds.
func InTree(name *dom.Node) bool {
	line := lineOfNode(name)
	return line != nil && (line.Role == "treeitem" || line.Expanded != dom.NotApplicable || arrowOf(name) != nil && name.Closest((*dom.Node).Widget) == nil)
}

// Openness says whether a node of a tree is unfolded, or else whether a menu or a section is open.
func Openness(name *dom.Node) dom.State {
	if line := lineOfNode(name); line != nil {
		if arrow := arrowOf(name); line.Expanded != dom.NotApplicable || arrow != nil && arrow.Expanded != dom.NotApplicable {
			return cmp.Or(line.Expanded, cmp.Or(arrow, line).Expanded)
		}
	}
	return name.Openness()
}

// Fold opens or closes a node of a tree. Its name comes last, since a click on that may choose it or leave the page.
func (o *Operator) Fold(name *dom.Node, open bool, done func(*dom.Snapshot) bool) {
	before, line := o.Page, lineOfNode(name)
	answered := func(page *dom.Snapshot) bool { return done(page) || Openness(latest(page, name)) != Openness(name) }
	unchanged := func() bool { return !o.sees(answered) && slices.Equal(before.Text().Lines(), o.Page.Text().Lines()) }
	if arrow := arrowOf(name); arrow != nil {
		o.tries("clicked its arrow")
		if o.click(arrow); !unchanged() {
			return
		}
	}
	if line.HasAttr("tabindex") && line.Expanded != dom.NotApplicable && arrowOf(name) != nil {
		o.tries("pressed the arrow key")
		o.focus(o.now(line))
		if o.press(map[bool]string{true: "ArrowRight", false: "ArrowLeft"}[open]); !unchanged() {
			return
		}
	}
	o.tries("clicked its name")
	o.click(textHolder(o.now(name)))
}
