package widget

import (
	"unicode"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

func isLetter(c rune) bool { return unicode.IsLetter(c) }

func compareWords(numeric bool) func(a, b string) int {
	options := []collate.Option{collate.IgnoreCase}
	if numeric {
		options = append(options, collate.Numeric)
	}
	return collate.New(language.English, options...).CompareString
}
