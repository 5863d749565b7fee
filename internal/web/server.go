// Package web is the dashboard: its pages, its JSON API and its guards. The pages only read; they change things through the API.
package web

import (
	"html/template"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"golang.org/x/time/rate"

	"github.com/plainstep/plainstep/internal/jobs"
	"github.com/plainstep/plainstep/internal/report"
	"github.com/plainstep/plainstep/internal/store"
)

// The limits of requests, set well above real use.
const (
	maxBodyBytes = 1 << 20
	// Each kind of request may come so many times at once, and then so many times a second.
	rateBurst     = 300
	ratePerSecond = 30
)

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; frame-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Options says how to serve. Queue and Site are required.
type Options struct {
	Queue *jobs.Queue
	Site  jobs.Site
	// Model names the model that the workers ask, if they ask one.
	Model string
}

type server struct {
	Options
	store *store.Store
	pages map[string]*template.Template
	// Strangers have a limit of their own, so that they cannot use up the team's.
	changes, checks, strangers *rate.Limiter
}

// handler answers a request, or returns why it did not.
type handler func(w http.ResponseWriter, r *http.Request) error

// New returns the dashboard.
func New(options Options) http.Handler {
	limiter := func() *rate.Limiter { return rate.NewLimiter(ratePerSecond, rateBurst) }
	s := &server{Options: options, store: options.Queue.Store, pages: parsePages(), changes: limiter(), checks: limiter(), strangers: limiter()}
	mux := http.NewServeMux()
	mux.Handle("GET /static/{name}", http.FileServerFS(files))
	mux.Handle("GET /report/{name}", http.StripPrefix("/report", http.FileServerFS(report.Assets())))
	for pattern, handle := range map[string]handler{
		"GET /signin": s.signIn, "POST /signin": s.signIn,
		"GET /s/{share}": s.shared(s.runPage), "GET /s/{share}/files/{name}": s.shared(s.evidence),
	} {
		mux.Handle(pattern, s.answer(s.limited(s.strangers, handle)))
	}
	for pattern, handle := range s.privateRoutes() {
		if strings.Contains(pattern, "/api/editor/") {
			handle = s.limited(s.checks, handle)
		} else if !strings.HasPrefix(pattern, "GET") {
			handle = s.limited(s.changes, handle)
		}
		mux.Handle(pattern, s.answer(s.private(handle)))
	}
	return s.guard(mux)
}

func (s *server) privateRoutes() map[string]handler {
	return map[string]handler{
		"/":        func(http.ResponseWriter, *http.Request) error { return store.ErrNotFound },
		"GET /{$}": s.runsPage, "GET /new": s.newPage, "GET /explore": s.explorePage, "GET /settings": s.settingsPage,
		"GET /runs/{id}": s.withRun(s.runPage),
		"GET /tests":     s.testsPage, "GET /tests/{id}": s.withTest(s.testPage), "GET /tests/{id}/edit": s.withTest(s.editPage),
		"POST /signout": s.signOut, "GET /metrics": s.metrics,

		"GET /api/runs": s.listRuns, "POST /api/runs": s.startRun, "POST /api/explorations": s.startExploration,
		"GET /api/runs/{id}": s.withRun(s.getRun), "DELETE /api/runs/{id}": s.withRun(s.deleteRun),
		"POST /api/runs/{id}/cancel": s.withRun(s.cancelRun), "POST /api/runs/{id}/again": s.withRun(s.runAgain),
		"POST /api/runs/{id}/share": s.withRun(s.share), "DELETE /api/runs/{id}/share": s.withRun(s.revoke),
		"POST /api/runs/{id}/save": s.withRun(s.saveFound), "GET /api/runs/{id}/files/{name}": s.withRun(s.evidence),

		"GET /api/tests": s.listTests, "POST /api/tests": s.addTest,
		"GET /api/tests/{id}": s.withTest(s.getTest), "PUT /api/tests/{id}": s.withTest(s.updateTest), "DELETE /api/tests/{id}": s.withTest(s.deleteTest),
		"POST /api/tests/{id}/runs": s.withTest(s.runTest), "GET /api/tests/{id}/markdown": s.withTest(s.exportTest),

		"GET /api/templates": s.listTemplates, "POST /api/editor/check": s.check, "POST /api/editor/import": s.importFile, "POST /api/editor/export": s.exportDraft,
		"POST /api/editor/secret": s.keepPassword,

		"GET /api/secrets": s.listSecrets, "POST /api/secrets": s.addSecret, "PUT /api/secrets/{name...}": s.putSecret, "DELETE /api/secrets/{name}": s.deleteSecret,
		"GET /api/settings": s.getSettings, "PUT /api/settings": s.putSettings, "POST /api/webhook/ping": s.ping,
	}
}

// guard holds every request to the rules that need no token.
func (s *server) guard(next http.Handler) http.Handler {
	crossOrigin := http.NewCrossOriginProtection()
	public, _ := url.Parse(s.Site.URL)
	// A proxy in front may pass on another Host than the one that the browser knows.
	_ = crossOrigin.AddTrustedOrigin(s.Site.URL)
	return s.answer(func(w http.ResponseWriter, r *http.Request) error {
		for name, value := range map[string]string{
			"Content-Security-Policy": contentPolicy, "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin",
			"Cross-Origin-Resource-Policy": "same-origin", "Cross-Origin-Opener-Policy": "same-origin", "X-Robots-Tag": "noindex", "Cache-Control": "no-store",
		} {
			w.Header().Set(name, value)
		}
		switch {
		case r.URL.Path == "/healthz":
			s.health(w, r)
		case !knownHost(r.Host, public.Hostname()):
			http.Error(w, "This dashboard does not answer to that name. Its operator can give it one with --public-url.", http.StatusForbidden)
		case crossOrigin.Check(r) != nil:
			return refuse(http.StatusForbidden, "This request came from another site.")
		default:
			r.Body = http.MaxBytesReader(w, r.Body, maxBodyBytes)
			next.ServeHTTP(w, r)
		}
		return nil
	})
}

// knownHost refuses a name that a stranger's site could have pointed at this machine. A bare address is no such name.
func knownHost(host, public string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	_, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return err == nil || strings.EqualFold(host, "localhost") || strings.EqualFold(host, public)
}

func (s *server) limited(limiter *rate.Limiter, next handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if !limiter.Allow() {
			w.Header().Set("Retry-After", "1")
			return refuse(http.StatusTooManyRequests, "Too many requests: the limit is %d at once, and then %d a second.", rateBurst, ratePerSecond)
		}
		return next(w, r)
	}
}
