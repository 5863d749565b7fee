package suite

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/explain"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/testfile"
)

// judgeKnownBug excuses the failure that a test with a known bug expects, and fails such a test if it has passed.
func judgeKnownBug(test *testfile.Test, record *result.Test) {
	if record.Status == result.Passed {
		record.Status, record.Bug = result.Failed, result.BugGone
		record.Error = "every step passed, but the test is marked with a known bug: " + record.KnownBug
		record.Failure = &diag.Diagnostic{Place: diag.Place{File: test.File, Line: test.Line}, Message: record.Error, Suggestion: explain.BugGoneFix}
	} else if why := otherThanBug(test, record); why == "" {
		record.Bug = result.BugSeen
	} else if record.Failure != nil {
		record.Failure.Notes = append(record.Failure.Notes, "the known bug does not excuse this, since "+why)
	}
}

// otherThanBug says why a failure can't be put down to the known bug, or is "".
func otherThanBug(test *testfile.Test, record *result.Test) string {
	failed := func(s result.Step) bool { return s.Status == result.Failed }
	at := slices.IndexFunc(record.Steps, failed)
	switch {
	case record.Interrupted:
		return "the run was interrupted"
	case record.BrowserFault:
		return "the browser failed"
	case slices.ContainsFunc(record.Steps, func(s result.Step) bool { return failed(s) && s.After }):
		return `a step of "After each" failed`
	case at < 0 || !isOwnStep(test, record, at):
		return "the test failed before its own steps"
	case missedTheApp(record, at), explain.Outcome(result.Outcome{Tries: []result.Try{{Test: record}}}).Cause == result.Environment:
		return "the app, or a service that it needs, could not be reached"
	case slices.Contains([]result.Trouble{"", result.BadStep, result.BadHeal, result.NoMailbox, result.NoModel}, record.Steps[at].Trouble):
		return "the step could not be tried"
	}
	return ""
}

// isOwnStep tells a step of the test itself from one of its session, its login file or "Before each".
// The same reusable steps may be in both, so it counts how often the line has run.
func isOwnStep(test *testfile.Test, record *result.Test, at int) bool {
	event, own := record.Steps[at], test.Steps[test.Opening:]
	onLine := func(s step.Step) bool {
		return s.Place.Line == event.Line && s.Place.File == cmp.Or(event.File, test.File)
	}
	runs := 0
	for _, earlier := range record.Steps[:at+1] {
		if earlier.Line == event.Line && earlier.File == event.File {
			runs++
		}
	}
	for _, s := range test.Steps[:test.Opening] {
		if onLine(s) {
			runs--
		}
	}
	// What is left of a translated sentence is also among the steps that did not run.
	return runs > 0 && slices.ContainsFunc(own, onLine) && (len(record.NotRun) < len(own) || event.From != "")
}

// missedTheApp says whether a step got no answer at all, or the page that the test starts at was an error.
func missedTheApp(record *result.Test, at int) bool {
	failed := record.Steps[at]
	if page := record.Scene; page != nil && page.Status >= http.StatusBadRequest && strings.TrimSuffix(page.URL, "/") == strings.TrimSuffix(record.BaseURL, "/") {
		return true
	}
	asks := failed.Action == string(step.Navigate) || failed.Action == string(step.Send)
	if failed.Trouble == result.Unreachable {
		return failed.Answered == 0 || at == 0 && !asks
	}
	return failed.Trouble == result.Unanswered && (asks || !strings.Contains(failed.URL, "://"))
}
