package widget

import (
	"slices"

	"github.com/plainstep/plainstep/internal/dom"
)

// SeekTab brings out a tab that its list has no room for, through the list's menu of further tabs or its arrows.
func (o *Operator) SeekTab(found func(*dom.Snapshot) bool) bool {
	const mostPresses = 30
	for _, tabs := range where(o.Page.Nodes, func(n *dom.Node) bool {
		return n.Visible && !n.Behind && (n.Role == "tablist" || len(n.Children) > 2 && n.Children[0].Role == "" && isTab(n.Children[0]))
	}) {
		buttons := overflowButtons(tabs)
		if more := first(buttons, func(n *dom.Node) bool {
			return n.HasAttr("aria-haspopup") || speaksOf(n, "more", "overflow", "ellipsis") && !speaksOf(n, "left", "right", "prev", "next", "scroll")
		}); more != nil {
			o.tries("opened the menu of further tabs")
			if o.click(more); o.sees(found) {
				return true
			}
			o.press("Escape")
			continue
		}
		for _, arrow := range slices.Backward(buttons) {
			o.tries("scrolled the tabs")
			for range mostPresses {
				was := first(o.now(tabs).Descendants(), isTab)
				if was == nil || o.now(arrow).IsDisabled() || !o.clickIfInReach(o.now(arrow)) {
					break
				}
				if o.settle(); found(o.Page) {
					return true
				} else if o.now(was).Box.X == was.Box.X {
					break
				}
			}
		}
	}
	return false
}

func isTab(n *dom.Node) bool { return n.Role == "tab" || n.ClassEndsIn("tab") && n.Interactive() }

// overflowButtons returns the buttons at the ends of a tab list that has more tabs than it shows.
func overflowButtons(tabs *dom.Node) []*dom.Node {
	bar := tabs
	for bar.Parent != nil && bar.Parent.Box.Height <= tabs.Box.Height+boxPadding/2 {
		bar = bar.Parent
	}
	clipped := slices.ContainsFunc(tabs.Descendants(), func(n *dom.Node) bool { return isTab(n) && !n.Visible })
	buttons := outermost(bar, func(n *dom.Node) bool {
		inTab := n.Closest(func(a *dom.Node) bool { return isTab(a) && !a.HasAttr("aria-haspopup") }) != nil
		isMore := n.HasAttr("aria-haspopup") && (clipped || counted.MatchString(n.PlainText()) || n.PlainText() == "More" || speaksOf(n, "more", "overflow"))
		return !inTab && (isMore || clipped && isIcon(n) && !isCross(n) && !speaksOf(n, "add", "plus", "new"))
	})
	slices.SortStableFunc(buttons, leftToRight)
	return buttons
}
