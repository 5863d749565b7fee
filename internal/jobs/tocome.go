package jobs

import (
	"slices"

	"github.com/plainstep/plainstep/internal/editor"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/secret"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/store"
	"github.com/plainstep/plainstep/internal/testfile"
)

// AddStepsToCome gives the try that is under way the rest of its steps, as NotRun. They are never stored, since only
// the page may tell that one of them holds a password.
func (r Record) AddStepsToCome(plan store.Plan, secrets *secret.Set) {
	try, tests := r.lastTry(), editor.Outline(plan.Name, plan.Steps)
	tests = append(tests, testfile.HooksOf(tests)...)
	at := slices.IndexFunc(tests, func(t *testfile.Test) bool { return t.Line == try.Line && t.Hook == try.Hook })
	if at < 0 || try.Status != result.Running {
		return
	}
	left := slices.Concat(tests[at].Steps, tests[at].After)
	for _, done := range try.Steps {
		left = left[slices.IndexFunc(left, func(s step.Step) bool { return s.Place.Line == done.Line })+1:]
	}
	for _, s := range left {
		try.NotRun = append(try.NotRun, secrets.Mask(tests[at].Readable(s.Text)))
	}
}
