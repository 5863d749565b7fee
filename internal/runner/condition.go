package runner

import (
	"cmp"
	"context"
	"strings"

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
		holds, err := r.decide(ctx, bound)
		if r.conditionHeld = holds != bound.Unless; err != nil {
			return false, err
		}
	}
	found := "that was not so"
	if r.conditionHeld != bound.Unless {
		found = "that was so"
	}
	if r.event.Skipped = !r.conditionHeld; r.event.Skipped {
		r.note("%s, and the step was left out", found)
		// The lock keeps what it knows from the runs in which the step was done.
		if r.usual != nil {
			*r.entry = *r.usual
		}
	} else {
		r.note("%s, and the step was done", found)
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
		_, statement, _ := strings.Cut(r.condition, " ")
		f.Trouble, f.Message, f.Elaborate = result.Unsure, "can't tell whether "+statement+": "+f.Message, nil
		return f
	})
	return holds, err
}
