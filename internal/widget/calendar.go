package widget

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/plainstep/plainstep/internal/dom"
)

// monthGrid is one month of a calendar.
type monthGrid struct {
	// days holds the month's own days. Those of the months before and after it, which fill the grid up, are not among them.
	days []*dom.Node
	// count is the months since the year 0, or 0 if the calendar does not tell.
	count int
	// monthTitle and yearTitle are where the calendar tells it. They may be one element.
	monthTitle, yearTitle *dom.Node
	box                   dom.Box
}

func monthCount(t time.Time) int { return 12*t.Year() + int(t.Month()) - 1 }

// monthGrids finds the runs of the numbers 1 to 28 or more that are laid out in weeks.
func monthGrids(nodes []*dom.Node) (grids []monthGrid) {
	const shortestMonth = 28
	numbers := where(nodes, func(n *dom.Node) bool { text := n.OwnText(); return n.Visible && len(text) <= 2 && isNumber(text) })
	for i := 0; i < len(numbers); i++ {
		if integer(numbers[i].OwnText()) != 1 {
			continue
		}
		days, last := daysFrom(numbers[i:])
		if len(days) >= shortestMonth {
			grids, i = append(grids, titled(days)), i+last
		}
	}
	return grids
}

// daysFrom takes each next day where the grid has its place, which leaves out week numbers and counts.
func daysFrom(numbers []*dom.Node) (days []*dom.Node, last int) {
	const mostSkipped = 3
	days = numbers[:1:1]
	for i := 1; i < len(numbers) && i-last <= mostSkipped; i++ {
		n, previous := numbers[i], days[len(days)-1]
		number := integer(n.OwnText())
		if number == len(days) && len(days) > 1 && len(days) <= 7 && dom.SameLine(n.Box, previous.Box) && !dom.SameLine(previous.Box, days[len(days)-2].Box) {
			days[len(days)-1], last = n, i
		} else if number == len(days)+1 && (len(days) < 7 || dom.SameColumn(n.Box, days[len(days)-7].Box) && !dom.SameLine(n.Box, days[len(days)-7].Box)) {
			days, last = append(days, n), i
		}
	}
	return days, last
}

var (
	yearText      = regexp.MustCompile(`(?:^|\D)((?:19|2\d)\d\d)(?:\D|$)`)
	numberedMonth = regexp.MustCompile(`^(?:\d{4}\D{1,3}(\d\d?)\D?|(\d\d?)\D{1,3}\d{4})$`)
)

func monthIn(text string) time.Month {
	if found := numberedMonth.FindStringSubmatch(text); found != nil {
		return time.Month(integer(found[1] + found[2]))
	}
	var months []time.Month
	for _, word := range datePiece.FindAllString(text, -1) {
		if m := monthNamed(word); m != 0 {
			months = append(months, m)
		}
	}
	if len(months) != 1 {
		return 0
	}
	return months[0]
}

func yearIn(text string) int {
	if found := yearText.FindStringSubmatch(text); found != nil {
		return integer(found[1])
	}
	return 0
}

func shownText(n *dom.Node) string {
	if n.Tag == "select" {
		return n.PlainText()
	}
	return cmp.Or(n.OwnText(), n.Value)
}

// titled reads the month and the year from the nearest words over the days, or else from what a day is called.
func titled(days []*dom.Node) monthGrid {
	const tallestHeader = 170
	g := monthGrid{days: days, box: days[0].Box}
	for _, d := range days {
		g.box = g.box.Union(d.Box)
	}
	var m time.Month
	var y int
	for up := days[0].Parent; up != nil && (m == 0 || y == 0) && up.Box.Height < 3*(g.box.Height+tallestHeader); up = up.Parent {
		over := where(up.Descendants(), func(n *dom.Node) bool {
			return n.Visible && n.Box.Bottom() <= g.box.Y+2 && n.Box.Y > g.box.Y-tallestHeader && n.Box.X < g.box.Right() && n.Box.Right() > g.box.X && shownText(n) != ""
		})
		slices.SortStableFunc(over, func(a, b *dom.Node) int { return cmp.Compare(b.Box.Bottom(), a.Box.Bottom()) })
		for _, n := range over {
			if text := shownText(n); m == 0 && monthIn(text) != 0 {
				m, g.monthTitle = monthIn(text), n
			}
			if text := shownText(n); y == 0 && yearIn(text) != 0 {
				y, g.yearTitle = yearIn(text), n
			}
		}
		// A month that goes by its number stands next to its year.
		if number := first(over, func(n *dom.Node) bool {
			return y != 0 && isNumber(shownText(n)) && integer(shownText(n)) <= 12 && dom.SameLine(n.Box, g.yearTitle.Box) && n.Box.Distance(g.yearTitle.Box) < largestIcon
		}); m == 0 && number != nil {
			m, g.monthTitle = time.Month(integer(shownText(number))), number
		}
	}
	const unmistakable = 20
	for up, level := days[unmistakable-1], 0; up != nil && level < 3; up, level = up.Parent, level+1 {
		for _, name := range []string{up.Attr("aria-label"), up.Attr("title")} {
			if all := Moments(name); len(all) == 1 && all[0].Day() == unmistakable {
				m, y = all[0].Month(), all[0].Year()
			}
		}
	}
	if m != 0 && y != 0 {
		g.count = 12*y + int(m) - 1
	}
	return g
}

// calendar is an open calendar, of one month or several.
type calendar struct {
	*Operator
	// holds tells its elements from the rest of the page.
	holds func(*dom.Node) bool
	// strides holds how many months each arrow has been seen to move it.
	strides map[arrowKey]int
}

func (c *calendar) months(page *dom.Snapshot) []monthGrid {
	return page.Memo(c, func() any {
		return slices.DeleteFunc(monthGrids(where(page.Nodes, c.holds)), func(g monthGrid) bool { return g.count == 0 })
	}).([]monthGrid)
}

// arrowKey tells an arrow by its place, and by the month of the calendar that it was seen to move.
type arrowKey struct {
	grid int
	x    float64
}

// nearest returns which of the months that are shown is nearest to one, or -1 if none is shown.
func (c *calendar) nearest(page *dom.Snapshot, want int) int {
	grids, at := c.months(page), -1
	for i, g := range grids {
		if at < 0 || abs(want-g.count) < abs(want-grids[at].count) {
			at = i
		}
	}
	return at
}

// turnTo brings a month into view, and returns its grid, or nil.
func (c *calendar) turnTo(t time.Time) *monthGrid {
	const mostTurns, farMonths = 16, 72
	want := monthCount(t)
	for turn := 0; turn < mostTurns && c.ok(); turn++ {
		at := c.nearest(c.Page, want)
		if at < 0 {
			return nil
		}
		g := c.months(c.Page)[at]
		if g.count == want {
			return &g
		}
		if turn < 2 && c.setTitle(t) || turn == 0 && abs(want-g.count) > farMonths && c.zoom(t) {
			continue
		}
		if !c.leaf(want) {
			return nil
		}
	}
	return nil
}

// setTitle uses the fields that some calendars have in their titles, and reports whether there was one to set.
func (c *calendar) setTitle(t time.Time) bool {
	g := c.months(c.Page)[0]
	title, u, value := g.yearTitle, year, t.Format("2006")
	if g.count/12 == t.Year() || title == nil || title.Tag != "select" && !title.Editable {
		title, u, value = g.monthTitle, month, t.Format("01")
	}
	offered := title != nil && slices.ContainsFunc(title.Options, func(o dom.Option) bool { return o.Label == value || u == month && monthNamed(o.Label) == t.Month() })
	if g.count == monthCount(t) || u == month && g.count/12 != t.Year() || !offered && (title == nil || u != year || !title.Editable || title.ReadOnly || title.Value != strconv.Itoa(g.count/12)) {
		return false
	}
	c.tries("set the calendar's " + string(u))
	c.fillSection(title, u, value)
	c.settle()
	return true
}

// arrows returns the buttons that may turn the calendar, from left to right.
func (c *calendar) arrows() []*dom.Node {
	grids := c.months(c.Page)
	if len(grids) == 0 {
		return nil
	}
	g := grids[0]
	if arrows := c.arrowsBeside(g.monthTitle, g.box.Y); len(arrows) > 0 {
		return arrows
	}
	// The month may be named once more in the grid.
	return c.arrowsBeside(g.yearTitle, g.box.Y)
}

func (c *calendar) arrowsBeside(title *dom.Node, above float64) (arrows []*dom.Node) {
	for _, n := range c.Page.Nodes {
		if !c.holds(n) || len(arrows) > 0 && arrows[len(arrows)-1].Contains(n) || !n.Visible || n.Box.Bottom() > above+2 || title != nil && (!dom.SameLine(n.Box, title.Box) || n.Contains(title)) {
			continue
		}
		named := n.Interactive() && len(n.PlainText()) < len("Previous month ") && turning.MatchString(n.PlainText()) || !n.HasText() && isSized(n) && n.Box.Width <= largestIcon && n.ClassEndsIn("prev", "next")
		pressed := isIcon(n) && (len(n.Children) > 0 || n.Picture() || n.HasText() || n.Widget() || n.Tooltip() != "") && !holdsSeveralIcons(n) && n.Closest(func(a *dom.Node) bool {
			return a.Interactive() && (a.Contains(title) && a.Box.Height < largestIcon || a.FormControl())
		}) == nil
		if named || pressed && (speaksOf(n, "next", "prev", "previous", "forward", "backward") || n.Expanded == dom.NotApplicable && !speaksOf(n, "today", "close", "clear", "view", "switch", "select", "down", "up", "mode")) {
			arrows = append(arrows, n)
		}
	}
	slices.SortStableFunc(arrows, leftToRight)
	return arrows
}

var turning = regexp.MustCompile(`(?i)^\W*(next|prev)`)

// guessStride tells by its name and its place how far an arrow turns. Of four, the outer ones turn a year.
func guessStride(arrows []*dom.Node, at int) int {
	arrow, stride := arrows[at], 1
	if speaksOf(arrow, "year", "super", "double") || len(arrows) == 4 && (at == 0 || at == 3) && !speaksOf(arrow, "month") {
		stride = 12
	}
	if speaksOf(arrow, "prev", "previous", "backward") || !speaksOf(arrow, "next", "forward") && speaksOf(arrow, "left") || !speaksOf(arrow, "next", "forward", "right") && at < len(arrows)-max(1, len(arrows)/2) {
		return -stride
	}
	return stride
}

// leaf presses the arrow that comes nearest, and reports whether there is one. It learns what an arrow does from its
// first press. Each month of a pair may have arrows of its own, so it watches the one that has the least way to go.
func (c *calendar) leaf(want int) bool {
	at := c.nearest(c.Page, want)
	g, arrows := c.months(c.Page)[at], c.arrows()
	distance := want - g.count
	var best *dom.Node
	stride := 0
	for i, arrow := range arrows {
		s, known := c.strides[arrowKey{at, arrow.Box.X}]
		if !known {
			s = guessStride(arrows, i)
		}
		nearer := best != nil && s == stride && arrow.Box.Distance(g.box) < best.Box.Distance(g.box)
		if s*distance > 0 && abs(s) <= abs(distance)+abs(s)/2 && (abs(s) > abs(stride) || nearer) && !arrow.IsDisabled() {
			best, stride = arrow, s
		}
	}
	if best == nil {
		return false
	}
	key, presses := arrowKey{at, best.Box.X}, 1
	_, known := c.strides[key]
	if known {
		presses = max(1, int(math.Round(float64(distance)/float64(stride))))
	}
	c.tries("turned the calendar")
	for arrow := best; presses > 0 && c.ok(); presses-- {
		if c.clickIfInReach(arrow) {
			continue
		}
		// The arrow has been drawn anew, or the calendar is at its end.
		c.look()
		if arrow = first(c.arrows(), func(n *dom.Node) bool { return n.Box.X == key.x && !n.IsDisabled() }); arrow == nil {
			break
		}
		c.click(arrow)
	}
	c.settle()
	if grids := c.months(c.Page); at < len(grids) && (!known || grids[at].count == g.count) {
		c.strides[key] = grids[at].count - g.count
	}
	return true
}

func abs(n int) int { return max(n, -n) }

// zoom goes through the calendar's views of years and of months, and reports whether it has any.
func (c *calendar) zoom(t time.Time) bool {
	const mostMoves = 30
	title := c.months(c.Page)[0].yearTitle
	if title == nil || title.Closest(func(a *dom.Node) bool { return a.Interactive() && c.holds(a) && a.Box.Height < largestIcon }) == nil {
		return false
	}
	c.tries("went through the calendar's years")
	c.click(title)
	for range mostMoves {
		c.settle()
		cells := where(c.Page.Nodes, func(n *dom.Node) bool { return n.Visible && n.OwnText() != "" && c.holds(n) })
		years := where(cells, func(n *dom.Node) bool { return len(n.OwnText()) == 4 && yearIn(n.OwnText()) != 0 })
		months := where(cells, func(n *dom.Node) bool { return monthNamed(n.OwnText()) != 0 })
		heading := first(cells, func(n *dom.Node) bool { return yearIn(n.OwnText()) != 0 })
		const fewestYears = 6
		switch wanted := where(years, func(n *dom.Node) bool { return integer(n.OwnText()) == t.Year() }); {
		case !c.ok() || heading == nil || len(years) < fewestYears && len(months) < 12:
			return true
		case len(months) >= 12 && yearIn(heading.OwnText()) == t.Year():
			c.click(where(months, func(n *dom.Node) bool { return monthNamed(n.OwnText()) == t.Month() })[0])
		case len(years) < fewestYears:
			c.click(heading)
		case len(wanted) > 0:
			c.click(wanted[len(wanted)-1])
		default:
			onward := t.Year() > integer(years[len(years)-1].OwnText())
			if arrows := c.arrowsBeside(nil, years[len(years)-fewestYears].Box.Y); c.scroll(years[len(years)/2], 0, map[bool]float64{true: 0.8, false: -0.8}[onward]) {
				continue
			} else if len(arrows) < 2 {
				return true
			} else if onward {
				c.click(arrows[len(arrows)-1])
			} else {
				c.click(arrows[0])
			}
		}
	}
	return true
}

// pickDay reports whether the calendar could be turned to the day.
func (c *calendar) pickDay(t time.Time) bool {
	g := c.turnTo(t)
	if g == nil || t.Day() > len(g.days) {
		return false
	}
	cell := g.days[t.Day()-1]
	if cell.IsDisabled() || cell.Closest(func(a *dom.Node) bool { return a.PlainText() != cell.PlainText() || a.IsDisabled() }).PlainText() == cell.PlainText() {
		c.stuck(Disabled, "%s is disabled in the calendar", t.Format(time.DateOnly))
	}
	c.tries("clicked the day")
	c.click(cell)
	c.look()
	return true
}

// IsOutsideItsMonth reports whether a number is a day that only fills up the grid of another month.
func IsOutsideItsMonth(n *dom.Node) bool {
	if text := n.PlainText(); len(text) > 2 || !isNumber(text) {
		return false
	}
	type key struct{}
	for _, g := range n.Page().Memo(key{}, func() any { return monthGrids(n.Page().Nodes) }).([]monthGrid) {
		own := slices.ContainsFunc(g.days, func(d *dom.Node) bool { return d.Contains(n) || n.Contains(d) })
		if grid := g.days[0].Closest(func(a *dom.Node) bool { return a.Contains(g.days[len(g.days)-1]) }); !own && grid.Contains(n) {
			return true
		}
	}
	return false
}
