package dom

import (
	"slices"
	"strings"
)

// Head returns the heading, the column's header or the like whose words are the element's, or nil.
func (n *Node) Head() *Node {
	return n.Closest(func(a *Node) bool {
		return a.Role == "heading" || a.Role == "columnheader" || a.Tag == "legend" || a.Tag == "caption" || a.Tag == "summary" || a == n && n.IsTitle() && !n.Widget()
	})
}

// HeadedText returns the text of a head together with what it stands over: the cells of its column, or its section.
func (n *Node) HeadedText() Text {
	if n.Role == "columnheader" {
		lines := []string{n.Text().String()}
		for _, cell := range n.page.Nodes[n.end:] {
			if cell.IsCell() && cell.Role != "columnheader" && cell.Shown() && cell.ColumnHeader() == n {
				lines = append(lines, cell.Text().String())
			}
		}
		return NewText(strings.Join(lines, "\n"))
	}
	box := n.Parent
	for box != nil && box.Parent != nil && box.isTitleBarOf(n) {
		box = box.Parent
	}
	if box == nil {
		return n.Text()
	}
	end := box.endRun
	for _, next := range n.page.Nodes[n.end:box.end] {
		outranks := next.Role == "heading" && n.Role == "heading" && next.Tag <= n.Tag
		if next.Shown() && next.HasText() && (outranks || next.Role == "contentinfo") {
			end = next.firstRun
			break
		}
	}
	return textOf(n.page.runs[n.firstRun:end])
}

// isTitleBarOf reports whether the box holds no text after its head but what stands on the head's own line.
func (n *Node) isTitleBarOf(head *Node) bool {
	if n.Tag == "section" || n.Tag == "fieldset" || n.Tag == "details" || n.Role == "main" || n.Role == "complementary" || n.IsTable() || n.IsDialog() {
		return false
	}
	return n.Tag == "header" || n.Tag == "hgroup" || !slices.ContainsFunc(n.page.runs[head.endRun:n.endRun], func(r run) bool {
		return r.shown() && (r.node.Contains(head) || r.node.Box.Y >= head.Box.Bottom())
	})
}
