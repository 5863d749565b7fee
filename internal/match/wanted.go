package match

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/plainstep/plainstep/internal/dom"
)

// wanted is a name that a description asks for.
type wanted struct {
	text  string
	words []word
	// quoted allows only whole words of a name, and exactly only all of it.
	quoted, exactly bool
	// needed marks the words that must be accounted for.
	needed []bool
	spans  []span
	// signed is the start of a number with its sign, which is not among the words.
	signed string
}

// span is some words of a wanted name, with one wording that may stand for them.
type span struct {
	from, to int
	words    []word
	joined   string
	credit   float64
	scope    scope
}

const longestSpan = 4

func wantedOf(tokens []token) *wanted {
	return newWanted(textOf(tokens), slices.ContainsFunc(tokens, func(t token) bool { return t.quoted || t.literal }))
}

func newWanted(text string, quoted bool) *wanted {
	w := &wanted{text: text, words: splitWords(text), quoted: quoted}
	w.needed = contentWords(w.words)
	if found := signedNumber.FindStringSubmatch(text); found != nil {
		w.signed = found[1]
	}
	if quoted {
		return w
	}
	var synonyms []span
	for length := min(longestSpan, len(w.words)); length > 0; length-- {
		for from := 0; from+length <= len(w.words); from++ {
			words := w.words[from : from+length]
			w.spans = append(w.spans, span{from, from + length, words, joinStems(words, ""), bySameWord, ""})
			for _, other := range vocab().synonyms[joinStems(words, " ")] {
				synonyms = append(synonyms, span{from, from + length, other.words, joinStems(other.words, ""), bySynonym, other.scope})
			}
		}
	}
	slices.SortStableFunc(synonyms, func(a, b span) int { return (b.to - b.from + len(b.words)) - (a.to - a.from + len(a.words)) })
	w.spans = append(w.spans, synonyms...)
	return w
}

// contentWords marks the words that carry meaning. In a name such as "To", all do.
func contentWords(words []word) []bool {
	content := make([]bool, len(words))
	for i, w := range words {
		content[i] = !w.is("filler") || (len(w.text) == 1 && i > 0 && i == len(words)-1)
	}
	if !slices.Contains(content, true) {
		for i := range content {
			content[i] = true
		}
	}
	return content
}

// commands reports whether the name begins like an order, as "Add card" does.
func (w *wanted) commands() bool {
	return !w.quoted && len(w.words) > 0 && w.words[0].isAction()
}

var signedNumber = regexp.MustCompile(`(?:^|\s)([-+]\d)`)

// signsAreIn reports whether text has the signs of the wanted name. "$5" is neither "€5" nor page 5, and "+1" is not "-1".
func (w *wanted) signsAreIn(text string) bool {
	if w.signed != "" && !strings.Contains(dom.Normalize(text), w.signed) {
		return false
	}
	return !strings.ContainsFunc(w.text, func(c rune) bool {
		return (c == '%' || unicode.Is(unicode.Sc, c)) && !strings.ContainsRune(text, c)
	})
}

// namesPicture reports whether the name is what people call some icon.
func (w *wanted) namesPicture() bool {
	return !w.quoted && vocab().looks[joinStems(w.words, " ")] != nil
}

// alignment says which words of a wanted name and of an element's name answer each other.
type alignment struct {
	credit []float64
	used   []bool
	// inOrder says that the matches run on from one another.
	inOrder bool
}

// align matches the wanted words to words, and reports whether any matched.
func (w *wanted) align(words []word, field bool) (alignment, bool) {
	var a alignment
	var places []int
	take := func(from, to, at, length int, credit float64) {
		if a.credit == nil {
			a = alignment{credit: make([]float64, len(w.words)), used: make([]bool, len(words))}
			places = make([]int, len(w.words))
		}
		for i := from; i < to; i++ {
			a.credit[i], places[i] = credit, at
		}
		for i := at; i < at+length; i++ {
			a.used[i] = true
		}
	}
	for _, s := range w.spans {
		if !s.scope.covers(field) || a.credit != nil && !a.improvedBy(s, w.needed) {
			continue
		}
		at, length, credit := s.findIn(words, a.used)
		// "Publish" may be "Release", but "Releases" is a place.
		plural := credit == bySynonym && length == 1 && len(s.words) == 1 && w.words[s.from].isAction() && words[at].text != words[at].stem && !words[at].sameText(s.words[0])
		if length > 0 && !plural {
			take(s.from, s.to, at, length, credit)
		}
	}
	for i, want := range w.words {
		if w.quoted || (a.credit != nil && a.credit[i] > 0) {
			continue
		}
		if at := slices.IndexFunc(words, want.inflects); at >= 0 {
			take(i, i+1, at, 1, byInflection)
		}
	}
	if a.credit == nil {
		return a, false
	}
	a.inOrder = true
	last := -1
	for i, at := range places {
		if a.credit[i] == 0 || !w.needed[i] {
			continue
		}
		for between := last + 1; last >= 0 && between < at; between++ {
			a.inOrder = a.inOrder && (a.used[between] || words[between].is("filler"))
		}
		a.inOrder, last = a.inOrder && at >= last, at
	}
	for _, s := range w.spans {
		if s.scope.covers(field) {
			a.shortens(s, w.words, words)
		}
	}
	return a, last >= 0
}

// shortens credits a set phrase whose short form was matched, as "Privacy" stands for "privacy policy".
// A synonym of the short form does not: "Messages" is no "email address".
func (a alignment) shortens(s span, wanted, words []word) {
	at := indexWords(wanted[s.from:s.to], s.words, word.sameStem)
	if s.credit != bySynonym || at < 0 || a.coverage(words) < nearlyAll || slices.Min(a.credit[s.from+at:s.from+at+len(s.words)]) <= bySynonym {
		return
	}
	for i := s.from; i < s.to; i++ {
		if a.credit[i] == 0 {
			a.credit[i] = bySynonym
		}
	}
}

// lacksHead reports whether nothing before the "for" of "Logs for Ana" was matched.
func (w *wanted) lacksHead(a alignment) bool {
	at := slices.IndexFunc(w.words, func(o word) bool { return o.text == "for" || o.text == "of" })
	return at > 0 && slices.Max(a.credit[:at]) == 0
}

// improvedBy reports whether the span would account for a word that nothing has yet.
func (a alignment) improvedBy(s span, needed []bool) bool {
	for i := s.from; i < s.to; i++ {
		if a.credit[i] == 0 && (needed[i] || s.credit == bySameWord) {
			return true
		}
	}
	return false
}

// findIn looks for the span's wording, however it is cut into words: "log out" is "Logout".
func (s span) findIn(words []word, used []bool) (at, length int, credit float64) {
	for i := range words {
		rest := s.joined
		for j := i; j < len(words) && strings.HasPrefix(rest, words[j].stem); j++ {
			if rest = rest[len(words[j].stem):]; rest != "" {
				continue
			}
			found := words[i : j+1]
			switch {
			case used != nil && !slices.Contains(used[i:j+1], false):
			case slices.EqualFunc(found, s.words, word.sameText) || (s.credit == bySynonym && !found[0].isNumber()):
				return i, len(found), s.credit
			case len(found) == len(s.words):
				return i, len(found), s.credit * byPlural
			case !found[0].isNumber():
				return i, len(found), s.credit * byCompound
			}
			break
		}
	}
	return 0, 0, 0
}

// inflects reports whether two words are forms of one, as "collapses" and "collapsing" are.
// A past form is not one of them, since "Archived" is a place and "Archive" an action.
func (w word) inflects(other word) bool {
	if len(w.stem) < 4 || len(other.stem) < 4 || w.stem[:4] != other.stem[:4] {
		return false
	}
	root := func(stem string) string {
		for _, ending := range []string{"ing", "able", "e"} {
			if cut, ok := strings.CutSuffix(stem, ending); ok && len(cut) >= 4 {
				return cut
			}
		}
		return stem
	}
	return root(w.stem) == root(other.stem)
}

// contradicts reports whether what is left over of a name gives it another meaning than the one wanted.
func (w *wanted) contradicts(words []word, a alignment) bool {
	for i, extra := range words {
		if a.used[i] {
			continue
		}
		beforeMatch := i+1 < len(words) && slices.Contains(a.used[i+1:min(len(words), i+3)], true)
		switch {
		case extra.is("negation") && beforeMatch:
			return true
		case extra.is("grave") && i == 0 && len(words) <= 5 && !w.quoted:
			return true
		case extra.stem == "all" && i == 1 && a.used[0] && words[0].is("sweeping"):
			return true
		case extra.is("particle") && i > 0 && a.used[i-1] && vocab().synonyms[words[i-1].stem+" "+extra.stem] != nil:
			return true
		case !w.quoted && i+1 < len(words) && a.used[i+1] && makesAnotherThing(extra, words[i+1]):
			return true
		}
		for j, want := range w.words {
			if a.credit[j] == 0 && want.opposes(extra) {
				return true
			}
		}
	}
	return false
}

// makesAnotherThing reports whether two words are a set phrase that the second alone does not stand for, as "email address" is.
func makesAnotherThing(first, second word) bool {
	if first.stem == "last" && vocab().classes["unordered"][first.stem+" "+second.stem] {
		return true
	}
	synonyms := vocab().synonyms[first.stem+" "+second.stem]
	return synonyms != nil && !first.isAction() && !first.is("filler") &&
		!slices.ContainsFunc(synonyms, func(s synonym) bool { return slices.EqualFunc(s.words, []word{second}, word.sameStem) })
}

// coverage is the share of a name's meaningful words that were matched. Counts, as in "Inbox 12", are not meaningful.
func (a alignment) coverage(words []word) float64 {
	matched, all := 0.0, 0.0
	for i, w := range words {
		switch {
		case a.used[i]:
			matched++
			all++
		case w.isNumber():
			all += 0.1
		case !w.is("filler"):
			all++
		}
	}
	return matched / all
}
