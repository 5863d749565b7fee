package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/plainstep/plainstep/internal/result"
)

// causeName words a cause for people.
func causeName(cause result.Cause) string {
	if cause == result.Unknown {
		return "cause unknown"
	}
	return strings.ReplaceAll(string(cause), "-", " ")
}

// Fact is a labelled line of an explanation.
type Fact struct{ Label, Text string }

// Headline returns the five lines with which every door begins to tell of a failure.
func Headline(e *result.Explanation) []Fact {
	outcome := "Failed"
	if e.Cause == result.Flake {
		outcome = "Flaky"
	}
	facts := []Fact{
		{outcome, e.Test},
		{"At", strings.TrimSuffix(location(cmp.Or(e.StepFile, e.File), e.Line)+": "+e.Step, ": ")},
		{"Problem", cmp.Or(e.Problem, "none was recorded")},
		{"Why", fmt.Sprintf("%s (%s confidence). %s", causeName(e.Cause), e.Confidence, e.Summary)},
		{"Fix", e.Fix},
	}
	for i := range facts {
		facts[i].Text = Clean(shorten(facts[i].Text))
	}
	return facts
}

// HeadlineText is the Headline as plain text.
func HeadlineText(e *result.Explanation) string {
	return ansi.Strip(strings.Join(headlineLines(e), "\n"))
}

func headlineLines(e *result.Explanation) []string {
	facts := Headline(e)
	style := red
	if e.Cause == result.Flake {
		style = yellow
	}
	lines := []string{style(facts[0].Label+": ") + bold(facts[0].Text)}
	for _, fact := range facts[1:] {
		lines = append(lines, "   "+bold(fact.Label+": ")+fact.Text)
	}
	return lines
}

// Explanations writes why each test of an explained run failed. Failures that share a fault are told once.
func Explanations(w io.Writer, run *result.Run) {
	var lines []string
	groups := run.Groups()
	for _, group := range groups {
		e := group[0]
		var body []string
		for _, detail := range details(group) {
			body = append(body, faint("- "+Clean(shorten(detail))))
		}
		if a := e.Analysis; a != nil {
			body = append(body, bold("Analysis: ")+AIBadge+" "+Clean(a.Text)+faint(" ("+Clean(analysisSource(a))+")"))
		}
		for _, each := range group {
			body = append(body, editLines(each.Edit)...)
		}
		lines = slices.Concat(lines, headlineLines(e), indented("   ", body), []string{""})
	}
	if lines = slices.Concat(lines, excuseLines(run), missingLines(run)); len(groups) > 0 || len(run.Unfinished()) == 0 {
		lines = append(lines, causeTally(groups))
	}
	if len(run.Unfinished()) > 0 {
		lines = append(lines, "The run is incomplete.")
	}
	_, _ = lipgloss.Fprintln(w, strings.Join(lines, "\n"))
}

// details returns what follows the Headline of the first of a group.
func details(group []*result.Explanation) (lines []string) {
	e := group[0]
	if e.Action != "" && e.Action != e.Step {
		lines = append(lines, "The action that went wrong: "+e.Action)
	}
	lines = append(lines, e.Evidence...)
	for _, other := range group[1:] {
		lines = append(lines, fmt.Sprintf("The same fault failed %q (%s)", other.Test, location(other.StepFile, other.Line)))
	}
	return lines
}

func analysisSource(a *result.Analysis) string {
	return fmt.Sprintf("%s says %s, from steps %s", a.Model, causeName(a.Cause), strings.Trim(strings.ReplaceAll(fmt.Sprint(a.Steps), " ", ", "), "[]"))
}

func causeTally(groups [][]*result.Explanation) string {
	if len(groups) == 0 {
		return "No test failed."
	}
	return Count(len(slices.Concat(groups...)), "failure") + ", with " + Count(len(groups), "cause") + "."
}

// editStatus says what came of trying an edit. It is empty if it was not tried.
func editStatus(edit *result.Edit) string {
	switch {
	case edit == nil || !edit.Verified && edit.Remark == "":
		return ""
	case edit.Applied:
		return "Verified and applied: the test passes with this change."
	case edit.Verified:
		return strings.TrimSpace("Verified: the test passes with this change. " + edit.Remark)
	}
	return "Not verified: " + edit.Remark
}

func diff(edit *result.Edit) []string {
	header := "@@ " + location(edit.File, edit.Line) + " @@"
	if edit.Insert {
		return []string{header, "+ " + Clean(edit.New), "  " + Clean(edit.Old)}
	}
	return []string{header, "- " + Clean(edit.Old), "+ " + Clean(edit.New)}
}

func editLines(edit *result.Edit) []string {
	status := editStatus(edit)
	if status == "" {
		return nil
	}
	lines := []string{"", bold(Clean(shorten(status)))}
	for _, line := range diff(edit) {
		if style := map[byte]func(string) string{'+': green, '-': red, '@': faint}[line[0]]; style != nil {
			line = style(line)
		}
		lines = append(lines, line)
	}
	return lines
}

// maxFindingsShown keeps a list of findings from burying the counts. The HTML report has them all.
const maxFindingsShown = 10

func findingLines(run *result.Run) []string {
	findings := run.Findings()
	if len(findings) == 0 {
		return nil
	}
	lines := []string{"", bold(Count(len(findings), "finding"))}
	for _, f := range findings[:min(len(findings), maxFindingsShown)] {
		style := map[result.Severity]func(string) string{result.High: red, result.Medium: yellow}[f.Severity]
		if style == nil {
			style = faint
		}
		lines = append(lines, "   "+style(fmt.Sprintf("%-7s", Clean(string(f.Severity))))+Clean(string(f.Kind)+": "+shorten(f.Message)), faint("          "+Clean(shorten(whereSeen(f)))))
	}
	if more := len(findings) - maxFindingsShown; more > 0 {
		lines = append(lines, faint(fmt.Sprintf("   and %d more in the report", more)))
	}
	return lines
}

func whereSeen(f result.Sighting) string {
	where := location(f.File, f.Line) + "  " + f.Sentence
	if !strings.Contains(f.Sentence, f.Element) {
		where += "  on " + f.Element
	}
	if f.Tests > 1 {
		where += fmt.Sprintf("  (in %d tests)", f.Tests)
	}
	return where
}

// historyLines names the tests that earlier runs show to be flaky or newly slow.
func historyLines(run *result.Run) []string {
	var lines []string
	for _, o := range run.Outcomes {
		for _, remark := range o.Remarks {
			lines = append(lines, yellow("! ")+Clean(title(o)+". "+remark))
		}
	}
	return lines
}
