// Package dom holds the facts that the page script gathers about a page, and reads text and names from them.
package dom

import "sync"

// Ref identifies a live element. It stays the same for as long as the element's document lasts.
type Ref struct {
	Frame string
	ID    int
}

// Box is a rectangle in CSS pixels, relative to the top frame's viewport.
type Box struct{ X, Y, Width, Height float64 }

// Spot is a place in an element's box, as shares of its width and its height.
type Spot [2]float64

// State is a state that an element may not have at all, such as being checked.
type State uint8

// The values of a State.
const (
	NotApplicable State = iota
	False
	True
	Mixed
)

// Snapshot is one look at a tab, with its frames and shadow trees joined into the tree that a person sees.
// It never changes once made.
type Snapshot struct {
	URL   string
	Title string
	Root  *Node
	// Nodes holds the elements in reading order.
	Nodes []*Node
	// Partial says that rows of long lists were left out, so that it tells nothing of what is absent.
	Partial bool
	// Viewport is the top frame's window.
	Viewport Box

	frames    []Frame
	runs      []run
	byRef     map[Ref]*Node
	modal     *Node
	recognise func(*Snapshot)
	// stitched says that its virtual lists have all their rows.
	stitched bool
	text     func() Text
	memos    sync.Map
}

// Node is an element.
type Node struct {
	Ref      Ref
	Parent   *Node
	Children []*Node
	Tag      string
	// Role is the ARIA role, stated or implied.
	Role string
	Box  Box
	// Visible says that a person can see it, perhaps after scrolling.
	Visible bool
	// Handle is what a person presses to work a control that is itself hidden, such as the label of a styled checkbox.
	Handle *Node

	Disabled bool
	ReadOnly bool
	Required bool
	// Invalid says that the browser's own validation refuses the value.
	Invalid bool
	Focused bool
	// Editable says that it takes typed text: a field, a text area or the root of a rich-text editor.
	Editable bool
	// Secret marks a password, one-time-code or card field.
	Secret bool
	// Broken marks an image that failed to load, and Loading one that is still on its way.
	Broken   bool
	Loading  bool
	Checked  State
	Selected State
	Expanded State
	// Value is what a field holds now.
	Value string
	// Options lists the choices of a native select.
	Options []Option

	// Index is its place in Snapshot.Nodes.
	Index int
	// Labels holds a control's label elements, and Control is the control of a label.
	Labels  []*Node
	Control *Node
	// StandsFor is the hidden select that this element replaces on the screen.
	StandsFor *Node
	// Family is the sort of widget that it was recognised as, and FieldBox what a person takes for the whole of it.
	Family   Family
	FieldBox *Node
	// Parts holds the sections of a date or the stars of a rating, and PartOf is the widget of such a part.
	Parts  []*Node
	PartOf *Node
	// Entries holds the chips or the choice that a field shows beside its text.
	Entries []string
	// Inert says that the page has switched it off with the inert attribute.
	Inert bool
	// Behind says that an open modal lies over it.
	Behind bool

	page  *Snapshot
	frame *frameFacts
	flags flag
	// attrs holds keys and values in turn.
	attrs   []string
	outline string
	// The descendants end before Nodes[end], and the text is runs[firstRun:endRun].
	end, firstRun, endRun int
	// Its records lie between these offsets in the facts of its frame.
	firstByte, endByte int
}

// Option is a choice of a native select.
type Option struct {
	Label string
	// RawLabel keeps the page's own quotes and dashes, so that the page can find the option by it.
	RawLabel string
	Value    string
	Selected bool
	Disabled bool
}

// Frame is what the page script said of one frame.
type Frame struct {
	ID string
	// Owner is the element that holds the frame. It is zero for the top frame.
	Owner Ref
	// Facts is the text that the page script's gatherFacts returned.
	Facts string
	// Partial says that rows of long lists were left out.
	Partial bool
	// Copy is nil unless the document was copied too.
	Copy *Copy `json:"-"`
}

// Frames returns what the snapshot was assembled from.
func (s *Snapshot) Frames() []Frame { return s.frames }

// Find returns the element with this reference, or nil.
func (s *Snapshot) Find(ref Ref) *Node { return s.byRef[ref] }

// Modal returns the topmost modal panel, with a role or not, or nil.
func (s *Snapshot) Modal() *Node { return s.modal }

// Memo returns what build made of this snapshot for the key, so that other packages work it out only once.
func (s *Snapshot) Memo(key any, build func() any) any {
	value, ok := s.memos.Load(key)
	if !ok {
		value, _ = s.memos.LoadOrStore(key, build())
	}
	return value
}

// Contains reports whether other is n or lies inside it.
func (n *Node) Contains(other *Node) bool {
	return n != nil && other != nil && n.page == other.page && n.Index <= other.Index && other.Index < n.end
}

// Descendants returns the elements inside n in reading order.
func (n *Node) Descendants() []*Node { return n.page.Nodes[n.Index+1 : n.end] }

// Closest returns n or its nearest ancestor that passes the test, or nil.
func (n *Node) Closest(test func(*Node) bool) *Node {
	for n != nil && !test(n) {
		n = n.Parent
	}
	return n
}

// Shown reports whether a person sees the element, or the handle through which it is worked.
func (n *Node) Shown() bool { return n.Visible || n.Handle != nil }

// Place returns the box of what a person sees of the element.
func (n *Node) Place() Box {
	if n.Handle != nil {
		return n.Handle.Box
	}
	return n.Box
}

// Floating reports whether the element is positioned outside the flow of the page.
func (n *Node) Floating() bool { return n.flags&flagFloating != 0 }

// Inline reports whether the element is part of a line of text.
func (n *Node) Inline() bool { return n.flags&flagInline != 0 }

// Picture reports whether the element paints an image, a drawing or a glyph of an icon font.
func (n *Node) Picture() bool { return n.flags&flagPicture != 0 }

// Boxed reports whether the element has a background or a border of its own.
func (n *Node) Boxed() bool { return n.flags&(flagFilled|flagBordered) != 0 }

// Framed reports whether a border or a ring is drawn around the element.
func (n *Node) Framed() bool { return n.flags&(flagBordered|flagOutlined) != 0 }

// Filled reports whether the element has a background of its own.
func (n *Node) Filled() bool { return n.flags&flagFilled != 0 }

// Transparent reports whether the element has a place on the screen, but is wholly clear.
func (n *Node) Transparent() bool { return n.flags&flagTransparent != 0 }

// Undisplayed reports whether the element has no place in the layout.
func (n *Node) Undisplayed() bool { return n.flags&flagUndisplayed != 0 }

// Grabbable reports whether the pointer turns into a hand or a cross of arrows over the element.
func (n *Node) Grabbable() bool { return n.flags&flagGrab != 0 }

// Page returns the snapshot that the element is part of.
func (n *Node) Page() *Snapshot { return n.page }

// Subtree returns the element and those inside it, in reading order.
func (n *Node) Subtree() []*Node { return n.page.Nodes[n.Index:n.end] }

// Drawing returns the outline of a small SVG as path data, or "".
func (n *Node) Drawing() string { return n.outline }

// Right returns the x of the right edge.
func (b Box) Right() float64 { return b.X + b.Width }

// Bottom returns the y of the bottom edge.
func (b Box) Bottom() float64 { return b.Y + b.Height }

// Middle returns the x and the y of the centre.
func (b Box) Middle() (x, y float64) { return b.X + b.Width/2, b.Y + b.Height/2 }

// Covers reports whether the centre of another box lies in this one.
func (b Box) Covers(other Box) bool {
	x, y := other.Middle()
	return b.X <= x && x <= b.Right() && b.Y <= y && y <= b.Bottom()
}

// Distance returns the width of the gap between two boxes, or 0 if they touch.
func (b Box) Distance(other Box) float64 {
	return max(0, b.X-other.Right(), other.X-b.Right(), b.Y-other.Bottom(), other.Y-b.Bottom())
}

func (b Box) empty() bool { return b.Width <= 0 || b.Height <= 0 }

// Union returns the smallest box around both.
func (b Box) Union(other Box) Box {
	if b.empty() {
		return other
	}
	x, y := min(b.X, other.X), min(b.Y, other.Y)
	return Box{x, y, max(b.Right(), other.Right()) - x, max(b.Bottom(), other.Bottom()) - y}
}
