package explore_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/net/websocket"

	"github.com/plainstep/plainstep/internal/browser/browsertest"
	"github.com/plainstep/plainstep/internal/explore"
)

// The board is drawn by a script from a list of facts. It starts with no project, and a task needs one.
// Its ids are random, since tests that run side by side can make two tasks in one millisecond.
const boardPage = `<nav><a href="#/">Projects</a> <a href="#/new">New task</a> <a href="#/hello">New greeting</a></nav><main id=view></main>
<p><button onclick="send('team', 'muted')">Mute the team</button></p>
<script>
let facts = [];
const all = kind => facts.filter(f => f[0] == kind).map(f => f[1]);
const send = async (kind, value, then) => {
	await fetch('/facts', {method: 'POST', body: JSON.stringify([kind, value])});
	then ? location.hash = then : draw();
};
const form = (body, button, action) => '<form onsubmit="event.preventDefault();' + action + '">' + body + '<button>' + button + '</button></form>';
async function draw() {
	facts = await (await fetch('/facts')).json();
	const [, page, id] = location.hash.split('/'), closed = all('closed ' + id).pop() == 'yes';
	view.innerHTML =
		page == 'new' ? '<h1>New task</h1>' + form('<label>Title <input id=t required></label><label>Project <select required><option value="">Choose' +
			all('project').map(p => '<option>' + p).join('') + '</select></label>', 'Create', "const id = Math.floor(Math.random() * 1e12); send('title ' + id, t.value, '/task/' + id)") :
		page == 'hello' ? '<h1>New greeting</h1>' + form('<label>Name <input id=t></label>', 'Create', "send('greeting', t.value, '/hi/' + t.value)") :
		page == 'hi' ? '<h1>Hello ' + decodeURIComponent(id) + '</h1>' :
		page == 'task' ? '<h1 ondblclick="box.hidden = false">' + all('title ' + id).pop() + '</h1>' +
			'<div id=box hidden>' + form('<input id=t aria-label=Title value="' + all('title ' + id).pop() + '">', 'Rename', "send('title " + id + "', t.value)") + '</div>' +
			'<button onclick="send(\'closed ' + id + '\', \'' + (closed ? 'no' : 'yes') + '\')">' + (closed ? 'Reopen' : 'Close task') + '</button>' +
			all('comment ' + id).map(c => '<p>' + c).join('') +
			form('<label>Comment <textarea id=c></textarea></label><label>File <input type=file id=f></label>', 'Post', "send('comment " + id + "', c.value + ' ' + (f.files[0]?.name ?? ''))") :
		'<h1>Projects</h1><ul>' + all('project').map(p => '<li>' + p).join('') + '</ul>' + form('<label>Name <input id=t required></label>', 'Add project', "send('project', t.value)");
}
onhashchange = draw; draw();
</script>`

func TestWhatAWriteOpensUpIsTestedInItsTurn(t *testing.T) {
	t.Parallel()
	url, mux := browsertest.Serve(t, boardPage)
	written := keepFacts(mux)
	tests := must(explorer(t, explore.Setup{URL: url + "/#/", Write: true}).All(t.Context(), "", explore.GenerateOptions{Categories: []string{"happy_path"}})).Tests
	mustHave(t, tests, "Create a project", "Create a task", "Edit a task", "Close a task", "Add a comment to a task", "Attach a file to a task")
	if reason := untested(tests, "New greeting", "form"); !strings.Contains(reason, "still passed") {
		t.Errorf("a page that only repeats its address has the reason %q", reason)
	}
	if written := written(); strings.Contains(written, "muted") || !strings.Contains(written, `"no"`) || untested(tests, "Mute the team") == "" {
		t.Errorf("a control of every page was used or is not listed, or no task was reopened: %s", written)
	}
}

func TestAClickSendsNothingOverAWebSocketUnlessWritesAreAllowed(t *testing.T) {
	t.Parallel()
	url, mux := browsertest.Serve(t, `<h1>Lamps</h1><button onclick="say('page')">Hallway</button><button onclick="worker.postMessage(1)">Porch</button><script>
		const socket = new WebSocket('ws://' + location.host + '/live'), say = socket.send.bind(socket);
		socket.onopen = () => say('hello');
		const worker = new Worker(URL.createObjectURL(new Blob(['const s = new WebSocket("' + socket.url + '"); onmessage = () => s.send("worker")'])));</script>`)
	var hellos, others atomic.Int32
	mux.Handle("/live", websocket.Server{Handler: func(c *websocket.Conn) {
		for message := ""; websocket.Message.Receive(c, &message) == nil; {
			map[bool]*atomic.Int32{true: &hellos, false: &others}[message == "hello"].Add(1)
			_ = websocket.Message.Send(c, "ok")
		}
	}})
	e := explorer(t, explore.Setup{URL: url})
	found := must(e.Crawl(t.Context(), explore.CrawlOptions{}))
	results := []string{}
	for _, action := range found.ActionHistory {
		results = append(results, action.Result)
	}
	if hellos.Load() == 0 || others.Load() > 0 || len(results) != 3 || !slices.Contains(results, "blocked a message on a WebSocket") {
		t.Errorf("%d messages while loading, %d after clicks: %q", hellos.Load(), others.Load(), results)
	}
	writeTests(t, e, "---\ntests:\n  - {id: lamps, name: Lamps, steps: [Go to /, Click Hallway, Click Porch, Wait 0.2 seconds]}\n---\n")
	if must(e.Run(t.Context(), nil)); others.Load() != 2 {
		t.Errorf("a run sent %d messages", others.Load())
	}
}

func TestAPageThatSavesAsItIsLeftSavesNothingAfterAClick(t *testing.T) {
	t.Parallel()
	url, mux := browsertest.Serve(t, `<h1>Lamps</h1><button onclick="dirty = true">Hallway</button><button onclick="dirty = true">Porch</button>
		<button onclick="dirty = true; location = '/?away'">Garden</button><script>
		let dirty;
		for (const type of ['pagehide', 'visibilitychange', 'beforeunload', 'unload'])
			addEventListener(type, () => dirty && fetch('/facts', {method: 'POST', body: '"' + type + '"', keepalive: true}));</script>`)
	written := keepFacts(mux)
	e := explorer(t, explore.Setup{URL: url})
	if found := must(e.Crawl(t.Context(), explore.CrawlOptions{})); len(found.ActionHistory) < 4 || written() != "[]" || strings.Contains(fmt.Sprint(found.Problems), "fetch") || strings.Contains(fmt.Sprint(found.Problems), "Policy") {
		t.Errorf("%d steps wrote %s, and met %v", len(found.ActionHistory), written(), found.Problems)
	}
	writeTests(t, e, "---\ntests:\n  - {id: lamps, name: Lamps, steps: [Go to /, Click Hallway, Reload the page]}\n---\n")
	if must(e.Run(t.Context(), nil)); written() == "[]" {
		t.Error("a run wrote nothing")
	}
}

// kennel greets only while it has no pet.
func kennel(t *testing.T, deletes bool) *explore.Explorer {
	url, mux := browsertest.Serve(t, "")
	var mu sync.Mutex
	var pets []string
	mux.HandleFunc("/home", func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if r.Method == http.MethodPost {
			pets = slices.DeleteFunc(append(pets, r.FormValue("name")), func(pet string) bool { return pet == "" || pet == r.FormValue("gone") })
			http.Redirect(w, r, "/home", http.StatusSeeOther)
			return
		}
		page := `<h1>Kennel</h1>` + map[bool]string{true: "<p>Welcome</p>"}[len(pets) == 0] + `<ul>`
		for _, pet := range pets {
			page += `<li>` + pet + map[bool]string{true: `<form method=post><button name=gone value="` + pet + `">Delete</button></form>`}[deletes]
		}
		browsertest.Page(page+`</ul><form method=post><label>Name <input name=name required></label><button>Add pet</button></form>`)(w, r)
	})
	login := filepath.Join(t.TempDir(), "login.md")
	if err := os.WriteFile(login, []byte("- Go to /home\n- I should see \"Welcome\"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return explorer(t, explore.Setup{URL: url + "/home", Login: login, Write: true})
}

func TestATestWhoseRecordBreaksTheLoginCheckRunsAloneAndDeletesIt(t *testing.T) {
	t.Parallel()
	tests := must(kennel(t, true).All(t.Context(), "", explore.GenerateOptions{})).Tests
	mustHave(t, tests, "Create a pet", "Delete a pet", "Open the start page")
	for _, test := range tests.Tests {
		if slices.Contains(test.Tags, "serial") != slices.Contains([]string{"Create a pet", "Delete a pet"}, test.Name) {
			t.Errorf("%s has the tags %q", test.Name, test.Tags)
		}
	}
}

func TestATestThatWouldBreakTheLoginCheckForGoodIsDroppedAndTheOthersKept(t *testing.T) {
	t.Parallel()
	tests := must(kennel(t, false).All(t.Context(), "", explore.GenerateOptions{})).Tests
	mustHave(t, tests, "Open the start page")
	if len(tests.Dropped) != 1 || !strings.Contains(tests.Dropped[0].Reason, "cannot delete its record") {
		t.Errorf("dropped %v", tests.Dropped)
	}
}
