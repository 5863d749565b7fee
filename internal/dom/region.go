package dom

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// Region is a stretch of the page: what an element holds, or what stands under a heading or down a column.
type Region struct {
	// Owner is the element, or the head.
	Owner *Node
	// Members are its outermost elements, without the head.
	Members []*Node

	runs []run
}

// Region returns what the element holds.
func (n *Node) Region() Region { return Region{Owner: n, Members: n.Children, runs: n.runs()} }

// Text returns the region's text, with that of its head.
func (r Region) Text() Text {
	if r.Owner.Editable || r.Owner.InDraft() || r.Owner.readsAsItsValue() {
		return r.Owner.Text()
	}
	return textOf(withoutDrafts(r.runs))
}

// Nodes yields every element of the region.
func (r Region) Nodes() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for _, member := range r.Members {
			for _, n := range member.Subtree() {
				if !yield(n) {
					return
				}
			}
		}
	}
}

// Holds reports whether the element is the region's owner, or lies in the region.
func (r Region) Holds(n *Node) bool {
	return r.Owner.Contains(n) || slices.ContainsFunc(r.Members, func(member *Node) bool { return member.Contains(n) })
}

// Head returns the heading, the column's header or the like whose words are the element's, or nil.
func (n *Node) Head() *Node {
	return n.Closest(func(a *Node) bool {
		return a.Role == "heading" || a.Role == "columnheader" || a.Tag == "legend" || a.Tag == "caption" || a.Tag == "summary" ||
			a == n && !n.Widget() && (n.IsTitle() || n.looksLikeHeading())
	})
}

// looksLikeHeading reports whether a short line stands out over what follows it.
func (n *Node) looksLikeHeading() bool {
	next := n.nextSibling()
	return !n.Inline() && n.endRun-n.firstRun <= 2 && n.Prominent() && !n.IsCell() && !n.IsRecord() && next != nil && next.Box.Y >= n.Box.Bottom()-1
}

func (n *Node) nextSibling() *Node {
	if n.end < len(n.page.Nodes) && n.page.Nodes[n.end].Parent == n.Parent {
		return n.page.Nodes[n.end]
	}
	return nil
}

// Under returns what a head stands over: the cells of its column, or its section.
func (n *Node) Under() Region {
	if n.Role == "columnheader" {
		return n.column()
	}
	box := n.Parent
	for box != nil && box.Parent != nil && box.isTitleBarOf(n) {
		box = box.Parent
	}
	if box == nil {
		return n.Region()
	}
	end, endRun := box.end, box.endRun
	for _, next := range n.page.Nodes[n.end:box.end] {
		if next.endsSectionOf(n) || next.Shown() && next.HasText() && (next.Role == "contentinfo" || next.Role == "complementary") {
			end, endRun = next.Index, next.firstRun
			break
		}
	}
	region := Region{Owner: n, runs: n.page.runs[n.firstRun:endRun]}
	for i := n.end; i < end; i++ {
		if next := n.page.Nodes[i]; next.end <= end {
			region.Members, i = append(region.Members, next), next.end-1
		}
	}
	return region
}

// HasPeerOf reports whether a box goes on from the section of one of its heads to another section.
func (n *Node) HasPeerOf(head *Node) bool {
	return slices.ContainsFunc(n.page.Nodes[head.end:n.end], func(next *Node) bool { return next.endsSectionOf(head) })
}

func (n *Node) endsSectionOf(head *Node) bool {
	outranks := n.Role == "heading" && head.Role == "heading" && n.rank() <= head.rank() && !n.titlesRecordUnder(head)
	twin := head.Role != "heading" && n.Parent == head.Parent && n.Like(head) && n.Prominent() && n.Box.Height == head.Box.Height
	return (outranks || twin) && n.Shown() && n.HasText()
}

// rank is 1 for the highest headings.
func (n *Node) rank() int {
	return cmp.Or(integer(n.Attr("aria-level")), integer(strings.TrimPrefix(n.Tag, "h")), 2)
}

// titlesRecordUnder reports whether a heading belongs to one of the cards or items that follow another.
func (n *Node) titlesRecordUnder(head *Node) bool {
	return !n.Closest(func(a *Node) bool {
		return a.Contains(head) || a.IsRecord() || a != n && a.Repeated() && a.Boxed() && a.Tag != "section" && head.nextSibling().Contains(a.Parent.firstLike(a))
	}).Contains(head)
}

func (n *Node) firstLike(child *Node) *Node {
	return n.Children[slices.IndexFunc(n.Children, child.Like)]
}

func (n *Node) column() Region {
	region := Region{Owner: n, runs: slices.Clone(n.runs())}
	for _, cell := range n.page.Nodes[n.end:] {
		if cell.IsCell() && cell.Role != "columnheader" && cell.Shown() && cell.Closest((*Node).IsDataRow) != nil && cell.ColumnHeader() == n {
			region.Members = append(region.Members, cell)
			region.runs = append(append(region.runs, run{node: cell, flags: runAfterBreak}), cell.runs()...)
		}
	}
	return region
}

// isTitleBarOf reports whether the box holds nothing after its head but what stands on the head's own line.
func (n *Node) isTitleBarOf(head *Node) bool {
	if n.Tag == "section" || n.Tag == "fieldset" || n.Tag == "details" || n.Role == "main" || n.Role == "complementary" || n.IsTable() || n.IsDialog() {
		return false
	}
	if n.Tag == "header" || n.Tag == "hgroup" {
		return true
	}
	// An empty list is still the head's content, and so is the room that an empty column keeps for it.
	if n.Repeated() && n.Box.Height > 2*head.Box.Height+smallestBone || slices.ContainsFunc(n.page.Nodes[head.end:n.end], (*Node).Hollow) {
		return false
	}
	below := slices.DeleteFunc(slices.Clone(n.page.runs[head.endRun:n.endRun]), func(r run) bool {
		return !r.shown() || !r.node.Contains(head) && r.node.Box.Y < head.Box.Bottom()
	})
	// One line under the head is its subtitle, if the list comes after the box.
	next := n.nextSibling()
	subtitled := len(below) == 1 && !SoundsEmpty(below[0].text) && !n.holdsStatedList() && next != nil && !next.Like(n) && next.holdsStatedList() && !next.beginsWithHeading()
	return len(below) == 0 || subtitled
}

func (n *Node) beginsWithHeading() bool {
	at := slices.IndexFunc(n.runs(), run.shown)
	return at >= 0 && n.runs()[at].node.Closest(func(a *Node) bool { return a.Role == "heading" && a.Closest((*Node).IsRecord) == nil }) != nil
}

// Panel returns what a tab or a toggle shows, or nil.
func (n *Node) Panel() *Node {
	if panel := n.page.byRef[Ref{n.Ref.Frame, integer(n.Attr(":controls"))}]; panel != nil && (panel.Visible || panel.Hollow()) {
		return panel
	}
	if n.Role != "tab" || n.Selectedness() != True {
		return nil
	}
	for _, later := range n.page.Nodes[n.end:] {
		if later.Role == "tabpanel" && later.Visible {
			return later
		}
	}
	return nil
}
