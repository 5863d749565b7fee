package testfile

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/step"
)

// table is a Markdown table. Each cell is a stretch of its line.
type table struct {
	place  diag.Place
	header []string
	rows   []row
}

type row struct {
	place diag.Place
	cells []diag.Place
}

// readTable reads the lines of one table. It returns nil if they are not one.
func (l *loader) readTable(lines []block) *table {
	t, mistakesBefore := &table{place: lines[0].place}, len(l.list)
	if len(lines) < 2 || !tableRule.MatchString(textOf(lines[1].place)) {
		l.at(t.place, "this table has no header", "Start it with a row of column names and a row such as | --- | --- |, and leave no blank line in it.")
		return nil
	}
	t.header = headerOf(t.place)
	for _, line := range lines[2:] {
		r := row{place: line.place, cells: cellsOf(line.place)}
		switch {
		case !slices.ContainsFunc(r.cells, func(cell diag.Place) bool { return cell.Start < cell.End }):
		case len(r.cells) != len(t.header):
			l.at(r.place, fmt.Sprintf("the header has %d cells, but this row has %d", len(t.header), len(r.cells)), `Write \| for a bar inside a cell.`)
		default:
			t.rows = append(t.rows, r)
		}
	}
	// With only blank rows, a table of data would run its test no times.
	if len(t.rows) == 0 && len(l.list) == mistakesBefore {
		l.at(t.place, "this table has no rows", "")
	}
	return t
}

func headerOf(line diag.Place) (names []string) {
	for _, cell := range cellsOf(line) {
		name := strings.Trim(cellText(cell), "*`")
		if found := wholeEmphasis.FindStringSubmatch(name); found != nil {
			name = found[2]
		}
		names = append(names, unescaped(name))
	}
	return names
}

func cellsOf(line diag.Place) []diag.Place {
	var cells []diag.Place
	cell := line
	if line.Excerpt[cell.Start] == '|' {
		cell.Start++
	}
	for at := cell.Start; at < line.End; at++ {
		if line.Excerpt[at] == '|' && line.Excerpt[at-1] != '\\' {
			cell.End = at
			cells = append(cells, trimmed(cell))
			cell.Start = at + 1
		}
	}
	if cell.End = line.End; cell.Start < cell.End {
		cells = append(cells, trimmed(cell))
	}
	return cells
}

func trimmed(p diag.Place) diag.Place {
	p.Start = p.End - len(strings.TrimLeft(textOf(p), " \t"))
	p.End = p.Start + len(strings.TrimRight(textOf(p), " \t"))
	return p
}

func cellText(cell diag.Place) string { return strings.ReplaceAll(textOf(cell), `\|`, "|") }

var (
	lineBreak = regexp.MustCompile(`(?i)<br ?/?>`)
	emptyCell = regexp.MustCompile(`(?i)^(|-|–|—|n/a)$`)
)

// tableSteps reads a manual test case: in each row the action, and then what is expected of it.
func (l *loader) tableSteps(t *table, actions int) []step.Step {
	var expected []int
	for column, name := range t.header {
		switch {
		case isStepAsHeader(name, column == actions):
			l.at(cellsOf(t.place)[column], "this looks like a step, but it is the header of its table", `Put a row of column names above it, such as | Action |.`)
		case column == actions || recordColumn.MatchString(name):
		case asideColumn.MatchString(name):
			l.checkAside(t, column, true)
		case expectedColumn.MatchString(name):
			expected = append(expected, column)
		default:
			l.at(t.place, fmt.Sprintf("the column %q would be ignored", name),
				`A table of steps has the columns Action and Expected. Put values into the sentences, and remarks under "Notes".`)
		}
	}
	var steps []step.Step
	for _, r := range t.rows {
		if actions >= 0 {
			steps = append(steps, l.cellSteps(r.cells[actions], false)...)
		}
		for _, column := range expected {
			steps = append(steps, l.cellSteps(r.cells[column], true)...)
		}
	}
	return steps
}

func (l *loader) cellSteps(cell diag.Place, expectation bool) (steps []step.Step) {
	for _, line := range cellLines(cell) {
		steps = append(steps, l.parseLine(line, SentenceOf(cellText(line)), expectation)...)
	}
	return steps
}

// cellLines returns the lines of a cell that are not empty, without their list markers.
func cellLines(cell diag.Place) (lines []diag.Place) {
	text, line := textOf(cell), cell
	for _, gap := range append(lineBreak.FindAllStringIndex(text, -1), []int{len(text), len(text)}) {
		line.End = cell.Start + gap[0]
		if line = trimmed(line); !emptyCell.MatchString(textOf(line)) {
			lines = append(lines, listItems(line)...)
		}
		line.Start = cell.Start + gap[1]
	}
	return lines
}

var innerNumber = regexp.MustCompile(quoteSpan + "|" + codeSpan + `|\s(\d{1,2})[.)]\s+`)

// listItems returns a line without its marker, or the items of a numbered list that has lost its line ends.
func listItems(line diag.Place) (items []diag.Place) {
	marker := textOf(line)[:markerLength(textOf(line))]
	line.Start += len(marker)
	number, err := strconv.Atoi(strings.TrimRight(marker, ".) "))
	if err != nil || len(textOf(line)) > step.MaxLineBytes {
		return []diag.Place{line}
	}
	text, start := textOf(line), line.Start
	for _, at := range innerNumber.FindAllStringSubmatchIndex(text, -1) {
		item := line
		// The 2 of "1. Set Quantity to 2. Click Save" is a value.
		if item.End = start + at[0]; at[2] >= 0 && text[at[2]:at[3]] == strconv.Itoa(number+1) && understand(cellText(item)) != nil {
			items, line.Start, number = append(items, item), start+at[1], number+1
		}
	}
	return append(items, line)
}

// variables returns the columns of each row of a table of data.
func (l *loader) variables(t *table) []map[string]string {
	for column, name := range t.header {
		if slices.Index(t.header, name) < column {
			l.at(t.place, fmt.Sprintf("two columns are named %q", name), "")
		}
	}
	rows := make([]map[string]string, len(t.rows))
	for i, r := range t.rows {
		rows[i] = map[string]string{}
		for column, name := range t.header {
			rows[i][name] = valueOf(cellText(r.cells[column]))
		}
	}
	return rows
}

// shownColumns returns the columns whose values may stand in a title. Titles are never masked, so it leaves out each
// that is called a secret, or that a step uses where it speaks of one.
func (t *table) shownColumns(steps []step.Step) []string {
	if t == nil {
		return nil
	}
	var secrets []string
	for _, s := range steps {
		about := s.Text
		if s.Verb.IsCheck() || s.Target != "" {
			about = s.Target
		}
		if step.IsSecretName(about) || step.AsksForSecret(about) || s.Verb == step.AnswerPrompt {
			secrets = append(secrets, step.Variables(s.Value+"\n"+s.Extra)...)
		}
	}
	return slices.DeleteFunc(slices.Clone(t.header), func(name string) bool { return step.IsSecretName(name) || slices.Contains(secrets, name) })
}

// rowTitle adds a row's values to its test's title, and its number where those do not tell it from another.
func rowTitle(name string, columns []string, vars map[string]string, index int, taken map[string]bool) string {
	var values []string
	for _, column := range columns {
		if vars[column] != "" {
			values = append(values, vars[column])
		}
	}
	title := fmt.Sprintf("%s (%s)", name, strings.Join(values, ", "))
	if len(values) == 0 || taken[title] {
		title = fmt.Sprintf("%s (%s)", name, strings.Join(append(values, fmt.Sprint("row ", index+1)), ", "))
	}
	return title
}
