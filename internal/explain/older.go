package explain

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

// The rules read fields. A record that razo or an earlier plainstep wrote lacks some, which are worked out here.

var answeredWith = regexp.MustCompile(`answered (\d{3})\b`)

// completeFailure fills in how the failed step failed.
func completeFailure(e *result.Step, foreign bool) {
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(e.Error, part) })
	}
	switch {
	case e.Trouble != "" || e.Status == "" || !foreign:
	case has("strict mode violation"):
		e.Trouble = result.Ambiguous
	case has("not enabled", "intercepts pointer events"):
		e.Trouble = result.NotReady
	case len(e.DOMCandidates) > 0 || has("not found") && e.Actual == "" || !isCheck(*e) && has("waiting for"):
		e.Trouble = result.NotFound
	case isCheck(*e):
		e.Trouble = result.Mismatch
	}
	switch {
	case e.Trouble != result.NotReady || e.Hindrance != "":
	case has("is disabled", "not enabled"):
		e.Hindrance = result.Disabled
	case has("covered", "intercepts", "behind"):
		e.Hindrance = result.Covered
	}
	if found := answeredWith.FindStringSubmatch(e.Error); found != nil && e.Trouble == result.Unreachable && e.Answered == 0 {
		_, _ = fmt.Sscan(found[1], &e.Answered)
	}
	if steps, _ := step.Parse(e.Text); len(steps) == 1 {
		e.Negated = e.Negated || steps[0].Negated
	}
}

// withData returns the steps with what their writes carried, where the record does not say: each is taken to have sent
// what was entered since the one before.
func withData(steps []result.Step) []result.Step {
	if slices.ContainsFunc(steps, func(e result.Step) bool { return len(orZero(e.Effects).Sent) > 0 }) {
		return steps
	}
	steps = slices.Clone(steps)
	var entered []string
	for i, e := range steps {
		if is(e, step.Fill, step.Set, step.Select) && len(e.Detail) > 2 && e.Detail != step.Mask && !searchWords.MatchString(e.Name) {
			entered = append(entered, e.Detail)
		}
		if at := slices.IndexFunc(e.Requests, isWrite); at >= 0 {
			steps[i].Requests = slices.Clone(e.Requests)
			steps[i].Requests[at].Carries, entered = entered, nil
		}
	}
	return steps
}
