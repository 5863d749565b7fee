package runner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/resolve"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/secret"
	"github.com/plainstep/plainstep/internal/step"
)

// narrate fills in the sentence, and the real control beneath it.
func (r *stepRun) narrate() {
	e, told := &r.event, r.Step
	if r.secret {
		r.secrets.Add(told.Value)
		told.Value = secret.Mask
	}
	// What is still a reference would be told as one.
	told.Target, told.Onto, told.Ignored = r.expandQuietly(told.Target), r.expandQuietly(told.Onto), r.expandQuietly(told.Ignored)
	var control, onto step.Control
	if r.Control != nil {
		control = *r.Control
		e.ControlType, e.Name, e.Selector = control.Type, r.Mask(control.Name), givenSelector(r.Control, r.node)
	} else if r.node != nil {
		control, told.Target = r.control(r.node, r.query(), told.Target)
		e.ControlType, e.Name, e.Selector = r.node.ControlType(), r.voice().Clip(r.node.Name(), failure.MaxName), selector(r.node, control)
	} else if told.Target != "" {
		e.ControlType, e.Name = r.describedControl()
	}
	if r.OntoControl != nil {
		onto = *r.OntoControl
	} else if r.onto != nil {
		onto, told.Onto = r.control(r.onto, match.Query{Target: r.Destination, Purpose: match.Read}, told.Onto)
	}
	actor := r.name
	if r.Verb == step.SwitchUser {
		actor = "" // Its own sentence names the user.
	}
	e.Action, e.Sentence = string(told.Verb), cmp.Or(r.As, step.Framed(step.Narrate(told, control, onto), actor, r.condition))
	switch {
	case r.Verb.IsCheck():
		e.Expected, e.Detail = cmp.Or(told.Value, e.Expected), told.Extra
	case onto.Name != "":
		e.Detail = onto.String()
	default:
		e.Detail = cmp.Or(told.Value, told.Onto)
	}
	if r.choice.Node != nil {
		e.ResolvedBy, e.Why, e.Model = r.choice.By, r.choice.Why, cmp.Or(r.choice.Model, e.Model)
	}
	if r.choice.Node != nil && r.choice.Model != "" {
		r.note("this is what %s took %q to mean", r.choice.Model, r.Target)
	}
	r.noteChange()
}

// noteChange tells the reader when only the lock let the step through.
func (r *stepRun) noteChange() {
	reworded := strings.Replace(r.Text, r.Target, r.choice.Wording, 1)
	if r.origin != nil {
		reworded = "" // Its line may stand for several steps.
	}
	switch was := r.choice.Was; {
	case was != nil:
		r.event.Healed = &result.Healed{
			From:    step.Control{Type: was.Type, Name: was.Name}.String(),
			To:      r.voice().Label(r.choice.Node),
			Wording: reworded,
		}
	case r.choice.Wording != "" && reworded != "":
		r.note("several elements now fit, and the one that the lock remembers was used; to be sure, write: %s", reworded)
	}
}

// control names an element for a sentence, which must itself find that element again. Where type and name cannot, it
// returns no control, and a description that can.
func (r *stepRun) control(n *dom.Node, query match.Query, written string) (step.Control, string) {
	own := step.Control{Type: n.ControlType(), Name: n.Name()}
	if own.Name == "" || len([]rune(own.Name)) > failure.MaxName || strings.Contains(r.Mask(own.Name), secret.Mask) || r.page == nil {
		return step.Control{}, written
	}
	// What is read cannot be named by its own text: the sentence would find it only while the check holds.
	standsForMore := r.choice.ByOwnWords || r.choice.Caption != nil
	namedByText := dom.NewText(n.PlainText()).Contains(own.Name) && !strings.Contains(strings.ToLower(written), strings.ToLower(own.Name))
	if query.Want != match.Itself && !n.FormControl() && (standsForMore || namedByText && !n.IsTable()) {
		return step.Control{}, written
	}
	options := []step.Control{own}
	if record := resolve.Record(n); record != nil {
		inside := own
		inside.Parent = &step.Control{Type: "row", Name: record.Name()}
		if names := query.Target.Quoted; len(names) > 0 && !strings.EqualFold(names[len(names)-1], own.Name) {
			inside.Parent.Name = names[len(names)-1]
			// The step singled its row out, and on another day there may be more rows.
			options = []step.Control{inside}
		} else if len([]rune(inside.Parent.Name)) <= failure.MaxName {
			options = append(options, inside)
		}
	}
	for _, option := range options {
		if query.Target = step.Describe(option.String(), r.expandQuietly); match.Find(r.page, query).Node == n {
			return option, written
		}
	}
	return step.Control{}, written
}

func selector(n *dom.Node, control step.Control) string {
	if control.Parent != nil {
		return fmt.Sprintf("role=row[name=%q] %s", control.Parent.Name, n.Selector())
	}
	return n.Selector()
}

// describedControl gives the type and name of an element that was never found, as far as the step tells them.
func (r *stepRun) describedControl() (controlType, name string) {
	name = append(slices.Clone(r.Subject.Quoted), r.Subject.Shown)[0]
	known := []string{"button", "link", "text area", "field", "checkbox", "radio group", "select", "combobox", "slider", "switch", "dialog", "menu", "image", "table", "row", "cell"}
	if noun := lexicon.JoinTexts(r.Subject.Head().Noun); slices.Contains(known, noun) {
		return noun, name
	}
	byPurpose := map[match.Purpose]string{
		match.Click: "button", match.Fill: "field", match.Set: "field", match.Choose: "select", match.Toggle: "checkbox", match.Attach: "file input",
	}
	return cmp.Or(byPurpose[r.query().Purpose], "label"), name
}
