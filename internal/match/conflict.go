package match

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/plainstep/plainstep/internal/lexicon"
)

// count is a number in brackets, as in "Inbox (3)", which may change freely.
var count = regexp.MustCompile(`\(\d+\)`)

// Conflict reports whether a control that was renamed so may no longer do what it did, and why.
// A rewording is no conflict. Nor is a wholly new name, for which the caller needs other evidence.
func Conflict(oldName, newName string) (reason string, conflict bool) {
	was, now := newWanted(count.ReplaceAllString(oldName, ""), false), newWanted(count.ReplaceAllString(newName, ""), false)
	if len(was.words) == 0 || len(now.words) == 0 {
		return "", false
	}
	lost, gained := was.missingFrom(now.words), now.missingFrom(was.words)
	for _, a := range was.words {
		for _, b := range now.words {
			if a.Opposes(b) && !slices.ContainsFunc(now.words, a.SameStem) && !slices.ContainsFunc(was.words, b.SameStem) && (!a.Is("filler") || !b.Is("filler") || len(lost) == 0) {
				return fmt.Sprintf("%q is the opposite of %q", b.Text, a.Text), true
			}
		}
	}
	if opposedInOtherWords(lost, gained) {
		return fmt.Sprintf("%q means the opposite of %q", newName, oldName), true
	}
	isNegation := func(w lexicon.Word) bool { return w.Is("negation") }
	if slices.ContainsFunc(was.words, isNegation) != slices.ContainsFunc(now.words, isNegation) {
		return "one of the names is negated", true
	}
	if slices.ContainsFunc(lost, lexicon.Word.IsNumber) {
		return "the number is another", true
	}
	for _, w := range gained {
		if w.Is("grave") || w.Is("discarding") || w.Stem == "all" && slices.ContainsFunc(now.words, func(o lexicon.Word) bool { return o.Is("grave") }) {
			return fmt.Sprintf("it now says %q", w.Text), true
		}
	}
	// A name that keeps some words and swaps others names another thing of the same sort.
	if len(lost) > 0 && len(gained) > 0 && (len(lost) < countTrue(was.needed) || slices.ContainsFunc(lost, lexicon.Word.IsAction) && slices.ContainsFunc(gained, lexicon.Word.IsAction)) {
		return fmt.Sprintf("%q is not %q", lexicon.JoinStems(gained, " "), lexicon.JoinStems(lost, " ")), true
	}
	return "", false
}

// MeansTheSame reports whether a new name says all that the old one did, in its words or in others, and no more.
func MeansTheSame(oldName, newName string) bool {
	was, now := newWanted(count.ReplaceAllString(oldName, ""), false), newWanted(count.ReplaceAllString(newName, ""), false)
	return len(was.words) > 0 && len(was.missingFrom(now.words)) == 0 && len(now.missingFrom(was.words)) == 0
}

// missingFrom returns the meaningful words that words has neither as they are nor in other words.
func (w *wanted) missingFrom(words []lexicon.Word) []lexicon.Word {
	var missing []lexicon.Word
	for i, own := range w.words {
		if w.needed[i] && !w.hasWord(i, words) {
			missing = append(missing, own)
		}
	}
	return missing
}

func opposedInOtherWords(lost, gained []lexicon.Word) bool {
	for _, a := range lost {
		for _, synonym := range lexicon.English().Synonyms[a.Stem] {
			if len(synonym.Words) == 1 && slices.ContainsFunc(gained, synonym.Words[0].Opposes) {
				return true
			}
		}
	}
	return false
}

func countTrue(marks []bool) int {
	return len(slices.DeleteFunc(slices.Clone(marks), func(mark bool) bool { return !mark }))
}
