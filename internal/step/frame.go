package step

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/plainstep/plainstep/internal/diag"
)

// The words around a line's steps say who does them, and on what condition.

// userName takes a name such as Ana, "Ana Reis", the admin or ${who}.
func userName(r reading, tokens []token, then next) bool {
	if len(tokens) > 1 && articles[tokens[0].word] {
		tokens = tokens[1:]
	}
	if len(tokens) > 1 && tokens[0].word == "user" && (tokens[1].capitalised() || tokens[1].quoted()) {
		tokens = tokens[1:]
	}
	for n := 1; n <= min(len(tokens), 3); n++ {
		t := tokens[n-1]
		if r.Value = r.source(tokens[:n]); t.quoted() {
			r.Value = t.text
			return n == 1 && strings.TrimSpace(t.text) != "" && then(r, tokens[1:])
		}
		// "As soon as", "As expected" and "As a result" name nobody.
		if t.kind != wordToken || joiners[t.word] || notNames[t.word] || n > 1 && !t.capitalised() && !isLiteral(t) {
			return false
		}
		if then(r, tokens[n:]) {
			return true
		}
	}
	return false
}

var notNames = wordsOf("as soon long well far before above below expected usual always result follows needed shown described i it")

// cutUser takes "As Ana," off the start of a line.
func (l *language) cutUser(line string, tokens []token) (user string, rest []token) {
	rest = tokens
	l.asUser.match(reading{line: line}, l.withoutOpening(tokens), func(r reading, after []token) bool {
		if len(after) > 0 {
			user, rest = r.Value, after
		}
		return len(after) > 0
	})
	return user, rest
}

// cutCondition takes "If the banner is visible," off the start of a line, or "if it appears" off its end. The
// condition is nil if there is none.
func (s *splitter) cutCondition(tokens []token) (*Step, []token) {
	isLink := func(t token) bool { return t.text == "if" || t.text == "unless" }
	if opened := s.withoutOpening(tokens); len(opened) > 0 && (opened[0].word == "if" || opened[0].word == "unless") {
		for end := 2; end < len(opened)-1; end++ {
			if opened[end].word == "," || opened[end].word == "then" {
				if condition := s.readCondition(opened[:end], nil); condition != nil {
					if opened[end].word == "," {
						end++
					}
					return condition, withAntecedent(s.withoutOpening(opened[end:]), condition)
				}
			}
		}
		return nil, tokens
	}
	for at := len(tokens) - 2; at > 1; at-- {
		if !isLink(tokens[at]) {
			continue
		}
		before := trimStop(tokens[:at])
		if tokens[at-1].word == "only" {
			before = trimStop(tokens[:at-1])
		}
		if parts, ok := s.split(before, nil, nil); ok {
			if condition := s.readCondition(tokens[at:], parts[0].target); condition != nil {
				return condition, before
			}
		}
	}
	return nil, tokens
}

// withAntecedent lets the "it" of "If the banner is visible, close it" pass for a name, which readSteps then replaces.
func withAntecedent(tokens []token, condition *Step) []token {
	if last := len(tokens) - 1; last > 0 && tokens[last].word == "it" && condition.Target != "" {
		tokens = slices.Clone(tokens)
		tokens[last].word = "antecedent"
	}
	return tokens
}

// readCondition reads "if" or "unless" and a statement, in which "it" is the element of the step.
func (s *splitter) readCondition(tokens, it []token) *Step {
	statement := tokens[1:]
	c := clause{reading: reading{line: s.line}}
	if rest, there := s.isThere.skip(statement); there && len(rest) == 0 && len(it) > 0 {
		c.Verb, c.target = AssertVisible, it
	} else {
		if statement[0].word == "it" && len(it) > 0 {
			statement = slices.Concat(it, statement[1:])
		}
		var ok bool
		if c.reading, ok = s.best(s.checks, c.reading, statement); !ok || c.bare || len(c.target) == 1 && c.target[0].word == "it" {
			return nil
		}
	}
	condition := c.step()
	condition.Unless = tokens[0].word == "unless"
	condition.Place = place(s.line, tokens)
	condition.Text = s.line[condition.Place.Start:condition.Place.End]
	return &condition
}

// conditionFault says why a step can't be left to a condition, or is nil.
func conditionFault(s Step) *diag.Diagnostic {
	mistake := &diag.Diagnostic{Place: s.Place}
	switch {
	case otherwise.MatchString(inQuotes.ReplaceAllString(s.Place.Excerpt, `""`)):
		mistake.Message, mistake.Suggestion = `a condition has no "otherwise"`, `Write a second step that begins with "Unless".`
	case s.Verb.IsCheck():
		mistake.Message, mistake.Suggestion = "a check can't be made optional: it would pass on a page that lacks what it is about", "Check without a condition, or leave the check out."
	case s.Verb == Run:
		mistake.Message, mistake.Suggestion = "reusable steps can't be made optional, since they may hold checks", "Put the condition on each action."
	case s.Verb.Remembers() || s.Verb == SwitchUser || s.Verb == OpenMail:
		mistake.Message = "this step can't be made optional, since the steps after it depend on it"
	case s.If.Verb.readsBeyondPage():
		mistake.Place, mistake.Message = s.If.Place, "a condition must be about what the page shows"
	default:
		if mistake.Message, mistake.Suggestion = fault(*s.If, 1); mistake.Message == "" {
			return nil
		}
		mistake.Place = s.If.Place
	}
	return mistake
}

func (v Verb) readsBeyondPage() bool {
	return slices.Contains([]Verb{AssertField, AssertFieldHas, AssertFieldExists, AssertSent, AssertMail, AssertDialog, AssertDownload, AssertDownloadHas, AssertStatus, AssertPicture}, v)
}

// Statement words a condition: If the banner is visible.
func Statement(condition Step) string {
	link := "If "
	if condition.Unless {
		link = "Unless "
	}
	return link + strings.TrimPrefix(Narrate(condition, Control{}, Control{}), "Assert ")
}

// Framed puts before a narrated sentence who did it and on what condition. Either may be empty.
func Framed(sentence, user, condition string) string {
	lead := func(words string) {
		first, size := utf8.DecodeRuneInString(sentence)
		sentence = words + ", " + string(unicode.ToLower(first)) + sentence[size:]
	}
	if condition != "" {
		lead(condition)
	}
	if user != "" {
		lead("As " + bareIf(!strings.ContainsFunc(user, func(c rune) bool { return !unicode.IsLetter(c) }) && !notNames[strings.ToLower(user)], user))
	}
	return sentence
}
