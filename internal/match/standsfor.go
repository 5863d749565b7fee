package match

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lexicon"
)

// Want says what a step needs of the thing that a description names.
type Want int

// What may be wanted.
const (
	Itself Want = iota
	// Value takes a caption for the value beside it.
	Value
	// Contents takes a heading or a box before a link of the same name, and a list even if it is empty.
	Contents
)

// read returns the result for a candidate, which may stand for something else than itself.
func (p *page) read(c candidate, ph phrase, want Want) Result {
	n := c.spot()
	if want == Value && ph.name != nil && c.via != nil && !c.via.written && len(n.Blocks()) > 1 {
		n = cmp.Or(p.namesakeIn(n, ph.name), n)
	}
	result := Result{Node: n, Quality: c.quality, Why: c.reason(), ByKind: c.via == nil, InPart: c.quality == Paraphrase || c.via != nil && c.via.written && c.coverage < 1 && c.quality != Exact}
	result.ByOwnWords = c.via != nil && (c.via.source == "text" || c.via.source == "title" && n.IsTitle()) && ph.name != nil && !ph.Kind.IsOwnWords() && !n.FormControl()
	// A box that holds several sections is not the first of them.
	if title := n.TitleNode(); want == Contents && c.via != nil && c.via.source == "title" && !n.IsDialog() && title != nil && n.HasPeerOf(title) {
		result.Node, result.ByOwnWords = title, true
		return result
	}
	// A line that its id or class names may have its caption in it all the same.
	if want == Value && ph.name != nil && ph.Kind.OneOf("", "instance", "thing", "card", "cell") && !n.FormControl() && len(n.Descendants()) < smallUnit/8 {
		result.ByOwnWords = result.ByOwnWords || !ph.name.quoted && ph.name.mentionedIn(p.contentOf(n))
	}
	if !result.ByOwnWords || want == Itself {
		return result
	}
	asked := newWanted(ph.name.text+" "+lexicon.JoinTexts(ph.Noun), false)
	names := func(written string) bool {
		words := lexicon.Split(written)
		return !slices.ContainsFunc(words, func(w lexicon.Word) bool {
			return lexicon.HasLetters(w.Text) && !w.Is("filler") && !asked.partlyMentionedIn([]lexicon.Word{w}) || w.IsNumber() && lexicon.Index(asked.words, []lexicon.Word{w}, lexicon.Word.SameText) < 0
		})
	}
	if (n.Role != "link" && n.Role != "button" && n.Role != "tab") && !ph.Kind.IsOverlay() && (want == Value || n.Head() == nil || strings.Contains(n.PlainText(), ": ")) {
		if value, holder := n.CaptionedValue(names); holder != nil {
			result.Node, result.Caption, result.Value = holder, n, value
			result.Why = "it is the value of a caption, and " + result.Why
			return result
		}
	}
	// A sentence that has the words, such as "Your order has shipped", has something to say of its own.
	result.NameOnly = c.coverage >= 0.5 && len(p.contentOf(n)) <= len(asked.words)+2 && !strings.ContainsAny(n.PlainText(), "0123456789") || n.Widget()
	return result
}

// openerOf returns the one or the leading link of a result, a post or the like that cannot itself be pressed, or else the element.
// An item or a card may be one to drag or to select, which nothing shows.
func (p *page) openerOf(n *dom.Node, ph phrase) *dom.Node {
	if !ph.Kind.OneOf("instance", "item") || ph.Noun[len(ph.Noun)-1].Stem == "item" || p.of(n).operable || n.Grabbable() {
		return n
	}
	controls := slices.DeleteFunc(slices.Clone(n.Descendants()), func(d *dom.Node) bool { return !d.Shown() || p.of(d).role != control })
	if len(controls) == 0 || controls[0].Tag != "a" || len(p.contentOf(controls[0])) == 0 || p.contentOf(controls[0])[0].IsAction() ||
		len(controls) > 1 && !strings.HasPrefix(n.PlainText(), controls[0].PlainText()) {
		return n
	}
	return controls[0]
}

// namesakeIn returns the one line in a box that is called what the box is, as a price is in the box of price and stock.
func (p *page) namesakeIn(box *dom.Node, name *wanted) *dom.Node {
	lines := slices.DeleteFunc(slices.Clone(box.Descendants()), func(n *dom.Node) bool { return n.OwnText() == "" || !name.mentionedIn(p.identityOf(n)) })
	if len(lines) != 1 {
		return nil
	}
	return lines[0]
}

// withoutMereNames drops the candidates that only bear the name, if another as fitting has what is wanted: a column's
// header gives way to a caption with a value, and a link to the section that it leads to.
func (p *page) withoutMereNames(o outcome, want Want) []candidate {
	const mostCompared = 20
	near := leading(o.found, orderBand*1.2)
	if want == Itself || len(near) < 2 || len(near) > mostCompared {
		return o.found
	}
	best := leading(near, 0)[0]
	mere := func(c candidate) bool {
		r := p.read(c, o.phrase, want)
		return r.NameOnly && (want == Value || c.node.Head() == nil && c.node.Panel() == nil)
	}
	if !slices.ContainsFunc(leading(near, closeFit), mere) {
		return o.found
	}
	others := slices.DeleteFunc(near, func(c candidate) bool {
		sameName := c.via == nil || c.coverage >= min(best.coverage, nearlyAll) || c.via.source == "text" && p.captionIs(c.node, o.phrase)
		return mere(c) || c.quality == Paraphrase || !sameName
	})
	if len(others) == 0 {
		return o.found
	}
	return others
}

// captionIs reports whether a text has the name before a colon or a figure, as "Total: $40" has, or heads a section as
// "Cart (2 items)" does.
func (p *page) captionIs(n *dom.Node, ph phrase) bool {
	text := n.PlainText()
	end := strings.IndexFunc(text, func(c rune) bool { return c == ':' || c == '(' || unicode.IsDigit(c) })
	caption := slices.DeleteFunc(lexicon.Split(text[:max(0, end)]), func(w lexicon.Word) bool { return w.Is("filler") || !lexicon.HasLetters(w.Text) })
	return n.Head() != nil || end > 0 && len(caption) == countTrue(ph.name.needed)
}

// holdersOf takes a plural such as "the results" for the list that holds them.
func holdersOf(o outcome) []candidate {
	noun := o.phrase.Noun
	if !o.phrase.Kind.IsUnit() || o.phrase.Order != 0 || len(noun) == 0 || noun[len(noun)-1].Text == noun[len(noun)-1].Stem {
		return o.found
	}
	var holders []candidate
	for _, c := range leading(o.found, closeFit) {
		if c.node.IsRecord() || c.node.IsCard() || c.node.Repeated() {
			c.node = cmp.Or(c.node.Parent.Closest(func(a *dom.Node) bool { return a.Role != "rowgroup" }), c.node)
		}
		if !slices.ContainsFunc(holders, func(known candidate) bool { return known.node == c.node }) {
			holders = append(holders, c)
		}
	}
	return holders
}
