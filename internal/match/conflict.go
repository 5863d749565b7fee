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
	r := Rename(oldName, newName)
	if reason, conflict = r.Contradiction(); conflict || len(r.lost) == 0 || len(r.gained) == 0 {
		return reason, conflict
	}
	// A name that keeps some words and swaps others names another thing of the same sort.
	if r.keepsWords() || slices.ContainsFunc(r.lost, lexicon.Word.IsAction) && slices.ContainsFunc(r.gained, lexicon.Word.IsAction) {
		return fmt.Sprintf("%q is not %q", lexicon.JoinStems(r.gained, " "), lexicon.JoinStems(r.lost, " ")), true
	}
	return "", false
}

// Renaming is how a new name differs from an old one.
type Renaming struct {
	was, now *wanted
	// lost and gained are the words of each that the other has neither as they are nor in other words.
	lost, gained []lexicon.Word
}

// Rename compares two names.
func Rename(oldName, newName string) Renaming {
	was, now := newWanted(count.ReplaceAllString(oldName, ""), false), newWanted(count.ReplaceAllString(newName, ""), false)
	return Renaming{was, now, was.missingFrom(now.words), now.missingFrom(was.words)}
}

func (r Renaming) keepsWords() bool { return len(r.lost) < countTrue(r.was.needed) }

// OnlyRewords reports whether each name says all that the other does, in its words or in others.
func (r Renaming) OnlyRewords() bool { return r.keepsWords() && len(r.lost)+len(r.gained) == 0 }

// KeepsMeaning reports whether one of the names says all that the other does, in its words or in others.
func (r Renaming) KeepsMeaning() bool {
	return r.keepsWords() && (len(r.lost) == 0 || len(r.gained) == 0 && !slices.ContainsFunc(r.lost, lexicon.Word.IsAction))
}

// Contradiction is the part of Conflict that no other evidence can outweigh.
func (r Renaming) Contradiction() (reason string, conflict bool) {
	was, now, lost, gained := r.was, r.now, r.lost, r.gained
	if len(was.words) == 0 || len(now.words) == 0 {
		return "", false
	}
	for _, a := range was.words {
		for _, b := range now.words {
			if a.Opposes(b) && !slices.ContainsFunc(now.words, a.SameStem) && !slices.ContainsFunc(was.words, b.SameStem) && (!a.Is("filler") || !b.Is("filler") || len(lost) == 0) {
				return fmt.Sprintf("%q is the opposite of %q", b.Text, a.Text), true
			}
		}
	}
	if opposedInOtherWords(lost, gained) {
		return fmt.Sprintf("%q means the opposite of %q", now.text, was.text), true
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
	return "", false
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
