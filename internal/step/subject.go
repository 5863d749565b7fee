package step

import (
	"slices"
	"strings"
)

// withoutFiller drops the words that make no difference at the start of a step, and its subject.
func (l *language) withoutFiller(tokens []token) []token {
	tokens = l.withoutOpening(tokens)
	rest, ok := l.subject.skip(tokens)
	// "Next" and "User" may start a name, so they go only before a verb. "The user clicks" loses its ending too.
	if ok && len(rest) > 0 {
		if plain, isVerb := l.withPlainVerb(rest); isVerb {
			return plain
		}
	}
	return tokens
}

func (l *language) withoutOpening(tokens []token) []token {
	for ok := true; ok; {
		tokens, ok = l.filler.skip(tokens)
	}
	return tokens
}

// withPlainVerb says whether tokens start with a verb, and returns them with "clicks" read as "click".
func (l *language) withPlainVerb(tokens []token) ([]token, bool) {
	word := tokens[0].word
	for _, ending := range [][2]string{{"", ""}, {"s", ""}, {"es", ""}, {"ies", "y"}} {
		stem, ends := strings.CutSuffix(word, ending[0])
		if verb := stem + ending[1]; ends && !prepositions[verb] && (l.verbs[verb] || leadWords[verb]) {
			tokens = slices.Clone(tokens)
			tokens[0].word = verb
			return tokens, true
		}
	}
	return nil, false
}

// leadWords start a check.
var leadWords = wordsOf("expect assert verify ensure validate make check confirm wait")

// readNarrative reads a clause whose subject is left out: `clicks the "Go" button`. It comes after every other reading,
// since "Notes" and "Changes" also start names.
func (l *language) readNarrative(line string, tokens []token, led bool) (clause, bool) {
	if tokens = l.withoutOpening(tokens); len(tokens) == 0 {
		return clause{}, false
	}
	plain, isVerb := l.withPlainVerb(tokens)
	if !isVerb || plain[0].word == tokens[0].word || isStatement(tokens) && !leadWords[plain[0].word] {
		return clause{}, false
	}
	c, ok := l.readClause(line, plain, led)
	c.Narrative = true
	return c, ok
}

func (l *language) startsWithCheckVerb(tokens []token) bool {
	_, starts := l.narrativeLead.skip(l.withoutOpening(tokens))
	return starts
}

// isThirdPerson says whether a clause's verb was written with an ending, as those after it may then be.
func (c clause) isThirdPerson() bool {
	first := c.tokens[0]
	return first.word == "sees" || strings.HasSuffix(strings.ToLower(first.text), "s") && !strings.EqualFold(first.text, first.word)
}
