package act

import (
	"context"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/target"
	"github.com/plainstep/plainstep/internal/widget"
)

func open(ctx context.Context, a *Action) error {
	node, before := a.Node, a.Page
	if widget.Openness(node) == dom.True || node.Role == "tab" && node.Selectedness() == dom.True {
		a.note("it was open already")
		return nil
	}
	// The browser draws the list of a native select outside the page.
	if node.Tag != "select" {
		a.Result = func(after Aftermath) error {
			if hasOpened(node, before, after) {
				return nil
			}
			return a.missed(after, before, "%s was clicked, but did not open", a.Label(node))
		}
	}
	return a.fold(ctx, node, true)
}

// fold presses a toggle, or works a node of a tree until the action's result shows.
func (a *Action) fold(ctx context.Context, node *dom.Node, open bool) error {
	if !widget.InTree(node) {
		return a.clickOn(ctx, node.Opener())
	}
	return a.Operate(ctx, func(o *widget.Operator) {
		o.Fold(node, open, func(page *dom.Snapshot) bool { return a.Result(Aftermath{Page: page}) == nil })
	})
}

func hasOpened(was *dom.Node, before *dom.Snapshot, after Aftermath) bool {
	now := after.Page.Successor(was)
	if now == nil || !after.Page.SameDocument(before) {
		return !after.brokeDown(before)
	}
	revealed := after.Page.ShowsMoreThan(before, now.Opener()) && after.complaint(before) == ""
	switch {
	case widget.Openness(now) == dom.True:
		return revealed || now.Role == "combobox" || now.Panel() != nil || now.Tag == "summary" || now.Tag == "details" || after.Page.ShowsMoreThan(before, now.Opener())
	case widget.Openness(now) == dom.False:
		return revealed && !now.Opener().HasAttr("aria-controls") // Some toggles never update what they state.
	}
	return revealed || after.Reached && after.complaint(before) == "" || now.Selectedness() == dom.True && was.Selectedness() != dom.True
}

func closeIt(ctx context.Context, a *Action) error {
	node, before := a.Node, a.Page
	state := widget.Openness(node)
	isPanel := node.IsDialog() || node.Role == "menu" || node.Role == "listbox"
	if state == dom.False {
		a.note("it was closed already")
		return nil
	}
	toggles := node.Expandedness() == dom.True && !isPanel || (node.Widget() || widget.InTree(node)) && !isPanel
	closer := match.Find(a.Page, match.Query{Target: target.Plain("the close button"), Purpose: match.Click, Within: node}).Node
	leaves := !toggles && (closer != nil || isPanel)
	a.Result = func(after Aftermath) error {
		now := after.Page.Successor(node)
		if now == nil || !now.Shown() || leaves && (now.Behind || !now.HasText() && node.HasText()) ||
			!leaves && (before.ShowsMoreThan(after.Page, node.Opener()) || widget.Openness(now) == dom.False && (now.Opener().HasAttr("aria-controls") || now.FormControl() || now.Tag == "summary")) {
			return nil
		}
		return a.missed(after, before, "%s is still open", a.Label(node))
	}
	switch {
	case !leaves:
		return a.fold(ctx, node, false)
	case closer != nil:
		return a.clickOn(ctx, closer)
	}
	return a.Tab.Press(ctx, "Escape")
}

func openTab(ctx context.Context, a *Action) error {
	query, before := match.Query{Target: target.Named(a.Value), Purpose: match.Click, Within: a.Node}, a.Page
	found := match.Find(a.Page, query)
	tab := found.Node
	if tab == nil && found.Tied == nil {
		query.Within = nil
		if err := a.Operate(ctx, func(o *widget.Operator) {
			o.SeekTab(func(page *dom.Snapshot) bool {
				tab = match.Find(page, query).Node
				return tab != nil
			})
		}); err != nil {
			return err
		}
	}
	if tab == nil {
		return a.Refusal(before, query, found)
	}
	a.Result = func(after Aftermath) error {
		now := after.Page.Successor(tab)
		if now == nil || now.Selectedness() == dom.True || now.Selectedness() == dom.NotApplicable && after.changed(before) {
			return nil
		}
		return a.missed(after, before, "%s was clicked, but did not open", a.Label(tab))
	}
	return a.clickOn(ctx, tab)
}
