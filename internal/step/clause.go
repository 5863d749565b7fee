package step

import (
	"cmp"
	"slices"
	"strconv"
)

// clause is one understood sentence of a line.
type clause struct {
	reading
	// tokens are the words that were read, with any that were borrowed from the clause before.
	tokens []token
	// times is how often the step is done.
	times int
	// led is set for a check whose opening words also govern a statement that follows it.
	led bool
}

// best returns the reading that accounts for the most words, among the rules that fit all the tokens.
func (l *language) best(rules []rule, start reading, tokens []token) (best reading, found bool) {
	words := maskOf(tokens)
	for _, rule := range rules {
		if !rule.needs.metBy(&words) {
			continue
		}
		start.Verb = rule.verb
		rule.pattern.match(start, tokens, func(r reading, rest []token) bool {
			if len(rest) > 0 || rule.finish != nil && !rule.finish(&r) {
				return false
			}
			if r.Negated && rule.opposite != "" {
				r.Verb, r.Negated = rule.opposite, false
			}
			if !r.sound() {
				return false
			}
			if !found || r.loose < best.loose {
				best, found = r, true
			}
			// A later way through the same pattern may explain more: "on the page" is no container.
			return false
		})
	}
	return best, found
}

// readClause reads tokens as exactly one step. After a led check, a statement needs no opening words of its own.
func (l *language) readClause(line string, tokens []token, led bool) (clause, bool) {
	start := reading{line: line}
	if n := len(tokens); n > 1 && tokens[n-1].kind == aliasToken {
		start.As, tokens = tokens[n-1].text, trimStop(tokens[:n-1])
	}
	// In a statement, "The user type" is all of the subject.
	statement := l.withoutOpening(tokens)
	tokens = l.withoutFiller(tokens)
	if len(tokens) == 0 {
		return clause{}, false
	}
	c := clause{tokens: tokens, times: 1}
	var ok bool

	if rest, isLed := l.lead.skip(tokens); isLed {
		start.asserted, c.led = tokens[0].word == "assert", true
		if c.reading, ok = l.best(l.checks, start, rest); ok {
			return c, true
		}
		if tokens[0].word == "wait" {
			c.reading, ok = l.best(l.actions, start, tokens)
			return c, ok
		}
		// In "I see that button", the word points at a thing and starts no statement.
		if _, sees := l.seeing.skip(tokens); sees {
			return c, false
		}
		c.reading, ok = presence(start, rest, start.asserted && len(rest) == len(tokens)-1)
		return c, ok
	}

	action, times := repetition(tokens)
	acted, isAction := l.best(l.actions, start, action)
	if rest, isLed := l.bareLead.skip(tokens); isLed && (!isAction || acted.Verb == Check) {
		if c.reading, ok = l.best(l.checks, start, rest); ok {
			c.led = true
			return c, true
		}
		if tokens[0].word == "wait" {
			c.reading, ok = presence(start, rest, true)
			return c, ok
		}
	}

	should := slices.ContainsFunc(tokens, func(t token) bool { return t.word == "should" || t.word == "must" })
	var stated reading
	var isCheck bool
	if !plainVerbs[tokens[0].word] && (!isAction || statingVerbs.in(tokens)) {
		stated, isCheck = l.best(l.checks, start, statement)
		isCheck = isCheck && (should || led || isDefinite(stated, tokens))
	}
	switch {
	case isCheck && (should || !isAction):
		c.reading, c.led, c.tokens = stated, led, statement
		return c, true
	case isAction && !isCheck && (!should || !isStatement(acted.target) || kinds[tokens[len(tokens)-1].word]):
		c.reading, c.times = acted, times
		return c, times == 1 || acted.Verb == Click || acted.Verb == Press || acted.Verb == Scroll || acted.Verb == Back
	}
	// `I see the status is "Paid"` leaves out its "that".
	if rest, sees := l.seeing.skip(statement); sees && len(rest) > 0 && rest[0].text == "the" {
		c.reading, ok = l.best(l.checks, start, rest)
		return c, ok && !c.bare && statingVerbs.in(rest)
	}
	return clause{}, false
}

// plainVerbs never start the name of an element, as "Close" or "Upload" may.
var plainVerbs = wordsOf("click tap double-click right-click hover tick untick uncheck wait")

// isDefinite tells a statement that is meant as a check, although no word says so, from loose prose such as "The form appears".
func isDefinite(r reading, tokens []token) bool {
	return r.Value != "" || r.Verb == AssertHome || hasQuote(tokens) || slices.ContainsFunc(tokens, func(t token) bool { return t.word == "is" || t.word == "are" || t.word == "see" })
}

// presence reads a check that only names an element. Unless any name will do, it must plainly be an element's.
func presence(r reading, tokens []token, anyName bool) (reading, bool) {
	if len(tokens) == 0 {
		return r, false
	}
	r.Verb, r.target, r.bare = AssertVisible, tokens, true
	if _, counted := count(tokens[0]); counted && len(tokens) > 1 {
		return r, false
	}
	if namesElement(tokens) {
		return r, r.sound() && !isStatement(tokens)
	}
	unexplained := slices.ContainsFunc(tokens, func(t token) bool { return (states[t.word] || t.word == "to") && !t.capitalised() })
	return r, anyName && r.sound() && !isStatement(tokens) && !unexplained && !hasQuote(head(tokens))
}

// repetition takes "twice" or "3 times" off the end of an action.
func repetition(tokens []token) ([]token, int) {
	n := len(tokens)
	switch last := tokens[n-1]; {
	case n > 2 && last.word == "twice":
		return tokens[:n-1], 2
	case n > 2 && last.word == "again" && (tokens[n-2].quoted() || kinds[tokens[n-2].word] || keyNames[tokens[n-2].word] != ""):
		return tokens[:n-1], 1
	case n > 3 && last.word == "times":
		number, _ := count(tokens[n-2])
		if times, err := strconv.Atoi(number); err == nil && times > 0 {
			return tokens[:n-2], times
		}
	}
	return tokens, 1
}

// trimStop drops a closing full stop.
func trimStop(tokens []token) []token {
	for len(tokens) > 0 && slices.Contains([]string{".", ";", ",", "!"}, tokens[len(tokens)-1].word) {
		tokens = tokens[:len(tokens)-1]
	}
	return tokens
}

// step completes the clause's step with its descriptions as they were written.
func (c clause) step() Step {
	s := c.Step
	s.Target, s.Onto = cmp.Or(c.description(c.target), s.Target), c.description(c.onto)
	for _, tokens := range c.ignored {
		s.Ignored += c.description(tokens) + "\n"
	}
	s.Waits = s.Verb.IsCheck() && endings.in(c.tokens)
	if scope, isSelector := c.asSelector(c.within); isSelector {
		s.Target += " within " + scope
	} else if len(c.within) > 0 {
		s.Target += " in " + c.description(c.within)
	}
	return s
}
