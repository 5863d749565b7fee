package cli

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"os"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/config"
	"github.com/plainstep/plainstep/internal/egress"
	"github.com/plainstep/plainstep/internal/explore"
	"github.com/plainstep/plainstep/internal/mcpserver"
	"github.com/plainstep/plainstep/internal/report"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/suite"
)

const (
	mcpTokenVariable  = "PLAINSTEP_MCP_TOKEN"
	minMCPTokenLength = 16
)

type mcpFlags struct {
	projectFlags
	dir, http, browser string
	headed             bool
	options            mcpserver.Options
}

func mcpCommand() *cobra.Command {
	var f mcpFlags
	cmd := &cobra.Command{
		Use:     "mcp",
		Short:   "Let a coding agent use pages, and write, run and explain tests",
		Long:    "Serve the Model Context Protocol on standard input and output, or over HTTP.\nThe agent is kept to the project folder, the allowed domains and the listed variables.",
		Example: "  claude mcp add plainstep -- plainstep mcp",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return f.serve(cmd) },
	}
	f.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.dir, "dir", ".", "the project's `DIR`, which the agent cannot leave")
	flags.StringVar(&f.http, "http", "", "serve over HTTP at `[HOST:]PORT` on this machine, with the token in "+mcpTokenVariable+" or a new one")
	flags.StringSliceVar(&f.options.Domains, "allow-domain", nil, "a `DOMAIN` that pages may reach besides that of the project's url (default: this machine, if there is no url)")
	flags.StringSliceVar(&f.options.Env, "allow-env", nil, "the `NAME` of an environment variable that steps may read")
	flags.StringVar(&f.options.Workspace, "workspace", explore.DefaultRoot, "the `DIR` in the project that holds the analyses")
	flags.DurationVar(&f.options.Idle, "idle", mcpserver.DefaultIdle, "close a page that is unused for this `TIME`")
	flags.StringVar(&f.browser, "browser", "", browserUsage)
	flags.BoolVar(&f.headed, "headed", false, "show the browser")
	return cmd
}

// openProject enters the project, and fills the server's options in from its settings.
func (f *mcpFlags) openProject(cmd *cobra.Command) (*project, error) {
	if f.options.Idle <= 0 {
		return nil, errors.New("--idle must be more than zero")
	}
	if err := os.Chdir(f.dir); err != nil {
		return nil, err
	}
	p, err := f.open(nil)
	if err != nil {
		return nil, err
	} else if len(p.mistakes) > 0 {
		return nil, refuse(cmd, p.mistakes)
	}
	p.Browser = cmp.Or(f.browser, p.Browser)
	p.browserArgs = egress.BrowserArgs()
	o := &f.options
	o.Version, o.Tests, o.Out, o.Workers = buildVersion(), p.Tests, p.Out, p.Workers
	o.FailOn, o.A11y = p.FailOn, p.scansAccessibility()
	if own, err := url.Parse(p.Defaults.URL); err == nil && own.Host != "" {
		o.Domains = append(o.Domains, egress.HostPort(own))
	}
	if p.File != "" {
		// To name a variable in the settings is to list it, even where the environment gives its value.
		settings, _ := config.Load(p.File, browser.DeviceNames())
		o.Env = slices.AppendSeq(o.Env, maps.Keys(settings.Vars))
	}
	return p, nil
}

func (f *mcpFlags) serve(cmd *cobra.Command) error {
	p, err := f.openProject(cmd)
	if err != nil {
		return err
	}
	// Standard output belongs to the protocol.
	note := func(text string) { _, _ = fmt.Fprintln(cmd.ErrOrStderr(), report.Clean(text)) }
	var started *engine
	defer func() {
		if started != nil {
			started.close()
		}
	}()
	f.options.Start = func() (_ *suite.Browsers, _ runner.Options, err error) {
		if started, err = p.start(cmd, f.headed, note); err != nil {
			if end, ok := errors.AsType[*exit](err); ok {
				err = end.cause
			}
			return nil, runner.Options{}, err
		}
		started.options.Highlight = f.headed
		return started.browsers, started.options, nil
	}
	var listener net.Listener
	if f.http != "" {
		if listener, err = mcpserver.Listen(f.http); err != nil {
			return err
		}
		defer listener.Close()
		f.options.Own = append(f.options.Own, listener.Addr().(*net.TCPAddr).AddrPort())
	}
	server, err := mcpserver.New(f.options)
	if err != nil {
		return err
	}
	defer server.Close()
	if listener == nil {
		return server.Run(cmd.Context(), &mcp.StdioTransport{})
	}
	token := os.Getenv(mcpTokenVariable)
	if token == "" {
		token = rand.Text()
		note("Token: " + token)
	} else if len(token) < minMCPTokenLength {
		return fmt.Errorf("%s needs at least %d characters", mcpTokenVariable, minMCPTokenLength)
	}
	note(fmt.Sprintf("Listening at http://%s%s", listener.Addr(), mcpserver.Path))
	return server.Serve(cmd.Context(), listener, token)
}
