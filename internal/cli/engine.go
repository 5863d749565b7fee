package cli

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/net/http/httpguts"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/llm"
	"github.com/plainstep/plainstep/internal/llm/provider"
	"github.com/plainstep/plainstep/internal/resolve"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/secret"
	"github.com/plainstep/plainstep/internal/site"
	"github.com/plainstep/plainstep/internal/step"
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
	access, err := e.readAccess(p, urls)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.File, err)
	}
	if err := e.launch(cmd.Context(), p, access, headed); err != nil {
		e.close()
		return nil, err
	}
	return e, nil
}

// readAccess fills in the variables of the settings that lead to the app, and makes their values secret.
func (e *engine) readAccess(p *project, urls []string) (access site.Access, err error) {
	expand := func(text string) string {
		expanded, mistake := step.Expand(text, func(name string) (string, bool) {
			value, found := p.Vars[name]
			if !found {
				value, found = os.LookupEnv(name)
			}
			if step.IsSecretName(name) {
				e.options.Secrets = append(e.options.Secrets, value)
			}
			return value, found
		})
		err = errors.Join(err, mistake)
		return expanded
	}
	headers := http.Header{}
	for name, written := range p.Site.Headers {
		value := expand(written)
		if headers.Set(name, value); !httpguts.ValidHeaderFieldValue(value) {
			err = errors.Join(err, fmt.Errorf("the value of the header %s must be one line of text", name))
		}
		if step.IsSecretName(name) || slices.Contains([]string{"authorization", "cookie"}, strings.ToLower(name)) {
			e.options.Secrets = append(e.options.Secrets, value[strings.LastIndex(value, " ")+1:])
		}
	}
	if login := expand(p.Site.BasicAuth); login != "" {
		_, password, found := strings.Cut(login, ":")
		if !found {
			err = errors.Join(err, errors.New("basic-auth is USER:PASSWORD"))
		}
		headers.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(login)))
		e.options.Secrets = append(e.options.Secrets, password)
	}
	if written := expand(p.Site.Proxy); written != "" {
		if access.Proxy, _ = url.Parse(written); access.Proxy == nil || access.Proxy.Host == "" || access.Proxy.Scheme != "http" && access.Proxy.Scheme != "socks5" {
			err = errors.Join(err, errors.New("proxy is an address that starts with http:// or socks5://"))
		}
	}
	for _, address := range slices.Compact(slices.Sorted(slices.Values(urls))) {
		if origin, _ := url.Parse(cmp.Or(address, p.Defaults.URL)); origin != nil && origin.Host != "" {
			access.Origins = append(access.Origins, origin)
		}
	}
	if origin, _ := url.Parse(p.Defaults.URL); len(urls) == 0 && origin != nil && origin.Host != "" {
		access.Origins = []*url.URL{origin}
	}
	e.options.Network = runner.Network{Origins: access.Origins, Headers: headers, AcceptCertificate: p.Site.SelfSigned}
	return access, err
}

func (e *engine) launch(ctx context.Context, p *project, access site.Access, headed bool) (err error) {
	path, err := browser.Find(p.Browser)
	if err != nil {
		return machineFault(err)
	}
	if err := e.startApp(ctx, p, access); err != nil {
		return err
	}
	options := browser.Options{Path: path, Headed: headed, Args: p.browserArgs}
	if p.Site.SelfSigned {
		options.Args = append(options.Args, "--ignore-certificate-errors-spki-list="+strings.Join(access.KeyHashes(ctx), ","))
	}
	if access.Proxy != nil {
		var stop func()
		if e.options.Network.Proxy, stop, err = access.Gateway(ctx); err != nil {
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

func (e *engine) startApp(ctx context.Context, p *project, access site.Access) error {
	if p.Site.Start == "" {
		return nil
	}
	if len(access.Origins) == 0 {
		return fmt.Errorf("%s says how to start the app, but not at which url it will answer", p.File)
	}
	at := access.Origins[0]
	if own, _ := url.Parse(p.Defaults.URL); own != nil && slices.ContainsFunc(access.Origins, func(o *url.URL) bool { return o.Host == own.Host }) {
		at = own
	}
	server, err := site.Start(ctx, p.Site.Start, filepath.Dir(p.File), at.String(), cmp.Or(p.Site.StartTimeout, defaultStartTimeout), access.Probe())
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
