package widget

import (
	"slices"
	"time"

	"github.com/plainstep/plainstep/internal/dom"
)

// clockIn returns an element of the part of a popup that sets the time: sections, a list of times, or a column for each unit.
func clockIn(nodes []*dom.Node) *dom.Node {
	if sections := first(nodes, func(n *dom.Node) bool {
		each := sectionsOf(n)
		return len(each) > 0 && each[0][hour] != nil
	}); sections != nil {
		return sections
	}
	if times := timesIn(nodes); len(times) > 2 {
		return times[0]
	}
	if columns := clockColumns(nodes); len(columns) > 1 {
		return columns[0][0]
	}
	return nil
}

func timesIn(nodes []*dom.Node) []*dom.Node {
	return where(nodes, func(n *dom.Node) bool {
		return n.Visible && n.OwnText() != "" && clockText.FindString(n.OwnText()) == n.OwnText()
	})
}

// clockColumns returns the entries of the lists of hours, minutes, seconds and halves of the day, from left to right.
func clockColumns(nodes []*dom.Node) (columns [][]*dom.Node) {
	var column []*dom.Node
	for _, n := range append(nodes, nil) {
		if n != nil && (!n.Visible || (len(n.OwnText()) > 2 || !isNumber(n.OwnText())) && !halfOfDay.MatchString(n.OwnText())) {
			continue
		}
		if len(column) > 0 && (n == nil || !dom.SameColumn(n.Box, column[0].Box)) {
			if len(column) > 1 {
				columns = append(columns, column)
			}
			column = nil
		}
		column = append(column, n)
	}
	return columns
}

// setClock reports whether the popup, whose elements shown returns, has a clock with that time.
func (o *Operator) setClock(shown func() []*dom.Node, m Moment) bool {
	clock := clockIn(shown())
	m.HasDate = false
	switch {
	case clock == nil:
		return false
	case clock.Family == dom.Dated:
		o.fillSections(clock, 0, m)
		return true
	case len(timesIn(shown())) > 2:
		// A list of whole hours may lead on to one of minutes.
		entryFor := func(m Moment) *dom.Node {
			return first(timesIn(shown()), func(n *dom.Node) bool { return tells(n.OwnText(), []Moment{m}, "") })
		}
		o.tries("clicked the time")
		if whole := entryFor(Moment{Time: m.Truncate(time.Hour), HasClock: true}); whole != nil && entryFor(m) == nil && len(timesIn(shown())) == 24 {
			o.click(whole)
			o.settle()
		}
		entry := entryFor(m)
		if entry != nil {
			o.click(entry)
		}
		return entry != nil
	}
	o.tries("clicked the hour and the minute")
	count := len(clockColumns(shown()))
	last := clockColumns(shown())[count-1]
	values := []string{m.Format("15"), m.Format("04"), m.Format("05")}
	if halfOfDay.MatchString(last[0].OwnText()) {
		values = append([]string{m.Format("03"), m.Format("04"), m.Format("05")}[:min(count-1, 3)], m.Format("PM"))
	}
	for i, value := range values[:min(count, len(values))] {
		columns := clockColumns(shown())
		if len(columns) != count {
			break
		}
		at := slices.IndexFunc(columns[i], func(n *dom.Node) bool {
			return sectionHolds(n, map[bool]unit{true: hour, false: meridiem}[isNumber(value)], value)
		})
		if at < 0 {
			return false
		}
		o.click(columns[i][at])
		o.settle()
	}
	return true
}
