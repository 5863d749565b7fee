package browser

import (
	"cmp"
	"context"
	"errors"
	"time"
)

// AwaitNews waits until the work may have ended, the browser has reported something since it was seen, or limit has passed.
func (t *Tab) AwaitNews(ctx context.Context, work Work, limit time.Duration) {
	select {
	case <-work.changed:
	case <-time.After(min(cmp.Or(work.Due, limit), limit)):
	case <-ctx.Done():
	}
}

// HasChanged reports whether the top document's DOM has changed since the last look.
func (t *Tab) HasChanged(ctx context.Context) (changed bool) {
	return t.callTop(ctx, &changed, "hasChanged") == nil && changed
}

// AwaitChange waits until the page may look different: its DOM has changed, its document has been replaced, its last
// request has ended, or limit has passed. On a page that is slow to look at, it leaves the page time of its own.
func (t *Tab) AwaitChange(ctx context.Context, limit time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	rested := time.After(2 * t.lastLook.took)
	var w *world
	changed := t.context.peek(func() {
		if w = t.main.world; w != nil && errors.Is(t.obstacle(w.stale), ErrStale) {
			w = nil
		}
	})
	if w == nil {
		t.AwaitNews(ctx, Work{changed: changed}, limit)
		return
	}
	wasLoading := t.Requested().Pending()
	_, err := await(ctx, t, t.invoke(w, "nextChange", limit.Milliseconds()).reply, func() bool {
		return w.stale() || wasLoading && !t.requestedWork(BeforeAction).Pending()
	})
	if err == nil {
		select {
		case <-rested:
		case <-ctx.Done():
		}
	}
}
