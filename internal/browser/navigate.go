package browser

import (
	"context"
	"errors"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/plainstep/plainstep/internal/devtools"
)

// ErrNoHistory says that there is no page to go back or forward to.
var ErrNoHistory = errors.New("there is no such page in the tab's history")

// ErrNoAnswer says that a navigation ran out of time.
var ErrNoAnswer = errors.New("the server did not answer in time")

// Arrival is how the server answered for the tab's latest document.
type Arrival struct {
	// Method is that of the request that gave the document, after any redirects.
	Method     string
	Status     int
	StatusText string
	// Failure is the browser's name for a network error, such as net::ERR_CONNECTION_REFUSED.
	Failure string
	// Unreachable says that the tab shows the browser's error page, or that a link to a PDF led to none.
	Unreachable bool
}

// Arrival returns how the tab's latest document arrived.
func (t *Tab) Arrival() (arrival Arrival) {
	t.context.peek(func() { arrival = t.arrival })
	return arrival
}

// Unfinished reports whether the tab's document is still being read, or waits for the scripts that came with it.
func (t *Tab) Unfinished() (unfinished bool) {
	t.context.peek(func() { unfinished = t.unfinished })
	return unfinished
}

// TakeAsFinished gives up on the rest of the tab's document.
func (t *Tab) TakeAsFinished() { t.context.update(func() { t.unfinished = false }) }

// Navigate goes to an address, and returns once the tab shows the new document, which may be still loading.
func (t *Tab) Navigate(ctx context.Context, url string, limit time.Duration) (Arrival, error) {
	t.markInput()
	var downloads int
	t.context.update(func() { t.addressed, downloads = true, t.main.downloads })
	deadline := time.After(limit)
	commits := t.commits()
	navigated, err := awaitUntil(ctx, t, devtools.Send(t.session, page.Navigate, page.NavigateParams{URL: url}), nil, deadline)
	switch {
	case errors.Is(err, ErrUnresponsive):
		return Arrival{}, ErrNoAnswer
	case devtools.Refused(err):
		return Arrival{Failure: "the browser refused the address"}, nil
	case err != nil || navigated.IsDownload:
		return Arrival{}, err
	case navigated.ErrorText == "net::ERR_ABORTED" && t.context.browser.major < navigateTellsDownloadSince && t.beginsDownload(ctx, downloads, limit):
		return Arrival{}, nil
	case navigated.ErrorText != "" && navigated.ErrorText != "net::ERR_HTTP_RESPONSE_CODE_FAILURE":
		return Arrival{Failure: networkError(navigated.ErrorText)}, nil
	case navigated.LoaderID == "":
		return Arrival{}, nil // Only the fragment changed.
	}
	return t.arrive(ctx, commits, limit)
}

// beginsDownload reports whether an aborted navigation has become a download, the news of which may follow the answer.
func (t *Tab) beginsDownload(ctx context.Context, before int, limit time.Duration) bool {
	const newsComesWithin = 5 * time.Second
	ctx, cancel := context.WithTimeout(ctx, min(limit, newsComesWithin))
	defer cancel()
	return t.context.until(ctx, func() bool { return t.main.downloads > before }) == nil
}

// Reload loads the tab's page again.
func (t *Tab) Reload(ctx context.Context, limit time.Duration) (Arrival, error) {
	t.markInput()
	commits := t.commits()
	reloading := devtools.Send(t.session, page.Reload, page.ReloadParams{})
	if _, err := awaitUntil(ctx, t, reloading, nil, time.After(limit)); err != nil {
		return Arrival{}, err
	}
	return t.arrive(ctx, commits, limit)
}

// Travel goes back (-1) or forward (1) in the tab's history.
func (t *Tab) Travel(ctx context.Context, by int, limit time.Duration) (Arrival, error) {
	history, err := await(ctx, t, devtools.Send(t.session, page.GetNavigationHistory, cdp.Empty{}), nil)
	if err != nil {
		return Arrival{}, err
	}
	index := int(history.CurrentIndex) + by
	if index < 0 || index >= len(history.Entries) || isBlank(history.Entries[index].URL) {
		return Arrival{}, ErrNoHistory
	}
	t.markInput()
	commits := t.commits()
	going := devtools.Send(t.session, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: history.Entries[index].ID})
	if _, err := await(ctx, t, going, nil); err != nil {
		return Arrival{}, err
	}
	return t.arrive(ctx, commits, limit)
}

// commits returns how many times each frame has moved on. A step through history may move an inner frame alone.
func (t *Tab) commits() map[*frame]int {
	counts := map[*frame]int{}
	t.context.peek(func() {
		for _, f := range t.frames {
			counts[f] = f.commits
		}
	})
	return counts
}

func (t *Tab) arrive(ctx context.Context, before map[*frame]int, limit time.Duration) (arrival Arrival, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, ErrNoAnswer)
	defer cancel()
	waited := t.context.until(ctx, func() bool {
		arrival, err = t.arrival, t.obstacle(nil)
		if t.main.commits > before[t.main] && (t.main.navigation == nil || t.main.commits > before[t.main]+1 || arrival.Status != 0) {
			return true
		}
		for f, count := range before {
			if f.commits > count && t.main.navigation == nil {
				return true
			}
		}
		return err != nil
	})
	return arrival, errors.Join(waited, err)
}
