package cli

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

	"github.com/spf13/cobra"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/llm"
	"github.com/plainstep/plainstep/internal/llm/provider"
	"github.com/plainstep/plainstep/internal/resolve"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/secret"
	"github.com/plainstep/plainstep/internal/site"
	"github.com/plainstep/plainstep/internal/suite"
)

const defaultStartTimeout = time.Minute

// engine is what a command needs in order to run steps: the app, a browser, and the project's settings for the runner.
type engine struct {
	browsers *suite.Browsers
	options  runner.Options
	closers  []func()
}

// start opens the project's model if it names one, starts its app if it says how, and launches its browser. The urls are
// the base URLs that the command will use, if the project's own is not the only one. The engine must be closed.
func (p *project) start(cmd *cobra.Command, headed bool, note func(string), urls ...string) (*engine, error) {
	e := &engine{options: runner.Options{
		DefaultURL: p.Defaults.URL,
		Defaults:   p.Defaults,
		Vars:       p.Vars,
		LookupEnv:  os.LookupEnv,
		Resolve:    resolve.Options{Mode: resolve.Mode(p.Resolve), Healing: resolve.Healing(p.Heal)},
		Locks:      p.locks,
	}}
	if p.Model != "" && e.options.Resolve.Mode != resolve.TextOnly {
		model, err := provider.Open(p.Model)
		if err != nil {
			return nil, err
		}
		e.options.Resolve.Adviser = llm.NewAdviser(model, note)
	}
	way, err := p.wayIn(urls)
	if err != nil {
		return nil, err
	}
	e.options.Secrets = way.secrets
	e.options.Network = runner.Network{Origins: way.Origins, Headers: way.headers, AcceptCertificate: p.Site.SelfSigned}
	if err := e.launch(cmd.Context(), p, way, headed); err != nil {
		e.close()
		return nil, err
	}
	return e, nil
}

func (e *engine) launch(ctx context.Context, p *project, way wayIn, headed bool) (err error) {
	path, err := browser.Find(p.Browser)
	if err != nil {
		return machineFault(err)
	}
	if err := e.startApp(ctx, p, way); err != nil {
		return err
	}
	options := browser.Options{Path: path, Headed: headed, Args: p.browserArgs}
	if p.Site.SelfSigned {
		options.Args = append(options.Args, "--ignore-certificate-errors-spki-list="+strings.Join(way.KeyHashes(ctx), ","))
	}
	if way.Proxy != nil {
		var stop func()
		if e.options.Network.Proxy, stop, err = way.Gateway(ctx); err != nil {
			return machineFault(err)
		}
		e.closers = append(e.closers, stop)
	}
	if e.browsers, err = suite.Launch(ctx, options); err != nil {
		return machineFault(err)
	}
	e.closers = append(e.closers, e.browsers.Close)
	return nil
}

func (e *engine) startApp(ctx context.Context, p *project, way wayIn) error {
	if p.Site.Start == "" {
		return nil
	}
	if way.awaited == nil {
		return fmt.Errorf("%s says how to start the app, but not at which url it will answer", p.File)
	}
	// A bad certificate is for the tests to report.
	server, err := site.Start(ctx, p.Site.Start, filepath.Dir(p.File), way.awaited.String(), cmp.Or(p.Site.StartTimeout, defaultStartTimeout), way.Client(true))
	if err != nil {
		var secrets secret.Set
		secrets.Add(e.options.Secrets...)
		return &exit{status: exitFailed, cause: errors.New(secrets.Mask(err.Error()))}
	}
	e.closers = append(e.closers, server.Stop)
	return nil
}

func (e *engine) close() {
	for _, closer := range slices.Backward(e.closers) {
		closer()
	}
}
