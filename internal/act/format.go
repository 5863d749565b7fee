package act

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/widget"
)

// bare keeps the letters and digits of a text, in lower case and without accents.
func bare(text string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			return unicode.ToLower(c)
		}
		return -1
	}, norm.NFD.String(text))
}

var (
	numeral    = regexp.MustCompile(`^\W*\d[\d.,' ]*\W*$`)
	fraction   = regexp.MustCompile(`[.,]\d{1,2}\W*$`)
	figures    = regexp.MustCompile(`\d+`)
	separators = regexp.MustCompile(`[\s_/-]+`)
)

// longestCountryCode is how many digits a phone field may put before a number.
const longestCountryCode = 3

// isFormOf reports whether a field that holds held has taken the typed text. The page may add punctuation, a prefix or
// a unit, and change the case or the form of a number or a date. It may not drop any of it, or keep what it held.
func isFormOf(held, typed, heldBefore string) bool {
	held, typed = dom.Normalize(held), dom.Normalize(typed)
	got, want := bare(held), bare(typed)
	switch {
	case held == typed || isSameMoment(held, typed):
		return true
	case want == "":
		return strings.Contains(held, typed)
	case !lexicon.HasLetters(typed):
		return isSameFigure(held, typed)
	}
	kept := bare(heldBefore) != "" && !strings.Contains(want, bare(heldBefore)) && (got == bare(heldBefore)+want || got == want+bare(heldBefore))
	if kept || strings.Count(got, want) != 1 {
		return false
	}
	// A code may be grouped in any way, and a title may become a slug. Other texts keep their spaces, signs and accents.
	isCode := figures.MatchString(typed) && !strings.ContainsAny(typed, "@.") && len(want) <= longestCode && !word.MatchString(typed)
	isSlug := held == strings.ToLower(held) && !strings.Contains(held, " ") && len(separators.FindAllString(held, -1)) >= strings.Count(typed, " ") && strings.Contains(typed, " ")
	return isCode || isSlug || isSubsequence(strings.ToLower(typed), strings.ToLower(held))
}

const longestCode = 34

var word = regexp.MustCompile(`\p{Ll}{4}`)

func isSubsequence(part, whole string) bool {
	for _, c := range part {
		_, rest, found := strings.Cut(whole, string(c))
		if whole = rest; !found {
			return false
		}
	}
	return true
}

// isSameFigure compares amounts by their value, and codes and phone numbers by their digits.
func isSameFigure(held, typed string) bool {
	digits, want := strings.Join(figures.FindAllString(held, -1), ""), bare(typed)
	if a, err := dom.NewText(held).Number(""); err == nil && numeral.MatchString(typed) {
		b, err := dom.NewText(typed).Number("")
		isCode := len(want) > longestCountryCode && want[0] == '0' && !fraction.MatchString(typed)
		if err == nil && (a == b && !isCode || fraction.MatchString(typed) || a*b < 0) {
			return a == b
		}
	}
	isPhone := len(want) > 2*longestCountryCode && strings.ContainsAny(held, "+(") && len(digits) <= len(want)+longestCountryCode && strings.HasSuffix(digits, strings.TrimPrefix(want, "0"))
	return digits == want || isPhone || strings.ContainsAny(held, "•*●") && len([]rune(held)) >= len(want)
}

func isSameMoment(held, typed string) bool {
	wanted := widget.Moments(typed)
	return len(wanted) > 0 && slices.ContainsFunc(widget.Moments(held), func(m widget.Moment) bool { return slices.Contains(wanted, m) })
}

// isCleared reports whether a field holds nothing, or only what it puts there itself: a zero, or the blanks of a mask.
func isCleared(held, before string) bool {
	rest := bare(held)
	return strings.Trim(rest, "0") == "" || strings.Trim(rest, "dmyh") == "" && held != before || held != before && strings.HasPrefix(held, "+") && len(rest) <= longestCountryCode
}
