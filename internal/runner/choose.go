package runner

import (
	"context"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

const maxListedOptions = 12

func (c *current) choose(ctx context.Context) error {
	if c.Target != "" {
		return c.inTwoMoves(ctx, func(node *dom.Node) (sequel, error) { return c.chooseIn(ctx, node) })
	}
	var rest sequel
	err := c.onPage(ctx, waiting{}, func(now moment) (err error) {
		rest, err = c.chooseAnywhere(ctx, now.page)
		return err
	})
	if err != nil || rest == nil {
		return err
	}
	return rest(ctx)
}

func (c *current) values() []string {
	if c.Verb != step.ChooseMany {
		return []string{c.Value}
	}
	values := strings.Split(c.Value, ",")
	for i := range values {
		values[i] = strings.TrimSpace(values[i])
	}
	return values
}

func (c *current) optionQuery(value string) match.Query {
	return match.Query{Description: step.Quote(value), Purpose: match.Option, Expand: c.expandQuietly}
}

// chooseAnywhere finds the one control that offers the option.
func (c *current) chooseAnywhere(ctx context.Context, page *dom.Snapshot) (sequel, error) {
	c.page = page
	var offers []*dom.Node
	for _, n := range page.Nodes {
		if n.Tag == "select" && n.Shown() && !n.Behind && optionAt(n, c.Value) >= 0 {
			offers = append(offers, n)
		}
	}
	query := c.optionQuery(c.Value)
	query.Filter = func(n *dom.Node) bool {
		inSelect := n.Closest(func(outer *dom.Node) bool { return outer.Tag == "select" }) != nil
		return !inSelect && (len(offers) == 0 || n.Role == "radio" || n.Role == "option")
	}
	found := match.Find(page, query)
	if offers = append(offers, found.Tied...); found.Node != nil {
		offers = append(offers, found.Node)
	}
	if len(offers) != 1 {
		return nil, c.refusal(page, query.Description, match.Option, match.Result{Tied: offers, Nearest: found.Nearest})
	}
	node := offers[0]
	c.touch(node)
	if node.Tag == "select" {
		c.node = node
		return c.chooseIn(ctx, node)
	}
	if node.Role == "radio" {
		c.node = node.Parent.Closest(func(n *dom.Node) bool { return n.ControlType() == "radio group" })
	}
	return c.pick(ctx, node)
}

// chooseIn makes the first move in a control, and returns what remains to be done once the page has reacted.
func (c *current) chooseIn(ctx context.Context, node *dom.Node) (sequel, error) {
	if disabled(node) {
		return nil, &browser.NotReady{Reason: "is disabled"}
	}
	if node.Tag == "select" && (node.Visible || node.Handle == nil || node.Handle.Tag == "label") {
		return nil, c.selectNative(ctx, node, c.values())
	}
	if node.Tag == "input" && (node.HasAttr("list") || node.Role != "combobox" && node.InputType() != "text" && node.InputType() != "search" && node.Role != "radio") {
		return nil, c.typeInto(ctx, node) // The browser draws the choices itself.
	}
	query := c.optionQuery(c.values()[0])
	query.Within = node
	if len(node.Radios()) > 0 || showsOptions(node) {
		if len(node.Radios()) > 0 {
			c.Verb = step.Select
		}
		found := match.Find(c.page, query)
		if found.Node == nil {
			return nil, c.noOption(c.page, node, found)
		}
		rest, err := c.pick(ctx, found.Node)
		if len(c.values()) > 1 {
			rest = func(ctx context.Context) error { return c.pickFromList(ctx, node, nil, c.values()[1:]) }
		}
		return rest, err
	}
	closed := c.page
	rest := func(ctx context.Context) error { return c.pickFromList(ctx, node, closed, c.values()) }
	if node.Expanded == dom.True {
		closed = nil
		return rest, nil
	}
	return rest, c.clickOn(ctx, node, browser.SingleClick())
}

// showsOptions recognises a list box, or a row of buttons, whose choices need no opening.
func showsOptions(node *dom.Node) bool {
	if node.Role == "combobox" || node.Role == "button" || node.Editable || node.StandsFor != nil {
		return false
	}
	choices := 0
	for _, n := range node.Descendants() {
		if n.Visible && (n.Role == "option" || n.Role == "tab" || n.Role == "checkbox" || n.Role == "button" && n.HasText() && n.Expanded == dom.NotApplicable) {
			choices++
		}
	}
	return choices > 1 || node.Role == "listbox" && choices > 0
}

func (c *current) pick(ctx context.Context, option *dom.Node) (sequel, error) {
	c.touch(option)
	if option.Role == "radio" || option.Role == "checkbox" {
		return c.flip(ctx, option, true)
	}
	return nil, c.clickOn(ctx, option, browser.SingleClick())
}

// pickFromList picks options in a list that has been opened. closed is the page before that: an option is something
// that was not showing then, wherever the page has put it.
func (c *current) pickFromList(ctx context.Context, control *dom.Node, closed *dom.Snapshot, values []string) error {
	for i, value := range values {
		typed, reopened := false, i == 0
		query := c.optionQuery(value)
		query.Filter = func(n *dom.Node) bool {
			if closed == nil {
				return n != control && n.Closest(isOption) != nil || control.Contains(n) && !control.Editable && n != control
			}
			was := closed.Find(n.Ref)
			return !n.Editable && (was == nil || !was.Shown())
		}
		err := c.wait(ctx, waiting{rest: true}, func(now moment) error {
			found := match.Find(now.page, query)
			if listed := slices.DeleteFunc(slices.Clone(found.Tied), func(n *dom.Node) bool { return n.Closest(isOption) == nil }); len(listed) == 1 {
				found.Node = listed[0]
			}
			if found.Node != nil {
				return c.clickOn(ctx, found.Node, browser.SingleClick())
			}
			var err error
			focus := slices.IndexFunc(now.page.Nodes, func(n *dom.Node) bool { return n.Focused && n.Editable && !n.ReadOnly })
			switch {
			case len(found.Tied) > 0:
			case !reopened:
				reopened, err = true, c.clickOn(ctx, control, browser.SingleClick())
			case !typed && focus >= 0 && searches(now.page.Nodes[focus], control, closed):
				typed = true
				_, err = c.tab.Type(ctx, now.page.Nodes[focus].Ref, now.page.Nodes[focus].Ref, value, false)
			}
			if err != nil {
				return err
			}
			return c.noOption(now.page, control, found)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func isOption(n *dom.Node) bool { return n.Role == "option" || strings.HasPrefix(n.Role, "menuitem") }

// searches reports whether a field that has the focus belongs to the dropdown, and so narrows its options.
func searches(field, control *dom.Node, closed *dom.Snapshot) bool {
	if field.Ref == control.Ref || field.Closest(func(n *dom.Node) bool { return n.Ref == control.Ref || n.Ref == handle(control) }) != nil {
		return true
	}
	return closed != nil && (closed.Find(field.Ref) == nil || !closed.Find(field.Ref).Shown())
}

func (c *current) noOption(page *dom.Snapshot, control *dom.Node, found match.Result) *failure {
	if len(found.Tied) > 1 {
		return notYet(result.Ambiguous, "%s has %d options named %s", c.label(control), len(found.Tied), c.quote(c.Value))
	}
	f := notYet(result.NotFound, "%s has no option %s", c.label(control), c.quote(c.Value))
	f.elaborate = func(f *failure) {
		for _, option := range optionNames(page, control) {
			f.nearest = append(f.nearest, c.quote(option))
		}
		if len(f.nearest) > 0 {
			f.notes = append(f.notes, "it offers: "+strings.Join(f.nearest, ", "))
		}
	}
	return f
}

// optionNames lists the first choices of a control, or else of the list that is open.
func optionNames(page *dom.Snapshot, control *dom.Node) (names []string) {
	for _, option := range control.Options {
		if option.Label != "" && option.Value != "" && !option.Disabled {
			names = append(names, option.Label)
		}
	}
	for _, radio := range control.Radios() {
		names = append(names, radio.Name())
	}
	if len(names) == 0 && page != nil {
		for _, n := range page.Nodes {
			if isOption(n) && n.Visible {
				names = append(names, n.Name())
			}
		}
	}
	return names[:min(len(names), maxListedOptions)]
}

// optionAt finds an option of a native select by its label, or failing that by its value. It takes no part of a label.
func optionAt(list *dom.Node, value string) int {
	want := dom.Normalize(value)
	for _, fits := range []func(dom.Option) bool{
		func(o dom.Option) bool { return dom.Normalize(o.Label) == want },
		func(o dom.Option) bool {
			return strings.EqualFold(strings.Trim(dom.Normalize(o.Label), " -–—.…"), want)
		},
		func(o dom.Option) bool { return o.Value == value && strings.Trim(value, "0123456789") != "" },
	} {
		if i := slices.IndexFunc(list.Options, fits); i >= 0 {
			return i
		}
	}
	return -1
}

func (c *current) selectNative(ctx context.Context, list *dom.Node, values []string) error {
	if optionAt(list, c.Value) >= 0 {
		values = []string{c.Value} // A label may have a comma of its own.
	}
	if len(values) > 1 && !list.HasAttr("multiple") {
		return badStep("%s takes only one option", c.label(list))
	}
	var positions []int
	var labels []string
	for _, value := range values {
		i := optionAt(list, value)
		if i < 0 {
			return c.noOption(nil, list, match.Result{})
		}
		if list.Options[i].Disabled {
			return notYet(result.NotReady, "option %s of %s is disabled", c.quote(value), c.label(list))
		}
		positions, labels = append(positions, i), append(labels, list.Options[i].RawLabel)
	}
	if c.Verb == step.Select {
		c.Verb = step.Choose
	}
	return c.about(list, c.tab.SelectOptions(ctx, list.Ref, handle(list), positions, labels))
}
