package match

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
)

// mostRivals bounds the other elements that are told of.
const mostRivals = 6

// Rival is an element that a description might have meant.
type Rival struct {
	Node *dom.Node
	// Why says why it was not taken.
	Why string
}

// Rivals returns the elements that came closest to being taken for a description, the closest first. chosen may be nil.
func Rivals(s *dom.Snapshot, q Query, chosen *dom.Node) (rivals []Rival) {
	add := func(n *dom.Node, why string) {
		overlaps := func(other *dom.Node) bool {
			return other != nil && (other.Contains(n) || n.Contains(other) || n.Control == other || other.Control == n)
		}
		if len(rivals) < mostRivals && !overlaps(chosen) && !slices.ContainsFunc(rivals, func(r Rival) bool { return overlaps(r.Node) }) {
			rivals = append(rivals, Rival{n, why})
		}
	}
	found := Find(s, q)
	for _, n := range found.Tied {
		add(n, map[bool]string{true: "it fits as well as the others", false: "it fits as well, and the lock or the step's context decided"}[chosen == nil])
	}
	ranked := Rank(s, q)
	slices.SortStableFunc(ranked, func(a, b Ranked) int { return cmp.Compare(a.cost(), b.cost()) })
	var winner Ranked
	if at := slices.IndexFunc(ranked, func(r Ranked) bool { return r.Node == chosen }); at >= 0 {
		winner = ranked[at]
	}
	for _, r := range ranked {
		add(r.Node, r.shortfall(winner))
	}
	for _, n := range found.Nearest {
		add(n, "it comes close, but does not fit the description")
	}
	for _, n := range s.Nodes {
		if chosen != nil && n.Role == chosen.Role && n.Tag == chosen.Tag && n.Name() != "" && n.Name() == chosen.Name() {
			add(n, whyPassedOver(n))
		}
	}
	return rivals
}

func whyPassedOver(namesake *dom.Node) string {
	switch {
	case !namesake.Shown():
		return "it has the same name, but is hidden"
	case namesake.Behind:
		return "it has the same name, but lies behind the dialog"
	}
	return "it has the same name, but is not where the step says"
}

func costOf(name string, amount float64) float64 {
	return -amount * math.Log(model.weights[slices.Index(featureNames[:], name)])
}

func (r Ranked) cost() (sum float64) {
	for _, name := range slices.Sorted(maps.Keys(r.Features)) {
		sum += costOf(name, r.Features[name])
	}
	return sum
}

// shortfall words the feature that has cost a candidate most beside the winner.
func (r Ranked) shortfall(winner Ranked) string {
	worst, most := "", 0.0
	for _, name := range slices.Sorted(maps.Keys(r.Features)) {
		if cost := costOf(name, r.Features[name]-winner.Features[name]); cost > most {
			worst, most = name, cost
		}
	}
	for _, fault := range [][2]string{
		{"name/icon", "only its icon suggests that name"},
		{"name/placeholder", "only its placeholder has that name"},
		{"name/tooltip", "only its tooltip has that name"},
		{"name/value", "only its value has those words"},
		{"name/caption", "only a text beside it has that name"},
		{"name/", "that is not the name that it shows"},
		{"word/synonym", "its name only means much the same"},
		{"word/context", "some of the words are only near it"},
		{"word/distant", "some of the words are only near it"},
		{"word/", "its name has another form of a word"},
		{"words/", "its name says more than the step does"},
		{"kind/", "it is not quite that kind of element"},
		{"step/", "it is less suited to what the step does"},
		{"reading/", "it fits only a less likely reading of the step"},
		{"container/", "what it lies in fits less well"},
	} {
		if strings.HasPrefix(worst, fault[0]) {
			return fault[1]
		}
	}
	return "it fits too, but stands for the same thing or lies further from what the step names"
}
