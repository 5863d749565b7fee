package mcpserver

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/egress"
	"github.com/plainstep/plainstep/internal/project"
	"github.com/plainstep/plainstep/internal/report"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/secret"
	"github.com/plainstep/plainstep/internal/step"
)

// listenForPages starts the proxy that holds all of a page's connections, WebSockets among them, to the domains.
func listenForPages(options Options) (*egress.Proxy, error) {
	guard := egress.Guard{Restricted: true, Own: options.Own}
	for _, domain := range options.Domains {
		if domain = strings.TrimPrefix(domain, "*."); domain == egress.AnyPublic || egress.CheckPattern(domain) != nil {
			return nil, fmt.Errorf("%q is not a domain such as example.com or localhost:3000", domain)
		}
		guard.Allow = append(guard.Allow, domain, "*."+domain)
	}
	return guard.Listen()
}

func (s *Server) checkPage(address *url.URL) error {
	if address.Scheme != "http" && address.Scheme != "https" {
		return fmt.Errorf("%s: addresses are refused; only http and https are allowed", address.Scheme)
	}
	withPort := &url.URL{Scheme: address.Scheme, Host: egress.HostPort(address)}
	if !appmap.Allowed(withPort, s.options.Domains) {
		return fmt.Errorf("%s is not among the allowed domains (%s); the user can add it with --allow-domain", address.Host, strings.Join(s.options.Domains, ", "))
	}
	return nil
}

func (s *Server) confine(p project.Project) *project.Project {
	p.Locks, p.Permit, p.BrowserArgs = nil, s.home.permit, egress.BrowserArgs()
	p.LookupEnv = func(name string) (string, bool) {
		if !slices.Contains(s.options.Env, name) {
			return "", false
		}
		return os.LookupEnv(name)
	}
	// A page may show a secret that no step of this test has used.
	for _, name := range slices.Concat(s.options.Env, slices.Collect(maps.Keys(p.Vars))) {
		if value, _ := p.LookupEnv(name); step.IsSecretName(name) {
			p.Secrets = append(p.Secrets, value, p.Vars[name])
		}
	}
	p.Confine = runner.Confinement{CheckPage: s.checkPage, Proxy: s.proxy.URL(), ResolveFile: func(dir, path string) (string, error) {
		if path = filepath.FromSlash(path); !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		resolved, err := s.home.resolve(path)
		return filepath.Join(string(s.home), resolved), err
	}}
	return &p
}

// refusals gathers the hosts that a page was kept from, of which the browser can only say that the connection failed.
type refusals struct {
	mu    sync.Mutex
	hosts []string
	// secrets keeps a page from telling one as a part of a host's name.
	secrets secret.Set
}

// watch returns a copy of the project for one call or page, and what its pages will be kept from.
func (s *Server) watch(vars map[string]string) (*project.Project, *refusals) {
	const most = 10
	p, r := s.project.With(vars), &refusals{}
	for name, value := range vars {
		if step.IsSecretName(name) {
			p.Secrets = append(slices.Clip(p.Secrets), value)
		}
	}
	r.secrets.Add(p.Secrets...)
	p.Confine.Routes = []browser.Route{func(request browser.Request) *browser.Ruling {
		address, err := url.Parse(request.URL)
		if err != nil || address.Host == "" || s.checkPage(address) == nil {
			return nil
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		if len(r.hosts) < most && !slices.Contains(r.hosts, address.Host) {
			r.hosts = append(r.hosts, address.Host)
		}
		return &browser.Ruling{Refuse: true}
	}}
	return p, r
}

// tell returns a line on the hosts that were refused since the last call, if there are any.
func (r *refusals) tell() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	hosts := r.hosts
	if r.hosts = nil; len(hosts) == 0 {
		return nil
	}
	return []string{"! Blocked requests to " + r.secrets.Mask(strings.Join(hosts, ", ")) + "; the user can allow a domain with --allow-domain."}
}

// forAgent words the mistakes in test files for an agent, and returns any other error as it is.
func forAgent(err error) error {
	mistakes, ok := errors.AsType[project.Mistakes](err)
	if !ok {
		return err
	}
	// An excerpt is left out, since the line may spell out a password.
	var lines []string
	for _, m := range mistakes[:min(len(mistakes), maxTold)] {
		if strings.Contains(m.Suggestion, "--var") {
			m.Suggestion = "Give it in the vars of tests_run, or ask the user to list it with --allow-env."
		}
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s:%d: %s. %s", m.Place.File, m.Place.Line, m.Message, m.Suggestion)))
	}
	return errors.New(strings.Join(append(lines, report.Count(len(mistakes), "mistake")), "\n"))
}
