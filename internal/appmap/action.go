package appmap

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
)

// ActionKind says what using a control is likely to do.
type ActionKind string

// The kinds of action.
const (
	Link     ActionKind = "link"
	Button   ActionKind = "button"  // It may show something, or change something.
	Command  ActionKind = "command" // It says that it changes something.
	Collect  ActionKind = "collect" // It puts a thing into a basket or a list.
	Download ActionKind = "download"
	Send     ActionKind = "form"
	Choice   ActionKind = "field" // A checkbox or a dropdown that belongs to no form.
	Filter   ActionKind = "filter"
	Sort     ActionKind = "sort"
)

// Action is something that a person can do on a page.
type Action struct {
	Kind ActionKind `yaml:"kind" mask:"-"`
	Name string     `yaml:"name"`
	// Key is Alike for the controls that do the same to other data.
	Key string `yaml:"key"`
	// Result says what came of it in the crawl, or why it was left alone. It is empty if the crawl did not get to it.
	Result string `yaml:"result,omitempty"`
}

// LiveAction is an action in one snapshot.
type LiveAction struct {
	Action
	Node *dom.Node
	// Form is the form that it sends, or lies in.
	Form *LiveForm
	// Address is where a link leads.
	Address string
	// Creates says that its name promises a new record.
	Creates bool
}

// Actions returns all that a person can do on a page.
func Actions(page *dom.Snapshot) []LiveAction {
	type key struct{}
	return page.Memo(key{}, func() any { return readActions(page) }).([]LiveAction)
}

func readActions(page *dom.Snapshot) (actions []LiveAction) {
	forms, narrowing, here := Forms(page), filters(page), PathPattern(page.URL)
	add := func(kind ActionKind, n *dom.Node, key string) {
		actions = append(actions, LiveAction{Action: Action{Kind: kind, Name: n.Name(), Key: key}, Node: n, Form: FormOf(n)})
	}
	for i, form := range forms {
		if !Collecting.In(form.submitName()) {
			name := cmp.Or(form.Node.Title(), form.submitName(), form.Fields[0].Name())
			actions = append(actions, LiveAction{Action: Action{Kind: Send, Name: name, Key: form.key(page)}, Node: form.Fields[0], Form: &forms[i]})
		}
	}
	for _, n := range narrowing {
		if n.Href() != "" {
			add(Filter, n, keyOf("filter", Pattern(n.Href())))
		} else {
			add(Filter, n, keyOf("filter "+withoutData(cmp.Or(n.Attr("name"), n.Name())), here))
		}
	}
	for _, n := range SortControls(page) {
		add(Sort, n, keyOf("sort"+listKey(page), here))
	}
	for _, n := range Front(page).Descendants() {
		if isField(n) && FormOf(n) == nil && !n.Editable && !slices.Contains(narrowing, n) && n.Closest(isColumnHeader) == nil {
			add(Choice, n, keyOf(n.ControlType()+" "+nameWithoutRecord(n), placeOf(n)))
		}
	}
	for _, n := range Controls(Front(page)) {
		sends := slices.ContainsFunc(forms, func(f LiveForm) bool { return f.Submit == n && !Collecting.In(n.Name()) })
		if !sends && !n.IsDisabled() && !isField(n) && !slices.Contains(narrowing, n) && n.Closest(isColumnHeader) == nil && n.PartOf == nil && !isTool(n) {
			actions = append(actions, readControl(n, forms))
		}
	}
	joinFamilies(actions)
	return actions
}

// mostSections is how many links may differ only in their last part, and still lead to sections of an app.
const mostSections = 12

// joinFamilies gives one key to the links that are so many that they must lead to records.
func joinFamilies(actions []LiveAction) {
	families := map[string][]*LiveAction{}
	for i, a := range actions {
		if a.Kind == Link && !Aside(a.Node) {
			families[Family(a.Address)] = append(families[Family(a.Address)], &actions[i])
		}
	}
	for family, links := range families {
		keys := map[string]bool{}
		for _, link := range links {
			keys[link.Key] = true
		}
		for _, link := range links {
			if len(keys) > mostSections {
				link.Key = keyOf("", family)
			}
		}
	}
}

// LeadsToRecord reports whether a link is one of many that lead to pages of one template.
func (a LiveAction) LeadsToRecord() bool { return a.Key == keyOf("", Family(a.Address)) }

// listKey tells apart the lists that one address shows in turn.
func listKey(page *dom.Snapshot) (key string) {
	for _, column := range Columns(page) {
		key += " " + withoutData(column.PlainText())
	}
	return key
}

// isTool recognises the icons that format what is typed, by their role or because they stand in a row in a form.
func isTool(n *dom.Node) bool {
	// With no text to format, a toolbar holds the page's own actions.
	inToolbar := n.InToolbar() && (!n.HasLetters() || slices.ContainsFunc(Forms(n.Page()), LiveForm.hasTextArea))
	if n.Form() == nil || n.HasLetters() || RecordOf(n) != nil {
		return inToolbar
	}
	return inToolbar || len(slices.DeleteFunc(slices.Clone(n.Parent.Children), func(other *dom.Node) bool { return !other.Interactive() || other.HasLetters() })) > 3
}

func isOrder(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && (Deletes(parsed) || Commands(parsed))
}

// saysChange goes by a name's verb: "Edit this post" posts nothing.
func saysChange(name string, link bool) bool {
	said := strings.Fields(name)
	opening := strings.Join(said[:min(len(said), 2)], " ")
	if !link {
		// A button that says "Update" saves, and a link that does leads to a form.
		name = strings.Replace(name, "update", "", 1)
	}
	return Deleting.In(name) || Changing.In(opening) && !Editing.leads(name) && (!link || Changing.leads(name) || len(said) == 2 && !Changing.In(said[1]))
}

func readControl(n *dom.Node, forms []LiveForm) LiveAction {
	a := LiveAction{Action: Action{Kind: Button, Name: n.Name()}, Node: n, Address: destination(n), Creates: SaysCreate(n.Name())}
	for i, form := range forms {
		if form.Node.Contains(n) && form.Kind != Search && (form.Node.Tag == "form" || form.Node.IsDialog()) && RecordOf(n) == nil || form.Submit == n {
			a.Form = &forms[i]
		}
	}
	name, place := nameWithoutRecord(n), placeOf(n)
	address, _ := url.Parse(a.Address)
	// A long name is a title that happens to hold such a word.
	short := a.Address == "" || len(strings.Fields(name)) <= 3 || !n.HasLetters()
	switch {
	case Collecting.In(a.Name):
		a.Kind, place = Collect, ""
	case a.Address != "" && shelves.In(name) && !isOrder(a.Address) && Lasting(a.Address) && Aside(n):
		a.Kind, name, place = Link, "", Pattern(a.Address)
	case Exporting.In(name) && short && len(strings.Fields(name)) <= 5 && n.Expanded == dom.NotApplicable || n.HasAttr("download") || address != nil && IsDownload(address) && a.Address != "":
		a.Kind = Download
	case isOrder(a.Address) || !a.Creates && short && (a.Address == "" || !MadeByATest(a.Name) || !n.HasLetters()) && saysChange(name, a.Address != "") && n.Expanded == dom.NotApplicable || n.Submits() && !a.Creates && strings.EqualFold(n.Form().Attr("method"), "post"):
		a.Kind = Command
	case a.Address != "":
		a.Kind, name, place = Link, "", Pattern(a.Address)
		if RecordOf(n) != nil && !Aside(n) && !Editing.In(a.Name) && len(twinsOf(n)) == 0 {
			place = Family(a.Address)
		}
	case !a.Creates && n.Role != "tab":
		place = ""
	}
	a.Key = keyOf(name, place)
	return a
}

// destination returns the page that a control leads to. A link to a fragment, or to a record on the same page, is a button.
func destination(n *dom.Node) string {
	href, here := n.Href(), n.Page().URL
	if href != "" && SamePath(href, here) && opensRecord(n) && !isOrder(href) {
		return ""
	}
	if document, _, _ := strings.Cut(href, "#"); SamePath(href, here) && strings.HasPrefix(here, document) && !strings.Contains(href, "#/") && href != document {
		return ""
	}
	return href
}

// nameWithoutRecord is "delete" for both "Delete Fern" and "Delete Aloe".
func nameWithoutRecord(n *dom.Node) string {
	name := n.Name()
	if record := RecordOf(n); record != nil && record.Label != "" {
		name = strings.ReplaceAll(name, record.Label, "")
	}
	return withoutData(name)
}

// placeOf is empty for what surrounds every page.
func placeOf(n *dom.Node) string {
	if Aside(n) {
		return ""
	}
	return PathPattern(n.Page().URL)
}

// twinsOf returns the other controls of the page that have the same name, and lead elsewhere if they are links.
func twinsOf(n *dom.Node) []*dom.Node {
	type key struct{}
	page := n.Page()
	byName := page.Memo(key{}, func() any {
		byName := map[string][]*dom.Node{}
		for _, control := range Front(page).Descendants() {
			if control.Shown() && control.Interactive() {
				byName[control.Tag+control.Name()] = append(byName[control.Tag+control.Name()], control)
			}
		}
		return byName
	}).(map[string][]*dom.Node)
	return slices.DeleteFunc(slices.Clone(byName[n.Tag+n.Name()]), func(twin *dom.Node) bool {
		return twin.Contains(n) || n.Contains(twin) || twin.Href() != "" && twin.Href() == n.Href()
	})
}

// Some results of an action.
const (
	Reached    = "success"
	NothingNew = "nothing new"
	Asks       = "asks for confirmation"
	Rearranges = "changes the list"
	// Blocked is followed by the write that the action would have made.
	Blocked = "blocked "
)
