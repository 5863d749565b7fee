package match

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
)

// withoutCaptions settles a tie between a checkbox and the loose text beside it in favour of the checkbox.
func withoutCaptions(tied []candidate) []candidate {
	if len(tied) != 2 {
		return tied
	}
	if box, words := tied[0].node, tied[1].node; box.Checked != dom.NotApplicable && box.Parent == words.Parent && !words.Widget() && box.Caption() == words.PlainText() {
		return tied[:1]
	}
	return tied
}

// withoutOpenList settles a tie between a dropdown and its list, which may have the same name.
func withoutOpenList(tied []candidate) []candidate {
	if len(tied) == 2 && tied[0].node.Family == dom.Dropdown && tied[1].node.Role == "listbox" && tied[1].node.Closest((*dom.Node).Floating) != nil {
		return tied[:1]
	}
	return tied
}

// withoutTwins settles a tie between elements that lead to the same place, in favour of the first that is in view.
func (p *page) withoutTwins(tied []candidate) []candidate {
	if len(tied) < 2 {
		return tied
	}
	if place := destinationOf(tied[0].node); place == "" || slices.ContainsFunc(tied, func(c candidate) bool { return destinationOf(c.node) != place }) {
		return tied
	}
	// A link to a spot on this page often opens a dialog for its own row or card.
	first, second := tied[0].node, tied[1].node
	if href := first.Attr("href"); strings.HasPrefix(href, "#") && !strings.Contains(href, "/") && sameSort(first, second) && first.Parent != second.Parent {
		return tied
	}
	at := max(0, slices.IndexFunc(tied, func(c candidate) bool { return c.node.Box.Y >= 0 && c.node.Box.Bottom() <= p.snapshot.Viewport.Height }))
	return tied[at : at+1]
}

// destinationOf returns the address of a link, what a button sends with its form, or "". A button of a row, or one
// that only sends its form for want of a type, may have a script of its own.
func destinationOf(n *dom.Node) string {
	if link := n.Closest(func(a *dom.Node) bool { return a.Tag == "a" }); link != nil {
		return link.Href()
	} else if !n.Submits() || n.Attr("type") != "submit" || n.HasAttr("onclick") || n.Disabled || n.Form().Contains(n.Closest((*dom.Node).IsRecord)) {
		return ""
	}
	return fmt.Sprintf("%v %q", n.Form().Ref, []string{n.PlainText(), n.Attr("name"), n.Attr("value"), n.Attr("formaction"), n.Attr("formmethod")})
}
