package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/plainstep/plainstep/internal/result"
)

// causeName words a cause for people.
func causeName(cause result.Cause) string {
	if cause == result.Unknown {
		return "cause unknown"
	}
	return strings.ReplaceAll(string(cause), "-", " ")
}

// brief returns the short form of an explanation.
func brief(e *result.Explanation) []string {
	return []string{
		bold("Why: ") + yellow(Clean(causeName(e.Cause))) + ". " + Clean(shorten(e.Summary)),
		bold("Fix: ") + Clean(shorten(e.Fix)),
	}
}

// Explanations writes why each test of an explained run failed. Failures that share a fault are told once.
func Explanations(w io.Writer, run *result.Run) {
	var lines []string
	groups := run.Groups()
	for _, group := range groups {
		e := group[0]
		for _, each := range group {
			lines = append(lines, red("✗ ")+bold(Clean(each.Test))+"  "+faint(location(each.StepFile, each.Line)))
		}
		var body []string
		field := func(name string, values ...string) {
			for _, value := range values {
				if value != "" {
					body, name = append(body, faint(fmt.Sprintf("%-10s", name))+value), ""
				}
			}
		}
		field("cause", yellow(Clean(causeName(e.Cause)))+faint(" ("+e.Confidence+" confidence)"))
		field("why", Clean(shorten(e.Summary)))
		if e.Action != e.Step {
			field("action", Clean(shorten(e.Action)))
		}
		field("failed at", Clean(shorten(e.Step)))
		for i, line := range e.Evidence {
			field(map[bool]string{true: "evidence"}[i == 0], Clean(shorten(line)))
		}
		field("fix", green(Clean(shorten(e.Fix))))
		if a := e.Analysis; a != nil {
			field("analysis", AIBadge+" "+Clean(a.Text)+faint(" ("+Clean(analysisSource(a))+")"))
		}
		for _, each := range group {
			body = append(body, editLines(each.Edit)...)
		}
		lines = slices.Concat(lines, indented("  ", body), []string{""})
	}
	if lines = append(lines, missingLines(run)...); len(groups) > 0 || len(run.Unfinished()) == 0 {
		lines = append(lines, causeTally(groups))
	}
	if len(run.Unfinished()) > 0 {
		lines = append(lines, "The run is incomplete.")
	}
	_, _ = lipgloss.Fprintln(w, strings.Join(lines, "\n"))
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
