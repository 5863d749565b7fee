package main

import (
	"fmt"
	"net/http"
	"strconv"
	"time"
)

const (
	signInPage = `<h1>Sign in</h1><form method=post action=/session><label>Email <input name=email></label>
		<label>Password <input name=password type=password></label><button>Sign in</button></form>`
	notesPage = `<h1>Notes</h1><a href=/archive>Archive</a><form id=f><label>Title <input id=t></label><button>Add</button></form><ul id=l></ul>
		<script>f.onsubmit = async e => { e.preventDefault(); await fetch('/api', {method: 'POST'}); l.innerHTML += '<li>' + t.value + ' <button>Pin</button>' };
		l.onclick = async e => { await fetch('/api', {method: 'POST'}); e.target.replaceWith('Pinned') }</script>`
	archivePage = `<h1>Archive</h1><p id=p>Loading</p><script>fetch('/api').then(() => p.innerHTML = '<button>Empty</button>');
		p.onclick = async () => { await fetch('/api', {method: 'POST'}); p.textContent = 'All gone' }</script>`

	// elementsPerRow counts a row of the large page, its three cells and its button.
	elementsPerRow = 5
	apiDelay       = 30 * time.Millisecond
)

// site is a light app, on which a runner's own cost shows.
func site() http.Handler {
	mux := http.NewServeMux()
	page := func(w http.ResponseWriter, html string) {
		w.Header().Set("Content-Type", "text/html")
		_, _ = fmt.Fprint(w, `<!doctype html><link rel=icon href="data:,">`, html)
	}
	for path, html := range map[string]string{"/{$}": signInPage, "/notes": notesPage, "/archive": archivePage} {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { page(w, html) })
	}
	mux.Handle("/session", http.RedirectHandler("/notes", http.StatusSeeOther))
	mux.HandleFunc("/api", func(http.ResponseWriter, *http.Request) { time.Sleep(apiDelay) })
	mux.HandleFunc("/stock/{elements}", func(w http.ResponseWriter, r *http.Request) {
		elements, _ := strconv.Atoi(r.PathValue("elements"))
		page(w, `<p id=p>Ready</p><table style="table-layout:fixed;width:700px" onclick="p.textContent='Did: '+event.target.textContent">`)
		for n := range elements / elementsPerRow {
			_, _ = fmt.Fprintf(w, "<tr><td>Part %d<td>Shelf %d<td><button>Restock %d</button>", n, n%40, n)
		}
	})
	return mux
}
