package explore_test

import (
	"fmt"
	"html"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/plainstep/plainstep/internal/browser/browsertest"
	"github.com/plainstep/plainstep/internal/explore"
)

// A page of this wiki is named on one form and written on the next, whose Save asks for a summary. Its menu stands in
// the site's bar, beside a control that is about no page.
func TestAPageIsWrittenInTwoFormsAndDeletedFromTheSitesMenu(t *testing.T) {
	t.Parallel()
	const bar = `<title>Wiki</title><nav><a href="/index">Index</a> <a href="/new">New page</a> <button onclick="menu.hidden = false">More</button>
		<div id=menu hidden><button onclick="fetch('/night', {method: 'POST'})">Toggle night</button> %s</div></nav><main>%s</main>`
	url, mux := browsertest.Serve(t, "")
	var mu sync.Mutex
	texts, strayed := map[string]string{"Ferns": "Keep them damp"}, false
	handle := func(pattern string, answer func(r *http.Request, name string) (menu, main string)) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			mu.Lock()
			defer mu.Unlock()
			if menu, main := answer(r, html.EscapeString(r.PathValue("name"))); r.Method == http.MethodPost {
				http.Redirect(w, r, main, http.StatusSeeOther)
			} else {
				w.Header().Set("Content-Type", "text/html")
				_, _ = fmt.Fprintf(w, bar, menu, main)
			}
		})
	}
	handle("GET /index", func(*http.Request, string) (_, main string) {
		for name := range texts {
			main += `<li><a href="/page/` + name + `">` + name + `</a>`
		}
		return "", `<h1>Index</h1><ul>` + main + `</ul>`
	})
	handle("GET /new", func(*http.Request, string) (_, _ string) {
		return "", `<h1>New page</h1><form method=post><label>Name <input name=name></label><button>Create</button></form>`
	})
	handle("POST /new", func(r *http.Request, _ string) (_, _ string) { return "", "/page/" + r.FormValue("name") + "/edit" })
	handle("GET /page/{name}", func(_ *http.Request, name string) (_, _ string) {
		return `<a href="/page/` + name + `/delete">Delete</a>`, `<h1>` + name + `</h1><p>` + texts[name]
	})
	handle("GET /page/{name}/edit", func(_ *http.Request, name string) (_, _ string) {
		return "", `<h1>Edit ` + name + `</h1><textarea form=f name=text aria-label=Text rows=20></textarea><button onclick="ask.showModal()">Save</button>
			<dialog id=ask><form id=f method=post><label>Summary <input></label><button>Save page</button></form></dialog>`
	})
	handle("POST /page/{name}/edit", func(r *http.Request, name string) (_, _ string) {
		texts[name] = html.EscapeString(r.FormValue("text"))
		return "", "/page/" + name
	})
	handle("GET /page/{name}/delete", func(_ *http.Request, name string) (_, _ string) {
		return "", `<h1>Delete ` + name + `?</h1><form method=post><button>Delete</button></form>`
	})
	handle("POST /page/{name}/delete", func(_ *http.Request, name string) (_, _ string) {
		delete(texts, name)
		return "", "/index"
	})
	handle("POST /night", func(*http.Request, string) (_, _ string) {
		strayed = true
		return "", "/index"
	})
	tests := must(explorer(t, explore.Setup{URL: url + "/index", Write: true}).All(t.Context(), "", explore.GenerateOptions{Categories: []string{"happy_path"}})).Tests
	mustHave(t, tests, "Create a page", "Delete a page")
	mu.Lock()
	defer mu.Unlock()
	if strayed || !strings.Contains(texts["Ferns"], "damp") {
		t.Errorf("the night was toggled, or an older page changed: %v", texts)
	}
}

func TestOnAnAccountPageOnlyALinkThatMayHoldAKeyIsLeftOut(t *testing.T) {
	t.Parallel()
	url, mux := browsertest.Serve(t, `<title>Profile</title><h1>Profile</h1><p><a href="/about">About</a><p><a href="/news/9f8e7d6c5b4a39281706f5e4d3c2b1a0">Your news</a>`)
	mux.Handle("/about", browsertest.Page(`<h1>About us</h1>`))
	visited := fmt.Sprint(must(explorer(t, explore.Setup{URL: url}).Crawl(t.Context(), explore.CrawlOptions{})).ActionHistory)
	if !strings.Contains(visited, "/about") || strings.Contains(visited, "/news/") {
		t.Errorf("visited %s", visited)
	}
}
