package report

import (
	"encoding/xml"
	"strings"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/result"
)

func outcome(tries ...*result.Test) result.Outcome {
	var o result.Outcome
	for _, t := range tries {
		t.File, t.Line, t.DurationMs = "shop.md", 3, 250
		o.Tries = append(o.Tries, result.Try{Test: t, Dir: "out"})
	}
	return o
}

func sampleRun() *result.Run {
	failed := &result.Test{
		Test: "Pay", Status: result.Failed, Error: "the text differs", NotRun: []string{"Click Done"},
		Steps: []result.Step{
			{Sentence: `Click button "Pay"`, Status: result.Passed, Why: "its name is exact"},
			{Sentence: `Assert label "合計" has text "5"`, Status: result.Failed, Expected: "5", Actual: "6", Screenshot: "step.png"},
			{Sentence: "Go back", Status: result.Passed, After: true},
		},
		Failure: &diag.Diagnostic{
			Place:   diag.Place{File: "shop.md", Line: 12, Excerpt: `2. Expect 合計 to be "5"`, Start: 10, End: 16},
			Message: "the text differs", Notes: []string{"looked for 5s on /cart"}, Suggestion: "Look at the screenshot.",
		},
		Signals: []result.Signal{{Kind: result.HTTPError, Method: "POST", URL: "/pay", Text: "500"}},
	}
	healed := &result.Test{Test: "Browse", Status: result.Passed, Steps: []result.Step{
		{Sentence: "Go to /", Status: result.Passed},
		{Sentence: `Click link "Mugs"`, Status: result.Passed, ResolvedBy: "model", Notes: []string{"a dialog was dismissed"}},
		{Sentence: `Click button "Buy"`, Status: result.Passed, Line: 7, Healed: &result.Healed{From: `"Order"`, To: `"Buy"`, Wording: "Click Buy"}},
	}}
	return &result.Run{
		Duration: 1500 * time.Millisecond,
		Skipped:  []result.Skipped{{Test: "Later", File: "other.md"}},
		Outcomes: []result.Outcome{
			outcome(healed), outcome(failed),
			outcome(&result.Test{Test: "Shaky", Status: result.Failed, Error: "too slow"}, &result.Test{Test: "Shaky", Status: result.Passed}),
		},
	}
}

func printed(t *testing.T, run *result.Run, verbose bool) string {
	t.Helper()
	t.Setenv("CLICOLOR_FORCE", "")
	var out strings.Builder
	terminal := NewTerminal(&out, len(run.Outcomes), verbose)
	for id, o := range run.Outcomes {
		terminal.Start(id, "running")
		terminal.Finish(id, o)
	}
	terminal.Summary(run)
	return strings.ReplaceAll(out.String(), `out\`, "out/")
}

func TestWhatARunLooksLike(t *testing.T) {
	want := `✓ Browse  shop.md:3  250ms
    ✓ Click link "Mugs"  🤖 AI
      note: a dialog was dismissed
    ✓ Click button "Buy"
      healed: "Order" is now "Buy"
      reword line 7: Click Buy
✗ Pay  shop.md:3  250ms
✓ Shaky  shop.md:3  250ms  flaky: passed on try 2

Failed: Pay

   ✓ Click button "Pay"
   ✗ Assert label "合計" has text "5"
   - Click Done  (not run)
   ✓ Go back  (after each)

shop.md:12: the text differs

   12 │ 2. Expect 合計 to be "5"
      │           ^^^^
   expected: 5
   actual:   6
   looked for 5s on /cart
   Look at the screenshot.

   http error: POST /pay 500
   screenshot: out/step.png
   record: out/razo-steps.json

Flaky: Shaky


shop.md: too slow

   record: out/razo-steps.json

1 passed, 1 flaky, 1 failed, 1 not run in 1.5s (1 step healed)
`
	if got := printed(t, sampleRun(), false); got != want {
		t.Errorf("got\n%s", got)
	}
	if got := printed(t, sampleRun(), true); !strings.Contains(got, "why: its name is exact") || !strings.Contains(got, "✓ Go to /") {
		t.Errorf("verbose gave\n%s", got)
	}
}

func TestHostileTextStaysText(t *testing.T) {
	const hostile = "\x1b[2J\u009b\r\n::error::\x00\u202e]]></failure> ##vso[task.complete]"
	run := &result.Run{Notes: []string{hostile}, Outcomes: []result.Outcome{outcome(&result.Test{
		Test: hostile, Status: result.Failed, Error: hostile, NotRun: []string{hostile}, Signals: []result.Signal{{Text: hostile}},
		Steps: []result.Step{{
			Sentence: hostile, Status: result.Failed, Expected: hostile, Actual: hostile, Why: hostile, Notes: []string{hostile},
			Healed: &result.Healed{From: hostile, To: hostile, Wording: hostile},
		}},
		Failure: &diag.Diagnostic{Place: diag.Place{File: hostile, Line: 1, Excerpt: hostile, End: 99}, Message: hostile, Notes: []string{hostile}, Suggestion: hostile},
	})}}
	junit, err := JUnit(run)
	if err != nil {
		t.Fatal(err)
	}
	if err := xml.Unmarshal(junit, new(struct{})); err != nil {
		t.Errorf("the XML is broken: %v", err)
	}
	for _, text := range []string{printed(t, run, true), string(junit)} {
		if strings.ContainsAny(text, "\x1b\u009b\r\x00\u202e") || strings.Contains(text, "\n::") || strings.Contains(text, "##vso[") || !strings.Contains(text, `\x1b[2J`) {
			t.Errorf("got %q", text)
		}
	}
}

func TestJUnit(t *testing.T) {
	junit, err := JUnit(sampleRun())
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		`<testsuites name="plainstep" tests="4" failures="1" errors="0" skipped="1" time="1.500">`,
		`tests="3" failures="1" errors="0" skipped="0" time="1.000">`,
		`<testcase name="Pay" classname="shop" file="shop.md" line="3" time="0.250">`,
		`<failure message="the text differs">shop.md:12:`,
		`<flakyFailure message="too slow">`,
	} {
		if !strings.Contains(string(junit), want) {
			t.Errorf("there is no %s in\n%s", want, junit)
		}
	}
}
