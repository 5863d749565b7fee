package step

import (
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/diag"
)

// freeForm makes a step of a sentence for a model. An expectation must not be taken for an action, which passes on any click.
func (l *language) freeForm(line string, tokens []token, opts Options) ([]Step, error) {
	s := Step{Verb: FreeForm, Place: place(line, tokens)}
	s.Text = line[s.Place.Start:s.Place.End]
	if n := len(tokens); n > 1 && tokens[n-1].kind == aliasToken {
		s.As, tokens = tokens[n-1].text, tokens[:n-1]
	}
	s.Value = reading{line: line}.source(tokens)
	at := l.laterExpectation(tokens)
	switch {
	case opts.Expectation || l.expects(tokens[:at]):
		s.Verb = FreeCheck
	// In "Cart and offer have vanished" the first word is no clause.
	case len(l.withoutFiller(tokens[:at])) <= 1 && l.expects(tokens):
		s.Verb = FreeCheck
	case at < len(tokens) || slices.ContainsFunc(tokens, demands):
		return nil, &diag.Diagnostic{Place: s.Place, Message: "this sentence both does something and expects something", Suggestion: "Put what it expects on a line of its own."}
	}
	return []Step{s}, nil
}

// demands recognises a word that no mere action has.
func demands(t token) bool {
	return !t.quoted() && !t.capitalised() && (checkWords[t.word] || lookingVerbs[t.word] || t.word == "must")
}

// laterExpectation returns the place of the word that joins an expectation on, or else the number of tokens.
func (l *language) laterExpectation(tokens []token) int {
	for at := 1; at < len(tokens)-1; at++ {
		pair := tokens[at-1].word + " " + tokens[at].word
		if !joiners[tokens[at].word] && pair != "after which" && pair != "so that" {
			continue
		}
		clause := l.withoutFiller(tokens[at+1:])
		if end := slices.IndexFunc(clause, func(t token) bool { return joiners[t.word] || conditionWords[t.word] }); end >= 0 {
			clause = clause[:end]
		}
		if len(clause) < 2 {
			continue
		}
		_, led := l.lead.skip(clause)
		if first := clause[0].word; led || lookingVerbs[first] || outcomeVerbs[first] || first == "nothing" || !l.verbs[first] && isStatement(clause) || (first == "confirm" || articles[first]) && endsInOutcome(clause) {
			return at
		}
	}
	return len(tokens)
}

// RunsOn reports whether a description may go on into another clause, as "Save and the order appears" does.
func RunsOn(description string) bool {
	tokens, mistake := tokenize(description)
	if mistake != nil || len(tokens) < 4 {
		return false
	}
	isJoined := slices.ContainsFunc(tokens[1:len(tokens)-2], func(t token) bool { return joiners[t.word] })
	return isJoined && !kinds[tokens[len(tokens)-1].word] || english().laterExpectation(tokens) < len(tokens)
}

func (l *language) expects(tokens []token) bool {
	return l.soundsLikeCheck(tokens) || l.tellsOutcome(tokens)
}

func (l *language) soundsLikeCheck(tokens []token) bool {
	if tokens = l.withoutFiller(tokens); len(tokens) == 0 {
		return false
	}
	_, led := l.lead.skip(tokens)
	first := tokens[0].word
	return led || articles[first] || isStatement(tokens) && (first == "check" || first == "wait" || !l.verbs[first])
}

var (
	conditionWords = wordsOf("if when unless until while once")
	lookingVerbs   = wordsOf("see sees notice notices observe observes")
	// causingVerbs begin a command that ends in a state, as "Get started" does.
	causingVerbs  = wordsOf("get be become stay mark set make keep leave show select choose click press")
	endStates     = wordsOf("complete successful unsuccessful done ok ready paid sent gone empty pending valid invalid correct active found shown hidden visible")
	subjectStarts = wordsOf("nothing everything nobody there my our your redirected taken")
	// outcomeVerbs tell what befalls someone, where "logs in" tells what they do.
	outcomeVerbs = wordsOf("land lands pops finds ends arrives receives reaches stays went came")
)

// tellsOutcome recognises further sentences that are no command.
func (l *language) tellsOutcome(tokens []token) bool {
	if tokens = l.withoutFiller(tokens); len(tokens) < 2 {
		return false
	}
	first, second := tokens[0].word, tokens[1].word
	// In "Show archived orders" the second word tells which.
	isPast := strings.HasSuffix(second, "ed") && (len(tokens) == 2 || prepositions[tokens[2].word] || strings.HasSuffix(tokens[2].word, "ly"))
	return quantifiers[first] || lookingVerbs[first] || subjectStarts[first] || outcomeVerbs[first] || (statingVerbs[second] || outcomeVerbs[second] || lookingVerbs[second]) && !tokens[1].capitalised() ||
		(isPast && !l.verbs[first] || isHeadline(tokens)) && !causingVerbs[first] || first == "confirm" && endsInOutcome(tokens) || second == "that" && first == "test"
}

// isHeadline recognises a subject and its state with no verb between them, as in "Order 12 shipped" and "Upload complete".
func isHeadline(tokens []token) bool {
	const mostWords = 5
	last := tokens[len(tokens)-1]
	return len(tokens) <= mostWords && !last.quoted() && (strings.HasSuffix(last.word, "ed") || endStates[last.word]) &&
		!slices.ContainsFunc(tokens, func(t token) bool {
			return articles[t.word] || prepositions[t.word] || pronouns[t.word] || joiners[t.word]
		})
}

// endsInOutcome tells "confirm the refund arrived" from "confirm the refund".
func endsInOutcome(tokens []token) bool {
	last := tokens[len(tokens)-1]
	return isStatement(tokens) || tokens[1].word == "no" || tokens[1].word == "that" || len(tokens) > 2 && strings.HasSuffix(last.word, "ed") && !last.quoted() ||
		slices.ContainsFunc(tokens, func(t token) bool { return outcomeVerbs[t.word] })
}
