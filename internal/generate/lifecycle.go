package generate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
)

// ownRecord is the record that a draft has made. Its names hold the draft's unique word, and nothing else is touched.
type ownRecord struct {
	name, newName string
	// typed holds what its other fields were given.
	typed map[string]string
}

// lifecycle creates a record, edits it and deletes it, as far as the app lets it. Each write is read back from a
// freshly loaded page, where no message about it is left.
func (d *draft) lifecycle(ctx context.Context) error {
	own := &ownRecord{}
	create := func(separator string, how thoroughness) func() error {
		return func() error {
			own.name, own.newName = "Sample"+separator+d.Unique(), "Edited"+separator+d.Unique()
			if separator == "" {
				own.name, own.newName = strings.ToLower(own.name), strings.ToLower(own.newName)
			}
			return d.create(ctx, own, how)
		}
	}
	if err := d.firstOf(ctx, d.flow.Route, create(" ", someFields), create("", requiredFields), create("", allFields)); err != nil {
		return err
	}
	// With no list to look in, a check that the record is gone could not fail.
	edited, deleted := d.edit(ctx, own) == nil, !d.homeless && d.delete(ctx, own) == nil
	switch rest := strings.TrimPrefix(d.flow.Name, wholeLife); {
	case edited && deleted:
	case edited:
		d.name = "Create and edit " + rest
	case deleted:
		d.name = "Create and delete " + rest
	default:
		d.name = "Create " + rest
	}
	return ctx.Err()
}

func (d *draft) create(ctx context.Context, own *ownRecord, how thoroughness) error {
	form, err := d.emptyForm(ctx)
	if err != nil {
		return err
	}
	if own.typed, err = d.fillForm(ctx, form, own.name, how); err != nil {
		return err
	}
	formAt := d.Page.URL
	if err := d.send(ctx, form.Primary()); err != nil {
		return err
	}
	if blocked := d.Blocked(); len(blocked) > 0 {
		return fmt.Errorf("it would send %s", blocked[0])
	}
	if refused := d.again(form.Primary()); refused != nil && refused.Value == own.name && !d.shows(own.name) && d.Page.URL == formAt && d.complains() {
		return errors.New("the form refused what was typed")
	}
	return d.readBack(ctx, own.name, formAt)
}

// complains reports whether the page marks a field as wrong, or shows a message that says so.
func (d *draft) complains() bool {
	return slices.ContainsFunc(d.Page.Nodes, func(n *dom.Node) bool {
		message := n.Role == "alert" || n.HasClassWord("error", "errors", "errorlist", "invalid", "danger")
		return n.Visible && (n.Attr("aria-invalid") == "true" || n.Invalid && n.Focused || message && n.HasText() && !n.Widget())
	})
}

// readBack looks for the page on which the new record can be seen after a fresh load, and makes that the way home.
func (d *draft) readBack(ctx context.Context, name, formAt string) error {
	landing, onOwnPage := d.Page.URL, d.Page.URL != formAt && d.isAbout(name)
	homes := [][]string{d.flow.Route}
	for _, address := range []string{landing, appmap.Parent(formAt), appmap.Parent(landing)} {
		route := []string{d.GoTo(address)}
		known := slices.ContainsFunc(homes, func(home []string) bool { return slices.Equal(home, route) })
		if address != "" && appmap.Lasting(address) && !appmap.MadeByATest(address) && !known {
			homes = append(homes, route)
		}
	}
	kept := len(d.steps)
	for _, home := range homes {
		// A search comes first, since a list that grows will one day push the record onto its second page.
		for _, searches := range []bool{true, false} {
			d.steps, d.home = d.steps[:kept], home
			if d.reload(ctx) == nil && d.find(ctx, name, searches) == nil {
				return d.expectShown(ctx, name)
			}
		}
	}
	// No list has it, but the page that the form led to is its own.
	d.steps, d.home, d.homeless = d.steps[:kept], []string{d.GoTo(landing)}, true
	if onOwnPage && d.Follow(ctx, d.home) == nil && d.reload(ctx) == nil {
		return d.expectOwn(ctx, name)
	}
	d.homeless = false
	return errors.New("the new record was not to be found after a reload")
}

// expectOwn checks for the record's name, which its own page may show only in a field.
func (d *draft) expectOwn(ctx context.Context, name string) error {
	if field := d.fieldWith(name); field != nil && d.labelOf(name) == nil {
		return d.use(ctx, "Expect %s to have value "+literal(d.quote(name)), field, match.ReadField)
	} else if d.labelOf(name) == nil {
		return errors.New("the change was not there after a reload")
	}
	return d.expectShown(ctx, name)
}

// reload loads the record's list afresh, or its own page if it is in no list.
func (d *draft) reload(ctx context.Context) error {
	if d.homeless {
		return d.do(ctx, "Reload the page")
	}
	before := d.Page
	if err := d.do(ctx, d.home[0]); err != nil {
		return err
	}
	// An address that differs only in its fragment loads nothing.
	if before.Root.Ref == d.Page.Root.Ref {
		if err := d.do(ctx, "Reload the page"); err != nil {
			return err
		}
	}
	return d.do(ctx, d.home[1:]...)
}

// find brings the record into view. A search becomes part of the way home.
func (d *draft) find(ctx context.Context, name string, searches bool) error {
	if searches {
		kept := len(d.steps)
		if field := appmap.SearchField(d.Page); field == nil || appmap.Aside(field) {
			return errNoWay
		}
		if err := d.searchFor(ctx, d.Unique()); err != nil {
			return err
		}
		d.home = slices.Concat(d.home, d.steps[kept:])
	}
	if d.labelOf(name) == nil {
		return errNoWay
	}
	return nil
}

func (d *draft) edit(ctx context.Context, own *ownRecord) error {
	by := func(reach func() error) func() error {
		return func() error {
			if err := reach(); err != nil {
				return err
			}
			return d.rename(ctx, own)
		}
	}
	return d.firstOf(ctx, d.home,
		by(func() error { return d.openForm(ctx, own.name) }),
		by(func() error { return d.inRow(ctx, own.name, appmap.Editing) }),
		by(func() error { return d.do(ctx, "Double-click "+d.quote(own.name)) }))
}

func (d *draft) rename(ctx context.Context, own *ownRecord) error {
	field := d.fieldWith(own.name)
	if field == nil {
		return errNoWay
	}
	for _, other := range appmap.Front(d.Page).Descendants() {
		if value := own.typed[other.Name()]; value != "" && other.Editable && other.Shown() && other.Value == value {
			// It is only a further check, which the test can do without.
			_ = d.use(ctx, "Expect %s to have value "+literal(d.quote(value)), other, match.ReadField)
		}
	}
	if field = d.again(field); field == nil {
		return errNoWay
	}
	if err := d.fill(ctx, field, own.newName); err != nil {
		return err
	}
	if err := d.send(ctx, field); err != nil {
		return err
	}
	if err := d.reload(ctx); err != nil {
		return err
	}
	if err := d.expectOwn(ctx, own.newName); err != nil {
		return err
	}
	own.name = own.newName
	return nil
}
