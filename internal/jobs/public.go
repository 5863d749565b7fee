package jobs

import (
	"slices"

	"github.com/plainstep/plainstep/internal/editor"
	"github.com/plainstep/plainstep/internal/redact"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/secret"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/store"
	"github.com/plainstep/plainstep/internal/testfile"
)

// MakePublic readies a run and its record for a public reader. It takes out the steps as written, and masks the values
// that never reached their field: only the field could have told that one of them is a password.
func (r Record) MakePublic(run *store.Run) {
	untyped := r.untyped(run.Plan)
	run.Name, run.Message, run.URL, run.Steps = redact.TitleBy(untyped, run.Name), redact.TitleBy(untyped, run.Message), r.address(), ""
	for i, title := range r.Left {
		r.Left[i] = redact.TitleBy(untyped, title)
	}
	for _, test := range r.Tests {
		if test.Explanation != nil {
			test.Explanation.Test = redact.TitleBy(untyped, test.Explanation.Test)
		}
		for _, try := range test.Tries {
			try.Test.Test = redact.TitleBy(untyped, try.Test.Test)
			for i, sentence := range try.NotRun {
				try.NotRun[i] = typedBy(sentence).Mask(sentence)
			}
			for i, s := range try.Steps {
				if s.From != "" {
					try.Steps[i].From = "a sentence that this page leaves out"
				}
				if missedItsField(s) {
					values := typedBy(s.Text)
					values.Add(s.Detail)
					values.MaskAll(try.Test)
					values.MaskAll(test.Explanation)
				}
			}
		}
	}
}

func missedItsField(s result.Step) bool {
	verb := step.Verb(s.Action)
	return s.Status == result.Failed && s.Selector == "" && (step.Step{Verb: verb}.Types() || verb == step.FreeForm)
}

// untyped returns the values that a plan types, but for those that a field has taken as ordinary text.
func (r Record) untyped(plan store.Plan) *secret.Set {
	tests := editor.Outline(plan.Name, plan.Steps)
	values := redact.Typed(append(tests, testfile.HooksOf(tests)...)...)
	for _, test := range r.Tests {
		for _, try := range test.Tries {
			values = slices.DeleteFunc(values, func(value string) bool {
				return slices.ContainsFunc(try.Steps, func(s result.Step) bool { return s.Detail == value && !missedItsField(s) && !s.Skipped })
			})
		}
	}
	var untyped secret.Set
	untyped.Add(values...)
	return &untyped
}

// typedBy returns the values that a sentence types. Of a free-form action, that may be any part.
func typedBy(sentence string) *secret.Set {
	var values secret.Set
	steps, _ := step.ParseWith(sentence, step.Options{FreeForm: true})
	for _, s := range steps {
		if s.Types() {
			values.Add(s.Value)
		} else if s.Verb == step.FreeForm {
			values.Add(s.Value)
		}
	}
	return &values
}

// address is the app's address as the run has masked it. It is empty until a test has ended.
func (r Record) address() string {
	if len(r.Tests) == 0 {
		return ""
	}
	return r.Tests[0].Tries[0].BaseURL
}
