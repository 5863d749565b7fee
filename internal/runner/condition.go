package runner

import (
	"cmp"
	"context"

	"github.com/plainstep/plainstep/internal/check"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

// isWanted reports whether the step's condition holds, if it has one. It is decided once for its line, with the page at
// rest, and each way only on evidence.
func (r *stepRun) isWanted(ctx context.Context) (bool, error) {
	if r.If == nil {
		return true, nil
	}
	bound, err := step.Bind(*r.If, r.expand)
	if bound.Target = r.expandQuietly(bound.Target); err != nil {
		return false, err
	}
	r.condition = step.Statement(bound.Step)
	if !r.SharesIf {
		if r.conditionHeld, err = r.decide(ctx, bound); err != nil {
			return false, err
		}
	}
	if r.event.Skipped = !r.conditionHeld; r.event.Skipped {
		r.note("that was not so, and the step was left out")
		// The lock keeps what it knows from the runs in which the step was done.
		if r.usual != nil {
			*r.entry = *r.usual
		}
	} else {
		r.note("that was so")
	}
	return r.conditionHeld, nil
}

func (r *stepRun) decide(ctx context.Context, condition step.Bound) (holds bool, err error) {
	asking := &checking{stepRun: &stepRun{Live: r.Live, Bound: condition, entry: r.entry, began: r.began}}
	err = r.wait(ctx, waiting{verdict: true, whole: true}, func(now look) error {
		if !now.atRest {
			return errNotAtRest
		} else if err := r.settle(now); err != nil {
			return err
		}
		claim, err := asking.caseOf(ctx, now)
		if err != nil {
			return err
		}
		plain := check.Judge(claim)
		if holds = plain.Truth == check.Holds; holds {
			return nil
		}
		if claim.Negated = !claim.Negated; !claim.Pinned {
			claim.Found = nil
		}
		denied := check.Judge(claim)
		if denied.Truth == check.Holds {
			return nil
		}
		f := asFailure(cmp.Or(denied.Err(), plain.Err()))
		if f.Elaborate != nil && now.late {
			f.Elaborate(f)
		}
		f.Trouble, f.Message, f.Elaborate = result.Unsure, "can't tell whether "+r.condition+": "+f.Message, nil
		return f
	})
	return holds, err
}
