package step

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/plainstep/plainstep/internal/diag"
)

type tokenKind int

const (
	wordToken tokenKind = iota
	quoteToken
	regexpToken
	aliasToken // (as: …)
)

// token is a word, a punctuation mark or a quoted text.
type token struct {
	kind tokenKind
	// word is the lower-case form that patterns compare with. Only a wordToken has one.
	word string
	// text is a word as written, or the value inside quotes.
	text string
	// code is the inside of quotes as a script or a JSON body means it, with its own backslashes kept.
	code       string
	start, end int
	// respelled marks a word whose text stands for what was written, and selector a quoted text that is known to be one.
	respelled, selector bool
}

func (t token) quoted() bool { return t.kind == quoteToken }

// capitalised words are taken for parts of a name, where a lower-case one might be grammar.
func (t token) capitalised() bool {
	first, _ := utf8.DecodeRuneInString(t.text)
	return unicode.IsUpper(first) && t.text != strings.ToUpper(t.text)
}

var (
	aliasStart   = regexp.MustCompile(`(?i)^\(as:\s*((?:[^()]|\([^()]*\))*?)\s*\)`)
	regexpStart  = regexp.MustCompile(`^/((?:\\.|[^\\])+?)/([ims]*)(?:[.,;]?[\s\pZ]*$|[,;]?[\s\pZ]+(?i:and|then|\(as:)|[,;][\s\pZ])`)
	variableSpan = regexp.MustCompile(`^\$\{[^{}$"]*\}`)
	contraction  = regexp.MustCompile(`^(is|are|was|does|do|should|must|has|have|wo|ca)n['’]t$|^(can)not$`)
)

// tokenize cuts a line into tokens. Offsets refer to the line as it was written. It stops once there are too many.
func tokenize(line string) ([]token, *diag.Diagnostic) {
	var tokens []token
	for at := 0; at < len(line) && len(tokens) <= maxWords; {
		r, size := utf8.DecodeRuneInString(line[at:])
		if isSpace(r) {
			at += size
			continue
		}
		t, ok := special(line, at, tokens)
		if !ok {
			t, ok = quotation(line, at)
		}
		switch {
		case ok:
			tokens = append(tokens, t)
		case strings.ContainsRune(`"“„`, r):
			return nil, &diag.Diagnostic{
				Place:      diag.Place{Excerpt: line, Start: at, End: len(line)},
				Message:    "this quote is never closed",
				Suggestion: `Close it, or write \" for a quote inside a value.`,
			}
		default:
			tokens = append(tokens, words(line, at)...)
		}
		at = tokens[len(tokens)-1].end
	}
	return tokens, nil
}

func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }

// special reads an alias, or the regular expression that follows "matches".
func special(line string, at int, before []token) (token, bool) {
	if line[at] == '(' {
		if found := aliasStart.FindStringSubmatch(line[at:]); found != nil {
			return token{kind: aliasToken, text: found[1], start: at, end: at + len(found[0])}, true
		}
	}
	if line[at] != '/' || len(before) == 0 || !strings.HasPrefix(before[len(before)-1].word, "match") {
		return token{}, false
	}
	found := regexpStart.FindStringSubmatch(line[at:])
	if found == nil {
		return token{}, false
	}
	source, flags := found[1], found[2]
	end := at + len(source) + len(flags) + len("//")
	return token{kind: regexpToken, text: withFlags(source, flags), start: at, end: end}, true
}

// withFlags writes /source/flags in Go's syntax.
func withFlags(source, flags string) string { return unlessEmpty(flags, "(?"+flags+")") + source }

// quoteMarks pairs each opening mark with its closing marks, the likeliest first.
var quoteMarks = [][]string{
	{`"`, `"`, "”"}, {"“", "”", `"`, "“"}, {"”", "”"}, {"„", "“", "”"}, {"«", "»"},
	{"'", "'", "’"}, {"‘", "’", "'"}, {"``", "``"}, {"`", "`"}, {"**", "**"},
}

func quotation(line string, at int) (token, bool) {
	for _, marks := range quoteMarks {
		open := marks[0]
		if !strings.HasPrefix(line[at:], open) || strings.HasPrefix(line[at:], "***") {
			continue
		}
		from := at + len(open)
		for _, closing := range marks[1:] {
			length := closingAt(line[from:], closing)
			if length < 0 {
				continue
			}
			inner := line[from : from+length]
			t := token{kind: quoteToken, text: unescape(inner, open), code: inner, start: at, end: from + length + len(closing)}
			if open == `"` {
				t.code = t.text
			}
			return t, true
		}
	}
	return token{}, false
}

// closingAt finds the mark that closes a quotation. An apostrophe inside a word closes nothing.
func closingAt(rest, mark string) int {
	for i := 0; i < len(rest); i++ {
		if rest[i] == '\\' {
			i++
			continue
		}
		if !strings.HasPrefix(rest[i:], mark) {
			continue
		}
		next, _ := utf8.DecodeRuneInString(rest[i+len(mark):])
		if apostrophe := mark == "'" || mark == "’"; !apostrophe || !unicode.IsLetter(next) {
			return i
		}
	}
	return -1
}

// wordEnd returns where a run of non-space characters ends. The name of a variable may hold spaces.
func wordEnd(line string, at int) int {
	end := at
	for end < len(line) {
		r, size := utf8.DecodeRuneInString(line[end:])
		if isSpace(r) {
			break
		}
		if r == '$' {
			size = max(size, len(variableSpan.FindString(line[end:])))
		}
		end += size
	}
	return end
}

// contractionIn spares most words the regular expression, which is slow.
func contractionIn(word string) []string {
	if word != "cannot" && !strings.ContainsAny(word, "'’") {
		return nil
	}
	return contraction.FindStringSubmatch(word)
}

// words reads one such run. A closing punctuation mark and the "not" of a contraction are tokens of their own.
func words(line string, at int) []token {
	end := wordEnd(line, at)
	word := func(from, to int) token {
		return token{word: strings.ToLower(line[from:to]), text: line[from:to], start: from, end: to}
	}
	stop := end
	if end-at > 1 && strings.IndexByte(",;:.", line[end-1]) >= 0 && !strings.HasSuffix(line[at:end], "..") {
		stop--
	}
	tokens := []token{word(at, stop)}
	if found := contractionIn(tokens[0].word); found != nil {
		not := tokens[0]
		not.word = "not"
		tokens[0].word = strings.NewReplacer("wo", "will", "can", "can", "ca", "can").Replace(found[1] + found[2])
		tokens = append(tokens, not)
	}
	if stop < end {
		tokens = append(tokens, word(stop, end))
	}
	return tokens
}
