package web

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"
)

const sessionLifetime = 30 * 24 * time.Hour

// localPath is an address that no browser could take for one on another site.
var localPath = regexp.MustCompile(`^/([a-z][\w/?=&%-]*)?$`)

type signInView struct {
	Next    string
	Refused bool
}

// cookie carries the port in its name, since a browser shares a host's cookies among its ports.
func (s *server) cookie(r *http.Request, value string, lifetime time.Duration) *http.Cookie {
	return &http.Cookie{
		Name: "plainstep" + (&url.URL{Host: r.Host}).Port(), Value: value, Path: "/", MaxAge: int(lifetime.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: strings.HasPrefix(s.Site.URL, "https:"),
	}
}

func (s *server) session(r *http.Request) string {
	if cookie, err := r.Cookie(s.cookie(r, "", 0).Name); err == nil {
		return cookie.Value
	}
	return ""
}

// private lets a request through if it has the token or a session.
func (s *server) private(next handler) handler {
	return func(w http.ResponseWriter, r *http.Request) (err error) {
		known := false
		if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
			known, err = s.store.IsToken(r.Context(), strings.TrimSpace(token))
		} else if session := s.session(r); session != "" {
			known, err = s.store.IsSession(r.Context(), session)
		}
		if err != nil {
			return err
		} else if known {
			return next(w, r)
		}
		return s.limited(s.strangers, func(w http.ResponseWriter, _ *http.Request) error {
			w.Header().Set("WWW-Authenticate", "Bearer")
			return refuse(http.StatusUnauthorized, `Sign in, or send the dashboard's token as "Authorization: Bearer TOKEN".`)
		})(w, r)
	}
}

// signIn trades the token for a session, so that the token stays out of the address bar and the cookies.
func (s *server) signIn(w http.ResponseWriter, r *http.Request) error {
	view := signInView{Next: r.FormValue("next")}
	if !localPath.MatchString(view.Next) {
		view.Next = "/"
	}
	token := strings.TrimSpace(r.FormValue("token"))
	if _, pasted, isLink := strings.Cut(token, "/signin?token="); isLink {
		token, _ = url.QueryUnescape(pasted)
	}
	if token == "" {
		return s.render(w, r, http.StatusOK, "signin", page{Title: "Sign in", Public: true, Data: view})
	}
	if known, err := s.store.IsToken(r.Context(), token); err != nil {
		return err
	} else if !known {
		view.Refused = true
		return s.render(w, r, http.StatusUnauthorized, "signin", page{Title: "Sign in", Public: true, Data: view})
	}
	session, err := s.store.StartSession(r.Context(), sessionLifetime)
	if err != nil {
		return err
	}
	http.SetCookie(w, s.cookie(r, session, sessionLifetime))
	http.Redirect(w, r, view.Next, http.StatusSeeOther)
	return nil
}

func (s *server) signOut(w http.ResponseWriter, r *http.Request) error {
	if err := s.store.EndSession(r.Context(), s.session(r)); err != nil {
		return err
	}
	http.SetCookie(w, s.cookie(r, "", -time.Second))
	http.Redirect(w, r, "/signin", http.StatusSeeOther)
	return nil
}
