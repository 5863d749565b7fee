package testfile

import (
	"regexp"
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
}

type blockKind int

const (
	proseBlock blockKind = iota
	itemBlock
	rowBlock
)

// block is one line of a section. Its place underlines its text, without any list marker.
type block struct {
	kind  blockKind
	place diag.Place
	// attached is set when no blank line stands between the block and the one before it.
	attached bool
}

func textOf(p diag.Place) string { return p.Excerpt[p.Start:p.End] }

var (
	headingLine = regexp.MustCompile(`^\s*(?:(#{1,6})(?:\s+|$)|(#{2,6}))(.*?)(?:\s+#+)?$`)
	underline   = regexp.MustCompile(`^\s*(={3,}|-{3,})$`)
	ruleLine    = regexp.MustCompile(`^\s*(?:(?:[-*_]\s*){3,})$`)
	fenceLine   = regexp.MustCompile("^\\s*(`{3,}|~{3,})[^`]*$")
	listMarker  = regexp.MustCompile(`^(?:\s*(?:[-*+–—]|\d{1,9}[.)]|\(\d+\)|(?i:step) \d+[.:)])(?:\s+|$)|\s*[•◦▪·]\s*|\s+[a-z][.)]\s+)(?:\[[ xX]?\]\s*)?`)
	// tightMarker is a marker whose space was forgotten.
	tightMarker = regexp.MustCompile(`^(\s*(?:-|\d{1,9}[.)]))\pL`)
	tableRule   = regexp.MustCompile(`^\s*\|?\s*:?-+:?\s*(\|\s*:?-+:?\s*)*\|?$`)
)

// scan cuts the lines into sections. It leaves out the front matter, code blocks, quotations and HTML comments.
func scan(src Source, front lineRange, found *mistakes) []section {
	sections := []section{{place: diag.Place{File: src.File}}}
	attached, inTable := false, false
	for number := 1; number <= len(src.Lines); number++ {
		current := &sections[len(sections)-1]
		place := withoutComments(src.place(number))
		line, text := place.Excerpt[:place.End], textOf(place)
		next := src.place(number + 1).Excerpt
		b := block{place: place, attached: attached}
		wasInTable := inTable
		attached, inTable = false, false
		switch heading := headingLine.FindStringSubmatch(line); {
		case number == front.first:
			number = front.last
		case text == "", ruleLine.MatchString(line), text[0] == '>':
		case strings.HasPrefix(text, "<!--"):
			number = skipTo(src, number, number, "-->", found)
		case fenceLine.MatchString(line):
			number = skipTo(src, number, number+1, fenceLine.FindStringSubmatch(line)[1], found)
		case heading != nil:
			sections = append(sections, section{level: len(heading[1] + heading[2]), title: strings.TrimSpace(heading[3]), place: place})
		case strings.Contains(text, "|") && (wasInTable && !listMarker.MatchString(line) || text[0] == '|' || strings.Contains(next, "|") && tableRule.MatchString(next)):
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
			sections = append(sections, section{level: level, title: text, place: place})
			number++
		default:
			current.blocks, attached = append(current.blocks, b), true
		}
	}
	return sections
}

func markerLength(line string) int {
	if tight := tightMarker.FindStringSubmatch(line); tight != nil {
		return len(tight[1])
	}
	return len(listMarker.FindString(line))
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
