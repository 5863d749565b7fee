package result

import "slices"

// Cause says whose fault a failure is.
type Cause string

// The causes.
const (
	AppBug              Cause = "app-bug"
	OutdatedExpectation Cause = "outdated-expectation"
	MissingPrecondition Cause = "missing-precondition"
	Flake               Cause = "flake"
	Environment         Cause = "environment"
	Unknown             Cause = "unknown"
)

// Explanation says why a test failed, and what to do about it.
type Explanation struct {
	Test string `json:"test"`
	File string `json:"file"`
	// Step is the sentence of the step that failed. StepFile and Line are its place.
	Step     string `json:"step"`
	StepFile string `json:"stepFile,omitempty"`
	Line     int    `json:"line,omitempty"`
	// Problem is what the step found.
	Problem string `json:"problem,omitempty"`
	// Action is the sentence of the action that went wrong, which often comes before the step that failed.
	Action string `json:"action,omitempty"`
	Cause  Cause  `json:"cause"`
	// Confidence is "high", "medium" or "low".
	Confidence string   `json:"confidence"`
	Summary    string   `json:"summary"`
	Evidence   []string `json:"evidence"`
	Fix        string   `json:"fix"`
	// Group is the same for failures that one fault has caused. It is empty when no other can share it.
	Group string `json:"group,omitempty"`
	// Edit is set when the fix is a change to the test.
	Edit     *Edit     `json:"edit,omitempty"`
	Analysis *Analysis `json:"analysis,omitempty"`
}

// Edit is a change to one line of a test file.
type Edit struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// Old is the step on that line. New takes its place or, with Insert, goes before it.
	Old    string `json:"old"`
	New    string `json:"new"`
	Insert bool   `json:"insert,omitempty"`
	// Expectation says that the edit changes what a check expects.
	Expectation bool `json:"expectation,omitempty"`
	// Verified says that the test passed with the edit, and Applied that the edit was written. Remark tells the rest.
	Verified bool   `json:"verified,omitempty"`
	Applied  bool   `json:"applied,omitempty"`
	Remark   string `json:"remark,omitempty"`
}

// Analysis is what a model adds to an explanation. It never replaces what the rules found.
type Analysis struct {
	Model string `json:"model"`
	Cause Cause  `json:"cause"`
	Text  string `json:"text"`
	// Steps holds the numbers, from 1, of the steps on which it rests.
	Steps []int `json:"steps"`
}

// Groups returns the run's explanations, with those that one fault has caused together.
func (r *Run) Groups() [][]*Explanation {
	var groups [][]*Explanation
	index := map[string]int{}
	// The tests that failed for good come before those that passed in the end.
	failed := slices.DeleteFunc(slices.Clone(r.Outcomes), Outcome.Passed)
	for _, o := range append(failed, slices.DeleteFunc(slices.Clone(r.Outcomes), func(o Outcome) bool { return !o.Passed() })...) {
		e := o.Explanation
		if e == nil {
			continue
		}
		at, known := index[e.Group]
		if !known || e.Group == "" {
			at, groups = len(groups), append(groups, nil)
			index[e.Group] = at
		}
		groups[at] = append(groups[at], e)
	}
	return groups
}
