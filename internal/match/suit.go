package match

import (
	"slices"

	"github.com/plainstep/plainstep/internal/dom"
)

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
