package dom

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// splice replaces the facts of a frame between two offsets.
type splice struct {
	frame    string
	from, to int
	records  string
}

// spliced returns the snapshot that the facts make once they are edited. The splices may not overlap.
func (s *Snapshot) spliced(splices []splice) (*Snapshot, error) {
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Or(a.from-b.from, a.to-b.to) })
	frames := slices.Clone(s.frames)
	for i, frame := range frames {
		var edited strings.Builder
		facts, at := frame.Facts+"\n", 0
		for _, each := range splices {
			if each.frame == frame.ID {
				edited.WriteString(facts[at:min(each.from, len(facts)-1)])
				if !strings.HasSuffix(edited.String(), "\n") {
					edited.WriteByte('\n')
				}
				edited.WriteString(each.records)
				at = min(each.to, len(facts)-1)
			}
		}
		frames[i].Facts = strings.TrimRight(edited.String()+facts[at:], "\n")
	}
	return Assemble(frames, s.recognise)
}

// move says how the records of an element change in a copy.
type move struct {
	across, down float64
	deeper       int
	// nextID, if set, numbers the copies anew, since lists reuse their elements.
	nextID *int
}

// records returns the facts of the element and all that is in it.
func (n *Node) records(m move) string {
	var out strings.Builder
	frame := n.page.frames[slices.IndexFunc(n.page.frames, func(f Frame) bool { return f.ID == n.Ref.Frame })]
	add := func(field *string, amount float64) { *field = strconv.Itoa(int(number(*field) + amount)) }
	for line := range strings.Lines(frame.Facts[n.firstByte:min(n.endByte, len(frame.Facts))]) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		switch fields[0] {
		case "E":
			add(&fields[2], float64(m.deeper))
			add(&fields[5], m.across)
			add(&fields[6], m.down)
			if m.nextID != nil {
				*m.nextID++
				fields[1] = strconv.Itoa(*m.nextID)
			}
		case "T":
			add(&fields[1], float64(m.deeper))
		}
		out.WriteString(strings.Join(fields, "\t") + "\n")
	}
	return out.String()
}

// firstCopyID lies beyond the numbers that a page's own elements get.
const firstCopyID = math.MaxInt32 / 2

// IsCopy reports whether the element is only remembered from another look, and is no longer drawn.
func (n *Node) IsCopy() bool { return n.Ref.ID > firstCopyID }

func (n *Node) depth() (depth int) {
	for up := n.Parent; up != nil && up.frame == n.frame; up = up.Parent {
		depth++
	}
	return depth
}

// JoinRows makes one row of each set of pieces, by moving the cells of the others into the widest.
func (s *Snapshot) JoinRows(rows [][]*Node) (*Snapshot, error) {
	if len(rows) == 0 {
		return s, nil
	}
	var splices []splice
	for _, pieces := range rows {
		main := slices.MaxFunc(pieces, func(a, b *Node) int { return cmp.Compare(a.Box.Width, b.Box.Width) })
		for _, piece := range pieces {
			if piece == main || len(main.Children) == 0 {
				continue
			}
			at := main.endByte
			if piece.Index < main.Index {
				at = main.Children[0].firstByte
			}
			splices = append(splices, splice{frame: piece.Ref.Frame, from: piece.firstByte, to: piece.endByte})
			for _, cell := range piece.Children {
				splices = append(splices, splice{main.Ref.Frame, at, at, cell.records(move{deeper: main.depth() - piece.depth()})})
			}
		}
	}
	return s.spliced(splices)
}

// sideways returns the box that scrolls a row from side to side, how far it has, and the width of its content.
func (n *Node) sideways() (box *Node, left, extent float64) {
	if box = n.Closest(func(a *Node) bool { return a.HasAttr(":sideways") }); box != nil {
		_, _ = fmt.Sscan(box.Attr(":sideways"), &left, &extent)
	}
	return box, left, extent
}

// VirtualColumns returns the parents of the rows that draw only the cells near their view.
func (s *Snapshot) VirtualColumns() (holders []*Node) {
	for _, row := range s.Nodes {
		if s.stitched || !row.IsDataRow() || !row.Visible || len(holders) > 0 && holders[len(holders)-1] == row.Parent || row.Parent.Children[0] != row && row.Parent.Children[0].IsDataRow() {
			continue
		}
		if box, _, extent := row.sideways(); box != nil {
			drawn, narrowest := 0.0, math.Inf(1)
			for _, cell := range row.Cells() {
				drawn, narrowest = drawn+cell.Box.Width, min(narrowest, cell.Box.Width)
			}
			if extent-drawn > max(narrowest, captionAbove) || len(row.Cells()) < integer(row.Closest((*Node).IsTable).attrOrNone("aria-colcount")) {
				holders = append(holders, row.Parent)
			}
		}
	}
	return holders
}

func (n *Node) attrOrNone(name string) string {
	if n == nil {
		return ""
	}
	return n.Attr(name)
}

// WithCellsOf returns the page with the cells that its rows had in an earlier look, before they were scrolled out to the side.
func (s *Snapshot) WithCellsOf(earlier *Snapshot) *Snapshot {
	var splices []splice
	nextID, shift := firstCopyID+len(earlier.Nodes), 0.0
	for _, row := range s.Nodes {
		if was := earlier.Find(row.Ref); row.IsDataRow() && was != nil {
			_, before, _ := was.sideways()
			_, now, _ := row.sideways()
			if shift = before - now; shift != 0 {
				break
			}
		}
	}
	for _, row := range s.Nodes {
		was := earlier.Find(row.Ref)
		if row.Role != "row" || was == nil || len(row.Children) == 0 || was.Box.Y != row.Box.Y {
			continue
		}
		drawn := row.Cells()
		for _, cell := range was.Cells() {
			if now := s.Find(cell.Ref); now != nil && now.Visible && (now.Box.X == cell.Box.X || now.Box.X == cell.Box.X+shift) && now.PlainText() == cell.PlainText() ||
				slices.ContainsFunc(drawn, func(d *Node) bool { return math.Abs(d.Box.X-cell.Box.X-shift) < 2 && d.PlainText() == cell.PlainText() }) {
				continue
			}
			at := row.endByte
			if next := slices.IndexFunc(row.Children, func(d *Node) bool { return d.Box.X > cell.Box.X+shift && d.HasText() }); next >= 0 {
				at = row.Children[next].firstByte
			}
			splices = append(splices, splice{row.Ref.Frame, at, at, cell.records(move{across: shift, deeper: row.depth() + 1 - cell.depth(), nextID: &nextID})})
		}
	}
	if wide, err := s.spliced(splices); err == nil {
		return wide
	}
	return s
}
