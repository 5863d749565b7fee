package runner

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/resolve"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/secret"
	"github.com/plainstep/plainstep/internal/step"
)

// narrate fills in the sentence, and the real control beneath it.
func (c *current) narrate() {
	e, told := &c.event, c.Step
	if c.hidden {
		c.secrets.Add(told.Value)
		told.Value = secret.Mask
	}
	// What is still a reference would be told as one.
	told.Target, told.Onto = c.expandQuietly(told.Target), c.expandQuietly(told.Onto)
	var control, onto step.Control
	if c.Control != nil {
		control = *c.Control
		e.ControlType, e.Name, e.Selector = control.Type, c.Mask(control.Name), givenSelector(c.Control, c.node)
	} else if c.node != nil {
		control, told.Target = c.control(c.node, c.purpose(), told.Target)
		e.ControlType, e.Name, e.Selector = c.node.ControlType(), clip(c.Mask(c.node.Name()), maxNameRunes), selector(c.node, control)
	} else if told.Target != "" {
		e.ControlType, e.Name = c.describedControl(told.Target)
	}
	if c.OntoControl != nil {
		onto = *c.OntoControl
	} else if c.onto != nil {
		onto, told.Onto = c.control(c.onto, match.Read, told.Onto)
	}
	if told.Verb == step.Navigate && c.node != nil {
		told.Verb = step.Click
	}
	e.Action, e.Sentence = string(told.Verb), cmp.Or(c.As, step.Narrate(told, control, onto))
	switch {
	case c.Verb.IsCheck():
		e.Expected, e.Detail = cmp.Or(told.Value, e.Expected), told.Extra
	case c.Verb == step.Drag && onto.Name != "":
		e.Detail = onto.String()
	default:
		e.Detail = cmp.Or(told.Value, told.Onto)
	}
	if c.choice.Node != nil {
		e.ResolvedBy, e.Why, e.Model = c.choice.By, c.choice.Why, cmp.Or(c.choice.Model, e.Model)
	}
	c.noteChange()
}

// noteChange tells the reader when only the lock let the step through.
func (c *current) noteChange() {
	reworded := strings.Replace(c.Text, c.Target, c.choice.Wording, 1)
	switch was := c.choice.Was; {
	case was != nil:
		c.event.Healed = &result.Healed{
			From:    step.Control{Type: was.Type, Name: was.Name}.String(),
			To:      c.label(c.choice.Node),
			Wording: reworded,
		}
	case c.choice.Wording != "":
		c.note("several elements now fit, and the one that the lock remembers was used; to be sure, write: %s", reworded)
	}
}

// label names an element in a message.
func (l *Live) label(n *dom.Node) string {
	if name := n.Name(); name != "" {
		return step.Control{Type: n.ControlType(), Name: clip(l.Mask(name), maxNameRunes)}.String()
	}
	return "the unnamed " + n.ControlType()
}

// control names an element for a sentence, which must itself find that element again. Where type and name cannot, it
// returns no control, and a description that can.
func (c *current) control(n *dom.Node, purpose match.Purpose, written string) (step.Control, string) {
	own := step.Control{Type: n.ControlType(), Name: n.Name()}
	if own.Name == "" || len([]rune(own.Name)) > maxNameRunes || strings.Contains(c.Mask(own.Name), secret.Mask) || c.page == nil {
		return step.Control{}, written
	}
	// What is read cannot be named by its own text: the sentence would find it only while the check holds.
	if readsText(c.Verb) && dom.NewText(n.PlainText()).Contains(own.Name) && !strings.Contains(strings.ToLower(written), strings.ToLower(own.Name)) {
		return step.Control{}, written
	}
	options := []step.Control{own}
	if record := resolve.Record(n); record != nil {
		inside := own
		inside.Parent = &step.Control{Type: "row", Name: record.Name()}
		if names := match.QuotedNames(written); len(names) > 0 && !strings.EqualFold(names[len(names)-1], own.Name) {
			inside.Parent.Name = names[len(names)-1]
			// The step singled its row out, and on another day there may be more rows.
			options = []step.Control{inside}
		} else if len([]rune(inside.Parent.Name)) <= maxNameRunes {
			options = append(options, inside)
		}
	}
	for _, option := range options {
		if found := match.Find(c.page, match.Query{Description: option.String(), Purpose: purpose, Expand: c.expandQuietly}); found.Node == n {
			return option, written
		}
	}
	return step.Control{}, written
}

func readsText(verb step.Verb) bool {
	return slices.Contains([]step.Verb{step.AssertText, step.AssertContainsText, step.AssertMatches, step.AssertNumber, step.RememberText}, verb)
}

func selector(n *dom.Node, control step.Control) string {
	if control.Parent != nil {
		return fmt.Sprintf("role=row[name=%q] %s", control.Parent.Name, n.Selector())
	}
	return n.Selector()
}

var kindWord = regexp.MustCompile(`(?i)\b(button|link|text area|field|checkbox|radio group|select|combobox|slider|switch|dialog|menu|image|table|row|cell)\b`)

// describedControl gives the type and name of an element that was never found, as far as the step tells them.
func (c *current) describedControl(description string) (controlType, name string) {
	controlType, name = "label", description
	names := match.QuotedNames(description)
	if len(names) > 0 {
		name = names[0]
	}
	head, _, _ := strings.Cut(strings.Replace(description, `"`+name+`"`, "", 1), " in ")
	if kind := kindWord.FindString(head); kind != "" {
		return strings.ToLower(kind), name
	}
	if byVerb, known := map[match.Purpose]string{
		match.Click: "button", match.Fill: "field", match.Set: "field", match.Choose: "select", match.Toggle: "checkbox", match.Attach: "file input",
	}[c.purpose()]; known {
		controlType = byVerb
	}
	return controlType, name
}
