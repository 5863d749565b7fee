package step

import (
	"regexp"
	"slices"
	"strings"
)

// The rules here keep a half-understood sentence from passing as a description. Whatever a form leaves unexplained ends
// up in its target, where a loose match could ignore it.

var (
	selectorStart = regexp.MustCompile(`^(css|xpath|testid)=`)
	afterIf       = wordsOf("present visible needed necessary any it there available shown prompted not the required")
	pairing       = wordsOf("containing contains between with")
	perPage       = wordsOf("per previous")
	possessive    = regexp.MustCompile(`['’]s$`)
	selfVerbs     = wordsOf("see go visit follow open should can am")
	callStart     = regexp.MustCompile(`^[\w.]+\(["':]`)
	hardStops     = wordsOf("; then")
)

func hasSelector(tokens []token) bool {
	return slices.ContainsFunc(tokens, func(t token) bool { return strings.Contains(t.word, "=") && selectorStart.MatchString(t.word) })
}

func hasQuote(tokens []token) bool { return slices.ContainsFunc(tokens, token.quoted) }

// isCall spots code that works a text out, such as t("cart.title").
func isCall(t token) bool { return strings.Contains(t.word, "(") && callStart.MatchString(t.word) }

// describes says whether tokens can be one element's description and nothing more.
func describes(tokens []token) bool {
	first, last := tokens[0], tokens[len(tokens)-1]
	if len(tokens) == 1 && (pronouns[first.word] || articles[first.word] && first.text != "A") {
		return false
	}
	if len(tokens) > 1 && (joiners[first.word] || joiners[last.word] && last.word != ">" && last.word != "»" && last.word != "→") {
		return false
	}
	if chordStart.MatchString(first.word) || runsOn(tokens) {
		return false
	}
	for i, t := range tokens {
		if t.kind == aliasToken || t.kind == regexpToken || isCall(t) && !hasSelector(tokens) {
			return false
		}
		if i == 0 || i == len(tokens)-1 {
			continue
		}
		before, after := tokens[i-1], tokens[i+1]
		switch {
		case hardStops[t.word] && !hasSelector(tokens), t.word == "if" && afterIf[after.word]:
			return false
		case !joiners[t.word] || t.word == ":" || hasSelector(tokens):
		case checkWords.in(tokens[i:len(tokens)-1]) || after.word == "make" || after.word == "check" && statingVerbs.in(tokens[i:]):
			return false
		case t.word == "," && prepositions[after.word], after.quoted() && pairing.in(tokens[:i]):
		case before.quoted() || after.quoted() || closingKinds[before.word] && !before.capitalised():
			return false
		}
	}
	return true
}

// isStatement says whether tokens hold a verb of their own, as "the order is processed" does.
func isStatement(tokens []token) bool {
	if hasSelector(tokens) {
		return false
	}
	for i, t := range tokens {
		if relatives[t.word] && i > 0 {
			return false
		}
		if i > 0 && !t.capitalised() && tokens[i-1].word != "the" && (statingVerbs[t.word] || infinitives[t.word] && auxiliaries[tokens[i-1].word] && !kinds[t.word]) {
			return true
		}
	}
	return false
}

// checkable says whether tokens can be the subject of a check.
func checkable(tokens []token) bool {
	if first := tokens[0]; quantifiers[first.word] && !first.capitalised() || first.word == "no" && len(tokens) > 1 || first.word == "there" {
		return false
	}
	// In "I go to the show page", no element is to show something.
	if len(tokens) > 1 && tokens[0].text == "I" && (handVerbs[tokens[1].word] || selfVerbs[tokens[1].word]) {
		return false
	}
	for i, t := range tokens {
		if i > 0 && joiners[tokens[i-1].word] && (articles[t.word] || quantifiers[t.word]) && !t.capitalised() {
			return false
		}
		if !t.capitalised() && (judgements[t.word] || conditions[t.word] && (i == len(tokens)-1 || !tokens[i+1].quoted())) {
			return false
		}
	}
	if strings.HasSuffix(tokens[len(tokens)-1].word, "'s") && !tokens[len(tokens)-1].capitalised() {
		return false
	}
	if holdsClaim(tokens) {
		return false
	}
	// "The Orders page is shown" is not proven by a link called Orders.
	if last := tokens[len(tokens)-1]; (last.text == "page" || last.text == "screen") && !prepositions.in(tokens) && !perPage.in(tokens) {
		return false
	}
	// A name may be a sentence if a kind closes it: "the Password is required message".
	return !isStatement(tokens) || articles[tokens[0].word] && len(tokens) > 2 && tokens[1].capitalised() &&
		kinds[tokens[len(tokens)-1].word] && !joiners.in(tokens) && !articles.in(tokens[1:])
}

// holdsClaim spots a subject that says something of its element, and would be checked only for being there:
// `"Gift" selected`, `checked the box "Gift"`, `"Total" as "9"`.
func holdsClaim(tokens []token) bool {
	for i, t := range tokens {
		if relatives[t.word] && i > 0 || len(tokens) == 1 {
			return false
		}
		follows, precedes := i > 0 && (tokens[i-1].quoted() || kinds[tokens[i-1].word]), i+1 < len(tokens) && (tokens[i+1].quoted() || articles[tokens[i+1].word])
		ends := i+1 == len(tokens) || prepositions[tokens[i+1].word]
		isState := states[t.word] && !t.capitalised()
		if isState && (ends && (follows || hasQuote(tokens[:i])) || i == 0 && precedes && articles[tokens[1].word]) || t.word == "as" && follows && tokens[i-1].quoted() && precedes {
			return true
		}
	}
	return false
}

// head returns a description without its container or neighbour.
func head(tokens []token) []token {
	for i, t := range tokens {
		if i > 0 && prepositions[t.word] && (kinds[tokens[i-1].word] || tokens[i-1].quoted()) {
			return tokens[:i]
		}
	}
	return tokens
}

// beforePlace returns a description up to its first preposition.
func beforePlace(tokens []token) []token {
	if at := slices.IndexFunc(tokens[1:], func(t token) bool { return prepositions[t.word] }); at >= 0 {
		return tokens[:at+1]
	}
	return tokens
}

// namesElement says whether a description is plainly that of an element: it ends in a kind, or is a quoted name.
func namesElement(tokens []token) bool {
	if hasSelector(tokens) {
		return true
	}
	// A verb that is in no list still shows by its surroundings: "Save turns into a link", "the row to move up".
	main, end := head(tokens), tokens[len(tokens)-1]
	if articles.in(main[1:]) || len(main) < len(tokens) && (tokens[len(main)].word == "to" || !kinds[end.word] && !end.quoted() && !end.capitalised()) {
		return false
	}
	last := main[len(main)-1]
	if last.quoted() {
		return len(main) == 1 || kinds[main[len(main)-2].word] || articles[main[len(main)-2].word]
	}
	return kinds[last.word]
}

// isNarrated says whether a description has the narration's own shape: a control type and a quoted name.
func isNarrated(tokens []token) bool {
	at := slices.IndexFunc(tokens, token.quoted)
	return (at == 1 || at == 2) && !articles[tokens[0].word]
}

// sound says whether the descriptions of a reading are only descriptions.
func (r reading) sound() bool {
	for _, tokens := range [][]token{r.target, r.onto, r.within} {
		if len(tokens) > 0 && (!describes(tokens) || r.Verb.IsCheck() && !checkable(tokens)) {
			return false
		}
	}
	// `3 for "Ana"` counts nothing.
	if len(r.target) > 0 && (isNoElement(r) || r.Verb == AssertCount && prepositions[r.target[0].text]) {
		return false
	}
	// A misread negative check would pass, so it gets no benefit of the doubt.
	absent := r.Verb == AssertHidden || r.Verb == AssertCount && r.Value == "0"
	if absent && mayBeSeveral(r.target) {
		return false
	}
	return !r.Negated || !r.guessed
}

// mayBeSeveral tells "Name and Email" or "the Docs link and Help link" from "the Terms and conditions link".
func mayBeSeveral(tokens []token) bool {
	at := slices.IndexFunc(tokens, func(t token) bool { return t.word == "and" || t.word == "or" || t.word == "," })
	return at > 0 && !hasSelector(tokens) && !pairing.in(tokens) && (kinds[tokens[at-1].word] || !kinds[tokens[len(tokens)-1].word])
}
