package visit

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/step"
)

// ErrSignIn says that the steps of the login file failed.
var ErrSignIn = errors.New("could not sign in")

// welcomeWait is how long the login file's last checks get where it is no fault if they fail.
const welcomeWait = 1500 * time.Millisecond

// Welcome returns the checks with which the login file ends.
func (a App) Welcome() []step.Step {
	if a.Login == nil {
		return nil
	}
	steps := a.Login.Steps
	first := len(steps)
	for first > 1 && steps[first-1].Verb.IsCheck() {
		first--
	}
	return steps[first:]
}

// SignIn runs the login file's steps, which the user wrote and which may go anywhere.
func (v *Visit) SignIn(ctx context.Context) error {
	defer v.guard.enter(loading)
	if v.app.Login == nil {
		return nil
	}
	v.guard.enter(signingIn)
	welcome := v.app.Welcome()
	steps := v.app.Login.Steps[:len(v.app.Login.Steps)-len(welcome)]
	if len(v.Steps()) > 0 && steps[0].Verb != step.Navigate {
		steps = append([]step.Step{{Verb: step.Navigate, Text: "Go to the home page"}}, steps...)
	}
	signedIn := v.Do(ctx, steps...)
	if signedIn && v.app.Lenient {
		v.Welcomed = v.holdBriefly(ctx, welcome)
		signedIn = v.Welcomed || v.look(ctx) == nil && !appmap.AsksToSignIn(v.Page) || v.Do(ctx, welcome...)
	} else if signedIn {
		signedIn, v.Welcomed = v.Do(ctx, welcome...), true
	}
	if !signedIn {
		failure := v.Failure()
		return errors.Join(ctx.Err(), fmt.Errorf("%w: %s:%d: %s", ErrSignIn, failure.Place.File, failure.Place.Line, failure.Message))
	}
	err := v.look(ctx)
	if err == nil && v.Page != nil {
		v.landing = v.Page.URL
	}
	return err
}

func (v *Visit) holdBriefly(ctx context.Context, checks []step.Step) bool {
	defer v.LimitWaits(welcomeWait)()
	return v.Do(ctx, checks...)
}

// ReturnToLanding opens the page to which signing in has led, and reports whether the login file's last checks hold there.
func (v *Visit) ReturnToLanding(ctx context.Context) (welcomed bool) {
	return v.Follow(ctx, []string{v.GoTo(v.landing)}) == nil && v.holdBriefly(ctx, v.app.Welcome())
}
