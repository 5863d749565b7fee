package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/result"
)

const hostileText = "<img src=x onerror=alert(1)> [a](http://b.test) @team\n::error::x \x1b[2J ```"

func hostileRun() *result.Run {
	const h = hostileText
	test := &result.Test{
		Test: h, File: h, Status: result.Failed, Error: h, Tags: []string{h}, NotRun: []string{h}, Signals: []result.Signal{{Text: h}},
		Findings: []result.Finding{{Message: h, Element: h, Severity: h}},
		Steps:    []result.Step{{Sentence: h, Status: result.Failed, Error: h, Expected: h, Actual: h, Screenshot: "../../secret.png", Healed: &result.Healed{From: h}, Notes: []string{h}}},
	}
	e := &result.Explanation{Test: h, StepFile: h, Summary: h, Fix: h, Evidence: []string{h}, Analysis: &result.Analysis{Text: h}}
	return &result.Run{Outcomes: []result.Outcome{{Tries: []result.Try{{Test: test, Dir: "out/t"}}, Explanation: e}}}
}

func TestTextStaysTextInEveryReport(t *testing.T) {
	run := hostileRun()
	page, err := HTML(run, "out")
	if err != nil {
		t.Fatal(err)
	}
	var terminal strings.Builder
	Explanations(&terminal, run)
	for name, c := range map[string]struct {
		text      string
		forbidden []string
	}{
		"HTML":        {string(page), []string{"<img src=x", "secret.png"}},
		"Markdown":    {Markdown(run), []string{" <img", "[a]", "@team", "http://", "```", "\x1b"}},
		"annotations": {Annotations(run, ""), []string{"\n::error::x", "\x1b"}},
		"terminal":    {terminal.String(), []string{"\n::error", "\x1b[2J"}},
	} {
		if !strings.Contains(c.text, "onerror") {
			t.Errorf("%s lost the text", name)
		}
		for _, part := range c.forbidden {
			if strings.Contains(c.text, part) {
				t.Errorf("%s holds %q", name, part)
			}
		}
	}
}

func TestAThousandPassingTestsMakeASmallReport(t *testing.T) {
	run := &result.Run{}
	for i := range 1000 {
		test := &result.Test{Test: fmt.Sprint("A customer buys product number ", i), File: "tests/shop.md", Status: result.Passed, DurationMs: 900}
		for range 20 {
			test.Steps = append(test.Steps, result.Step{
				Sentence: `Click button "Add to cart" in row "Amber PETG"`, Status: result.Passed, Requests: []result.Request{{Method: "GET", URL: "http://app.test/api/cart", Status: 200}},
			})
		}
		run.Outcomes = append(run.Outcomes, result.Outcome{Tries: []result.Try{{Test: test}}})
	}
	page, err := HTML(run, ".")
	if t.Logf("%d bytes", len(page)); err != nil || len(page) > 5_000_000 || strings.Count(string(page), "Amber PETG") != 20_000 {
		t.Errorf("got %d bytes, %v", len(page), err)
	}
}

func TestATestUnderWayNeedsNothingInline(t *testing.T) {
	test := &result.Test{Test: "T", Status: result.Running, Steps: []result.Step{{Sentence: "Click", Status: result.Passed, Screenshot: "step-1.png", Outline: &result.Outline{Width: 0.5}}}}
	part, err := RunHTML(&result.Run{Outcomes: []result.Outcome{{Tries: []result.Try{{Test: test}}}}}, func(_ result.Try, name string) string { return "/files/" + name }, true)
	markup := string(part)
	for _, want := range []string{"Running…", `src="/files/step-1.png"`, `width="0.5000"`} {
		if !strings.Contains(markup, want) {
			t.Errorf("%s is missing from %s", want, markup)
		}
	}
	if err != nil || strings.Contains(markup, "style") || strings.Contains(markup, "<script") {
		t.Errorf("got %s, %v", markup, err)
	}
}

func TestARunThatEndedEarlyIsNotHeadedAsPassed(t *testing.T) {
	run := &result.Run{Outcomes: []result.Outcome{outcome(&result.Test{Status: result.Passed})}, Skipped: []result.Skipped{{Test: "Later"}}}
	if got := headline(run); got != "1 of 2 tests did not run" {
		t.Error(got)
	}
}
