package widget

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/dom"
)

var (
	betweenDates = regexp.MustCompile(` (to|-|–|~|→) `)
	asksForDate  = regexp.MustCompile(`(?i)^(please )?(pick|select|choose|set|add) (\w+ ){0,2}(dates?|day|time|range|period)\b`)
	showsDate    = regexp.MustCompile(`(?i)\d{1,4}([-/.])\d\d?[-/.]\d{2,4}|\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\pL* \d\d?\pL*,? \d{4}|\d (jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\pL*,? \d{4}`)
)

// recognisePicker finds a button that shows a date, or asks for one, in the place of a field.
func recognisePicker(n *dom.Node) bool {
	const longestRange = 60
	if n.Role != "button" || n.Tag == "input" || !n.Visible || n.Box.Width < 1.5*largestIcon || n.Box.Height > 2*largestIcon || len(n.Labels) == 0 && !n.HasAttr("aria-haspopup") && n.Expanded == dom.NotApplicable && !n.Framed() {
		return false
	}
	text := n.PlainText()
	opensCalendar := len(n.Labels) > 0 && (n.Attr("aria-haspopup") == "dialog" || n.Attr("aria-haspopup") == "grid" || text == "" || textHolder(n).Pale())
	if n.Attr("aria-haspopup") == "listbox" || len(text) > longestRange || !opensCalendar && !asksForDate.MatchString(text) && !showsDate.MatchString(text) {
		return false
	}
	n.Family, n.FieldBox = dom.Picker, n
	if !asksForDate.MatchString(text) && (strings.ContainsAny(text, "0123456789") || !textHolder(n).Pale()) {
		n.Value = text
	}
	return true
}

// Dates is what a step wants a field to hold: one date or time, or the two ends of a range.
type Dates struct {
	// Written is as the step has them.
	Written []string
	moments []Moment
	order   order
}

// DatesFor reads what a step has written, as the field would. It reports false if that is no date or time.
func DatesFor(field *dom.Node, written ...string) (Dates, bool) {
	if len(written) == 1 {
		written = betweenDates.Split(written[0], 2)
	}
	d := Dates{Written: written, order: orderOf(field.Placeholder(), InputOf(field).Placeholder(), field.Held())}
	for _, text := range written {
		all := Moments(text)
		if m, fits := inOrderOfSections(field, text); fits {
			all = []Moment{m}
		}
		if len(all) == 0 {
			return d, false
		}
		// Figures that could be read in two ways are in the page's own order.
		if len(all) > 1 {
			american := strings.HasPrefix(cmp.Or(field.Language(), "en"), "en") && field.Language() != "en-gb" && !strings.Contains(text, "-")
			if d.order = cmp.Or(d.order, orderOf(written...), map[bool]order{true: "mdy", false: "dmy"}[american]); !tells(text, all[:1], d.order) {
				all = all[1:]
			}
		}
		d.moments = append(d.moments, all[0])
	}
	return d, true
}

func inOrderOfSections(field *dom.Node, text string) (Moment, bool) {
	if len(sectionsOf(field)) != 1 || !strings.ContainsAny(text, "0123456789") {
		return Moment{}, false
	}
	return inOrderOf(field, text)
}

// HeldBy reports whether a field shows the dates, in whatever form.
func (d Dates) HeldBy(field *dom.Node) bool {
	if each := sectionsOf(field); each != nil {
		return len(each) >= len(d.moments) && slices.EqualFunc(each[:len(d.moments)], d.moments, sectionsTell)
	}
	if len(field.Parts) > len(d.moments) {
		field = field.Parts[0]
	}
	return tells(field.Held(), d.moments, d.order)
}

// TakesNoKeys reports whether a date has to be picked in the field, or typed in parts.
func TakesNoKeys(field *dom.Node) bool {
	return field.Family == dom.Dated || field.Family == dom.Picker || field.ReadOnly && field.Tag == "input"
}

// OffersCalendar reports whether a field shows that it has a calendar or a clock.
func OffersCalendar(field *dom.Node) bool {
	return field.Attr("aria-haspopup") == "dialog" || field.Attr("aria-haspopup") == "grid" || speaksOf(lineOf(field), "calendar", "datepicker", "timepicker", "clock", "picker")
}

// PickDates gives a field a date, a time or a range. A calendar comes before typing: there the day is beyond doubt,
// and it is the page that writes it into the field.
func (o *Operator) PickDates(field *dom.Node, d Dates) {
	held := func(page *dom.Snapshot) bool { return d.HeldBy(latest(page, field)) }
	closed := o.Page
	each := sectionsOf(field)
	switch unmistakable := each != nil || d.order != "" || d.moments[0].Day() > 12 || !d.moments[0].HasDate; {
	case held(closed) && unmistakable && !field.InDraft():
		o.note(NoteAlready)
	case len(each) >= len(d.moments) && !field.Parts[0].ReadOnly:
		for i, m := range d.moments {
			o.fillSections(field, i, m)
		}
		o.closeWhatOpened(field, closed)
	case !d.moments[0].HasDate && !TakesNoKeys(field):
		o.typeDates(field, d, closed)
	default:
		if !o.pickInPopup(field, d) && o.ok() {
			o.typeDates(field, d, closed)
		}
	}
}

// pickInPopup reports whether the field has a calendar or a clock that could be set.
func (o *Operator) pickInPopup(field *dom.Node, d Dates) bool {
	closed, wanted := o.Page, d.moments[0]
	c := &calendar{Operator: o, strides: map[arrowKey]int{}}
	isOpen := func(page *dom.Snapshot) bool {
		return wanted.HasDate && len(c.months(page)) > 0 || !wanted.HasDate && clockIn(where(page.Nodes, c.holds)) != nil
	}
	// Its calendar may be open already, or be a part of it.
	popup := cmp.Or(popupBeside(field), field)
	if c.holds = func(n *dom.Node) bool { return n.Page().Find(popup.Ref).Contains(n) }; !isOpen(closed) {
		c = &calendar{Operator: o, strides: map[arrowKey]int{}, holds: func(n *dom.Node) bool { return n.NewSince(closed) }}
		if !o.openPopup(field, isOpen) {
			return false
		}
	}
	if wanted.HasDate {
		popup = popupAround(c.months(o.Page)[0].days[0], o.now(field))
	} else {
		popup = popupAround(clockIn(where(o.Page.Nodes, c.holds)), o.now(field))
	}
	for i, m := range d.moments {
		if i > 0 && !isOpen(o.Page) {
			o.openPopup(append(slices.Clone(o.now(field).Parts), field, field)[1], isOpen)
		}
		if m.HasDate && !c.pickDay(m.Time) {
			if !isTyped(field) {
				o.stuck(Unresponsive, "the calendar of %s could not be turned to %s", o.hands.Label(field), m.Format("January 2006"))
			}
			return false
		}
		if m.HasClock && !o.setClock(func() []*dom.Node { return where(o.Page.Nodes, c.holds) }, m) {
			return false
		}
	}
	o.dismiss(popup, field)
	return true
}

func isTyped(field *dom.Node) bool {
	input := InputOf(field)
	return input.Editable && !input.ReadOnly
}

// openPopup clicks a field, and then the icon that it has for its calendar or its clock.
func (o *Operator) openPopup(field *dom.Node, isOpen func(*dom.Snapshot) bool) bool {
	before := o.Page
	handle, spot := Handle(InputOf(field))
	o.tries("clicked it")
	if o.clickWith(handle, Click{At: spot}); o.sees(isOpen) {
		return true
	}
	icons := slices.DeleteFunc(iconsOf(o.now(field)), isCross)
	icon := first(icons, func(n *dom.Node) bool {
		return n.HasAttr("aria-haspopup") || speaksOf(n, "calendar", "date", "datepicker", "picker", "clock", "time", "toggle", "appointment")
	})
	if icon == nil && len(icons) == 1 && !isTyped(field) {
		icon = icons[0]
	}
	if icon == nil || popupBeside(o.now(field)) != nil && popupBeside(o.now(field)).NewSince(before) {
		return false
	}
	o.tries("clicked its icon")
	return o.clickIfInReach(icon) && o.sees(isOpen)
}

// typeDates types in the page's own form where the page tells it, and has the field take what was typed.
func (o *Operator) typeDates(field *dom.Node, d Dates, closed *dom.Snapshot) {
	if !isTyped(o.now(field)) {
		o.stuck(Unresponsive, "%s is read-only, and opens no calendar", o.hands.Label(field))
		return
	}
	inputs := append(slices.Clone(field.Parts), field)
	texts := slices.Clone(d.Written)
	for i, m := range d.moments {
		texts[i] = cmp.Or(m.written(inputs[0].Placeholder()), m.like(inputs[0].Value, d.order), texts[i])
	}
	if field.Parts == nil {
		texts = []string{strings.Join(texts, " - ")}
	}
	if m := d.moments[0]; len(d.moments) == 1 && m.HasDate && !m.HasClock && d.order == "" && m.written(inputs[0].Placeholder()) == "" && o.typeAsCalendarReads(field, m, closed) {
		texts = nil
	}
	for i, text := range texts {
		o.tries("typed " + o.hands.Quote(text))
		o.typeInto(o.now(inputs[i]), text)
	}
	o.look()
	// Enter would send a form, were there no popup to take it.
	if popup := popupBeside(o.now(field)); popup != nil && popup.NewSince(closed) && confirmButton(popup) == nil {
		o.press("Enter")
	}
	o.closeWhatOpened(field, closed)
	o.blur(field)
	if o.settle(); isRefused(o.now(field)) && !isRefused(field) {
		o.stuck(Unresponsive, "%s has marked the date as wrong", o.hands.Label(field))
	}
}

// typeAsCalendarReads tries the usual forms in a field that gives no hint of its own. The one that is right turns the
// field's open calendar to the month. It reports whether there is one.
func (o *Operator) typeAsCalendarReads(field *dom.Node, m Moment, closed *dom.Snapshot) bool {
	c := &calendar{Operator: o, holds: func(n *dom.Node) bool { return n.NewSince(closed) }}
	shows := func(page *dom.Snapshot, count int) bool {
		return slices.ContainsFunc(c.months(page), func(g monthGrid) bool { return g.count == count })
	}
	if len(c.months(o.Page)) == 0 {
		return false
	}
	swapped := 12*m.Year() + m.Day() - 1
	return slices.ContainsFunc([]string{"01/02/2006", "02/01/2006", "02.01.2006"}, func(form string) bool {
		o.tries("typed " + o.hands.Quote(m.Format(form)))
		o.typeInto(o.now(InputOf(field)), m.Format(form))
		return o.sees(func(page *dom.Snapshot) bool {
			return shows(page, monthCount(m.Time)) && (m.Day() > 12 || m.Day() == int(m.Month()) || !shows(page, swapped))
		})
	})
}

func isRefused(field *dom.Node) bool { return field.Attr("aria-invalid") == "true" }

// like returns a date in the form of one that the field holds, or "" if that does not tell the form.
func (m Moment) like(sample string, o order) string {
	sign := strings.Trim(sample, "0123456789")
	if o == "" || sign == "" || m.HasClock {
		return ""
	}
	names := map[byte]string{'y': "yyyy", 'm': "mm", 'd': "dd"}
	return m.written(names[o[0]] + sign[:1] + names[o[1]] + sign[:1] + names[o[2]])
}

// HeldDates returns what a field shows as a step would write it: one date or time, or the two ends of a range. days
// holds the days of the month that were pressed for it, which tell what "03/09" means.
func HeldDates(field *dom.Node, days []int) (written []string) {
	var moments []Moment
	for _, sections := range sectionsOf(field) {
		if m, whole := momentIn(sections); whole {
			moments = append(moments, m)
		}
	}
	texts := betweenDates.Split(field.Held(), 2)
	if len(field.Parts) == 2 && sectionsOf(field) == nil {
		texts = []string{field.Parts[0].Held(), field.Parts[1].Held()}
	}
	if d, isDate := DatesFor(field, texts...); isDate && moments == nil {
		for i, m := range d.moments {
			readings := Moments(texts[min(i, len(texts)-1)])
			if at := slices.IndexFunc(readings, func(other Moment) bool { return slices.Contains(days, other.Day()) }); at >= 0 && !slices.Contains(days, m.Day()) {
				m = readings[at]
			}
			moments = append(moments, m)
		}
	}
	for _, m := range moments {
		layout := map[bool]string{true: time.DateOnly}[m.HasDate] + map[bool]string{true: " 15:04"}[m.HasClock]
		written = append(written, strings.TrimSpace(m.Format(layout)))
	}
	return written
}
