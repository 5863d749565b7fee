package step

import (
	"regexp"
	"strings"
)

// A pattern is one way to word a step. In it, (a|b c) is a choice, [a|b] is a choice that may be left out,
// show~ also takes "shows", and {name} is one of the slots of slot.go.
type pattern []element

type element struct {
	word     string
	inflects bool
	slot     slot
	choices  []pattern
}

var patternPiece = regexp.MustCompile(`[()\[\]|]|[^()\[\]| ]+`)

func compile(source string) pattern {
	choices, _ := compileChoices(patternPiece.FindAllString(source, -1))
	return pattern{{choices: choices}}
}

// compileChoices reads pieces up to the closing bracket, and returns what follows it.
func compileChoices(pieces []string) (choices []pattern, rest []string) {
	var current pattern
	for len(pieces) > 0 {
		piece := pieces[0]
		pieces = pieces[1:]
		switch {
		case piece == ")" || piece == "]":
			return append(choices, current), pieces
		case piece == "|":
			choices, current = append(choices, current), nil
		case piece == "(" || piece == "[":
			var inner []pattern
			inner, pieces = compileChoices(pieces)
			if piece == "[" {
				inner = append(inner, nil)
			}
			current = append(current, element{choices: inner})
		case piece[0] == '{':
			name := strings.Trim(piece, "{}")
			if slot := slotNamed(name); slot != nil {
				current = append(current, element{slot: slot})
			} else {
				current = append(current, compile(phrase(name))...)
			}
		default:
			word, inflects := strings.CutSuffix(piece, "~")
			current = append(current, element{word: word, inflects: inflects})
		}
	}
	return append(choices, current), nil
}

// reading is a step while a pattern is filling it in.
type reading struct {
	Step
	line string
	// target, onto and within are the tokens of the descriptions. Within is a container that was written apart from its target.
	target, onto, within []token
	ignored              [][]token
	// guessed is set when the value had no quotes and is made of ordinary words.
	guessed bool
	// loose counts the tokens that no word of the pattern accounts for. The reading with the fewest wins.
	loose int
	// asserted is set when the sentence starts with "Assert", as narration does.
	asserted bool
	// bare is set for a check that only names a thing, which may be the first half of a longer subject.
	bare bool
}

// next goes on with the rest of a pattern, and says whether that succeeded.
type next func(r reading, rest []token) bool

// match tries every way to fit the pattern to the start of tokens, until then accepts one.
func (p pattern) match(r reading, tokens []token, then next) bool {
	if len(p) == 0 {
		return then(r, tokens)
	}
	first := &p[0]
	if first.word != "" {
		return len(tokens) > 0 && first.takes(tokens[0].word) && p[1:].match(r, tokens[1:], then)
	}
	after := func(r reading, rest []token) bool { return p[1:].mayStart(rest) && p[1:].match(r, rest, then) }
	if first.slot != nil {
		return first.slot(r, tokens, after)
	}
	for _, choice := range first.choices {
		if choice.mayStart(tokens) && choice.match(r, tokens, after) {
			return true
		}
	}
	return false
}

// mayStart turns most patterns down by their first word, which spares copying the reading.
func (p pattern) mayStart(tokens []token) bool {
	if len(p) == 0 || p[0].slot != nil {
		return true
	} else if p[0].word != "" {
		return len(tokens) > 0 && p[0].takes(tokens[0].word)
	}
	for _, choice := range p[0].choices {
		if choice.mayStart(tokens) && (len(choice) > 0 || p[1:].mayStart(tokens)) {
			return true
		}
	}
	return false
}

func (e *element) takes(word string) bool {
	ending, ok := strings.CutPrefix(word, e.word)
	return ok && (ending == "" || e.inflects && (ending == "s" || ending == "es"))
}

// skip returns tokens without the start that the pattern fits, and whether it fitted.
func (p pattern) skip(tokens []token) ([]token, bool) {
	ok := p.match(reading{}, tokens, func(_ reading, rest []token) bool {
		tokens = rest
		return true
	})
	return tokens, ok
}

// firstWords adds to set the words that the pattern can start with, and says whether it can also be empty.
func (p pattern) firstWords(set wordSet) bool {
	for _, e := range p {
		if e.choices == nil {
			if e.word != "" {
				set[e.word] = true
			}
			return false
		}
		optional := false
		for _, choice := range e.choices {
			optional = choice.firstWords(set) || optional
		}
		if !optional {
			return false
		}
	}
	return true
}

func (p pattern) allWords(set wordSet) {
	for _, e := range p {
		set[e.word] = true
		for _, choice := range e.choices {
			choice.allWords(set)
		}
	}
}

func (r reading) source(tokens []token) string {
	if len(tokens) == 0 {
		return ""
	}
	text, from := "", tokens[0].start
	for i := range tokens {
		if t := &tokens[i]; t.respelled {
			text, from = text+r.line[from:t.start]+t.text, t.end
		}
	}
	return text + r.line[from:tokens[len(tokens)-1].end]
}
