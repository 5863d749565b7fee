package record

import (
	"cmp"
	"slices"

	"github.com/plainstep/plainstep/internal/dom"
)

// controlAt returns the field or widget that an element is a part of, or nil.
func controlAt(n *dom.Node) *dom.Node {
	for outer := n; outer != nil && !outer.IsDialog(); outer = outer.Parent {
		switch {
		case outer.PartOf != nil:
			return outer.PartOf
		case outer.Family != dom.NoFamily && outer.Family != dom.Options:
			return outer
		case outer.Control != nil:
			return cmp.Or(outer.Control.PartOf, outer.Control)
		case outer.IsOption() || outer.Role == "link":
			return nil
		case outer.FormControl() && outer.Role != "listbox" && outer.Role != "radiogroup" || outer.Tag == "select":
			return outer
		}
		for _, field := range widgetsOf(n.Page()) {
			if outer == field.FieldBox || outer == field.Handle {
				return cmp.Or(field.PartOf, field)
			}
		}
	}
	return nil
}

// widgetsOf returns the controls that are worked through another element.
func widgetsOf(page *dom.Snapshot) []*dom.Node {
	type key struct{}
	return page.Memo(key{}, func() any {
		return slices.DeleteFunc(slices.Clone(page.Nodes), func(n *dom.Node) bool {
			return n.FieldBox == nil && n.Handle == nil || n.Tag == "select" && n.Handle != nil && n.Handle.StandsFor == n || n.Family == dom.Options
		})
	}).([]*dom.Node)
}

// isPartOf reports whether an element belongs to a control itself, and not to a list that lies in its box.
func isPartOf(n, control *dom.Node) bool {
	own := controlAt(n)
	if own == nil || own.Ref != control.Ref && (!isSlider(own) || own.FieldBox == nil || control.FieldBox == nil || own.FieldBox.Ref != control.FieldBox.Ref) {
		return false
	}
	return n.Editable || isSlider(own) || cmp.Or(own.FieldBox, own).Box.Distance(n.Box) == 0 || n.Closest(func(outer *dom.Node) bool { return outer.Control != nil }) != nil
}

// popupAround returns the outermost box that floats with an element and without a control, or else the element.
func popupAround(n, control *dom.Node) *dom.Node {
	popup, field := n, n.Page().Find(control.Ref)
	for outer := n; outer != nil && !outer.Contains(field); outer = outer.Parent {
		if outer.Floating() {
			popup = outer
		}
	}
	return popup
}

func isToggle(n *dom.Node) bool { return n.Checked != dom.NotApplicable && n.Family == dom.NoFamily }

func isSlider(n *dom.Node) bool {
	return n.Family == dom.Slider || n.Family == dom.Rating || n.Role == "slider"
}
