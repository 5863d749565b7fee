package plainstep

import (
	"strconv"

	"github.com/plainstep/plainstep/internal/step"
)

// Locator says how to find a control that the page does not call by its business name.
type Locator struct{ by step.Locator }

// TestID finds a control by its data-testid, or a like attribute.
func TestID(id string) Locator { return Locator{step.Locator{TestID: id}} }

// Role finds a control by its ARIA role and, unless that is empty, its whole name on the page.
func Role(role, name string) Locator { return Locator{step.Locator{Role: role, Name: name}} }

// Label finds a control by the whole text of its label.
func Label(text string) Locator { return Locator{step.Locator{Label: text}} }

// CSS finds a control by a CSS selector, in any frame or shadow root.
func CSS(selector string) Locator { return Locator{step.Locator{CSS: selector}} }

// AnyControl is a control of any type.
type AnyControl interface{ described() *step.Control }

// Control holds what controls of every type T can do. It is only a description: each call looks at the page afresh,
// and fails unless exactly one element fits.
type Control[T any] struct {
	page    *Page
	control step.Control
	as      string
	typed   func(Control[T]) T
}

func newControl[T ~struct{ Control[T] }](p *Page, controlType, name string, by []Locator) T {
	p.t.Helper()
	c := Control[T]{page: p, control: step.Control{Type: controlType, Name: name}, typed: func(c Control[T]) T { return T{c} }}
	if name == "" || len(by) > 1 || len(by) == 1 && by[0].by == (step.Locator{Name: by[0].by.Name}) {
		p.t.Fatalf("plainstep: %s needs a name, and at most one locator, which must not be empty", c.control)
	}
	if len(by) == 1 {
		c.control.By = by[0].by
	}
	return c.typed(c)
}

func (c Control[T]) described() *step.Control { return &c.control }

// Within returns a control that is sought only inside parent, and is narrated so.
func (c Control[T]) Within(parent AnyControl) T {
	c.control.Parent = parent.described()
	return c.typed(c)
}

// As returns a control whose steps are told with this sentence. The record still names the real control.
func (c Control[T]) As(sentence string) T {
	c.as = sentence
	return c.typed(c)
}

func (c Control[T]) do(s step.Step) {
	c.page.t.Helper()
	s.Control, s.Target, s.As = &c.control, c.control.String(), c.as
	c.page.runBuilt(s)
}

// Click clicks the control with the real pointer.
func (c Control[T]) Click() {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.Click})
}

// DoubleClick double-clicks the control.
func (c Control[T]) DoubleClick() {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.DoubleClick})
}

// RightClick clicks the control with the right button.
func (c Control[T]) RightClick() {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.RightClick})
}

// Hover moves the pointer onto the control.
func (c Control[T]) Hover() {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.Hover})
}

// Focus gives the control the focus.
func (c Control[T]) Focus() {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.Focus})
}

// ScrollTo brings the control into view.
func (c Control[T]) ScrollTo() {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.ScrollTo})
}

// Press presses a key or a chord on the control, such as "Enter" or "Control+A".
func (c Control[T]) Press(key string) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.Press, Value: key})
}

// DragOnto drags the control onto another.
func (c Control[T]) DragOnto(target AnyControl) {
	c.page.t.Helper()
	c.drag(target, "")
}

// DragAbove drags the control to just before another in its list.
func (c Control[T]) DragAbove(target AnyControl) {
	c.page.t.Helper()
	c.drag(target, "above")
}

// DragBelow drags the control to just after another in its list.
func (c Control[T]) DragBelow(target AnyControl) {
	c.page.t.Helper()
	c.drag(target, "below")
}

func (c Control[T]) drag(target AnyControl, side string) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.Drag, OntoControl: target.described(), Onto: target.described().String(), Extra: side})
}

// ExpectVisible checks that a person can see the control.
func (c Control[T]) ExpectVisible() {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.AssertVisible})
}

// ExpectHidden checks that nothing visible fits the control.
func (c Control[T]) ExpectHidden() {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.AssertHidden})
}

// ExpectEnabled checks that the control can be used.
func (c Control[T]) ExpectEnabled() {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.AssertEnabled})
}

// ExpectDisabled checks that the control is there, and is disabled.
func (c Control[T]) ExpectDisabled() {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.AssertDisabled})
}

// ExpectFocused checks that the control has the focus.
func (c Control[T]) ExpectFocused() {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.AssertFocused})
}

// ExpectText checks all of the control's text.
func (c Control[T]) ExpectText(text string) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.AssertText, Value: text})
}

// ExpectContains checks that the control's text holds these whole words.
func (c Control[T]) ExpectContains(text string) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.AssertContainsText, Value: text})
}

// ExpectAttribute checks the value of one of the control's attributes.
func (c Control[T]) ExpectAttribute(name, value string) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.AssertAttribute, Extra: name, Value: value})
}

// ExpectColour checks that a person would call the control by a colour word, such as "red".
func (c Control[T]) ExpectColour(colour string) {
	c.page.t.Helper()
	steps, err := step.Parse("Expect the control to be " + colour)
	if err != nil || len(steps) != 1 || steps[0].Verb != step.AssertColour || steps[0].Negated {
		c.page.t.Fatalf("plainstep: %q is not one of the colour words", colour)
	}
	c.do(step.Step{Verb: step.AssertColour, Value: steps[0].Value})
}

// ExpectPicture checks that the control looks like a stored picture. See [Page.ExpectPicture].
func (c Control[T]) ExpectPicture(name string) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.AssertPicture, Value: name})
}

// ExpectCount checks how many elements fit the control.
func (c Control[T]) ExpectCount(n int) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.AssertCount, Value: strconv.Itoa(n)})
}
