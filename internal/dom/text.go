package dom

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

type runFlag uint16

const (
	runAfterSpace runFlag = 1 << iota
	runAfterBreak
	runHidden
	runUpper
	runLower
	runCapitalized
	runProminent
	runLigature
	runRed
	runGreen
	runRaised
	runStruck
	runPale
	// The rest are worked out here.
	runDraft
)

// run is a stretch of text in one style.
type run struct {
	node  *Node
	flags runFlag
	text  string
}

func (r run) shown() bool { return r.flags&runHidden == 0 && r.text != "" }

// Text is what a person can read. It compares exactly as to letters and digits,
// in the letter case of either the screen or the source.
type Text struct {
	// lines is the screen's text with a new line between blocks.
	lines          string
	screen, source string
	// standing is the screen's text without the figures that are struck out, if there are any.
	standing string
}

// NewText applies the rules of page text to a plain string.
func NewText(s string) Text {
	var lines []string
	for line := range strings.Lines(s) {
		if line = Normalize(line); line != "" {
			lines = append(lines, line)
		}
	}
	flat := strings.Join(lines, " ")
	return Text{lines: strings.Join(lines, "\n"), screen: flat, source: flat}
}

// Text returns all the text of the page. What fields hold is not part of it, nor what a step has typed into an editor.
func (s *Snapshot) Text() Text { return s.text() }

// Text returns the text in the element. For a field that is what it holds.
func (n *Node) Text() Text {
	if n.readsAsItsValue() {
		return NewText(n.Held())
	}
	if n.InDraft() {
		return textOf(n.runs())
	}
	return textOf(withoutDrafts(n.runs()))
}

func (n *Node) runs() []run { return n.page.runs[n.firstRun:n.endRun] }

func textOf(runs []run) Text {
	lines := join(runs, true, '\n')
	text := Text{lines: lines, screen: strings.ReplaceAll(lines, "\n", " ")}
	text.source = text.screen
	for _, r := range runs {
		if r.flags&(runUpper|runLower|runCapitalized) != 0 {
			text.source = join(runs, false, ' ')
			break
		}
	}
	if struck := func(r run) bool { return r.flags&runStruck != 0 }; slices.ContainsFunc(runs, struck) {
		text.standing = join(hide(runs, struck), true, ' ')
	}
	return text
}

// hide returns the runs with some of them hidden. The gaps before those stay.
func hide(runs []run, hidden func(run) bool) []run {
	if !slices.ContainsFunc(runs, hidden) {
		return runs
	}
	runs = slices.Clone(runs)
	for i, r := range runs {
		if hidden(r) {
			runs[i].flags |= runHidden
		}
	}
	return runs
}

func join(runs []run, styled bool, lineBreak byte) string {
	if len(runs) == 1 && !styled && runs[0].shown() {
		return runs[0].text
	}
	var b strings.Builder
	var gap runFlag
	for _, r := range runs {
		gap |= r.flags & (runAfterSpace | runAfterBreak)
		if !r.shown() {
			continue
		}
		switch {
		case b.Len() == 0:
		case gap&runAfterBreak != 0:
			b.WriteByte(lineBreak)
		case gap != 0:
			b.WriteByte(' ')
		}
		if styled {
			b.WriteString(r.styled(gap != 0 || b.Len() == 0))
		} else {
			b.WriteString(r.text)
		}
		gap = 0
	}
	return b.String()
}

func (r run) styled(startsWord bool) string {
	switch {
	case r.flags&runUpper != 0:
		return strings.ToUpper(strings.ReplaceAll(r.text, "ß", "SS"))
	case r.flags&runLower != 0:
		return strings.ToLower(r.text)
	case r.flags&runCapitalized != 0:
		return strings.Map(func(c rune) rune {
			if startsWord {
				c = unicode.ToTitle(c)
			}
			startsWord = !isWordRune(c) && c != '\'' && c != '_'
			return c
		}, r.text)
	}
	return r.text
}

// String returns the text as the screen shows it, on one line.
func (t Text) String() string { return t.screen }

// Source returns the text in the letter case of the page's source, on one line.
func (t Text) Source() string { return t.source }

// Lines returns the text of each block.
func (t Text) Lines() []string {
	if t.lines == "" {
		return nil
	}
	return strings.Split(t.lines, "\n")
}

// Equals reports whether want is all of the text.
func (t Text) Equals(want string) bool {
	want = Normalize(want)
	return want == t.screen || want == t.source
}

// isGlyph reports whether the character is one that icon fonts draw on.
func isGlyph(c rune) bool { return c >= 0xE000 && unicode.Is(unicode.Co, c) }

// Normalize makes alike what reads alike: runs of white space, straight and curly quotes, and composed accents.
// It drops characters that paint no text.
func Normalize(s string) string {
	if isPlain(s) {
		return s
	}
	s = strings.Map(func(c rune) rune {
		switch c {
		case '‘', '’', '‚', '‛', 'ʼ':
			return '\''
		case '“', '”', '„', '‟':
			return '"'
		case '\u2010', '\u2011', '\u2212':
			return '-'
		case '\u00ad', '\u200b', '\u200e', '\u200f', '\u2060', '\ufeff', '\ufe0f', '\u202a', '\u202b', '\u202c', '\u2066', '\u2067', '\u2068', '\u2069':
			return -1
		}
		if isGlyph(c) || (unicode.IsControl(c) && !unicode.IsSpace(c)) {
			return -1
		}
		return c
	}, strings.ReplaceAll(s, "…", "..."))
	return norm.NFC.String(strings.Join(strings.Fields(s), " "))
}

func isPlain(s string) bool {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || (c == ' ' && (i == 0 || i == len(s)-1 || s[i-1] == ' ')) {
			return false
		}
	}
	return true
}
