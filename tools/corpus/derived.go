package main

import (
	"regexp"
	"slices"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/target"
	"github.com/plainstep/plainstep/internal/widget"
)

// derive makes the cases that need no one to label them.
func derive(written []example) (derived []example, err error) {
	for i, c := range written {
		if gone, ok := c.withoutItsAnswer(); ok {
			derived = append(derived, gone)
		}
		if i == 0 || c.page != written[i-1].page {
			unnamed, err := c.byHiddenNames()
			if derived = append(derived, unnamed...); err != nil {
				return nil, err
			}
		}
	}
	return derived, nil
}

// withoutItsAnswer asks for a named element that is not there. By order or by place, another would rightly be meant.
func (c example) withoutItsAnswer() (example, bool) {
	whole, head := c, c.query.Target.Head()
	if len(c.accepted) == 0 || len(c.query.Target.Plainly()) != 1 || head.Name == nil || head.Order != 0 || head.Side != "" {
		return c, false
	}
	c.accepted, c.query.Filter = nil, func(n *dom.Node) bool { return !whole.accepts(n) }
	found := match.Find(c.page, c.query)
	return c, found.Outcome() == match.Unsure || found.Quality != match.Exact
}

var statedName = regexp.MustCompile("\t(aria-label|title|:title|:labelledby|alt)\t[^\t\n]*")

// byHiddenNames takes the labels off the page's controls that show no words, and asks for each by the label that it had.
func (c example) byHiddenNames() (cases []example, err error) {
	frames := slices.Clone(c.page.Frames())
	for i := range frames {
		frames[i].Facts = statedName.ReplaceAllString(frames[i].Facts, "")
	}
	stripped, err := widget.Assemble(frames)
	if err != nil {
		return nil, err
	}
	for _, n := range c.page.Nodes {
		if !n.Widget() || !n.Shown() || n.FormControl() || n.HasText() || n.AriaName()+n.Tooltip() == "" {
			continue
		}
		query := match.Query{Target: target.Plain(n.Name())}
		if match.Find(c.page, query).Node == n && stripped.Find(n.Ref) != nil {
			cases = append(cases, example{c.site, c.pageName, "Click " + n.Name(), query, stripped, []*dom.Node{stripped.Find(n.Ref)}})
		}
	}
	return cases, nil
}
