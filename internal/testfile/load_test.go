package testfile

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/plainstep/plainstep/internal/diag"
)

// inFolder writes the files of an archive into a new working folder.
func inFolder(t *testing.T, archive string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, file := range txtar.Parse([]byte(archive)).Files {
		if err := os.MkdirAll(filepath.Dir(file.Name), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file.Name, file.Data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// outline writes each test as its title and its sentences.
func outline(tests []*Test) string {
	var lines []string
	for _, test := range tests {
		var sentences []string
		for _, s := range slices.Concat(test.Steps, test.After) {
			sentences = append(sentences, s.Text)
		}
		lines = append(lines, test.Title+": "+strings.Join(sentences, "; "))
	}
	return strings.Join(lines, "\n")
}

func listed(mistakes []*diag.Diagnostic) string {
	var lines []string
	for _, d := range mistakes {
		lines = append(lines, fmt.Sprintf("%s:%d: %s", filepath.ToSlash(d.Place.File), d.Place.Line, d.Message))
	}
	return strings.Join(lines, "\n")
}

func mustLoad(t *testing.T, paths ...string) []*Test {
	t.Helper()
	tests, mistakes := Load(paths, Options{})
	if len(mistakes) > 0 {
		t.Fatal(listed(mistakes))
	}
	return tests
}

func TestStepsAreJoinedAcrossFiles(t *testing.T) {
	inFolder(t, `
-- shop/cart.md --
---
url: localhost:3000
Tags: [smoke, cart]
viewport: 390x844
timeout: 2s
locale: de_de
timezone: Europe/Lisbon
login: ../login.md
session: Accept cookies
---
## After each
- Click Sign out
## Empty the cart
- Run "open the CART"
- Click Empty
## Before each
- Go to /shop
-- shop/shared.md --
## Steps: Open the cart
1. Click Cart
## Steps: Accept cookies
1. Click Accept
-- login.md --
Go to /login
Click Sign in
`)
	tests := mustLoad(t, "shop/cart.md")
	if got, want := outline(tests), "Empty the cart: Go to /login; Click Sign in; Go to /shop; Click Cart; Click Empty; Click Sign out"; got != want {
		t.Fatalf("got %s", got)
	}
	test := tests[0]
	want := Settings{URL: "http://localhost:3000", Tags: []string{"smoke", "cart"}, Viewport: Viewport{390, 844}, Timeout: 2 * time.Second, Locale: "de-DE", Timezone: "Europe/Lisbon"}
	if !reflect.DeepEqual(test.Settings, want) || test.Line != 13 || test.Session.Steps[0].Text != "Click Accept" {
		t.Errorf("got %+v", test)
	}
	if got, want := test.Steps[3].Place, (diag.Place{File: filepath.Join("shop", "shared.md"), Line: 2, Excerpt: "1. Click Cart", Start: 3, End: 13}); got != want {
		t.Errorf("a reused step is at %+v, want %+v", got, want)
	}
}

func TestAFolderHoldsOnlyItsTestFiles(t *testing.T) {
	inFolder(t, `
-- my tests/b.MD --
- Click B
-- a.md --
- Click A
-- README.md --
-- ChangeLog.md --
-- notes.txt --
-- .github/x.md --
-- node_modules/x/x.md --
-- test-results/report.md --
-- out/a-a/razo-steps.json --
-- out/a-a/snapshot.md --
-- space/1/index.md --
-- space/1/crawls/1/index.md --
`)
	if got := outline(mustLoad(t, ".", "a.md")); got != "a: Click A\nb: Click B" {
		t.Errorf("got %s", got)
	}
}

func TestEveryMistakeIsReportedAtOnce(t *testing.T) {
	inFolder(t, `
-- a.md --
---
ulr: http://localhost
timeout: 5
login: a.md
---
## One
1. Frobnicate the widget
2. Type ${name} into Name
3. Remember the text of Name as name
4. Type ${name} into Search
5. Attach "gone.pdf" to Receipt
6. Run "Nowhere"
7. Run "Twin"
## Steps: Loop
- Run "Loop"
-- b.md --
## Steps: Twin
- Click B
-- c.md --
## Steps: Twin
- Click C
-- d.md.txt --
-- e,md --
`)
	tests, mistakes := Load([]string{".", "gone.md"}, Options{})
	want := `a.md:2: "ulr" is not a setting
a.md:3: "5" is not a length of time, such as 1500ms or 5s
a.md:4: this login file leads back to itself
a.md:7: this is not a step that plainstep knows
a.md:8: nothing gives ${name} a value
a.md:11: there is no file gone.pdf
a.md:12: no steps are called "Nowhere"
a.md:13: the steps "Twin" are defined twice: at b.md:1 and at c.md:1
a.md:15: the steps "Loop" would run themselves for ever
d.md.txt:0: this looks like a test file, but its name does not end in .md
e,md:0: this looks like a test file, but its name does not end in .md
gone.md:0: there is no such file or folder`
	if got := listed(mistakes); got != want || tests != nil {
		t.Errorf("got %d tests and\n%s", len(tests), got)
	}
}

func TestTextInMemoryCannotReachFiles(t *testing.T) {
	inFolder(t, "-- secret.txt --\n-- other.md --\n## Steps: Other\n- Click A\n")
	for _, text := range []string{
		`- Attach "secret.txt" to File`, `- Mock /a with "secret.txt"`, "- Attach ${unique} to File", `- Run "Other"`, "---\nlogin: other.md\n---\n- Click A",
	} {
		if _, mistakes := Parse("sent.md", []byte(text), Options{}); len(mistakes) != 1 {
			t.Errorf("%s: got %q", text, listed(mistakes))
		}
	}
}

func TestLimitsAreRefusedQuickly(t *testing.T) {
	nested := func(depth, width int) string {
		text := "## Test\n- Run \"s0\"\n"
		for i := range depth {
			text += fmt.Sprintf("## Steps: s%d\n", i) + strings.Repeat(fmt.Sprintf("- Run \"s%d\"\n", i+1), width)
		}
		return text + fmt.Sprintf("## Steps: s%d\n- Click A\n", depth)
	}
	numbered := func(format string, count int) string {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, format, i)
		}
		return text.String()
	}
	const hundredSteps = "- Click A 100 times\n"
	for name, c := range map[string]struct{ text, want string }{
		"a large file":        {strings.Repeat("x", MaxFileBytes+1), "larger than 4 MiB"},
		"deep nesting":        {nested(30, 1), "more than 10 deep"},
		"wide nesting":        {nested(9, 20), "more than 2000 steps"},
		"nesting of nothing":  {strings.TrimSuffix(nested(9, 20), "- Click A\n") + "|Action|\n|-|\n|-|", "no steps here"},
		"a cycle":             {"## T\n- Run \"a\"\n## Steps: a\n- Run \"b\"\n## Steps: b\n- Run \"a\"", "for ever"},
		"a long session":      {"---\nsession: s\n---\n## T\n- Click A\n## Steps: s\n" + strings.Repeat("- Run \"t\"\n", 30) + "## Steps: t\n" + hundredSteps, "more than 2000 steps"},
		"many repeats":        {strings.Repeat(hundredSteps, 150_000), "more than 2000 steps"},
		"many long tests":     {numbered("## T%d\n"+strings.Repeat(hundredSteps, 20), 5000), "more than 500000 steps"},
		"many reusable steps": {numbered("## Steps: s%d\n- Run \"t\"\n", 4000) + "## Steps: t\n" + strings.Repeat(hundredSteps, 20), "more than 500000 steps"},
		"many rows":           {strings.Repeat("- Click A\n", 1000) + "\n|n|\n|-|\n" + strings.Repeat("|1|\n", 1000), "more than 500000 steps"},
		"many mistakes":       {strings.Repeat("## T\n- Frobnicate it\n", 1000), "too many mistakes"},
		"many headings":       {strings.Repeat("## T\n- Click A\n", 100_000), "more than 5000 headings"},
		"many stored tests":   {"---\ntests:\n" + numbered("- {name: T%d, steps: [Click A]}\n", 20_000) + "---", "more than 5000 tests"},
		"many aliases": {
			"---\ntests:\n- {name: T, steps: &s [" + strings.Repeat("Click A 100 times, ", 20) + "]}\n" + numbered("- {name: T%d, steps: *s}\n", 4000) + "---",
			"more than 500000 steps",
		},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, mistakes := Parse("t.md", []byte(c.text), Options{})
		runtime.ReadMemStats(&after)
		// The heap never gives its address space back, so its growth tells the peak.
		if got, spent := listed(mistakes), (max(after.HeapSys, before.HeapSys)-before.HeapSys)>>20; !strings.Contains(got, c.want) || spent > 512 {
			t.Errorf("%s: want %q, but after taking %d MiB got %.200q", name, c.want, spent, got)
		}
	}
}
