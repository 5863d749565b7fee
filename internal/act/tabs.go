package act

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/result"
)

func switchTab(ctx context.Context, a *Action) error {
	tab, err := a.wantedTab(ctx)
	if err != nil {
		return err
	}
	a.moveTo(tab)
	a.JustSwitched, a.Started = true, true
	return tab.Activate(ctx)
}

func (a *Action) wantedTab(ctx context.Context) (*browser.Tab, error) {
	tabs := slices.DeleteFunc(a.Context.Tabs(), (*browser.Tab).Closed)
	switch a.Extra {
	case "":
		return a.tabTitled(ctx, tabs)
	case "new":
		for _, tab := range slices.Backward(tabs) {
			if tab != a.Tab && !slices.Contains(a.visited, tab) {
				return tab, nil
			}
		}
		// After an action that could have opened a tab, an old tab is not the new one.
		if last := tabs[len(tabs)-1]; last != a.Tab && last != a.Context.Tabs()[0] && a.JustSwitched {
			return last, nil
		}
		return nil, failure.NotYet(result.NotFound, "no new tab was opened")
	case "last":
		return tabs[len(tabs)-1], nil
	case "previous":
		for _, tab := range slices.Backward(a.visited) {
			if tab != a.Tab && !tab.Closed() {
				return tab, nil
			}
		}
		if len(a.visited) > 0 {
			return a.Tab, nil // The tab to leave has closed itself.
		}
		return nil, failure.BadStep("the test has been on no other tab")
	}
	position, _ := strconv.Atoi(a.Extra)
	if position < 1 || position > len(tabs) {
		return nil, failure.NotYet(result.NotFound, "there is no tab number %s: %d are open", a.Extra, len(tabs))
	}
	return tabs[position-1], nil
}

func (a *Action) tabTitled(ctx context.Context, tabs []*browser.Tab) (*browser.Tab, error) {
	var exact, partial []*browser.Tab
	var titles []string
	for _, tab := range tabs {
		page, err := tab.Look(ctx)
		if err != nil {
			return nil, err
		}
		titles = append(titles, a.Quote(page.Title))
		if title := dom.NewText(page.Title); title.Equals(a.Value) {
			exact = append(exact, tab)
		} else if title.Contains(a.Value) {
			partial = append(partial, tab)
		}
	}
	if len(exact) == 0 {
		exact = partial
	}
	if len(exact) == 1 {
		return exact[0], nil
	}
	f := failure.NotYet(result.NotFound, "%d tabs are titled %s", len(exact), a.Quote(a.Value))
	f.Notes = []string{"the titles are " + strings.Join(titles, ", ")}
	return nil, f
}

func closeTab(ctx context.Context, a *Action) error {
	if a.Origin.Closed() {
		a.note("it had closed itself")
		return nil
	}
	return a.Origin.Close(ctx)
}
