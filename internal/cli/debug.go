package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plainstep/plainstep/internal/draft"
	"github.com/plainstep/plainstep/internal/explain"
	"github.com/plainstep/plainstep/internal/project"
	"github.com/plainstep/plainstep/internal/prompt"
	"github.com/plainstep/plainstep/internal/report"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/testfile"
)

// debugging runs one test at a time, up to the first failure, and opens the prompt there.
// It returns the context for that run, and what ends it.
func (s *runSettings) debugging(cmd *cobra.Command, batch *project.Batch, terminal *report.Terminal) (context.Context, func()) {
	s.Workers, s.Retries, s.Highlight, batch.FailFast = 1, 0, s.Headed, true
	ctx, detach, stop := untilPrompt(cmd.Context())
	s.OnFailure = func(ctx context.Context, halt runner.Halt) {
		// Only the first failure halts: later ones come of it.
		if !detach() {
			return
		}
		terminal.Halt(halt.Record)
		if err := s.debug(ctx, cmd, halt); err != nil && ctx.Err() == nil {
			warn(cmd, err.Error())
		}
		// While the test tidies up, Ctrl-C ends the run again.
		interrupted, release := signal.NotifyContext(ctx, os.Interrupt)
		context.AfterFunc(interrupted, func() { release(); stop() })
	}
	return ctx, stop
}

// debug leaves the draft open, since the page is the test's.
func (s *runSettings) debug(ctx context.Context, cmd *cobra.Command, halt runner.Halt) error {
	d := draft.At(halt)
	say(cmd, "Try steps on the page as the test left it. When one works, replace writes it over the failed line; quit ends the run.")
	return prompt.Debug(ctx, d, cmd.InOrStdin(), cmd.OutOrStdout(), s.replacer(halt.Step, d.Mask))
}

// replacer returns what writes over a failed step's line. It can do so again and again.
func (s *runSettings) replacer(failed *step.Step, mask func(string) string) prompt.Replacer {
	if failed == nil {
		return func(string) ([]string, error) { return nil, errors.New("no one line of a file has failed") }
	}
	edit := result.Edit{File: failed.Place.File, Line: failed.Place.Line, Old: failed.Text}
	if strings.HasSuffix(strings.TrimSpace(failed.Place.Excerpt), failed.Text+".") {
		edit.Old += "."
	}
	return func(line string) ([]string, error) {
		steps, err := step.ParseWith(line, step.Options{FreeForm: s.AsksModel()})
		switch {
		case err != nil || mask(line) != line:
			return nil, errors.New("that step holds a secret which can't be made a variable, so it is not written")
		case failed.Verb.IsCheck() && !slices.ContainsFunc(steps, func(s step.Step) bool { return s.Verb.IsCheck() }):
			return nil, errors.New("the line that failed is a check, and the last step here is none: the test would check less")
		}
		written, err := testfile.AsLineOf(edit.File, line)
		if err != nil {
			return nil, err
		}
		edit.New = line
		if err := rewrite(&edit); errors.Is(err, explain.ErrOtherLine) {
			// That error quotes the line, which may spell out a secret.
			return nil, fmt.Errorf("line %d of %s holds more than that step, or has changed; write this by hand: %s", edit.Line, edit.File, written)
		} else if err != nil {
			return nil, err
		}
		edit.Old = written
		news := []string{fmt.Sprintf("Line %d of %s is now: %s", edit.Line, edit.File, written), "The test has not passed with it yet: quit, and run with --last-failed."}
		_, err = s.testsAround(edit.File)
		mistakes, _ := errors.AsType[project.Mistakes](err)
		for _, mistake := range mistakes {
			news = append(news, strings.TrimSpace(fmt.Sprintf("! It will not run yet. Line %d: %s. %s", mistake.Place.Line, mask(mistake.Message), mistake.Suggestion)))
		}
		return news, nil
	}
}
