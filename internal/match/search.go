package match

import (
	"slices"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lexicon"
)

// Purposes that only the parts of a description have.
const (
	// asContainer looks for areas that hold the element.
	asContainer Purpose = -1 - iota
	// asAnchor looks for anything that a person could point at.
	asAnchor
)

// search is one look for a description among some of a page's elements.
type search struct {
	*page
	nodes []*dom.Node
	query Query
	// counting keeps every element that fits, where a search for one would keep the best.
	counting bool
	// related says that the element is described with a container or a neighbour.
	related bool
	// anchored holds what each clause was found to name. Every reading of a description asks again, and readings double with each link.
	anchored map[string]outcome
	// missing is the last container or neighbour that was not found.
	missing string
}

func (p *page) newSearch(nodes []*dom.Node, q Query) *search {
	return &search{page: p, nodes: nodes, query: q, anchored: map[string]outcome{}}
}

// candidates scores every element against a phrase.
func (s *search) candidates(ph phrase, purpose Purpose) []candidate {
	if last := len(ph.Noun) - 1; ph.Bare && !s.counting && ph.Noun[last].Text != ph.Noun[last].Stem && !ph.Kind.OneOf("breadcrumb", "tabs") {
		return nil
	}
	// With no article, "Privacy settings" is a name, and not the settings that are called "Privacy".
	if purpose >= 0 && ph.Kind == "thing" && !ph.Definite && ph.name != nil && !ph.name.quoted && ph.Noun[0].Text == "settings" {
		return nil
	}
	var noun *wanted
	if ph.Kind.OneOf("instance", "message", "item", "thing") || ph.Kind.OneOf("text", "badge") && ph.Order != 0 {
		noun = newWanted(lexicon.JoinStems(ph.Noun, " "), false)
	}
	var found []candidate
	for _, n := range s.nodes {
		suits := s.suitability(n, ph, purpose)
		if suits == 0 || purpose >= 0 && !s.allows(n) {
			continue
		}
		c := s.asControl(n, ph, purpose)
		if area := s.asArea(n, ph, noun, purpose); area.score > c.score {
			c = area
			if purpose == Click && ph.Kind != "" {
				suits = max(suits, nearly)
			}
		}
		if c.score == 0 || !s.inState(n, ph.State) || ph.form != nil && !s.hasForm(c, ph) {
			continue
		}
		if ph.holds != nil {
			c.join(s.scoreHolding(n, ph.holds), 1)
		}
		c.join(suits.asSuitability(), 1)
		c.join(ph.likely, 1)
		if c.join(s.aboutFit(n, ph, purpose), 1); c.score >= model.floor {
			found = append(found, c)
		}
	}
	return found
}

// asControl scores an element as a control, a text or a picture.
func (s *search) asControl(n *dom.Node, ph phrase, purpose Purpose) candidate {
	f := s.of(n)
	kind := gradeOf(f.role != structure && f.role != piece || s.isRadioGroup(n) && purpose != Click || n.Role == "listbox" && n.Handle == nil || n.Family == dom.Options && (purpose == Choose || purpose == Set))
	if ph.Kind != "" {
		kind = s.controlFit(n, ph)
	}
	// A section needs no box of its own: its heading stands for what is under it.
	if kind == unfit && s.query.Want == Contents && purpose >= 0 && ph.name != nil && ph.Kind.OneOf("section", "column", "list", "card") && f.role == text && n.Head() != nil {
		kind = distantly
	}
	if kind == unfit || purpose == asContainer {
		return candidate{}
	}
	if ph.name == nil {
		c := candidate{node: n, fit: kind.asKind()}
		c.addIf(ph.Kind == "icon" && lexicon.English().Looks[lexicon.JoinStems(ph.Noun, " ")] != nil, otherPicture)
		c.addIf(ph.Kind == "heading" && ph.Order == 0 && !s.related && !s.counting && purpose >= 0 && !s.isMainHeading(n), outerLevel)
		c.addIf(ph.Kind == "text", anyText) // A page is full of text, so "the last label" more likely means a list of labels.
		return c
	}
	c := s.bestName(n, s.namesFor(n, ph, purpose), ph)
	c.addIf(ph.Kind == "instance", sortWord)
	// "The page title" is no title that has the word "page" in it.
	if c.score > 0 && c.coverage < 1 && ph.Kind == "heading" && !ph.name.quoted && lexicon.English().Kinds[lexicon.JoinStems(slices.Concat(ph.name.words, ph.Noun), " ")] != nil {
		return candidate{}
	}
	if s.namesTheWhole(c, ph) {
		return candidate{}
	}
	if ph.Order != 0 && ph.Kind == "" && !ph.name.quoted && c.quality != Exact && len(ph.name.words) == 1 && ph.name.text == ph.name.words[0].Text {
		c.score = 0 // "The second issue" counts issues, not links that have the word in them.
	}
	// What an icon looks like does not name a value.
	if c.score == 0 || s.query.Want != Itself && purpose >= 0 && ph.Kind == "" && c.via.source == "icon" && !n.HasText() {
		return candidate{}
	}
	c.join(kind.asKind(), 1)
	c.addIf(n.Role == "columnheader" && inTableFoot(n), repeatedHeader)
	if purpose == Click && n.Editable && ph.Kind == "" && ph.name != nil && !ph.name.quoted && c.coverage < 0.5 {
		return candidate{}
	}
	if purpose == Click && ph.destroysWhatItNames(c) {
		return candidate{}
	}
	if f.role == text && !f.operable && !ph.name.quoted && c.quality != Exact && purpose != asAnchor && (!n.IsItem() || !s.inPopup(n)) {
		// A sentence that happens to hold the words is not what they name.
		if c.coverage <= 0.5 && (purpose == Click || c.coverage < 0.25) || (c.quality == Paraphrase || c.score < plainFit || c.coverage == 1) && purpose == Click {
			return candidate{}
		}
	}
	return c
}

// asArea scores an element as something that holds others: a row, a dialog, a sidebar.
func (s *search) asArea(n *dom.Node, ph phrase, noun *wanted, purpose Purpose) candidate {
	var kind grade
	switch {
	case ph.Kind.IsArea():
		kind = s.areaFit(n, ph.Kind)
	case ph.Kind == "" && (s.related && s.query.Want == Value || ph.Order != 0) && purpose >= 0 && n.IsCell() && n.Parent.IsDataRow():
		kind = fully
	case ph.Kind == "" && (n.Hollow() || (purpose == Fill || purpose == Set) && n.IsCell()):
		kind = nearly
	case ph.Kind == "" && (purpose == asContainer || purpose == Read || purpose == asAnchor) && n.Visible && n.Tag != "body" && n.Tag != "html" && !n.Widget() && (n.HasText() || len(n.Children) > 0 || n.Picture() || n.Tag == "canvas" || n.Box.Height > largestIcon):
		// With no kind, only what the page's authors called an area can name it, as in "the gallery".
		kind = nearly
	}
	// A menu has items and entries, but no results or records.
	if ph.Kind == "item" && slices.ContainsFunc(ph.Noun, func(w lexicon.Word) bool { return w.Stem == "result" || w.Stem == "record" }) && s.inNavigation(n) {
		kind = unfit
	}
	toned := ph.Kind == "message"
	if ph.Kind == "" && purpose == Read && len(ph.name.words) == 1 && slices.Contains(tones, ph.name.words[0].Stem) && s.messageFit(n) > 0 {
		kind, toned = s.messageFit(n), true // "There are no errors" speaks of messages.
	}
	if noun != nil && noun.text != "item" && (ph.Kind != "message" || ph.Order != 0 || ph.holds != nil || purpose == Click || purpose == asAnchor) {
		kind = max(kind, s.instanceFit(n, noun))
	}
	if s.isNoticeAbout(n, ph) {
		return candidate{node: n, fit: nearly.asKind(), quality: Loose, via: &name{text: ph.name.text, source: "content"}}
	}
	ofKind := kind.asKind()
	if ph.Kind == "message" && kind != unfit {
		ofKind.addIf(noun.text != "message" && n.Role != noun.text && !noun.hasWord(0, s.identityOf(n)), otherMessage)
		ofKind.addIf((noun.text == "toast" || noun.text == "snackbar") && n.Closest((*dom.Node).Floating) == nil, otherMessage)
	}
	// A bare noun is a name before it is a sort of item.
	if ph.Kind.OneOf("instance", "thing") && ph.Order == 0 && ph.holds == nil && !s.counting {
		ofKind.join(gradeOf(false, false, ph.name != nil && (purpose != Click || n.Interactive()), true).asKind(), 1)
	}
	if kind == unfit || ph.name == nil {
		return candidate{node: n, fit: ofKind}
	}
	// A heading names the box that holds it, or the one box that follows it, but not the first of several.
	titled := purpose != asContainer && ph.Kind != "" || ph.Kind.OneOf("dialog", "table", "frame")
	names := s.areaNamesOf(n, titled && (!ph.Kind.OneOf("section", "column") || n.TitleNode() != nil || s.query.Want == Itself && !n.Repeated()))
	if toned {
		names = append(names, s.toneOf(n)...)
	}
	// "The price of Blue mug" is a cell, though it is not called one.
	if ph.Kind == "cell" || ph.Kind == "" && purpose >= 0 && (ph.Order != 0 || s.related && (s.query.Want != Itself || purpose == Fill || purpose == Set)) && n.IsCell() && n.Parent.IsDataRow() {
		if header := n.ColumnHeader(); header != nil && s.of(header).role != structure {
			(*nameList)(&names).write("column", header.PlainText(), fromMainPart)
		}
	}
	if ph.Kind == "" && (n.Role == "heading" || s.of(n).role == piece) {
		return candidate{}
	}
	c := s.bestName(n, names, ph)
	if s.namesTheWhole(c, ph) {
		return candidate{}
	}
	c.addIf(c.score > 0 && !c.via.written && c.quality == Paraphrase && ph.Kind == "", rewordedMarkup)
	if ph.Kind.IsUnit() || ph.Kind == "thing" || ph.Kind.OneOf("item", "list") && s.counting {
		held := candidate{node: n, fit: s.scoreHolding(n, ph.name), quality: Loose, via: &name{text: ph.name.text, source: "content"}}
		if held.fit == perfect {
			held.quality = Exact
		}
		if held.add(fromContent, 1); held.score > c.score {
			c = held
		}
	}
	if c.score == 0 && ph.Kind.OneOf("item", "row", "card") && !ph.name.quoted && len(ph.name.words) == 1 {
		c = candidate{node: n, fit: s.instanceFit(n, ph.name).asKind(), quality: Loose}
		c.add(namedAsInstance, 1)
	}
	c.join(ofKind, 1)
	return c
}

// namesTheWhole reports whether a plural that is being counted has found the title or the box of its things:
// "Comments" heads the comments, and is not one of them.
func (s *search) namesTheWhole(c candidate, ph phrase) bool {
	return s.counting && ph.Kind == "" && c.via != nil && ph.name.isPlural() && slices.ContainsFunc(c.via.words, ph.name.last().SameText)
}
