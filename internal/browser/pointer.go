package browser

import (
	"cmp"
	"context"
	"errors"

	"github.com/chromedp/cdproto/input"

	"github.com/plainstep/plainstep/internal/dom"
)

// Point is a place in the viewport, in CSS pixels.
type Point struct{ X, Y float64 }

// NotReady says why an element cannot be used just now. Nothing was done to it, so trying again is safe.
type NotReady struct {
	// Reason completes a sentence about the element, as in "is covered by …".
	Reason string
}

func (e *NotReady) Error() string { return "the element " + e.Reason }

// Button says how to click.
type Button struct {
	name  input.MouseButton
	mask  int64
	count int64
}

// SingleClick is one press of the left button.
func SingleClick() Button { return Button{"left", 1, 1} }

// DoubleClick is two presses of the left button.
func DoubleClick() Button { return Button{"left", 1, 2} }

// RightClick is one press of the right button.
func RightClick() Button { return Button{"right", 2, 1} }

type aiming struct {
	Point
	Reason string
	// Carried says that an animation is moving the element.
	Carried bool
}

func (a aiming) err() error {
	if a.Reason != "" {
		return &NotReady{a.Reason}
	}
	return nil
}

// aim scrolls an element into view if need be, and returns a point of the top viewport at which it takes the pointer.
func (t *Tab) aim(ctx context.Context, ref dom.Ref) (Point, error) {
	return t.findPoint(ctx, ref, true, nil)
}

func (t *Tab) findPoint(ctx context.Context, ref dom.Ref, mayScroll bool, at *dom.Spot) (Point, error) {
	var aimed aiming
	err := t.callOn(ctx, ref, &aimed, "aim", mayScroll, at)
	for err == nil && aimed.Carried && mayScroll && t.SkipAhead(ctx, Never) > 0 {
		aimed = aiming{}
		err = t.callOn(ctx, ref, &aimed, "aim", mayScroll, at)
	}
	for err == nil && aimed.Reason == "" {
		var w *world
		if w, err = t.worldFor(ref); err != nil || w.frame == t.main {
			break
		}
		ref = w.owner
		err = t.callOn(ctx, ref, &aimed, "aimThroughFrame", aimed.X, aimed.Y)
	}
	if err != nil {
		return Point{}, err
	}
	return aimed.Point, aimed.err()
}

// Hover moves the pointer onto an element, once the element is still and uncovered.
func (t *Tab) Hover(ctx context.Context, ref dom.Ref) error { return t.hover(ctx, ref, nil) }

func (t *Tab) hover(ctx context.Context, ref dom.Ref, at *dom.Spot) error {
	point, err := t.findPoint(ctx, ref, true, at)
	if err != nil {
		return err
	}
	w, err := t.worldFor(ref)
	if err != nil {
		return err
	}
	t.markInput()
	// The move takes a frame to arrive, and so does telling whether the element is still: the two share it.
	t.mouse("mouseMoved", point, Button{name: "none"})
	watching := t.invoke(w, "holdsStill", ref.ID)
	var still aiming
	if err := cmp.Or(watching.into(ctx, &still), t.awaitInput(ctx)); err != nil {
		return err
	}
	if still.Reason != "" || w.frame == t.main {
		return still.err()
	}
	// The frame itself may be moving, and the browser may not yet know that it has scrolled into view.
	again, err := t.findPoint(ctx, ref, true, at)
	if err != nil {
		return err
	}
	var arrived bool
	if err := t.callOn(ctx, ref, &arrived, "hasPointer"); err != nil {
		return err
	}
	if again != point || !arrived {
		return &NotReady{"is in a frame that is still moving"}
	}
	return nil
}

// RestPointer moves the pointer into a corner, which closes the tooltip or the menu that it was holding open.
func (t *Tab) RestPointer(ctx context.Context) error {
	t.mouse("mouseMoved", Point{}, Button{name: "none"})
	return t.awaitInput(ctx)
}

// Click presses an element with the real pointer. If something else slips under the pointer at the last moment, the
// press is swallowed before the page sees it, and the error is a NotReady.
func (t *Tab) Click(ctx context.Context, ref dom.Ref, button Button) error {
	return t.ClickAt(ctx, ref, nil, button)
}

// ClickAt is Click at a spot of the element, if that is in reach.
func (t *Tab) ClickAt(ctx context.Context, ref dom.Ref, at *dom.Spot, button Button) error {
	if err := t.arm(ctx, ref, at); err != nil {
		return err
	}
	for count := range button.count {
		t.mouse("mousePressed", t.pointer, Button{button.name, button.mask, count + 1})
		t.mouse("mouseReleased", t.pointer, Button{button.name, 0, count + 1})
	}
	if err := t.awaitInput(ctx); err != nil {
		return delivered(err)
	}
	return t.disarm(ctx, ref)
}

// arm puts the pointer on an element, and has the page script guard the next press.
func (t *Tab) arm(ctx context.Context, ref dom.Ref, at *dom.Spot) error {
	if err := t.hover(ctx, ref, at); err != nil {
		return err
	}
	var armed aiming
	if err := t.callOn(ctx, ref, &armed, "guard"); err != nil {
		return err
	}
	t.markGesture()
	return armed.err()
}

func (t *Tab) disarm(ctx context.Context, ref dom.Ref) error {
	var verdict string
	if err := t.callOn(ctx, ref, &verdict, "unguard"); err != nil {
		return delivered(err)
	}
	switch verdict {
	case "swallowed":
		return &NotReady{"moved away from under the pointer"}
	case "unseen":
		return errors.New("the press did not reach the element")
	}
	return nil
}

// delivered forgives what input may itself cause: a navigation, a dialog, a tab that closes.
func delivered(err error) error {
	if errors.Is(err, ErrStale) || errors.Is(err, ErrDialog) || errors.Is(err, ErrTabClosed) {
		return nil
	}
	return err
}

func (t *Tab) mouse(kind input.DispatchMouseEventType, at Point, button Button) {
	t.pointer, t.lastLook.news = at, -1
	params := input.DispatchMouseEventParams{Type: kind, X: at.X, Y: at.Y, Button: button.name, Buttons: button.mask, ClickCount: button.count}
	if button.mask != 0 {
		params.Force = 0.5 // What a mouse reports while a button is down.
	}
	sendInput(t, input.DispatchMouseEvent, params)
}

// ScrollTo brings an element to the middle of the viewport.
func (t *Tab) ScrollTo(ctx context.Context, ref dom.Ref) error {
	t.markInput()
	return t.attempt(ctx, ref, "scrollTo")
}

// Scroll moves a scrolling box to its "top" or "bottom", or a screenful "up" or "down". With the zero Ref it moves the
// page, or else the page's main scrolling box.
func (t *Tab) Scroll(ctx context.Context, ref dom.Ref, direction string) error {
	t.markInput()
	if ref == (dom.Ref{}) {
		return t.callTop(ctx, nil, "scrollPage", direction)
	}
	return t.attempt(ctx, ref, "scrollBox", direction)
}

// ScrollToOffset scrolls a box, or the window for the root element, so that this many pixels lie above its view.
func (t *Tab) ScrollToOffset(ctx context.Context, ref dom.Ref, top float64) error {
	t.markInput()
	return t.attempt(ctx, ref, "scrollToOffset", top)
}

// ScrollAround scrolls the nearest box around an element by screenfuls, and reports whether it had any way to go.
func (t *Tab) ScrollAround(ctx context.Context, ref dom.Ref, across, down float64) (moved bool, err error) {
	t.markInput()
	err = t.callOn(ctx, ref, &moved, "scrollAround", across, down)
	return moved, err
}

// attempt calls a function of the page script that returns why it could do nothing, or else nothing.
func (t *Tab) attempt(ctx context.Context, ref dom.Ref, function string, args ...any) error {
	var tried aiming
	if err := t.callOn(ctx, ref, &tried.Reason, function, args...); err != nil {
		return err
	}
	return tried.err()
}

// sent makes an error final. It is for errors that come after input, when trying again would repeat the input.
func sent(err error) error {
	var notReady *NotReady
	if errors.As(err, &notReady) || errors.Is(err, ErrStale) || errors.Is(err, ErrDialog) || errors.Is(err, ErrTabClosed) {
		return errors.New("it was cut short: " + err.Error())
	}
	return err
}
