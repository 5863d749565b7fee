// Package runner carries one test out, step by step, and keeps its record.
package runner

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/mail"
	"github.com/plainstep/plainstep/internal/resolve"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/testfile"
)

// DefaultTimeout is how long one step may wait.
const DefaultTimeout = 5 * time.Second

// Options says how to run tests. The zero value works for tests that name their own addresses.
type Options struct {
	// BaseURL wins over a file's front matter, and DefaultURL loses to it.
	BaseURL    string
	DefaultURL string
	// Timeout, if set, wins over a file's front matter.
	Timeout time.Duration
	// Defaults fills in what front matter leaves out.
	Defaults testfile.Settings
	Vars     map[string]string
	// Secrets are values to mask even though no step types them.
	Secrets []string
	// LookupEnv reads the environment. When it is nil, steps cannot.
	LookupEnv func(name string) (string, bool)
	// EvidenceAll keeps a screenshot and a snapshot of every step, not only of one that fails.
	EvidenceAll bool
	// Trace gives a test that fails a page on which to step through it.
	Trace bool
	// Recorded readies the pages for a person whose gestures are recorded.
	Recorded bool
	// UpdatePictures makes the page its own baseline, where it has none or differs from it.
	UpdatePictures bool
	// Highlight outlines each element before it is used, for someone who watches.
	Highlight bool
	// A11y scans each distinct state of the page for accessibility faults.
	A11y bool
	// ChaosSeed, if not 0, switches chaos mode on for first tries. The same seed makes the same noise.
	ChaosSeed int

	// Resolve says who finds elements.
	Resolve resolve.Options
	// Locks remembers passing runs. Frozen reads it, but adds nothing and calls no model.
	Locks  *lock.Store
	Frozen bool

	// OnFailure, if set, is given each test that fails, before "After each" and while its page is still open.
	OnFailure func(context.Context, Halt)

	// Mail, if set, holds what the app sends.
	Mail mail.Inbox
	// Network is how the app is reached, and Confine what steps from an untrusted author may reach.
	Network Network
	Confine Confinement
}

// Network holds what an app behind a gateway needs.
type Network struct {
	// Origins are the app's own. Only they get the Headers, and only their certificates may be self-signed.
	Origins []*url.URL
	Headers http.Header
	// AcceptCertificate lets Send take any certificate from them. The browser must be told when it is launched.
	AcceptCertificate bool
	// Proxy is the address of a proxy server for all traffic.
	Proxy string
}

// Confinement limits what steps can reach. The zero value limits nothing.
type Confinement struct {
	// CheckPage is asked before a tab goes to an address, and before Send does.
	CheckPage func(*url.URL) error
	// Routes rule on every request of the page, after the test's own mocks.
	Routes []browser.Route
	// Proxy, if set, carries all the traffic of the browser and of Send, loopback and WebSockets included.
	Proxy string
	// ResolveFile turns a path that a step names into one that may be read. dir is the folder of the step's file.
	ResolveFile func(dir, path string) (string, error)
}

// Runner runs tests. It is safe for concurrent use.
type Runner struct {
	options Options

	mu       sync.Mutex
	sessions map[sessionKey]*savedSession
	// codePeriods holds, for each secret, the last period whose one-time code has been used.
	codePeriods map[string]int64
	mailTurns   mail.Turns
	// settledPictures holds the baselines that an updating run has written, or found right.
	settledPictures map[string]bool
}

// Try is one attempt at a test.
type Try struct {
	// Retry counts the earlier attempts.
	Retry int
	// OnStep is told of each step as it ends.
	OnStep func(result.Step)
	// OnAttachment is given each evidence file before the step that names it is told of.
	OnAttachment func(name string, data []byte)
}

// New returns a runner.
func New(options Options) *Runner {
	if options.Frozen || options.Resolve.Mode == resolve.TextOnly {
		options.Resolve.Adviser = nil
	}
	return &Runner{options: options, sessions: map[sessionKey]*savedSession{}, codePeriods: map[string]int64{}, settledPictures: map[string]bool{}}
}

// Run runs a test in a clean context. Whatever happens, it returns a record.
func (r *Runner) Run(ctx context.Context, b *browser.Browser, test *testfile.Test, try Try) *result.Test {
	l := r.Open(ctx, b, test, try)
	if l.Failure() == nil {
		l.Do(ctx, test.Steps...)
	} else {
		l.skip(test.Steps)
	}
	return l.Finish(ctx)
}

func (r *Runner) settings(test *testfile.Test) testfile.Settings {
	own, defaults := test.Settings, r.options.Defaults
	own.URL = cmp.Or(r.options.BaseURL, own.URL, r.options.DefaultURL, defaults.URL)
	own.Timeout = cmp.Or(r.options.Timeout, own.Timeout, defaults.Timeout, DefaultTimeout)
	if own.Device == "" {
		own.Device, own.Viewport = defaults.Device, cmp.Or(own.Viewport, defaults.Viewport)
	}
	own.Locale = cmp.Or(own.Locale, defaults.Locale)
	own.Timezone = cmp.Or(own.Timezone, defaults.Timezone)
	return own
}
