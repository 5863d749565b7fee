package runner

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

// actions holds the function of each verb that is not a check.
func actions() map[step.Verb]func(*current, context.Context) error {
	return map[step.Verb]func(*current, context.Context) error{
		step.Navigate: (*current).navigate, step.Reload: (*current).reload, step.Back: (*current).travel, step.Forward: (*current).travel,
		step.SwitchTab: (*current).switchTab, step.CloseTab: (*current).closeTab,

		step.Click: (*current).click, step.DoubleClick: (*current).click, step.RightClick: (*current).click,
		step.Open: (*current).open, step.Close: (*current).close, step.OpenTab: (*current).openTab,
		step.Hover: (*current).hover, step.Focus: (*current).focus, step.Drag: (*current).drag, step.Press: (*current).press,
		step.ScrollTo: (*current).scrollTo, step.Scroll: (*current).scroll,

		step.Fill: (*current).enter, step.Append: (*current).enter, step.Clear: (*current).enter, step.PickDate: (*current).enter,
		step.Set: (*current).enter, step.Attach: (*current).attach,
		step.Select: (*current).choose, step.Choose: (*current).choose, step.ChooseMany: (*current).choose, step.Pick: (*current).choose,
		step.Check: (*current).toggle, step.Uncheck: (*current).toggle, step.TurnOn: (*current).toggle, step.TurnOff: (*current).toggle,

		step.AcceptDialog: (*current).answerDialog, step.DismissDialog: (*current).answerDialog, step.AnswerPrompt: (*current).answerDialog,
		step.Wait: (*current).pause, step.RememberText: (*current).remember, step.RememberValue: (*current).remember,
		step.RememberURL: (*current).rememberPage, step.RememberTitle: (*current).rememberPage,
		step.Send: (*current).send, step.Mock: (*current).mock, step.Block: (*current).mock, step.Script: (*current).script,
	}
}

func (c *current) clickOn(ctx context.Context, node *dom.Node, button browser.Button) error {
	if disabled(node) {
		return c.about(node, &browser.NotReady{Reason: "is disabled"})
	}
	if list := node.Closest(func(n *dom.Node) bool { return n.Tag == "select" }); list != nil && list != node && node.Box.Height == 0 {
		return c.selectNative(ctx, list, []string{node.Name()})
	}
	return c.about(node, c.tab.Click(ctx, handle(node), button))
}

func (c *current) click(ctx context.Context) error {
	button := browser.SingleClick()
	switch c.Verb {
	case step.DoubleClick:
		button = browser.DoubleClick()
	case step.RightClick:
		button = browser.RightClick()
	default:
	}
	return c.onElement(ctx, func(node *dom.Node) error { return c.clickOn(ctx, node, button) })
}

func (c *current) open(ctx context.Context) error {
	return c.onElement(ctx, func(node *dom.Node) error {
		if expanded(node) == dom.True || expanded(opener(node)) == dom.True {
			c.note("it was open already")
			return nil
		}
		return c.clickOn(ctx, opener(node), browser.SingleClick())
	})
}

// opener returns the control that is a section's title, or else the section. Anything may lie in the middle of its box.
func opener(section *dom.Node) *dom.Node {
	if section.Closest((*dom.Node).Interactive) != nil {
		return section
	}
	title := cmp.Or(section.TitleNode(), section)
	for _, n := range append([]*dom.Node{title}, title.Descendants()...) {
		if n.Shown() && n.Interactive() && n.HasText() && n.PlainText() == title.PlainText() {
			return n
		}
	}
	return section
}

// expanded also knows of the state that sits on the control around a text, or on the one control inside a heading.
func expanded(node *dom.Node) dom.State {
	family := []*dom.Node{node, node.Closest((*dom.Node).Widget)}
	if len(node.Children) == 1 {
		family = append(family, node.Children[0])
	}
	for _, n := range family {
		if n != nil && n.Expanded != dom.NotApplicable {
			return n.Expanded
		}
	}
	return dom.NotApplicable
}

func (c *current) close(ctx context.Context) error {
	var panel *dom.Node
	err := c.onElement(ctx, func(node *dom.Node) error {
		if expanded(node) == dom.False {
			c.note("it was closed already")
			return nil
		}
		if expanded(node) == dom.True || node.Widget() && node.Role != "menu" && !node.IsDialog() {
			return c.clickOn(ctx, node, browser.SingleClick())
		}
		closer := match.Find(c.page, match.Query{Description: "the close button", Purpose: match.Click, Within: node}).Node
		switch {
		case closer != nil:
			panel = node
			return c.clickOn(ctx, closer, browser.SingleClick())
		case node.IsDialog() || node.Role == "menu":
			panel = node
			return c.tab.Press(ctx, "Escape")
		}
		return c.clickOn(ctx, node, browser.SingleClick())
	})
	if err != nil || panel == nil {
		return err
	}
	return c.confirm(ctx, func(page *dom.Snapshot) error {
		if still := page.Find(panel.Ref); still != nil && still.Visible && !still.Behind {
			return notYet(result.Mismatch, "%s is still open", c.label(panel))
		}
		return nil
	})
}

func (c *current) openTab(ctx context.Context) error {
	return c.onElement(ctx, func(tabs *dom.Node) error {
		query := match.Query{Description: step.Quote(c.Value), Purpose: match.Click, Within: tabs, Expand: c.expandQuietly}
		found := match.Find(c.page, query)
		if found.Node == nil {
			return c.refusal(c.page, query.Description, match.Click, found)
		}
		return c.clickOn(ctx, found.Node, browser.SingleClick())
	})
}

func (c *current) hover(ctx context.Context) error {
	return c.onElement(ctx, func(node *dom.Node) error { return c.tab.Hover(ctx, handle(node)) })
}

func (c *current) focus(ctx context.Context) error {
	return c.onElement(ctx, func(node *dom.Node) error { return c.tab.Focus(ctx, node.Ref, handle(node)) })
}

func (c *current) drag(ctx context.Context) error {
	return c.onElement(ctx, func(node *dom.Node) error {
		found, err := c.findOnto(ctx)
		if err != nil {
			return err
		}
		if c.onto = found.Node; c.onto == nil {
			return c.refusal(c.page, c.Onto, match.Read, found)
		}
		return c.tab.Drag(ctx, handle(node), handle(c.onto))
	})
}

func (c *current) press(ctx context.Context) error {
	if c.Target == "" {
		return c.onPage(ctx, waiting{}, func(now moment) error {
			if i := slices.IndexFunc(now.page.Nodes, func(n *dom.Node) bool { return n.Focused }); i >= 0 {
				c.action.node = now.page.Nodes[i]
			}
			return c.tab.Press(ctx, c.Value)
		})
	}
	return c.onElement(ctx, func(node *dom.Node) error {
		if err := c.tab.Focus(ctx, node.Ref, handle(node)); err != nil {
			return err
		}
		return c.tab.Press(ctx, c.Value)
	})
}

func (c *current) scrollTo(ctx context.Context) error {
	return c.onElement(ctx, func(node *dom.Node) error { return c.tab.ScrollTo(ctx, handle(node)) })
}

func (c *current) scroll(ctx context.Context) error {
	if c.Target == "" {
		return c.onPage(ctx, waiting{}, func(moment) error { return c.tab.Scroll(ctx, dom.Ref{}, c.Value) })
	}
	return c.onElement(ctx, func(node *dom.Node) error { return c.tab.Scroll(ctx, node.Ref, c.Value) })
}

func (c *current) pause(ctx context.Context) error {
	if c.Duration == 0 {
		return c.wait(ctx, waiting{rest: true}, func(moment) error { return nil })
	}
	c.context.HoldDialogs(c.expectsDialog())
	select {
	case <-time.After(c.Duration):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
