package testfile

import (
	"fmt"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/target"
)

func read(text string) string {
	tests, mistakes := Parse("t.md", []byte(text), Options{})
	return outline(tests) + listed(mistakes)
}

func TestShapesOfAFile(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"no heading":             {"1. Click A\n2. Click B", "t: Click A; Click B"},
		"only a title":           {"# Shop\n\nOpen the shop as a guest.\n\n- Click A", "Shop: Click A"},
		"plain lines":            {"# Shop\nClick A\n\nClick B", "Shop: Click A; Click B"},
		"plain lines by heading": {"# Shop\nAbout it.\n## One\nClick A\n## Two\nClick B", "One: Click A\nTwo: Click B"},
		"odd markers":            {"## T\n3) Click A\n        - [x] Click B\n• Click C\n4.Click D\nStep 5: Click E", "T: Click A; Click B; Click C; Click D; Click E"},
		"underlined headings":    {"Shop\n====\n\nOne\n---\n- Click A\n\n---\n", "One: Click A"},
		"a forgotten space":      {"##One\n-Click A", "One: Click A"},
		"groups":                 {"## Cart\n### Add\n- Click A\n### Remove\n- Click B", "Add: Click A\nRemove: Click B"},
		"parts":                  {"## T\n### Steps\n- Click A\n### Expected\n- Assert B", "T: Click A; Assert B"},
		"a wrapped step":         {"- Click Remove\n  in the first row\n- Type \"a\"  into Name and\n  press Enter", "t: Click Remove in the first row; Type \"a\"  into Name; press Enter"},
		"what is set aside":      {"## Notes\nHi.\n## T\n- Click A <!-- why -->\n<!--\n- Click B\n-->\n> Click C\n```\n## D\n```\n\nThe list is empty.", "T: Click A"},
		"a title above settings": {"# Shop\n\n---\nurl: http://a.test\n---\n- Click A", "Shop: Click A"},
		"a manual test case": {
			"## T\n| Step | Action | Expected result |\n|--|:-:|--|\n| 1 | Type \"a\\|b\" into A | - |\n| 2 | Click B<br>Click C | \"Saved\" |",
			"T: Type \"a|b\" into A; Click B; Click C; \"Saved\"",
		},
		"a secret that reusable steps type": {
			"## Steps: In\n- Type ${c} into the verification code field\n## T\n- Run \"In\"\n- Send POST to /in with 'password=${p}'\n\n|n|c|p|\n|-|-|-|\n|ana|4711|x|",
			"T (ana): Type ${c} into the verification code field; Send POST to /in with 'password=${p}'",
		},
		"a table of data": {
			"## T\n- Type ${user} into User, then type ${p} into Password\n\nuser | p | case\n--- | --- | ---\nana | x |  |\nana | z |  |",
			"T (ana): Type ${user} into User; type ${p} into Password\nT (ana, row 2): Type ${user} into User; type ${p} into Password",
		},
	} {
		if got := read(c.text); got != c.want {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
}

func TestAMistypedTestIsNeverSkipped(t *testing.T) {
	for text, want := range map[string]string{
		"":                                       ":0: this file has no test",
		"## A\n- Click A\n## B":                  ":3: this heading has no steps",
		"## A\n- Click A\n## B\nClick B":         ":3: this heading has no steps",
		"## A\n- Click A\n## Notes\nClick B":     ":4: this looks like a step",
		"## A\n1. Click A\n\n2 Click B":          ":4: this looks like a step",
		"## A\n1. Click A\nExpect to see \"B\"":  ":3: this looks like a step",
		"## A\n1. Click A\nThis saves it.":       ":3: this line may be a comment",
		"## A\n1 Click A\n2. Click B":            ":2: this looks like a step",
		"## A\n1. Click A\n2.":                   ":3: this step is empty",
		"## A\n- Click A\n```\n## B\n- Click B":  ":3: this is never closed",
		"## A\n- Click A\n<!--\n- Click B":       ":3: this is never closed",
		"## A\n- Click A\n## A\n- Click B":       `:3: "A" is already the name`,
		"# S\n- Click A\n## B\n- Click B":        ":1: there are steps both here and under",
		"## Befor each\n- Click A":               ":1: this heading is nearly a special one",
		"## Befor all\n- Click A":                ":1: this heading is nearly",
		"## Before each\n- Click A":              ":0: this file has no test",
		"url: http://a.test\n\n- Click A":        ":1: this setting is outside the front matter",
		"---\nurl: http://a.test\n- Click A":     ":1: the front matter is never closed",
		"---\nurl:http://a.test\n---\n- Click A": `:2: settings are written as "key: value"`,
		"---\nurl: a: b\n---\n- Click A":         ":2: this is not valid YAML",
		"---\ntags: a\nTAGS: b\n---\n- Click A":  ":3: tags is already set on line 2",
		"\x1b[1m- Click A":                       ":1: this line holds a terminal's colour codes",
		"- Click A\n- Click \xe9":                ":2: this file is not UTF-8",
		"|Action|Data|\n|-|-|\n|Click A|x|":      `:1: the column "Data" would be ignored`,
		"|Action|Expected|\n|-|-|\n||Click B|":   ":3: plainstep can't tell exactly what this checks",
		"- Click A\n\n|a|b|\n|-|-|\n|1|":         ":5: the header has 2 cells",
		"- Click A\n\n|a|b|\n|1|2|":              ":3: this table has no header",
		"- Click A\n\n|a|b|\n|-|-|\n| | |":       ":3: this table has no rows",
		"---\ntests:\n- name: T\n  steps:\n  - {action: [Click A], expected: '\"B\"'}\n---":    ":5: action is one line of text",
		"---\ntests:\n- name: T\n  step:\n  - Click A\n---":                                    ":3: this test needs a name and steps",
		"---\ntests:\n- name: T\n  steps:\n  - {action: check, element: A, value: false}\n---": ":3: this test needs a name and steps",
		"- Click A\n\n|a|b|\n|-|-|": ":3: this table has no rows",
	} {
		if got := read(text); !strings.HasPrefix(got, "t.md"+want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestHowAFileWasSavedMakesNoDifference(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pick := func(name string, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, name) }
		marker := func() string {
			return pick("indent", "", "  ", "\t", "      ") + pick("marker", "-", "*", "1.", "7)", "- [ ]") + pick("gap", " ", "\t", "\u00a0")
		}
		lines := []string{
			pick("top", "", "<!-- draft -->") + pick("space", "", " "), "---", pick("key", "url", "URL") + ": " + pick("url", "http://a.test", "“http://a.test”"),
			"tags:", pick("tab", "  ", "\t") + "- 煙", "--- ", "## Café 🛒", marker() + pick("verb", "Click", "CLICK", "click") + " " + pick("name", `"Añadir 🛒"`, "“Añadir 🛒”", "‘Añadir\u00a0🛒’"), pick("between", "", "\nA remark.\n"), marker() + "Click B ",
		}
		text := pick("mark", "", "\ufeff") + strings.ReplaceAll(strings.Join(lines, "\n"), "\n", pick("end", "\n", "\r\n", "\r"))
		if rapid.Bool().Draw(t, "UTF-16") {
			text, _ = unicode.UTF16(unicode.Endianness(rapid.Bool().Draw(t, "little-endian")), unicode.UseBOM).NewEncoder().String(text)
		}
		tests, mistakes := Parse("t.md", []byte(text), Options{})
		if len(tests) != 1 || tests[0].Title != "Café 🛒" || len(tests[0].Steps) != 2 || tests[0].Steps[1].Target != "B" ||
			step.Pieces(tests[0].Steps[0].Target)[0] != (target.Piece{Text: "Añadir 🛒", Quoted: true}) || tests[0].URL != "http://a.test" || tests[0].Tags[0] != "煙" {
			t.Fatalf("got %s%s", outline(tests), listed(mistakes))
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add("---\nurl: http://a.test\ntags: [a]\nsession: S\n---\n# T\n## Steps: S\n- Click A <!-- x -->\n## B\n1. Run \"S\"\n   twice\n\n|a|b|\n|-|-|\n|1|2|\n")
	f.Add("T\n===\n| Action | Expected |\n|--|--|\n| Click A<br>- Click B | \"x\" |\n```\n```")
	f.Fuzz(checkWhole)
}

func TestTheExamplesOfTheManualHaveNoMistakes(t *testing.T) {
	manual, err := os.ReadFile("../../docs/test-files.md")
	examples := regexp.MustCompile("(?s)```markdown\n(.*?)```").FindAllSubmatch(manual, -1)
	if err != nil || len(examples) == 0 {
		t.Fatalf("found %d examples: %v", len(examples), err)
	}
	for _, example := range examples {
		if _, mistakes := Parse("example.md", example[1], Options{KnownVar: step.IsSecretName}); len(mistakes) > 0 {
			t.Errorf("%s\n%s", example[1], listed(mistakes))
		}
	}
}

func TestFrontMatterGivesBackWhatWasWritten(t *testing.T) {
	tag := rapid.StringMatching(`[a-zé煙#:&*!][a-z0-9 #:'"\-]{0,6}[a-z🛒]`)
	rapid.Check(t, func(t *rapid.T) {
		want := Settings{
			URL: "http://a.test/" + rapid.StringMatching(`[a-z#?=:]{0,6}`).Draw(t, "path"), Tags: rapid.SliceOfN(tag, 1, 3).Draw(t, "tags"),
			Viewport: Viewport{rapid.IntRange(10, 9999).Draw(t, "width"), 720}, Timeout: time.Duration(rapid.IntRange(1, 99_999).Draw(t, "ms")) * time.Millisecond,
		}
		front, err := yaml.Dump(map[string]any{"url": want.URL, "tags": want.Tags, "viewport": fmt.Sprint(want.Viewport.Width, "x720"), "timeout": want.Timeout.String()})
		tests, mistakes := Parse("t.md", []byte("---\n"+string(front)+"---\n- Click A"), Options{})
		if err != nil || len(tests) != 1 || !reflect.DeepEqual(tests[0].Settings, want) {
			t.Fatalf("%s\ngave %+v, %s, %v", front, tests, listed(mistakes), err)
		}
	})
}

// FuzzFrontMatter reaches the settings and the tests of a tests.md, which FuzzParse seldom finds its way into.
func FuzzFrontMatter(f *testing.F) {
	f.Add("url: localhost:3000\ntags: [a, “b”]\nviewport: 10x10\ntimeout: 1 s\nlocale: de\ntimezone: UTC\ndevice: x\nsession: S")
	f.Add("version: 1\ntests:\n- id: a\n  name: &n T\n  tags: [b]\n  steps:\n  - Click A\n  - {action: fill, element: *n, value: x, expected: ['\"y\"', z]}\n  expectedOutcomes: It works")
	f.Fuzz(func(t *testing.T, front string) { checkWhole(t, "---\n"+front+"\n---\n- Click A") })
}

// checkWhole holds any text to the rule that it gives mistakes, or tests whose steps were all understood, or only reusable steps.
func checkWhole(t *testing.T, text string) {
	tests, mistakes := Parse("t.md", []byte(text), Options{})
	for _, d := range mistakes {
		if p := d.Place; d.Message == "" || p.Start > p.End || p.End > len(p.Excerpt) {
			t.Fatalf("the mistake %+v cannot be shown", d)
		}
	}
	if len(tests)+len(mistakes) == 0 && !strings.Contains(strings.ToLower(text), "steps") {
		t.Fatal("there is neither a test nor a mistake")
	}
	for _, test := range tests {
		if len(test.Steps) == 0 || slices.ContainsFunc(test.Steps, func(s step.Step) bool { return s.Verb == "" || s.Verb == step.Run || s.Text == "" }) {
			t.Fatalf("%q has the steps %+v", test.Title, test.Steps)
		}
	}
}
