package match

import (
	"slices"

	"github.com/plainstep/plainstep/internal/dom"
)

// underHeading drops the candidates in area that another heading of the same rank stands over, however the two are nested.
func underHeading(heading, area *dom.Node, stretch []candidate) []candidate {
	if len(stretch) == 0 {
		return nil
	}
	var earlier, later *dom.Node
	for _, n := range area.Descendants() {
		// Headings that touch are the lines of one title.
		if n.Role != "heading" || n.Tag != heading.Tag || !n.Visible || !n.HasText() || n.Contains(heading) || heading.Contains(n) || adjacent(n, heading) {
			continue
		}
		if n.Index > heading.Index {
			if n.Like(heading) || n.Parent == heading.Parent {
				later = n
				break
			}
		} else if earlier == nil {
			earlier = n
		}
	}
	return slices.DeleteFunc(slices.Clone(stretch), func(c candidate) bool {
		if sameLine(c.node.Place(), heading.Box) && c.node.Index < heading.Index {
			return false
		}
		return earlier != nil && earlier.Index < c.node.Index && c.node.Index < heading.Index || later != nil && c.node.Index > later.Index
	})
}

// fromTitleOn drops the candidates that come before a title, but for those on its line or in its own card.
func (s *search) fromTitleOn(title, area *dom.Node, stretch []candidate) []candidate {
	if s.isUnit(area) && (area.IsDialog() || len(area.Descendants()) <= smallUnit) || s.repeated(area) && len(area.Descendants()) <= smallUnit/2 || len(area.Descendants()) <= smallUnit/4 {
		return stretch
	}
	return slices.DeleteFunc(slices.Clone(stretch), func(c candidate) bool {
		box := c.node.Place()
		return c.node.Index < title.Index && !c.node.Contains(title) && (box.Bottom() <= title.Box.Y || box.Right() <= title.Box.X && !sameLine(box, title.Box))
	})
}

// isTitleBar reports whether bar holds only a heading and its buttons, over content that follows it.
func (s *search) isTitleBar(bar, title *dom.Node) bool {
	next := bar.Index + 1 + len(bar.Descendants())
	if title.Role != "heading" || s.isUnit(bar) || next >= len(s.snapshot.Nodes) || s.snapshot.Nodes[next].Parent != bar.Parent || s.snapshot.Nodes[next].Like(bar) {
		return false
	}
	return !slices.ContainsFunc(bar.Descendants(), func(n *dom.Node) bool {
		return !title.Contains(n) && (n.OwnText() != "" && !s.of(n).operable || n.Widget() && !sameLine(n.Place(), title.Box))
	})
}
