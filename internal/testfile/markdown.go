package testfile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/diag"
)

// Markdown is read line by line, not by CommonMark's rules. Those turn an over-indented or oddly numbered step into code
// or prose, and a step must never vanish like that.

// section is a heading and what stands under it.
type section struct {
	// level is 0 for what comes before the first heading.
	level  int
	title  string
	place  diag.Place
	blocks []block
	// hasSteps says that it holds a list, a table of steps, or a part whose lines are steps.
	hasSteps bool
	marks    marks
}

type blockKind int

const (
	proseBlock blockKind = iota
	itemBlock
	rowBlock
	// fenceBlock is the line that opens a code block.
	fenceBlock
)

// block is one line of a section. Its place underlines its text, without any list marker.
type block struct {
	kind  blockKind
	place diag.Place
	// attached is set when no blank line stands between the block and the one before it.
	attached bool
	// inSentence is set when the line, or its paragraph, ends as a sentence does.
	inSentence bool
	role       role
	// required is set when the line must be a step, since its part would otherwise have none.
	required bool
}

func textOf(p diag.Place) string { return p.Excerpt[p.Start:p.End] }

var (
	headingLine = regexp.MustCompile(`^\s*(?:(#{1,6})(?:\s+|$)|(#{2,6}))(.*?)(?:\s+#+)?$`)
	underline   = regexp.MustCompile(`^\s*(={3,}|-{3,})$`)
	ruleLine    = regexp.MustCompile(`^\s*(?:(?:[-*_]\s*){3,})$`)
	fenceLine   = regexp.MustCompile("^\\s*(`{3,}|~{3,})[^`]*$")
	jiraHeading = regexp.MustCompile(`^h[1-6]\.\s`)
	tableRule   = regexp.MustCompile(`^\s*\|?\s*:?-+:?\s*(\|\s*:?-+:?\s*)*\|?$`)
)

// scan cuts the lines into sections. It leaves out the front matter, the inside of code blocks, quotations and HTML comments.
func scan(src Source, front lineRange, found *mistakes) []section {
	sections := []section{{place: diag.Place{File: src.File}}}
	attached, inTable := false, false
	// resumed is the rest of the line on which a comment has ended.
	var resumed diag.Place
	for number := 1; number <= len(src.Lines); number++ {
		current := &sections[len(sections)-1]
		place := src.place(number)
		if resumed.Line == number {
			place, resumed = resumed, diag.Place{}
		}
		place = withoutComments(place)
		line, text := uncommented(place), textOf(place)
		next := src.place(number + 1).Excerpt
		b := block{place: place, attached: attached}
		wasInTable := inTable
		attached, inTable = false, false
		switch heading := headingLine.FindStringSubmatch(line); {
		case number == front.first:
			number = front.last
		case text == "", ruleLine.MatchString(line), text[0] == '>':
		case strings.HasPrefix(text, "<!--"):
			opened := number
			number = skipTo(src, opened, opened+1, "-->", found)
			if end := src.place(number); number > opened && strings.Contains(end.Excerpt, "-->") {
				end.Start = strings.Index(end.Excerpt, "-->") + len("-->")
				resumed = trimmed(end)
				number--
			}
		case jiraHeading.MatchString(text):
			found.at(place, "this is a heading in Jira's markup, and the file is read as Markdown", `Write "##" before a test's title, and "1." in place of "#" before a step.`)
		case fenceLine.MatchString(line):
			current.blocks = append(current.blocks, block{kind: fenceBlock, place: place})
			number = skipTo(src, number, number+1, fenceLine.FindStringSubmatch(line)[1], found)
		case heading != nil:
			sections = append(sections, section{level: len(heading[1] + heading[2]), title: unescaped(strings.TrimSpace(heading[3])), place: place})
		case strings.Contains(text, "|") && (wasInTable && !plainMarker.MatchString(line) || text[0] == '|' || strings.Contains(next, "|") && tableRule.MatchString(next)):
			b.kind, b.attached, inTable = rowBlock, wasInTable, true
			current.blocks = append(current.blocks, b)
		case markerLength(line) > 0:
			b.kind, b.place.Start, attached = itemBlock, markerLength(line), true
			current.blocks = append(current.blocks, b)
		case !b.attached && underline.MatchString(next) && number+1 != front.first:
			level := 2
			if strings.Contains(next, "=") {
				level = 1
			}
			sections = append(sections, section{level: level, title: unescaped(text), place: place})
			number++
		default:
			current.blocks, attached = append(current.blocks, b), true
		}
	}
	return sections
}

var edgeComments = regexp.MustCompile(`^((?:<!--.*?-->\s*)*).*?((?:\s*<!--[^"]*?-->)*)$`)

// withoutComments narrows a line to what stands between the HTML comments at its two ends.
func withoutComments(p diag.Place) diag.Place {
	if text := textOf(p); strings.Contains(text, "-->") {
		found := edgeComments.FindStringSubmatch(text)
		p.Start, p.End = p.Start+len(found[1]), p.End-len(found[2])
	}
	return p
}

// uncommented returns a line up to the end of its text, with spaces in place of a comment before it.
func uncommented(p diag.Place) string {
	if strings.Contains(p.Excerpt[:p.Start], "-->") {
		return strings.Repeat(" ", p.Start) + textOf(p)
	}
	return p.Excerpt[:p.End]
}

var (
	// margin is what may stand before a line's first word: its indent, and the marks of a heading or a list.
	margin    = regexp.MustCompile(`^(?:[\s\p{Cf}\p{Zs}\d#*+.()-]|&nbsp;|` + bullet + `)*`)
	wideSpace = regexp.MustCompile(`\p{Zs}|&nbsp;`)
)

// withoutInvisibleMargins takes out of each line's margin what a reader does not see, since it would hide a marker.
func (s Source) withoutInvisibleMargins() Source {
	lines := make([]string, len(s.Lines))
	for i, line := range s.Lines {
		start := margin.FindString(line)
		lines[i] = wideSpace.ReplaceAllString(invisible.ReplaceAllString(start, ""), " ") + strings.TrimRight(line[len(start):], "\u200b\u2060")
	}
	return Source{File: s.File, Lines: lines}
}

// softBreaks are the line ends that a word processor puts inside a paragraph.
var softBreaks = strings.NewReplacer("\v", "\n", "\u2028", "\n", "\u2029", "\n")

// withSoftBreaks ends a line at each soft break below the front matter. In YAML such a character is a part of a value.
func (s Source) withSoftBreaks(front lineRange) Source {
	body := softBreaks.Replace(strings.Join(s.Lines[front.last:], "\n"))
	return Source{File: s.File, Lines: slices.Concat(s.Lines[:front.last], strings.Split(body, "\n"))}
}

// skipTo returns the first line, counting from the given one, that holds the mark which closes a comment or a code block.
func skipTo(src Source, opened, from int, mark string, found *mistakes) int {
	for number := from; number <= len(src.Lines); number++ {
		if strings.Contains(src.Lines[number-1], mark) {
			return number
		}
	}
	found.at(src.place(opened), "this is never closed, so it hides the rest of the file", "Close it with "+mark+".")
	return len(src.Lines)
}
