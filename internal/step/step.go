// Package step is the test language: the verb table, the parser of sentences, and their narration.
package step

import (
	"time"

	"github.com/plainstep/plainstep/internal/diag"
)

// Step is one parsed sentence. Target, Onto, Value and Extra may hold ${NAME} references, which the runner expands.
type Step struct {
	Verb Verb
	// Target describes an element as the author wrote it, quotes included. The match package reads it.
	Target string
	// MarkupName is an id or a name attribute that finds the control if Target does not. Only a step of Gherkin has one.
	MarkupName string
	// Onto describes where a drag ends.
	Onto string
	// Ignored describes what a picture leaves out, each thing on a line.
	Ignored string
	// Control and OntoControl, if set, are found in place of Target and Onto, and narrated as they are given.
	Control, OntoControl *Control
	// Value is the step's payload, without quotes or escapes: the text to type, the address, the expected text.
	Value string
	// Extra is a second payload. Each verb that has one says what it holds.
	Extra string
	// Method is the HTTP method of Send, AssertSent, Mock and Block. For the last two, empty means any.
	Method string
	// Headers holds those of a Send, as lines of "Name: value".
	Headers string
	// Status is the status that a Mock answers with, or 0 for 200.
	Status int
	// Duration is how long a Wait lasts.
	Duration time.Duration
	// Compare says how a count or a number relates to Value.
	Compare Comparison
	// Negated turns a check into its opposite, where no verb of its own says so.
	Negated bool
	// Waits says that a check is worded as a wait for something to end, so that it may be false at first.
	Waits bool
	// Leads says that a click is only the way to the next step, as the first of `Click "File" > "Export"` is.
	Leads bool
	// Narrative says that the sentence tells what someone does, and leaves out who: `clicks the "Go" button`.
	Narrative bool
	// As replaces the narrated sentence in reports.
	As string
	// User is who does this step and those after it.
	User string
	// If is the check that must hold for the step to be done. SharesIf says that the step before has decided it.
	If       *Step
	SharesIf bool
	// Unless is set on a condition that must not hold.
	Unless bool
	// Whole is set on the first step of a line that was split where the rest might belong to a name, as in
	// "Click Save and go back". When an element has exactly that name, the runner uses it and drops the other steps.
	Whole *Whole

	// Text is the sentence as written.
	Text string
	// Place underlines the sentence in its file.
	Place diag.Place
}

// Whole is the reading of a split line as a single step.
type Whole struct {
	Target string
	// Replaces is the number of following steps that the name takes in.
	Replaces int
}

// Comparison relates a number on the page to an expected one.
type Comparison string

// The comparisons. Equal is the zero value.
const (
	Equal   Comparison = ""
	AtLeast Comparison = "at least"
	AtMost  Comparison = "at most"
	Greater Comparison = "greater than"
	Less    Comparison = "less than"
)

// Control names a real element in a narrated sentence.
type Control struct {
	// Type is a control type such as "button" or "radio group".
	Type string
	Name string
	// Parent is the row, dialog or other control that tells this one from its namesakes.
	Parent *Control
	// By says how a control that a program gave is found. The zero value finds it by its type and name.
	By Locator
}

// Locator finds an element by something other than its business name. At most one of its ways is set.
type Locator struct {
	TestID, Label, CSS string
	// Role may be narrowed by the accessible Name.
	Role, Name string
}
