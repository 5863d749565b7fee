package match

import (
	"cmp"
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
	// missing is the last container or neighbour that was not found.
	missing string
}

// candidates scores every element against a phrase.
func (s *search) candidates(ph phrase, purpose Purpose) []candidate {
	if last := len(ph.noun) - 1; ph.bare && !s.counting && ph.noun[last].text != ph.noun[last].stem && !ph.kind.oneOf("breadcrumb", "tabs") {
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
	if ph.kind == "logo" || ph.kind == "avatar" {
		names = append(slices.Clone(names), s.areaNamesOf(n, false)...)
		if ph.kind == "logo" {
			(*nameList)(&names).hint("site", s.snapshot.Title+" site company app", fromText)
		} else {
			(*nameList)(&names).hint("sort", "user profile account", fromText)
		}
	}
	c := s.bestName(n, names, ph)
	if ph.order != 0 && ph.kind == "" && !ph.name.quoted && c.quality != Exact && len(ph.name.words) == 1 && ph.name.text == ph.name.words[0].text {
		c.score = 0 // "The second issue" counts issues, not links that have the word in them.
	}
	if c.score *= fit; c.score > 0 && n.Role == "columnheader" && inTableFoot(n) {
		c.score *= lessSuited
	}
	if purpose == Click && n.Editable && ph.kind == "" && ph.name != nil && !ph.name.quoted && c.coverage < 0.5 {
		return candidate{}
	}
	if c.score > 0 && f.role == text && !f.operable && !ph.name.quoted && c.quality != Exact && purpose != asAnchor {
		// A sentence that happens to hold the words is not what they name.
		if c.coverage <= 0.5 && (purpose == Click || c.coverage < 0.25) || (c.quality == Paraphrase || c.score < partOfName) && purpose == Click {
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
	case ph.kind == "" && (purpose == asContainer || purpose == Read || purpose == asAnchor) && n.Visible && n.Tag != "body" && n.Tag != "html" && !n.Widget():
		// With no kind, only what the page's authors called an area can name it, as in "the gallery".
		fit = nearKind
	}
	toned := ph.kind == "message"
	if ph.kind == "" && purpose == Read && len(ph.name.words) == 1 && slices.Contains(tones, ph.name.words[0].stem) && s.messageFit(n) > 0 {
		fit, toned = s.messageFit(n), true // "There are no errors" speaks of messages.
	}
	if noun != nil && (ph.kind != "message" || ph.order != 0 || ph.holds != nil || purpose == Click || purpose == asAnchor) {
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

// suitability says how well the element suits what the step does with it.
func (s *search) suitability(n *dom.Node, ph phrase, purpose Purpose) float64 {
	f := s.of(n)
	if !n.Shown() && purpose != Attach || n.Inert && purpose != Read && purpose != ReadField && purpose >= 0 {
		return 0
	}
	choose := func(conditions ...bool) float64 {
		if at := slices.Index(conditions, true); at >= 0 {
			return []float64{suited, lessSuited, hardlySuits, unsuited}[at]
		}
		return 0
	}
	isControl, kinded := f.role == control, ph.kind != "" && ph.kind != "thing"
	switch purpose {
	case Click:
		heading := f.role == text && !f.operable && !kinded && (n.IsTitle() || n.Parent != nil && n.Parent.IsTitle() || n.Tag == "label" || n.Role == "columnheader")
		return choose(f.operable && (kinded || !n.Editable) || kinded && !ph.kind.isPressed(), !heading && !n.Editable, n.Editable, true)
	case Fill:
		return choose(n.Editable, false, n.Role == "slider" || n.Role == "spinbutton" || n.Role == "textbox" || n.InputType() == "color", isControl && n.Role == "combobox" && n.Tag != "select")
	case Set:
		return choose(isControl && n.FormControl() && n.Role != "radio" || s.isRadioGroup(n), s.dropdownFit(n) >= nearKind, n.Role == "radio")
	case Choose:
		dropdown := s.dropdownFit(n)
		return choose(dropdown == sameKind || s.isRadioGroup(n), dropdown == nearKind, dropdown > 0 || isControl && n.Editable, isControl && n.Checked == dom.NotApplicable && ph.name != nil)
	case Toggle:
		return choose(isControl && n.Checked != dom.NotApplicable, false, isControl && !n.FormControl() && s.called(n, "switch", "toggle", "checkbox", "check"))
	case Attach:
		return choose(n.InputType() == "file", f.operable && !n.FormControl(), f.role == text)
	case ReadField:
		return choose(isControl && n.FormControl() || s.isRadioGroup(n) || kinded, isControl, true)
	case Read:
		return choose(kinded || !n.Editable, true)
	}
	return suited
}

// aboutFit checks the unquoted words beside a quoted name. An action among them must be the element's own.
func (s *search) aboutFit(n *dom.Node, ph phrase) float64 {
	if len(ph.about) == 0 {
		return 1
	}
	if last := ph.about[len(ph.about)-1].stem; ph.kind == "" && vocab().kinds[last] != nil && vocab().looks[last] == nil {
		return 0
	}
	about := newWanted(joinStems(ph.about, " "), false)
	near, distant := s.context(n)
	own := slices.Clone(s.contentOf(n))
	for _, nm := range s.namesOf(n) {
		own = append(own, nm.words...)
	}
	fit := 1.0
	for i, w := range about.words {
		switch {
		case !about.needed[i] || about.hasWord(i, own):
		case w.is("colour"):
			fit *= grade(about.hasWord(i, s.identityOf(n)), true)
		case w.is("verb") || w.is("grave") || w.isNumber():
			return 0
		case about.hasWord(i, near) || about.hasWord(i, distant):
			fit *= lessSuited
		case len(about.words) > 1 || ph.kind != "" && !ph.kind.isArea() && ph.name.quoted || vocab().kinds[w.stem] != nil:
			return 0
		default:
			fit *= hardlySuits
		}
	}
	return fit
}

func (s *search) inState(n *dom.Node, state string) bool {
	switch state {
	case "open", "opened", "expanded":
		return n.Expanded == dom.True || n.Expanded == dom.NotApplicable && !n.Widget()
	case "selected", "active", "current":
		return n.Selected == dom.True || n.Checked == dom.True || s.calledNearby(n, "active", "selected", "current") && n.Selected != dom.False
	case "checked", "ticked", "completed":
		return slices.ContainsFunc(subtree(s.snapshot, n), func(d *dom.Node) bool { return d.Checked == dom.True })
	case "unchecked", "unticked":
		return n.Checked == dom.False
	case "disabled", "enabled":
		return n.Disabled == (state == "disabled")
	case "empty":
		return n.Value == "" && !n.HasText()
	}
	return true
}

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
func (s *search) distinct(all []candidate, k kind) []candidate {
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

func (s *search) prefersInner(outer, inner candidate, k kind) bool {
	switch {
	case k.isRegion() || k.oneOf("menu", "dialog", "logo", "progress"):
		return false
	case outer.via != nil && !outer.via.written && outer.via.source != "content" && s.of(outer.node).role == structure && !inner.node.Widget():
		return false
	case k.isUnit() && outer.via == nil:
		// Of like boxes within boxes, such as the cards on a board that is itself a card, the inner ones are meant.
		return s.repeated(inner.node) && inner.node.Like(outer.node) || inner.score > outer.score || k == "card" && s.isCard(inner.node)
	case inner.node.Widget():
		return true
	}
	return s.of(outer.node).role != control || outer.node.PlainText() != inner.node.PlainText() && !outer.node.Widget()
}
