package generate

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
)

// maxOptionalFields is how many fields a test fills in beyond those that it must.
const maxOptionalFields = 3

// thoroughness says which fields of a form to fill in.
type thoroughness int

const (
	requiredFields thoroughness = iota
	someFields
	allFields
)

// emptyForm opens the flow's form, if it needs opening, and returns it.
func (d *draft) emptyForm(ctx context.Context) (appmap.LiveForm, error) {
	before := d.Page
	if d.flow.Opener != "" {
		if err := d.do(ctx, d.flow.Opener); err != nil {
			return appmap.LiveForm{}, err
		}
	}
	var best appmap.LiveForm
	for _, form := range appmap.Forms(d.Page) {
		if form.Kind == appmap.Sensitive && !appmap.Aside(form.Node) {
			return best, errors.New("its form is about passwords, settings, payments or the account")
		}
		primary := form.Primary()
		if form.Kind != appmap.Create && form.Kind != appmap.Other || primary == nil {
			continue
		}
		was := before.Find(primary.Ref)
		if (d.flow.Opener == "" || was == nil || !was.Shown()) && len(form.Fields) > len(best.Fields) {
			best = form
		}
	}
	if best.Node == nil {
		return best, errors.New("no empty form with a name or a title came up")
	}
	return best, nil
}

// again finds an element of an earlier snapshot in the current one.
func (d *draft) again(n *dom.Node) *dom.Node {
	if now := d.Page.Find(n.Ref); now != nil {
		return now
	}
	for _, now := range d.Page.Nodes {
		if now.Tag == n.Tag && now.Shown() && !now.Behind && now.Name() == n.Name() {
			return now
		}
	}
	return nil
}

// fillForm gives the form's primary field the name, and others what they need. It returns the values by field name.
func (d *draft) fillForm(ctx context.Context, form appmap.LiveForm, name string, how thoroughness) (map[string]string, error) {
	primary, optional, typed := form.Primary(), 0, map[string]string{}
	suggested := d.suggestValues(ctx, form, how)
	for _, was := range form.Fields {
		field := d.again(was)
		if field == nil || !field.Shown() || was != primary && (field.Value != "" || len(field.Entries) > 0) && field.Checked == dom.NotApplicable {
			continue
		}
		needed := field.Required || how == allFields || slices.ContainsFunc(field.Labels, func(label *dom.Node) bool { return strings.Contains(label.PlainText(), "*") })
		value := cmp.Or(suggested[field.Name()], sampleValue(field, d.Unique(), needed))
		var err error
		switch {
		case was == primary:
			if err = d.fill(ctx, field, name); err == nil && d.again(was) != nil && d.again(was).Value != name && field.Tag == "input" {
				err = errors.New("the form changes the name that is typed")
			}
		case needed && (field.Family == dom.Dated && !strings.Contains(strings.ToLower(field.Name()), "time") || field.Family == dom.Picker):
			err = d.use(ctx, `Pick date "2031-03-09" in %s`, field, match.Fill)
		case needed && (!field.Editable && field.Tag != "input" || field.Family == dom.Dropdown):
			err = d.chooseAny(ctx, field)
		case field.Required && field.Checked == dom.False:
			err = d.use(ctx, "Check %s", field, match.Toggle)
		case value != "" && (needed || how == someFields && optional < maxOptionalFields):
			if err = d.fill(ctx, field, value); !needed {
				optional++
			}
			typed[field.Name()] = value
		}
		if err != nil {
			return nil, err
		}
	}
	return typed, nil
}

// sampleValue returns something that a field is likely to take, or "" if a guess is not worth the risk.
func sampleValue(field *dom.Node, unique string, needed bool) string {
	name := strings.ToLower(field.Name() + " " + field.Attr("name"))
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(name, part) })
	}
	switch kind := field.InputType(); {
	case field.Checked != dom.NotApplicable || kind == "file" || kind == "range" || kind == "color" || field.Role == "combobox" || !field.Editable && kind == "":
		return ""
	case kind == "email" || has("email", "e-mail"):
		return unique + "@example.test"
	case kind == "url" || has("url", "website"):
		return "https://example.test/" + unique
	case kind == "number":
		if least, err := strconv.Atoi(field.Attr("min")); err == nil && least > 0 {
			return strconv.Itoa(least)
		}
		return "1"
	case field.Tag == "textarea" && has("description", "note", "body", "content", "comment", "text", "message", "detail"):
		return "Written by a test"
	case !needed || appmap.Searching.In(name):
		return ""
	case kind == "tel" || has("phone", "mobile"):
		return "2025550143"
	case kind == "datetime-local":
		return "2031-03-09T14:30"
	case kind == "time" || has("time"):
		return "14:30"
	case kind == "date" || has("date", "due", "birth"):
		return "2031-03-09"
	case has("price", "amount", "quantity", "count", "number", "age", "year", "zip", "post"):
		return "12"
	}
	return "x" + unique
}

// chooseAny picks the first real option of a select, a radio group or a dropdown that the page draws.
func (d *draft) chooseAny(ctx context.Context, field *dom.Node) error {
	var names []string
	for _, option := range field.Options {
		if option.Value != "" && !option.Disabled {
			names = append(names, option.Label)
		}
	}
	for _, radio := range field.Radios() {
		if names = append(names, radio.Name()); radio.Checked == dom.True {
			return nil
		}
	}
	wording := d.Describe(field, match.Choose)
	if len(names) == 0 && wording != "" && d.Step(ctx, "Click "+wording) == nil {
		for _, n := range d.Page.Nodes {
			if n.Role == "option" && n.Visible && n.Tag != "option" {
				names = append(names, n.Name())
			}
		}
		// Escape might close the whole form.
		_ = d.Step(ctx, "Click "+wording)
	}
	if i := slices.IndexFunc(names, func(name string) bool { return name != "" && !appmap.MadeByATest(name) }); i >= 0 && wording != "" {
		return d.do(ctx, "Choose "+d.quote(names[i])+" in "+wording)
	}
	return nil
}

func (d *draft) formOf(field *dom.Node) appmap.LiveForm {
	for _, form := range appmap.Forms(d.Page) {
		if slices.Contains(form.Fields, field) {
			return form
		}
	}
	return appmap.LiveForm{}
}

// send submits the form that holds a field, and confirms if the page asks.
func (d *draft) send(ctx context.Context, field *dom.Node) error {
	field = d.again(field)
	submit := d.formOf(field).Submit
	before := d.Page
	var err error
	switch {
	case field == nil:
		return errors.New("the form went away")
	case submit == nil:
		err = d.use(ctx, "Press Enter in %s", field, match.ReadField)
	case submit.Disabled:
		return errors.New("the form's button stays disabled")
	default:
		err = d.click(ctx, submit)
	}
	if err != nil || !d.Asks() && !opensQuestion(before, d.Page) {
		return err
	}
	return d.confirm(ctx, "")
}

// opensQuestion recognises a new modal that has no fields.
func opensQuestion(before, now *dom.Snapshot) bool {
	modal := now.Modal()
	return modal != nil && (before.Find(modal.Ref) == nil || !before.Find(modal.Ref).Visible) && len(appmap.Forms(now)) == 0
}
