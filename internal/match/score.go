package match

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lexicon"
)

// candidate is an element with its score so far, and the reason for it.
type candidate struct {
	node *dom.Node
	fit
	quality Quality
	// via is the name that fitted, if the description gave one.
	via *name
	// coverage is how much of that name the description said.
	coverage float64
}

// spot is the element to act on. The cross on a chip does something else than the chip, so it is pressed itself.
func (c candidate) spot() *dom.Node {
	if c.via != nil && c.via.cross != nil {
		return c.via.cross
	} else if c.node.Contains(c.node.PartOf) {
		return c.node.PartOf // It only wraps the control.
	}
	return c.node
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
		if model.weights[nm.origin] <= best.score || (nm.pictureOnly || nm.source == "icon" && !p.of(n).operable && !ph.Definite) && !ph.asksForPicture() {
			continue
		}
		if !ph.name.signsAreIn(nm.text) {
			continue
		}
		var c candidate
		if ph.name.quoted || ph.name.exactly {
			c = ph.name.scoreQuoted(nm)
		} else {
			c = p.scoreUnquoted(n, names, nm, ph)
		}
		c.addIf(nm.pictureOnly && !ph.Kind.IsPicture(), pictureBesideText)
		c.add(nm.origin, 1)
		if c.add(nm.doubt, 1); c.score > best.score {
			best, best.node, best.via = c, n, nm
		}
	}
	if best.via != nil && (!best.via.written || best.quality == Paraphrase) && slices.ContainsFunc(names, ph.name.isOpposedBy) {
		return candidate{}
	}
	if best.via != nil && !best.via.written {
		best.quality = max(best.quality, Loose)
	}
	return best
}

// isOpposedBy reports whether the page says the opposite of a wanted word, whatever the markup calls the element.
func (w *wanted) isOpposedBy(nm name) bool {
	return nm.written && slices.ContainsFunc(w.words, func(want lexicon.Word) bool {
		return want.IsAction() && slices.ContainsFunc(nm.words, want.Opposes) && !slices.ContainsFunc(nm.words, want.SameStem)
	})
}

func (w *wanted) scoreQuoted(nm *name) candidate {
	at := lexicon.Index(nm.words, w.words, lexicon.Word.SameText)
	switch {
	case at < 0 || (!nm.written && !nm.narrated):
		return candidate{}
	case len(nm.words) == len(w.words):
		return candidate{fit: perfect, quality: Exact, coverage: 1}
	case w.exactly || !nm.written:
		return candidate{}
	}
	a := alignment{credit: slices.Repeat([]feature{bySameWord}, len(w.words)), used: make([]bool, len(nm.words))}
	for i := range w.words {
		a.used[at+i] = true
	}
	if w.contradicts(nm.words, a) {
		return candidate{}
	}
	c := candidate{fit: fitWith(partOfName), quality: Loose, coverage: a.coverage(nm.words)}
	c.add(leftOut, 1-c.coverage)
	return c
}

// destroysWhatItNames reports whether a quoted name fits only as the object of a grave action, as "Account" does "Delete account".
// That shows that the thing is there, but is never the way to click it.
func (ph phrase) destroysWhatItNames(c candidate) bool {
	if !ph.name.quoted || c.quality == Exact || len(ph.About) > 0 {
		return false
	}
	action := c.via.words[0]
	return action.Is("grave") && len(c.via.words) <= len(ph.name.words)+2 && !slices.ContainsFunc(ph.name.words, lexicon.Word.IsAction)
}

// nearlyAll is the coverage of a name from which only counts were left out.
const nearlyAll = 0.8

// scoreUnquoted accepts a name only when every word of the description is accounted for.
func (p *page) scoreUnquoted(n *dom.Node, names []name, nm *name, ph phrase) candidate {
	w := ph.name
	a, found := w.align(nm.words, n.FormControl())
	if !found || w.contradicts(nm.words, a) {
		return candidate{}
	}
	c := candidate{fit: perfect, quality: Exact, coverage: a.coverage(nm.words)}
	literal, reworded, borrowed := 0, 0, 0
	for i, credit := range a.credit {
		switch {
		case !w.needed[i]:
			continue
		case credit == 0:
			// A word that the name lacks may come from around it, but never in place of a word that the name has.
			if c.coverage < nearlyAll {
				return candidate{}
			}
			if credit = p.creditElsewhere(n, names, nm, w, i); credit == 0 {
				return candidate{}
			}
			borrowed++
		case credit == bySynonym:
			reworded++
		default:
			literal++
		}
		if c.add(credit, 1/float64(countTrue(w.needed))); credit > byCompound {
			c.quality = Loose
		}
	}
	// "Plans" is not one "Business plan", and the link "Ana" is not "Logs for Ana".
	if borrowed > 0 && (slices.Contains(a.credit, byPlural) && nm.written || w.lacksHead(a)) {
		return candidate{}
	}
	// "+ Table" makes one, and "Tables" lists them.
	if slices.Contains(a.credit, byPlural) && strings.HasPrefix(nm.text, "+") != strings.HasPrefix(w.text, "+") {
		return candidate{}
	}
	// A class that a framework gave is no name, unless it says just what was asked.
	if nm.source == "class" && !ph.Definite && ph.Kind == "" && p.of(n).role != structure && (c.coverage < 1 || c.quality != Exact) {
		return candidate{}
	}
	// Rewording a name that was itself guessed, or eking out a rewording with words from nearby, is one guess too many.
	if reworded > 0 && (nm.source == "icon" || nm.source == "class" && !ph.Definite) || literal == 0 && borrowed > 0 {
		return candidate{}
	}
	if c.coverage < nearlyAll && (nm.whole || !ph.mayMeanPart(nm, a, literal == 0, n.FormControl())) {
		return candidate{}
	}
	c.addIf(c.coverage < 1, partOfName)
	c.add(leftOut, 1-c.coverage)
	c.addIf(c.coverage == 1 && len(nm.words) != len(w.words) && (slices.Contains(a.used, false) || slices.Contains(a.credit, 0)), otherFiller)
	c.addIf(!a.inOrder, scattered)
	c.addIf(nm.source == "icon" && borrowed > 0 && w.commands() && names[0].written, iconAgainstLabel)
	if reworded > 0 {
		c.quality = Paraphrase
	} else if c.coverage < 1 || !a.inOrder {
		c.quality = Loose
	}
	return c
}

// mayMeanPart reports whether a person would call an element by just these words of its name.
// "The wishlist button" describes "Add to wishlist", but "Drafts" does not name "Save draft".
func (ph phrase) mayMeanPart(nm *name, a alignment, reworded, field bool) bool {
	w, coverage := ph.name, a.coverage(nm.words)
	described := ph.Definite || ph.Kind.IsPlain()
	single := countTrue(w.needed) == 1
	first := nm.words[0]
	switch {
	case ph.Kind != "" && !described:
		return false // "Form elements" is a name, not the elements of a form.
	case reworded:
		harmless := !first.IsAction() && (!a.used[0] || !first.Is("showing")) || !a.used[0] && !field && first.Is("showing")
		return coverage >= 0.5 && nm.written && !w.commands() && described && harmless
	case !a.inOrder && coverage < 0.4:
		return false
	case single && w.words[0].IsNumber() && len(w.words[0].Text) < 3:
		return false
	case described:
		return true
	case !a.used[0] && first.IsAction() && !first.Is("showing") && single:
		// "Save and continue" does both things.
		return a.used[len(a.used)-1] && (strings.Contains(nm.text, " & ") || len(a.used) > 2 && nm.words[len(a.used)-2].Text == "and")
	case single && !field && !a.used[0] && w.commands() && !first.Is("showing") && !strings.Contains(nm.text, "?"):
		return false // "Delete" is not "Bulk delete", though "Login" is "Have an account? Login".
	case single && slices.Contains(a.credit, byPlural):
		return false
	}
	return !single || a.used[0] || coverage > 0.3
}

// creditElsewhere looks for a wanted word in the element's other names and in its surroundings.
func (p *page) creditElsewhere(n *dom.Node, names []name, matched *name, w *wanted, i int) feature {
	for j := range names {
		other := &names[j]
		if other != matched && !other.pictureOnly && w.hasWord(i, other.words) {
			return byOtherName
		}
	}
	want := w.words[i]
	if !matched.written && !matched.whole || want.Is("grave") || want.Is("negation") {
		return 0
	}
	if want.Is("verb") || want.Is("particle") {
		// A button that says only "PDF" or "Google" takes its action from its heading.
		bare := n.Role == "button" || p.called(n, "btn", "button")
		if bare && !slices.ContainsFunc(matched.words, lexicon.Word.IsAction) && w.hasWord(i, lexicon.Split(p.headingOf(n))) {
			return byContext
		}
		return 0
	}
	// Whose it is must be settled as a container, which knows where a row or a section ends.
	if slices.ContainsFunc(w.words[:i], func(o lexicon.Word) bool { return o.Text == "for" }) {
		return 0
	}
	near, distant := p.context(n)
	switch {
	case w.hasWord(i, near):
		return byContext
	case !want.IsNumber() && w.hasWord(i, distant) && (!matched.written || !p.inSiteMenu(n)):
		return byDistantText
	}
	return 0
}

// hasWord reports whether words hold the i-th wanted word, or a wording that stands for it.
func (w *wanted) hasWord(i int, words []lexicon.Word) bool {
	for _, s := range w.spans {
		if s.from <= i && i < s.to {
			if _, length, _ := s.findIn(words, nil); length > 0 {
				return true
			}
		}
	}
	return slices.ContainsFunc(words, w.words[i].Inflects)
}

// oppositeOf returns a control that undoes the wanted name, when the best candidate is only a guess.
// A page that shows "Unwatch" has no "Watch", whatever else is like it.
func (p *page) oppositeOf(w *wanted, best candidate) *dom.Node {
	if w == nil || best.via == nil || best.score >= plainFit || best.via.written && best.coverage >= nearlyAll {
		return nil
	}
	for _, n := range p.shown {
		if p.of(n).role != control || n == best.node {
			continue
		}
		words := p.contentOf(n)
		if !slices.EqualFunc(words, w.words, lexicon.Word.SameStem) && slices.EqualFunc(words, w.words, func(a, b lexicon.Word) bool { return a.SameStem(b) || a.Opposes(b) }) && !best.via.whole {
			return n
		}
	}
	return nil
}

// scoreHolding says how well the element's content bears out "containing".
func (p *page) scoreHolding(n *dom.Node, w *wanted) (held fit) {
	same := lexicon.Word.SameText
	if lexicon.Index(p.contentOf(n), w.words, same) >= 0 && w.signsAreIn(n.PlainText()) {
		held = fitWith(holdsOnlyWords)
	}
	for _, inner := range n.Subtree() {
		if !inner.Shown() {
			continue
		}
		if held.score > 0 && slices.EqualFunc(p.contentOf(inner), w.words, same) {
			return perfect
		}
		if n.IsDataRow() && inner.Parent == n && p.isHeadedAs(inner, w) {
			return perfect
		}
		if inner.Editable && !inner.Concealed() && inner.Value != "" {
			if value := lexicon.Split(inner.Value); slices.EqualFunc(value, w.words, same) {
				return perfect
			} else if lexicon.Index(value, w.words, same) >= 0 {
				held = fitWith(holdsOnlyWords)
			}
		}
	}
	return held
}

// isHeadedAs reports whether a name is a cell's text after a word of its column's header, as "order 17" is.
func (p *page) isHeadedAs(cell *dom.Node, w *wanted) bool {
	if len(w.words) < 2 || !slices.EqualFunc(p.contentOf(cell), w.words[1:], lexicon.Word.SameText) || !w.signsAreIn(cell.PlainText()) {
		return false
	}
	header := cell.ColumnHeader()
	return header != nil && slices.ContainsFunc(p.contentOf(header), w.words[0].SameStem)
}
