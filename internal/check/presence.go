package check

import (
	"cmp"
	"slices"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/target"
	"github.com/plainstep/plainstep/internal/widget"
)

const neverSeen = "it was never seen during this test"

// survey is the search whose refusal can mean that the subject is absent.
func (c Case) survey() match.Result {
	if c.Pinned {
		return *c.Found
	}
	q := c.Query()
	q.Many = TraitsOf(c.Verb).Counts
	return match.Survey(c.Page, q, c.Earlier)
}

func isVisible(c Case) Verdict {
	if !c.denies() {
		// Which of several it is does not matter here, and nor does how sure an absence is.
		found := c.find()
		if found.Outcome() == match.Found || found.Outcome() == match.Several {
			return c.seen(found)
		}
		reason := c.Refusal(c.Page, c.Query(), found)
		reason.Actual = "not visible"
		return Verdict{Reason: reason}
	}
	switch found := c.survey(); found.Outcome() {
	case match.Absent:
		return c.absent()
	case match.Unsure:
		return c.unsureOfAbsence(found)
	default:
		return c.seen(found)
	}
}

func (c Case) seen(found match.Result) Verdict {
	v := Verdict{Truth: Holds, Node: found.Node, Reason: failure.NotYet(result.Mismatch, "%d elements that fit are still visible", len(found.Tied))}
	if v.Reason.Actual = "visible"; found.Node != nil {
		v.Reason.Message = c.Label(found.Node) + " is still visible"
		if found.Quality == match.Paraphrase && found.InPart {
			v.Note = "it passed on a paraphrase: the page has " + c.Label(found.Node)
		}
	}
	return v
}

// absent warns of an absence that may hold only because of a slip of the pen.
func (c Case) absent() Verdict {
	v := Verdict{Truth: Fails, Reason: failure.NotYet(result.NotFound, "nothing is like %s", c.Subject.Shown)}
	if !c.Pinned && c.neverShown(func(page *dom.Snapshot) bool { return match.Survey(page, c.Query(), nil).Outcome() != match.Absent }) {
		v.Note = neverSeen
	}
	return v
}

func (c Case) neverShown(shows func(*dom.Snapshot) bool) bool {
	for _, page := range slices.Backward(c.Earlier) {
		if page != nil && (page.Partial || shows(page)) {
			return false
		}
	}
	return true
}

func (c Case) unsureOfAbsence(found match.Result) Verdict {
	if len(found.Nearest) == 0 {
		return unknown("check that its container is gone, or leave the container out", "cannot tell whether %s is there: %s", c.Subject.Shown, found.Why)
	}
	shown := cmp.Or(found.Nearest[0].PlainText(), found.Nearest[0].Name())
	v := unknown(`name it by words that only it shows, as in: Expect the page not to show "…"`,
		"cannot tell whether %s is there: %s may be it", c.Subject.Shown, cmp.Or(c.quoteIfAny(shown), c.Label(found.Nearest[0])))
	v.Reason.Actual = "visible"
	return v
}

func (c Case) quoteIfAny(text string) string {
	if text == "" {
		return ""
	}
	return `"` + c.Clip(text, failure.MaxName) + `"`
}

// isOpen knows that a dialog or the like is closed by not being there.
func isOpen(c Case) Verdict {
	v := inState(widget.Openness)(c)
	if v.Truth != Unknown && c.onlyClaimsToHaveChanged(v.Node) {
		return unknown("check for what it shows or hides", "%s says that it has opened or closed, but nothing has come or gone", c.Label(v.Node))
	}
	head := c.Subject.Head()
	leaves := head.Kind.IsOverlay() || head.Kind.OneOf("menu", "sidebar") || c.Pinned
	if v.Truth != Unknown || !leaves {
		return v
	}
	switch found := c.survey(); {
	case v.Node != nil && !v.Node.Widget() && len(v.Node.Children) > 0:
		return c.stated(v.Node, dom.True)
	case found.Outcome() == match.Absent && (head.Kind.IsOverlay() || c.Control != nil && c.Control.Type == "menu" || c.absent().Note == ""):
		return Verdict{Truth: Fails, Reason: v.Reason}
	case found.Outcome() == match.Unsure && c.denies():
		return c.unsureOfAbsence(found)
	}
	return v
}

// onlyClaimsToHaveChanged reports whether the last action has turned a toggle round and left all else as it was.
func (c Case) onlyClaimsToHaveChanged(toggle *dom.Node) bool {
	before := c.Before()
	if before == nil || before.Partial || toggle.FormControl() || toggle.Panel() != nil {
		return false
	}
	was := before.Successor(toggle)
	return was != nil && was.Expandedness() != toggle.Expandedness() && !c.Page.ShowsMoreThan(before, toggle.Opener()) && !before.ShowsMoreThan(c.Page, was.Opener())
}

func dialogSays(c Case) Verdict {
	if c.Dialog != nil {
		v := c.compared(truthOf(dom.NewText(*c.Dialog).Contains(c.Value)), "the dialog says", *c.Dialog)
		v.Reason.Retryable = false
		return v
	}
	if c.Page != nil {
		if drawn := match.Find(c.Page, match.Query{Target: target.Plain("the dialog"), Purpose: match.Read}).Node; drawn != nil {
			return c.compared(containment(drawn.Text(), c.Value), "the dialog says", drawn.Text().String())
		}
	}
	return Verdict{Reason: failure.NotYet(result.NotFound, "no dialog opened")}
}
