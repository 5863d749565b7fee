package generate

import (
	"slices"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
)

// addDrag plans a test that moves a record's card to the next column of a board.
func (s *surveyor) addDrag(at spot, label *dom.Node) {
	card := label.Closest(func(n *dom.Node) bool {
		return n.Attr("draggable") == "true" && n.Tag != "a" || n.Grabbable() || n.HasClassWord("draggable")
	})
	if card == nil {
		return
	}
	heads := slices.DeleteFunc(slices.Clone(appmap.Front(s.Page).Descendants()), func(n *dom.Node) bool { return !n.Visible || n.Head() != n || card.Contains(n) })
	for _, own := range slices.Backward(heads) {
		for _, other := range heads {
			beside := other.Tag == own.Tag && other.Box.X >= own.Box.Right() && other.Box.Y < own.Box.Bottom() && own.Box.Y < other.Box.Bottom()
			if name := columnName(other); beside && name != "" && own.Under().Holds(card) && s.element(s.quote(name), match.Read) != nil {
				s.add(&task{
					kind: commandKind, name: "Drag " + withArticle(s.record.noun) + " to the next column", priority: editPriority, at: at,
					step: "Drag " + s.quote(s.own.Mark) + " onto " + s.quote(name), column: name, draft: (*draft).command,
				})
				return
			}
		}
	}
}

// columnName leaves out the counts and the buttons that stand in a column's head.
func columnName(head *dom.Node) string {
	for _, n := range head.Subtree() {
		if name := appmap.BeforeNumbers(n.OwnText()); n.Visible && appmap.Steady(name) && !appmap.Deleting.In(name) {
			return name
		}
	}
	return ""
}
