package widget

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/dom"
)

// unit is what one section of a date or a time holds.
type unit string

// The units, in the order in which they are filled in: the month decides which days there are.
const (
	year     unit = "year"
	month    unit = "month"
	day      unit = "day"
	hour     unit = "hour"
	minute   unit = "minute"
	second   unit = "second"
	meridiem unit = "meridiem"
)

var (
	units     = []unit{year, month, day, hour, minute, second, meridiem}
	unitWords = map[string]unit{
		"year": year, "yyyy": year, "yy": year, "month": month, "mm": month, "day": day, "dd": day, "hour": hour, "hours": hour, "hh": hour,
		"minute": minute, "minutes": minute, "second": second, "seconds": second, "ss": second, "meridiem": meridiem, "am": meridiem, "pm": meridiem, "ampm": meridiem, "aa": meridiem,
	}
	halfOfDay = regexp.MustCompile(`(?i)^[ap]\.?m\.?$`)
)

// isPlaced allows for sections that stay clear until their field has the focus.
func isPlaced(n *dom.Node) bool { return n.Visible || n.Transparent() && n.Role == "spinbutton" }

// unitOf returns the unit that a small field is for, or "".
func unitOf(n *dom.Node) unit {
	const widest = 170
	if n.Role != "spinbutton" && !n.Editable && n.Tag != "select" || !isPlaced(n) || n.Box.Width > widest {
		return ""
	}
	for _, name := range []string{n.Attr("aria-label"), n.AriaName(), n.LabelText(), n.Placeholder()} {
		words := slices.Collect(dom.IdentifierWords(name))
		if len(words) == 0 {
			continue
		}
		if u := unitWords[words[0]]; u != "" && (len(words) <= 2 || n.Role == "spinbutton") {
			return u
		} else if u := unitWords[words[len(words)-1]]; u != "" && len(words) <= 3 && name == n.Attr("aria-label") {
			return u
		}
	}
	if halfOfDay.MatchString(n.Value) || halfOfDay.MatchString(n.PlainText()) {
		return meridiem
	}
	return map[string]unit{"9999": year, "31": day, "23": hour, "59": minute}[cmp.Or(n.Attr("aria-valuemax"), n.Attr("max"))]
}

// unitsOf knows that "mm" after the hours is the minutes, and that a clock's fields may have no names.
func unitsOf(parts []*dom.Node) []unit {
	found := make([]unit, len(parts))
	for i, part := range parts {
		found[i] = unitOf(part)
		if i > 0 && (found[i] == month || found[i] == minute) && (found[i-1] == hour || found[i-1] == minute) {
			found[i] = map[unit]unit{hour: minute, minute: second}[found[i-1]]
		} else if found[i] == "" && isClockSection(part) {
			found[i] = hour
			if i > 0 {
				found[i] = cmp.Or(map[unit]unit{hour: minute, minute: second}[found[i-1]], hour)
			}
		}
	}
	return found
}

// isClockSection recognises a nameless field of two digits that has a colon beside it.
func isClockSection(n *dom.Node) bool {
	if n.Tag != "select" && (n.Tag != "input" || !n.Editable) || !n.Visible || n.Box.Width > largestIcon+smallestControl || len(n.Value) > 2 {
		return false
	}
	row := n.Closest(func(a *dom.Node) bool { return a != n && a.HasText() || a.Box.Height > tallestBox/2 })
	return row != nil && strings.Contains(row.PlainText(), ":") && strings.Trim(row.PlainText(), ": 0123456789APM") == ""
}

// recogniseSections finds the dates and times that are made of a field for each unit, and the ranges that have one for each end.
func recogniseSections(page *dom.Snapshot) {
	const mostLevels = 6
	for _, n := range page.Nodes {
		if n.PartOf != nil || !n.Editable && n.Role != "spinbutton" && n.Tag != "select" {
			continue
		}
		isPart := func(d *dom.Node) bool { return unitOf(d) != "" || isClockSection(d) }
		if !isPart(n) {
			if isPart = isEndOfRange; !isPart(n) {
				continue
			}
		}
		var whole *dom.Node
		var parts []*dom.Node
		for up, level := n.Parent, 0; up != nil && level < mostLevels && up.Tag != "form" && len(up.Descendants()) < fullestBox; up, level = up.Parent, level+1 {
			fields := where(up.Descendants(), func(d *dom.Node) bool {
				return (isField(d) || d.Role == "spinbutton" && isPlaced(d)) && (up.Box.Covers(d.Box) || dom.SameLine(d.Box, n.Box))
			})
			if slices.ContainsFunc(fields, func(d *dom.Node) bool { return !isPart(d) || d.PartOf != nil || !dom.SameLine(d.Box, n.Box) }) {
				break
			}
			// Two dates are one range only within one frame or one name.
			named := up.AriaName() != "" || len(up.Labels) > 0 || up.Tag == "fieldset"
			framed := up.Box.Height < n.Box.Height+2*boxPadding && (up.Boxed() || up.Framed() || hasDrawnFrame(up))
			if whole == nil && len(fields) > 1 && up.Visible || whole != nil && (named || framed && whole.AriaName() == "" && !whole.Framed()) && (len(fields) > len(parts) || whole.AriaName() == "") {
				whole, parts = up, fields
			}
		}
		if whole != nil && belongTogether(parts) {
			claim(whole, parts)
		}
	}
}

var endOfRange = regexp.MustCompile(`(?i)^(start|end|from|to)$|\b(date|day|time|yyyy)\b|^(\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4})\b`)

func isEndOfRange(n *dom.Node) bool {
	return n.Tag == "input" && n.Editable && n.Visible && (n.Attr("aria-haspopup") == "dialog" || endOfRange.MatchString(n.Placeholder()) || endOfRange.MatchString(n.Value))
}

func belongTogether(parts []*dom.Node) bool {
	found := unitsOf(parts)
	if found[0] == "" {
		frame := frameAround(parts[0])
		oneFrame := !parts[0].Framed() && (frame == nil || !frame.Framed() || frame.Contains(parts[1])) && parts[0].Box.Distance(parts[1].Box) < 2*largestIcon
		return len(parts) == 2 && (len(parts[1].Labels) == 0 || parts[1].LabelText() == parts[0].LabelText()) && (oneFrame || parts[0].Box.Distance(parts[1].Box) <= smallestControl)
	}
	return slices.Contains(found, month) && (slices.Contains(found, day) || slices.Contains(found, year)) || slices.Contains(found, hour) && slices.Contains(found, minute)
}

func claim(whole *dom.Node, parts []*dom.Node) {
	whole.Family, whole.Parts, whole.FieldBox = dom.Dated, parts, whole
	for _, part := range parts {
		if part.PartOf = whole; !part.Visible {
			part.Handle = whole
		}
		// A label that points at the first part names the whole.
		if words := slices.Collect(dom.IdentifierWords(part.LabelText())); len(words) > 0 && (len(words) > 1 || unitWords[words[0]] == "") {
			for _, label := range part.Labels {
				label.Control = whole
			}
			whole.Labels, part.Labels = append(whole.Labels, part.Labels...), nil
		}
	}
	if slices.ContainsFunc(parts, func(part *dom.Node) bool { return strings.ContainsAny(sectionText(part), "0123456789") }) {
		whole.Value = shownBy(whole)
	}
}

func sectionText(part *dom.Node) string {
	if part.Tag == "input" {
		return part.Value
	}
	return part.PlainText()
}

// shownBy returns the parts with the signs that stand between them.
func shownBy(whole *dom.Node) string {
	parts := whole.Parts
	if !slices.ContainsFunc(parts, func(part *dom.Node) bool { return part.Tag == "input" || part.Tag == "select" }) {
		return whole.TextWhere(func(holder *dom.Node) bool {
			return holder.Closest(func(a *dom.Node) bool {
				return a == whole || a.Role == "button" || a.Tag == "label" || a.Tag == "legend"
			}) == whole && dom.SameLine(holder.Box, parts[0].Box) &&
				holder.Box.Right() > parts[0].Box.X && holder.Box.X < parts[len(parts)-1].Box.Right()
		}).String()
	}
	text, found := sectionText(parts[0]), unitsOf(parts)
	for i, part := range parts[1:] {
		sign := " "
		if between := first(whole.Page().Nodes[parts[i].Index+1:part.Index], func(n *dom.Node) bool { return n.Visible && n.OwnText() != "" && n.Tag != "label" }); between != nil {
			sign = between.OwnText()
		} else if found[i] == "" {
			sign = "-"
		} else if found[i+1] == minute || found[i+1] == second {
			sign = ":"
		}
		if found[i] == "" {
			sign = " " + sign + " "
		}
		text += sign + sectionText(part)
	}
	return text
}

// sectionsOf returns the sections of each date or time that a field holds, by their units. It is nil for a range of two plain fields.
func sectionsOf(field *dom.Node) (each []map[unit]*dom.Node) {
	for i, u := range unitsOf(field.Parts) {
		if u == "" {
			return nil
		}
		if len(each) == 0 || each[len(each)-1][u] != nil {
			each = append(each, map[unit]*dom.Node{})
		}
		each[len(each)-1][u] = field.Parts[i]
	}
	// The half of the day may be a button or a mere text that a click turns round.
	if last := len(each) - 1; last >= 0 && each[last][hour] != nil && each[last][meridiem] == nil {
		if half := first(field.Descendants(), func(n *dom.Node) bool { return n.Visible && halfOfDay.MatchString(n.OwnText()) }); half != nil {
			each[last][meridiem] = half
		}
	}
	return each
}

// valuesOf returns what is typed into each section for a moment.
func valuesOf(m Moment, sections map[unit]*dom.Node) map[unit]string {
	values := map[unit]string{}
	if m.HasDate {
		values[year], values[month], values[day] = m.Format("2006"), m.Format("01"), m.Format("02")
		if short := sections[year]; short != nil && (short.Attr("maxlength") == "2" || strings.EqualFold(short.Placeholder(), "yy")) {
			values[year] = m.Format("06")
		}
	}
	if m.HasClock {
		values[hour], values[minute], values[second] = m.Format("15"), m.Format("04"), m.Format("05")
		if sections[meridiem] != nil {
			values[hour], values[meridiem] = m.Format("03"), m.Format("PM")
		}
	}
	return values
}

func sectionHolds(section *dom.Node, u unit, value string) bool {
	text := sectionText(section)
	if u == meridiem {
		return text != "" && strings.EqualFold(text[:1], value[:1]) && halfOfDay.MatchString(text)
	}
	return isNumber(text) && integer(text) == integer(value) || u == month && int(monthNamed(text)) == integer(value)
}

func sectionsTell(sections map[unit]*dom.Node, m Moment) bool {
	told := false
	for u, value := range valuesOf(m, sections) {
		if section := sections[u]; section != nil && !sectionHolds(section, u, value) {
			return false
		} else if section != nil {
			told = true
		}
	}
	return told
}

// fillSections types a moment unit by unit, so that the page's own order does not matter.
func (o *Operator) fillSections(field *dom.Node, which int, m Moment) {
	o.tries("typed into each section")
	values := valuesOf(m, sectionsOf(field)[which])
	for _, u := range units {
		// Typing one section may change another.
		o.look()
		each := sectionsOf(o.now(field))
		if which >= len(each) || each[which][u] == nil || values[u] == "" || sectionHolds(each[which][u], u, values[u]) {
			continue
		}
		o.fillSection(each[which][u], u, values[u])
	}
	o.blur(field)
}

func (o *Operator) fillSection(section *dom.Node, u unit, value string) {
	switch {
	case section.Tag == "select":
		at := slices.IndexFunc(section.Options, func(option dom.Option) bool {
			return strings.EqualFold(option.Label, value) || isNumber(value) && (isNumber(option.Label) && integer(option.Label) == integer(value) || u == month && int(monthNamed(option.Label)) == integer(value))
		})
		if at < 0 {
			o.stuck(Missing, "%s has no option %s", o.hands.Label(section), o.hands.Quote(value))
		}
		o.selectAt(section, at)
	case u == meridiem && !section.FormControl():
		o.click(section)
	case u == meridiem:
		o.focus(section)
		o.keys(strings.ToLower(value[:1]))
	default:
		if o.focus(section); section.Tag == "input" {
			o.press("Control+A")
		}
		o.keys(value)
	}
}

// inOrderOf reads a text as the field's sections would be read, one piece for each.
func inOrderOf(field *dom.Node, text string) (m Moment, fits bool) {
	pieces, values := datePiece.FindAllString(text, -1), map[unit]string{}
	found := unitsOf(field.Parts)
	if len(pieces) != len(found) || len(pieces[0]) == 4 && found[0] != year {
		return m, false
	}
	for i, u := range found {
		values[u] = pieces[i]
	}
	if values[month] == "" {
		return m, false
	}
	if len(values[year]) == 2 {
		values[year] = "20" + values[year]
	}
	date := fmt.Sprintf("%s-%s-%s", cmp.Or(values[year], "2000"), values[month], cmp.Or(values[day], "1"))
	if values[hour] != "" {
		date += " " + values[hour] + ":" + values[minute] + " " + values[meridiem]
	}
	all := Moments(date)
	return append(all, m)[0], len(all) == 1
}

func (o *Operator) clearSections(field *dom.Node) {
	for _, part := range slices.Backward(field.Parts) {
		if o.focus(part); part.Tag == "input" {
			o.press("Control+A")
		}
		// One press may take away one digit, or all of them.
		for range sectionText(part) {
			if o.look(); hasWord(sectionText(o.now(part))) && o.now(part).Focused {
				o.press("Backspace")
			}
		}
	}
	o.blur(field)
}

// momentIn reads a field's sections, and reports whether all of them are filled in.
func momentIn(sections map[unit]*dom.Node) (Moment, bool) {
	figures := map[unit]int{year: 2000, month: 1, day: 1}
	for u, section := range sections {
		switch text := sectionText(section); {
		case u == meridiem:
		case isNumber(text):
			figures[u] = integer(text)
		case u == month && monthNamed(text) != 0:
			figures[u] = int(monthNamed(text))
		default:
			return Moment{}, false
		}
	}
	if half := sections[meridiem]; half != nil {
		figures[hour] = figures[hour]%12 + map[bool]int{true: 12}[sectionHolds(half, meridiem, "PM")]
	}
	if figures[year] < 100 {
		figures[year] += 2000
	}
	at := time.Date(figures[year], time.Month(figures[month]), figures[day], figures[hour], figures[minute], 0, 0, time.UTC)
	return Moment{at, sections[day] != nil, sections[hour] != nil}, sections[day] != nil || sections[hour] != nil
}
