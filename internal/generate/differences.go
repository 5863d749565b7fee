package generate

import (
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/widget"
)

// differences returns checks that tell the page from how it was before a write, the most telling first. They are only
// of the test's own record, since other tests change the rest. field is the one that was changed, or nil.
func (d *draft) differences(was appmap.Own, v view, field *dom.Node) (checks []string) {
	for _, typed := range d.typed {
		if own := (appmap.Own{Mark: d.asShown(typed)}); v.before == nil || !own.Shows(v.before) {
			checks = append(checks, d.presence(own, true))
		}
	}
	if d.column != "" {
		checks = append(checks, "Expect the "+d.quote(d.column)+" column to contain "+d.quote(d.own.Mark))
	}
	listed := v.before == nil && v.route[0] != reload || v.before != nil && len(was.Labels(v.before)) > 0
	switch {
	case len(d.typed) > 0 && field != nil:
	case listed && !d.shows(d.own.Mark) && !d.own.Shows(d.Page):
		checks = append(checks, d.notShown(d.own.Mark))
	case v.before != nil:
		if field != nil && field.Page() == v.before {
			checks = append(checks, d.holding(d.element(d.field, d.purpose)))
		}
		before, now := ownNodes(was, v.before), ownNodes(d.own, d.Page)
		checks = slices.Concat(checks, d.changedControls(before, now), d.newTexts(v.before, before, now), d.restyled(before, now))
	}
	return slices.DeleteFunc(checks, func(check string) bool { return check == "" })
}

// ownNodes returns what a page shows of a record.
func ownNodes(own appmap.Own, page *dom.Snapshot) (nodes []*dom.Node) {
	boxes := own.Units(page)
	if own.Fills(page) {
		boxes = []*dom.Node{appmap.Front(page)}
	}
	// The only menu that is open is one that the test has opened, and it may be drawn anywhere.
	for _, n := range page.Nodes {
		if n.Shown() && appmap.IsMenuItem(n) && n.Closest((*dom.Node).Floating) != nil && !appmap.Aside(n) && n.Widget() && !slices.ContainsFunc(boxes, func(box *dom.Node) bool { return box.Contains(n) }) {
			nodes = append(nodes, n)
		}
	}
	for _, box := range boxes {
		for _, n := range box.Descendants() {
			if n.Shown() && (box != appmap.Front(page) || !own.Outside(n)) && n.Closest((*dom.Node).IsNotice) == nil {
				nodes = append(nodes, n)
			}
		}
	}
	return nodes
}

// holding returns the check that a field holds what it does now, or "".
func (d *draft) holding(field *dom.Node) string {
	if field == nil {
		return ""
	}
	wording, err := d.wording(field, match.ReadField)
	switch chosen := widget.Chosen(field).Labels; {
	case err != nil:
	case field.Checked != dom.NotApplicable:
		return "Expect " + wording + map[bool]string{true: " to be checked", false: " not to be checked"}[field.Checked == dom.True]
	case purposeOf(field) == match.Choose && len(chosen) > 0:
		return "Expect " + wording + " to have " + d.quote(chosen[len(chosen)-1]) + " selected"
	case field.Value != "" && sortOf(field) != nil && isDate(sortOf(field).values[0]):
		return "Expect " + wording + " not to be empty"
	case field.Value != "" && field.Editable:
		return "Expect " + wording + " to have value " + d.quote(field.Value)
	}
	return ""
}

// changedControls tells of controls that have come, gone or been switched, as "Reopen" takes the place of "Close".
func (d *draft) changedControls(before, now []*dom.Node) (checks []string) {
	namesake := func(nodes []*dom.Node, n *dom.Node) *dom.Node {
		if at := slices.IndexFunc(nodes, func(other *dom.Node) bool { return other.Name() == n.Name() && other.Role == n.Role }); at >= 0 {
			return nodes[at]
		}
		return nil
	}
	for _, n := range now {
		if !n.Widget() || !appmap.Steady(n.Name()) && n.Checked == dom.NotApplicable || len(checks) == mostSpares {
			continue
		}
		if was := namesake(before, n); was != nil && was.Checked != n.Checked {
			checks = append(checks, d.holding(n))
		} else if was == nil && !n.FormControl() {
			if wording, err := d.wording(n, match.Read); err == nil {
				checks = append(checks, "Expect "+wording+" to be visible")
			}
		} else if was != nil && was.Selected != n.Selected && n.Selected == dom.True {
			if wording, err := d.wording(n, match.Read); err == nil {
				checks = append(checks, "Expect "+wording+" to be selected")
			}
		}
	}
	return checks
}

// restyled tells of the command's own control, if nothing but its look has changed, as a star's does.
func (d *draft) restyled(before, now []*dom.Node) []string {
	used := func(n *dom.Node) bool { return n.Interactive() && n.Name() == d.action.Name }
	was, is := slices.IndexFunc(before, used), slices.IndexFunc(now, used)
	if was < 0 || is < 0 || before[was].Attr("class") == now[is].Attr("class") {
		return nil
	}
	wording, err := d.wording(now[is], match.Read)
	if err != nil {
		return nil
	}
	return []string{`Expect the "class" attribute of ` + wording + " to be " + d.quote(now[is].Attr("class"))}
}

// newTexts tells of the words and counts that a record has gained, the shortest first, and then of those that it has lost.
func (d *draft) newTexts(page *dom.Snapshot, before, now []*dom.Node) (checks []string) {
	texts := func(nodes []*dom.Node) (texts []string) {
		for _, n := range nodes {
			if text := n.OwnText(); n.Visible && n.Tag != "option" && (appmap.Steady(text) || appmap.IsCount(text) || appmap.IsSymbol(text)) && !slices.Contains(texts, text) {
				texts = append(texts, text)
			}
		}
		slices.SortStableFunc(texts, func(a, b string) int { return weightOf(a) - weightOf(b) })
		return texts
	}
	old, current := texts(before), texts(now)
	row := "Expect the row containing " + d.quote(d.own.Mark)
	if units := d.own.Units(d.Page); len(units) > 0 && !units[0].IsDataRow() {
		row = "Expect the " + d.quote(d.own.Mark) + map[bool]string{true: " card", false: " item"}[units[0].IsCard()]
	}
	whole := d.own.Fills(d.Page)
	for _, text := range current {
		if whole && !page.Text().Contains(text) {
			checks = append(checks, d.shown(text))
		} else if !whole && !slices.Contains(old, text) {
			checks = append(checks, row+" to contain "+d.quote(text))
		}
	}
	for _, text := range old {
		if whole && !d.shows(text) {
			checks = append(checks, d.notShown(text))
		} else if !whole && len(now) > 0 && !slices.Contains(current, text) {
			checks = append(checks, row+" not to contain "+d.quote(text))
		}
	}
	return checks
}

// weightOf puts words before counts.
func weightOf(text string) int {
	if appmap.IsCount(text) {
		return len(text) + 100
	}
	return len(strings.Fields(text))
}
