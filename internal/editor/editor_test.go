package editor

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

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
	row := Rows("Type `a\\*b\\_c` into Notes")[0]
	row.Text = ""
	text, _ := Text([]Row{row})
	if tests, _ := (Reader{}).Read("Test", text); len(tests) != 1 || tests[0].Steps[0].Value != `a\*b\_c` || Rows(text)[0].Fields != row.Fields {
		t.Errorf("got %q", text)
	}
}

func TestARowRunsWithTheValueThatItShowsOrIsMarked(t *testing.T) {
	marks := rapid.SampledFrom([]string{"a", "n", " ", `\`, `\_`, `\*`, "_", "*", "**", "`", "``", `"`, "'", "“", "|", "<!--", "-->", "[a.test](http://a.test)", "<http://a.test>", "&amp;"})
	value := rapid.Map(rapid.SliceOfN(marks, 1, 6), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		row := Rows(`Type "x" into Notes`)[0]
		row.Text, row.Fields[slices.Index(row.Fields[:], "x")] = "", value.Draw(t, "value")
		text, mistakes := Text([]Row{row})
		tests, more := Reader{}.Read("Test", text)
		if mistakes != nil || more != nil {
			// Backticks can't hold every backtick, nor a backslash before a quote.
			if !regexp.MustCompile("`|\\\\['“]").MatchString(text) {
				t.Fatalf("%q is refused: %v %v", text, mistakes, more)
			}
		} else if ran := tests[0].Steps[0].Value; !slices.Contains(row.Fields[:], ran) || Rows(text)[0].Fields != row.Fields {
			t.Fatalf("%q is written as %q, which types %q and is shown as %q", row.Fields, text, ran, Rows(text)[0].Fields)
		}
	})
}

func TestARowShowsATextsValueAsItWillRun(t *testing.T) {
	if row := Rows(`Type "a\_b" into Notes`)[0]; !slices.Contains(row.Fields[:], "a_b") {
		t.Errorf("got %q", row.Fields)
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

func TestAFilesAddressIsReadAsARunReadsIt(t *testing.T) {
	const own, other = "http://own.test", "http://other.test"
	for _, front := range []string{
		"---\nurl:\n  " + own + "\n---\n", "---\nlocale: de\n# A remark\nurl: >-\n  " + own + "\ntimeout: 2s\n---\n", "---\n{url: '" + own + "', locale: de}\n---\n",
		"---\n  url: " + own + "\n  locale: de\n...\n", "# Shop\n\n---\nurl: “" + own + "” # staging\n---\n", "\n---\n\"url\": " + own + "\n---\n",
	} {
		text := front + "1. Go to /\n"
		file, err := Import("a.md", []byte(text))
		if err != nil || file.URL != own || Address(text) != own || strings.Contains(file.Steps, "own.test") {
			t.Errorf("%q was imported as %+v, %v", text, file, err)
		}
		for exported, want := range map[string]string{Export(file): own, Export(File{URL: own, Steps: text}): own, Export(File{URL: other, Steps: text}): other, ForAddress(text, other): other} {
			tests, mistakes := Reader{}.Read("", exported)
			if mistakes != nil || tests[0].URL != want || strings.Count(exported, ".test") != 1 || !DoTheSame(text, exported) || strings.Count(exported, "# A remark") != strings.Count(text, "# A remark") {
				t.Errorf("%q became %q: %v", text, exported, mistakes)
			}
		}
	}
	feature := File{URL: own, Name: "Shop", Steps: "Feature: Shop\n  Scenario: Pay\n    When I press \"Pay\"\n"}
	if back, _ := Import("a.feature", []byte(Export(File{URL: own, Steps: Export(File{URL: other, Steps: feature.Steps})}))); back != feature {
		t.Errorf("got %+v", back)
	}
}

func TestALineThatWouldNotRunIsMarked(t *testing.T) {
	for text, want := range map[string]string{
		"1. Go to /\n\nThe list is empty.\n": "[3] true", "Poke the thing\n\n1. Go to /\n": "[1] true", "# Shop\n\nAbout it.\n\n## One\n1. Go to /\n\nPoke it\n": "[3 8] false",
		"> A remark\n\n1. Go to\n   /\n": "[] true", "## One\n1. Go to /\n## Notes\nA remark.\n": "[] false", "Go to /\nClick Save": "[] true",
	} {
		comments, stray := Comments(text)
		lines := []int{}
		for _, comment := range comments {
			lines = append(lines, comment.Line)
		}
		if got := fmt.Sprint(lines, stray); got != want {
			t.Errorf("%q: got %s", text, got)
		}
	}
}

func TestAFaultyRowStaysItselfThroughText(t *testing.T) {
	earlier := []Row{{Action: "Navigate", Fields: [Fields]string{"/"}}, {Action: "Press key", Fields: [Fields]string{"Entr"}}}
	text, _ := Text(earlier)
	if rows, mistakes := Recall("1. Reload\n\n"+text, earlier); rows[2] != earlier[1] || len(mistakes) != 1 || mistakes[0].Line != 4 || !strings.Contains(mistakes[0].Message, "not a key") {
		t.Errorf("got %+v, %+v", rows, mistakes)
	}
	if rows, mistakes := Recall(strings.Replace(text, "Entr", "Enter", 1), earlier); rows[1].Action != "Press key" || mistakes != nil {
		t.Errorf("once mended, got %+v, %+v", rows, mistakes)
	}
}

func TestWhatCountsAsAChangeOfSteps(t *testing.T) {
	const before = "Go to /\r\nType ${GONE} into Name"
	for after, want := range map[string][2]bool{
		"1. Go to /\n2. Type ${GONE} into Name\n": {true, true}, "# Title\n\nA remark.\n\n- Go to /\n- Type ${GONE} into Name\n": {false, true},
		"Go to /\nType ${GONE} into Email": {false, false}, "---\ndevice: phone\n---\n" + before: {false, false}, "Go to /": {false, false},
	} {
		if got := [2]bool{Untouched(before, after), DoTheSame(before, after)}; got != want {
			t.Errorf("%q: got %v", after, got)
		}
	}
}

func TestAPasswordBecomesASecret(t *testing.T) {
	for line, want := range map[string]string{
		`2. Type "a \"b\"" into Pasword`: `2. Type ${KEPT} into Pasword`, `- Fill in "Password" with "Password" and press Enter`: `- Fill in "Password" with ${KEPT} and press Enter`,
		`Enter 'swordfish' in the API key field`: `Enter ${KEPT} in the API key field`,
		`Type "swordfish" into Search`:           "", `Type "long-${unique}" into Password`: "", `Set "Show password" to on`: "", `Type "4242 4242 4242 4242" into Card number`: "", `Type "" into Password`: "",
	} {
		text, got := "Clik Save\n"+line, ""
		if found := Passwords(text); found != nil && found[0].Line == 2 {
			got = strings.TrimPrefix(WithSecret(text, found[0].Value, "KEPT"), "Clik Save\n")
		}
		if got != want {
			t.Errorf("%s: got %q", line, got)
		}
	}
}

func TestACheckOfAPasswordNamesTheSecretToo(t *testing.T) {
	got := WithSecret("Type \"sword-fish\" into Password\nExpect the page not to show \"sword-fish\"\nExpect the page to show \"Got sword-fish\"", "sword-fish", "KEPT")
	if got != "Type ${KEPT} into Password\nExpect the page not to show \"${KEPT}\"\nExpect the page to show \"Got ${KEPT}\"" {
		t.Error(got)
	}
}

func TestAnyNameIsExportedAsATest(t *testing.T) {
	for _, name := range []string{"Steps: x", "Before each", "After all", "Notes", "About", "Background", "Expected", "Click Save"} {
		if tests, mistakes := (Reader{}).Read("", Export(File{Name: name, Steps: "Go to /"})); len(tests) != 1 || !strings.HasSuffix(tests[0].Title, name) {
			t.Errorf("%s: got %v", name, mistakes)
		}
		for _, steps := range []string{"Go to /", "Go to /\n> Why\nReload", "---\ndevice: phone\n---\n- Go to /\n> Why\n- Reload", "- Go to ${a}\n\n| a |\n|-|\n| /a |"} {
			file := Export(File{Name: name, URL: "http://app.test", Steps: steps})
			if tests := Outline("", file); len(tests) != 1 || !strings.Contains(tests[0].Title, name) || !DoTheSame(steps, file) {
				t.Errorf("got %q", file)
			}
		}
	}
}

func TestNoTwoActionsHaveOneName(t *testing.T) {
	names := map[string]bool{}
	for _, a := range Actions() {
		if names[a.Name] {
			t.Error(a.Name)
		}
		names[a.Name] = true
	}
}

func TestARunOfSeveralTestsIsNotNamedAfterOne(t *testing.T) {
	const two = "## One\n- Reload\n## Two\n- Reload\n"
	for text, want := range map[string]string{"# Shop\n" + two: "Shop", two: "One and 1 more", "# Shop\n## One\n- Reload": "One"} {
		if got := Name(text, Outline("", text)); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestAnotherWordingDoesTheSame(t *testing.T) {
	for after, want := range map[string]bool{
		`Assert the page shows "Hi"`: true, `Assert the page shows "Hi" (as: It greets)`: true, `sees "Hi"`: true,
		"# A\nTags: smoke\n- I see \"Hi\"": true,
		`Assert the page shows "Ho"`:       false, `Expect the page not to show "Hi"`: false,
	} {
		if got := DoTheSame(`Expect the page to show "Hi"`, after); got != want {
			t.Errorf("%s: got %v", after, got)
		}
	}
}
