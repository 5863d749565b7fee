// Package failure is why a step cannot pass, and how that is put into words.
package failure

import (
	"fmt"

	"github.com/plainstep/plainstep/internal/result"
)

// Failure is why a step cannot pass.
type Failure struct {
	Trouble    result.Trouble
	Message    string
	Notes      []string
	Suggestion string
	// Actual is what the page has in place of what was expected.
	Actual string
	// Retryable says that time may mend it.
	Retryable bool
	// Hindrance says why the element is not ready, and Answered is the error status that the step's own request got.
	Hindrance result.Hindrance
	Answered  int
	// Elaborate adds the details that cost too much to work out for every attempt.
	Elaborate func(*Failure)

	Nearest       []string
	DOMCandidates []string
}

func (f *Failure) Error() string { return f.Message }

// Suggesting adds what to write instead.
func (f *Failure) Suggesting(suggestion string) *Failure {
	f.Suggestion = suggestion
	return f
}

// Final returns a failure that another attempt would not mend.
func Final(trouble result.Trouble, format string, args ...any) *Failure {
	return &Failure{Trouble: trouble, Message: fmt.Sprintf(format, args...)}
}

// NotYet returns a failure that time may mend.
func NotYet(trouble result.Trouble, format string, args ...any) *Failure {
	return &Failure{Trouble: trouble, Message: fmt.Sprintf(format, args...), Retryable: true}
}

// BadStep returns the failure of a step that cannot be done as it is written.
func BadStep(format string, args ...any) *Failure { return Final(result.BadStep, format, args...) }
