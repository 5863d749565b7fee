package jobs

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/plainstep/plainstep/internal/store"
)

// schedule is five cron fields, perhaps followed by a time zone; without one, it is in UTC.
type schedule struct {
	*cron.SpecSchedule
	zone *time.Location
	// elapsed says that it goes by time that passes, whatever the clocks do. As in Vixie's cron, a wildcard in the minute or the hour does.
	elapsed bool
}

func parseSchedule(text string) (schedule, error) {
	const cronFields = 5
	fields := strings.Fields(text)
	if len(fields) == cronFields {
		fields = append(fields, "UTC")
	}
	malformed := fmt.Errorf(`%q is not a schedule: give the minute, hour, day, month and weekday as cron does, and perhaps a time zone, as in "30 7 * * mon-fri Europe/Lisbon"`, text)
	if len(fields) != cronFields+1 {
		return schedule{}, malformed
	}
	fields[4] = withSundayAsZero(fields[4])
	times, err := cron.ParseStandard("TZ=UTC " + strings.Join(fields[:cronFields], " "))
	spec, _ := times.(*cron.SpecSchedule)
	// The library takes a field of nothing but commas.
	if err != nil || slices.Contains([]uint64{spec.Minute, spec.Hour, spec.Dom, spec.Month, spec.Dow}, 0) {
		return schedule{}, malformed
	}
	zone, err := findZone(fields[cronFields])
	return schedule{spec, zone, strings.ContainsAny(fields[0]+fields[1], "*?")}, err
}

// NextRun returns the first time after now at which a schedule is due. An empty schedule is never due.
func NextRun(text string, now time.Time) (store.Time, error) {
	if text == "" {
		return store.Time{}, nil
	}
	s, err := parseSchedule(text)
	if err != nil {
		return store.Time{}, err
	}
	var next time.Time
	if s.elapsed {
		s.Location = s.zone
		next = s.Next(now)
	} else {
		next = nextTimeOfDay(s.SpecSchedule, s.zone, now)
	}
	if next.IsZero() {
		return store.Time{}, fmt.Errorf("the schedule %q names a day that never comes", text)
	}
	return store.Time{Time: next.UTC()}, nil
}

// nextTimeOfDay gives each of the schedule's times one turn, also on a day when the clocks skip or repeat it.
// A reading of the zone's clocks is held as a time in UTC, which has no such days.
func nextTimeOfDay(inUTC cron.Schedule, zone *time.Location, now time.Time) time.Time {
	for reading := inUTC.Next(now.UTC().Add(offsetAt(now, zone))); !reading.IsZero(); reading = inUTC.Next(reading) {
		if due := firstReached(reading, zone); due.After(now) {
			return due
		}
	}
	return time.Time{}
}

// firstReached returns when the zone's clocks first show a reading, or jump past it.
func firstReached(reading time.Time, zone *time.Location) time.Time {
	dayBefore := reading.Add(-24 * time.Hour).In(zone)
	byOldOffset := reading.Add(-offsetAt(dayBefore, zone))
	_, change := dayBefore.ZoneBounds()
	if change.IsZero() || byOldOffset.Before(change) {
		return byOldOffset
	}
	if byNewOffset := reading.Add(-offsetAt(change, zone)); byNewOffset.After(change) {
		return byNewOffset
	}
	return change
}

func offsetAt(moment time.Time, zone *time.Location) time.Duration {
	_, seconds := moment.In(zone).Zone()
	return time.Duration(seconds) * time.Second
}

var rangeToSunday = regexp.MustCompile(`^(\w+)-(7|sun)(?:/([1-9]))?$`)

// withSundayAsZero rewrites the weekdays that take Sunday for the seventh day, which cron does and the library does not.
func withSundayAsZero(field string) string {
	names := []string{"sun", "mon", "tue", "wed", "thu", "fri", "sat"}
	items := strings.Split(strings.ToLower(field), ",")
	for i, item := range items {
		if item == "7" {
			items[i] = "0"
		}
		parts := rangeToSunday.FindStringSubmatch(item)
		if parts == nil {
			continue
		}
		first, err := strconv.Atoi(parts[1])
		if err != nil {
			first = slices.Index(names, parts[1])
		}
		// "sun-sun" is one day.
		if first < 0 || first > 7 || first == 0 && parts[2] == "sun" {
			continue
		}
		step, _ := strconv.Atoi(cmp.Or(parts[3], "1"))
		var days []string
		for day := first; day <= 7; day += step {
			days = append(days, strconv.Itoa(day%7))
		}
		items[i] = strings.Join(days, ",")
	}
	return strings.Join(items, ",")
}
