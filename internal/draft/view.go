package draft

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/browser"
)

// The most items that one look, and one account of changes, lists.
const (
	maxListed  = 200
	maxChanged = 30
	maxGone    = 3
	lineWidth  = 110
)

// View is a page in few words.
type View struct {
	// Place tells the address and the title, or of the native dialog that hides the page.
	Place string
	Items []Item
	url   string
}

// Item is a control, a heading, a row or a block of text.
type Item struct {
	Text string
	// Wording is set for a control. Steps can use it as it is.
	Wording string
	// aside says that it is part of what surrounds every page.
	aside bool
}

// View waits for the page to come to rest, and reads it. With words, it holds only what has all of them.
func (d *Draft) View(ctx context.Context, words string) (View, error) {
	page, err := d.live.Look(ctx)
	if dialog, open := d.live.Context().Dialog(); open {
		place := fmt.Sprintf("A native %s is open: %q. Next: Accept the dialog, or Dismiss the dialog.", dialog.Kind, clip(d.Mask(dialog.Message)))
		return View{Place: place}, browser.ErrDialog
	} else if err != nil {
		return View{}, err
	}
	view := View{url: page.URL, Items: readItems(page, strings.ToLower(words), d.Mask)}
	view.Place = fmt.Sprintf("At %s %q", clip(appmap.Local(d.Mask(page.URL), d.address)), clip(d.Mask(page.Title)))
	if page.Modal() != nil {
		view.Place += ", in a dialog"
	}
	if tabs := slices.DeleteFunc(d.live.Context().Tabs(), (*browser.Tab).Closed); len(tabs) > 1 {
		view.Place += fmt.Sprintf(", one of %d tabs", len(tabs))
	}
	return view, nil
}

// Look tells what the page holds or, with words, what of it holds those.
func (d *Draft) Look(ctx context.Context, words string) []string {
	view, err := d.View(ctx, words)
	if err != nil {
		return d.unseen(view, err)
	}
	if words == "" {
		d.seen = view
	} else if len(view.Items) == 0 {
		return []string{view.Place, fmt.Sprintf("Nothing here holds %q.", words)}
	}
	return append([]string{view.Place}, layOut(view.Items, maxListed)...)
}

// Changes tells how the page differs from when it was last told of.
func (d *Draft) Changes(ctx context.Context) []string {
	view, err := d.View(ctx, "")
	if err != nil {
		return d.unseen(view, err)
	}
	before := d.seen
	d.seen = view
	added, gone := subtract(view.Items, before.Items), subtract(before.Items, view.Items)
	// A field that has a new value has not gone.
	gone = slices.DeleteFunc(gone, func(old Item) bool {
		return old.Wording != "" && slices.ContainsFunc(added, func(item Item) bool { return item.Wording == old.Wording })
	})
	var lines []string
	if view.Place != before.Place {
		lines = append(lines, view.Place)
	}
	if len(added) > 0 {
		lines = append(append(lines, "New:"), layOut(added, maxChanged)...)
	}
	if len(gone) > 0 && view.url == before.url {
		lines = append(append(lines, "Gone:"), layOut(gone, maxGone)...)
	}
	if len(lines) == 0 {
		return []string{"The page shows no change."}
	}
	return lines
}

func (d *Draft) unseen(view View, err error) []string {
	if errors.Is(err, browser.ErrDialog) && view.Place != "" {
		return []string{view.Place}
	}
	return []string{"The page can't be read: " + d.Mask(err.Error())}
}

// subtract returns the items that others lacks, counting repeats.
func subtract(items, others []Item) (rest []Item) {
	count := map[string]int{}
	for _, item := range others {
		count[item.Text]++
	}
	for _, item := range items {
		if count[item.Text]--; count[item.Text] < 0 {
			rest = append(rest, item)
		}
	}
	return rest
}

// layOut puts neighbouring controls on one line. If there are too many items, the page's own content comes first.
func layOut(items []Item, limit int) (lines []string) {
	if len(items) > limit {
		rank := map[bool]int{true: 1}
		items = slices.SortedStableFunc(slices.Values(items), func(a, b Item) int { return cmp.Compare(rank[a.aside], rank[b.aside]) })
	}
	for i, item := range items[:min(limit, len(items))] {
		if last := len(lines) - 1; i > 0 && item.Wording != "" && items[i-1].Wording != "" && len(lines[last])+len(item.Text) < lineWidth {
			lines[last] += " · " + item.Text
		} else {
			lines = append(lines, item.Text)
		}
	}
	if len(items) > limit {
		lines = append(lines, fmt.Sprintf("(%d more)", len(items)-limit))
	}
	return lines
}
