package testfile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/diag"
)

// marks is what the lines under a heading say of its tests.
type marks struct {
	tags           []string
	skip, knownBug string
}

// under adds the marks of an outer heading.
func (m marks) under(outer marks) marks {
	return marks{slices.Concat(outer.tags, m.tags), cmp.Or(m.skip, outer.skip), cmp.Or(m.knownBug, outer.knownBug)}
}

var (
	markLine = regexp.MustCompile("(?i)^([*_`]{0,3})" + `(tags?|skip|known[ _-]?bug)` + "([*_`]{0,3})" + `(?:\s*[:：](.*))?$`)
	lineEnd  = regexp.MustCompile(`(?i)\s*(\\|<br ?/?>)$`)
	// innerMark is a second mark, on a line that a formatter has joined.
	innerMark = regexp.MustCompile(`(^|\s)[*_]*(Tags|Skip|Known [Bb]ug)[*_]*:`)
	noReason  = regexp.MustCompile(`(?i)^([^\pL\pN]*|true|false|yes|no)$`)
	tagGap    = regexp.MustCompile(`[,;]|\s+[@#]`)
)

// cutMark returns the name of a line's mark in lower case, or "", and the text after it.
func cutMark(line string) (name, text string) {
	found := markLine.FindStringSubmatch(lineEnd.ReplaceAllString(line, ""))
	if found == nil {
		return "", ""
	}
	text = strings.TrimSpace(found[4])
	// Emphasis closes before the colon, after it, or at the end of the line.
	if opening := found[1]; found[3] == "" {
		if rest, closed := strings.CutPrefix(text, opening); closed {
			text = rest
		} else {
			text = strings.TrimSuffix(text, opening)
		}
	}
	return strings.ToLower(found[2]), unescaped(strings.TrimSpace(text))
}

// IsMark says whether a line tags a test, skips it, or tells of its known bug.
func IsMark(line string) bool {
	name, _ := cutMark(line)
	return name != ""
}

// takeMarks moves the marks out of each section's lines. Those of a heading also hold for the headings under it.
func (l *loader) takeMarks(sections []section) {
	var outer []section
	for i := range sections {
		s := &sections[i]
		if !s.isProse() {
			s.marks, s.blocks = l.readMarks(*s)
		}
		outer = slices.DeleteFunc(outer, func(other section) bool { return other.level >= s.level })
		if len(outer) > 0 {
			s.marks = s.marks.under(outer[len(outer)-1].marks)
		}
		outer = append(outer, *s)
	}
}

func (l *loader) readMarks(s section) (m marks, rest []block) {
	for i := 0; i < len(s.blocks); i++ {
		b := s.blocks[i]
		name, text := cutMark(textOf(b.place))
		if name == "" || b.kind == rowBlock || b.kind == fenceBlock {
			rest = append(rest, b)
			continue
		}
		for ; i+1 < len(s.blocks) && continuesMark(b, s.blocks[i+1], text); i++ {
			text = strings.TrimSpace(text + " " + unescaped(textOf(s.blocks[i+1].place)))
		}
		if i+1 < len(s.blocks) {
			s.blocks[i+1].attached = false
		}
		switch {
		case isSpecial(s.title):
			l.at(b.place, "only a test can have this line", `Move it under a test's heading. If it is a comment, start it with ">".`)
		case innerMark.MatchString(text):
			l.at(b.place, "this line holds two marks", "Give each a line of its own.")
		case strings.HasPrefix(name, "tag"):
			m.tags = append(m.tags, l.tagsOf(text, b.place)...)
		case slices.ContainsFunc(rest, block.isSurelyStep):
			l.at(b.place, "this line holds for the whole test, so it stands before its steps", `Move it up, under the heading. If it is a comment, start it with ">".`)
		case name == "skip":
			l.setReason(&m.skip, "Skip", text, b.place)
		default:
			l.setReason(&m.knownBug, "Known bug", text, b.place)
		}
	}
	return m, rest
}

func (b block) isSurelyStep() bool {
	return b.kind == itemBlock || b.kind == proseBlock && b.likeness() == likeStep
}

// continuesMark says whether a line is the wrapped rest of a mark: one that is indented further, or follows a comma.
func continuesMark(mark, next block, text string) bool {
	line := textOf(next.place)
	indented := next.place.Start > len(mark.place.Excerpt)-len(strings.TrimLeft(mark.place.Excerpt, " \t"))
	return next.attached && next.kind == proseBlock && next.role == mark.role && (indented || strings.HasSuffix(text, ",")) && !IsMark(line) && understand(line) == nil
}

func (l *loader) tagsOf(text string, place diag.Place) (tags []string) {
	for _, tag := range tagGap.Split(text, -1) {
		if tag = strings.Trim(tag, " \t[]`*\"'“”‘’.@#"); tag != "" {
			tags = append(tags, tag)
		}
	}
	if len(tags) == 0 {
		l.at(place, "this line names no tag", "Write them after the colon, as in: Tags: slow, cart")
	}
	return tags
}

func (l *loader) setReason(reason *string, mark, text string, place diag.Place) {
	switch {
	case noReason.MatchString(text):
		l.at(place, fmt.Sprintf("%q needs a reason", mark+":"), fmt.Sprintf("Say why, as in: %s: the export is being rewritten. To run the test as usual, remove the line.", mark))
	case *reason != "":
		l.at(place, fmt.Sprintf("this test already has a line %q", mark+":"), "Join the two reasons.")
	default:
		*reason = text
	}
}
