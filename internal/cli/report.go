package cli

import (
	"crypto/rand"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plainstep/plainstep/internal/explain"
	"github.com/plainstep/plainstep/internal/project"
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
			stored, err := gather(dirs, out)
			if errors.Is(err, errNoResults) {
				project.Abandon(out, err)
			}
			if err != nil {
				return err
			}
			store, err := result.Open(out)
			if err != nil {
				return machineFault(err)
			}
			defer store.Close()
			run := stored.Run()
			if err := errors.Join(copyPlans(stored, store), copyResults(cmd, run, store)); err != nil {
				return machineFault(err)
			}
			explain.Run(run)
			resume := stopCommands(cmd.OutOrStdout())
			report.NewTerminal(cmd.OutOrStdout(), 0, false).Summary(run)
			resume()
			tellActions(cmd, run)
			page, err := project.Publish(store, run)
			if err != nil {
				return err
			}
			if say(cmd, "Report: %s", page); len(run.Unfinished()) > 0 {
				return &exit{status: exitFailed}
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&out, "out", "test-report", "the `DIR` for the merged results and their report")
	return cmd
}

var errNoResults = errors.New("no shard has results")

// gather reads the results of several folders as one. What an earlier merge left in out is no part of it.
func gather(dirs []string, out string) (all result.Stored, err error) {
	var unread error
	for _, dir := range dirs {
		if inside(dir, out) {
			return all, fmt.Errorf("the merged report would replace the results in %s; choose another folder with --out", dir)
		}
		stored, err := project.ReadResults(dir)
		if unread = errors.Join(unread, err); err != nil && stored.Damaged == nil {
			stored.Damaged = []result.Missing{{Name: dir, File: dir, Why: "it holds no results"}}
		}
		all.Add(stored)
	}
	if len(all.Tries)+len(all.Plans) == 0 {
		return all, fmt.Errorf("%w: %w", errNoResults, unread)
	}
	seen := map[string]bool{}
	passOver := func(path string) bool {
		twice := seen[resolved(path)]
		seen[resolved(path)] = true
		return twice || inside(path, out)
	}
	all.Tries = slices.DeleteFunc(all.Tries, func(t result.Try) bool { return passOver(t.Dir) })
	all.Plans = slices.DeleteFunc(all.Plans, func(p result.Plan) bool { return passOver(p.Path) })
	all.Damaged = slices.DeleteFunc(all.Damaged, func(m result.Missing) bool { return passOver(m.File) })
	if len(all.Tries)+len(all.Plans) == 0 {
		return all, fmt.Errorf("the only results are in %s, which the merged report would replace; choose another folder with --out", out)
	}
	return all, nil
}

// copyPlans lets a reader of the merged folder tell what it lacks.
func copyPlans(stored result.Stored, store *result.Store) (err error) {
	plans := stored.DistinctPlans()
	if len(stored.Damaged) > 0 {
		plans = append(plans, result.Plan{ID: rand.Text(), Faults: stored.Damaged})
	}
	for _, plan := range plans {
		err = errors.Join(err, store.SavePlan(plan))
	}
	return err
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
	for _, o := range run.All() {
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
