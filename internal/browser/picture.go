package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/plainstep/plainstep/internal/devtools"
	"github.com/plainstep/plainstep/internal/dom"
)

// ScreenName tells apart the screens on which one page looks different, as "1280x720" or "393x659@3x".
func (c *Context) ScreenName() (name string) {
	c.peek(func() {
		screen := c.options.screen()
		if name = fmt.Sprintf("%dx%d", screen.Width, screen.Height); screen.Scale != 1 {
			name += fmt.Sprintf("@%gx", screen.Scale)
		}
	})
	return name
}

// Density returns how many of the screen's pixels make one CSS pixel.
func (c *Context) Density() (scale float64) {
	c.peek(func() { scale = c.options.screen().Scale })
	return scale
}

// Pose has all of the page drawn, stops its animations and hides its caret, until EndPose.
// It returns a font or an image that is still on its way, or "".
func (t *Tab) Pose(ctx context.Context) (awaited string, err error) {
	t.context.update(func() { t.draw(true) })
	err = t.askFrames(ctx, func(value json.RawMessage) {
		var inFrame string
		_ = json.Unmarshal(value, &inFrame) // A frame that has gone says nothing.
		awaited = cmp.Or(awaited, inFrame)
	}, "pose")
	// No script can tell whether a background has come.
	t.context.peek(func() {
		for _, r := range t.context.requests {
			if r.Kind == "Image" && r.source.tab == t {
				awaited = cmp.Or(awaited, r.URL)
			}
		}
	})
	return awaited, err
}

// EndPose lets the page move again. One that can't be asked has nothing left to undo.
func (t *Tab) EndPose(ctx context.Context) {
	_ = t.askFrames(ctx, func(json.RawMessage) {}, "endPose")
}

// Reveal scrolls to an element unless all of it shows.
func (t *Tab) Reveal(ctx context.Context, ref dom.Ref) error {
	var gone string
	if err := t.callOn(ctx, ref, &gone, "reveal"); err != nil || gone == "" {
		return err
	}
	return ErrStale
}

// Extent returns the box of the whole document, in the units of a snapshot's boxes.
func (t *Tab) Extent(ctx context.Context) (dom.Box, error) {
	metrics, err := await(ctx, t, devtools.Send(t.session, page.GetLayoutMetrics, cdp.Empty{}), t.main.suspended)
	if err != nil {
		return dom.Box{}, err
	}
	window, content := metrics.CSSLayoutViewport, metrics.CSSContentSize
	return dom.Box{X: -float64(window.PageX), Y: -float64(window.PageY), Width: content.Width, Height: content.Height}, nil
}

// Picture returns a PNG of a part of the document, in view or not. It has the screen's own pixels, since a page that
// is scaled for it comes out in more than one way.
func (t *Tab) Picture(ctx context.Context, part, extent dom.Box) ([]byte, error) {
	var view dom.Box
	if err := t.callTop(ctx, &view, "viewport"); err != nil {
		return nil, err
	}
	// The size is rounded by itself, so that it does not depend on the place.
	density := t.context.Density()
	whole := func(length float64) float64 { return math.Round(length*density) / density }
	clip := &page.Viewport{X: whole(part.X - extent.X), Y: whole(part.Y - extent.Y), Width: math.Round(part.Width), Height: math.Round(part.Height), Scale: 1}
	beyond := view.Union(part) != view
	if beyond {
		// The first frame of what lies outside the window may lack some layers, so that one is drawn and dropped.
		t.context.peek(func() { t.context.setScreenShowing(t.session, clip) })
		defer t.context.peek(func() { t.context.setScreen(t.session, true) })
		if _, err := t.capture(ctx, page.CaptureScreenshotParams{Format: "jpeg", Quality: new(int64(1)), Clip: clip, CaptureBeyondViewport: &beyond}); err != nil {
			return nil, err
		}
	}
	return t.capture(ctx, page.CaptureScreenshotParams{Format: "png", Clip: clip, CaptureBeyondViewport: &beyond})
}

// Paint returns the colours of an element.
func (t *Tab) Paint(ctx context.Context, ref dom.Ref) (dom.Paint, error) {
	var paint *dom.Paint
	if err := t.callOn(ctx, ref, &paint, "paint"); err != nil || paint == nil {
		return dom.Paint{}, cmp.Or(err, ErrStale)
	}
	return *paint, nil
}
