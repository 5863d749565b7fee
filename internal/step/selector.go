package step

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Cucumber's libraries put selectors in quotes, where they look like names. Only the words around one tell it from a
// name such as "#general" or ".NET".

const htmlTags = `(a|article|aside|body|button|dd|div|dl|dt|fieldset|footer|form|h[1-6]|header|iframe|img|input|label|li|main|nav|ol|p|section|select|span|table|tbody|td|textarea|tfoot|th|thead|tr|ul)`

var (
	plainSelector = regexp.MustCompile(`^([#.][a-z_]|\[[a-z-]+[\]=~^$*|]|` + htmlTags + `(#[A-Za-z_]|\[[a-z]|\.[a-z_][\w-]{4}))`)
	anySelector   = regexp.MustCompile(`^([#.][A-Za-z_]|\[[a-z-]+[\]=~^$*|]|\(?\.?//|` + htmlTags + `($|[#.][A-Za-z_]|[:\[][a-z_]| *[>+~,]| +([#.\[]|` + htmlTags + `\b)))`)
	// sureSelector has a shape that no name has. A channel may be "#dev-ops", and a file ".env" or "main.css".
	sureSelector  = regexp.MustCompile(`^(\.[a-z]+[_-][\w-]+($|[ .:\[])|[#.][A-Za-z][\w-]* *(> *| )(` + htmlTags + `)?[#.][a-z]|\[[a-z-]+[~^$*|]?=|\(?\.?//[a-z*]|` + htmlTags + `(#[A-Za-z_]|\[@?[a-z]|\.[a-z]+[_-]))`)
	bareXPath     = regexp.MustCompile(`^[a-z]\w*\[@`)
	plainID       = regexp.MustCompile(`^[A-Za-z_][\w-]*$`)
	xpathStart    = regexp.MustCompile(`^\(?\.?//`)
	elementWords  = wordsOf("element elements")
	selectorWords = wordsOf("selector css xpath")
	selectedKinds = wordsOf("text region section area form table list div menu")
	scopeWords    = wordsOf("within in inside")
)

// withSelectors marks the texts in quotes that can only be selectors in Gherkin: by their shape, or as the id of a control.
func withSelectors(tokens []token) []token {
	for i, t := range tokens {
		if !t.quoted() {
			continue
		}
		beside := tokens[max(i-1, 0):min(i+3, len(tokens))]
		// A button may be called "#general". If it is, looking for that id fails, which only a negation would hide.
		isControl := controlWords.in(beside) && !negations.in(tokens) && t.text != "" && strings.Contains("#.", t.text[:1]) && anySelector.MatchString(t.text)
		tokens[i].selector = t.selector || isControl || sureSelector.MatchString(t.text)
	}
	return tokens
}

// elementWithID is a description that gives nothing but an id.
var elementWithID = sync.OnceValue(func() pattern {
	return compile("[the|a|an] (element|field|input|checkbox|[radio] button) with [the] id")
})

// asSelector returns a description that is only a selector in quotes, in the form css=….
func (r reading) asSelector(tokens []token) (string, bool) {
	at := slices.IndexFunc(tokens, token.quoted)
	if len(tokens) == 1 && strings.HasPrefix(tokens[0].word, "#") {
		at = 0 // An id needs no quotes after "within".
	}
	if at < 0 || len(tokens) > len(strings.Fields(`the element with the css selector "a"`)) {
		return "", false
	}
	if rest, isID := elementWithID().skip(tokens); isID && len(rest) == 1 && plainID.MatchString(rest[0].text) {
		return "css=#" + rest[0].text, true
	}
	for i, t := range tokens {
		// The selector says all that a kind would.
		isKind := tokens[at].selector && (controlWords[t.word] || selectedKinds[t.word])
		if i != at && !isKind && !articles[t.word] && !elementWords[t.word] && !selectorWords[t.word] && (t.word != "with" || !selectorWords.in(tokens)) {
			return "", false
		}
	}
	source, before := tokens[at].text, strings.Fields(strings.ToLower(r.line[:tokens[0].start]))
	marked := tokens[at].selector || elementWords.in(tokens) || selectorWords.in(tokens) || len(before) > 0 && before[len(before)-1] == "within"
	switch {
	case marked && xpathStart.MatchString(source):
		return "xpath=" + source, true
	case marked && bareXPath.MatchString(source):
		return "xpath=//" + source, true
	case tokens[at].selector, marked && anySelector.MatchString(source), (at > 0 || r.Verb == AssertCount && !r.countsTimes()) && plainSelector.MatchString(source):
		return "css=" + source, true
	}
	return "", false
}

// countsTimes tells `"#general" twice` from `2 "#general"`.
func (r reading) countsTimes() bool {
	before := strings.Fields(r.line[:r.target[0].start])
	return len(before) == 0 || !wholeNumber.MatchString(before[len(before)-1])
}

// description returns tokens as they were written, but for a selector in quotes.
func (r reading) description(tokens []token) string {
	if selector, ok := r.asSelector(tokens); ok {
		return selector
	}
	for i := len(tokens) - 2; i > 0; i-- {
		if !scopeWords[tokens[i].word] {
			continue
		}
		if scope, ok := r.asSelector(tokens[i+1:]); ok {
			inner := r.description(tokens[:i])
			// Beside one selector, `a "form"` is another.
			if i == 2 && (tokens[0].word == "a" || tokens[0].word == "an") && tokens[1].quoted() && anySelector.MatchString(tokens[1].text) {
				inner = "css=" + tokens[1].text
			}
			return inner + " within " + scope
		}
	}
	return r.source(tokens)
}

// cutScope parts `"Edit" within css=#cart` into a description and the selector of its container.
func cutScope(description string) (inner, scope string) {
	if !strings.Contains(description, "=") {
		return description, ""
	}
	tokens, _ := tokenize(description)
	for i := len(tokens) - 2; i > 0; i-- {
		if tokens[i].word == "within" && selectorStart.MatchString(tokens[i+1].word) {
			return description[:tokens[i-1].end], description[tokens[i+1].start:]
		}
	}
	return description, ""
}

// scopeFault says why a step can't be kept within a selector, or is "".
func scopeFault(s Step) string {
	inner, scope := cutScope(s.Target)
	_, ontoScope := cutScope(s.Onto)
	switch absence := s.Verb == AssertHidden || s.Verb == AssertCount || s.Verb == AssertClosed; {
	case ontoScope != "":
		return "the place to drop something can't be looked for within a selector"
	case scope != "" && absence && !selectorStart.MatchString(inner):
		return "within a selector, only a text or another selector can be counted or called absent"
	}
	return ""
}
