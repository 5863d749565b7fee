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
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/project"
	"github.com/plainstep/plainstep/internal/report"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/testfile"
)

// Config holds the settings of [Config.Open] and [Config.Run]. They win over those of the nearest plainstep.yaml. The zero value works.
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
	// Tags makes Run take only the tests that have one of them, and SkipTags leave out those that have one.
	Tags, SkipTags []string
	// IgnoreSettings leaves plainstep.yaml unread.
	IgnoreSettings bool
}

// open lays the configuration over the project's settings.
func (c Config) open(baseURL string, paths []string) (_ *project.Project, err error) {
	file := ""
	if !c.IgnoreSettings {
		file = project.Find(paths)
	}
	p := project.Open(file).With(c.Vars)
	if baseURL != "" {
		// The test has started the app itself.
		p.Site.Start = ""
		p.BaseURL, err = testfile.ParseURL(baseURL)
	}
	// Packages are tested side by side, so each has a results folder of its own, and none writes a lock.
	p.Out, p.Frozen, p.Timeout = cmp.Or(c.Out, result.DefaultDir), true, c.Timeout
	p.Headed = os.Getenv("PLAINSTEP_HEADED") == "1"
	p.Highlight, p.UpdatePictures = p.Headed, os.Getenv("PLAINSTEP_UPDATE_PICTURES") == "1"
	defaults := &p.Defaults
	if c.Width != 0 || c.Height != 0 || c.Device != "" {
		defaults.Viewport, defaults.Device = testfile.Viewport{Width: c.Width, Height: c.Height}, c.Device
	}
	defaults.Locale, defaults.Timezone = cmp.Or(c.Locale, defaults.Locale), cmp.Or(c.Timezone, defaults.Timezone)
	return p, cmp.Or(err, p.Sound())
}

// shared is what the tests of one process have in common. They have no other place to meet.
var shared struct {
	sync.Mutex
	// browser is an engine with no app, whose browser the others use.
	browser *project.Engine
	engines map[[2]string]*project.Engine
	stores  map[string]*result.Store
}

// prepare returns the project's engine, and the results folder. That is opened once, since opening clears it.
func prepare(t testing.TB, p *project.Project, urls ...string) (engine *project.Engine, store *result.Store, err error) {
	shared.Lock()
	defer shared.Unlock()
	if shared.browser == nil {
		bare := project.Project{Headed: p.Headed}
		bare.Browser = p.Browser
		if shared.browser, err = bare.Start(context.Background(), nil); err != nil {
			return nil, nil, err
		}
		shared.engines, shared.stores = map[[2]string]*project.Engine{}, map[string]*result.Store{}
	}
	dir, err := filepath.Abs(p.Out)
	if store = shared.stores[dir]; store == nil && err == nil {
		store, err = result.Open(dir)
	}
	if err != nil {
		return nil, nil, err
	}
	shared.stores[dir], p.Browsers = store, shared.browser.Browsers
	settings, _ := filepath.Abs(p.File)
	key := [2]string{settings, p.BaseURL}
	if engine = shared.engines[key]; engine == nil {
		if engine, err = p.Start(context.Background(), func(text string) { t.Log(text) }, urls...); err != nil {
			return nil, nil, err
		}
		shared.engines[key] = engine
	}
	return engine, store, nil
}

// fatal ends a test that cannot start.
func fatal(t testing.TB, err error) {
	t.Helper()
	if mistakes, ok := errors.AsType[project.Mistakes](err); ok {
		var text strings.Builder
		report.Mistakes(&text, mistakes)
		t.Fatalf("\n%s", text.String())
	}
	t.Fatalf("plainstep: %v", err)
}

// Close ends the shared browser and removes its profile, and ends an app that was started. Call it from TestMain, after m.Run. Without it the browser
// still ends with the process, and a later run removes the profile.
func Close() {
	shared.Lock()
	defer shared.Unlock()
	if shared.browser != nil {
		shared.browser.Close()
	}
	for _, engine := range shared.engines {
		engine.Close()
	}
	for _, store := range shared.stores {
		store.Close()
	}
	shared.browser, shared.engines, shared.stores = nil, nil, nil
}
