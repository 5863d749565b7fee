package dom

import (
	"regexp"
	"slices"

	"github.com/plainstep/plainstep/internal/secret"
)

// derive works out all that follows from the recorded facts.
func (s *Snapshot) derive() {
	for _, r := range s.runs {
		if r.flags&runHidden == 0 {
			r.node.flags |= flagVisible
		}
	}
	for _, n := range s.Nodes {
		n.Role = n.role()
		n.readState()
	}
	// A box without a size of its own is seen through its content.
	for _, n := range slices.Backward(s.Nodes) {
		n.Visible = n.flags&flagVisible != 0
		if parent := n.Parent; n.Visible && parent != nil {
			if parent.flags&flagVisible == 0 && parent.Box.empty() || parent.Box == (Box{}) {
				parent.Box = boxOfChildren(parent)
			}
			parent.flags |= flagVisible
		}
	}
	for _, n := range s.Nodes {
		if id := n.Attr(":control"); id != "" {
			if n.Control = s.byRef[Ref{n.Ref.Frame, integer(id)}].labelled(); n.Control != nil {
				n.Control.Labels = append(n.Control.Labels, n)
			}
		}
	}
	s.readFigures()
	s.findDataRows()
	s.recognise(s)
	for _, n := range s.Nodes {
		n.Secret = n.Editable && n.isSecret()
	}
	s.markDrafts()
	s.findModal()
}

// labelled returns the control that a label means when it points at this element, which may be a box around it.
func (n *Node) labelled() *Node {
	if n == nil || n.Widget() || n.FormControl() || n.Role != "" {
		return n
	}
	if at := slices.IndexFunc(n.Descendants(), func(d *Node) bool { return d.FormControl() && d.Visible }); at >= 0 {
		return n.Descendants()[at]
	}
	return nil
}

func boxOfChildren(n *Node) Box {
	var box Box
	for _, child := range n.Children {
		if child.flags&flagVisible != 0 && !child.Box.empty() {
			box = box.Union(child.Box)
		}
	}
	return box
}

func (n *Node) readState() {
	has := func(f flag) bool { return n.flags&f != 0 }
	n.Inert, n.Focused, n.Invalid = has(flagInert), has(flagFocused), has(flagInvalid)
	n.Broken, n.Loading = has(flagBroken), has(flagLoading)
	n.Disabled = has(flagDisabled) || (n.Parent != nil && n.Parent.Disabled && n.Parent.Tag != "fieldset")
	if len(n.attrs) == 0 && n.Tag != "summary" {
		return
	}
	n.Disabled = n.Disabled || n.Attr("aria-disabled") == "true" || (n.HasAttr("disabled") && n.IsComponent())
	n.ReadOnly = has(flagReadOnly) || n.Attr("aria-readonly") == "true"
	n.Required = has(flagRequired) || n.Attr("aria-required") == "true"
	n.Editable = has(flagEditable) || n.Tag == "textarea"
	n.Value = n.Attr(":value")
	if !n.HasAttr(":value") {
		n.Value = n.Attr("aria-valuenow")
	}
	n.Checked, n.Selected, n.Expanded = stateOf(n.Attr("aria-checked")), stateOf(n.Attr("aria-selected")), stateOf(n.Attr("aria-expanded"))
	switch n.InputType() {
	case "checkbox", "radio":
		// Where the page draws the control, it draws what it states, and the hidden input may lag behind.
		if n.Checked == NotApplicable || !n.Box.empty() {
			n.Checked = StateFrom(has(flagChecked))
		}
		if has(flagMixed) && n.InputType() == "checkbox" {
			n.Checked = Mixed
		}
	case "", "button", "submit", "reset", "image", "file", "range", "color":
	default:
		n.Editable = true
	}
	if n.Checked == NotApplicable {
		n.Checked = stateOf(n.Attr("aria-pressed"))
	}
	if n.Checked == NotApplicable && (n.Role == "checkbox" || n.Role == "switch" || n.Role == "radio") {
		n.Checked = StateFrom(n.IsComponent() && n.isDrawnAsChecked())
	}
	if n.Selected == NotApplicable && n.IsComponent() && n.HasAttr("selected") && n.Attr("selected") != "false" {
		n.Selected = True
	}
	if current := n.Attr("aria-current"); n.Selected == NotApplicable && current != "" {
		n.Selected = StateFrom(current != "false")
	}
	if n.Tag == "details" {
		n.Expanded = StateFrom(n.HasAttr("open"))
	} else if n.Tag == "summary" && n.Parent != nil {
		n.Expanded = StateFrom(n.Parent.HasAttr("open"))
	}
}

// isDrawnAsChecked believes a component's attribute only where none of its like draws the state: it may be just the default.
func (n *Node) isDrawnAsChecked() bool {
	drawn := func(each *Node) bool {
		return each.Tag == n.Tag && slices.ContainsFunc(each.Children, func(d *Node) bool { return d.HasStateClass("checked", "selected") })
	}
	return drawn(n) || (n.HasAttr("checked") || n.HasAttr("selected")) && !slices.ContainsFunc(n.page.Nodes, drawn)
}

// StateFrom returns True or False.
func StateFrom(on bool) State {
	if on {
		return True
	}
	return False
}

func stateOf(attribute string) State {
	switch attribute {
	case "true":
		return True
	case "false":
		return False
	case "mixed":
		return Mixed
	}
	return NotApplicable
}

var secretAutocomplete = regexp.MustCompile(`password|one-time-code|cc-(number|csc|exp)`)

// Concealed says that a field shows dots for what it holds. Verdicts go by this, and never by what is called a secret.
func (n *Node) Concealed() bool { return n.InputType() == "password" || n.flags&flagMasked != 0 }

func (n *Node) isSecret() bool {
	if n.Concealed() || secretAutocomplete.MatchString(n.Attr("autocomplete")) {
		return true
	}
	for _, name := range []string{n.Attr("name"), n.Attr("id"), n.Attr("aria-label"), n.LabelText()} {
		if secret.IsAskedFor(name) {
			return true
		}
	}
	return false
}

// IsDialog reports whether the element is a dialog by its role, or is the open modal.
func (n *Node) IsDialog() bool {
	return n.Role == "dialog" || n.Role == "alertdialog" || n == n.page.modal
}

func (s *Snapshot) findModal() {
	for _, n := range s.Nodes {
		if !n.Visible || (n.flags&flagModal == 0 && n.Attr("aria-modal") != "true") {
			continue
		}
		// A veil with nothing to press is a sign of loading, and a frame's modal does not cover the page around it.
		if n.frame.owner != nil || (!n.IsDialog() && !slices.ContainsFunc(n.Descendants(), func(d *Node) bool { return d.Visible && d.Interactive() })) {
			continue
		}
		if s.modal == nil || n.flags&flagOnTop != 0 || s.modal.flags&flagOnTop == 0 {
			s.modal = n
		}
	}
	if s.modal == nil {
		return
	}
	panel := s.modal
	if panel.Role != "dialog" && panel.Role != "alertdialog" {
		for _, inner := range panel.Descendants() {
			if inner.Visible && inner.IsDialog() {
				s.modal = inner
				break
			}
		}
	}
	for _, n := range s.Nodes {
		raised := n == panel || (n.flags&flagOnTop != 0 && !n.Contains(panel))
		n.Behind = !raised && (n.Parent == nil || n.Parent.Behind)
	}
}
