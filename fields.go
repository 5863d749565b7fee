package plainstep

import (
	"strconv"
	"strings"

	"github.com/plainstep/plainstep/internal/step"
)

// Field is a field, a text area or an editor.
type Field struct{ Control[Field] }

// Fill replaces what it holds, with real key events.
func (c Field) Fill(text string) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.Fill, Value: text})
}

// Append types after what it holds.
func (c Field) Append(text string) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.Append, Value: text})
}

// Clear empties it.
func (c Field) Clear() {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.Clear})
}

// ExpectValue checks the value that it holds.
func (c Field) ExpectValue(value string) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.AssertValue, Value: value})
}

// ExpectEmpty checks that it holds nothing.
func (c Field) ExpectEmpty() {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.AssertEmpty})
}

// Checkbox is a checkbox, native or styled.
type Checkbox struct{ Control[Checkbox] }

// Check ticks it, unless it is ticked.
func (c Checkbox) Check() {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.Check})
}

// Uncheck unticks it, if it is ticked.
func (c Checkbox) Uncheck() {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.Uncheck})
}

// ExpectChecked checks that it is ticked.
func (c Checkbox) ExpectChecked() {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.AssertChecked})
}

// ExpectUnchecked checks that it is not ticked.
func (c Checkbox) ExpectUnchecked() {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.AssertUnchecked})
}

// Switch is a control that is on or off.
type Switch struct{ Control[Switch] }

// TurnOn turns it on, unless it is on.
func (c Switch) TurnOn() {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.TurnOn})
}

// TurnOff turns it off, unless it is off.
func (c Switch) TurnOff() {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.TurnOff})
}

// ExpectOn checks that it is on.
func (c Switch) ExpectOn() {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.AssertOn})
}

// ExpectOff checks that it is off.
func (c Switch) ExpectOff() {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.AssertOff})
}

// RadioGroup is a group of radio buttons.
type RadioGroup struct{ Control[RadioGroup] }

// Select selects the radio button with this label.
func (c RadioGroup) Select(option string) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.Select, Value: option})
}

// ExpectSelected checks that this option is chosen.
func (c RadioGroup) ExpectSelected(option string) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.AssertSelected, Value: option})
}

// Select is a dropdown or a list box, native or custom.
type Select struct{ Control[Select] }

// Choose chooses the option with this label.
func (c Select) Choose(option string) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.Choose, Value: option})
}

// ChooseMany chooses several options, none of which may have a comma in its label.
func (c Select) ChooseMany(options ...string) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.ChooseMany, Value: strings.Join(options, ", ")})
}

// ExpectSelected checks that this option is chosen.
func (c Select) ExpectSelected(option string) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.AssertSelected, Value: option})
}

// ChoosePath chooses the last of these options of a cascade or a tree, by way of the others.
func (c Select) ChoosePath(options ...string) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.SelectPath, Value: strings.Join(options, step.PathMark)})
}

// Remove takes one choice away, and leaves the others.
func (c Select) Remove(option string) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.Remove, Value: option})
}

// Combobox is a field that offers choices.
type Combobox struct{ Control[Combobox] }

// Pick opens it or searches in it, and picks an option.
func (c Combobox) Pick(option string) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.Pick, Value: option})
}

// ExpectValue checks the value that it holds.
func (c Combobox) ExpectValue(value string) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.AssertValue, Value: value})
}

// Remove takes one chip away, and leaves the others.
func (c Combobox) Remove(option string) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.Remove, Value: option})
}

// Clear takes away all that it holds.
func (c Combobox) Clear() {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.Clear})
}

// Slider is a control that slides to a value.
type Slider struct{ Control[Slider] }

// Set moves it to a value.
func (c Slider) Set(value float64) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.Set, Value: strconv.FormatFloat(value, 'f', -1, 64)})
}

// ExpectValue checks its value.
func (c Slider) ExpectValue(value float64) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.AssertValue, Value: strconv.FormatFloat(value, 'f', -1, 64)})
}

// DatePicker is a field for a date.
type DatePicker struct{ Control[DatePicker] }

// PickDate enters a date that is written as 2006-01-02.
func (c DatePicker) PickDate(date string) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.PickDate, Value: date})
}

// ExpectValue checks the value that it holds.
func (c DatePicker) ExpectValue(value string) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.AssertValue, Value: value})
}

// PickDates enters a range of two such dates.
func (c DatePicker) PickDates(from, to string) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.PickDates, Value: from, Extra: to})
}

// FileInput is a file input, or a button that opens a file chooser.
type FileInput struct{ Control[FileInput] }

// Attach gives it a file. The path is relative to the Go file of the call.
func (c FileInput) Attach(path string) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.Attach, Value: path})
}
