package runner

import (
	"context"
	"errors"
	"strings"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/resolve"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

// onPage waits until earlier work has ended, and then acts. If act has sent nothing, it may return a passing error.
func (c *current) onPage(ctx context.Context, needs waiting, act func(moment) error) error {
	needs.rest = true
	if !c.started {
		c.openAction(nil)
		return act(moment{})
	}
	return c.wait(ctx, needs, func(now moment) error {
		c.openAction(now.page)
		return act(now)
	})
}

// onElement also waits for the step's element.
func (c *current) onElement(ctx context.Context, act func(*dom.Node) error) error {
	pointerRested := false
	return c.wait(ctx, waiting{rest: true, shortcut: c.findShortcut()}, func(now moment) error {
		node, err := c.locate(ctx, now)
		if err != nil {
			return c.scrollInSearch(ctx, err)
		}
		if err := c.awaitExact(ctx, now); err != nil {
			return err
		}
		c.openAction(now.page)
		c.touch(node)
		if c.runner.options.Highlight {
			_ = c.tab.Highlight(ctx, handle(node))
		}
		err = c.about(node, act(node))
		if f, refused := errors.AsType[*failure](err); refused && f.covered && now.patient && !pointerRested {
			pointerRested = true
			_ = c.tab.RestPointer(ctx)
		}
		return err
	})
}

// sequel is what remains of an action once the page has reacted to its first move. It is nil if nothing does.
type sequel func(context.Context) error

// inTwoMoves is onElement for an action whose first move may leave a sequel.
func (c *current) inTwoMoves(ctx context.Context, first func(*dom.Node) (sequel, error)) error {
	var rest sequel
	err := c.onElement(ctx, func(node *dom.Node) (err error) {
		rest, err = first(node)
		return err
	})
	if err != nil || rest == nil {
		return err
	}
	return rest(ctx)
}

// awaitExact holds a loose match back while a slow timer may yet bring the element that the step names exactly.
func (c *current) awaitExact(ctx context.Context, now moment) error {
	if c.choice.By != resolve.ByText || c.choice.Quality == match.Exact || now.late || c.usual != nil && c.usual.Element != nil && !c.usual.Element.Exact {
		return nil
	}
	if !c.tab.HasSlowTimer(ctx) {
		return nil
	}
	return notYet(result.NotFound, "the page was still changing")
}

// scrollInSearch moves on by a screenful when the step is to scroll to something that a list may not have drawn yet.
func (c *current) scrollInSearch(ctx context.Context, notFound error) error {
	if f, refused := errors.AsType[*failure](notFound); refused && f.trouble == result.NotFound && c.Verb == step.ScrollTo {
		_ = c.tab.Scroll(ctx, dom.Ref{}, "down")
	}
	return notFound
}

// about puts the element's name into what the browser said of it.
func (c *current) about(node *dom.Node, err error) error {
	var notReady *browser.NotReady
	if errors.As(err, &notReady) {
		f := notYet(result.NotReady, "%s %s", c.label(node), notReady.Reason)
		if f.covered = strings.HasPrefix(notReady.Reason, "is covered"); f.covered {
			f.suggestion = "add the step that closes what covers it"
		}
		return f
	}
	return err
}

// confirm waits for the page to show that an action took effect, unless the action opened a dialog for the next step.
func (c *current) confirm(ctx context.Context, took func(*dom.Snapshot) error) error {
	return c.wait(ctx, waiting{dialog: true, errorPage: true}, func(now moment) error {
		if now.page == nil {
			return nil
		}
		return took(now.page)
	})
}

// handle is what takes the pointer for an element.
func handle(node *dom.Node) dom.Ref {
	if node.Handle != nil && !node.Visible {
		return node.Handle.Ref
	}
	return node.Ref
}

func disabled(node *dom.Node) bool {
	return node.Disabled || node.Control != nil && node.Control.Disabled ||
		node.Closest(func(n *dom.Node) bool { return n.Disabled && n.Widget() }) != nil
}
