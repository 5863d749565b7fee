package record_test

import (
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/browser/browsertest"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/draft"
	"github.com/plainstep/plainstep/internal/record"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/testfile"
)

var shared *browser.Browser

func TestMain(m *testing.M) { browsertest.Main(m, &shared) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// person uses a page with the real pointer and keys, while a recorder follows.
type person struct {
	*testing.T
	url      string
	draft    *draft.Draft
	recorder *record.Recorder
	tab      *browser.Tab

	mu   sync.Mutex
	told []string
}

// A page tells the server what has really happened to it with did().
const kit = `<style>body { min-height: 100vh; margin: 0 }</style><script>
function did(what) { const r = new XMLHttpRequest(); r.open('POST', '/did', false); r.send(what) }</script>`

func serve(t *testing.T, home string, others ...string) *person {
	url, mux := browsertest.Serve(t, kit+home)
	p := &person{T: t, url: url}
	for i := 0; i < len(others); i += 2 {
		mux.Handle(others[i], browsertest.Page(kit+others[i+1]))
	}
	mux.HandleFunc("/did", func(_ http.ResponseWriter, r *http.Request) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.told = append(p.told, string(must(io.ReadAll(r.Body))))
	})
	return p
}

func visit(t *testing.T, home string, others ...string) *person {
	return serve(t, home, others...).start(draft.Options{})
}

func (p *person) start(options draft.Options) *person {
	options.URL, options.Runner.Recorded = p.url, true
	p.draft = must(draft.Open(p.Context(), shared, options))
	p.Cleanup(p.draft.Close)
	p.tab = p.draft.Tab()
	p.evaluate(`const attach = Element.prototype.attachShadow; Element.prototype.attachShadow = function (how) { return globalThis.barRoot = attach.call(this, how) }; 0`, nil)
	p.recorder = record.Start(p.draft)
	p.recorder.CatchUp(p.Context())
	return p
}

func (p *person) evaluate(script string, result any) {
	p.Helper()
	if err := p.tab.Evaluate(p.Context(), p.find("html"), script, result); err != nil {
		p.Fatal(err)
	}
}

func (p *person) find(selector string) dom.Ref {
	p.Helper()
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); p.tab.AwaitChange(p.Context(), 20*time.Millisecond) {
		page, err := p.tab.Look(p.Context())
		if err != nil {
			continue
		}
		// A frame that has loaded since the look cannot be aimed at yet.
		if refs, _ := p.tab.Select(p.Context(), "css", selector); len(refs) > 0 && page.Find(refs[0]) != nil {
			return refs[0]
		}
	}
	p.Fatalf("nothing is %s", selector)
	return dom.Ref{}
}

func (p *person) did(err error) *person {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
	p.recorder.CatchUp(p.Context())
	return p
}

func (p *person) click(selectors ...string) *person {
	p.Helper()
	for _, selector := range selectors {
		p.did(p.tab.Click(p.Context(), p.find(selector), browser.SingleClick()))
	}
	return p
}

func (p *person) write(text string) *person { return p.did(p.tab.Keys(p.Context(), text)) }

func (p *person) press(chords ...string) *person {
	for _, chord := range chords {
		p.did(p.tab.Press(p.Context(), chord))
	}
	return p
}

// pause waits as long as a person does who looks at the page.
func (p *person) pause() *person {
	time.Sleep(400 * time.Millisecond)
	return p.did(nil)
}

// bar presses the button of the bar that has a text.
func (p *person) bar(text string) *person {
	p.Helper()
	var spot *dom.Spot
	p.evaluate(fmt.Sprintf(`{ const box = [...barRoot.querySelectorAll('.button')].find(b => b.textContent.includes(%q))?.getBoundingClientRect(), all = document.body.getBoundingClientRect();
		box && [(box.x + 5 - all.x) / all.width, (box.y + 5 - all.y) / all.height] }`, text), &spot)
	if spot == nil {
		var shown string
		p.evaluate("barRoot.textContent", &shown)
		p.Fatalf("the bar has no %q: %s", text, shown)
	}
	return p.did(p.tab.ClickAt(p.Context(), p.find("body"), spot, browser.SingleClick()))
}

func (p *person) happened() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	told := strings.Join(p.told, ", ")
	p.told = nil
	return told
}

// wrote checks the steps after the first, and that a run of them does to the page just what the person did.
func (p *person) wrote(want ...string) {
	p.Helper()
	if p.bar("Save").recorder.CatchUp(p.Context()) != record.Saved {
		p.Fatal("the bar's Save did not end the recording")
	}
	if got := p.draft.Lines()[1:]; !slices.Equal(got, want) {
		p.Fatalf("recorded:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	file, byHand := filepath.Join(p.TempDir(), "test.md"), p.happened()
	must(p.draft.Save(file, ""))
	tests, mistakes := testfile.Load([]string{file}, testfile.Options{KnownVar: func(string) bool { return true }})
	if len(mistakes) > 0 {
		p.Fatal(mistakes[0])
	}
	replay := runner.New(runner.Options{Vars: p.draft.Secrets()}).Run(p.Context(), shared, tests[0], runner.Try{})
	if again := p.happened(); replay.Status != result.Passed || again != byHand || byHand == "" {
		p.Errorf("by hand: %s\nreplayed: %s %s", byHand, again, replay.Error)
	}
}
