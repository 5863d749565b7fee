package act

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/secret"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/widget"
)

// enter gives a control a value, in the way that suits the control.
func enter(ctx context.Context, a *Action) error {
	if a.Value == secret.Mask {
		return failure.BadStep("%s stands for a secret; write ${NAME} instead", secret.Mask)
	}
	if a.Node == nil {
		return typeAtFocus(ctx, a)
	} else if a.Node.IsCell() && !a.Node.Editable {
		return a.editCell(ctx, a.Node)
	}
	return a.enterInto(ctx, a.Node)
}

func (a *Action) enterInto(ctx context.Context, node *dom.Node) error {
	dates, isDate := a.datesFor(node)
	switch {
	case isDate:
		return a.pickDates(ctx, node, dates)
	case a.Verb == step.PickDates:
		return a.notARange(node)
	case a.Value == "" && a.Verb != step.Append && (node.Family == dom.Dropdown || widget.TakesNoKeys(node) && (node.Family != dom.NoFamily || widget.OffersCalendar(node))):
		return a.clearWidget(ctx, node)
	case node.Family == dom.Dated || a.Verb != step.Set && widget.InputOf(node).Shown() && widget.InputOf(node) != node:
		return a.typeInto(ctx, widget.InputOf(node))
	case a.Verb == step.Set && node.Checked != dom.NotApplicable && len(node.Radios()) == 0:
		on, known := truth(a.Value)
		if !known {
			return failure.BadStep("%s can only be set to on or off", a.Label(node))
		}
		err := a.flip(ctx, node, on)
		if err == nil {
			a.Verb, a.Value = map[bool]step.Verb{true: step.Check, false: step.Uncheck}[on], ""
		}
		return err
	case node.Family == dom.Slider || node.Family == dom.Rating:
		return a.slide(ctx, node)
	case node.Tag == "select" || a.Verb == step.Set && (node.Family == dom.Dropdown || !node.Editable && node.Tag != "input" && node.Tag != "textarea"):
		return a.chooseIn(ctx, node)
	}
	return a.typeInto(ctx, node)
}

func truth(word string) (on, known bool) {
	word = strings.ToLower(word)
	on = slices.Contains([]string{"on", "true", "yes", "checked", "enabled"}, word)
	return on, on || slices.Contains([]string{"off", "false", "no", "unchecked", "disabled"}, word)
}

func typeAtFocus(ctx context.Context, a *Action) error {
	at := slices.IndexFunc(a.Page.Nodes, func(n *dom.Node) bool { return n.Focused && n.Editable })
	if at < 0 {
		return failure.NotYet(result.NotFound, "no field has the focus").Suggesting("say which field to type into")
	}
	a.Node = a.Page.Nodes[at]
	return a.typeInto(ctx, a.Node)
}

func (a *Action) typeInto(ctx context.Context, node *dom.Node) error {
	if a.Secret = a.Secret || node.Secret; a.Secret {
		a.Secrets.Add(a.Value)
		a.SecretFields[node.Ref] = true
	}
	if err := a.requireEnabled(node); err != nil {
		return err
	}
	if a.Verb == step.Set {
		a.Verb = step.Fill
	}
	typed, err := a.typeAs(ctx, node, a.Value, a.Verb == step.Append)
	if typed.Strayed {
		return failure.Final(result.Mismatch, "%s lost the focus before all of the text was in it", a.Label(node))
	} else if err != nil {
		return err
	}
	if a.Secret {
		a.Secrets.Add(typed.After)
	}
	e := entry{Action: a, field: node, before: a.Page, text: a.Value, typed: typed}
	if a.Verb == step.Append {
		e.text = typed.Before + a.Value
	}
	a.Result, a.Settled = e.result, !typed.Left && !typed.Spread && !typed.Code && e.text != "" && isFormOf(typed.After, e.text, typed.Before)
	if a.Settled && dom.Normalize(typed.After) != dom.Normalize(e.text) {
		a.note("the field now holds %s", a.Quote(typed.After))
	}
	return nil
}

func (a *Action) typeAs(ctx context.Context, field *dom.Node, text string, appends bool) (browser.Typed, error) {
	handle, spot := widget.Handle(field)
	hidden := field.Family == dom.Editor && field.Handle != nil
	typed, err := a.Tab.Type(ctx, field.Ref, handle.Ref, text, browser.Typing{Append: appends || len(field.Entries) > 0 && field.Value == "" && field.Tag != "input", HiddenText: hidden, At: spot})
	if hidden && appends {
		typed.Before = field.Value
	}
	return typed, err
}

// entry is a text that has been typed into a field.
type entry struct {
	*Action
	field  *dom.Node
	before *dom.Snapshot
	// text is all that the field should hold.
	text  string
	typed browser.Typed
}

func (e entry) result(after Aftermath) error {
	now := after.Page.Successor(e.field)
	if now == nil || !now.Shown() {
		return e.gone(after, e.before)
	}
	held := now.Held()
	if lost := lostChoice(e.field.Entries, now); lost != "" && widget.TakesSeveral(e.field) {
		return e.missed(after, e.before, "%s took the text, but has lost %s", e.Label(e.field), e.Quote(lost))
	}
	if e.Secret {
		e.Secrets.Add(held)
	}
	if e.typed.Code && now.Family == dom.Editor {
		if isSameCode(now, e.text) {
			return nil
		}
	} else if e.text == "" && isCleared(held, e.field.Held()) || e.text != "" && (isFormOf(now.Value, e.text, e.typed.Before) || e.wentElsewhere(now, after)) {
		return nil
	}
	f := e.missed(after, e.before, "%s did not take the text", e.Label(e.field))
	if e.text == "" {
		f.Message = e.Label(e.field) + " was not cleared"
	} else if e.Settled {
		f.Message = e.Label(e.field) + " took the text, but did not keep it"
	}
	f.Actual, f.Notes = held, slices.Insert(f.Notes, 0, "it holds "+e.Quote(held))
	return f
}

// isSameCode overlooks only white space. An editor draws just the lines around its caret, which is at the end.
func isSameCode(editor *dom.Node, text string) bool {
	squeezed := func(code string) string { return strings.Join(strings.Fields(dom.Normalize(code)), "") }
	const lineHeight = 30
	got, want := squeezed(editor.Value), squeezed(text)
	overflows := float64(strings.Count(text, "\n")+len(text)/100)*lineHeight > editor.FieldBox.Box.Height
	return got == want || want == "" && editor.FieldBox.Pale() || overflows && got != "" && strings.Contains(want, got[len(got)/2:])
}

// wentElsewhere reports whether the page has made something of the text: chips, the boxes of a code, the lines of an
// editor, or a message that it has sent.
func (e entry) wentElsewhere(field *dom.Node, after Aftermath) bool {
	text, emptied := bare(e.text), bare(field.Value) == ""
	if strings.Contains(e.text, "\n") && field.Tag == "input" {
		return true
	}
	// A code is sent as soon as it is whole. An autosave that wipes the field has not made anything of it.
	isCode := field.Attr("autocomplete") == "one-time-code" || field.Attr("maxlength") == strconv.Itoa(len(e.text))
	if emptied && e.Settled && after.Wrote && (isCode || strings.Contains(bare(strings.Join(after.Page.LinesNotIn(e.before), " ")), text)) {
		return true
	}
	// The boxes of a code or a card number pass the focus on, and a stand-in gives it to the real field.
	const widestCodeBox = 100
	boxOfCode := field.HasAttr("maxlength") || field.Box.Width < widestCodeBox
	if e.typed.Spread || e.typed.Left && (boxOfCode || emptied && field.Tag != "input" && field.Tag != "textarea" || field.Handle != nil || field.ReadOnly) {
		var fields strings.Builder
		for _, n := range after.Page.Nodes {
			if n.Editing() && (n.Index >= field.Index || n.Focused) {
				fields.WriteString(bare(n.Value))
			}
		}
		if strings.Contains(fields.String(), text) {
			return true
		}
	}
	// An editor draws only some of a long text.
	pieces := strings.FieldsFunc(e.Value, func(c rune) bool { return strings.ContainsRune("\n,;", c) })
	if field.Family == dom.Editor && len(pieces) > 0 && strings.Contains(e.Value, "\n") {
		pieces = pieces[len(pieces)-1:]
	} else if len(field.Entries) > 0 || emptied {
		pieces = strings.FieldsFunc(e.Value, func(c rune) bool { return strings.ContainsRune("\n,; ", c) })
	}
	shown := ""
	if len(field.Entries) > 0 || field.Family == dom.Editor {
		shown = field.Held()
	}
	if consumed := strings.ContainsAny(e.Value, "\n,;") || strings.HasSuffix(e.Value, " "); (consumed || !field.Editable) && after.complaint(e.before) == "" {
		shown += field.Value + strings.Join(after.Page.LinesNotIn(e.before), " ")
	}
	return shown != "" && !slices.ContainsFunc(pieces, func(piece string) bool { return !strings.Contains(bare(shown), bare(piece)) })
}
