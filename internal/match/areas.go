package match

import (
	"math"
	"path"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/target"
)

// topBand is how far down, in pixels, the bars at the top of a page begin.
const topBand = 90

// areaFit says how well an element that holds others is of the kind.
func (p *page) areaFit(n *dom.Node, k target.Kind) grade {
	if n.Tag == "html" || n.Tag == "body" || !n.Visible && !n.Hollow() {
		return 0
	}
	if k.IsRegion() {
		if n.Widget() || len(n.Children) == 0 && !p.isPlainRegion(n, k) {
			return 0
		}
		return p.regionFit(n, k)
	}
	switch k {
	case "row":
		if n.Role == "row" {
			return gradeOf(n.IsDataRow() && !laysOutCell(n), false, inTableFoot(n) && !slices.ContainsFunc(n.Children, func(cell *dom.Node) bool { return cell.Role == "columnheader" }))
		}
		return gradeOf(false, false, n.IsItem(), p.isStrip(n))
	case "headerrow":
		return gradeOf(n.Role == "row" && !n.IsDataRow() && !inTableFoot(n) && len(n.Cells()) > 1)
	case "cell":
		return gradeOf(n.IsCell() && n.Role != "columnheader", false, n.IsCell())
	case "table":
		if whole, split := p.splitTables[n]; split {
			return gradeOf(whole)
		}
		return gradeOf(n.IsTable(), false, n.ClassEndsIn("table", "datatable", "datagrid") && len(n.Children) > 0 || n.ClassEndsIn("grid") && len(n.Children) > 1 && !hasClass(n, "grid"), n.LaidOutAsTable())
	case "list":
		listed := n.Role == "list" || n.Role == "listbox" || n.Role == "tree" || n.Role == "feed"
		plain := (listed || n.ClassEndsIn("list", "items", "results", "feed")) && !p.inNavigation(n)
		return gradeOf(plain, false, listed, n.IsTable())
	case "item":
		isItem := n.IsItem() || n.IsDataRow()
		return gradeOf(isItem && !p.inNavigation(n), false, isItem || n.IsCard())
	case "card":
		return gradeOf(n.IsCard(), n.Role == "article" || n.ClassEndsIn("panel", "box"), n.IsItem() && !p.inNavigation(n), n.Repeated() && len(n.Children) > 1 && n.Box.Height > largestIcon && n.TitleNode() != nil)
	case "dialog":
		return p.dialogFit(n)
	case "message":
		return p.messageFit(n)
	case "tooltip":
		// The role may be on an unseen copy of the text, or on a box without a size.
		return gradeOf(n.Role == "tooltip" && n.HasText(), n.HasText() && n.Floating() && len(n.Descendants()) < smallUnit/4 &&
			(p.called(n, "tooltip", "popover") || p.called(n, "popup") && !slices.ContainsFunc(n.Subtree(), (*dom.Node).Interactive) || slices.ContainsFunc(n.Descendants(), func(d *dom.Node) bool { return d.Role == "tooltip" && !d.Visible })))
	case "menu":
		if n.Widget() || len(n.Children) == 0 {
			return 0
		}
		listed := n.Role == "menu" || n.Role == "menubar" || n.ClassEndsIn("menu", "submenu", "dropdown") || n.Role == "list" && p.called(n, "menu")
		return gradeOf(listed && p.inPopup(n), n.Role == "list" && n.Floating() && n.Box.Width < p.snapshot.Viewport.Width/3 && n.Box.Height < p.snapshot.Viewport.Height*0.8, listed || n.Role == "navigation", p.regionFit(n, "sidebar") == fully)
	case "tabs":
		return gradeOf(n.Role == "tablist", n.ClassEndsIn("tabs", "tablist"))
	case "form":
		return gradeOf(n.Role == "form" || n.Role == "search", n.ClassEndsIn("form") || n.Tag == "fieldset")
	case "frame":
		return gradeOf(n.Tag == "iframe" || n.Tag == "frame")
	case "progress":
		return gradeOf(n.Role == "progressbar", n.ClassEndsIn("spinner", "loader", "loading", "progress") || hasClass(n, "spinner-border", "animate-spin"))
	case "section", "column":
		stated := slices.Contains([]string{"region", "group", "form", "article", "tabpanel", "complementary"}, n.Role)
		return gradeOf(stated || n.ClassEndsIn("section", "panel", "card", "column", "pane", "box", "module", "lane"), len(n.Children) > 1 && !n.IsTitle() && p.of(n).role == structure && n.Box.Height > largestIcon)
	}
	return 0
}

// isPlainRegion reports whether an element that holds nothing but text is a region all the same, as a footer of one line is.
func (p *page) isPlainRegion(n *dom.Node, k target.Kind) bool {
	stated := slices.Contains([]string{"banner", "contentinfo", "complementary", "main", "navigation"}, n.Role) || hasClass(n, string(k)) || n.Attr("id") == string(k)
	return stated && n.HasText() && !n.Inline() && p.regionFit(n, k) >= nearly
}

func (p *page) regionFit(n *dom.Node, k target.Kind) grade {
	window, box := p.snapshot.Viewport, n.Box
	top := p.snapshot.Root.Box.Y
	wide := box.Width > window.Width/2
	atTop := wide && box.Height < 2*topBand && (box.Y-top < topBand || box.Y >= 0 && box.Y < topBand && n.Floating())
	narrow := box.Width < window.Width*0.4 && box.Height > box.Width*0.8
	atSide := narrow && box.Height > window.Height*0.6 && (box.X < topBand || box.Right() > window.Width-topBand)
	switch k {
	case "header":
		marked := n.Role == "banner" || n.Role == "navigation" || p.called(n, "header", "topbar", "navbar", "masthead", "appbar", "topnav")
		return gradeOf(atTop && marked && box.Y-top < topBand/2 || n.Role == "banner" && wide, atTop && marked, atTop && box.Y-top < 10 || n.Role == "navigation" && wide && box.Bottom()-top < 2.5*topBand, n.ClassEndsIn("header") || n.Tag == "header" || n.Tag == "thead")
	case "navigation":
		marked := (n.Role == "navigation" || n.Role == "menubar" || n.ClassEndsIn("navbar", "nav", "navigation", "topbar")) && !p.called(n, "breadcrumb", "pagination")
		return gradeOf(marked && atTop, marked && p.regionFit(n, "breadcrumb")+p.regionFit(n, "pagination") == 0 || n.Role == "banner", atTop && box.Y-top < 10 || p.regionFit(n, "sidebar") == fully)
	case "sidebar":
		marked := n.Role == "complementary" || p.called(n, "sidebar", "sidenav", "sider", "aside", "sidemenu", "drawer")
		return gradeOf(marked && narrow, atSide && n.Role == "navigation", atSide || marked && box.Width < window.Width/2)
	case "footer":
		return gradeOf(n.Role == "contentinfo" || n.Tag == "footer" && wide, n.ClassEndsIn("footer") && wide || n.Attr("id") == "footer", n.Tag == "footer" || n.Tag == "tfoot" || p.called(n, "footer"))
	case "main":
		return gradeOf(n.Role == "main", wide && box.Width < window.Width && box.Height > window.Height/2 && p.called(n, "main", "content"))
	case "toolbar":
		return gradeOf(n.Role == "toolbar" || p.called(n, "toolbar"), n.ClassEndsIn("tools", "actions", "controls"), atTop)
	case "breadcrumb":
		return gradeOf(p.called(n, "breadcrumb", "crumb") || lexicon.Key(n.AriaName()) == "breadcrumb")
	}
	return gradeOf(p.called(n, "pagination", "pager", "paginator", "paginate", "paging") || n.Role == "navigation" && slices.ContainsFunc(lexicon.Split(n.AriaName()), func(w lexicon.Word) bool { return w.Stem == "pagination" || w.Stem == "page" }))
}

// findSplitTables finds tables that keep their header in a table of its own. The box around both is the table that a person sees.
func (p *page) findSplitTables() {
	p.splitTables = map[*dom.Node]bool{}
	var head *dom.Node
	for _, n := range p.shown {
		if !n.IsTable() {
			continue
		}
		if head != nil && dom.SameColumn(head.Box, n.Box) && math.Abs(n.Box.Y-head.Box.Bottom()) < sameDistance {
			p.splitTables[head], p.splitTables[n] = false, false
			p.splitTables[head.Closest(func(a *dom.Node) bool { return a.Contains(n) })] = true
		}
		if head = n; slices.ContainsFunc(n.Descendants(), (*dom.Node).IsDataRow) {
			head = nil
		}
	}
}

func (p *page) dialogFit(n *dom.Node) grade {
	if modal := p.snapshot.Modal(); modal != nil {
		return gradeOf(n == modal, false, n.IsDialog() && !modal.Contains(n) && !n.Contains(modal))
	}
	floats := n.Floating() || n.Parent != nil && n.Parent.Floating()
	return gradeOf(n.IsDialog(), floats && n.HasText() && n.ClassEndsIn("modal", "dialog", "popup", "drawer", "sheet", "tray", "offcanvas", "popover"))
}

func (p *page) messageFit(n *dom.Node) grade {
	if n.Widget() || !n.HasText() || len(n.Descendants()) > smallUnit || p.of(n).widget != nil {
		return 0
	}
	stated := n.Role == "alert" || n.Role == "status" || n.Role == "alertdialog" || n.Attr("aria-live") == "polite" || n.Attr("aria-live") == "assertive"
	marked := p.called(n, "alert", "toast", "snackbar", "flash", "notice", "notification", "message", "messagelist", "msg", "banner", "callout", "error", "errornote", "errorlist", "feedback")
	if !stated && slices.ContainsFunc(n.Descendants(), func(d *dom.Node) bool { return d.FormControl() || d.IsItem() && d.Interactive() || d.Role == "row" }) {
		return 0
	}
	toned := p.of(n).role == text && (hasClass(n, "success", "warning", "danger", "info") || n.Ink() == "red" && p.called(n, "help", "hint") || p.called(n, "status", "result"))
	return gradeOf(stated || marked && !p.inNavigation(n), toned)
}

var tones = []string{"error", "warning", "success"}

// toneOf returns the words for the sort of message that the element is: "error", "success" or "warning".
func (p *page) toneOf(n *dom.Node) []name {
	var marks []lexicon.Word
	for _, inner := range n.Subtree() {
		if inner.Visible && inner.HasText() && !inner.Widget() {
			marks = append(marks, p.identityOf(inner)...)
		}
	}
	// The wording and the colour speak only where no class does.
	for _, evidence := range [][]lexicon.Word{marks, lexicon.Split(n.Ink()), p.contentOf(n)} {
		for _, tone := range tones {
			if slices.ContainsFunc(evidence, func(w lexicon.Word) bool { return w.Is(tone) }) {
				var names nameList
				for _, wording := range map[string][]string{"error": {"error", "validation error", "validation", "failure", "danger", "red"}, "warning": {"warning", "yellow"}, "success": {"success", "confirmation", "green"}}[tone] {
					names.hint("tone", wording, fromText)
					names[len(names)-1].whole = true
				}
				return names
			}
		}
	}
	return nil
}

// isStrip reports whether the element is laid out as a row of a list, though nothing says so.
func (p *page) isStrip(n *dom.Node) bool {
	return len(n.Children) > 1 && n.Box.Width > 3*n.Box.Height && !n.IsCell() && n.Role != "rowgroup" && n.Box.Height < 2*topBand && !n.Widget() && n.HasText()
}

// isUnit reports whether the element holds one record or one topic, whose controls belong to no other.
func (p *page) isUnit(n *dom.Node) bool {
	return n.Role == "row" && !laysOutCell(n) || n.Tag == "fieldset" || n.IsDialog() || n.IsItem() || n.IsCard()
}

// laysOutCell reports whether a row is all of a table that only arranges one part of a wider line.
func laysOutCell(row *dom.Node) bool {
	body := row.Parent
	return row.Tag == "tr" && len(body.Children) == 1 && len(body.Parent.Children) == 1 && len(body.Parent.Parent.Children) == 1 &&
		slices.ContainsFunc(body.Parent.Parent.Parent.Children, func(o *dom.Node) bool { return !o.Contains(row) && o.HasText() && dom.SameLine(o.Box, row.Box) })
}

func (p *page) inNavigation(n *dom.Node) bool {
	return n.Closest(func(a *dom.Node) bool {
		return a.Role == "navigation" || a.Role == "menu" || a.Role == "tablist" || a.Role == "banner" || a.Role == "contentinfo" ||
			a.Tag != "body" && a.Tag != "html" && a.ClassEndsIn("nav", "navbar", "menu", "breadcrumb", "pagination", "tabs")
	}) != nil
}

// inSiteMenu reports whether the element is among the links that every page has, whatever its title.
func (p *page) inSiteMenu(n *dom.Node) bool {
	return n.Role == "link" && n.Closest(func(a *dom.Node) bool {
		return a.Role == "banner" || a.Role == "contentinfo" || p.areaFit(a, "sidebar") >= nearly || p.areaFit(a, "navigation") == fully
	}) != nil
}

// instanceFit says how well the element is one of the things that the noun names, such as a "todo" or an "order".
func (p *page) instanceFit(n *dom.Node, noun *wanted) grade {
	listed := p.isUnit(n) && n.Tag != "fieldset" && (n.Role != "row" || n.IsDataRow())
	// In a list of terms that the noun names, the link that fills a term stands for its entry.
	if term := n.Parent; n.Visible && n.Role == "link" && term != nil && term.Tag == "dt" && term.Parent != nil && term.PlainText() == n.PlainText() {
		return gradeOf(noun.hasWord(len(noun.words)-1, p.identityOf(term.Parent)))
	}
	if !n.Visible || n.Parent == nil || n.IsCell() || (!listed && !n.Repeated()) {
		return 0
	}
	has := func(words []lexicon.Word) bool { return noun.hasWord(0, words) }
	for class := range dom.IdentifierWords(n.Attr("class")) {
		if w := lexicon.NewWord(class); has([]lexicon.Word{w}) && (listed || n.ClassEndsIn(class)) {
			return gradeOf(w.SameStem(noun.words[0]), true)
		}
	}
	inList := len(n.Children) > 1 && n.HasText() && has(p.identityOf(n.Parent)) && p.called(n.Parent, "list", "grid", "result", "item")
	if listed && p.isOne(n, noun) {
		return loosely
	}
	if !listed && !inList || p.inNavigation(n) {
		return 0
	}
	for up, level := n.Parent, 0; up != nil && level < contextLevels && !up.IsItem(); up, level = up.Parent, level+1 {
		if level < 3 && has(slices.Concat(p.identityOf(up), lexicon.Split(up.AriaName()))) {
			return nearly
		}
		if title := p.titleOver(up, n); title != "" {
			return gradeOf(false, false, has(lexicon.Split(title)))
		}
	}
	return 0
}

// isOne reports whether a record calls itself by the noun and a number, or leads to an address that has the noun before its own name.
func (p *page) isOne(record *dom.Node, noun *wanted) bool {
	if words := p.contentOf(record); len(words) > 1 && words[0].SameStem(noun.words[0]) && words[1].IsNumber() {
		return true
	}
	at := slices.IndexFunc(record.Descendants(), func(d *dom.Node) bool { return d.Role == "link" && d.HasText() })
	if at < 0 || !record.Repeated() || slices.ContainsFunc(record.Descendants(), p.isUnit) {
		return false
	}
	folder := path.Base(path.Dir(strings.TrimSuffix(record.Descendants()[at].Attr("href"), "/")))
	return lexicon.Singular(folder) == noun.words[0].Stem
}
