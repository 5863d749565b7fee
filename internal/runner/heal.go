package runner

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/secret"
)

// verifyHeal fails a healed step whose control no longer does what it did.
func (r *stepRun) verifyHeal(ctx context.Context) error {
	if err := r.wait(ctx, waiting{rest: true, errorPage: true, dialog: true}, func(look) error { return nil }); err != nil {
		return err
	}
	if _, open := r.session.Context.Dialog(); open {
		return nil
	}
	r.healPending = nil
	r.readJournal()
	now, usual := r.effects(), r.usual.Effects
	if usual == nil {
		usual = &result.Effects{}
	}
	now, usual = withTokensAsIDs(now), withTokensAsIDs(usual)
	reads := func(e *result.Effects) bool { return len(e.Requests) > len(lock.Writes(e.Requests)) }
	sharesRead := slices.ContainsFunc(now.Requests, func(each string) bool { return slices.Contains(usual.Requests, each) })
	if now.Page == usual.Page && slices.Equal(lock.Writes(now.Requests), lock.Writes(usual.Requests)) && (sharesRead || !reads(now) && !reads(usual)) {
		return nil
	}
	return &failure.Failure{
		Trouble: result.BadHeal,
		Message: fmt.Sprintf("%s has taken the place of %q, but does something else", r.voice().Label(r.node), r.choice.Was.Name),
		Notes:   []string{"it caused " + describeEffects(now), "when the test last passed, the step caused " + describeEffects(usual)},
	}
}

var maskedPart = regexp.MustCompile(`[^/ ]*` + regexp.QuoteMeta(secret.Mask) + `[^/]*`)

// withTokensAsIDs makes effects compare the same whether or not a token in a path was known for one.
func withTokensAsIDs(e *result.Effects) *result.Effects {
	e = cloneEffects(e)
	e.Page = maskedPart.ReplaceAllString(e.Page, ":id")
	for i, request := range e.Requests {
		e.Requests[i] = maskedPart.ReplaceAllString(request, ":id")
	}
	slices.Sort(e.Requests)
	e.Requests = slices.Compact(e.Requests)
	return e
}

func describeEffects(e *result.Effects) string {
	parts := slices.Clone(e.Requests)
	if e.Page != "" {
		parts = append(parts, "a move to "+e.Page)
	}
	if len(parts) == 0 {
		return "no request"
	}
	return strings.Join(parts, ", ")
}
