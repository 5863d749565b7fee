package testfile

import (
	"slices"
	"strings"

	messages "github.com/cucumber/messages/go/v34"
)

// Span is the lines on which a test is written. Row is that of its row of data, or 0.
type Span struct{ First, Last, Row int }

// At returns those of a file's tests that a line belongs to: all the rows of a table, unless it is one of them.
func At(tests []*Test, line int) []*Test {
	around := slices.DeleteFunc(slices.Clone(tests), func(t *Test) bool { return line < t.Span.First || line > t.Span.Last })
	if at := slices.IndexFunc(around, func(t *Test) bool { return t.Span.Row == line }); at >= 0 {
		return around[at : at+1]
	}
	return around
}

// spanOfSection reaches from the first section's heading to the next one's.
func spanOfSection(sections []section, src Source) Span {
	if len(sections) > 1 {
		return Span{First: sections[0].place.Line, Last: sections[1].place.Line - 1}
	}
	return Span{First: sections[0].place.Line, Last: len(src.Lines)}
}

// spanOfScenario ends with the scenario's own text, since a comment after it is about the next one.
func spanOfScenario(scenario *messages.Scenario) Span {
	span := Span{First: int(scenario.Location.Line), Last: int(scenario.Location.Line)}
	reach := func(at *messages.Location, further int) {
		span.First, span.Last = min(span.First, int(at.Line)), max(span.Last, int(at.Line)+further)
	}
	reachRows := func(rows []*messages.TableRow) {
		for _, r := range rows {
			reach(r.Location, 0)
		}
	}
	for _, tag := range scenario.Tags {
		reach(tag.Location, 0)
	}
	for _, s := range scenario.Steps {
		if reach(s.Location, 0); s.DocString != nil {
			reach(s.DocString.Location, strings.Count(s.DocString.Content, "\n")+2)
		} else if s.DataTable != nil {
			reachRows(s.DataTable.Rows)
		}
	}
	for _, examples := range scenario.Examples {
		reachRows(examples.TableBody)
	}
	return span
}
