package generate

import (
	"context"
	"errors"
	"slices"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
)

// validation sends a form without what it requires.
func (d *draft) validation(ctx context.Context) error {
	form, err := d.emptyForm(ctx)
	if err != nil {
		return err
	}
	// If nothing were required, the app would save a record that the test could not tell from others.
	at := slices.IndexFunc(form.Fields, func(n *dom.Node) bool { return n.Required && n.Value == "" && n.Editable })
	if at < 0 || form.Submit == nil {
		return errors.New("the form marks no empty field as required")
	}
	if form.Submit.Disabled {
		return d.use(ctx, "Expect %s to be disabled", form.Submit, match.ReadField)
	}
	before := d.Page
	if err := d.click(ctx, form.Submit); err != nil {
		return err
	}
	complaints := slices.DeleteFunc(d.appeared(before), func(line string) bool { return !appmap.Complaining.In(line) })
	for _, line := range complaints[:min(len(complaints), 2)] {
		if err := d.expectShown(ctx, line); err != nil {
			return err
		}
	}
	missing := d.again(form.Fields[at])
	switch {
	case len(complaints) > 0:
		return nil
	case missing != nil && missing.Focused && missing.Invalid:
		// The browser's own message is not part of the page, but it moves the focus.
		return d.use(ctx, "Expect %s to be focused", missing, match.ReadField)
	}
	return errors.New("the empty form drew no complaint")
}
