package dom

import (
	"slices"
	"strings"
)

// Family is a sort of widget that pages build from plain elements.
type Family uint8

// The families.
const (
	NoFamily Family = iota
	// Dropdown shows its choices in a list that opens.
	Dropdown
	// Options shows them all the time, as a row of toggle buttons does.
	Options
	// Dated holds a date, a time or a range in several parts.
	Dated
	// Picker is a button that shows a date and opens a calendar.
	Picker
	Editor
	Slider
	Rating
)

// IsOption reports whether the element is an option of a list or an item of a menu.
func (n *Node) IsOption() bool { return n.Role == "option" || strings.HasPrefix(n.Role, "menuitem") }

// Held returns all that a field holds: its entries, and its text.
func (n *Node) Held() string {
	switch {
	case n.Tag == "select" && !n.HasAttr("multiple") && n.Value == "":
		return ""
	case len(n.Entries) > 0 && n.Editable && n.Value != "" && !strings.Contains(n.Value, n.Entries[0]):
		return strings.Join(append(slices.Clone(n.Entries), n.Value), ", ")
	case len(n.Entries) > 0 && (!n.Editable || n.Value == ""):
		return strings.Join(n.Entries, ", ")
	case n.Tag == "select" || !n.Editable && n.Tag != "input" && n.Value == "" && n.Family == NoFamily:
		return n.PlainText()
	}
	return n.Value
}

// TextWhere returns the text of those elements in this one that pass the test.
func (n *Node) TextWhere(test func(*Node) bool) Text {
	return NewText(join(hide(n.runs(), func(r run) bool { return r.shown() && !test(r.node) }), false, '\n'))
}

// Pale reports whether the element's text or drawing is all in a faint grey.
func (n *Node) Pale() bool {
	if n.firstRun == n.endRun {
		return slices.ContainsFunc(n.Subtree(), func(d *Node) bool { return d.flags&flagPale != 0 })
	}
	return !slices.ContainsFunc(n.runs(), func(r run) bool { return r.flags&runPale == 0 && (r.flags&runHidden == 0 || r.flags&runLigature != 0) })
}

// HasLetters reports whether any word shows in the element.
func (n *Node) HasLetters() bool {
	return slices.ContainsFunc(n.runs(), func(r run) bool { return r.shown() && hasLetters(r.text) })
}

// InToolbar reports whether the element is one of the tools of an editor.
func (n *Node) InToolbar() bool {
	return n.Closest(func(a *Node) bool { return a.Role == "toolbar" || a.ClassEndsIn("toolbar") }) != nil
}

// readsAsItsValue reports whether a field's text is what it holds, and not the words inside its element.
func (n *Node) readsAsItsValue() bool {
	switch n.Family {
	case Dropdown:
		return n.Editable || len(n.Entries) > 0
	case Dated:
		return true
	case Editor:
		return n.Handle != nil
	default:
		return n.Editable && (n.Tag == "input" || n.Tag == "textarea")
	}
}
