// Package browsertest gives tests a real browser and small pages to open in it.
package browsertest

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
)

// Main runs a package's tests with one browser, which it stores in shared first. With no browser, the tests fail.
func Main(m *testing.M, shared **browser.Browser) {
	// Frames of other sites get processes of their own, as they do in a full browser.
	b, err := browser.Launch(context.Background(), browser.Options{Args: []string{"--site-per-process"}})
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	*shared = b
	code := m.Run()
	b.Close()
	os.Exit(code)
}

// Serve serves a page at "/" for as long as the test lasts. More can be added to the mux.
func Serve(t testing.TB, html string) (url string, mux *http.ServeMux) {
	mux = http.NewServeMux()
	mux.Handle("/{$}", Page(html))
	server := httptest.NewServer(mux)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL, mux
}

// Page answers with an HTML document.
func Page(html string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = fmt.Fprint(w, `<!doctype html><link rel="icon" href="data:,">`, html)
	}
}

// Open shows a page in a new context, and waits for it to come to rest.
func Open(t testing.TB, b *browser.Browser, html string) *browser.Tab {
	t.Helper()
	url, _ := Serve(t, html)
	c, err := b.NewContext(t.Context(), browser.ContextOptions{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	tab := c.Tabs()[0]
	if _, err := tab.Navigate(t.Context(), url, time.Minute); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); tab.AwaitChange(t.Context(), 20*time.Millisecond) {
		work, err := tab.Work(t.Context(), browser.BeforeAction)
		if err != nil {
			t.Fatal(err)
		}
		if !work.Pending() {
			return tab
		}
	}
	t.Fatal("the page did not come to rest")
	return nil
}

// Snapshot returns the facts of a page.
func Snapshot(t testing.TB, b *browser.Browser, html string) *dom.Snapshot {
	t.Helper()
	snapshot, err := Open(t, b, html).Look(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return snapshot
}
