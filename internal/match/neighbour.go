package match

import (
	"math"
	"slices"

	"github.com/plainstep/plainstep/internal/dom"
)

// beside keeps, for each element that the clause names, the nearest candidate on the stated side of it.
func (s *search) beside(found []candidate, head phrase, clause []part) []candidate {
	anchors := s.anchors(clause, asAnchor)
	if len(anchors.found) == 0 {
		s.missing = clause[0].String()
		return nil
	}
	var kept []candidate
	nearest := math.Inf(1)
	gaps := map[*dom.Node]float64{}
	best := leading(anchors.found, margin)
	// Text beside a field also stands for the field.
	captioned := slices.DeleteFunc(slices.Clone(anchors.found), func(c candidate) bool {
		return !slices.Contains(best, c) && (c.via == nil || c.via.source != "caption" || c.quality > best[0].quality)
	})
	for _, anchor := range s.distinct(captioned, anchors.phrase.kind) {
		placed, distances := s.placedBy(anchor.node, found, clause[0].link)
		if at := slices.IndexFunc(found, func(c candidate) bool { return c.node == anchor.node }); len(placed) == 0 && at >= 0 && besideOwnLabel(anchor.node, clause[0].link) {
			placed = []candidate{found[at]}
		}
		if head.order == 0 && !s.counting {
			// A fair fit close by beats a perfect one far off, but a poor fit does not.
			if exact := slices.DeleteFunc(leading(placed, margin), func(c candidate) bool { return c.quality != Exact }); len(exact) > 0 && head.name != nil && clause[0].link == nextTo && slices.ContainsFunc(exact, func(c candidate) bool { return distances[c.node] < widestNeighbourGap }) {
				placed = exact
			}
			offLine := func(c candidate) bool {
				return distances[c.node] >= offLinePenalty && !sameLine(c.node.Place(), anchor.node.Place())
			}
			if inLine := slices.DeleteFunc(leading(placed, orderBand), offLine); len(inLine) > 0 && clause[0].link == nextTo {
				placed = inLine
			}
			placed = s.distinct(leading(placed, orderBand/2), head.kind)
			least := math.Inf(1)
			for _, c := range placed {
				least = min(least, distances[c.node])
			}
			placed = slices.DeleteFunc(placed, func(c candidate) bool { return distances[c.node] > least+sameDistance })
			nearest = min(nearest, least)
		}
		for _, c := range placed {
			if gap, seen := gaps[c.node]; seen {
				gaps[c.node] = min(gap, distances[c.node])
				continue
			}
			gaps[c.node] = distances[c.node]
			c.score *= 1 - (1-anchor.score)/4
			kept = append(kept, c)
		}
	}
	// When the neighbour's name stands twice on the page, the one with a candidate right beside it is meant.
	kept = slices.DeleteFunc(kept, func(c candidate) bool { return gaps[c.node] > 2*nearest+offLinePenalty })
	slices.SortFunc(kept, byPlace)
	return kept
}

// besideOwnLabel reports whether a field lies on that side of its own label.
func besideOwnLabel(n *dom.Node, side link) bool {
	return slices.ContainsFunc(n.Labels, func(label *dom.Node) bool {
		return label.Visible && distance(label.Box, n.Place(), side, false) < widestNeighbourGap
	})
}

// placedBy returns the candidates that lie on the stated side of the anchor, and how far away each is.
func (s *search) placedBy(anchor *dom.Node, found []candidate, side link) ([]candidate, map[*dom.Node]float64) {
	boxes := []dom.Box{anchor.Place()}
	for _, label := range anchor.Labels {
		if label.Visible && side == nextTo {
			boxes = append(boxes, label.Box)
		}
	}
	unit := anchor.Closest(s.isUnit)
	// Off its line, only what belongs to the same record is next to it.
	record := s.claimOf(candidate{node: anchor}, slices.DeleteFunc(slices.Clone(found), func(c candidate) bool { return c.node == anchor }), false, phrase{order: 1})
	var placed []candidate
	distances := map[*dom.Node]float64{}
	for _, c := range found {
		// "The checkbox next to Remember me" is the very control that those words label.
		own := c.node == anchor && side == nextTo && anchor.FormControl() && (len(anchor.Labels) > 0 || anchor.Checked != dom.NotApplicable) && !anchor.Editable
		// So is "the gear next to Labels", where one control has both.
		own = own || side == nextTo && c.via != nil && c.via.pictureOnly && s.of(anchor).operable && c.node.PlainText() == anchor.PlainText()
		// And the checkbox that has only these words for a label.
		own = own || side == nextTo && c.node.Checked != dom.NotApplicable && c.node.Parent == anchor.Parent && len(c.node.Labels) == 0 && !anchor.Widget() && c.node.Caption() == anchor.PlainText()
		if c.node.Contains(anchor) && !own {
			continue
		}
		if own {
			placed, distances[c.node] = append(placed, c), ownDistance(c)
			continue
		}
		other := c.node.Closest(s.isUnit)
		if side == nextTo && !sameLine(c.node.Place(), anchor.Place()) && len(candidatesIn(c.node, record.nearest)) == 0 {
			continue
		}
		least := math.Inf(1)
		for _, box := range boxes {
			if side == nextTo && unit != nil && other != nil && other != unit && other.Like(unit) && (!sameLine(c.node.Place(), box) || box.Width <= unit.Box.Width/2 || unit.Box.Height >= tallestNeighbourGap) {
				continue // It belongs to another row or card.
			}
			least = min(least, distance(box, c.node.Place(), side, unit != nil && unit == other))
		}
		if c.via != nil && c.via.pictureOnly && side == nextTo {
			least += 2 * tallestNeighbourGap // Its icon is next to its own text.
		}
		if !math.IsInf(least, 1) {
			placed, distances[c.node] = append(placed, c), least
		}
	}
	return placed, distances
}

// ownDistance puts a control ahead of all others by its own label, and behind a separate icon that touches it.
func ownDistance(c candidate) float64 {
	if c.via != nil && c.via.pictureOnly {
		return tallestNeighbourGap
	}
	return -2 * sameDistance
}

// distance is how far box lies from anchor on that side, or infinity if it is not there.
func distance(anchor, box dom.Box, side link, sameUnit bool) float64 {
	across := max(0, anchor.X-box.Right(), box.X-anchor.Right())
	down := max(0, anchor.Y-box.Bottom(), box.Y-anchor.Bottom())
	anchorX, anchorY := middle(anchor)
	x, y := middle(box)
	inLine, inColumn := sameLine(anchor, box), across == 0
	switch side {
	case leftOf, rightOf:
		if inLine && (side == rightOf && (x > anchorX || box.X > anchor.X+sameDistance) || side == leftOf && x < anchorX && box.X < anchor.X+largestIcon) {
			return across
		}
	case above, below, under:
		if (side == above) == (y < anchorY) && !inLine && across < max(sameDistance, widestNeighbourGap/2-anchor.Width) {
			return down + grade(!inColumn)*(offLinePenalty+across)
		}
	case after:
		return min(distance(anchor, box, rightOf, sameUnit), offLinePenalty+distance(anchor, box, below, sameUnit))
	case before:
		return min(distance(anchor, box, leftOf, sameUnit), offLinePenalty+distance(anchor, box, above, sameUnit))
	default:
		if inLine && (across <= widestNeighbourGap || sameUnit) {
			return across
		}
		if down <= tallestNeighbourGap && across <= tallestNeighbourGap || sameUnit {
			return offLinePenalty + across + 2*down
		}
		if inLine {
			return offLinePenalty + across
		}
	}
	return math.Inf(1)
}

func middle(b dom.Box) (x, y float64) { return b.X + b.Width/2, b.Y + b.Height/2 }

func sameLine(a, b dom.Box) bool {
	return min(a.Bottom(), b.Bottom())-max(a.Y, b.Y) >= min(a.Height, b.Height)*0.4
}

func sameColumn(a, b dom.Box) bool {
	return min(a.Right(), b.Right())-max(a.X, b.X) >= min(a.Width, b.Width)/2
}
