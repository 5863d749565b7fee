package workspace

import (
	"fmt"
	"regexp"
	"strings"
	"time"
)

// markdown builds the body of a file. Every value is escaped, so that a page's text stays text.
type markdown struct{ strings.Builder }

// markup is a value that is Markdown already.
type markup string

var (
	marks     = regexp.MustCompile("[\\\\`*_\\[\\]<>|~&]|^[#+-]")
	unprinted = regexp.MustCompile(`[\s\p{Cc}\p{Z}\x{feff}]+`)
)

func escape(value any) string {
	switch v := value.(type) {
	case markup:
		return string(v)
	case time.Time:
		return v.UTC().Format("2 January 2006, 15:04 UTC")
	}
	return marks.ReplaceAllString(unprinted.ReplaceAllString(fmt.Sprint(value), " "), `\$0`)
}

func link(text any, path string) markup { return markup("[" + escape(text) + "](" + path + ")") }

// line writes a line. The format takes only %s.
func (m *markdown) line(format string, values ...any) {
	escaped := make([]any, len(values))
	for i, value := range values {
		escaped[i] = escape(value)
	}
	fmt.Fprintf(m, format+"\n", escaped...)
}

// paragraph writes a block, such as a heading, with an empty line before and after.
func (m *markdown) paragraph(format string, values ...any) {
	m.gap()
	m.line(format+"\n", values...)
}

func (m *markdown) gap() {
	if m.Len() > 0 && !strings.HasSuffix(m.String(), "\n\n") {
		m.WriteString("\n")
	}
}

func (m *markdown) table(headers ...any) {
	m.gap()
	m.row(headers...)
	m.WriteString("|" + strings.Repeat(" --- |", len(headers)) + "\n")
}

func (m *markdown) row(cells ...any) { m.line("|"+strings.Repeat(" %s |", len(cells)), cells...) }

func (m *markdown) numbered(lines []string) {
	m.gap()
	for i, text := range lines {
		m.line("%s. %s", i+1, text)
	}
}

func (m *markdown) code(text string) {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	m.gap()
	m.WriteString(fence + "\n" + strings.TrimRight(text, "\n") + "\n" + fence + "\n")
}
