package testfile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/plainstep/plainstep/internal/step"
)

// word is a word, a punctuation mark or a quoted text. With glued set, no space stands before it.
type word struct {
	text          string
	quoted, glued bool
}

var possessive = regexp.MustCompile(`['’]s$`)

// wordsOf cuts a sentence by the quoting rules of steps, and leaves out its full stop.
func wordsOf(sentence string) (words []word) {
	isMark := func(r rune) bool { return unicode.IsPunct(r) || unicode.IsSymbol(r) }
	for _, piece := range step.Pieces(sentence) {
		if piece.Quoted {
			words = append(words, word{text: piece.Text, quoted: true})
			continue
		}
		var before, after []string
		core := piece.Text
		for r, size := utf8.DecodeLastRuneInString(core); core != "" && isMark(r) && r != '}'; r, size = utf8.DecodeLastRuneInString(core) {
			core, after = core[:len(core)-size], append(after, core[len(core)-size:])
		}
		if ending := possessive.FindString(core); ending != "" {
			core, after = strings.TrimSuffix(core, ending), append(after, ending)
		}
		for r, size := utf8.DecodeRuneInString(core); core != "" && isMark(r) && r != '\\' && !strings.HasPrefix(core, "${"); r, size = utf8.DecodeRuneInString(core) {
			before, core = append(before, core[:size]), core[size:]
		}
		slices.Reverse(after)
		for i, text := range slices.DeleteFunc(slices.Concat(before, []string{core}, after), func(text string) bool { return text == "" }) {
			words = append(words, word{text: text, glued: i > 0})
		}
	}
	if last := len(words) - 1; last > 0 && !words[last].quoted && words[last].text == "." && words[last-1].text != "." {
		return words[:last]
	}
	return words
}

// pattern is a name of reusable steps that has places for values: Sign in as ${who}.
type pattern struct {
	// parts holds its words in lower case, with a gap for each of its parameters.
	parts      []string
	parameters []string
}

const (
	gap = "${}"
	// maxParameters and maxCallWords bound the ways to fit a sentence.
	maxParameters = 10
	maxCallWords  = 150
)

var wholeVariable = regexp.MustCompile(`^\$\{\s*([^{}$\\"]*?)\s*\}$`)

func (w word) key() string { return strings.ToLower(strings.ReplaceAll(w.text, "’", "'")) }

// parsePattern returns nil for a name that has no parameter, or else what is wrong with it.
func parsePattern(name string) (p *pattern, wrong string) {
	if !strings.Contains(name, "${") {
		return nil, ""
	}
	words := wordsOf(name)
	if len(words) == 1 && words[0].quoted {
		words = wordsOf(words[0].text)
	}
	for len(words) > 0 && !words[len(words)-1].quoted && strings.Trim(words[len(words)-1].text, "*_:.") == "" {
		words = words[:len(words)-1]
	}
	p = &pattern{}
	for _, w := range words {
		found := wholeVariable.FindStringSubmatch(w.text)
		switch {
		case found == nil && strings.Contains(strings.ReplaceAll(w.text, `\${`, ""), "${"):
			return nil, "a value in a name must be a word of its own, such as ${who}"
		case found == nil:
			p.parts = append(p.parts, w.key())
		case found[1] == "" || found[1] == "unique":
			return nil, fmt.Sprintf("a value can't be called ${%s}", found[1])
		case slices.Contains(p.parameters, found[1]):
			return nil, fmt.Sprintf("two values are called ${%s}", found[1])
		default:
			p.parts, p.parameters = append(p.parts, gap), append(p.parameters, found[1])
		}
	}
	switch {
	case len(p.parameters) == 0:
		return nil, ""
	case len(p.parameters) > maxParameters:
		return nil, fmt.Sprintf("a name can have %d values at most", maxParameters)
	case !strings.ContainsFunc(p.key(), unicode.IsLetter):
		return nil, "this name has only values, so every sentence would fit it"
	}
	return p, ""
}

// key is the same for patterns that differ only in what they call their parameters.
func (p *pattern) key() string { return nameKey(strings.Join(p.parts, " ")) }

// fit returns the values of each way in which a sentence fits, up to two. With alone set, the sentence is a whole line,
// and a value without quotes may not hold what could begin another step or a condition.
func (p *pattern) fit(words []word, alone bool) (ways [][]string) {
	var hopeless map[[2]int]bool
	var try func(part, at int, values []string)
	try = func(part, at int, values []string) {
		for ; part < len(p.parts) && p.parts[part] != gap; part, at = part+1, at+1 {
			if at == len(words) || words[at].key() != p.parts[part] {
				return
			}
		}
		if part == len(p.parts) && at == len(words) {
			ways = append(ways, slices.Clone(values))
		}
		if part == len(p.parts) || at == len(words) || hopeless[[2]int{part, at}] {
			return
		}
		before, value := len(ways), ""
		if words[at].quoted {
			try(part+1, at+1, append(values, words[at].text))
		}
		for end := at; end < len(words) && len(ways) < 2 && mayBeBare(words, end, alone); end++ {
			if end > at && !words[end].glued {
				value += " "
			}
			value += words[end].text
			try(part+1, end+1, append(values, value))
		}
		if hopeless == nil {
			hopeless = map[[2]int]bool{}
		}
		hopeless[[2]int{part, at}] = len(ways) == before
	}
	if len(words) <= maxCallWords {
		try(0, 0, nil)
	}
	return ways
}

// mayBeBare says whether a word may be a part of a value that has no quotes.
func mayBeBare(words []word, at int, alone bool) bool {
	w := words[at]
	if w.quoted || strings.Contains(`"“”„`, w.text) {
		return false
	}
	endsClause := strings.Contains(",;.", w.text) && at+1 < len(words) && !words[at+1].glued
	return !alone || !endsClause && !slices.Contains([]string{"and", "then", "if", "unless"}, w.key())
}
