package step

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Times, spans, places and sizes, as steps write them. Each is checked when its file is read, and again once its variables have values.

const amountText = `(?:-?\d+(?:\.\d+)?|\$\{[^{}]+\})`

var (
	spanPart        = regexp.MustCompile(`(?i)(` + amountText + `|an?|` + strings.Join(numberWords, "|") + `) ?(seconds?|secs?|s|minutes?|mins?|hours?|h|days?|weeks?|months?|years?)\b`)
	spanText        = regexp.MustCompile(`^(?:` + spanPart.String() + `(?: and |,? |$))+$`)
	coordinatesText = regexp.MustCompile(`^(` + amountText + `) ?, ?(` + amountText + `)$`)
	sizeText        = regexp.MustCompile(`^(` + amountText + `) ?(?:x|×|by) ?(` + amountText + `)(?: ?px| pixels)?$`)
	dayVariable     = regexp.MustCompile(`^(today|tomorrow|yesterday)(?: ?([-+]) ?(\d{1,5}) ?(day|week|month|year)s?)?(?: as ((?:YY|[DM]|[^\pL])+))?$`)
	dayLayout       = regexp.MustCompile(`YYYY|YY|MMMM|MMM|MM|M|DD|D`)
)

// written takes the rest of a step, with or without quotes, if it has a form.
func written(form *regexp.Regexp) slot {
	return func(r reading, tokens []token, then next) bool {
		if r.Value = r.source(tokens); len(tokens) == 1 {
			r.Value = tokens[0].text
		}
		return form.MatchString(r.Value) && then(r, nil)
	}
}

// ParseMoment reads a date, with or without a time.
func ParseMoment(text string, zone *time.Location) (time.Time, error) {
	reason := "write it as in 2031-03-09 10:00"
	for _, layout := range []string{"2006-01-02 15:04", "2006-01-02 15:04:05", "2006-01-02T15:04", "2006-01-02T15:04:05", time.RFC3339, time.DateOnly} {
		moment, err := time.ParseInLocation(layout, strings.TrimSpace(text), zone)
		if wrong, ok := errors.AsType[*time.ParseError](err); ok && strings.Contains(wrong.Message, "out of range") {
			reason = "its" + strings.Replace(strings.TrimPrefix(wrong.Message, ":"), " out", " is out", 1)
		} else if err == nil && (moment.Year() < 1970 || moment.Year() > 2200) {
			reason = "its year must be from 1970 to 2200"
		} else if asWritten, _ := time.Parse(layout, strings.TrimSpace(text)); err == nil && moment.Hour() != asWritten.Hour() {
			reason = "the clocks of " + zone.String() + " skip that hour"
		} else if err == nil {
			return moment, nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is no time that a clock can show: %s", text, reason)
}

// AddSpan returns the moment after a span such as "1 hour and 30 minutes".
func AddSpan(from time.Time, span string) (time.Time, error) {
	moment := from
	for _, part := range spanPart.FindAllStringSubmatch(span, -1) {
		amount, err := strconv.ParseFloat(part[1], 64)
		if word := slices.Index(numberWords, strings.ToLower(part[1])); word >= 0 {
			amount = float64(word)
		} else if err != nil {
			amount = 1
		}
		unit := strings.ToLower(part[2])
		if amount > 1e6 || amount <= 0 {
			break
		}
		if length, fixed := map[string]time.Duration{"s": time.Second, "mi": time.Minute, "h": time.Hour}[cmp.Or(map[bool]string{true: "mi"}[strings.HasPrefix(unit, "mi")], unit[:1])]; fixed {
			moment = moment.Add(time.Duration(amount * float64(length)))
		} else if amount == math.Trunc(amount) {
			moment = addDays(moment, int(amount), strings.TrimSuffix(unit, "s"))
		} else {
			return from, fmt.Errorf("%q needs a whole number; say the rest in hours", part[0])
		}
	}
	if !spanText.MatchString(span) || !moment.After(from) || moment.Year() > 2200 {
		return from, fmt.Errorf("the clock can't be moved forward %s", span)
	}
	return moment, nil
}

// addDays goes by the calendar. A month after 31 January is the last day of February.
func addDays(from time.Time, count int, unit string) time.Time {
	if days := map[string]int{"day": 1, "week": 7}[unit]; days > 0 {
		return from.AddDate(0, 0, count*days)
	}
	moved := from.AddDate(0, count*map[string]int{"month": 1, "year": 12}[unit], 0)
	if moved.Day() != from.Day() {
		return moved.AddDate(0, 0, -moved.Day())
	}
	return moved
}

// Day gives the value of a variable such as ${today + 7 days}, and reports whether the name is one.
func Day(name string, now time.Time) (string, bool) {
	parts := dayVariable.FindStringSubmatch(name)
	if parts == nil {
		return "", false
	}
	day := now.AddDate(0, 0, map[string]int{"tomorrow": 1, "yesterday": -1}[parts[1]])
	if count, err := strconv.Atoi(parts[2] + parts[3]); err == nil {
		day = addDays(day, count, parts[4])
	}
	return dayLayout.ReplaceAllStringFunc(cmp.Or(parts[5], "YYYY-MM-DD"), func(mark string) string {
		return day.Format(map[string]string{"YYYY": "2006", "YY": "06", "MMMM": "January", "MMM": "Jan", "MM": "01", "M": "1", "DD": "02", "D": "2"}[mark])
	}), true
}

// IsBuiltIn says whether a variable has a value without anyone giving it one.
func IsBuiltIn(name string) bool { return name == "unique" || dayVariable.MatchString(name) }

// ParseCoordinates reads a latitude and a longitude.
func ParseCoordinates(text string) (latitude, longitude float64, err error) {
	if latitude, longitude, ok := pairIn(coordinatesText, text); ok && math.Abs(latitude) <= 90 && math.Abs(longitude) <= 180 {
		return latitude, longitude, nil
	}
	return 0, 0, fmt.Errorf("%q is no place: a latitude is from -90 to 90, and a longitude from -180 to 180", text)
}

// ParseSize reads a width and a height.
func ParseSize(text string) (width, height int, err error) {
	if across, down, ok := pairIn(sizeText, text); ok && min(across, down) >= 100 && max(across, down) <= 10_000 {
		return int(across), int(down), nil
	}
	return 0, 0, fmt.Errorf("%q is no size for a window: each side is from 100 to 10000 pixels", text)
}

func pairIn(form *regexp.Regexp, text string) (first, second float64, ok bool) {
	parts := form.FindStringSubmatch(text)
	if parts == nil {
		return 0, 0, false
	}
	first, firstErr := strconv.ParseFloat(parts[1], 64)
	second, secondErr := strconv.ParseFloat(parts[2], 64)
	return first, second, firstErr == nil && secondErr == nil
}

// measureFault says what is wrong with a step's time, place or size, unless a variable has yet to give it.
func measureFault(s Step) (err error) {
	switch {
	case len(Variables(s.Value)) > 0:
	case s.Verb == SetClock:
		_, err = ParseMoment(s.Value, time.UTC)
	case s.Verb == MoveClock:
		_, err = AddSpan(time.Unix(0, 0), s.Value)
	case s.Verb == SetLocation:
		_, _, err = ParseCoordinates(s.Value)
	case s.Verb == Resize:
		_, _, err = ParseSize(s.Value)
	}
	return err
}
