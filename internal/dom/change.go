package dom

import (
	"slices"
	"strings"
	"unicode"
)

// LinesNotIn returns the lines of the page's text that an earlier snapshot did not have.
func (s *Snapshot) LinesNotIn(earlier *Snapshot) []string {
	if earlier == s || earlier == nil || earlier.Partial || s.Partial {
		return nil
	}
	old := map[string]bool{}
	for _, line := range earlier.Text().Lines() {
		old[line] = true
	}
	return slices.DeleteFunc(s.Text().Lines(), func(line string) bool { return old[line] })
}

// LooksLike reports whether two snapshots are the same to a person. It overlooks scrolling, and the focus that a button
// gets from being clicked.
func (s *Snapshot) LooksLike(later *Snapshot) bool {
	if s.Partial || later.Partial {
		return false
	}
	return s == later || slices.EqualFunc(s.Nodes, later.Nodes, func(x, y *Node) bool {
		return x.Ref == y.Ref && x.Visible == y.Visible && x.Value == y.Value && x.Checked == y.Checked && x.Selected == y.Selected &&
			x.Expanded == y.Expanded && x.Disabled == y.Disabled && x.Attr("class") == y.Attr("class") && x.Attr("data-state") == y.Attr("data-state") &&
			x.OwnText() == y.OwnText() && (x.Focused || !y.Focused || !y.FormControl())
	})
}

// SameDocument reports whether two snapshots are of one document.
func (s *Snapshot) SameDocument(other *Snapshot) bool {
	return s != nil && other != nil && s.Root.Ref.Frame == other.Root.Ref.Frame
}

// NewSince reports whether a person sees the element, and did not in an earlier snapshot.
func (n *Node) NewSince(earlier *Snapshot) bool {
	was := earlier.Find(n.Ref)
	return n.Shown() && (was == nil || !was.Shown())
}

// Successor returns what an element of another snapshot is in this one: itself, or the one that was drawn in its place
// with the same name in the same record. It is nil if the element has gone.
func (s *Snapshot) Successor(was *Node) *Node {
	if now := s.Find(was.Ref); now != nil && recordName(now) == recordName(was) {
		return now
	}
	twins, former := s.namesakes(was), was.page.namesakes(was)
	if at := slices.Index(former, was); at >= 0 && len(twins) == len(former) {
		return twins[at]
	} else if len(twins) == 1 && len(former) <= 1 {
		return twins[0]
	}
	return nil
}

// namesakes returns the visible elements that a person would not tell from this one but by their place.
func (s *Snapshot) namesakes(n *Node) []*Node {
	type sort struct{ tag, role, inputType string }
	sortOf := func(n *Node) sort { return sort{n.Tag, n.Role, n.InputType()} }
	nameOf := func(n *Node) string { return n.Name() + "\n" + recordName(n) }
	return s.Memo(sortOf(n), func() any {
		byName := map[string][]*Node{}
		for _, other := range s.Nodes {
			if other.Shown() && sortOf(other) == sortOf(n) {
				byName[nameOf(other)] = append(byName[nameOf(other)], other)
			}
		}
		return byName
	}).(map[string][]*Node)[nameOf(n)]
}

// recordName is the first words of the element's record, which tell it from the next when a list reuses its elements.
func recordName(n *Node) string {
	record := n.Parent.Closest((*Node).IsRecord)
	if record == nil {
		return ""
	}
	for _, r := range record.runs() {
		if r.shown() && hasLetters(r.text) && !n.Contains(r.node) && r.node.Closest(func(a *Node) bool { return a.FormControl() || a.Role == "button" }) == nil {
			return r.text
		}
	}
	return ""
}

// ShowsMoreThan reports whether the page shows something that another does not, apart from a toggle's own caption and
// arrow, and from clocks and counters.
func (s *Snapshot) ShowsMoreThan(other *Snapshot, toggle *Node) bool {
	const smallestPanel = 24
	own := toggle.Closest(func(n *Node) bool { return n.Interactive() && len(n.Blocks()) == 1 })
	words := func(n *Node) string { return strings.Join(strings.FieldsFunc(n.OwnText(), unicode.IsDigit), "") }
	for _, n := range s.Nodes {
		if !n.Visible || own.Contains(n) {
			continue
		}
		was := other.Find(n.Ref)
		if was != nil && was.Visible && hasLetters(words(n)) && words(was) != words(n) {
			return true
		}
		isContent := n.OwnText() != "" || n.Widget() || n.Box.Height > smallestPanel && len(n.Children) == 0
		if isContent && (was == nil || !was.Visible) && (was != nil || other.Successor(n) == nil) {
			return true
		}
	}
	return false
}
