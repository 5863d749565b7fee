package generate

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/resolve"
	"github.com/plainstep/plainstep/internal/step"
)

// labelOf returns the element that shows a name: one in the page's list if there is one, or else one that can be clicked.
func (d *draft) labelOf(name string) (best *dom.Node) {
	rank := func(n *dom.Node) (points int) {
		for value, holds := range map[int]bool{4: n.Closest((*dom.Node).IsDataRow) != nil, 2: n.Closest((*dom.Node).Interactive) != nil, 1: !appmap.Aside(n)} {
			if holds {
				points += value
			}
		}
		return points
	}
	for _, n := range appmap.Front(d.Page).Descendants() {
		if n.Visible && n.Tag != "option" && !n.FormControl() && dom.NewText(n.OwnText()).Contains(name) && (best == nil || rank(n) > rank(best)) {
			best = n
		}
	}
	return best
}

// rowOf returns the row, item or card that holds the record and no other.
func (d *draft) rowOf(name string) *dom.Node {
	label := d.labelOf(name)
	if label == nil {
		return nil
	}
	return label.Closest(func(n *dom.Node) bool {
		return n.IsRecord() && (n.Role != "" || n != label && len(appmap.Controls(n)) > 0)
	})
}

// useInRow does a step on a control of the record's row. Only a wording that names the record is safe: an order may
// mean another row on the next run.
func (d *draft) useInRow(ctx context.Context, verb string, n *dom.Node, name string, purpose match.Purpose) error {
	kind := n.ControlType()
	if kind != "link" && kind != "checkbox" {
		kind = "button"
	}
	for _, wording := range []string{
		"the " + kind + " in the row containing " + d.quote(name), d.quote(n.Name()) + " in the row containing " + d.quote(name),
		d.quote(n.Name()) + " for " + d.quote(name), d.Describe(n, purpose),
	} {
		query := match.Query{Target: step.Describe(strings.ReplaceAll(wording, "${unique}", d.Unique()), nil), Purpose: purpose}
		plain := kind == "checkbox" || !strings.HasPrefix(wording, "the "+kind+" in") || n.Name() == ""
		if plain && strings.Contains(wording, "${unique}") && !lock.Volatile(wording) && match.Find(d.Page, query).Node == n {
			return d.do(ctx, verb+" "+wording)
		}
	}
	return errors.New("no wording ties the control to the test's own record")
}

// inRow clicks the control of the record's row that has one of the words. It may show only under the pointer, or in
// the row's menu.
func (d *draft) inRow(ctx context.Context, name string, words appmap.Vocabulary) error {
	for _, reveal := range []func() error{func() error { return nil }, func() error { return d.do(ctx, "Hover over "+d.quote(name)) }} {
		if d.rowOf(name) == nil || reveal() != nil || d.rowOf(name) == nil {
			return errNoWay
		}
		row := d.rowOf(name)
		notTheName := func(n *dom.Node) bool { return n.PlainText() != name }
		if n := d.controlFor(name, row, words, notTheName); n != nil {
			return d.useInRow(ctx, "Click", n, name, match.Click)
		}
		if menu := d.controlFor(name, row, appmap.More, notTheName); menu != nil {
			before := d.Page
			if err := d.useInRow(ctx, "Click", menu, name, match.Click); err != nil {
				return err
			}
			return d.clickNew(ctx, before, name, words)
		}
	}
	return errNoWay
}

// clickNew clicks a control that has come up since before. A list that was drawn again is all new, other records and all.
func (d *draft) clickNew(ctx context.Context, before *dom.Snapshot, name string, words appmap.Vocabulary) error {
	n := d.controlFor(name, appmap.Front(d.Page), words, func(n *dom.Node) bool {
		was := before.Find(n.Ref)
		return was == nil && before.Root.Ref == d.Page.Root.Ref || was != nil && (!was.Shown() || was.Disabled)
	})
	if n == nil {
		return errNoWay
	}
	return d.click(ctx, n)
}

// open goes from the list to the record's own page or dialog.
func (d *draft) open(ctx context.Context, name string) error {
	if d.homeless {
		return nil
	}
	label, before := d.labelOf(name), d.Page
	if label == nil || label.Closest((*dom.Node).Interactive) == nil || label.Control != nil {
		return errNoWay
	}
	if err := d.do(ctx, "Click "+d.quote(name)); err != nil {
		if err = d.useInRow(ctx, "Click", label.Closest((*dom.Node).Interactive), name, match.Click); err != nil {
			return err
		}
	}
	if d.Page.URL == before.URL && d.Page.Modal() == nil && d.fieldWith(name) == nil || !d.isAbout(name) {
		return errNoWay
	}
	return nil
}

// isAbout reports whether what is in front belongs to the record, so that its buttons can only act on that.
func (d *draft) isAbout(name string) bool {
	return d.fieldWith(name) != nil || d.Page.Modal() == nil && strings.Contains(d.Page.Title, name) ||
		slices.ContainsFunc(appmap.Front(d.Page).Descendants(), func(n *dom.Node) bool {
			return n.Visible && n.IsTitle() && n.Text().Contains(name) && !appmap.Aside(n) && !slices.ContainsFunc(appmap.Records(d.Page), func(r appmap.Record) bool { return r.Node.Contains(n) })
		})
}

func (d *draft) fieldWith(value string) *dom.Node {
	for _, n := range appmap.Front(d.Page).Descendants() {
		if n.Editable && n.Shown() && !n.ReadOnly && !n.Disabled && strings.TrimSpace(n.Value) == value {
			return n
		}
	}
	return nil
}

// ownControl finds a button of the record's own page. The rows of a list on that page are other records.
func (d *draft) ownControl(name string, words appmap.Vocabulary) *dom.Node {
	return d.controlFor(name, appmap.Front(d.Page), words, func(n *dom.Node) bool {
		return !appmap.Aside(n) && n.Closest((*dom.Node).IsDataRow) == nil && !appmap.Partial.In(n.Name())
	})
}

// openForm goes on from the record's page to its form.
func (d *draft) openForm(ctx context.Context, name string) error {
	if err := d.open(ctx, name); err != nil || d.fieldWith(name) != nil {
		return err
	}
	if button := d.ownControl(name, appmap.Editing); button != nil {
		return d.click(ctx, button)
	}
	return errNoWay
}

// controlFor returns the plainest control in root that has one of the words, and that cannot be another record's.
func (d *draft) controlFor(name string, root *dom.Node, words appmap.Vocabulary, fits func(*dom.Node) bool) *dom.Node {
	return control(root, words, func(n *dom.Node) bool { return fits(n) && !appmap.Everything.In(n.Name()) && !d.isAnothers(n, name) })
}

// isAnothers reports whether a control stands in a row, an item or a card that does not show the name, be that marked
// up as one or only repeated like one.
func (d *draft) isAnothers(n *dom.Node, name string) bool {
	holdsName := func(box *dom.Node) bool {
		return name != "" && (box.Text().Contains(name) || box.Contains(d.fieldWith(name)))
	}
	if record := resolve.Record(n); record != nil && appmap.Front(d.Page).Contains(record) && !holdsName(record) {
		return true
	}
	for _, twin := range appmap.Controls(appmap.Front(d.Page)) {
		if twin == n || twin.Name() != n.Name() || twin.Href() != "" && twin.Href() == n.Href() {
			continue
		}
		own := n.Closest(func(box *dom.Node) bool { return box.Parent.Contains(twin) })
		other := twin.Closest(func(box *dom.Node) bool { return box.Parent == own.Parent })
		if other != nil && other.Like(own) && !holdsName(own) {
			return true
		}
	}
	return false
}
