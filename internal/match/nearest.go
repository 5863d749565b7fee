package match

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lexicon"
)

const (
	mostNearest = 5
	// mostCompared bounds the work of suggesting, which happens on every look while a step waits.
	mostCompared = 3000
)

// nearest returns the elements whose names are most like the description, for a person who has to correct it.
func (p *page) nearest(q Query) []*dom.Node {
	want := slices.DeleteFunc(lexicon.Split(q.Target.Whole.Text), func(w lexicon.Word) bool { return w.Is("filler") })
	s := search{page: p, query: q}
	var found []candidate
	nodes := slices.DeleteFunc(p.eligible(q.Purpose), func(n *dom.Node) bool { return !s.allows(n) })
	for _, n := range nodes[:min(len(nodes), mostCompared)] {
		c := candidate{node: n}
		for _, nm := range p.namesOf(n) {
			if (nm.written || nm.narrated) && len(nm.words) > 0 {
				c.score = max(c.score, 0.01+likeness(want, nm.words[:min(len(nm.words), 12)]))
			}
		}
		if c.score > 0 && p.of(n).role == control {
			c.score += 0.05
		}
		if c.score > 0 {
			found = append(found, c)
		}
	}
	slices.SortStableFunc(found, byScore)
	return nodesOf(found[:min(len(found), mostNearest)])
}

// likeness is near 1 for wordings that share their words, give or take a slip of the keys.
func likeness(want, words []lexicon.Word) float64 {
	total := 0.0
	for _, a := range want {
		best := 0.0
		for _, b := range words {
			longest := max(len(a.Stem), len(b.Stem))
			switch {
			case a.Stem == b.Stem:
				best = 1
			case a.Opposes(b) || min(len(a.Stem), len(b.Stem)) > 3 && (strings.Contains(a.Stem, b.Stem) || strings.Contains(b.Stem, a.Stem)):
				best = max(best, 0.7)
			case a.Stem[0] == b.Stem[0] || a.Stem[len(a.Stem)-1] == b.Stem[len(b.Stem)-1]:
				if alike := 1 - float64(levenshtein.ComputeDistance(a.Stem, b.Stem))/float64(longest); alike >= 0.6 {
					best = max(best, alike)
				}
			}
		}
		total += best
	}
	return total / (float64(len(want)) + float64(len(words))/4)
}
