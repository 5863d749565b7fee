package check

import (
	"cmp"
	"slices"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

const (
	// nearby is how far, in pixels, a text may stand off from its element, and overlap how far it may reach into it.
	nearby  = 80
	overlap = 6
	// adjacent leaves no room for another field in between.
	adjacent = 24
)

// showsTextBy looks for the step's text on one side of an element, with no other field in between. Any side will do for NextTo.
func (c Case) showsTextBy(n *dom.Node, side string) Verdict {
	n = cmp.Or(n.Control, n)
	v := Verdict{Truth: Fails, Reason: failure.NotYet(result.Mismatch, "the page does not show %s", c.Quote(c.Value))}
	if containment(c.Page.Text(), c.Value) == Unknown {
		v.Truth = Unknown
	}
	v.region = c.Page.Root.Region()
	for _, text := range v.region.Showing(c.Value) {
		v.Reason.Message = "the page shows " + c.Quote(c.Value) + ", but not right " + side + " " + c.Label(n)
		switch {
		case text.Contains(n) || n.Contains(text):
			v.Truth = Unknown // Loose text has no box of its own.
		case !isOnSide(text.Box, n, side):
		case c.belongsToAnother(text, n):
			if text.Box.Distance(fieldBox(n)) <= adjacent {
				v.Truth = Unknown // It may speak of both.
			}
		case text.Box.Distance(fieldBox(n)) > nearby && !slices.ContainsFunc(n.Labels, func(label *dom.Node) bool { return text.Box.Distance(label.Box) <= overlap }):
			v.Truth = Unknown
		default:
			v.Truth, v.Reason.Message, v.region = Holds, "the page still shows "+c.Quote(c.Value)+" "+side+" "+c.Label(n), text.Region()
			return v
		}
	}
	return v
}

func fieldBox(n *dom.Node) dom.Box {
	if n.FieldBox != nil {
		return n.FieldBox.Box
	}
	return n.Place()
}

func isOnSide(text dom.Box, n *dom.Node, side string) bool {
	box := n.Place()
	whole := box
	for _, label := range n.Labels {
		whole = whole.Union(label.Box)
	}
	inColumn := text.X < whole.Right() && whole.X < text.Right()
	switch side {
	case step.Below:
		return inColumn && text.Y >= box.Bottom()-overlap
	case step.Above:
		return inColumn && text.Bottom() <= box.Y+overlap
	}
	return inColumn || text.Y < box.Bottom() && box.Y < text.Bottom()
}

// belongsToAnother reports whether a text goes with another field or record: one that lies between the two, or shares a closer box with it.
func (c Case) belongsToAnother(text, n *dom.Node) bool {
	isOther := func(other *dom.Node) bool {
		return other.FormControl() && other.Shown() && other.Role != "button" && !n.Contains(other) && !n.FieldBox.Contains(other)
	}
	if record := text.Closest((*dom.Node).IsRecord); record != nil && !record.Contains(n) && n.Closest((*dom.Node).IsRecord) != nil {
		return true
	}
	for box := text.Parent; box != nil && !box.Contains(n); box = box.Parent {
		if slices.ContainsFunc(box.Descendants(), isOther) {
			return true
		}
	}
	between := c.Page.Nodes[min(text.Index, n.Index):max(text.Index, n.Index)]
	// With no boxes to tell, a message is of the field that it follows.
	followsAnother := text.Index < n.Index && n.FormControl() && c.Extra != step.Above && slices.ContainsFunc(text.Closest(func(box *dom.Node) bool { return box.Contains(n) }).Descendants(),
		func(other *dom.Node) bool { return other.Index < text.Index && isOther(other) })
	return followsAnother || slices.ContainsFunc(between, isOther)
}

// hasValidationMessage reads the browser's own message, and else one that the page has drawn.
func hasValidationMessage(c Case, found match.Result) Verdict {
	n := cmp.Or(found.Node.Control, found.Node)
	for _, field := range n.Subtree() {
		if said := field.ValidationMessage(); said != "" && containment(dom.NewText(said), c.Value) != Fails {
			return c.compared(containment(dom.NewText(said), c.Value), "the browser says of "+c.Label(n), said)
		}
	}
	if !n.FormControl() && n.Text().Contains(c.Value) {
		return c.compared(containment(n.Text(), c.Value), c.Label(n)+" has text", n.Text().String())
	}
	v := c.showsTextBy(n, step.NextTo)
	if said := n.ValidationMessage(); v.Truth == Fails && said != "" {
		return c.compared(Fails, "the browser says of "+c.Label(n), said)
	} else if v.Truth == Fails {
		v.Reason.Message = c.Label(n) + " has no validation message " + c.Quote(c.Value)
	}
	return v
}
