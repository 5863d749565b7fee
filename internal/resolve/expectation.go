package resolve

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kljensen/snowball/english"

	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/step"
)

// checksSay keeps a model from passing an expectation by checking whatever the page happens to show. A word that the
// checks leave out may be the one that matters, so each must be in them, unless it is known to add nothing.
func checksSay(expectation string, checks []step.Step) error {
	var narrated []string
	for _, check := range checks {
		narrated = append(narrated, step.Narrate(check, step.Control{}, step.Control{}))
	}
	all := strings.Join(narrated, "\n")
	for _, quoted := range step.Describe(expectation, nil).Quoted {
		if !slices.ContainsFunc(checks, func(s step.Step) bool { return strings.Contains(s.Target+" "+s.Value+" "+s.Extra, quoted) }) {
			return fmt.Errorf("no check is about %q", quoted)
		}
	}
	said, checked := lexicon.Split(expectation), lexicon.Split(all)
	topics := slices.DeleteFunc(slices.Clone(said), func(w lexicon.Word) bool { return w.Is("filler") || w.Is("stating") || denies(w) })
	for _, topic := range topics {
		if !hasFormOf(checked, topic) {
			return fmt.Errorf("no check is about %q", topic.Text)
		}
	}
	opposes := func(w lexicon.Word) bool { return !hasFormOf(said, w) && slices.ContainsFunc(said, w.Opposes) }
	switch denials := countDenials(said); {
	case len(topics) == 0:
		return errors.New("the sentence names nothing to check")
	case denials > 0 && len(checks) > 1:
		return errors.New("a sentence that denies something must be one check, or it is not plain which is denied")
	case denials != countDenials(checked), slices.ContainsFunc(checked, opposes), lexicon.SoundsLikeError(all) && !lexicon.SoundsLikeError(expectation) && denials == 0:
		return errors.New("its checks may say the opposite")
	}
	return nil
}

func hasFormOf(words []lexicon.Word, wanted lexicon.Word) bool {
	return slices.ContainsFunc(words, func(w lexicon.Word) bool { return english.Stem(w.Text, false) == english.Stem(wanted.Text, false) })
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
