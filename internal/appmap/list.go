package appmap

import (
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lock"
)

// Record is one row, item or card of a page's main list.
type Record struct {
	Node *dom.Node
	// Label is the text by which a person knows it, or "" if it has none that a test may rely on.
	Label string
}

// mainTable returns the table with most rows outside the navigation. One with no column headers is only layout.
func mainTable(page *dom.Snapshot) (table *dom.Node) {
	for _, n := range Front(page).Descendants() {
		if n.IsTable() && n.Visible && !Aside(n) && len(headers(n)) > 0 && (table == nil || len(n.Rows()) > len(table.Rows())) {
			table = n
		}
	}
	return table
}

func headers(table *dom.Node) []*dom.Node {
	return slices.DeleteFunc(slices.Clone(table.Descendants()), func(n *dom.Node) bool { return n.Role != "columnheader" || !n.Visible || !n.HasText() })
}

// Columns returns the headers of the page's main table.
func Columns(page *dom.Snapshot) []*dom.Node {
	if table := mainTable(page); table != nil {
		return headers(table)
	}
	return nil
}

// SortControls returns the column headers that can be clicked, or the link or button in each.
func SortControls(page *dom.Snapshot) (controls []*dom.Node) {
	for _, header := range Columns(page) {
		inner := slices.DeleteFunc(Controls(header), func(n *dom.Node) bool { return !n.HasText() || !n.Widget() })
		switch {
		case strings.EqualFold(header.PlainText(), "id"): // Its order is chance.
		case len(inner) > 0:
			controls = append(controls, inner[0])
		case header.Interactive() || header.HasAttr("aria-sort") || header.HasClassWord("sort", "sortable", "sorting"):
			controls = append(controls, header)
		}
	}
	return controls
}

// Records returns the rows of the page's main table, or else its longest run of like items.
func Records(page *dom.Snapshot) (records []Record) {
	var nodes []*dom.Node
	if table := mainTable(page); table != nil {
		nodes = table.Rows()
	} else {
		nodes = longestRun(page)
	}
	for _, n := range nodes {
		records = append(records, Record{n, recordLabel(n)})
	}
	return records
}

func longestRun(page *dom.Snapshot) (best []*dom.Node) {
	var bestArea float64
	for _, parent := range Front(page).Descendants() {
		if len(parent.Children) < 2 || parent.Tag == "select" || parent.Role == "tablist" || parent.Role == "menu" || parent.Tag == "form" {
			continue
		}
		model := parent.Children[len(parent.Children)/2]
		var run []*dom.Node
		var area float64
		for _, child := range parent.Children {
			listed := child.Role == "listitem" || child.Role == "article" || child.HasClassWord("card", "item", "tile", "entry", "post", "product", "result") || len(parent.Children) > 2 && len(child.Children) > 0
			if listed && child.Visible && child.HasText() && !child.Inline() && child.Like(model) && !slices.ContainsFunc(child.Descendants(), func(n *dom.Node) bool { return n.Editable && n.Visible }) {
				run, area = append(run, child), area+child.Box.Width*child.Box.Height
			}
		}
		if len(run) >= 2 && area > bestArea && !Aside(parent) && parent.Closest(isEntryForm) == nil {
			best, bestArea = run, area
		}
	}
	return best
}

func isEntryForm(n *dom.Node) bool { return (n.Tag == "form" || n.IsDialog()) && hasSaveButton(n) }

func recordLabel(record *dom.Node) string {
	var texts []string
	for _, cell := range record.Cells() {
		header := ""
		if above := cell.ColumnHeader(); above != nil {
			header = above.PlainText()
		}
		if blocks := cell.Blocks(); len(blocks) > 0 && Naming.In(header) {
			texts = slices.Insert(texts, 0, blocks[0])
			break
		} else if len(blocks) > 0 && !strings.EqualFold(header, "id") {
			texts = append(texts, blocks[0])
		}
	}
	for _, n := range record.Descendants() {
		if len(record.Cells()) == 0 && n.Visible && (n.IsTitle() || n.Href() != "") {
			texts = append(texts, n.PlainText())
		}
	}
	for _, text := range append(texts, record.Blocks()...) {
		if MadeByATest(text) {
			return ""
		}
		// A record's own number is no total, and may be relied on.
		if Steady(WithoutNumbers(text)) && !lock.Volatile(text) {
			return text
		}
	}
	return ""
}

// arranging is for the controls of a list that narrow nothing.
var arranging = vocabulary(`all|any|next|previous|prev|first|last|page|show|hide|counts?|sort|order|per page|entries|rows|actions?|bulk`)

// Filters returns the links and dropdowns that may narrow the page's list.
func Filters(page *dom.Snapshot) (filters []*dom.Node) {
	for _, n := range Front(page).Descendants() {
		if !n.Visible || n.Disabled || n.Closest((*dom.Node).IsTable) != nil || Changing.In(n.Name()) && n.Tag == "select" {
			continue
		}
		link := n.Href() != "" && n.Href() != page.URL && SamePath(n.Href(), page.URL) && len(query(n.Href())) > 0 &&
			Steady(n.Name()+"ab") && !arranging.In(n.Name()) && !Deleting.In(n.Name(), n.Href()) && n.Closest(isSiteNavigation) == nil
		dropdown := n.Tag == "select" && !Aside(n) && len(n.Options) > 1 && (!arranging.In(n.Name(), n.Attr("name")) || strings.HasPrefix(words(n.Name()), "all ")) &&
			n.Closest(isEntryForm) == nil
		if link || dropdown {
			filters = append(filters, n)
		}
	}
	return filters
}

// isSiteNavigation tells the app's menu, whose links lead to other lists, from a panel of filters.
func isSiteNavigation(n *dom.Node) bool {
	return (n.Role == "navigation" || n.Role == "complementary" || n.Role == "banner") && !Searching.In(n.Name(), n.Attr("id"), n.Attr("class"), n.Title())
}
