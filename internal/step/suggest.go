package step

import (
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/plainstep/plainstep/internal/diag"
)

// notUnderstood reports a sentence outside the language, with the nearest thing that is inside it.
func (s *splitter) notUnderstood(tokens []token, opts Options) *diag.Diagnostic {
	d := &diag.Diagnostic{Place: place(s.line, tokens), Message: "this is not a step that plainstep knows"}
	isCheck := opts.Expectation || s.soundsLikeCheck(tokens)
	if isCheck {
		d.Message = "plainstep can't tell exactly what this checks"
		d.Notes = []string{"a check names a text, a value, a state or a number that the page either has or lacks"}
	}
	if advice, ok := s.advise(tokens, isCheck, commonSentences()); ok {
		d.Notes, d.Suggestion = []string{advice.note}, "Write: "+advice.sentence
		return d
	}
	if respelled, ok := s.respell(tokens, opts); ok {
		d.Notes, d.Suggestion = nil, "Did you mean: "+respelled
		return d
	}
	if advice, ok := s.advise(tokens, isCheck, unquotedWord()); ok {
		d.Notes, d.Suggestion = append(d.Notes, advice.note), "Write: "+advice.sentence
		return d
	}
	if slices.ContainsFunc(tokens, func(t token) bool { return chordStart.MatchString(t.word) }) {
		d.Notes = append(d.Notes, "a key is one character, or a name such as Enter, Escape, Tab, ArrowDown or F5")
	} else if joiners.in(tokens) || !hasQuote(tokens) && !isCheck && s.verbs[tokens[0].word] {
		d.Notes = append(d.Notes, "put names and values in quotes, and write one step on each line")
	}
	d.Suggestion = "The nearest form is: " + s.nearestExample(tokens, isCheck)
	return d
}

// respell looks for one mistyped word whose correction makes the line a step.
func (s *splitter) respell(tokens []token, opts Options) (string, bool) {
	known := slices.Concat(slices.Collect(maps.Keys(s.verbs)), slices.Collect(maps.Keys(checkWords)),
		slices.Collect(maps.Keys(states)), strings.Fields("into with show shows contain contains value text"))
	slices.Sort(known)
	for distance := 1; distance <= 2; distance++ {
		for i, t := range tokens {
			for _, word := range known {
				if len(t.word) < 2*distance || i == 0 && s.verbs[t.word] || len(t.word) > 16 || t.word[0] != word[0] || levenshtein.ComputeDistance(t.word, word) != distance {
					continue
				}
				if s.tries <= 0 {
					return "", false
				}
				mended := slices.Clone(tokens)
				mended[i].word = word
				if _, ok := s.readLine(mended, opts); ok {
					if t.capitalised() {
						word = strings.ToUpper(word[:1]) + word[1:]
					}
					return strings.TrimSpace(s.line[:t.start] + word + s.line[t.end:]), true
				}
			}
		}
	}
	return "", false
}

// nearestExample returns the example of the table that shares the most words with tokens. The verb counts double.
func (l *language) nearestExample(tokens []token, isCheck bool) string {
	best, bestScore := "Click Save", 0
	if isCheck {
		best = `Expect the page to show "Saved"`
	}
	for _, e := range l.entries {
		if e.verb.IsCheck() != isCheck {
			continue
		}
		for _, example := range e.examples {
			words, score := wordsOf(strings.ToLower(example)), 0
			for i, t := range tokens {
				switch {
				case !words[t.word] || articles[t.word] || checkWords[t.word] || t.word == "that" || t.word == "be" || t.word == "is":
				case i == 0 || isCheck && !prepositions[t.word]:
					score += 2
				case !isCheck && !prepositions[t.word]:
					score++
				}
			}
			if score > bestScore {
				best, bestScore = example, score
			}
		}
	}
	return best
}
