package check

import (
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

// A part has a colour if most of it does. A trace of one, such as a red asterisk, does not count at all.
const mostOfIt, traceOfIt = 0.6, 0.15

// coat is one painted part of an element, with the share of it that goes by each name.
type coat struct {
	part   string
	shares map[string]float64
	// name is what most of it is called, or "".
	name string
}

// coatOf names the colours that pick takes from each patch.
func coatOf(part string, patches []dom.Patch, pick func(dom.Patch) []dom.Colour) coat {
	c, whole := coat{part: part, shares: map[string]float64{}}, 0
	for _, patch := range patches {
		whole += patch.Size
	}
	for _, patch := range patches {
		colours := pick(patch)
		for _, colour := range colours {
			for _, name := range colour.Names() {
				if c.shares[name] += float64(patch.Size) / float64(whole*len(colours)); c.name == "" && c.shares[name] >= mostOfIt {
					c.name = name
				}
			}
		}
	}
	return c
}

func (c coat) is(name string) bool { return c.shares[name] >= mostOfIt }

func (c coat) mayBe(name string) bool { return c.shares[name] > traceOfIt }

func (c coat) isColourful() bool {
	return !slices.Contains([]string{"", "black", "grey", "white"}, c.name)
}

// coats is all the parts of an element that a person may mean by its colour.
type coats struct {
	text, border coat
	// fill is the element's own background, ground whatever lies behind its text, and around a small box that it stands in.
	fill, ground, around coat
}

func coatsOf(paint dom.Paint) coats {
	one := func(colour *dom.Colour) []dom.Colour {
		if colour == nil {
			return nil
		}
		return []dom.Colour{*colour}
	}
	groundIf := func(part string, counts func(dom.Patch) bool) coat {
		return coatOf(part, paint.Patches, func(p dom.Patch) []dom.Colour { return map[bool][]dom.Colour{true: p.Ground}[counts(p)] })
	}
	return coats{
		text:   coatOf(step.OfText, paint.Patches, func(p dom.Patch) []dom.Colour { return one(p.Ink) }),
		border: coatOf(step.OfBorder, paint.Patches, func(dom.Patch) []dom.Colour { return one(paint.Border) }),
		fill:   groundIf(step.OfBackground, func(p dom.Patch) bool { return p.Own }),
		ground: groundIf(step.OfBackground, func(dom.Patch) bool { return true }),
		around: groundIf("box around it", func(p dom.Patch) bool { return !p.Own && p.GroundHeight > 0 && p.GroundHeight <= tallestMessage }),
	}
}

// meant returns the parts by which a person names the element's colour, and the others that someone might.
// White letters on blue make a blue button, and black ones in a red frame a red field.
func (all coats) meant(part string) (leading, others []coat) {
	if part != "" {
		leading = []coat{map[string]coat{step.OfText: all.text, step.OfBackground: all.ground, step.OfBorder: all.border}[part]}
		return leading, leading
	}
	others = []coat{all.text, all.fill, all.border, all.around}
	switch {
	case all.text.isColourful() || all.fill.isColourful():
		return slices.DeleteFunc([]coat{all.text, all.fill}, func(c coat) bool { return !c.isColourful() }), others
	case all.border.isColourful():
		return []coat{all.border}, others
	case all.fill.name != "":
		return []coat{all.fill}, others
	}
	return []coat{all.text}, others
}

// painted returns the value that a caption stands for, and any other element as it is.
func (c Case) painted(n *dom.Node) *dom.Node {
	if c.Pinned || n.Widget() || n.FormControl() {
		return n
	}
	query := c.Query()
	query.Want = match.Value
	if value := match.Find(c.Page, query); value.Node != nil && value.Caption != nil && (n.Contains(value.Caption) || value.Caption.Contains(n)) {
		return holderOfValue(value)
	}
	return n
}

// holderOfValue returns the innermost element that shows a caption's value.
func holderOfValue(found match.Result) *dom.Node {
	if showing := found.Node.Region().Showing(found.Value.String()); len(showing) == 1 {
		return showing[0]
	}
	return found.Node
}

func hasColour(c Case, found match.Result) Verdict {
	n := c.painted(found.Node)
	label := c.Label(n)
	paint, err := c.Paint(n)
	switch {
	case err != nil:
		return unknown("", "the colours of %s could not be read: %v", label, err)
	case paint.Changing:
		return unknown("raise the timeout", "%s is still in a transition", label)
	}
	all := coatsOf(paint)
	leading, others := all.meant(c.Extra)
	var told []string
	for _, each := range slices.DeleteFunc(slices.Clone(others), func(each coat) bool { return each.name == "" }) {
		told = append(told, "the "+each.part+" is "+each.name)
	}
	const comparePictures = `compare it with a picture: Expect … to look like "…"`
	verdict := func(truth Truth) Verdict {
		reason := failure.NotYet(result.Mismatch, "in %s, %s", label, strings.Join(told, ", "))
		reason.Actual = leading[0].name
		return Verdict{Truth: truth, Reason: reason}
	}
	underPicture := c.Extra == "" && slices.ContainsFunc(paint.Patches, func(p dom.Patch) bool { return p.Own && len(p.Ground) == 0 })
	switch {
	case paint.Filtered:
		return unknown(comparePictures, "a filter changes the colours of %s", label)
	case slices.ContainsFunc(leading, func(each coat) bool { return each.is(c.Value) }):
		return verdict(Holds)
	case c.Extra == step.OfBorder && paint.Border == nil:
		return unknown(comparePictures, "%s has no border", label)
	case leading[0].name == "" || underPicture:
		return unknown(comparePictures, "no one colour can be made out in %s", label)
	case slices.ContainsFunc(others, func(each coat) bool { return each.mayBe(c.Value) }):
		return unknown("name the part that is meant, as in: to have "+c.Value+" text, or the background of … to be "+c.Value,
			"%s is only in part %s: %s", label, c.Value, strings.Join(told, ", "))
	case c.Extra == "" && strings.EqualFold(n.Text().String(), c.Value):
		return unknown("to check its words, put them in quotes", "%s says %s, but is not painted so", label, c.Quote(n.Text().String()))
	}
	return verdict(Fails)
}
