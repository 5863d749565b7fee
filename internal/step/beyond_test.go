package step

import (
	"strings"
	"testing"
	"time"
)

func TestStepsThatCouldNotFailAreRefused(t *testing.T) {
	for line, want := range map[string]string{
		`If "Sale" is visible, click One, otherwise click Two`: "otherwise", `If "Sale" is visible, click "Pay, otherwise wait"`: "",
		`If "Sale" is visible, expect "Half price" to be visible`: "can't be made optional",
		`Expect the cookie "who" not to exist`:                    "on the page", `Expect the "who" cookie to be gone`: "on the page", `Expect the cookie banner to be gone`: "",
		`Expect the response header "Set-Cookie" not to exist`: "on the page", `Expect "id" in the response to be absent`: "",
		`Expect a POST to /pay not to have been sent twice`: "any other number", `Set the clock to "2031-02-30 10:00"`: "day is out of range",
	} {
		if _, err := Parse(line); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", line, err)
		}
	}
}

func TestAValueInARequestStaysOneValue(t *testing.T) {
	for written, want := range map[string]string{
		`{"a": "${v}", "b": ${n}, "c": "\"${n}"}`: `{"a": "x\", y+z", "b": 7, "c": "\"7"}`,
		`a=${v}&b=${n}`: `a=x",%20y%2Bz&b=7`, `/find/${n}?q=${v}`: `/find/7?q=x",%20y%2Bz`, `${v}`: `x", y+z`,
	} {
		got := expandAsData(written, strings.NewReplacer("${v}", `x", y+z`, "${n}", "7").Replace)
		if got != want {
			t.Errorf("%s: got %s", written, got)
		}
	}
}

func TestDays(t *testing.T) {
	for name, want := range map[string]string{
		"today": "2031-01-31", "today + 1 month": "2031-02-28", "yesterday as D MMM YY": "30 Jan 31", "today as Do MMMM": "", "today + 2 fortnights": "",
	} {
		if got, _ := Day(name, time.Date(2031, 1, 31, 10, 0, 0, 0, time.UTC)); got != want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
