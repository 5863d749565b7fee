package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plainstep/plainstep/internal/redact"
	"github.com/plainstep/plainstep/internal/report"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/testfile"
)

func checkCommand() *cobra.Command {
	var flags projectFlags
	var verbose bool
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Find the mistakes in test files, without a browser",
		RunE: func(cmd *cobra.Command, paths []string) error {
			p, err := flags.open(paths)
			if err != nil {
				return err
			}
			tests, err := p.Load(paths...)
			if err != nil {
				return err
			}
			files, steps := map[string]bool{}, 0
			for _, t := range slices.Concat(tests, testfile.HooksOf(tests)) {
				files[t.File] = true
				steps += len(t.Steps) + len(t.After)
				if verbose {
					list(cmd, t)
				}
			}
			for _, warning := range tests[0].Warnings {
				warn(cmd, warning)
			}
			say(cmd, "No mistakes in %s: %s, %s", report.Count(len(files), "file"), report.Count(len(tests), "test"), report.Count(steps, "step"))
			return nil
		},
	}
	flags.register(cmd)
	cmd.Flags().BoolVarP(&verbose, "verbose", "v", false, "list each test with its steps, as they were understood")
	return cmd
}

func list(cmd *cobra.Command, t *testfile.Test) {
	say(cmd, "%s", t.Title)
	secrets := redact.Secrets(t)
	for _, mark := range [][2]string{{"Tags", strings.Join(t.Tags, ", ")}, {"Skip", t.Skip}, {"Known bug", t.KnownBug}} {
		if mark[1] != "" {
			say(cmd, "  %s: %s", mark[0], redact.TitleBy(secrets, mark[1]))
		}
	}
	for _, steps := range [][]step.Step{t.Steps, t.After} {
		for _, s := range steps {
			say(cmd, "  %-24s %s", s.Verb, secrets.Mask(t.Readable(s.Text)))
			s.Value, s.Extra = t.Readable(s.Value), t.Readable(s.Extra)
			for _, part := range s.Understanding() {
				say(cmd, "  %-24s   %-8s %s", "", part[0], secrets.Mask(t.Readable(part[1])))
			}
		}
	}
}
