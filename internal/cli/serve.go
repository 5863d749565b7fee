package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/plainstep/plainstep/internal/egress"
	"github.com/plainstep/plainstep/internal/jobs"
	"github.com/plainstep/plainstep/internal/store"
	"github.com/plainstep/plainstep/internal/web"
)

const (
	dashboardAddress = "127.0.0.1:4700"
	minTokenLength   = 20
)

type serveFlags struct {
	workerFlags
	address, publicURL   string
	allow                []string
	resetToken, resetKey bool
}

func serveCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:     "serve",
		Short:   "Serve the dashboard, where a team writes, runs and shares tests",
		Example: "  plainstep serve\n  plainstep serve --public-url https://tests.example.com --allow-host '*.example.com'",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return f.serve(cmd) },
	}
	f.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.address, "addr", dashboardAddress, "the `HOST:PORT` to listen on")
	flags.StringVar(&f.publicURL, "public-url", "", "the `URL` under which people reach the dashboard, if it has a name")
	flags.StringSliceVar(&f.allow, "allow-host", nil, "test only this `HOST[:PORT]`, which may start with \"*.\", or with \"*\" any public one; may be repeated")
	flags.BoolVar(&f.resetToken, "reset-token", false, "make and print a new token, and sign everyone out")
	flags.BoolVar(&f.resetKey, "reset-key", false, "give up the secrets, the webhook and the steps of saved tests, when their key is lost")
	return cmd
}

func (f *serveFlags) check() error {
	if _, _, err := net.SplitHostPort(f.address); err != nil {
		return fmt.Errorf("--addr takes HOST:PORT, such as %s", dashboardAddress)
	}
	f.publicURL = strings.TrimSuffix(f.publicURL, "/")
	if public, err := url.Parse(f.publicURL); f.publicURL != "" && (err != nil || public.Hostname() == "" || f.publicURL != "http://"+public.Host && f.publicURL != "https://"+public.Host) {
		return errors.New("--public-url takes an address with no path, such as https://tests.example.com")
	}
	for _, pattern := range f.allow {
		if err := egress.CheckPattern(pattern); err != nil {
			return fmt.Errorf("--allow-host: %w", err)
		}
	}
	if token := os.Getenv("PLAINSTEP_TOKEN"); token != "" && len(token) < minTokenLength {
		return fmt.Errorf("PLAINSTEP_TOKEN must have at least %d characters", minTokenLength)
	} else if token != "" && f.resetToken {
		return errors.New("the token comes from PLAINSTEP_TOKEN: change it there, without --reset-token")
	}
	return f.read(0)
}

func (f *serveFlags) serve(cmd *cobra.Command) error {
	if err := f.check(); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", f.address)
	if err != nil {
		return machineFault(fmt.Errorf("%w\nChoose another address with --addr", err))
	}
	defer func() { _ = listener.Close() }()
	site, err := f.site(netip.MustParseAddrPort(listener.Addr().String()))
	if err != nil {
		return machineFault(err)
	}
	db, err := f.openStore(ctx)
	if err != nil {
		return machineFault(err)
	}
	defer db.Close()
	key, err := f.key(true)
	if err == nil && f.resetKey {
		err = db.ForgetKey(ctx)
	}
	if err != nil {
		return machineFault(err)
	}
	worker, err := f.openWorker(cmd, db, key)
	if err != nil {
		return err
	}
	defer worker.Engine.Close()
	if err := worker.Publish(ctx, site); err != nil {
		return machineFault(err)
	}
	// The token is printed only once, so it is made when nothing else can still go wrong.
	if err := f.welcome(cmd, db, site); err != nil {
		return machineFault(err)
	}

	options := web.Options{Queue: worker.Queue, Site: site}
	if worker.Project.AsksModel() {
		options.Model = worker.Project.Model
	}
	server := &http.Server{
		Handler:           web.New(options),
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, WriteTimeout: 2 * time.Minute, IdleTimeout: 2 * time.Minute,
		ErrorLog: slog.NewLogLogger(worker.Log.Handler(), slog.LevelWarn),
	}
	ended := make(chan error, 1)
	go func() {
		ended <- server.Serve(listener)
		stop()
	}()
	err = work(ctx, cmd, worker)
	_ = server.Close()
	if fault := <-ended; !errors.Is(fault, http.ErrServerClosed) {
		return machineFault(fault)
	}
	return err
}

// site holds a dashboard that others can reach to the hosts that its operator has allowed.
func (f *serveFlags) site(at netip.AddrPort) (jobs.Site, error) {
	own, err := egress.Listening(at)
	guard := egress.Guard{Restricted: !at.Addr().IsLoopback() || f.publicURL != "" || f.allow != nil, Allow: f.allow, Own: own}
	if public, _ := url.Parse(f.publicURL); f.publicURL != "" {
		guard.OwnName = egress.HostPort(public)
	}
	if at.Addr().IsUnspecified() {
		// Links must work for others, so they get the machine's address on its network if it has one.
		at = netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), at.Port())
		if i := slices.IndexFunc(own, func(a netip.AddrPort) bool { return a.Addr().Is4() && a.Addr().IsGlobalUnicast() }); i >= 0 {
			at = own[i]
		}
	}
	return jobs.Site{Guard: guard, URL: cmp.Or(f.publicURL, "http://"+at.String())}, err
}

func (f *serveFlags) welcome(cmd *cobra.Command, db *store.Store, site jobs.Site) error {
	known, err := db.HasToken(cmd.Context())
	if err != nil {
		return err
	}
	switch given := os.Getenv("PLAINSTEP_TOKEN"); {
	case given != "":
		err = db.SetToken(cmd.Context(), given)
		say(cmd, "The dashboard is at %s, with the token of PLAINSTEP_TOKEN.", site.URL)
	case known && !f.resetToken:
		say(cmd, "The dashboard is at %s, with the token that its first start printed. For a new one, use --reset-token.", site.URL)
	default:
		token := rand.Text()
		if err := db.SetToken(cmd.Context(), token); err != nil {
			return err
		}
		say(cmd, "Sign in: %s/signin?token=%s", site.URL, token)
		say(cmd, "Keep this link, since it is shown only once. Its token also opens the API.")
	}
	if site.Guard.Restricted && len(f.allow) == 0 {
		say(cmd, "Others can reach this dashboard, so it tests only the hosts named with --allow-host, and there are none yet.")
	}
	return err
}
