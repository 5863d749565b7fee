package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

// AIBadge marks a step that a model decided.
const AIBadge = "🤖 AI"

// story returns a line for each step of a try, those that did not run included.
func story(t *result.Test, verbose bool) []string {
	var lines []string
	notRun := func() {
		for _, text := range t.NotRun {
			lines = append(lines, faint("- "+Clean(shorten(text))+"  (not run)"))
		}
	}
	firstAfter := slices.IndexFunc(t.Steps, func(s result.Step) bool { return s.After })
	for i, s := range t.Steps {
		if i == firstAfter {
			notRun()
		}
		lines = append(lines, stepLines(s, verbose)...)
	}
	if firstAfter < 0 {
		notRun()
	}
	return lines
}

// remarks returns the steps of a passed try that its reader should know of.
func remarks(t *result.Test) []string {
	var lines []string
	for _, s := range t.Steps {
		if len(s.Notes) > 0 || s.Healed != nil || byModel(s) {
			lines = append(lines, stepLines(s, false)...)
		}
	}
	return lines
}

func byModel(s result.Step) bool { return s.ResolvedBy == "model" || s.Model != "" }

// modelsPart says what a model did for a step that is byModel.
func modelsPart(s result.Step) string {
	switch {
	case s.From != "":
		return "wrote this step for a sentence of the test"
	case step.Verb(s.Action).IsFreeForm():
		return "was asked to translate this sentence"
	}
	return "decided which element matched this step’s description"
}

// translatedFrom tells a reader who took the sentence for an expectation that this step checks nothing.
func translatedFrom(s result.Step) string {
	if step.Verb(s.Action).IsCheck() {
		return shorten(s.From)
	}
	return shorten(s.From) + " (taken as an action, not as a check)"
}

func stepLines(s result.Step, verbose bool) []string {
	line := green("✓ ") + Clean(shorten(s.Sentence))
	if s.Status != result.Passed {
		line = red("✗ " + Clean(shorten(s.Sentence)))
	}
	if byModel(s) {
		line += "  " + AIBadge
	}
	if s.After {
		line += faint("  (after each)")
	}
	if s.Chaos != "" {
		line += faint("  (chaos: " + Clean(s.Chaos) + ")")
	}
	if verbose {
		line += faint("  " + elapsed(milliseconds(s.DurationMs)))
	}
	lines := []string{line}
	if verbose && s.Why != "" {
		for why := range strings.Lines(s.Why) {
			lines = append(lines, faint("  why: "+Clean(strings.TrimSpace(why))))
		}
	}
	if s.From != "" {
		lines = append(lines, faint("  translated from: "+Clean(translatedFrom(s))))
	}
	if s.Healed != nil {
		lines = append(lines, yellow("  healed: ")+Clean(s.Healed.From)+" is now "+Clean(s.Healed.To))
		if s.Healed.Wording != "" {
			lines = append(lines, yellow(fmt.Sprintf("  reword line %d: ", s.Line))+Clean(s.Healed.Wording))
		}
	}
	if s.After && s.Error != "" {
		lines = append(lines, red("  error: ")+Clean(shorten(s.Error)))
	}
	for _, note := range s.Notes {
		lines = append(lines, yellow("  note: ")+Clean(shorten(note)))
	}
	return lines
}

// maxSignalsShown keeps a noisy page from burying the failure.
const maxSignalsShown = 3

// actualLabel names what a failed check found. Of a whole page that is one line, which need not stand where the text was expected.
func actualLabel(s result.Step) string {
	if step.Verb(s.Action) == step.AssertPageText {
		return "Page has"
	}
	return "Actual"
}

// failure returns the lines that say why a try failed, and where its evidence is.
func failure(t result.Try) []string {
	var failed result.Step
	if at := slices.IndexFunc(t.Steps, func(s result.Step) bool { return s.Status == result.Failed }); at >= 0 {
		failed = t.Steps[at]
	}
	d := t.Failure
	if d == nil {
		d = &diag.Diagnostic{Place: diag.Place{File: cmp.Or(failed.File, t.File), Line: failed.Line}, Message: cmp.Or(failed.Error, t.Error, string(t.Status))}
	}
	var facts []string
	if failed.Expected != "" && failed.Actual != "" {
		// What a denial names is what it did not expect.
		if !failed.Negated {
			facts = []string{"expected: " + green(Clean(shorten(failed.Expected)))}
		}
		facts = append(facts, fmt.Sprintf("%-10s", strings.ToLower(actualLabel(failed))+":")+red(Clean(shorten(failed.Actual))))
	}
	lines := diagnostic(d, facts)
	var evidence []string
	for i, signal := range t.Signals {
		if i == maxSignalsShown {
			evidence = append(evidence, fmt.Sprintf("and %d more from the page", len(t.Signals)-i))
			break
		}
		evidence = append(evidence, describeSignal(signal))
	}
	if t.Dir != "" {
		if failed.Screenshot != "" {
			evidence = append(evidence, "screenshot: "+filepath.Join(t.Dir, failed.Screenshot))
		}
		evidence = append(evidence, pictureLines(t.Dir, failed.Pictures)...)
		evidence = append(evidence, "record: "+filepath.Join(t.Dir, result.FileName))
	}
	if len(evidence) > 0 {
		lines = append(lines, "")
	}
	for _, line := range evidence {
		lines = append(lines, "   "+faint(Clean(shorten(line))))
	}
	return lines
}

func describeSignal(s result.Signal) string {
	text := s.Text
	if s.Method != "" && !strings.Contains(text, s.URL) {
		text = s.Method + " " + s.URL + " " + text
	}
	return strings.ReplaceAll(string(s.Kind), "-", " ") + ": " + text
}

func title(o result.Outcome) string {
	if o.Repeat > 0 {
		return fmt.Sprintf("%s (run %d)", o.Last().Test.Test, o.Repeat)
	}
	return o.Last().Test.Test
}

func indented(by string, lines []string) []string {
	shifted := make([]string, len(lines))
	for i, line := range lines {
		if line != "" {
			shifted[i] = by + line
		}
	}
	return shifted
}
