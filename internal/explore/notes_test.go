package explore_test

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/plainstep/plainstep/internal/browser/browsertest"
	"github.com/plainstep/plainstep/internal/explore"
)

// The notes have no page of their own. One is edited in a twin of the form that makes them, and its menu has no roles.
const jotterPage = `<style>.menu { position: absolute; background: #fff } .lit { color: orange } article { border: 1px solid; margin: 8px }</style>
<nav><a href="/">Notes</a> <a href="/archive">Archive</a> <a href="/trash">Trash</a></nav><main id=view></main>
<script>
let notes = {}, editing, opened, onlyShort;
const shelf = location.pathname.slice(1);
const send = async (id, change) => {
	await fetch('/facts', {method: 'POST', body: JSON.stringify([id, change])});
	editing = opened = 0;
	load();
};
const editor = (text, id) => '<div><textarea placeholder="Any thoughts">' + text + '</textarea>' +
	(id ? '' : '<button onclick="this.after(Object.assign(document.createElement(\'p\'), {textContent: this.previousSibling.value}))">Preview</button>') +
	'<button onclick="send(' + (id || '9 + Math.random()') + ', {text: this.parentNode.firstChild.value})">Save</button></div>';
const item = (name, id, change) => '<li onclick=\'send(' + id + ', ' + JSON.stringify(change) + ')\'>' + name;
const menu = id => '<ul class=menu>' + (shelf ? item('Restore', id, {shelf: ''}) : '<li onclick="editing = ' + id + '; opened = 0; draw()">Edit' + item('Archive', id, {shelf: 'archive'})) +
	item('Delete', id, {shelf: shelf == 'trash' ? 'nowhere' : 'trash'}) + '</ul>';
function draw() {
	view.innerHTML = '<h1>' + (shelf || 'notes') + '</h1>' + (shelf ? '' : editor('') + '<label><input type=checkbox onclick="onlyShort = this.checked; draw()"' + (onlyShort ? ' checked' : '') + '> Short ones</label>') + '<div class=list>' +
		Object.entries(notes).filter(([, n]) => (n.shelf || '') == shelf && (!onlyShort || n.text.length < 10)).map(([id, n]) => '<article>' + (id == editing ? editor(n.text, id) : '<p>' + n.text + '</p>' +
			'<button class="star ' + (n.lit ? 'lit' : '') + '" onclick="send(' + id + ', {lit: ' + !n.lit + '})">Star</button>' +
			'<button onclick="opened = ' + id + '; draw()">More</button>' + (id == opened ? menu(id) : '')) + '</article>').join('') + '</div>';
}
async function load() {
	notes = {1: {text: 'Water the ferns'}, 2: {text: 'Ring Ana'}, 3: {text: 'Mend the gate'}};
	for (const [id, change] of await (await fetch('/facts')).json()) notes[id] = {...notes[id], ...change};
	draw();
}
load();
</script>`

// keepFacts stores what a page posts to /facts, and returns a function that tells all of it.
func keepFacts(mux *http.ServeMux) (written func() string) {
	var mu sync.Mutex
	facts := []json.RawMessage{}
	mux.HandleFunc("/facts", func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if r.Method == http.MethodPost {
			facts = append(facts, must(io.ReadAll(r.Body)))
		}
		_ = json.NewEncoder(w).Encode(facts)
	})
	return func() string {
		mu.Lock()
		defer mu.Unlock()
		return string(must(json.Marshal(facts)))
	}
}

func TestARecordIsFollowedIntoTheArchiveAndTheTrash(t *testing.T) {
	t.Parallel()
	url, mux := browsertest.Serve(t, jotterPage)
	mux.Handle("/archive", browsertest.Page(jotterPage))
	mux.Handle("/trash", browsertest.Page(jotterPage))
	written := keepFacts(mux)
	tests := must(explorer(t, explore.Setup{URL: url, Write: true}).All(t.Context(), "", explore.GenerateOptions{Categories: []string{"happy_path"}})).Tests
	mustHave(t, tests, "Create a note", "Preview a note", "Edit a note", "Star a note", "Archive a note", "Restore a note", "Delete a note", "Delete a note for good", `Filter the notes by "Short ones"`)
	for _, older := range []string{"[1,", "[2,", "[3,"} {
		if strings.Contains(written(), older) {
			t.Errorf("an older note was changed: %s", written())
		}
	}
}
