package act

import (
	"cmp"
	"context"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/target"
	"github.com/plainstep/plainstep/internal/widget"
)

func choose(ctx context.Context, a *Action) error {
	if a.Node == nil {
		return chooseAnywhere(ctx, a)
	}
	if a.Extra != "" {
		if err := a.nameOptionByPlace(); err != nil {
			return err
		}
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

func (a *Action) chooseIn(ctx context.Context, node *dom.Node) error {
	if err := a.requireEnabled(node); err != nil {
		return err
	}
	if dates, isDate := a.datesFor(node); isDate {
		return a.pickDates(ctx, node, dates)
	} else if _, isNumber := widget.Amount(a.Value); isNumber && node.Family == dom.Rating {
		return a.slide(ctx, node)
	}
	free := a.Verb == step.Set && node.Editable && !node.ReadOnly
	if a.Verb == step.Set && !free {
		a.Verb = step.Choose
	}
	switch {
	case node.Tag == "select" && (node.Visible || node.Handle == nil || node.Handle.Tag == "label"):
		return a.selectNative(ctx, node, a.values())
	case node.Tag == "input" && (node.HasAttr("list") || node.Role != "combobox" && node.InputType() != "text" && node.InputType() != "search" && node.Role != "radio"):
		return a.typeInto(ctx, node) // The browser draws the choices itself.
	case node.Family != dom.Dropdown && len(node.Radios()) > 0:
		a.Verb = step.Select
		return a.pickShown(ctx, node)
	case widget.ShowsOptions(node):
		return a.pickShown(ctx, node)
	}
	c := &choice{Action: a, control: node, before: a.Page}
	var paths [][]string
	for _, value := range a.values() {
		path := []string{value}
		if a.Verb == step.SelectPath {
			path = strings.Split(value, step.PathMark)
		}
		paths, c.wanted = append(paths, path), append(c.wanted, path[len(path)-1])
	}
	a.Result = func(after Aftermath) error { return c.result(after) }
	return a.Operate(ctx, func(o *widget.Operator) {
		var picked widget.Picked
		if free {
			picked = o.ChooseOrType(node, a.Value)
		} else {
			picked = o.Choose(node, paths)
		}
		c.picked, c.others = picked.Option, picked.Others
	})
}

// pickShown picks among options that need no opening.
func (a *Action) pickShown(ctx context.Context, control *dom.Node) error {
	var results []Result
	for i, value := range a.values() {
		attempt := func(page *dom.Snapshot) error {
			query := optionQuery(value)
			a.Page, query.Within = page, cmp.Or(page.Successor(control), control)
			found := match.Find(page, query)
			if found.Node == nil {
				return a.noOption(page, control, found)
			}
			return a.pick(ctx, found.Node)
		}
		var err error
		if a.Result = nil; i == 0 {
			err = attempt(a.Page)
		} else if err = a.Wait(ctx, widget.UntilTimeout, attempt); err != nil {
			err = final(err)
		}
		if err != nil {
			return err
		} else if a.Result != nil {
			results = append(results, a.Result)
		}
	}
	a.Result = func(after Aftermath) (err error) {
		for _, result := range results {
			err = cmp.Or(err, result(after))
		}
		return err
	}
	return nil
}

// pick presses an option that stays on the page, and so can show that it is the chosen one.
func (a *Action) pick(ctx context.Context, option *dom.Node) error {
	a.Touched = append(a.Touched, option)
	// A second press would release a toggle button.
	if option.Role == "radio" || option.Role == "checkbox" || option.Role == "switch" || option.Checked == dom.True {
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
