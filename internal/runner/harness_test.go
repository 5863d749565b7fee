package runner_test

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/browser/browsertest"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/testfile"
)

var shared *browser.Browser

func TestMain(m *testing.M) { browsertest.Main(m, &shared) }

// A page tells the server what really happened to it with did(), and calls a slow server with wait().
const kit = `<script>
function did(what) { const r = new XMLHttpRequest(); r.open('GET', '/did?what=' + encodeURIComponent(what), false); r.send() }
function wait(ms, method = 'POST') { return fetch('/wait?ms=' + ms, {method}).then(r => r.text()) }
function say(text) { document.getElementById('said').textContent = text }
function elsewhere(path) { return location.origin.replace('127.0.0.1', 'localhost') + path }
</script>`

type app struct {
	url string
	mux *http.ServeMux

	mu    sync.Mutex
	pages map[string]string
	did   []string
}

func newApp(t *testing.T, home string) *app {
	a := &app{pages: map[string]string{"/app": home}}
	a.url, a.mux = browsertest.Serve(t, "")
	a.mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		delay(r)
		a.mu.Lock()
		page, found := a.pages[r.URL.Path]
		a.mu.Unlock()
		if status, err := strconv.Atoi(r.URL.Query().Get("status")); err == nil {
			w.WriteHeader(status)
		}
		if found {
			browsertest.Page(kit+page+`<p id="said" role="status"></p>`)(w, r)
		}
	})
	a.mux.HandleFunc("/did", func(_ http.ResponseWriter, r *http.Request) {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.did = append(a.did, r.URL.Query().Get("what"))
	})
	return a
}

func delay(r *http.Request) {
	ms, _ := strconv.Atoi(r.URL.Query().Get("ms"))
	select {
	case <-time.After(time.Duration(ms) * time.Millisecond):
	case <-r.Context().Done():
	}
}

func (a *app) show(path, html string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.pages[path] = html
}

// happened returns what the pages have reported since the last call.
func (a *app) happened() string {
	a.mu.Lock()
	defer a.mu.Unlock()
	did := strings.Join(a.did, ", ")
	a.did = nil
	return did
}

func parse(t *testing.T, name, text string) []*testfile.Test {
	t.Helper()
	tests, mistakes := testfile.Parse(name, []byte(text), testfile.Options{FreeForm: true, KnownVar: func(string) bool { return true }})
	if len(mistakes) > 0 {
		t.Fatalf("line %d: %s", mistakes[0].Place.Line, mistakes[0].Message)
	}
	return tests
}

// steps makes a test of steps with " / " between them.
func steps(t *testing.T, list string) *testfile.Test {
	t.Helper()
	return stepsIn(t, "test.md", list)
}

func stepsIn(t *testing.T, file, list string) *testfile.Test {
	t.Helper()
	return parse(t, file, "## Test\n- "+strings.ReplaceAll(list, " / ", "\n- "))[0]
}

func (a *app) run(t *testing.T, test *testfile.Test, options runner.Options) *result.Test {
	options.BaseURL, options.Timeout = a.url+"/app", cmp.Or(options.Timeout, 2*time.Second)
	return runner.New(options).Run(t.Context(), shared, test, runner.Try{})
}

// situation is a page, steps to take on it, and what must come of them.
type situation struct {
	page, steps string
	// other is served at /other.
	other string
	// did is all that the pages may report.
	did string
	// fails is a part of the error with which the last step must fail.
	fails string
}

func runSituations(t *testing.T, situations map[string]situation) {
	for name, s := range situations {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newApp(t, s.page)
			a.show("/other", s.other)
			mustEnd(t, a.run(t, steps(t, s.steps), runner.Options{}), s.fails)
			if did := a.happened(); did != s.did {
				t.Errorf("the page did %q, not %q", did, s.did)
			}
		})
	}
}

func last(record *result.Test) result.Step {
	if len(record.Steps) == 0 {
		return result.Step{Error: record.Error}
	}
	return record.Steps[len(record.Steps)-1]
}

func mustPass(t *testing.T, record *result.Test) {
	t.Helper()
	if record.Status != result.Passed {
		t.Fatalf("%s: %s", last(record).Sentence, last(record).Error)
	}
}

func mustFail(t *testing.T, record *result.Test, with string) {
	t.Helper()
	if record.Status != result.Failed || len(record.NotRun) > 0 || !strings.Contains(last(record).Error, with) {
		t.Fatalf("want the last step to fail with %q, got %s at %q: %s", with, record.Status, last(record).Sentence, last(record).Error)
	}
}

func sentences(record *result.Test) (list []string) {
	for _, event := range record.Steps {
		list = append(list, event.Sentence)
	}
	return list
}

func hasNote(record *result.Test, part string) bool {
	return slices.ContainsFunc(record.Steps, func(s result.Step) bool { return strings.Contains(strings.Join(s.Notes, " "), part) })
}

func asJSON(v any) string {
	encoded, _ := json.Marshal(v)
	return string(encoded)
}

// mustEnd wants a pass if fails is empty.
func mustEnd(t *testing.T, record *result.Test, fails string) {
	t.Helper()
	if fails == "" {
		mustPass(t, record)
	} else {
		mustFail(t, record, fails)
	}
}
