package act

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lexicon"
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
	numeral = regexp.MustCompile(`^\W*\d[\d.,' ]*\W*$`)
	figures = regexp.MustCompile(`\d+`)
)

// longestCountryCode is how many digits a phone field may put before a number.
const longestCountryCode = 3

// isFormOf reports whether a field that holds held has taken the typed text. The page may add punctuation, a prefix or
// a unit, and change the case or the form of a number or a date. It may not drop any of it, or keep what it held.
func isFormOf(held, typed, heldBefore string) bool {
	got, want := bare(held), bare(typed)
	if want == "" {
		return strings.Contains(dom.Normalize(held), dom.Normalize(typed))
	}
	if numeral.MatchString(typed) && !lexicon.HasLetters(typed) {
		a, errA := dom.NewText(held).Number("")
		b, errB := dom.NewText(typed).Number("")
		digits := strings.Join(figures.FindAllString(held, -1), "")
		isPhone := len(want) > 2*longestCountryCode && len(digits) <= len(want)+longestCountryCode && strings.HasSuffix(digits, strings.TrimPrefix(want, "0"))
		masked := strings.ContainsAny(held, "•*●") && len([]rune(held)) >= len(want)
		return errA == nil && errB == nil && a == b || digits == want && (errA != nil || errB != nil || a*b >= 0) || isPhone || masked
	}
	kept := bare(heldBefore) != "" && !strings.Contains(want, bare(heldBefore)) && (got == bare(heldBefore)+want || got == want+bare(heldBefore))
	return strings.Contains(got, want) && !kept || isSameDate(held, typed) || isSameTime(held, typed)
}

// isSameDate reports whether a text has the day, the month and the year of a date, in whatever order and form.
func isSameDate(held, typed string) bool {
	date, err := time.Parse(time.DateOnly, typed[:min(len(typed), len(time.DateOnly))])
	if err != nil {
		return false
	}
	var numbers []int
	for _, figure := range figures.FindAllString(held, -1) {
		number, _ := strconv.Atoi(figure)
		numbers = append(numbers, number)
	}
	take := func(number int) bool {
		at := slices.Index(numbers, number)
		if at >= 0 {
			numbers = slices.Delete(numbers, at, at+1)
		}
		return at >= 0
	}
	named := strings.Contains(strings.ToLower(held), strings.ToLower(date.Month().String()[:3]))
	return (take(date.Year()) || take(date.Year()%100)) && take(date.Day()) && (named || take(int(date.Month())))
}

func isSameTime(held, typed string) bool {
	clock, err := time.Parse("15:04", typed)
	return err == nil && strings.TrimPrefix(bare(held), "0") == bare(clock.Format("3:04pm"))
}

// isCleared reports whether a field holds nothing, or only what it puts there itself: a zero, or the blanks of a mask.
func isCleared(held, before string) bool {
	rest := bare(held)
	return strings.Trim(rest, "0") == "" || strings.Trim(rest, "dmyh") == "" && held != before || held != before && strings.HasPrefix(held, "+") && len(rest) <= longestCountryCode
}
