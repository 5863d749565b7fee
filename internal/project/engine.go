package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/draft"
	"github.com/plainstep/plainstep/internal/explore"
	"github.com/plainstep/plainstep/internal/llm"
	"github.com/plainstep/plainstep/internal/mail"
	"github.com/plainstep/plainstep/internal/resolve"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/secret"
	"github.com/plainstep/plainstep/internal/site"
	"github.com/plainstep/plainstep/internal/suite"
	"github.com/plainstep/plainstep/internal/testfile"
	"github.com/plainstep/plainstep/internal/workspace"
)

const defaultStartTimeout = time.Minute

// MachineFault is a failure of the browser or the machine, not of a test.
type MachineFault struct{ error }

func (f MachineFault) Unwrap() error { return f.error }

// AppFault says that the app could not be started.
type AppFault struct{ error }

// Engine is what has been started for a project's steps: the app, a browser, the way between them, an inbox and a model.
type Engine struct {
	Browsers *suite.Browsers
	// Model is nil unless steps may be put to one.
	Model llm.Model

	network runner.Network
	inbox   mail.Inbox
	secrets []string
	closers []func()
}

// Start opens the project's model if it asks one, starts its app if it says how, and launches its browser. The urls are
// the base URLs that will be used, if the project's own is not the only one. The engine must be closed.
func (p *Project) Start(ctx context.Context, note func(string), urls ...string) (_ *Engine, err error) {
	e := &Engine{}
	if p.AsksModel() {
		if e.Model, err = p.OpenModel(p.Model); err != nil {
			return nil, err
		}
	}
	access, err := p.Access(urls...)
	if err != nil {
		return nil, err
	}
	e.secrets, e.network = access.secrets, runner.Network{Origins: access.Origins, Headers: access.headers, AcceptCertificate: p.Site.SelfSigned}
	if err := e.launch(ctx, p, access, note); err != nil {
		e.Close()
		return nil, err
	}
	return e, nil
}

func (e *Engine) launch(ctx context.Context, p *Project, access Access, note func(string)) error {
	path, err := browser.Find(p.Browser)
	if err != nil {
		return MachineFault{err}
	}
	// An app may send mail as it starts.
	if access.mail != "" {
		if e.inbox, err = mail.Open(access.mail); err != nil {
			return MachineFault{err}
		}
		e.closers = append(e.closers, e.inbox.Close)
	}
	if err := e.startApp(ctx, p, access, note); err != nil {
		return err
	}
	if access.Proxy != nil {
		var stop func()
		if e.network.Proxy, stop, err = access.Gateway(ctx); err != nil {
			return MachineFault{err}
		}
		e.closers = append(e.closers, stop)
	}
	options := browser.Options{Path: path, Headed: p.Headed, Args: p.BrowserArgs}
	if p.Site.SelfSigned {
		options.Args = append(slices.Clip(options.Args), "--ignore-certificate-errors-spki-list="+strings.Join(access.KeyHashes(ctx), ","))
	} else if e.Browsers = p.Browsers; e.Browsers != nil {
		return nil
	}
	if e.Browsers, err = suite.Launch(ctx, options); err != nil {
		return MachineFault{err}
	}
	e.closers = append(e.closers, e.Browsers.Close)
	return nil
}

func (e *Engine) startApp(ctx context.Context, p *Project, access Access, note func(string)) error {
	if p.Site.Start == "" {
		return nil
	}
	if access.awaited == nil {
		return fmt.Errorf("%s says how to start the app, but not at which url it will answer", p.File)
	}
	// A bad certificate is for the tests to report.
	server, err := site.Start(ctx, p.Site.Start, filepath.Dir(p.File), access.awaited.String(), cmp.Or(p.Site.StartTimeout, defaultStartTimeout), access.Client(true))
	if err != nil {
		var secrets secret.Set
		secrets.Add(slices.Concat(p.Secrets, e.secrets)...)
		for name, value := range p.Vars {
			if secret.IsName(name) {
				secrets.Add(value)
			}
		}
		return AppFault{errors.New(secrets.Mask(err.Error()))}
	}
	e.closers = append(e.closers, server.Stop)
	// An app that is elsewhere than the settings say, such as a preview, is not the one that start would launch.
	if own := asBrowsersWrite(p.Defaults.URL); server != nil || own != nil && !sameServer(own, access.awaited) {
		return nil
	}
	found := fmt.Sprintf("something already answers at %s://%s", access.awaited.Scheme, access.awaited.Host)
	if ci := strings.ToLower(os.Getenv("CI")); ci != "" && ci != "false" && ci != "0" {
		return AppFault{fmt.Errorf("%s, and it may not be the code under test\nStop it, so that start can launch the app; or take start out of %s", found, p.File)}
	}
	note("The app was not started, since " + found + ". That is what is tested.")
	return nil
}

// Close ends what the engine has started.
func (e *Engine) Close() {
	for _, closer := range slices.Backward(e.closers) {
		closer()
	}
}

// RunnerOptions returns how the project's steps run on an engine. note is told of what a model is asked.
func (p *Project) RunnerOptions(e *Engine, note func(string)) runner.Options {
	options := runner.Options{
		BaseURL: p.BaseURL, DefaultURL: p.Defaults.URL, Timeout: p.Timeout, Defaults: p.Defaults,
		Vars: p.Vars, LookupEnv: p.LookupEnv, Secrets: slices.Concat(p.Secrets, e.secrets),
		Trace: true, EvidenceAll: p.Evidence == "all", Highlight: p.Highlight, ChaosSeed: p.ChaosSeed, A11y: p.ScansAccessibility(),
		Resolve: resolve.Options{Mode: resolve.Mode(p.Resolve), Healing: resolve.Healing(p.Heal)},
		Locks:   p.Locks, Frozen: p.Frozen, Network: e.network, Mail: e.inbox, Confine: p.Confine, UpdatePictures: p.UpdatePictures, OnFailure: p.OnFailure,
	}
	if e.Model != nil {
		options.Resolve.Adviser = llm.NewAdviser(e.Model, note)
	}
	return options
}

// Explorer returns the stages of exploring, for a workspace.
func (p *Project) Explorer(e *Engine, w *workspace.Workspace, note func(string)) *explore.Explorer {
	options := p.RunnerOptions(e, note)
	// Visits and trials are many, and nobody reads their evidence or their findings.
	options.EvidenceAll, options.Trace, options.A11y, options.ChaosSeed = false, false, false, 0
	load := func(path string) ([]*testfile.Test, error) { return p.Load(path) }
	return &explore.Explorer{Workspace: w, Browsers: e.Browsers, Runner: options, Load: load, Workers: p.Workers}
}

// DraftOptions returns how to write a test by doing it, after the steps of a login file if there is one.
func (p *Project) DraftOptions(e *Engine, address string, login *testfile.Test, note func(string)) draft.Options {
	options := draft.Options{URL: address, Login: login, Runner: p.RunnerOptions(e, note), Permit: p.Permit}
	options.Runner.EvidenceAll, options.Runner.Trace, options.Runner.A11y = false, false, false
	if login != nil {
		options.Runner = options.Runner.ForTests([]*testfile.Test{login})
	}
	return options
}
