package match

import (
	"slices"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/widget"
)

// suitability says how well the element suits what the step does with it.
func (s *search) suitability(n *dom.Node, ph phrase, purpose Purpose) grade {
	f := s.of(n)
	// A day that only fills up the grid of another month is not that month's day.
	if purpose == Click && widget.IsOutsideItsMonth(n) {
		return 0
	}
	if !n.Shown() && purpose != Attach && !s.query.hollow || n.Inert && purpose != Read && purpose != ReadField && purpose >= 0 {
		return 0
	}
	isControl, kinded := f.role == control, ph.Kind != "" && ph.Kind != "thing"
	switch purpose {
	case Click:
		heading := f.role == text && !f.operable && !kinded && (n.IsTitle() || n.Parent != nil && n.Parent.IsTitle() || n.Tag == "label" || n.Role == "columnheader")
		return gradeOf(f.operable && (kinded || !n.Editable) || kinded && !ph.Kind.IsPressed(), !heading && !n.Editable, n.Editable, true)
	case Fill:
		return gradeOf(widget.InputOf(n).Editable || n.Family == dom.Dated || n.Family == dom.Picker, n.Family == dom.Dropdown,
			n.Role == "slider" || n.Role == "spinbutton" || n.Role == "textbox" || n.InputType() == "color", isControl && n.Role == "combobox" && n.Tag != "select" || isDataCell(n) && s.related)
	case Set:
		return gradeOf(isControl && n.FormControl() && n.Role != "radio" || s.isRadioGroup(n), s.dropdownFit(n) >= nearly || n.Family != dom.NoFamily, n.Role == "radio", isDataCell(n) && s.related)
	case Choose:
		dropdown := s.dropdownFit(n)
		return gradeOf(dropdown == fully || s.isRadioGroup(n), dropdown == nearly || n.Family != dom.NoFamily && n.Family != dom.Editor && n.Family != dom.Slider, dropdown > 0 || isControl && n.Editable, isControl && n.Checked == dom.NotApplicable && ph.name != nil)
	case Toggle:
		return gradeOf(isControl && n.TickBox().Checked != dom.NotApplicable, false, isControl && !n.FormControl() && s.called(n, "switch", "toggle", "checkbox", "check"))
	case Attach:
		return gradeOf(n.InputType() == "file", f.operable && !n.FormControl(), f.role == text)
	case ReadField:
		return gradeOf(isControl && n.FormControl() || s.isRadioGroup(n) || kinded, isControl, true)
	case Read:
		return gradeOf(kinded || !n.Editable, true)
	}
	return fully
}

// isDataCell reports whether the element is a cell that may open for editing.
func isDataCell(n *dom.Node) bool {
	return n.IsCell() && n.Closest((*dom.Node).IsDataRow) != nil && !slices.ContainsFunc(n.Descendants(), func(d *dom.Node) bool { return d.Editable && d.Shown() })
}

// aboutFit checks the unquoted words beside a quoted name. An action among them must be the element's own.
func (s *search) aboutFit(n *dom.Node, ph phrase, purpose Purpose) fit {
	if len(ph.About) == 0 {
		return perfect
	}
	if last := ph.About[len(ph.About)-1].Stem; ph.Kind == "" && lexicon.English().Kinds[last] != nil && lexicon.English().Looks[last] == nil {
		return fit{}
	}
	about := newWanted(lexicon.JoinStems(ph.About, " "), false)
	near, distant := s.context(n)
	own := slices.Clone(s.contentOf(n))
	for _, nm := range s.namesOf(n) {
		own = append(own, nm.words...)
	}
	borne := perfect
	for i, w := range about.words {
		switch {
		case !about.needed[i] || about.hasWord(i, own):
		case w.Is("colour"):
			// A colour only helps to point at what is clicked, but in a check it is a claim.
			seen := about.hasWord(i, s.identityOf(n)) || n.Ink() == w.Text
			if borne.addIf(!seen, unseenColour); !seen && (purpose == Read || purpose == ReadField) {
				return fit{}
			}
		case w.Is("verb") || w.Is("grave") || w.IsNumber():
			return fit{}
		case about.hasWord(i, near) || about.hasWord(i, distant):
			borne.add(aboutNearby, 1)
		case len(about.words) > 1 || ph.Kind != "" && !ph.Kind.IsArea() && ph.name.quoted || lexicon.English().Kinds[w.Stem] != nil || !ph.AboutIsNoun:
			return fit{}
		default:
			borne.add(aboutUnknown, 1)
		}
	}
	return borne
}

func (s *search) inState(n *dom.Node, state string) bool {
	switch state {
	case "open", "opened", "expanded":
		return n.Expanded == dom.True || n.Expanded == dom.NotApplicable && !n.Widget()
	case "selected", "active", "current":
		return n.Selectedness() == dom.True || s.calledNearby(n, "active", "selected", "current") && n.Selected != dom.False
	case "checked", "ticked", "completed":
		return slices.ContainsFunc(n.Subtree(), func(d *dom.Node) bool { return d.Checked == dom.True })
	case "unchecked", "unticked":
		return n.Checked == dom.False
	case "disabled", "enabled":
		return n.IsDisabled() == (state == "disabled")
	case "empty":
		return n.Value == "" && !n.HasText()
	}
	return true
}
