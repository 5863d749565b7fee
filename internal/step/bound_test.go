package step

import (
	"strings"
	"testing"
)

func TestUnderstandingShowsTheTargetItsContainersAndTheValue(t *testing.T) {
	for sentence, want := range map[string]string{
		`Click the second Edit link in the row containing "Ana"`: `target #2 link ~"Edit"; where in row containing "Ana"`,
		`Type "Oslo" into City in the "Billing" section`:         `target ~"City"; where in section "Billing"; value "Oslo"`,
		`Click Sign in`:                                   `target ~"Sign in"`,
		`Drag "Milk" onto the Done column`:                `target "Milk"; onto column ~"Done"`,
		`Expect css=.total not to contain "0"`:            `target css selector ".total"; value "0"; negated yes`,
		`I should see "Ana" exactly twice`:                `target "Ana"; value "2"`,
		`Expect the matches to have at least 3 items`:     `target ~"matches"; value at least "3"`,
		`Click the close button in the top right corner`:  `target button ~"close"; where at the top right`,
		`Click the "Remove" button next to the last todo`: `target button "Remove"; where next to last ~"todo"`,
	} {
		steps, err := Parse(sentence)
		if err != nil {
			t.Fatalf("%s: %v", sentence, err)
		}
		var parts []string
		for _, part := range steps[0].Understanding() {
			parts = append(parts, part[0]+" "+part[1])
		}
		if got := strings.Join(parts, "; "); got != want {
			t.Errorf("%s:\n got %s\nwant %s", sentence, got, want)
		}
	}
}

func TestASentenceWithWordsLeftOverIsRefused(t *testing.T) {
	for _, sentence := range []string{
		`I should see "Ana" briefly`, `Click "Next" quickly`, `Expect "Ana" in 2 seconds to be visible`,
	} {
		if steps, err := Parse(sentence); err == nil {
			t.Errorf("%s was read as %+v", sentence, steps)
		}
	}
}
