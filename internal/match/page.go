package match

import (
	"slices"
	"sync"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lexicon"
)

// page holds what has been worked out about a snapshot. Each fact is worked out when it is first needed.
type page struct {
	sync.Mutex
	snapshot    *dom.Snapshot
	shown       []*dom.Node
	facts       []facts
	icons       map[string][]*lexicon.Icon
	radioGroups map[*dom.Node]bool
	// splitTables is true for the box around a table in two parts, and false for the parts.
	splitTables map[*dom.Node]bool
}

type facts struct {
	role role
	// operable says that pressing it does something, because it is a control or lies in one.
	operable bool
	// widget is the nearest control by tag or role that holds it, itself included.
	widget                             *dom.Node
	names, areaNames                   []name
	content, identity, near, distant   []lexicon.Word
	hasNames, hasAreaNames, hasContent bool
	// listed says that it is one of its parent's records, once the parent knowsRecords.
	listed, knowsRecords    bool
	hasIdentity, hasContext bool
}

// role is the part that an element plays among the candidates.
type role uint8

const (
	// structure only groups other elements.
	structure role = iota
	control
	text
	picture
	// piece is a label, a caption or an icon of a control, which stands for it.
	piece
)

type pageKey struct{}

// open returns the page for a snapshot, locked. The caller unlocks it.
func open(s *dom.Snapshot) *page {
	p := s.Memo(pageKey{}, func() any { return newPage(s) }).(*page)
	p.Lock()
	return p
}

func newPage(s *dom.Snapshot) *page {
	p := &page{snapshot: s, facts: make([]facts, len(s.Nodes)), icons: map[string][]*lexicon.Icon{}}
	for _, n := range s.Nodes {
		f := p.of(n)
		if n.Parent != nil {
			f.operable, f.widget = p.of(n.Parent).operable && !n.Parent.Editable, p.of(n.Parent).widget
		}
		if n.Control != nil && n.Control.Shown() {
			f.widget = n.Control
		}
		f.role = p.roleOf(n, f.widget)
		if f.role == control {
			f.operable = true
			if n.Widget() && !n.Editable {
				f.widget = n
			}
		}
		if n.Shown() || (n.InputType() == "file" && n.Parent != nil && n.Parent.Visible) {
			p.shown = append(p.shown, n)
		}
	}
	p.findRadioGroups()
	p.findSplitTables()
	return p
}

func (p *page) of(n *dom.Node) *facts { return &p.facts[n.Index] }

func (p *page) roleOf(n, widget *dom.Node) role {
	switch {
	case n.Tag == "select" && n.Handle != nil:
		return piece
	case n.Widget() || n.FormControl() && n.Family != dom.NoFamily:
		return control
	// An icon of help beside the words of a label is no part of its control.
	case widget != nil && (!n.Picture() && n.Role != "img" || widget.Contains(n) || widget.Checked != dom.NotApplicable || !n.Closest(func(a *dom.Node) bool { return a.Control == widget }).HasText()):
		return piece
	case n.Interactive() || n.Tag == "a" || (n.HasAttr("class") && styledAsButton(n)):
		return control
	case n.OwnText() != "" || (n.Role == "heading" || n.Role == "columnheader" || isLine(n)) && n.HasText():
		return text
	case n.Picture() && n.Parent != nil && p.of(n.Parent).role == control && len(n.Parent.Children) == 1:
		return piece
	case n.Picture():
		return picture
	}
	return structure
}

func styledAsButton(n *dom.Node) bool {
	return hasClass(n, "btn", "button") && !slices.ContainsFunc(n.Descendants(), (*dom.Node).Widget)
}

// isLine reports whether several inline elements make up one line of text in n.
func isLine(n *dom.Node) bool {
	return len(n.Children) > 1 && !slices.ContainsFunc(n.Children, func(c *dom.Node) bool { return !c.Inline() || c.Widget() })
}

func (p *page) contentOf(n *dom.Node) []lexicon.Word {
	f := p.of(n)
	if !f.hasContent {
		f.content, f.hasContent = lexicon.Split(n.PlainText()), true
	}
	return f.content
}

// identityOf returns the words of the names that the page's authors gave the element.
func (p *page) identityOf(n *dom.Node) []lexicon.Word {
	f := p.of(n)
	if !f.hasIdentity {
		_, testID := n.TestID()
		tag := ""
		if len(n.Tag) > 6 {
			tag = n.Tag
		}
		f.identity, f.hasIdentity = lexicon.OfIdentifier(n.Attr("id")+" "+testID+" "+meaningfulClasses(n)+" "+tag), true
	}
	return f.identity
}

// called reports whether the element's id, test id or class has one of these words.
func (p *page) called(n *dom.Node, stems ...string) bool {
	return slices.ContainsFunc(p.identityOf(n), func(w lexicon.Word) bool { return slices.Contains(stems, w.Stem) })
}

const (
	// smallUnit is the most elements that a row or card may have for all its text to be a control's context.
	smallUnit     = 80
	contextLevels = 8
)

// context returns the words around an element: those that plainly belong to it, and those further out.
func (p *page) context(n *dom.Node) (near, distant []lexicon.Word) {
	f := p.of(n)
	if f.hasContext {
		return f.near, f.distant
	}
	f.hasContext = true
	f.near = slices.Concat(lexicon.Split(n.Caption()), p.identityOf(n))
	if cell := n.Closest((*dom.Node).IsCell); cell != nil {
		if header := cell.ColumnHeader(); header != nil {
			f.near = append(f.near, p.contentOf(header)...)
		}
	}
	// One of several choices on a line, such as the sizes of a shirt, takes the caption of the line.
	if p.of(n).role == control && n.Repeated() && n.Parent.Box.Height < topBand {
		f.near = append(f.near, lexicon.Split(n.Parent.CaptionBefore())...)
	}
	f.near = append(f.near, lexicon.Split(numberedAs(n))...)
	if group := n.Closest(p.isRadioGroup); group != nil && group != n {
		f.near = append(f.near, lexicon.Split(group.Name())...)
	}
	level, titled, inUnit := 0, false, false
	for up := n.Parent; up != nil && up.Tag != "body"; up, level = up.Parent, level+1 {
		title := lexicon.Split(p.titleOver(up, n) + " " + up.AriaName())
		if !titled && level < contextLevels {
			f.near = slices.Concat(f.near, title, p.identityOf(up))
		} else {
			f.distant = append(f.distant, title...)
		}
		if !inUnit && !titled && p.isUnit(up) && len(up.Descendants()) <= smallUnit {
			inUnit = true
			if p.of(n).role == control {
				f.near = append(f.near, p.plainWordsIn(up, n)...)
			}
		}
		titled = titled || len(title) > 0
	}
	f.distant = append(f.distant, lexicon.Split(p.snapshot.Title)...)
	return f.near, f.distant
}

// headingOf returns the nearest title over the element.
func (p *page) headingOf(n *dom.Node) string {
	for up := n.Parent; up != nil; up = up.Parent {
		if title := p.titleOver(up, n); title != "" {
			return title
		}
	}
	return ""
}

// plainWordsIn returns the text of an element, but for its buttons, as the context of a control in it.
// The first link names the record and those after it act on it, so it takes no words from them.
func (p *page) plainWordsIn(n, control *dom.Node) []lexicon.Word {
	var words []lexicon.Word
	all := n.Subtree()
	first := slices.IndexFunc(all, func(d *dom.Node) bool { return d.Role == "link" && d.HasText() })
	for _, inner := range all {
		if widget := p.of(inner).widget; widget == nil || widget.Role == "link" && (first < 0 || all[first] != control) {
			words = append(words, lexicon.Split(inner.OwnText())...)
		}
	}
	return words
}

func (p *page) titleOver(parent, n *dom.Node) string {
	if title := p.titleNodeOver(parent, n); title != nil {
		return title.PlainText()
	}
	return ""
}

// titleNodeOver returns the last title among the children of parent that comes before n.
func (p *page) titleNodeOver(parent, n *dom.Node) *dom.Node {
	at, _ := slices.BinarySearchFunc(parent.Children, n.Index, func(c *dom.Node, index int) int { return c.Index - index })
	for _, child := range slices.Backward(parent.Children[max(0, at-12):at]) {
		if child.Contains(n) || !child.HasText() || p.isUnit(child) && !child.IsTitle() {
			continue
		}
		if child.IsTitle() {
			if inner := child.TitleNode(); inner != nil {
				return inner
			}
			return child
		}
		if title := child.TitleNode(); title != nil && title.IsTitle() && len(child.Descendants()) < 20 && !child.Repeated() {
			return title
		}
	}
	return nil
}
