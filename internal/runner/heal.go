package runner

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/result"
)

// verifyHeal fails a healed step whose control no longer does what it did.
func (c *current) verifyHeal(ctx context.Context) error {
	if err := c.wait(ctx, waiting{rest: true, errorPage: true, dialog: true}, func(moment) error { return nil }); err != nil {
		return err
	}
	if _, open := c.context.Dialog(); open {
		return nil
	}
	c.healPending = nil
	c.readJournal()
	now, usual := c.effects(), c.usual.Effects
	if usual == nil {
		usual = &result.Effects{}
	}
	reads := func(e *result.Effects) bool { return len(e.Requests) > len(lock.Writes(e.Requests)) }
	sharesRead := slices.ContainsFunc(now.Requests, func(r string) bool { return slices.Contains(usual.Requests, r) })
	if now.Page == usual.Page && slices.Equal(lock.Writes(now.Requests), lock.Writes(usual.Requests)) && (sharesRead || !reads(now) && !reads(usual)) {
		return nil
	}
	return &failure{
		trouble: result.BadHeal,
		message: fmt.Sprintf("%s has taken the place of %q, but does something else", c.label(c.node), c.choice.Was.Name),
		notes:   []string{"it caused " + describeEffects(now), "when the test last passed, the step caused " + describeEffects(usual)},
	}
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
