// Package explain says why a test failed. It reads saved records alone, so an old run can be explained again.
package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/plainstep/plainstep/internal/result"
)

// The confidences.
const (
	high   = "high"
	medium = "medium"
	low    = "low"
)

// BugGoneFix is the advice for a test that passes in spite of its known bug.
const BugGoneFix = `If the bug is mended, remove the line "Known bug:". If not, make the test check for it.`

// verdict is what a rule concludes.
type verdict struct {
	cause      result.Cause
	confidence string
	summary    string
	fix        string
	evidence   []string
	// action is the step that went wrong, if that is not the last action that was carried out.
	action *result.Step
	group  string
	edit   *result.Edit
	// guess says that it blames the test only because nothing blames the app.
	guess bool
}

// rules lists the rules, the one that outranks the others first. Each returns nil unless it applies.
func rules() []func(*story) *verdict {
	return []func(*story) *verdict{
		(*story).noBaseline,
		(*story).outsideTheSteps,
		(*story).outage,
		(*story).serverError,
		(*story).blocked,
		(*story).refusedSignIn,
		(*story).signedOut,
		(*story).takenByAnother,
		(*story).turnedAway,
		(*story).refusedRequest,
		(*story).exception,
		(*story).noAnswer,
		(*story).garbage,
		(*story).covered,
		(*story).unansweredDialog,
		(*story).otherLooks,
		(*story).beyondThePage,
		(*story).leftOver,
		(*story).lostWrite,
		(*story).typingMistake,
		(*story).unfilledField,
		(*story).rejectedValue,
		(*story).notReady,
		(*story).pageComplains,
		(*story).lostEffect,
		(*story).otherPage,
		(*story).wrongState,
		(*story).wrongText,
		(*story).loggedError,
		(*story).missingElement,
		(*story).missingText,
		(*story).undecided,
	}
}

func (s *story) judge() *verdict {
	for _, rule := range rules() {
		if v := rule(s); v != nil && v.guess && len(s.writes) > 0 {
			return s.doubted(v)
		} else if v != nil {
			return v
		}
	}
	return &verdict{
		cause: result.Unknown, confidence: low, action: s.failedAction(), summary: "The record does not show why this failed: " + s.message() + ".",
		fix: "Look at the screenshot of the failed step, and step through the trace.",
	}
}

// Run explains every test of a run that had a failed try, and sets the Explanation of its outcome.
func Run(run *result.Run) {
	passedOnce := map[[2]string]bool{}
	var others []*result.Test
	for _, o := range run.Outcomes {
		others = append(others, o.Last().Test)
		if o.Repeat > 0 && o.Passed() {
			passedOnce[[2]string{o.Last().File, o.Last().Test.Test}] = true
		}
	}
	for i, o := range run.Outcomes {
		run.Outcomes[i].Explanation = explain(o, passedOnce[[2]string{o.Last().File, o.Last().Test.Test}], others)
	}
}

// Outcome explains one test. It returns nil if no try failed.
func Outcome(o result.Outcome) *result.Explanation { return explain(o, false, nil) }

// firstFailure returns the try to read. That is the first, since it may have left the app in a state that trips the later ones.
func firstFailure(o result.Outcome) (try result.Try, onlyInChaos bool) {
	if calm := o.Calm()[0]; calm.Status != result.Passed {
		return calm, false
	}
	return o.Tries[0], true
}

func explain(o result.Outcome, passedOnRepeat bool, others []*result.Test) *result.Explanation {
	try, onlyInChaos := firstFailure(o)
	if last := o.Last(); last.Bug == result.BugGone {
		return &result.Explanation{
			Test: last.Test.Test, File: last.File, StepFile: last.File, Line: last.Line, Problem: last.Error, Evidence: []string{},
			Cause: result.OutdatedExpectation, Confidence: high, Summary: "The test was expected to fail, and it passed.", Fix: BugGoneFix,
		}
	} else if try.Status == result.Passed || try.Interrupted || o.IsAside() {
		return nil
	}
	s := read(try.Test)
	s.others = others
	v := s.judge()
	if last := o.Last(); !o.Passed() && !last.Interrupted && (v.cause == result.Environment || v.cause == result.Unknown) {
		later := read(last.Test)
		if second := later.judge(); second.cause != result.Unknown {
			s, v = later, second
		}
	}
	switch {
	case onlyInChaos:
		v.cause, v.confidence, v.group, v.evidence = result.AppBug, medium, "", nil
		for _, e := range s.steps {
			if e.Chaos != "" {
				v.evidence = append(v.evidence, fmt.Sprintf("After %s, chaos mode %s", told(&e), e.Chaos))
			}
		}
		v.summary = "The test fails in chaos mode, and passes without it: " + s.message() + "."
		v.fix = fmt.Sprintf("Make the page stand up to repeated clicks and to wandering. The noise had the seed %d.", try.ChaosSeed)
	case o.Passed():
		v.flake(high, fmt.Sprintf("It failed, and then passed on a retry (try %d).", len(o.Tries)))
	case passedOnRepeat:
		v.flake(medium, "It passed in another round of this run.")
	case o.Flips && (v.cause == result.Unknown || v.cause == result.Environment || v.confidence == low):
		v.flake(medium, "It has passed and failed by turns on this commit.")
	}
	e := s.explanation(v)
	e.Evidence = append(e.Evidence, o.Remarks...)
	return e
}

func (v *verdict) flake(confidence, how string) {
	v.fix = "Find what differs between runs, such as a race, a slow reply or data that tests share. Repeating the test shows how often it happens."
	v.cause, v.confidence, v.summary, v.edit, v.group = result.Flake, confidence, how+" When it failed: "+v.summary, nil, ""
}

func (s *story) explanation(v *verdict) *result.Explanation {
	e := &result.Explanation{
		Test: s.Test.Test, File: s.File, Step: s.failed.Sentence, StepFile: cmp.Or(s.failed.File, s.File), Line: cmp.Or(s.failed.Line, s.Line),
		Action: cmp.Or(v.action, s.action).Sentence, Cause: v.cause, Confidence: v.confidence, Summary: v.summary, Fix: v.fix, Group: v.group,
		Problem:  s.message(),
		Evidence: []string{},
	}
	// Bending a test around a bug would hide the bug.
	if v.cause != result.AppBug && v.cause != result.Unknown {
		e.Edit = v.edit
	}
	for _, line := range slices.Concat(v.evidence, s.background()) {
		if line != "" && !slices.Contains(e.Evidence, line) {
			e.Evidence = append(e.Evidence, line)
		}
	}
	return e
}

// List returns the explanations of a run, with those that share a fault side by side. It is never nil.
func List(run *result.Run) []*result.Explanation {
	list := []*result.Explanation{}
	for _, group := range run.Groups() {
		list = append(list, group...)
	}
	for _, m := range run.Unfinished() {
		list = append(list, &result.Explanation{
			Test: m.Name, File: m.File, Line: m.Line, Cause: result.Unknown, Confidence: high, Evidence: []string{},
			Summary: "There is no result: " + m.Why + ".", Fix: "Look at the output of that run, and run it again.",
		})
	}
	return list
}
