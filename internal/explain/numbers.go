package explain

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	amount = regexp.MustCompile(`\d{1,3}(?:[,. \x{a0}\x{202f}']\d{3})+(?:[.,]\d{1,2})?\b|\d+(?:[.,]\d+)?`)
	minus  = regexp.MustCompile(`(?:^|[\s(\p{Sc}])[-−]\p{Sc}?$`)
	cents  = regexp.MustCompile(`[.,](\d{1,2})$`)
	digits = regexp.MustCompile(`\d+`)
	date   = regexp.MustCompile(`(?i)\b\d{1,4}[/.-]\d{1,2}[/.-]\d{1,4}\b|\b(?:` + strings.Join(months(), "|") + `)[a-z]*\.? \d|\d(?:st|nd|rd|th)? (?:` + strings.Join(months(), "|") + `)|\d:\d\d|\d ?[ap]m\b`)
	clock  = regexp.MustCompile(`(?i)\b(\d{1,2})((?::\d\d)?) ?pm\b`)
	scale  = regexp.MustCompile(`\d ?(%|[kKM]\b)`)
)

func months() []string {
	return []string{"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"}
}

// numbers returns the values in a text, sorted, however they are written: 1,500.00 and 1.500 are one amount,
// and 5 March 2026 and 2026-03-05 one day.
func numbers(text string) []float64 {
	var values []float64
	if date.MatchString(text) {
		text = clock.ReplaceAllStringFunc(text, func(found string) string {
			parts := clock.FindStringSubmatch(found)
			hour, _ := strconv.Atoi(parts[1])
			return strconv.Itoa(hour%12+12) + parts[2]
		})
		for _, name := range letter.FindAllString(strings.ToLower(text), -1) {
			if month := slices.IndexFunc(months(), func(short string) bool { return strings.HasPrefix(name, short) }); month >= 0 &&
				strings.HasPrefix(strings.ToLower(time.Month(month+1).String()), name) {
				values = append(values, float64(month+1))
			}
		}
		for _, found := range digits.FindAllString(text, -1) {
			// Minutes of 00 and a year's century are often left out.
			if n, _ := strconv.Atoi(found); n > 0 {
				values = append(values, float64(n%2000))
			}
		}
		return slices.Sorted(slices.Values(values))
	}
	for _, at := range amount.FindAllStringIndex(text, -1) {
		found, fraction := text[at[0]:at[1]], ""
		if end := cents.FindStringSubmatch(found); end != nil {
			found, fraction = strings.TrimSuffix(found, end[0]), "."+end[1]
		}
		value, _ := strconv.ParseFloat(strings.Join(digits.FindAllString(found, -1), "")+fraction, 64)
		if minus.MatchString(text[:at[0]]) {
			value = -value
		}
		values = append(values, value)
	}
	return slices.Sorted(slices.Values(values))
}

// respelled knows the ways of writing a number that change its digits or their groups: 25%, 1.5k, 555-0142.
func respelled(expected, actual string) bool {
	const phoneDigits = 7
	joined := func(text string) string { return strings.Join(digits.FindAllString(text, -1), "") }
	if len(joined(expected)) >= phoneDigits && joined(expected) == joined(actual) && !strings.ContainsAny(expected+actual, ".,") {
		return true
	}
	scaled := func(text string) []float64 {
		values := numbers(text)
		if unit := scale.FindStringSubmatch(text); unit != nil && len(values) == 1 {
			values[0] *= map[string]float64{"%": 0.01, "k": 1e3, "K": 1e3, "M": 1e6}[unit[1]]
		}
		return values
	}
	return slices.EqualFunc(scaled(expected), scaled(actual), func(a, b float64) bool { return math.Abs(a-b) < 1e-6 })
}
