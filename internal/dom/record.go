package dom

import (
	"regexp"
	"slices"
	"strings"
)

// IsRecord reports whether the element is one row, item or card.
func (n *Node) IsRecord() bool { return n.IsDataRow() || n.IsItem() || n.IsCard() && n.Repeated() }

// IsItem reports whether the element is an item of a list, by its role or its class.
func (n *Node) IsItem() bool {
	return n.Role == "listitem" || n.Role == "option" || n.Role == "treeitem" || n.Role == "article" ||
		n.ClassEndsIn("item", "entry", "result") && (len(n.Children) > 1 || n.Repeated())
}

// IsCard reports whether the element is a card by its class.
func (n *Node) IsCard() bool { return n.ClassEndsIn("card", "tile", "widget") }

// Like reports whether two elements are built alike, as the cards of one list are.
func (n *Node) Like(other *Node) bool {
	return n.Tag == other.Tag && n.Role == other.Role && firstClass(n) == firstClass(other)
}

func firstClass(n *Node) string {
	first, _, _ := strings.Cut(strings.TrimSpace(n.Attr("class")), " ")
	return first
}

// Repeated reports whether the element is one of a run of like siblings.
func (n *Node) Repeated() bool {
	if n.Parent == nil {
		return false
	}
	siblings := n.Parent.Children
	at, _ := slices.BinarySearchFunc(siblings, n.Index, func(sibling *Node, index int) int { return sibling.Index - index })
	return slices.ContainsFunc(siblings[max(0, at-2):min(len(siblings), at+3)], func(o *Node) bool { return o != n && o.Visible && o.Like(n) })
}

// Hollow reports whether the element is a list or a named box that is laid out, and has no height only because it is empty.
func (n *Node) Hollow() bool {
	return !n.Visible && len(n.Children) == 0 && n.Box.Height == 0 && n.Box.Width > 0 && n.Parent != nil && n.Parent.Visible && !n.Inline() &&
		(n.Role == "list" || n.Role == "listbox" || n.Role == "feed" || (n.Role == "" || n.Role == "paragraph" || n.Role == "status" || n.Role == "alert") && n.Attr("id")+n.Attr("class")+n.AriaName() != "")
}

// Records returns the rows, items or cards of the region, in the order of the screen. Headers, placeholders and
// lines that say that there is nothing are not records. It reports false if the region is no collection, or several.
func (r Region) Records() (records []*Node, known bool) {
	if r.Owner.Role == "columnheader" {
		return r.Members, true
	}
	if records, known = statedRecords(r.Owner); !known {
		records, known = recordsAmong(r.Members, true)
		known = known && (len(records) > 0 || r.SaysEmpty() || r.showsOnlyItsOwn())
	}
	for len(records) > 1 && records[len(records)-1].sumsUp() {
		records = records[:len(records)-1]
	}
	SortOnScreen(records, func(n *Node) *Node { return n })
	return records, known
}

// showsOnlyItsOwn reports whether a region without records has nothing that a person could take for some, such as a row of buttons.
func (r Region) showsOnlyItsOwn() bool {
	buttons := 0
	for n := range r.Nodes() {
		if n.Visible && (n.Role == "button" || n.Role == "link") && n.HasText() && n.Repeated() && n.Closest((*Node).isFurniture) == nil {
			buttons++
		}
	}
	return buttons < 3 && (r.Owner.OwnText() == "" || r.Owner.Head() != nil)
}

var sumCaption = regexp.MustCompile(`(?i)^((sub|grand |order )?-?totals?|sum)( \(.*\)| due)?:?$`)

// sumsUp reports whether a row is a total of those above it.
func (n *Node) sumsUp() bool {
	at := slices.IndexFunc(n.runs(), run.shown)
	return at >= 0 && n.endRun-n.firstRun > 1 && sumCaption.MatchString(n.runs()[at].text)
}

// statedRecords returns the records of an element whose role makes it a table or a list.
func statedRecords(n *Node) ([]*Node, bool) {
	switch {
	case n.IsTable() || n.Role == "rowgroup":
		if slices.ContainsFunc(n.Descendants(), func(d *Node) bool { return d.Role == "row" }) || !n.HasText() {
			return withoutHeaderRow(n.Rows()), true
		}
	case n.Role == "" && n.isSplitTable():
		return n.Rows(), true
	case n.Role == "list" || n.Role == "listbox" || n.Role == "tree" || n.Role == "feed" || n.Role == "menu" || n.Role == "tablist":
		items := n.outermost((*Node).hasRecordRole)
		if len(items) > 0 || !n.HasText() {
			return slices.DeleteFunc(items, func(item *Node) bool { return item.standsInForRecords() || item.onlyLoadsMore() }), true
		}
	}
	return nil, false
}

func (n *Node) hasRecordRole() bool {
	switch n.Role {
	case "listitem", "option", "menuitem", "menuitemcheckbox", "menuitemradio", "treeitem", "tab", "article", "row":
		return true
	}
	return false
}

var columnName = regexp.MustCompile(`(?i)^(\w+ )?(name|title|subject|status|state|date|type|role|email|price|amount|total|qty|quantity|actions?|id|#|item|product|customer|user|owner|description|number|no\.|size|from|file|order|task|job)$`)

// withoutHeaderRow drops a first row that only its class or its bold type makes a header.
func withoutHeaderRow(rows []*Node) []*Node {
	if len(rows) == 0 || len(rows[0].Children) < 2 || !SameLine(rows[0].Children[0].Box, rows[0].Children[1].Box) {
		return rows
	}
	first := rows[0]
	if table := first.Closest((*Node).IsTable); table != nil && slices.ContainsFunc(table.Descendants(), func(d *Node) bool { return d.Role == "columnheader" }) {
		return rows
	}
	bold := func(row *Node) bool {
		return row.HasText() && !slices.ContainsFunc(row.runs(), func(r run) bool { return r.shown() && r.flags&(runProminent|runUpper) == 0 })
	}
	// An unread message is bold too, but is not made of the usual names of columns.
	names := len(rows) > 1 && first.Attr("class") != rows[1].Attr("class") || slices.ContainsFunc(first.runs(), func(r run) bool { return columnName.MatchString(r.text) })
	wordsOnly := names && !first.HasClassWord("unread", "new") && !strings.ContainsAny(first.PlainText(), "0123456789") && !slices.ContainsFunc(first.Descendants(), (*Node).Editing)
	if first.HasClassWord("head", "header", "thead", "heading") || wordsOnly && bold(first) && (len(rows) == 1 || !bold(rows[1])) {
		return rows[1:]
	}
	return rows
}

// recordsAmong finds the records among siblings, or inside the one of them that holds any. outermost says that the
// siblings are the region's own, and so cannot be the parts of one record.
func recordsAmong(members []*Node, outermost bool) ([]*Node, bool) {
	content := withoutHeaderRow(slices.DeleteFunc(slices.Clone(members), func(n *Node) bool { return !n.mayBeOrHoldRecords() }))
	if stated := slices.DeleteFunc(slices.Clone(content), func(n *Node) bool { return !n.hasRecordRole() }); len(stated) > 0 {
		return slices.DeleteFunc(stated, func(n *Node) bool { return n.Role == "row" && !n.IsDataRow() }), true
	}
	run := longestRun(content)
	lists := slices.DeleteFunc(slices.Clone(content), func(n *Node) bool { return n.namedAsRecord() || !n.holdsStatedList() })
	switch {
	case len(run) > 1 && (len(lists) == 0 || len(lists) >= len(run) || run[0].namedAsRecord()):
		if grouped := recordsOfGroups(run); grouped != nil {
			return grouped, true
		}
		return run, outermost || !arePartsOfOne(run)
	case len(lists) == 1:
		return recordsIn(lists[0])
	case len(lists) > 1:
		return nil, false
	}
	return recordsOfOne(content)
}

func recordsIn(n *Node) ([]*Node, bool) {
	if records, stated := statedRecords(n); stated {
		return records, true
	}
	return recordsAmong(n.Children, false)
}

// recordsOfOne handles siblings of which no two are alike: one of them may wrap the records, or be the only one.
func recordsOfOne(content []*Node) ([]*Node, bool) {
	var found [][]*Node
	for _, n := range content {
		if inner, known := recordsIn(n); !n.namedAsRecord() && known && (len(inner) > 1 || len(inner) == 1 && (len(n.Children) == 1 || inner[0].namedAsRecord())) {
			found = append(found, inner)
		} else if n.namedAsRecord() || len(content) == 1 && n.Tag != "p" && !n.Inline() && (len(n.Children) > 1 || n.Boxed() || n.Parent.ClassEndsIn("list", "items", "results", "feed", "grid")) {
			found = append(found, []*Node{n})
		}
	}
	if len(found) == 1 {
		return found[0], true
	}
	return nil, len(content) == 0
}

// recordsOfGroups returns the records in boxes that only group them, by a heading or for the layout. Otherwise it is nil.
func recordsOfGroups(groups []*Node) (all []*Node) {
	for _, group := range groups {
		inner, known := recordsIn(group)
		if !known || len(inner) == 0 || group.IsCard() || group.IsItem() || !inner[0].hasRecordRole() && !inner[0].IsCard() && !inner[0].IsItem() {
			return nil
		}
		beside := func(r run) bool {
			return r.shown() && r.node.Closest(func(a *Node) bool {
				return a == group || a.IsTitle() || a.Parent == inner[0].Parent && a.Tag == inner[0].Tag
			}) == group
		}
		if slices.ContainsFunc(group.runs(), beside) {
			return nil
		}
		all = append(all, inner...)
	}
	return all
}

// arePartsOfOne reports whether like elements are more likely the lines or the cells of one record.
func arePartsOfOne(run []*Node) bool {
	first := run[0]
	if first.namedAsRecord() || first.Parent.ClassEndsIn("list", "items", "results", "feed", "grid") {
		return false
	}
	return len(first.Children) < 2 && !first.Boxed() && (firstClass(first) == "" || SameLine(first.Box, run[1].Box))
}

func (n *Node) namedAsRecord() bool {
	return n.ClassEndsIn("card", "tile", "item", "entry", "result", "chip", "tag") || n.ClassEndsIn("row") && len(n.Children) > 1 && n.Box.Height < 2*captionAbove
}

func (n *Node) holdsStatedList() bool {
	return slices.ContainsFunc(n.Subtree(), func(d *Node) bool {
		return (d.Visible || d.Hollow()) && (d.IsTable() || d.Role == "list" || d.Role == "listbox" || d.Role == "feed") &&
			d.Closest(func(a *Node) bool { return a == n.Parent || a.isFurniture() || a != d && a.namedAsRecord() }) == n.Parent
	})
}

// isFurniture reports whether the element serves a collection, as its title and its pager do.
func (n *Node) isFurniture() bool {
	switch n.Role {
	case "navigation", "toolbar", "tablist", "search", "separator":
		return true
	}
	if n.Tag == "header" || n.Tag == "footer" || n.FormControl() && n.Role != "listbox" || n.ClassEndsIn("pagination", "pager", "toolbar", "footer", "tabs", "actions") {
		return true
	}
	// Each of these may also be what a list is made of.
	switch {
	case n.Tag == "label":
		return n.Control == nil || n.Control.Checked == NotApplicable || !n.Repeated()
	case n.Role == "heading" || n.IsTitle() && len(n.Children) < 2:
		return !slices.ContainsFunc(n.Children, func(child *Node) bool { return child.Href() != "" && child.PlainText() == n.PlainText() }) || !n.Repeated()
	}
	return (n.Role == "status" || n.Role == "alert" || n.ClassEndsIn("total", "totals", "summary")) && !n.Repeated()
}

func (n *Node) mayBeOrHoldRecords() bool {
	switch {
	case n.Hollow():
		return n.holdsStatedList()
	case n.IsTable() || n.Role == "list":
		return n.Visible && !n.isFurniture()
	case !n.Visible || n.standsInForRecords() || n.onlyLoadsMore():
		return false
	case n.hasRecordRole() || n.namedAsRecord() && !n.isFurniture():
		return true
	case n.isFurniture() || n.Role == "button" || n.Role == "link" && n.Inline() && !n.Repeated():
		return false
	}
	return slices.ContainsFunc(n.Subtree(), func(d *Node) bool {
		return d.Visible && (d.Picture() || d.OwnText() != "" || d.Editing()) && d.Closest(func(a *Node) bool { return a == n || a.Role == "button" }) == n
	})
}

var loadsMore = regexp.MustCompile(`(?i)^\W*((load|show|view|see) (more|all|older)|add (an? |another |new ))`)

func (n *Node) onlyLoadsMore() bool {
	return n.endRun-n.firstRun <= 2 && n.nextSibling() == nil && n.Role != "menuitem" && loadsMore.MatchString(n.PlainText()) &&
		slices.ContainsFunc(n.Subtree(), func(d *Node) bool {
			return d.Interactive() && d.PlainText() == n.PlainText() && d.Checked == NotApplicable
		}) && !n.holdsCheckbox()
}

func (n *Node) holdsCheckbox() bool {
	return slices.ContainsFunc(n.Descendants(), func(d *Node) bool { return d.Checked != NotApplicable })
}

// longestRun returns the most siblings that are built alike.
func longestRun(siblings []*Node) (longest []*Node) {
	const mostModels = 6
	for _, model := range siblings[:min(len(siblings), mostModels)] {
		if run := slices.DeleteFunc(slices.Clone(siblings), func(n *Node) bool { return !n.builtLike(model) }); len(run) > len(longest) {
			longest = run
		}
	}
	return longest
}

// builtLike is Like for lists whose items differ by a class such as "odd" or "unread", or have no class at all.
func (n *Node) builtLike(other *Node) bool {
	if n.Tag != other.Tag || n.Role != other.Role {
		return false
	}
	own, others := strings.Fields(n.Attr("class")), strings.Fields(other.Attr("class"))
	shared := len(slices.DeleteFunc(slices.Clone(own), func(class string) bool { return !slices.Contains(others, class) }))
	if shared > 0 && 2*shared >= min(len(own), len(others)) && (n.Like(other) || shared == min(len(own), len(others))) {
		return true
	}
	sameParts := slices.EqualFunc(n.Children, other.Children, func(a, b *Node) bool { return a.Tag == b.Tag })
	return sameParts && (len(n.Children) > 1 || len(own)*len(others) == 0) || len(own)+len(others) == 0 && n.Box.Height == other.Box.Height
}

// IsNotice reports whether the element is a passing message, by its role or its class.
func (n *Node) IsNotice() bool {
	return n.Role == "alert" || n.Role == "status" || n.HasAttr("class") && n.endRun-n.firstRun <= 12 &&
		n.HasClassWord("alert", "toast", "snackbar", "flash", "notice", "notification", "messagelist", "success")
}
