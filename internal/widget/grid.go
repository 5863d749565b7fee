package widget

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
)

// splitRows finds the rows that a grid draws in pieces, one for its pinned columns and one for the rest.
func splitRows(page *dom.Snapshot) (rows [][]*dom.Node) {
	type line struct {
		grid   *dom.Node
		y      float64
		isData bool
	}
	at := map[line]int{}
	for _, n := range page.Nodes {
		if n.Role != "row" || !n.Visible || n.Tag == "tr" && !n.HasAttr("aria-rowindex") {
			continue
		}
		key := line{n.Closest((*dom.Node).IsTable), n.Box.Y, n.IsDataRow()}
		if i, seen := at[key]; seen && key.grid != nil && rows[i][0].Parent != n.Parent && rows[i][0].Attr("aria-rowindex") == n.Attr("aria-rowindex") && !rows[i][0].Contains(n) {
			rows[i] = append(rows[i], n)
		} else {
			at[key], rows = len(rows), append(rows, []*dom.Node{n})
		}
	}
	return slices.DeleteFunc(rows, func(pieces []*dom.Node) bool { return len(pieces) < 2 })
}

// SeekInGrids scrolls the lists and grids that draw only what is in view, until the page passes the test. Cells that have
// been scrolled out to the side stay in their rows, so that a row is still known by them. inRow says whether the row
// that is sought is drawn, and is nil if the step names none.
func (o *Operator) SeekInGrids(found, inRow func(*dom.Snapshot) bool) bool {
	for _, list := range o.Page.VirtualLists() {
		inside := func() *dom.Node { return o.Page.Find(list.Holder.Ref) }
		if inRow != nil && inRow(o.Page) {
			break
		}
		o.tries("scrolled through the list")
		if !o.scrollUntil(inside, false, func(page *dom.Snapshot) bool { return found(page) || inRow != nil && inRow(page) }) {
			o.scroll(o.now(list.Holder), 0, (list.Scroller.Top-list.Scroller.In(o.Page).Top)/list.Scroller.View)
			o.look()
		} else if found(o.Page) {
			return true
		}
	}
	for _, holder := range o.Page.VirtualColumns() {
		o.tries("scrolled through the columns")
		wide := o.Page
		if o.scrollUntil(func() *dom.Node { return o.Page.Find(holder.Ref) }, true, func(page *dom.Snapshot) bool {
			wide = page.WithCellsOf(wide)
			return found(wide)
		}) {
			o.Page = wide
			return true
		}
		o.scroll(o.now(holder), toStart, 0)
		o.look()
	}
	return false
}

// Widen returns the page with all the cells of the rows that are drawn, and leaves its grids at their first column.
func (o *Operator) Widen() *dom.Snapshot {
	wide := o.Page
	for _, holder := range o.Page.VirtualColumns() {
		o.scrollUntil(func() *dom.Node { return o.Page.Find(holder.Ref) }, true, func(page *dom.Snapshot) bool {
			wide = page.WithCellsOf(wide)
			return false
		})
		o.scroll(o.now(holder), toStart, 0)
		o.look()
		wide = o.Page.WithCellsOf(wide)
	}
	return wide
}

// sortedness returns 1 if a header says that its column ascends, -1 if it descends, and otherwise 0.
func sortedness(header *dom.Node) int {
	for _, n := range append(slices.Clone(header.Subtree()), header.Closest((*dom.Node).IsCell)) {
		if n == nil {
			continue
		}
		switch stated := cmp.Or(n.Attr("aria-sort"), n.Attr("data-sort-direction"), n.Attr("data-sort")); {
		case strings.HasPrefix(stated, "asc"):
			return 1
		case strings.HasPrefix(stated, "desc"):
			return -1
		}
	}
	return 0
}

func columnTexts(header *dom.Node) (texts []string) {
	cells := slices.Clone(header.Under().Members)
	slices.SortStableFunc(cells, func(a, b *dom.Node) int { return cmp.Compare(a.Box.Y, b.Box.Y) })
	for _, cell := range cells {
		if text := cell.PlainText(); hasWord(text) {
			texts = append(texts, text)
		}
	}
	return texts
}

// isInOrder compares as numbers or dates if all the texts are such, and otherwise as words, with or without regard to the numbers in them.
func isInOrder(texts []string, direction int) bool {
	by := func(key func(string) (float64, bool)) (ordered, applies bool) {
		keys := make([]float64, len(texts))
		for i, text := range texts {
			if keys[i], applies = key(text); !applies {
				return false, false
			}
			keys[i] *= float64(direction)
		}
		return slices.IsSorted(keys), true
	}
	for _, reading := range []int{0, 1} {
		if ordered, applies := by(func(text string) (float64, bool) {
			all := Moments(text)
			return float64(append(all, Moment{})[min(reading, max(0, len(all)-1))].Unix()), len(all) > 0
		}); ordered || applies && reading == 1 {
			return ordered
		}
	}
	if ordered, applies := by(func(text string) (float64, bool) {
		number, err := dom.NewText(text).Number("")
		return number, err == nil && !strings.ContainsFunc(text[:1], isLetter)
	}); applies {
		return ordered
	}
	return slices.ContainsFunc([]func(a, b string) int{strings.Compare, compareWords(false), compareWords(true)}, func(compare func(a, b string) int) bool {
		return slices.IsSortedFunc(texts, func(a, b string) int { return direction * compare(a, b) })
	})
}

// isGrouped reports whether equal texts stand together, as they do in an order of the app's own, such as Low, Medium, High.
func isGrouped(texts []string) bool {
	groups := slices.Compact(slices.Clone(texts))
	return len(groups) == len(slices.Compact(slices.Sorted(slices.Values(texts))))
}

// IsSorted reports whether a column is sorted: 1 for ascending, -1 for descending. Its values decide. Where they
// follow no order that can be known, the header must say so, and the rows must have moved since an earlier look at it.
func IsSorted(header, earlier *dom.Node, direction int) bool {
	texts, stated := columnTexts(header), sortedness(header)
	if stated == -direction {
		return false
	}
	if isInOrder(texts, direction) {
		return stated == direction || len(slices.Compact(slices.Clone(texts))) > 1
	}
	isFigure := func(text string) bool { _, is := Amount(text); return is || len(Moments(text)) > 0 }
	ownOrder := isGrouped(texts) && !isInOrder(texts, -direction) && slices.ContainsFunc(texts, func(text string) bool { return !isFigure(text) })
	return stated == direction && ownOrder && (!slices.Equal(texts, columnTexts(earlier)) || sortedness(earlier) == direction)
}

// Sort clicks a column's header until the column is in order.
func (o *Operator) Sort(header *dom.Node, direction int) {
	// A header goes through ascending, descending and unsorted, in an order of its own.
	const mostClicks = 3
	sorted := func(page *dom.Snapshot) bool { return IsSorted(HeaderIn(page, header), header, direction) }
	if sortedness(header) == direction && sorted(o.Page) {
		o.note(NoteAlready)
		return
	}
	for click := range mostClicks {
		was := HeaderIn(o.Page, header)
		o.tries("clicked its header")
		o.click(sortButton(was))
		if o.sees(sorted) {
			return
		}
		now := HeaderIn(o.Page, header)
		if sortedness(now) == direction || click > 0 && sortedness(now) == sortedness(was) && slices.Equal(columnTexts(now), columnTexts(was)) {
			break
		}
	}
	o.stuck(Unresponsive, "the rows are not in order of %s: they begin %s", o.hands.Quote(header.Name()), o.hands.Quote(strings.Join(columnTexts(HeaderIn(o.Page, header)), ", ")))
}

// HeaderIn finds a column's header in a later look, though it may have gained an arrow or be on a new page.
func HeaderIn(page *dom.Snapshot, header *dom.Node) *dom.Node {
	if now := page.Successor(header); now != nil {
		return now
	}
	name := func(n *dom.Node) string {
		return strings.TrimFunc(textHolder(n).OwnText(), func(c rune) bool { return !isLetter(c) })
	}
	same := where(page.Nodes, func(n *dom.Node) bool {
		return n.Role == header.Role && n.Visible && (name(n) == name(header) || n.Text().Contains(name(header)))
	})
	if len(same) == 0 {
		return header
	}
	return slices.MinFunc(same, func(a, b *dom.Node) int { return cmp.Compare(a.Box.Distance(header.Box), b.Box.Distance(header.Box)) })
}

// sortButton returns the header's name, unless the header has a button of its own for sorting.
func sortButton(header *dom.Node) *dom.Node {
	name := first(header.Subtree(), func(n *dom.Node) bool { return n.Visible && n.OwnText() != "" && n.HasLetters() })
	if name == nil {
		return header
	} else if name.Closest(func(a *dom.Node) bool { return header.Contains(a) && a.Interactive() }) != nil {
		return name
	}
	return cmp.Or(first(header.Descendants(), func(n *dom.Node) bool { return n.Visible && n.Role == "button" && speaksOf(n, "sort") }), name)
}

// RowBox returns the checkbox or the radio button that selects a row, or nil. It stands in a column of its own, before the words.
func RowBox(row *dom.Node) *dom.Node {
	boxes := where(row.Descendants(), func(n *dom.Node) bool { return n.Shown() && (n.Role == "checkbox" || n.Role == "radio") })
	if named := first(boxes, func(n *dom.Node) bool { return strings.Contains(strings.ToLower(n.AriaName()), "select") }); named != nil {
		return named
	}
	leftmost := math.Inf(1)
	for _, n := range row.Descendants() {
		if n.Visible && n.OwnText() != "" && hasWord(n.OwnText()) {
			leftmost = min(leftmost, n.Box.X)
		}
	}
	return first(boxes, func(n *dom.Node) bool { return n.Place().X <= leftmost })
}

// RowHandle returns what selects a row that has no checkbox: a first cell that only draws one, or else the row.
func RowHandle(row *dom.Node) *dom.Node {
	if cells := row.Cells(); row.Selected != dom.NotApplicable && len(cells) > 1 && !cells[0].HasText() && speaksOf(cells[0], "select", "selection", "square", "check", "checkbox") {
		return cells[0]
	}
	return row
}

// EditorOf opens a cell for editing, and returns the field that comes up in it, or nil.
func (o *Operator) EditorOf(cell *dom.Node) (editor *dom.Node) {
	before := o.Page
	opened := func(page *dom.Snapshot) bool {
		box := latest(page, cell).Box
		editor = first(page.Nodes, func(n *dom.Node) bool {
			return isField(n) && n.Checked == dom.NotApplicable && (n.NewSince(before) && n.Place().Distance(box) < boxPadding || box.Covers(n.Place()))
		})
		return editor != nil
	}
	if opened(before) {
		return editor
	}
	o.tries("clicked the cell")
	if o.click(cell); o.waitsFor(AtRest, opened) || !o.Page.SameDocument(before) || o.Page.Modal() != nil && before.Modal() == nil {
		return editor
	}
	o.tries("double-clicked it")
	if o.clickWith(o.now(cell), Click{Double: true}); !o.sees(opened) {
		o.stuck(Unresponsive, "%s does not open for editing", o.hands.Label(cell))
	}
	return editor
}

// CellIn finds a cell in a later look, though it may have been drawn anew with another text. It is nil if its row has gone.
func CellIn(page *dom.Snapshot, cell *dom.Node) *dom.Node {
	row := cell.Closest(func(a *dom.Node) bool { return a.Role == "row" })
	if now := page.Find(cell.Ref); now != nil || row == nil {
		return now
	}
	at := slices.Index(row.Cells(), cell)
	if now := cmp.Or(page.Find(row.Ref), page.Successor(row)); now != nil && at >= 0 && at < len(now.Cells()) {
		return now.Cells()[at]
	}
	return nil
}

// Commit ends the editing of a cell.
func (o *Operator) Commit(editor *dom.Node) {
	closed := func(page *dom.Snapshot) bool { now := page.Find(editor.Ref); return now == nil || !now.Shown() }
	if o.waitsFor(AtRest, closed) {
		return
	}
	if o.press("Enter"); !o.sees(closed) {
		o.blur(editor)
	}
}
