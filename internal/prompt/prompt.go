// Package prompt lets a person type steps at a draft, one at a time.
package prompt

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"charm.land/lipgloss/v2"

	"github.com/plainstep/plainstep/internal/draft"
	"github.com/plainstep/plainstep/internal/report"
	"github.com/plainstep/plainstep/internal/step"
)

// ErrStepFailed ends a session that is fed from a pipe or a file, where nobody can react to a failure.
var ErrStepFailed = errors.New("a line failed")

// completionLimit is how long Tab may wait for the page.
const completionLimit = 2 * time.Second

const help = `Type a step, such as:  Click Sign in  ·  Type "mug" into Search  ·  Expect the page to show "Saved"
  look [WORDS]       list what is on the page, in words that steps can use
  steps              show the draft
  undo               drop the last step from the draft; the page stays as it is
  save FILE [TITLE]  write the draft as a test
  quit               leave; so does Ctrl-D
Tab completes commands and the names on the page. Up and Down go through earlier lines.`

type session struct {
	draft *draft.Draft
	out   io.Writer
	// saved is the draft as it was last saved or opened, and file and title are what it was saved as.
	saved       []string
	file, title string
	// warned says that the last line tried to leave with unsaved steps.
	warned bool
	help   string
	// replace is set at the failure of a test.
	replace Replacer
}

// Run reads lines until the person leaves or ctx ends. At a terminal, Ctrl-C stops only the step that is running.
func Run(ctx context.Context, d *draft.Draft, in io.Reader, out io.Writer) error {
	return (&session{draft: d, out: out, saved: d.Lines(), help: help}).converse(ctx, in)
}

func (s *session) converse(ctx context.Context, in io.Reader) error {
	d, input := s.draft, newInput(in, s.out, func() []string { return s.names(ctx) })
	s.say(d.Look(ctx, "")...)
	if input.atTerminal() {
		s.say("", "Type a step, or help.")
		// A Ctrl-C that falls between two steps would otherwise end the process.
		between := make(chan os.Signal, 1)
		signal.Notify(between, os.Interrupt)
		defer signal.Stop(between)
	} else {
		var stop context.CancelFunc
		ctx, stop = signal.NotifyContext(ctx, os.Interrupt)
		defer stop()
	}
	for {
		text, err := input.read(ctx)
		if errors.Is(err, io.EOF) {
			text = "quit"
		} else if err != nil {
			return err
		}
		command, rest, _ := strings.Cut(strings.TrimSpace(text), " ")
		if command = strings.ToLower(command); rest == "" && (command == "quit" || command == "exit") {
			if !input.atTerminal() || s.warned || s.replace != nil || slices.Equal(s.saved, d.Lines()) {
				return nil
			}
			s.warned = true
			s.say("The draft is not saved. Type save FILE, or quit again.")
			continue
		}
		s.warned = false
		if !s.obey(ctx, command, strings.TrimSpace(rest), text) && !input.atTerminal() {
			return ErrStepFailed
		}
	}
}

// obey carries out a command or a step, and reports whether it worked.
func (s *session) obey(ctx context.Context, command, rest, text string) bool {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	switch {
	case command == "":
	case rest == "" && (command == "help" || command == "?"):
		s.say(strings.Split(s.help, "\n")...)
	case command == "look":
		s.say(s.draft.Look(ctx, rest)...)
	case rest == "" && command == "steps":
		for i, line := range s.draft.Lines() {
			s.say(fmt.Sprintf("%d. %s", i+1, line))
		}
	case rest == "" && command == "undo":
		if line, ok := s.draft.Undo(); ok {
			s.say("Dropped from the draft: " + line)
		} else {
			s.say("There is no step to drop.")
		}
	case rest == "" && command == "replace" && s.replace != nil:
		return s.replaceFailed()
	case command == "save" && !remembers(text) && s.replace == nil:
		return s.save(rest)
	default:
		outcome := s.draft.Do(ctx, text)
		s.say(outcome.Tell()...)
		if ctx.Err() == nil && len(outcome.Steps) > 0 {
			s.say(s.draft.Changes(ctx)...)
			for _, trouble := range s.draft.Trouble() {
				s.say(fmt.Sprintf("! %s: %s", trouble.Kind, trouble.Text))
			}
		}
		return outcome.Failure == nil
	}
	return true
}

// remembers tells a step such as "Save the text of the heading as total" from the command.
func remembers(text string) bool {
	steps, err := step.Parse(text)
	return err == nil && len(steps) > 0 && steps[0].Verb.Remembers()
}

func (s *session) save(arguments string) bool {
	file, title := splitFile(arguments)
	if file == "" {
		file, title = s.file, s.title
	}
	if file == "" {
		s.say("✗ Say where, as in: save tests/add-a-book.md Add a book")
		return false
	}
	if filepath.Ext(file) == "" {
		file += ".md"
	}
	news, err := s.draft.Save(file, title)
	if err != nil {
		s.say("✗ " + err.Error())
		return false
	}
	s.saved, s.file, s.title = s.draft.Lines(), file, title
	s.say(news...)
	return true
}

// splitFile parts a file's name, which is in quotes if it has spaces, from the title after it.
func splitFile(arguments string) (file, title string) {
	if strings.HasPrefix(arguments, `"`) || strings.HasPrefix(arguments, "'") {
		file, title, _ = strings.Cut(arguments[1:], arguments[:1])
	} else {
		file, title, _ = strings.Cut(arguments, " ")
	}
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(file, "~/") {
		file = filepath.Join(home, file[2:])
	}
	return file, strings.Trim(title, ` "`)
}

// names returns the wordings of the controls that the page has now.
func (s *session) names(ctx context.Context) (names []string) {
	ctx, cancel := context.WithTimeout(ctx, completionLimit)
	defer cancel()
	view, _ := s.draft.View(ctx, "")
	for _, item := range view.Items {
		if item.Wording != "" && item.Wording == report.Clean(item.Wording) {
			names = append(names, item.Wording)
		}
	}
	return names
}

func (s *session) say(lines ...string) {
	for _, line := range lines {
		style := lipgloss.NewStyle()
		switch mark, _, _ := strings.Cut(line, " "); mark {
		case "✓":
			style = style.Foreground(lipgloss.Green)
		case "✗":
			style = style.Foreground(lipgloss.Red)
		case "!":
			style = style.Foreground(lipgloss.Yellow)
		case "At", "#":
			style = style.Bold(true)
		case ">", "|":
			style = style.Faint(true)
		}
		_, _ = lipgloss.Fprintln(s.out, style.Render(report.Clean(line)))
	}
}
