// Package report renders the record of a run, for people in a terminal and for CI servers.
package report

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"charm.land/lipgloss/v2"

	"github.com/plainstep/plainstep/internal/llm"
)

// logCommand is what GitHub Actions, Azure Pipelines and TeamCity obey anywhere in a line of a job's output.
var logCommand = regexp.MustCompile(`(?i)(##[a-z]*)\[`)

// Clean makes text safe to print on one line. A page or a file may hold characters that would move the cursor,
// change colours, reverse the text or command a CI server; they are written as escapes instead.
func Clean(text string) string {
	var cleaned strings.Builder
	for _, r := range text {
		switch {
		case r == '\t':
			cleaned.WriteByte(' ')
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			cleaned.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			cleaned.WriteRune(r)
		}
	}
	return logCommand.ReplaceAllString(cleaned.String(), `$1\[`)
}

// maxShown is how many characters of one value a report shows. The stored record has the rest.
const maxShown = 600

func shorten(text string) string {
	if runes := []rune(text); len(runes) > maxShown {
		return string(runes[:maxShown]) + "…"
	}
	return text
}

// Styles are written in full colour. The writer reduces them to what the terminal shows, or to nothing.
func green(text string) string  { return lipgloss.NewStyle().Foreground(lipgloss.Green).Render(text) }
func red(text string) string    { return lipgloss.NewStyle().Foreground(lipgloss.Red).Render(text) }
func yellow(text string) string { return lipgloss.NewStyle().Foreground(lipgloss.Yellow).Render(text) }
func bold(text string) string   { return lipgloss.NewStyle().Bold(true).Render(text) }
func faint(text string) string  { return lipgloss.NewStyle().Faint(true).Render(text) }

// Count writes a number with its noun: "1 test", "2 tests".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func elapsed(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%dms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%.1fs", d.Seconds())
	}
	return d.Round(time.Second).String()
}

func milliseconds(ms int64) time.Duration { return time.Duration(ms) * time.Millisecond }

func location(file string, line int) string {
	if line == 0 {
		return Clean(file)
	}
	return fmt.Sprintf("%s:%d", Clean(file), line)
}

// Usage tells what has been asked of a model.
func Usage(used llm.Usage) string {
	return fmt.Sprintf("%s: %s, %d tokens in and %d out", used.Model, Count(used.Calls, "call"), used.InputTokens, used.OutputTokens)
}
