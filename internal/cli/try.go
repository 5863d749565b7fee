package cli

import (
	"cmp"
	"context"
	"errors"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/plainstep/plainstep/internal/draft"
	"github.com/plainstep/plainstep/internal/prompt"
	"github.com/plainstep/plainstep/internal/testfile"
)

type tryFlags struct {
	projectFlags
	login, browser string
	headed         bool
	timeout        time.Duration
}

func tryCommand() *cobra.Command {
	var f tryFlags
	cmd := &cobra.Command{
		Use:     "try [URL]",
		Short:   "Type steps at a prompt, see each run, and save them as a test",
		Example: "  plainstep try http://localhost:3000 --headed",
		Args:    cobra.MaximumNArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return f.try(cmd, append(args, "")[0]) },
	}
	f.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.login, "login", "", "a test `FILE` whose steps sign in first")
	flags.StringVar(&f.browser, "browser", "", browserUsage)
	flags.BoolVar(&f.headed, "headed", false, "show the browser, and outline each element as it is used")
	flags.DurationVar(&f.timeout, "timeout", 0, "how long one step may wait, as a `TIME` such as 2s (default 5s)")
	return cmd
}

func (f *tryFlags) try(cmd *cobra.Command, address string) error {
	p, err := f.openSound(nil)
	if err != nil {
		return err
	}
	if address = cmp.Or(address, p.Defaults.URL); address == "" {
		return errors.New("say which page to open, as in: plainstep try http://localhost:3000")
	} else if address, err = testfile.ParseURL(address); err != nil {
		return err
	}
	var login *testfile.Test
	if f.login != "" {
		if login, err = p.LoadLogin(f.login); err != nil {
			return err
		}
	}
	p.Browser, p.Headed, p.Highlight, p.Timeout = cmp.Or(f.browser, p.Browser), f.headed, f.headed, max(f.timeout, 0)
	ctx, detach, stop := untilPrompt(cmd.Context())
	defer stop()
	note := func(text string) { say(cmd, "%s", text) }
	engine, err := p.Start(ctx, note, address)
	if err != nil {
		return err
	}
	defer engine.Close()
	b, err := engine.Browsers.Get(ctx)
	if err != nil {
		return machineFault(err)
	}
	d, err := draft.Open(ctx, b, p.DraftOptions(engine, address, login, note))
	if err != nil {
		return &exit{status: exitFailed, cause: err}
	}
	defer d.Close()
	detach()
	if err = prompt.Run(ctx, d, cmd.InOrStdin(), cmd.OutOrStdout()); errors.Is(err, prompt.ErrStepFailed) {
		return &exit{status: exitFailed}
	}
	return err
}

// untilPrompt returns a context that Ctrl-C ends only until detach is called, when the prompt shows. From then on
// Ctrl-C stops one step, and spares the app and the page.
func untilPrompt(outer context.Context) (ctx context.Context, detach func() bool, stop func()) {
	ctx, stop = signal.NotifyContext(context.WithoutCancel(outer), syscall.SIGTERM, syscall.SIGHUP)
	return ctx, context.AfterFunc(outer, stop), stop
}
