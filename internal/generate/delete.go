package generate

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
)

func (d *draft) delete(ctx context.Context, own *ownRecord) error {
	name := own.name
	by := func(reach func() error) func() error {
		return func() error {
			if err := reach(); err != nil {
				return err
			}
			if err := d.confirm(ctx, name); err != nil {
				return err
			}
			return d.expectDeleted(ctx, name)
		}
	}
	onOwnPage := func(reach func(context.Context, string) error) func() error {
		return by(func() error {
			if err := reach(ctx, name); err != nil {
				return err
			}
			return d.deleteHere(ctx, name)
		})
	}
	return d.firstOf(ctx, d.home,
		by(func() error { return d.inRow(ctx, name, appmap.Deleting) }),
		onOwnPage(d.open),
		by(func() error { return d.deleteSelected(ctx, name) }),
		onOwnPage(d.openForm),
		onOwnPage(func(ctx context.Context, name string) error { return d.inRow(ctx, name, appmap.Editing) }))
}

// deleteHere uses the Delete of the record's own page or form, which may be in a menu.
func (d *draft) deleteHere(ctx context.Context, name string) error {
	if !d.isAbout(name) {
		return errNoWay
	}
	if button := d.ownControl(name, appmap.Deleting); button != nil {
		return d.click(ctx, button)
	}
	menu := d.ownControl(name, appmap.More)
	if menu == nil {
		return errNoWay
	}
	before := d.Page
	if err := d.click(ctx, menu); err != nil {
		return err
	}
	return d.clickNew(ctx, before, name, appmap.Deleting)
}

// deleteSelected ticks the record's row, and uses what deletes the selection.
func (d *draft) deleteSelected(ctx context.Context, name string) error {
	row, before := d.rowOf(name), d.Page
	if row == nil || !row.IsDataRow() {
		return errNoWay
	}
	boxes := slices.DeleteFunc(slices.Clone(row.Descendants()), func(n *dom.Node) bool { return n.Role != "checkbox" || !n.Shown() })
	othersTicked := slices.ContainsFunc(row.Parent.Descendants(), func(n *dom.Node) bool { return n.Role == "checkbox" && n.Checked == dom.True })
	if len(boxes) == 0 || othersTicked {
		return errNoWay
	}
	if err := d.useInRow(ctx, "Check", boxes[0], name, match.Toggle); err != nil {
		return err
	}
	if err := d.clickNew(ctx, before, name, appmap.Deleting); !errors.Is(err, errNoWay) {
		return err
	}
	for _, list := range d.Page.Nodes {
		at := slices.IndexFunc(list.Options, func(o dom.Option) bool { return appmap.Deleting.In(o.Label) && !appmap.Everything.In(o.Label) })
		form := list.Closest(func(n *dom.Node) bool { return n.Tag == "form" })
		if at < 0 || form == nil || !list.Shown() {
			continue
		}
		if err := d.use(ctx, "Choose "+literal(d.quote(list.Options[at].Label))+" in %s", list, match.Choose); err != nil {
			return err
		}
		if button := control(cmp.Or(d.again(form), form), appmap.Applying, nil); button != nil {
			return d.click(ctx, button)
		}
	}
	return errNoWay
}

// confirm answers the question that an action has raised, if it has: in a native dialog, a modal or a page of its own.
// A question may want the record's name typed.
func (d *draft) confirm(ctx context.Context, name string) error {
	if d.Asks() {
		return d.do(ctx, "Accept the dialog")
	}
	before, front := d.previous, appmap.Front(d.Page)
	asks := slices.ContainsFunc(front.Text().Lines(), func(line string) bool { return appmap.Asking.In(line) })
	// A page that is no modal must name the record: on a list, the next Delete is another record's.
	if !asks || d.Page.Modal() == nil && (name == "" || !d.shows(name)) {
		return nil
	}
	for _, n := range front.Descendants() {
		if name != "" && front.IsDialog() && appmap.TakesText(n) && n.Shown() && n.Value == "" {
			if err := d.fill(ctx, n, name); err != nil {
				return err
			}
			break
		}
	}
	button := d.controlFor(name, appmap.Front(d.Page), appmap.Confirming, func(n *dom.Node) bool {
		// A question brings its own answer, and one that follows a save is never answered by deleting.
		was := before.Find(n.Ref)
		answers := (was == nil || !was.Shown() || was.Name() != n.Name()) && (name != "" || !appmap.Deleting.In(n.Name()))
		return answers && !appmap.Declining.In(n.Name()) && !appmap.Aside(n) && n.Closest((*dom.Node).IsDataRow) == nil && (n.Href() == "" || front.IsDialog())
	})
	if button == nil {
		return nil
	}
	return d.click(ctx, button)
}

func (d *draft) expectDeleted(ctx context.Context, name string) error {
	if err := d.reload(ctx); err != nil {
		return err
	}
	if d.shows(name) && d.rowOf(name) != nil {
		return errors.New("the record was still there after a reload")
	}
	// An error page would not show the record either.
	if landmark := appmap.Landmark(nil, d.Page); landmark != "" {
		if err := d.expectShown(ctx, landmark); err != nil {
			return err
		}
	}
	if d.shows(name) {
		return d.do(ctx, "Expect the row containing "+d.quote(name)+" to be gone")
	}
	return d.expectGone(ctx, name)
}
