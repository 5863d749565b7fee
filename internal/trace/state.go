package trace

import (
	"slices"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/secret"
)

// state is the page at one moment.
type state struct {
	URL    string  `json:"url"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
	// Frames holds the top frame first, and each other after the one that it is in.
	Frames []frameState `json:"frames"`
}

type frameState struct {
	Document int `json:"document"`
	// Owner is the element that holds the frame.
	Owner *spot  `json:"owner,omitempty"`
	Marks []mark `json:"marks,omitempty"`
}

// spot tells an element among those of a copy, where it has no number. It is the Nth of the Alike that have its tag, id and
// class. If the copy has more, which were hidden, it is the one that lies nearest.
type spot struct {
	Frame int    `json:"frame"`
	Tag   string `json:"tag"`
	ID    string `json:"id,omitempty"`
	Class string `json:"class,omitempty"`
	Nth   int    `json:"nth"`
	Alike int    `json:"alike"`
	// Box is within its frame.
	Box [4]float64 `json:"box"`
}

// mark is something of an element that its markup does not tell.
type mark struct {
	At      spot     `json:"at"`
	Top     int      `json:"top,omitempty"`
	Left    int      `json:"left,omitempty"`
	Value   string   `json:"value,omitempty"`
	Checked *bool    `json:"checked,omitempty"`
	Chosen  []string `json:"chosen,omitempty"`
	// Raised says that it is a modal dialog or an open popover.
	Raised bool `json:"raised,omitempty"`
}

func (b *builder) stateOf(page *dom.Snapshot) state {
	s := state{URL: b.Secrets.Mask(page.URL), Width: page.Viewport.Width, Height: page.Viewport.Height}
	hidesPictures := b.HidesPictures(page)
	for _, frame := range page.Frames() {
		document := b.clean(frame, hidesPictures)
		if !slices.Contains(b.documents, document) {
			b.documents = append(b.documents, document)
		}
		shown := frameState{Document: slices.Index(b.documents, document)}
		if owner := page.Find(frame.Owner); owner != nil {
			shown.Owner = new(b.spotOf(owner))
		}
		s.Frames = append(s.Frames, shown)
	}
	for _, n := range page.Nodes {
		if m, tells := b.markOf(n); tells {
			m.At = b.spotOf(n)
			s.Frames[m.At.Frame].Marks = append(s.Frames[m.At.Frame].Marks, m)
		}
	}
	return s
}

func (b *builder) markOf(n *dom.Node) (m mark, tells bool) {
	m.Left, m.Top = n.Scrolled()
	switch {
	case n.Undisplayed() && n.Tag != "input":
	case n.Tag == "select":
		for _, option := range n.Options {
			if option.Selected {
				m.Chosen = append(m.Chosen, b.Secrets.Mask(option.Label))
			}
		}
	case n.InputType() == "checkbox" || n.InputType() == "radio":
		m.Checked = new(n.Checked == dom.True)
	case n.Tag != "input" && n.Tag != "textarea", isButton(n.InputType()), n.InputType() == "file":
		m.Raised = n.Visible && n.HasAttr("popover") || n.Tag == "dialog" && n == n.Page().Modal()
	case b.HidesValue(n):
		m.Value = secret.Mask
	default:
		m.Value = b.Secrets.Mask(n.Value)
	}
	return m, m.Left != 0 || m.Top != 0 || m.Value != "" || m.Checked != nil || m.Chosen != nil || m.Raised
}

func (b *builder) spotOf(n *dom.Node) spot {
	page, box := n.Page(), n.Box
	at := slices.IndexFunc(page.Frames(), func(f dom.Frame) bool { return f.ID == n.Ref.Frame })
	if owner := page.Find(page.Frames()[at].Owner); owner != nil {
		box.X, box.Y = box.X-owner.Box.X, box.Y-owner.Box.Y
	}
	alike := alikeOf(n)
	return spot{at, n.Tag, b.Secrets.Mask(n.Attr("id")), b.Secrets.Mask(n.Attr("class")), slices.Index(alike, n), len(alike), [4]float64{box.X, box.Y, box.Width, box.Height}}
}

func alikeOf(n *dom.Node) []*dom.Node {
	type kind struct{ frame, tag, id, class string }
	kindOf := func(n *dom.Node) kind { return kind{n.Ref.Frame, n.Tag, n.Attr("id"), n.Attr("class")} }
	return n.Page().Memo(kind{}, func() any {
		byKind := map[kind][]*dom.Node{}
		for _, other := range n.Page().Nodes {
			byKind[kindOf(other)] = append(byKind[kindOf(other)], other)
		}
		return byKind
	}).(map[kind][]*dom.Node)[kindOf(n)]
}
