package widget

import (
	"regexp"
	"slices"

	"github.com/plainstep/plainstep/internal/dom"
)

// popupAround returns the floating box that an element lies in and a field does not, or nil.
func popupAround(n, field *dom.Node) (popup *dom.Node) {
	for up := n; up != nil && !up.Contains(field); up = up.Parent {
		// A popup within the field's own box ends there.
		if up == field || field.FieldBox == up {
			break
		}
		if up.Floating() && up.Visible {
			popup = up
		}
	}
	return popup
}

// popupBeside returns the list or the calendar that is open at a field, or nil.
func popupBeside(field *dom.Node) *dom.Node {
	const widestGap = 24
	if panel := field.Panel(); panel != nil && panel.HasText() {
		return panel
	}
	box := boxOf(field).Box
	return first(field.Page().Nodes, func(n *dom.Node) bool {
		return n.Visible && n.Floating() && n.Box.Height >= shortestBox && n.Box.Distance(box) < widestGap && !box.Covers(n.Box) && !n.Box.Covers(box) &&
			n.Box.X < box.Right() && box.X < n.Box.Right() && !n.Contains(field) && n.HasText() && slices.ContainsFunc(n.Subtree(), (*dom.Node).Interactive)
	})
}

var confirming = regexp.MustCompile(`(?i)^(ok|okay|apply|done|confirm|set|select|save|submit)$`)

// confirmButton returns the button with which a popup takes what was chosen in it, or nil.
func confirmButton(popup *dom.Node) *dom.Node {
	return first(popup.Descendants(), func(n *dom.Node) bool {
		return n.Visible && n.Role == "button" && confirming.MatchString(n.PlainText()) && !n.IsDisabled()
	})
}

// dismiss sees to it that a field's popup covers nothing, unless the next step needs it.
func (o *Operator) dismiss(popup, field *dom.Node) {
	if popup == nil {
		return
	}
	statedOpen := latest(popup.Page(), field).Expanded == dom.True
	closed := func(page *dom.Snapshot) bool {
		now := page.Find(popup.Ref)
		return now == nil || !now.Visible || !now.HasText() || statedOpen && latest(page, field).Expanded == dom.False
	}
	// A field that states whether it is open has said so by the time that the page is at rest.
	if o.waitsFor(map[bool]Patience{true: Promptly, false: Eagerly}[statedOpen], closed) || !o.ok() || o.hands.UsedNext(o.now(popup)) {
		return
	}
	confirm := func() bool {
		button := confirmButton(o.now(popup))
		return button != nil && o.clickIfInReach(button)
	}
	escape := func() bool { o.press("Escape"); return true }
	clickAway := func() bool {
		blank := blankNear(o.now(field), o.now(popup))
		return blank != nil && o.clickIfInReach(blank)
	}
	// Escape may undo the choice, or close the dialog that the field is in. A popup with a backdrop leaves no other way.
	for _, move := range []func() bool{confirm, clickAway, escape} {
		if move() && o.waitsFor(Eagerly, closed) {
			return
		}
	}
}

// blankNear returns a text near a field on which a click does nothing, or nil.
func blankNear(field, popup *dom.Node) (nearest *dom.Node) {
	scope := field.Closest(func(a *dom.Node) bool {
		return a.Parent == nil || a.Tag == "body" || a != field && a.IsDialog() || a.Floating() && a.Box.Height > tallestBox/2
	})
	live := func(a *dom.Node) bool {
		return scope.Contains(a) && a != scope && (a.Interactive() || a.FormControl() || a.Control != nil || a.Tag == "label" || a.IsRecord() || a.IsTable() || a == popup || a == field.FieldBox)
	}
	cost := func(n *dom.Node) float64 {
		const forPlainText = 2000
		if n.Role == "heading" {
			return n.Box.Distance(field.Box)
		}
		return n.Box.Distance(field.Box) + forPlainText
	}
	for _, n := range scope.Descendants() {
		if n.Visible && n.InView() && n.OwnText() != "" && !popup.Box.Covers(n.Box) && (nearest == nil || cost(n) < cost(nearest)) &&
			n.Closest(live) == nil && !slices.ContainsFunc(n.Descendants(), live) {
			nearest = n
		}
	}
	return nearest
}
