package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/act"
	"github.com/plainstep/plainstep/internal/check"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/step"
)

// queryOf returns what the runner would ask for a step. It describes nothing if the line is not one step.
func queryOf(line string) match.Query {
	steps, _ := step.Parse(line)
	if len(steps) == 0 || len(steps) > 1 && steps[0].Whole == nil {
		return match.Query{}
	} else if len(steps) > 1 {
		steps[0].Target = step.Quote(steps[0].Whole.Target)
	}
	bound, _ := step.Bind(steps[0], func(text string) (string, error) { return text, nil })
	if bound.Verb.IsCheck() {
		return check.Case{Bound: bound}.Query()
	}
	traits := act.TraitsOf(bound.Step)
	return match.Query{Target: bound.Subject, Purpose: traits.Purpose, Want: traits.Want}
}

// accepts reports whether using the element comes to the same as using one that was labelled.
func (c example) accepts(n *dom.Node) bool {
	address := func(n *dom.Node) string {
		if link := n.Closest(func(a *dom.Node) bool { return a.Tag == "a" }); link != nil && !strings.HasPrefix(link.Attr("href"), "#") {
			return link.Href()
		}
		return ""
	}
	return slices.ContainsFunc(c.accepted, func(a *dom.Node) bool {
		wraps := n.Contains(a) && (n.Widget() || n.PlainText() == a.PlainText() && !slices.ContainsFunc(n.Descendants(), func(d *dom.Node) bool {
			return d.Widget() && !d.Contains(a) && !a.Contains(d)
		}))
		return a.Contains(n) || wraps || n.Control == a || a.Control == n || n.Handle.Contains(a) || address(a) != "" && address(a) == address(n)
	})
}

type verdict string

const (
	right   verdict = "right"
	refused verdict = "refused"
	wrong   verdict = "WRONG"
)

func (c example) judge() (verdict, match.Result) {
	found := match.Find(c.page, c.query)
	switch {
	case found.Node == nil && len(c.accepted) == 0 || found.Node != nil && c.accepts(found.Node):
		return right, found
	case found.Node == nil:
		return refused, found
	}
	return wrong, found
}

type tally map[verdict]int

func (t tally) String() string {
	all := float64(t[right] + t[refused] + t[wrong])
	return fmt.Sprintf("%.0f cases: %d right (%.1f%%), %d wrong (%.1f%%)", all, t[right], 100*float64(t[right])/all, t[wrong], 100*float64(t[wrong])/all)
}

// replay lists the cases that are not right, and sums up.
func replay(cases []example) string {
	var told strings.Builder
	counts := tally{}
	for _, c := range cases {
		outcome, found := c.judge()
		if counts[outcome]++; outcome == right {
			continue
		}
		fmt.Fprintf(&told, "%s %s/%s: %s", outcome, c.site, c.pageName, c.step)
		if found.Node != nil {
			fmt.Fprintf(&told, " => %s", labelOf(found.Node))
		} else if found.Tied != nil {
			told.WriteString(" => a tie")
		}
		told.WriteString("\n")
	}
	return told.String() + counts.String() + "\n"
}
