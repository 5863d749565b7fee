package match

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/widget"
)

// sampleValue matches a placeholder that shows what to type, such as "name@company.com". Its words do not name the field.
var sampleValue = regexp.MustCompile(`(?i)^(?:\S+@\S+|\w+://\S*|www\.\S+|(?:e\.?g\b|ex[.:]|for example\b|example:).*)$`)

func (p *page) nameField(names *nameList, n *dom.Node) {
	label := n.LabelText()
	names.write("label", label, fromText)
	for _, l := range n.Labels {
		if l.Contains(n) && n.HasText() {
			continue
		}
		p.nameParts(names, l)
		names.write("label", l.PictureText(), fromTooltip)
		if !l.HasText() {
			p.nameIcons(names, l, true)
		}
	}
	if n.Checked != dom.NotApplicable {
		names.write("text", n.PlainText(), fromText)
		p.nameParts(names, n)
	}
	from := len(*names)
	if names.write("placeholder", n.Placeholder(), fromPlaceholder); len(*names) > from {
		(*names)[from].whole = sampleValue.MatchString(n.Placeholder())
	}
	// A section of a date may bear the name of the whole after its own.
	if whole := n.PartOf; whole != nil {
		if own, _, _ := strings.Cut(n.AriaName(), ","); whole.Family == dom.Dated {
			names.write("ARIA label", own, fromAria)
			p.nameByIdentifiers(names, n)
		}
		return
	}
	names.write("ARIA label", n.AriaName(), fromAria)
	names.write("tooltip", n.Tooltip(), fromTooltip)
	if label == "" && (n.Checked == dom.NotApplicable || !n.HasText()) {
		origin := fromCaption
		if len(*names) > 0 {
			origin = fromOverruled
		}
		names.write("caption", n.Caption(), origin)
		p.nameByPlace(names, n)
	}
	thumbs := widget.Thumbs(n)
	if pair := n.Parent.Children; len(thumbs) != 2 && n.Editable && label == "" && len(n.Parent.Descendants()) < 8 {
		if pair = slices.DeleteFunc(slices.Clone(pair), func(o *dom.Node) bool { return !o.Editable || !dom.SameLine(o.Box, n.Box) }); len(pair) == 2 && pair[0].Caption() != "" {
			for _, end := range [][]string{{"minimum", "from"}, {"maximum", "to"}}[max(0, slices.Index(pair, n))] {
				names.whole("place", end+" "+pair[0].Caption(), fromIdentifier)
			}
		}
	}
	if len(thumbs) == 2 {
		for _, end := range [][]string{{"minimum", "min", "lower", "left"}, {"maximum", "max", "upper", "right"}}[max(0, slices.Index(thumbs, n))] {
			names.write("place", end+" "+cmp.Or(thumbs[0].LabelText(), thumbs[0].Caption()), fromCaption)
			(*names)[len(*names)-1].whole = true
		}
		names.write("label", cmp.Or(thumbs[0].LabelText(), thumbs[0].Caption()), fromText)
	}
	if len(n.Options) > 0 && n.Options[0].Value == "" {
		names.write("prompt", n.Options[0].Label, fromUnitText)
	}
	p.nameByHeading(names, n)
	if n.Role != "listbox" && !n.Editable && n.Checked == dom.NotApplicable && !p.isRadioGroup(n) && n.Family != dom.Options {
		names.write("value", n.PlainText(), fromValue)
	} else if n.Family == dom.Dropdown && n.FieldBox != n && label == "" {
		names.write("value", n.FieldBox.PlainText(), fromValue)
	}
	if n.Editable && n.Closest(func(a *dom.Node) bool { return a.Role == "search" }) != nil {
		names.hint("place", "search", fromPlace)
	} else if n.Role == "searchbox" {
		names.hint("type", "search", fromIdentifier)
	} else if n.Editable && n.InputType() != "password" && p.looksLikeSearch(n) {
		names.hint("place", "search", fromGuess)
	}
	switch kind := n.InputType(); kind {
	case "email", "password", "tel", "url", "date", "time", "color", "file", "number":
		names.hint("type", kind, fromIdentifier)
	}
	names.hint("autocomplete", strings.TrimSuffix(strings.TrimSuffix(n.Attr("autocomplete"), "off"), "on"), fromClass)
	if n.StandsFor != nil {
		names.write("ARIA label", n.StandsFor.AriaName(), fromAria)
		p.nameByIdentifiers(names, n.StandsFor)
	}
	p.nameByIdentifiers(names, n)
}

// nameByHeading names a control after the heading or caption over it, if it is the only control there.
func (p *page) nameByHeading(names *nameList, n *dom.Node) {
	if n.Role == "radio" || n.Closest((*dom.Node).IsCell) != nil {
		return
	}
	other := func(o *dom.Node) bool { return o != n && o.Shown() && o.FormControl() && !n.Contains(o) }
	if n.Checked != dom.NotApplicable {
		around := n.Closest(func(a *dom.Node) bool {
			return a.Parent == nil || a.Parent.PlainText() != a.PlainText() && a.Tag != "input"
		})
		if lexicon.English().Classes["setting"][lexicon.Key(n.LabelText())] || around.Parent != nil && len(around.Parent.Descendants()) < smallUnit && !slices.ContainsFunc(around.Parent.Descendants(), other) {
			names.write("caption", n.CaptionBefore(), fromValue)
		}
	}
	for up, level := n.Parent, 0; up != nil && level < 4; up, level = up.Parent, level+1 {
		title := p.titleNodeOver(up, n)
		if title == nil {
			continue
		}
		for _, later := range p.snapshot.Nodes[title.Index+1 : up.Index+1+len(up.Descendants())] {
			if later.Index > n.Index && later.Like(title) {
				break
			}
			if other(later) {
				return
			}
		}
		if n.LabelText() == "" || n.Checked != dom.NotApplicable {
			names.write("heading", title.PlainText(), fromUnitText)
		}
		return
	}
}

// looksLikeSearch reports whether a field stands by a magnifying glass, or without a label in the page's header.
func (p *page) looksLikeSearch(n *dom.Node) bool {
	otherField := func(o *dom.Node) bool { return o != n && o.Editable && o.Shown() }
	for up := n.Parent; up != nil && up.Box.Height < topBand && len(up.Descendants()) < smallUnit/3 && !slices.ContainsFunc(up.Descendants(), otherField); up = up.Parent {
		if slices.ContainsFunc(up.Subtree(), func(o *dom.Node) bool {
			return p.called(o, "search", "searchbar", "searchbox") || o.Drawing() != "" && slices.Equal(p.recognise(o.Drawing()), lexicon.English().Looks["magnifier"])
		}) {
			return true
		}
	}
	return n.InputType() == "text" && n.LabelText()+n.Attr("name") == "" && !n.Secret && n.Box.Y-p.snapshot.Root.Box.Y < topBand && n.Closest(func(a *dom.Node) bool { return p.areaFit(a, "header") >= nearly }) != nil
}

// nameByPlace names an unlabelled field after its group, its column or its row.
func (p *page) nameByPlace(names *nameList, n *dom.Node) {
	if p.isRadioGroup(n) || n.Role == "listbox" || n.Tag == "fieldset" {
		names.write("title", n.Title(), fromText)
	}
	cell := n.Closest((*dom.Node).IsCell)
	if cell != nil && cell.Parent.IsDataRow() {
		if header := cell.ColumnHeader(); header != nil {
			names.write("column", header.PlainText(), fromValue)
		}
	}
	if n.Role == "checkbox" && cell != nil && !cell.Parent.IsDataRow() && cell.Parent.Role == "row" {
		names.hint("place", "select all rows", fromPlace)
		return
	}
	if lead := n.LeadingLine(); lead != "" && cell == nil {
		names.write("row", lead, fromUnitText)
	}
	unit := n.Closest(p.isUnit)
	if unit == nil || len(unit.Descendants()) > smallUnit || slices.ContainsFunc(unit.Descendants(), func(o *dom.Node) bool { return o != n && o.Shown() && o.Role == n.Role }) {
		return
	}
	for _, block := range append(unit.Cells(), unit) {
		if text := block.Blocks()[0]; lexicon.HasLetters(text) && (n.Checked != dom.NotApplicable || unit.Role == "row") {
			names.write("row", text, fromUnitText)
			break
		}
	}
}
