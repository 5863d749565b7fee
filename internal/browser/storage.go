package browser

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/storage"

	"github.com/plainstep/plainstep/internal/devtools"
)

// blankPath is answered by plainstep itself, to reach an origin's storage without running the app.
const blankPath = "/.plainstep-storage"

func isBlank(address string) bool {
	return address == "about:blank" || strings.HasSuffix(address, blankPath)
}

// State is a context's cookies, web storage and IndexedDB. It is only ever kept in memory.
type State struct {
	cookies []*network.CookieParam
	origins map[string]json.RawMessage
}

// SaveState reads what the context has stored. It leaves the tab on a blank page.
func (t *Tab) SaveState(ctx context.Context) (*State, error) {
	c := t.context
	stored, err := ask(ctx, devtools.Send(c.browser.root, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: c.id}))
	if err != nil {
		return nil, err
	}
	state := &State{origins: map[string]json.RawMessage{}}
	for _, k := range stored.Cookies {
		cookie := &network.CookieParam{
			Name: k.Name, Value: k.Value, Domain: k.Domain, Path: k.Path,
			Secure: k.Secure, HTTPOnly: k.HTTPOnly, SameSite: k.SameSite, PartitionKey: k.PartitionKey,
		}
		if !k.Session {
			cookie.Expires = cdp.TimeSinceEpoch(k.Expires)
		}
		state.cookies = append(state.cookies, cookie)
	}
	var origins []string
	c.peek(func() { origins = slices.Clone(c.origins) })
	return state, t.visitOrigins(ctx, origins, func(origin string) error {
		var data json.RawMessage
		err := t.callTop(ctx, &data, "saveStorage")
		if string(data) != "null" && len(data) > 0 {
			state.origins[origin] = data
		}
		return err
	})
}

// RestoreState gives a new context what another had stored.
func (t *Tab) RestoreState(ctx context.Context, state *State) error {
	c := t.context
	if len(state.cookies) > 0 {
		setting := devtools.Send(c.browser.root, storage.SetCookies, storage.SetCookiesParams{BrowserContextID: c.id, Cookies: state.cookies})
		if _, err := ask(ctx, setting); err != nil {
			return err
		}
	}
	var origins []string
	for origin := range state.origins {
		origins = append(origins, origin)
	}
	return t.visitOrigins(ctx, origins, func(origin string) error {
		return t.callTop(ctx, nil, "restoreStorage", state.origins[origin])
	})
}

func (t *Tab) visitOrigins(ctx context.Context, origins []string, visit func(origin string) error) error {
	if len(origins) == 0 {
		return nil
	}
	defer t.context.dropOverride()
	err := t.context.Override(ctx, func(r Request) *Ruling {
		if !strings.HasSuffix(r.URL, blankPath) {
			return nil
		}
		return &Ruling{Status: http.StatusOK, Header: http.Header{"Content-Type": {"text/html"}}, Body: []byte(`<link rel="icon" href="data:,">`)}
	})
	patience := t.context.options.Patience
	for _, origin := range origins {
		if err == nil {
			_, err = t.Navigate(ctx, origin+blankPath, patience)
		}
		if err == nil {
			err = visit(origin)
		}
	}
	devtools.Send(t.session, page.ResetNavigationHistory, cdp.Empty{})
	t.context.ReadJournal()
	t.context.update(func() { t.arrival = Arrival{} })
	return err
}
