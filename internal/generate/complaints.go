package generate

import (
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/dom"
)

// complaints is what a form says of the values that it has refused.
type complaints struct {
	// lines holds all of it, and shown the part that is text of the page.
	lines, shown []string
	byField      map[*dom.Node]string
}

// complaintsOf reads what has come up in and around a form since it was pristine.
func complaintsOf(form appmap.LiveForm, pristine *dom.Snapshot) complaints {
	c, old := complaints{byField: map[*dom.Node]string{}}, pristine.Text()
	for _, n := range form.Node.Page().Nodes {
		if text := n.OwnText(); n.Visible && appmap.HasWords(text) && isComplaint(n, form) && n.Page().Text().Count(text) > old.Count(text) {
			c.lines, c.shown = append(c.lines, text), append(c.shown, text)
			if field := fieldOf(n, form); field != nil {
				c.byField[field] += text + " "
			}
		}
	}
	for _, field := range form.Fields {
		message := field.ValidationMessage()
		if message == "" && (field.Attr("aria-invalid") == "true" || field.Invalid && len(c.shown) == 0) {
			message = field.Name() + " is invalid"
		}
		if message != "" && c.byField[field] == "" {
			c.lines, c.byField[field] = append(c.lines, message), message
		}
	}
	return c
}

func isComplaint(n *dom.Node, form appmap.LiveForm) bool {
	if n.Closest(func(outer *dom.Node) bool {
		return outer.Role == "button" || outer.Editable || outer.HasClassWord("success") && outer.IsNotice()
	}) != nil {
		return false
	}
	marked := n.Closest(func(outer *dom.Node) bool {
		return !outer.Contains(form.Fields[0]) && outer.HasStateClass("error", "errors", "errorlist", "errornote", "invalid", "danger", "negative")
	})
	near := form.Node.Contains(n) || n.Closest((*dom.Node).IsNotice) != nil
	return marked != nil && n.Href() == "" || near && n.Ink() == "red" || !appmap.Aside(n) && appmap.RecordOf(n) == nil && appmap.Complaining.In(n.OwnText())
}

// fieldOf returns the field that a complaint quotes, stands with or names, or nil.
func fieldOf(complaint *dom.Node, form appmap.LiveForm) *dom.Node {
	quoted := slices.DeleteFunc(slices.Clone(form.Fields), func(field *dom.Node) bool {
		return !appmap.MadeByATest(field.Value) || !complaint.Text().Contains(field.Value)
	})
	if len(quoted) == 1 {
		return quoted[0]
	}
	box := complaint.Closest(func(outer *dom.Node) bool { return slices.ContainsFunc(form.Fields, outer.Contains) })
	if box == nil {
		return nil
	}
	inside := slices.DeleteFunc(slices.Clone(form.Fields), func(field *dom.Node) bool { return !box.Contains(field) })
	if len(inside) == 1 {
		return inside[0]
	}
	if at := slices.IndexFunc(inside, func(field *dom.Node) bool { return namesField(complaint.OwnText(), field) }); at >= 0 {
		return inside[at]
	}
	// In a form with no box for each field, a complaint follows its field.
	for _, field := range slices.Backward(inside) {
		if field.Index < complaint.Index && complaint.Box.Distance(field.Box) < field.Box.Height {
			return field
		}
	}
	return nil
}

func namesField(text string, field *dom.Node) bool {
	name := strings.ToLower(strings.Trim(field.Name(), " :*"))
	return len(name) > 2 && dom.NewText(strings.ToLower(text)).Contains(name)
}

func (c complaints) mentions(word string) bool {
	return strings.Contains(strings.Join(c.lines, " "), word)
}

// isAbout reports whether a complaint that stands with no field asks for a sort of value that this one takes.
func (c complaints) isAbout(field *dom.Node) bool {
	sort := sortNamedIn(c.summary())
	return sort != nil && sort == sortOf(field)
}

func (c complaints) summary() string {
	if len(c.lines) == 0 {
		return "it was not sent, and says nothing"
	}
	lines := slices.Compact(slices.Clone(c.lines))
	return strings.Join(lines[:min(len(lines), 3)], " ")
}
