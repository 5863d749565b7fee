package web

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/browser/browsertest"
	"github.com/plainstep/plainstep/internal/llm"
	"github.com/plainstep/plainstep/internal/store"
)

// listener is a model that keeps what it is asked, and never knows.
type listener struct{ prompts chan string }

func (listener) Name() string { return "listener" }

func (l listener) Complete(_ context.Context, prompt llm.Prompt) (llm.Reply, error) {
	l.prompts <- prompt.System + prompt.User
	return llm.Reply{Text: "none"}, nil
}

// runSaved saves a test, runs it to its end and shares the run.
func (d dashboard) runSaved(plan store.Plan) (test string, run runAnswer) {
	test = d.run(201, "POST /api/tests", string(must(json.Marshal(plan)))).ID
	run = d.awaitEnd(d.run(201, "POST /api/tests/"+test+"/runs", ""))
	return test, d.run(200, "POST /api/runs/"+run.ID+"/share", "")
}

func (d dashboard) awaitEnd(run runAnswer) runAnswer {
	for deadline, tick := time.Now().Add(time.Minute), time.Tick(30*time.Millisecond); !run.State.Final(); run = d.run(200, "GET /api/runs/"+run.ID, "") {
		if (<-tick).After(deadline) {
			d.t.Fatal("the run did not end")
		}
	}
	return run
}

// everyRow returns all that the database holds.
func (d dashboard) everyRow() string {
	var all strings.Builder
	check(d.queue.Store.Atomically(d.t.Context(), func(tx store.Tx) error {
		for _, table := range []string{"runs", "run_contents", "evidence", "tests", "secrets", "settings", "river_job"} {
			rows := must(tx.SQL.Query("SELECT * FROM " + table))
			cells := make([]any, len(must(rows.Columns())))
			for i := range cells {
				cells[i] = new([]byte)
			}
			for rows.Next() {
				check(rows.Scan(cells...))
				for _, cell := range cells {
					all.Write(*cell.(*[]byte))
				}
			}
			check(errors.Join(rows.Err(), rows.Close()))
		}
		return nil
	}))
	return all.String()
}

func TestAPlantedSecretIsInNoPromptRowOrPage(t *testing.T) {
	const planted = `Zq8kT x&y/Wm3vB`
	d, model := serve(t), listener{make(chan string, 100)}
	app, _ := browsertest.Serve(t, `<label>Words <input id=p></label><a id=o href=#></a>
		<button onclick="o.textContent = document.title = 'Hello ' + p.value; history.pushState(0, '', '?p=' + encodeURIComponent(p.value));
			console.error(p.value, btoa(p.value)); fetch('/x' + location.search)">Enter</button>`)
	d.work(model)
	d.ask(204, "PUT /api/secrets/WORDS", string(must(json.Marshal(map[string]string{"value": planted}))))
	const start = "1. Type ${WORDS} into Words\n2. Click the Enter button\n"
	_, run := d.runSaved(store.Plan{URL: app, Steps: "---\ntimeout: 2s\n---\n## Passes\n" + start + "## Fails\n" + start + "3. Click the farewell\n"})
	outputs := map[string]string{"database": d.everyRow()}
	outputs["share page"], _ = d.ask(200, "GET "+strings.TrimPrefix(run.ShareLink, d.url), "", "Authorization", "")
	outputs["API"], _ = d.ask(200, "GET /api/runs/"+run.ID, "")
	for outputs["prompts"] = ""; len(model.prompts) > 0; {
		outputs["prompts"] += <-model.prompts
	}
	for name, text := range outputs {
		if !strings.Contains(text, "********") {
			t.Errorf("the page's echo did not reach the %s", name)
		}
		for _, part := range []string{"Zq8kT", "Wm3vB", base64.RawStdEncoding.EncodeToString([]byte(planted))} {
			if at := strings.Index(text, part); at >= 0 {
				t.Errorf("the %s holds …%q…", name, text[max(0, at-150):at+len(part)])
			}
		}
	}
}

func TestHostileTextStaysTextOnEveryPage(t *testing.T) {
	const hostile = `'></textarea><marquee onstart=x>`
	d := serve(t)
	app, _ := browsertest.Serve(t, `<h1 id=o></h1><script>console.error(document.title = o.textContent = "`+hostile+`")</script>`)
	d.work(nil)
	test, run := d.runSaved(store.Plan{Name: `"` + hostile, URL: app, Steps: "---\ntimeout: 300ms\n---\n1. Expect the title to be \"not " + hostile + "\"\n"})
	for _, path := range []string{
		"/", "/tests", "/explore", "/tests/" + test, "/tests/" + test + "/edit", "/runs/" + run.ID, "/new?run=" + run.ID, strings.TrimPrefix(run.ShareLink, d.url),
	} {
		if page, _ := d.ask(200, "GET "+path, ""); strings.Contains(page, "<marquee") || !strings.Contains(page, "&lt;marquee") {
			t.Errorf("%s does not show the text as text", path)
		}
	}
}

func TestAPasswordSpelledOutInStepsIsInNoRowOfARun(t *testing.T) {
	const signIn = "1. Go to /\n2. Type \"Zq8kTWm3vB\" into Password\n3. Click the Enter button\n"
	d := serve(t)
	app, mux := browsertest.Serve(t, `<title>Home</title><h1>Home</h1><nav><a href="/prices">Prices</a></nav>
		<form id=f onsubmit="localStorage.in=1;f.remove();return false"><label>Password <input type=password></label><button>Enter</button></form>
		<script>if (localStorage.in) f.remove()</script>`)
	mux.Handle("/prices", browsertest.Page(`<title>Prices</title><h1>Our prices</h1><p>Small and large.`))
	d.work(nil)
	login, run := d.runSaved(store.Plan{URL: app, Steps: signIn})
	explored := d.awaitEnd(d.run(201, "POST /api/explorations", `{"url": "`+app+`", "login": "`+login+`"}`))
	if explored.State != store.Passed || !strings.HasPrefix(explored.Record.Found[0].Steps, signIn) {
		t.Fatalf("%s: %+v", explored.Message, explored.Record)
	}
	d.ask(204, "DELETE /api/tests/"+login, "")
	if strings.Contains(d.everyRow(), "Zq8kTWm3vB") {
		t.Error("the database holds the password")
	}
	public, _ := d.ask(200, "GET "+strings.TrimPrefix(run.ShareLink, d.url), "", "Authorization", "")
	if own := d.run(200, "GET /api/runs/"+run.ID, ""); strings.Contains(public, "Zq8kTWm3vB") || own.Steps != signIn {
		t.Errorf("the share page must not have the steps, and the API must:\n%s\n%s", public, own.Steps)
	}
}

func TestAStoredSecretIsInNoNameAndNoOtherRun(t *testing.T) {
	d := serve(t)
	app, _ := browsertest.Serve(t, `<label>Note <input></label>`)
	d.work(nil)
	test := d.save("With Zq8kTWm3vB", app, "## Also Zq8kTWm3vB\n- Type \"plain words here\" into Note\n- Go to /?p=hunter2xyz\n"+
		"## Other\nSkip: Zq8kTWm3vB has expired\n- Type \"hunter2xyz\" into Password\n")
	d.ask(204, "PUT /api/secrets/FIRST", `{"value": "Zq8kTWm3vB"}`)
	d.ask(204, "PUT /api/secrets/SECOND", `{"value": "plain words here"}`)
	link := d.run(200, "POST /api/runs/"+d.runTest(test).ID+"/share", "").ShareLink
	page, _ := d.ask(200, "GET "+strings.TrimPrefix(link, d.url), "", "Authorization", "")
	if strings.Contains(page, "Zq8kTWm3vB") || strings.Contains(page, "plain words") || strings.Contains(page, "hunter2xyz") || !strings.Contains(page, "Also ********") {
		t.Error(page)
	}
}

func TestARunThatHasNotStartedMasksItsSteps(t *testing.T) {
	d := serve(t)
	d.ask(204, "PUT /api/secrets/KEY", `{"value": "plumtree"}`)
	run := d.start("http://app.test", "Type \"plumtree\" into Email\nType \"zebra\" into Password")
	p := d.visit("/runs/" + run.ID)
	const masked = `/Type "\*{8}" into Email\s+Type "\*{8}" into Password/.test(one('.script').innerText)`
	p.finds(masked)
	p.does("Click Cancel")
	p.finds(`!one('#cancel') && ` + masked)
}
