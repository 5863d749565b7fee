package check

import (
	"slices"
	"strings"
	"unicode"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/widget"
)

func (c Case) doubtPlaceholder(v Verdict) Verdict {
	for _, n := range c.Page.PlaceholdersSince(c.Before()) {
		// A list that goes on as it is scrolled keeps such a line at its end.
		if v.region.Owner == nil && !n.InView() && (!n.HasText() || strings.Contains(strings.ToLower(n.PlainText()), "more")) || v.region.Owner != nil && !v.region.Holds(n) && !n.Contains(v.region.Owner) {
			continue
		}
		shown := "a spinner or a skeleton"
		if n.HasText() {
			shown = c.Quote(n.PlainText())
		}
		return Verdict{Reason: failure.NotYet(result.Unanswered, "the page still shows %s, so what it lacks may yet come", shown).
			Suggesting("if it is only slow, raise the timeout; if that is beside the point, name the list or the section to look in")}
	}
	return Verdict{}
}

func (c Case) doubtUndrawn(v Verdict) Verdict {
	if v.Node != nil && widget.IsDrawnInPart(v.Node) {
		return unknown("check for what the page makes of the text", "%s draws only some of its lines", c.Label(v.Node))
	}
	c.suggestScrolling(&v)
	if v.Undrawn == nil && v.Dormant == nil && !v.Narrow {
		return Verdict{}
	}
	doubted := unknown("narrow the list with a search or a filter first", "only a part of the page is drawn, and the rest could not be scrolled through")
	doubted.Undrawn, doubted.Dormant, doubted.Narrow = v.Undrawn, v.Dormant, v.Narrow
	return doubted
}

// suggestScrolling tells which parts of the page are drawn only once they are scrolled to.
func (c Case) suggestScrolling(v *Verdict) {
	if c.Page == nil || !c.readsContent() {
		return
	}
	for _, list := range c.Page.VirtualLists() {
		if v.region.Owner == nil || v.region.Holds(list.Holder) || v.region.Owner.Role == "columnheader" {
			v.Undrawn = append(v.Undrawn, list)
		}
	}
	// A row has the same number of cells however many are drawn, but not the same words.
	v.Narrow = c.Verb != step.AssertRowCount && c.Verb != step.AssertItemCount && slices.ContainsFunc(c.Page.VirtualColumns(), func(holder *dom.Node) bool {
		return v.region.Owner == nil || v.region.Holds(holder) || v.region.Owner.Parent == holder
	})
	if v.Dormant = c.Page.Dormant(strings.Fields(strings.ToLower(dom.Normalize(c.Value)))); v.Dormant == nil && v.Node == nil {
		v.Dormant = match.Dormant(c.Page, c.Subject)
	}
}

// Reading is the text that a verdict rests on, to be compared between two looks at a page that is moving. figures says
// that numbers are at stake; otherwise a clock or a counter is left out of it.
func (c Case) Reading(v Verdict) (text string, figures bool) {
	const digits = "0123456789"
	if c.Page == nil || !c.readsContent() {
		return "", false
	}
	if text = c.Page.Text().String(); v.region.Owner != nil {
		text = v.region.Text().String()
	}
	counted := TraitsOf(c.Verb).tally && c.Verb != step.AssertNumber
	if figures = !counted && strings.ContainsAny(c.Value+c.Subject.Shown, digits) && strings.ContainsAny(text, digits); figures {
		return text, true
	}
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }), " "), false
}
