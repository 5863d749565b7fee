package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"
	"github.com/spf13/cobra"

	"github.com/plainstep/plainstep/internal/explain"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/suite"
	"github.com/plainstep/plainstep/internal/testfile"
)

// tryFixes verifies each proposed edit and, with --apply, writes those that passed.
func (f *explainFlags) tryFixes(cmd *cobra.Command, s *runSettings, run *result.Run) error {
	fixable := slices.DeleteFunc(slices.Clone(run.Outcomes), func(o result.Outcome) bool { return o.Explanation == nil || o.Explanation.Edit == nil })
	if len(fixable) == 0 {
		warn(cmd, "no fix is a change to a test, so there is nothing to verify")
		return nil
	}
	s.Frozen = true // A trial must leave no trace in the locks.
	var urls []string
	for _, o := range fixable {
		urls = append(urls, cmp.Or(s.BaseURL, o.Last().BaseURL))
	}
	engine, err := s.Start(cmd.Context(), func(text string) { warn(cmd, text) }, urls...)
	if err != nil {
		return err
	}
	defer engine.Close()
	var edits []*result.Edit
	for _, o := range fixable {
		edit := o.Explanation.Edit
		// Tests that share a line share its edit.
		if at := slices.IndexFunc(edits, func(e *result.Edit) bool { return e.File == edit.File && e.Line == edit.Line && e.New == edit.New }); at >= 0 {
			o.Explanation.Edit = edits[at]
			continue
		}
		edits = append(edits, edit)
		tests, err := s.testsAround(edit.File)
		if err != nil {
			edit.Remark = edit.File + " can't be read from here; run explain in the folder where the tests ran"
			continue
		}
		options := s.RunnerOptions(engine, nil).ForTests(tests)
		options.BaseURL = cmp.Or(s.BaseURL, o.Last().BaseURL)
		if err := suite.Verify(cmd.Context(), edit, tests, s.SuiteOptions(engine, options)); err != nil {
			return machineFault(err)
		}
	}
	if err := cmd.Context().Err(); err != nil || !f.apply {
		return err
	}
	f.applyEdits(edits)
	return nil
}

// testsAround returns the tests that a line of a file may be a step of: its own and, if it has reusable steps, the project's.
func (s *runSettings) testsAround(file string) ([]*testfile.Test, error) {
	tests, err := s.Load(file)
	if err != nil || len(tests[0].Reusable) == 0 {
		return tests, err
	}
	paths := s.Tests
	if len(paths) == 0 {
		paths = []string{filepath.Dir(cmp.Or(s.File, file))}
	}
	return s.Load(paths...)
}

// applyEdits goes up each file from its end, so that a new line moves none that is still to be changed.
func (f *explainFlags) applyEdits(edits []*result.Edit) {
	slices.SortStableFunc(edits, func(a, b *result.Edit) int { return b.Line - a.Line })
	for _, edit := range edits {
		switch {
		case !edit.Verified:
		case edit.Expectation && len(f.named) == 0:
			edit.Remark = "It changes an expected value, so it is written only if you name the test with --test."
		default:
			if err := rewrite(edit); err != nil {
				edit.Remark = fmt.Sprintf("It was not written: %v.", err)
			} else {
				edit.Applied = true
			}
		}
	}
}

func rewrite(edit *result.Edit) error {
	file, err := filepath.EvalSymlinks(edit.File)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(file) //nolint:gosec // It is the test file that has just been run.
	if err != nil {
		return err
	}
	changed, err := explain.Rewrite(string(content), edit)
	if err != nil {
		return err
	}
	return atomic.WriteFile(file, strings.NewReader(changed))
}
