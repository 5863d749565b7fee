// Package act carries out the steps that do something. An action is a move that the runner tries until the page is
// ready for it, and the result that the move must leave.
package act

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/widget"
)

// Move is one try at an action. If it has sent no input, it may return a retryable failure, and is then tried again on
// a fresh look at the page.
type Move func(context.Context, *Action) error

// Action is one step under way.
type Action struct {
	*Session
	// Bound may have its verb made more exact by the move, for the narration.
	*step.Bound
	failure.Voice
	// Page is the page at rest, and Node and Onto are the step's elements on it. Page is nil before the first page has
	// loaded, for a blind move, and while a native dialog is open.
	Page       *dom.Snapshot
	Node, Onto *dom.Node
	// Found is how Node was found.
	Found match.Result
	// Origin is the tab that the step began on, which may have closed since.
	Origin *browser.Tab
	// DialogExpected says that a later step is about a native dialog.
	DialogExpected bool

	// Wait tries an attempt on fresh looks at the page, for as long as the patience allows, and returns its last error.
	Wait func(context.Context, widget.Patience, func(*dom.Snapshot) error) error
	// UsedNext reports whether a step that follows is about something in this element.
	UsedNext func(*dom.Node) bool

	// Result is what the action must leave. Settled says that it has been seen to hold already.
	Result  Result
	Settled bool
	// Secret says that the step's value must not be shown.
	Secret bool
	// Touched holds the elements that the move used beside the step's own.
	Touched  []*dom.Node
	Notes    []string
	Requests []result.Request

	// sent says that input has been sent, so that the move cannot begin again, and tried tells of that input.
	sent  bool
	tried []string
}

// Result returns nil if a page shows what an action must leave, and otherwise why it does not.
type Result func(Aftermath) error

// Aftermath is what has come of an action.
type Aftermath struct {
	Page *dom.Snapshot
	// Reached says that the action had an effect beyond the page: a request, a dialog, a tab, a download or another address.
	Reached bool
	// Wrote says that the server has accepted a write, and refused none.
	Wrote bool
}

// complaint returns an error that the page has brought up since an earlier snapshot, or "".
func (after Aftermath) complaint(before *dom.Snapshot) string {
	const mostLines = 8
	lines := after.Page.LinesNotIn(before)
	for _, line := range lines {
		// Among the many lines of a new view, one may well speak of errors.
		if lexicon.SoundsLikeBreakdown(line) || len(lines) <= mostLines && (lexicon.SoundsLikeError(line) || isRed(after.Page, line)) {
			return line
		}
	}
	return ""
}

func isRed(page *dom.Snapshot, line string) bool {
	return strings.Count(line, " ") > 1 && slices.ContainsFunc(page.Root.Region().Showing(line), func(n *dom.Node) bool { return n.Ink() == "red" && n.Closest((*dom.Node).Widget) == nil })
}

// brokeDown tells an element that has left because the app has crashed from one that has left because its work is done.
func (after Aftermath) brokeDown(before *dom.Snapshot) bool {
	return after.Page.Root.Blank() && after.Page.SameDocument(before) || lexicon.SoundsLikeBreakdown(after.complaint(before))
}

// gone is the result of an action whose element has left the page.
func (a *Action) gone(after Aftermath, before *dom.Snapshot) error {
	if after.brokeDown(before) {
		return a.missed(after, before, "the page broke down after it")
	}
	return nil
}

// leaves sets the result that an element must show, for as long as it is on the page.
func (a *Action) leaves(node *dom.Node, judge func(now *dom.Node, after Aftermath) error) {
	before := a.Page
	a.Result = func(after Aftermath) error {
		if now := after.Page.Successor(node); now != nil && now.Shown() {
			return judge(now, after)
		}
		return a.gone(after, before)
	}
}

// changed reports whether anything but a complaint has come of an action.
func (after Aftermath) changed(before *dom.Snapshot) bool {
	return (after.Reached || !before.LooksLike(after.Page)) && after.complaint(before) == ""
}

// missed is the failure of an action that has not left its result.
func (a *Action) missed(after Aftermath, before *dom.Snapshot, format string, args ...any) *failure.Failure {
	f := failure.NotYet(result.Mismatch, format, args...)
	if complaint := after.complaint(before); complaint != "" {
		f.Notes = []string{"the page says " + a.Quote(complaint)}
	}
	f.Notes = append(f.Notes, a.whatWasTried()...)
	return f.Suggesting("if the page is meant to refuse it, check that element, or the error, in the next step")
}

func (a *Action) note(format string, args ...any) {
	a.Notes = append(a.Notes, fmt.Sprintf(format, args...))
}

// About puts an element's name into what the browser said of it.
func (a *Action) About(node *dom.Node, err error) error {
	notReady, ok := errors.AsType[*browser.NotReady](err)
	if !ok || node == nil {
		return err
	}
	f := failure.NotYet(result.NotReady, "%s %s", a.Label(node), notReady.Reason)
	if strings.HasPrefix(notReady.Reason, "is covered") {
		f.Hindrance, f.Suggestion = result.Covered, "add the step that closes what covers it"
	} else if notReady.Reason == "is disabled" {
		f.Hindrance = result.Disabled
	}
	return f
}

func (a *Action) requireEnabled(node *dom.Node) error {
	if node.IsDisabled() {
		return a.About(node, &browser.NotReady{Reason: "is disabled"})
	}
	return nil
}

// Handle is what takes the pointer for an element.
func Handle(node *dom.Node) dom.Ref {
	handle, _ := widget.Handle(node)
	return handle.Ref
}
