package match

import (
	"slices"

	"github.com/plainstep/plainstep/internal/dom"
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
	// anchored holds what each clause was found to name. Every reading of a description asks again, and readings double with each link.
	anchored map[string]outcome
	// missing is the last container or neighbour that was not found.
	missing string
}

// candidates scores every element against a phrase.
func (s *search) candidates(ph phrase, purpose Purpose) []candidate {
	if last := len(ph.noun) - 1; ph.bare && !s.counting && ph.noun[last].text != ph.noun[last].stem && !ph.kind.oneOf("breadcrumb", "tabs") {
		return nil
	}
	// With no article, "Privacy settings" is a name, and not the settings that are called "Privacy".
	if purpose >= 0 && ph.kind == "thing" && !ph.definite && ph.name != nil && !ph.name.quoted && ph.noun[0].text == "settings" {
		return nil
	}
	var noun *wanted
	if ph.kind.oneOf("instance", "message", "item", "thing") || ph.kind.oneOf("text", "badge") && ph.order != 0 {
		noun = newWanted(joinStems(ph.noun, " "), false)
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
			if purpose == Click && ph.kind != "" {
				suits = max(suits, lessSuited)
			}
		}
		if c.score == 0 || !s.inState(n, ph.state) {
			continue
		}
		if ph.holds != nil {
			c.score *= s.scoreHolding(n, ph.holds)
		}
		if c.score *= suits * ph.weight * s.aboutFit(n, ph); c.score >= floor {
			found = append(found, c)
		}
	}
	return found
}

// asControl scores an element as a control, a text or a picture.
func (s *search) asControl(n *dom.Node, ph phrase, purpose Purpose) candidate {
	f := s.of(n)
	fit := grade(f.role != structure && f.role != piece || s.isRadioGroup(n) && purpose != Click || n.Role == "listbox")
	if ph.kind != "" {
		fit = s.controlFit(n, ph)
	}
	if fit == 0 || purpose == asContainer {
		return candidate{}
	}
	if ph.name == nil {
		if ph.kind == "text" {
			fit *= distantKind // A page is full of text, so "the last label" more likely means a list of labels.
		}
		return candidate{node: n, score: fit}
	}
	c := s.bestName(n, s.namesFor(n, ph, purpose), ph)
	if ph.order != 0 && ph.kind == "" && !ph.name.quoted && c.quality != Exact && len(ph.name.words) == 1 && ph.name.text == ph.name.words[0].text {
		c.score = 0 // "The second issue" counts issues, not links that have the word in them.
	}
	if c.score *= fit; c.score > 0 && n.Role == "columnheader" && inTableFoot(n) {
		c.score *= lessSuited
	}
	if purpose == Click && n.Editable && ph.kind == "" && ph.name != nil && !ph.name.quoted && c.coverage < 0.5 {
		return candidate{}
	}
	if c.score > 0 && purpose == Click && ph.destroysWhatItNames(c) {
		return candidate{}
	}
	if c.score > 0 && f.role == text && !f.operable && !ph.name.quoted && c.quality != Exact && purpose != asAnchor {
		// A sentence that happens to hold the words is not what they name.
		if c.coverage <= 0.5 && (purpose == Click || c.coverage < 0.25) || (c.quality == Paraphrase || c.score < partOfName || c.coverage == 1) && purpose == Click {
			return candidate{}
		}
	}
	return c
}

// asArea scores an element as something that holds others: a row, a dialog, a sidebar.
func (s *search) asArea(n *dom.Node, ph phrase, noun *wanted, purpose Purpose) candidate {
	var fit float64
	switch {
	case ph.kind.isArea():
		fit = s.areaFit(n, ph.kind)
	case ph.kind == "" && (purpose == asContainer || purpose == Read || purpose == asAnchor) && n.Visible && n.Tag != "body" && n.Tag != "html" && !n.Widget() && (n.HasText() || len(n.Children) > 0 || n.Picture() || n.Tag == "canvas" || n.Box.Height > largestIcon):
		// With no kind, only what the page's authors called an area can name it, as in "the gallery".
		fit = nearKind
	}
	// A menu has items and entries, but no results or records.
	if ph.kind == "item" && slices.ContainsFunc(ph.noun, func(w word) bool { return w.stem == "result" || w.stem == "record" }) && s.inNavigation(n) {
		fit = 0
	}
	toned := ph.kind == "message"
	if ph.kind == "" && purpose == Read && len(ph.name.words) == 1 && slices.Contains(tones, ph.name.words[0].stem) && s.messageFit(n) > 0 {
		fit, toned = s.messageFit(n), true // "There are no errors" speaks of messages.
	}
	if noun != nil && noun.text != "item" && (ph.kind != "message" || ph.order != 0 || ph.holds != nil || purpose == Click || purpose == asAnchor) {
		fit = max(fit, s.instanceFit(n, noun))
	}
	if ph.kind == "message" && fit > 0 && noun.text != "message" && n.Role != noun.text && !noun.hasWord(0, s.identityOf(n)) {
		fit *= nearKind
	}
	// A bare noun is a name before it is a sort of item.
	if ph.kind.oneOf("instance", "thing") && ph.order == 0 && ph.holds == nil && !s.counting {
		fit *= grade(false, false, ph.name != nil && (purpose != Click || n.Interactive()), true)
	}
	if fit == 0 || ph.name == nil {
		return candidate{node: n, score: fit}
	}
	names := s.areaNamesOf(n, purpose != asContainer && ph.kind != "" || ph.kind.oneOf("dialog", "table", "frame"))
	if toned {
		names = append(names, s.toneOf(n)...)
	}
	switch ph.kind {
	case "cell":
		if header := n.ColumnHeader(); header != nil && s.of(header).role != structure {
			(*nameList)(&names).write("column", header.PlainText(), fromOtherPart)
		}
	case "":
		if n.Role == "heading" || s.of(n).role == piece {
			return candidate{}
		}
	}
	c := s.bestName(n, names, ph)
	if c.score > 0 && !c.via.written && c.quality == Paraphrase && ph.kind == "" {
		c.score *= hardlySuits
	}
	if ph.kind.isUnit() || ph.kind == "thing" || ph.kind.oneOf("item", "list") && s.counting {
		if held := s.scoreHolding(n, ph.name) * fromTooltip; held > c.score {
			c = candidate{node: n, score: held, quality: Loose, via: &name{text: ph.name.text, source: "content"}}
			if held == holdsExactly*fromTooltip {
				c.quality = Exact
			}
		}
	}
	if c.score == 0 && ph.kind.oneOf("item", "row", "card") && !ph.name.quoted && len(ph.name.words) == 1 {
		c = candidate{node: n, score: s.instanceFit(n, ph.name) * hardlySuits, quality: Loose}
	}
	c.score *= fit
	return c
}

// namesFor returns the element's names, with those that only this sort of phrase may use.
func (s *search) namesFor(n *dom.Node, ph phrase, purpose Purpose) []name {
	names := s.namesOf(n)
	if ph.asksForPicture() && (ph.kind.isPicture() || ph.name.namesPicture()) {
		names = s.withIcons(n, names)
	}
	if group := n.Closest(s.isRadioGroup); n.Role == "radio" && group != nil && ph.order != 0 {
		names = slices.Clone(names)
		(*nameList)(&names).write("group", group.Name(), fromCaption)
	}
	if ph.kind == "link" && n.Parent != nil && n.Parent.IsCell() && n.Parent.Parent.IsDataRow() && n.Index-n.Parent.Index == 1 {
		if header := n.Parent.ColumnHeader(); header != nil {
			names = append(slices.Clone(names), name{text: header.PlainText(), source: "column", words: s.contentOf(header), weight: fromGuessedIcon, whole: true})
		}
	}
	if purpose == asAnchor && n.Editable && !n.Secret {
		names = slices.Clone(names)
		(*nameList)(&names).write("value", n.Value, fromValue)
	}
	if ph.kind == "logo" || ph.kind == "avatar" {
		names = append(slices.Clone(names), s.areaNamesOf(n, false)...)
		if ph.kind == "logo" {
			(*nameList)(&names).hint("site", s.snapshot.Title+" site company app", fromText)
		} else {
			(*nameList)(&names).hint("sort", "user profile account", fromText)
		}
	}
	return names
}
