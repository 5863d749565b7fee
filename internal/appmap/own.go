package appmap

import (
	"net/url"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lexicon"
)

// Own tells what belongs to a record that a test has made. Nothing else may be changed.
type Own struct {
	// Mark is the text by which the record is known, and Noun what sort of thing it is.
	Mark, Noun string
	// Page is the address of a page that is all about it, if one is known.
	Page string
	// Older holds the app's pages as they were before any test had written.
	Older Pages
	// Frame holds the controls that stood around its form. They are the site's or its parent's, on whatever page.
	Frame Frame
	// Borrowed says that it stands for an older record, as a line in a basket does.
	Borrowed bool
}

// Frame is a set of controls that stay the same from page to page.
type Frame map[string]bool

func frameID(n *dom.Node) string {
	return n.Tag + " " + withoutData(n.Name()) + " " + Pattern(n.Href())
}

// FrameAround returns the controls of a page that belong neither to a form nor to a listed record.
func FrameAround(page *dom.Snapshot) Frame {
	frame := Frame{}
	for _, n := range page.Nodes {
		// A record's own page has a bare "Edit" too.
		bare := len(strings.Fields(n.Name())) <= 1 && (Editing.In(n.Name()) || Deleting.In(n.Name()) || More.In(n.Name()) || n.Name() == "") && !Aside(n)
		inForm := slices.ContainsFunc(Forms(page), func(f LiveForm) bool {
			return f.Kind != Search && len(f.Fields) > 1 && f.Node.Contains(n) || f.Submit == n || slices.Contains(f.Fields, n)
		})
		if n.Shown() && n.Interactive() && !bare && !inForm && RecordOf(n) == nil && n.Closest((*dom.Node).IsDataRow) == nil {
			frame[frameID(n)] = true
		}
	}
	return frame
}

// Labels returns the elements that show the mark, the likeliest first. A passing message is not among them.
func (o Own) Labels(page *dom.Snapshot) []*dom.Node {
	if o.Mark == "" {
		return nil
	}
	labels := slices.DeleteFunc(Front(page).Region().Showing(o.Mark), func(n *dom.Node) bool {
		return n.Closest(func(outer *dom.Node) bool { return outer.IsNotice() || outer.Tag == "select" || outer.Editable }) != nil
	})
	rank := func(n *dom.Node) (points int) {
		for value, holds := range map[int]bool{4: !Aside(n), 2: RecordOf(n) != nil, 1: n.Closest((*dom.Node).Interactive) != nil} {
			if holds {
				points += value
			}
		}
		return points
	}
	slices.SortStableFunc(labels, func(a, b *dom.Node) int { return rank(b) - rank(a) })
	return labels
}

// Field returns the field in which the mark can be edited, or nil.
func (o Own) Field(page *dom.Snapshot) *dom.Node {
	for _, n := range Front(page).Descendants() {
		if o.Mark != "" && TakesText(n) && isField(n) && n.Role != "searchbox" && n.Family != dom.Dropdown && strings.HasPrefix(strings.TrimSpace(n.Value), o.Mark) {
			return n
		}
	}
	return nil
}

// Shows reports whether the page has the record.
func (o Own) Shows(page *dom.Snapshot) bool { return len(o.Labels(page)) > 0 || o.Field(page) != nil }

// Fills reports whether all that is in front is about the record.
func (o Own) Fills(page *dom.Snapshot) bool {
	first := firstTitle(page)
	titled := slices.ContainsFunc(o.Labels(page), func(n *dom.Node) bool {
		if first.Contains(n) && RecordOf(n) == nil {
			return true
		}
		title := n.Closest(func(outer *dom.Node) bool {
			return outer.Tag == "h1" || outer.Tag == "h2" || page.Modal() != nil && outer.IsTitle()
		})
		return title != nil && (RecordOf(n) == nil || title.Tag == "h1") && !o.Outside(n)
	})
	field := o.Field(page)
	edited := field != nil && RecordOf(field) == nil
	switch {
	case o.Mark == "":
		return false
	case page.Modal() != nil:
		return titled || edited
	case Under(page.URL, o.Page):
		return true
	}
	titled = titled || !Lasting(page.URL) && dom.NewText(Heading(page)).Contains(o.Mark) && len(Records(page)) == 0
	named := strings.Contains(strings.ReplaceAll(words(page.URL), " ", ""), strings.ReplaceAll(words(o.Mark), " ", "")) && len(query(page.URL)) == 0
	// The pages of existing records differ from those that the crawl saw only in their ids.
	return o.Older.At(page.URL) == nil && !o.Older.Name(page.URL) && (titled || edited && Editing.In(page.URL, Heading(page), page.Title) || named || strings.Contains(page.Title, o.Mark))
}

func firstTitle(page *dom.Snapshot) *dom.Node {
	for _, n := range Front(page).Descendants() {
		if n.IsTitle() && n.Visible && n.HasText() && !Aside(n) {
			return n
		}
	}
	return nil
}

// Units returns the rows, cards and forms that hold the record and no other.
func (o Own) Units(page *dom.Snapshot) (units []*dom.Node) {
	for _, label := range o.Labels(page) {
		if unit := unitAround(label); unit != nil && !o.isOlder(unit) {
			units = append(units, unit)
		}
	}
	if field := o.Field(page); field != nil && FormOf(field) != nil {
		units = append(units, FormOf(field).Node)
	}
	return units
}

// tallestPlainUnit bounds, in pixels, a box that only its size makes a record.
const tallestPlainUnit = 260

// unitAround returns the record that a text names. A list of one has no repetition to go by.
func unitAround(label *dom.Node) (unit *dom.Node) {
	if record := RecordOf(label); record != nil && record.Node.IsDataRow() {
		return record.Node
	}
	equipped := false
	for n := label; n.Parent != nil && n.Role != "main" && n.Tag != "body" && !n.IsDialog(); n = n.Parent {
		hasControls := slices.ContainsFunc(n.Descendants(), func(d *dom.Node) bool { return d.Interactive() && !d.Contains(label) && !label.Contains(d) })
		holdsOthers := slices.ContainsFunc(n.Descendants(), func(d *dom.Node) bool {
			// The buttons of a record may be a list too, and stand in one line.
			return d.Visible && (d.Tag == "h1" || TakesText(d) && d.Value == "" || isSearchField(d) || d.IsDataRow() && !d.Contains(label) ||
				d.Contains(label) && (d.IsRecord() || d.IsCard()) && d.Repeated() && !d.Inline())
		})
		// Controls above a record that has its own are those of the list.
		hasToolbar := equipped && slices.ContainsFunc(n.Descendants(), func(d *dom.Node) bool { return d.Visible && d.Interactive() && d.Box.Bottom() <= unit.Box.Y })
		switch {
		case holdsOthers, hasToolbar && !n.IsRecord() && !n.IsCard():
			return unit
		case n.IsDataRow(), (n.IsRecord() || n.IsCard()) && hasControls && n.Repeated():
			return n
		case n.IsRecord() || n.IsCard() || n.Box.Height < tallestPlainUnit:
			if unit, equipped = n, hasControls; hasControls && (n.Role == "listitem" || n.Role == "article" || RecordOf(label) != nil && RecordOf(label).Node == n) {
				return n
			}
		}
	}
	return unit
}

// isOlder recognises an existing record that has come to show the mark, as a forum does its latest post.
func (o Own) isOlder(unit *dom.Node) bool {
	page, label := unit.Page(), recordLabel(unit)
	once := func(labels []string) bool {
		at := slices.Index(labels, label)
		return at >= 0 && !slices.Contains(labels[at+1:], label)
	}
	older := o.Older.At(page.URL)
	return older != nil && older.List != nil && once(older.List.Labels) && once(Labels(page))
}

// Holds reports whether a control can only act on the record. fresh, if set, tells what a control of the record's has
// just brought up.
func (o Own) Holds(n *dom.Node, fresh func(*dom.Node) bool) bool {
	page := n.Page()
	if Everything.In(n.Name()) || !o.Borrowed && o.Older.Name(n.Href()) && !SamePath(n.Href(), page.URL) {
		return false
	}
	for _, unit := range o.Units(page) {
		if unit.Contains(n) && (unit.Tag == "form" && RecordOf(n) == nil || !o.isAnothers(n, unit)) {
			return true
		}
	}
	if fresh != nil && fresh(n) {
		return !o.isAnothers(n, Front(page))
	}
	return o.Fills(page) && (!o.Frame[frameID(n)] || o.IsNamedBy(n.Name()) && n.Href() == "") && (!o.Outside(n) || n.Role == "tab" || Under(n.Href(), o.Page) || o.Frame != nil && n.Closest(isSiteFrame) == nil) &&
		(!o.isAnothers(n, Front(page)) || o.IsAddressedBy(n.Href()))
}

// IsAddressedBy reports whether an address lies under the record's page, or has its noun and then the number of that page.
func (o Own) IsAddressedBy(address string) bool {
	page, err := url.Parse(o.Page)
	if err != nil || address == "" || o.Borrowed {
		return false
	}
	numbers, parts := digits.FindAllString(page.Path, -1), strings.Split(address, "/")
	for i := 1; i < len(parts) && len(numbers) > 0; i++ {
		if parts[i] == numbers[len(numbers)-1] && o.IsNamedBy(lexicon.Singular(parts[i-1])) {
			return true
		}
	}
	return Under(address, o.Page)
}

// Outside is Aside for all but a header that has the record's name for its title.
func (o Own) Outside(n *dom.Node) bool {
	header := n.Closest(func(outer *dom.Node) bool { return isSiteFrame(outer) || outer.Tag == "header" })
	return Aside(n) && (header == nil || header.Role == "navigation" || !slices.ContainsFunc(header.Descendants(), func(title *dom.Node) bool {
		return title.Tag == "h1" && title.Text().Contains(o.Mark)
	}))
}

func isSiteFrame(n *dom.Node) bool {
	return n.Role == "banner" || n.Role == "contentinfo" || n.Role == "navigation"
}

// isAnothers reports whether a control stands in a row or a card within a box that does not show the mark, be that
// marked up as a record or only repeated like one.
func (o Own) isAnothers(n, within *dom.Node) bool {
	marked := func(box *dom.Node) bool { return box.Text().Contains(o.Mark) || box.Contains(o.Field(n.Page())) }
	record := n.Closest((*dom.Node).IsDataRow)
	if listed := RecordOf(n); listed != nil && listed.Node != n && listed.Node.PlainText() != n.PlainText() {
		record = listed.Node
	}
	// "Delete this project" says what it acts on, though it stands in a list of such choices.
	if record != nil && within.Contains(record) && !marked(record) && (record.IsDataRow() || !o.IsNamedBy(n.Name())) {
		return true
	}
	for _, twin := range twinsOf(n) {
		own := n.Closest(func(box *dom.Node) bool { return box.Parent != nil && box.Parent.Contains(twin) })
		other := twin.Closest(func(box *dom.Node) bool { return box.Parent == own.Parent })
		if other != nil && within.Contains(twin) && other.Like(own) && !marked(own) && own.PlainText() != other.PlainText() {
			return true
		}
	}
	return false
}

// IsNamedBy reports whether a control's name says what sort of thing the record is.
func (o Own) IsNamedBy(name string) bool {
	noun := strings.Fields(o.Noun)
	return len(noun) > 0 && slices.Contains(strings.Fields(words(name)), noun[len(noun)-1])
}
