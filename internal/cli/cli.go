// Package cli is the command line: flags, wiring and exit statuses. Each command has a file.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/plainstep/plainstep/internal/project"
	"github.com/plainstep/plainstep/internal/report"
)

// The exit statuses.
const (
	exitFailed      = 1
	exitUsage       = 2
	exitMachine     = 3
	exitInterrupted = 130
)

// exit ends a command with a status. Any other error is a wrong call.
type exit struct {
	status int
	// cause is nil when the command has already said what went wrong.
	cause error
}

func (e *exit) Error() string { return fmt.Sprint("exit status ", e.status) }

// machineFault is a failure of the browser or the machine, not of a test.
func machineFault(cause error) error { return &exit{status: exitMachine, cause: cause} }

func exitFor(err error) *exit {
	if end, ok := errors.AsType[*exit](err); ok {
		return end
	} else if _, ok := errors.AsType[project.MachineFault](err); ok {
		return &exit{exitMachine, err}
	} else if _, ok := errors.AsType[project.AppFault](err); ok {
		return &exit{exitFailed, err}
	}
	return &exit{exitUsage, err}
}

// Main runs the command that the process was started with, and returns its exit status.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// The first Ctrl-C lets the run tidy up. A second ends it at once.
	context.AfterFunc(ctx, stop)
	// A closed pipe, as after "| head", must not kill the process before it has ended its browser.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return execute(ctx, os.Args[1:], os.Stdout, os.Stderr)
}

func rootCommand(stdout io.Writer) *cobra.Command {
	root := &cobra.Command{
		Use:           "plainstep",
		Short:         "Run browser tests that are written in plain English",
		Long:          "plainstep runs Markdown lists of plain-English steps in a real browser.\nTo see it work, run: plainstep demo",
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetOut(stdout)
	root.SetVersionTemplate(fmt.Sprintf("plainstep {{.Version}} (%s, %s/%s)\n", runtime.Version(), runtime.GOOS, runtime.GOARCH))
	root.AddCommand(runCommand(), checkCommand(), explainCommand(), reportCommand(), demoCommand(), doctorCommand())
	root.AddCommand(append(stageCommands(), exploreCommand())...)
	root.AddCommand(newCommand(), serveCommand(), workerCommand())
	root.AddCommand(tryCommand(), recordCommand(), mcpCommand())
	// Left to itself, this command would answer a shell that it does not know with its help, for the shell to source.
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nSee: %s --help", err, cmd.CommandPath())
	})
	return root
}

func execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := rootCommand(stdout)
	root.SetArgs(args)
	root.SetErr(stderr)

	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	end := exitFor(err)
	if ctx.Err() != nil {
		return exitInterrupted
	}
	if mistakes, ok := errors.AsType[project.Mistakes](end.cause); ok {
		report.Mistakes(stderr, mistakes)
	} else if end.cause != nil {
		for line := range strings.SplitSeq("plainstep: "+strings.TrimSpace(end.cause.Error()), "\n") {
			_, _ = fmt.Fprintln(stderr, report.Clean(line))
		}
	}
	return end.status
}

// version is set by the linker in a release build.
var version string

// buildVersion falls back on what Go has stamped: a tag, or the time and the id of the commit.
func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		return cmp.Or(version, info.Main.Version, "devel")
	}
	return cmp.Or(version, "devel")
}

// say writes a line of the command's output. Output that can't be written changes no result.
func say(cmd *cobra.Command, format string, values ...any) {
	line := report.Clean(fmt.Sprintf(format, values...))
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		line = `\` + line // GitHub Actions would obey it.
	}
	_, _ = fmt.Fprintln(cmd.OutOrStdout(), line)
}

func warn(cmd *cobra.Command, message string) {
	for line := range strings.SplitSeq(message, "\n") {
		_, _ = fmt.Fprintln(cmd.ErrOrStderr(), "plainstep:", report.Clean(line))
	}
}
