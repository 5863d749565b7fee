package match

import (
	"cmp"
	"math"
	"slices"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/target"
)

// beside keeps, for each element that the clause names, the nearest candidate on the stated side of it.
func (s *search) beside(found []candidate, head phrase, clause []part) []candidate {
	anchors := s.anchors(clause, asAnchor)
	if len(anchors.found) == 0 {
		s.missing = clause[0].Text
		return nil
	}
	var kept []candidate
	nearest := math.Inf(1)
	gaps := map[*dom.Node]float64{}
	best := leading(anchors.found, closeFit)
	// Text beside a field also stands for the field.
	captioned := slices.DeleteFunc(slices.Clone(anchors.found), func(c candidate) bool {
		return !slices.Contains(best, c) && (c.via == nil || c.via.source != "caption" || c.quality > best[0].quality)
	})
	for _, anchor := range s.distinct(captioned, anchors.phrase.Kind) {
		// What comes after the first words of a line is the rest of that line, and not the next.
		if head.name == nil && head.Kind == "text" && clause[0].Link == target.After && anchor.coverage < 1 {
			continue
		}
		placed, distances := s.placedBy(anchor.node, found, clause[0].Link)
		// "The field under Email" starts from the word, and "the field under the Email field" from that field.
		if at := slices.IndexFunc(found, func(c candidate) bool { return c.node == anchor.node }); at >= 0 && anchor.node.FormControl() && (anchors.phrase.Kind == "" || len(placed) == 0) {
			if gap := distanceFromName(anchor.node, anchor.node, clause[0].Link); gap < widestNeighbourGap && (anchor.via == nil || anchor.via.source != "placeholder" || len(placed) == 0) {
				distances[anchor.node] = -offLinePenalty
				// To the right of a label and after it, people mean its own field as often as the next.
				if len(placed) > 0 && (clause[0].Link == target.RightOf || clause[0].Link == target.After) {
					distances[anchor.node] = distances[slices.MinFunc(placed, func(a, b candidate) int { return cmp.Compare(distances[a.node], distances[b.node]) }).node]
				}
				placed = append(placed, found[at])
				slices.SortFunc(placed, byPlace)
			}
		}
		if head.form != nil {
			placed = slices.DeleteFunc(placed, func(c candidate) bool {
				return !dom.SameLine(c.node.Box, anchor.node.Box) && !dom.SameColumn(c.node.Box, anchor.node.Box) && clause[0].Link == target.NextTo
			})
		}
		if head.Order == 0 && !s.counting {
			// A fair fit close by beats a perfect one far off, but a poor fit does not.
			if exact := slices.DeleteFunc(leading(placed, closeFit), func(c candidate) bool { return c.quality != Exact }); len(exact) > 0 && head.name != nil && clause[0].Link == target.NextTo && slices.ContainsFunc(exact, func(c candidate) bool { return distances[c.node] < widestNeighbourGap }) {
				placed = exact
			}
			offLine := func(c candidate) bool {
				return distances[c.node] >= offLinePenalty && !dom.SameLine(c.node.Place(), anchor.node.Place())
			}
			if inLine := slices.DeleteFunc(leading(placed, orderBand), offLine); len(inLine) > 0 && clause[0].Link == target.NextTo {
				placed = inLine
			}
			placed = s.distinct(leading(placed, orderBand/2), head.Kind)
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
			c.join(anchor.fit, anchorShare)
			kept = append(kept, c)
		}
	}
	// When the neighbour's name stands twice on the page, the one with a candidate right beside it is meant.
	kept = slices.DeleteFunc(kept, func(c candidate) bool { return gaps[c.node] > 2*nearest+offLinePenalty })
	slices.SortFunc(kept, byPlace)
	return kept
}

// placedBy returns the candidates that lie on the stated side of the anchor, and how far away each is.
func (s *search) placedBy(anchor *dom.Node, found []candidate, side target.Link) ([]candidate, map[*dom.Node]float64) {
	boxes := []dom.Box{anchor.Place()}
	for _, label := range anchor.Labels {
		if label.Visible && side == target.NextTo {
			boxes = append(boxes, label.Box)
		}
	}
	unit := anchor.Closest(s.isUnit)
	// Off its line, only what belongs to the same record is next to it.
	record := s.claimOf(candidate{node: anchor}, slices.DeleteFunc(slices.Clone(found), func(c candidate) bool { return c.node == anchor }), false, phrase{Phrase: target.Phrase{Order: 1}})
	var placed []candidate
	distances := map[*dom.Node]float64{}
	for _, c := range found {
		// "The checkbox next to Remember me" is the very control that those words label.
		drawnByLabel := anchor.Checked != dom.NotApplicable && anchor.Handle != nil && anchor.Handle.HasText() && (side == target.LeftOf || side == target.RightOf)
		own := c.node == anchor && (side == target.NextTo || drawnByLabel) && anchor.FormControl() && (len(anchor.Labels) > 0 || anchor.Checked != dom.NotApplicable) && !anchor.Editable && (anchor.Handle == nil || anchor.InputType() != "file")
		// So is "the gear next to Labels", where one control has both.
		own = own || side == target.NextTo && c.via != nil && c.via.pictureOnly && s.of(anchor).operable && c.node.PlainText() == anchor.PlainText()
		// And the checkbox that has only these words for a label.
		own = own || side == target.NextTo && c.node.Checked != dom.NotApplicable && c.node.Parent == anchor.Parent && len(c.node.Labels) == 0 && !anchor.Widget() && c.node.Caption() == anchor.PlainText()
		if c.node.Contains(anchor) && !own {
			continue
		}
		if own {
			placed, distances[c.node] = append(placed, c), ownDistance(c)
			continue
		}
		other := c.node.Closest(s.isUnit)
		if side == target.NextTo && !dom.SameLine(c.node.Place(), anchor.Place()) && len(candidatesIn(c.node, record.nearest)) == 0 {
			continue
		}
		if side == target.NextTo && inNextBox(c.node, anchor, found) {
			continue
		}
		least := math.Inf(1)
		if anchor.FormControl() && anchor.Contains(c.node) {
			least = distanceFromName(anchor, c.node, side)
		}
		for _, box := range boxes {
			if side == target.NextTo && unit != nil && other != nil && other != unit && other.Like(unit) && (!dom.SameLine(c.node.Place(), box) || box.Width <= unit.Box.Width/2 || unit.Box.Height >= tallestNeighbourGap) {
				continue // It belongs to another row or card.
			}
			least = min(least, distance(box, c.node.Place(), side, unit != nil && unit == other))
		}
		if c.via != nil && c.via.pictureOnly && side == target.NextTo {
			least += 2 * tallestNeighbourGap // Its icon is next to its own text.
		}
		if !math.IsInf(least, 1) {
			placed, distances[c.node] = append(placed, c), least
		}
	}
	return placed, distances
}

// inNextBox reports whether an element lies in a like box beside the anchor's, which has a candidate of its own.
func inNextBox(n, anchor *dom.Node, found []candidate) bool {
	own := anchor.Closest(func(a *dom.Node) bool { return a.Parent.Contains(n) })
	other := n.Closest(func(a *dom.Node) bool { return a.Parent.Contains(anchor) })
	return own != nil && other != nil && own != other && own.Like(other) && !own.IsCell() && other.HasLetters() && own.Box.Height > tallestNeighbourGap &&
		slices.ContainsFunc(candidatesIn(own, found), func(c candidate) bool {
			return !c.node.Contains(anchor) && dom.SameLine(c.node.Place(), anchor.Place())
		})
}

// distanceFromName places a field or a part of it, such as one star of a rating, by the words that name the field.
func distanceFromName(field, part *dom.Node, side target.Link) float64 {
	least := math.Inf(1)
	for _, name := range append([]*dom.Node{field.CaptionNode()}, field.Labels...) {
		if name != nil && name.Visible && side != target.NextTo && (side != target.RightOf || name.Box.X < part.Place().X) {
			least = min(least, distance(name.Box, part.Place(), side, false))
		}
	}
	return least
}

// ownDistance puts a control ahead of all others by its own label, and behind a separate icon that touches it.
func ownDistance(c candidate) float64 {
	if c.via != nil && c.via.pictureOnly {
		return tallestNeighbourGap
	}
	return -2 * sameDistance
}

// distance is how far box lies from anchor on that side, or infinity if it is not there.
func distance(anchor, box dom.Box, side target.Link, sameUnit bool) float64 {
	across := max(0, anchor.X-box.Right(), box.X-anchor.Right())
	down := max(0, anchor.Y-box.Bottom(), box.Y-anchor.Bottom())
	anchorX, anchorY := middle(anchor)
	x, y := middle(box)
	inLine, inColumn := dom.SameLine(anchor, box), across == 0
	switch side {
	case target.LeftOf, target.RightOf:
		if inLine && (side == target.RightOf && (x > anchorX || box.X > anchor.X+sameDistance) || side == target.LeftOf && x < anchorX && box.X < anchor.X+largestIcon) {
			return across
		}
	case target.Above, target.Below, target.Under:
		if (side == target.Above) == (y < anchorY) && !inLine && across < max(sameDistance, widestNeighbourGap/2-anchor.Width) {
			if inColumn {
				return down
			}
			return down + offLinePenalty + across
		}
	case target.After:
		return min(distance(anchor, box, target.RightOf, sameUnit), offLinePenalty+distance(anchor, box, target.Below, sameUnit))
	case target.Before:
		return min(distance(anchor, box, target.LeftOf, sameUnit), offLinePenalty+distance(anchor, box, target.Above, sameUnit))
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
