package report

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/plainstep/plainstep/internal/result"
)

// maxMarkdownBytes leaves room under the 65,536 characters that GitHub takes in a comment.
const maxMarkdownBytes = 60_000

var (
	markup = regexp.MustCompile("[\\\\`*_\\[\\]<>|~&$!#]")
	// A zero-width space keeps GitHub from making a mention, a link or an emoji of text.
	linked = regexp.MustCompile(`(?i)(@|#|:|\bwww|\bGH)([\w./-])`)
)

// inMarkdown makes text stay text.
func inMarkdown(text string) string {
	return markup.ReplaceAllString(linked.ReplaceAllString(Clean(shorten(text)), "$1\u200b$2"), `\$0`)
}

func fenced(language string, lines []string) string {
	body, fence := strings.Join(lines, "\n"), "```"
	for strings.Contains(body, fence) {
		fence += "`"
	}
	return fence + language + "\n" + body + "\n" + fence + "\n"
}

// Markdown returns an explained run as a page for a pull request or a job summary.
func Markdown(run *result.Run) string {
	var page strings.Builder
	fmt.Fprintf(&page, "## plainstep: %s\n", ansi.Strip(tally(run)))
	sections := []string{markdownList("✗ No result", missingItems(run))}
	for _, group := range run.Groups() {
		sections = append(sections, markdownGroup(group))
	}
	sections = append(sections, markdownList("Skipped, not run and known bugs", Excuses(run)), markdownList("Healed steps", healedSteps(run)), markdownList("History", historyItems(run)), markdownList("Findings", findingItems(run)))
	for _, section := range sections {
		if page.Len()+len(section) > maxMarkdownBytes {
			page.WriteString("\nThe rest does not fit here. The HTML report has it all.\n")
			break
		}
		page.WriteString(section)
	}
	return page.String()
}

// maxListed bounds each list of a Markdown page.
const maxListed = 20

func markdownGroup(group []*result.Explanation) string {
	var text strings.Builder
	e := group[0]
	facts := Headline(e)
	fmt.Fprintf(&text, "\n### %s: %s\n\n", facts[0].Label, inMarkdown(facts[0].Text))
	for _, fact := range facts[1:] {
		fmt.Fprintf(&text, "**%s:** %s\n\n", fact.Label, inMarkdown(fact.Text))
	}
	if e.Edit != nil {
		text.WriteString(fenced("diff", diff(e.Edit)) + "\n")
		if status := editStatus(e.Edit); status != "" {
			text.WriteString(inMarkdown(status) + "\n\n")
		}
	}
	if a := e.Analysis; a != nil {
		fmt.Fprintf(&text, "%s %s (%s)\n\n", AIBadge, inMarkdown(a.Text), inMarkdown(analysisSource(a)))
	}
	return text.String() + bullets(details(group))
}

func bullets(items []string) string {
	var text strings.Builder
	for _, item := range items[:min(len(items), maxListed)] {
		text.WriteString("- " + inMarkdown(item) + "\n")
	}
	if more := len(items) - maxListed; more > 0 {
		fmt.Fprintf(&text, "- and %d more\n", more)
	}
	return text.String()
}

func markdownList(heading string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "\n### " + heading + "\n\n" + bullets(items)
}

func missingItems(run *result.Run) (items []string) {
	for _, m := range run.Unfinished() {
		if m.Line > 0 {
			m.Name += " (" + location(m.File, m.Line) + ")"
		}
		items = append(items, m.Name+": "+m.Why)
	}
	return items
}

func healedSteps(run *result.Run) (items []string) {
	for _, o := range run.All() {
		for _, s := range o.Last().Steps {
			if s.Healed != nil {
				items = append(items, fmt.Sprintf("At %s, %s", location(stepFile(o.Last().Test, s), s.Line), healing(s.Healed)))
			}
		}
	}
	return items
}

func healing(h *result.Healed) string {
	text := h.From + " is now " + h.To + "."
	if h.Wording != "" {
		text += " Reword the step: " + h.Wording
	}
	return text
}

func stepFile(t *result.Test, s result.Step) string {
	if s.File != "" {
		return s.File
	}
	return t.File
}

func historyItems(run *result.Run) (items []string) {
	for _, o := range run.Outcomes {
		for _, remark := range o.Remarks {
			items = append(items, fmt.Sprintf("%s (%s)", remark, title(o)))
		}
	}
	return items
}

func findingItems(run *result.Run) (items []string) {
	for _, f := range run.Findings() {
		items = append(items, fmt.Sprintf("(%s) %s: %s, at %s", f.Severity, f.Kind, f.Message, whereSeen(f)))
	}
	return items
}
