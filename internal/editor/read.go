package editor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/redact"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/testfile"
)

// The limits of what one run may be given.
const (
	MaxBytes = 64 << 10
	MaxSteps = 500
	MaxTests = 50
)

// FileName is what records call the text of a run.
const FileName = "steps.md"

// Mistake is something wrong with a text or with rows.
type Mistake struct {
	// Line counts from 1, and is also the number of the row. It is 0 when the text as a whole is meant.
	Line       int    `json:"line"`
	Message    string `json:"message"`
	Suggestion string `json:"suggestion,omitempty"`
	// Before is the part of the line that comes before the mistake, and Marked the mistake itself.
	Before string `json:"before,omitempty"`
	Marked string `json:"marked,omitempty"`
	// Secret names the secret that the line lacks.
	Secret string `json:"secret,omitempty"`
}

func (m Mistake) String() string {
	if m.Line == 0 {
		return m.Message
	}
	return fmt.Sprintf("Line %d: %s", m.Line, m.Message)
}

// Reader reads the texts that people send. It never touches files or the environment.
type Reader struct {
	// Secrets names the variables that steps may use.
	Secrets []string
	// FreeForm says that a model will translate sentences outside the language.
	FreeForm bool
	Devices  []string
}

// Read returns the tests of a text. One that has no heading is called title.
func (r Reader) Read(title, text string) ([]*testfile.Test, []Mistake) {
	whole := func(format string, values ...any) ([]*testfile.Test, []Mistake) {
		return nil, []Mistake{{Message: fmt.Sprintf(format, values...)}}
	}
	if len(text) > MaxBytes {
		return whole("The steps are longer than the limit of %d KiB.", MaxBytes>>10)
	} else if strings.TrimSpace(text) == "" {
		return whole("Write at least one step.")
	}
	tests, wrong := testfile.Parse(FileName, []byte(text), testfile.Options{
		FreeForm: r.FreeForm, Devices: r.Devices, KnownVar: func(name string) bool { return slices.Contains(r.Secrets, name) },
	})
	var mistakes []Mistake
	for _, d := range wrong {
		mistakes = append(mistakes, describe(d))
	}
	steps := 0
	for _, t := range tests {
		steps += len(t.Steps) + len(t.After)
	}
	for _, hook := range testfile.HooksOf(tests) {
		steps += len(hook.Steps)
	}
	entitle(tests, title)
	switch {
	case mistakes != nil:
		return nil, mistakes
	case len(tests) == 0:
		return whole("There are only reusable steps here, and no test.")
	case len(tests) > MaxTests:
		return whole("One run holds at most %d tests, and this has %d.", MaxTests, len(tests))
	case steps > MaxSteps:
		return whole("One run holds at most %d steps, and this has %d.", MaxSteps, steps)
	}
	return tests, nil
}

// FreeForm holds the numbers of the lines that are outside the language, and so are left to a model.
type FreeForm struct {
	Actions      []int `json:"actions,omitempty"`
	Expectations []int `json:"expectations,omitempty"`
}

// FreeFormLines finds them in a text.
func FreeFormLines(text string) FreeForm {
	if len(text) > MaxBytes {
		return FreeForm{}
	}
	lines := map[step.Verb][]int{}
	tests := Outline("", text)
	for _, t := range slices.Concat(tests, testfile.HooksOf(tests)) {
		for _, s := range slices.Concat(t.Steps, t.After) {
			lines[s.Verb] = append(lines[s.Verb], s.Place.Line)
		}
	}
	inOrder := func(verb step.Verb) []int { return slices.Compact(slices.Sorted(slices.Values(lines[verb]))) }
	return FreeForm{inOrder(step.FreeForm), inOrder(step.FreeCheck)}
}

// Outline returns the tests of a text that was accepted once, whatever secrets and model there are now. It is nil if it can't be read.
func Outline(title, text string) []*testfile.Test {
	tests, _ := testfile.Parse(FileName, []byte(text), lenient())
	entitle(tests, title)
	return tests
}

func lenient() testfile.Options {
	return testfile.Options{FreeForm: true, KnownVar: func(string) bool { return true }}
}

func entitle(tests []*testfile.Test, title string) {
	for _, t := range tests {
		if untitled := strings.TrimSuffix(FileName, ".md"); title != "" && (t.Title == untitled || strings.HasPrefix(t.Title, untitled+" (")) {
			t.Title = title + strings.TrimPrefix(t.Title, untitled)
		}
	}
	redact.Titles(tests)
}

// Comments returns the lines of prose that a run would pass over. In a bare list of steps they are stray, and so are mistakes.
func Comments(text string) (comments []Mistake, stray bool) {
	if len(text) > MaxBytes {
		return nil, false
	}
	options, stray := lenient(), !heading.MatchString(text)
	options.OnComment = func(line diag.Place) {
		comments = append(comments, Mistake{
			Line: line.Line, Message: "This line is outside the list, so it would not run.", Suggestion: `Start a step with a number or a dash, and a comment with ">".`,
		})
	}
	testfile.Parse(FileName, []byte(text), options)
	return comments, stray
}

func describe(d *diag.Diagnostic) Mistake {
	p := d.Place
	m := Mistake{Line: p.Line, Message: AsSentence(d.Message), Suggestion: d.Suggestion, Before: p.Excerpt[:p.Start], Marked: p.Excerpt[p.Start:p.End]}
	// The advice for a terminal is of no use here.
	if names := step.Variables(m.Marked); strings.Contains(m.Suggestion, "--var") && len(names) == 1 && m.Marked == "${"+names[0]+"}" {
		m.Secret, m.Message, m.Suggestion = names[0], "There is no secret "+m.Marked+".", "Store it under Settings."
	} else if strings.Contains(m.Suggestion, "--var") {
		m.Suggestion = "Store it as a secret under Settings, and write its name as ${NAME}."
	} else if strings.Contains(m.Suggestion, "folder of tests") {
		m.Suggestion = "Write a list of steps."
	}
	return m
}

// AsSentence gives an error's text a capital and a full stop, unless it starts with an address or a name.
func AsSentence(text string) string {
	if word, _, _ := strings.Cut(text, " "); !strings.ContainsAny(word, ".:/_") {
		text = lexicon.Capitalise(text)
	}
	if text == "" || strings.ContainsAny(text[len(text)-1:], ".?!") {
		return text
	}
	return text + "."
}

// Merge puts lists of mistakes together, with the first one for each line.
func Merge(lists ...[]Mistake) []Mistake {
	all := slices.Concat(lists...)
	slices.SortStableFunc(all, func(a, b Mistake) int { return cmp.Compare(a.Line, b.Line) })
	return slices.CompactFunc(all, func(a, b Mistake) bool { return a.Line == b.Line })
}
