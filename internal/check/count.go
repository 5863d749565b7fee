package check

import (
	"slices"
	"strconv"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/target"
)

func appears(c Case) Verdict {
	counted := func(n int) Verdict { return c.compare(float64(n), "the count is", strconv.Itoa(n)) }
	if c.Pinned {
		return counted(len(c.Found.Nodes()))
	}
	head := c.Subject.Head()
	region, contained := c.container()
	if contained && head.Kind == "" && head.Name != nil && head.Name.Quoted && head.About == nil && head.Holds == nil {
		if times := region.Text().Count(head.Name.Text); times > 0 {
			return counted(times)
		}
	}
	if fitting := match.FindAll(c.Page, c.Query()); len(fitting) > 0 {
		return counted(len(fitting))
	}
	// "The cart has 2 products": whatever they are called, they are the records of the cart.
	if len(c.Subject.Plainly()) == 2 && contained && head.NamesAnyRecord() {
		if records, known := region.Records(); known {
			v := counted(len(records))
			v.region = region
			return v
		}
	}
	if found := c.survey(); found.Outcome() != match.Absent {
		v := c.unsureOfAbsence(found)
		if v.Reason.Actual = ""; c.Value != "0" && !c.Negated && c.Compare != step.AtMost && c.Compare != step.Less {
			v.Reason = counted(0).Reason
		}
		return v
	}
	return counted(0)
}

// container returns the part of the page that the subject is said to be in, which is all of it if none is named.
func (c Case) container() (dom.Region, bool) {
	parts := c.Subject.Plainly()
	if len(parts) < 2 {
		return c.Page.Root.Region(), true
	} else if len(parts) > 2 || parts[1].Link > target.Under {
		return dom.Region{}, false
	}
	found := match.Find(c.Page, match.Query{Target: parts[1].Description(), Purpose: match.Read, Want: match.Contents})
	if found.Node == nil {
		return dom.Region{}, false
	}
	return contentsOf(found)
}

// maxCompared bounds the places of one text whose order is compared with those of another.
const maxCompared = 30

func comesBefore(c Case) Verdict {
	if !c.Subject.IsZero() {
		return onElement(func(c Case, found match.Result) Verdict {
			region, _ := contentsOf(found)
			return c.orderIn(region)
		})(c)
	}
	return c.orderIn(c.Page.Root.Region())
}

func (c Case) orderIn(region dom.Region) Verdict {
	firsts, seconds := region.Showing(c.Value), region.Showing(c.Extra)
	if len(firsts) == 0 || len(seconds) == 0 {
		missing := c.Value
		if len(firsts) > 0 {
			missing = c.Extra
		}
		return Verdict{Reason: failure.NotYet(result.Mismatch, "the page does not show %s", c.Quote(missing))}
	}
	// The same words may also stand in a header or a filter. Those that stand in like places are the ones that are ordered.
	orders := map[int][]bool{}
	closest := 0
	for _, a := range firsts[:min(len(firsts), maxCompared)] {
		for _, b := range seconds[:min(len(seconds), maxCompared)] {
			before := dom.CompareOnScreen(a, b) < 0
			if a == b {
				before = a.Text().Index(c.Value) < a.Text().Index(c.Extra)
			}
			kinship := c.kinship(a, b)
			orders[kinship], closest = append(orders[kinship], before), max(closest, kinship)
		}
	}
	if slices.Contains(orders[closest], true) && slices.Contains(orders[closest], false) {
		return unknown("name the list or the table, as in: … in the results table", "%s stands both before and after %s", c.Quote(c.Value), c.Quote(c.Extra))
	}
	v := c.compared(Fails, "the first of the two is", c.Extra)
	if orders[closest][0] {
		v = c.compared(Holds, "the first of the two is", c.Value)
	}
	v.region = region
	return v
}

// kinship is higher the more plainly two elements are the same part of two records of one list.
func (c Case) kinship(a, b *dom.Node) (kinship int) {
	if a.Contains(b) || b.Contains(a) {
		return 0
	}
	x := a.Closest(func(n *dom.Node) bool { return n.Parent.Contains(b) })
	y := b.Closest(func(n *dom.Node) bool { return n.Parent.Contains(a) })
	for _, sign := range []bool{x.Tag == y.Tag, x.IsRecord() && y.IsRecord(), x.IsRecord() && y.IsRecord() || x.Like(y) && len(x.Blocks()) == len(y.Blocks()), a.Like(b), a.Text().Equals(c.Value) && b.Text().Equals(c.Extra)} {
		if sign {
			kinship++
		}
	}
	return kinship
}
