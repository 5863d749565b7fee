package browser

import (
	"os"
	"path/filepath"
	"testing"
)

func TestALauncherScriptIsKnownForASnapByWhatItRuns(t *testing.T) {
	for script, want := range map[string]string{
		"#!/bin/sh\nif ! [ -x /snap/bin/chromium ]; then\n  exit 1\nfi\nexec /snap/bin/chromium \"$@\"\n": "chromium",
		"#!/bin/sh\n# not /snap/bin/chromium\nexec /usr/lib/chromium/chromium \"$@\"\n":                   "",
	} {
		path := filepath.Join(t.TempDir(), "chromium-browser")
		if err := os.WriteFile(path, []byte(script), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := snapName(path); got != want {
			t.Errorf("got %q for\n%s", got, script)
		}
	}
}
