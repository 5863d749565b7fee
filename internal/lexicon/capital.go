package lexicon

import (
	"strings"
	"unicode/utf8"
)

// Capitalise gives a text a capital first letter.
func Capitalise(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}
