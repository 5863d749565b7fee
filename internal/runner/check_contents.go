package runner

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

var (
	// ownWords are the kinds by which a description means an element's own words, and not what they stand for.
	ownWords = regexp.MustCompile(`(?i)\b(heading|header|headline|title|caption|legend|label|link|button|tab|item|option|text)\b`)
	digits   = regexp.MustCompile(`\pN`)
	aside    = regexp.MustCompile(`\([^()]*\d[^()]*\)`)
	letters  = regexp.MustCompile(`\pL+`)
)

// namesInWriting reports whether the step found the element by words that it shows, and gave it no kind.
func (c *current) namesInWriting(n *dom.Node) bool {
	if c.Control != nil || c.choice.By == bySelector || ownWords.MatchString(quotedPart.ReplaceAllString(c.Target, "")) {
		return false
	}
	asked := wordsIn(c.expandQuietly(c.Target))
	return slices.ContainsFunc(wordsIn(n.PlainText()), func(w string) bool { return len(w) > len("the") && slices.Contains(asked, w) }) || c.onlyName(n)
}

// onlyName reports whether the element shows words, and none but those of the description.
func (c *current) onlyName(n *dom.Node) bool {
	asked, shown := wordsIn(c.expandQuietly(c.Target)), wordsIn(n.PlainText())
	return len(shown) > 0 && !slices.ContainsFunc(shown, func(w string) bool { return !slices.Contains(asked, w) })
}

func wordsIn(text string) []string { return letters.FindAllString(strings.ToLower(text), -1) }

// contains looks for a text in an element. "The results" are what stands under the heading "Results", and a text is
// never found absent from a mere name, which could not have held it.
func (c *current) contains(_ context.Context, n *dom.Node) verdict {
	found := n.Text()
	if c.namesInWriting(n) {
		if head := n.Head(); head != nil && c.meansWhatIsUnder(head) {
			found = head.HeadedText()
		} else if c.Negated && (n.Widget() || n.Tag == "label") && !n.FormControl() && c.onlyName(n) && letters.MatchString(c.Value) && !found.Contains(c.Value) {
			f := notYet(result.NotFound, "only %s fits, which is a name and has no contents to look through", c.label(n))
			f.suggestion = "name the list, table, section or field, or write: Expect the page not to show " + step.Quote(c.Mask(c.Value))
			return verdict{problem: f}
		}
	}
	return verdict{holds: found.Contains(c.Value), says: c.label(n) + " has text", actual: found.String()}
}

// meansWhatIsUnder tells a head from a heading with a value of its own, such as "Total: 5". In doubt it chooses the
// reading that is harder to pass.
func (c *current) meansWhatIsUnder(head *dom.Node) bool {
	title := strings.TrimRight(aside.ReplaceAllString(head.PlainText(), ""), ": ")
	if c.Negated {
		return !strings.Contains(title, ":") && (letters.MatchString(c.Value) || !digits.MatchString(title))
	}
	asked := append(wordsIn(c.expandQuietly(c.Target)), "your", "my", "all")
	return !digits.MatchString(title) && !slices.ContainsFunc(wordsIn(title), func(w string) bool { return !slices.Contains(asked, w) })
}

// settleTie takes the one among equals that the verb can mean: a link to go to, or a heading to look under.
func (c *current) settleTie() {
	meant := slices.DeleteFunc(slices.Clone(c.choice.Tied), func(n *dom.Node) bool {
		return c.Verb != step.Navigate || n.Role != "link"
	})
	if c.Verb == step.AssertContainsText {
		meant = slices.DeleteFunc(slices.Clone(c.choice.Tied), func(n *dom.Node) bool { return n.Role == "link" && n.Head() == nil && c.onlyName(n) })
		if len(meant) == 1 && meant[0].Head() == nil {
			return
		}
	}
	if c.choice.Node == nil && len(meant) == 1 {
		c.choice.Node, c.choice.Tied, c.choice.Why = meant[0], nil, "of those that fit, it alone suits the step"
	}
}
