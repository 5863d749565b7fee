package match

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/target"
)

// toneIn returns the sort of message that a name such as "error" or "email validation" asks for, or "".
func toneIn(name *wanted) string {
	if name == nil || name.quoted {
		return ""
	}
	last := name.last().Stem
	if last == "validation" || last == "failure" {
		return "error"
	}
	if slices.Contains(tones, last) {
		return last
	}
	return ""
}

// ifToned suspects a text that reads or looks like that sort of message.
func (p *page) ifToned(n *dom.Node, tone string, name *wanted) likelihood {
	// A complaint may be a label of its field, a link to it, or stand in a row. There it is a sentence in red.
	sentence := n.Ink() == "red" && n.OwnText() != "" && len(p.contentOf(n)) > 3 && n.Role != "button"
	if !sentence && (p.of(n).role != text || p.of(n).operable || n.Role == "columnheader" || n.Tag == "label") {
		return unlikely
	}
	said := n.PlainText()
	if n.IsTitle() && len(p.contentOf(n)) == 1 && p.contentOf(n)[0].Text != p.contentOf(n)[0].Stem {
		return unlikely // It heads the place for errors.
	}
	marked := n.Closest(func(a *dom.Node) bool {
		return len(a.Descendants()) < smallUnit/8 && slices.ContainsFunc(p.identityOf(a), func(w lexicon.Word) bool { return w.Is(tone) && w.Stem != "required" })
	}) != nil
	var reads, looks bool
	switch tone {
	case "error":
		// Help for a form says what is required and what must be, and is no complaint unless it looks like one.
		looks = sentence || n.Ink() == "red" && len(p.contentOf(n)) > 1 && !n.IsTitle() && n.Closest((*dom.Node).IsDataRow) == nil
		content := n.Closest(p.isListed) != nil && !strings.Contains(strings.ToLower(said), "error:")
		reads = lexicon.SoundsLikeError(said) && (n.Ink() == "red" || marked || !instructs.MatchString(said) && !content)
	case "success":
		looks, reads = n.Ink() == "green", lexicon.SoundsLikeSuccess(said) && !n.IsTitle() && n.Closest(p.isListed) == nil
	default:
		reads = strings.HasPrefix(strings.ToLower(said), tone) || strings.Contains(said, "⚠")
	}
	// "The email error" is about the email.
	if about := newWanted(lexicon.JoinTexts(name.words[:len(name.words)-1]), false); len(about.words) > 0 && about.words[0].Stem != "validation" && about.words[0].Stem != "form" {
		near, _ := p.context(n)
		if !about.partlyMentionedIn(slices.Concat(p.contentOf(n), near)) {
			return unlikely
		}
	}
	return max(shapedAndMentioned.when(reads && (looks || marked)), mentioned.when(reads), shapedAlike.when(looks && lexicon.HasLetters(said)))
}

var instructs = regexp.MustCompile(`(?i)^\W*(if|all|fields|any)\b|\?|\bmust\b|can ?(no|')t be (undone|changed)`)

// ifOverlay suspects what floats over the page or is set off from it, and any text with the words of the name.
func (p *page) ifOverlay(n *dom.Node, kind target.Kind, name *wanted) likelihood {
	shaped := p.looksLikeOverlay(n, kind)
	if name == nil || len(name.words) == 0 {
		return shapedAlike.when(shaped)
	}
	if !shaped {
		says := p.of(n).role == text && !p.of(n).operable && kind != "menu" && kind != "dialog" && name.mentionedIn(p.contentOf(n))
		return mentioned.when(says || p.isCalled(n, name))
	}
	words := slices.Concat(p.contentOf(n), p.identityOf(n))
	// Quotes and capitals give the words that it shows. Other words only describe it, as in "the promo banner".
	describes := !name.quoted && name.text == strings.ToLower(name.text)
	switch {
	case name.mentionedIn(words), describes && name.partlyMentionedIn(words):
		return shapedAndMentioned
	case kind == "dialog":
		return shapedAlike.when(!name.quoted)
	}
	return shapedAlike.when(describes && !lexicon.SoundsLikeSuccess(n.PlainText()))
}

const longestOverlayText = 600

func (p *page) looksLikeOverlay(n *dom.Node, kind target.Kind) bool {
	if n.Widget() || !n.HasText() || len(n.Children) > smallUnit || n.Tag == "body" || n.Tag == "html" {
		return false
	}
	window, box := p.snapshot.Viewport, n.Box
	boxed := n.Boxed() || len(n.Children) == 1 && n.Children[0].Boxed()
	fillsHeight := box.Height > window.Height*0.8
	floats := n.Floating() && boxed && box.Width > topBand && (!fillsHeight || p.coversText(n)) && !n.IsRecord() && n.Parent.Closest((*dom.Node).IsRecord) == nil
	if floats && (p.regionFit(n, "header") >= nearly || p.regionFit(n, "navigation") == fully || p.regionFit(n, "footer") == fully) {
		return false
	}
	controls := len(slices.DeleteFunc(slices.Clone(n.Descendants()), func(d *dom.Node) bool { return !d.Shown() || !d.Interactive() }))
	switch kind {
	case "dialog":
		return n.IsDialog() || floats && (controls > 0 || math.Abs(box.X+box.Right()-window.Width) < topBand) && box.Height > topBand && (box.Width < window.Width*0.9 || fillsHeight)
	case "menu":
		return floats && len(n.Children) > 0 && len(n.Blocks()) > 1 && !fillsHeight
	case "tooltip":
		return floats && controls == 0
	}
	strip := boxed && !n.Inline() && box.Width > window.Width/2 && box.Height < topBand && controls <= 3 && !n.IsCell() && !n.Repeated() &&
		len(p.contentOf(n)) > 3 && n.TitleNode() == nil && !p.inNavigation(n) && n.Closest((*dom.Node).IsTable) == nil && n.Tag != "form" && n.Tag != "footer"
	return len(n.PlainText()) < longestOverlayText && (floats && controls <= 5 && !fillsHeight || strip || p.messageFit(n) > 0)
}

// coversText tells a panel that lies over the page from one that is a part of its layout.
func (p *page) coversText(panel *dom.Node) bool {
	return slices.ContainsFunc(p.shown, func(n *dom.Node) bool {
		return p.of(n).role == text && !panel.Contains(n) && !n.Contains(panel) && dom.SameLine(n.Box, panel.Box) && dom.SameColumn(n.Box, panel.Box)
	})
}

// ifControl suspects a control of a related sort that has the words, and a text that is drawn like one.
func (p *page) ifControl(n *dom.Node, kind target.Kind, name *wanted) likelihood {
	f, holdsValue := p.of(n), kind.OneOf("field", "textarea", "radio", "slider", "file", "checkbox", "switch", "dropdown")
	if f.role == text {
		drawn := kind == "button" && n.Boxed() && !n.IsCell() && !n.IsTitle() && !p.called(n, "badge", "tag", "chip", "pill", "status")
		return mentioned.when((drawn || holdsValue && n.Tag == "label") && len(p.contentOf(n)) == len(name.words) && name.mentionedIn(p.contentOf(n)))
	}
	if f.role != control || holdsValue != n.FormControl() && kind != "switch" {
		return unlikely
	}
	for _, nm := range p.namesOf(n) {
		if !nm.written {
			continue
		}
		if a, found := name.align(nm.words, holdsValue); found && name.mentionedIn(nm.words) && !name.contradicts(nm.words, a) && len(nm.words) <= len(name.words)+2 {
			return mentioned
		}
		// "The Submit order button" may say only "Submit".
		if len(nm.words) == 1 && len(name.words) == 2 && name.commands() && nm.words[0].SameText(name.words[0]) && !name.words[1].IsAction() && n.Closest(p.isListed) == nil {
			return shapedAlike
		}
	}
	return unlikely
}

// isNoticeAbout reports whether the element floats over the page, asks for an answer, and speaks of what a description
// such as "the cookie banner" calls it by.
func (p *page) isNoticeAbout(n *dom.Node, ph phrase) bool {
	if !ph.Kind.OneOf("message", "dialog") || ph.name == nil || ph.name.quoted || ph.name.text != strings.ToLower(ph.name.text) || toneIn(ph.name) != "" || !n.Visible {
		return false
	}
	floats := ph.Kind == "message" && n.IsDialog() || n.Floating() && !n.IsDialog() && p.looksLikeOverlay(n, "message")
	says := func(d *dom.Node) bool {
		return d.Visible && d.Closest((*dom.Node).Interactive) == nil && ph.name.mentionedIn(lexicon.Split(d.OwnText()))
	}
	return floats && slices.ContainsFunc(n.Descendants(), (*dom.Node).Interactive) && slices.ContainsFunc(n.Subtree(), says)
}
