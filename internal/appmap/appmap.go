// Package appmap reads an app as a graph: its states, the actions that each offers, and what of it is a test's own. It
// reads snapshots, and needs no browser.
package appmap

import (
	"slices"
	"time"
)

// Page is one state of the app that differs in kind from the others: a page, or a dialog, tab or menu on one.
// All its text is from the page, and is data.
type Page struct {
	ID         string    `yaml:"id" mask:"-"`
	URL        string    `yaml:"url"`
	Title      string    `yaml:"title"`
	CapturedAt time.Time `yaml:"capturedAt"`

	// Name is what a person would call it.
	Name string `yaml:"name"`
	// Template is the same for pages that differ only in their data.
	Template string `yaml:"template" mask:"-"`
	Depth    int    `yaml:"depth,omitempty"`
	// Route holds the steps that lead here, the first of which is a navigation.
	Route []string `yaml:"route"`
	// From is the page on which the step Via led here, and Label the name of the control that it used.
	From  string `yaml:"from,omitempty" mask:"-"`
	Via   string `yaml:"via,omitempty"`
	Label string `yaml:"label,omitempty"`
	// Key is that of the control's action.
	Key string `yaml:"key,omitempty"`
	// Overlay says that it has no address of its own.
	Overlay bool `yaml:"overlay,omitempty"`
	// Landmark is a text that shows here, and did not on the page before.
	Landmark string `yaml:"landmark,omitempty"`
	// Sensitive marks a page about passwords, settings, payments or the account.
	Sensitive bool `yaml:"sensitive,omitempty"`

	Forms []Form `yaml:"forms,omitempty"`
	List  *List  `yaml:"list,omitempty"`
	// Creators holds the controls that say they make a new record.
	Creators []Creator `yaml:"creators,omitempty"`
	// Filters holds the controls that were seen to change which records are listed, or their order.
	Filters []Trial `yaml:"filters,omitempty"`
	// IDs holds those of its address and its links that no earlier page had.
	IDs []string `yaml:"ids,omitempty,flow"`
	// Actions holds the kinds of action that no earlier page had.
	Actions []Action `yaml:"actions,omitempty"`
}

// FormKind says what a form is for.
type FormKind string

// The kinds of form.
const (
	SignIn    FormKind = "sign-in"
	Search    FormKind = "search"
	Create    FormKind = "create"
	Edit      FormKind = "edit"
	Sensitive FormKind = "sensitive" // It is about passwords, settings, payments or the account, and is never sent.
	Other     FormKind = "other"
)

// Form is a group of fields that are sent together.
type Form struct {
	Name   string   `yaml:"name"`
	Kind   FormKind `yaml:"kind"`
	Fields []Field  `yaml:"fields"`
	Submit string   `yaml:"submit,omitempty"`
	// Others holds its further buttons that send it to another end, as "Send" does beside "Save as draft".
	Others []string `yaml:"others,omitempty,flow"`
	// Key is that of the action that sends it.
	Key string `yaml:"key,omitempty"`
	// Nameless says that it adds a text or a file to something else, as a comment box does.
	Nameless bool `yaml:"nameless,omitempty"`
	// Previews says that it can show its text before that is saved.
	Previews bool `yaml:"previews,omitempty"`
	// LeadsTo is the path at which a search shows its results, if that is not the page's own.
	LeadsTo string `yaml:"leadsTo,omitempty"`
}

// Field is one field of a form.
type Field struct {
	Name     string `yaml:"name"`
	Type     string `yaml:"type" mask:"-"`
	Required bool   `yaml:"required,omitempty"`
}

// List is a page's main table or list of records.
type List struct {
	Columns []string `yaml:"columns,omitempty,flow"`
	Records int      `yaml:"records"`
	// Labels holds the names of its first records.
	Labels []string `yaml:"labels,omitempty,flow"`
	// Filters counts the links and dropdowns that may narrow it.
	Filters  int  `yaml:"filters,omitempty"`
	Sortable bool `yaml:"sortable,omitempty"`
}

// Creator is a control that opens a form for a new record.
type Creator struct {
	// Noun is what it makes, such as "book".
	Noun string `yaml:"noun"`
	// Step uses it.
	Step string `yaml:"step,omitempty"`
	// Key is that of its action.
	Key string `yaml:"key"`
	// Aside says that it stands in the navigation.
	Aside bool `yaml:"aside,omitempty"`
}

// Trial is a control that the crawl has used.
type Trial struct {
	Label string `yaml:"label"`
	Step  string `yaml:"step"`
	// Key is that of its action.
	Key string `yaml:"key"`
}

// Problem is something wrong that was met on the way.
type Problem struct {
	Kind    string `yaml:"kind" mask:"-"`
	Page    string `yaml:"page"`
	Message string `yaml:"message"`
}

// Pages is the pages of one crawl.
type Pages []*Page

// Find returns the first page that fits, or nil.
func (pages Pages) Find(fits func(*Page) bool) *Page {
	if at := slices.IndexFunc(pages, fits); at >= 0 {
		return pages[at]
	}
	return nil
}

// ByID returns the page with an id, or nil.
func (pages Pages) ByID(id string) *Page { return pages.Find(func(p *Page) bool { return p.ID == id }) }

// Beneath returns the page on which a dialog, tab or menu is open, or the page itself.
func (pages Pages) Beneath(page *Page) *Page {
	for page.Overlay && pages.ByID(page.From) != nil {
		page = pages.ByID(page.From)
	}
	return page
}

// At returns the page that an address leads to, however it is filtered, or nil.
func (pages Pages) At(address string) *Page {
	return pages.Find(func(p *Page) bool { return !p.Overlay && SameRecord(p.URL, address) })
}
