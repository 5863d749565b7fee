package testfile

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/step"
)

// hasSteps says whether a section holds a list, or a table of steps.
func (s section) hasSteps() bool {
	return slices.ContainsFunc(s.blocks, func(b block) bool {
		if b.kind != rowBlock || b.attached {
			return b.kind == itemBlock
		}
		return slices.ContainsFunc(cellsOf(b.place), func(cell diag.Place) bool {
			name := strings.Trim(textOf(cell), "*`")
			return actionColumn.MatchString(name) || stepColumn.MatchString(name)
		})
	})
}

// readBody reads the steps and the data of a section. With plain set, the file has no list, and every line is a step.
func (l *loader) readBody(s section, plain bool) *body {
	b := &body{name: s.title, place: s.place}
	started := false
	for rest := s.blocks; len(rest) > 0 && !l.exhausted() && l.fitsOneTest(b.steps, b.place); {
		first, length := rest[0], 1
		for length < len(rest) && rest[length].attached && rest[length].kind != itemBlock && first.kind != proseBlock {
			length++
		}
		lines := rest[:length]
		rest = rest[length:]
		switch {
		case first.kind == itemBlock:
			b.steps, started = append(b.steps, l.itemSteps(lines)...), true
		case first.kind == rowBlock:
			t := l.readTable(lines)
			switch {
			case t == nil:
			case t.actions() >= 0:
				b.steps, started = append(b.steps, l.tableSteps(t)...), true
			case b.data != nil:
				l.at(t.place, "a test can have only one table of data", "Join the tables, or give each a test of its own.")
			default:
				b.data = t
			}
		case plain:
			b.steps = append(b.steps, l.parseLine(first.place, textOf(first.place), false)...)
		case (started || numbered.MatchString(textOf(first.place))) && looksLikeStep(textOf(first.place)):
			l.unmarked(first.place)
		}
	}
	return b
}

func (l *loader) unmarked(place diag.Place) {
	l.at(place, "this looks like a step, but it is not in the list", `Start it with a number or a dash. If it is a comment, start it with ">".`)
}

var (
	looseNumber = regexp.MustCompile(`^(\d+\W*|\*)\s*`)
	numbered    = regexp.MustCompile(`^\d`)
	remark      = regexp.MustCompile(`(?i)^(the|there|a|an|no)\s`)
)

// looksLikeStep says whether a line of prose would be understood as a step, and is more than a remark such as "The list is empty".
func looksLikeStep(text string) bool {
	steps, err := step.Parse(looseNumber.ReplaceAllString(text, ""))
	return err == nil && (!steps[0].Verb.IsCheck() || !remark.MatchString(text) || strings.Contains(text, "should") || strings.ContainsAny(text, `"“`))
}

// itemSteps reads a list item, whose sentence may be wrapped over the lines that follow it.
func (l *loader) itemSteps(lines []block) []step.Step {
	text := textOf(lines[0].place)
	for _, line := range lines[1:] {
		if len(text) > step.MaxLineBytes || l.exhausted() {
			break
		}
		more := textOf(line.place)
		_, err := step.Parse(text)
		switch complete := err == nil && !danglingEnd.MatchString(text) && !continuation.MatchString(more); {
		case complete && looksLikeStep(more):
			l.unmarked(line.place)
		case complete && line.place.Start == 0:
			l.at(line.place, "this line may be a comment, or the rest of the step above it", "Put a blank line before a comment, and indent the rest of a step.")
		default:
			text += " " + more
		}
	}
	return l.parseLine(lines[0].place, text, false)
}

var (
	danglingEnd  = regexp.MustCompile(`(?i)(,|\b(and|then))$`)
	continuation = regexp.MustCompile(`^(and|then) `)
)

// parseLine parses text, which stands at place, and gives its steps and mistakes their places in the file.
func (l *loader) parseLine(place diag.Place, text string, expectation bool) []step.Step {
	if l.exhausted() {
		return nil
	}
	within := func(inner diag.Place) diag.Place {
		if inner.Start == inner.End || text != textOf(place) {
			return place
		}
		return diag.Place{File: place.File, Line: place.Line, Excerpt: place.Excerpt, Start: place.Start + inner.Start, End: place.Start + inner.End}
	}
	steps, err := step.ParseWith(text, step.Options{FreeForm: l.opts.FreeForm, Expectation: expectation})
	if mistake, ok := errors.AsType[*diag.Diagnostic](err); ok {
		mistake.Place = within(mistake.Place)
		l.add(mistake)
		// The step that was not understood keeps its place, so that its test is not also reported as empty.
		return []step.Step{{Place: place}}
	}
	for i := range steps {
		steps[i].Place = within(steps[i].Place)
	}
	if l.parsed += len(steps); l.parsed > MaxSuiteSteps {
		l.tooManySteps(place)
	}
	return steps
}
