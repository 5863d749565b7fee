package testfile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	messages "github.com/cucumber/messages/go/v34"

	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/step"
)

// example is one row of an outline's examples, by the names of its columns.
type example map[string]string

var (
	placeholder        = regexp.MustCompile(`<[^<>\n]+>`)
	plainPlaceholder   = regexp.MustCompile(`<([\pL_][\pL\d_ -]*)>`)
	htmlTag            = regexp.MustCompile(`^(b|i|p|br|hr|em|strong|div|span|img|script|iframe)$`)
	quoteOrPlaceholder = regexp.MustCompile(`"(?:\\.|[^"\\])*"|` + placeholder.String())
)

// fill puts the row's values in place of each <name>.
func (e example) fill(text string) string {
	return e.fillWith(text, func(value string) string { return value })
}

func (e example) fillWith(text string, written func(string) string) string {
	return placeholder.ReplaceAllStringFunc(text, func(found string) string {
		if value, known := e[found[1:len(found)-1]]; known {
			return written(value)
		}
		return found
	})
}

// fillSentence is fill for a step. A value between quotes can't end them.
func (e example) fillSentence(text string) string {
	if e == nil {
		return text
	}
	return quoteOrPlaceholder.ReplaceAllStringFunc(text, func(found string) string {
		if found[0] != '"' {
			return e.fill(found)
		}
		return e.fillWith(found, func(value string) string { quoted := quotedValue(value); return quoted[1 : len(quoted)-1] })
	})
}

// unfill puts the placeholders back into advice, which must suit every row and show no row's secret.
func (e example) unfill(advice, template string) string {
	for _, found := range placeholder.FindAllString(template, -1) {
		if value := e[found[1:len(found)-1]]; value != "" {
			advice = regexp.MustCompile(`([\s"'])`+regexp.QuoteMeta(value)+`([\s"']|$)`).ReplaceAllString(advice, "${1}"+strings.ReplaceAll(found, "$", "$$")+"${2}")
		}
	}
	return advice
}

// quotedValue writes a text as a value whose variables still count.
func quotedValue(text string) string { return strings.ReplaceAll(step.Quote(text), `\${`, "${") }

// templateOf returns all the text of a scenario's steps.
func templateOf(outline *messages.Scenario) string {
	var texts []string
	for _, s := range outline.Steps {
		texts = append(texts, s.Text)
		if s.DocString != nil {
			texts = append(texts, s.DocString.Content)
		}
		if s.DataTable != nil {
			for _, r := range s.DataTable.Rows {
				for _, cell := range r.Cells {
					texts = append(texts, cell.Value)
				}
			}
		}
	}
	return strings.Join(texts, "\n")
}

// checkColumns refuses a column that nothing uses, and a placeholder that no column fills.
func (s *scenarios) checkColumns(header []string, place diag.Place, outline *messages.Scenario, uses func(column string) bool) {
	for column, name := range header {
		namesRow := column == 0 && slices.ContainsFunc(header, uses) && !expectedColumn.MatchString(name)
		switch {
		case slices.Index(header, name) < column:
			s.at(place, fmt.Sprintf("two columns are named %q", name), "")
		case !uses(name) && !namesRow && !labelColumn.MatchString(name) && !asideColumn.MatchString(name):
			s.at(place, fmt.Sprintf("no step uses the column %q", name), fmt.Sprintf(`Write <%s> in a step. If the column is only for readers, call it "Notes".`, name))
		}
	}
	for _, each := range outline.Steps {
		text := templateOf(&messages.Scenario{Steps: []*messages.Step{each}})
		for _, found := range plainPlaceholder.FindAllStringSubmatch(text, -1) {
			if isMarkup := strings.Contains(text, "</") || htmlTag.MatchString(found[1]) && !strings.Contains(text, `"`+found[0]+`"`); !isMarkup && !slices.Contains(header, found[1]) {
				s.at(s.feature.place(each.Location), fmt.Sprintf("the examples on line %d have no column %q", place.Line, found[1]), didYouMean(found[1], header))
			}
		}
	}
}

// columnUse returns what says whether an outline reads a column, as a <name> or as a variable.
func (s *scenarios) columnUse(outline *messages.Scenario) func(column string) bool {
	template := outline.Name + "\n" + templateOf(outline)
	variables := sync.OnceValue(func() map[string]bool { return s.variablesOf(outline) })
	return func(column string) bool { return strings.Contains(template, "<"+column+">") || variables()[column] }
}

// variablesOf returns the variables that are read by the steps of an outline, or by the reusable steps that it runs.
func (s *scenarios) variablesOf(outline *messages.Scenario) map[string]bool {
	read := map[string]bool{}
	note := func(names []string) {
		for _, name := range names {
			read[name] = true
		}
	}
	for _, each := range outline.Steps {
		calls := s.ownCalls(each.Text, nil, step.Options{Keyword: step.Given})
		if len(calls) != 1 {
			note(step.Variables(each.Text))
			continue
		}
		for _, inner := range s.inline([]step.Step{s.runStep(calls, each.Text, s.feature.place(each.Location))}, nil) {
			note(inner.Variables())
		}
	}
	return read
}
