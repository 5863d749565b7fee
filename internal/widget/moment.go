package widget

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Moment is a date, a time of day, or both.
type Moment struct {
	time.Time
	HasDate, HasClock bool
}

var ordinalEnding = regexp.MustCompile(`(?i)(\d)(st|nd|rd|th)\b`)

// Moments returns each date or time that a text may stand for. Of "03/09/2031" there are two, the month-first one first.
func Moments(text string) (all []Moment) {
	text = strings.Join(strings.Fields(strings.ToUpper(ordinalEnding.ReplaceAllString(strings.ReplaceAll(text, ",", " "), "$1"))), " ")
	if len(text) > len("Wednesday September 30 2031 10:30:00 AM") || !strings.ContainsAny(text, "0123456789") {
		return nil
	}
	dates := []string{"", "2006-1-2", "2006/1/2", "1/2/2006", "2/1/2006", "1/2/06", "2/1/06", "2.1.2006", "2-1-2006", "1-2-2006", "2 Jan 2006", "Jan 2 2006", "2 January 2006", "January 2 2006", "2-Jan-2006"}
	for _, weekday := range []string{"", "Mon ", "Monday "} {
		for _, date := range dates {
			for _, clock := range []string{"", " 15:04", " 15:04:05", " 3:04 PM", " 3:04:05 PM", " 3:04PM", " 3 PM", " 3PM", "T15:04"} {
				at, err := time.Parse(strings.TrimSpace(weekday+date+clock), text)
				if m := (Moment{at, date != "", clock != ""}); err == nil && date+clock != "" && !slices.Contains(all, m) {
					all = append(all, m)
				}
			}
		}
	}
	return all
}

// monthNamed returns the month of an English name or its short form, or 0.
func monthNamed(word string) time.Month {
	for month := time.January; month <= time.December && len(word) >= 3; month++ {
		if strings.HasPrefix(strings.ToLower(month.String()), strings.ToLower(word)) {
			return month
		}
	}
	return 0
}

var (
	clockText = regexp.MustCompile(`(?i)\b(\d{1,2}) ?: ?(\d\d)(?: ?: ?(\d\d))? ?(?:([ap])\.?m\b)?`)
	datePiece = regexp.MustCompile(`\d+|\pL+`)
)

// order is the sequence of the year, the month and the day in a page's dates, as in "dmy". It is "" if that is not known.
type order string

var formatHint = regexp.MustCompile(`(?i)\b(y{2,4}|m{1,4}|d{1,2})([-/. ]+)(m{1,4}|d{1,2})([-/., ]+)(y{2,4}|d{1,2})\b`)

// orderOf reads the order from a hint such as "DD/MM/YYYY", or from a date that can be read in only one way.
func orderOf(texts ...string) order {
	for _, text := range texts {
		if hint := formatHint.FindStringSubmatch(strings.ToLower(text)); hint != nil {
			return order(hint[1][:1] + hint[3][:1] + hint[5][:1])
		}
		pieces := datePiece.FindAllString(text, 3)
		if len(pieces) < 3 || !isNumber(pieces[0]) || !isNumber(pieces[1]) || len(pieces[2]) != 4 {
			continue
		}
		if a, b := integer(pieces[0]), integer(pieces[1]); a > 12 {
			return "dmy"
		} else if b > 12 {
			return "mdy"
		}
	}
	return ""
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func integer(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

// tells reports whether a text gives these moments and no others, in whatever form.
func tells(text string, moments []Moment, o order) bool {
	clocks := clockText.FindAllStringSubmatch(text, -1)
	var pieces []string
	for _, piece := range datePiece.FindAllString(clockText.ReplaceAllString(text, " "), -1) {
		if isNumber(piece) || monthNamed(piece) != 0 {
			pieces = append(pieces, piece)
		}
	}
	for i, m := range moments {
		if m.HasClock && (len(clocks) != len(moments) || !tellsClock(clocks[i], m)) {
			return false
		}
	}
	if !moments[0].HasDate {
		return true
	}
	if len(moments) == 1 {
		return tellsDate(pieces, moments[0], o)
	}
	// A range may name what its ends share only once, as "Mar 10 – 14, 2031" does.
	for cut := 1; cut < len(pieces); cut++ {
		from, to := moments[0], moments[1]
		isDay := func(pieces []string, m Moment) bool {
			return from.Month() == to.Month() && len(pieces) > 0 && integer(pieces[0]) == m.Day() && (len(pieces) == 1 || len(pieces) == 2 && integer(pieces[1]) == m.Year())
		}
		if a, b := tellsDate(pieces[:cut], from, o), tellsDate(pieces[cut:], to, o); a && (b || isDay(pieces[cut:], to)) || b && isDay(pieces[:cut], from) {
			return true
		}
	}
	return false
}

func tellsClock(found []string, m Moment) bool {
	hour := integer(found[1])
	if half := strings.ToLower(found[4]); half != "" {
		hour = hour%12 + map[string]int{"p": 12}[half]
	}
	return hour == m.Hour() && integer(found[2]) == m.Minute() && (m.Second() == 0 || integer(found[3]) == m.Second())
}

// tellsDate allows a date to leave its year out.
func tellsDate(pieces []string, m Moment, known order) bool {
	orders := []order{known, "ymd"}
	if known == "" || slices.ContainsFunc(pieces, func(piece string) bool { return !isNumber(piece) }) {
		orders = []order{"mdy", "dmy", "ymd"}
	}
	return slices.ContainsFunc(orders, func(o order) bool {
		if len(pieces) == 2 {
			o = order(strings.ReplaceAll(string(o), "y", ""))
		}
		return slices.EqualFunc(pieces, []byte(o), func(piece string, unit byte) bool {
			switch unit {
			case 'y':
				return integer(piece) == m.Year() || len(piece) == 2 && integer(piece) == m.Year()%100
			case 'm':
				return integer(piece) == int(m.Month()) || monthNamed(piece) == m.Month()
			}
			return integer(piece) == m.Day()
		})
	})
}

// written returns a moment in the form of a hint such as "DD/MM/YYYY", or "" if the text is no such hint.
func (m Moment) written(hint string) string {
	parts := formatHint.FindStringSubmatch(strings.ToLower(hint))
	if parts == nil || m.HasClock {
		return ""
	}
	layouts := map[string]string{"yyyy": "2006", "yy": "06", "mmmm": "January", "mmm": "Jan", "mm": "01", "m": "1", "dd": "02", "d": "2"}
	return m.Format(layouts[parts[1]] + parts[2] + layouts[parts[3]] + parts[4] + layouts[parts[5]])
}
