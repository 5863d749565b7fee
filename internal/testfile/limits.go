package testfile

import (
	"fmt"

	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/step"
)

// The limits of a suite, set well above real use.
const (
	// MaxHeadings is the most headings in one file, and the most tests in a tests.md.
	MaxHeadings = 5000
	// MaxColumns is the most columns in the examples of an outline.
	MaxColumns = 200
	// MaxSteps is the most steps in one test, once reusable steps are in place.
	MaxSteps = 2000
	// MaxSuiteSteps is the most steps in all the tests of one run.
	MaxSuiteSteps = 500_000
	// MaxNesting is how deep reusable steps may run one another.
	MaxNesting = 10
)

// fitsOneTest refuses a list of too many steps.
func (l *loader) fitsOneTest(steps []step.Step, place diag.Place) bool {
	if len(steps) > MaxSteps {
		l.at(place, fmt.Sprintf("there are more than %d steps here", MaxSteps), "Split them into several tests.")
	}
	return len(steps) <= MaxSteps
}

// count adds steps to those of the run, and refuses the ones that are too many.
func (l *loader) count(steps int, place diag.Place) bool {
	if l.total += steps; l.total > MaxSuiteSteps {
		l.tooManySteps(place)
	}
	return l.total <= MaxSuiteSteps
}

func (l *loader) tooManySteps(place diag.Place) {
	l.at(place, fmt.Sprintf("from here on the run has more than %d steps", MaxSuiteSteps), "Run fewer files at a time.")
}

// exhausted says that reading on is of no use. A short line can stand for a hundred steps, so a file's size bounds too little.
func (l *loader) exhausted() bool { return l.fileMistakes() >= maxMistakes || l.parsed > MaxSuiteSteps }
