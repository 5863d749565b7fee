package act

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/target"
)

func choose(ctx context.Context, a *Action) error {
	if a.Node == nil {
		return chooseAnywhere(ctx, a)
	}
	return a.chooseIn(ctx, a.Node)
}

func (a *Action) values() []string {
	if a.Verb != step.ChooseMany {
		return []string{a.Value}
	}
	values := strings.Split(a.Value, ",")
	for i := range values {
		values[i] = strings.TrimSpace(values[i])
	}
	return values
}

func optionQuery(value string) match.Query {
	return match.Query{Target: target.Named(value), Purpose: match.Option}
}

// chooseAnywhere finds the one control that offers the option.
func chooseAnywhere(ctx context.Context, a *Action) error {
	var offers []*dom.Node
	for _, n := range a.Page.Nodes {
		if n.Tag == "select" && n.Shown() && !n.Behind && optionAt(n, a.Value) >= 0 {
			offers = append(offers, n)
		}
	}
	query := optionQuery(a.Value)
	query.Filter = func(n *dom.Node) bool {
		inSelect := n.Closest(func(outer *dom.Node) bool { return outer.Tag == "select" }) != nil
		return !inSelect && (len(offers) == 0 || n.Role == "radio" || n.Role == "option")
	}
	found := match.Find(a.Page, query)
	if offers = append(offers, found.Nodes()...); len(offers) != 1 {
		return a.Refusal(a.Page, query, match.Result{Tied: offers, Nearest: found.Nearest})
	}
	node := offers[0]
	if node.Tag == "select" {
		a.Node = node
		return a.chooseIn(ctx, node)
	}
	if node.Role == "radio" {
		a.Node = node.Parent.Closest(func(n *dom.Node) bool { return n.ControlType() == "radio group" })
	}
	return a.pick(ctx, node)
}

// chooseIn makes the first move in a control.
func (a *Action) chooseIn(ctx context.Context, node *dom.Node) error {
	if err := a.requireEnabled(node); err != nil {
		return err
	}
	if node.Tag == "select" && (node.Visible || node.Handle == nil || node.Handle.Tag == "label") {
		return a.selectNative(ctx, node, a.values())
	}
	if node.Tag == "input" && (node.HasAttr("list") || node.Role != "combobox" && node.InputType() != "text" && node.InputType() != "search" && node.Role != "radio") {
		return a.typeInto(ctx, node) // The browser draws the choices itself.
	}
	list := &dropdown{choice: choice{Action: a, control: node, before: a.Page}, left: a.values()}
	if len(node.Radios()) > 0 || node.ShowsOptions() {
		if len(node.Radios()) > 0 {
			a.Verb = step.Select
		}
		return a.pickShown(ctx, node, a.values())
	}
	if a.Next = list.pickNext; node.Expanded == dom.True {
		return nil
	}
	list.closed = a.Page
	return a.clickOn(ctx, node)
}

// pickShown picks among options that need no opening.
func (a *Action) pickShown(ctx context.Context, control *dom.Node, values []string) error {
	query := optionQuery(values[0])
	query.Within = cmp.Or(a.Page.Successor(control), control)
	found := match.Find(a.Page, query)
	if found.Node == nil {
		return a.noOption(a.Page, control, found)
	}
	if len(values) > 1 {
		a.Next = func(ctx context.Context, a *Action) error { return a.pickShown(ctx, control, values[1:]) }
	}
	earlier := a.Result
	if err := a.pick(ctx, found.Node); err != nil || earlier == nil {
		if err != nil {
			a.Result = earlier
		}
		return err
	}
	latest := a.Result
	a.Result = func(after Aftermath) error { return cmp.Or(earlier(after), latest(after)) }
	return nil
}

// pick presses an option that stays on the page, and so can show that it is the chosen one.
func (a *Action) pick(ctx context.Context, option *dom.Node) error {
	a.Touched = append(a.Touched, option)
	if option.Role == "radio" || option.Role == "checkbox" {
		return a.flip(ctx, option, true)
	}
	before := a.Page
	a.Result = func(after Aftermath) error {
		now := after.Page.Successor(option)
		if now == nil || !now.Shown() || now.Selectedness() == dom.True || now.Selectedness() == dom.NotApplicable && after.changed(before) {
			return nil
		}
		return a.missed(after, before, "%s was clicked, but is not the chosen one", a.Label(option))
	}
	return a.clickOn(ctx, option)
}

// dropdown is a list that has been opened, and the options that are still to be picked in it.
type dropdown struct {
	choice
	// closed is the page before it was opened, or nil. An option is something that was not showing then, wherever the page has put it.
	closed *dom.Snapshot
	left   []string
	// searched says that the next option has been typed, and mayHaveClosed that one has just been picked.
	searched, mayHaveClosed bool
}

func (d *dropdown) offers(n *dom.Node) bool {
	if d.closed != nil {
		return !n.Editable && n.NewSince(d.closed)
	}
	control := n.Page().Find(d.control.Ref)
	return n != control && (n.Closest((*dom.Node).IsOption) != nil || control.Contains(n) && !control.Editable)
}

func (d *dropdown) pickNext(ctx context.Context, a *Action) error {
	query := optionQuery(d.left[0])
	query.Filter = d.offers
	found := match.Find(a.Page, query)
	if listed := slices.DeleteFunc(slices.Clone(found.Tied), func(n *dom.Node) bool { return n.Closest((*dom.Node).IsOption) == nil }); len(listed) == 1 {
		found.Node = listed[0]
	}
	if found.Node != nil {
		return d.pickFound(ctx, found.Node)
	}
	var err error
	focus := slices.IndexFunc(a.Page.Nodes, func(n *dom.Node) bool { return n.Focused && n.Editable && !n.ReadOnly })
	switch {
	case len(found.Tied) > 0:
	case d.mayHaveClosed:
		d.mayHaveClosed, err = false, a.clickOn(ctx, d.control)
	case !d.searched && focus >= 0 && d.searchesWith(a.Page.Nodes[focus]):
		d.searched = true
		_, err = a.Tab.Type(ctx, a.Page.Nodes[focus].Ref, a.Page.Nodes[focus].Ref, d.left[0], false)
	}
	return cmp.Or[error](err, a.noOption(a.Page, d.control, found))
}

func (d *dropdown) pickFound(ctx context.Context, option *dom.Node) error {
	if err := d.clickOn(ctx, option); err != nil {
		return err
	}
	d.wanted, d.picked = append(d.wanted, d.left[0]), option
	for _, n := range d.Page.Nodes {
		if text := n.OwnText(); text != "" && n.Visible && d.offers(n) && !option.Contains(n) && !n.Contains(option) {
			d.others = append(d.others, text)
		}
	}
	if d.left, d.searched, d.mayHaveClosed = d.left[1:], false, true; len(d.left) > 0 {
		d.Next = d.pickNext
	}
	d.Result = d.result
	return nil
}

// searchesWith reports whether a field that has the focus belongs to the dropdown, and so narrows its options.
func (d *dropdown) searchesWith(field *dom.Node) bool {
	own := field.Closest(func(n *dom.Node) bool { return n.Ref == d.control.Ref || n.Ref == Handle(d.control) }) != nil
	return own || d.closed != nil && field.NewSince(d.closed)
}
