package widget

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
)

// Picked is what was done in a dropdown's list.
type Picked struct {
	// Option is the last one that was clicked, or nil, and Others are the names of those that were beside it.
	Option *dom.Node
	Others []string
}

// list is the open list of a dropdown.
type list struct {
	*Operator
	control *dom.Node
	// closed is the page before it was opened, or nil. An option is something that was not showing then, wherever the page has put it.
	closed *dom.Snapshot
	Picked
}

// Choose picks options in a dropdown, and closes it. Each path is an option, after those that lead to it in a cascade.
func (o *Operator) Choose(control *dom.Node, paths [][]string) Picked {
	l := &list{Operator: o, control: control}
	for _, path := range paths {
		// A second click would take it away again. What the test has only typed is not chosen yet.
		if now := o.now(control); len(path) == 1 && hasLabel(Listed(now), path[0]) && (len(now.Entries) > 0 || now.ReadOnly || !now.InDraft()) && (now.Family == dom.Dropdown || now.FormControl()) {
			o.note("%s was chosen already", o.hands.Quote(path[0]))
			continue
		}
		l.open()
		for i, name := range path {
			if option := l.find(name, i == 0); option != nil && i < len(path)-1 {
				l.descend(option, path[i+1])
			} else if option != nil {
				l.pick(option)
			}
		}
	}
	l.close()
	return l.Picked
}

// ChooseOrType types a text into a combobox, and picks the option of that name if one comes up.
func (o *Operator) ChooseOrType(control *dom.Node, text string) Picked {
	l := &list{Operator: o, control: control, closed: o.Page}
	if control.Expanded == dom.True {
		l.closed = nil
	}
	if l.search(control, text, func(page *dom.Snapshot) bool { return len(l.named(page, text)) == 1 }) {
		l.pick(l.named(o.Page, text)[0])
		l.close()
	} else {
		o.blur(control) // A field that takes only its options now drops the text.
		o.look()
	}
	return l.Picked
}

// unpick clicks an option that is chosen.
func (o *Operator) unpick(control *dom.Node, name string) {
	l := &list{Operator: o, control: control}
	l.open()
	if option := l.find(name, true); option != nil && (!Chosen(control).Partial || option.Selectedness() == dom.True) {
		l.pick(option)
	} else {
		o.stuck(Missing, "%s does not hold %s", o.hands.Label(control), o.hands.Quote(name))
	}
	l.close()
}

func (l *list) offers(n *dom.Node) bool {
	control := latest(n.Page(), l.control)
	if box := control.FieldBox; n.Editable || n == control || box != nil && box.Contains(n) && box.Box.Covers(n.Box) {
		return false
	}
	if l.closed != nil {
		return n.NewSince(l.closed)
	}
	popup := n.Page().Memo(l, func() any { return popupBeside(control) }).(*dom.Node)
	return popup.Contains(n) || n.Closest((*dom.Node).IsOption) != nil || control.Contains(n) && !control.Editable
}

func (l *list) entries(page *dom.Snapshot) []*dom.Node {
	return where(page.Nodes, func(n *dom.Node) bool { return n.Visible && hasWord(n.OwnText()) && l.offers(n) })
}

func (l *list) hasOpened(page *dom.Snapshot) bool {
	return len(l.entries(page)) > 0 || l.searchField(page) != nil && l.searchField(page).NewSince(l.closed)
}

func (l *list) open() {
	if l.Option != nil {
		// The last pick may have closed it.
		l.sees(func(page *dom.Snapshot) bool {
			return latest(page, l.control).Expanded == dom.True && page.Find(l.Option.Ref) != nil
		})
		if control := l.now(l.control); control.Expanded != dom.False && slices.ContainsFunc(l.entries(l.Page), func(n *dom.Node) bool { return popupAround(n, control) != nil }) {
			return
		}
		l.settle()
	} else if l.control.Expanded == dom.True || l.control.Expanded == dom.NotApplicable && l.control.Focused && popupBeside(l.control) != nil {
		return
	}
	l.closed = l.Page
	control := l.now(l.control)
	handle, spot := Handle(control)
	l.tries("clicked it")
	if l.clickWith(handle, Click{At: spot}); l.sees(l.hasOpened) || l.searchField(l.Page) != nil {
		return
	}
	if icons := iconsOf(l.now(control)); len(icons) > 0 && !isCross(icons[len(icons)-1]) {
		l.tries("clicked its arrow")
		l.click(icons[len(icons)-1])
		l.sees(l.hasOpened)
	}
}

// searchField returns the field that narrows the options, or nil.
func (l *list) searchField(page *dom.Snapshot) *dom.Node {
	control := latest(page, l.control)
	fields := where(page.Nodes, func(n *dom.Node) bool {
		own := cmp.Or(control.FieldBox, control).Contains(n) || control.Handle.Contains(n)
		return n.Editable && !n.ReadOnly && !n.Disabled && (own && (n.Focused || inSight(n)) || l.closed != nil && n.NewSince(l.closed) && (n.Focused || popupAround(n, control) != nil))
	})
	if focused := first(fields, func(n *dom.Node) bool { return n.Focused }); focused != nil || len(fields) == 0 {
		return focused
	}
	return fields[len(fields)-1]
}

func (l *list) named(page *dom.Snapshot, name string) []*dom.Node {
	found := l.hands.Options(page, name, l.offers)
	if stated := where(found, func(n *dom.Node) bool { return n.Closest((*dom.Node).IsOption) != nil }); len(stated) == 1 {
		return stated
	}
	// Each level of a cascade has a column of its own, and the one that is meant has just come up.
	if l.Option != nil && len(found) > 1 {
		if fresh := where(found, func(n *dom.Node) bool { return n.NewSince(l.Option.Page()) }); len(fresh) > 0 {
			return fresh
		}
	}
	return found
}

// find returns an option, which may have to be searched for, scrolled to, waited for or created. It is nil if the operator is stuck.
func (l *list) find(name string, maySearch bool) *dom.Node {
	offered := func(page *dom.Snapshot) bool { return len(l.named(page, name)) > 0 }
	listed := l.entries(l.Page)
	field := l.searchField(l.Page)
	if !offered(l.Page) && maySearch && field != nil && !l.search(field, name, offered) {
		if creator := l.creator(name); creator != nil {
			l.note("it had no option %s, and offered to create it", l.hands.Quote(name))
			return creator
		}
		// The search may go by something else than the names.
		if len(listed) > 0 {
			l.typeInto(l.now(field), "")
			l.sees(func(page *dom.Snapshot) bool { return len(l.entries(page)) >= len(listed) })
		}
	}
	inside := func() *dom.Node {
		if entries := l.entries(l.Page); len(entries) > 0 {
			column := where(entries, func(n *dom.Node) bool { return l.Option == nil || maySearch || n.Box.X >= l.Option.Box.Right() })
			return append(column, entries...)[len(column)/2]
		}
		return nil
	}
	if !offered(l.Page) && !l.scrollUntil(inside, false, offered) && !l.waitsFor(UntilTimeout, offered) {
		var names []string
		if len(listed) == 0 {
			listed = l.entries(l.Page)
		}
		for _, n := range listed {
			names = append(names, cmp.Or(n.Closest((*dom.Node).IsOption), n).Name())
		}
		l.lacks(slices.Compact(names), "%s has no option %s", l.hands.Label(l.control), l.hands.Quote(name))
		return nil
	}
	found := l.named(l.Page, name)
	// A list that reuses its rows gives them other names as it scrolls.
	if popup := popupAround(found[0], l.now(l.control)); len(found) == 1 && popup != nil && !popup.Box.Covers(found[0].Box) {
		l.hover(found[0])
		if l.sees(offered) {
			found = l.named(l.Page, name)
		}
	}
	if len(found) > 1 {
		l.stuck(Ambiguous, "%s has %d options named %s", l.hands.Label(l.control), len(found), l.hands.Quote(name))
		return nil
	}
	return found[0]
}

// search holds the last letter back. If the field then has the whole name, it is the page that has put it there.
func (l *list) search(field *dom.Node, name string, offered func(*dom.Snapshot) bool) bool {
	const shortestSearch = 3
	l.tries("searched for it")
	if letters := []rune(name); len(letters) > shortestSearch {
		l.typeInto(field, strings.TrimSpace(string(letters[:len(letters)-1])))
		if l.sees(offered) {
			return true
		}
	}
	l.typeInto(l.now(field), name)
	return l.sees(offered)
}

var creating = regexp.MustCompile(`(?i)^\W*(create|add|new|use)\b`)

// creator returns the option that offers to create what was typed, or nil.
func (l *list) creator(name string) *dom.Node {
	for _, n := range l.entries(l.Page) {
		if line := cmp.Or(n.Closest((*dom.Node).IsOption), n); creating.MatchString(line.PlainText()) && line.Text().Contains(name) {
			return line
		}
	}
	return nil
}

// descend opens the level of a cascade or a tree that has the next option.
func (l *list) descend(option *dom.Node, next string) {
	l.Option = option
	offered := func(page *dom.Snapshot) bool {
		return slices.ContainsFunc(l.named(page, next), func(n *dom.Node) bool { return n.Ref != option.Ref })
	}
	// A click would close the level that the pointer has opened.
	if l.hover(option); l.waitsFor(AtRest, offered) {
		return
	}
	l.click(cmp.Or(arrowOf(l.now(option)), l.now(option)))
	l.sees(offered)
}

func (l *list) pick(option *dom.Node) {
	if option.IsDisabled() {
		l.stuck(Disabled, "option %s of %s is disabled", l.hands.Quote(option.Name()), l.hands.Label(l.control))
		return
	}
	l.Option = option
	for _, n := range l.entries(l.Page) {
		if !option.Contains(n) && !n.Contains(option) {
			l.Others = append(l.Others, n.OwnText())
		}
	}
	l.tries("clicked the option")
	handle, _ := Handle(option)
	l.click(handle)
}

func (l *list) close() {
	if l.Option != nil && l.ok() {
		l.dismiss(popupAround(l.Option, latest(l.Option.Page(), l.control)), l.control)
	}
}
