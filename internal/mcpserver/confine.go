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
	"github.com/plainstep/plainstep/internal/report"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/secret"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/testfile"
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

func (s *Server) confine(options runner.Options) runner.Options {
	options.Locks = nil
	options.LookupEnv = func(name string) (string, bool) {
		if !slices.Contains(s.options.Env, name) {
			return "", false
		}
		return os.LookupEnv(name)
	}
	// A page may show a secret that no step of this test has used.
	for _, name := range slices.Concat(s.options.Env, slices.Collect(maps.Keys(options.Vars))) {
		if value, _ := options.LookupEnv(name); step.IsSecretName(name) {
			options.Secrets = append(options.Secrets, value, options.Vars[name])
		}
	}
	options.Confine = runner.Confinement{CheckPage: s.checkPage, Proxy: s.proxy.URL(), ResolveFile: func(dir, path string) (string, error) {
		if path = filepath.FromSlash(path); !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		resolved, err := s.project.resolve(path)
		return filepath.Join(string(s.project), resolved), err
	}}
	return options
}

// refusals gathers the hosts that a page was kept from, of which the browser can only say that the connection failed.
type refusals struct {
	mu    sync.Mutex
	hosts []string
	// secrets keeps a page from telling one as a part of a host's name.
	secrets secret.Set
}

func (s *Server) watch(options *runner.Options) *refusals {
	const most = 10
	r := &refusals{}
	r.secrets.Add(options.Secrets...)
	options.Confine.Routes = []browser.Route{func(request browser.Request) *browser.Ruling {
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
	return r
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

// load reads test files, and nothing outside the project on their behalf.
func (s *Server) load(options runner.Options, paths ...string) ([]*testfile.Test, error) {
	tests, mistakes := testfile.Load(paths, testfile.Options{
		FreeForm: options.Resolve.Adviser != nil, Devices: browser.DeviceNames(), Suite: s.options.Tests, Permit: s.project.permit,
		KnownVar: func(name string) bool {
			_, given := options.Vars[name]
			_, listed := options.LookupEnv(name)
			return given || listed
		},
	})
	if len(mistakes) == 0 && len(tests) == 0 {
		return nil, fmt.Errorf("no test found in %s", strings.Join(paths, ", "))
	} else if len(mistakes) == 0 {
		return tests, nil
	}
	// An excerpt is left out, since the line may spell out a password.
	var lines []string
	for _, m := range mistakes[:min(len(mistakes), maxTold)] {
		if strings.Contains(m.Suggestion, "--var") {
			m.Suggestion = "Give it in the vars of tests_run, or ask the user to list it with --allow-env."
		}
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s:%d: %s. %s", m.Place.File, m.Place.Line, m.Message, m.Suggestion)))
	}
	return nil, errors.New(strings.Join(append(lines, report.Count(len(mistakes), "mistake")), "\n"))
}
