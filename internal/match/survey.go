package match

import (
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/target"
)

// Outcome is the answer of a search.
type Outcome int

// The outcomes.
const (
	// Unsure says that nothing fits well enough to be used, which does not show that nothing is there.
	Unsure Outcome = iota
	Found
	Several
	// Absent says that a generous search has found nothing either.
	Absent
)

// Outcome tells what the search found. Only Survey ever answers Absent.
func (r Result) Outcome() Outcome {
	switch {
	case r.Node != nil:
		return Found
	case len(r.Tied) > 0:
		return Several
	case r.absent:
		return Absent
	}
	return Unsure
}

// Nodes returns the element that was found, or those that tied.
func (r Result) Nodes() []*dom.Node {
	if r.Node != nil {
		return []*dom.Node{r.Node}
	}
	return r.Tied
}

// Exactly is the result of a search that cannot be unsure, such as a selector's.
func Exactly(nodes []*dom.Node) Result {
	if len(nodes) == 1 {
		return Result{Node: nodes[0]}
	}
	return Result{Tied: nodes, absent: len(nodes) == 0}
}

// recalled is how many earlier snapshots may tell what a description meant.
const recalled = 4

// Survey is Find for a step that needs to know whether something is absent. Where Find refuses, it searches generously,
// and is Unsure if anything is a plausible reading; Nearest then holds those. earlier holds snapshots from before the
// test's actions, the latest last: what stood beside the thing that has gone was not that thing.
func Survey(s *dom.Snapshot, q Query, earlier []*dom.Snapshot) Result {
	earlier = slices.DeleteFunc(slices.Clone(earlier), func(e *dom.Snapshot) bool { return e == nil || e == s })
	earlier = earlier[max(0, len(earlier)-recalled):]
	result, suspects := suspectsOn(s, q)
	for _, before := range slices.Backward(earlier) {
		if len(suspects) > 0 && suspects[0].likelihood < namedExactly {
			_, then := suspectsOn(before, q)
			suspects = slices.DeleteFunc(suspects, func(now suspect) bool { return now.clearedBy(then, before) })
		}
	}
	switch {
	case len(suspects) > 0 && result.Outcome() != Unsure:
		return result
	case len(suspects) > 0:
		unsure := Result{Why: "it may be what is meant"}
		for _, each := range suspects[:min(len(suspects), mostNearest)] {
			unsure.Nearest = append(unsure.Nearest, each.node)
		}
		return unsure
	case len(q.Target.Readings) == 0:
		return Result{Why: "a variable in it is empty"}
	}
	if missing := MissingContainer(s, q.Target); missing != nil && !wentAway(*missing, s, earlier) {
		return Result{Why: "nothing on the page fits " + missing.Text}
	}
	return Result{Why: "nothing on the page is like it", absent: true}
}

// suspectsOn returns the strict result, and all that the description may mean, the likeliest first.
func suspectsOn(s *dom.Snapshot, q Query) (Result, []suspect) {
	p := open(s)
	defer p.Unlock()
	var result Result
	if q.Many {
		result.Tied = p.findAll(q)
	} else {
		result = p.find(q)
	}
	var suspects []suspect
	for _, n := range result.Nodes() {
		if suspects = append(suspects, suspect{n, fitting}); result.Quality == Exact {
			suspects[len(suspects)-1].likelihood = namedExactly
		}
	}
	if len(suspects) == 0 || result.Quality != Exact {
		suspects = append(suspects, p.plausible(q)...)
	}
	slices.SortStableFunc(suspects, func(a, b suspect) int { return int(b.likelihood) - int(a.likelihood) })
	return result, suspects
}

// clearedBy reports whether an earlier page shows that the description meant another element, which has gone since.
func (now suspect) clearedBy(then []suspect, before *dom.Snapshot) bool {
	if len(then) == 0 {
		return false
	}
	page := now.node.Page()
	for _, was := range then[:min(len(then), smallUnit)] {
		if was.likelihood < then[0].likelihood {
			break
		}
		if still := page.Successor(was.node); still != nil && still.Shown() && (still.HasText() || !was.node.HasText()) {
			return false
		}
	}
	if was := before.Successor(now.node); was != nil && was.Shown() && was.PlainText() == now.node.PlainText() {
		return now.likelihood < then[0].likelihood && !then[0].node.Contains(was)
	}
	// What has come up since is the answer to the action, unless it says much the same.
	return lexicon.SoundsLikeSuccess(now.node.PlainText()) && now.node.PlainText() != then[0].node.PlainText() ||
		now.likelihood == shapedAlike && then[0].likelihood > shapedAlike
}

// MissingContainer returns a container or a neighbour that a description plainly names and that the page lacks, or nil.
func MissingContainer(s *dom.Snapshot, d target.Description) *target.Part {
	p := open(s)
	defer p.Unlock()
	return p.missingContainer(d)
}

func (p *page) missingContainer(d target.Description) *target.Part {
	parts := partsOf(d.Plainly())
	for i := 1; i < len(parts); i++ {
		if !p.has(parts[i]) {
			return &parts[i].Part
		}
	}
	return nil
}

// has reports whether the page has what a part names. A link to a section is not the section.
func (p *page) has(container part) bool {
	if container.Page || container.Side != "" {
		return true
	}
	s, clause := p.newSearch(p.shown, Query{}), []part{container}
	if container.Link > target.Under {
		return len(s.anchors(clause, asAnchor).found) > 0
	}
	titles := slices.Concat(s.titlesFor(clause).found, s.anchors(clause, asContainer).found)
	return slices.ContainsFunc(titles, func(c candidate) bool {
		return !c.node.Widget() || c.node.Role != "link" || !p.inNavigation(c.node) && c.node.Closest((*dom.Node).IsRecord) != nil || c.node.Head() != nil
	})
}

// wentAway reports whether a container is itself absent for a good reason: it comes and goes, or the test saw it go.
func wentAway(container target.Part, s *dom.Snapshot, earlier []*dom.Snapshot) bool {
	own := Query{Target: container.Description(), Purpose: Read}
	if Survey(s, own, earlier).Outcome() != Absent {
		return false
	}
	return container.Likeliest().Kind.IsOverlay() || slices.ContainsFunc(earlier, func(before *dom.Snapshot) bool {
		return before.URL == s.URL && Find(before, own).Outcome() != Unsure
	})
}

// Dormant returns an element that has the words of a description, and that shows only once it is scrolled to.
func Dormant(s *dom.Snapshot, d target.Description) *dom.Node {
	if name := d.Head().Name; name != nil {
		return s.Dormant(strings.Fields(strings.ToLower(dom.Normalize(name.Text))))
	}
	return nil
}

// InMessage reports whether the element is a toast, an alert or a status line, or lies in one.
func InMessage(n *dom.Node) bool {
	p := open(n.Page())
	defer p.Unlock()
	return n.Closest(func(a *dom.Node) bool { return p.messageFit(a) > 0 }) != nil
}
