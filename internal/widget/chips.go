package widget

import (
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
)

// chipsOf returns the chips in a field's box.
func chipsOf(field *dom.Node) []*dom.Node {
	box := field.FieldBox
	if box == nil {
		return nil
	}
	// Some fields have a frame of their own, and keep their chips beside it.
	for up, level := box.Parent, 0; box == field && field.Editable && level < 2 && holdsOnly(up, field); up, level = up.Parent, level+1 {
		if up.HasClassWord("tags", "chips", "tokens", "multiselect") {
			box = up
		}
	}
	var chips []*dom.Node
	for _, chip := range outermost(box, func(n *dom.Node) bool {
		return n.Tag == "label" && !n.Contains(field) || !n.Contains(field) && isChip(n, field)
	}) {
		if chip.Tag != "label" && box.Box.Covers(chip.Box) {
			// Its cross may be beside the element that is drawn.
			for chip.Parent != box && !chip.Parent.Contains(field) && chipText(chip.Parent) == chipText(chip) && chip.Parent.Box.Width < chip.Box.Width+largestIcon {
				chip = chip.Parent
			}
			chips = append(chips, chip)
		}
	}
	if len(chips) == 0 && field.Value == "" && (field.Role == "combobox" || field.Attr("aria-haspopup") == "listbox") || len(chips) == 0 && !field.Editable && field.HasAttr("aria-haspopup") {
		return chipsUnder(field)
	}
	return chips
}

// chipsUnder returns the removable chips that a dropdown keeps just under its box, with nothing else beside them.
func chipsUnder(field *dom.Node) []*dom.Node {
	box := field.FieldBox
	around := box
	for level := 0; level < boxLevels/2+1 && around.Box.Bottom() < box.Box.Bottom()+shortestBox && around.Parent != nil; level++ {
		around = around.Parent
	}
	if around.Box.Y < box.Box.Y-smallestControl || !holdsOnly(around, field) {
		return nil
	}
	return outermost(around, func(n *dom.Node) bool {
		return n.Box.Y >= box.Box.Bottom() && popupAround(n, field) == nil && isChip(n, field) && slices.ContainsFunc(outermost(n, isIcon), isCross)
	})
}

// isChip recognises one line of text with a background, a border or a cross of its own.
func isChip(n, field *dom.Node) bool {
	const mostElements = 24
	if n.Box.Height > largestIcon || len(n.Descendants()) > mostElements || n.Tag == "kbd" || n.Floating() || n.Editable || chipText(n) == "" {
		return false
	}
	if slices.ContainsFunc(n.Descendants(), func(d *dom.Node) bool { return d.Visible && isChip(d, field) }) {
		return false
	}
	if n.ClassEndsIn("chip", "tag", "token", "pill") {
		return true
	}
	// The one choice of a select may fill its box, with the cross that clears it.
	if n.Box.Width > field.FieldBox.Box.Width-2*largestIcon && field.FieldBox.Box.Width > 3*largestIcon && n.Box.Width > field.FieldBox.Box.Width/2 && field.FieldBox != field {
		return false
	}
	removable := slices.ContainsFunc(outermost(n, isIcon), func(icon *dom.Node) bool { return isCross(icon) || icon.Interactive() })
	// A unit or a prefix is set off too, but over the whole height of the box.
	inset := n.Box.Height < field.FieldBox.Box.Height-3 && (field.Role == "combobox" || field.HasAttr("aria-haspopup") || !field.Editable)
	return removable && (n.Boxed() || n.Framed() || n.Repeated() || n.IsItem()) || inset && n.Filled() && n.Tag != "button"
}

func chipText(chip *dom.Node) string {
	const crosses = "×✕✖⨯ "
	text := chip.TextWhere(func(holder *dom.Node) bool { return holder.OwnText() != "x" || holder == chip }).String()
	if text = strings.Trim(text, crosses); !hasWord(text) {
		return ""
	}
	return text
}

// chipTexts includes the chips that a box has no room for and cuts off.
func chipTexts(chips []*dom.Node) (texts []string) {
	for i, chip := range chips {
		// A figure among words counts those that are left out.
		if texts = append(texts, chipText(chip)); isNumber(texts[i]) && len(chips) > 1 && chips[(i+1)%len(chips)].HasLetters() && !slices.ContainsFunc(chip.Subtree(), (*dom.Node).Widget) && len(outermost(chip, isIcon)) == 0 {
			texts[i] = "+" + texts[i]
		}
	}
	if len(chips) == 0 {
		return nil
	}
	last := chips[len(chips)-1]
	for _, next := range last.Parent.Children {
		if next.Index > last.Index && next.Like(last) && !next.HasText() && !next.Transparent() && !next.Floating() && isSized(next) && next.HiddenText() != "" {
			texts = append(texts, next.HiddenText())
		}
	}
	return texts
}

func hasLabel(labels []string, name string) bool {
	return slices.ContainsFunc(labels, func(label string) bool { return strings.EqualFold(label, dom.Normalize(name)) })
}

// Remove takes one choice out of a field, by the cross of its chip or else in its list.
func (o *Operator) Remove(field *dom.Node, name string) {
	gone := func(page *dom.Snapshot) bool { return !hasLabel(Listed(latest(page, field)), name) }
	if gone(o.Page) && !Chosen(field).Partial {
		o.lacks(Listed(field), "%s does not hold %s", o.hands.Label(field), o.hands.Quote(name))
		return
	}
	closed := o.Page
	if field.Tag == "select" {
		var kept []int
		for i, option := range field.Options {
			if option.Selected && !hasLabel([]string{option.Label}, name) {
				kept = append(kept, i)
			}
		}
		o.selectAt(field, kept...)
	} else if !o.removeChip(field, name) {
		o.unpick(field, name)
	}
	o.closeWhatOpened(field, closed)
}

// ItemsNamed returns what has just this text in a list, or in the box that a caption shares with its list.
func ItemsNamed(list *dom.Node, name string) []*dom.Node {
	region := DropArea(list)
	if around := list.Closest(func(a *dom.Node) bool { return len(a.Blocks()) > 1 }); around != nil && around.Tag != "body" && list.Head() == nil && !list.Text().Contains(name) {
		region = around.Region()
	}
	return where(region.Showing(name), func(n *dom.Node) bool { return hasLabel([]string{chipText(n), n.OwnText()}, name) })
}

// RemoveItem presses the cross, or the button that says so, of one chip or row.
func (o *Operator) RemoveItem(list *dom.Node, name string) {
	found := ItemsNamed(list, name)
	if len(found) != 1 {
		o.stuck(map[bool]Obstacle{true: Missing, false: Ambiguous}[len(found) == 0], "%s holds %s %d times", o.hands.Label(list), o.hands.Quote(name), len(found))
		return
	}
	if removeButton(found[0]) == nil {
		o.hover(ItemOf(found[0]))
		o.settle()
	}
	if button := removeButton(o.now(found[0])); button != nil {
		o.tries("pressed its cross")
		o.click(button)
	} else {
		o.stuck(Unresponsive, "%s has no one button that removes it", o.hands.Quote(name))
	}
}

func removeButton(name *dom.Node) *dom.Node {
	for item := name; item != nil && item.Box.Height < tallestBox; item = item.Parent {
		buttons := outermost(item, func(n *dom.Node) bool {
			return isIcon(n) && (isCross(n) || n.Interactive() && len(item.Blocks()) == 1 && item.Box.Width < tallestBox) || n.Widget() && removing.MatchString(n.PlainText())
		})
		if len(buttons) == 1 {
			return buttons[0]
		} else if len(buttons) > 1 || item.IsRecord() {
			break
		}
	}
	return nil
}

var removing = regexp.MustCompile(`(?i)^(remove|delete)\b`)

// Listed returns a control's choices one by one, though it may show them as one text with commas.
func Listed(field *dom.Node) []string {
	labels := Chosen(field).Labels
	if len(labels) == 1 && len(field.Options) == 0 && len(chipsOf(field)) == 0 {
		return strings.Split(labels[0], ", ")
	}
	return labels
}

// removeChip reports whether the chip has a cross to press.
func (o *Operator) removeChip(field *dom.Node, name string) bool {
	cross := func() *dom.Node {
		chip := first(chipsOf(o.now(field)), func(chip *dom.Node) bool { return hasLabel([]string{chipText(chip)}, name) })
		if chip == nil {
			return nil
		}
		icons := outermost(chip, isIcon)
		if named := first(icons, isCross); named != nil || len(icons) == 0 {
			return named
		}
		// A picture before the text is an avatar or a flag.
		return first(icons, func(icon *dom.Node) bool { return icon.Box.X > textHolder(chip).Box.X })
	}
	if chip := first(chipsOf(field), func(chip *dom.Node) bool { return hasLabel([]string{chipText(chip)}, name) }); chip != nil && cross() == nil {
		o.hover(chip)
		o.settle()
	}
	if cross() == nil {
		return false
	}
	o.tries("pressed the cross of its chip")
	o.click(cross())
	return true
}

// closeWhatOpened closes the list that a press in a field's box has opened on the side.
func (o *Operator) closeWhatOpened(field *dom.Node, before *dom.Snapshot) {
	if o.look(); o.ok() && o.now(field).Expanded == dom.True && field.Expanded != dom.True {
		o.sees(func(page *dom.Snapshot) bool { return popupBeside(latest(page, field)) != nil })
	}
	if popup := popupBeside(o.now(field)); popup != nil && popup.NewSince(before) {
		o.dismiss(popup, field)
	}
}

// Clear empties a field that shows a choice, chips or a date, and takes no Backspace for that.
func (o *Operator) Clear(field *dom.Node) {
	before := o.Page
	empty := func(page *dom.Snapshot) bool { return latest(page, field).Held() == "" }
	if empty(before) {
		o.note(NoteAlready)
		return
	}
	defer o.closeWhatOpened(field, before)
	// Many crosses show only under the pointer.
	cross := func(page *dom.Snapshot) *dom.Node { return first(iconsOf(latest(page, field)), isCross) }
	if cross(before) == nil {
		o.hover(boxOf(field))
		o.sees(func(page *dom.Snapshot) bool { return cross(page) != nil })
	}
	icons := iconsOf(o.now(field))
	button := first(icons, isCross)
	if after := where(icons, func(icon *dom.Node) bool { return icon.Box.X > field.Place().X+field.Place().Width/2 }); button == nil {
		if button = first(after, func(icon *dom.Node) bool { return icon.NewSince(before) }); button == nil && len(after) > 1 {
			button = after[0]
		}
	}
	if button != nil {
		o.tries("pressed its cross")
		if o.click(button); o.sees(empty) || o.now(field).Held() != field.Held() {
			return
		}
	}
	for _, name := range slices.Backward(field.Entries) {
		if !o.removeChip(o.now(field), name) || !o.sees(func(page *dom.Snapshot) bool { return !hasLabel(latest(page, field).Entries, name) }) {
			break
		}
	}
	if !empty(o.Page) {
		o.clearByKeys(o.now(field), empty)
	}
}

func (o *Operator) clearByKeys(field *dom.Node, empty func(*dom.Snapshot) bool) {
	o.tries("pressed Backspace")
	if field.Family == dom.Dated {
		o.clearSections(field)
		return
	}
	if o.focus(field); field.Editable && !field.ReadOnly && field.Value != "" {
		o.typeInto(field, "")
	}
	// The first press may only mark a chip.
	for range 2 * max(1, len(field.Entries)) {
		if o.waitsFor(AtRest, empty) {
			break
		}
		o.press("Backspace")
	}
	o.blur(field)
}
