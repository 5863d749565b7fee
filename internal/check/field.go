package check

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/target"
	"github.com/plainstep/plainstep/internal/widget"
)

func hasValue(c Case, found match.Result) Verdict {
	n := found.Node
	switch {
	// A number that only the markup has must not pass for the number that is shown.
	case n.Tag == "select" && n.Value == c.Value && (lexicon.HasLetters(n.PlainText()) || lexicon.HasLetters(c.Value)):
		return c.compared(Holds, c.Label(n)+" has value", n.Value)
	case n.Family == dom.Slider || n.Family == dom.Rating:
		return standsAt(c, n)
	case n.Tag == "select" || len(n.Radios()) > 0 || n.StandsFor != nil && !n.StandsFor.HasAttr("multiple") || n.Family == dom.Options:
		return hasOption(c, found)
	case !n.FormControl() && n.Tag != "input" && n.Value == "" && n.Family == dom.NoFamily:
		return hasText(c, found)
	}
	held := n.Held()
	truth := truthOf(dom.Normalize(held) == dom.Normalize(c.Value))
	if truth == Fails && !lexicon.HasLetters(c.Value) && equality(dom.NewText(held), c.Value) == Unknown {
		truth = Unknown
	}
	// The sections of a date are spaced by the layout, and the ends of a range are joined by a sign or a picture.
	if n.Family == dom.Dated && slices.Equal(pieces.FindAllString(held, -1), pieces.FindAllString(strings.ReplaceAll(c.Value, " to ", " "), -1)) {
		truth = Holds
	}
	return c.compared(truth, c.Label(n)+" has value", held)
}

var pieces = regexp.MustCompile(`\d+|(?i:[ap]m)|\p{Lu}\p{Ll}+`)

// standsAt takes a slider's or a rating's number, with or without its unit.
func standsAt(c Case, n *dom.Node) Verdict {
	want := widget.Amounts(c.Value)
	truth := truthOf(want != nil && widget.StandsAt(n, want) || dom.NewText(n.Attr("aria-valuetext")).Equals(c.Value) && c.Value != "")
	if truth == Fails && want == nil {
		truth = truthOf(slices.Contains(widget.Chosen(n).Labels, c.Value))
	}
	return c.compared(truth, c.Label(n)+" has value", n.Value)
}

func hasOption(c Case, found match.Result) Verdict {
	if found.Node.Family == dom.Rating {
		return standsAt(c, found.Node)
	}
	choice := widget.Chosen(found.Node)
	chosen := choice.Labels
	if !choice.Known {
		return unknown("check for what the choice changes on the page", "%s does not show what is chosen in it", c.Label(found.Node))
	}
	truth := Fails
	for _, label := range chosen {
		text := dom.NewText(label)
		// A comma lists several choices only in a control that is named for several.
		listed := (strings.HasSuffix(found.Node.Name(), "s") || widget.TakesSeveral(found.Node)) && slices.ContainsFunc(strings.Split(label, ", "), func(each string) bool { return dom.NewText(each).Equals(c.Value) })
		if _, value, captioned := strings.Cut(label, ": "); len(found.Node.Options) == 0 && (listed || captioned && dom.NewText(value).Equals(c.Value)) {
			truth = Holds
		}
		if truth = either(truth, equality(text, c.Value)); truth == Fails && len(found.Node.Options) == 0 && strings.Contains(label, ", ") && text.Contains(c.Value) {
			truth = Unknown
		}
	}
	if truth == Fails && choice.Partial {
		return unknown("check for what the choice changes on the page", "%s only counts some of what is chosen in it: %s", c.Label(found.Node), c.Quote(found.Node.Held()))
	}
	return c.compared(truth, c.Label(found.Node)+" is set to", strings.Join(chosen, ", "))
}

func pointsTo(c Case, found match.Result) Verdict {
	isLink := func(n *dom.Node) bool { return n.HasAttr("href") }
	link := found.Node.Closest(isLink)
	if inner := slices.DeleteFunc(slices.Clone(found.Node.Descendants()), func(n *dom.Node) bool { return !isLink(n) }); link == nil && len(inner) == 1 {
		link = inner[0]
	}
	if link == nil {
		return unknown("click it, and check the URL", "%s is not a link with an address", c.Label(found.Node))
	}
	wanted, err := c.address(c.Value)
	return c.compared(truthOf(link.Attr("href") == c.Value || err == nil && link.Href() == wanted.String()), c.Label(found.Node)+" points to", link.Attr("href"))
}

func hasAttribute(c Case, found match.Result) Verdict {
	value, has := found.Node.LookupAttr(c.Extra)
	if c.Attribute != nil {
		var err error
		if value, has, err = c.Attribute(found.Node, c.Extra); err != nil {
			return Verdict{Reason: failure.NotYet(result.NotReady, "%v", err)}
		}
	}
	if !has {
		return Verdict{Truth: Fails, Reason: failure.NotYet(result.Mismatch, "%s has no attribute %q", c.Label(found.Node), c.Extra)}
	}
	return c.compared(truthOf(value == c.Value), "its "+c.Extra+" is", value)
}

func hasAlt(c Case, found match.Result) Verdict {
	images := slices.DeleteFunc(slices.Clone(found.Node.Subtree()), func(n *dom.Node) bool { return n.Tag != "img" && !n.HasAttr("alt") })
	if len(images) != 1 {
		return unknown("name the image itself", "%s is not one image", c.Label(found.Node))
	}
	return c.compared(truthOf(dom.NewText(images[0].Attr("alt")).Equals(c.Value)), c.Label(found.Node)+" has alt text", images[0].Attr("alt"))
}

// hasTooltip reads the element's title, the tooltip that is showing for it, or the element if it is itself a tooltip.
func hasTooltip(c Case, found match.Result) Verdict {
	n := found.Node
	said := ""
	for _, each := range []*dom.Node{n, n.Closest((*dom.Node).Widget), n.Parent} {
		if each != nil && (each != n.Parent || len(each.Children) == 1) {
			said = cmp.Or(said, each.Tooltip(), each.Attr(":title"))
		}
	}
	if showing := match.Find(c.Page, match.Query{Target: target.Plain("the tooltip"), Purpose: match.Read}).Node; said == "" && showing != nil {
		described := slices.Contains(strings.Fields(n.Attr("aria-describedby")), showing.Attr("id"))
		if described || showing.Contains(n) || n.Contains(showing) || showing.Box.Distance(n.Box) < n.Box.Height+tooltipGap {
			said = showing.PlainText()
		}
	}
	switch {
	case said == "" && (n.Role == "tooltip" || c.Control != nil && c.Control.Type == "tooltip"):
		said = n.Text().String()
	case said == "":
		return unknown("hover over it first, if its tooltip is one that the page draws", "%s shows no tooltip", c.Label(n))
	}
	return c.compared(containment(dom.NewText(said), c.Value), c.Label(n)+" says", said)
}

// tooltipGap is how far, in pixels, a tooltip may stand off from its element.
const tooltipGap = 20
