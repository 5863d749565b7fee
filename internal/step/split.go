package step

import "slices"

// part is a clause and its place in the line.
type part struct {
	clause
	// own are the tokens that were written for it, and joint those that come between it and the part before.
	own, joint []token
}

// splitter cuts a line into clauses.
type splitter struct {
	*language
	line string
	// tries is how many more clauses may be read. It bounds the search on a line with very many commas.
	tries int
}

const maxTries = 200

// split reads tokens as one or more clauses that follow previous. It cuts as early as it can, and only before a complete step.
func (s *splitter) split(tokens, joint []token, previous *part) ([]part, bool) {
	for end := 1; end <= len(tokens); end++ {
		resume := end
		for resume < len(tokens) && joiners[tokens[resume].word] && tokens[resume].word != ":" {
			resume++
		}
		last := end == len(tokens)
		if !last && (resume == end || resume == len(tokens) || joiners[tokens[end-1].word]) {
			continue
		}
		if s.tries--; s.tries < 0 {
			return nil, false
		}
		c, ok := s.read(tokens[:end], joint, previous)
		if !ok {
			continue
		}
		first := part{clause: c, own: tokens[:end], joint: joint}
		if last {
			return []part{first}, true
		}
		if rest, ok := s.split(tokens[resume:], tokens[end:resume], &first); ok {
			return append([]part{first}, rest...), true
		}
	}
	return nil, false
}

var (
	arrows = wordsOf("> → -> »")
	listed = wordsOf("and ,")
	stops  = wordsOf(". ; then")
)

// read reads the clause that follows previous, with or without a verb of its own.
func (s *splitter) read(tokens, joint []token, previous *part) (clause, bool) {
	if previous == nil {
		return s.readOwn(tokens, false, true)
	}
	either := slices.ContainsFunc(joint, func(t token) bool { return t.word == "or" })
	if !either && !arrows.in(joint) {
		c, ok := s.readOwn(tokens, previous.led, previous.isThirdPerson() || stops.in(joint))
		// In "Verify A and B are hidden", the first half is no check of its own.
		sharedSubject := previous.bare && c.Verb.IsCheck() && !checkWords[tokens[0].word] && tokens[0].word != "wait"
		// In "Click the Save and close button", the second half is no step of its own.
		loneKind := len(c.target) == 1 && kinds[c.target[0].word] && articles.in(previous.target) && !namesElement(previous.target)
		if ok && (c.Verb != Run || !c.guessed) {
			return c, !sharedSubject && !loneKind
		}
	}
	// A new sentence borrows no verb.
	if slices.ContainsFunc(joint, func(t token) bool { return t.word == "." }) {
		return clause{}, false
	}
	borrowed := borrow(tokens, joint, previous, either)
	if borrowed == nil {
		return clause{}, false
	}
	c, ok := s.readClause(s.line, slices.Concat(borrowed, tokens), previous.led)
	if previous.Verb == Navigate || previous.Verb == Open && borrowed[0].word == "open" {
		c.Verb = Click
	}
	return c, ok && c.Verb.IsCheck() == previous.Verb.IsCheck() && c.Verb != Wait
}

// readOwn reads a clause that has its own verb. Only a narrative one may have left its subject out.
func (s *splitter) readOwn(tokens []token, led, narrative bool) (clause, bool) {
	c, ok := s.readClause(s.line, tokens, led)
	// "Verifies that" would otherwise pass for the start of a statement's subject.
	if narrative && (!ok || s.startsWithCheckVerb(tokens)) {
		return s.readNarrative(s.line, tokens, led)
	}
	return c, ok
}

// borrow returns the words of the previous clause that a clause with no verb leaves out, or nil if it can't be one.
func borrow(tokens, joint []token, previous *part, either bool) []token {
	before := previous.tokens
	last := before[len(before)-1]
	if previous.Verb.IsCheck() {
		// Shows "a" and "b"; does not show "a" or "b"; is visible and enabled.
		texts := last.quoted() && tokens[0].quoted() && last.text == previous.Value && (!either || previous.Negated)
		bothStates := states[last.word] && states[tokens[0].word] && !either && !slices.ContainsFunc(before, func(t token) bool { return t.word == "not" })
		if len(tokens) == 1 && (texts || bothStates) && !arrows.in(joint) {
			return before[:len(before)-1]
		}
		return nil
	}
	if either || hasSelector(before) || pairing.in(previous.target) && len(tokens) == 1 {
		return nil
	}
	verb := before[:1]
	if len(previous.target) > 0 && previous.Value == "" && len(previous.within) == 0 {
		verb = before[:slices.IndexFunc(before, func(t token) bool { return t.start == previous.target[0].start })]
	}
	hasData := func(tokens []token) bool { return hasQuote(tokens) || slices.ContainsFunc(tokens, isLiteral) }
	switch previous.Verb {
	case Click, Open, Navigate:
		if arrows.in(joint) && len(previous.target) > 0 || previous.Verb == Click && last.quoted() && len(tokens) == 1 && tokens[0].quoted() {
			return verb
		}
	case Check, Uncheck, TurnOn, TurnOff, Clear:
		if listed.in(joint) && last.quoted() && len(tokens) == 1 && tokens[0].quoted() {
			return verb
		}
	case Fill, Set, Select, Choose, Pick:
		if listed.in(joint) && len(previous.target) > 0 && hasData(before) && hasData(tokens) && len(tokens) > 1 {
			return verb
		}
	}
	return nil
}

// whole returns the reading of parts in which the first one's name runs on through those that follow, if there is one.
func whole(line string, parts []part) *Whole {
	first := parts[0]
	name := first.target
	if len(name) == 0 || hasQuote(name) || first.times > 1 || name[len(name)-1].end != first.own[len(first.own)-1].end {
		return nil
	}
	taken := 0
	for _, p := range parts[1:] {
		if hasQuote(p.own) || hardStops.in(p.joint) || p.times > 1 || p.As != "" {
			break
		}
		taken++
	}
	if taken == 0 {
		return nil
	}
	end := parts[taken].own
	return &Whole{Target: line[name[0].start:end[len(end)-1].end], Replaces: taken}
}
