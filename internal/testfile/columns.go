package testfile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/step"
)

var (
	actionColumn = regexp.MustCompile(`(?i)^((test|user|step) )?actions?$`)
	stepColumn   = regexp.MustCompile(`(?i)^(test )?steps?( description| details)?$`)
	// descriptionColumn holds the steps of a manual test case, or else data.
	descriptionColumn = regexp.MustCompile(`(?i)^(test )?(descriptions?|details|instructions?|procedure|activity|task|what to do)$`)
	expectedColumn    = regexp.MustCompile(`(?i)^(expect|results?$|outcomes?$|checks?$|verif|then$)`)
	// asideColumn is one that a manual test case keeps for its readers, and recordColumn one that a tester fills in.
	asideColumn  = regexp.MustCompile(`(?i)^(#|no\.?|nr\.?|id|(test )?steps?( #| no\.?| number)?|notes?|comments?|remarks?|)$`)
	recordColumn = regexp.MustCompile(`(?i)^(status|pass ?/ ?fail|actual.*)$`)
	// labelColumn names a row of data, or tells of it.
	labelColumn = regexp.MustCompile(`(?i)^((test ?)?(case|scenario)( name| id)?|test|name|title|label|description|example|row|why|reason|author|owner|priority|ticket|issue)$`)
	rowNumber   = regexp.MustCompile(`^\W*(\pL{0,4}[ -]?\d[\d.]*\pL?)?\W*$`)
)

// sampleRows is how many rows tell what kind of column it is.
const sampleRows = 50

// mentionedVariables returns the names that a file's steps may refer to.
func mentionedVariables(src Source) map[string]bool {
	names := map[string]bool{}
	for _, line := range src.Lines {
		if len(line) <= step.MaxLineBytes && strings.Contains(line, "${") {
			for _, name := range step.Variables(unescaped(line)) {
				names[name] = true
			}
		}
	}
	return names
}

func (t *table) anyCell(column int, fits func(text string) bool) bool {
	return slices.ContainsFunc(t.rows[:min(len(t.rows), sampleRows)], func(r row) bool {
		return slices.ContainsFunc(cellLines(r.cells[column]), func(line diag.Place) bool { return fits(cellText(line)) })
	})
}

// stepColumns says whether a table holds steps, and in which column its actions are: -1 if it has only checks.
// Where the header does not tell, the cells do, unless a column is one of the mentioned variables.
func (t *table) stepColumns(mentioned map[string]bool) (actions int, holdsSteps bool) {
	if at := slices.IndexFunc(t.header, actionColumn.MatchString); at >= 0 {
		return at, true
	}
	named := slices.IndexFunc(t.header, stepColumn.MatchString)
	if named >= 0 && t.anyCell(named, func(text string) bool { return !rowNumber.MatchString(text) }) {
		return named, true
	}
	if slices.ContainsFunc(t.header, func(name string) bool { return mentioned[name] }) {
		return named, named >= 0
	}
	checks := false
	for column, name := range t.header {
		switch {
		case column == named, asideColumn.MatchString(name), recordColumn.MatchString(name):
		case expectedColumn.MatchString(name):
			checks = checks || t.anyCell(column, func(text string) bool { return understand(text) != nil })
		case descriptionColumn.MatchString(name) && t.anyCell(column, func(text string) bool { return understand(text) != nil }),
			t.anyCell(column, func(text string) bool { return likenessOf(text, true) == likeStep }):
			return column, true
		}
	}
	return -1, checks || named >= 0
}

// isStepAsHeader says whether a column's name is really the first row of a table that was given no header.
func isStepAsHeader(name string, overActions bool) bool {
	if actionColumn.MatchString(name) || stepColumn.MatchString(name) || descriptionColumn.MatchString(name) {
		return false
	}
	like := likenessOf(name, true)
	return like == likeStep || overActions && like > likeProse
}

// checkAside makes sure that a column which is passed over holds no step.
// Beside steps a demand is a check, while beside data it may only describe the row.
func (l *loader) checkAside(t *table, column int, besideSteps bool) {
	name := t.header[column]
	for _, r := range t.rows {
		for _, line := range cellLines(r.cells[column]) {
			text := cellText(line)
			if l.full(t.place.File) || rowNumber.MatchString(text) {
				continue
			}
			if likenessOf(text, !stepColumn.MatchString(name)) == likeStep || besideSteps && isClearCheck(text) {
				l.at(line, fmt.Sprintf("this looks like a step, but the column %q is not run", name), "Move it to the steps, or reword it as a remark.")
			}
		}
	}
}

// checkColumnsAreUsed refuses data that no step reads, such as an expected result that nothing checks.
func (l *loader) checkColumnsAreUsed(t *table, steps []step.Step) {
	if len(t.rows) == 0 {
		return // That is a mistake already.
	}
	used := map[string]bool{}
	for _, s := range steps {
		if s.Verb == "" || s.Verb == step.Run {
			return // A step with a mistake may be the one that uses a column.
		}
		for _, name := range append(s.Variables(), step.Variables(s.As)...) {
			used[name] = true
		}
	}
	anyUsed := slices.ContainsFunc(t.header, func(name string) bool { return used[name] })
	for column, name := range t.header {
		namesRow := column == 0 && anyUsed && !expectedColumn.MatchString(name)
		switch {
		case used[name], recordColumn.MatchString(name) && !strings.EqualFold(name, "status"):
		case namesRow, labelColumn.MatchString(name), asideColumn.MatchString(name):
			l.checkAside(t, column, false)
		default:
			l.at(t.place, fmt.Sprintf("no step uses the column %q", name), fmt.Sprintf(`Write ${%s} in a step. If the column is only for readers, call it "Notes".`, name))
		}
	}
}
