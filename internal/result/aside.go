package result

import "slices"

// NotStarted is the status of a test that was kept from running. It is razo's word too.
const NotStarted Status = "skipped"

// Hook names steps that run once for the tests of a file.
type Hook string

// The hooks. Each is also the title of its record.
const (
	BeforeAll Hook = "Before all"
	AfterAll  Hook = "After all"
)

// Bug says what a test has shown of its known bug. It is empty if the test failed for another reason.
type Bug string

// What a test can show of its known bug.
const (
	BugSeen Bug = "seen"
	BugGone Bug = "gone"
)

// IsAside says whether an outcome is neither a test's pass nor a failure: a test that was skipped, or that "Before all"
// kept from running, a known bug that was seen, or a hook that passed at once.
func (o Outcome) IsAside() bool {
	last := o.Last()
	return last.Status == NotStarted || last.Bug == BugSeen || last.Hook != "" && o.Passed() && !o.Flaky()
}

// Failed says whether an outcome fails the run, or was cut short.
func (o Outcome) Failed() bool { return !o.Passed() && !o.IsAside() }

// Add puts an outcome among the Outcomes, or Aside.
func (r *Run) Add(o Outcome) {
	if o.IsAside() {
		r.Aside = append(r.Aside, o)
	} else {
		r.Outcomes = append(r.Outcomes, o)
	}
}

// All returns the Outcomes and those Aside.
func (r *Run) All() []Outcome { return slices.Concat(r.Outcomes, r.Aside) }

// Excuse says why a test did not run, or why its failure does not count. It is empty for all others.
func (t *Test) Excuse() string {
	switch {
	case t.Skip != "":
		return "skipped: " + t.Skip
	case t.Blocked:
		return `not run: "Before all" failed`
	case t.Bug == BugSeen:
		return "known bug: " + t.KnownBug
	}
	return ""
}
