package editor

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/step"
)

func TestEveryVerbHasAnAction(t *testing.T) {
	// The first two are other words for Select. The others need a file, a heading or any number of values, which rows do not have.
	left := []step.Verb{step.Choose, step.Pick, step.Attach, step.Run, step.SelectPath, step.AssertPicture}
	verbs := regexp.MustCompile("(?m)`([a-z-]+)` \\|$").FindAllStringSubmatch(step.Reference(), -1)
	if len(verbs) < 50 {
		t.Fatalf("only %d verbs were found", len(verbs))
	}
	for _, found := range verbs {
		verb := step.Verb(found[1])
		if verb != "action" && !slices.Contains(left, verb) && !slices.ContainsFunc(Actions(), func(a Action) bool { return a.verb == verb }) {
			t.Errorf("no action for %s", verb)
		}
	}
}

func TestEveryActionSurvivesTheTripThroughText(t *testing.T) {
	byHint := map[string]string{
		"/path, address or link": "/cart", "2 seconds": "2 seconds", "Enter, or Control+A": "Enter", "top or bottom": "top", "Name": "total",
		"new, first or previous": "new", "3, or at least 3": "3", "greater than 3": "greater than 3", "GET or DELETE": "GET", "POST or PUT": "POST",
		"/path or address": "/api", "JSON": `{"n": 1}`, "/api/*": "/api/*", "/ads/*": "/ads/*", "500": "500", "Attribute": "title", "ascending or descending": "descending",
		"Email address": "bo@example.test", "2031-03-09 10:00": "2031-03-09 10:00", "2 hours": "2 hours", "38.72, -9.14": "38.72, -9.14", "390x844": "390x844", "red, green or grey": "red",
		"Text": `say "hi" \ ${unique}`, "A step in plain English": "Click Save, then press Enter",
	}
	for _, a := range Actions() {
		row := Row{Action: a.Name}
		for i, hint := range a.Hints {
			if row.Fields[i] = byHint[hint]; hint != "" && row.Fields[i] == "" {
				row.Fields[i] = "Quantity"
			}
		}
		text, mistakes := Text([]Row{row})
		_, more := Reader{}.Read("Test", text)
		if back := Rows(text); mistakes != nil || more != nil || back[0].Action != a.Name || back[0].Fields != row.Fields {
			t.Errorf("%s: %q came back as %+v, with %v %v", a.Name, text, back, mistakes, more)
		}
	}
}

func TestAValueKeepsItsBackslash(t *testing.T) {
	row := Rows(`Type "a\*b\_c" into Notes`)[0]
	row.Text = ""
	text, _ := Text([]Row{row})
	if tests, _ := (Reader{}).Read("Test", text); len(tests) != 1 || tests[0].Steps[0].Value != `a\*b\_c` || Rows(text)[0].Fields != row.Fields {
		t.Errorf("got %q", text)
	}
}

func TestRowsLoseNothing(t *testing.T) {
	for _, line := range []string{"Click Save (as: Keep it)", "Expect Notes not to be empty", `Type "a\nb" into Notes`, "Clik Save"} {
		if rows := Rows(line); rows[0].Action != Sentence || rows[0].Fields[0] != line {
			t.Errorf("%s became %+v", line, rows)
		}
	}
	for _, text := range []string{"## One\n1. Click Save", "A remark.\n1. Click Save", "---\ndevice: phone\n---\nClick Save"} {
		if rows := Rows(text); rows != nil {
			t.Errorf("%q became %+v", text, rows)
		}
	}
}

func TestStepsReachNeitherFilesNorTheEnvironment(t *testing.T) {
	t.Setenv("EDITOR_TEST", "value")
	for _, text := range []string{`Attach "editor_test.go" to File`, `Mock /a with "editor_test.go"`, "Type ${EDITOR_TEST} into Name", "---\nlogin: a.md\n---\nClick Save", strings.Repeat("Click Save\n", MaxSteps+1)} {
		if _, mistakes := (Reader{}).Read("Test", text); mistakes == nil {
			t.Errorf("%.40q was accepted", text)
		}
	}
}

func TestImportAndExport(t *testing.T) {
	const plain = "---\nurl: http://localhost:3000\n---\n# Sign in\n\n1. Go to /\n2. Click Save\n"
	const full = "---\nurl: http://localhost:3000\nlocale: de\n---\n# Shop\n\nA remark.\n\n## One\n\n1. Go to /\n"
	for text, want := range map[string]File{
		plain: {"Sign in", "http://localhost:3000", "1. Go to /\n2. Click Save\n"},
		full:  {"Shop", "http://localhost:3000", strings.Replace(full, "url: http://localhost:3000\n", "", 1)},
	} {
		got, err := Import("a.md", []byte("\uFEFF"+strings.ReplaceAll(text, "\n", "\r\n")))
		if err != nil || got != want || Export(got) != text {
			t.Errorf("got %+v, %v and %q", got, err, Export(got))
		}
	}
}

func TestAFeatureIsImportedRunAndExportedAsGherkin(t *testing.T) {
	const text = "Feature: Shop\n  Scenario: Pay\n    When I press \"Pay\"\n"
	got, err := Import("a.feature", []byte(strings.ReplaceAll(text, "\n", "\r\n")))
	if err != nil || got != (File{Name: "Shop", Steps: text}) || Export(got) != text || Rows(text) != nil {
		t.Fatalf("got %+v, %v and %q", got, err, Export(got))
	}
	got.URL = "http://localhost:3000"
	if tests, mistakes := (Reader{}).Read("", Export(got)); len(tests) != 1 || tests[0].Title != "Pay" || tests[0].Steps[0].Place.Line != 3 {
		t.Errorf("got %+v, %+v", tests, mistakes)
	}
	if _, mistakes := (Reader{}).Read("", text+"    And I frobnicate\n"); len(mistakes) != 1 || mistakes[0].Line != 4 || mistakes[0].Marked != "I frobnicate" {
		t.Errorf("got %+v", mistakes)
	}
}

func TestAnAddressInCapitalsIsNotExportedTwice(t *testing.T) {
	got, err := Import("a.md", []byte("---\nURL: http://localhost:3000\n---\n1. Go to /\n"))
	if err != nil || got.URL == "" || strings.Count(Export(got), "localhost") != 1 {
		t.Errorf("got %+v, %v", got, err)
	}
}
