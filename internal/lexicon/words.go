// Package lexicon knows the words of interfaces: their stems, classes, synonyms and opposites.
package lexicon

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/plainstep/plainstep/internal/dom"
)

// Word is a lower-case word, and the same without its plural ending.
type Word struct{ Text, Stem string }

// Split cuts text into words. Numbers keep their separators, "C++" its signs, and each ideograph is a word.
// Text that is all symbols is one word.
func Split(text string) []Word {
	runes := []rune(strings.ToLower(dom.Normalize(text)))
	var words []Word
	start := -1
	end := func(at int) {
		if start >= 0 {
			words = append(words, NewWord(string(runes[start:at])))
		}
		start = -1
	}
	for i, c := range runes {
		switch {
		case c >= 0x2E80 && unicode.In(c, unicode.Han, unicode.Hiragana, unicode.Katakana):
			end(i)
			words = append(words, NewWord(string(c)))
		case unicode.IsLetter(c) || unicode.IsDigit(c) || unicode.IsMark(c):
			if start < 0 {
				start = i
			}
		case start < 0 || !continuesWord(runes, i):
			end(i)
		}
	}
	end(len(runes))
	if len(words) == 0 && len(runes) > 0 {
		return []Word{{string(runes), string(runes)}}
	}
	return words
}

func continuesWord(runes []rune, i int) bool {
	next := ' '
	if i+1 < len(runes) {
		next = runes[i+1]
	}
	switch runes[i] {
	case '.', ',':
		return unicode.IsDigit(runes[i-1]) && unicode.IsDigit(next)
	case '\'':
		return next == 't'
	case '+', '#':
		return next == ' ' || next == '+'
	}
	return false
}

// NewWord makes a word of lower-case text.
func NewWord(text string) Word { return Word{text, Singular(withoutAccents(text))} }

func withoutAccents(text string) string {
	if !strings.ContainsFunc(text, func(c rune) bool { return c >= 0xC0 && c < 0x250 }) {
		return text
	}
	return strings.Map(func(c rune) rune {
		if unicode.Is(unicode.Mn, c) {
			return -1
		}
		return c
	}, norm.NFD.String(text))
}

// Singular takes off a plural ending and nothing else: a stemmer would turn "Settings" into "set".
func Singular(text string) string {
	ends := func(endings ...string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(text, ending) })
	}
	switch {
	case len(text) < 4 || text[len(text)-1] != 's' || text == "news" || (ends("ss", "us", "is") && text != "menus"):
		return text
	case ends("ies") && len(text) > 4 && !ends("ovies", "okies"):
		return text[:len(text)-3] + "y"
	case ends("sses", "xes", "ches", "shes", "tuses"):
		return text[:len(text)-2]
	}
	return text[:len(text)-1]
}

// OfIdentifier returns the words of an id, class or address.
func OfIdentifier(identifier string) []Word {
	var words []Word
	for text := range dom.IdentifierWords(identifier) {
		words = append(words, NewWord(text))
	}
	return words
}

// JoinStems writes the stems of words with a separator between them.
func JoinStems(words []Word, separator string) string {
	if len(words) == 1 {
		return words[0].Stem
	}
	stems := make([]string, len(words))
	for i, w := range words {
		stems[i] = w.Stem
	}
	return strings.Join(stems, separator)
}

// Key is the form in which the vocabulary holds a wording.
func Key(wording string) string { return JoinStems(Split(wording), " ") }

// IsNumber reports whether the word begins with a digit.
func (w Word) IsNumber() bool { return w.Text[0] >= '0' && w.Text[0] <= '9' }

// SameText reports whether two words are spelled alike.
func (w Word) SameText(other Word) bool { return w.Text == other.Text }

// SameStem reports whether two words differ at most in number.
func (w Word) SameStem(other Word) bool { return w.Stem == other.Stem }

// Index returns where want stands in words as a whole, or -1.
func Index(words, want []Word, same func(a, b Word) bool) int {
	for i := 0; len(want) > 0 && i+len(want) <= len(words); i++ {
		if slices.EqualFunc(words[i:i+len(want)], want, same) {
			return i
		}
	}
	return -1
}

// HasLetters reports whether a text holds any letter.
func HasLetters(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

// Inflects reports whether two words are forms of one, as "collapses" and "collapsing" are.
// A past form is not one of them, since "Archived" is a place and "Archive" an action.
func (w Word) Inflects(other Word) bool {
	if len(w.Stem) < 4 || len(other.Stem) < 4 || w.Stem[:4] != other.Stem[:4] {
		return false
	}
	root := func(stem string) string {
		for _, ending := range []string{"ing", "able", "e"} {
			if cut, ok := strings.CutSuffix(stem, ending); ok && len(cut) >= 4 {
				return cut
			}
		}
		return stem
	}
	return root(w.Stem) == root(other.Stem)
}

// JoinTexts writes words with spaces between them.
func JoinTexts(words []Word) string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = w.Text
	}
	return strings.Join(texts, " ")
}
