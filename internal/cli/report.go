package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plainstep/plainstep/internal/explain"
	"github.com/plainstep/plainstep/internal/report"
	"github.com/plainstep/plainstep/internal/result"
)

func reportCommand() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:     "report DIR...",
		Short:   "Merge the results of shards into one report",
		Example: "  plainstep report shard-1 shard-2 --out test-report",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, dirs []string) error {
			run, err := gather(dirs, out)
			if err != nil {
				return err
			}
			store, err := result.Open(out)
			if err != nil {
				return machineFault(err)
			}
			defer store.Close()
			if err := copyResults(cmd, run, store); err != nil {
				return machineFault(err)
			}
			explain.Run(run)
			resume := stopCommands(cmd.OutOrStdout())
			report.NewTerminal(cmd.OutOrStdout(), 0, false).Summary(run)
			resume()
			page, err := publish(cmd, store, run)
			if err != nil {
				return machineFault(err)
			}
			say(cmd, "Report: %s", page)
			return nil
		},
	}
	cmd.Flags().StringVar(&out, "out", "test-report", "the `DIR` for the merged results and their report")
	return cmd
}

// gather reads the results of several folders as one run. What an earlier merge left in out is no part of it.
func gather(dirs []string, out string) (*result.Run, error) {
	var all []result.Try
	var notes []string
	for _, dir := range dirs {
		if inside(dir, out) {
			return nil, fmt.Errorf("the merged report would replace the results in %s; choose another folder with --out", dir)
		}
		tries, unread, err := readResults(dir)
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(unread) {
			notes = append(notes, "Left out of this report: "+strings.TrimSpace(line))
		}
		all = append(all, tries...)
	}
	seen := map[string]bool{}
	all = slices.DeleteFunc(all, func(t result.Try) bool {
		twice := seen[resolved(t.Dir)]
		seen[resolved(t.Dir)] = true
		return twice || inside(t.Dir, out)
	})
	if len(all) == 0 {
		return nil, fmt.Errorf("the only results are in %s, which the merged report would replace; choose another folder with --out", out)
	}
	run := result.Collect(all)
	run.Notes = notes
	return run, nil
}

func resolved(path string) string {
	path, _ = filepath.Abs(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func inside(path, dir string) bool {
	relative, err := filepath.Rel(resolved(dir), resolved(path))
	return err == nil && filepath.IsLocal(relative)
}

// copyResults stores each try again with its evidence, so that the merged folder stands alone.
func copyResults(cmd *cobra.Command, run *result.Run, store *result.Store) (err error) {
	namesakes := map[string]int{}
	for _, o := range run.Outcomes {
		// The mark keeps the retries of a test with their first try, whatever other tests are called.
		var marks []string
		name := fmt.Sprint(result.FolderName(o.Last().File, o.Last().Test.Test), " ", o.Repeat)
		if namesakes[name]++; namesakes[name] > 1 {
			marks = append(marks, fmt.Sprint("no", namesakes[name]))
		}
		if o.Repeat > 0 {
			marks = append(marks, fmt.Sprint("repeat", o.Repeat))
		}
		for i := range o.Tries {
			t := &o.Tries[i]
			if err := t.LoadAttachments(); err != nil {
				warn(cmd, err.Error())
			}
			if t.Dir, err = store.Save(t.Test, strings.Join(marks, "-")); err != nil {
				return err
			}
			t.Attachments = nil
		}
	}
	return nil
}

// publish writes the reports of an explained run, and returns the path of the HTML one.
func publish(cmd *cobra.Command, store *result.Store, run *result.Run) (string, error) {
	if err := tellActions(cmd.OutOrStdout(), run); err != nil {
		warn(cmd, "can't write the job summary: "+err.Error())
	}
	junit, junitErr := report.JUnit(run)
	page, pageErr := report.HTML(run, store.Dir())
	if err := errors.Join(junitErr, pageErr); err != nil {
		return "", err
	}
	if _, err := store.WriteFile("junit.xml", junit); err != nil {
		return "", err
	}
	return store.WriteFile(report.HTMLName, page)
}
