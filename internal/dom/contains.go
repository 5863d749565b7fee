package dom

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// SeemsToContain reports whether the text has want only in a figure that is struck out, or only as the end of one
// block run on into the start of the next.
func (t Text) SeemsToContain(want string) bool {
	want = Normalize(want)
	if t.standing != "" && strings.ContainsAny(want, "0123456789") && t.Contains(want) && len(want) < len(t.screen) && indexWhole(t.standing, want, 0) < 0 {
		return !strings.Contains(want, " ")
	}
	// Accounts put a loss in brackets.
	if t.screen == "("+want+")" && strings.ContainsFunc(want, func(c rune) bool { return unicode.Is(unicode.Sc, c) }) {
		return true
	}
	straddles := false
	for at := indexWhole(t.screen, want, 0); at >= 0 && len(t.lines) == len(t.screen); at = indexWhole(t.screen, want, at+1) {
		end := at + len(want)
		if straddles = strings.Contains(t.lines[at:end], "\n") && at > 0 && t.lines[at-1] != '\n' && end < len(t.lines) && t.lines[end] == ' '; !straddles {
			break
		}
	}
	return straddles
}

// Count returns how often Contains would find want, with no overlap.
func (t Text) Count(want string) (most int) {
	if want = Normalize(want); want == "" {
		return 0
	}
	for _, text := range []string{t.screen, t.source} {
		count := 0
		for at := indexWhole(text, want, 0); at >= 0; at = indexWhole(text, want, at+len(want)) {
			count++
		}
		most = max(most, count)
	}
	return most
}

// Contains reports whether want stands in the text without cutting a word or a number.
func (t Text) Contains(want string) bool { return t.Index(want) >= 0 }

// Index returns where Contains first finds want, or -1. Nothing contains the empty text.
func (t Text) Index(want string) int {
	if want = Normalize(want); want == "" {
		return -1
	}
	at := indexWhole(t.screen, want, 0)
	if t.source != t.screen {
		if other := indexWhole(t.source, want, 0); other >= 0 && (at < 0 || other < at) {
			return min(other, len(t.screen))
		}
	}
	return at
}

func indexWhole(text, want string, from int) int {
	for {
		i := strings.Index(text[from:], want)
		if i < 0 {
			return -1
		}
		start, end := from+i, from+i+len(want)
		if !splitsWord(text, start) && !splitsWord(text, end) && !dropsSign(text, start) && !cutsCompound(text[max(0, start-8):start], want, text[end:]) {
			return start
		}
		from = start + 1
	}
}

// splitsWord reports whether a cut at this offset falls inside a word or a number such as 1,500.25.
func splitsWord(text string, at int) bool {
	before, beforeSize := utf8.DecodeLastRuneInString(text[:at])
	after, afterSize := utf8.DecodeRuneInString(text[at:])
	if isWordRune(before) && isWordRune(after) {
		return !unspaced(before) && !unspaced(after)
	}
	if unicode.IsDigit(before) && (after == '.' || after == ',') {
		next, _ := utf8.DecodeRuneInString(text[at+afterSize:])
		return unicode.IsDigit(next)
	}
	if unicode.IsDigit(after) && (before == '.' || before == ',') {
		previous, _ := utf8.DecodeLastRuneInString(text[:at-beforeSize])
		return unicode.IsDigit(previous)
	}
	return false
}

var (
	negatingPrefix = regexp.MustCompile(`(?i)\b(non|un|in|ex)-$`)
	thousandsGroup = regexp.MustCompile(`(^|[^\d.,])\d{1,3} $`)
	groupedAmount  = regexp.MustCompile(`^\d{3}(,\d\d\b| ?€)`)
	addressPart    = regexp.MustCompile(`\w[._+-]$`)
	furtherDomain  = regexp.MustCompile(`^[.-]\w`)
)

// cutsCompound reports whether a match is a part of what a person reads as one: "Non-compliant", "1 500,00 €", an email address.
func cutsCompound(before, want, after string) bool {
	return negatingPrefix.MatchString(before) || groupedAmount.MatchString(want) && thousandsGroup.MatchString(before) ||
		strings.Index(want, "@") > 0 && (addressPart.MatchString(before) || furtherDomain.MatchString(after))
}

// dropsSign reports whether a match starts just after the minus sign of a number, so that "5" is not found in "-5".
func dropsSign(text string, start int) bool {
	first, _ := utf8.DecodeRuneInString(text[start:])
	return (unicode.IsDigit(first) || unicode.Is(unicode.Sc, first)) && endsInSign.MatchString(text[max(0, start-10):start])
}

var endsInSign = regexp.MustCompile(`(?:^|[ (:\p{Sc}])[-–]\p{Sc}?$`)

func isWordRune(c rune) bool {
	return unicode.IsLetter(c) || unicode.IsDigit(c) || unicode.IsMark(c)
}

// unspaced reports whether the letter belongs to a script that does not set its words, or their endings, apart.
func unspaced(c rune) bool {
	return c >= 0xE00 && (c == 'ー' || unicode.In(c, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan))
}
