package cli

import (
	"encoding/json"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/browser/browsertest"
	"github.com/plainstep/plainstep/internal/store"
	"github.com/plainstep/plainstep/internal/store/storetest"
)

// slack answers as an incoming webhook of Slack's does, and passes on the texts that it takes.
func slack(t *testing.T) (*httptest.Server, chan string) {
	texts := make(chan string, 10)
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var message struct{ Text string }
		switch {
		case r.URL.Path != "/services/T0/B0/words":
			http.Error(w, "no_service", http.StatusNotFound)
		case r.Method != http.MethodPost || r.Header.Get("Content-Type") != "application/json" || json.NewDecoder(r.Body).Decode(&message) != nil:
			http.Error(w, "invalid_payload", http.StatusBadRequest)
		case message.Text == "":
			http.Error(w, "no_text", http.StatusBadRequest)
		default:
			texts <- message.Text
			_, _ = io.WriteString(w, "ok")
		}
	}))
	t.Cleanup(server.Close)
	return server, texts
}

// keepRunning starts a command that lasts as long as the test, and waits for it to say something.
func (s *sandbox) keepRunning(name, line, pattern string) (said string) {
	cmd := s.command(line + " >" + name + " 2>&1")
	if err := cmd.Start(); err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
	})
	s.await(name, func() bool {
		output, _ := os.ReadFile(filepath.Join(s.dir, name))
		said = regexp.MustCompile(pattern).FindString(string(output))
		return said != ""
	})
	return said
}

func TestATeamsDashboardBehindAProxyWithTwoWorkers(t *testing.T) {
	t.Parallel()
	database, err := storetest.StartPostgres()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(database.Stop)
	// Each worker has one slot, and the app answers only once two runs ask at once.
	var broken atomic.Bool
	var together sync.WaitGroup
	var visits atomic.Int64
	together.Add(2)
	app, mux := browsertest.Serve(t, "")
	mux.HandleFunc("/health", func(w http.ResponseWriter, _ *http.Request) {
		if visits.Add(1) <= 2 {
			together.Done()
			together.Wait()
		} else if broken.Load() {
			w.WriteHeader(http.StatusTeapot)
		}
	})
	chat, texts := slack(t)
	inner := &url.URL{Scheme: "http"}
	if inner.Host, err = freeAddress(t.Context()); err != nil {
		t.Fatal(err)
	}
	proxy := httptest.NewTLSServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(inner) }})
	t.Cleanup(proxy.Close)

	const token = "a-token-for-these-tests"
	s := newSandbox(t, "", "")
	s.write("trusted.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: chat.Certificate().Raw})), 0o600)
	start := "SSL_CERT_FILE=trusted.pem PLAINSTEP_DATABASE='" + database.URL + "' PLAINSTEP_KEY=" + store.NewKey() + " PLAINSTEP_TOKEN=" + token + " exec plainstep "
	s.keepRunning("serve.log", start+"serve --workers 0 --addr "+inner.Host+" --public-url "+proxy.URL+
		" --allow-host "+strings.TrimPrefix(app, "http://")+" --allow-host "+chat.Listener.Addr().String(), "The dashboard is at")
	s.keepRunning("first.log", start+"worker --workers 1 --data first", ".+")
	s.keepRunning("second.log", start+"worker --workers 1 --data second", ".+")

	ask := func(method, path, body string) (answer struct{ ID, State, Worker, Link string }) {
		request, _ := http.NewRequest(method, proxy.URL+path, strings.NewReader(body))
		request.Header.Set("Authorization", "Bearer "+token)
		response, err := proxy.Client().Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		if said, _ := io.ReadAll(response.Body); response.StatusCode >= http.StatusMultipleChoices || json.Unmarshal(said, &answer) != nil {
			t.Fatalf("%s %s: %d %s", method, path, response.StatusCode, said)
		}
		return answer
	}
	test := ask("POST", "/api/tests", `{"name": "Health <!channel> & more", "url": "`+app+`", "steps": "---\ntimeout: 1m\n---\nSend GET to /health\nExpect the response status to be 200"}`).ID
	first, second := ask("POST", "/api/tests/"+test+"/runs", ""), ask("POST", "/api/tests/"+test+"/runs", "")
	s.await("both runs to pass", func() bool {
		time.Sleep(50 * time.Millisecond)
		first, second = ask("GET", "/api/runs/"+first.ID, ""), ask("GET", "/api/runs/"+second.ID, "")
		return first.State == "passed" && second.State == "passed"
	})
	if first.Worker == second.Worker || first.Link != proxy.URL+"/runs/"+first.ID {
		t.Errorf("got %+v and %+v", first, second)
	}

	broken.Store(true)
	s.write("plainstep.yaml", "self-signed: true\ntimeout: 30s\nurl: "+proxy.URL+"\n", 0o600)
	s.write("test.md", `
		Go to /settings
		Type "`+token+`" into Token and press Enter
		Expect the page to show "PostgreSQL"
		Type "`+chat.URL+`/services/T0/B0/words" into Webhook URL
		Click Set webhook
		Expect the page to show "Nothing sent yet"
		Go to /tests/`+test+`
		Click Run now
		Expect the page to show "Failed"
		Click Share
		Expect the "Public link" field to contain "`+proxy.URL+`/s/"`, 0o600)
	s.mustExit(0, "plainstep run test.md")
	broken.Store(false)
	ask("POST", "/api/tests/"+test+"/runs", "")
	s.await("two messages", func() bool { return len(texts) == 2 })
	for _, happened := range []string{`failed \(run #3`, `passes again \(run #4`} {
		if text := <-texts; !regexp.MustCompile(`^Health &lt;!channel&gt; &amp; more ` + happened + `[^<>]* ` + proxy.URL + `/runs/\w+$`).MatchString(text) {
			t.Errorf("the chat got %q", text)
		}
	}
}
