package web

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/plainstep/plainstep/internal/browser/browsertest"
	"github.com/plainstep/plainstep/internal/llm"
	"github.com/plainstep/plainstep/internal/store"
)

// translator is a model that translates every sentence into a click on Save, unless it is down.
type translator struct{ down *atomic.Bool }

func (translator) Name() string { return "translator" }

func (m translator) Complete(context.Context, llm.Prompt) (llm.Reply, error) {
	if m.down.Load() {
		return llm.Reply{}, errors.New("the server answered 500")
	}
	return llm.Reply{Text: `{"steps": ["Click the \"Save\" button"]}`}, nil
}

func TestAModelsOutageIsNoVerdictAndItsSentencesAreNotPublic(t *testing.T) {
	d, model := serveWith(t, "translator"), translator{new(atomic.Bool)}
	app, _ := browsertest.Serve(t, `<h1>Profile</h1><button onclick="this.after('Saved')">Save</button>`)
	events, _ := d.hook()
	d.work(model)
	model.down.Store(true)
	test, broken := d.runSaved(store.Plan{Name: "Profile", URL: app, Steps: "Go to /\nGet in as ana using swordfish\nGet past the guard using marlin"})
	p := d.visit("/runs/" + broken.ID)
	p.finds(`/environment[^]*not tried[^]*answered 500/.test(one('.why').innerText)`)
	model.down.Store(false)
	passed := d.run(200, "POST /api/runs/"+d.runTest(test).ID+"/share", "")
	p.does("Go to /runs/" + passed.ID + "\nExpect the page to show \"Translated from: Get in as ana using swordfish (taken as an action, not as a check)\"")
	p.finds(`one('.steps .badge[title]').title == 'translator wrote this step for a sentence of the test.'`)
	if first, second := d.next(events), d.next(events); broken.State != store.Broken || first.Event != "test.error" || strings.Contains(second.Text, "again") {
		t.Errorf("the run was %s, and the messages %+v and %+v", broken.State, first, second)
	}
	for _, run := range []runAnswer{broken, passed} {
		if page, _ := d.ask(200, "GET "+strings.TrimPrefix(run.ShareLink, d.url), ""); strings.Contains(page, "swordfish") || strings.Contains(page, "marlin") {
			t.Errorf("the public page has a password: %s", page)
		}
	}
}

func TestAHealShowsInListsAndAWriteHeldBackIsNoBugOfTheApp(t *testing.T) {
	d := serve(t)
	var button atomic.Value
	app, mux := browsertest.Serve(t, "")
	mux.HandleFunc("/write/", func(http.ResponseWriter, *http.Request) {})
	mux.HandleFunc("/profile", func(w http.ResponseWriter, r *http.Request) {
		name, path, _ := strings.Cut(button.Load().(string), ",")
		browsertest.Page(`<h1>Profile</h1><button id=keep onclick="fetch('/write/`+path+`', {method: 'POST'}).then(() => this.after('Stored'))">`+name+`</button>`)(w, r)
	})
	d.work(nil)
	id := d.save("Profile", app, "Go to /profile\nClick Save\nExpect the page to show \"Stored\"")
	runWith := func(now string) runAnswer { button.Store(now); return d.runTest(id) }
	plain, healed, other := runWith("Save,save"), runWith("Apply changes,save"), runWith("Apply changes,publish")
	if plain.Message != "" || healed.Message != "1 step healed." || !strings.Contains(other.Message, "does something else") || other.Findings != plain.Findings {
		t.Errorf("got %+v, %+v and %+v", plain.Run, healed.Run, other.Run)
	}
	d.visit("/runs/" + other.ID).finds(`/kept from the server/.test(one('.why').innerText) && !/app bug|Failed to fetch|[Hh]ealed/.test(one('main').innerText)`)
	d.visit("/").does(`Expect the page to show "1 step healed"`)
}

func TestTheEditorNamesTheLinesThatAreLeftToTheModel(t *testing.T) {
	p := serveWith(t, "translator").visit("/new")
	p.writes("Go to /\nClik Save\nasdf qwer\nOrder 98 shipped")
	p.does(`Expect the page to show "Lines 2 and 3 are not understood, and left to the model to do, with nothing checked. Line 4 is not understood, and left to the model to check."`)
	p.writes("Go to /\nClick Save")
	p.does(`Expect the page to show "Every step is understood."`)
}
