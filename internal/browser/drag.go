package browser

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"github.com/chromedp/cdproto/input"

	"github.com/plainstep/plainstep/internal/devtools"
	"github.com/plainstep/plainstep/internal/dom"
)

const (
	// Scripts begin a drag on one move past a threshold, and choose the place to drop on later ones.
	dragThreshold = 12
	// mostLingering is how many frames the pointer rests on the place to drop, at most.
	mostLingering = 20
)

type dragData = input.DragData

// Drag carries one element onto a spot of another, whether the page uses HTML drag and drop or follows the pointer itself.
func (t *Tab) Drag(ctx context.Context, from, onto dom.Ref, at *dom.Spot) error {
	if _, err := t.aim(ctx, onto); err != nil {
		return fmt.Errorf("the place to drop: %w", err)
	}
	c := t.context
	c.update(func() { t.drag = nil })
	on(c, t.session, input.DragIntercepted, func(e *input.EventDragIntercepted) { t.drag = e.Data })
	devtools.Send(t.session, input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: true})
	defer devtools.Send(t.session, input.SetInterceptDrags, input.SetInterceptDragsParams{})
	if _, err := t.Grab(ctx, from, nil); err != nil {
		return err
	}
	// Some pages begin a drag only once the button has been held for a moment.
	if held, err := t.Work(ctx, BeforeAction); err == nil && held.Due > 0 {
		select {
		case <-time.After(held.Due):
		case <-ctx.Done():
		}
	}
	return sent(cmp.Or(t.carry(ctx, onto, at), t.Release(ctx)))
}

// Grab presses the button on an element and keeps it down. It returns where.
func (t *Tab) Grab(ctx context.Context, ref dom.Ref, at *dom.Spot) (Point, error) {
	if err := t.arm(ctx, ref, at); err != nil {
		return Point{}, err
	}
	t.mouse("mousePressed", t.pointer, SingleClick())
	var pressed string
	if err := cmp.Or(t.awaitInput(ctx), t.callOn(ctx, ref, &pressed, "guardVerdict")); err != nil {
		return Point{}, sent(err)
	}
	if pressed != "reached" {
		_ = t.Release(ctx)
		return Point{}, cmp.Or[error](t.disarm(ctx, ref), &NotReady{"did not take the press"})
	}
	return t.pointer, nil
}

// Release lets the button go where the pointer is.
func (t *Tab) Release(ctx context.Context) error {
	t.mouse("mouseReleased", t.pointer, Button{"left", 0, 1})
	return delivered(t.awaitInput(ctx))
}

func (t *Tab) carry(ctx context.Context, onto dom.Ref, at *dom.Spot) error {
	// The place is chosen before anything moves, since what is being carried will cover it.
	start := t.pointer
	end, err := t.findPoint(ctx, onto, false, at)
	if err == nil {
		err = t.DragTo(ctx, towards(start, end, dragThreshold))
	} else if err = t.DragTo(ctx, Point{start.X, start.Y + dragThreshold}); err == nil {
		// The drag must have begun before the page scrolls away from under it.
		end, err = t.findPoint(ctx, onto, true, at)
	}
	// A list sorts itself as the pointer passes, and ignores it while its items slide. So the pointer goes straight there.
	approach := towards(end, start, 2)
	if at != nil && math.Abs(end.X-start.X) > math.Abs(end.Y-start.Y) && at[1] != 0.5 {
		// Some go by the way that the pointer last moved, which must be towards the edge.
		approach = Point{end.X, end.Y + math.Copysign(dragThreshold/2, 0.5-at[1])}
	}
	for _, point := range []Point{towards(start, end, 2*dragThreshold), approach, towards(end, approach, 1), end} {
		err = cmp.Or(err, t.DragTo(ctx, point))
	}
	if err == nil {
		err = t.linger(ctx, end)
	}
	if data := t.carried(); data != nil && err == nil {
		t.dragEvent("drop", end, data)
		t.context.update(func() { t.drag = nil })
		return delivered(t.awaitInput(ctx))
	}
	return err
}

// linger stays over the place until the page has stopped making room there.
func (t *Tab) linger(ctx context.Context, at Point) error {
	for range mostLingering {
		work, err := t.Work(ctx, BeforeVerdict)
		if err := cmp.Or(err, t.DragTo(ctx, at)); err != nil || work.Due == 0 {
			return err
		}
	}
	return nil
}

func towards(from, to Point, distance float64) Point {
	step := func(a, b float64) float64 { return a + max(-distance, min(distance, b-a)) }
	return Point{step(from.X, to.X), step(from.Y, to.Y)}
}

// DragTo moves the pointer with its button down.
func (t *Tab) DragTo(ctx context.Context, point Point) error {
	if data := t.carried(); data == nil {
		t.mouse("mouseMoved", point, Button{"left", 1, 0})
	} else {
		t.pointer = point
		t.dragEvent("dragEnter", point, data)
		t.dragEvent("dragOver", point, data)
	}
	if err := t.awaitInput(ctx); err != nil {
		return err
	}
	return t.callTop(ctx, nil, "nextFrame")
}

func (t *Tab) carried() (data *dragData) {
	t.context.peek(func() { data = t.drag })
	return data
}

func (t *Tab) dragEvent(kind input.DispatchDragEventType, at Point, data *dragData) {
	sendInput(t, input.DispatchDragEvent, input.DispatchDragEventParams{Type: kind, X: at.X, Y: at.Y, Data: data})
}
