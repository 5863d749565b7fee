package act

import (
	"context"
	"slices"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/widget"
)

func (a *Action) pressOn(ctx context.Context, node *dom.Node, button browser.Button) error {
	if err := a.requireEnabled(node); err != nil {
		return err
	}
	if list := node.Closest(func(n *dom.Node) bool { return n.Tag == "select" }); list != nil && list != node && node.Box.Height == 0 {
		return a.selectNative(ctx, list, []string{node.Name()})
	}
	handle, spot := widget.Handle(node)
	return a.About(node, a.Tab.ClickAt(ctx, handle.Ref, spot, button))
}

func (a *Action) clickOn(ctx context.Context, node *dom.Node) error {
	return a.pressOn(ctx, node, browser.SingleClick())
}

// click needs no result from a control, which may do anything. What only bears a control's name, or is only styled
// like one, must show that it can be pressed.
func click(button browser.Button) Move {
	return func(ctx context.Context, a *Action) error {
		node, before := a.Node, a.Page
		if a.Leads && (widget.InTree(node) || widget.Openness(node) == dom.True) {
			return open(ctx, a)
		}
		label := node.Closest(func(n *dom.Node) bool { return n.Interactive() || n.Control != nil || n.Head() != nil }) == nil && node.HasText()
		if label && !before.Partial && button == browser.SingleClick() && (a.Subject.Head().Kind.IsPressed() || node.Boxed() || node.Usability() == dom.Mixed) {
			a.Result = func(after Aftermath) error {
				if after.Reached || !before.LooksLike(after.Page) {
					return nil
				}
				return failure.NotYet(result.NotReady, "%s is only a label, and clicking it did nothing", a.Label(node))
			}
		}
		return a.pressOn(ctx, node, button)
	}
}

func hover(ctx context.Context, a *Action) error { return a.Tab.Hover(ctx, Handle(a.Node)) }

func focus(ctx context.Context, a *Action) error { return a.Tab.Focus(ctx, a.Node.Ref, Handle(a.Node)) }

func press(ctx context.Context, a *Action) error {
	if a.Node != nil {
		if err := focus(ctx, a); err != nil {
			return err
		}
	} else if at := slices.IndexFunc(a.Page.Nodes, func(n *dom.Node) bool { return n.Focused }); at >= 0 {
		a.Touched = append(a.Touched, a.Page.Nodes[at])
	}
	return a.Tab.Press(ctx, a.Value)
}

func scrollTo(ctx context.Context, a *Action) error { return a.Tab.ScrollTo(ctx, Handle(a.Node)) }

func scroll(ctx context.Context, a *Action) error {
	if a.Node == nil {
		return a.Tab.Scroll(ctx, dom.Ref{}, a.Value)
	}
	return a.Tab.Scroll(ctx, a.Node.Ref, a.Value)
}
