package prompt

import (
	"context"
	"errors"
	"io"

	"github.com/plainstep/plainstep/internal/draft"
)

const debugHelp = `Type a step, such as:  Click Sign in  ·  Type "mug" into Search  ·  Expect the page to show "Saved"
  look [WORDS]       list what is on the page, in words that steps can use
  steps              show the steps that have worked here
  undo               forget the last of them; the page stays as it is
  replace            write the last of them into the file, in place of the line that failed
  quit               end the run, which has failed whatever is done here; so does Ctrl-D
Tab completes commands and the names on the page. Up and Down go through earlier lines.`

// Replacer writes a step in place of a line that has failed, and returns what to tell of that.
type Replacer func(line string) (news []string, err error)

// Debug is Run on the page of a test that has failed. There is no draft to save, but a line to replace.
func Debug(ctx context.Context, d *draft.Draft, in io.Reader, out io.Writer, replace Replacer) error {
	s := &session{draft: d, out: out, replace: replace, help: debugHelp}
	if err := s.converse(ctx, in); !errors.Is(err, ErrStepFailed) {
		return err
	}
	return nil
}

func (s *session) replaceFailed() bool {
	worked := s.draft.Lines()
	if len(worked) == 0 {
		s.say("✗ No step has worked here yet. Type the one that should take the failed line's place.")
		return false
	}
	news, err := s.replace(worked[len(worked)-1])
	if err != nil {
		s.say("✗ " + s.draft.Mask(err.Error()))
		return false
	}
	if s.say(news...); len(worked) > 1 {
		s.say("! The earlier steps that you typed were not written. If this one needs them, add them by hand.")
	}
	return true
}
