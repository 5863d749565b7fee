package check

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/result"
)

const (
	// maxComparedLines bounds the search for the line that is most like a missing text.
	maxComparedLines = 2000
	// An action that brings up more lines than this has not answered with a message.
	maxAnswerLines = 6
)

func showsText(c Case) Verdict {
	if !c.Subject.IsZero() {
		return onElement(func(c Case, found match.Result) Verdict { return c.showsTextBy(found.Node, c.Extra) })(c)
	} else if c.Extra != "" {
		return showsTextInColour(c)
	}
	v := Verdict{Truth: containment(c.Page.Text(), c.Value), Reason: failure.NotYet(result.Mismatch, "the page does not show %s", c.Quote(c.Value))}
	switch {
	case v.Truth == Holds:
		v.Reason.Message = "the page still shows " + c.Quote(c.Value)
	case v.Truth == Unknown && c.Page.Text().Contains(c.Value):
		v.Reason.Message = fmt.Sprintf("the page has %s only struck out, or run together from two blocks", c.Quote(c.Value))
	case v.Truth == Unknown && c.denies():
		v.Reason.Message = fmt.Sprintf("the page shows %s in another letter case", c.Quote(c.Value))
	case c.denies() && c.neverShown(func(page *dom.Snapshot) bool { return page.Text().Contains(c.Value) }):
		v.Note = neverSeen
	}
	v.Reason.Elaborate = func(f *failure.Failure) {
		f.Actual = c.Clip(c.likeliestLine(), failure.MaxText)
		holding := slices.IndexFunc(c.Page.Nodes, func(n *dom.Node) bool { return n.Editing() && !n.Secret && dom.NewText(n.Value).Contains(c.Value) })
		refused := slices.IndexFunc(c.Page.Nodes, func(n *dom.Node) bool { return dom.NewText(n.ValidationMessage()).Contains(c.Value) })
		switch {
		case c.denies():
		case dom.NewText(strings.ToLower(f.Actual)).Contains(strings.ToLower(c.Value)):
			f.Suggestion = "the page has it in another letter case"
		case refused >= 0:
			f.Suggestion = "that is the browser's own message, so write: Expect " + c.Label(c.Page.Nodes[refused]) + " to have the validation message " + c.Quote(c.Value)
		case holding >= 0:
			f.Notes = append(f.Notes, "it is in "+c.Label(c.Page.Nodes[holding])+", and what a field holds is not the page's text")
		}
	}
	return v
}

// likeliestLine returns what the page shows in place of the expected text: a line much like it, or else the first one
// that the last action brought up.
func (c Case) likeliestLine() string {
	want, best, bestScore := strings.ToLower(dom.Normalize(c.Value)), "", 0.5
	lines, fresh := c.Page.Text().Lines(), c.Page.LinesNotIn(c.Before())
	for _, line := range lines[:min(len(lines), maxComparedLines)] {
		lower := strings.ToLower(line)
		if strings.Contains(lower, want) {
			return line
		}
		// What was there before the action is not its answer, unless it differs only a little.
		if len(lower) > 4*len(want) || len(fresh) > 0 && !slices.Contains(fresh, line) && levenshtein.ComputeDistance(lower, want) > len(want)/4 {
			continue
		}
		if score := 1 - float64(levenshtein.ComputeDistance(lower, want))/float64(max(len(lower), len(want))); score > bestScore {
			best, bestScore = line, score
		}
	}
	if best == "" && len(fresh) <= maxAnswerLines {
		return answerAmong(fresh, c.Page)
	}
	return best
}

var timeAgo = regexp.MustCompile(`(?i)\b(second|minute)s? ago\b`)

// answerAmong returns the first of the new lines that could be a message. The name of a control is none, and nor is the
// echo of what a field holds, or a time that has moved on.
func answerAmong(fresh []string, page *dom.Snapshot) string {
	for _, line := range fresh {
		ofControl := func(n *dom.Node) bool {
			return (n.Role == "link" || n.Role == "button") && n.Text().Equals(line) || n.Editing() && dom.NewText(n.Value).Equals(line)
		}
		if !timeAgo.MatchString(line) && !slices.ContainsFunc(page.Nodes, ofControl) {
			return line
		}
	}
	return ""
}
