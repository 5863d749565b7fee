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

	"github.com/plainstep/plainstep/internal/act"
	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/resolve"
	"github.com/plainstep/plainstep/internal/result"
)

// makeNoise makes the noise of chaos mode after a step that passed. Whatever goes wrong in it, the step still passes.
func (r *stepRun) makeNoise(ctx context.Context) {
	seed := r.runner.options.ChaosSeed
	if seed == 0 || r.try.Retry > 0 || r.inAfter || strings.HasPrefix(r.test.Title, SessionTitle("")) {
		return
	}
	r.record.ChaosSeed = seed
	if _, open := r.session.Context.Dialog(); open || r.node == nil || r.action == nil || r.choice.Was != nil || r.expectsDialog() && !r.Interactive {
		return
	}
	// Each step has dice of its own, so that the noise depends neither on other tests nor on their order.
	place := fnv.New64a()
	_, _ = fmt.Fprint(place, r.test.Title, len(r.record.Steps))
	dice := rand.New(rand.NewPCG(uint64(seed), place.Sum64())) //nolint:gosec // The noise must be replayable.
	began := time.Now()
	// The noise may undo what the step left, which is a finding and no failure.
	r.provisional = nil
	if traits := act.TraitsOf(r.Step); traits.Clicks {
		r.clickAngrily(ctx, dice)
	} else if traits.Types && r.node.Editable {
		r.wander(ctx, dice)
	}
	// The noise must not make the step look slow.
	r.began = r.began.Add(time.Since(began))
}

// clickAngrily presses the step's element again, until it goes. An even number of presses leaves a toggle as it was.
func (r *stepRun) clickAngrily(ctx context.Context, dice *rand.Rand) {
	presses, answered := 0, 0
	var underWay []browser.Exchange
	for range 2 + 2*dice.IntN(2) {
		page, err := r.session.Tab.Look(ctx)
		if err != nil {
			break
		}
		// A list may hand the element on to its next row.
		if now := page.Find(r.node.Ref); now == nil || now.IsDisabled() || rowName(now) != rowName(r.node) {
			break
		}
		if r.session.Tab.Click(ctx, act.Handle(r.node), browser.SingleClick()) != nil {
			break
		}
		presses++
		r.readJournal()
		if pending := r.session.Context.Unanswered(); len(pending) >= len(underWay) {
			underWay, answered = pending, len(r.action.requests)
		}
	}
	if presses > 0 {
		r.event.Chaos = fmt.Sprintf("pressed %d times in all", presses+1)
		r.bookAbandoned(ctx, underWay, answered)
	}
}

// bookAbandoned records the requests of a burst that the page left before their answers came: the server still got them.
// The action had so many answers when those requests were under way.
func (r *stepRun) bookAbandoned(ctx context.Context, underWay []browser.Exchange, answered int) {
	if len(underWay) < 2 {
		return
	}
	if _, err := r.Look(ctx); err != nil {
		return
	}
	later := slices.Clone(r.action.requests[min(answered, len(r.action.requests)):])
	for _, x := range underWay {
		sent := r.request(x)
		if at := slices.IndexFunc(later, func(got result.Request) bool { return got.Method == sent.Method && got.URL == sent.URL }); at >= 0 {
			later = slices.Delete(later, at, at+1)
		} else if !x.Background {
			r.action.requests = append(r.action.requests, sent)
		}
	}
}

// wander does what a restless person does in the middle of a form, and notes whether the field kept its text.
func (r *stepRun) wander(ctx context.Context, dice *rand.Rand) {
	page, err := r.session.Tab.Look(ctx)
	if err != nil {
		return
	}
	typed := page.Find(r.node.Ref)
	if typed == nil || typed.Value == "" {
		return
	}
	// Browsers drop a password on purpose when its page is left.
	switch move := dice.IntN(3); {
	case move == 0 && len(r.session.SecretFields) == 0 && r.thereAndBack(ctx):
		r.event.Chaos = "went back and forward"
	case move == 1:
		_ = r.session.Tab.Press(ctx, "Tab")
		_ = r.session.Tab.Focus(ctx, typed.Ref, act.Handle(typed))
		r.event.Chaos = "left the field and came back"
	default:
		_ = r.session.Tab.Scroll(ctx, dom.Ref{}, "bottom")
		_ = r.session.Tab.Scroll(ctx, dom.Ref{}, "top")
		r.event.Chaos = "scrolled to the bottom and the top"
	}
	here := page.URL
	if page, err = r.Look(ctx); err != nil || page == nil || page.URL != here {
		return
	}
	if !slices.ContainsFunc(page.Nodes, func(n *dom.Node) bool { return n.Value != "" && n.Tag == typed.Tag && n.Name() == typed.Name() }) {
		r.addFinding(result.Finding{
			Kind: result.LostInput, Severity: result.Medium, Step: len(r.record.Steps), Element: r.voice().Label(typed),
			Message: "what was typed is gone after the user " + r.event.Chaos, Key: r.pageKey(page) + " " + r.voice().Label(typed),
		})
	}
}

func (r *stepRun) thereAndBack(ctx context.Context) bool {
	here := r.session.Tab.URL()
	if _, err := r.session.Tab.Travel(ctx, -1, r.session.NavigationLimit()); errors.Is(err, browser.ErrNoHistory) {
		return false
	}
	// The browser does not move on from a page that has only half arrived.
	if _, _ = r.Look(ctx); r.session.Tab.URL() != here {
		_, _ = r.session.Tab.Travel(ctx, 1, r.session.NavigationLimit())
	}
	return true
}

func rowName(n *dom.Node) string {
	if row := resolve.Record(n); row != nil {
		return row.Name()
	}
	return ""
}
