package jobs

import (
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/secret"
	"github.com/plainstep/plainstep/internal/step"
)

// HideUntyped masks the values that never reached their field, for a public reader. Only the field could have told
// that one of them is a password.
func (r Record) HideUntyped() {
	for _, test := range r.Tests {
		for _, try := range test.Tries {
			for i, sentence := range try.NotRun {
				try.NotRun[i] = typedBy(sentence).Mask(sentence)
			}
			for _, s := range try.Steps {
				if s.Status == result.Failed && s.Selector == "" {
					untyped := typedBy(s.Text)
					untyped.MaskAll(try.Test)
					untyped.MaskAll(test.Explanation)
				}
			}
		}
	}
}

func typedBy(sentence string) *secret.Set {
	var values secret.Set
	steps, _ := step.Parse(sentence)
	for _, s := range steps {
		if s.Types() {
			values.Add(s.Value)
		}
	}
	return &values
}

// Address is the app's address as the run has masked it. It is empty until a test has ended.
func (r Record) Address() string {
	if len(r.Tests) == 0 {
		return ""
	}
	return r.Tests[0].Tries[0].BaseURL
}
