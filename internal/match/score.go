package match

import (
	"fmt"
	"slices"

	"github.com/plainstep/plainstep/internal/dom"
)

// candidate is an element with its score so far, and the reason for it.
type candidate struct {
	node    *dom.Node
	score   float64
	quality Quality
	// via is the name that fitted, if the description gave one.
	via *name
	// coverage is how much of that name the description said.
	coverage float64
}

func (c candidate) reason() string {
	if c.via == nil {
		return fmt.Sprintf("it is of that kind and in that place (score %.2f)", c.score)
	}
	how := map[Quality]string{Exact: "is the name given", Loose: "fits the description", Paraphrase: "means the same"}[c.quality]
	return fmt.Sprintf("its %s %q %s (score %.2f)", c.via.source, c.via.text, how, c.score)
}

// bestName scores an element by the one of its names that fits best.
func (p *page) bestName(n *dom.Node, names []name, ph phrase) candidate {
	best := candidate{node: n}
	for i := range names {
		nm := &names[i]
		if nm.weight <= best.score || nm.pictureOnly && !ph.asksForPicture() {
			continue
		}
		var c candidate
		if ph.name.quoted || ph.name.exactly {
			c = ph.name.scoreQuoted(nm)
		} else {
			c = p.scoreUnquoted(n, names, nm, ph.name)
		}
		if nm.pictureOnly && !ph.kind.isPicture() {
			c.score *= hardlySuits
		}
		if c.score *= nm.weight; c.score > best.score {
			best, best.node, best.via = c, n, nm
		}
	}
	if best.via != nil && !best.via.written {
		best.quality = max(best.quality, Loose)
	}
	return best
}

func (w *wanted) scoreQuoted(nm *name) candidate {
	at := indexWords(nm.words, w.words, word.sameText)
	switch {
	case at < 0 || (!nm.written && !nm.narrated):
		return candidate{}
	case len(nm.words) == len(w.words):
		return candidate{score: 1, quality: Exact, coverage: 1}
	case w.exactly || !nm.written:
		return candidate{}
	}
	a := alignment{credit: slices.Repeat([]float64{1}, len(w.words)), used: make([]bool, len(nm.words))}
	for i := range w.words {
		a.used[at+i] = true
	}
	if w.contradicts(nm.words, a) {
		return candidate{}
	}
	coverage := a.coverage(nm.words)
	return candidate{score: partOfName + partCoverage*coverage, quality: Loose, coverage: coverage}
}

// nearlyAll is the coverage of a name from which only counts were left out.
const nearlyAll = 0.8

// scoreUnquoted accepts a name only when every word of the description is accounted for.
func (p *page) scoreUnquoted(n *dom.Node, names []name, nm *name, w *wanted) candidate {
	a, found := w.align(nm.words)
	if !found || w.contradicts(nm.words, a) {
		return candidate{}
	}
	c := candidate{quality: Exact, coverage: a.coverage(nm.words)}
	// The name of a picture or an address is a guess already, and bears no second one.
	guess := nm.source == "icon" || nm.source == "address"
	if nm.whole && c.coverage < nearlyAll || guess && slices.Contains(a.credit, byInflection) || nm.source == "icon" && slices.Contains(a.credit, bySynonym) {
		return candidate{}
	}
	total, count, reworded, borrowed, guessed := 0.0, 0.0, 0, 0, false
	for i, credit := range a.credit {
		if !w.needed[i] {
			continue
		}
		if credit == 0 {
			// A word that the name lacks may come from around it, but never in place of a word that the name has.
			if credit = p.creditElsewhere(n, names, nm, w, i, c.coverage >= nearlyAll); credit == 0 {
				return candidate{}
			}
			borrowed, guessed = borrowed+1, guessed || credit == byDistantText || len(nm.words) > 1 && credit == byContext
		}
		switch {
		case credit == bySynonym && a.credit[i] > 0:
			c.quality = Paraphrase
			reworded++
		case credit < byCompound:
			c.quality = max(c.quality, Loose)
		}
		total, count = total+credit, count+1
	}
	c.score = total / count
	if own := countTrue(w.needed) - borrowed; borrowed > 0 && reworded == own && !slices.Contains(a.credit, bySameWord) && guessed {
		return candidate{} // A rewording eked out with words from nearby is two guesses.
	}
	if float64(reworded) == count && (c.coverage < 0.5 || c.coverage < nearlyAll && (!nm.written || w.commands())) {
		return candidate{}
	}
	if c.coverage < 1 {
		c.score *= partOfName + partCoverage*c.coverage
	} else if len(nm.words) != len(w.words) && (slices.Contains(a.used, false) || slices.Contains(a.credit, 0)) {
		c.score *= byPlural
	}
	if !a.inOrder {
		c.score *= scattered
	}
	if c.coverage < 1 || !a.inOrder {
		c.quality = max(c.quality, Loose)
	}
	return c
}

// creditElsewhere looks for a wanted word in the element's other names and, if allowed, in its surroundings.
func (p *page) creditElsewhere(n *dom.Node, names []name, matched *name, w *wanted, i int, surroundings bool) float64 {
	for j := range names {
		other := &names[j]
		if other != matched && (surroundings || other.written) && !other.pictureOnly && w.hasWord(i, other.words) {
			return byOtherName
		}
	}
	want := w.words[i]
	if !surroundings || !matched.written && !matched.whole || want.is("grave") || want.is("negation") {
		return 0
	}
	if want.is("verb") || want.is("particle") {
		// A button that says only "PDF" or "Google" takes its action from its heading.
		bare := n.Role == "button" || p.called(n, "btn", "button")
		return byContext * grade(bare && !slices.ContainsFunc(matched.words, word.isAction) && w.hasWord(i, splitWords(p.headingOf(n))))
	}
	near, distant := p.context(n)
	switch {
	case w.hasWord(i, near):
		return byContext
	case !want.isNumber() && w.hasWord(i, distant):
		return byDistantText
	}
	return 0
}

// hasWord reports whether words hold the i-th wanted word, or a wording that stands for it.
func (w *wanted) hasWord(i int, words []word) bool {
	for _, s := range w.spans {
		if s.from <= i && i < s.to {
			if _, length, _ := s.findIn(words, nil); length > 0 {
				return true
			}
		}
	}
	return slices.ContainsFunc(words, w.words[i].inflects)
}

// oppositeOf returns a control that undoes the wanted name, when the best candidate is only a guess.
// A page that shows "Unwatch" has no "Watch", whatever else is like it.
func (p *page) oppositeOf(w *wanted, best candidate) *dom.Node {
	if w == nil || best.via == nil || best.score >= sureGuess || best.via.written && best.coverage >= nearlyAll {
		return nil
	}
	for _, n := range p.shown {
		if p.of(n).role != control || n == best.node {
			continue
		}
		words := p.contentOf(n)
		if !slices.EqualFunc(words, w.words, word.sameStem) && slices.EqualFunc(words, w.words, func(a, b word) bool { return a.sameStem(b) || a.opposes(b) }) && !best.via.whole {
			return n
		}
	}
	return nil
}

// scoreHolding says how well the element's content bears out "containing".
func (p *page) scoreHolding(n *dom.Node, w *wanted) float64 {
	same := word.sameText
	score := 0.0
	if indexWords(p.contentOf(n), w.words, same) >= 0 {
		score = holdsWords
	}
	for _, inner := range subtree(p.snapshot, n) {
		if !inner.Shown() {
			continue
		}
		if score > 0 && slices.EqualFunc(p.contentOf(inner), w.words, same) {
			return holdsExactly
		}
		if inner.Editable && !inner.Secret && inner.Value != "" {
			if value := splitWords(inner.Value); slices.EqualFunc(value, w.words, same) {
				return holdsExactly
			} else if indexWords(value, w.words, same) >= 0 {
				score = holdsWords
			}
		}
	}
	return score
}
