package match

import (
	"cmp"
	"slices"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/target"
)

func byScore(a, b candidate) int { return cmp.Compare(b.score, a.score) }

func byPlace(a, b candidate) int { return a.node.Index - b.node.Index }

// leading returns the candidates that are within reach of the best, in reading order.
func leading(all []candidate, reach float64) []candidate {
	if len(all) == 0 {
		return nil
	}
	best := slices.MinFunc(all, byScore).score
	kept := slices.DeleteFunc(slices.Clone(all), func(c candidate) bool { return c.score < best-reach*best })
	slices.SortFunc(kept, byPlace)
	return kept
}

// distinct keeps one of each chain of candidates that hold one another, which a person sees as one thing.
// They must be in reading order.
func (s *search) distinct(all []candidate, k target.Kind) []candidate {
	var kept []candidate
	for _, c := range all {
		last := len(kept) - 1
		switch {
		case last < 0 || !kept[last].node.Contains(c.node):
			kept = append(kept, c)
		case s.prefersInner(kept[last], c, k):
			kept[last] = c
		}
	}
	return kept
}

// listsRows tells a short list, which has the shape of one row, from a row of two lines.
func (s *search) listsRows(outer, line *dom.Node) bool {
	const mostLines = 2
	named := line.ClassEndsIn("row") || line.Parent.Tag == "dl" || len(line.Parent.Children) > mostLines
	return !s.isUnit(outer) && line.Box.Width > outer.Box.Width*0.8 && (named || !outer.Repeated())
}

func (s *search) prefersInner(outer, inner candidate, k target.Kind) bool {
	switch {
	case k.IsRegion() || k.OneOf("menu", "dialog", "logo", "progress"):
		return false
	case outer.via != nil && !outer.via.written && outer.via.source != "content" && s.of(outer.node).role == structure && !inner.node.Widget():
		return false
	case k.IsUnit() && outer.via == nil:
		// Of like boxes within boxes, such as the cards on a board that is itself a card, the inner ones are meant.
		return inner.node.Repeated() && (inner.node.Like(outer.node) || s.listsRows(outer.node, inner.node)) || inner.score > outer.score || k == "card" && inner.node.IsCard()
	case inner.node.Widget():
		return true
	}
	return s.of(outer.node).role != control || outer.node.PlainText() != inner.node.PlainText() && !outer.node.Widget()
}
