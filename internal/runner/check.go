package runner

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/resolve"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

// verdict is how a check fares on one snapshot.
type verdict struct {
	holds bool
	// says and actual tell what was found, as in `the title is "Shop"`.
	says   string
	actual string
	// problem, if set, fails the check whether or not it is negated.
	problem error
}

func (c *current) check(ctx context.Context) error {
	switch c.Verb {
	case step.AssertDialog:
		return c.checkDialog(ctx)
	case step.AssertDownload, step.AssertDownloadHas:
		return c.checkDownload(ctx)
	case step.AssertVisible, step.AssertHidden:
		return c.checkPresence(ctx, (c.Verb == step.AssertVisible) != c.Negated)
	default:
	}
	if judge := pageChecks()[c.Verb]; judge != nil {
		return c.checkPage(ctx, judge)
	}
	if judge := elementChecks()[c.Verb]; judge != nil {
		return c.checkElement(ctx, judge)
	}
	return badStep("%q cannot be run here", c.Text)
}

// mayBeNews reports whether the check looks for something that appears. Only that may count before the page is at rest.
func (c *current) mayBeNews() bool { return !c.switched && !c.holdsOnTheWay() }

// holdsOnTheWay reports whether the check, like an absence or a count, is also true of a page that is still filling in.
func (c *current) holdsOnTheWay() bool {
	passingStates := []step.Verb{
		step.AssertCount, step.AssertRowCount, step.AssertItemCount, step.AssertNumber, step.AssertOrder,
		step.AssertEmpty, step.AssertUnchecked, step.AssertOff, step.AssertClosed,
	}
	return c.Negated || slices.Contains(passingStates, c.Verb) || c.Verb == step.AssertValue && c.Value == ""
}

// before returns the page as it was before the last action, or nil if there was no page.
func (l *Live) before() *dom.Snapshot {
	if len(l.earlier) == 0 {
		return nil
	}
	return l.earlier[len(l.earlier)-1]
}

func restFirst(now moment) error {
	if now.atRest {
		return nil
	}
	return errNotAtRest
}

// accept passes a check that holds: at once if that is news, and otherwise when the page is at rest.
func (c *current) accept(now moment, heldBefore func(*dom.Snapshot) bool) error {
	if !now.atRest && c.mayBeNews() && (c.before() == nil || c.before() != now.page && !heldBefore(c.before())) {
		return nil
	}
	return restFirst(now)
}

func (c *current) judge(v verdict) error {
	switch {
	case v.problem != nil:
		return v.problem
	case v.holds == c.Negated:
		return c.mismatch(v.says, v.actual)
	}
	return nil
}

// mismatch is the failure of a check that found something else.
func (c *current) mismatch(says, actual string) *failure {
	f := notYet(result.Mismatch, "%s", says)
	f.elaborate = func(f *failure) {
		f.actual = clip(c.Mask(actual), maxTextRunes)
		if !stateWords()[c.Verb].known() {
			f.message += " " + c.quote(actual)
		} else {
			f.message += " " + actual
		}
	}
	return f
}

func (c *current) checkPage(ctx context.Context, judge func(*current, context.Context, *dom.Snapshot) verdict) error {
	onURL := c.Verb == step.AssertURL || c.Verb == step.AssertURLContains
	err := c.wait(ctx, waiting{errorPage: onURL && c.Negated, verdict: !c.mayBeNews(), whole: c.holdsOnTheWay()}, func(now moment) error {
		if err := c.judge(judge(c, ctx, now.page)); err != nil {
			return err
		}
		return c.accept(now, func(before *dom.Snapshot) bool { return judge(c, ctx, before).holds })
	})
	if err == nil && c.Verb == step.AssertPageText && c.Negated {
		c.noteIfNeverSeen(func(page *dom.Snapshot) bool { return page.Text().Contains(c.Value) })
	}
	return err
}

func (c *current) checkElement(ctx context.Context, judge func(*current, context.Context, *dom.Node) verdict) error {
	c.event.Expected = stateWords()[c.Verb].expected(c.Negated)
	return c.wait(ctx, waiting{whole: c.holdsOnTheWay()}, func(now moment) error {
		node, err := c.locate(ctx, now)
		if err != nil && asFailure(err).trouble == result.NotFound && c.closesByLeaving() {
			return restFirst(now)
		} else if err != nil {
			return err
		}
		c.hidden = node.Secret && c.Verb == step.AssertValue
		if c.hidden {
			c.secrets.Add(c.Value)
		}
		if err := c.judge(judge(c, ctx, node)); err != nil {
			return err
		}
		// A selector and an attribute can only be asked of the live page, so what held before is unknown.
		if c.Verb == step.AssertAttribute || c.choice.By == bySelector || c.paraphrased() {
			return restFirst(now)
		}
		return c.accept(now, func(before *dom.Snapshot) bool {
			found, _ := c.find(ctx, before, c.Target, c.purpose())
			return slices.ContainsFunc(append(slices.Clone(found.Tied), found.Node, before.Find(node.Ref)), func(was *dom.Node) bool {
				return was != nil && was.Shown() && judge(c, ctx, was).holds
			})
		})
	})
}

var overlayWord = regexp.MustCompile(`(?i)\b(dialog|modal|pop-?up|popover|drawer|tooltip)\b|^menu\b`)

// closesByLeaving reports whether the check is that a dialog or the like is closed, which it is by not being there.
func (c *current) closesByLeaving() bool {
	closed := c.Verb == step.AssertClosed && !c.Negated || c.Verb == step.AssertOpen && c.Negated
	return closed && overlayWord.MatchString(quotedPart.ReplaceAllString(c.Target, ""))
}

// paraphrased reports whether the element was found under other words. The exact one may be about to appear.
func (c *current) paraphrased() bool { return c.choice.Quality == match.Paraphrase }

func (c *current) checkPresence(ctx context.Context, wanted bool) error {
	present := func(page *dom.Snapshot) bool {
		found, _ := c.find(ctx, page, c.Target, match.Read)
		return found.Node != nil || len(found.Tied) > 0
	}
	if !wanted {
		return c.checkAbsence(ctx, present)
	}
	c.event.Expected = "visible"
	err := c.wait(ctx, waiting{}, func(now moment) error {
		// Which of several it is does not matter here.
		if _, err := c.locate(ctx, now); err != nil && len(c.choice.Tied) == 0 {
			if f := asFailure(err); f.trouble == result.NotFound {
				f.actual = "not visible"
			}
			return err
		}
		if c.paraphrased() {
			return restFirst(now)
		}
		return c.accept(now, present)
	})
	if err == nil && c.node != nil && c.paraphrased() && c.choice.By == resolve.ByText {
		c.note("it passed on a paraphrase: the page has %s", c.label(c.node))
	}
	return err
}

func (c *current) checkAbsence(ctx context.Context, present func(*dom.Snapshot) bool) error {
	c.event.Expected = "hidden"
	err := c.wait(ctx, waiting{verdict: true, whole: true}, func(now moment) error {
		found, err := c.find(ctx, now.page, c.Target, match.Read)
		if err != nil {
			return err
		}
		if c.node, c.page = found.Node, now.page; found.Node == nil && len(found.Tied) == 0 {
			return restFirst(now)
		}
		f := notYet(result.Mismatch, "%d elements that fit are still visible", len(found.Tied))
		if f.actual = "visible"; found.Node != nil {
			f.message = fmt.Sprintf("%s is still visible", c.label(found.Node))
		}
		return f
	})
	if err == nil {
		c.noteIfNeverSeen(present)
	}
	return err
}

// noteIfNeverSeen warns that an absence may hold only because of a slip of the pen.
func (c *current) noteIfNeverSeen(present func(*dom.Snapshot) bool) {
	if !c.forgotten && !slices.ContainsFunc(c.earlier, func(page *dom.Snapshot) bool { return page != nil && present(page) }) {
		c.note("it was never seen during this test")
	}
}
