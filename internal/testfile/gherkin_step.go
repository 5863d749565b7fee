package testfile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	messages "github.com/cucumber/messages/go/v34"

	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/step"
)

// readSteps reads the steps of a background or a scenario, with the values of one example if it is an outline.
func (s *scenarios) readSteps(written []*messages.Step, values example) (steps []step.Step) {
	keyword := step.Given
	for _, each := range written {
		switch each.KeywordType {
		case messages.StepKeywordType_CONTEXT, messages.StepKeywordType_ACTION:
			keyword = step.Given
		case messages.StepKeywordType_OUTCOME:
			keyword = step.Then
		}
		if s.exhausted() || !s.fitsOneTest(steps, s.feature.place(each.Location)) {
			break
		}
		before := len(s.list)
		steps = append(steps, s.readStep(each, values, keyword)...)
		for _, d := range s.list[before:] {
			d.Suggestion = values.unfill(d.Suggestion, each.Text)
		}
	}
	return steps
}

func (s *scenarios) readStep(written *messages.Step, values example, keyword step.Keyword) []step.Step {
	place := s.feature.place(written.Location)
	place.Start = place.End - len(written.Text)
	text, options := values.fillSentence(written.Text), step.Options{Keyword: keyword}
	own := s.ownCalls(written.Text, values, options)
	switch table, docString := written.DataTable, written.DocString; {
	case docString != nil && (own != nil || table != nil):
		s.unusedDocString(docString)
	case table != nil && own != nil:
		s.unusedTable(table)
	case own != nil:
		return []step.Step{s.runStep(own, text, place)}
	case table != nil:
		return s.stepsOfTable(text, table, values, options)
	case docString != nil:
		return s.stepsOfDocString(place, text, docString, values, options)
	default:
		before := len(s.list)
		options.FreeForm = s.opts.FreeForm
		steps := s.parseWith(place, text, options)
		if len(s.list) > before {
			d := s.list[before]
			d.Notes = append(d.Notes, `a step of your own runs the steps under "## Steps: ITS WORDS" in a Markdown file`)
		}
		return steps
	}
	return []step.Step{{Place: place}}
}

// ownCalls returns the ways to read a step as the name of reusable steps. They win over the language's reading, unless
// a value would be made of loose words, as "the Save button" would for "I should see ${text}".
func (s *scenarios) ownCalls(written string, values example, options step.Options) []call {
	text := values.fillSentence(written)
	calls := s.callsOf(text, s.doc.file, true)
	if len(calls) > 0 && calls[0].pattern == nil {
		return calls
	}
	loose := slices.ContainsFunc(calls, func(c call) bool { return c.hasLooseValue(text) })
	// A cell's words must not decide which name fits.
	if unfilled := s.callsOf(written, s.doc.file, true); len(unfilled) > 0 && unfilled[0].pattern != nil {
		calls, loose = unfilled, unfilled[0].hasLooseValue(written)
		for _, c := range calls {
			for i := range c.values {
				c.values[i] = values.fill(c.values[i])
			}
		}
	}
	if options.FreeForm = true; loose {
		if steps, err := step.ParseWith(text, options); err == nil && !steps[0].Verb.IsFreeForm() {
			return nil
		}
	}
	return calls
}

// plainValue needs no quotes to be taken for a value: a number, a variable or a column.
var plainValue = regexp.MustCompile(`^(-?\d[\d.,]*|\$\{[^{}]+\}|<[^<>]+>)$`)

func (c call) hasLooseValue(sentence string) bool {
	words := wordsOf(sentence)
	return slices.ContainsFunc(c.values, func(value string) bool {
		return !plainValue.MatchString(value) && !slices.Contains(words, word{text: value, quoted: true})
	})
}

var (
	// fieldList is a step that fills in the fields of a table, perhaps in a container.
	fieldList = regexp.MustCompile(`(?i)^(?:(?:I|we|(?:the )?user) )?(?:fills?(?: in| out)?|enters?|sets?) ` +
		`(?:(?:the following|these)(?: (?:fields|values|details|data|information))?|the (?:form|fields)(?: with(?: the following(?: \w+)?)?| as follows)?)( (?:within|in) .+?)?\s*:?$`)
	fieldHeader = regexp.MustCompile(`(?i)^(field|label)( name)?\|value$`)
	// announcement stands for what follows a step.
	announcement = regexp.MustCompile(`(?i)"(?:\\.|[^"\\])*"|\b(?:the following|these)(?: (?:texts?|messages?|contents?|(link|button|field|heading|tab)s))?\b`)
)

// withValue puts a value where a sentence announces it, or else at its end.
func withValue(sentence, value string) string {
	sentence = strings.TrimRight(sentence, ": ")
	for _, at := range announcement.FindAllStringSubmatchIndex(sentence, -1) {
		if sentence[at[0]] == '"' {
			continue
		}
		named := quotedValue(value)
		if at[2] >= 0 {
			named = "the " + named + " " + sentence[at[2]:at[3]]
		}
		return sentence[:at[0]] + named + sentence[at[1]:]
	}
	return sentence + " " + quotedValue(value)
}

// stepsOfTable makes a step of each field in a table, or of each value in a list. Each stands on the line of its row.
func (s *scenarios) stepsOfTable(text string, table *messages.DataTable, values example, options step.Options) (steps []step.Step) {
	if len(table.Rows) > MaxSteps || len(table.Rows[0].Cells) > MaxSteps {
		s.at(s.feature.place(table.Location), fmt.Sprintf("there are more than %d steps here", MaxSteps), "Split them into several tests.")
		return []step.Step{{}}
	}
	var rows [][]string
	for _, r := range table.Rows {
		cells := s.cells(s.feature, r)
		for i := range cells {
			cells[i] = values.fill(cells[i])
		}
		rows = append(rows, cells)
	}
	add := func(row int, sentence string) {
		steps = append(steps, s.parseWith(s.feature.place(table.Rows[row].Location), sentence, options)...)
	}
	fields := fieldList.FindStringSubmatch(text)
	set := func(row int, name, value string) {
		add(row, fmt.Sprintf("Set %s%s to %s", quotedValue(name), fields[1], quotedValue(value)))
	}
	switch width := len(rows[0]); {
	case fields != nil && width == 2:
		for i, cells := range rows {
			if i > 0 || len(rows) == 1 || !fieldHeader.MatchString(strings.Join(cells, "|")) {
				set(i, cells[0], cells[1])
			}
		}
	case fields != nil && len(rows) == 2:
		for column, name := range rows[0] {
			set(1, name, rows[1][column])
		}
	case fields == nil && width == 1 && takesList(withValue(text, "a"), options):
		for i, cells := range rows {
			add(i, withValue(text, cells[0]))
		}
	default:
		s.unusedTable(table)
		return []step.Step{{}}
	}
	return steps
}

// takesList says whether a step makes sense for one value after another. A second text would replace the first in its field.
func takesList(sentence string, options step.Options) bool {
	steps, err := step.ParseWith(sentence, options)
	if err != nil || len(steps) != 1 {
		return false
	}
	s := steps[0]
	isItsObject := s.Value == "a" || strings.HasPrefix(strings.TrimPrefix(s.Target, "the "), `"a"`)
	return isItsObject && (s.Verb.IsCheck() || slices.Contains([]step.Verb{step.Click, step.Check, step.Uncheck}, s.Verb))
}

func (s *scenarios) stepsOfDocString(place diag.Place, text string, docString *messages.DocString, values example, options step.Options) []step.Step {
	takes := func(each step.Step) bool { return each.Value == "/a" || each.Extra == "/a" }
	if steps, err := step.ParseWith(withValue(text, "/a"), options); err != nil || !slices.ContainsFunc(steps, takes) {
		s.unusedDocString(docString)
		return []step.Step{{Place: place}}
	}
	return s.parseWith(place, withValue(text, values.fill(docString.Content)), options)
}

func (s *scenarios) unusedTable(table *messages.DataTable) {
	s.at(s.feature.place(table.Location), "the step above has no use for this table",
		`"I fill in the following:" takes a field and its value in each row, and "I should see the following:" one text in each row.`)
}

func (s *scenarios) unusedDocString(docString *messages.DocString) {
	s.at(s.feature.place(docString.Location), "the step above has no use for this text",
		`A doc string is the value that its step leaves out, as in: I fill in "Notes" with:`)
}
