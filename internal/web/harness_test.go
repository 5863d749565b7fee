package web

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/egress"
	"github.com/plainstep/plainstep/internal/jobs"
	"github.com/plainstep/plainstep/internal/llm"
	"github.com/plainstep/plainstep/internal/project"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/store"
	"github.com/plainstep/plainstep/internal/store/storetest"
	"github.com/plainstep/plainstep/internal/suite"
	"github.com/plainstep/plainstep/internal/testfile"
)

var browsers *suite.Browsers

func TestMain(m *testing.M) {
	browsers = must(suite.Launch(context.Background(), browser.Options{Args: egress.BrowserArgs()}))
	code := m.Run()
	browsers.Close()
	os.Exit(code)
}

const token = "a-token-for-these-tests"

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

type dashboard struct {
	t     *testing.T
	url   string
	queue *jobs.Queue
	// down makes it drop every connection.
	down *atomic.Bool
}

func serve(t *testing.T) dashboard { return serveWith(t, "") }

// serveWith names a model, so that free-form sentences are taken.
func serveWith(t *testing.T, model string) dashboard {
	t.Parallel()
	s, listening := storetest.SQLite(t), httptest.NewUnstartedServer(nil)
	queue := must(jobs.New(s, must(s.Vault(t.Context(), store.NewKey())), slog.New(slog.NewTextHandler(t.Output(), nil))))
	own := netip.MustParseAddrPort(listening.Listener.Addr().String())
	site := jobs.Site{URL: "http://" + own.String(), Guard: egress.Guard{Own: []netip.AddrPort{own}}}
	check(queue.Publish(t.Context(), site))
	check(s.SetToken(t.Context(), token))
	down, handler := new(atomic.Bool), New(Options{Queue: queue, Site: site, Model: model})
	listening.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if down.Load() {
			panic(http.ErrAbortHandler)
		}
		handler.ServeHTTP(w, r)
	})
	listening.Start()
	t.Cleanup(listening.Close)
	return dashboard{t, site.URL, queue, down}
}

// work starts a worker that lasts as long as the test.
func (d dashboard) work(model llm.Model) {
	d.workWith(&project.Engine{Browsers: browsers, Model: model})
}

func (d dashboard) workWith(engine *project.Engine) {
	ended := make(chan error)
	go func() {
		ended <- jobs.Worker{Queue: d.queue, Slots: 2, Project: project.Open(""), Engine: engine}.Run(d.t.Context())
	}()
	d.t.Cleanup(func() { check(<-ended) })
}

// ask sends "METHOD /path" with the token, unless headers say otherwise, and checks the status.
func (d dashboard) ask(status int, line, body string, headers ...string) (string, http.Header) {
	d.t.Helper()
	method, path, _ := strings.Cut(line, " ")
	request := must(http.NewRequest(method, d.url+path, strings.NewReader(body)))
	request.Header.Set("Authorization", "Bearer "+token)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultTransport.RoundTrip(request)
	check(err)
	defer response.Body.Close()
	text := string(must(io.ReadAll(response.Body)))
	if response.StatusCode != status {
		d.t.Errorf("%s %.60s: got %d, want %d: %.200s", line, body, response.StatusCode, status, text)
	}
	return text, response.Header
}

func (d dashboard) run(status int, line, body string) (run runAnswer) {
	d.t.Helper()
	text, _ := d.ask(status, line, body)
	check(json.Unmarshal([]byte(text), &run))
	return run
}

// save stores a test, and returns its id.
func (d dashboard) save(name, url, steps string) string {
	d.t.Helper()
	return d.run(201, "POST /api/tests", asJSON(store.Plan{Name: name, URL: url, Steps: steps})).ID
}

func (d dashboard) start(url, steps string) runAnswer {
	d.t.Helper()
	return d.run(201, "POST /api/runs", asJSON(store.Plan{URL: url, Steps: steps}))
}

func (d dashboard) runTest(id string) runAnswer {
	d.t.Helper()
	return d.awaitEnd(d.run(201, "POST /api/tests/"+id+"/runs", ""))
}

func asJSON(value any) string { return string(must(json.Marshal(value))) }

// person is someone at the dashboard, in a browser of their own.
type person struct {
	t    *testing.T
	live *runner.Live
}

func (d dashboard) visit(path string) person {
	d.t.Helper()
	return d.visitUnknown("/signin?token=" + token + "&next=" + path)
}

func (d dashboard) visitUnknown(path string) person {
	d.t.Helper()
	test := &testfile.Test{Title: d.t.Name(), Settings: testfile.Settings{Timeout: 30 * time.Second}}
	p := person{d.t, runner.New(runner.Options{BaseURL: d.url}).Open(d.t.Context(), must(browsers.Get(d.t.Context())), test, runner.Try{})}
	d.t.Cleanup(func() {
		for _, signal := range p.live.Finish(context.Background()).Signals {
			if signal.Kind == result.PageError {
				d.t.Errorf("the page threw %s", signal.Text)
			}
		}
	})
	p.does("Go to " + path)
	p.finds(`document.readyState == 'complete'`)
	return p
}

// does carries out a step for each line.
func (p person) does(lines string) {
	p.t.Helper()
	var steps []step.Step
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		parsed, err := step.Parse(strings.TrimSpace(line))
		if err != nil {
			p.t.Fatalf("%s: %v", line, err)
		}
		steps = append(steps, parsed...)
	}
	if !p.live.Do(p.t.Context(), steps...) {
		done := p.live.Steps()
		page, _ := p.live.Look(p.t.Context())
		p.t.Fatalf("%s: %s %v\n%.3000s", done[len(done)-1].Text, p.live.Failure().Message, p.live.Failure().Notes, page.Outline())
	}
}

// runs runs a script, in which one(selector) finds an element.
func (p person) runs(script string) error {
	return p.live.Tab().RunScript(p.t.Context(), "const one = (selector) => document.querySelector(selector);"+script)
}

// finds waits until an expression holds on the page.
func (p person) finds(expression string) {
	p.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(50 * time.Millisecond) {
		if err := p.runs("if (!(" + expression + ")) throw new Error(one('main')?.innerText)"); err == nil {
			return
		} else if time.Now().After(deadline) {
			p.t.Fatalf("%s does not hold: %v", expression, err)
		}
	}
}

// writes replaces the steps in the editor's text.
func (p person) writes(text string) {
	p.t.Helper()
	p.does("Click the Text button\nType " + step.Quote(text) + ` into "Steps as text"`)
}
