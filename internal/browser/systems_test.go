//go:build !windows

package browser_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/browser/browsertest"
	"github.com/plainstep/plainstep/internal/devtools"
	"github.com/plainstep/plainstep/internal/dom"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func launch(t *testing.T, options browser.Options) (*browser.Browser, *browser.Context, *browser.Tab) {
	t.Helper()
	b, err := browser.Launch(t.Context(), options)
	check(t, err)
	t.Cleanup(b.Close)
	c, err := b.NewContext(t.Context(), browser.ContextOptions{})
	check(t, err)
	return b, c, c.Tabs()[0]
}

// launcher writes a script that runs the real browser only if its arguments match a shell pattern.
func launcher(t *testing.T, name, pattern string) string {
	real, err := browser.Find("")
	check(t, err)
	path := filepath.Join(t.TempDir(), name)
	script := fmt.Sprintf("#!/bin/sh\ncase \"$*\" in %s) exec '%s' \"$@\" ;; esac\n", pattern, real)
	check(t, os.WriteFile(path, []byte(script), 0o700))
	return path
}

// visit opens a page that has one input or text area, and returns that. The app also has a file at /prices.csv.
func visit(t *testing.T, tab *browser.Tab, html string) (url string, field dom.Ref) {
	url, mux := browsertest.Serve(t, html)
	mux.HandleFunc("/prices.csv", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment")
		_, _ = fmt.Fprint(w, "mug,5")
	})
	_, err := tab.Navigate(t.Context(), url, time.Minute)
	check(t, err)
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); tab.AwaitChange(t.Context(), 20*time.Millisecond) {
		page, err := tab.Look(t.Context())
		check(t, err)
		for _, n := range page.Nodes {
			if n.FormControl() {
				return url, n.Ref
			}
		}
	}
	t.Fatal("the page has no field")
	return "", field
}

func read(t *testing.T, tab *browser.Tab, field dom.Ref, expression string) (text string) {
	t.Helper()
	check(t, tab.Evaluate(t.Context(), field, fmt.Sprintf("(field => %s)(plainstep.elementOf(%d))", expression, field.ID), &text))
	return text
}

// chromium134 takes from a real browser what the protocol has gained since that version.
type chromium134 struct{ devtools.Transport }

func (c chromium134) Read(ctx context.Context, message *cdproto.Message) error {
	err := aged{c.Transport, 134}.Read(ctx, message)
	message.Result = bytes.ReplaceAll(message.Result, []byte(`"isDownload"`), []byte(`"unknown"`))
	return err
}

func (c chromium134) Write(ctx context.Context, message *cdproto.Message) error {
	if message.Method == "Network.emulateNetworkConditionsByRule" || message.Method == "Network.overrideNetworkState" {
		message.Method = "Network.unknown"
	}
	return c.Transport.Write(ctx, message)
}

func TestTheOldestChromiumDownloadsAndGoesOffline(t *testing.T) {
	t.Parallel()
	_, c, tab := launch(t, browser.Options{WrapTransport: func(inner devtools.Transport) devtools.Transport { return chromium134{inner} }})
	url, field := visit(t, tab, "<input>")
	arrival, err := tab.Navigate(t.Context(), url+"/prices.csv", time.Minute)
	if err != nil || arrival.Failure != "" || len(c.Downloads()) != 1 {
		t.Errorf("going to a file gave %+v, %v and %v", arrival, err, c.Downloads())
	}
	check(t, c.SetOffline(t.Context(), true))
	if got := read(t, tab, field, `fetch("/").then(() => "answered", () => "failed " + navigator.onLine)`); got != "failed false" {
		t.Errorf("offline, a request %s", got)
	}
	check(t, c.SetOffline(t.Context(), false))

	empty, mux := browsertest.Serve(t, "")
	mux.HandleFunc("/nothing", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	if arrival, err := tab.Navigate(t.Context(), empty+"/nothing", 500*time.Millisecond); err == nil && arrival.Failure != "net::ERR_ABORTED" {
		t.Errorf("a navigation that gave no file arrived as %+v", arrival)
	}
}

func TestEdgeIsKeptFromLeavingItsPipesBehind(t *testing.T) {
	t.Parallel()
	b, err := browser.Launch(t.Context(), browser.Options{Path: launcher(t, "msedge", "*--edge-skip-compat-layer-relaunch*")})
	check(t, err)
	b.Close()
}

// confined loses the files outside a folder on their way to the browser, as a snap's confinement does.
type confined struct {
	devtools.Transport
	folder string
}

func (c confined) Write(ctx context.Context, message *cdproto.Message) error {
	var params struct {
		Files        []string
		DownloadPath string
	}
	_ = json.Unmarshal(message.Params, &params)
	for _, path := range append(params.Files, params.DownloadPath) {
		if path != "" && !strings.HasPrefix(path, c.folder) {
			message.Params = bytes.ReplaceAll(message.Params, []byte(path), []byte(filepath.Join(c.folder, "private", path)))
		}
	}
	return c.Transport.Write(ctx, message)
}

func TestASnapUploadsAndDownloadsThroughItsOwnFolder(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	common := filepath.Join(os.Getenv("HOME"), "snap", "chromium", "common")
	command, upload := filepath.Join(t.TempDir(), "chromium"), filepath.Join(t.TempDir(), "order.txt")
	check(t, os.Symlink(launcher(t, "snap", "*--user-data-dir="+common+"/*"), command))
	check(t, os.WriteFile(upload, []byte("two mugs"), 0o600))
	b, c, tab := launch(t, browser.Options{Path: command, WrapTransport: func(inner devtools.Transport) devtools.Transport { return confined{inner, common} }})

	url, field := visit(t, tab, "<input type=file>")
	check(t, tab.SetFiles(t.Context(), field, []string{upload}))
	if got := read(t, tab, field, `field.files[0].text().then(text => field.files[0].name + ": " + text)`); got != "order.txt: two mugs" {
		t.Errorf("the page read %q", got)
	}
	_, err := tab.Navigate(t.Context(), url+"/prices.csv", time.Minute)
	check(t, err)
	var saved []byte
	for deadline := time.Now().Add(20 * time.Second); string(saved) != "mug,5"; tab.AwaitChange(t.Context(), 20*time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("the download holds %q: %+v", saved, c.Downloads())
		}
		for _, download := range c.Downloads() {
			saved, _ = os.ReadFile(download.Path)
		}
	}
	b.Close()
	if left, _ := filepath.Glob(filepath.Join(common, "*", "downloads")); len(left) > 0 {
		t.Errorf("%v is left behind", left)
	}
}

// Linux has no keys of its own for Cmd, as macOS has none for protocol input.
func TestCmdEditsAsOnAMac(t *testing.T) {
	t.Parallel()
	_, _, tab := launch(t, browser.Options{})
	_, field := visit(t, tab, "<textarea></textarea>")
	for chord, want := range map[string]string{
		"Meta+ArrowLeft": "ab/[]cd/ef", "Meta+ArrowRight": "ab/cd[]/ef", "Meta+ArrowUp": "[]ab/cd/ef", "Meta+ArrowDown": "ab/cd/ef[]",
		"Meta+Shift+ArrowLeft": "ab/[c]d/ef", "Meta+Shift+ArrowRight": "ab/c[d]/ef", "Meta+Shift+ArrowUp": "[ab/c]d/ef",
		"Meta+Shift+ArrowDown": "ab/c[d/ef]", "Meta+Shift+End": "ab/c[d/ef]", "Meta+Backspace": "ab/[]d/ef", "Meta+A": "[ab/cd/ef]",
	} {
		read(t, tab, field, `(field.value = "ab\ncd\nef", field.focus(), field.setSelectionRange(4, 4), "")`)
		check(t, tab.Press(t.Context(), chord))
		got := read(t, tab, field, `[...field.value].toSpliced(field.selectionEnd, 0, "]").toSpliced(field.selectionStart, 0, "[").join("")`)
		if got = strings.ReplaceAll(got, "\n", "/"); got != want {
			t.Errorf("%s: got %s, want %s", chord, got, want)
		}
	}
}
