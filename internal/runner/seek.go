package runner

import (
	"cmp"
	"context"
	"slices"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/target"
	"github.com/plainstep/plainstep/internal/widget"
)

// seek brings out an element that a list, a grid or a row of tabs has not drawn, and returns the page with it. If there
// is none, it returns the refusal that led to the search.
func (r *stepRun) seek(ctx context.Context, now look, aim *aiming, refusal error) (*dom.Snapshot, error) {
	if refusal == nil {
		return r.scrollToEnd(ctx)
	}
	namesRecord := slices.ContainsFunc(r.Subject.Plainly(), func(p target.Part) bool {
		return p.Likeliest().Kind.OneOf("row", "cell", "item", "tab", "column", "columnheader")
	})
	// Any other element may merely be late.
	if r.node != nil || r.choice.Tied != nil || r.isPinned() || aim.sought || !asFailure(refusal).Retryable || !namesRecord && !now.patient {
		return nil, refusal
	}
	aim.sought = true
	page, err := r.bringOut(ctx, now.page)
	if page == nil {
		err = cmp.Or(err, refusal)
	}
	return page, err
}

// bringOut returns nil if the step's element is nowhere to be scrolled to.
func (r *stepRun) bringOut(ctx context.Context, page *dom.Snapshot) (with *dom.Snapshot, err error) {
	found := func(page *dom.Snapshot) bool {
		result := match.Find(page, r.query())
		return result.Node != nil && !result.Node.IsCopy() && result.Quality != match.Paraphrase || result.Tied != nil
	}
	a := r.newAction()
	a.Page = page
	err = a.Operate(ctx, func(o *widget.Operator) {
		if o.SeekInGrids(found, showsRowOf(r.Subject)) || !r.Verb.IsCheck() && r.Subject.Head().Kind == "tab" && o.SeekTab(found) {
			with = o.Page
		}
	})
	return with, err
}

// showsRowOf returns the test of whether a page has the row that a description names by its words. It is nil if it names none.
func showsRowOf(d target.Description) func(*dom.Snapshot) bool {
	if d.Head().Kind.OneOf("column", "columnheader") {
		return func(*dom.Snapshot) bool { return true }
	}
	for _, part := range d.Plainly() {
		if row := part.Likeliest(); row.Kind == "row" && cmp.Or(row.Holds, row.Name) != nil {
			return func(page *dom.Snapshot) bool {
				return slices.ContainsFunc(page.Nodes, func(n *dom.Node) bool {
					return n.IsDataRow() && n.Visible && n.Text().Contains(cmp.Or(row.Holds, row.Name).Text)
				})
			}
		}
	}
	return nil
}

// undrawnEnd returns the virtual list whose rows the step counts from an end that is not drawn, and where that end is.
func (r *stepRun) undrawnEnd() (list dom.VirtualList, top float64, counts bool) {
	for _, part := range r.Subject.Plainly() {
		ph := part.Likeliest()
		if ph.Order == 0 || r.node == nil || !ph.Kind.IsUnit() {
			continue
		}
		for _, list := range r.page.VirtualLists() {
			if top = 0; ph.Order < 0 {
				top = list.Scroller.Extent - list.Scroller.View
			}
			if list.Holder.Contains(r.node) && max(top-list.Scroller.Top, list.Scroller.Top-top) > 1 {
				return list, top, true
			}
		}
	}
	return list, 0, false
}

func (r *stepRun) countsUndrawnRows() bool {
	_, _, counts := r.undrawnEnd()
	return counts
}

func (r *stepRun) scrollToEnd(ctx context.Context) (*dom.Snapshot, error) {
	list, top, _ := r.undrawnEnd()
	return r.viewAt(ctx, list.Scroller, top)
}
