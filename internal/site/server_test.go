//go:build !windows

package site_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/site"
)

// gate answers as a proxy does whose app is down, until the file "up" exists in its folder.
func gate(t *testing.T) (url, dir string) {
	dir = t.TempDir()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if _, err := os.Stat(filepath.Join(dir, "up")); err != nil {
			w.WriteHeader(http.StatusBadGateway)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, dir
}

func TestTheAppIsStartedAwaitedAndAskedToEnd(t *testing.T) {
	url, dir := gate(t)
	server, err := site.Start(t.Context(), `sh -c 'trap "rm up; exit" TERM; sleep 0.2; touch up; sleep 60 & wait'`, dir, url, time.Minute, site.Access{}.Client(false))
	if err != nil {
		t.Fatal(err)
	}
	if again, err := site.Start(t.Context(), "exit 1", dir, url, time.Minute, site.Access{}.Client(false)); again != nil || err != nil {
		t.Errorf("an app that answers was started again: %v", err)
	}
	server.Stop()
	if _, err := os.Stat(filepath.Join(dir, "up")); err == nil {
		t.Error("the app did not get to tidy up")
	}
}

func TestAnAppThatDoesNotComeUpSaysWhy(t *testing.T) {
	url, dir := gate(t)
	for command, want := range map[string]string{"echo port in use; exit 3": "exit status 3\nIts last output:\n  port in use", "sleep 60": "within 500ms"} {
		if _, err := site.Start(t.Context(), command, dir, url, 500*time.Millisecond, site.Access{}.Client(false)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", command, err)
		}
	}
}
