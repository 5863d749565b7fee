package generate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/visit"
)

// finding is a test that has been drafted, and not yet proven.
type finding struct {
	*task
	name string
	// steps ends with the test's check, and tidying deletes what it has made.
	steps, tidying []string
	// spares holds further checks that held where the last step did.
	spares []string
	// used holds the keys of the actions that it takes.
	used []string
	// write is the index of the step that makes its write, or -1. local says that no request carries that.
	write int
	local bool
	// left is the record that is still there when the write is dropped, and made the one that it makes.
	left, made *record
	renamed    string
	took       time.Duration
}

// written tells which step of a draft made its write.
type written struct {
	step  int
	local bool
}

// lastWrite is asked when an action has ended. One that sent no request has written to the browser or a socket, if at all.
func (d *draft) lastWrite() written {
	if d.write < 0 {
		return written{len(d.steps) - 1, true}
	}
	return written{step: d.write}
}

func (f *finding) wrote(w written, left *record) *finding {
	f.write, f.local, f.left = w.step, w.local, left
	return f
}

// sentences returns the whole test, without the addresses that it would remember for nothing.
func (f *finding) sentences() []string {
	all := slices.Concat(f.steps, f.tidying)
	return slices.DeleteFunc(slices.Clone(all), func(sentence string) bool {
		name, remembers := strings.CutPrefix(sentence, "Remember the URL as ")
		return remembers && !slices.ContainsFunc(all, func(other string) bool { return strings.Contains(other, "${"+name+"}") })
	})
}

var errCannotFail = errors.New("it still passed when its write was dropped, and no other check noticed")

// prove runs a test that writes from a fresh start, and then again with its write dropped and answered as it was the
// first time. It must pass, and then fail.
func (s *search) prove(ctx context.Context, f *finding) error {
	if f.write < 0 {
		return nil
	}
	var answers *visit.Answers
	began := time.Now()
	err := s.with(ctx, f.task, func(d *draft) error {
		err := d.replay(ctx, f.steps[:f.write])
		if answers = d.KeepAnswers(); err == nil {
			err = d.replay(ctx, slices.Concat(f.steps[f.write:], f.tidying))
		}
		if blocked := d.Blocked(ctx); err == nil && len(blocked) > 0 {
			err = fmt.Errorf("it would send %s", blocked[0])
		}
		if err != nil {
			d.tidy(ctx, cmp.Or(f.made, f.left), f.renamed)
			return fmt.Errorf("it failed when it was run again: %w", err)
		}
		return nil
	})
	if f.took = time.Since(began); err != nil {
		return err
	}
	return s.with(ctx, f.task, func(d *draft) error {
		defer d.tidy(ctx, f.left, "")
		if err := d.replay(ctx, f.steps[:f.write]); err != nil {
			return fmt.Errorf("it failed when it was run again: %w", err)
		}
		rest := f.steps[f.write:]
		if d.DropWrites(answers); f.local {
			rest = rest[1:]
		}
		defer d.LimitWaits(briefWait)()
		if d.replay(ctx, rest) != nil {
			return ctx.Err()
		}
		for _, spare := range f.spares {
			if d.Step(ctx, spare) != nil {
				f.steps[len(f.steps)-1] = spare
				return ctx.Err()
			}
		}
		return errCannotFail
	})
}

// replay runs steps as a run would, with no pause between them.
func (d *draft) replay(ctx context.Context, sentences []string) error {
	steps, err := visit.ParseAll(sentences)
	if err != nil {
		return err
	}
	return d.Replay(ctx, steps)
}

// with lends a draft that has signed in, in a fresh context.
func (s *search) with(ctx context.Context, t *task, use func(*draft) error) error {
	v, err := s.App.Open(ctx, t.writes())
	if err != nil {
		return err
	}
	defer v.Leave(ctx)
	return use(&draft{Visit: v, task: t, app: s.app, write: -1})
}
