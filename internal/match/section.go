package match

import (
	"slices"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lexicon"
)

// headingOver returns the heading that the element is, or that it is all the text of.
func headingOver(n *dom.Node) *dom.Node {
	for up := n; up != nil && up.PlainText() == n.PlainText(); up = up.Parent {
		if up.Role == "heading" {
			return up
		}
	}
	return nil
}

// headings returns the headings that have the very name which a clause gives.
func (o outcome) headings() []candidate {
	if o.phrase.holds != nil || o.phrase.Kind.OneOf("row", "item") {
		return nil
	}
	return slices.DeleteFunc(leading(o.found, closeFit), func(c candidate) bool {
		return c.quality != Exact || headingOver(c.node) == nil && c.node.Tag != "legend"
	})
}

// endsSection reports whether a box around a heading is its whole section, and not just its title bar.
func endsSection(box, heading *dom.Node) bool {
	below := box.Box.Bottom() - heading.Box.Bottom()
	stated := box.Tag == "section" || box.Role == "main" || box.Role == "tabpanel"
	return below > shortestSection || stated && below > heading.Box.Height
}

// inOtherLandmark reports whether the element lies in a bar that every page has, and the heading does not.
func inOtherLandmark(n, heading *dom.Node) bool {
	bar := n.Closest(func(a *dom.Node) bool { return a.Role == "banner" || a.Role == "contentinfo" })
	return bar != nil && !bar.Contains(heading)
}

// underHeading drops the candidates in area that another heading of its rank or above stands over, however the two are nested.
func underHeading(heading, area *dom.Node, stretch []candidate) []candidate {
	if len(stretch) == 0 {
		return nil
	}
	var earlier, later *dom.Node
	for _, n := range area.Descendants() {
		// Headings that touch are the lines of one title.
		outranks := len(n.Tag) == 2 && n.Tag < heading.Tag && n.Index > heading.Index && n.Box.Y >= heading.Box.Bottom() && len(area.Descendants()) > smallUnit/4
		if n.Role != "heading" || n.Tag != heading.Tag && !outranks || !n.Visible || !n.HasText() || n.Contains(heading) || heading.Contains(n) || adjacent(n, heading) {
			continue
		}
		if n.Index > heading.Index {
			aligned := n.Box.X == heading.Box.X && n.Box.Height == heading.Box.Height
			if n.Like(heading) || n.Parent == heading.Parent || (aligned || outranks) && lexicon.HasLetters(n.PlainText()) {
				later = n
				break
			}
		} else if earlier == nil {
			earlier = n
		}
	}
	return slices.DeleteFunc(slices.Clone(stretch), func(c candidate) bool {
		if inOtherLandmark(c.node, heading) {
			return true
		} else if dom.SameLine(c.node.Place(), heading.Box) && c.node.Index < heading.Index {
			return false
		}
		return earlier != nil && c.node.Index < heading.Index && !c.node.Contains(heading) || later != nil && c.node.Index > later.Index
	})
}

// fromTitleOn drops the candidates that come before a title, but for those on its line or in its own card.
func (s *search) fromTitleOn(title, area *dom.Node, stretch []candidate) []candidate {
	if s.isUnit(area) && (area.IsDialog() || len(area.Descendants()) <= smallUnit) || area.Repeated() && len(area.Descendants()) <= smallUnit/2 || len(area.Descendants()) <= smallUnit/4 {
		return stretch
	}
	return slices.DeleteFunc(slices.Clone(stretch), func(c candidate) bool {
		box := c.node.Place()
		return c.node.Index < title.Index && !c.node.Contains(title) && (box.Bottom() <= title.Box.Y || box.Right() <= title.Box.X && !dom.SameLine(box, title.Box))
	})
}

// isTitleBar reports whether bar holds only a heading and its buttons, over content that follows it.
func (s *search) isTitleBar(bar, title *dom.Node) bool {
	next := bar.Index + 1 + len(bar.Descendants())
	if title.Role != "heading" || s.isUnit(bar) || next >= len(s.snapshot.Nodes) || s.snapshot.Nodes[next].Parent != bar.Parent || s.snapshot.Nodes[next].Like(bar) {
		return false
	}
	return !slices.ContainsFunc(bar.Descendants(), func(n *dom.Node) bool {
		return !title.Contains(n) && (n.OwnText() != "" && !s.of(n).operable || n.Widget() && !dom.SameLine(n.Place(), title.Box))
	})
}
