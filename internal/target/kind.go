package target

import (
	"slices"

	"github.com/plainstep/plainstep/internal/lexicon"
)

// Kind is a sort of element as people name it: a heading of kinds.txt, or "instance" for any other noun.
type Kind string

// OneOf reports whether the kind is among these.
func (k Kind) OneOf(kinds ...Kind) bool { return slices.Contains(kinds, k) }

// IsUnit reports whether elements of the kind are known by any text in them.
func (k Kind) IsUnit() bool {
	return k.OneOf("row", "cell", "card", "item", "message", "tooltip", "instance", "dialog")
}

// IsRegion reports whether the kind is one of the large parts of a page.
func (k Kind) IsRegion() bool {
	return k.OneOf("header", "navigation", "sidebar", "footer", "main", "toolbar", "breadcrumb", "pagination")
}

// IsArea reports whether elements of the kind hold others.
func (k Kind) IsArea() bool {
	return k.IsRegion() || k.IsUnit() || k.OneOf("table", "list", "section", "form", "menu", "tabs", "column", "headerrow", "frame", "progress")
}

// isObject reports whether the kind's word after an action is what it acts on, as in "Add column".
func (k Kind) isObject() bool {
	return k.IsRegion() || k.OneOf("text", "table", "list", "section", "column", "image", "logo", "avatar", "badge", "thing")
}

// IsPicture reports whether elements of the kind show no words.
func (k Kind) IsPicture() bool { return k.OneOf("icon", "image", "logo", "avatar") }

// IsPressed reports whether elements of the kind are worked by a click.
func (k Kind) IsPressed() bool {
	return k.OneOf("button", "link", "icon", "menu", "switch", "dropdown", "tab", "thing", "option", "checkbox")
}

func (k Kind) takesValue() bool {
	return k.OneOf("field", "textarea", "dropdown", "checkbox", "switch", "radio", "slider")
}

// IsPlain reports whether the kind's word is hardly ever the end of a name, so that "Save button" needs no article.
func (k Kind) IsPlain() bool {
	return k.OneOf("button", "link", "field", "textarea", "checkbox", "switch", "radio", "dropdown", "tab", "menuitem", "icon", "heading", "columnheader", "column", "row", "section", "card", "dialog")
}

// mayLead reports whether the kind's word may stand before an unquoted name, as in "tab Reviews".
func (k Kind) mayLead() bool {
	return k.OneOf("button", "link", "field", "checkbox", "tab", "menuitem", "option", "heading", "pagination", "column", "radio", "radiogroup", "section", "icon")
}

// IsOverlay reports whether elements of the kind come and go over the page, so that one is closed by not being there.
func (k Kind) IsOverlay() bool { return k.OneOf("dialog", "tooltip", "message") }

// IsOwnWords reports whether the kind means an element's own words, and not what they stand for or stand over.
func (k Kind) IsOwnWords() bool {
	return k.OneOf("heading", "header", "columnheader", "text", "link", "button", "option", "menuitem", "badge")
}

func kindsOf(noun []token) (kinds []Kind) {
	if slices.ContainsFunc(noun, func(t token) bool { return t.quoted || t.literal }) {
		return nil
	}
	for _, kind := range lexicon.English().Kinds[lexicon.Key(textOf(noun))] {
		kinds = append(kinds, Kind(kind))
	}
	return kinds
}
