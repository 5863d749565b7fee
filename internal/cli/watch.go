package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/plainstep/plainstep/internal/config"
	"github.com/plainstep/plainstep/internal/project"
	"github.com/plainstep/plainstep/internal/report"
	"github.com/plainstep/plainstep/internal/testfile"
	"github.com/plainstep/plainstep/internal/watch"
)

// mendedElsewhere is how often files with a mistake are read again. What they lack may appear in a folder that is not watched.
const mendedElsewhere = time.Second

// watching is the state of run --watch.
type watching struct {
	cmd     *cobra.Command
	flags   *runFlags
	paths   []string
	saves   *watch.Saves
	changes watch.Changes
	engine  project.Warm
	// complaint is what was last said to be wrong with the files, or "".
	complaint string
}

// watchFiles runs the tests, and then those that each save changes, until it is interrupted.
func (f *runFlags) watchFiles(cmd *cobra.Command, paths []string) error {
	for _, written := range paths {
		path, _ := project.SplitLine(written)
		if _, err := os.Stat(path); err != nil {
			return fmt.Errorf("there is no %s to watch", path)
		}
	}
	saves, err := watch.Open()
	if err != nil {
		return machineFault(err)
	}
	defer saves.Close()
	w := &watching{cmd: cmd, flags: f, paths: paths, saves: saves}
	defer w.engine.Close()
	enter := presses(cmd.InOrStdin())
	for asked := false; cmd.Context().Err() == nil; asked = w.await(enter) {
		if err := w.round(asked); err != nil {
			return machineFault(err)
		}
	}
	return &exit{status: exitInterrupted}
}

// presses tells of each line that is entered.
func presses(in io.Reader) <-chan struct{} {
	pressed := make(chan struct{}, 1)
	go func() {
		for lines := bufio.NewScanner(in); lines.Scan(); {
			select {
			case pressed <- struct{}{}:
			default:
			}
		}
	}()
	return pressed
}

// await waits for a save or for Enter, and reports whether it was Enter.
func (w *watching) await(enter <-chan struct{}) bool {
	ctx, cancel := context.WithCancel(w.cmd.Context())
	defer cancel()
	if w.complaint != "" {
		defer time.AfterFunc(mendedElsewhere, cancel).Stop()
	}
	saved := make(chan struct{})
	go func() { defer close(saved); w.saves.Await(ctx) }()
	select {
	case <-saved:
		return false
	case <-enter:
		cancel()
		<-saved
		return true
	}
}

// round reads everything afresh, and runs what has changed. Its error is one that ends the watching.
func (w *watching) round(asked bool) error {
	s, err := w.flags.settle(w.cmd, w.paths)
	// Watching comes before reading, so that no save falls between them.
	if err := w.saves.Add(append(s.Roots(w.paths), cmp.Or(s.File, config.FileName))...); err != nil {
		return err
	}
	var batch *project.Batch
	if err == nil {
		batch, err = s.choose(w.paths)
	}
	if err != nil {
		w.complain(err)
		return nil
	}
	w.flags.settings.selection.Titles = batch.Titles
	due, files := w.changes.Since(batch.Tests, s.Stamp(), s.Lookup)
	if err := w.saves.Add(files...); err != nil {
		return err
	}
	if asked {
		failing, _ := s.StillFailing(batch.Tests) // With none, or no list, all are run.
		due = slices.DeleteFunc(slices.Clone(batch.Tests), func(t *testfile.Test) bool {
			return len(failing) > 0 && !slices.Contains(failing, t) && !slices.Contains(due, t)
		})
	}
	if len(due) > 0 {
		w.run(s, batch, due)
	} else if w.complaint == "" {
		return nil
	}
	if w.complaint = ""; w.cmd.Context().Err() == nil {
		w.sayStanding(s, batch)
	}
	return nil
}

func (w *watching) run(s *runSettings, batch *project.Batch, due []*testfile.Test) {
	ctx, part := w.cmd.Context(), *batch
	part.Tests = due
	say(w.cmd, "")
	say(w.cmd, "Running %d of %s", len(due), report.Count(len(batch.Tests), "test"))
	// All the tests' addresses count, so that the engine stays the same whichever are due.
	_, page, err := s.runOn(w.cmd, &part, &w.engine, batch.URLs(s.Project), nil)
	if page != "" {
		say(w.cmd, "Report: %s", page)
	}
	if err != nil && ctx.Err() == nil {
		warn(w.cmd, err.Error())
	}
	w.engine.Rest(ctx)
}

// sayStanding keeps a green part of the tests from being taken for all of them.
func (w *watching) sayStanding(s *runSettings, batch *project.Batch) {
	const ways = "Watching: save a test to run it, Enter runs %s, Ctrl-C ends."
	if failing, _ := s.StillFailing(batch.Tests); len(failing) > 0 {
		say(w.cmd, "Still to pass: %d of %s, such as %q.", len(failing), report.Count(len(batch.Tests), "test"), failing[0].Title)
		say(w.cmd, ways, "those")
	} else {
		say(w.cmd, ways, "all")
	}
}

// complain tells what is wrong with the files, unless that has just been told.
func (w *watching) complain(err error) {
	var told strings.Builder
	mistakes, inFiles := errors.AsType[project.Mistakes](err)
	if report.Mistakes(&told, mistakes); told.String()+err.Error() == w.complaint {
		return
	}
	if w.complaint = told.String() + err.Error(); inFiles {
		report.Mistakes(w.cmd.ErrOrStderr(), mistakes)
	} else {
		warn(w.cmd, err.Error())
	}
	say(w.cmd, "Watching: nothing runs until that is mended.")
}
