package match

import (
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/target"
)

// atSide keeps the candidates that lie furthest to a side.
func (s *search) atSide(found []candidate, side string, k target.Kind) []candidate {
	found = s.distinct(leading(found, orderBand/2), k)
	has := func(words ...string) float64 {
		if slices.ContainsFunc(words, func(w string) bool { return strings.Contains(side, w) }) {
			return 1
		}
		return 0
	}
	across, down := has("right")-has("left"), has("bottom", "lower")-has("top", "upper")
	reach := func(c candidate) float64 {
		x, y := middle(c.node.Place())
		return across*x + down*y
	}
	furthest := 0.0
	for i, c := range found {
		if i == 0 || reach(c) > furthest {
			furthest = reach(c)
		}
	}
	return slices.DeleteFunc(found, func(c candidate) bool { return reach(c) < furthest-2*sameDistance })
}

// inOrder keeps the candidate that has the phrase's place among those that fit.
func (s *search) inOrder(found []candidate, ph phrase) []candidate {
	members := s.members(found, ph, max(2, ph.Order, -ph.Order))
	at := ph.Order - 1
	if ph.Order < 0 {
		at = len(members) + ph.Order
	}
	if at < 0 || at >= len(members) {
		return nil
	}
	chosen := members[at]
	chosen.fit = slices.MinFunc(members, byScore).fit
	return []candidate{chosen}
}

// members returns the candidates that a person would count, in the order of the screen.
// Those that fit only in part are counted when fewer than enough fit fully.
func (s *search) members(found []candidate, ph phrase, enough int) []candidate {
	if !ph.Kind.OneOf("columnheader", "column", "cell") {
		inBody := slices.DeleteFunc(slices.Clone(found), func(c candidate) bool {
			row := c.node.Closest(func(a *dom.Node) bool { return a.Role == "row" })
			return row != nil && !row.IsDataRow()
		})
		if slices.ContainsFunc(inBody, func(c candidate) bool { return c.node.Closest((*dom.Node).IsDataRow) != nil }) {
			found = inBody
		}
	}
	found = s.oneSort(found, enough)
	members := s.distinct(leading(found, closeFit), ph.Kind)
	if len(members) == 0 {
		return nil
	}
	if ph.Kind == "instance" && !s.counting {
		members = oneSeries(members, ph)
	}
	model := members[0]
	if ph.name != nil {
		alike := slices.DeleteFunc(leading(found, orderBand), func(c candidate) bool {
			sameSort := (c.node.Role == model.node.Role || c.quality == Exact && len(members) < enough && !c.node.Editable) && s.of(c.node).operable == s.of(model.node).operable
			if s.of(model.node).role == structure {
				sameSort = c.node.Like(model.node)
			}
			partial := c.quality > model.quality
			return !slices.Contains(members, c) && (!sameSort || c.quality == Paraphrase || partial && len(members) >= enough && !ph.Kind.IsPicture() || c.via != nil && model.via != nil && c.via.written != model.via.written && c.via.source != "icon" && c.via.source != "type" && model.via.source != "icon")
		})
		members = s.distinct(alike, ph.Kind)
	}
	dom.SortOnScreen(members, func(c candidate) *dom.Node { return c.node })
	return members
}

// oneSeries drops what only shares a word with the things that are counted: a "user" menu beside the rows of users, or
// "product-teaser" boxes beside each "product".
func oneSeries(members []candidate, ph phrase) []candidate {
	for _, belongs := range []func(candidate) bool{
		func(c candidate) bool {
			return slices.ContainsFunc(members, func(o candidate) bool {
				return o.node != c.node && o.node.Tag == c.node.Tag && o.node.Parent.Tag == c.node.Parent.Tag
			})
		},
		func(c candidate) bool { return c.node.ClassEndsIn(ph.Noun[0].Stem) },
	} {
		if series := slices.DeleteFunc(slices.Clone(members), func(c candidate) bool { return !belongs(c) }); len(series) > 1 {
			members = series
		}
	}
	return members
}

// oneSort keeps controls, texts or areas, whichever are enough to count. A link and a heading that share a word with the items are not items.
func (s *search) oneSort(found []candidate, enough int) []candidate {
	sorts := map[role][]candidate{}
	for _, c := range leading(found, orderBand) {
		sort := s.of(c.node).role
		isPlainItem := func(n *dom.Node) bool { return n.Like(c.node) && n.IsItem() && !s.of(n).operable }
		if c.via == nil && c.node.IsItem() && slices.ContainsFunc(c.node.Parent.Children[:min(len(c.node.Parent.Children), 3)], isPlainItem) {
			sort = structure // One item of a list may have words of its own, or the pointer, and the next not.
		} else if sort != structure && s.of(c.node).operable {
			sort = control
		}
		sorts[sort] = append(sorts[sort], c)
	}
	var best []candidate
	for _, sort := range []role{control, structure, picture, text, piece} {
		if members := sorts[sort]; len(members) >= enough && (outcome{found: members}).score() > (outcome{found: best}).score()+closeFit {
			best = members
		}
	}
	if best == nil || len(sorts) == 1 || len(sorts[control]) > 0 && len(sorts[structure]) == 0 {
		return found
	}
	return best
}
