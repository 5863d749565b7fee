package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/charmbracelet/x/ansi"

	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/result"
)

// The states in which the page shows a test.
const (
	stateFailed   = "failed"
	stateRunning  = "running"
	stateFlaky    = "flaky"
	statePassed   = "passed"
	stateSkipped  = "skipped"
	stateKnownBug = "known-bug"
	// stateStopped is for a test that was cut short, and stateWaiting for one that a run under way has not reached.
	stateStopped = "stopped"
	stateWaiting = "waiting"
	// stateExcused is for a test that its author skips, and stateHook for a hook that has passed.
	stateExcused = "excused"
	stateHook    = "hook"
)

// maxTestsInFull is the size of run up to which passing tests list their sound requests too. It keeps a large report small.
const maxTestsInFull = 200

const maxUnfolded = 5

type runView struct {
	*result.Run
	Headline, Elapsed string
	Tabs              []tabView
	// Shared holds the faults that failed several tests.
	Shared   [][]*result.Explanation
	Tests    []testView
	Findings []findingView
}

type tabView struct {
	State, Label string
	Count        int
}

type findingView struct {
	result.Sighting
	TestID string
}

type testView struct {
	ID, Title, Place, State string
	Open, Healed, AI        bool
	DurationMs              int64
	Tags, Remarks           []string
	Explanation             *result.Explanation
	Tries                   []tryView
	// Missing says why there is no result, and Excuse why there is no verdict.
	Missing, Excuse string
}

type tryView struct {
	*result.Test
	// Label is empty for a test's only try.
	Label    string
	Open     bool
	Problem  *diag.Diagnostic
	TraceURL string
	Steps    []stepView
	Requests []requestView
	Console  []result.Signal
}

type stepView struct {
	result.Step
	// Culprit marks the action that the explanation blames.
	Culprit bool
	// State is its class, and Outcome what stands beside it.
	State, Outcome       string
	Picture, SnapshotURL string
	Comparison           *result.Pictures
}

type requestView struct {
	result.Request
	Step int
	Bad  bool
}

func headline(run *result.Run) string {
	counts, tests := run.Counts(), 0
	var failedHooks []result.Hook
	for _, o := range run.Outcomes {
		if last := o.Last(); last.Hook == "" {
			tests++
		} else if o.Failed() && !last.Interrupted {
			failedHooks = append(failedHooks, last.Hook)
		}
	}
	switch {
	case slices.ContainsFunc(run.Outcomes, func(o result.Outcome) bool { return o.Last().Status == result.Running }):
		return "Running"
	case counts.Failed > len(failedHooks):
		return fmt.Sprintf("%d of %s failed", counts.Failed-len(failedHooks), Count(tests+counts.Skipped+counts.Blocked+counts.Excused+counts.KnownBugs, "test"))
	case len(failedHooks) > 0:
		return fmt.Sprintf("%q failed", failedHooks[0])
	case len(run.Missing) > 0:
		return "The run is incomplete"
	case run.Interrupted || counts.Interrupted > 0:
		return "The run was interrupted"
	case counts.Skipped+counts.Blocked > 0:
		return fmt.Sprintf("%d of %s did not run", counts.Skipped+counts.Blocked, Count(tests+counts.Skipped+counts.Blocked, "test"))
	case counts.Excused+counts.KnownBugs > 0:
		return Tally(run)
	}
	return Count(tests, "test") + " passed"
}

// layout says how a run's tests are listed.
type layout int

const (
	worstFirst layout = iota
	// inPlace and underWay keep the order of the file, so that nothing moves while a page fills in.
	inPlace
	underWay
)

func viewRun(run *result.Run, evidence EvidenceURL, listed layout) runView {
	view := runView{Run: run, Headline: headline(run), Elapsed: elapsed(run.Duration)}
	outcomes, ids := run.All(), map[string]string{}
	if listed != worstFirst {
		slices.SortStableFunc(outcomes, func(a, b result.Outcome) int { return a.Last().Line - b.Last().Line })
	}
	for _, o := range outcomes {
		test := viewTest(o, evidence, len(run.Outcomes) <= maxTestsInFull)
		test.ID = fmt.Sprint("t", len(view.Tests)+1)
		ids[o.Last().Test.Test] = cmp.Or(ids[o.Last().Test.Test], test.ID)
		view.Tests = append(view.Tests, test)
	}
	left := stateSkipped
	if listed == underWay {
		left = stateWaiting
	}
	for _, s := range run.Skipped {
		view.Tests = append(view.Tests, testView{ID: fmt.Sprint("t", len(view.Tests)+1), Title: s.Test, Place: s.File, State: left})
	}
	for i, m := range run.Missing {
		view.Tests = append(view.Tests, testView{ID: fmt.Sprint("m", i+1), Title: m.Name, Place: m.File, State: stateFailed, Missing: m.Why})
	}
	order := []string{stateFailed, stateRunning, stateFlaky, stateKnownBug, statePassed, stateExcused, stateStopped, stateSkipped, stateWaiting, stateHook}
	if listed == worstFirst {
		slices.SortStableFunc(view.Tests, func(a, b testView) int { return slices.Index(order, a.State) - slices.Index(order, b.State) })
	}
	view.Tabs = []tabView{{Label: "All", Count: len(view.Tests)}}
	tab := func(state, label string, fits func(testView) bool) {
		if count := len(slices.DeleteFunc(slices.Clone(view.Tests), func(t testView) bool { return !fits(t) })); count > 0 {
			view.Tabs = append(view.Tabs, tabView{state, label, count})
		}
	}
	for i, label := range []string{"Failed", "Running", "Flaky", "Known bugs", "Passed", "Skipped", "Stopped", "Not run", "To come", "Before and after all"} {
		tab(order[i], label, func(t testView) bool { return t.State == order[i] })
	}
	tab("healed", "Healed", func(t testView) bool { return t.Healed })
	toUnfold := maxUnfolded
	for i, t := range view.Tests {
		if view.Tests[i].Open = len(view.Tests) == 1 || t.State == stateRunning || t.State == stateFailed && toUnfold > 0; view.Tests[i].Open {
			toUnfold--
		}
	}
	view.Shared = slices.DeleteFunc(run.Groups(), func(group []*result.Explanation) bool { return len(group) == 1 })
	for _, f := range run.Findings() {
		view.Findings = append(view.Findings, findingView{f, ids[f.Test]})
	}
	return view
}

func viewTest(o result.Outcome, evidence EvidenceURL, full bool) testView {
	last := o.Last()
	view := testView{
		Title: title(o), Place: location(last.File, last.Line), State: stateFailed, DurationMs: last.DurationMs,
		Tags: last.Tags, Remarks: o.Remarks, Explanation: o.Explanation, Excuse: last.Excuse(),
		Healed: slices.ContainsFunc(last.Steps, func(s result.Step) bool { return s.Healed != nil }), AI: slices.ContainsFunc(last.Steps, byModel),
	}
	switch {
	case last.Status == result.Running:
		view.State = stateRunning
	case last.Skip != "":
		view.State = stateExcused
	case last.Bug == result.BugSeen:
		view.State = stateKnownBug
	case o.Flaky():
		view.State = stateFlaky
	case o.Passed() && last.Hook != "":
		view.State = stateHook
	case o.Passed():
		view.State = statePassed
	case last.Interrupted:
		view.State = stateStopped
	case last.Blocked:
		view.State = stateSkipped
	}
	if last.Status == result.NotStarted {
		return view
	}
	for i, t := range o.Tries {
		try := viewTry(t, o.Explanation, evidence, full || t.Status != result.Passed)
		if try.Open = i == 0 || t.Status == result.Running; len(o.Tries) > 1 {
			try.Label = fmt.Sprint("Try ", i+1)
		}
		view.Tries = append(view.Tries, try)
	}
	return view
}

func viewTry(t result.Try, e *result.Explanation, evidence EvidenceURL, full bool) tryView {
	view := tryView{Test: t.Test, Problem: t.Failure}
	if view.Problem == nil && t.Error != "" {
		view.Problem = &diag.Diagnostic{Message: ansi.Strip(t.Error)}
	}
	link := func(name string) string {
		if name == "" || evidence == nil {
			return ""
		}
		return evidence(t, name)
	}
	view.TraceURL = link(t.Trace)
	culprit := -1
	for i, s := range t.Steps {
		shown := stepView{Step: s, State: stateFailed, Outcome: Milliseconds(s.DurationMs), Picture: link(s.Screenshot), SnapshotURL: link(s.Snapshot), Comparison: linkPictures(s.Pictures, link)}
		if s.Status == result.Passed {
			shown.State = statePassed
		} else if t.Interrupted {
			shown.State, shown.Outcome, shown.Error = stateStopped, "stopped", ""
		}
		view.Steps = append(view.Steps, shown)
		if e != nil && e.Cause != result.Unknown && e.Confidence != "low" && t.Status == result.Failed && s.Sentence == e.Action && !s.After {
			culprit = i
		}
		for _, r := range s.Requests {
			if bad := r.Failure != "" || r.Status >= 400; bad || full {
				view.Requests = append(view.Requests, requestView{r, i + 1, bad})
			}
		}
	}
	if culprit >= 0 && view.Steps[culprit].Status == result.Passed {
		view.Steps[culprit].Culprit = true
	}
	at := slices.IndexFunc(view.Steps, func(s stepView) bool { return s.After })
	if at < 0 || t.Status == result.Running {
		at = len(view.Steps)
	}
	view.Steps = slices.Insert(view.Steps, at, viewStepsLeft(t)...)
	// razo's records have no requests, so their failed ones are listed with the console.
	view.Console = slices.DeleteFunc(slices.Clone(t.Signals), func(s result.Signal) bool { return s.Method != "" && t.Version > 0 })
	return view
}

// viewStepsLeft lists the steps that did not run, or that a try under way has still to do.
func viewStepsLeft(t result.Try) (left []stepView) {
	for _, text := range t.NotRun {
		left = append(left, stepView{Step: result.Step{Sentence: text}, State: stateSkipped, Outcome: "not run"})
	}
	if t.Status != result.Running {
		return left
	} else if left == nil {
		return []stepView{{Step: result.Step{Sentence: "Running…"}, State: stateRunning}}
	}
	for i := range left {
		left[i].State, left[i].Outcome = stateWaiting, "to come"
	}
	left[0].State, left[0].Outcome = stateRunning, "Running…"
	return left
}

// Failed returns the step that the try's picture and comparison are of, or nil.
func (t tryView) Failed() *stepView {
	if at := slices.IndexFunc(t.Steps, func(s stepView) bool { return s.Status == result.Failed }); at >= 0 {
		return &t.Steps[at]
	}
	return nil
}
