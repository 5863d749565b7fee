package appmap

import (
	"cmp"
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

// Records returns the rows of the page's main table, or else those of its largest list.
func Records(page *dom.Snapshot) []Record {
	type key struct{}
	return page.Memo(key{}, func() any {
		var records []Record
		if list := cmp.Or(mainTable(page), largestList(page)); list != nil {
			nodes, known := list.Region().Records()
			if !known || len(nodes) == 0 && !list.IsTable() {
				nodes = slices.DeleteFunc(slices.Clone(list.Children), func(n *dom.Node) bool { return !looksListed(n) || dom.SoundsEmpty(n.PlainText()) })
			}
			// The cards of a record's own page are its sections, and the first has its title.
			if title := firstTitle(page); len(nodes) > 0 && nodes[0].Contains(title) && !Lasting(page.URL) && title.Closest((*dom.Node).Interactive) == nil && len(Controls(title)) == 0 {
				nodes = nil
			}
			for _, n := range nodes {
				records = append(records, Record{n, recordLabel(n)})
			}
		}
		return records
	}).([]Record)
}

// RecordOf returns the record of the page's main list that an element lies in, or nil.
func RecordOf(n *dom.Node) *Record {
	type key struct{}
	byNode := n.Page().Memo(key{}, func() any {
		byNode, records := map[*dom.Node]*Record{}, Records(n.Page())
		for i := range records {
			byNode[records[i].Node] = &records[i]
		}
		return byNode
	}).(map[*dom.Node]*Record)
	return byNode[n.Closest(func(outer *dom.Node) bool { return byNode[outer] != nil })]
}

// Labels returns the names of the listed records that a test may rely on.
func Labels(page *dom.Snapshot) (labels []string) {
	for _, record := range Records(page) {
		if record.Label != "" {
			labels = append(labels, record.Label)
		}
	}
	return labels
}

// largestList returns the element whose records take most room. A menu and the rows of a form are no lists.
func largestList(page *dom.Snapshot) (best *dom.Node) {
	var bestArea float64
	for _, parent := range Front(page).Descendants() {
		if parent.Tag == "select" || parent.Role == "tablist" || parent.Role == "menu" || parent.Role == "listbox" || parent.HasClassWord("menu", "nav", "tabs", "breadcrumb", "pagination") {
			continue
		}
		var area float64
		for _, child := range parent.Children {
			if looksListed(child) {
				area += child.Box.Width * child.Box.Height
			}
		}
		if area > bestArea && !Aside(parent) && parent.Closest(isEntryForm) == nil {
			best, bestArea = parent, area
		}
	}
	return best
}

// looksListed tells a record from the boxes that only lay a page out, which differ in their heights and their parts.
func looksListed(n *dom.Node) bool {
	if !n.Visible || !n.HasText() || n.Inline() {
		return false
	}
	peers := 0
	for _, other := range n.Parent.Children[:min(len(n.Parent.Children), 30)] {
		sameParts := len(other.Children) > 0 && len(n.Children) > 0 && other.Children[0].Tag == n.Children[0].Tag
		if other.Visible && other.Like(n) && (n.IsRecord() || sameParts && other.Box.Height < 2*n.Box.Height && n.Box.Height < 2*other.Box.Height) {
			peers++
		}
	}
	listed := n.IsRecord() && (peers > 1 || n.Parent.Role == "list" || n.Parent.ClassEndsIn("list", "items", "results", "feed")) || peers > 2 && n.Attr("class") != ""
	return listed && !slices.ContainsFunc(n.Descendants(), func(d *dom.Node) bool { return d.Visible && (d.Editable || d.Tag == "h1" && peers < 3) })
}

// isEntryForm tells a form that saves something from one that only wraps a list.
func isEntryForm(n *dom.Node) bool {
	return (n.Tag == "form" || n.IsDialog()) && slices.ContainsFunc(n.Descendants(), func(inner *dom.Node) bool {
		return inner.Role == "button" && inner.Shown() && Saving.In(inner.Name()) && inner.Closest((*dom.Node).IsRecord) == nil
	})
}

func recordLabel(record *dom.Node) string {
	if len(record.Cells()) == 0 && MadeByATest(record.PlainText()) {
		return ""
	}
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
	var links []string
	for _, n := range record.Descendants() {
		if len(record.Cells()) == 0 && n.Visible && n.IsTitle() {
			texts = append(texts, n.Blocks()[:min(len(n.Blocks()), 1)]...)
		} else if len(record.Cells()) == 0 && n.Visible && n.Href() != "" && len(links) < 3 && !Changing.In(n.Name()) && !Editing.In(n.Name()) {
			links = append(links, n.PlainText())
		}
	}
	// An author or a tag is shorter than a title.
	slices.SortStableFunc(links, func(a, b string) int { return len(b) - len(a) })
	texts = append(texts, links...)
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
var arranging = vocabulary(`all|any|next|previous|prev|first|last|page|show|hide|counts?|per page|entries|rows|actions?|bulk`)

// filters returns the links and dropdowns that may narrow or reorder the page's list.
func filters(page *dom.Snapshot) (found []*dom.Node) {
	if len(Records(page)) == 0 {
		return nil
	}
	for _, n := range Front(page).Descendants() {
		if !n.Visible || n.Disabled || n.Closest(isColumnHeader) != nil || Changing.In(n.Name()) && n.Tag == "select" {
			continue
		}
		// A link that every record has leads to that record.
		link := n.Href() != "" && !opensRecord(n) && n.Href() != page.URL && SamePath(n.Href(), page.URL) && len(query(n.Href())) > 0 &&
			Steady(n.Name()+"ab") && !arranging.In(n.Name()) && !Deleting.In(n.Name(), n.Href()) && !saysChange(withoutData(n.Name()), true) && !isOrder(n.Href()) && !Creating.In(n.Name()) && !Editing.In(n.Name()) && !Exporting.In(n.Name(), n.Href()) && !query(n.Href()).Has("format") && n.Closest(isSiteNavigation) == nil
		dropdown := n.Tag == "select" && RecordOf(n) == nil && len(n.Options) > 1 && (!arranging.In(n.Name(), n.Attr("name")) || strings.HasPrefix(words(n.Name()), "all ")) &&
			n.Closest(isEntryForm) == nil
		if link || dropdown {
			found = append(found, n)
		}
	}
	return found
}

// isSiteNavigation tells the app's menu, whose links lead to other lists, from a panel of filters.
func isSiteNavigation(n *dom.Node) bool {
	return (n.Role == "navigation" || n.Role == "complementary" || n.Role == "banner") && !Searching.In(n.Name(), n.Attr("id"), n.Attr("class"), n.Title())
}

func opensRecord(n *dom.Node) bool {
	return RecordOf(n) != nil && (viewing.In(n.Name()) || slices.ContainsFunc(twinsOf(n), func(twin *dom.Node) bool { return RecordOf(twin) != nil }))
}

var viewing = vocabulary(`^(view|open|show|details?)`)

func isColumnHeader(n *dom.Node) bool { return n.Role == "columnheader" }
