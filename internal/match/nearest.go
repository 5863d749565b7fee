package match

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/plainstep/plainstep/internal/dom"
)

const (
	mostNearest = 5
	// mostCompared bounds the work of suggesting, which happens on every look while a step waits.
	mostCompared = 3000
)

// nearest returns the elements whose names are most like the description, for a person who has to correct it.
func (p *page) nearest(q Query) []*dom.Node {
	want := slices.DeleteFunc(splitWords(textOf(tokenize(q.Description, q.Expand))), func(w word) bool { return w.is("filler") })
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
func likeness(want, words []word) float64 {
	total := 0.0
	for _, a := range want {
		best := 0.0
		for _, b := range words {
			longest := max(len(a.stem), len(b.stem))
			switch {
			case a.stem == b.stem:
				best = 1
			case a.opposes(b) || min(len(a.stem), len(b.stem)) > 3 && (strings.Contains(a.stem, b.stem) || strings.Contains(b.stem, a.stem)):
				best = max(best, 0.7)
			case a.stem[0] == b.stem[0] || a.stem[len(a.stem)-1] == b.stem[len(b.stem)-1]:
				if alike := 1 - float64(levenshtein.ComputeDistance(a.stem, b.stem))/float64(longest); alike >= 0.6 {
					best = max(best, alike)
				}
			}
		}
		total += best
	}
	return total / (float64(len(want)) + float64(len(words))/4)
}
