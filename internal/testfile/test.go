// Package testfile reads Markdown and Gherkin test files into tests that are ready to run.
package testfile

import (
	"slices"
	"time"

	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

// Test is one run of one heading: reusable steps are in place, and a data table has given one Test per row.
type Test struct {
	// Title is the heading. The row of a data table adds its values, so that titles differ within a file.
	Title string
	// Row is that addition, and Siblings the titles of all the tests in the file.
	Row      string
	Siblings []string
	// ID is set on a test of a workspace.
	ID string
	// Sentences holds such a test's own steps and checks, as lines of an ordinary test file would say them.
	Sentences []string
	// File is the path as the user gave it.
	File string
	Line int
	Span Span
	Settings
	// Skip is the reason not to run the test, and KnownBug the reason to expect that it fails.
	Skip, KnownBug string
	// Vars holds the columns of the test's row of data, and the texts that its reusable steps are given.
	Vars map[string]string
	// SecretValues holds what reusable steps are given under a secret name, where that refers to other variables.
	SecretValues []string
	// Steps holds the steps of the login file, of "Before each" and of the test itself, in that order.
	Steps []step.Step
	// Opening counts those that come before the test's own.
	Opening int
	// After holds the steps of "After each", which run even when the test has failed.
	After []step.Step
	// Session, if set, leaves the cookies and storage that the test starts from.
	Session *Session
	// Users holds the sessions that named users start from.
	Users []*Session
	// Reusable names the reusable steps that the test's file defines.
	Reusable []string
	// Once, if set, is the same for all the tests of a file. Hook is set on the two lists of steps in it.
	Once *Once
	Hook result.Hook
	// Warnings tells of the lines, in any file that was read, that may not do what their author expects.
	Warnings []string
}

// SerialTag marks tests that change what others rely on, such as a basket, and so run with no other test beside them.
const SerialTag = "serial"

// IsSerial reports whether the test has the SerialTag.
func (t *Test) IsSerial() bool { return slices.Contains(t.Tags, SerialTag) }

// Once holds a file's "Before all" and "After all", either of which may be nil. Each runs as a test does.
type Once struct{ Before, After *Test }

// Settings is what front matter says of every test in its file. A zero field leaves the choice to the run.
type Settings struct {
	URL      string
	Tags     []string
	Viewport Viewport
	// Device is the lower-case name of a device that the browser package knows.
	Device   string
	Locale   string
	Timezone string
	Timeout  time.Duration
}

// Viewport is the size of the page in CSS pixels.
type Viewport struct{ Width, Height int }

// Session is a named list of steps that runs once for all the tests that start from it.
type Session struct {
	Name string
	// User is whose it is, or "".
	User  string
	Steps []step.Step
	// Vars and SecretValues are as in a Test.
	Vars         map[string]string
	SecretValues []string
}

// File is where its steps are written, or "" if it has none.
func (s *Session) File() string {
	if len(s.Steps) == 0 {
		return ""
	}
	return s.Steps[0].Place.File
}
