package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/result"
)

// keptByGitHub drops what the runner does: all but the first ten commands of each level.
func keptByGitHub(commands string) (kept string) {
	counts := map[string]int{}
	for line := range strings.Lines(commands) {
		level, _, _ := strings.Cut(line, " ")
		if counts[level]++; counts[level] <= 10 {
			kept += line
		}
	}
	return kept
}

func TestGitHubKeepsEachCauseAndACountOfTheRest(t *testing.T) {
	run := &result.Run{Missing: []result.Missing{{Name: "Lost", File: "shop.md"}}}
	add := func(name, cause string, test *result.Test) {
		o := outcome(test)
		o.Explanation = &result.Explanation{Test: name, StepFile: "shop.md", Group: cause}
		run.Outcomes = append(run.Outcomes, o)
	}
	healed := []result.Step{{Line: 7, Healed: &result.Healed{From: "Order", To: "Buy"}}}
	for i := range 12 {
		add(fmt.Sprint("Sign in ", i), "login", &result.Test{Status: result.Failed})
		add(fmt.Sprint("Shaky ", i), "", &result.Test{Status: result.Passed, Steps: healed})
	}
	add("Pay", "total", &result.Test{Status: result.Failed})

	commands := Annotations(run, "")
	if kept := keptByGitHub(commands); kept != commands || strings.Count(kept, "Healed step") != 1 {
		t.Errorf("GitHub would keep\n%s\nof\n%s", kept, commands)
	}
	for _, want := range []string{"title=Sign in 0 ", "title=Pay ", "title=No result%3A Lost", "4 more errors and 3 more warnings"} {
		if !strings.Contains(commands, want) {
			t.Errorf("there is no %q in\n%s", want, commands)
		}
	}
	if few := Annotations(&result.Run{Missing: run.Missing}, ""); strings.Contains(few, "::notice") {
		t.Errorf("nothing was left out of\n%s", few)
	}
}
