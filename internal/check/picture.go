package check

import (
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/step"
)

// needsPixels keeps a check of a picture from passing on a snapshot alone.
func needsPixels(c Case) Verdict {
	return Verdict{Reason: failure.BadStep("%q can only be checked on a live page", c.Text)}
}

// Frame returns the part of the page that the step's picture shows, which is empty for all of it. The verdict holds if
// the page is fit to be pictured, since one that is broken or still loading must not become a baseline.
func (c Case) Frame() (part dom.Box, v Verdict) {
	if v.Truth = Holds; c.Target != "" {
		v = onElement(func(_ Case, found match.Result) Verdict {
			region, _ := contentsOf(found)
			for _, n := range extentOf(region) {
				part = part.Union(n.Place())
			}
			if part.Width < 1 || part.Height < 1 {
				return unknown("name an element that a person can see", "%s takes up no room", c.Label(found.Node))
			}
			return Verdict{Truth: Holds, region: region}
		})(c)
	}
	for _, doubt := range []func(Verdict) Verdict{c.doubtErrorPage, c.doubtBreakdown, c.doubtPlaceholder} {
		if v.Truth != Holds {
			break
		} else if doubted := doubt(v); doubted.Reason != nil {
			return part, doubted
		}
	}
	return part, v
}

// extentOf returns the elements that a region covers: its owner, or a head with what it stands over, in their box if they have one.
func extentOf(region dom.Region) []*dom.Node {
	owner := region.Owner
	if len(region.Members) == 0 || owner.Contains(region.Members[0]) {
		return []*dom.Node{owner}
	}
	box := region.Members[0].Parent
	if box.Contains(owner) && box.Tag != "body" && box.Text().String() == region.Text().String() {
		return []*dom.Node{box}
	}
	extent := []*dom.Node{owner}
	for _, member := range region.Members {
		if member.Shown() {
			extent = append(extent, member)
		}
	}
	return extent
}

// Omitted returns the elements that a picture ignores for one description. It is an error that there is none.
func (c Case) Omitted(ignored step.Ignored) ([]*dom.Node, error) {
	query := match.Query{Target: ignored.Description, Purpose: match.Read, Want: match.Contents}
	found := match.Find(c.Page, query)
	if found.Outcome() == match.Unsure {
		if shaped := match.Shaped(c.Page, ignored.Description); len(shaped) > 0 {
			found = match.Exactly(shaped)
		}
	}
	if ignored.Many {
		if all := match.FindAll(c.Page, match.Query{Target: ignored.Description, Purpose: match.Read}); len(all) > 1 {
			return all, nil
		} else if len(found.Tied) > 0 {
			return found.Tied, nil
		}
	}
	if found.Node == nil {
		refusal := c.Refusal(c.Page, query, found)
		if refusal.Message = "what is to be ignored must be found first: " + refusal.Message; len(found.Tied) > 0 {
			refusal.Suggestion = "to ignore them all, write the plural"
		}
		return nil, refusal
	} else if found.Caption != nil {
		return []*dom.Node{holderOfValue(found)}, nil
	}
	region, _ := contentsOf(found)
	return extentOf(region), nil
}
