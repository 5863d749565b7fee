package plainstep

import (
	"strconv"

	"github.com/plainstep/plainstep/internal/step"
)

// Button is a button.
type Button struct{ Control[Button] }

// Link is a link.
type Link struct{ Control[Link] }

// ExpectHref checks where it points.
func (c Link) ExpectHref(address string) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.AssertHref, Value: address})
}

// Dialog is a dialog that the page draws. For the browser's own, use [Page.Do].
type Dialog struct{ Control[Dialog] }

// Close closes it, by its close button or with Escape.
func (c Dialog) Close() {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.Close})
}

// ExpectOpen checks that it is open. For the opposite, use ExpectHidden.
func (c Dialog) ExpectOpen() {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.AssertOpen})
}

// Menu is a menu, or the button that opens one.
type Menu struct{ Control[Menu] }

// Open opens it, unless it is open.
func (c Menu) Open() {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.Open})
}

// Close closes it, unless it is closed.
func (c Menu) Close() {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.Close})
}

// Pick opens it if need be, and picks an item.
func (c Menu) Pick(item string) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.Pick, Value: item})
}

// ExpectOpen checks that it is open.
func (c Menu) ExpectOpen() {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.AssertOpen})
}

// ExpectClosed checks that its button shows it as closed.
func (c Menu) ExpectClosed() {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.AssertClosed})
}

// Tabs is a list of tabs.
type Tabs struct{ Control[Tabs] }

// OpenTab opens the tab with this name.
func (c Tabs) OpenTab(name string) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.OpenTab, Value: name})
}

// ExpectActive checks which tab is active.
func (c Tabs) ExpectActive(name string) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.AssertActiveTab, Value: name})
}

// Image is a picture.
type Image struct{ Control[Image] }

// ExpectLoaded checks that it has loaded.
func (c Image) ExpectLoaded() {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.AssertLoaded})
}

// ExpectAlt checks its alt text.
func (c Image) ExpectAlt(text string) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.AssertAlt, Value: text})
}

// Table is a table or a grid.
type Table struct{ Control[Table] }

// ExpectRowCount checks its number of rows. A header row is not counted.
func (c Table) ExpectRowCount(n int) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.AssertRowCount, Value: strconv.Itoa(n)})
}

// ExpectRow checks that one of its rows holds this text.
func (c Table) ExpectRow(text string) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.AssertRowContains, Value: text})
}

// SortBy sorts its rows by a column, ascending.
func (c Table) SortBy(column string) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.Sort, Value: column, Extra: "ascending"})
}

// SortByDescending sorts them the other way.
func (c Table) SortByDescending(column string) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.Sort, Value: column, Extra: "descending"})
}

// Tooltip is a tooltip, or an element that has one.
type Tooltip struct{ Control[Tooltip] }

// ExpectSays checks that it holds this text.
func (c Tooltip) ExpectSays(text string) {
	c.page.t.Helper()
	c.do(step.Step{Verb: step.AssertTooltip, Value: text})
}

// Element is a label, a row or a cell.
type Element struct{ Control[Element] }
