package appmap

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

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
func Forms(page *dom.Snapshot) []LiveForm {
	type key struct{}
	return page.Memo(key{}, func() any { return readForms(page) }).([]LiveForm)
}

// FormOf returns the form that a field belongs to, or nil.
func FormOf(field *dom.Node) *LiveForm {
	forms := Forms(field.Page())
	if at := slices.IndexFunc(forms, func(f LiveForm) bool { return slices.Contains(f.Fields, field) }); at >= 0 {
		return &forms[at]
	}
	return nil
}

// isField reports whether an element is a whole field that a person can change.
func isField(n *dom.Node) bool {
	picked := n.Family == dom.Dropdown || n.Family == dom.Picker
	// A file input is often hidden behind its label.
	shown := n.Shown() || n.InputType() == "file" && n.Parent.Shown() && n.Parent.Tag != "body"
	return (n.FormControl() || picked || TakesFile(n)) && shown && !n.Behind && !n.Disabled && (picked || !n.ReadOnly) && n.Tag != "option" && n.PartOf == nil && !n.InToolbar() &&
		(n.Role != "radio" || n.Parent.Closest(isRadioGroup) == nil)
}

func readForms(page *dom.Snapshot) (forms []LiveForm) {
	front := Front(page)
	for _, n := range front.Descendants() {
		// The box of a row selects it, or stands for itself.
		if !isField(n) || n.Role == "checkbox" && RecordOf(n) != nil {
			continue
		}
		holder := holderOf(n, front)
		if i := slices.IndexFunc(forms, func(f LiveForm) bool { return f.Node == holder }); i >= 0 {
			forms[i].Fields = append(forms[i].Fields, n)
		} else {
			forms = append(forms, LiveForm{Node: holder, Fields: []*dom.Node{n}})
		}
	}
	for i := range forms {
		forms[i].Submit = submitOf(forms[i].Node)
		forms[i].Kind = forms[i].classify(page)
	}
	searches := len(slices.DeleteFunc(slices.Clone(forms), func(f LiveForm) bool { return f.Kind != Search }))
	return slices.DeleteFunc(forms, func(f LiveForm) bool {
		// Choices with no button to save them each stand alone.
		typed := slices.ContainsFunc(f.Fields, func(n *dom.Node) bool {
			return n.Editable && n.Family != dom.Dropdown || TakesFile(n) || isSearchField(n)
		})
		if !typed && !f.sendsChoices() {
			return true
		}
		// A box in a side menu narrows the menu, unless it is the page's one search.
		return f.Kind == Search && (searches > 1 || !strings.HasPrefix(words(f.Node.Name()), "search")) && f.Node.Tag != "form" && Aside(f.Node) && f.Node.Closest(func(n *dom.Node) bool { return n.Role == "banner" || n.Box.Width > 600 && n.Box.Height < 150 }) == nil
	})
}

// sendsChoices tells a form that saves what is chosen in it from one that wraps a list, or narrows it.
func (f LiveForm) sendsChoices() bool {
	if f.Submit == nil || f.Kind == Search || f.Node.Tag != "form" && !f.Node.IsDialog() {
		return false
	}
	return Saving.In(f.Submit.Name()) || strings.EqualFold(f.Node.Attr("method"), "post") && !slices.ContainsFunc(f.Node.Descendants(), (*dom.Node).IsTable)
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

// tallestLooseForm bounds, in pixels, a box that is a form only by the button in it.
const tallestLooseForm = 600

// submitOf picks the button that sends a form: the plainest that says so, or else its only submit button.
func submitOf(holder *dom.Node) (best *dom.Node) {
	bestScore := 0
	for _, n := range holder.Descendants() {
		name := n.Name()
		if n.Role != "button" || !n.Shown() || n.Expanded != dom.NotApplicable || n.InToolbar() || Declining.In(name) || Deleting.In(name) {
			continue
		}
		score := 0
		if n.InputType() == "submit" || n.Tag == "button" && n.Attr("type") == "submit" {
			score += 30
		} else if n.Submits() {
			score += 10
		}
		if n.HasAttr("aria-haspopup") || SaysCreate(name) && score == 0 && holder.Tag != "form" && !holder.IsDialog() && holder.Box.Height > tallestLooseForm {
			continue // It makes something else.
		}
		if Saving.In(name) {
			score += 40
		}
		// "Add a tag" and "Upload" fill a part of the form in.
		if Finishing.In(name) || n.HasClassWord("primary", "default", "success") && score > 0 {
			score += 12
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

var dropZone = vocabulary(`drop (your |a )?files?|drag (and |n )?drop|click (here )?to upload|^(choose|select|browse) (a )?files?$`)

// TakesFile reports whether an element is a file input, or a button that says that it stands for one.
func TakesFile(n *dom.Node) bool {
	return n.InputType() == "file" || (n.Role == "button" || n.Role == "link") && n.Href() == "" && dropZone.In(n.PlainText())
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
	secrets := slices.ContainsFunc(f.Fields, func(n *dom.Node) bool { return n.InputType() == "password" || n.Secret && n.Value == "" }) && !f.mayLockItsText()
	submit, place := f.submitName(), path.Base(strings.TrimSuffix(PathPattern(page.URL), "/"))
	searches := len(texts) > 0 && !slices.ContainsFunc(texts, func(n *dom.Node) bool { return !isSearchField(n) }) && (!Saving.In(submit) || words(submit) == "apply" || words(submit) == "submit" && len(f.Fields) == 1)
	onlyIdentity := len(texts) == 1 && identity.In(texts[0].Name(), texts[0].InputType())
	primary := f.Primary()
	switch {
	case secrets && len(texts) <= 3 && SigningIn.In(submit, Heading(page), page.URL):
		return SignIn
	case !secrets && (searches || Searching.In(submit) || strings.EqualFold(f.Node.Attr("method"), "get") && !Saving.In(submit)):
		return Search
	case secrets || onlyIdentity || f.Pays() && !f.notesPayment() || IsSensitive(page) || Private.In(submit, f.Node.Attr("action"), f.Node.Title()):
		return Sensitive
	case Editing.In(submit, place) || (Editing.leads(Heading(page)) || Editing.leads(f.Node.Title()) || Editing.leads(path.Base(f.Node.Attr("action")))) && !Creating.In(submit):
		return Edit
	case SaysCreate(Heading(page)) && !Aside(f.Node) || Creating.In(place) && !Aside(f.Node) || SaysCreate(f.Node.Title()):
		return Create
	case primary != nil && primary.Value != "" || primary == nil && len(texts) > 0 && texts[0].Value != "":
		return Edit
	case Creating.In(submit, f.Node.Attr("action")) || remarking.In(submit) || primary != nil && (Creating.In(primary.Placeholder(), primary.Name(), primary.Attr("id"), primary.Attr("class")) || remarking.In(primary.Name(), primary.Placeholder())):
		return Create
	case primary != nil && primary.Role != "combobox" && (f.Submit != nil || !Aside(f.Node) && f.Node.Tag == "form") && Lasting(page.URL) && startsRecord(primary) && !slices.ContainsFunc(texts, (*dom.Node).Editing):
		return Create
	}
	return Other
}

// tallestRemark bounds, in pixels, a text area that is only a part of something.
const tallestRemark = 200

// startsRecord reports whether an empty field is for a new record: it names one, stands by a list, or is a whole document.
func startsRecord(field *dom.Node) bool {
	return field.Tag == "input" && Naming.In(field.Name()) || len(Records(field.Page())) > 0 || field.Box.Height > tallestRemark
}

// mayLockItsText recognises a form for a text that a password can protect, if one is given.
func (f LiveForm) mayLockItsText() bool {
	secrets, texts := 0, 0
	for _, n := range f.Fields {
		switch {
		case n.Secret && n.Required, identity.In(n.Name(), n.InputType()):
			return false
		case n.Secret:
			secrets++
		case TakesText(n) && n.Tag != "input":
			texts++
		}
	}
	return secrets == 1 && texts > 0
}

// notesPayment recognises the form of a record, such as an expense, that only says how something was paid.
func (f LiveForm) notesPayment() bool {
	title := cmp.Or(f.Node.Title(), Heading(f.Node.Page()))
	return (SaysCreate(title) || Editing.leads(title)) && !Paying.In(f.submitName(), title) && f.Primary() != nil &&
		!slices.ContainsFunc(f.Fields, func(n *dom.Node) bool { return TakesText(n) && asksToPay(n) })
}

func asksToPay(field *dom.Node) bool {
	return strings.HasPrefix(field.Attr("autocomplete"), "cc-") || Paying.In(field.Name())
}

var sending = vocabulary(`send|publish|post|submit|start|save|create`)

var remarking = vocabulary(`comments?|reply|answer|post|publish|send|message`)

// Pays reports whether the form asks for the means to pay, or says that it will use them.
func (f LiveForm) Pays() bool {
	return slices.ContainsFunc(f.Fields, asksToPay) || Paying.In(f.submitName())
}

var uploading = vocabulary(`upload|attach|attachments?`)

// Uploads reports whether the form's button says that it is for a file, whatever else it takes.
func (f LiveForm) Uploads() bool { return uploading.In(f.submitName()) }

func (f LiveForm) hasTextArea() bool {
	return slices.ContainsFunc(f.Fields, func(n *dom.Node) bool { return n.Editable && n.Tag != "input" })
}

// IsDocument reports whether the form is mainly one long text.
func (f LiveForm) IsDocument() bool {
	return f.Primary() != nil && f.Primary().Tag != "input" && cmp.Or(f.Primary().FieldBox, f.Primary()).Box.Height > tallestRemark
}

// Primary returns the field by whose text a record will be known, or nil.
func (f LiveForm) Primary() (best *dom.Node) {
	bestScore := 0
	for _, n := range f.Fields {
		if !TakesText(n) || n.Role == "searchbox" || n.Family == dom.Dropdown || n.Family == dom.Dated || n.Tag == "input" && n.InputType() != "text" || notAName.In(n.Name()) {
			continue
		}
		score := 1
		for points, holds := range map[int]bool{8: n.Role != "combobox" && !isSearchField(n), 4: Naming.In(n.Name()), 2: n.Required, 1: n.Tag == "input"} {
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

var notAName = vocabulary(`^id|^slug|url|e ?mail|website|date|time|colou?r|amount|price|tags|phone`)

// key is the same wherever the form stands, and whatever it holds.
func (f LiveForm) key(page *dom.Snapshot) string {
	if f.Kind == Search {
		if results := f.leadsTo(page); results != "" || Aside(f.Node) {
			return keyOf("search", PathPattern(results))
		}
		return keyOf("search"+listKey(page), PathPattern(page.URL))
	}
	names := []string{withoutData(f.submitName())}
	for _, n := range f.Fields {
		// The name of a choice may be its value, and choices come and go with the data.
		if n.Editable && n.Family != dom.Dropdown || TakesFile(n) {
			names = append(names, withoutData(cmp.Or(n.Attr("name"), n.Name())))
		}
	}
	return keyOf(strings.Join(names, ", "), placeOf(f.Node))
}

// leadsTo returns the address at which a search shows its results, if that is not the page's own.
func (f LiveForm) leadsTo(page *dom.Snapshot) string {
	base, err := url.Parse(page.URL)
	if err != nil {
		return ""
	}
	if results, err := base.Parse(f.Node.Attr("action")); err == nil && results.Path != base.Path {
		return results.Path
	}
	return ""
}

// Summary returns what is stored of the form.
func (f LiveForm) Summary() Form {
	page, primary := f.Node.Page(), f.Primary()
	form := Form{Name: f.Node.Title(), Kind: f.Kind, Submit: f.submitName(), Key: f.key(page), Nameless: primary == nil || primary.Tag != "input"}
	form.Nameless = form.Nameless || slices.ContainsFunc(f.Fields, TakesFile) && !Naming.In(primary.Name())
	form.Previews = f.Preview() != nil
	verbs := []string{strings.ToLower(append(strings.Fields(form.Submit), "")[0])}
	for _, n := range f.Node.Descendants() {
		name := n.Name()
		if verb := strings.ToLower(append(strings.Fields(name), "")[0]); n.Submits() && n.Shown() && Steady(name) && !slices.Contains(verbs, verb) && sending.leads(name) && !Private.In(name) {
			form.Others, verbs = append(form.Others, name), append(verbs, verb)
		}
	}
	if f.Kind == Search {
		form.LeadsTo = f.leadsTo(page)
	}
	for _, n := range f.Fields {
		form.Fields = append(form.Fields, Field{Name: n.Name(), Type: n.ControlType(), Required: n.Required})
	}
	return form
}

var previewing = vocabulary(`^(show )?preview`)

// Preview returns the control that shows how the form's text will look, or nil.
func (f LiveForm) Preview() *dom.Node {
	controls := Controls(f.Node)
	if at := slices.IndexFunc(controls, func(n *dom.Node) bool { return previewing.In(n.Name()) }); at >= 0 {
		return controls[at]
	}
	return nil
}

// SearchField returns the field that searches the page's own content, or else the site. It is nil if there is none.
func SearchField(page *dom.Snapshot) (field *dom.Node) {
	for _, form := range Forms(page) {
		if box := form.SearchBox(); box != nil && (field == nil || Aside(field) && !Aside(box)) {
			field = box
		}
	}
	return field
}

// SearchBox returns the field of a search form that takes the words, or nil.
func (f LiveForm) SearchBox() *dom.Node {
	for _, fits := range []func(*dom.Node) bool{isSearchField, TakesText} {
		if at := slices.IndexFunc(f.Fields, fits); f.Kind == Search && at >= 0 {
			return f.Fields[at]
		}
	}
	return nil
}

// AsksToSignIn reports whether the page is a sign-in form.
func AsksToSignIn(page *dom.Snapshot) bool {
	return slices.ContainsFunc(Forms(page), func(f LiveForm) bool { return f.Kind == SignIn })
}
