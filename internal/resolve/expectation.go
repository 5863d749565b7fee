package resolve

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/step"
)

// checksSay keeps a model from passing an expectation by checking whatever the page happens to show. A word that the
// checks leave out may be the one that matters, so each clause needs a check that has all of its words.
func checksSay(expectation string, checks []step.Step) error {
	for _, quoted := range step.Describe(expectation, nil).Quoted {
		if !slices.ContainsFunc(checks, func(s step.Step) bool { return strings.Contains(s.Target+" "+s.Value+" "+s.Extra, quoted) }) {
			return fmt.Errorf("no check is about %q", quoted)
		}
	}
	said := lexicon.Split(expectation)
	whole := someCheckSays(said, checks)
	if whole == nil || countDenials(said) > 0 {
		// In a list, it is not plain what a denial covers.
		return whole
	}
	for _, clause := range clauseEnd.Split(expectation, -1) {
		if someCheckSays(lexicon.Split(clause), checks) != nil {
			return whole
		}
	}
	return nil
}

var clauseEnd = regexp.MustCompile(`,? and |, `)

func someCheckSays(said []lexicon.Word, checks []step.Step) (err error) {
	for _, check := range checks {
		// Otherwise a field would do, into which the test itself has typed the words.
		if check.Target != "" && !slices.ContainsFunc(topicsOf(lexicon.Split(check.Target)), func(w lexicon.Word) bool { return hasFormOf(said, w) }) {
			err = fmt.Errorf("the sentence does not name %s", check.Target)
		} else if err = checkSays(said, step.Narrate(check, step.Control{}, step.Control{})); err == nil {
			break
		}
	}
	return err
}

func checkSays(said []lexicon.Word, narration string) error {
	checked, topics := lexicon.Split(narration), topicsOf(said)
	for _, topic := range topics {
		if !hasFormOf(checked, topic) {
			return fmt.Errorf("no one check has all of its words, such as %q", topic.Text)
		}
	}
	switch {
	case len(topics) == 0:
		return errors.New("the sentence names nothing to check")
	case gainsays(said, narration):
		return errors.New("its checks may say the opposite")
	case !keepsOrder(said, slices.DeleteFunc(topics, isKind), checked):
		return errors.New("its checks have the words in another order, or others between them")
	}
	return nil
}

// topicsOf returns the words that a check must have.
func topicsOf(said []lexicon.Word) (topics []lexicon.Word) {
	for i, w := range said {
		// "The shipping form" is known by its first word, and "the form" has no other.
		isPart := w.Is("part") && len(topics) > 0
		namesAgent := w.Text == "by" && i+1 < len(said) && said[i+1].Text != "now"
		if namesAgent || !isPart && !w.Is("filler") && !w.Is("stating") && !denies(w) {
			topics = append(topics, w)
		}
	}
	return topics
}

// isKind recognises a word such as "button", which a check may have before its name or after it.
func isKind(w lexicon.Word) bool { return lexicon.English().Kinds[w.Stem] != nil }

// keepsOrder reports whether the topics follow one another, with nothing between them that the sentence lacks.
func keepsOrder(said, topics, checked []lexicon.Word) bool {
	for start := range checked {
		left := topics
		for _, w := range checked[start:] {
			if len(left) == 0 || !hasFormOf(said, w) && !slices.Contains(linkingWords, w.Text) {
				break
			} else if hasFormOf(left[:1], w) {
				left = left[1:]
			}
		}
		if len(left) == 0 {
			return true
		}
	}
	return false
}

var linkingWords = strings.Fields("the a an is are was were has have been")

// gainsays reports whether a text denies more or less than a sentence does, puts it off, or tells of an error that it doesn't.
func gainsays(said []lexicon.Word, text string) bool {
	words, denials := lexicon.Split(text), countDenials(said)
	opposes := func(w lexicon.Word) bool {
		return !hasFormOf(said, w) && (w.Is("hedging") || slices.ContainsFunc(said, w.Opposes))
	}
	return denials != countDenials(words) || slices.ContainsFunc(words, opposes) ||
		denials == 0 && lexicon.SoundsLikeError(text) && !lexicon.SoundsLikeError(lexicon.JoinTexts(said))
}

// DenyingLine returns a line that has a text only to deny it, as "No message sent" has "message sent". It is empty if
// another line bears the text out.
func DenyingLine(lines []string, text string) (denying string) {
	for _, line := range lines {
		for sentence := range strings.SplitSeq(line, ". ") {
			if !dom.NewText(sentence).Contains(text) {
				continue
			} else if !gainsays(lexicon.Split(text), sentence) {
				return ""
			}
			denying = line
		}
	}
	return denying
}

// hasFormOf overlooks a plural only: "Save" is a button, and "saved" what it has done.
func hasFormOf(words []lexicon.Word, wanted lexicon.Word) bool {
	return slices.ContainsFunc(words, wanted.SameStem)
}

func denies(w lexicon.Word) bool { return w.Is("denying") || strings.HasSuffix(w.Text, "n't") }

func countDenials(words []lexicon.Word) (count int) {
	for _, w := range words {
		if denies(w) {
			count++
		}
	}
	return count
}
