package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

// IsNews reports whether a claim that holds was made true by the last action. Only news may pass before the page is at rest.
func (c Case) IsNews(v Verdict) bool {
	if c.Page == nil {
		return true
	}
	before := c.Before()
	// "No results" and a zero are also what a page shows until its data has come.
	if NeedsRest(c.Step) || before == c.Page || dom.SoundsEmpty(c.Value) || c.Value != "" && strings.Trim(c.Value, "0.,$€£% ") == "" {
		return false
	}
	if c.Found != nil && c.Found.Quality != match.Exact && c.Found.InPart && !c.isFleeting(v) {
		return false // The exact one may be about to appear.
	}
	if before == nil {
		return true
	}
	then := c.On(before)
	if then.judge().Truth == Holds {
		return false
	}
	// The description may have fitted several then, or none.
	if v.Node != nil && before.Find(v.Node.Ref) != nil && before.Find(v.Node.Ref).Shown() {
		then.Found = &match.Result{Node: before.Find(v.Node.Ref)}
		return then.judge().Truth != Holds
	}
	return true
}

// MayBeFleeting reports whether a step could be about a message that comes and goes.
func MayBeFleeting(s step.Step) bool { return TraitsOf(s.Verb).quotes && !NeedsRest(s) }

// IsMessage reports whether what the claim holds of is a toast or the like, which a person reads before it goes.
func (c Case) IsMessage(v Verdict) bool { return MayBeFleeting(c.Step) && c.isFleeting(v) }

// shownBy returns the elements that make a claim hold.
func (c Case) shownBy(v Verdict) []*dom.Node {
	if v.Node != nil && (c.Value == "" || v.region.Owner == nil) {
		return []*dom.Node{v.Node}
	}
	region := v.region
	if region.Owner == nil {
		region = c.Page.Root.Region()
	}
	if showing := region.Showing(c.Value); len(showing) > 0 || v.Node == nil {
		return showing[:min(len(showing), maxCompared)]
	}
	return []*dom.Node{v.Node}
}

// isFleeting recognises a message by its box, or by its words if it is not the value of anything.
func (c Case) isFleeting(v Verdict) bool {
	traits, before := TraitsOf(c.Verb), c.Before()
	return traits.Source != FromTab && slices.ContainsFunc(c.shownBy(v), func(n *dom.Node) bool {
		floats := n.Closest(func(a *dom.Node) bool {
			return a.Floating() && !a.IsDialog() && !a.IsRecord() && len(a.Blocks()) <= 3 && (before == nil || a.NewSince(before) || !before.Find(a.Ref).HasText())
		}) != nil
		text := n.PlainText()
		tells := traits.Want == match.Itself && (lexicon.SoundsLikeSuccess(text) || lexicon.SoundsLikeError(text)) && n.Closest((*dom.Node).IsRecord) == nil && !c.wasTyped(text)
		return c.isProgress(n) || match.InMessage(n) || floats || tells
	})
}

// ShowsProgress reports whether the claim holds of a sign that work is under way, which is true however that work ends.
func (c Case) ShowsProgress(v Verdict) bool {
	return c.Page != nil && slices.ContainsFunc(c.shownBy(v), c.isProgress)
}

func (c Case) isProgress(n *dom.Node) bool {
	return n.IsPlaceholder() || n.Role == "progressbar" || dom.SoundsPending(n.PlainText())
}

// Sequel is what has happened since a check passed early.
type Sequel struct {
	// Page is the page at rest, and HTTP the status with which it came.
	Page *dom.Snapshot
	HTTP int
	// Refusal tells of a write that the server has refused since, as in "POST /api/notes answered 500".
	Refusal string
	// Wrote says that a write has ended since.
	Wrote bool
	// Superseded says that a later check tells what has become of the same thing.
	Superseded bool
}

// Supersedes reports whether this check, which has passed, tells what has become of what an earlier one saw: it is
// about the same thing, or about the page that has taken that page's place.
func (c Case) Supersedes(v Verdict, earlier Case, early Verdict) bool {
	if c.Page == nil || c.Page == earlier.Page || c.On(earlier.Page).judge().Truth == Holds {
		return false
	}
	if !c.Page.SameDocument(earlier.Page) || c.Page.URL != earlier.Page.URL {
		return !c.denies()
	}
	sameWords := c.Subject.Shown != "" && c.Subject.Shown == earlier.Subject.Shown || c.denies() && c.Subject.Whole.Text+c.Value == earlier.Subject.Whole.Text+earlier.Value
	shown := c.shownBy(v)
	return sameWords || slices.ContainsFunc(earlier.shownBy(early), func(was *dom.Node) bool {
		return slices.ContainsFunc(shown, func(n *dom.Node) bool {
			return n.Ref == was.Ref || c.Page.Find(was.Ref) == nil && n.Box.Distance(was.Box) == 0
		})
	})
}

// Settle returns why a check that passed early has failed after all, or nil. A message may go, and a sign of progress
// must; what the page took back, or replaced by something that says otherwise, was never true.
func (c Case) Settle(early Verdict, sequel Sequel) *failure.Failure {
	now := c.On(sequel.Page)
	now.HTTP = sequel.HTTP
	final := now.judge()
	if final.Truth == Holds && !now.isErrorPage() || early.Excuses {
		return nil
	}
	// A control is disabled while its work goes on, unless the test meant it to stay so and the work was refused.
	if c.namesError() && c.isFleeting(early) || c.ShowsProgress(early) || c.Verb == step.AssertDisabled && (sequel.Refusal == "" || now.expects(Case.tellsOfError)) {
		return nil
	}
	why := c.whyTakenBack(early, now, sequel)
	if why == "" {
		return nil
	}
	f := failure.Final(result.Mismatch, "it was true for a moment, but %s", why)
	if reason := final.Reason; final.Truth != Holds {
		if reason.Elaborate != nil {
			reason.Elaborate(reason)
		}
		f.Actual, f.Notes = reason.Actual, []string{"now, " + reason.Message}
	}
	return f
}

func (c Case) whyTakenBack(early Verdict, now Case, sequel Sequel) string {
	complaints := slices.DeleteFunc(sequel.Page.LinesNotIn(c.Page), func(line string) bool { return !lexicon.SoundsLikeError(line) })
	replaced := !sequel.Page.SameDocument(c.Page) || sequel.Page.URL != c.Page.URL
	lostRecord := slices.ContainsFunc(c.shownBy(early), func(n *dom.Node) bool {
		record := n.Closest((*dom.Node).IsRecord)
		return record != nil && sequel.Page.Successor(record) == nil
	})
	switch {
	case sequel.Refusal != "":
		return sequel.Refusal + ", and the page took it back"
	case now.isErrorPage() && !now.expects(now.tellsThePage):
		return fmt.Sprintf("a page with status %d has taken its place", sequel.HTTP)
	case sequel.Page.Root.Blank():
		return "the page has gone blank"
	case len(complaints) > 0 && !replaced && !now.expects(Case.tellsOfError):
		return "the page took it back, and says " + c.Quote(complaints[0])
	case c.isFleeting(early) && !TraitsOf(c.Verb).lasting || sequel.Superseded:
		return ""
	case replaced:
		return "the page has been replaced by one that says otherwise"
	case TraitsOf(c.Verb).lasting || lostRecord || c.wasTyped(c.Value):
		return "the page took it back"
	// A button may say "Copied" for a while, and a plain line may be wiped by a timer.
	case !sequel.Wrote && slices.ContainsFunc(c.shownBy(early), func(n *dom.Node) bool { return n.Closest((*dom.Node).Widget) != nil }):
		return ""
	case sequel.Wrote || len(sequel.Page.LinesNotIn(c.Page)) > 0:
		return "the page has gone on to say otherwise"
	}
	return ""
}
