// Package check judges a step's claim about a page. A check is a pure function of a snapshot, the page's status and
// the step. It holds only on evidence: where the page gives none, the verdict is unknown, and so is that of its negation.
package check

import (
	"errors"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

// Truth is whether a claim is true.
type Truth int

// The truths.
const (
	Unknown Truth = iota
	Holds
	Fails
)

func (t Truth) String() string { return [...]string{"unknown", "holds", "fails"}[t] }

// Not swaps Holds and Fails, and leaves Unknown.
func (t Truth) Not() Truth { return [...]Truth{Unknown, Fails, Holds}[t] }

func truthOf(holds bool) Truth {
	if holds {
		return Holds
	}
	return Fails
}

// Verdict is how a claim fares on one snapshot.
type Verdict struct {
	Truth Truth
	// Reason says what was found, or what could not be told.
	Reason *failure.Failure
	// Node is the element that was judged, if it was one.
	Node *dom.Node
	// Note is what a reader should know though the check holds.
	Note string
	// Undrawn holds the virtual lists that must be scrolled through, and Dormant an element that must be scrolled to,
	// before the verdict can be other than it is.
	Undrawn []dom.VirtualList
	Dormant *dom.Node
	// Narrow says the same of the columns of a grid.
	Narrow bool
	// Excuses says that the test expects the error page that it is on.
	Excuses bool
	// Download is the file that was judged.
	Download *Download

	// region is the part of the page that the verdict rests on. Without an owner, it is all of it.
	region dom.Region
}

// Err returns nil if the claim holds, and otherwise the reason.
func (v Verdict) Err() error {
	if v.Truth == Holds {
		return nil
	}
	return v.Reason
}

// Case is all that a check may know.
type Case struct {
	step.Bound
	failure.Voice
	Status
	// Page is nil while a native dialog stops the page, and for a check of downloads.
	Page *dom.Snapshot
	// Found, if set, is what a selector, a program, the lock or a model has made of the subject on this page.
	Found *match.Result
	// Pinned says that Found holds all that the subject can mean, as a selector's result does.
	Pinned bool
}

// Judge returns the verdict on a step's claim.
func Judge(c Case) Verdict {
	v := c.judge()
	if v.Truth == Holds {
		c.doubt(&v)
	} else if !c.denies() {
		c.suggestScrolling(&v)
	}
	return v
}

// judge takes the page at its word.
func (c Case) judge() Verdict {
	entry := entryOf(c.Verb)
	if entry.judge == nil {
		return Verdict{Reason: failure.BadStep("%q cannot be run here", c.Text)}
	}
	v := entry.judge(c)
	if c.denies() {
		v.Truth = v.Truth.Not()
	}
	return v
}

// denies reports whether the step claims the opposite of what its verb's function judges.
func (c Case) denies() bool { return c.Negated != TraitsOf(c.Verb).opposite }

// On returns the same case on another snapshot.
func (c Case) On(page *dom.Snapshot) Case {
	if c.Pinned && c.Found != nil {
		var same []*dom.Node
		for _, n := range c.Found.Nodes() {
			if there := page.Find(n.Ref); there != nil && there.Shown() {
				same = append(same, there)
			}
		}
		c.Found = new(match.Exactly(same))
	} else {
		c.Found = nil
	}
	c.Page = page
	return c
}

// Query is the search for the step's subject.
func (c Case) Query() match.Query {
	traits := TraitsOf(c.Verb)
	// What has been typed into an editor is that field's value, and no element of the page.
	return match.Query{Target: c.Subject, Purpose: traits.Purpose, Want: traits.Want, Filter: func(n *dom.Node) bool { return n.Editable || !n.InDraft() }}
}

func (c Case) find() match.Result {
	if c.Found != nil {
		return *c.Found
	}
	return match.Find(c.Page, c.Query())
}

// onElement makes the check of one element. Without the element, nothing is known.
func onElement(judge func(Case, match.Result) Verdict) func(Case) Verdict {
	return func(c Case) Verdict {
		found := c.find()
		if found.Node == nil {
			return Verdict{Reason: c.Refusal(c.Page, c.Query(), found)}
		}
		v := judge(c, found)
		if v.Node = found.Node; v.region.Owner == nil {
			v.region = found.Node.Region()
		}
		return v
	}
}

// compared is the verdict of a check that has read something, as in: the title is "Shop".
func (c Case) compared(truth Truth, says, actual string) Verdict {
	reason := failure.NotYet(result.Mismatch, "%s", says)
	reason.Elaborate = func(f *failure.Failure) {
		f.Message, f.Actual = says+" "+c.Quote(actual), c.Clip(actual, failure.MaxText)
	}
	return Verdict{Truth: truth, Reason: reason}
}

// unknown is the verdict of a check that cannot tell, with a wording that could.
func unknown(suggestion, format string, args ...any) Verdict {
	return Verdict{Reason: failure.NotYet(result.Unsure, format, args...).Suggesting(suggestion)}
}

// mistaken is the verdict on a step that no page could satisfy.
func mistaken(err error) Verdict {
	if f, ok := errors.AsType[*failure.Failure](err); ok {
		return Verdict{Reason: f}
	}
	return Verdict{Reason: failure.BadStep("%v", err)}
}

// needsValue refuses a check whose text to look for has turned out empty, since no text tells anything about that.
func needsValue(judge func(Case) Verdict) func(Case) Verdict {
	return func(c Case) Verdict {
		if dom.Normalize(c.Value) == "" {
			return mistaken(errors.New("the text to look for is empty"))
		}
		return judge(c)
	}
}
