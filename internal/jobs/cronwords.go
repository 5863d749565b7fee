package jobs

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/lexicon"
)

// maxTimesListed is the most times of day that are named one by one.
const maxTimesListed = 4

// DescribeSchedule says a schedule in words, as in "Weekdays at 07:30 Europe/Lisbon".
func DescribeSchedule(schedule string) string {
	if schedule == "" {
		return "Only when started"
	}
	parsed, err := parseSchedule(schedule)
	if err != nil {
		return schedule
	}
	minutes, hours, zone := members(parsed.Minute, 0, 59), members(parsed.Hour, 0, 23), parsed.zone.String()
	days := describeDays(parsed)
	if len(minutes)*len(hours) <= maxTimesListed {
		var times []string
		for _, hour := range hours {
			for _, minute := range minutes {
				times = append(times, fmt.Sprintf("%02d:%02d", hour, minute))
			}
		}
		return lexicon.Capitalise(days) + " at " + inWords(times) + " " + zone
	}
	text := describeTimes(minutes, hours)
	if days != everyDay {
		text += ", " + days
	}
	// Some zones are not a whole number of hours apart, so even a minute needs its zone.
	if len(hours) < 24 || days != everyDay || evenStep(minutes, 60) == 0 || zone != "UTC" {
		text += " (" + zone + ")"
	}
	return text
}

func describeTimes(minutes, hours []int) string {
	minuteStep, hourStep := evenStep(minutes, 60), evenStep(hours, 24)
	from, to := hours[0], hours[len(hours)-1]
	past := " at minute " + inWords(spans(minutes, number))
	var text string
	switch {
	case len(minutes) == 1 && hourStep > 1:
		return fmt.Sprintf("Every %d hours from 00:%02d", hourStep, minutes[0])
	case minuteStep == 1:
		text = "Every minute"
	case minuteStep == 60:
		text = "Every hour"
	case minuteStep > 0:
		text = fmt.Sprintf("Every %d minutes", minuteStep)
	default:
		text = "Every hour" + past
	}
	switch {
	case len(hours) == 24:
		return text
	case len(hours) == to-from+1:
		return text + fmt.Sprintf(" from %02d:%02d to %02d:%02d", from, minutes[0], to, minutes[len(minutes)-1])
	}
	return "In hours " + inWords(spans(hours, number)) + past
}

const everyDay = "every day"

func describeDays(s schedule) string {
	dates, weekdays, months := members(s.Dom, 1, 31), members(s.Dow, 0, 6), members(s.Month, 1, 12)
	named := inWords(spans(weekdays, func(day int) string { return time.Weekday(day).String() + "s" }))
	if slices.Equal(weekdays, []int{1, 2, 3, 4, 5}) {
		named = "weekdays"
	}
	dated := "on day " + inWords(spans(dates, number)) + " of the month"
	// Where both fields are narrowed, cron takes a day that fits either. The library's top bit marks a bare wildcard.
	either := (s.Dom|s.Dow)>>63 == 0
	text := dated + " and " + named
	switch anyDate, anyWeekday := len(dates) == 31, len(weekdays) == 7; {
	case anyDate && anyWeekday, either && (anyDate || anyWeekday):
		text = everyDay
	case anyDate:
		text = named
	case anyWeekday:
		text = dated
	}
	if len(months) < 12 {
		text += " in " + inWords(spans(months, func(month int) string { return time.Month(month).String() }))
	}
	return text
}

func members(bits uint64, first, last int) (values []int) {
	for value := first; value <= last; value++ {
		if bits>>value&1 == 1 {
			values = append(values, value)
		}
	}
	return values
}

// evenStep returns the step by which values go round a cycle from 0, or 0 if they have none.
func evenStep(values []int, cycle int) int {
	for i, value := range values {
		if value*len(values) != i*cycle {
			return 0
		}
	}
	return cycle / len(values)
}

func number(n int) string { return fmt.Sprint(n) }

// spans names values, and three or more in a row by the first and the last.
func spans(values []int, name func(int) string) (parts []string) {
	for len(values) > 0 {
		length := 1
		for length < len(values) && values[length] == values[0]+length {
			length++
		}
		part := name(values[0])
		if length > 2 {
			part += " to " + name(values[length-1])
		} else {
			length = 1
		}
		parts, values = append(parts, part), values[length:]
	}
	return parts
}

func inWords(parts []string) string {
	if last := len(parts) - 1; last > 0 {
		return strings.Join(parts[:last], ", ") + " and " + parts[last]
	}
	return parts[0]
}
