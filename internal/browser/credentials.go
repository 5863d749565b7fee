package browser

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/domstorage"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"

	"github.com/plainstep/plainstep/internal/devtools"
)

// A page that stores more than this under one name, such as its whole state, would be slowed by telling of each change.
const largeItem = 32 << 10

// Item is a name with its value.
type Item struct{ Name, Value string }

// Held is what pages have stored and sent, among which are their credentials. It is only ever kept in memory.
type Held struct {
	// Stored holds cookies and items of storage, and Headers the headers that scripts have set on requests.
	Stored, Headers []Item
}

// held gathers it from events, so that a token is known even if the page has since dropped it.
type held struct {
	Held
	sent map[Item]bool
	// untold says that some page no longer tells of what it stores.
	untold bool
}

func (c *Context) watchStorage(s *devtools.Session) {
	note := func(name, value string) {
		// This is no news of the page's work, so it wakes nobody.
		c.peek(func() { c.held.store(Item{name, value}) })
		if len(value) > largeItem {
			devtools.Send(s, domstorage.Disable, cdp.Empty{})
		}
	}
	devtools.On(s, domstorage.DomStorageItemAdded, func(e *domstorage.EventDomStorageItemAdded) { note(e.Key, e.NewValue) })
	devtools.On(s, domstorage.DomStorageItemUpdated, func(e *domstorage.EventDomStorageItemUpdated) { note(e.Key, e.NewValue) })
}

func (h *held) store(item Item) {
	if len(h.Stored) >= maxJournalEntries {
		h.Stored = slices.DeleteFunc(h.Stored, func(old Item) bool { return old.Name == item.Name })
	}
	h.Stored, h.untold = append(h.Stored, item), h.untold || len(item.Value) > largeItem
}

func (h *held) send(headers network.Headers) {
	for name, value := range headers {
		text, _ := value.(string)
		if item := (Item{name, text}); !h.sent[item] && !isBrowsersOwn(name) {
			if h.sent == nil || len(h.sent) >= maxJournalEntries {
				h.sent = map[Item]bool{}
			}
			h.sent[item], h.Headers = true, append(h.Headers, item)
		}
	}
}

func isBrowsersOwn(header string) bool {
	return header == "User-Agent" || header == "Referer" || strings.HasPrefix(header, "sec-")
}

// TakeHeld returns what has been put in web storage and in headers since the last call.
func (c *Context) TakeHeld() (taken Held) {
	c.peek(func() { taken, c.held.Held = c.held.Held, Held{} })
	return taken
}

// UntoldItems asks a page for the smaller items of its web storage, if TakeHeld no longer has them.
func (t *Tab) UntoldItems(ctx context.Context) (items []Item, err error) {
	var untold bool
	if t.context.peek(func() { untold = t.context.held.untold }); untold {
		err = t.callTop(ctx, &items, "itemsUpTo", largeItem)
	}
	return items, err
}

// AllCookies returns the cookies of every site. It does not depend on any page's answering.
func (c *Context) AllCookies(ctx context.Context) ([]Item, error) {
	stored, err := ask(ctx, devtools.Send(c.browser.root, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: c.id}))
	if err != nil {
		return nil, err
	}
	items := make([]Item, len(stored.Cookies))
	for i, k := range stored.Cookies {
		items[i] = Item{k.Name, k.Value}
	}
	return items, nil
}

// Records returns all that the page has stored, however large. The values of its IndexedDB are JSON.
func (t *Tab) Records(ctx context.Context) (items []Item, err error) {
	var saved struct {
		Local, Session [][2]string
		Databases      []struct {
			Stores []struct{ Keys, Values []json.RawMessage }
		}
	}
	err = t.callTop(ctx, &saved, "saveStorage")
	for _, item := range slices.Concat(saved.Local, saved.Session) {
		items = append(items, Item{item[0], item[1]})
	}
	for _, database := range saved.Databases {
		for _, store := range database.Stores {
			for i := range min(len(store.Keys), len(store.Values), maxJournalEntries) {
				items = append(items, Item{string(store.Keys[i]), string(store.Values[i])})
			}
		}
	}
	return items, err
}
