package match

import (
	"slices"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/target"
)

// claim is a stretch of the page that belongs to a piece of text, with the candidates in it.
type claim struct {
	anchor candidate
	area   *dom.Node
	// nearest are the candidates closest to the text in the tree, and further the others of its row or card.
	nearest, further []candidate
}

// underTitles weighs the candidates that belong to a text which the clause names, and reports whether there is such a text.
func (s *search) underTitles(found []candidate, head phrase, clause []part, raise func(*dom.Node, fit)) bool {
	anchors := s.titlesFor(clause)
	if len(anchors.found) == 0 {
		return false
	}
	if anchors.phrase.Kind == "column" && s.inColumns(found, anchors.found, raise) {
		return true
	}
	inRow := anchors.phrase.Kind.OneOf("row", "item")
	sectioned := clause[0].Link != target.BelongsTo && !inRow
	var claims []claim
	best := leading(anchors.found, closeFit)
	headed := len(anchors.headings()) > 0
	for _, anchor := range anchors.found {
		// What the section of that very name lacks is not taken from where its words merely occur.
		if headed && (anchor.quality != Exact || anchors.phrase.Kind == "section" && (!s.looksLikeTitle(anchor.node) || anchor.node.Role == "columnheader")) {
			continue
		}
		// A box holds what is in it and no more, and a paragraph is the title of no section.
		if sectioned && anchor.via != nil && (!anchor.via.written && s.of(anchor.node).role == structure || anchors.phrase.Kind == "section" && anchors.phrase.holds == nil && anchor.coverage < 0.2) {
			continue
		}
		// Text that fits in part yields to text of the same sort that fits fully, even if that has no such control.
		if !slices.Contains(best, anchor) && slices.ContainsFunc(best, func(b candidate) bool { return sameSort(b.node, anchor.node) }) {
			continue
		}
		anchor.addIf(sectioned && !s.looksLikeTitle(anchor.node), plainTitle)
		c := s.claimOf(anchor, found, sectioned, head)
		// A message that names a record does not make the next row that record's.
		if inRow && anchor.node.Closest(s.isUnit) == nil {
			c.nearest = slices.DeleteFunc(slices.Clone(c.nearest), func(near candidate) bool { return s.recordOf(near.node) != nil })
			c.further = nil
		}
		// A mention of the section, in a menu or a breadcrumb, has only what is in its own item.
		mentions := headed && headingOver(anchor.node) == nil && anchor.node.Expanded == dom.NotApplicable &&
			(s.of(anchor.node).operable || anchor.node.Closest(func(a *dom.Node) bool { return s.areaFit(a, "breadcrumb") > 0 }) != nil)
		if len(c.nearest) > 0 && (!mentions || anchor.node.Closest(s.isUnit).Contains(c.area)) {
			claims = append(claims, c)
		}
	}
	for _, c := range claims {
		// The page's own heading may repeat the title of a card on it.
		if len(claims) < 50 && slices.ContainsFunc(claims, func(o claim) bool {
			return o.area != c.area && c.area.Contains(o.area) && o.anchor.score >= c.anchor.score-closeFit
		}) {
			continue
		}
		for _, near := range c.nearest {
			holder := s.inKind(near.node, anchors.phrase.Kind)
			holder.join(c.anchor.fit, 1)
			raise(near.node, holder)
		}
		c.anchor.add(outerLevel, 1)
		for _, far := range c.further {
			raise(far.node, c.anchor.fit)
		}
	}
	return true
}

// titlesFor finds the texts that a clause names. The kind of a container says nothing of its title.
func (s *search) titlesFor(clause []part) outcome {
	var best outcome
	if clause[0].Link != target.Inside || len(clause) > 1 {
		best = s.anchors(clause, asAnchor)
	}
	if len(clause) > 1 {
		return best
	}
	for _, ph := range clause[0].phrases {
		title := ph
		if title.name == nil {
			title.name, title.holds = ph.holds, nil
		}
		if title.name == nil || ph.Kind == "instance" && !title.name.quoted && ph.holds == nil && (!ph.Definite || !title.name.isProper()) || ph.Order != 0 && ph.Kind != "" && ph.Kind != "column" {
			continue
		}
		if ph.Kind.IsArea() || ph.Kind.OneOf("thing", "tab", "dropdown", "radiogroup") {
			title.Kind = ""
			title.likely.addIf(ph.Kind == "instance" && !title.name.quoted && ph.holds == nil, aboutUnknown)
		}
		found := slices.DeleteFunc(s.candidates(title, asAnchor), func(c candidate) bool {
			return c.via == nil || !c.via.written || c.quality == Paraphrase && !s.looksLikeTitle(c.node)
		})
		if ph.Order != 0 {
			found = s.inOrder(found, title)
		}
		if o := (outcome{ph, found}); o.score() > best.score() {
			best = o
		}
	}
	return best
}

func (s *search) looksLikeTitle(n *dom.Node) bool {
	return n.IsTitle() || n.Parent != nil && n.Parent.IsTitle() || n.Expanded != dom.NotApplicable || n.Tag == "label" || s.of(n).role == text && n.Prominent()
}

// inKind marks down a candidate that is in nothing of the kind that the description said.
func (s *search) inKind(n *dom.Node, k target.Kind) fit {
	if !k.IsRegion() && !k.OneOf("table", "dialog", "form", "menu", "card") || n.Closest(func(a *dom.Node) bool { return s.areaFit(a, k) > distantly }) != nil {
		return perfect
	} else if k.IsRegion() || k == "dialog" {
		return fit{}
	}
	return fitWith(otherContainer)
}

// inColumns weighs the candidates below column headers, and reports whether any of the titles is one.
func (s *search) inColumns(found, titles []candidate, raise func(*dom.Node, fit)) bool {
	var headers []candidate
	for _, title := range titles {
		if cell := title.node.Closest((*dom.Node).IsCell); cell != nil && !cell.Parent.IsDataRow() {
			title.node = cell
			headers = append(headers, title)
		}
	}
	for _, header := range leading(headers, closeFit) {
		for _, c := range found {
			cell := c.node.Closest((*dom.Node).IsCell)
			if cell != nil && dom.SameColumn(cell.Box, header.node.Box) && (cell == header.node || cell.ColumnHeader() == header.node) {
				holder := header.fit
				holder.addIf(cell == header.node, headerCell)
				raise(c.node, holder)
			}
		}
	}
	return len(headers) > 0
}

// claimOf climbs from a text until it meets candidates, and stops where the page passes on to another record or section.
func (s *search) claimOf(anchor candidate, found []candidate, sectioned bool, head phrase) claim {
	c := claim{anchor: anchor}
	if own := candidatesIn(anchor.node, found); anchor.node.FormControl() && (anchor.via == nil || anchor.via.source != "value") && len(own) > 0 && own[0].node == anchor.node {
		// The text is the label of one of the candidates, and so the title of no other.
		if !sectioned {
			c.area, c.nearest = anchor.node, own[:1]
		}
		return c
	}
	var from *dom.Node
	heading := headingOver(anchor.node)
	for up := anchor.node; up != nil && up.Tag != "html"; from, up = up, up.Parent {
		stretch, closed := candidatesIn(up, found), false
		if from != nil {
			stretch, closed = s.ownStretch(anchor.node, from, stretch, sectioned)
		}
		if heading != nil {
			stretch, closed = underHeading(heading, up, stretch), closed || endsSection(up, heading)
		}
		if sectioned && (s.looksLikeTitle(anchor.node) || !s.of(anchor.node).operable) || heading != nil {
			stretch = s.fromTitleOn(anchor.node, up, stretch)
		}
		stretch = slices.DeleteFunc(slices.Clone(stretch), func(o candidate) bool {
			// The text is not its own control, unless a control is asked for that has the text in it.
			if o.via != nil && o.via.pictureOnly {
				return false
			}
			return o.node == anchor.node && (sectioned || head.name != nil || head.form != nil) || o.node != anchor.node && o.node.Contains(anchor.node) && sectioned
		})
		unit := s.isUnit(up) && (!sectioned || !s.isBareTitle(up, anchor.node))
		switch {
		case c.nearest == nil && len(stretch) > 0:
			c.area, c.nearest = up, stretch
			if !sectioned && head.Order == 0 && !s.isUnit(up) {
				c.nearest = inLineWith(anchor.node, stretch)
			}
		case unit && c.nearest != nil && !up.IsDialog():
			c.further = stretch
		}
		if unit || closed || s.areaFit(up, "sidebar") == fully || up.Role == "navigation" || up.Role == "banner" {
			break
		}
	}
	if sectioned && c.further != nil && s.called(c.area, "header", "heading", "head", "title") {
		c.nearest, c.further = c.further, nil
	}
	return c
}

// firstText returns the first element in n that shows text, or n itself.
func firstText(n *dom.Node) *dom.Node {
	if at := slices.IndexFunc(n.Descendants(), func(d *dom.Node) bool { return d.OwnText() != "" }); at >= 0 {
		return n.Descendants()[at]
	}
	return n
}

// isBareTitle reports whether an item of a list is only a heading for the items after it.
func (s *search) isBareTitle(item, title *dom.Node) bool {
	return !s.of(title).operable && item.PlainText() == title.PlainText() && !slices.ContainsFunc(item.Descendants(), (*dom.Node).Widget)
}

// ownStretch cuts the candidates among from's siblings down to those that no like title or like record claims.
// It also reports whether there was such a rival, beyond which nothing belongs to the text.
func (s *search) ownStretch(anchor, from *dom.Node, stretch []candidate, sectioned bool) ([]candidate, bool) {
	if from.IsCell() || from.Inline() && !sectioned && from.Parent.OwnText() != "" {
		return stretch, false
	}
	titled := sectioned || anchor.IsTitle()
	alone := from.PlainText() == anchor.PlainText() || sectioned && s.isTitleBar(from, anchor)
	// Rows that begin alike are records, though only one of them has anything like the text.
	key := anchor
	if !alone && !titled && s.isStrip(from) {
		key = firstText(from)
	}
	first, last, rivals := 0, len(s.snapshot.Nodes), false
	for _, sibling := range from.Parent.Children {
		if sibling == from || !sibling.Visible || !s.mirrors(sibling, from, anchor) && !s.mirrors(sibling, from, key) {
			continue
		}
		if alone && !slices.ContainsFunc(sibling.Descendants(), (*dom.Node).Widget) && (!titled && !dom.SameColumn(sibling.Box, from.Box) || !s.looksLikeTitle(anchor) && adjacent(sibling, from)) {
			continue // Lines of text in one card, not the names of two records.
		}
		rivals = true
		if !alone {
			return candidatesIn(from, stretch), true
		}
		if first = from.Index; sibling.Index > from.Index {
			last = sibling.Index
			break
		}
	}
	if sectioned && alone && !rivals {
		// A section begins at its title, but for controls that share the title's line.
		return slices.DeleteFunc(slices.Clone(stretch), func(c candidate) bool {
			return c.node.Index < from.Index && c.node.Place().Bottom() <= from.Box.Y && !s.isUnit(from.Parent) && len(from.Parent.Descendants()) > smallUnit/4
		}), false
	}
	return slices.DeleteFunc(slices.Clone(stretch), func(c candidate) bool {
		return (c.node.Index < first || c.node.Index >= last) && (titled || !dom.SameLine(c.node.Place(), anchor.Box))
	}), rivals
}

func adjacent(a, b *dom.Node) bool {
	if a.Index > b.Index {
		a, b = b, a
	}
	return a.Index+1+len(a.Descendants()) == b.Index
}

// mirrors reports whether other is built like from, down to having text where from has the anchor.
func (s *search) mirrors(other, from, anchor *dom.Node) bool {
	if !other.Like(from) {
		return false
	}
	if from == anchor {
		return other.HasText() == anchor.HasText() && (s.of(other).role == s.of(anchor).role || len(anchor.Children) > 0 && anchor.Attr("class") != "")
	}
	next := anchor.Closest(func(a *dom.Node) bool { return a.Parent == from })
	return slices.ContainsFunc(other.Children, func(child *dom.Node) bool { return s.mirrors(child, next, anchor) })
}

func sameSort(a, b *dom.Node) bool {
	return a.Like(b) && a.Parent != nil && b.Parent != nil && a.Parent.Like(b.Parent)
}

// inLineWith keeps the candidates on the same line as the text, if any are.
func inLineWith(anchor *dom.Node, all []candidate) []candidate {
	inLine := slices.DeleteFunc(slices.Clone(all), func(c candidate) bool { return !dom.SameLine(c.node.Place(), anchor.Place()) })
	if len(inLine) == 0 || slices.MinFunc(inLine, byScore).score < slices.MinFunc(all, byScore).score-closeFit {
		return all
	}
	return inLine
}
