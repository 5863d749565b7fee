package check

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/step"
)

// doubt turns a claim that holds into an unknown one, where the page would satisfy it whether the app works or not.
func (c Case) doubt(v *Verdict) {
	source := TraitsOf(c.Verb).Source
	if c.Page == nil || source == FromElsewhere {
		return
	}
	doubts := []func(Verdict) Verdict{c.doubtErrorPage}
	if NeedsRest(c.Step) {
		doubts = append(doubts, c.doubtBreakdown)
	}
	if NeedsRest(c.Step) && c.readsContent() {
		doubts = append(doubts, c.doubtFailedRequest, c.doubtPassingMessage, c.doubtPlaceholder, c.doubtUndrawn)
	}
	for _, doubt := range doubts {
		if doubted := doubt(*v); doubted.Reason != nil {
			doubted.Node = v.Node
			*v = doubted
			return
		}
	}
	v.Excuses = c.isErrorPage()
}

// readsContent tells a check of what the page holds from one of its address, or of the state of a control that is there.
func (c Case) readsContent() bool {
	traits := TraitsOf(c.Verb)
	return traits.Source == FromPage || traits.Want != match.Itself || c.Verb == step.AssertClosed
}

// isErrorPage is false for a form that the server has sent back with its complaints.
func (c Case) isErrorPage() bool {
	sentBack := c.Submitted && c.HTTP != http.StatusNotFound && c.HTTP < http.StatusInternalServerError &&
		slices.ContainsFunc(c.Page.Nodes, func(n *dom.Node) bool { return n.Editable && n.Shown() && n.Role != "searchbox" })
	return c.HTTP >= http.StatusBadRequest && !sentBack
}

const expectTheError = "if the test expects that, check first for what the page says of it, as in: Expect the page to show %s"

func (c Case) doubtErrorPage(Verdict) Verdict {
	if !c.isErrorPage() || c.expects(c.tellsThePage) {
		return Verdict{}
	}
	return unknown(fmt.Sprintf(expectTheError, c.Quote(firstLine(c.Page))), "the page came with status %d %s, so this tells nothing of the app", c.HTTP, http.StatusText(c.HTTP))
}

func firstLine(page *dom.Snapshot) string {
	if at := slices.IndexFunc(page.Nodes, func(n *dom.Node) bool { return n.Role == "heading" && n.HasText() }); at >= 0 {
		return page.Nodes[at].PlainText()
	}
	return append(page.Text().Lines(), "…")[0]
}

// expects reports whether this check, or one beside it, names something that the page shows and that passes the test.
func (c Case) expects(test func(Case) bool) bool {
	return slices.ContainsFunc(append([]step.Bound{c.Bound}, c.Company...), func(s step.Bound) bool {
		other := c
		if s.Text != c.Text || s.Verb != c.Verb {
			other.Bound, other.Found, other.Pinned = s, nil, false
		}
		return TraitsOf(s.Verb).quotes && !other.denies() && test(other)
	})
}

// tellsThePage reports whether a check tells this page from the app's usual ones. An error page may echo what was typed.
func (c Case) tellsThePage(other Case) bool {
	if other.judge().Truth != Holds || c.wasTyped(other.Value) {
		return false
	}
	before := c.Before()
	return before == nil || other.Verb == step.AssertStatus || other.namesError() || other.Value == firstLine(c.Page) || other.On(before).judge().Truth != Holds
}

func (c Case) namesError() bool { return lexicon.SoundsLikeError(c.Value + " " + c.Subject.Shown) }

// tellsOfError is namesError for a check that is not merely of a heading or a record, such as "Failed payments".
func (c Case) tellsOfError() bool {
	if !c.namesError() {
		return false
	}
	v := c.judge()
	return v.Truth != Holds || lexicon.SoundsLikeBreakdown(c.Value) || TraitsOf(c.Verb).Source == FromTab || slices.ContainsFunc(c.shownBy(v), func(n *dom.Node) bool {
		return match.InMessage(n) || n.Head() == nil && !inList(n) && n.Closest((*dom.Node).Widget) == nil
	})
}

// ExpectsError reports whether a step claims that the page shows an error.
func ExpectsError(s step.Bound) bool {
	c := Case{Bound: s}
	return TraitsOf(s.Verb).quotes && !c.denies() && c.namesError()
}

// doubtBreakdown recognises an app that has crashed: to nothing, to its frame, or to a page that says so.
func (c Case) doubtBreakdown(v Verdict) Verdict {
	const noAppThere = "check for something that the app should show"
	if c.Page.Root.Blank() && TraitsOf(c.Verb).Source != FromTab {
		return unknown(noAppThere, "the page is blank, so this tells nothing of the app")
	}
	before := c.Before()
	if !c.Page.SameDocument(before) || before.Partial {
		before = nil
	}
	fresh, lost := c.Page.Text().Lines(), 0
	if before != nil {
		fresh, lost = c.Page.LinesNotIn(before), len(before.LinesNotIn(c.Page))
	}
	for _, line := range fresh {
		if !lexicon.SoundsLikeBreakdown(line) || !c.readsContent() && lost == 0 || c.expects(Case.tellsOfError) {
			continue
		}
		// The title of a ticket may say the same.
		if slices.ContainsFunc(c.Page.Root.Region().Showing(line), func(n *dom.Node) bool { return !inList(n) && n.Closest((*dom.Node).Widget) == nil }) {
			return unknown(fmt.Sprintf(expectTheError, c.Quote(line)), "the page says %s in place of its content", c.Quote(line))
		}
	}
	if c.Exception != "" && (lost > 0 && len(fresh) == 0 || hasEmptyMain(c.Page) || c.readsContent() && showsEmptyList(c.Page, v)) {
		return unknown(noAppThere, "the page threw %s and lacks content, so it may have crashed", c.Quote(c.Exception))
	}
	return Verdict{}
}

func inList(n *dom.Node) bool {
	return n.Closest(func(a *dom.Node) bool { return a.IsRecord() && a.Repeated() }) != nil
}

// showsEmptyList reports whether the part of the page that was judged has a list or a table with nothing in it, not even a notice.
func showsEmptyList(page *dom.Snapshot, v Verdict) bool {
	return slices.ContainsFunc(page.Nodes, func(n *dom.Node) bool {
		empty := n.Role == "list" && n.Hollow() || n.IsTable() && n.Visible && !slices.ContainsFunc(n.Descendants(), func(d *dom.Node) bool { return d.Role == "cell" || d.Role == "gridcell" })
		return empty && (v.region.Owner == nil || v.region.Holds(n))
	})
}

// hasEmptyMain reports whether the page has its frame, and nothing but a title where its content belongs.
func hasEmptyMain(page *dom.Snapshot) bool {
	return !slices.ContainsFunc(page.Nodes, func(n *dom.Node) bool {
		return n.Visible && (n.OwnText() != "" || n.Tag == "canvas" || n.Editable) && n.Closest(func(a *dom.Node) bool {
			return slices.Contains([]string{"banner", "navigation", "contentinfo", "complementary", "heading", "columnheader"}, a.Role)
		}) == nil
	})
}

func (c Case) doubtFailedRequest(v Verdict) Verdict {
	failed := c.FailedRequest
	if failed == "" && c.RefusedRead != "" && showsEmptyList(c.Page, v) {
		failed = c.RefusedRead
	}
	if failed == "" || c.expects(Case.tellsOfError) {
		return Verdict{}
	}
	return unknown("if the test expects that, check first for the error that the page shows; if the request is beside the point, Mock or Block it",
		"%s, so what the page lacks tells nothing", failed)
}
