package step

import (
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/target"
)

// Keyword is the kind of Gherkin step that a line stands in. The zero value is a line outside Gherkin.
type Keyword int

// The keywords. Given also stands for When, and both for the And and But that follow them.
const (
	Given Keyword = iota + 1
	Then
)

var (
	// wordKey is the name of a key that is as likely to be a button's.
	wordKey = regexp.MustCompile(`(?i)^(return|space|delete|del|insert|home|end|up|down|left|right|control|shift|option|command|meta|alt|.)$`)
	// pathWord is an address without its first slash.
	pathWord = regexp.MustCompile(`^[a-z0-9][a-z0-9_/?=&%.-]*$`)
	// menuPath is a way through a menu. No name has a space on only one side of its slash.
	menuPath   = regexp.MustCompile(`^\p{Lu}[^/"']*\pL(/ +\pL[^/"']*\pL)+$`)
	quotedHome = regexp.MustCompile(`^(the )?["'](the )?home ?page["'] page$`)
	kindName   = regexp.MustCompile(`^[a-z]+(_[a-z]+)?$`)
	slashed    = regexp.MustCompile(`^/(.+)/([ims]*)$`)
	nextValue  = regexp.MustCompile(`" (and|or|in|into|inside|within|with|from|for|on|to|as|before|after) ("|the )`)
)

// inGherkin rewords the stock steps of Cucumber's libraries that would mean something else in Markdown.
func (l *language) inGherkin(line string, tokens []token, keyword Keyword) []token {
	tokens = withSelectors(withPlainKinds(withInnerQuotes(line, tokens)))
	// Before the outcome, being on a page is brought about and not checked.
	if rest, isPlace := l.beingAt.skip(tokens); isPlace && keyword == Given && len(rest) > 0 {
		tokens = slices.Concat(standIn("visit", tokens[:len(tokens)-len(rest)]), rest)
	}
	if place, leads := l.beforePath.skip(tokens); leads && len(place) > 0 {
		tokens = slices.Concat(tokens[:len(tokens)-len(place)], asDestination(line, place))
	}
	last := tokens[len(tokens)-1]
	for i, t := range tokens[:len(tokens)-1] {
		rest := tokens[i+1:]
		endsThere := len(rest) == 1 || rest[1].word == "within" || joiners[rest[1].word]
		switch {
		case strings.TrimSuffix(t.word, "es") == "press" && rest[0].quoted() && wordKey.MatchString(rest[0].text) && endsThere:
			tokens[i].word = strings.Replace(strings.Replace(t.word, "presses", "clicks", 1), "press", "click", 1)
		case len(rest) > 2 && (rest[0].word == "confirming" || rest[1].word == "confirming"):
			if after, confirms := l.confirming.skip(rest); confirms && len(after) == 0 {
				return slices.Concat(tokens[:i+1], standIn("and accept the dialog", rest))
			}
		case t.word == "see":
			if found := slashed.FindStringSubmatch(line[rest[0].start:last.end]); found != nil {
				expression := token{kind: regexpToken, text: withFlags(found[1], found[2]), start: rest[0].start, end: last.end}
				return slices.Concat(tokens[:i+1], standIn("text matching", rest), []token{expression})
			}
		// Mink keeps the slashes of a pattern inside its quotes.
		case t.word == "matching" && rest[0].quoted():
			if found := slashed.FindStringSubmatch(rest[0].text); found != nil {
				rest[0].text = withFlags(found[1], found[2])
			}
		}
	}
	return tokens
}

// asDestination rewords the name of a page that stands for the home page, a path or a way through a menu.
func asDestination(line string, place []token) []token {
	written := reading{line: line}.source(place)
	_, isAddress := address(place[0].text)
	switch {
	case quotedHome.MatchString(written):
		return standIn("homepage", place)
	case menuPath.MatchString(written):
		return withArrows(place)
	case len(place) == 1 && place[0].quoted() && pathWord.MatchString(place[0].text) && !isAddress:
		place[0].text = "./" + place[0].text
	}
	return place
}

// standIn returns words that are read in place of those written.
func standIn(words string, written []token) (tokens []token) {
	for word := range strings.FieldsSeq(words) {
		tokens = append(tokens, token{word: word, start: written[0].start, end: written[len(written)-1].end})
	}
	return tokens
}

// withArrows reads "Shop/ Orders" as "Shop > Orders".
func withArrows(path []token) (tokens []token) {
	for _, t := range path {
		name, leads := strings.CutSuffix(t.text, "/")
		if !leads {
			tokens = append(tokens, t)
			continue
		}
		tokens = append(tokens, token{word: strings.ToLower(name), text: name, start: t.start, end: t.end - 1}, token{word: ">", start: t.end - 1, end: t.end})
	}
	return tokens
}

// withInnerQuotes reads a last value to the end of the line if it has quotes of its own: "Post "Hello" was saved".
func withInnerQuotes(line string, tokens []token) []token {
	last := tokens[len(tokens)-1]
	for i, t := range tokens[:len(tokens)-1] {
		next := tokens[i+1]
		if !t.quoted() || line[t.start] != '"' || next.start > t.end || joiners[next.word] || possessive.MatchString(next.word) {
			continue
		}
		inner, isClosed := strings.CutSuffix(line[t.start+1:last.end], `"`)
		if !isClosed || strings.Count(inner, `"`)%2 != 0 || !xpathStart.MatchString(inner) && nextValue.MatchString(inner) {
			break
		}
		text := unescape(inner, `"`)
		return append(tokens[:i], token{kind: quoteToken, text: text, code: text, start: t.start, end: last.end})
	}
	return tokens
}

// withPlainKinds takes the quotes off a kind that follows a name: "Ana" "table_row", ".total" "css_element".
func withPlainKinds(tokens []token) []token {
	for i := 1; i < len(tokens); i++ {
		t := tokens[i]
		if !t.quoted() || !tokens[i-1].quoted() || !kindName.MatchString(t.text) || i+1 < len(tokens) && tokens[i+1].word == "page" {
			continue
		}
		words := strings.Split(t.text, "_")
		isSelector := len(words) == 2 && selectorWords[words[0]] && elementWords[words[1]]
		if text := strings.Join(words, " "); isSelector || namesKind(target.Plain("the "+text).Head()) {
			tokens[i] = token{word: words[len(words)-1], text: text, respelled: true, start: t.start, end: t.end}
			tokens[i-1].selector = isSelector
		}
	}
	return tokens
}

// namesKind says whether a phrase has a word for a kind of element, and not just any noun.
func namesKind(p target.Phrase) bool { return !p.Kind.OneOf("", "instance", "thing", "pagination") }

// markupName returns the quoted word of a description that says no more, as `the "user_email" field` does.
func markupName(description string) string {
	subject, _ := cutScope(description)
	tokens, _ := tokenize(subject)
	tokens = slices.DeleteFunc(tokens, func(t token) bool { return articles[t.word] || controlWords[t.word] || elementWords[t.word] })
	if len(tokens) != 1 || !tokens[0].quoted() || strings.Contains(tokens[0].text, " ") {
		return ""
	}
	return tokens[0].text
}
