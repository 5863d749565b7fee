// Package widget recognises, reads and operates the controls that pages build from plain elements. It goes by roles,
// structure, geometry and what a move changes, and knows no library.
//
// Recognition is a part of assembling a snapshot, so that all who read a page see the same names and values. Moves are
// made through Hands, so that the package needs no browser.
package widget

import (
	"slices"
	"strings"
	"unicode"

	"github.com/plainstep/plainstep/internal/dom"
)

// Assemble makes a snapshot of a tab's frames, with its widgets recognised.
func Assemble(frames []dom.Frame) (*dom.Snapshot, error) {
	page, err := dom.Assemble(frames, recognise)
	if err != nil {
		return nil, err
	}
	return page.JoinRows(splitRows(page))
}

func recognise(page *dom.Snapshot) {
	for _, n := range page.Nodes {
		switch kind := n.InputType(); {
		case n.Tag == "select":
			findStandIn(n)
		case kind == "checkbox" || kind == "radio" || kind == "file" || n.Checked != dom.NotApplicable && len(n.Labels) > 0:
			findDrawnBox(n)
		}
	}
	// A widget of several parts comes before them, and claims them.
	recogniseSections(page)
	for _, n := range page.Nodes {
		if n.Family == dom.NoFamily && n.PartOf == nil && (n.Visible || (n.FormControl() || len(n.Labels) > 0) && !n.Undisplayed()) {
			_ = recogniseSlider(n) || recogniseRating(n) || recogniseEditor(n) || recognisePicker(n) || recogniseDropdown(n) || recogniseSwitch(n) || recogniseOptions(n) || recogniseResting(n)
		}
	}
	for _, n := range page.Nodes {
		if n.Family != dom.NoFamily && n.Family != dom.Options {
			adoptCaption(n)
		}
	}
}

// adoptCaption makes the text over a widget its label, so that a step that names the text means the widget.
func adoptCaption(n *dom.Node) {
	if len(n.Labels) > 0 || n.Closest((*dom.Node).IsCell) != nil {
		return
	}
	caption := n.CaptionNode()
	if caption == nil || caption.Closest(func(a *dom.Node) bool {
		return a.Role == "heading" && (n.Family != dom.Editor || a.Tag == "h1") || a.Widget()
	}) != nil || caption.Control != nil && caption.Control.Shown() {
		return
	}
	// Loose text stands for the widget only if the page calls the widget so, or the two have a box to themselves.
	shared := n.Closest(func(a *dom.Node) bool { return a.Contains(caption) })
	alone := !slices.ContainsFunc(shared.Descendants(), func(d *dom.Node) bool { return isField(d) && !boxOf(n).Contains(d) && !d.Contains(n) && !d.InToolbar() })
	if name := n.AriaName(); name == caption.PlainText() || caption.Tag == "label" || alone && n.Family != dom.Picker && !dom.SameLine(caption.Box, boxOf(n).Box) {
		caption.Control, n.Labels = n, []*dom.Node{caption}
	}
}

// smallestControl is the least size, in pixels, at which a person could aim at a control itself.
const smallestControl = 6

func isSized(n *dom.Node) bool {
	return n.Box.Width >= smallestControl && n.Box.Height >= smallestControl
}

// inSight reports whether a person sees the control itself, and not a drawing that stands for it.
func inSight(n *dom.Node) bool { return n.Visible && isSized(n) }

func hasWord(text string) bool {
	return strings.ContainsFunc(text, func(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) })
}

// largestIcon is the greatest width and height of an arrow, a cross or a star.
const largestIcon = 56

// isIcon recognises something small that shows a picture or a sign, and no words.
func isIcon(n *dom.Node) bool {
	text := n.PlainText()
	return n.Visible && isSized(n) && n.Box.Width <= largestIcon && n.Box.Height <= largestIcon && (!hasWord(text) || text == "x") &&
		!slices.ContainsFunc(n.Subtree(), (*dom.Node).FormControl) && (text != "" || slices.ContainsFunc(n.Subtree(), func(d *dom.Node) bool { return d.Picture() || d.Interactive() || d.Tooltip()+d.AriaName() != "" }))
}

// outermost returns the visible elements inside n that pass the test and lie in no other that does.
func outermost(n *dom.Node, test func(*dom.Node) bool) (found []*dom.Node) {
	for inside := n.Descendants(); len(inside) > 0; inside = inside[1:] {
		if each := inside[0]; each.Visible && test(each) {
			found, inside = append(found, each), inside[len(each.Descendants()):]
		}
	}
	return found
}

func where(nodes []*dom.Node, test func(*dom.Node) bool) (found []*dom.Node) {
	for _, n := range nodes {
		if test(n) {
			found = append(found, n)
		}
	}
	return found
}

func first(nodes []*dom.Node, test func(*dom.Node) bool) *dom.Node {
	if at := slices.IndexFunc(nodes, test); at >= 0 {
		return nodes[at]
	}
	return nil
}

func leftToRight(a, b *dom.Node) int { return int(a.Box.X - b.Box.X) }

// speaksOf reports whether one of the English words is in what an icon, or anything in it, is called.
func speaksOf(icon *dom.Node, words ...string) bool {
	return slices.ContainsFunc(icon.Subtree(), func(n *dom.Node) bool {
		called := strings.Join([]string{n.AriaName(), n.Tooltip(), n.HiddenText(), n.IconText(), n.Attr(":title"), n.Attr("name"), n.Attr("icon"), n.Attr("data-icon"), n.Attr("data-testid"), n.Attr("class"), n.Attr("part")}, " ")
		return slices.ContainsFunc(slices.Collect(dom.IdentifierWords(called)), func(word string) bool { return slices.Contains(words, word) })
	})
}

// textHolder returns the element of the first words in n.
func textHolder(n *dom.Node) *dom.Node {
	if holder := first(n.Subtree(), func(d *dom.Node) bool { return d.Visible && hasWord(d.OwnText()) }); holder != nil {
		return holder
	}
	return n
}
