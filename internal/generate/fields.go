package generate

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/widget"
)

func purposeOf(field *dom.Node) match.Purpose {
	switch {
	case appmap.TakesFile(field):
		return match.Attach
	case field.Family == dom.Rating || field.Family == dom.Slider || field.InputType() == "range":
		return match.Set
	case field.Checked != dom.NotApplicable:
		return match.Toggle
	case field.Family == dom.Dropdown || !field.Editable && field.Tag != "input" && field.Family != dom.Dated && field.Family != dom.Picker:
		return match.Choose
	}
	return match.Fill
}

func isEmpty(field *dom.Node) bool {
	switch purposeOf(field) {
	case match.Attach:
		return field.Value == ""
	case match.Toggle:
		return field.Checked != dom.True && !slices.ContainsFunc(field.Page().Nodes, func(other *dom.Node) bool {
			return other.Checked == dom.True && other.Role == "radio" && other.Attr("name") != "" && other.Attr("name") == field.Attr("name")
		})
	case match.Choose:
		return !slices.ContainsFunc(widget.Chosen(field).Labels, func(label string) bool { return !widget.IsPrompt(label) && appmap.HasWords(label) }) || field.Tag == "select" && field.Value == ""
	default:
		return strings.TrimSpace(field.Held()) == "" || field.Family == dom.Rating && field.Value == "0"
	}
}

// setting returns the step that gives a field a value. The value is ready to stand in quotes.
func setting(field *dom.Node, value, wording string) string {
	switch purpose := purposeOf(field); {
	case purpose == match.Attach:
		return `Attach a made-up file named "` + value + `" to ` + wording
	case purpose == match.Set:
		return "Set " + wording + " to " + value
	case purpose == match.Toggle:
		return map[bool]string{true: "Uncheck ", false: "Check "}[value == ""] + wording
	case purpose == match.Choose:
		return `Choose "` + value + `" in ` + wording
	case value == "":
		return "Clear " + wording
	case isDate(value) && (field.Family == dom.Dated || field.Family == dom.Picker):
		return `Pick date "` + value + `" in ` + wording
	}
	return `Type "` + value + `" into ` + wording
}

// options returns what else can be chosen in a field, ready to stand in quotes. The draft's own records come first,
// and those that other tests have left are no choice.
func (d *draft) options(ctx context.Context, field *dom.Node) (values []string) {
	var labels []string
	for _, option := range cmp.Or(field.StandsFor, field).Options {
		if option.Value != "" && !option.Disabled && !option.Selected {
			labels = append(labels, option.Label)
		}
	}
	for _, radio := range field.Radios() {
		if radio.Checked != dom.True && !radio.Disabled {
			labels = append(labels, radio.Name())
		}
	}
	if len(labels) == 0 && field.Tag != "select" {
		before, chosen := d.Page, widget.Chosen(field).Labels
		d.aside(func() {
			wording, err := d.wording(field, match.Choose)
			if err != nil || d.do(ctx, "Open "+wording) != nil {
				return
			}
			for _, n := range d.Page.Nodes {
				if n.IsOption() && n.Tag != "option" && n.NewSince(before) && !n.IsDisabled() && !slices.Contains(chosen, n.Name()) {
					labels = append(labels, n.Name())
				}
			}
			// Escape might close the whole form.
			_ = d.do(ctx, "Collapse "+wording)
		})
	}
	for _, label := range labels {
		switch value := d.bare(label); {
		case !appmap.HasWords(label) || widget.IsPrompt(label) || dom.SoundsEmpty(label) || appmap.SaysCreate(label) || appmap.Deleting.In(label) || appmap.MadeByATest(value):
		case strings.Contains(value, "${unique}"):
			values = slices.Insert(values, 0, value)
		default:
			values = append(values, value)
		}
	}
	return values
}

// namesakes reports whether a field is one of a series, such as a list of addresses to share something with.
func namesakes(form appmap.LiveForm, field *dom.Node) bool {
	return slices.ContainsFunc(form.Fields, func(other *dom.Node) bool { return other.Ref != field.Ref && other.Name() == field.Name() })
}

// sameForm finds a form again, though it may have been drawn anew.
func sameForm(page *dom.Snapshot, was appmap.LiveForm) *appmap.LiveForm {
	ids, forms := fieldIDs(was), appmap.Forms(page)
	// The form that edits a record may be the twin of the one that makes them.
	if at := slices.IndexFunc(forms, func(form appmap.LiveForm) bool { return form.Node.Ref == was.Node.Ref }); at > 0 {
		forms = slices.Concat(forms[at:], forms[:at])
	}
	for _, form := range forms {
		shared := len(slices.DeleteFunc(fieldIDs(form), func(id string) bool { return !slices.Contains(ids, id) }))
		if 2*shared > len(ids) && (form.Kind == appmap.Search) == (was.Kind == appmap.Search) {
			return &form
		}
	}
	return nil
}

// buttonOf returns what is left of a form that has swapped its file field for a list of the files, or nil.
func buttonOf(page *dom.Snapshot, was appmap.LiveForm) *appmap.LiveForm {
	if !slices.ContainsFunc(was.Fields, appmap.TakesFile) {
		return nil
	}
	left := &appmap.LiveForm{Node: appmap.Front(page), Kind: was.Kind}
	if was.Submit != nil {
		left.Submit = page.Successor(was.Submit)
	}
	for _, n := range appmap.Controls(left.Node) {
		if left.Submit == nil && n.Role == "button" && !n.Disabled && appmap.Saving.In(n.Name()) && cmp.Or(page.Successor(was.Node), page.Modal()).Contains(n) {
			left.Submit = n
		}
	}
	return left
}

func fieldIDs(form appmap.LiveForm) (ids []string) {
	for _, n := range form.Fields {
		id := cmp.Or(n.Attr("name"), n.Name())
		// An editor with no label goes by its text.
		if n.Family == dom.Editor && n.LabelText()+n.AriaName()+n.Attr("name") == "" {
			id = "editor"
		}
		for slices.Contains(ids, id) {
			id += "+"
		}
		ids = append(ids, id)
	}
	return ids
}
