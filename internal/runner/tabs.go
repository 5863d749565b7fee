package runner

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/result"
)

func (l *Live) openTabs() []*browser.Tab {
	return slices.DeleteFunc(l.context.Tabs(), (*browser.Tab).Closed)
}

// followTab goes back to the tab that the test came from, when its own has closed.
func (l *Live) followTab() error {
	if !l.tab.Closed() {
		return nil
	}
	for _, tab := range slices.Backward(slices.Concat(l.context.Tabs(), l.visited)) {
		if !tab.Closed() {
			l.moveTo(tab)
			return nil
		}
	}
	return errNoTab
}

func (l *Live) moveTo(tab *browser.Tab) {
	l.tab, l.visited = tab, append(l.visited, tab)
	// Nothing is known of what this tab showed before, so nothing on it counts as new.
	l.switched = true
}

func (c *current) switchTab(ctx context.Context) error {
	return c.onPage(ctx, waiting{errorPage: true, blind: true}, func(moment) error {
		tab, err := c.wantedTab(ctx)
		if err != nil {
			return err
		}
		c.moveTo(tab)
		return tab.Activate(ctx)
	})
}

func (c *current) wantedTab(ctx context.Context) (*browser.Tab, error) {
	tabs := c.openTabs()
	switch c.Extra {
	case "":
		return c.tabTitled(ctx, tabs)
	case "new":
		for _, tab := range slices.Backward(tabs) {
			if !slices.Contains(c.visited, tab) {
				return tab, nil
			}
		}
		if last := tabs[len(tabs)-1]; last != c.tab && last != c.visited[0] && !c.actedSinceSwitch() {
			return last, nil
		}
		return nil, notYet(result.NotFound, "no new tab was opened")
	case "last":
		return tabs[len(tabs)-1], nil
	case "previous":
		for _, tab := range slices.Backward(c.visited) {
			if tab != c.tab && !tab.Closed() {
				return tab, nil
			}
		}
		if len(c.visited) > 1 {
			return c.tab, nil // The tab to leave has closed itself.
		}
		return nil, badStep("the test has been on no other tab")
	}
	position, _ := strconv.Atoi(c.Extra)
	if position < 1 || position > len(tabs) {
		return nil, notYet(result.NotFound, "there is no tab number %s: %d are open", c.Extra, len(tabs))
	}
	return tabs[position-1], nil
}

// actedSinceSwitch reports whether the step before this one could have opened a tab. If so, an old tab is not the new one.
func (c *current) actedSinceSwitch() bool {
	for _, event := range slices.Backward(c.record.Steps) {
		if !strings.HasPrefix(event.Action, "assert-") {
			return event.Action != string(c.Verb)
		}
	}
	return true
}

func (c *current) tabTitled(ctx context.Context, tabs []*browser.Tab) (*browser.Tab, error) {
	var exact, partial []*browser.Tab
	var titles []string
	for _, tab := range tabs {
		page, err := tab.Look(ctx)
		if err != nil {
			return nil, err
		}
		titles = append(titles, c.quote(page.Title))
		if title := dom.NewText(page.Title); title.Equals(c.Value) {
			exact = append(exact, tab)
		} else if title.Contains(c.Value) {
			partial = append(partial, tab)
		}
	}
	if len(exact) == 0 {
		exact = partial
	}
	if len(exact) == 1 {
		return exact[0], nil
	}
	f := notYet(result.NotFound, "%d tabs are titled %s", len(exact), c.quote(c.Value))
	f.notes = []string{"the titles are " + strings.Join(titles, ", ")}
	return nil, f
}

func (c *current) closeTab(ctx context.Context) error {
	meant := c.tab
	return c.onPage(ctx, waiting{errorPage: true, blind: true}, func(moment) error {
		if meant.Closed() {
			c.note("it had closed itself")
			return nil
		}
		return meant.Close(ctx)
	})
}
