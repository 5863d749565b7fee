// Package plainstep drives a real browser from go test, with controls that narrate what they do and with steps in
// plain English.
//
//	func TestExport(t *testing.T) {
//		page := plainstep.Open(t, server.URL)
//		page.Field("Filename").Fill("keychain")
//		page.Button("Export", plainstep.TestID("export")).Click()
//		page.Do(`Expect the page to show "Exported keychain.3mf"`)
//	}
//
// Every action and check waits for the page. One that fails ends the test at the caller's line. Each test leaves its
// story in test-results/<test>/razo-steps.json, which "plainstep explain" and "plainstep report" read.
//
// The tests of a package share one browser, and each has its own cookies and storage, so they may run in parallel.
// PLAINSTEP_BROWSER names the Chromium, Chrome or Edge to use, and PLAINSTEP_HEADED=1 shows it.
package plainstep

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/plainstep/plainstep/internal/audit"
	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/suite"
	"github.com/plainstep/plainstep/internal/testfile"
)

// Config holds the settings of [Config.Open] and [Config.Run]. The zero value works.
type Config struct {
	// Title names the test of Open in its record. The default is the name of the Go test.
	Title string
	// Timeout is how long one step may wait. The default is 5 seconds.
	Timeout time.Duration
	// Vars gives values to the ${NAME} of English steps. They win over the environment.
	Vars map[string]string
	// Out is the folder for results. The default is test-results, beside the test.
	Out string
	// Width and Height are the size of the page in CSS pixels. The default is 1280 by 720.
	Width, Height int
	// Device is a phone or tablet to imitate, named as in a test file's front matter.
	Device string
	// Locale and Timezone are those of the page, such as "de-DE" and "Europe/Berlin".
	Locale, Timezone string
}

func (c Config) runnerOptions(baseURL string) (options runner.Options, err error) {
	if baseURL != "" {
		baseURL, err = testfile.ParseURL(baseURL)
	}
	return runner.Options{
		BaseURL: baseURL, Timeout: c.Timeout, Vars: c.Vars, LookupEnv: os.LookupEnv, Highlight: headed(),
		Defaults: testfile.Settings{Viewport: testfile.Viewport{Width: c.Width, Height: c.Height}, Device: c.Device, Locale: c.Locale, Timezone: c.Timezone},
	}, err
}

func headed() bool { return os.Getenv("PLAINSTEP_HEADED") == "1" }

// shared is what the tests of one process have in common. They have no other place to meet.
var shared struct {
	sync.Mutex
	browsers *suite.Browsers
	stores   map[string]*result.Store
}

// prepare returns the shared browser, and the results folder. That is opened once, since opening clears it.
func (c Config) prepare() (*browser.Browser, *result.Store, error) {
	shared.Lock()
	defer shared.Unlock()
	dir, err := filepath.Abs(cmp.Or(c.Out, result.DefaultDir))
	if err != nil {
		return nil, nil, err
	}
	if shared.browsers == nil {
		if shared.browsers, err = suite.Launch(context.Background(), browser.Options{Headed: headed()}); err != nil {
			return nil, nil, err
		}
		shared.stores = map[string]*result.Store{}
	}
	store := shared.stores[dir]
	if store == nil {
		if store, err = result.Open(dir); err != nil {
			return nil, nil, err
		}
		shared.stores[dir] = store
	}
	b, err := shared.browsers.Get(context.Background())
	return b, store, err
}

// Close ends the shared browser and removes its profile. Call it from TestMain, after m.Run. Without it the browser
// still ends with the process, and a later run removes the profile.
func Close() {
	shared.Lock()
	defer shared.Unlock()
	if shared.browsers != nil {
		shared.browsers.Close()
	}
	for _, store := range shared.stores {
		store.Close()
	}
	shared.browsers, shared.stores = nil, nil
}

func save(store *result.Store, record *result.Test) (dir string, err error) {
	audit.Review(record)
	return store.Save(record, "")
}
