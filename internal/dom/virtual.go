package dom

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Scroller is a box that scrolls. The root element stands for the window.
type Scroller struct {
	*Node
	// Top is how far it has been scrolled, Extent the height of its content, and View its own.
	Top, Extent, View float64
}

func (n *Node) scroller() (s Scroller, scrolls bool) {
	_, err := fmt.Sscan(n.Attr(":scroll"), &s.Top, &s.Extent, &s.View)
	s.Node = n
	return s, err == nil
}

// In returns the scroller as it is in another snapshot.
func (s Scroller) In(page *Snapshot) Scroller {
	if box := page.Find(s.Ref); box != nil {
		s, _ = box.scroller()
	}
	return s
}

// IsDrawn reports whether the middle of the scroller's view has its content, with no placeholder left in the view.
func (s Scroller) IsDrawn() bool {
	top := s.origin() + s.Top
	inView := func(n *Node, margin float64) bool { return n.Box.Bottom() > top+margin && n.Box.Y < top+s.View-margin }
	return slices.ContainsFunc(s.Descendants(), func(n *Node) bool { return inView(n, s.View/4) && (n.OwnText() != "" || n.Picture()) }) &&
		!slices.ContainsFunc(s.Descendants(), func(n *Node) bool { return inView(n, 0) && n.IsPlaceholder() })
}

// origin is where the scroller's content begins, in the units of a box.
func (s Scroller) origin() float64 {
	if s.Tag == "html" {
		return s.frame.origin.Y - s.Top
	}
	return s.Box.Y - s.Top
}

// VirtualList is a list that draws only the rows that are near its view.
type VirtualList struct {
	// Holder is the parent of the rows.
	Holder   *Node
	Scroller Scroller
}

// VirtualLists returns the lists of which only a part is drawn: their rows fill the view, and stop short of room that
// is kept for more.
func (s *Snapshot) VirtualLists() []VirtualList {
	type key struct{}
	return s.Memo(key{}, func() any {
		var lists []VirtualList
		for _, n := range s.Nodes {
			if len(n.Children) < 2 || n.IsDataRow() || !n.Visible || s.stitched {
				continue
			}
			if box := n.Closest(func(a *Node) bool { return a.HasAttr(":scroll") }); box != nil {
				if scroller, scrolls := box.scroller(); scrolls && n.leavesRowsUndrawn(scroller) {
					lists = append(lists, VirtualList{n, scroller})
				}
			}
		}
		return lists
	}).([]VirtualList)
}

func (n *Node) drawnRows() []*Node {
	return longestRun(slices.DeleteFunc(slices.Clone(n.Children), func(child *Node) bool { return !child.Visible || child.Blank() }))
}

func (n *Node) leavesRowsUndrawn(s Scroller) bool {
	// The room is kept by the list's own box or by a box around it. The window's extent belongs to the whole page.
	top, bottom := s.origin(), s.origin()+s.Extent
	viewTop, viewBottom := top+s.Top, top+s.Top+s.View
	// The rows of such a list are in view, and are all that it draws.
	const mostDrawnRows = 500
	if !slices.ContainsFunc(n.Children, func(row *Node) bool { return row.Box.Y < viewBottom && row.Box.Bottom() > viewTop }) || len(n.Children) > mostDrawnRows {
		return false
	}
	rows := n.drawnRows()
	if len(rows) < 2 || len(rows) == 2 && !rows[0].Floating() {
		return false
	}
	var drawn Box
	for _, row := range rows {
		drawn = drawn.Union(row.Box)
	}
	if float64(len(rows))*rows[0].Box.Height < drawn.Height/2 || n.Closest(func(a *Node) bool { return a.Editable || a.Tag == "svg" }) != nil {
		return false
	}
	slack := rows[0].Box.Height
	if drawn.Height < s.View/2 {
		return false
	}
	for _, other := range s.Descendants() {
		if !other.Visible || len(other.Children) > 0 && other.OwnText() == "" || other.Blank() {
			continue
		}
		if other.Box.Y >= drawn.Bottom() {
			bottom = min(bottom, other.Box.Y)
		} else if other.Box.Bottom() <= drawn.Y && other.Box.Bottom() <= viewTop {
			top = max(top, other.Box.Bottom())
		}
	}
	if s.Tag == "html" {
		holder := n.Closest(func(a *Node) bool {
			return a.Parent == nil || a.Parent.PlainText() != n.PlainText() || a.Parent.Tag == "body"
		})
		top, bottom = max(top, holder.Box.Y), min(bottom, holder.Box.Bottom())
	}
	room := max(slack*1.5, captionAbove)
	if rows[0].Floating() && n.Box.Bottom() >= bottom-1 {
		room = slack / 2 // The list has placed each row, and made its own box just as high as all of them.
	}
	return bottom-drawn.Bottom() > room && drawn.Bottom() > viewBottom-slack || drawn.Y-top > room && drawn.Y < viewTop+slack
}

// Stitch returns the page with all the rows that its virtual lists drew in other views of it, each in its place.
func (s *Snapshot) Stitch(lists []VirtualList, views []*Snapshot) (*Snapshot, error) {
	var splices []splice
	nextID := firstCopyID
	for _, list := range lists {
		var added strings.Builder
		// A row is known by its text and roughly by its place, which a list may correct as it measures its rows.
		places := map[string][]Box{}
		for _, view := range append([]*Snapshot{s}, views...) {
			holder, box := view.Find(list.Holder.Ref), view.Find(list.Scroller.Ref)
			if holder == nil || box == nil {
				return nil, errors.New("the list was replaced while it was scrolled through")
			}
			scroller, _ := box.scroller()
			shift := list.Scroller.origin() - scroller.origin()
			for _, row := range holder.drawnRows() {
				text, place := row.PlainText(), Box{X: row.Box.X, Y: row.Box.Y + shift}
				known := slices.ContainsFunc(places[text], func(b Box) bool { return b.X == place.X && math.Abs(b.Y-place.Y) < 0.9*row.Box.Height })
				if !known {
					places[text] = append(places[text], place)
				}
				if !known && view != s {
					added.WriteString(row.records(move{down: shift, nextID: &nextID}))
				}
			}
		}
		end := s.Find(list.Holder.Ref).endByte
		splices = append(splices, splice{list.Holder.Ref.Frame, end, end, added.String()})
	}
	whole, err := s.spliced(splices)
	if err == nil {
		whole.stitched = true
	}
	return whole, err
}
