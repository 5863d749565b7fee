package check

import (
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

// tallestMessage is the height, in pixels, beyond which a coloured box is a part of the page's design.
const tallestMessage = 240

// showsTextInColour goes by the box around a text, or by its letters if the step names no box.
func showsTextInColour(c Case) Verdict {
	v := Verdict{Truth: containment(c.Page.Text(), c.Value), Reason: failure.NotYet(result.Mismatch, "the page does not show %s", c.Quote(c.Value))}
	if v.Truth != Holds {
		return v
	}
	v.Truth = Fails
	want, boxed := strings.CutSuffix(c.Extra, step.InBox)
	for _, n := range c.Page.Root.Region().Showing(c.Value) {
		colour := boxColour(n)
		if !boxed && (colour == "" || n.Ink() == want) {
			colour = n.Ink()
		}
		switch colour {
		case want:
			return Verdict{Truth: Holds, Reason: failure.NotYet(result.Mismatch, "the page still shows %s in %s", c.Quote(c.Value), colour), region: n.Region()}
		case "":
			v.Truth, v.Reason.Message = Unknown, "the page shows "+c.Quote(c.Value)+", but no "+c.Extra+" can be made out there"
		default:
			v.Reason.Message = "the page shows " + c.Quote(c.Value) + " in " + colour
		}
	}
	return v
}

func boxColour(text *dom.Node) string {
	box := text.Closest(func(n *dom.Node) bool { return n.Tint() != "" || n.Filled() })
	if box != nil && box.Tint() != "" && box.Box.Height <= tallestMessage && box.Tag != "body" && box.Tag != "html" {
		return box.Tint()
	}
	return ""
}
