package dom

import (
	"cmp"
	"slices"
	"unicode/utf8"
)

const (
	// captionLevels is how far up the tree a field's caption may be.
	captionLevels = 9
	// captionAbove and captionBeside are the widest gaps, in pixels, between a field and its caption.
	captionAbove  = 70
	captionBeside = 320
)

// Caption returns the nearby text that a person reads as the label of a control that has none.
func (n *Node) Caption() string {
	// A floating label follows its field in the markup, and is drawn over it.
	if next := n.nextSibling(); next != nil && next.Tag == "label" && next.Control == nil && next.Floating() && SameLine(next.Box, n.Box) && SameColumn(next.Box, n.Box) && next.HasText() {
		return trimLabel(next.PlainText())
	}
	before, beforeAt := n.captionBefore()
	if n.Checked == NotApplicable {
		return before
	}
	// The text of a checkbox follows it, unless the text before it is in a tighter box with it.
	after, afterAt := n.textBeside(n.endRun, 1)
	if after == "" || before != "" && !n.Closest(func(a *Node) bool { return a.Contains(beforeAt) }).Contains(afterAt) {
		return before
	}
	return after
}

// CaptionBefore returns the text that stands just above or left of a control, outside its own labels.
func (n *Node) CaptionBefore() string {
	text, _ := n.captionBefore()
	return text
}

// LeadingLine returns the first of the few lines that share a box with a control alone, as a setting's name and its
// description do with its switch.
func (n *Node) LeadingLine() string {
	const mostLines = 3
	box := n.Closest(func(a *Node) bool { return a.Parent == nil || a.endRun-a.firstRun > n.endRun-n.firstRun })
	if box.endRun-box.firstRun > 4*mostLines || slices.ContainsFunc(box.Descendants(), func(o *Node) bool { return o.FormControl() && o.Shown() && !n.Contains(o) && o.Handle != n }) {
		return ""
	}
	if lines := box.Blocks(); len(lines) > 1 && len(lines) <= mostLines && lines[0] != n.PlainText() && len(lines[0]) <= longestCaption {
		return trimLabel(lines[0])
	}
	return ""
}

// CaptionNode returns the element that shows CaptionBefore and nothing else, or nil.
func (n *Node) CaptionNode() *Node {
	text, at := n.captionBefore()
	return at.Closest(func(a *Node) bool { return text != "" && trimLabel(a.PlainText()) == text && !a.Contains(n) })
}

func (n *Node) captionBefore() (string, *Node) {
	from := cmp.Or(n.FieldBox, n).firstRun
	for _, label := range n.Labels {
		if label.Contains(n) {
			from = label.firstRun
		}
	}
	return n.textBeside(from-1, -1)
}

// textBeside looks from a run onwards or backwards for the nearest text, which must not lie beyond another control.
func (n *Node) textBeside(from, direction int) (string, *Node) {
	limit := cmp.Or(n.FieldBox, n)
	for range captionLevels {
		if limit.Parent == nil || limit.Role == "row" || limit.Role == "listitem" {
			break
		}
		limit = limit.Parent
	}
	var nearest string
	var at *Node
	passed := false
	for i, seen := from, 0; i >= limit.firstRun && i < limit.endRun && seen < 40; i, seen = i+direction, seen+1 {
		r := n.page.runs[i]
		if !r.shown() || !hasLetters(r.text) || n.Family == Editor && r.node.InToolbar() {
			continue
		}
		if (n.Family == Dropdown || n.Family == Options) && n.InToolbar() && !r.node.InToolbar() {
			break // That is the caption of the editor under the toolbar.
		}
		holder := r.node.Closest(func(a *Node) bool { return a.Contains(n) || a.looksLikeLabel() || a.Widget() || a.Control != nil })
		if !holder.Contains(n) && holder.Widget() && n.Checked == NotApplicable {
			continue // A toolbar or a help link may stand between a field and its label.
		}
		if holder.Control != nil && holder.Control != n && holder.Control.Shown() && holder.Control != n.StandsFor && !n.Contains(holder.Control) && !n.sharesID(holder.Control) {
			break
		}
		if n.controlBetween(r.node, i) {
			break
		}
		isLabel := holder.looksLikeLabel() && !holder.Contains(n)
		if isLabel && (nearest == "" || holder.Parent.Contains(n)) && n.near(holder, 2) && utf8.RuneCountInString(holder.PlainText()) <= longestName {
			return trimLabel(holder.PlainText()), holder
		}
		if nearest != "" {
			continue
		}
		// One sentence of help may stand between a field and its heading.
		if nearest, at = n.captionAt(r), r.node; direction > 0 || nearest == "" && (passed || len(r.text) <= longestCaption) {
			break
		}
		passed = true
	}
	return nearest, at
}

// sharesID reports whether a label that the browser gives to another control was as likely written for this one.
func (n *Node) sharesID(other *Node) bool {
	return n.Attr("id") != "" && n.Attr("id") == other.Attr("id")
}

func (n *Node) looksLikeLabel() bool {
	return n.Tag == "label" || n.Tag == "dt" || !n.Widget() && n.endRun-n.firstRun <= 3 && n.HasClassWord("label") && n.Parent != nil && n.Parent.Closest(func(a *Node) bool { return a.Tag == "label" || a.Widget() }) == nil
}

func (n *Node) captionAt(r run) string {
	block, text := r.node, r.text
	for !block.Contains(n) {
		text = block.PlainText()
		if !block.Inline() || block.Parent.Contains(n) {
			break
		}
		block = block.Parent
	}
	if utf8.RuneCountInString(text) > longestCaption || (!block.Contains(n) && !n.near(block, 1) && !(block.IsTitle() && n.near(block, 2))) {
		return ""
	}
	return trimLabel(text)
}

// controlBetween reports whether another field stands between n and the run with this index, whose element is holder.
func (n *Node) controlBetween(holder *Node, run int) bool {
	nodes, step := n.page.Nodes, -1
	if run >= n.endRun {
		step = 1
	}
	for i := n.Index + step; i >= 0 && i < len(nodes); i += step {
		other := nodes[i]
		if other == holder || (step < 0 && other.endRun <= run && !other.Contains(n)) || (step > 0 && other.firstRun > run) {
			return false
		}
		if other.FormControl() && other.Shown() && !other.Contains(n) && !cmp.Or(n.FieldBox, n).Contains(other) && other.Handle != n && (n.Family != Editor || !other.InToolbar()) {
			return true
		}
	}
	return false
}

func (n *Node) near(text *Node, slack float64) bool {
	field, other := n.Place(), text.Box
	if n.FieldBox != nil {
		field = n.FieldBox.Box
	}
	if n.frame != text.frame && n.frame.owner != nil {
		field = n.frame.owner.Box
	}
	across := max(field.X-other.Right(), other.X-field.Right())
	down := max(field.Y-other.Bottom(), other.Y-field.Bottom())
	return (down < 0 && across <= captionBeside*slack) || (across < captionAbove && down <= captionAbove*slack)
}

// TitleNode returns the heading, legend or caption with which the element begins, or nil.
func (n *Node) TitleNode() *Node {
	seen := 0
	var prominent *Node
	for _, r := range n.runs() {
		if !r.shown() || !hasLetters(r.text) {
			continue
		}
		title := r.node.Closest(func(a *Node) bool { return a == n || a.IsTitle() })
		if title != n {
			return title
		}
		if seen == 0 && r.flags&runProminent != 0 && r.node != n && n.Role != "table" {
			prominent = r.node
		}
		if seen++; seen == 3 {
			break
		}
	}
	return prominent
}

// IsTitle reports whether the element is a heading by its tag, role or class.
func (n *Node) IsTitle() bool {
	return n.Role == "heading" || n.Tag == "legend" || n.Tag == "caption" || n.Tag == "summary" || n.Tag == "figcaption" ||
		(n.endRun-n.firstRun <= 3 && n.HasClassWord("title", "heading", "header", "headline"))
}

// Title returns the text of the element's own title, or else of the heading just before it.
func (n *Node) Title() string {
	if title := n.TitleNode(); title != nil && (title.Tag == "caption" || (n.Role != "table" && n.Role != "list")) {
		return trimLabel(title.PlainText())
	}
	before := n.page.runs[max(0, n.firstRun-3):n.firstRun]
	for _, r := range slices.Backward(before) {
		if r.shown() {
			if title := r.node.Closest((*Node).IsTitle); title != nil && !title.Contains(n) && n.near(title, 1) && !n.IsDialog() {
				return trimLabel(title.PlainText())
			}
			break
		}
	}
	return ""
}
