package appmap

import (
	"cmp"
	"net/url"
	"slices"

	"github.com/plainstep/plainstep/internal/dom"
)

// LiveForm is a form in one snapshot.
type LiveForm struct {
	Node   *dom.Node
	Kind   FormKind
	Fields []*dom.Node
	// Submit is nil when the form is sent with Enter.
	Submit *dom.Node
}

// Forms returns the forms that can be used on a page: form elements, dialogs with fields, and fields that stand alone.
func Forms(page *dom.Snapshot) (forms []LiveForm) {
	front := Front(page)
	for _, n := range front.Descendants() {
		picked := n.Family == dom.Dropdown || n.Family == dom.Picker
		if !n.FormControl() && !picked || !n.Shown() || n.Behind || n.Disabled || n.ReadOnly && !picked || n.Tag == "option" || n.PartOf != nil || n.Role == "radio" && n.Parent.Closest(isRadioGroup) != nil {
			continue
		}
		holder := holderOf(n, front)
		if i := slices.IndexFunc(forms, func(f LiveForm) bool { return f.Node == holder }); i >= 0 {
			forms[i].Fields = append(forms[i].Fields, n)
		} else {
			forms = append(forms, LiveForm{Node: holder, Fields: []*dom.Node{n}})
		}
	}
	forms = slices.DeleteFunc(forms, func(f LiveForm) bool { return !slices.ContainsFunc(f.Fields, TakesText) })
	for i := range forms {
		forms[i].Submit = submitOf(forms[i].Node)
		forms[i].Kind = forms[i].classify(page)
	}
	// A lone box in a side menu narrows the menu, not the page.
	return slices.DeleteFunc(forms, func(f LiveForm) bool {
		return f.Kind == Search && f.Node.Tag != "form" && Aside(f.Node) && f.Node.Closest(func(n *dom.Node) bool { return n.Role == "banner" || n.Box.Width > 600 && n.Box.Height < 150 }) == nil
	})
}

func isRadioGroup(n *dom.Node) bool { return n.FormControl() && len(n.Radios()) > 0 }

// holderOf returns what a field is sent with. A dialog's buttons often stand outside its form element.
func holderOf(field, front *dom.Node) *dom.Node {
	if front.IsDialog() {
		return front
	}
	if form := field.Closest(func(n *dom.Node) bool { return n.Tag == "form" }); form != nil && (hasSaveButton(form) || !slices.ContainsFunc(form.Descendants(), (*dom.Node).IsTable)) {
		return form
	}
	if isSearchField(field) {
		return field
	}
	holder := field.Closest(hasSaveButton)
	if holder == nil || Aside(holder) != Aside(field) || holder.Tag == "html" {
		return cmp.Or(field.Closest(func(n *dom.Node) bool { return n.Tag == "form" }), field)
	}
	return holder
}

func hasSaveButton(n *dom.Node) bool {
	return slices.ContainsFunc(n.Descendants(), func(inner *dom.Node) bool {
		return inner.Role == "button" && inner.Shown() && (Saving.In(inner.Name()) || SigningIn.In(inner.Name()) || inner.InputType() == "submit")
	})
}

// submitOf picks the button that sends a form: the plainest that says so, or else its only submit button.
func submitOf(holder *dom.Node) (best *dom.Node) {
	bestScore := 0
	for _, n := range holder.Descendants() {
		name := n.Name()
		if n.Role != "button" || !n.Shown() || n.Expanded != dom.NotApplicable || Declining.In(name) || Deleting.In(name) {
			continue
		}
		score := 0
		if n.InputType() == "submit" || n.Tag == "button" && n.Attr("type") == "submit" {
			score += 30
		} else if n.Tag == "button" && n.Attr("type") == "" && holder.Tag == "form" {
			score += 10
		}
		if Saving.In(name) {
			score += 40
		}
		if score > 0 {
			score += 9 - min(len(slices.Collect(dom.IdentifierWords(name))), 8)
		}
		// Of two that are equally good, the later one is the form's own.
		if score > 0 && score >= bestScore {
			best, bestScore = n, score
		}
	}
	return best
}

// TakesText reports whether a field takes free text, such as a name.
func TakesText(n *dom.Node) bool {
	return n.Editable && !n.ReadOnly && (n.Tag != "input" || slices.Contains([]string{"text", "search", "email", "password", "url", "tel"}, n.InputType()))
}

func isSearchField(n *dom.Node) bool {
	return n.Editable && (n.Role == "searchbox" || n.Attr("name") == "q" || Searching.In(n.Name(), n.Placeholder(), n.Attr("name"), n.Attr("id")))
}

func (f LiveForm) submitName() string {
	if f.Submit == nil {
		return ""
	}
	return f.Submit.Name()
}

func (f LiveForm) classify(page *dom.Snapshot) FormKind {
	texts := slices.DeleteFunc(slices.Clone(f.Fields), func(n *dom.Node) bool { return !TakesText(n) })
	secrets := slices.ContainsFunc(f.Fields, func(n *dom.Node) bool { return n.Secret || n.InputType() == "password" })
	primary := f.Primary()
	switch {
	case secrets && len(texts) <= 3 && SigningIn.In(f.submitName(), Heading(page), page.URL):
		return SignIn
	case !secrets && !slices.ContainsFunc(texts, func(n *dom.Node) bool { return !isSearchField(n) }) && (!Saving.In(f.submitName()) || len(texts) == 1 && words(f.submitName()) == "apply"):
		return Search
	case secrets || IsSensitive(page) || Private.In(f.submitName(), f.Node.Attr("action"), f.Node.Title()):
		return Sensitive
	case primary == nil:
		return Other
	case primary.Value != "":
		return Edit
	case Creating.In(f.submitName(), Heading(page), f.Node.Title(), page.URL, primary.Placeholder(), primary.Name(), primary.Attr("id"), primary.Attr("class")) || words(f.submitName()) == "save":
		return Create
	}
	return Other
}

// Primary returns the field by whose text a record will be known, or nil.
func (f LiveForm) Primary() (best *dom.Node) {
	bestScore := 0
	for _, n := range f.Fields {
		if !TakesText(n) || isSearchField(n) || n.Role == "combobox" || n.Tag == "input" && n.InputType() != "text" || slices.Contains([]string{"id", "slug"}, words(n.Name())) {
			continue
		}
		score := 1
		for points, holds := range map[int]bool{4: Naming.In(n.Name()), 2: n.Required, 1: n.Tag == "input"} {
			if holds {
				score += points
			}
		}
		if score > bestScore {
			best, bestScore = n, score
		}
	}
	return best
}

func (f LiveForm) summary(address string) Form {
	form := Form{Kind: f.Kind, Submit: f.submitName(), Name: cmp.Or(f.Node.AriaName(), f.Node.Title(), f.submitName(), f.Fields[0].Name())}
	if here, err := url.Parse(address); err == nil && f.Kind == Search {
		if there, err := here.Parse(f.Node.Attr("action")); err == nil && there.Path != here.Path {
			form.LeadsTo = there.Path
		}
	}
	for _, n := range f.Fields[:min(len(f.Fields), 40)] {
		form.Fields = append(form.Fields, Field{Name: n.Name(), Type: n.ControlType(), Required: n.Required})
	}
	return form
}

// SearchField returns the field that searches the page's own content, or nil.
func SearchField(page *dom.Snapshot) (field *dom.Node) {
	for _, form := range Forms(page) {
		if form.Kind == Search && (field == nil || Aside(field) && !Aside(form.Fields[0])) {
			field = form.Fields[slices.IndexFunc(form.Fields, TakesText)]
		}
	}
	return field
}

// AsksToSignIn reports whether the page is a sign-in form.
func AsksToSignIn(page *dom.Snapshot) bool {
	return slices.ContainsFunc(Forms(page), func(f LiveForm) bool { return f.Kind == SignIn })
}
