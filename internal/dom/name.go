package dom

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	longestName = 80
	// longestCaption is the most characters that nearby text may have and still be read as a field's label.
	longestCaption = 70
)

// Name returns what a person would call the element: its label, its text, its tooltip, or the text beside it.
func (n *Node) Name() string {
	var name string
	switch {
	case n.FormControl() || n.Family != NoFamily && n.Role != "tablist" || len(n.Radios()) > 1:
		name = cmp.Or(n.LabelText(), n.AriaName(), n.ownCaption(), n.Placeholder(), n.Tooltip(), n.Caption(), n.Title(), n.shownChoice(), n.identifier())
	case n.Role == "treeitem" && n.HasLetters():
		name = n.Blocks()[slices.IndexFunc(n.Blocks(), hasLetters)]
	case n.Role == "row":
		name = cmp.Or(n.firstCellText(), n.AriaName())
	case n.isContainer():
		name = cmp.Or(n.AriaName(), n.shownChoice(), n.Title(), n.Tooltip(), n.identifier())
	default:
		text := n.PlainText()
		// The text of a status line changes, so the name that it was given says more.
		if !hasLetters(text) || !n.Interactive() && !n.IsCell() && n.Role != "heading" && n.AriaName()+n.LabelText() != "" {
			name = cmp.Or(n.AriaName(), n.LabelText(), n.HiddenText(), n.Tooltip(), n.PictureText())
		}
		if name == "" && n.Interactive() {
			name = n.mainLine()
		}
		name = cmp.Or(name, text, n.iconName(), n.identifier())
	}
	return shorten(name, longestName)
}

// mainLine is the first block of a control whose text is too long to be its name.
func (n *Node) mainLine() string {
	if len(n.PlainText()) <= longestName/2 {
		return ""
	}
	for _, line := range n.Blocks() {
		if utf8.RuneCountInString(line) > 2 && hasLetters(line) {
			return line
		}
	}
	return ""
}

func (n *Node) isContainer() bool {
	switch n.Role {
	case "table", "grid", "treegrid", "menu", "menubar", "tablist", "list", "form", "region", "group", "navigation", "main", "complementary", "tabpanel":
		return true
	}
	return n.IsDialog()
}

// shownChoice is the text on a closed dropdown.
func (n *Node) shownChoice() string {
	if n.Editable || !n.Interactive() || n.Expanded == True || n.endRun-n.firstRun > 3 {
		return ""
	}
	return n.PlainText()
}

func (n *Node) ownCaption() string {
	if n.Checked == NotApplicable {
		return ""
	}
	return n.PlainText()
}

func (n *Node) firstCellText() string {
	for _, cell := range n.Cells() {
		if text := cell.PlainText(); hasLetters(text) {
			return text
		}
	}
	return n.PlainText()
}

// PlainText returns the text in the element on one line, in the letter case of the source.
func (n *Node) PlainText() string { return join(n.runs(), false, ' ') }

// Blocks returns the text of each block in the element, in the letter case of the source.
func (n *Node) Blocks() []string { return strings.Split(join(n.runs(), false, '\n'), "\n") }

// HasText reports whether any text shows in the element.
func (n *Node) HasText() bool { return slices.ContainsFunc(n.runs(), run.shown) }

// Ink returns "red" or "green" when all of the element's text has that colour, and otherwise "".
func (n *Node) Ink() string {
	colours, found := runRed|runGreen, false
	for _, r := range n.runs() {
		if r.shown() && hasLetters(r.text) {
			colours, found = colours&r.flags, true
		}
	}
	switch {
	case found && colours == runRed:
		return "red"
	case found && colours == runGreen:
		return "green"
	}
	return ""
}

// Prominent reports whether the element's text begins in bold or large type.
func (n *Node) Prominent() bool {
	at := slices.IndexFunc(n.runs(), run.shown)
	return at >= 0 && n.runs()[at].flags&runProminent != 0
}

// OwnText returns the text that stands directly in the element, outside its children.
func (n *Node) OwnText() string {
	var own []run
	at := n.firstRun
	take := func(end int) {
		for i, r := range n.page.runs[at:end] {
			if i == 0 {
				r.flags |= runAfterSpace
			}
			own = append(own, r)
		}
	}
	for _, child := range n.Children {
		take(child.firstRun)
		at = child.endRun
	}
	take(n.endRun)
	return join(own, false, ' ')
}

// HiddenText returns the text in the element that only a screen reader gives.
func (n *Node) HiddenText() string {
	return n.joinRuns(func(r run) bool { return r.flags&(runHidden|runLigature) == runHidden })
}

// IconText returns the names that an icon font turns into pictures, and the name of a sprite or background file.
func (n *Node) IconText() string {
	return strings.TrimSpace(n.Attr(":icon") + " " + n.joinRuns(func(r run) bool { return r.node == n && r.flags&runLigature != 0 }))
}

func (n *Node) joinRuns(keep func(run) bool) string {
	var parts []string
	for _, r := range n.runs() {
		if r.text != "" && keep(r) {
			parts = append(parts, r.text)
		}
	}
	return strings.Join(parts, " ")
}

// LabelText returns the text of the control's first label that has any, without the text of the control itself.
func (n *Node) LabelText() string {
	for _, label := range n.Labels {
		runs := label.runs()
		if label.Contains(n) {
			runs = slices.Concat(n.page.runs[label.firstRun:n.firstRun], n.page.runs[n.endRun:label.endRun])
		}
		text := join(runs, false, ' ')
		if !hasLetters(text) {
			text = cmp.Or(label.HiddenText(), label.AriaName(), label.Tooltip(), label.PictureText(), text)
		}
		if text = trimLabel(text); text != "" {
			return text
		}
	}
	return ""
}

func trimLabel(text string) string { return strings.Trim(text, " :*：") }

// AriaName returns the name that ARIA attributes give the element.
func (n *Node) AriaName() string { return trimLabel(n.firstAttr(":labelledby", "aria-label", "label")) }

// Placeholder returns the hint that an empty field shows.
func (n *Node) Placeholder() string {
	return n.firstAttr("placeholder", "aria-placeholder", "data-placeholder")
}

// Tooltip returns the text that hovering shows.
func (n *Node) Tooltip() string {
	return n.firstAttr("title", "data-original-title", "data-bs-original-title", "data-bs-title", "data-tooltip", "data-tooltip-content", "data-tip", "data-title")
}

// PictureText returns the alt text, title or label of the element as a picture, or of the first picture in it that has one.
func (n *Node) PictureText() string {
	if text := n.firstAttr("alt", ":title"); text != "" {
		return text
	}
	for _, inner := range n.Descendants() {
		if inner.Visible && !inner.Widget() && !inner.HasText() {
			if text := inner.firstAttr("alt", ":title", "aria-label", "title"); text != "" {
				return text
			}
		}
	}
	return ""
}

// iconName is the name of a picture by its ligature, sprite, file or icon class.
func (n *Node) iconName() string {
	for _, inner := range n.page.Nodes[n.Index:n.end] {
		name := cmp.Or(inner.IconText(), inner.Attr("data-icon"), inner.Attr("src"), inner.iconClass())
		if name != "" {
			name = path.Base(name)
			return spellOut(strings.TrimSuffix(name, path.Ext(name)))
		}
	}
	return ""
}

// iconClass returns the "bell" of a class such as "xy-bell". The prefix of an icon set says "icon", is also a class of
// its own, or stands on an <i> and is short.
func (n *Node) iconClass() string {
	classes := strings.Fields(n.Attr("class"))
	for _, class := range classes {
		set, rest, _ := strings.Cut(class, "-")
		drawn := n.Tag == "svg" || len(n.Children) == 0 && !n.Widget()
		isSet := strings.HasSuffix(set, "icon") || drawn && (slices.Contains(classes, set) || len(set) <= 3 && (n.Tag == "i" || slices.Contains(classes, set+"s")))
		if isSet && len(rest) > 2 && rest != "solid" && rest != "regular" {
			return rest
		}
	}
	return ""
}

// identifier is the last resort: the words of a name that the page's authors chose.
func (n *Node) identifier() string {
	_, testID := n.TestID()
	return spellOut(cmp.Or(n.Attr("name"), testID, n.Attr("id")))
}

func spellOut(identifier string) string {
	return strings.Join(slices.Collect(IdentifierWords(identifier)), " ")
}

func hasLetters(s string) bool { return strings.ContainsFunc(s, unicode.IsLetter) }

// shorten cuts at a space where it can, so that what is left is whole words of the name.
func shorten(s string, most int) string {
	if utf8.RuneCountInString(s) <= most {
		return s
	}
	s = string([]rune(s)[:most])
	if space := strings.LastIndexByte(s, ' '); space > most/2 {
		return s[:space]
	}
	return s
}
