package runner

import (
	"context"
	"time"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/resolve"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

// current is the step being carried out.
type current struct {
	*Live
	// Step has its Value and Extra expanded. Its Target is expanded by the matcher, name by name.
	step.Step
	next   []step.Step
	origin *translation
	event  result.Step
	began  time.Time

	// entry is what the lock will hold of the step, and usual what it holds now.
	entry, usual *lock.Step
	search       *resolve.Search
	choice       resolve.Choice
	// node and onto are the elements that the sentence names, as of the latest look.
	node, onto *dom.Node
	page       *dom.Snapshot
	// hidden says that Value is a secret.
	hidden bool
	// absorbed counts the following steps that turned out to be part of this one's name.
	absorbed int
}

func (l *Live) begin(s step.Step, next []step.Step, origin *translation) *current {
	c := &current{Live: l, Step: s, next: next, origin: origin, began: time.Now()}
	c.event = result.Step{Text: s.Text, Line: s.Place.Line, After: l.inAfter}
	if s.Place.File != l.test.File {
		c.event.File = s.Place.File
	}
	if origin != nil {
		c.event.From, c.event.Model = origin.sentence, origin.model
	}
	c.entry, c.usual = l.memory.step(c.lockKey())
	return c
}

// run carries the step out, records it, and reports whether it passed.
func (c *current) run(ctx context.Context) bool {
	err := c.prepare(ctx)
	if err == nil && (c.Verb == step.FreeForm || c.Verb == step.FreeCheck) {
		var translated *translation
		if translated, err = c.translate(ctx); err == nil {
			return c.doAll(ctx, translated.steps, translated)
		}
	}
	if err == nil {
		err = c.perform(ctx)
	}
	if err == nil {
		c.stir(ctx)
	}
	if c.choice.By == resolve.ByHeal {
		c.healPending = c
	}
	if _, open := c.context.Dialog(); err == nil && c.healPending != nil && !open {
		err = c.healPending.verifyHeal(ctx)
	}
	if err != nil {
		c.healPending = nil
	}
	c.narrate()
	if err == nil && c.choice.Node != nil && c.search != nil && c.keepsLock() {
		c.entry.Element, c.entry.Model = c.search.Remember(c.choice)
	}
	c.end(ctx, err)
	return err == nil
}

func (c *current) prepare(ctx context.Context) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	if c.Value, err = c.expand(c.Value); err != nil {
		return err
	}
	if c.Extra, err = c.expand(c.Extra); err != nil {
		return err
	}
	if _, err = c.expand(c.Target + " " + c.Onto); err != nil {
		return err
	}
	c.hidden = typesSecret(c.Step)
	if !concernsDialog(c.Step) && (c.Verb != step.Wait || !c.expectsDialog()) {
		c.context.HoldDialogs(false)
	}
	if c.started || !needsPage(c.Step) {
		return nil
	}
	return c.startAtBase(ctx)
}

func (c *current) perform(ctx context.Context) error {
	if c.Verb.IsCheck() {
		return c.check(ctx)
	}
	if act := actions()[c.Verb]; act != nil {
		return act(c, ctx)
	}
	return badStep("%q cannot be run here", c.Text)
}

// end adds the step to the record.
func (c *current) end(ctx context.Context, err error) {
	l, e := c.Live, &c.event
	e.Status, e.Timestamp, e.DurationMs = result.Passed, time.Now().UTC(), time.Since(c.began).Milliseconds()
	if c.usual != nil && !c.Verb.IsCheck() {
		e.Usual = cloneEffects(c.usual.Effects)
	}
	l.record.Steps = append(l.record.Steps, *e)
	event := &l.record.Steps[len(l.record.Steps)-1]
	l.readJournal()
	event.URL = l.tab.URL()
	if err != nil {
		l.failStep(ctx, event, err, c.Place, c.node)
	} else if l.runner.options.EvidenceAll {
		l.keepEvidence(ctx, event, c.node, false)
	}
	c.inspect(ctx, err == nil)
	l.secrets.MaskAll(event)
	if l.try.OnStep != nil {
		l.try.OnStep(*event)
	}
}

func concernsDialog(s step.Step) bool {
	return s.Verb == step.AcceptDialog || s.Verb == step.DismissDialog || s.Verb == step.AnswerPrompt || s.Verb == step.AssertDialog
}

// expectsDialog reports whether a dialog that opens now must stay open for a later step.
func (c *current) expectsDialog() bool {
	for _, s := range c.next[c.absorbed:] {
		if s.Verb != step.Wait {
			return concernsDialog(s)
		}
	}
	return c.Interactive || c.Stepwise
}

// needsPage is false for the steps that may come before the first page.
func needsPage(s step.Step) bool {
	switch s.Verb {
	case step.Navigate:
		return s.Target != ""
	case step.Mock, step.Block, step.Send:
		return false
	default:
		return true
	}
}
