package cli

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/plainstep/plainstep/internal/browser/browsertest"
)

// runProject runs the test of a project that has these settings, and returns the exit status and the output.
func runProject(t *testing.T, settings, steps string) (int, string) {
	dir := t.TempDir()
	for name, text := range map[string]string{"plainstep.yaml": settings, "test.md": steps} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var output bytes.Buffer
	args := []string{"run", dir, "--config", filepath.Join(dir, "plainstep.yaml"), "--out", filepath.Join(dir, "out"), "--timeout", "1s"}
	return execute(t.Context(), args, &output, &output), output.String()
}

func TestHeadersAndTheProxyServeOnlyTheAppsOrigin(t *testing.T) {
	t.Setenv("GATE_PASSWORD", "hunter-two")
	var strangerVisits atomic.Int32
	stranger, mux := browsertest.Serve(t, "")
	mux.HandleFunc("/visit", func(_ http.ResponseWriter, r *http.Request) {
		strangerVisits.Add(1)
		if sent := r.Header.Get("Authorization") + r.Header.Get("X-Team") + r.Header.Get("X-Proxied"); sent != "" {
			t.Errorf("another origin got %q", sent)
		}
	})
	app, mux := browsertest.Serve(t, "")
	mux.Handle("/away", http.RedirectHandler(stranger+"/visit", http.StatusFound))
	mux.HandleFunc("/in", func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		browsertest.Page(fmt.Sprintf(`%s %s %s %s<img src="%s/visit"><img src=/away>`, user, password, r.Header.Get("X-Team"), r.Header.Get("X-Proxied"), stranger))(w, r)
	})
	proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		if r.In.Header.Get("Proxy-Authorization") != "" && r.In.Header.Get("X-Forwarded-Proto") == "https" {
			r.Out.Header.Set("X-Proxied", "proxied")
		}
	}})
	defer proxy.Close()

	settings := fmt.Sprintf("url: %s\nbasic-auth: ana:${GATE_PASSWORD}\nheaders:\n  X-Team: blue\n  X-Forwarded-Proto: https\nproxy: %s\n", app, strings.Replace(proxy.URL, "//", "//me:pw@", 1))
	status, output := runProject(t, settings, "- Go to /in\n- I should see \"ana ${GATE_PASSWORD} blue proxied\"\n- Send GET to /away\n- I should see \"ana nobody\"")
	if status != exitFailed || !strings.Contains(output, `does not show "ana nobody"`) || strings.Contains(output, "hunter") || strangerVisits.Load() < 2 {
		t.Errorf("status %d, %d visits:\n%s", status, strangerVisits.Load(), output)
	}
	// A test's own url does not make another site the app.
	before := strangerVisits.Load()
	if status, output := runProject(t, settings, "---\nurl: "+stranger+"\n---\n- Go to /visit"); status != 0 || strangerVisits.Load() == before {
		t.Error(output)
	}
}

func TestASelfSignedCertificateIsTrustedOnlyWhenTold(t *testing.T) {
	app := httptest.NewUnstartedServer(browsertest.Page("Welcome"))
	app.Config.ErrorLog = log.New(io.Discard, "", 0)
	app.StartTLS()
	defer app.Close()
	const steps = "- I should see \"Welcome\"\n- Send GET to /"
	if status, output := runProject(t, "url: "+app.URL+"\nself-signed: true", steps); status != 0 {
		t.Error(output)
	}
	if _, output := runProject(t, "url: "+app.URL, steps); !strings.Contains(output, "ERR_CERT") {
		t.Error(output)
	}
	plain, _ := browsertest.Serve(t, "")
	if _, output := runProject(t, "url: "+plain+"\nself-signed: true", "- Go to "+app.URL); !strings.Contains(output, "ERR_CERT") {
		t.Error(output)
	}
}
