package cli

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/plainstep/plainstep/internal/explore"
	"github.com/plainstep/plainstep/internal/mcpserver"
	"github.com/plainstep/plainstep/internal/report"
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

func (f *mcpFlags) serve(cmd *cobra.Command) error {
	if f.options.Idle <= 0 {
		return errors.New("--idle must be more than zero")
	}
	if err := os.Chdir(f.dir); err != nil {
		return err
	}
	p, err := f.openSound(nil)
	if err != nil {
		return err
	}
	p.Browser, p.Headed, p.Highlight = cmp.Or(f.browser, p.Browser), f.headed, f.headed
	// Standard output belongs to the protocol.
	note := func(text string) { _, _ = fmt.Fprintln(cmd.ErrOrStderr(), report.Clean(text)) }
	f.options.Project, f.options.Version, f.options.Note = p, buildVersion(), note
	var listener net.Listener
	if f.http != "" {
		if listener, err = mcpserver.Listen(f.http); err != nil {
			return err
		}
		defer listener.Close()
		f.options.Own = append(f.options.Own, listener.Addr().(*net.TCPAddr).AddrPort())
	}
	server, err := mcpserver.New(cmd.Context(), f.options)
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
