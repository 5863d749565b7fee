package act

import (
	"cmp"
	"context"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/widget"
)

func sortTable(ctx context.Context, a *Action) error {
	table := a.Node
	if table != nil && table.Head() != nil {
		table = table.Closest(func(n *dom.Node) bool { return len(n.Rows()) > 0 })
	}
	query := match.Query{Target: step.Describe("the "+step.Quote(a.Value)+" column header", nil), Purpose: match.Read}
	find := func(page *dom.Snapshot) match.Result {
		if query.Within = nil; table != nil {
			query.Within = page.Successor(table)
		}
		return match.Find(page, query)
	}
	if find(a.Page).Node == nil {
		if err := a.Operate(ctx, func(o *widget.Operator) {
			o.SeekInGrids(func(page *dom.Snapshot) bool { return find(page).Node != nil }, func(*dom.Snapshot) bool { return true })
		}); err != nil {
			return err
		}
	}
	found, before := find(a.Page), a.Page
	if found.Node == nil {
		return a.Refusal(a.Page, query, found)
	}
	header, direction := cmp.Or(found.Node.Closest((*dom.Node).IsCell), found.Node), map[string]int{"ascending": 1, "descending": -1}[a.Extra]
	a.Touched = append(a.Touched, header)
	a.Result = func(after Aftermath) error {
		if now := widget.HeaderIn(after.Page, header); now != header && widget.IsSorted(now, header, direction) || after.Page == before {
			return nil
		}
		return a.missed(after, before, "the rows did not stay in order of %s", a.Quote(a.Value))
	}
	return a.Operate(ctx, func(o *widget.Operator) { o.Sort(header, direction) })
}

func selectRow(selected bool) Move {
	return func(ctx context.Context, a *Action) error {
		row, before := a.Node, a.Page
		if box := widget.RowBox(row); box != nil {
			a.Touched = append(a.Touched, box)
			return a.flip(ctx, box, selected)
		}
		want := dom.StateFrom(selected)
		if row.Selectedness() == want && (row.Selected == want || !selected) {
			a.note(widget.NoteAlready)
			return nil
		}
		// A row that does not state whether it is selected may lead to its record.
		a.Result = func(after Aftermath) error {
			now := after.Page.Successor(row)
			if now == nil {
				return a.gone(after, before)
			} else if now.Selectedness() == want || now.Selected == dom.NotApplicable && after.changed(before) {
				return nil
			}
			return a.missed(after, before, "%s was clicked, but its selection did not change", a.Label(row))
		}
		return a.clickOn(ctx, widget.RowHandle(row))
	}
}

// editCell opens a cell of a grid, gives its editor the value, and ends the editing.
func (a *Action) editCell(ctx context.Context, cell *dom.Node) error {
	var editor *dom.Node
	before := a.Page
	if err := a.Operate(ctx, func(o *widget.Operator) { editor = o.EditorOf(cell) }); err != nil {
		return err
	} else if editor == nil {
		return a.missed(Aftermath{Page: a.Page}, before, "%s does not open for editing", a.Label(cell)).Suggesting("")
	}
	// An editor that was open before the step is left so, for the step that ends it.
	opened := editor.NewSince(before)
	if err := a.use(ctx, editor, func(now *dom.Node) error { return a.enterInto(ctx, now) }); err != nil || !opened {
		return err
	}
	a.Settled = false
	a.Result = func(after Aftermath) error {
		now := widget.CellIn(after.Page, cell)
		if now == nil || isFormOf(now.PlainText(), a.Value, "") || a.Value == "" && strings.Trim(now.PlainText(), "0-– ") == "" {
			return a.gone(after, before)
		}
		f := a.missed(after, before, "%s was entered, but the cell shows %s", a.Quote(a.Value), a.Quote(now.PlainText()))
		f.Actual = now.PlainText()
		return f
	}
	return a.Operate(ctx, func(o *widget.Operator) { o.Commit(editor) })
}
