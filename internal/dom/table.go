package dom

import (
	"cmp"
	"math"
	"slices"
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
func (n *Node) IsDataRow() bool { return n.flags&flagDataRow != 0 }

func (s *Snapshot) findDataRows() {
	for _, n := range s.Nodes {
		if n.Role == "row" && n.holdsData() {
			n.flags |= flagDataRow
		}
	}
}

func (n *Node) holdsData() bool {
	if n.Parent != nil && (n.Parent.Tag == "thead" || n.Parent.Tag == "tfoot") || n.standsInForRecords() {
		return false
	}
	cells := n.Cells()
	if len(cells) == 1 && integer(cmp.Or(cells[0].Attr("colspan"), cells[0].Attr("aria-colspan"))) > 1 {
		return false
	}
	// A header row may have a plain cell for the box that selects all.
	heads := slices.ContainsFunc(cells, func(c *Node) bool { return c.Role == "columnheader" && c.HasText() && c.Tag != "th" })
	return len(cells) == 0 || slices.ContainsFunc(cells, func(c *Node) bool { return c.Role != "columnheader" && (c.HasText() || !heads) })
}

// LaidOutAsTable reports whether the element's children are lines whose parts stand in columns, though no role says so.
func (n *Node) LaidOutAsTable() bool {
	if n.Role != "" || len(n.Children) < 2 {
		return false
	}
	first, last := n.Children[0].Children, n.Children[len(n.Children)-1].Children
	return len(first) > 1 && n.Children[0].Box.Y < n.Children[1].Box.Y && SameLine(first[0].Box, first[1].Box) &&
		slices.EqualFunc(first, last, func(a, b *Node) bool { return math.Abs(a.Box.X-b.Box.X) < 2 && !a.FormControl() && a.Tag != "label" })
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
			// One cell across the table heads a group of rows, not a column.
			if header != nil && len(row.Cells()) == 1 {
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

// isSplitTable recognises the box around a table that keeps its header in a table of its own.
func (n *Node) isSplitTable() bool {
	tables := n.outermost((*Node).IsTable)
	return len(tables) > 1 && len(tables[0].Rows()) == 0 && tables[0].Box.Distance(tables[1].Box) < 2 && SameColumn(tables[0].Box, tables[1].Box) &&
		!slices.ContainsFunc(tables[2:], func(footer *Node) bool { return len(footer.Rows()) > 0 })
}
