package dom

import (
	"cmp"
	"slices"
	"strings"
)

var tagRoles = map[string]string{
	"article": "article", "aside": "complementary", "button": "button", "details": "group", "dialog": "dialog",
	"fieldset": "group", "figure": "figure", "form": "form", "h1": "heading", "h2": "heading", "h3": "heading",
	"h4": "heading", "h5": "heading", "h6": "heading", "hr": "separator", "img": "img", "li": "listitem", "main": "main",
	"menu": "list", "meter": "meter", "nav": "navigation", "ol": "list", "output": "status", "p": "paragraph",
	"progress": "progressbar", "search": "search", "section": "region", "summary": "button", "table": "table",
	"tbody": "rowgroup", "td": "cell", "textarea": "textbox", "tfoot": "rowgroup", "thead": "rowgroup", "tr": "row", "ul": "list",
}

var inputRoles = map[string]string{
	"button": "button", "checkbox": "checkbox", "file": "button", "image": "button", "number": "spinbutton",
	"radio": "radio", "range": "slider", "reset": "button", "search": "searchbox", "submit": "button",
}

func (n *Node) role() string {
	if stated, _, _ := strings.Cut(strings.TrimSpace(n.Attr("role")), " "); stated != "" && stated != "none" && stated != "presentation" {
		return strings.ToLower(stated)
	}
	switch n.Tag {
	case "a", "area":
		if n.HasAttr("href") {
			return "link"
		}
	case "input":
		if role, ok := inputRoles[n.InputType()]; ok {
			return role
		}
		return "textbox"
	case "select":
		if n.isListBox() {
			return "listbox"
		}
		return "combobox"
	case "th":
		if n.Attr("scope") == "row" || (n.Parent.hasChild("td") && (n.Parent.Parent == nil || n.Parent.Parent.Tag != "thead")) {
			return "rowheader"
		}
		return "columnheader"
	case "header", "footer":
		return n.landmarkRole()
	}
	if n.flags&flagEditable != 0 {
		return "textbox"
	}
	return cmp.Or(tagRoles[n.Tag], n.componentRole())
}

// IsComponent reports whether the element is a custom one.
func (n *Node) IsComponent() bool { return strings.Contains(n.Tag, "-") }

// componentRole goes by a custom element's name, since it may state its role in a way that no script can read.
func (n *Node) componentRole() string {
	role := n.Tag[strings.LastIndexByte(n.Tag, '-')+1:]
	if !n.IsComponent() || !n.HasAttr("tabindex") || !slices.Contains([]string{"radio", "checkbox", "switch", "tab", "option"}, role) ||
		slices.ContainsFunc(n.Descendants(), func(d *Node) bool {
			return d.Tag == "input" || d.Tag == "button" || d.HasAttr("role") && d.Tag != "svg"
		}) {
		return ""
	}
	return role
}

func (n *Node) landmarkRole() string {
	inPart := n.Closest(func(a *Node) bool {
		return a.Tag == "article" || a.Tag == "aside" || a.Tag == "main" || a.Tag == "nav" || a.Tag == "section" || a.Role == "dialog"
	})
	switch {
	// The footer of a card or a column is not the page's, whatever its tag.
	case inPart != nil || n.Parent.Closest(func(a *Node) bool { return a.IsCard() }) != nil || n.Box.Width > 0 && n.Box.Width < n.page.Viewport.Width*0.4:
		return ""
	case n.Tag == "header":
		return "banner"
	}
	return "contentinfo"
}

func (n *Node) hasChild(tag string) bool {
	return n != nil && slices.ContainsFunc(n.Children, func(child *Node) bool { return child.Tag == tag })
}

func (n *Node) isListBox() bool { return n.HasAttr("multiple") || integer(n.Attr("size")) > 1 }

// Widget reports whether the element's tag or role makes it a control.
func (n *Node) Widget() bool {
	switch n.Role {
	case "button", "link", "checkbox", "radio", "switch", "textbox", "searchbox", "spinbutton", "slider", "combobox",
		"tab", "menuitem", "menuitemcheckbox", "menuitemradio", "option", "treeitem":
		return true
	}
	return n.Tag == "select" || n.Tag == "input" || n.Tag == "button" || n.Editable || n.StandsFor != nil
}

// Interactive reports whether a person would take the element for something to operate, by its role or by its looks.
func (n *Node) Interactive() bool {
	if n.Widget() {
		return true
	}
	if n.Control != nil || n.Tag == "body" || n.Tag == "html" {
		return false
	}
	if n.flags&flagPointer != 0 || n.HasAttr("onclick") || n.Attr("draggable") == "true" || n.HasAttr("aria-haspopup") {
		return true
	}
	return n.Attr("tabindex") == "0" && n.Role == "" && n.end-n.Index <= 12
}

// FormControl reports whether the element holds a value that a label would name.
func (n *Node) FormControl() bool {
	switch n.Role {
	case "checkbox", "radio", "switch", "textbox", "searchbox", "spinbutton", "slider", "combobox", "listbox", "radiogroup":
		return true
	}
	return n.Editable || n.Tag == "select" || n.InputType() == "file" || n.StandsFor != nil || n.Parts != nil || n.Family == Slider
}

var controlTypes = map[string]string{
	"alertdialog": "dialog", "button": "button", "cell": "cell", "checkbox": "checkbox", "columnheader": "cell",
	"combobox": "combobox", "dialog": "dialog", "grid": "table", "gridcell": "cell", "image": "image", "img": "image", "link": "link",
	"listbox": "select", "menu": "menu", "menubar": "menu", "menuitem": "button", "menuitemcheckbox": "checkbox",
	"menuitemradio": "button", "option": "button", "radio": "radio group", "radiogroup": "radio group", "row": "row",
	"rowheader": "cell", "searchbox": "field", "slider": "slider", "spinbutton": "field", "switch": "switch", "tab": "button",
	"table": "table", "tablist": "tabs", "textbox": "field", "tooltip": "tooltip", "treegrid": "table", "treeitem": "button",
}

// ControlType returns the element's type in narration. Plain text and headings are "label".
func (n *Node) ControlType() string {
	switch n.InputType() {
	case "file":
		return "file input"
	case "date", "datetime-local", "month", "week", "time":
		return "date picker"
	}
	switch {
	case n.Tag == "select":
		return "select"
	case n.Family == Editor:
		return "editor"
	case n.Tag == "textarea":
		return "text area"
	case n.Family == Dated || n.Family == Picker:
		return "date picker"
	case n.Family == Slider:
		return "slider"
	case n.Family == Rating && n.Role != "slider" || n.Family == Options && n.Role != "tablist":
		return "radio group"
	case n.StandsFor != nil:
		return "combobox"
	case n.customSelect():
		return "select"
	case n == n.page.modal:
		return "dialog"
	}
	if controlType, ok := controlTypes[n.Role]; ok {
		return controlType
	}
	switch {
	case len(n.Radios()) > 1:
		return "radio group"
	case n.Interactive():
		return "button"
	case n.Picture() && !n.HasText():
		return "image"
	}
	return "label"
}

// customSelect reports whether a button or a plain box is built to stand in for a select.
func (n *Node) customSelect() bool { return n.Family == Dropdown && !n.FormControl() }

// Radios returns the radio buttons of an element that holds one group of them and no other field.
func (n *Node) Radios() []*Node {
	var radios []*Node
	for _, inner := range n.Descendants() {
		switch {
		case !inner.Shown():
		case inner.Role == "radio" && (len(radios) == 0 || inner.Attr("name") == radios[0].Attr("name")):
			radios = append(radios, inner)
		case inner.FormControl() && n.Role != "radiogroup":
			return nil
		}
	}
	return radios
}
