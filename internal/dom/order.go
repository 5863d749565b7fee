package dom

import (
	"cmp"
	"slices"
)

// SameLine reports whether two boxes stand side by side.
func SameLine(a, b Box) bool {
	return min(a.Bottom(), b.Bottom())-max(a.Y, b.Y) >= min(a.Height, b.Height)*0.4
}

// SameColumn reports whether one box stands over the other.
func SameColumn(a, b Box) bool {
	return min(a.Right(), b.Right())-max(a.X, b.X) >= min(a.Width, b.Width)/2
}

// CompareOnScreen is negative if a person reads a before b. It compares the boxes in which the two part ways, so that
// all of one column comes before the next.
func CompareOnScreen(a, b *Node) int {
	if a.Contains(b) || b.Contains(a) {
		return a.Index - b.Index
	}
	x := a.Closest(func(n *Node) bool { return n.Parent.Contains(b) })
	y := b.Closest(func(n *Node) bool { return n.Parent.Contains(a) })
	overlap := SameLine(x.Box, y.Box) && SameColumn(x.Box, y.Box)
	if overlap && x.Inline() && y.Inline() {
		return a.Index - b.Index // Text that wraps has a box around both of its lines.
	}
	first, second := x.Box, y.Box
	if overlap || first.empty() || second.empty() {
		first, second = a.Place(), b.Place()
	}
	across := cmp.Compare(first.X, second.X)
	if !SameLine(first, second) {
		// Text that flows through columns goes on at the top of the next.
		if inColumns := first.Right() <= second.X && first.Y > second.Y && a.Index < b.Index; inColumns && !x.Floating() && x.Like(y) {
			return -1
		}
		across = cmp.Compare(first.Y, second.Y)
	} else if x.Parent.readsLeftward() {
		across = -across
	}
	return cmp.Or(across, a.Index-b.Index)
}

func (n *Node) readsLeftward() bool {
	marked := n.Closest(func(a *Node) bool { return a.HasAttr("dir") })
	return marked != nil && marked.Attr("dir") == "rtl"
}

// SortOnScreen puts things that are in the order of the document into the order of the screen.
func SortOnScreen[T any](things []T, node func(T) *Node) {
	slices.SortStableFunc(things, func(a, b T) int {
		if x, y := node(a), node(b); x.Index > y.Index {
			return -CompareOnScreen(y, x)
		}
		return CompareOnScreen(node(a), node(b))
	})
}

// Showing returns the innermost elements of the region that show a text.
func (r Region) Showing(text string) (found []*Node) {
	var search func(n *Node) bool
	search = func(n *Node) bool {
		if !n.HasText() || n.Editable || !n.Text().Contains(text) {
			return false
		}
		inChild := false
		for _, child := range n.Children {
			inChild = search(child) || inChild
		}
		if !inChild || NewText(n.OwnText()).Contains(text) {
			found = append(found, n)
		}
		return true
	}
	for _, member := range r.Members {
		search(member)
	}
	if len(found) == 0 && r.Text().Contains(text) {
		return []*Node{r.Owner}
	}
	return found
}
