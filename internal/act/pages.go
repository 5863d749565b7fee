package act

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

// StartAtBase opens the base URL for a test whose first step is not a navigation.
func StartAtBase(ctx context.Context, a *Action) error { return a.goTo(ctx, "") }

func navigate(ctx context.Context, a *Action) error { return a.goTo(ctx, a.Value) }

func (a *Action) goTo(ctx context.Context, written string) error {
	address, err := a.Address(written)
	if err != nil {
		return err
	}
	a.Started = true
	arrival, err := a.Tab.Navigate(ctx, address.String(), a.NavigationLimit())
	return a.arrived(address.String(), arrival, err)
}

func followLink(ctx context.Context, a *Action) error {
	a.Verb = step.Click
	return click(browser.SingleClick())(ctx, a)
}

func reload(ctx context.Context, a *Action) error {
	arrival, err := a.Tab.Reload(ctx, a.NavigationLimit())
	return a.arrived(a.Tab.URL(), arrival, err)
}

func travel(by int) Move {
	return func(ctx context.Context, a *Action) error {
		arrival, err := a.Tab.Travel(ctx, by, a.NavigationLimit())
		return a.arrived(a.Tab.URL(), arrival, err)
	}
}

func (a *Action) arrived(address string, arrival browser.Arrival, err error) error {
	switch {
	case errors.Is(err, browser.ErrDialog):
		return nil // The next step decides whether to leave.
	case errors.Is(err, browser.ErrNoAnswer):
		return failure.Final(result.Unanswered, "%s did not answer within %s", address, a.NavigationLimit())
	case errors.Is(err, browser.ErrNoHistory):
		return failure.BadStep("%v", err)
	case Retryable(err):
		return errors.New(err.Error()) // A navigation is never tried twice.
	case err != nil:
		return err
	case arrival.Failure != "" && arrival.Status == 0:
		f := failure.Final(result.Unreachable, "could not open %s: %s", address, arrival.Failure)
		if strings.Contains(arrival.Failure, "REFUSED") || strings.Contains(arrival.Failure, "NAME_NOT_RESOLVED") {
			f.Suggestion = "start the app, or check the address"
		}
		return f
	case arrival.Status >= http.StatusInternalServerError:
		f := failure.Final(result.Unreachable, "%s answered %d %s", address, arrival.Status, http.StatusText(arrival.Status))
		f.Answered = arrival.Status
		return f
	case arrival.Status >= http.StatusBadRequest:
		a.note("the server answered %d %s", arrival.Status, http.StatusText(arrival.Status))
	}
	return nil
}

func pause(ctx context.Context, a *Action) error {
	select {
	case <-time.After(a.Duration):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
