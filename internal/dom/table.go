package dom

import (
	"slices"
	"strings"
)

// IsTable reports whether the element is a table or a grid.
func (n *Node) IsTable() bool { return n.Role == "table" || n.Role == "grid" || n.Role == "treegrid" }

// IsCell reports whether the element is a cell of a table or a grid, header cells included.
func (n *Node) IsCell() bool {
	return n.Role == "cell" || n.Role == "gridcell" || n.Role == "columnheader" || n.Role == "rowheader"
}

// outermost returns the visible descendants that pass the test and are not inside another that does.
func (n *Node) outermost(test func(*Node) bool) []*Node {
	var found []*Node
	for i := n.Index + 1; i < n.end; i++ {
		if inner := n.page.Nodes[i]; test(inner) {
			if inner.Visible {
				found = append(found, inner)
			}
			i = inner.end - 1
		}
	}
	return found
}

// Cells returns the visible cells of a row.
func (n *Node) Cells() []*Node { return n.outermost((*Node).IsCell) }

// Rows returns the visible data rows in the element: no header, footer or "nothing found" row.
func (n *Node) Rows() []*Node {
	return slices.DeleteFunc(n.outermost(func(r *Node) bool { return r.Role == "row" }), func(r *Node) bool { return !r.IsDataRow() })
}

// IsDataRow reports whether the element is a row that holds a record.
func (n *Node) IsDataRow() bool {
	if n.Role != "row" || (n.Parent != nil && (n.Parent.Tag == "thead" || n.Parent.Tag == "tfoot")) {
		return false
	}
	cells := n.Cells()
	if len(cells) == 1 && integer(cells[0].Attr("colspan")) > 1 {
		return false
	}
	return len(cells) == 0 || slices.ContainsFunc(cells, func(c *Node) bool { return c.Role != "columnheader" })
}

// ColumnHeader returns the header cell above a cell, or nil.
func (n *Node) ColumnHeader() *Node {
	table := n.Closest((*Node).IsTable)
	// Tables with a fixed header often keep it in a table of its own, just before.
	for steps := 0; table != nil && steps < 7; table, steps = table.Parent, steps+1 {
		var header *Node
		for _, row := range table.Descendants() {
			if row.Index > n.Index || (header != nil && row.IsDataRow()) || row.Index-table.Index > 2000 {
				break
			}
			if row.Role != "row" || row.IsDataRow() || row.Contains(n) || row.Parent.Tag == "tfoot" {
				continue
			}
			for _, cell := range row.Cells() {
				middle := n.Box.X + n.Box.Width/2
				if cell.Box.X <= middle && middle < cell.Box.Right() && (header == nil || cell.HasText()) && (cell.Role == "columnheader" || row.Parent.Tag == "thead") {
					header = cell
				}
			}
		}
		if header != nil {
			return header
		}
	}
	return nil
}

// Items returns the visible items of a list, menu, table or other run of like elements.
func (n *Node) Items() []*Node {
	items := n.outermost(func(item *Node) bool {
		switch item.Role {
		case "listitem", "option", "menuitem", "menuitemcheckbox", "menuitemradio", "treeitem", "tab", "article", "row":
			return true
		}
		return false
	})
	if len(items) > 0 || n.Tag == "ul" || n.Tag == "ol" {
		return slices.DeleteFunc(items, func(item *Node) bool { return item.Role == "row" && !item.IsDataRow() })
	}
	for _, child := range n.Children {
		if child.Visible && !child.IsTitle() {
			items = append(items, child)
		}
	}
	if len(items) == 1 {
		if inner := items[0].Items(); len(inner) > 1 && inner[0].Like(inner[1]) && !inner[0].Inline() {
			return inner
		}
	}
	return items
}

// Like reports whether two elements are built alike, as the cards of one list are.
func (n *Node) Like(other *Node) bool {
	return n.Tag == other.Tag && n.Role == other.Role && firstClass(n) == firstClass(other)
}

func firstClass(n *Node) string {
	first, _, _ := strings.Cut(strings.TrimSpace(n.Attr("class")), " ")
	return first
}
