package appmap

import (
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
)

// largestIcon bounds, in pixels, a control that has no text.
const largestIcon = 64

// Controls returns the usable links, buttons and the like in an element, without those nested in another.
func Controls(root *dom.Node) (controls []*dom.Node) {
	for _, n := range root.Descendants() {
		if n.Shown() && !n.Behind && !n.Inert && !n.FormControl() && n.Control == nil && !n.IsDataRow() && n.Tag != "option" && isControl(n) {
			controls = append(controls, n)
		}
	}
	return controls
}

func isControl(n *dom.Node) bool {
	switch {
	case n.Widget():
		return true
	case slices.ContainsFunc(n.Descendants(), (*dom.Node).Widget):
		return false
	case n.Interactive() && n.Parent.Closest((*dom.Node).Widget) == nil && !n.Parent.Interactive():
		return true
	}
	return isDrawnButton(n) || IsMenuItem(n) && !slices.ContainsFunc(n.Descendants(), (*dom.Node).Interactive)
}

// isDrawnButton recognises an icon that only its class calls a button. It may stand beside the text of a link.
func isDrawnButton(n *dom.Node) bool {
	if n.Box.Width > largestIcon || n.Box.Height > largestIcon || n.HasText() || !n.HasClassWord("button", "btn") && !strings.HasSuffix(n.Attr("class"), "btn") {
		return false
	}
	outer := n.Parent.Closest((*dom.Node).Interactive)
	return outer == nil && !slices.ContainsFunc(n.Descendants(), (*dom.Node).Interactive) || outer != nil && outer.Role == "link" && outer.HasText()
}

// IsMenuItem reports whether an element is a line of a menu that floats over the page, or the control in such a line.
func IsMenuItem(n *dom.Node) bool {
	if strings.HasPrefix(n.Role, "menuitem") || n.Role == "option" {
		return true
	}
	menu := n.Parent.Closest(func(outer *dom.Node) bool {
		return outer.Floating() && (outer.Role == "menu" || outer.HasClassWord("menu", "dropdown", "contextmenu", "popover", "popup"))
	})
	return menu != nil && (n.Tag == "li" || n.Interactive()) && n.HasText() && len(n.Blocks()) == 1 && !n.HasStateClass("header", "disabled", "divider")
}
