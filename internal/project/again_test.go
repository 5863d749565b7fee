package project

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/result"
)

func writeFile(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func inEmptyFolder(t *testing.T) *Project {
	t.Chdir(t.TempDir())
	p := Open("")
	p.BaseURL, p.Out = "http://app.test", "."
	return p
}

// chosen returns the titles of a selection's tests, or its error.
func chosen(p *Project, s Selection) string {
	b, err := p.Choose(s)
	if err != nil {
		return "error: " + err.Error()
	}
	var titles []string
	for _, test := range b.Tests {
		titles = append(titles, test.Title)
	}
	return strings.Join(titles, ", ")
}

func fits(got, want string) bool {
	part, isError := strings.CutPrefix(want, "error: ")
	return got == want || isError && strings.HasPrefix(got, "error: ") && strings.Contains(got, part)
}

func TestALinePicksItsTest(t *testing.T) {
	p := inEmptyFolder(t)
	writeFile(t, "a.md", "# Shop\n## One\n- Click A\n### Expected\n- Expect B to be visible\n## Steps: Pay\n- Click Pay\n## Rows\n- Click ${x}\n\n| x |\n| - |\n| p |\n| q |\n")
	writeFile(t, "b.feature", "Feature: F\n@t\nScenario: S\nWhen I click A\n# of the next\nScenario Outline: O\nWhen I click <x>\nExamples:\n| x |\n| p |\n| q |\n")
	for paths, want := range map[string]string{
		"a.md:2": "One", "a.md:5:3": "One", "a.md:9": "Rows (p), Rows (q)", "a.md:14": "Rows (q)", "a.md:3 ./a.md:13": "One, Rows (p)", "a.md:3 a.md": "One, Rows (p), Rows (q)",
		"a.md:0": "error: no test at line 0", "a.md:1": `error: nearest is "One"`, "a.md:7": "error: no test at line 7", "a.md:99": "error: no test at line 99", ".:3": "error: not a file",
		"b.feature:2": "S", "b.feature:4 a.md:3": "S, One", "b.feature:5": "error: no test at line 5", "b.feature:7": "O (p), O (q)", "b.feature:11": "O (q)",
	} {
		if got := chosen(p, Selection{Paths: strings.Fields(paths)}); !fits(got, want) {
			t.Errorf("%s: got %s, want %s", paths, got, want)
		}
	}
	b, _ := p.Choose(Selection{Paths: []string{"a.md:3"}})
	writeFile(t, "a.md", "## New\n- Click A\n- Click B\n## One\n- Click A\n")
	if got := chosen(p, b.Selection); got != "One" {
		t.Errorf("after its lines have moved, the test is %s", got)
	}
	for written, want := range map[string]string{`C:\t\a.md:12`: `C:\t\a.md 12`, `C:\t\a.md`: `C:\t\a.md -1`, `C:12.md`: `C:12.md -1`} {
		if path, line := SplitLine(written); fmt.Sprint(path, " ", line) != want {
			t.Errorf("%s: got %s, %d", written, path, line)
		}
	}
}

func TestAFailedTestIsOwedUntilItPasses(t *testing.T) {
	tests := func(titles ...string) (text string) {
		for _, title := range titles {
			text += "## " + title + "\n- Click Save\n"
		}
		return text
	}
	var p *Project
	// run stands for a run in which only these titles pass. With none, it is killed before any has ended.
	run := func(t *testing.T, s Selection, passing ...string) {
		b, err := p.Choose(s)
		if err == nil {
			err = p.listAsFailing(b)
		}
		if err != nil {
			t.Fatal(err)
		}
		b.ended = map[int]result.Outcome{}
		for id, test := range b.Tests {
			status := map[bool]result.Status{true: result.Passed, false: result.Failed}[slices.Contains(passing, test.Title)]
			b.ended[id] = result.Outcome{Tries: []result.Try{{Test: &result.Test{Status: status}}}}
		}
		if len(passing) > 0 && p.unlistPassed(b) != nil {
			t.Fatal("the list was not written")
		}
	}
	only := func(path string) Selection { return Selection{Paths: []string{path}} }
	// In each case A and C have passed, and B has failed.
	for name, c := range map[string]struct {
		then func(*testing.T)
		want string
	}{
		"as it was":            {func(*testing.T) {}, "B"},
		"once it has passed":   {func(t *testing.T) { run(t, Selection{LastFailed: true}, "B") }, "error: every test that has run has passed"},
		"with no earlier run":  {func(*testing.T) { p.Out = "elsewhere" }, "error: no earlier run"},
		"after a subset":       {func(t *testing.T) { run(t, only("a.md:1"), "A"); run(t, only("c.md"), "C") }, "B"},
		"after a killed run":   {func(t *testing.T) { run(t, only("c.md")) }, "B, C"},
		"renamed":              {func(t *testing.T) { writeFile(t, "a.md", tests("A", "B2")) }, "A, B2"},
		"renamed, and passed":  {func(t *testing.T) { writeFile(t, "a.md", tests("A", "B2")); run(t, Selection{}, "A", "B2") }, "C"},
		"renamed, in a subset": {func(t *testing.T) { writeFile(t, "a.md", tests("A", "B2")); run(t, only("a.md:1"), "A") }, "A, B2"},
		"moved":                {func(t *testing.T) { writeFile(t, "a.md", tests("A")); writeFile(t, "c.md", tests("C", "B")) }, "B"},
		"in a renamed file":    {func(*testing.T) { _ = os.Rename("a.md", "d.md") }, "B"},
		"in a deleted file":    {func(t *testing.T) { _ = os.Remove("a.md"); run(t, only("c.md"), "C") }, "error: a.md had failed tests, and is gone"},
		"gone, after all ran":  {func(t *testing.T) { _ = os.Remove("a.md"); run(t, Selection{}, "C") }, "error: every test that has run has passed"},
		"skipped":              {func(t *testing.T) { writeFile(t, "a.md", "## B\nSkip: later\n\n- Click Save\n") }, "error: is skipped"},
		"with no After all":    {func(t *testing.T) { writeFile(t, "a.md", tests("B", "After all")); run(t, only("a.md"), "B") }, "B"},
		"in a damaged list":    {func(t *testing.T) { writeFile(t, "failing.json", "{") }, "error: damaged"},
	} {
		t.Run(name, func(t *testing.T) {
			p = inEmptyFolder(t)
			writeFile(t, "a.md", tests("A", "B"))
			writeFile(t, "c.md", tests("C"))
			run(t, Selection{}, "A", "C")
			if c.then(t); !fits(chosen(p, Selection{LastFailed: true}), c.want) {
				t.Errorf("got %s, want %s", chosen(p, Selection{LastFailed: true}), c.want)
			}
		})
	}
}
