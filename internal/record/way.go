package record

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/match"
)

// ownDoing is how long after a gesture the page's own script may be the one that goes back, or closes its tab.
const ownDoing = 1500 * time.Millisecond

// way is where the person is among tabs and addresses.
type way struct {
	tab     *browser.Tab
	visited []*browser.Tab
	// back and forward are the addresses beside the tab's own in its history.
	back, forward string
	// opensApart says that the next new tab was opened by the person, and not by the page.
	opensApart bool
	// lastInput is the time of the last gesture on a page, and closedAt when the tab was found closed.
	lastInput, closedAt time.Time
}

func (r *Recorder) noteNeighbours(ctx context.Context) {
	if back, forward, err := r.tab.Neighbours(ctx); err == nil {
		r.back, r.forward = back, forward
	}
}

// switchTo records the move to another tab, which shows an address. It reports whether the step opens that.
func (r *Recorder) switchTo(tab *browser.Tab, address string) (opened bool) {
	if tab == r.tab {
		return false
	}
	left, isNew := r.tab, !slices.Contains(r.visited, tab)
	open := slices.DeleteFunc(r.draft.Context().Tabs(), (*browser.Tab).Closed)
	if left.Closed() && r.closedAt.Sub(r.lastInput) > ownDoing {
		r.say("Close the tab")
	}
	switch place := slices.Index(open, tab); {
	case isNew && r.opensApart:
		r.say("Open " + strings.TrimPrefix(r.draft.GoTo(address), "Go to ") + " in a new tab")
		opened, r.opensApart = true, false
	case isNew:
		r.say("Switch to the new tab")
	case !left.Closed() || len(open) > 1:
		r.say("Switch to the " + match.Ordinal(place+1) + " tab")
	}
	r.tab, r.visited, r.closedAt, r.page = tab, append(r.visited, tab), time.Time{}, nil
	return opened
}

// navigated records what the person has asked of the browser itself.
func (r *Recorder) navigated(g browser.Gesture) {
	if !strings.HasPrefix(g.Value, "http") && !strings.HasPrefix(g.Value, "file:") {
		return // The browser's own pages are no part of a test.
	}
	if !slices.Contains(r.visited, g.Tab) {
		if r.opensApart = r.opensApart || g.Kind == browser.Went && g.Tab.Opener() == nil && g.At.Sub(r.lastInput) > ownDoing; !r.opensApart {
			return
		}
	}
	if g.Kind == browser.Travelled && g.At.Sub(r.lastInput) < ownDoing/3 || r.switchTo(g.Tab, g.Value) {
		return
	}
	switch {
	case g.Kind == browser.Reloaded:
		r.say("Reload the page")
	case g.Kind == browser.Travelled && g.Value == r.back:
		r.say("Go back")
	case g.Kind == browser.Travelled && g.Value == r.forward:
		r.say("Go forward")
	default:
		r.say(r.draft.GoTo(g.Value))
	}
	r.pointer.begin(g)
}
