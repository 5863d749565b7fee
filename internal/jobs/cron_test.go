package jobs

import (
	"strings"
	"testing"
	"time"
)

// turns returns a schedule's next turns in UTC, each found from the one before as a worker does.
func turns(schedule, from, layout string, count int) string {
	now, list := must(time.Parse(time.DateTime, from)), []string{}
	for range count {
		next, err := NextRun(schedule, now)
		if err != nil {
			return err.Error()
		}
		now, list = next.Time, append(list, next.Format(layout))
	}
	return strings.Join(list, ", ")
}

func TestAChangeOfTheClocksNeitherDropsNorDoublesATurn(t *testing.T) {
	for _, c := range []struct{ schedule, from, want string }{
		{"30 2 * * * America/New_York", "2027-03-13 00:00:00", "13 07:30, 14 07:00, 15 06:30"},
		{"0,30 2,3 * * * America/New_York", "2027-03-14 00:00:00", "14 07:00, 14 07:30, 15 06:00"},
		{"30 1 * * * America/New_York", "2027-11-06 00:00:00", "06 05:30, 07 05:30, 08 06:30"},
		{"30 1 * * * America/New_York", "2027-11-07 06:10:00", "08 06:30, 09 06:30, 10 06:30"},
		{"0 2 * * * America/New_York", "2027-11-06 00:00:00", "06 06:00, 07 07:00, 08 07:00"},
		{"30 2 * * * Europe/Berlin", "2027-10-30 00:00:00", "30 00:30, 31 00:30, 01 01:30"},
		{"0 0 * * * America/Havana", "2027-03-13 00:00:00", "13 05:00, 14 05:00, 15 04:00"},
		{"15 2 * * * Australia/Lord_Howe", "2027-10-01 00:00:00", "01 15:45, 02 15:30, 03 15:15"},
		{"30 * * * * America/New_York", "2027-11-07 05:00:00", "07 05:30, 07 06:30, 07 07:30"},
		{"30 * * * * America/New_York", "2027-03-14 06:00:00", "14 06:30, 14 07:30, 14 08:30"},
		{"0 9 31 12 * America/New_York", "2039-01-01 00:00:00", "31 14:00, 31 14:00, 31 14:00"},
	} {
		if got := turns(c.schedule, c.from, "02 15:04", 3); got != c.want {
			t.Errorf("%s from %s: got %s, want %s", c.schedule, c.from, got, c.want)
		}
	}
}

func TestSundayIsAlsoTheSeventhDay(t *testing.T) {
	for weekdays, want := range map[string]string{
		"7": "Sun, Sun, Sun", "6,7": "Sat, Sun, Sat", "MON-SUN": "Fri, Sat, Sun", "6-7": "Sat, Sun, Sat", "0-7": "Fri, Sat, Sun",
		"1-7/3": "Sun, Mon, Thu", "2-7/2": "Sat, Tue, Thu", "sun-sun": "Sun, Sun, Sun", "*/7": "Sun, Sun, Sun", "1/2": "Fri, Mon, Wed",
		"8": "is not a schedule", "8-7": "is not a schedule", "1-7/0": "is not a schedule", "may-sun": "is not a schedule",
	} {
		if got := turns("0 9 * * "+weekdays, "2031-07-04 00:00:00", "Mon", 3); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", weekdays, got, want)
		}
	}
}

func TestATimeZoneIsFoundInAnyLetterCase(t *testing.T) {
	for _, name := range []string{"Europe/Lisbon", "America/New_York", "America/Port-au-Prince", "Africa/Dar_es_Salaam", "Antarctica/McMurdo", "US/Eastern", "Etc/GMT+5", "UTC", "EST5EDT"} {
		for _, written := range []string{strings.ToLower(name), strings.ToUpper(name)} {
			if zone, err := findZone(written); err != nil || !strings.EqualFold(zone.String(), name) {
				t.Errorf("%s: got %v, %v", written, zone, err)
			}
		}
	}
	for _, name := range []string{"Local", "local", "Europe/Lisboa"} {
		if got := turns("0 9 * * * "+name, "2031-07-04 00:00:00", "Mon", 1); !strings.Contains(got, "is not a time zone") {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestSchedulesInWords(t *testing.T) {
	for schedule, want := range map[string]string{
		"* * * * *": "Every minute", "*/15 * * * *": "Every 15 minutes", "0 * * * *": "Every hour", "*/25 * * * *": "Every hour at minute 0, 25 and 50 (UTC)",
		"0 * * * * Asia/Kolkata":         "Every hour (Asia/Kolkata)",
		"30 7 * * mon-fri europe/lisbon": "Weekdays at 07:30 Europe/Lisbon", "0 6,18 * * *": "Every day at 06:00 and 18:00 UTC",
		"0 6 * * sat,7": "Sundays and Saturdays at 06:00 UTC", "5 */2 * * *": "Every 2 hours from 00:05 (UTC)",
		"*/30 9-17 * * 1-5": "Every 30 minutes from 09:00 to 17:30, weekdays (UTC)", "0 */5 * * *": "In hours 0, 5, 10, 15 and 20 at minute 0 (UTC)",
		"0 0 1,15 6-8 *": "On day 1 and 15 of the month in June to August at 00:00 UTC", "0 0 1 * mon": "On day 1 of the month and Mondays at 00:00 UTC",
		"0 0 1-31 * mon": "Every day at 00:00 UTC", ", * * * *": ", * * * *",
	} {
		if got := DescribeSchedule(schedule); got != want {
			t.Errorf("%s: got %q", schedule, got)
		}
	}
}
