package record

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/step"
)

// value quotes a text for a format.
func value(text string) string { return strings.ReplaceAll(step.Quote(text), "%", "%%") }

// sentenceFor fills a format with the shortest description that, in that very sentence, finds the element on its page.
// It returns "" if there is none.
func sentenceFor(format string, n *dom.Node, purpose match.Purpose) string {
	if n == nil {
		return ""
	}
	meant, err := step.Parse(fmt.Sprintf(format, `the "Sample" field`))
	if err != nil {
		return ""
	}
	readsBack := func(description string) bool {
		steps, err := step.Parse(fmt.Sprintf(format, description))
		return err == nil && len(steps) == 1 && steps[0].Verb == meant[0].Verb && steps[0].Value == meant[0].Value && steps[0].Target == description
	}
	// A time or a generated id will be another on the next run.
	lasts := func(description string) bool { return !lock.Volatile(description) && readsBack(description) }
	for _, suits := range []func(string) bool{lasts, readsBack} {
		if description, found := match.Shortest(n.Page(), n, purpose, suits); found {
			return fmt.Sprintf(format, description)
		}
	}
	return ""
}

// firstText returns the first element in another that has words of its own, or nil.
func firstText(n *dom.Node) *dom.Node {
	for _, inner := range n.Subtree() {
		if inner.Visible && lexicon.HasLetters(inner.OwnText()) {
			return inner
		}
	}
	return nil
}

// subjectsOf returns what a press on an element may be said to be on, the likeliest first. On a mere background, none.
func subjectsOf(n *dom.Node) (subjects []*dom.Node) {
	const mostLines = 6
	control := n.Closest((*dom.Node).Interactive)
	if control != nil && !control.Widget() {
		// An icon may have a pointer of its own.
		control = cmp.Or(control.Closest(func(outer *dom.Node) bool { return outer.Widget() && len(outer.Blocks()) <= 1 }), control)
	}
	text := n.Closest(func(outer *dom.Node) bool {
		return outer.HasText() && len(outer.Blocks()) == 1 && outer.Tag != "body" && outer.Tag != "html"
	})
	if record := n.Closest(func(outer *dom.Node) bool { return outer.IsRecord() && len(outer.Blocks()) < mostLines }); text == nil && record != nil {
		text = firstText(record)
	}
	if control != nil && (!control.Widget() || control.FormControl()) && text != nil && len(control.Blocks()) > 1 {
		// What matters in a row or a card is where it was pressed.
		subjects = append(subjects, text)
	}
	if control != nil {
		subjects = append(subjects, control, firstText(control))
	}
	if text != nil {
		subjects = append(subjects, text, firstText(text))
	}
	return slices.DeleteFunc(subjects, func(subject *dom.Node) bool { return subject == nil })
}

// firstSentence returns the sentence about the first of some elements that can be described, and that element.
func firstSentence(format string, subjects []*dom.Node, purpose match.Purpose) (string, *dom.Node) {
	for _, subject := range subjects {
		if sentence := sentenceFor(format, subject, purpose); sentence != "" {
			return sentence, subject
		}
	}
	return "", append(subjects, nil)[0]
}
