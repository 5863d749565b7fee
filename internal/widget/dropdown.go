package widget

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
)

// findStandIn finds what a person works in place of a hidden select.
func findStandIn(list *dom.Node) {
	if inSight(list) || list.Parent == nil {
		return
	}
	if list.Transparent() && list.Parent.Visible && list.Box.Height >= smallestControl && list.Attr("aria-hidden") != "true" {
		list.Visible = true // A clear select lies over its own picture, and takes the press itself.
		return
	}
	siblings := list.Parent.Children
	at := slices.Index(siblings, list)
	candidates := slices.Concat(siblings[at+1:min(at+2, len(siblings))], siblings[max(0, at-1):at])
	if around := list.Parent.Closest(func(a *dom.Node) bool { return a.HasAttr("aria-haspopup") || a.Box.Height > tallestBox }); around != nil && around.HasAttr("aria-haspopup") {
		candidates = []*dom.Node{around}
	}
	for _, box := range candidates {
		if !box.Visible || box.Tag == "label" || box.Tag == "select" || box.StandsFor != nil {
			continue
		}
		standIn := cmp.Or(first(box.Subtree(), func(d *dom.Node) bool { return d.Visible && d.Role == "combobox" && d.Tag != "select" }), box)
		showsChoice := slices.ContainsFunc(list.Options, func(o dom.Option) bool { return o.Selected && o.Label != "" && box.Text().Contains(o.Label) })
		if standIn.Role == "combobox" || box.Contains(list) || box.HasClassWord("select", "dropdown") ||
			slices.ContainsFunc(box.Subtree(), (*dom.Node).Interactive) && (showsChoice || slices.ContainsFunc(box.Descendants(), isUnnamedInput)) {
			list.Handle, list.Visible, standIn.StandsFor = standIn, false, list
			standIn.Labels = append(standIn.Labels, list.Labels...)
			return
		}
	}
}

func isUnnamedInput(n *dom.Node) bool {
	return n.Editable && n.Tag == "input" && len(n.Labels) == 0 && !n.HasAttr("name")
}

// recogniseDropdown finds a select or a combobox, and what it shows as chosen. A field of chips counts as one.
func recogniseDropdown(n *dom.Node) bool {
	takesText := n.Editable && (n.Tag != "input" || n.InputType() == "text" || n.InputType() == "search" || n.InputType() == "email")
	popup := n.Attr("aria-haspopup")
	stated := n.Tag != "select" && (n.Role == "combobox" || n.StandsFor != nil || popup == "listbox" || popup == "tree" || takesText && (n.HasAttr("aria-autocomplete") || wrapperOf(n) != nil))
	switch {
	case !n.Visible && n.Role == "button" && popup != "" && len(n.Labels) > 0 && n.Labels[0].Contains(n) && n.Labels[0].Visible:
		// An unseen button is pressed through the label around it, which shows its name and its choice.
		n.Family, n.FieldBox, n.Handle = dom.Dropdown, n.Labels[0], n.Labels[0]
		readChoice(n, nil)
		return true
	case n.Tag == "select" || !n.Visible && (n.Attr("aria-hidden") == "true" || n.Attr("tabindex") == "-1"):
		return false
	case !stated && !takesText && (n.Role != "" && n.Role != "button" || !n.Interactive() || n.Box.Height < shortestBox || n.Box.Width < largestIcon):
		return false
	case !stated && !takesText && !mayBeSelect(n):
		return false
	}
	if dated := first(n.Descendants(), func(d *dom.Node) bool { return d.Family == dom.Dated && n.Box.Covers(d.Box) }); dated != nil {
		n.PartOf = dated
		return false
	}
	// Of a combobox and the input in it, one is the control: the input, unless only the box has a name.
	if inner := first(n.Descendants(), func(d *dom.Node) bool {
		return d.Editable && !d.Undisplayed() && n.Box.Covers(d.Box) && d.Attr("aria-hidden") != "true"
	}); inner != nil && stated {
		if n.StandsFor == nil && (len(inner.Labels) > 0 || len(n.Labels) == 0 && n.AriaName() == "") && inner.Attr("tabindex") != "-1" {
			n.PartOf, inner.Expanded = inner, cmp.Or(n.Expanded, inner.Expanded)
			return false
		}
		inner.PartOf = n
	}
	box := frameAround(n)
	if box == nil && (stated || isCalledSelect(n)) {
		box = n
		for n.Editable && holdsOnly(box.Parent, n) && box.Parent.Box.Height < n.Box.Height+boxPadding && box.Parent.Box.Width <= max(box.Box.Width, tallestBox) {
			box = box.Parent
		}
	}
	if box == nil || !box.Visible {
		return false
	}
	n.FieldBox = box
	chips := chipsOf(n)
	if !stated && (len(chips) == 0 || !takesText && !n.Contains(chips[0])) && (takesText && box == n || !isCalledSelect(n) && !hasArrow(n)) {
		n.FieldBox = nil
		return false
	}
	if helper := first(box.Descendants(), func(d *dom.Node) bool { return d != n && d.Visible && isHelperInput(d) && box.Box.Covers(d.Box) }); helper != nil && !n.Editable {
		helper.PartOf = n
	}
	if n.Family = dom.Dropdown; !inSight(n) {
		n.Handle = box
	}
	readChoice(n, chips)
	return true
}

// isHelperInput recognises an input that only serves a control beside it: it has no name, and Tab passes it by.
func isHelperInput(n *dom.Node) bool {
	return n.Editable && n.Attr("tabindex") == "-1" && len(n.Labels) == 0 && n.AriaName() == "" && n.Attr("aria-hidden") != "true"
}

func wrapperOf(input *dom.Node) *dom.Node {
	return input.Closest(func(a *dom.Node) bool { return a.PartOf == input })
}

// InputOf returns what takes the keys for a control.
func InputOf(n *dom.Node) *dom.Node {
	if n.Family == dom.NoFamily {
		return n
	}
	return cmp.Or(first(boxOf(n).Descendants(), func(d *dom.Node) bool { return d.PartOf == n && d != n && !d.Contains(n) && d.FormControl() }), n)
}

// mayBeSelect picks the plain boxes that are worth a closer look: those that take the focus, or are called a select.
func mayBeSelect(n *dom.Node) bool {
	return (isCalledSelect(n) || n.Role == "" && n.Attr("tabindex") == "0") && !slices.ContainsFunc(n.Descendants(), func(d *dom.Node) bool { return isField(d) && n.Box.Covers(d.Box) })
}

func isCalledSelect(n *dom.Node) bool {
	return !n.Editable && (n.ClassEndsIn("select") || n.Parent != nil && n.Parent.ClassEndsIn("select") && n.HasText() && n.Parent.Children[0] == n)
}

// hasArrow reports whether the whole of a field's box is to be pressed, and has an icon at its end.
func hasArrow(n *dom.Node) bool {
	box := n.FieldBox
	pressed := n.Closest(func(a *dom.Node) bool { return !a.Editable && a.Interactive() || a == box })
	return pressed.Interactive() && pressed.Box.Width > box.Box.Width/2 && box.Box.Height < 2*largestIcon && slices.ContainsFunc(box.Descendants(), func(d *dom.Node) bool {
		return d.Visible && d.Picture() && d.Box.X > box.Box.Right()-largestIcon
	})
}

// captionInside returns the words in a field's box that name it, or nil. They float, or come first in a label that is the box.
func captionInside(n *dom.Node) *dom.Node {
	box := n.FieldBox
	texts := where(box.Descendants(), func(d *dom.Node) bool { return d.Visible && hasWord(d.OwnText()) })
	if box.Tag == "label" && len(texts) > 0 {
		return texts[0]
	}
	return first(texts, func(d *dom.Node) bool {
		floating := d.Closest(func(a *dom.Node) bool { return a == box || a.Floating() })
		return floating != box && (d.OwnText() == n.AriaName() || floating.ClassEndsIn("label") && len(texts) > 1 && d.Box.Y < box.Box.Y+smallestControl*2)
	})
}

func readChoice(n *dom.Node, chips []*dom.Node) {
	// A label around the whole field would take its choice for a part of its name.
	caption := captionInside(n)
	if caption != nil && !slices.ContainsFunc(n.Labels, func(label *dom.Node) bool { return !label.Contains(n) }) {
		caption.Control, n.Labels = n, []*dom.Node{caption}
	}
	if !n.Editable && n.Tag != "input" {
		n.Value = InputOf(n).Value
	} else if len(chips) > 0 && !n.Visible {
		n.Value = "" // An unseen input may sum the chips up for a screen reader.
	}
	n.Entries = chipTexts(chips)
	// A lone figure beside words counts the choices. The words name them, or only ask for more.
	if len(chips) == 1 && isNumber(n.Entries[0]) {
		words := n.FieldBox.TextWhere(func(holder *dom.Node) bool {
			return holder != caption && !chips[0].Contains(holder) && showsChoice(holder, n)
		}).String()
		if named := strings.Split(words, ","); len(named) == integer(n.Entries[0]) && !isPrompt(words, n) {
			n.Entries = strings.Split(strings.Join(strings.Fields(strings.ReplaceAll(words, ",", ", ")), " "), ", ")
		} else if words != "" || n.Placeholder() != "" {
			n.Entries[0] = "+" + n.Entries[0]
		}
	}
	if len(chips) > 0 || n.Value != "" || n.Editable && n.FieldBox == n {
		return
	}
	shownIn := n.FieldBox
	if !n.Editable && n.HasText() {
		shownIn = n
	}
	text := shownIn.TextWhere(func(holder *dom.Node) bool { return holder != caption && showsChoice(holder, n) })
	if lines := text.Lines(); len(lines) > 0 && !isPrompt(text.String(), n) {
		// Choices that are elements of their own, with commas between, are several.
		n.Entries = []string{text.String()}
		if !slices.ContainsFunc(lines[:len(lines)-1], func(line string) bool { return !strings.HasSuffix(line, ",") }) {
			n.Entries = strings.Split(strings.ReplaceAll(strings.Join(lines, "\n"), ",\n", "\n"), "\n")
		}
		if !n.Editable {
			n.Value = text.String()
		}
	}
}

// showsChoice tells the chosen text in a field's box from its label, its hint, its icons and its open list.
func showsChoice(holder, field *dom.Node) bool {
	box, own := field.FieldBox, holder.OwnText()
	if !box.Box.Covers(holder.Box) && !holder.Contains(field) || !hasWord(own) && own != "," || own == "x" || strings.HasSuffix(own, ":") && field.Editable {
		return false
	}
	return holder.Closest(func(a *dom.Node) bool {
		hint := a.HasAttr("data-placeholder") && !a.Editable && a.Attr("data-placeholder") == "" || a.HasClassWord("placeholder") && holder.Pale() && !field.IsDisabled()
		return box.Contains(a) && (a.Tag == "label" && !a.Contains(field) || a.Tag == "legend" || a.Tag == "kbd" || hint || a.Role == "progressbar")
	}) == nil
}

var prompt = regexp.MustCompile(`(?i)^\W*(please )?(select|choose|pick)\b`)

// IsPrompt reports whether a text asks for a choice, as "Select a country" does.
func IsPrompt(text string) bool { return prompt.MatchString(text) }

func isPrompt(text string, field *dom.Node) bool {
	words := strings.Fields(text)
	// "Select Plus" and "Pick Up" may be choices. They are not grey.
	named := len(words) > 1 && words[1] != strings.ToLower(words[1]) && !textHolder(field.FieldBox).Pale()
	return IsPrompt(text) && !named || text == field.Placeholder() || text == field.LabelText()
}

// Choice is what a control shows as chosen.
type Choice struct {
	Labels []string
	// Known is false if the control does not show that, and Partial says that it only counts some, as in "+2".
	Known, Partial bool
}

var figure = regexp.MustCompile(`\d+`)

var counted = regexp.MustCompile(`(?i)^(\+ ?\d+( ?\.\.\.| more| others?)?|(and )?\d+ (more|others?)|\d+( \w+)? selected)$`)

// Chosen returns what is chosen in a select, a group of options or a dropdown.
func Chosen(n *dom.Node) (c Choice) {
	if native := cmp.Or(n.StandsFor, n); len(native.Options) > 0 {
		for _, option := range native.Options {
			if option.Selected {
				c.Labels = append(c.Labels, option.Label)
			}
		}
		// A hidden select may differ from what stands in for it, and then it is what a person sees that counts.
		unseen := func(label string) bool { return !dom.NewText(n.Held()).Contains(label) }
		if c.Known = true; n == native || len(c.Labels) >= len(n.Entries) && !slices.ContainsFunc(c.Labels, unseen) || slices.ContainsFunc(n.Entries, counted.MatchString) {
			return c
		}
		c.Labels = nil
	}
	switch {
	case len(n.Entries) > 0:
		c.Labels = slices.DeleteFunc(slices.Clone(n.Entries), counted.MatchString)
		c.Known, c.Partial = true, len(c.Labels) < len(n.Entries)
		return c
	case n.Family != dom.Dropdown && (len(n.Radios()) > 0 || ShowsOptions(n)):
		return chosenAmong(shownOptions(n))
	}
	shown := n.Value
	if !n.Editable && n.Family == dom.NoFamily {
		shown = n.TextWhere(func(holder *dom.Node) bool {
			return hasWord(holder.OwnText()) && holder.Closest(func(a *dom.Node) bool { return a == n || a.Role == "listbox" || a.Role == "menu" || a.Tag == "label" }) == n
		}).String()
	}
	if c.Partial = counted.MatchString(shown); shown != "" {
		c.Labels = []string{shown}
	}
	c.Known = n.Interactive() || n.FormControl()
	return c
}

// Count returns how many choices a control has, those that it only counts included.
func Count(n *dom.Node) (count int) {
	for _, entry := range n.Entries {
		if counted.MatchString(entry) {
			count += integer(figure.FindString(entry))
		} else {
			count += strings.Count(entry, ", ") + 1
		}
	}
	return count
}

// TakesSeveral reports whether a dropdown shows that more than one of its options can be chosen.
func TakesSeveral(n *dom.Node) bool {
	if len(n.Entries) > 1 || InputOf(n).Editable && len(chipsOf(n)) > 0 || n.StandsFor != nil && n.StandsFor.HasAttr("multiple") {
		return true
	}
	line := lineOf(n)
	return n.Closest(func(a *dom.Node) bool {
		return (line.Contains(a) || a.Box == line.Box) && (a.HasAttr("multiple") || a.Attr("aria-multiselectable") == "true" || a.HasClassWord("multi", "multiple", "multiselect"))
	}) != nil
}
