package testfile

import (
	"errors"
	"regexp"
	"slices"

	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/step"
)

// groups yields the lines of a section as they are read: an item with its wrapped lines, a table, or one line of prose.
func (s section) groups(yield func([]block) bool) {
	for rest := s.blocks; len(rest) > 0; {
		length := 1
		for length < len(rest) && rest[length].attached && rest[length].kind != itemBlock && rest[0].kind != proseBlock {
			length++
		}
		if !yield(rest[:length]) {
			return
		}
		rest = rest[length:]
	}
}

// hasList says whether a section holds a list, or a table of steps.
func (l *loader) hasList(s section) bool {
	for lines := range s.groups {
		if lines[0].kind == itemBlock {
			return true
		}
		if lines[0].kind != rowBlock {
			continue
		}
		if slices.ContainsFunc(headerOf(lines[0].place), func(name string) bool { return actionColumn.MatchString(name) || stepColumn.MatchString(name) }) {
			return true
		}
		if t := new(loader).readTable(lines); t != nil && !s.isProse() {
			if _, holdsSteps := t.stepColumns(l.mentioned); holdsSteps {
				return true
			}
		}
	}
	return false
}

// readBody reads the steps and the data of a section. With plain set, the file has no list, and every line is a step.
func (l *loader) readBody(s section, plain bool) *body {
	b := &body{name: s.title, place: s.place, marks: s.marks}
	if found := reusableHeading.FindStringSubmatch(s.title); found != nil {
		own, _ := newHeading(found[1], s.place)
		l.within = own.key
		defer func() { l.within = "" }()
	}
	for lines := range s.groups {
		if l.exhausted() || !l.fitsOneTest(b.steps, b.place) {
			break
		}
		switch first := lines[0]; {
		case first.kind == itemBlock:
			b.steps = append(b.steps, l.itemSteps(lines)...)
		case first.kind == rowBlock:
			l.addTable(b, lines)
		case first.kind == fenceBlock:
			l.at(first.place, "a code block is not run, and here it stands in place of steps", `Write its lines as a list. If it is a comment, start each line with ">".`)
		case plain, first.isStepOfPart():
			b.steps = append(b.steps, l.lineSteps(first, textOf(first.place))...)
		default:
			// Before its steps, a test may be summed up in words that a step could have.
			like, begun := first.likeness(), len(b.steps) > 0 || first.role == stepsRole
			if like == likeStep || begun && (like == likeSummary || isNearStep(textOf(first.place), first.inSentence)) {
				l.unmarked(first.place)
			} else {
				l.checkCallInProse(first, begun)
				l.passOver(first)
			}
		}
	}
	return b
}

func (l *loader) addTable(b *body, lines []block) {
	t := l.readTable(lines)
	if t == nil {
		return
	}
	switch actions, holdsSteps := t.stepColumns(l.mentioned); {
	case holdsSteps:
		b.steps = append(b.steps, l.tableSteps(t, actions)...)
	case b.data != nil:
		l.at(t.place, "a test can have only one table of data", "Join the tables, or give each a test of its own.")
	default:
		b.data = t
	}
}

// itemSteps reads a list item, whose sentence may be wrapped over the lines that follow it.
func (l *loader) itemSteps(lines []block) []step.Step {
	text := itemText(lines[0])
	for _, line := range lines[1:] {
		if len(text) > step.MaxLineBytes || l.exhausted() {
			break
		}
		more := textOf(line.place)
		isStep := understand(text) != nil || len(l.callsOf(SentenceOf(text), line.place.File, true)) > 0
		switch complete := isStep && !danglingEnd.MatchString(text) && !continuation.MatchString(more); {
		case complete && (line.likeness() >= likeSummary || line.likeness() == likeRemark && capitalWord.MatchString(more)):
			l.unmarked(line.place)
		case complete && len(l.callsOf(SentenceOf(more), line.place.File, true)) > 0 && capitalWord.MatchString(more) && understand(text+" "+more) == nil:
			l.unmarked(line.place)
		case complete && line.place.Start == 0:
			l.at(line.place, "this line may be a comment, or the rest of the step above it", "Put a blank line before a comment, and indent the rest of a step.")
		default:
			text += " " + more
		}
	}
	return l.lineSteps(lines[0], text)
}

var (
	danglingEnd  = regexp.MustCompile(`(?i)(,|\b(and|then))$`)
	continuation = regexp.MustCompile(`^(and|then) `)
)

// parseLine parses text, which stands at place, and gives its steps and mistakes their places in the file.
func (l *loader) parseLine(place diag.Place, text string, expectation bool) []step.Step {
	return l.parseWith(place, text, step.Options{FreeForm: l.opts.FreeForm, Expectation: expectation})
}

func (l *loader) parseWith(place diag.Place, text string, options step.Options) []step.Step {
	if l.exhausted() {
		return nil
	}
	within := func(inner diag.Place) diag.Place {
		if inner.Start == inner.End || text != textOf(place) {
			return place
		}
		return diag.Place{File: place.File, Line: place.Line, Excerpt: place.Excerpt, Start: place.Start + inner.Start, End: place.Start + inner.End}
	}
	if own, found := l.ownStep(place, text, options); found {
		l.parsed++
		return []step.Step{own}
	}
	steps, err := step.ParseWith(text, options)
	if mistake, ok := errors.AsType[*diag.Diagnostic](err); ok {
		mistake.Place = within(mistake.Place)
		l.adviseOnCall(mistake, text, place.File)
		l.add(mistake)
		// The step that was not understood keeps its place, so that its test is not also reported as empty.
		return []step.Step{{Place: place}}
	}
	for i := range steps {
		if steps[i].Place = within(steps[i].Place); steps[i].Verb == step.Run {
			steps[i] = l.withValuesFound(steps[i])
		}
	}
	l.warnOfNamesake(place, text, steps)
	if l.parsed += len(steps); l.parsed > MaxSuiteSteps {
		l.tooManySteps(place)
	}
	return steps
}
