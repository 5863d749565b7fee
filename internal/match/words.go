package match

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/plainstep/plainstep/internal/dom"
)

// word is a lower-case word, and the same without its plural ending.
type word struct{ text, stem string }

// splitWords cuts text into words. Numbers keep their separators, "C++" its signs, and each ideograph is a word.
// Text that is all symbols is one word.
func splitWords(text string) []word {
	runes := []rune(strings.ToLower(dom.Normalize(text)))
	var words []word
	start := -1
	end := func(at int) {
		if start >= 0 {
			words = append(words, newWord(string(runes[start:at])))
		}
		start = -1
	}
	for i, c := range runes {
		switch {
		case c >= 0x2E80 && unicode.In(c, unicode.Han, unicode.Hiragana, unicode.Katakana):
			end(i)
			words = append(words, newWord(string(c)))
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
		return []word{{string(runes), string(runes)}}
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

func newWord(text string) word { return word{text, Singular(withoutAccents(text))} }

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

// identifierWords returns the words of an id, class or address.
func identifierWords(identifier string) []word {
	var words []word
	for text := range dom.IdentifierWords(identifier) {
		words = append(words, newWord(text))
	}
	return words
}

func joinStems(words []word, separator string) string {
	if len(words) == 1 {
		return words[0].stem
	}
	stems := make([]string, len(words))
	for i, w := range words {
		stems[i] = w.stem
	}
	return strings.Join(stems, separator)
}

// keyOf is the form in which the vocabulary holds a wording.
func keyOf(wording string) string { return joinStems(splitWords(wording), " ") }

func (w word) isNumber() bool { return w.text[0] >= '0' && w.text[0] <= '9' }

func (w word) sameText(other word) bool { return w.text == other.text }

func (w word) sameStem(other word) bool { return w.stem == other.stem }

// indexWords returns where want stands in words as a whole, or -1.
func indexWords(words, want []word, same func(a, b word) bool) int {
	for i := 0; len(want) > 0 && i+len(want) <= len(words); i++ {
		if slices.EqualFunc(words[i:i+len(want)], want, same) {
			return i
		}
	}
	return -1
}

func hasLetters(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }
