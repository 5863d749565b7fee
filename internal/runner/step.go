package runner

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"github.com/plainstep/plainstep/internal/act"
	"github.com/plainstep/plainstep/internal/check"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/resolve"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

// stepRun is the step being carried out.
type stepRun struct {
	*Live
	step.Bound
	finding
	next   []step.Step
	origin *translation
	event  result.Step
	began  time.Time
	// earlier is the latest look before it began.
	earlier *dom.Snapshot
	// entry is what the lock will hold of the step, and usual what it holds now.
	entry, usual *lock.Step
	// condition words what the step's If asks.
	condition string
	// secret says that Value must not be shown.
	secret bool
	// absorbed counts the following steps that turned out to be part of this one's name.
	absorbed int
	// preempted says that an earlier step has failed after all, so that this one has not run.
	preempted bool
	// guarding says that a healed step's unknown writes are refused, and heldBack that one was.
	guarding, heldBack atomic.Bool
}

func (l *Live) begin(s step.Step, next []step.Step, origin *translation) *stepRun {
	r := &stepRun{Live: l, Bound: step.Bound{Step: s}, next: next, origin: origin, began: time.Now(), earlier: l.seen}
	r.event = result.Step{Text: s.Text, Line: s.Place.Line, After: l.inAfter, Negated: s.Negated}
	if s.Place.File != l.test.File {
		r.event.File = s.Place.File
	}
	if origin != nil {
		r.event.From, r.event.Model = origin.sentence, origin.model
	}
	r.entry, r.usual = l.memory.step(l.Mask(lockKey(s)))
	r.event.Untried = r.usual == nil && l.memory.usual.Lacks(r.entry.Step)
	return r
}

// run carries the step out, records it, and reports whether it passed.
func (r *stepRun) run(ctx context.Context) bool {
	err := r.prepare(ctx)
	if err == nil && r.Verb.IsFreeForm() {
		var translated *translation
		if translated, err = r.translate(ctx); err == nil {
			return r.doAll(ctx, translated.steps, translated)
		}
	}
	wanted := false
	if err == nil {
		wanted, err = r.isWanted(ctx)
	}
	if wanted && r.Verb.IsCheck() {
		err = r.check(ctx)
	} else if wanted {
		err = r.act(ctx)
	}
	if _, r.preempted = errors.AsType[*revocation](err); r.preempted {
		r.failLastStep(ctx, err)
		return false
	}
	if err == nil && wanted {
		r.makeNoise(ctx)
	}
	if r.choice.By == resolve.ByHeal {
		r.healPending = r
	}
	if _, open := r.session.Context.Dialog(); err == nil && r.healPending != nil && !open {
		err = r.healPending.verifyHeal(ctx)
	}
	if err != nil {
		// The steps that clean up after a failure may write.
		cmp.Or(r.healPending, r).guarding.Store(false)
		r.healPending = nil
	}
	r.learnSession(ctx)
	if err != nil && r.node == nil {
		r.suspectSecrets(r.Step)
	}
	r.narrate()
	if err == nil && r.choice.Node != nil && r.search != nil && r.keepsLock() {
		r.entry.Element, r.entry.Model = r.search.Remember(r.choice)
	}
	r.end(ctx, err)
	return err == nil
}

func (r *stepRun) prepare(ctx context.Context) (err error) {
	if r.Bound, err = step.Bind(r.Step, r.expand); err != nil || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), err)
	}
	if err := r.unexpectedStatus(r.Verb); err != nil {
		return err
	}
	if r.Verb == step.SwitchUser {
		err = r.become(ctx, r.Value)
	} else if r.User != "" {
		err = r.become(ctx, r.User)
	}
	if r.secret = typesSecret(r.Step) || r.Verb == step.FillCode; err != nil {
		return err
	}
	r.readAsAboutResponse()
	if err := r.readAsAboutMail(); err != nil {
		return err
	}
	for _, p := range r.provisional {
		p.followedBy(r.Bound)
	}
	if !concernsDialog(r.Step) && (!isPause(r.Step) || !r.expectsDialog()) {
		r.session.Context.HoldDialogs(false)
	}
	if r.session.Started || r.If == nil && (act.TraitsOf(r.Step).Pageless || check.TraitsOf(r.Verb).Pageless) {
		return nil
	}
	start := &act.Action{Session: r.session}
	err = act.StartAtBase(ctx, start)
	r.event.Notes = start.Notes
	return err
}

// end adds the step to the record.
func (r *stepRun) end(ctx context.Context, err error) {
	l, e := r.Live, &r.event
	e.Status, e.Timestamp, e.DurationMs = result.Passed, time.Now().UTC(), time.Since(r.began).Milliseconds()
	if e.User = l.name; r.usual != nil && !r.Verb.IsCheck() && !e.Skipped {
		e.Usual = cloneEffects(r.usual.Effects)
	}
	l.record.Steps = append(l.record.Steps, *e)
	event := &l.record.Steps[len(l.record.Steps)-1]
	r.shoot()
	l.readJournal()
	event.URL = l.session.Tab.URL()
	if err != nil {
		l.failStep(ctx, event, err, r.Place, r.node)
	} else if l.runner.options.EvidenceAll {
		l.keepEvidence(ctx, event, r.node, false)
	}
	r.inspect(ctx, err == nil)
	l.secrets.MaskAll(event)
	if l.try.OnStep != nil {
		l.try.OnStep(*event)
	}
}

// following returns the steps after this one, up to and with the next that does something to the page.
func (r *stepRun) following() (steps []step.Bound) {
	for _, s := range r.next[r.absorbed:] {
		if s.Verb == step.SwitchUser || s.User != "" && !strings.EqualFold(s.User, r.name) {
			break
		}
		bound, _ := step.Bind(s, r.expand)
		if steps = append(steps, bound); actsOnPage(s) {
			break
		}
	}
	return steps
}

func actsOnPage(s step.Step) bool { return !s.Verb.IsCheck() && !act.TraitsOf(s).Passive }

func isPause(s step.Step) bool { return act.TraitsOf(s).Pauses }

func concernsDialog(s step.Step) bool {
	return act.TraitsOf(s).Timing == act.OnDialog || check.TraitsOf(s.Verb).Source == check.FromDialog
}

// expectsDialog reports whether a dialog that opens now must stay open for a later step.
func (r *stepRun) expectsDialog() bool {
	for _, s := range r.next[r.absorbed:] {
		if !isPause(s) {
			return concernsDialog(s)
		}
	}
	return r.Interactive || r.Stepwise
}
