// Package demo is Printshelf, a small sample app for 3D models, and the tests that plainstep demo runs against it.
package demo

import (
	"bytes"
	"embed"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"strings"
)

// The account that every visitor can sign in to.
const (
	Email    = "demo@example.test"
	Password = "layer-by-layer"
)

// The title of the sample test that fails on purpose, and what the app tells it.
const (
	FailingTest = "Export a model without choosing a quality"
	FailingText = "Error: missing fields"
)

//go:embed pages static tests
var files embed.FS

// Tests returns the sample tests, with their settings and the file that one of them uploads.
func Tests() fs.FS {
	tests, _ := fs.Sub(files, "tests")
	return tests
}

// maxRequestBytes bounds an upload.
const maxRequestBytes = 8 << 20

type app struct {
	visitors *visitors
	pages    map[string]*template.Template
	send     func(Mail)
}

// New returns the app. Each browser gets data of its own, in memory, so that tests can run side by side, until
// it follows a link from another's mail.
func New(send func(Mail)) http.Handler {
	a := &app{send: send, visitors: &visitors{byID: map[string]*visitor{}, tickets: map[string]*ticket{}}, pages: map[string]*template.Template{}}
	names, _ := fs.Glob(files, "pages/*.html")
	for _, name := range names {
		page := template.New("layout.html").Funcs(template.FuncMap{"euros": euros})
		a.pages[strings.TrimSuffix(path.Base(name), ".html")] = template.Must(page.ParseFS(files, "pages/layout.html", name))
	}
	mux := http.NewServeMux()
	mux.Handle("GET /static/", http.FileServerFS(files))
	for pattern, handle := range map[string]func(*visit){
		"GET /{$}": home, "/": notFound,
		"GET /signin": show("signin"), "POST /signin": signIn, "POST /signout": signOut,
		"GET /signup": show("signup"), "POST /signup": signUp,
		"GET /confirm": withTicket(confirm), "GET /join": withTicket(show("join")), "POST /join": withTicket(join),
		"GET /verify": show("verify"), "POST /verify": verify, "GET /team": private(show("team")), "POST /team": private(invite),
		"GET /contact": show("contact"), "POST /contact": contact,

		"GET /models": private(listModels), "GET /models/new": private(editModel), "GET /models/{id}": private(editModel),
		"POST /models/new": private(saveModel), "POST /models/{id}": private(saveModel), "POST /models/{id}/delete": private(deleteModel),
		"GET /export": private(show("export")), "POST /api/export": private(export),

		"GET /shop": private(show("shop")), "POST /cart": private(changeCart),
		"GET /checkout": private(show("checkout")), "POST /api/orders": private(pay), "GET /orders": private(show("orders")),
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			v := &visit{app: a, w: w, r: r}
			v.visitor, v.Ticket = a.visitors.of(w, r, r.FormValue("token"))
			v.mu.Lock()
			defer v.mu.Unlock()
			handle(v)
		})
	}
	return http.NewCrossOriginProtection().Handler(http.MaxBytesHandler(mux, maxRequestBytes))
}

// visit is one request, and what its page is rendered from.
type visit struct {
	*visitor
	app *app
	w   http.ResponseWriter
	r   *http.Request

	// Problem is what was wrong with a form, and Notice what the last action did.
	Problem, Notice string
	// Model is the one being edited, and Found the ones that a search left.
	Model *model
	Found []*model
	// Ticket is what the request's token stands for, if it has a good one.
	Ticket *ticket
}

// Field returns what was sent for a form's field, so that a refused form keeps it.
func (v *visit) Field(name string) string { return strings.TrimSpace(v.r.FormValue(name)) }

// In says whether the page is in the section with this path.
func (v *visit) In(section string) bool { return strings.HasPrefix(v.r.URL.Path, section) }

func (v *visit) render(status int, page string) {
	v.Notice, v.pending = v.pending, ""
	var body bytes.Buffer
	if err := v.app.pages[page].Execute(&body, v); err != nil {
		http.Error(v.w, err.Error(), http.StatusInternalServerError)
		return
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.Header().Set("Cache-Control", "no-store")
	v.w.WriteHeader(status)
	_, _ = body.WriteTo(v.w)
}

// refuse shows a form again, with what was wrong with it.
func (v *visit) refuse(page, problem string) {
	v.Problem = problem
	v.render(http.StatusUnprocessableEntity, page)
}

// redirect goes to another page, which shows the notice.
func (v *visit) redirect(to, notice string) {
	if notice != "" {
		v.pending = notice
	}
	http.Redirect(v.w, v.r, to, http.StatusSeeOther)
}

// answer replies to a page's script.
func (v *visit) answer(status int, text string) {
	v.w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	v.w.Header().Set("X-Content-Type-Options", "nosniff")
	v.w.WriteHeader(status)
	_, _ = v.w.Write([]byte(text))
}

func show(page string) func(*visit) {
	return func(v *visit) { v.render(http.StatusOK, page) }
}

func notFound(v *visit) { v.render(http.StatusNotFound, "missing") }

func private(handle func(*visit)) func(*visit) {
	return func(v *visit) {
		switch {
		case v.Account != nil:
			handle(v)
		case v.In("/api/"):
			v.answer(http.StatusUnauthorized, "Error: you are signed out")
		default:
			v.redirect("/signin", "")
		}
	}
}
