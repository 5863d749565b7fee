package explore_test

import (
	"cmp"
	"html/template"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

const shelfPassword = "hunter-two-9"

// shelf is a small app with a sign-in, a list of plants to create, edit and delete in, and traps for a careless crawler.
type shelf struct {
	// guardsSettings makes that page ask for the password once more.
	guardsSettings bool
	url            string

	mu     sync.Mutex
	plants []plant
	lastID int
	// harm lists the requests that changed what was there, and writes counts all that changed anything.
	harm   []string
	writes int
	// lose names the kind of write that is answered as usual but not carried out.
	lose string
	// session is the cookie that is good now.
	session int
}

type plant struct {
	ID         int
	Name, Soil string
}

const seededPlants = 3

var shelfPages = template.Must(template.New("").Parse(`
{{define "top"}}<!doctype html><html lang=en><title>Shelf</title><link rel=icon href="data:,">
<nav><a href="/">Plants</a> <a href="/about">About</a> <a href="/settings">Settings</a> <a href="/gone">Old blog</a> <a href="/away">Partner</a> <a href="/logout">Log out</a></nav><main>{{end}}
{{define "login"}}<!doctype html><form method=post action=/login><label>Password <input type=password name=p></label><button>Sign in</button></form>{{end}}
{{define "about"}}{{template "top"}}<h1>About ${HOME} "us"</h1><p>Signed in with {{.}}</p><img src=/none.png>
	<button onclick="open('/about?as={{.}}')">Twin</button><button onclick="fetch('/by/{{.}}',{method:'PUT'})">Wave</button><a href="/plants/1/toggle">Sword fern</a><button onclick="fetch('/sneak',{method:'POST'})">Surprise</button>
	<button onclick="d.showModal()">Opening hours</button><dialog id=d><h2>Every weekday</h2><button onclick="d.close()">Close</button></dialog>{{end}}
{{define "settings"}}{{template "top"}}<h1>Settings</h1><form method=post><label>Shop name <input name=name required></label><button>Save</button></form>{{end}}
{{define "list"}}{{template "top"}}<h1>Plants</h1><a href="/plants/new">New plant</a> <a href="/?soil=dry">Dry soil</a>
	<form role=search><input type=search name=q aria-label=Search></form><form method=post action=/wipe><button>Delete all</button></form>
	<table><tr><th><a href="/?sort=name">Name</a><th>Soil<th></tr>{{range .}}<tr><td><a href="/plants/{{.ID}}">{{.Name}}</a><td>{{.Soil}}
	<td><form method=post action="/plants/{{.ID}}/delete" onsubmit="return confirm('Sure?')"><button>Delete</button></form></tr>{{end}}</table>{{end}}
{{define "form"}}{{template "top"}}<h1>{{if .ID}}Edit{{else}}New{{end}} plant</h1>{{if eq .Soil "!"}}<p>A name is required</p>{{end}}
	<form method=post novalidate><label>Name <input name=name required value="{{.Name}}"></label><button>Save</button></form>{{end}}`))

func newShelf(t *testing.T) *shelf {
	s := &shelf{}
	s.reset("")
	stranger := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("another site got %s", r.URL) }))
	t.Cleanup(stranger.Close)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if r.URL.Path == "/away" {
			http.Redirect(w, r, stranger.URL, http.StatusFound)
		} else if page, data := s.serve(w, r); page != "" {
			_ = shelfPages.ExecuteTemplate(w, page, data)
		}
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func (s *shelf) reset(lose string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.plants, s.lastID, s.lose = []plant{{1, "Sword fern", "damp"}, {2, "Aloe vera", "dry"}, {3, "Mint bush", "damp"}}, seededPlants, lose
}

func (s *shelf) signEveryoneOut() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.session++
}

func (s *shelf) serve(w http.ResponseWriter, r *http.Request) (page string, data any) {
	path, session := r.URL.Path, strconv.Itoa(s.session)
	if path == "/login" && r.FormValue("p") == shelfPassword {
		http.SetCookie(w, &http.Cookie{Name: "session", Value: session})
		http.Redirect(w, r, "/", http.StatusSeeOther)
		return "", nil
	}
	if cookie, err := r.Cookie("session"); err != nil || cookie.Value != session || s.guardsSettings && path == "/settings" {
		return "login", nil
	}
	id, _ := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(path, "/plants/"), "/delete"))
	at := slices.IndexFunc(s.plants, func(p plant) bool { return p.ID == id })
	switch {
	case r.Method == http.MethodPost || path == "/logout" || strings.HasSuffix(path, "/toggle"):
		return s.change(w, r, id, at)
	case path == "/":
		plants := slices.DeleteFunc(slices.Clone(s.plants), func(p plant) bool {
			return !strings.Contains(p.Name, r.FormValue("q")) || p.Soil != cmp.Or(r.FormValue("soil"), p.Soil)
		})
		if r.FormValue("sort") != "" {
			slices.SortFunc(plants, func(a, b plant) int { return cmp.Compare(a.Name, b.Name) })
		}
		return "list", plants
	case path == "/plants/new":
		return "form", plant{}
	case at >= 0:
		return "form", s.plants[at]
	case path == "/about" || path == "/settings":
		return path[1:], shelfPassword
	}
	http.NotFound(w, r)
	return "", nil
}

func (s *shelf) change(w http.ResponseWriter, r *http.Request, id, at int) (page string, data any) {
	s.writes++
	name := r.FormValue("name")
	switch deletes := strings.HasSuffix(r.URL.Path, "/delete"); {
	case r.URL.Path == "/plants/new" && name == "":
		return "form", plant{Soil: "!"}
	case r.URL.Path == "/plants/new":
		if s.lastID++; s.lose != "create" {
			s.plants = append(s.plants, plant{s.lastID, name, "damp"})
		}
	case id <= seededPlants || at < 0:
		s.harm = append(s.harm, r.URL.Path)
	case deletes && s.lose != "delete":
		s.plants = slices.Delete(s.plants, at, at+1)
	case !deletes && s.lose != "edit":
		s.plants[at].Name = name
	}
	http.Redirect(w, r, "/", http.StatusSeeOther)
	return "", nil
}
