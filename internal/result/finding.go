package result

import "slices"

// Severity says how much a finding matters.
type Severity string

// The severities.
const (
	Low    Severity = "low"
	Medium Severity = "medium"
	High   Severity = "high"
)

// Rank grows with the severity, from 0. It is -1 for a word that is no severity.
func (s Severity) Rank() int { return slices.Index([]Severity{Low, Medium, High}, s) }

// FindingKind says what sort of fault a finding is.
type FindingKind string

// The kinds of finding.
const (
	SlowStep      FindingKind = "slow-step"
	LoggedError   FindingKind = "console-error"
	Exception     FindingKind = "exception"
	FailedRequest FindingKind = "failed-request"
	BrokenImage   FindingKind = "broken-image"
	DeadClick     FindingKind = "dead-click"
	Accessibility FindingKind = "a11y"
	DoubleSubmit  FindingKind = "double-submit"
	LostInput     FindingKind = "lost-input"
	ChaosFailure  FindingKind = "chaos-failure"
)

// Finding is something wrong with the app that no step asked about.
type Finding struct {
	Kind     FindingKind `json:"kind" mask:"-"`
	Severity Severity    `json:"severity" mask:"-"`
	Message  string      `json:"message"`
	// Step is the index in Test.Steps of the step at which it showed.
	Step    int    `json:"step"`
	Element string `json:"element,omitempty"`
	// Key is the same for every sighting of one fault.
	Key string `json:"key"`
}

// Sighting is a finding of a run: where it showed first, and in how many tests.
type Sighting struct {
	Finding
	Test, Sentence, File string
	Line, Tests          int
}

// Findings lists each finding of the run once, the most severe first.
func (r *Run) Findings() []Sighting {
	var list []Sighting
	index := map[string]int{}
	for _, o := range r.Outcomes {
		counted := map[string]bool{}
		for _, t := range o.Tries {
			for _, f := range t.Findings {
				key := string(f.Kind) + " " + f.Key
				if _, listed := index[key]; !listed {
					index[key], list = len(list), append(list, t.sighting(f))
				}
				if !counted[key] {
					counted[key] = true
					list[index[key]].Tests++
				}
			}
		}
	}
	slices.SortStableFunc(list, func(a, b Sighting) int { return b.Severity.Rank() - a.Severity.Rank() })
	return list
}

func (t *Test) sighting(f Finding) Sighting {
	s := Sighting{Finding: f, Test: t.Test, File: t.File, Line: t.Line}
	if f.Step >= 0 && f.Step < len(t.Steps) {
		at := t.Steps[f.Step]
		if s.Sentence, s.Line = at.Sentence, at.Line; at.File != "" {
			s.File = at.File
		}
	}
	return s
}

// FailOnChoices returns the words that can forbid findings: the severities, and the kinds.
func FailOnChoices() []string {
	choices := []string{string(Low), string(Medium), string(High)}
	for _, kind := range []FindingKind{SlowStep, LoggedError, Exception, FailedRequest, BrokenImage, DeadClick, Accessibility, DoubleSubmit, LostInput, ChaosFailure} {
		choices = append(choices, string(kind))
	}
	return choices
}
