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
	if err := d.arrive(ctx); err != nil {
		return err
	}
	form, err := d.form(ctx)
	if err != nil {
		return err
	}
	// If nothing were required, the app would save a record that the test could not tell from others.
	at := slices.IndexFunc(form.Fields, func(n *dom.Node) bool { return n.Required && n.Value == "" && n.Editable })
	if at < 0 || form.Submit == nil || form.Kind == appmap.Sensitive {
		return errors.New("the form marks no empty field as required")
	}
	pristine := d.Page
	expect := func(n *dom.Node, state string) error {
		wording, err := d.wording(n, match.ReadField)
		if err != nil {
			return err
		}
		return d.pass(ctx, "Expect "+wording+" to be "+state)
	}
	if form.Submit.Disabled {
		return expect(form.Submit, "disabled")
	}
	if err := d.click(ctx, form.Submit); err != nil {
		return err
	}
	again := sameForm(d.Page, *form)
	if again == nil {
		return errors.New("the empty form drew no complaint")
	}
	for _, line := range slices.Backward(complaintsOf(*again, pristine).shown) {
		if appmap.Steady(line) && !pristine.Text().Contains(line) {
			return d.pass(ctx, d.shown(line))
		}
	}
	// The browser's own message is not part of the page, but it moves the focus.
	if missing := d.Page.Successor(form.Fields[at]); missing != nil && missing.Focused && missing.Invalid {
		return expect(missing, "focused")
	}
	return errors.New("the empty form drew no complaint")
}
