package dom

import (
	"cmp"
	"slices"
	"strings"
)

// IsOption reports whether the element is an option of a list or an item of a menu.
func (n *Node) IsOption() bool { return n.Role == "option" || strings.HasPrefix(n.Role, "menuitem") }

// ShowsOptions recognises a list box, or a row of buttons, whose choices need no opening.
func (n *Node) ShowsOptions() bool {
	if n.Role == "combobox" || n.Role == "button" || n.Editable || n.StandsFor != nil {
		return false
	}
	return len(n.shownOptions()) > 1 || n.Role == "listbox" && len(n.shownOptions()) > 0
}

func (n *Node) shownOptions() []*Node {
	return slices.DeleteFunc(slices.Clone(n.Descendants()), func(d *Node) bool {
		plainButton := (d.Role == "button" || d.Role == "link") && d.HasText() && d.Expanded == NotApplicable && hasLetters(d.PlainText())
		return !d.Shown() || d.Role != "option" && d.Role != "tab" && d.Role != "checkbox" && d.Role != "radio" && !plainButton
	})
}

// Choices returns what is chosen in a select, a group of options or a dropdown. It reports false if the element does not show that.
func (n *Node) Choices() (chosen []string, known bool) {
	if native := cmp.Or(n.StandsFor, n); len(native.Options) > 0 {
		for _, option := range native.Options {
			if option.Selected {
				chosen = append(chosen, option.Label)
			}
		}
		return chosen, true
	}
	if chips := n.Chips(); len(chips) > 0 {
		return chips, true
	}
	if len(n.Radios()) > 0 || n.ShowsOptions() {
		for _, option := range n.shownOptions() {
			state := option.Selectedness()
			if known = known || state != NotApplicable; state == True {
				chosen = append(chosen, option.Name())
			}
		}
		return chosen, known
	}
	// A closed dropdown shows its choice as its own text.
	shown := n.Value
	if !n.Editable {
		shown = n.joinRuns(func(r run) bool {
			return r.shown() && hasWord(r.text) && r.node.Closest(func(a *Node) bool { return a == n || a.Role == "listbox" || a.Role == "menu" || a.Tag == "label" }) == n
		})
	}
	if shown != "" {
		chosen = []string{shown}
	}
	return chosen, n.Interactive() || n.FormControl()
}

func hasWord(text string) bool { return strings.ContainsFunc(text, isWordRune) }

// Chips returns the entries that a field shows as chips: inside it, or beside its input in the box that a person takes for the field.
func (n *Node) Chips() (chips []string) {
	if !n.FormControl() && !n.customSelect() {
		return nil
	}
	const mostLevels = 3
	for box, level := n, 0; box != nil && level <= mostLevels && chips == nil; box, level = box.Parent, level+1 {
		if box.Tag == "form" || box.Tag == "body" || slices.ContainsFunc(box.Descendants(), func(d *Node) bool { return d != n && d.Shown() && d.FormControl() && d.Role != "listbox" }) {
			break
		}
		framed := box.flags&flagBordered != 0
		if level > 0 && n.flags&flagBordered != 0 && !box.HasClassWord("tags", "chips", "tokens", "multiselect") {
			continue
		}
		for _, chip := range box.outermost(func(d *Node) bool {
			return d.Role == "listbox" || d.Tag == "label" || !d.Contains(n) && d.isChip(framed)
		}) {
			if chip.Role != "listbox" && chip.Tag != "label" {
				chips = append(chips, chip.joinRuns(func(r run) bool { return r.shown() && hasWord(r.text) && r.text != "x" }))
			}
		}
		if framed {
			break
		}
	}
	return chips
}

// isChip recognises a chip by its class or its cross. Within a field's frame, a background of its own is enough.
func (n *Node) isChip(framed bool) bool {
	if !hasWord(n.PlainText()) || n.endRun-n.firstRun > 3 || n.Tag == "kbd" || n.Tag == "button" || n.Floating() {
		return false
	}
	if slices.ContainsFunc(n.Children, func(child *Node) bool { return child.isChip(framed) }) {
		return false
	}
	removable := slices.ContainsFunc(n.Descendants(), func(d *Node) bool { return d.Interactive() && !hasWord(d.PlainText()) }) || strings.HasSuffix(n.PlainText(), "×")
	return n.ClassEndsIn("chip", "tag", "token", "pill") || removable && (framed || n.Boxed()) || framed && n.flags&flagFilled != 0 && hasLetters(n.PlainText())
}

// Held returns all that a field holds: its chips, and its text.
func (n *Node) Held() string {
	held := n.Value
	switch {
	case n.Tag == "select" && !n.HasAttr("multiple") && n.Value == "":
		return ""
	case n.Tag == "textarea" && n.Handle != nil:
		return n.Handle.PlainText()
	case n.Tag == "select" || !n.Editable && n.Tag != "input" && n.Value == "":
		held = n.PlainText()
	}
	if chips := n.Chips(); len(chips) > 0 && n.Editable && !strings.Contains(held, chips[0]) {
		return strings.TrimSuffix(strings.Join(append(chips, held), ", "), ", ")
	}
	return held
}

// Source returns the address of the picture or the document that the element shows through a background or a frame.
func (n *Node) Source() string {
	if len(n.Children) > 0 && n.Children[0].frame != n.frame {
		return n.Children[0].frame.url
	}
	return n.Attr(":background")
}
