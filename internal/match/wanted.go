package match

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lexicon"
)

// wanted is a name that a description asks for.
type wanted struct {
	text  string
	words []lexicon.Word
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
	words    []lexicon.Word
	joined   string
	credit   feature
	scope    lexicon.Scope
}

const longestSpan = 4

func newWanted(text string, quoted bool) *wanted {
	w := &wanted{text: text, words: lexicon.Split(text), quoted: quoted}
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
			w.spans = append(w.spans, span{from, from + length, words, lexicon.JoinStems(words, ""), bySameWord, ""})
			for _, other := range lexicon.English().Synonyms[lexicon.JoinStems(words, " ")] {
				synonyms = append(synonyms, span{from, from + length, other.Words, lexicon.JoinStems(other.Words, ""), bySynonym, other.Scope})
			}
		}
	}
	slices.SortStableFunc(synonyms, func(a, b span) int { return (b.to - b.from + len(b.words)) - (a.to - a.from + len(a.words)) })
	w.spans = append(w.spans, synonyms...)
	return w
}

// contentWords marks the words that carry meaning. In a name such as "To", all do.
func contentWords(words []lexicon.Word) []bool {
	content := make([]bool, len(words))
	for i, w := range words {
		content[i] = !w.Is("filler") || (len(w.Text) == 1 && i > 0 && i == len(words)-1)
	}
	if len(words) > 2 && words[0].Text == "number" && words[1].Text == "of" {
		content[0] = false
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
	return !w.quoted && len(w.words) > 0 && w.words[0].IsAction()
}

// isProper reports whether the name is written as a page would show it, and is no mere adjective.
func (w *wanted) isProper() bool { return w.text != strings.ToLower(w.text) || w.words[0].IsNumber() }

func (w *wanted) last() lexicon.Word { return w.words[len(w.words)-1] }

func (w *wanted) isPlural() bool {
	return !w.quoted && len(w.words) > 0 && w.last().Text != w.last().Stem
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
	return !w.quoted && lexicon.English().Looks[lexicon.JoinStems(w.words, " ")] != nil
}

// alignment says which words of a wanted name and of an element's name answer each other.
type alignment struct {
	credit []feature
	used   []bool
	// inOrder says that the matches run on from one another.
	inOrder bool
}

// align matches the wanted words to words, and reports whether any matched.
func (w *wanted) align(words []lexicon.Word, field bool) (alignment, bool) {
	var a alignment
	var places []int
	take := func(from, to, at, length int, credit feature) {
		if a.credit == nil {
			a = alignment{credit: make([]feature, len(w.words)), used: make([]bool, len(words))}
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
		if !s.scope.Covers(field) || a.credit != nil && !a.improvedBy(s, w.needed) {
			continue
		}
		at, length, credit := s.findIn(words, a.used)
		// "Publish" may be "Release", but "Releases" is a place.
		plural := credit == bySynonym && length == 1 && len(s.words) == 1 && w.words[s.from].IsAction() && words[at].Text != words[at].Stem && !words[at].SameText(s.words[0])
		if length > 0 && !plural {
			take(s.from, s.to, at, length, credit)
		}
	}
	for i, want := range w.words {
		if w.quoted || (a.credit != nil && a.credit[i] > 0) {
			continue
		}
		if at := slices.IndexFunc(words, want.Inflects); at >= 0 {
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
			a.inOrder = a.inOrder && (a.used[between] || words[between].Is("filler"))
		}
		a.inOrder, last = a.inOrder && at >= last, at
	}
	for _, s := range w.spans {
		if s.scope.Covers(field) {
			a.shortens(s, w.words, words)
		}
	}
	return a, last >= 0
}

// shortens credits a set phrase whose short form was matched, as "Privacy" stands for "privacy policy".
// A synonym of the short form does not: "Messages" is no "email address".
func (a alignment) shortens(s span, wanted, words []lexicon.Word) {
	at := lexicon.Index(wanted[s.from:s.to], s.words, lexicon.Word.SameStem)
	if s.credit != bySynonym || at < 0 || a.coverage(words) < nearlyAll || slices.ContainsFunc(a.credit[s.from+at:s.from+at+len(s.words)], func(by feature) bool { return by == 0 || by == bySynonym }) {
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
	at := slices.IndexFunc(w.words, func(o lexicon.Word) bool { return o.Text == "for" || o.Text == "of" })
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
func (s span) findIn(words []lexicon.Word, used []bool) (at, length int, credit feature) {
	for i := range words {
		rest := s.joined
		for j := i; j < len(words) && strings.HasPrefix(rest, words[j].Stem); j++ {
			if rest = rest[len(words[j].Stem):]; rest != "" {
				continue
			}
			found := words[i : j+1]
			switch {
			case used != nil && !slices.Contains(used[i:j+1], false):
			case slices.EqualFunc(found, s.words, lexicon.Word.SameText) || (s.credit == bySynonym && !found[0].IsNumber()):
				return i, len(found), s.credit
			case len(found) == len(s.words):
				return i, len(found), max(s.credit, byPlural)
			case !found[0].IsNumber():
				return i, len(found), max(s.credit, byCompound)
			}
			break
		}
	}
	return 0, 0, 0
}

// contradicts reports whether what is left over of a name gives it another meaning than the one wanted.
func (w *wanted) contradicts(words []lexicon.Word, a alignment) bool {
	for i, extra := range words {
		if a.used[i] {
			continue
		}
		beforeMatch := i+1 < len(words) && slices.Contains(a.used[i+1:min(len(words), i+3)], true)
		switch {
		case extra.Is("negation") && beforeMatch:
			return true
		case extra.Is("grave") && i == 0 && len(words) <= 5 && !w.quoted:
			return true
		case extra.Stem == "all" && i == 1 && a.used[0] && words[0].Is("sweeping"):
			return true
		case extra.Is("particle") && i > 0 && a.used[i-1] && lexicon.English().Synonyms[words[i-1].Stem+" "+extra.Stem] != nil:
			return true
		case !w.quoted && i+1 < len(words) && a.used[i+1] && makesAnotherThing(extra, words[i+1]):
			return true
		}
		for j, want := range w.words {
			if a.credit[j] == 0 && want.Opposes(extra) {
				return true
			}
		}
	}
	return false
}

// makesAnotherThing reports whether two words are a set phrase that the second alone does not stand for, as "email address" is.
func makesAnotherThing(first, second lexicon.Word) bool {
	if first.Stem == "last" && lexicon.English().Classes["unordered"][first.Stem+" "+second.Stem] {
		return true
	}
	synonyms := lexicon.English().Synonyms[first.Stem+" "+second.Stem]
	return synonyms != nil && !first.IsAction() && !first.Is("filler") &&
		!slices.ContainsFunc(synonyms, func(s lexicon.Synonym) bool {
			return slices.EqualFunc(s.Words, []lexicon.Word{second}, lexicon.Word.SameStem)
		})
}

// coverage is the share of a name's meaningful words that were matched. Counts, as in "Inbox 12", are not meaningful.
func (a alignment) coverage(words []lexicon.Word) float64 {
	matched, all := 0.0, 0.0
	for i, w := range words {
		switch {
		case a.used[i]:
			matched++
			all++
		case w.IsNumber():
			all += 0.1
		case !w.Is("filler"):
			all++
		}
	}
	return matched / all
}
