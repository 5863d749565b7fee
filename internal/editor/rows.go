package editor

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/testfile"
)

// Row is one step as the editor shows it.
type Row struct {
	Action string         `json:"action"`
	Fields [Fields]string `json:"fields"`
	// Text is the step as its author wrote it. The editor drops it when the row is changed.
	Text string `json:"text,omitempty"`
}

var (
	listItem = regexp.MustCompile(`^(?:\d{1,9}[.)]|[-*+])(?:\s+|$)(?:\[[ xX]\]\s*)?(.*)$`)
	// structure is a line that gives a file more than a list of steps.
	structure = regexp.MustCompile("^([#>]|---|===|```|~~~|<!--)|\\|")
)

// Lines returns the steps of a text that is nothing but steps. For any other text, ok is false.
func Lines(text string) (lines []string, ok bool) {
	if testfile.IsGherkin(text) {
		return nil, false
	}
	listed := 0
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if item := listItem.FindStringSubmatch(line); item != nil {
			line = item[1]
			listed++
		} else if structure.MatchString(line) {
			return nil, false
		}
		if testfile.IsMark(line) {
			return nil, false
		}
		lines = append(lines, line)
	}
	// Beside a list, a plain line is a comment.
	return lines, listed == 0 || listed == len(lines)
}

// itemText returns a line without its number or its dash.
func itemText(line string) string {
	if item := listItem.FindStringSubmatch(strings.TrimSpace(line)); item != nil {
		return item[1]
	}
	return strings.TrimSpace(line)
}

// Rows returns a text as rows, or nil if rows could not hold all of it.
func Rows(text string) []Row {
	lines, ok := Lines(text)
	if !ok || len(lines) > MaxSteps {
		return nil
	}
	rows, actions := []Row{}, Actions()
	for _, line := range lines {
		rows = append(rows, toRow(line, actions))
	}
	return rows
}

// RowsByLine is Rows, but nil too if a step's row would have another number than its line, by which runs name it.
func RowsByLine(text string) []Row {
	if rows := Rows(text); len(rows) > strings.Count(strings.TrimRightFunc(text, unicode.IsSpace), "\n") || len(rows) == 0 {
		return rows
	}
	return nil
}

// Recall is Rows for a text that was written from earlier rows. A row that did not say what its action does may read as
// a sound step of another kind, so for as long as its line stays, it is that row, with its mistake.
func Recall(text string, earlier []Row) (rows []Row, mistakes []Mistake) {
	written, faults := Text(earlier)
	sentences := strings.Split(written, "\n")
	faulty := map[string]Mistake{}
	for _, fault := range faults {
		if sentence := itemText(sentences[fault.Line-1]); sentence != "" {
			faulty[sentence] = fault
		}
	}
	rows = Rows(text)
	row := 0
	for i, line := range strings.Split(text, "\n") {
		if fault, found := faulty[itemText(line)]; found {
			if mistakes = append(mistakes, Mistake{Line: i + 1, Message: fault.Message}); rows != nil {
				rows[row] = earlier[fault.Line-1]
			}
		}
		if strings.TrimSpace(line) != "" {
			row++
		}
	}
	return rows, mistakes
}

// toRow gives a line an action only if that action's sentence would mean exactly the same.
func toRow(line string, actions []Action) Row {
	if read, ok := meaning(testfile.SentenceOf(line)); ok {
		for _, a := range actions {
			if a.verb != read.Verb {
				continue
			}
			row := Row{Action: a.Name, Text: line}
			for i, found := range slots(a.template) {
				row.Fields[i] = part(read, found[2])
			}
			if again, ok := meaning(a.sentence(row)); ok && again == read {
				return row
			}
		}
	}
	return Row{Action: Sentence, Fields: [Fields]string{line}}
}

func meaning(line string) (step.Step, bool) {
	steps, err := step.Parse(line)
	if err != nil || len(steps) != 1 {
		return step.Step{}, false
	}
	return unworded(steps[0]), true
}

func part(s step.Step, name string) string {
	text := map[string]string{
		"target": s.Target, "onto": s.Onto, "value": s.Value, "extra": s.Extra, "method": s.Method, "status": strconv.Itoa(s.Status),
		"place": cmp.Or(s.Value, s.Target, "the home page"), "comparison": string(s.Compare) + " " + s.Value,
		"duration": strings.TrimPrefix(step.Narrate(step.Step{Verb: step.Wait, Duration: s.Duration}, step.Control{}, step.Control{}), "Wait "),
	}[name]
	// A field has one line. The sentence then differs, and the step stays in its own words.
	return strings.ReplaceAll(text, "\n", " ")
}

func (a Action) sentence(row Row) string {
	order := slots(a.template)
	return slot.ReplaceAllStringFunc(a.template, func(mark string) string {
		at := slices.IndexFunc(order, func(found []string) bool { return found[0] == mark })
		if order[at][1] == "" {
			return strings.TrimSpace(row.Fields[at])
		}
		// Quote would make a variable literal.
		const variable = "\uE000{"
		return strings.ReplaceAll(step.Quote(strings.ReplaceAll(row.Fields[at], "${", variable)), variable, "${")
	})
}

// Text writes rows as a list with one line for each, and reports the rows that do not say what their action does.
func Text(rows []Row) (text string, mistakes []Mistake) {
	actions := Actions()
	lines := make([]string, len(rows))
	for i, row := range rows {
		at := slices.IndexFunc(actions, func(a Action) bool { return a.Name == row.Action })
		if at < 0 {
			mistakes = append(mistakes, Mistake{Line: i + 1, Message: fmt.Sprintf("There is no action %q.", row.Action)})
			continue
		}
		line := cmp.Or(row.Text, actions[at].sentence(row))
		// A row in its author's own words is Markdown already.
		var err error
		if row.Text == "" && row.Action != Sentence {
			line, err = testfile.AsMarkdown(line)
		}
		lines[i] = strings.NewReplacer("\r", " ", "\n", " ").Replace(line)
		if err != nil {
			mistakes = append(mistakes, Mistake{Line: i + 1, Message: AsSentence(err.Error())})
		} else if message := actions[at].fault(row, lines[i]); message != "" {
			mistakes = append(mistakes, Mistake{Line: i + 1, Message: message})
		}
	}
	return testfile.Numbered(lines), mistakes
}

func (a Action) fault(row Row, line string) string {
	for i, found := range slots(a.template) {
		// An empty text may be typed or expected, and a bare Wait has a length of its own.
		if found[1] == "" && a.verb != step.Wait && strings.TrimSpace(row.Fields[i]) == "" {
			return "Fill in the empty field."
		}
	}
	switch steps, err := step.Parse(testfile.SentenceOf(line)); {
	case err != nil || a.Name == Sentence || steps[0].Verb == a.verb:
		return ""
	case a.verb == step.Press:
		return fmt.Sprintf("%q is not a key. Keys have names such as Enter, Tab, ArrowDown and Control+A.", strings.TrimSpace(row.Fields[0]))
	default:
		return fmt.Sprintf("This reads as another kind of step (%s). Put the element's name in quotes, or choose another action.", steps[0].Verb)
	}
}
