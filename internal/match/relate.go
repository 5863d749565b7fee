package match

import (
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/target"
)

// outcome is what one reading of a description found.
type outcome struct {
	phrase phrase
	found  []candidate
}

func (o outcome) score() float64 {
	if len(o.found) == 0 {
		return 0
	}
	return slices.MinFunc(o.found, byScore).score
}

// resolve finds what the first part names, as narrowed by the other parts, for each way to understand it.
func (s *search) resolve(parts []part, purpose Purpose) []outcome {
	var outcomes []outcome
	s.related = len(parts) > 1
	for _, ph := range parts[0].phrases {
		found := s.candidates(ph, purpose)
		if ph.name == nil && ph.holds == nil && (ph.Order == 0 || ph.Kind == "slider") && len(parts) > 1 && purpose != asContainer {
			outcomes = append(outcomes, s.namedByNext(ph, parts, purpose)...)
		}
		found = s.narrow(found, ph, parts[1:])
		if ph.Kind == "heading" && ph.name == nil && ph.Order == 0 && s.related && !s.counting {
			found = s.ownTitles(found)
		}
		if ph.Side != "" {
			found = s.atSide(found, ph.Side, ph.Kind)
		}
		if ph.Order != 0 {
			found = s.inOrder(found, ph)
		}
		if found = slices.DeleteFunc(found, func(c candidate) bool { return c.score < model.floor }); len(found) > 0 {
			outcomes = append(outcomes, outcome{ph, found})
		}
	}
	return outcomes
}

// ownTitles drops the subheadings of a card or a dialog that has a title among the candidates.
func (s *search) ownTitles(found []candidate) []candidate {
	return slices.DeleteFunc(slices.Clone(found), func(c candidate) bool {
		unit := c.node.Closest(s.isUnit)
		if unit == nil {
			return false
		}
		title := unit.TitleNode()
		return title != nil && !title.Contains(c.node) && slices.ContainsFunc(candidatesIn(title, found), func(o candidate) bool { return o.node == title })
	})
}

// namedByNext reads "the field for Email" and "the row for Ana" as "the Email field" and "the Ana row".
func (s *search) namedByNext(ph phrase, parts []part, purpose Purpose) []outcome {
	next := parts[1]
	if next.Link != target.BelongsTo && (next.Link != target.Inside || !ph.Kind.IsUnit() && ph.Kind != "slider") || next.Whole == nil {
		return nil
	}
	ph.name = wantedOf(next.Whole)
	ph.likely.add(relation, 1)
	ph.likely.addIf(ph.form != nil, modifier)
	found := s.narrow(s.candidates(ph, purpose), ph, parts[2:])
	if ph.Order != 0 {
		found = s.inOrder(found, ph)
	}
	if len(found) > 0 {
		return []outcome{{ph, found}}
	}
	return nil
}

// narrow applies the containers among the parts, widest first, and then the neighbours.
func (s *search) narrow(found []candidate, head phrase, parts []part) []candidate {
	if len(found) == 0 || len(parts) == 0 {
		return found
	}
	// "In the first row of the Users table" settles the table before it counts rows.
	clauses := make([][]part, 0, len(parts))
	for i := range parts {
		if i < len(parts)-1 && parts[i].leansOnNext(parts[i+1]) {
			clauses = append(clauses, parts[i:])
			break
		}
		clauses = append(clauses, parts[i:i+1])
	}
	slices.Reverse(clauses)
	slices.SortStableFunc(clauses, func(a, b []part) int { return int(max(a[0].Link, target.Under)) - int(max(b[0].Link, target.Under)) })
	for _, clause := range clauses {
		if found = s.apply(found, head, clause); len(found) == 0 {
			return nil
		}
	}
	for i := range found {
		found[i].add(relation, 1)
	}
	return found
}

// leansOnNext reports whether the part can only be settled together with the parts after it.
func (p part) leansOnNext(next part) bool {
	if p.Side != "" {
		return false
	}
	return slices.ContainsFunc(p.phrases, func(ph phrase) bool {
		switch {
		case ph.Kind == "column":
			return false
		case ph.Order != 0:
			return true
		case p.Link > target.Under:
			return ph.name == nil && ph.Kind != "instance"
		}
		return ph.name == nil && ph.holds == nil && ph.Kind.OneOf("row", "card", "item", "cell", "section", "form", "list") && next.Link != target.Inside
	})
}

func (s *search) apply(found []candidate, head phrase, clause []part) []candidate {
	first := clause[0]
	if first.Side != "" && first.Link == target.Inside {
		return s.atSide(found, first.Side, head.Kind)
	}
	if first.Link <= target.BelongsTo && first.Page {
		return found
	}
	switch first.Link {
	case target.Inside, target.BelongsTo:
		return s.within(found, head, clause)
	case target.Under:
		titles := s.titlesFor(clause)
		// A field beside its caption is not under it.
		captions := leading(titles.found, closeFit)
		kept := slices.DeleteFunc(s.within(found, head, clause), func(c candidate) bool {
			return head.name == nil && slices.ContainsFunc(captions, func(t candidate) bool {
				return c.node.Editable && !t.node.FormControl() && dom.SameLine(c.node.Box, t.node.Box) && t.node.Box.Right() <= c.node.Box.X
			})
		})
		if len(kept) > 0 && (head.name != nil || head.Order != 0 || len(leading(kept, closeFit)) == 1) {
			return kept
		}
		// What a section lacks is not taken from the section below it.
		if len(titles.headings()) > 0 && len(kept) > 0 {
			found = kept
		} else if len(kept) == 0 && (len(titles.headings()) > 0 || slices.ContainsFunc(leading(titles.found, 0), func(c candidate) bool {
			return (c.node.IsTitle() || c.node.Prominent()) && s.of(c.node).role == text
		})) {
			return nil
		}
	}
	return s.beside(found, head, clause)
}

// anchors returns the elements that a clause names, and the phrase by which it does.
func (s *search) anchors(clause []part, purpose Purpose) outcome {
	key := keyOfClause(clause, purpose)
	best, known := s.anchored[key]
	if !known {
		inner := search{page: s.page, nodes: s.nodes, anchored: s.anchored}
		for _, o := range inner.resolve(clause, purpose) {
			if o.score() > best.score() {
				best = o
			}
			// "Above the table" means a table, though a tab may be called so.
			if ph := o.phrase; ph.Definite && ph.name == nil && ph.Kind.OneOf("table", "list", "form") && o.score() > plainFit && clause[0].Text == strings.ToLower(clause[0].Text) {
				best = o
				break
			}
		}
		s.anchored[key] = best
	}
	return outcome{best.phrase, slices.Clone(best.found)}
}

// within keeps the candidates that lie in, or belong to, what the clause names.
func (s *search) within(found []candidate, head phrase, clause []part) []candidate {
	holders := map[*dom.Node]fit{}
	raise := func(n *dom.Node, holder fit) {
		if holder.score > holders[n].score {
			holders[n] = holder
		}
	}
	areas := s.anchors(clause, asContainer)
	if areas.phrase.Bare && len(s.titlesFor(clause).found) > 0 && !areas.phrase.Kind.IsRegion() && !areas.phrase.Kind.OneOf("dialog", "table") {
		areas = outcome{}
	}
	if len(areas.found) > 0 && areas.phrase.name != nil && areas.phrase.Order == 0 {
		// Where a heading has the very name, a box that only a class or an id calls so is another thing, unless it is the heading's own.
		headings := s.titlesFor(clause).headings()
		areas.found = slices.DeleteFunc(areas.found, func(area candidate) bool {
			return len(headings) > 0 && area.via != nil && !area.via.written && (area.quality == Paraphrase || areas.phrase.Side != "" || area.coverage < 1) &&
				!slices.ContainsFunc(headings, func(h candidate) bool { return h.node.Contains(area.node.TitleNode()) })
		})
	}
	exists := len(areas.found) > 0
	if best := leading(areas.found, 0); exists && best[0].via != nil && best[0].via.origin == fromAreaMarkup && !areas.phrase.Kind.IsUnit() {
		// "gallery", "gallery-thumbs" and "product-gallery" are all the gallery.
		areas.found = slices.DeleteFunc(leading(areas.found, orderBand), func(c candidate) bool { return c.quality > best[0].quality })
		for i := range areas.found {
			areas.found[i].fit = best[0].fit
		}
	} else if areas.phrase.name != nil || areas.phrase.holds != nil || areas.phrase.Kind.OneOf("dialog", "row", "table", "card") {
		areas.found = leading(areas.found, closeFit)
		if areas.phrase.Kind.IsUnit() {
			areas.found = s.unitsAround(areas, found)
		}
	}
	inArea := map[*dom.Node]fit{}
	for _, area := range areas.found {
		inArea[area.node] = area.fit
	}
	for _, c := range found {
		for up := c.node; up != nil && exists; up = up.Parent {
			if holder, ok := inArea[up]; ok && (up != c.node || head.Kind != areas.phrase.Kind) {
				raise(c.node, holder)
			}
		}
	}
	// A row that was found settles it. Other containers may also be known by a title.
	if !exists || areas.phrase.Kind != "row" && areas.phrase.name != nil && areas.phrase.Order == 0 || clause[0].Link != target.Inside && len(holders) == 0 {
		exists = s.underTitles(found, head, clause, raise) || exists
	}
	if !exists {
		s.missing = clause[0].Text
	}
	var best fit
	for _, c := range found {
		if holders[c.node].score > best.score {
			best = holders[c.node]
		}
	}
	var kept []candidate
	for _, c := range found {
		if holder := holders[c.node]; holder.score >= model.floor {
			// A container that was found at all costs little; what counts is which of them fits best.
			c.join(holder, 1)
			c.join(best, anchorShare-1)
			kept = append(kept, c)
		}
	}
	return kept
}

// unitsAround keeps the innermost of nested rows or cards. One that is only a guess from the layout gives way to the next around it.
func (s *search) unitsAround(areas outcome, found []candidate) []candidate {
	stated := func(area candidate) bool { return s.isUnit(area.node) }
	units := slices.DeleteFunc(slices.Clone(areas.found), func(area candidate) bool {
		isOwn := func(c candidate) bool {
			return !areas.phrase.Kind.OneOf("row", "item") || !area.node.Contains(s.recordOf(c.node))
		}
		return !stated(area) && !area.node.Repeated() && !slices.ContainsFunc(candidatesIn(area.node, found), isOwn)
	})
	return s.distinct(units, areas.phrase.Kind)
}

// recordOf returns the row, item or card that a control stands in, if that says more than its controls do.
func (s *search) recordOf(control *dom.Node) *dom.Node {
	unit := control.Closest(s.isUnit)
	if unit == nil || !slices.ContainsFunc(append([]*dom.Node{unit}, unit.Descendants()...), func(n *dom.Node) bool {
		return n.Visible && lexicon.HasLetters(n.OwnText()) && !control.Contains(n) && n.Closest((*dom.Node).Interactive) == nil
	}) {
		return nil
	}
	return unit
}

// candidatesIn returns the candidates in n. They must be in reading order.
func candidatesIn(n *dom.Node, found []candidate) []candidate {
	at := func(index int) int {
		i, _ := slices.BinarySearchFunc(found, index, func(c candidate, index int) int { return c.node.Index - index })
		return i
	}
	return found[at(n.Index):at(n.Index+1+len(n.Descendants()))]
}
