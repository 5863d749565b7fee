package explore

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/visit"
)

const (
	notReached = "time ran out before it had run beside the others"
	crowdsOut  = "it leaves a record on the page that the login file checks, and such records have made that check fail"
)

// confirm runs tests beside each other, as their users will: once quickly, and while there is time once more for their
// reports. It returns the reason to drop each test that did not pass. crowding is as in generate.Ledger.
func (e *Explorer) confirm(ctx context.Context, app visit.App, ids, crowding []string, deadline time.Time) (reports []Report, dropped map[string]string, err error) {
	limited := ctx
	if !deadline.IsZero() {
		var cancel context.CancelFunc
		limited, cancel = context.WithDeadline(ctx, deadline)
		defer cancel()
	}
	dropped = map[string]string{}
	for _, id := range ids {
		dropped[id] = notReached
	}
	strict := *e
	strict.Retries, strict.FailOn = 0, nil
	if unsettled(limited, app) {
		e.tell(0, 0, "The login file's last check fails on the records that exploring has left, so run the tests on fresh data")
		strict.leftOut = app.Welcome()
		for _, id := range crowding {
			dropped[id] = crowdsOut
		}
	}
	unjudged := maps.Clone(dropped)
	maps.DeleteFunc(unjudged, func(_, reason string) bool { return reason != notReached })
	for _, strict.withoutReports = range []bool{true, false} {
		ids = slices.DeleteFunc(ids, func(id string) bool { return dropped[id] != unjudged[id] })
		if len(ids) == 0 || limited.Err() != nil {
			break
		}
		if reports, err = strict.Run(limited, ids); err != nil {
			return nil, nil, err
		}
		for _, r := range reports {
			switch failure := r.Result.Failure; {
			case r.Result.Interrupted:
			case r.Result.Status == result.Passed:
				delete(dropped, r.TestID)
				delete(unjudged, r.TestID)
			case failure.Place.File == r.Result.File:
				dropped[r.TestID] = "it failed when the tests ran together: " + failure.Message
			// A sign-in that stumbles says nothing of a test that has passed, and earns the others a second try.
			case unjudged[r.TestID] != "":
				unjudged[r.TestID] = "it could not sign in when the tests ran together: " + failure.Message
				dropped[r.TestID] = unjudged[r.TestID]
			}
		}
	}
	if ctx.Err() != nil {
		return nil, nil, nil
	}
	return slices.DeleteFunc(reports, func(r Report) bool { return r.RunID == "" || r.Result.Status != result.Passed || r.Result.Interrupted }), dropped, nil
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
