package match

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/plainstep/plainstep/internal/lexicon"
)

// aside is a count, as in "Inbox (3)", or a keyboard shortcut. Either may come, go and change freely.
var aside = regexp.MustCompile(`\(\d+\)|\(?(?:\b(?:Ctrl|Shift|Alt|Cmd) ?[-+] ?|[⌘⇧⌥⌃] ?)+\S+$`)

// keyHint is a shortcut of one key. "Plan (A)" is not "Plan (B)", so it is passed over only where the other name has none.
var keyHint = regexp.MustCompile(` \([A-Z]\)$`)

// Conflict reports whether a control that was renamed so may no longer do what it did, and why.
// A rewording is no conflict. Nor is a wholly new name, for which the caller needs other evidence.
func (r Renaming) Conflict() (reason string, conflict bool) {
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
	if keyHint.MatchString(oldName) != keyHint.MatchString(newName) {
		oldName, newName = keyHint.ReplaceAllString(oldName, ""), keyHint.ReplaceAllString(newName, "")
	}
	was, now := newWanted(aside.ReplaceAllString(oldName, ""), false), newWanted(aside.ReplaceAllString(newName, ""), false)
	return Renaming{was, now, was.missingFrom(now.words), now.missingFrom(was.words)}
}

func (r Renaming) keepsWords() bool { return len(r.lost) < countTrue(r.was.needed) }

// Likeness is the share of the words of both names that the other has too.
func (r Renaming) Likeness() float64 {
	return 1 - float64(len(r.lost)+len(r.gained))/float64(max(1, countTrue(r.was.needed)+countTrue(r.now.needed)))
}

// OnlyRewords reports whether each name says all that the other does, in its words or in others.
func (r Renaming) OnlyRewords() bool { return r.keepsWords() && len(r.lost)+len(r.gained) == 0 }

// KeepsMeaning reports whether one of the names says all that the other does, in its words or in others.
func (r Renaming) KeepsMeaning() bool {
	return r.keepsWords() && !r.widens() && (len(r.lost) == 0 || len(r.gained) == 0 && !slices.ContainsFunc(r.lost, lexicon.Word.IsAction))
}

// widens reports whether what was done to one thing is now done to all.
func (r Renaming) widens() bool {
	return slices.ContainsFunc(r.gained, func(w lexicon.Word) bool { return w.Stem == "all" }) && !r.now.words[0].Is("showing")
}

// KeepsLead reports whether the names begin alike, as those of one command do: "Run all" is not "Restart and run all".
func (r Renaming) KeepsLead() bool {
	return r.keepsWords() && !slices.Contains(r.lost, r.was.words[0]) && !slices.Contains(r.gained, r.now.words[0])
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
		if w.Is("grave") || w.Is("discarding") || w.Stem == "all" && r.widens() {
			return fmt.Sprintf("it says %q", w.Text), true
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
