package generate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/llm"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/visit"
	"github.com/plainstep/plainstep/internal/workspace"
)

// draft is a test that is being written by doing it.
type draft struct {
	*visit.Visit
	flow    workspace.Flow
	adviser *llm.Adviser
	name    string
	steps   []string
	// previous is the page as it was before the last step.
	previous *dom.Snapshot
	// home leads to the page on which the draft's own record is listed, freshly loaded.
	home []string
	// homeless says that no list shows the record, and that home is its own page.
	homeless bool
}

// do carries steps out, and keeps them.
func (d *draft) do(ctx context.Context, sentences ...string) error {
	for _, sentence := range sentences {
		d.previous = d.Page
		if err := d.Step(ctx, sentence); err != nil {
			return fmt.Errorf("%s: %w", sentence, err)
		}
		d.steps = append(d.steps, sentence)
	}
	return nil
}

// use does a step on an element of the current page. The format has a %s for the element.
func (d *draft) use(ctx context.Context, format string, n *dom.Node, purpose match.Purpose) error {
	wording := d.Describe(n, purpose)
	if wording == "" {
		return fmt.Errorf("no wording singles out the %s %q", n.ControlType(), d.Mask(n.Name()))
	}
	return d.do(ctx, fmt.Sprintf(format, wording))
}

func (d *draft) click(ctx context.Context, n *dom.Node) error {
	return d.use(ctx, "Click %s", n, match.Click)
}

func (d *draft) fill(ctx context.Context, field *dom.Node, text string) error {
	return d.use(ctx, "Type "+literal(d.quote(text))+" into %s", field, match.Fill)
}

// attempt keeps the steps of way only if it works. Otherwise it takes the route back to where it began.
func (d *draft) attempt(ctx context.Context, back []string, way func() error) error {
	kept, page := len(d.steps), d.Page
	err := way()
	if err == nil || ctx.Err() != nil {
		return errors.Join(err, ctx.Err())
	}
	if d.steps = d.steps[:kept]; d.Page != page || d.Asks() {
		// If that fails, the next way fails too, and says why.
		_ = d.Follow(ctx, back)
	}
	return err
}

// firstOf tries the ways in turn until one works, and else returns the first reason that is not errNoWay.
func (d *draft) firstOf(ctx context.Context, back []string, ways ...func() error) error {
	reason := errNoWay
	for _, way := range ways {
		err := d.attempt(ctx, back, way)
		if err == nil || ctx.Err() != nil {
			return err
		}
		if errors.Is(reason, errNoWay) {
			reason = err
		}
	}
	return reason
}

var errNoWay = errors.New("the page offers no way to do it")

// quote makes a page's text a value of a step.
func (d *draft) quote(text string) string { return d.Generalize(step.Quote(d.Mask(text))) }

// literal keeps a text from being read as a format.
func literal(text string) string { return strings.ReplaceAll(text, "%", "%%") }

func (d *draft) shows(text string) bool { return d.Page.Text().Contains(text) }

func (d *draft) expectShown(ctx context.Context, text string) error {
	return d.do(ctx, "Expect the page to show "+d.quote(text))
}

func (d *draft) expectGone(ctx context.Context, text string) error {
	return d.do(ctx, "Expect the page not to show "+d.quote(text))
}

// appeared returns the lines that the page has gained and that a test may assert.
func (d *draft) appeared(before *dom.Snapshot) []string {
	return slices.DeleteFunc(slices.Clone(d.Page.Text().Lines()), func(line string) bool { return !appmap.Steady(line) || before.Text().Contains(line) })
}

// control returns the plainest usable control in root whose name has one of the words, or nil.
func control(root *dom.Node, words appmap.Vocabulary, fits func(*dom.Node) bool) (best *dom.Node) {
	for _, n := range appmap.Controls(root) {
		name := n.Name()
		if !n.Disabled && words.In(name) && !appmap.Private.In(name) && len(strings.Fields(name)) <= 5 && (fits == nil || fits(n)) && (best == nil || len(name) < len(best.Name())) {
			best = n
		}
	}
	return best
}
