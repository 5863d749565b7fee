package runner

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/plainstep/plainstep/internal/check"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/widget"
)

const (
	// maxViews bounds the screenfuls of a virtual list that are read, and maxRevealed the elements that are scrolled to.
	maxViews    = 400
	maxRevealed = 3
)

// drawing is what a check has done to have all of a page drawn.
type drawing struct {
	revealed int
	sought   bool
	// whole is the page with all its rows, as of when its drawn part read as text.
	whole *dom.Snapshot
	text  string
}

// drawRest scrolls to what a verdict says is not drawn yet, and judges again.
func (c *checking) drawRest(ctx context.Context, claim check.Case, verdict check.Verdict) (check.Case, check.Verdict, error) {
	d := &c.drawing
	if verdict.Dormant != nil && d.revealed < maxRevealed {
		d.revealed++
		return claim, verdict, cmp.Or[error](c.session.Tab.ScrollTo(ctx, verdict.Dormant.Ref), failure.NotYet(result.NotFound, "a part of the page is still fading in"))
	}
	if c.countsUndrawnRows() {
		_, err := c.scrollToEnd(ctx)
		return claim, verdict, cmp.Or[error](err, failure.NotYet(result.NotFound, "the end of the list is not drawn yet"))
	}
	if verdict.Undrawn == nil && !verdict.Narrow {
		return claim, verdict, nil
	}
	// One row is found sooner than all are read.
	if showsRowOf(c.Subject) != nil && c.node == nil && !claim.Pinned && !check.NeedsRest(c.Step) && !d.sought {
		d.sought = true
		if page, err := c.bringOut(ctx, claim.Page); err != nil || page != nil {
			claim = claim.On(cmp.Or(page, claim.Page))
			return claim, check.Judge(claim), err
		}
	}
	if text := claim.Page.Text().String(); text != d.text {
		whole, err := c.scrollThrough(ctx, claim.Page, verdict.Undrawn)
		if err != nil {
			return claim, verdict, err
		}
		d.whole, d.text = whole, text
	}
	// A selector picks only among the elements that exist.
	if d.whole == nil || claim.Pinned && check.TraitsOf(c.Verb).Source == check.FromPage && check.NeedsRest(c.Step) && c.Control == nil {
		return claim, verdict, nil
	}
	claim = claim.On(d.whole)
	if c.Control != nil {
		found, err := c.find(ctx, d.whole, c.Control, c.query())
		if claim.Found = &found; err != nil {
			return claim, verdict, err
		}
	}
	return claim, check.Judge(claim), nil
}

// scrollThrough reads virtual lists from end to end, puts them back, and returns the page with all their rows. It
// returns nil for a list that is too long for that.
func (r *stepRun) scrollThrough(ctx context.Context, page *dom.Snapshot, lists []dom.VirtualList) (*dom.Snapshot, error) {
	var views []*dom.Snapshot
	deadline := time.Now().Add(r.session.NavigationLimit())
	page, err := r.widen(ctx, page)
	if err != nil {
		return nil, err
	}
	for i, list := range lists {
		box, stride := list.Scroller, list.Scroller.View*0.9
		if slices.ContainsFunc(lists[:i], func(done dom.VirtualList) bool { return done.Scroller.Node == box.Node }) {
			continue
		} else if box.Extent > maxViews*stride {
			return nil, nil
		}
		whole, err := r.readViews(ctx, box, stride, deadline, &views)
		if _, back := r.viewAt(ctx, box, box.Top); err != nil || back != nil || !whole {
			return nil, cmp.Or(err, back)
		}
	}
	whole, err := page.Stitch(lists, views)
	if err != nil {
		return nil, failure.NotYet(result.Unsure, "%v", err)
	}
	return whole, nil
}

func (r *stepRun) readViews(ctx context.Context, box dom.Scroller, stride float64, deadline time.Time, views *[]*dom.Snapshot) (whole bool, err error) {
	// A list that keeps growing is loading more for us, and has no end.
	for top, longest := 0.0, 2*box.Extent; time.Now().Before(deadline) && box.Extent <= longest; top += stride {
		view, err := r.viewAt(ctx, box, top)
		if err == nil {
			view, err = r.widen(ctx, view)
		}
		if err != nil {
			return false, err
		}
		// The list may grow as it measures its rows.
		*views, box = append(*views, view), box.In(view)
		if top+box.View >= box.Extent {
			return true, nil
		}
	}
	return false, nil
}

// widen returns the page with the cells that its grids have not drawn.
func (r *stepRun) widen(ctx context.Context, page *dom.Snapshot) (wide *dom.Snapshot, err error) {
	a := r.newAction()
	a.Page = page
	err = a.Operate(ctx, func(o *widget.Operator) { wide = o.Widen() })
	return wide, err
}

// viewAt scrolls a box, and returns the page once it has drawn the rows there.
func (l *Live) viewAt(ctx context.Context, box dom.Scroller, top float64) (view *dom.Snapshot, err error) {
	if err := l.session.Tab.ScrollToOffset(ctx, box.Ref, top); err != nil {
		return nil, err
	}
	err = l.wait(ctx, waiting{rest: true}, func(now look) error {
		if view = now.page; !box.In(view).IsDrawn() {
			return failure.NotYet(result.Unsure, "the list has not drawn the rows that it was scrolled to")
		}
		return nil
	})
	return view, err
}
