package record

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/widget"
)

// wholeSentences says what an intent has done to its control, in place of how. It is nil if that cannot be told.
func (i *intent) wholeSentences() (sentences []string) {
	switch {
	case i.control == nil:
	case isToggle(i.control):
		sentences = i.toggling()
	case isSlider(i.control):
		sentences = i.sliding()
	default:
		if sentences = i.dating(); sentences == nil {
			sentences = i.choosing()
		}
	}
	if slices.Contains(sentences, "") {
		return nil
	}
	return sentences
}

func (i *intent) toggling() []string {
	was, now := i.control.Tickedness(), i.now.Tickedness()
	// A ticked task may leave its list.
	if i.latest.Successor(i.control) == nil && i.moves[0].kind == browser.Pressed {
		now = dom.StateFrom(was != dom.True)
	}
	if was == now || now == dom.Mixed || i.control.Role == "radio" && now != dom.True {
		return i.otherRadio()
	}
	verbs := map[dom.State]string{dom.True: "Check %s", dom.False: "Uncheck %s"}
	if i.control.Role == "switch" {
		verbs = map[dom.State]string{dom.True: "Turn on %s", dom.False: "Turn off %s"}
	}
	return []string{sentenceFor(verbs[now], i.control, match.Toggle)}
}

// otherRadio tells where an arrow key has moved the choice.
func (i *intent) otherRadio() []string {
	for _, n := range i.latest.Nodes {
		if was := i.before.Find(n.Ref); n.Role == "radio" && n.Focused && n.Checked == dom.True && was != nil && was.Checked != dom.True {
			return []string{sentenceFor("Check %s", was, match.Toggle)}
		}
	}
	return nil
}

func (i *intent) sliding() []string {
	positions := func(slider *dom.Node) (figures []string) {
		for _, thumb := range widget.Thumbs(slider) {
			if at, known := widget.Amount(thumb.Value); known {
				figures = append(figures, strconv.FormatFloat(at, 'f', -1, 64))
			}
		}
		return figures
	}
	was, now := positions(i.control), positions(i.now)
	if len(now) == 0 || slices.Equal(was, now) {
		return nil
	} else if len(now) > 1 {
		return []string{sentenceFor("Set %s to "+value(strings.Join(now, " to ")), i.control, match.Set)}
	}
	return []string{sentenceFor("Set %s to "+now[0], i.control, match.Set)}
}

// picks returns the presses in the control's popup.
func (i *intent) picks() (pressed []*dom.Node) {
	for _, m := range i.moves {
		if m.kind == browser.Pressed && m.inPopup && m.node != nil {
			pressed = append(pressed, m.node)
		}
	}
	return pressed
}

func (i *intent) dating() []string {
	field := i.control
	native := slices.Contains([]string{"date", "time", "datetime-local"}, field.InputType())
	if i.now.Held() == field.Held() && field.Parts == nil || !native && field.Family != dom.Dated && field.Family != dom.Picker && len(i.picks()) == 0 {
		return nil
	}
	var days []int
	for _, n := range i.picks() {
		if day, err := strconv.Atoi(n.PlainText()); err == nil {
			days = append(days, day)
		}
	}
	switch dates := widget.HeldDates(i.now, days); {
	case slices.Equal(dates, widget.HeldDates(field, nil)), field.Family == dom.Dropdown && len(days) == 0:
	case len(dates) == 2:
		return []string{sentenceFor("Pick dates "+value(dates[0])+" to "+value(dates[1])+" in %s", field, match.Set)}
	case len(dates) == 1 && strings.Contains(dates[0], "-"):
		return []string{sentenceFor("Pick date "+value(dates[0])+" in %s", field, match.Set)}
	case len(dates) == 1:
		return []string{sentenceFor("Pick time "+value(dates[0])+" in %s", field, match.Set)}
	}
	return nil
}

func (i *intent) choosing() (sentences []string) {
	field := i.control
	if field.Family != dom.Dropdown && field.Tag != "select" {
		return nil
	}
	was, now := widget.Chosen(field).Labels, widget.Chosen(i.now).Labels
	gained, lost := without(now, was), without(was, now)
	several := widget.TakesSeveral(i.now) || widget.TakesSeveral(field) || field.HasAttr("multiple")
	chosen := i.chosenNames(gained, several)
	switch {
	case field.Tag == "select" && field.Visible && len(gained)+len(lost) > 0:
		chosen, lost = now, nil
	case chosen == nil && len(gained) > 0:
		return nil // A text was typed that no option has.
	case len(now) == 0 && len(was) > 0 && chosen == nil && !several:
		return []string{sentenceFor("Clear %s", field, match.Fill)}
	case !several:
		lost = nil
	}
	for _, name := range lost {
		sentences = append(sentences, sentenceFor("Remove "+value(name)+" from %s", field, match.Choose))
	}
	joint := map[bool]string{true: " and ", false: " > "}[several]
	for at, name := range chosen {
		chosen[at] = value(name)
	}
	if len(chosen) > 0 {
		sentences = append(sentences, sentenceFor("Select "+strings.Join(chosen, joint)+" from %s", field, match.Choose))
	}
	return sentences
}

// chosenNames returns the names under which options were chosen: several, or the way to one.
func (i *intent) chosenNames(gained []string, several bool) (names []string) {
	for _, n := range i.picks() {
		option := cmp.Or(n.Closest((*dom.Node).IsOption), n)
		if blocks := option.Blocks(); len(blocks) > 0 && !slices.Contains(names, blocks[0]) {
			names = append(names, blocks[0])
		}
	}
	shown := dom.NewText(strings.Join(gained, " "))
	isChosen := func(name string) bool {
		return shown.Contains(name) || slices.ContainsFunc(gained, dom.NewText(name).Contains)
	}
	switch {
	case len(names) == 0:
		// The keys have chosen, if what the field has gained was on offer.
		if len(without(gained, i.offered)) == 0 && i.last().kind != browser.BeganTyping {
			return gained
		}
	case several && slices.ContainsFunc(names, isChosen):
		return slices.DeleteFunc(names, func(name string) bool { return !isChosen(name) })
	case several:
	case len(gained) > 0 && slices.ContainsFunc(names, isChosen):
		// A button such as "Done" may follow the choice.
		for !isChosen(names[len(names)-1]) {
			names = names[:len(names)-1]
		}
		return names
	case i.picks()[len(i.picks())-1].Closest((*dom.Node).IsOption) != nil:
		return names
	}
	return nil
}

// without returns the items that others lacks.
func without(items, others []string) []string {
	rest := slices.DeleteFunc(slices.Clone(items), func(item string) bool { return item == "" || slices.Contains(others, item) })
	if len(rest) == 0 {
		return nil
	}
	return rest
}
