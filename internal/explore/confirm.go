package explore

import (
	"context"
	"slices"
	"time"

	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/visit"
)

const (
	notReached = "time ran out before it had run beside the others"
	crowdsOut  = "it leaves a record on the page that the login file checks, and such records have made that check fail"
)

// trial runs the new tests beside each other, as their users will.
type trial struct {
	Explorer
	// dropped holds the reason to drop each test that has not passed, and open the tests that have had no verdict.
	dropped map[string]string
	open    []string
	reports []Report
}

// confirm runs tests once quickly, and while there is time once more for their reports. It returns the reason to drop
// each test that did not pass. crowding is as in generate.Ledger.
func (e *Explorer) confirm(ctx context.Context, app visit.App, ids, crowding []string, deadline time.Time) ([]Report, map[string]string, error) {
	limited := ctx
	if !deadline.IsZero() {
		var cancel context.CancelFunc
		limited, cancel = context.WithDeadline(ctx, deadline)
		defer cancel()
	}
	t := &trial{Explorer: *e, dropped: map[string]string{}, open: slices.Clone(ids)}
	t.Retries, t.FailOn, t.withoutReports = 0, nil, true
	for _, id := range ids {
		t.dropped[id] = notReached
	}
	if unsettled(limited, app) {
		e.tell(0, 0, "The login file's last check fails on the records that exploring has left, so run the tests on fresh data")
		t.leftOut = app.Welcome()
		for _, id := range crowding {
			t.judge(id, crowdsOut)
		}
	}
	err := t.run(limited, t.open)
	// What exploring has left, and the records of the tests that were running, may have failed a sign-in between them.
	if t.leftOut = app.Welcome(); err == nil {
		err = t.run(limited, t.open)
	}
	if t.withoutReports = false; err == nil && limited.Err() == nil {
		e.tell(0, 0, "Running the tests once more, for their reports")
		err = t.run(limited, slices.DeleteFunc(ids, func(id string) bool { return t.dropped[id] != "" }))
	}
	// An interrupted trial drops nothing.
	if ctx.Err() != nil {
		t.reports, t.dropped = nil, nil
	} else if err != nil {
		return nil, nil, err
	}
	return t.reports, t.dropped, err
}

func (t *trial) run(ctx context.Context, ids []string) error {
	if len(ids) == 0 || ctx.Err() != nil {
		return nil //nolint:nilerr // The tests that time leaves out keep their reason.
	}
	reports, err := t.Run(ctx, ids)
	for _, r := range reports {
		switch failure := r.Result.Failure; {
		case r.Result.Interrupted:
		case r.Result.Status == result.Passed:
			if t.judge(r.TestID, ""); r.RunID != "" {
				t.reports = append(t.reports, r)
			}
		case failure.Place.File == r.Result.File:
			t.judge(r.TestID, "it failed when the tests ran together: "+failure.Message)
		// A sign-in that stumbles says nothing of a test that has passed.
		case slices.Contains(t.open, r.TestID):
			t.dropped[r.TestID] = "it could not sign in when the tests ran together: " + failure.Message
		}
	}
	return err
}

// judge keeps a test, or drops it for a reason.
func (t *trial) judge(id, reason string) {
	t.open = slices.DeleteFunc(t.open, func(other string) bool { return other == id })
	if t.dropped[id] = reason; reason == "" {
		delete(t.dropped, id)
	}
}

// unsettled reports whether one can sign in, and yet the login file's last checks fail.
func unsettled(ctx context.Context, app visit.App) bool {
	if app.Lenient = true; len(app.Welcome()) == 0 {
		return false
	}
	v, err := app.Open(ctx, false)
	if err != nil {
		return false
	}
	defer v.Leave(ctx)
	return !v.Welcomed && !v.ReturnToLanding(ctx)
}
