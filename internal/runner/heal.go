package runner

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/resolve"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/secret"
)

// guardWrites keeps from the server each write that the step did not send when it last passed, until its heal is verified.
func (r *stepRun) guardWrites(ctx context.Context) error {
	if r.choice.By != resolve.ByHeal || r.guarding.Swap(true) {
		return nil
	}
	known := cmp.Or(r.usual.Effects, &result.Effects{}).Requests
	return r.session.Context.AddRoute(ctx, func(q browser.Request) *browser.Ruling {
		isKnown := slices.ContainsFunc(known, func(pattern string) bool { return lock.Covers(pattern, q.Method, q.URL) })
		if !r.guarding.Load() || isKnown || q.Background || !isEffect(q.Kind) || !(browser.Exchange{Method: q.Method}).IsWrite() {
			return nil
		}
		r.heldBack.Store(true)
		return &browser.Ruling{Refuse: true}
	})
}

// verifyHeal fails a healed step whose control no longer does what it did.
func (r *stepRun) verifyHeal(ctx context.Context) error {
	if err := r.wait(ctx, waiting{rest: true, errorPage: true, dialog: true}, func(look) error { return nil }); err != nil {
		return err
	}
	if _, open := r.session.Context.Dialog(); open {
		return nil
	}
	r.healPending = nil
	r.guarding.Store(false)
	r.readJournal()
	now, usual := r.effects(), r.usual.Effects
	if usual == nil {
		usual = &result.Effects{}
	}
	now, usual = withTokensAsIDs(now), withTokensAsIDs(usual)
	reads := func(e *result.Effects) bool { return len(e.Requests) > len(lock.Writes(e.Requests)) }
	sharesRead := slices.ContainsFunc(now.Requests, func(each string) bool { return slices.Contains(usual.Requests, each) })
	if !r.heldBack.Load() && now.Page == usual.Page && slices.Equal(lock.Writes(now.Requests), lock.Writes(usual.Requests)) && (sharesRead || !reads(now) && !reads(usual)) {
		return nil
	}
	f := &failure.Failure{
		Trouble: result.BadHeal,
		Message: fmt.Sprintf("%s has taken the place of %q, but does something else", r.voice().Label(r.node), r.choice.Was.Name),
		Notes:   []string{"it caused " + describeEffects(now), "when the test last passed, the step caused " + describeEffects(usual)},
	}
	if r.heldBack.Load() {
		f.Notes = append(f.Notes, "the write that is new was kept from the server")
		// The page's errors over that are not its own.
		r.record.Signals = slices.DeleteFunc(r.record.Signals, func(s result.Signal) bool { return s.Method == "" && !s.Timestamp.Before(r.began) })
	}
	// It is no heal after all, and its wording is not to be advised.
	r.choice.Was, r.choice.Wording = nil, ""
	return f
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
