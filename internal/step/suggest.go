package step

import (
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/lexicon"
)

// notUnderstood reports a sentence outside the language, with advice only where that is likely to mean the same.
func (s *splitter) notUnderstood(tokens []token, opts Options) *diag.Diagnostic {
	d := &diag.Diagnostic{Place: place(s.line, tokens), Message: "this is not a step that plainstep knows"}
	isCheck := opts.Expectation || s.soundsLikeCheck(tokens)
	if isCheck {
		d.Message = "plainstep can't tell exactly what this checks"
		d.Notes = []string{`a check names a text, a value, a state or a number that the page either has or lacks, as in: Expect the page to show "Saved"`}
	}
	if hasCondition(tokens) {
		d.Notes = []string{"a step has no condition, since a test does the same on every run"}
		return d
	}
	if sentence, ok := s.firstUnknownSentence(tokens, opts); ok {
		return s.notUnderstood(sentence, opts)
	}
	if advice, ok := s.advise(tokens, isCheck, commonSentences()); ok {
		d.Notes, d.Suggestion = []string{advice.note}, advice.sentence
		return d
	}
	if respelled, ok := s.respell(tokens, opts); ok {
		d.Notes, d.Suggestion = nil, "Did you mean: "+respelled
		return d
	}
	if advice, ok := s.advise(tokens, isCheck, unquotedWord()); ok {
		d.Notes, d.Suggestion = []string{advice.note}, advice.sentence
		return d
	}
	if slices.ContainsFunc(tokens, func(t token) bool { return chordStart.MatchString(t.word) }) {
		d.Notes = append(d.Notes, "a key is one character, or a name such as Enter, Escape, Tab, ArrowDown or F5")
	} else if joiners.in(tokens) || !hasQuote(tokens) && !isCheck && s.verbs[tokens[0].word] {
		d.Notes = append(d.Notes, "put names and values in quotes, and write one step on each line")
	}
	if example := s.exampleLike(tokens, isCheck); example != "" {
		d.Suggestion = "A step of this kind reads: " + example
	}
	return d
}

// hasCondition spots "if it appears", but not "Check if".
func hasCondition(tokens []token) bool {
	for i, t := range tokens {
		if t.word == "unless" || t.word == "if" && (i == 0 || !leadWords[strings.TrimSuffix(tokens[i-1].word, "s")] && tokens[i-1].word != "see") {
			return true
		}
	}
	return false
}

// firstUnknownSentence returns the sentence to blame, of a line that has several.
func (s *splitter) firstUnknownSentence(tokens []token, opts Options) ([]token, bool) {
	start := 0
	for end := 1; end <= len(tokens); end++ {
		if end < len(tokens) && !endsSentence(tokens, end) || end == len(tokens) && start == 0 {
			continue
		}
		if sentence := trimStop(tokens[start:end]); len(sentence) > 0 && s.tries > 0 {
			if _, ok := s.readLine(sentence, opts); !ok {
				return sentence, true
			}
		}
		start = end + 1
	}
	return nil, false
}

// respell looks for one mistyped word whose correction makes the line a step, and is a word of that step's own.
func (s *splitter) respell(tokens []token, opts Options) (string, bool) {
	known := slices.Concat(slices.Collect(maps.Keys(s.verbs)), slices.Collect(maps.Keys(checkWords)),
		slices.Collect(maps.Keys(states)), strings.Fields("into with show shows contain contains value text"))
	slices.Sort(known)
	for i, t := range tokens {
		if s.words[t.word] || s.words[strings.TrimSuffix(t.word, "s")] {
			continue
		}
		for _, word := range known {
			if !isSlip(t.word, word) || s.tries <= 0 {
				continue
			}
			mended := slices.Clone(tokens)
			mended[i].word = word
			parts, ok := s.readLine(mended, opts)
			inName := func(p part) bool { return slices.Contains(slices.Concat(p.target, p.onto, p.within), mended[i]) }
			if ok && !slices.ContainsFunc(parts, inName) {
				if t.capitalised() {
					word = lexicon.Capitalise(word)
				}
				return s.line[tokens[0].start:t.start] + word + s.line[t.end:tokens[len(tokens)-1].end], true
			}
		}
	}
	return "", false
}

// isSlip allows letters out of order, or one too many or too few. A wrong letter in a short word mostly makes another word.
func isSlip(typed, word string) bool {
	const short = 4
	if len(typed) < 3 || len(typed) > len(word)+1 || len(word) < short || typed[0] != word[0] {
		return false
	}
	letters := func(word string) []byte { return slices.Sorted(slices.Values([]byte(word))) }
	return slices.Equal(letters(typed), letters(word)) || levenshtein.ComputeDistance(typed, word) == 1 && (len(typed) != len(word) || len(word) > short)
}

var (
	// singleVerbs mean one thing, so an example that starts with one is of the same kind of step.
	singleVerbs = wordsOf("type fill append select choose pick tick drag hover scroll attach upload sort mock remember")
	// claimWords say what kind of check a sentence is.
	claimWords = wordsOf("enabled disabled checked selected focused empty expanded contain match url title tooltip downloaded")
	negations  = wordsOf("not no never")
)

// exampleLike returns an example of the table with the same verb, or for a check the same claim, or else "".
func (l *language) exampleLike(tokens []token, isCheck bool) string {
	tokens = l.withoutFiller(tokens)
	at := slices.IndexFunc(tokens, func(t token) bool { return isCheck && claimWords[t.word] || !isCheck && singleVerbs[t.word] })
	if at < 0 || !isCheck && at > 0 || negations.in(tokens) {
		return ""
	}
	for _, e := range l.entries {
		for _, example := range e.examples {
			words := strings.Fields(strings.ToLower(example))
			if found := slices.Index(words, tokens[at].word); e.verb.IsCheck() == isCheck && (found == 0 || isCheck && found > 0) && !slices.Contains(words, "not") {
				return example
			}
		}
	}
	return ""
}
