package check

import (
	"slices"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

// doubtPassingMessage keeps a message from being waited out. One that was shown for a moment was shown.
func (c Case) doubtPassingMessage(Verdict) Verdict {
	if TraitsOf(c.Verb).Source != FromPage || c.Waits {
		return Verdict{}
	}
	for _, alert := range c.Alerts {
		// "Blue mug deleted" does not show the mug.
		said := dom.NewText(alert).Contains(c.Value)
		if c.namesError() && lexicon.SoundsLikeError(alert) && (said || c.Value == "" || c.Value == "0") || said && (lexicon.SoundsLikeError(alert) || 2*len(c.Value) > len(alert)+len(" deleted")) {
			return c.compared(Unknown, "the page showed an alert that says", alert)
		}
	}
	if !c.DeniesMessage() {
		return Verdict{}
	}
	for _, page := range slices.Backward(c.Glimpses) {
		then := c.On(page)
		if v := then.judge(); page != c.Page && v.Truth == Fails && then.cameUpUnasked(v) {
			return Verdict{Reason: failure.Final(result.Mismatch, "the page showed it after the last action, if only for a moment").
				Suggesting("if it is meant to come and go, write: Wait for … to disappear")}
		}
	}
	return Verdict{}
}

// cameUpUnasked reports whether what a step denies is a message that the last action brought up, and that no check beside it expects.
func (c Case) cameUpUnasked(v Verdict) bool {
	if before := c.Before(); before != nil && c.On(before).judge().Truth != Holds || c.ShowsProgress(v) {
		return false
	}
	shown := c.shownBy(v)
	expected := c.expects(func(other Case) bool {
		seen := other.judge()
		return seen.Truth == Holds && (len(shown) == 0 || slices.ContainsFunc(other.shownBy(seen), func(n *dom.Node) bool { return n.Contains(shown[0]) || shown[0].Contains(n) }))
	})
	return !expected && (c.namesError() || slices.ContainsFunc(shown, match.InMessage))
}

// DeniesMessage reports whether the step claims that something is not shown, and does not merely wait for it to go.
func (c Case) DeniesMessage() bool {
	none := c.Verb == step.AssertCount && c.Value == "0" && !c.Negated && c.namesError()
	return TraitsOf(c.Verb).Source == FromPage && (c.denies() && (c.Verb == step.AssertPageText || c.namesError()) || none) && !c.Waits
}
