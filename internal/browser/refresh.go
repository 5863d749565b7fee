package browser

import (
	"context"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/plainstep/plainstep/internal/devtools"
)

// Refresh empties the caches of the contexts that wait for a test, since the app's files may change before it comes.
// If none is like the last that was asked for, as after a failure, it opens one.
func (b *Browser) Refresh(ctx context.Context) {
	b.mu.Lock()
	spare, options := b.spare, b.latest
	b.spare = nil
	b.mu.Unlock()
	if !b.headed && !slices.ContainsFunc(spare, func(c *Context) bool { return c.options == options }) {
		if c, err := b.NewContext(ctx, options); err == nil {
			spare = append(spare, c)
		}
	}
	for _, c := range spare {
		if _, err := ask(ctx, devtools.Send(c.Tabs()[0].session, network.ClearBrowserCache, cdp.Empty{})); err != nil {
			c.Close()
			continue
		}
		b.mu.Lock()
		b.spare = append(b.spare, c)
		b.mu.Unlock()
	}
}
