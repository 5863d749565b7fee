package act

import (
	"context"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/widget"
)

// remove takes one choice out of a field. The others must stay.
func remove(ctx context.Context, a *Action) error {
	field, before := a.Node, a.Page
	if err := a.requireEnabled(field); err != nil {
		return err
	}
	if !field.FormControl() && field.Family != dom.Dropdown {
		return a.removeItem(ctx, field)
	}
	isNamed := func(label string) bool { return strings.EqualFold(label, dom.Normalize(a.Value)) }
	a.leaves(field, func(now *dom.Node, after Aftermath) error {
		held := widget.Listed(now)
		if slices.ContainsFunc(held, isNamed) || now.Held() == field.Held() {
			return a.missed(after, before, "%s still holds %s", a.Label(field), a.Quote(a.Value))
		} else if lost := lostChoice(slices.DeleteFunc(widget.Listed(field), isNamed), now); lost != "" {
			return a.missed(after, before, "%s has lost %s too", a.Label(field), a.Quote(lost))
		}
		return nil
	})
	return a.Operate(ctx, func(o *widget.Operator) { o.Remove(field, a.Value) })
}

// removeItem takes a chip or a row out of a list that is no field.
func (a *Action) removeItem(ctx context.Context, list *dom.Node) error {
	before, count := a.Page, len(widget.ItemsNamed(list, a.Value))
	a.leaves(list, func(now *dom.Node, after Aftermath) error {
		if len(widget.ItemsNamed(now, a.Value)) < count {
			return nil
		}
		return a.missed(after, before, "%s still holds %s", a.Label(list), a.Quote(a.Value))
	})
	return a.Operate(ctx, func(o *widget.Operator) { o.RemoveItem(list, a.Value) })
}

// lostChoice returns one of the choices that a field no longer shows, or "".
func lostChoice(choices []string, now *dom.Node) string {
	held := widget.Listed(now)
	if at := slices.IndexFunc(choices, func(choice string) bool { return !slices.Contains(held, choice) }); at >= 0 && !widget.Chosen(now).Partial {
		return choices[at]
	}
	return ""
}

// clearWidget empties a field that does not hold its value as text to be deleted.
func (a *Action) clearWidget(ctx context.Context, field *dom.Node) error {
	if err := a.requireEnabled(field); err != nil {
		return err
	}
	before := a.Page
	a.leaves(field, func(now *dom.Node, after Aftermath) error {
		if now.Held() == "" {
			return nil
		}
		f := a.missed(after, before, "%s was not cleared", a.Label(field))
		f.Actual, f.Notes = now.Held(), slices.Insert(f.Notes, 0, "it holds "+a.Quote(now.Held()))
		return f
	})
	return a.Operate(ctx, func(o *widget.Operator) { o.Clear(field) })
}
