package match

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/target"
)

// Wording returns a natural description that Find resolves to n and to nothing else.
// It prefers a name, then a container, and an order only as the last resort, since an order breaks most easily.
func Wording(s *dom.Snapshot, n *dom.Node, purpose Purpose) (string, bool) {
	p := open(s)
	defer p.Unlock()
	finds := func(description string) bool {
		return p.find(Query{Target: step.Describe(description, nil), Purpose: purpose}).Node == n
	}
	if purpose == Option {
		return step.Quote(n.Name()), finds(step.Quote(n.Name()))
	}
	heads, places := p.headsFor(n), p.placesOf(n)
	for _, place := range append([]string{""}, places...) {
		// The bare kind of a named element would fit whatever took its place.
		for _, head := range heads[:max(1, len(heads)-1)] {
			if description := "the " + head + place; finds(description) {
				return description, true
			}
		}
	}
	for _, head := range heads {
		best, _ := p.bestOutcome(Query{Target: step.Describe("the "+head, nil), Purpose: purpose}, false)
		members := (&search{page: p}).members(best.found, best.phrase, 2)
		if at := slices.IndexFunc(members, func(c candidate) bool { return c.node == n }); at >= 0 {
			if description := "the " + Ordinal(at+1) + " " + head; finds(description) {
				return description, true
			}
		}
	}
	return "", false
}

// headsFor returns ways to say the element's name and kind, the best first.
func (p *page) headsFor(n *dom.Node) []string {
	noun := nounFor(n)
	var heads []string
	if name := n.Name(); name != "" {
		heads = append(heads, strings.TrimSpace(step.Quote(name)+" "+noun))
	}
	for _, nm := range p.namesOf(n) {
		if head := strings.TrimSpace(step.Quote(nm.text) + " " + noun); nm.written && len(heads) < 2 && len(nm.text) < 60 && !slices.Contains(heads, head) {
			heads = append(heads, head)
		}
	}
	if len(heads) == 0 || !slices.ContainsFunc(p.namesOf(n), func(nm name) bool { return nm.written }) {
		heads = append([]string{noun}, heads...)
	}
	return append(heads, noun)
}

func nounFor(n *dom.Node) string {
	switch n.Role {
	case "tab", "heading", "option", "list":
		return n.Role
	case "menuitem":
		return "menu item"
	case "listitem":
		return "item"
	case "radio":
		return "radio button"
	case "columnheader":
		return "column header"
	}
	switch controlType := n.ControlType(); controlType {
	case "select", "combobox":
		return "dropdown"
	case "label":
		return "text"
	case "date picker":
		return "field"
	default:
		return controlType
	}
}

const mostPlaces = 7

// placesOf returns ways to say where the element is, from the inside out.
func (p *page) placesOf(n *dom.Node) []string {
	var places []string
	add := func(format, text string) {
		if text == "" || text == n.Name() || len(text) > 60 {
			return
		}
		if place := fmt.Sprintf(format, step.Quote(text)); !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	for up := n.Parent; up != nil && len(places) < mostPlaces; up = up.Parent {
		switch {
		case up.IsDialog():
			places = append(places, " in the dialog")
		case up.IsDataRow():
			for _, cell := range up.Cells() {
				if !cell.Contains(n) && len(places) < 3 {
					add(" in the row containing %s", cell.Blocks()[0])
				}
			}
		case p.isUnit(up) || up.Repeated() && len(up.Descendants()) < smallUnit:
			if title := up.TitleNode(); title != nil {
				add(" for %s", title.PlainText())
			} else if len(up.Children) > 1 || up.OwnText() != "" {
				add(" for %s", firstOtherText(p.snapshot, up, n))
			}
		}
		add(" in the %s section", p.titleOver(up, n))
		for _, region := range []target.Kind{"breadcrumb", "sidebar", "header", "footer", "table"} {
			if place := " in the " + string(region); p.areaFit(up, region) == fully && !slices.Contains(places, place) {
				places = append(places, place)
			}
		}
	}
	add(" next to %s", n.Caption())
	return places
}

func firstOtherText(s *dom.Snapshot, unit, n *dom.Node) string {
	for _, inner := range unit.Subtree() {
		if own := inner.OwnText(); lexicon.HasLetters(own) && !n.Contains(inner) {
			return own
		}
	}
	return ""
}

// Ordinal words a place in an order, from 1.
func Ordinal(n int) string {
	if words := []string{"first", "second", "third", "fourth", "fifth"}; n <= len(words) {
		return words[n-1]
	}
	return humanize.Ordinal(n)
}
