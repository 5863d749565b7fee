package runner

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/resolve"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

// stir makes the noise of chaos mode after a step that passed. Whatever goes wrong in it, the step still passes.
func (c *current) stir(ctx context.Context) {
	seed := c.runner.options.ChaosSeed
	if seed == 0 || c.try.Retry > 0 || c.inAfter || strings.HasPrefix(c.test.Title, SessionTitle("")) {
		return
	}
	c.record.ChaosSeed = seed
	if _, open := c.context.Dialog(); open || c.node == nil || c.action == nil || c.choice.Was != nil || c.expectsDialog() && !c.Interactive {
		return
	}
	// Each step has dice of its own, so that the noise depends neither on other tests nor on their order.
	place := fnv.New64a()
	_, _ = fmt.Fprint(place, c.test.Title, len(c.record.Steps))
	dice := rand.New(rand.NewPCG(uint64(seed), place.Sum64())) //nolint:gosec // The noise must be replayable.
	began := time.Now()
	switch c.Verb {
	case step.Click:
		c.clickAngrily(ctx, dice)
	case step.Fill, step.Append:
		c.wander(ctx, dice)
	default:
	}
	// The noise must not make the step look slow.
	c.began = c.began.Add(time.Since(began))
}

// clickAngrily presses the step's element again, until it goes. An even number of presses leaves a toggle as it was.
func (c *current) clickAngrily(ctx context.Context, dice *rand.Rand) {
	presses, answered := 0, 0
	var underWay []browser.Exchange
	for range 2 + 2*dice.IntN(2) {
		page, err := c.tab.Look(ctx)
		if err != nil {
			break
		}
		// A list may hand the element on to its next row.
		if now := page.Find(c.node.Ref); now == nil || disabled(now) || rowName(now) != rowName(c.node) {
			break
		}
		if c.tab.Click(ctx, handle(c.node), browser.SingleClick()) != nil {
			break
		}
		presses++
		c.readJournal()
		if pending := c.context.Unanswered(); len(pending) >= len(underWay) {
			underWay, answered = pending, len(c.action.requests)
		}
	}
	if presses > 0 {
		c.event.Chaos = fmt.Sprintf("pressed %d times in all", presses+1)
		c.bookAbandoned(ctx, underWay, answered)
	}
}

// bookAbandoned records the requests of a burst that the page left before their answers came: the server still got them.
// The action had so many answers when those requests were under way.
func (c *current) bookAbandoned(ctx context.Context, underWay []browser.Exchange, answered int) {
	if len(underWay) < 2 {
		return
	}
	if _, err := c.Look(ctx); err != nil {
		return
	}
	later := slices.Clone(c.action.requests[min(answered, len(c.action.requests)):])
	for _, x := range underWay {
		sent := c.request(x)
		if at := slices.IndexFunc(later, func(r result.Request) bool { return r.Method == sent.Method && r.URL == sent.URL }); at >= 0 {
			later = slices.Delete(later, at, at+1)
		} else if !x.Background {
			c.action.requests = append(c.action.requests, sent)
		}
	}
}

// wander does what a restless person does in the middle of a form, and notes whether the field kept its text.
func (c *current) wander(ctx context.Context, dice *rand.Rand) {
	page, err := c.tab.Look(ctx)
	if err != nil {
		return
	}
	typed := page.Find(c.node.Ref)
	if typed == nil || typed.Value == "" {
		return
	}
	// Browsers drop a password on purpose when its page is left.
	switch move := dice.IntN(3); {
	case move == 0 && len(c.hiddenFields) == 0 && c.thereAndBack(ctx):
		c.event.Chaos = "went back and forward"
	case move == 1:
		_ = c.tab.Press(ctx, "Tab")
		_ = c.tab.Focus(ctx, typed.Ref, handle(typed))
		c.event.Chaos = "left the field and came back"
	default:
		_ = c.tab.Scroll(ctx, dom.Ref{}, "bottom")
		_ = c.tab.Scroll(ctx, dom.Ref{}, "top")
		c.event.Chaos = "scrolled to the bottom and the top"
	}
	here := page.URL
	if page, err = c.Look(ctx); err != nil || page == nil || page.URL != here {
		return
	}
	if !slices.ContainsFunc(page.Nodes, func(n *dom.Node) bool { return n.Value != "" && n.Tag == typed.Tag && n.Name() == typed.Name() }) {
		c.addFinding(result.Finding{
			Kind: result.LostInput, Severity: result.Medium, Step: len(c.record.Steps), Element: c.label(typed),
			Message: "what was typed is gone after the user " + c.event.Chaos, Key: c.pageKey(page) + " " + c.label(typed),
		})
	}
}

func (c *current) thereAndBack(ctx context.Context) bool {
	here := c.tab.URL()
	if _, err := c.tab.Travel(ctx, -1, c.navigationLimit()); errors.Is(err, browser.ErrNoHistory) {
		return false
	}
	// The browser does not move on from a page that has only half arrived.
	if _, _ = c.Look(ctx); c.tab.URL() != here {
		_, _ = c.tab.Travel(ctx, 1, c.navigationLimit())
	}
	return true
}

func rowName(n *dom.Node) string {
	if row := resolve.Record(n); row != nil {
		return row.Name()
	}
	return ""
}
