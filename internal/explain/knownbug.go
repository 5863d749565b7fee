package explain

import "github.com/plainstep/plainstep/internal/result"

// BugGoneFix is the advice for a test that passes in spite of its known bug.
const BugGoneFix = `If the bug is mended, remove the line "Known bug:". If not, make the test check for it.`

// RunWithBugs is Run for tests that may have a known bug.
func RunWithBugs(run *result.Run) {
	Run(run)
	for i, o := range run.Outcomes {
		if o.Last().Bug == result.BugGone {
			run.Outcomes[i].Explanation = OutcomeWithBug(o)
		}
	}
}

// OutcomeWithBug is Outcome for a test that may have a known bug, or may not have run.
func OutcomeWithBug(o result.Outcome) *result.Explanation {
	switch last := o.Last(); {
	case o.IsAside():
		return nil
	case last.Bug == result.BugGone:
		return &result.Explanation{
			Test: last.Test.Test, File: last.File, StepFile: last.File, Line: last.Line, Problem: last.Error, Evidence: []string{},
			Cause: result.OutdatedExpectation, Confidence: high, Summary: "The test was expected to fail, and it passed.", Fix: BugGoneFix,
		}
	}
	return Outcome(o)
}
