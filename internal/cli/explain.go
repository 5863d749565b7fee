package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plainstep/plainstep/internal/explain"
	"github.com/plainstep/plainstep/internal/history"
	"github.com/plainstep/plainstep/internal/llm"
	"github.com/plainstep/plainstep/internal/llm/provider"
	"github.com/plainstep/plainstep/internal/project"
	"github.com/plainstep/plainstep/internal/report"
	"github.com/plainstep/plainstep/internal/result"
)

type explainFlags struct {
	runFlags
	json, markdown, dryRun bool
	verify, apply, comment bool
	named                  []string
	pullRequest            int
}

func explainCommand() *cobra.Command {
	var f explainFlags
	cmd := &cobra.Command{
		Use:     "explain [DIR]",
		Short:   "Say why each failed test under DIR failed, and what to do",
		Example: "  plainstep explain\n  plainstep explain test-results --json\n  plainstep explain --apply --test \"Buy a spool\"",
		Args:    cobra.MaximumNArgs(1),
		RunE:    f.explain,
	}
	run := &cobra.Command{}
	f.register(run)
	flags := cmd.Flags()
	for _, name := range []string{"browser", "config", "headed", "model", "timeout", "url", "var"} {
		flags.AddFlag(run.Flags().Lookup(name))
	}
	flags.Lookup("model").Usage = "a model to add its analysis, as `PROVIDER[:NAME]`; also PLAINSTEP_MODEL"
	flags.Lookup("url").Usage = "the base `URL` for --verify (default: that of the failed run)"
	flags.BoolVar(&f.json, "json", false, "print a JSON array")
	flags.BoolVar(&f.markdown, "markdown", false, "print Markdown")
	flags.BoolVar(&f.dryRun, "dry-run", false, "print what a model would be sent, and send nothing")
	flags.BoolVar(&f.verify, "verify", false, "where the fix is a change to the test, run a copy with that change")
	flags.BoolVar(&f.apply, "apply", false, "verify, and write the changes that pass; an expected value changes only with --test")
	flags.StringArrayVar(&f.named, "test", nil, "only the test with this `TITLE`; may be repeated")
	flags.BoolVar(&f.comment, "pr-comment", false, "keep one comment on the GitHub pull request up to date; needs GITHUB_TOKEN")
	flags.IntVar(&f.pullRequest, "pr", 0, "the `NUMBER` of the pull request (default: that of the workflow's event)")
	cmd.MarkFlagsMutuallyExclusive("json", "markdown", "dry-run")
	for _, name := range []string{"verify", "apply", "pr-comment"} {
		cmd.MarkFlagsMutuallyExclusive("dry-run", name)
	}
	return cmd
}

func (f *explainFlags) explain(cmd *cobra.Command, args []string) error {
	p, err := f.openSound(args)
	if err != nil {
		return err
	}
	s, err := f.read(cmd, p)
	if err != nil {
		return err
	}
	var pr report.PullRequest
	if f.comment {
		if pr, err = pullRequest(f.pullRequest); err != nil {
			return err
		}
	}
	run, err := f.load(cmd, append(args, s.Out)[0])
	if err != nil {
		return err
	}
	if f.dryRun {
		printQuestions(cmd, explain.Questions(run))
		return nil
	}
	if s.Model != "" {
		if err := askModel(cmd, s.Model, explain.Questions(run)); err != nil {
			return err
		}
	}
	if f.verify || f.apply {
		if err := f.tryFixes(cmd, s, run); err != nil {
			return err
		}
	}
	if err := f.print(cmd.OutOrStdout(), run); err != nil || !f.comment {
		return err
	}
	if _, err := pr.Comment(cmd.Context(), report.Markdown(run), len(run.Groups())+len(run.Unfinished()) > 0); err != nil {
		return machineFault(fmt.Errorf("can't comment on the pull request: %w", err))
	}
	return nil
}

// load returns the explained run in dir, with only the tests that were asked for.
func (f *explainFlags) load(cmd *cobra.Command, dir string) (*result.Run, error) {
	stored, err := project.ReadResults(dir)
	if err != nil {
		return nil, err
	}
	run := stored.Run()
	if past, err := history.Read(dir); err != nil {
		warn(cmd, err.Error())
	} else {
		past.Annotate(run)
	}
	for _, title := range f.named {
		if !slices.ContainsFunc(stored.Tries, func(t result.Try) bool { return t.Test.Test == title }) {
			return nil, fmt.Errorf("no test under %s has the title %q", dir, title)
		}
	}
	if len(f.named) > 0 {
		run.Missing = nil
		unnamed := func(o result.Outcome) bool { return !slices.Contains(f.named, o.Last().Test.Test) }
		run.Aside = slices.DeleteFunc(run.Aside, unnamed)
		// The cause of a test that did not run is in its file's "Before all".
		run.Outcomes = slices.DeleteFunc(run.Outcomes, func(o result.Outcome) bool {
			blocks := func(other result.Outcome) bool { return other.Last().Blocked && other.Last().File == o.Last().File }
			return unnamed(o) && (o.Last().Hook != result.BeforeAll || !slices.ContainsFunc(run.Aside, blocks))
		})
	}
	explain.Run(run)
	return run, nil
}

func (f *explainFlags) print(out io.Writer, run *result.Run) (err error) {
	switch {
	case f.json:
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(explain.List(run))
	case f.markdown:
		_, err = io.WriteString(out, report.Markdown(run))
	default:
		defer stopCommands(out)()
		report.Explanations(out, run)
	}
	return err
}

func printQuestions(cmd *cobra.Command, questions []explain.Question) {
	size := 0
	for _, q := range questions {
		text := q.Prompt.System + "\n\n" + q.Prompt.User
		size += len(text)
		say(cmd, "--- %s", q.Group[0].Test)
		for line := range strings.SplitSeq(text, "\n") {
			say(cmd, "| %s", line)
		}
	}
	say(cmd, "%s of %d bytes in all would be sent. Nothing was.", report.Count(len(questions), "prompt"), size)
}

// askModel adds what it can: the rules' explanations stand whatever the model does.
func askModel(cmd *cobra.Command, spec string, questions []explain.Question) error {
	if len(questions) == 0 {
		return nil
	}
	model, err := provider.Open(spec)
	if err != nil {
		return err
	}
	adviser := llm.NewAdviser(model, func(message string) { warn(cmd, message) })
	for _, q := range questions {
		if err := q.Ask(cmd.Context(), adviser); err != nil && !errors.Is(err, llm.ErrDropped) {
			warn(cmd, fmt.Sprintf("no analysis of %q: %v", q.Group[0].Test, cmp.Or(cmd.Context().Err(), err)))
		}
	}
	warn(cmd, report.Usage(adviser.Usage()))
	return cmd.Context().Err()
}
