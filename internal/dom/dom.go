// Package dom holds the facts that the page script gathers about a page, and reads text and names from them.
package dom

// Ref identifies a live element. It stays the same for as long as the element's document lasts.
type Ref struct {
	Frame string
	ID    int
}

// Box is a rectangle in CSS pixels, relative to the top frame's viewport.
type Box struct{ X, Y, Width, Height float64 }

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
}

// Option is a choice of a native select.
type Option struct {
	Label    string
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
}
