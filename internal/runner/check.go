package runner

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/plainstep/plainstep/internal/check"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/resolve"
	"github.com/plainstep/plainstep/internal/step"
)

const (
	// longestRoll is how long a figure may go on changing before it counts as a clock.
	longestRoll = 4 * time.Second
	// A page is watched for changing words only if its clock ticks as fast as text is streamed.
	streamingTick = 60 * time.Millisecond
)

// checking is one check's wait for its evidence.
type checking struct {
	*stepRun
	company []step.Bound
	drawing drawing
}

// check asks for a verdict on each look at the page until the claim holds, or time is up.
func (r *stepRun) check(ctx context.Context) error {
	source := check.TraitsOf(r.Verb).Source
	following := slices.DeleteFunc(r.following(), func(s step.Bound) bool { return !s.Verb.IsCheck() })
	c := &checking{stepRun: r, company: slices.Concat(r.history.checks, following)}
	r.event.Expected = check.Expected(r.Step)
	if check.TraitsOf(r.Verb).Pictured {
		return c.checkPicture(ctx)
	} else if source == check.FromDialog {
		r.session.Context.HoldDialogs(true)
	}
	needsRest := check.NeedsRest(r.Step)
	watched := watchedChecks(following)
	if (check.Case{Bound: r.Bound}).DeniesMessage() || !needsRest {
		watched = append(watched, r.Bound)
	}
	if r.origin == nil && c.passesInPart(ctx) {
		r.history.checks = append(r.history.checks, r.Bound)
		return nil
	}
	err := r.wait(ctx, waiting{
		verdict: needsRest && source != check.FromDialog, whole: needsRest, dialog: source == check.FromDialog, blind: source == check.FromElsewhere,
		errorPage: source == check.FromElsewhere || source == check.FromTab && r.Negated,
		watch:     check.Case{Bound: r.Bound}.DeniesMessage() || len(watchedChecks(following)) > 0, awaited: wordsOfAll(watched),
	}, func(now look) error { return c.attempt(ctx, now) })
	if err == nil {
		r.history.checks = append(r.history.checks, r.Bound)
	} else if r.page != nil && asFailure(err).Retryable {
		// The first step to have gone wrong is the one to blame.
		return cmp.Or(r.revoke(r.page), err)
	}
	return err
}

// watchedChecks returns the checks that are about what a page may show only for a moment.
func watchedChecks(steps []step.Bound) []step.Bound {
	return slices.DeleteFunc(slices.Clone(steps), func(s step.Bound) bool {
		return !s.Verb.IsCheck() || !check.MayBeFleeting(s.Step) && !check.Case{Bound: s}.DeniesMessage()
	})
}

func (c *checking) attempt(ctx context.Context, now look) error {
	claim, err := c.caseOf(ctx, now)
	if err != nil {
		return err
	}
	verdict := check.Judge(claim)
	if now.atRest || now.patient {
		if claim, verdict, err = c.drawRest(ctx, claim, verdict); err != nil {
			return err
		}
	}
	if c.node == nil {
		c.node = verdict.Node
	}
	if verdict.Truth != check.Holds {
		if then, held := c.inGlimpses(claim); held.Truth == check.Holds && c.doubtTranslation(then.Page) == nil {
			c.node, c.page = held.Node, then.Page
			c.pass(then, held, true)
			return nil
		}
		if now.page != nil && !now.atRest {
			c.history.glimpse(now.page)
		}
		return verdict.Err()
	}
	if !now.atRest && claim.Dialog == nil && (check.NeedsRest(c.Step) || now.page != nil && !c.history.knowsBefore(c.session) || !claim.IsNews(verdict)) {
		return errNotAtRest
	}
	if err := c.doubtTranslation(claim.Page); err != nil {
		return err
	}
	if c.isRolling(ctx, claim, verdict) {
		return errStillMoving
	}
	c.pass(claim, verdict, !now.atRest && now.page != nil)
	return nil
}

func (c *checking) caseOf(ctx context.Context, now look) (check.Case, error) {
	c.readJournal()
	claim := check.Case{Bound: c.Bound, Voice: c.voice(), Status: c.status(), Page: now.page, Pinned: c.isPinned()}
	claim.Company = c.company
	c.lookBeyond(ctx, &claim)
	claim.Attribute = func(n *dom.Node, name string) (string, bool, error) { return c.session.Tab.Attribute(ctx, n.Ref, name) }
	claim.Paint = func(n *dom.Node) (dom.Paint, error) { return c.session.Tab.Paint(ctx, n.Ref) }
	if c.node, c.page = nil, now.page; now.page == nil || !claim.Pinned && !check.ChoosesElement(c.Step) {
		return claim, nil
	}
	err := c.locate(ctx, now)
	if c.secret = c.node != nil && c.node.Secret && check.TraitsOf(c.Verb).Secret; c.secret {
		c.secrets.Add(c.Value)
	}
	claim.Found = new(c.choice.Result)
	return claim, err
}

// inGlimpses looks for the claim in what the page showed while the runner was waiting for something else. A message
// that a person had time to read counts; so does all that only the taking of evidence kept this check from seeing.
func (c *checking) inGlimpses(claim check.Case) (check.Case, check.Verdict) {
	if !c.history.knowsBefore(c.session) || claim.Page == nil || check.NeedsRest(c.Step) {
		return claim, check.Verdict{}
	}
	for _, g := range slices.Backward(c.history.glimpses) {
		if g.at.After(c.began) || !c.history.overlooked && !check.MayBeFleeting(c.Step) {
			continue
		}
		then := claim.On(g.page)
		if verdict := check.Judge(then); verdict.Truth == check.Holds && then.IsNews(verdict) && (c.history.overlooked || then.IsMessage(verdict)) {
			return then, verdict
		}
	}
	return claim, check.Verdict{}
}

// isRolling looks once more at a page whose clock is ticking, and reports whether what the verdict rests on has changed.
func (c *checking) isRolling(ctx context.Context, claim check.Case, verdict check.Verdict) bool {
	before, figures := claim.Reading(verdict)
	if before == "" || !figures && !check.NeedsRest(c.Step) || claim.Page != c.seen || time.Since(c.began) > max(longestRoll, c.settings.Timeout) {
		return false
	}
	tick := c.session.Tab.Ticking(ctx)
	if tick == 0 || !figures && tick > streamingTick || claim.IsMessage(verdict) {
		return false
	}
	select {
	case <-time.After(tick + streamingTick):
	case <-ctx.Done():
	}
	page, err := c.session.Tab.Look(ctx)
	if err != nil {
		return true
	}
	again := claim.On(page)
	after, _ := again.Reading(check.Judge(again))
	return page != claim.Page && after != before
}

func (c *checking) pass(claim check.Case, verdict check.Verdict, early bool) {
	if verdict.Note != "" && (c.choice.Node == nil || c.choice.By == resolve.ByText) && (!c.history.forgotten || verdict.Node != nil) {
		c.note("%s", verdict.Note)
	}
	c.history.noteVerdict(claim, verdict, len(c.session.Context.Downloads()))
	for _, p := range c.provisional {
		p.superseded = p.superseded || p.result == nil && claim.Supersedes(verdict, p.claim, p.verdict)
	}
	if early {
		c.provisional = append(c.provisional, &provisional{
			index: len(c.record.Steps), place: c.Place, node: verdict.Node, claim: claim, verdict: verdict, seen: c.history.seenAt(claim.Page),
		})
	} else {
		c.history.overlooked = false
	}
}
