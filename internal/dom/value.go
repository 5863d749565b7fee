package dom

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	longestFigure = 24
	longestValue  = 80
)

// remark is what a caption may add in brackets, as in "Total (2 items)".
var remark = regexp.MustCompile(`\s*\([^()]*\pL[^()]*\)|\s+\(\d+%?\)`)

// CaptionedValue returns the value that a caption introduces, and the element that shows it. The value may be in the
// caption's own element, as in "Total: $40", or beside it. names tells the words by which the caption was called.
// The element is nil if there is no such value.
func (n *Node) CaptionedValue(names func(word string) bool) (Text, *Node) {
	text := n.Text()
	if caption, value, found := strings.Cut(text.screen, ": "); found && slices.ContainsFunc(strings.Fields(caption), names) {
		return text.last(len(value)).beforeNextCaption(), n
	}
	words := strings.Fields(remark.ReplaceAllString(text.screen, ""))
	from := slices.IndexFunc(words, func(word string) bool { return !names(word) })
	to := len(words)
	for to > 0 && names(words[to-1]) {
		to--
	}
	beside, holder := n.valueBeside()
	if from < 0 || from == 0 && to == len(words) && !n.isCaption() {
		if from == 0 {
			return Text{}, nil
		}
		return beside, holder
	}
	rest := strings.Trim(strings.Join(words[from:to], " "), " :")
	if at := slices.IndexFunc(n.Children, func(child *Node) bool { return child.Text().screen == rest }); at >= 0 && !n.isCaption() {
		return n.Children[at].Text(), n
	}
	if strings.ContainsAny(rest, "0123456789") && !n.isCaption() && len(rest) < longestFigure {
		if to == len(words) && strings.HasSuffix(text.screen, rest) {
			return text.last(len(rest)), n
		}
		return NewText(rest), n
	}
	return beside, holder
}

var introduction = regexp.MustCompile(`(?i)\b(?:your|the) ((?:\w+ ){1,3})is:?$`)

// IntroducedAs returns the words by which a sentence introduces a value that it sets off, as in "your order number is <b>17</b>".
func (n *Node) IntroducedAs() string {
	if !n.Inline() || n.firstRun == 0 || n.page.runs[n.firstRun-1].node != n.Parent {
		return ""
	}
	if found := introduction.FindStringSubmatch(n.page.runs[n.firstRun-1].text); found != nil {
		return strings.TrimSpace(found[1])
	}
	return ""
}

// last returns the end of a text, of this many bytes on the screen.
func (t Text) last(length int) Text {
	cut := len(t.screen) - length
	end := Text{lines: t.screen[cut:], screen: t.screen[cut:], source: t.screen[cut:]}
	if len(t.source) == len(t.screen) {
		end.source = t.source[cut:]
	}
	if standing, found := strings.CutPrefix(t.standing, t.screen[:cut]); found {
		end.standing = standing
	}
	return end
}

var nextCaption = regexp.MustCompile(`[,;]? ([·|•/] [\pL ]+|\p{Lu}\pL+( \p{Ll}+){0,2}): `)

// beforeNextCaption cuts a value where its line goes on to another, as in "Open · Owner: Ana".
func (t Text) beforeNextCaption() Text {
	at := nextCaption.FindStringIndex(t.screen)
	if at == nil || len(t.source) != len(t.screen) {
		return t
	}
	return Text{lines: t.screen[:at[0]], screen: t.screen[:at[0]], source: t.source[:at[0]]}
}

// FirstCaption returns the first caption of a line with its value, as "Status: Open" is of "Status: Open · Owner: Ana".
func (t Text) FirstCaption() Text {
	caption, value, found := strings.Cut(t.screen, ": ")
	if at := nextCaption.FindStringIndex(value); found && at != nil {
		return NewText(caption + ": " + value[:at[0]])
	}
	return t
}

// isCaption reports whether the markup or a colon says that the element introduces what follows it.
func (n *Node) isCaption() bool {
	return n.Tag == "dt" || n.Role == "rowheader" || n.Control != nil || strings.HasSuffix(n.PlainText(), ":")
}

func (n *Node) valueBeside() (Text, *Node) {
	caption := n
	for caption.Parent != nil && !caption.IsCell() && !caption.isCaptionOfParent() && caption.Parent.PlainText() == n.PlainText() && !caption.Parent.holdsField() {
		caption = caption.Parent
	}
	parent := caption.Parent
	switch {
	case n.Control != nil && n.Control.Shown():
		return n.Control.Text(), n.Control
	case parent == nil || caption.IsItem() && caption.Repeated():
		return Text{}, nil
	case caption.Role == "columnheader":
		if cells := caption.column().Members; len(cells) == 1 {
			return cells[0].Text(), cells[0]
		}
		if parent.Parent != nil && parent.Parent.Tag != "tfoot" {
			return Text{}, nil
		}
	}
	if rest := parent.restOfLine(caption); len(rest) > 0 && slices.ContainsFunc(rest, func(r run) bool { return r.node == parent && r.shown() && r.text != ":" }) {
		text := textOf(rest)
		return text.last(len(strings.TrimLeft(text.screen, ": "))).beforeNextCaption(), parent
	}
	if value := caption.valueAmongSiblings(); value != nil {
		return value.valueText(), value
	}
	return Text{}, nil
}

// isCaptionOfParent keeps a caption whose value is missing from taking that of the next line.
func (n *Node) isCaptionOfParent() bool {
	next := n.nextSibling()
	return n.Tag == "dt" || next != nil && len(next.Children) == 0 && !next.Picture() && next.Tag != "i" || n.Inline() && n.isCaption() && !n.Parent.IsCell()
}

func (n *Node) holdsField() bool {
	return slices.ContainsFunc(n.Descendants(), func(d *Node) bool { return d.Editable && d.Visible })
}

// restOfLine returns the runs of n that follow a child on its line.
func (n *Node) restOfLine(child *Node) []run {
	rest := n.page.runs[child.endRun:n.endRun]
	if end := slices.IndexFunc(rest, func(r run) bool { return r.flags&runAfterBreak != 0 }); end > 0 {
		return rest[:end]
	}
	return rest
}

func (n *Node) valueAmongSiblings() *Node {
	filled := slices.DeleteFunc(slices.Clone(n.Parent.Children), func(sibling *Node) bool {
		blankValue := sibling == n.nextSibling() && (sibling.Tag == "dd" || sibling.IsCell() && sibling.nextSibling() == nil)
		return sibling != n && !blankValue && (!sibling.HasText() && !sibling.Editable && !sibling.holdsField() || sibling.Role == "button")
	})
	at := slices.Index(filled, n)
	var previous, next *Node
	if at > 0 {
		previous = filled[at-1]
	}
	if at+1 < len(filled) {
		next = filled[at+1]
	}
	switch {
	case n.IsCell():
		// Of several cells after a caption, none is more its value than the others.
		if at == len(filled)-2 || at+2 < len(filled) && filled[at+2].isCaption() {
			return next
		}
		return nil
	case next != nil && n.isCaption() && !next.isCaption():
		return next
	// A tile shows its figure over its caption, and may have a trend below that.
	case previous.isFigure() && at == 1 && len(filled) <= 3 && (!next.isFigure() || previous.Prominent() && !next.Prominent()):
		return previous
	case next == nil || next.isCaption() || next.Role == "heading" && !next.isFigure() && !n.isOverline(next) || next.Widget() && !next.Editable && !n.isCaption():
		return nil
	case SameLine(n.Box, next.Box), next.isFigure():
		return next
	case len(next.PlainText()) < longestValue && len(next.Blocks()) == 1 && n.Tag != "h1" && (len(filled) == 2 || !next.Like(n) && n.Repeated()):
		return next
	}
	return nil
}

// isOverline reports whether the element is a small caption over a minor heading, with nothing else in their box.
func (n *Node) isOverline(heading *Node) bool {
	return len(n.Parent.Children) == 2 && heading.Tag >= "h5" && !n.Prominent() && n.Role != "heading"
}

func (n *Node) isFigure() bool {
	if n == nil {
		return false
	}
	text := n.PlainText()
	letters := len(strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) {
			return c
		}
		return -1
	}, text))
	return strings.ContainsAny(text, "0123456789") && len(text) < longestFigure && letters <= longestFigure/3
}

// valueText is the text of a value without the buttons beside it, or what its field holds.
func (n *Node) valueText() Text {
	if at := slices.IndexFunc(n.Subtree(), func(d *Node) bool { return d.Editable && d.Visible }); at >= 0 && !n.HasText() {
		return n.Subtree()[at].Text()
	}
	plain := hide(n.runs(), func(r run) bool {
		return r.node.Closest(func(a *Node) bool { return a == n || a.Role == "button" }) != n
	})
	if text := textOf(plain); text.screen != "" {
		return text
	}
	return n.Text()
}
