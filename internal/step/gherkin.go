package step

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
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
)

// inGherkin rewords the stock steps of Cucumber's libraries that would mean something else in Markdown.
func (l *language) inGherkin(tokens []token, keyword Keyword) []token {
	// Before the outcome, being on a page is brought about and not checked.
	if rest, isPlace := l.beingAt.skip(tokens); isPlace && keyword == Given && len(rest) > 0 {
		verb := token{word: "visit", start: tokens[0].start, end: tokens[len(tokens)-len(rest)-1].end}
		tokens = slices.Concat([]token{verb}, rest)
	}
	last := &tokens[len(tokens)-1]
	if rest, leads := l.beforePath.skip(tokens); leads && len(rest) == 1 && last.quoted() && pathWord.MatchString(last.text) {
		if _, isAddress := address(last.text); !isAddress {
			last.text = "./" + last.text
		}
	}
	for i := range tokens[:len(tokens)-1] {
		endsThere := i+2 == len(tokens) || tokens[i+2].word == "within" || joiners[tokens[i+2].word]
		if strings.TrimSuffix(tokens[i].word, "es") == "press" && tokens[i+1].quoted() && wordKey.MatchString(tokens[i+1].text) && endsThere {
			tokens[i].word = strings.NewReplacer("presses", "clicks", "press", "click").Replace(tokens[i].word)
		}
	}
	return tokens
}

// markupName returns the quoted word of a description that says no more, as `the "user_email" field` does.
func markupName(description string) string {
	subject, _ := cutScope(description)
	tokens, _ := tokenize(subject)
	tokens = slices.DeleteFunc(tokens, func(t token) bool {
		return articles[t.word] || t.word == "field" || t.word == "checkbox" || t.word == "button"
	})
	if len(tokens) != 1 || !tokens[0].quoted() || strings.Contains(tokens[0].text, " ") {
		return ""
	}
	return tokens[0].text
}

var (
	markupTag   = regexp.MustCompile(`</?[a-z]\w*[\s/>]`)
	sourceWords = wordsOf("response source html")
)

// gherkinFault refuses what was most likely written for glue code, and would say something else here. Read as words, the
// negation of such a step would always pass.
func gherkinFault(s Step) (message, suggestion string) {
	subject, _ := cutScope(s.Target)
	if s.Verb.IsCheck() && sourceWords[strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(subject), "the "), "page ")] ||
		s.Verb == AssertContainsText && selectorStart.MatchString(subject) && markupTag.MatchString(s.Value) {
		return "plainstep checks what a person sees, and not the page's HTML", ""
	}
	tokens, _ := tokenize(subject)
	if len(tokens) == 0 || hasSelector(tokens) {
		return "", ""
	}
	for i, t := range tokens {
		// `"Delete" confirming with OK` does a second thing.
		if i > 0 && i+1 < len(tokens) && tokens[i-1].quoted() && strings.HasSuffix(t.word, "ing") && !kinds[t.word] && !prepositions[t.word] && !joiningWords[t.word] && !kinds.in(tokens[i:]) {
			return fmt.Sprintf("plainstep has no use for the words from %q on", t.text), "Write them as a step of their own."
		}
		if isLink := i+1 < len(tokens) && tokens[i+1].word == "link"; t.quoted() && plainSelector.MatchString(t.text) && !isLink {
			return Quote(t.text) + " may be a selector or a name",
				fmt.Sprintf("For a selector, name nothing but: the %s element. For a link of that name, write: the %[1]s link.", Quote(t.text))
		}
	}
	isPlain := func(t token) bool {
		return kinds[t.word] || kinds[strings.TrimSuffix(t.word, "s")] || t.quoted() || t.capitalised()
	}
	thing := tokens
	if at := slices.IndexFunc(tokens[1:], func(t token) bool { return prepositions[t.word] }); at >= 0 {
		thing = tokens[:at+1]
	}
	absent := s.Verb == AssertHidden || s.Verb == AssertCount && s.Value == "0"
	if absent && !slices.ContainsFunc(thing, isPlain) && !namesElement(tokens) {
		return "plainstep can't tell what must be absent", "Put its text in quotes, or say what kind of element it is."
	}
	if hasLooseName(tokens) {
		return "plainstep can't tell how the names in quotes go together", `Join them as in: the "Edit" link in the row containing "Ana".`
	}
	return "", ""
}

var joiningWords = wordsOf("by labelled labeled named called titled showing saying that which over after before beneath underneath and , 's")

// hasLooseName spots two quoted names with no word between them that relates one to the other.
func hasLooseName(tokens []token) bool {
	related := true
	for _, t := range tokens {
		if t.quoted() && !related {
			return true
		}
		related = !t.quoted() && (related || prepositions[t.word] || joiningWords[t.word])
	}
	return false
}
