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

// world is one copy of the app's data. Its lock also guards its visitors.
type world struct {
	mu       sync.Mutex
	accounts map[string]*account
}

// visitor is one browser.
type visitor struct {
	*world
	// Account is the one that is signed in, if any, and halfIn the one that has yet to give its code.
	Account, halfIn *account
	// pending is a notice for the next page.
	pending string
}

type account struct {
	*studio
	// key is the secret of its authenticator, if it has one.
	password, key string
}

// studio is what colleagues share.
type studio struct {
	Name       string
	Confirmed  bool
	Colleagues []string
	Models     []*model
	lastID     int
	Cart       []product
	Orders     []order
}

type visitors struct {
	mu      sync.Mutex
	byID    map[string]*visitor
	order   []string
	tickets map[string]*ticket
}

// keep notes what a token stands for, or with nil that it is used up.
func (all *visitors) keep(token string, t *ticket) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if len(all.tickets) == maxVisitors {
		clear(all.tickets)
	}
	all.tickets[token] = t
}

// of returns the visitor of a request, who moves to the world of the token if it is good.
func (all *visitors) of(w http.ResponseWriter, r *http.Request, token string) (*visitor, *ticket) {
	all.mu.Lock()
	defer all.mu.Unlock()
	t := all.tickets[token]
	if cookie, err := r.Cookie(cookieName); err == nil {
		if known := all.byID[cookie.Value]; known != nil && (t == nil || t.world == known.world) {
			return known, t
		}
	}
	if len(all.order) == maxVisitors {
		delete(all.byID, all.order[0])
		all.order = all.order[1:]
	}
	id, models := rand.Text(), sampleModels()
	all.order = append(all.order, id)
	own := &studio{Name: "Demo Studio", Confirmed: true, Models: models, lastID: len(models)}
	if all.byID[id] = (&visitor{world: &world{accounts: map[string]*account{Email: {studio: own, password: Password}}}}); t != nil {
		all.byID[id].world = t.world
	}
	http.SetCookie(w, &http.Cookie{Name: cookieName, Value: id, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode}) //nolint:gosec // The app is served over plain HTTP on this machine.
	return all.byID[id], t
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
	} else if found.key != "" {
		v.halfIn = found
		v.redirect("/verify", "")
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
		v.Account = &account{studio: &studio{Name: name}, password: password}
		v.accounts[email] = v.Account
		v.mail(Mail{To: email, Subject: "Confirm your address", Text: "Welcome to Printshelf, " + name + ".", LinkText: "Confirm my address"}, "/confirm")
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
