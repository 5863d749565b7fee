package report

import (
	"fmt"
	"io"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/plainstep/plainstep/internal/diag"
)

// Mistakes writes diagnostics as a compiler does, and counts them.
func Mistakes(w io.Writer, list []*diag.Diagnostic) {
	var lines []string
	for _, d := range list {
		lines = append(append(lines, diagnostic(d, nil)...), "")
	}
	lines = append(lines, red(Count(len(list), "mistake")))
	_, _ = lipgloss.Fprintln(w, strings.Join(lines, "\n"))
}

// diagnostic returns the lines that show one failure. Facts come between the excerpt and the notes.
func diagnostic(d *diag.Diagnostic, facts []string) []string {
	first := bold(Clean(shorten(d.Message)))
	if d.Place.File != "" {
		first = location(d.Place.File, d.Place.Line) + ": " + first
	}
	lines := append([]string{first}, excerpt(d.Place)...)
	for _, fact := range facts {
		lines = append(lines, "   "+fact)
	}
	for _, note := range d.Notes {
		lines = append(lines, "   "+Clean(shorten(note)))
	}
	if d.Suggestion != "" {
		lines = append(lines, "   "+yellow(Clean(d.Suggestion)))
	}
	return lines
}

func excerpt(p diag.Place) []string {
	if p.Excerpt == "" || p.Line == 0 {
		return nil
	}
	number := fmt.Sprintf("%5d", p.Line)
	shown := Clean(shorten(p.Excerpt))
	lines := []string{"", faint(number+" │ ") + shown}
	if p.Start < 0 || p.Start >= p.End || p.End > len(p.Excerpt) {
		return lines
	}
	indent := lipgloss.Width(Clean(p.Excerpt[:p.Start]))
	if width := min(lipgloss.Width(Clean(p.Excerpt[p.Start:p.End])), lipgloss.Width(shown)-indent); width > 0 {
		lines = append(lines, faint(strings.Repeat(" ", len(number))+" │ ")+strings.Repeat(" ", indent)+red(strings.Repeat("^", width)))
	}
	return lines
}
