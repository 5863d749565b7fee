package check

import (
	"regexp"
	"slices"

	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/step"
)

// onlyAnOrigin matches the parts of an address that every page of an app has.
var onlyAnOrigin = regexp.MustCompile(`^(https?(://[^/]*)?)?/*$`)

// CouldFail is false for a check that would hold on any page. An absence means something only of a thing that was there.
func (c Case) CouldFail() bool {
	anyAddress := slices.Contains([]step.Verb{step.AssertURLContains, step.AssertURLStarts, step.AssertURLEnds}, c.Verb) && onlyAnOrigin.MatchString(c.Value)
	absence := c.Negated != (c.Verb == step.AssertHidden) || c.Verb == step.AssertCount && (c.Compare != step.Equal || c.Value == "0")
	switch before := c.Before(); {
	case anyAddress || c.Verb == step.AssertMatches || c.Verb == step.AssertURLMatches || absence && before == nil:
		return false
	case absence && c.Subject.IsZero():
		return before.Text().Contains(c.Value)
	case absence:
		return match.Find(before, c.Query()).Outcome() != match.Unsure
	}
	return true
}
