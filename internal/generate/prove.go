package generate

import (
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
	// spares holds further checks that held, in case the last step does not notice a dropped write.
	spares []spare
	// idle, if set, is the test without its action, which must fail.
	idle []string
	// used holds the keys of the actions that it takes.
	used []string
	written
	// left is the record that is still there when the write is dropped, and made the one that it makes.
	left, made *record
	// stays is the greatest footprint among the records that it leaves behind.
	stays footprint
	took  time.Duration
}

// spare is a check, with the route to its page unless that is the one at hand, and the route back.
type spare struct {
	route []string
	check string
	back  []string
}

// written tells of a test's write.
type written struct {
	// index is that of the step which makes it, or -1.
	index int
	// answers is nil if no request carries it. Then to drop it is to leave the step out.
	answers *visit.Answers
}

// lastWrite is asked when an action has ended. One that sent no request has written to the browser or a socket, if at all.
func (d *draft) lastWrite() written {
	if d.write < 0 {
		return written{index: len(d.steps) - 1}
	}
	return written{d.write, d.answers}
}

func (f *finding) wrote(w written, left *record) *finding {
	f.written, f.left = w, left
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

var (
	errCannotFail = errors.New("it still passed when its write was dropped, and no other check noticed")
	errUnsteady   = errors.New("it failed when it was run again")
	errUnsettling = errors.New("it cannot delete its record, and the login file's last check fails while that exists")
)

// prove runs a test from a fresh start with its write dropped, and answered as the app did when it was drafted. It must
// get as far as the write, and fail after it.
func (s *search) prove(ctx context.Context, f *finding) error {
	if f.stays == unsettling {
		return errUnsettling
	} else if f.idle != nil {
		return s.with(ctx, f.task, func(d *draft) error { return d.mustFail(ctx, f.idle) })
	} else if f.index < 0 {
		return nil
	}
	return s.with(ctx, f.task, func(d *draft) error {
		began := time.Now()
		defer d.tidy(ctx, f.left, "")
		if err := d.replay(ctx, f.steps[:f.index]); err != nil {
			return fmt.Errorf("%w: %w", errUnsteady, err)
		}
		rest := f.steps[f.index:]
		if f.answers == nil {
			rest = rest[1:]
		} else {
			d.DropWrites(f.answers)
		}
		last := max(len(rest)-1, 0)
		failed := d.replay(ctx, rest[:last]) != nil || d.guess(ctx, rest[last:]...) != nil
		if f.took = time.Since(began) * time.Duration(len(f.steps)+len(f.tidying)) / time.Duration(len(f.steps)+1); failed {
			return ctx.Err()
		}
		for _, other := range f.spares {
			d.steps = nil
			if (len(other.route) == 0 || d.load(ctx, other.route) == nil) && d.guess(ctx, other.check) != nil {
				if f.steps = slices.Concat(f.steps, d.steps, []string{other.check}); len(f.tidying) > 0 {
					f.tidying = slices.Concat(other.back, f.tidying)
				}
				return ctx.Err()
			}
		}
		return errCannotFail
	})
}

// mustFail runs a test that lacks its action.
func (d *draft) mustFail(ctx context.Context, steps []string) error {
	first := slices.IndexFunc(steps, isCheck)
	if err := d.replay(ctx, steps[:first]); err != nil {
		return fmt.Errorf("%w: %w", errUnsteady, err)
	} else if d.guess(ctx, steps[first:]...) == nil {
		return errors.New("the app keeps the choice, so that its checks hold on the next run without it")
	}
	return ctx.Err()
}

// replay runs steps as a run would, with no pause between them.
func (d *draft) replay(ctx context.Context, sentences []string) error {
	steps, err := visit.ParseAll(sentences)
	if err != nil {
		return err
	}
	return d.Replay(ctx, steps)
}

const signInTries = 4

// with lends a draft that has signed in, in a fresh context.
func (s *search) with(ctx context.Context, t *task, use func(*draft) error) (err error) {
	app := s.App
	// A basket names its lines by the ids of what was put into it.
	if app.Lenient = s.signedIn.Load(); !t.shared() {
		app.Older = s.Pages
	}
	v, err := app.Open(ctx, t.writes())
	// An app that has taken the password may still stumble over several sign-ins at once.
	for tries := 1; errors.Is(err, visit.ErrSignIn) && app.Lenient && tries < signInTries && ctx.Err() == nil; tries++ {
		v, err = app.Open(ctx, t.writes())
	}
	if err != nil {
		return err
	}
	s.signedIn.Store(true)
	defer v.Leave(ctx)
	// One strange page must not cost all the other tests.
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("a fault in plainstep, worth reporting: %v", fault)
		}
	}()
	return use(&draft{Visit: v, task: t, app: s.app, write: -1})
}
