package dom

import "cmp"

// Form returns the form that the element lies in, or nil.
func (n *Node) Form() *Node {
	return n.Closest(func(a *Node) bool { return a.Tag == "form" })
}

// Submits reports whether pressing the element sends the form that it lies in.
func (n *Node) Submits() bool {
	return (n.InputType() == "submit" || n.Tag == "button" && cmp.Or(n.Attr("type"), "submit") == "submit") && !n.HasAttr("form") && n.Form() != nil
}
