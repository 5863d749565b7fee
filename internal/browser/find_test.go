package browser

import (
	"path/filepath"
	"slices"
	"testing"
)

func TestEachSystemsUsualBrowsersAreSought(t *testing.T) {
	environment := map[string]string{"HOME": "/Users/a", "PROGRAMFILES": `C:\Program Files`, "PROGRAMFILES(X86)": `C:\Program Files (x86)`}
	for system, places := range map[string][]string{
		"linux":   {"google-chrome", "chromium"},
		"darwin":  {filepath.FromSlash("/Applications/Google Chrome.app/Contents/MacOS/Google Chrome")},
		"windows": {`C:\Program Files\Google\Chrome\Application\chrome.exe`, `C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe`},
	} {
		sought := candidates(system, func(name string) string { return environment[name] })
		for _, place := range places {
			if !slices.Contains(sought, place) || !isHeadlessShell(sought[0]) {
				t.Errorf("on %s, %s must be sought, after the headless shell: %q", system, place, sought)
			}
		}
	}
}
