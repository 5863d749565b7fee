package match

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lexicon"
)

// namesFor returns the element's names, with those that only this sort of phrase may use.
func (s *search) namesFor(n *dom.Node, ph phrase, purpose Purpose) []name {
	names := nameList(slices.Clip(s.namesOf(n)))
	if ph.asksForPicture() && (ph.Kind.IsPicture() || ph.name.namesPicture()) {
		names = s.withIcons(n, names)
	}
	// The words beside the checkbox of a record are the record's. A click on them does not tick it.
	if purpose == Click && ph.Kind == "" && n.Checked != dom.NotApplicable && len(n.Labels) == 0 && !n.HasText() && n.Closest(s.isListed) != nil {
		names = slices.DeleteFunc(slices.Clone(names), func(nm name) bool { return nm.source == "caption" || nm.source == "row" })
	}
	if group := n.Closest(s.isRadioGroup); n.Role == "radio" && group != nil && ph.Order != 0 {
		names.write("group", group.Name(), fromCaption)
	}
	if purpose >= 0 && (ph.Kind == "link" || s.related || ph.Order != 0) {
		if header := s.headerOver(n); header != nil {
			names.whole("column", header.PlainText(), fromGuess)
		}
	}
	if s.query.Want == Value && purpose >= 0 && s.of(n).role == text {
		names.write("sentence", n.IntroducedAs(), fromCaption)
	}
	if purpose == asAnchor && n.Editable && !n.Concealed() {
		names.write("value", n.Value, fromValue)
	}
	switch {
	case ph.Kind == "logo":
		names = append(names, s.areaNamesOf(n, false)...)
		names.hint("site", s.snapshot.Title+" site company app", fromText)
	case ph.Kind == "avatar":
		names = append(names, s.areaNamesOf(n, false)...)
		names.hint("sort", "user profile account", fromText)
	case ph.Kind == "heading" && ph.Definite && s.query.Want == Value && s.isMainHeading(n):
		// "The ticket title" is that of a page about a ticket.
		near, _ := s.context(n)
		for _, w := range slices.Concat(near, lexicon.OfIdentifier(s.snapshot.URL)) {
			names.whole("place", w.Stem, fromGuess)
		}
	}
	return names
}

// headerOver returns the header of the column in which an element stands alone, unless it is a command of its own.
func (s *search) headerOver(n *dom.Node) *dom.Node {
	f, words := s.of(n), n.PlainText()
	if words == "" || f.role != control && (f.role != text || s.query.Want != Value) || f.role == control && (n.FormControl() || isBare(n) && n.Role != "link" && !strings.ContainsAny(words, "0123456789") || s.contentOf(n)[0].IsAction()) {
		return nil
	}
	if cell := n.Closest((*dom.Node).IsCell); cell != nil {
		if f.role == control && cell.Parent.IsDataRow() && strings.HasPrefix(cell.PlainText(), words) {
			return cell.ColumnHeader()
		}
		return nil
	}
	return s.headerOfStrips(n)
}

// headerOfStrips finds a column's header by the layout, in a list whose rows are plain boxes.
func (p *page) headerOfStrips(n *dom.Node) *dom.Node {
	const levels, mostSearched = 4, 300
	inStrip := func(a *dom.Node) bool { return a.Parent != nil && len(a.Parent.Children) > 2 && p.isStrip(a.Parent) }
	cell := n.Closest(inStrip)
	if cell == nil || cell.PlainText() != n.PlainText() {
		return nil
	}
	list := cell.Parent
	for level := 0; level < levels && list.Parent != nil; level++ {
		list = list.Parent
	}
	for _, o := range p.snapshot.Nodes[list.Index:min(cell.Parent.Index, list.Index+mostSearched)] {
		if o.Visible && math.Abs(o.Box.X-cell.Box.X)+math.Abs(o.Box.Width-cell.Box.Width) < sameDistance && inStrip(o) && o.HasLetters() {
			return o
		}
	}
	return nil
}

// isMainHeading reports whether the element is the one heading of the highest rank in front.
func (p *page) isMainHeading(n *dom.Node) bool {
	return n.Role == "heading" && !slices.ContainsFunc(p.shown, func(o *dom.Node) bool {
		return o != n && o.Role == "heading" && o.Tag <= n.Tag && o.HasText() && !o.Behind
	})
}

// numberedAs returns what a control that shows only a number is one of, by the numbers beside it: a "page", a "day" or "".
func numberedAs(n *dom.Node) string {
	const fewestDays = 28
	item := n.Closest(func(a *dom.Node) bool { return a.Parent == nil || a.Parent.PlainText() != n.PlainText() })
	number, err := strconv.Atoi(n.PlainText())
	if err != nil || item.Parent == nil {
		return ""
	}
	inSeries := slices.ContainsFunc(item.Parent.Children, func(o *dom.Node) bool {
		other, err := strconv.Atoi(o.PlainText())
		return err == nil && (other == number+1 || other == number-1) && dom.SameLine(o.Box, item.Box)
	})
	switch {
	case !inSeries:
		return ""
	case item.IsCell() || len(item.Parent.Children) >= fewestDays:
		return "day"
	case n.Role == "link" || !captioned(item.Parent):
		return "page"
	}
	return ""
}

// captioned reports whether a line of choices has a caption of its own, as those of a rating have.
func captioned(line *dom.Node) bool {
	caption := line.CaptionNode()
	return caption != nil && caption.Parent.Contains(line) && adjacent(caption, line)
}
