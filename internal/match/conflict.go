package match

import (
	"fmt"
	"regexp"
	"slices"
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
			if a.opposes(b) && !slices.ContainsFunc(now.words, a.sameStem) && !slices.ContainsFunc(was.words, b.sameStem) && (!a.is("filler") || !b.is("filler") || len(lost) == 0) {
				return fmt.Sprintf("%q is the opposite of %q", b.text, a.text), true
			}
		}
	}
	if opposedInOtherWords(lost, gained) {
		return fmt.Sprintf("%q means the opposite of %q", newName, oldName), true
	}
	isNegation := func(w word) bool { return w.is("negation") }
	if slices.ContainsFunc(was.words, isNegation) != slices.ContainsFunc(now.words, isNegation) {
		return "one of the names is negated", true
	}
	if slices.ContainsFunc(lost, word.isNumber) {
		return "the number is another", true
	}
	for _, w := range gained {
		if w.is("grave") || w.is("discarding") || w.stem == "all" && slices.ContainsFunc(now.words, func(o word) bool { return o.is("grave") }) {
			return fmt.Sprintf("it now says %q", w.text), true
		}
	}
	// A name that keeps some words and swaps others names another thing of the same sort.
	if len(lost) > 0 && len(gained) > 0 && (len(lost) < countTrue(was.needed) || slices.ContainsFunc(lost, word.isAction) && slices.ContainsFunc(gained, word.isAction)) {
		return fmt.Sprintf("%q is not %q", joinStems(gained, " "), joinStems(lost, " ")), true
	}
	return "", false
}

// missingFrom returns the meaningful words that words has neither as they are nor in other words.
func (w *wanted) missingFrom(words []word) []word {
	var missing []word
	for i, own := range w.words {
		if w.needed[i] && !w.hasWord(i, words) {
			missing = append(missing, own)
		}
	}
	return missing
}

func opposedInOtherWords(lost, gained []word) bool {
	for _, a := range lost {
		for _, synonym := range vocab().synonyms[a.stem] {
			if len(synonym.words) == 1 && slices.ContainsFunc(gained, synonym.words[0].opposes) {
				return true
			}
		}
	}
	return false
}

func countTrue(marks []bool) int {
	return len(slices.DeleteFunc(slices.Clone(marks), func(mark bool) bool { return !mark }))
}
