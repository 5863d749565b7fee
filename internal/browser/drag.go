package browser

import (
	"context"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/input"

	"github.com/plainstep/plainstep/internal/devtools"
	"github.com/plainstep/plainstep/internal/dom"
)

const (
	// Scripts begin a drag on one move past a threshold, and choose the place to drop on later ones.
	dragThreshold = 12
	dragMoves     = 5
)

type dragData = input.DragData

// Drag carries one element onto another, whether the page uses HTML drag and drop or follows the pointer itself.
func (t *Tab) Drag(ctx context.Context, from, onto dom.Ref) error {
	if _, err := t.aim(ctx, onto); err != nil {
		return fmt.Errorf("the place to drop: %w", err)
	}
	if err := t.arm(ctx, from); err != nil {
		return err
	}
	c := t.context
	c.update(func() { t.drag = nil })
	on(c, t.session, input.DragIntercepted, func(e *input.EventDragIntercepted) { t.drag = e.Data })
	devtools.Send(t.session, input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: true})
	defer devtools.Send(t.session, input.SetInterceptDrags, input.SetInterceptDragsParams{})

	t.mouse("mousePressed", t.pointer, SingleClick())
	if err := t.awaitInput(ctx); err != nil {
		return sent(err)
	}
	var pressed string
	if err := t.callOn(ctx, from, &pressed, "guardVerdict"); err != nil {
		return sent(err)
	}
	if pressed != "reached" {
		t.mouse("mouseReleased", t.pointer, Button{"left", 0, 1})
		_ = t.awaitInput(ctx)
		return t.disarm(ctx, from)
	}
	// Some pages begin a drag only once the button has been held for a moment.
	if held, err := t.Work(ctx, BeforeAction); err == nil && held.Due > 0 {
		select {
		case <-time.After(held.Due):
		case <-ctx.Done():
		}
	}
	return sent(t.carry(ctx, onto))
}

func (t *Tab) carry(ctx context.Context, onto dom.Ref) error {
	// The place is chosen before anything moves, since what is being carried will cover it.
	start := t.pointer
	end, err := t.findPoint(ctx, onto, false)
	if err == nil {
		err = t.dragTo(ctx, towards(start, end, dragThreshold))
	} else if err = t.dragTo(ctx, Point{start.X, start.Y + dragThreshold}); err == nil {
		// The drag must have begun before the page scrolls away from under it.
		end, err = t.aim(ctx, onto)
	}
	for move := 1; move <= dragMoves+1 && err == nil; move++ {
		share := min(float64(move)/dragMoves, 1)
		err = t.dragTo(ctx, Point{start.X + (end.X-start.X)*share, start.Y + (end.Y-start.Y)*share})
	}
	if err != nil {
		return err
	}
	if data := t.carried(); data != nil {
		t.dragEvent("drop", end, data)
		if err := t.awaitInput(ctx); err != nil {
			return delivered(err)
		}
	}
	t.mouse("mouseReleased", end, Button{"left", 0, 1})
	return delivered(t.awaitInput(ctx))
}

func towards(from, to Point, distance float64) Point {
	step := func(a, b float64) float64 { return a + max(-distance, min(distance, b-a)) }
	return Point{step(from.X, to.X), step(from.Y, to.Y)}
}

func (t *Tab) dragTo(ctx context.Context, point Point) error {
	if data := t.carried(); data == nil {
		t.mouse("mouseMoved", point, Button{"left", 1, 0})
	} else {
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
