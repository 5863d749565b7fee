package result

import (
	"slices"
	"time"
)

// Try is the record of one try of a test, and where it is stored.
type Try struct {
	*Test
	// Dir is empty if the record was not stored.
	Dir string
}

// Outcome is what became of one test: its tries, in order. It has at least one.
type Outcome struct {
	Tries []Try
	// Repeat counts from 1 when each test is run several times, and is 0 otherwise.
	Repeat int
	// Explanation is set once a failed try has been explained.
	Explanation *Explanation
	// Remarks are what earlier runs say of the test, and Flips that it has passed and failed by turns on one commit.
	Remarks []string
	Flips   bool
}

// Last returns the try that decides.
func (o Outcome) Last() Try { return o.Tries[len(o.Tries)-1] }

// Passed says whether the test passed in the end.
func (o Outcome) Passed() bool { return o.Last().Status == Passed }

// Flaky says whether the test passed only on a retry. A failure in chaos mode does not count.
func (o Outcome) Flaky() bool { return o.Passed() && len(o.Calm()) > 1 }

// Calm returns the tries without the one in chaos mode, unless that is the only one.
func (o Outcome) Calm() []Try {
	if len(o.Tries) > 1 && o.Tries[0].ChaosSeed != 0 {
		return o.Tries[1:]
	}
	return o.Tries
}

// Skipped names a test that was never started, because the run ended early.
type Skipped struct{ Test, File string }

// Run is the record of many tests.
type Run struct {
	// Outcomes are in the order of the tests in their files.
	Outcomes []Outcome
	// Aside holds what is neither a test's pass nor a failure. See Outcome.IsAside.
	Aside   []Outcome
	Skipped []Skipped
	// Missing names all else that has no result. A run that has any is never green.
	Missing   []Missing
	StartedAt time.Time
	Duration  time.Duration
	// Interrupted says that the user stopped the run.
	Interrupted bool
	// Notes are what a reader should know of the run as a whole.
	Notes []string
}

// Counts says how many tests ended in each way. Each test is counted once.
// A hook counts only if it has failed, or is flaky.
type Counts struct {
	Passed, Flaky, Failed, Interrupted int
	// Skipped tests were left when the run ended early, Blocked ones when "Before all" failed, and Excused ones by "Skip:".
	Skipped, Blocked, Excused int
	KnownBugs                 int
}

// Counts tallies the run.
func (r *Run) Counts() Counts {
	counts := Counts{Skipped: len(r.Skipped)}
	for _, o := range r.Outcomes {
		switch {
		case o.Last().Status == Running:
		case o.Flaky():
			counts.Flaky++
		case o.Passed():
			counts.Passed++
		case o.Last().Interrupted:
			counts.Interrupted++
		default:
			counts.Failed++
		}
	}
	for _, o := range r.Aside {
		switch last := o.Last(); {
		case last.Hook != "":
		case last.Blocked:
			counts.Blocked++
		case last.Bug == BugSeen:
			counts.KnownBugs++
		default:
			counts.Excused++
		}
	}
	return counts
}

// Unfinished returns what is missing, and the tests that were cut short.
func (r *Run) Unfinished() []Missing {
	list := slices.Clone(r.Missing)
	for _, o := range r.Outcomes {
		if last := o.Last(); last.Interrupted {
			list = append(list, Missing{last.Test.Test, last.File, last.Line, "it was interrupted"})
		}
	}
	return list
}
