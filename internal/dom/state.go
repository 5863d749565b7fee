package dom

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// The states here are those that a person sees. NotApplicable says that the element does not show the state at all.

// tightly returns the element, and the boxes around it that hold nothing else.
func (n *Node) tightly() []*Node {
	const mostWrappers = 2
	family := []*Node{n}
	for up := n.Parent; up != nil && len(family) <= mostWrappers && up.Tag != "body" && up.endRun-up.firstRun == n.endRun-n.firstRun && len(up.Children) <= 2; up = up.Parent {
		if slices.ContainsFunc(up.Children, func(child *Node) bool { return !child.Contains(n) && child.Widget() && child.Shown() }) {
			break
		}
		family = append(family, up)
	}
	return family
}

// control returns the control that the element is, labels or lies in, or else the element.
func (n *Node) control() *Node {
	return cmp.Or(n.Control, n.Closest((*Node).Widget), n)
}

// IsDisabled reports whether the element cannot be used, by its markup or by its looks.
func (n *Node) IsDisabled() bool {
	control := n.control()
	if n.Disabled || control.Disabled {
		return true
	}
	// A label or a stand-in takes the pointer for a hidden control, and a text lets it through to what lies below.
	pressed := control.Handle == nil && control.Visible && (control.Widget() && !control.FormControl() || control.HasStateClass("btn", "button"))
	return slices.ContainsFunc(control.tightly(), func(each *Node) bool {
		marked := each.HasAttr("data-disabled") && each.Attr("data-disabled") != "false" || each.HasAttr("disabled") && each.Attr("disabled") != "false" && each.Tag != "fieldset"
		return marked || each.HasStateClass("disabled") || pressed && each.flags&flagUnpressable != 0 && !each.Parent.takesPointerFor()
	})
}

// takesPointerFor recognises a component that listens in the place of the control in it.
func (n *Node) takesPointerFor() bool { return n != nil && n.IsComponent() && n.flags&flagPointer != 0 }

// Usability says whether the element can be used. It is Mixed for a control that is only greyed out.
func (n *Node) Usability() State {
	control := n.control()
	switch {
	case n.IsDisabled() || n.Inert && !n.Behind:
		return False
	case n.Closest((*Node).Interactive) == nil && n.Control == nil && len(n.Radios()) == 0:
		return NotApplicable
	case len(n.Radios()) > 0:
		return StateFrom(slices.ContainsFunc(n.Radios(), func(radio *Node) bool { return !radio.IsDisabled() }))
	case control.HasText() && slices.ContainsFunc(control.tightly(), func(each *Node) bool { return each.flags&flagFaded != 0 }):
		return Mixed
	}
	return True
}

// markedState reads the words by which pages state that something is on or off without ARIA.
func (n *Node) markedState(on, off []string) State {
	switch state := n.Attr("data-state"); {
	case slices.Contains(on, state), n.HasStateClass(on...):
		return True
	case slices.Contains(off, state), n.HasStateClass(off...):
		return False
	}
	for _, word := range on {
		if value, has := n.LookupAttr("data-" + word); has {
			return StateFrom(value != "false")
		}
	}
	return NotApplicable
}

// Tickedness says whether a checkbox, a radio button or a switch is on. A row or a label stands for its one such control.
func (n *Node) Tickedness() State {
	n = n.control().TickBox()
	if n.Tag == "input" || (n.IsComponent() || n.Role == "switch" && !n.HasAttr("role")) && n.Checked != NotApplicable || n.HasAttr("aria-checked") || n.HasAttr("aria-pressed") {
		return n.Checked
	}
	if inner := slices.DeleteFunc(slices.Clone(n.Descendants()), func(d *Node) bool { return d.Checked == NotApplicable }); len(inner) == 1 {
		return inner[0].Checked
	}
	return n.markedState([]string{"checked", "on"}, []string{"unchecked", "off"})
}

// TickBox returns the checkbox on the own line of a tree's node, or else the element.
func (n *Node) TickBox() *Node {
	for _, inner := range n.Descendants() {
		if n.Role != "treeitem" || inner.Role == "treeitem" {
			break
		} else if inner.Role == "checkbox" && inner.Shown() {
			return inner
		}
	}
	return n
}

// Opener returns the control that is a section's title, or else the section. Anything may lie in the middle of its box.
func (n *Node) Opener() *Node {
	if n.Closest((*Node).Interactive) != nil {
		return n
	}
	title := cmp.Or(n.TitleNode(), n)
	for _, inner := range title.Subtree() {
		if inner.Shown() && inner.Interactive() && inner.HasText() && inner.PlainText() == title.PlainText() {
			return inner
		}
	}
	return n
}

// Expandedness is what the markup states of a toggle, a text in one, or a section with one for its title.
func (n *Node) Expandedness() State {
	if toggle := n.toggle(); toggle != nil {
		return toggle.Expanded
	}
	return NotApplicable
}

func (n *Node) toggle() *Node {
	family := []*Node{n, n.Closest((*Node).Widget), n.Opener()}
	if len(n.Children) == 1 {
		family = append(family, n.Children[0])
	}
	for _, each := range family {
		if each != nil && each.Expanded != NotApplicable {
			return each
		}
	}
	return nil
}

// Openness says whether a menu, a section or a dialog is open. Where a toggle names its panel, the panel decides.
func (n *Node) Openness() State {
	if toggle := n.toggle(); toggle != nil {
		if panel := toggle.Panel(); toggle.HasAttr(":controls") && toggle.Role != "combobox" {
			return StateFrom(panel != nil && (!panel.Blank() || toggle.Expanded == True))
		}
		return toggle.Expanded
	}
	if n.IsDialog() || n.Role == "menu" || n.Role == "listbox" {
		return True
	}
	// The mark may be on the box around the toggle and its panel, but not on one around several toggles.
	own := n.Opener()
	other := func(d *Node) bool {
		return d != own && d.Like(own) && d.Parent != own.Parent && d.Parent.Like(own.Parent)
	}
	for each, level := n, 0; each != nil && level < 3 && !slices.ContainsFunc(each.Descendants(), other); each, level = each.Parent, level+1 {
		if state := each.markedState([]string{"open", "opened", "expanded"}, []string{"closed", "collapsed"}); state != NotApplicable {
			return state
		}
	}
	return NotApplicable
}

// Selectedness says whether a tab, an option or a row is the selected one. Without a mark, it goes by how the element
// stands out among its like.
func (n *Node) Selectedness() State {
	n = cmp.Or(n.Control, n.Closest(func(a *Node) bool { return a.Widget() || a.IsRecord() }), n)
	if state := n.markedSelection(); state != NotApplicable {
		return state
	}
	family := n.tightly()
	own := family[len(family)-1]
	if own.Parent == nil {
		return NotApplicable
	}
	const mostPeers = 60
	at := slices.Index(own.Parent.Children, own)
	peers := slices.DeleteFunc(slices.Clone(own.Parent.Children[max(0, at-mostPeers):min(len(own.Parent.Children), at+mostPeers)]), func(peer *Node) bool {
		return peer == own || peer.Tag != own.Tag || !peer.Visible || peer.Role == "row" && !peer.IsDataRow()
	})
	for _, peer := range peers {
		if slices.ContainsFunc(peer.Subtree(), func(d *Node) bool { return d.markedSelection() == True && d.PlainText() == peer.PlainText() }) {
			return False
		}
	}
	return standsOut(own, peers)
}

func (n *Node) markedSelection() State {
	for _, each := range n.tightly() {
		drawn := each.markedState([]string{"selected", "active", "current", "checked", "on"}, []string{"unselected", "inactive", "unchecked", "off"})
		if each.Role == "tab" && each.Selected == False && drawn == True {
			return Mixed
		} else if state := cmp.Or(each.Selected, each.Checked, drawn); state != NotApplicable {
			return state
		}
	}
	if n.IsRecord() {
		return n.Tickedness()
	}
	return NotApplicable
}

// emphasis returns the ways in which an element is set off.
func (n *Node) emphasis() (marks flag) {
	for _, each := range n.Subtree() {
		if each.endRun-each.firstRun == n.endRun-n.firstRun {
			marks |= each.flags & (flagFilled | flagBordered)
		}
	}
	if n.Prominent() {
		marks |= flagVisible
	}
	return marks
}

// placeInList matches the classes that set an element off only for where it stands.
var placeInList = regexp.MustCompile(`\S*\b(first|last|odd|even|start|end|rounded|m[lrse]|border-[lr]|disabled)\b\S*`)

// standsOut compares an element with its like: the selected one is set off from the others, or is the odd one of three or more.
func standsOut(n *Node, peers []*Node) State {
	if len(peers) == 0 || !slices.ContainsFunc(n.Subtree(), (*Node).Interactive) && !n.IsRecord() {
		return NotApplicable
	}
	look := func(each *Node) string {
		return fmt.Sprint(each.emphasis(), strings.Fields(placeInList.ReplaceAllString(each.Attr("class"), "")))
	}
	byLook := map[string][]*Node{}
	for _, each := range append(slices.Clone(peers), n) {
		byLook[look(each)] = append(byLook[look(each)], each)
	}
	at := slices.IndexFunc(peers, func(peer *Node) bool { return look(peer) != look(n) })
	if at < 0 && n.IsRecord() {
		return False
	} else if len(byLook) != 2 {
		return NotApplicable
	}
	own, others := byLook[look(n)], byLook[look(peers[at])]
	mine, theirs := n.emphasis(), peers[at].emphasis()
	switch {
	case len(own) == 1 && (len(others) > 1 && !n.IsDataRow() || mine != theirs && mine&theirs == theirs):
		return True
	case len(others) == 1 && (len(own) > 1 || mine != theirs && mine&theirs == mine):
		return False
	}
	return NotApplicable
}
