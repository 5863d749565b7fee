package browser

import (
	"context"

	"github.com/chromedp/cdproto/page"

	"github.com/plainstep/plainstep/internal/devtools"
	"github.com/plainstep/plainstep/internal/dom"
)

// Screenshot returns a PNG of the viewport, and the part of the page that it shows, in the units of a snapshot's boxes.
func (t *Tab) Screenshot(ctx context.Context) ([]byte, dom.Box, error) {
	t.context.update(func() { t.draw(true) })
	var viewport dom.Box
	if err := t.callTop(ctx, &viewport, "viewport"); err != nil {
		return nil, viewport, err
	}
	shot, err := t.capture(ctx, page.CaptureScreenshotParams{Format: "png"})
	return shot, viewport, err
}

func (t *Tab) capture(ctx context.Context, params page.CaptureScreenshotParams) ([]byte, error) {
	params.OptimizeForSpeed = new(true)
	shot, err := await(ctx, t, devtools.Send(t.session, page.CaptureScreenshot, params), t.main.suspended)
	return shot.Data, err
}

// Highlight outlines an element for someone who is watching the window. The page's DOM is not changed.
func (t *Tab) Highlight(ctx context.Context, ref dom.Ref) error {
	return t.callOn(ctx, ref, nil, "highlight")
}
