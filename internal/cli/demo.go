package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/plainstep/plainstep/internal/config"
	"github.com/plainstep/plainstep/internal/demo"
	"github.com/plainstep/plainstep/internal/project"
	"github.com/plainstep/plainstep/internal/result"
)

// Where the sample tests' own settings look for the app, and receive its mail.
const (
	demoAddress     = "127.0.0.1:4747"
	demoMailAddress = "127.0.0.1:4725"
)

func demoCommand() *cobra.Command {
	var flags runFlags
	var dir, address string
	var serve bool
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Run the tests of a built-in sample app, and see a failure explained",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !serve && !cmd.Flags().Changed("addr") {
				address = "127.0.0.1:0"
			}
			listener, err := new(net.ListenConfig).Listen(cmd.Context(), "tcp", address)
			if err != nil {
				return machineFault(fmt.Errorf("can't start the sample app: %w\nChoose another address with --addr", err))
			}
			mailServer := demoMailAddress
			if !serve {
				if mailServer, err = freeAddress(cmd.Context()); err != nil {
					return machineFault(err)
				}
			}
			send := func(m demo.Mail) {
				// Nothing receives mail unless tests are running.
				if m.Deliver(mailServer) != nil {
					say(cmd, "The app has sent %q a link: %s", m.To, m.Link)
				}
			}
			server := &http.Server{Handler: demo.New(send), ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
			go func() { _ = server.Serve(listener) }()
			defer func() { _ = server.Close() }()
			baseURL := "http://" + listener.Addr().String()
			if dir, err = writeSampleTests(dir); err != nil {
				return err
			}
			if !serve {
				return runDemo(cmd, &flags, dir, baseURL, mailServer)
			}
			say(cmd, "The sample app is at %s. Sign in as %s with the password %s.", baseURL, demo.Email, demo.Password)
			say(cmd, "Its tests are yours to change. Run them from another terminal, and press Ctrl-C here when you are done:")
			if strings.Contains(dir, " ") {
				dir = `"` + dir + `"`
			}
			say(cmd, "  plainstep run %s --url %s", dir, baseURL)
			<-cmd.Context().Done()
			return nil
		},
	}
	// Of the flags of run, the demo takes those that can't change what the sample tests do.
	run := &cobra.Command{}
	flags.register(run)
	for _, name := range []string{"a11y", "browser", "chaos", "chaos-seed", "evidence", "headed", "out", "verbose", "workers"} {
		cmd.Flags().AddFlag(run.Flags().Lookup(name))
	}
	cmd.Flags().Lookup("out").Usage = "the `DIR` for results (default: beside the sample tests)"
	cmd.Flags().StringVar(&dir, "dir", "", "write the sample tests to this new `DIR` (default: a temporary one)")
	cmd.Flags().BoolVar(&serve, "serve", false, "only serve the app, until Ctrl-C")
	cmd.Flags().StringVar(&address, "addr", demoAddress, "the `HOST:PORT` that --serve listens on")
	return cmd
}

func freeAddress(ctx context.Context) (string, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

// writeSampleTests copies the tests to where they can be read and changed. It overwrites nothing.
func writeSampleTests(dir string) (string, error) {
	var err error
	if dir == "" {
		dir, err = os.MkdirTemp("", "plainstep-demo-")
	} else if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return "", fmt.Errorf("%s is not empty; name a new folder for the sample tests", dir)
	}
	if err == nil {
		err = os.CopyFS(dir, demo.Tests())
	}
	if err != nil {
		return "", machineFault(fmt.Errorf("can't write the sample tests: %w", err))
	}
	return dir, nil
}

func runDemo(cmd *cobra.Command, flags *runFlags, dir, baseURL, mailServer string) error {
	// The project in the working folder, and a model named in the environment, have no part in the demo.
	p := project.Open(filepath.Join(dir, config.FileName))
	p.Out, p.Model, p.Locks = filepath.Join(dir, result.DefaultDir), "", nil
	p.Site.Mail = "smtp://" + mailServer
	s, err := flags.read(cmd, p)
	if err != nil {
		return err
	}
	s.BaseURL, s.Defaults.Timeout = baseURL, demoTimeout
	batch, err := s.choose([]string{dir})
	if err != nil {
		return err
	}
	say(cmd, "Testing Printshelf, a sample app, with the tests in %s", dir)
	say(cmd, "")
	run, page, err := s.run(cmd, batch)
	if err != nil {
		return err
	}
	say(cmd, "")
	if slices.ContainsFunc(run.Outcomes, func(o result.Outcome) bool { return !asIntended(o) }) {
		say(cmd, "Only %q should have failed, at its last step. Try: plainstep doctor", demo.FailingTest)
		return cmp.Or(verdict(run), error(&exit{status: exitFailed}))
	}
	say(cmd, "That failure is on purpose. To try the app and change its tests: plainstep demo --serve --dir my-tests")
	say(cmd, "Report: %s", page)
	return nil
}

// demoTimeout keeps the wait for the planned failure short.
const demoTimeout = 3 * time.Second

// asIntended says whether a sample test passed or, if it is the one that must fail, failed for the planned reason.
func asIntended(o result.Outcome) bool {
	last := o.Last()
	if last.Test.Test != demo.FailingTest {
		return o.Passed()
	}
	return slices.ContainsFunc(last.Steps, func(s result.Step) bool {
		return s.Status == result.Failed && strings.Contains(s.Actual, demo.FailingText)
	})
}
