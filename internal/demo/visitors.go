package demo

import (
	"crypto/rand"
	"net/http"
	"strings"
	"sync"
)

const (
	cookieName = "printshelf"
	// maxVisitors bounds the memory of an app that is left running. The oldest visitor is forgotten first.
	maxVisitors = 2000
)

// visitor is one browser's own copy of the app's data.
type visitor struct {
	mu       sync.Mutex
	accounts map[string]*account
	// Account is the one that is signed in, if any.
	Account *account
	// pending is a notice for the next page.
	pending string
}

type account struct {
	Name, password string
	Models         []*model
	lastID         int
	Cart           []product
	Orders         []order
}

type visitors struct {
	mu    sync.Mutex
	byID  map[string]*visitor
	order []string
}

func (all *visitors) of(w http.ResponseWriter, r *http.Request) *visitor {
	all.mu.Lock()
	defer all.mu.Unlock()
	if cookie, err := r.Cookie(cookieName); err == nil && all.byID[cookie.Value] != nil {
		return all.byID[cookie.Value]
	}
	if len(all.order) == maxVisitors {
		delete(all.byID, all.order[0])
		all.order = all.order[1:]
	}
	id, models := rand.Text(), sampleModels()
	all.order = append(all.order, id)
	all.byID[id] = &visitor{accounts: map[string]*account{Email: {Name: "Demo Studio", password: Password, Models: models, lastID: len(models)}}}
	http.SetCookie(w, &http.Cookie{Name: cookieName, Value: id, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode}) //nolint:gosec // The app is served over plain HTTP on this machine.
	return all.byID[id]
}

func home(v *visit) {
	if v.Account != nil {
		v.redirect("/models", "")
		return
	}
	v.render(http.StatusOK, "home")
}

func signIn(v *visit) {
	found := v.accounts[strings.ToLower(v.Field("email"))]
	if found == nil || found.password != v.r.FormValue("password") {
		v.refuse("signin", "That email and password do not match.")
		return
	}
	v.Account = found
	v.redirect("/models", "Welcome back, "+found.Name+".")
}

func signOut(v *visit) {
	v.Account = nil
	v.redirect("/signin", "You are signed out.")
}

const minPasswordLength = 8

func signUp(v *visit) {
	name, email, password := v.Field("name"), strings.ToLower(v.Field("email")), v.r.FormValue("password")
	switch {
	case name == "" || !strings.Contains(email, "@"):
		v.refuse("signup", "Enter your studio's name and an email address.")
	case v.accounts[email] != nil:
		v.refuse("signup", "There is already an account with that email.")
	case len(password) < minPasswordLength:
		v.refuse("signup", "Use at least 8 characters for the password.")
	case v.Field("terms") == "":
		v.refuse("signup", "Accept the terms to go on.")
	default:
		v.Account = &account{Name: name, password: password}
		v.accounts[email] = v.Account
		v.redirect("/models", "Welcome to Printshelf, "+name+".")
	}
}

func contact(v *visit) {
	if v.Field("name") == "" || !strings.Contains(v.Field("email"), "@") || v.Field("message") == "" {
		v.refuse("contact", "Enter your name, your email and a message.")
		return
	}
	v.redirect("/contact", "Thank you, "+v.Field("name")+". Your message has been sent.")
}
