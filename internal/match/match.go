// Package match finds the element that a person's description means, and refuses when none or several fit.
// It works on recorded page facts alone. docs/targets.md tells how it decides.
package match

import (
	"fmt"
	"slices"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/target"
)

// Purpose is what a step will do with the element, which decides what sorts of element compete.
type Purpose int

// The purposes.
const (
	// Click prefers elements that can be operated, though plain text can be clicked. It also serves hovering and dragging.
	Click Purpose = iota
	// Fill wants a field that takes text.
	Fill
	// Choose wants a select, a radio group, a combobox, a custom dropdown or a list box.
	Choose
	// Toggle wants a checkbox, a switch or a radio button.
	Toggle
	// Attach wants a file input, even a hidden one, or a button that opens a file chooser.
	Attach
	// Set wants any control that holds a value.
	Set
	// Read takes any element, for checks and drop targets.
	Read
	// ReadField takes any element, but prefers a control to its label.
	ReadField
	// Option wants an option of an opened dropdown, or a radio button. The description is its name and nothing else.
	Option
)

// Quality says how closely the element's name follows the description.
type Quality int

// The qualities, best first.
const (
	Exact Quality = iota
	// Loose is a part of the name, an icon, or a light rewording.
	Loose
	Paraphrase
)

// Query asks for an element.
type Query struct {
	Target  target.Description
	Purpose Purpose
	Want    Want
	// Many tells Survey that the description is a plural, as it is for FindAll.
	Many bool
	// Within and Filter, when set, limit the elements that may be found.
	Within *dom.Node
	Filter func(*dom.Node) bool

	hollow bool
}

// Result is the answer to a Query.
type Result struct {
	// Node is nil when the matcher refuses.
	Node    *dom.Node
	Quality Quality
	// Tied holds the elements that fit equally, in reading order.
	Tied []*dom.Node
	// Nearest holds up to five elements that come closest, when nothing fits.
	Nearest []*dom.Node
	// Why says why the element won, or why none did.
	Why string

	// InPart says that the element's name says more or other words than the description, so that a better one may yet come.
	InPart bool
	// ByKind says that no name of the element was used: it is of that kind and in that place.
	ByKind bool
	// ByOwnWords says that the description named it by words that it shows, and did not ask for those words themselves.
	ByOwnWords bool
	// Caption is the element that was named, when Node only shows its Value. NameOnly says that it has none, and says
	// nothing but its name. Both are set only if a value or contents were wanted.
	Caption  *dom.Node
	Value    dom.Text
	NameOnly bool

	absent bool
}

// Find returns the one element that the query describes. Disabled and covered elements are found too.
// Elements behind a modal never compete with those in front: they are found only when nothing in front fits.
func Find(s *dom.Snapshot, q Query) Result {
	p := open(s)
	defer p.Unlock()
	result := p.find(q)
	if q.Want != Itself && (result.Outcome() == Unsure || result.NameOnly && result.Node.Head() == nil) {
		// An empty list is not seen, and yet it is there to be found empty.
		if q.hollow = true; slices.ContainsFunc(s.Nodes, (*dom.Node).Hollow) {
			if again := p.find(q); again.Node != nil {
				result = again
			}
		}
	}
	if result.Node == nil && result.Tied == nil {
		result.Nearest = p.nearest(q)
	}
	return result
}

// NotInItsPlace is the reason when the page has the row or the section that a description names, and only the element is missing.
const NotInItsPlace = "the page has the place that the step names, but nothing there fits"

func (p *page) find(q Query) Result {
	best, missing := p.bestOutcome(q, false)
	if q.Want == Contents {
		best.found = holdersOf(best)
	}
	tied := (&search{page: p}).distinct(leading(p.withoutMereNames(best, q.Want), model.margin), best.phrase.Kind)
	tied = p.withoutTwins(withoutOpenList(withoutCaptions(tied)))
	if len(tied) > 0 && tied[0].quality != Exact {
		if opposite := p.oppositeOf(best.phrase.name, tied[0]); opposite != nil {
			return Result{Why: fmt.Sprintf("the page has %q, which means the opposite", opposite.Name())}
		}
	}
	switch {
	case len(tied) == 1:
		if q.Purpose == Click {
			tied[0].node = p.openerOf(tied[0].node, best.phrase)
		}
		return p.read(tied[0], best.phrase, q.Want)
	case len(tied) > 1:
		return Result{Tied: nodesOf(tied), Quality: tied[0].quality, Why: fmt.Sprintf("%d elements fit equally", len(tied))}
	case missing != "" && len(q.Target.Plainly()) > 1 && p.missingContainer(q.Target) == nil:
		return Result{Why: NotInItsPlace}
	case missing != "":
		return Result{Why: "nothing on the page fits " + missing}
	}
	return Result{Why: "nothing on the page fits the description"}
}

// bestOutcome tries every reading of the description, in front of any modal and then behind it.
func (p *page) bestOutcome(q Query, counting bool) (best outcome, missing string) {
	all := p.shown
	if q.hollow {
		all = slices.DeleteFunc(slices.Clone(p.snapshot.Nodes), func(n *dom.Node) bool { return !n.Shown() && !n.Hollow() })
	}
	layers := [][]*dom.Node{all}
	if p.snapshot.Modal() != nil {
		layers = [][]*dom.Node{slices.DeleteFunc(slices.Clone(all), func(n *dom.Node) bool { return n.Behind }), all}
	}
	for layer, nodes := range layers {
		s := p.newSearch(nodes, q)
		s.counting = counting
		var outcomes []outcome
		if q.Purpose == Option {
			outcomes = []outcome{{found: s.options(q.Target.Whole.Text)}}
		} else {
			for _, reading := range q.Target.Readings {
				outcomes = append(outcomes, s.resolve(partsOf(reading), q.Purpose)...)
			}
		}
		// An exact name behind the modal is more likely meant than a guess in front of it.
		if o := merge(outcomes); len(best.found) == 0 || layer > 0 && o.score() > best.score() && leading(o.found, 0)[0].quality == Exact {
			best = o
		}
		missing = s.missing
		if len(best.found) > 0 && leading(best.found, 0)[0].quality != Paraphrase {
			break
		}
	}
	return best, missing
}

// merge takes the best reading. Another that is as good and finds other elements makes a tie, unless the best is exact.
func merge(outcomes []outcome) outcome {
	var best outcome
	for _, o := range outcomes {
		if o.score() > best.score() {
			best = o
		}
	}
	if len(best.found) == 0 || leading(best.found, 0)[0].quality == Exact {
		return best
	}
	for _, o := range outcomes {
		for _, c := range leading(o.found, 0) {
			if c.score > best.score()*(1-model.margin/2) && !slices.ContainsFunc(best.found, func(b candidate) bool { return b.node.Contains(c.node) || c.node.Contains(b.node) }) {
				best.found = append(best.found, c)
			}
		}
	}
	return best
}

// FindAll returns every element that the query describes, in reading order, for counting. It takes no paraphrase.
func FindAll(s *dom.Snapshot, q Query) []*dom.Node {
	p := open(s)
	defer p.Unlock()
	return p.findAll(q)
}

func (p *page) findAll(q Query) []*dom.Node {
	best, _ := p.bestOutcome(q, true)
	found := slices.DeleteFunc(best.found, func(c candidate) bool { return c.quality == Paraphrase })
	if best.phrase.holds != nil || best.phrase.Kind.IsUnit() && best.phrase.name != nil {
		// Every row that has the words contains them, whether or not they fill a cell.
		return nodesOf((&search{page: p}).distinct(leading(found, orderBand/1.5), best.phrase.Kind))
	}
	return nodesOf((&search{page: p}).members(found, best.phrase, 1))
}

// Eligible returns the elements among which a model or the healer may choose for this purpose, in reading order.
func Eligible(s *dom.Snapshot, purpose Purpose) []*dom.Node {
	p := open(s)
	defer p.Unlock()
	return p.eligible(purpose)
}

func (p *page) eligible(purpose Purpose) []*dom.Node {
	s := search{page: p}
	var nodes []*dom.Node
	for _, n := range p.shown {
		role := p.of(n).role
		fits := role == control && !wrapsOneWidget(n) || p.isRadioGroup(n) && purpose != Click && purpose != Option
		if purpose == Read || purpose == ReadField {
			fits = fits || role == text || n.Role == "img" || n.IsTable() || n.IsDialog() || n.Role == "list"
		}
		if fits && !n.Behind && s.suitability(n, phrase{}, purpose) > 0 {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// wrapsOneWidget reports whether a box only looks clickable because of the control that fills it.
func wrapsOneWidget(n *dom.Node) bool {
	return !n.Widget() && len(n.Children) == 1 && n.Children[0].Widget() && n.OwnText() == ""
}

func nodesOf(candidates []candidate) []*dom.Node {
	var nodes []*dom.Node
	for _, c := range candidates {
		nodes = append(nodes, c.node)
	}
	return nodes
}
