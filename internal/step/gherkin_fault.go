package step

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// The rules here refuse what was most likely written for glue code, and would say something else here. Read as words, the
// negation of such a step would always pass.

const (
	notHTML     = "plainstep checks what a person sees, and not the page's HTML"
	noRoutes    = "plainstep knows no table of routes, and these words are no link's name"
	oneElement  = "a step names one element"
	stepForEach = "Write a step for each."
)

var (
	markupValue   = regexp.MustCompile(`</?[a-z]\w*[\s/>]|\b(href|src|class|id|alt|style)=|^/\S+\.\w{2,4}$`)
	regexpEscape  = regexp.MustCompile(`\\[().?\[\]]`)
	quotedRoute   = regexp.MustCompile(`^["']the .* page["']$`)
	anchor        = regexp.MustCompile(`^\^|[^\\]\$$`)
	markupWord    = regexp.MustCompile(`^[A-Za-z]\w*[_\[]\S+$|^[a-z]+(-[a-z\d]+){2,}$`)
	joiningWords  = wordsOf("by labelled labeled named called titled showing saying that which over after before beneath underneath and , 's")
	sourceWords   = wordsOf("response source html json")
	recordActions = wordsOf("edit view show open delete remove")
	markupKinds   = wordsOf("element form div block region")
	sides         = wordsOf("left right")
)

// gherkinFault says why a step that was understood is refused in Gherkin, and what to do about it.
func gherkinFault(s Step) (message, suggestion string) {
	subject, _ := cutScope(s.Target)
	if message, suggestion = stockStepFault(s, subject); message != "" {
		return message, suggestion
	}
	tokens, _ := tokenize(subject)
	if len(tokens) == 0 || hasSelector(tokens) {
		return "", ""
	}
	if s.Verb == Navigate && (!hasQuote(tokens) && strings.Contains(subject, "/") || strings.Contains(subject, PathMark)) {
		return "this may be one link, an address or a way through a menu", `Put a link's name in quotes, or write a way as in: Go to Shop > Orders.`
	}
	if message, suggestion = quoteFault(tokens); message != "" {
		return message, suggestion
	}
	if message, suggestion = outlineFault(s.Verb, tokens); message != "" {
		return message, suggestion
	}
	// In `click Edit "Ana"`, the name in quotes is a record's.
	if hasLooseName(tokens) || s.Verb == Click && len(tokens) > 1 && tokens[1].quoted() && recordActions[tokens[0].word] {
		return "plainstep can't tell how the names in quotes go together", `Join them as in: the "Edit" link in the row containing "Ana".`
	}
	return presenceFault(s, subject, tokens)
}

// stockStepFault spots a step whose library gives its value or its end another meaning.
func stockStepFault(s Step, subject string) (message, suggestion string) {
	switch {
	case s.Verb.IsCheck() && strings.EqualFold(subject, "the response"):
		return notHTML, `For the answer to a request that a step has sent, name a path in it: "name" in the response should contain "Ana".`
	case s.Verb.IsCheck() && sourceWords[strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(subject), "the "), "page ")],
		s.Verb == AssertContainsText && selectorStart.MatchString(subject) && markupValue.MatchString(s.Value):
		return notHTML, ""
	case (s.Verb == AssertPageText || s.Verb == AssertContainsText) && regexpEscape.MatchString(s.Value):
		return "this text has the escapes of a regular expression", `Leave them out, or write: I should see text matching "…".`
	case s.Verb == AssertMatches && s.Negated && s.Target == "css=body" && anchor.MatchString(s.Value):
		return "^ and $ stand for the ends of all the page's text, so this would nearly always pass", "Leave them out, or name the element."
	case s.Verb == Navigate && quotedRoute.MatchString(subject):
		return noRoutes, "Go to the page's address."
	case s.Verb == Drag && sides[strings.TrimPrefix(s.Onto, "the ")]:
		return "a drag ends on an element, and not in a direction", ""
	}
	return "", ""
}

// presenceFault spots a check of presence whose subject is nothing that a page shows.
func presenceFault(s Step, subject string, tokens []token) (message, suggestion string) {
	const nameIt = "Put its text in quotes, or say what kind of element it is."
	absent := s.Verb == AssertHidden || s.Verb == AssertCount && s.Value == "0"
	things := beforePlace(tokens)
	noun := things[len(things)-1].text
	hasKind := func() bool { return namesKind(Describe(subject, nil).Head()) }
	switch {
	case absent && len(tokens) <= 3 && (controlWords.in(tokens) || markupKinds.in(tokens)) && slices.ContainsFunc(tokens, isMarkupWord):
		return "an id or a name attribute shows nowhere, so it would always be absent", `Use the control's label, or a selector, as in: the "#user_name" element.`
	case absent && !namesThing(tokens) && !namesElement(tokens) && !hasKind():
		return "plainstep can't tell what must be absent", nameIt
	case s.Verb == AssertVisible && len(things) > 3 && !hasQuote(tokens) && isPlural(noun) && !kinds[strings.TrimSuffix(noun, "s")] && !hasKind():
		return "plainstep can't tell what must be there", nameIt
	}
	return "", ""
}

// quoteFault spots a text in quotes that is no name, or that is followed by a second deed.
func quoteFault(tokens []token) (message, suggestion string) {
	for i, t := range tokens {
		if !t.quoted() {
			continue
		}
		var before, after string
		if i > 0 {
			before = tokens[i-1].word
		}
		rest := tokens[i+1:]
		if len(rest) > 0 {
			after = rest[0].word
		}
		switch {
		// `"Delete" holding Shift` does a second thing.
		case len(rest) > 1 && strings.HasSuffix(after, "ing") && !prepositions[after] && !joiningWords[after] && !kinds.in(rest):
			return fmt.Sprintf("plainstep has no use for the words from %q on", rest[0].text), "Write them as a step of their own."
		case after != "link" && looksLikeSelector(t.text), (elementWords[after] || elementWords[before]) && anySelector.MatchString(t.text):
			return Quote(t.text) + " may be a selector or a name",
				fmt.Sprintf("For a selector, name nothing but: the %s element. For a link of that name, write: the %[1]s link.", Quote(t.text))
		case len(rest) > 0 && rest[0].start == t.end && !joiners[after] && !possessive.MatchString(after):
			return "plainstep can't tell where this name ends", `Write \" for a quote inside it.`
		case i == 0 && len(rest) > 0 && wholeNumber.MatchString(t.text) && t.text[0] != '$' && !rest[0].capitalised() && !kinds[after] && !prepositions[after]:
			return Quote(t.text) + " may be a number of things or a name", "Write a number without quotes, or say what kind of element has this name."
		case t.text == "":
			return "an empty text names nothing", ""
		case before == "to" && fullAddress.MatchString(t.text):
			return "a link is named by its text, and not by its address", ""
		case isPlural(before) && !prepositions[before] && !statingVerbs[before] && strings.Contains(t.text, ","):
			return oneElement, stepForEach
		}
	}
	return "", ""
}

func looksLikeSelector(text string) bool {
	return plainSelector.MatchString(text) || sureSelector.MatchString(text) || strings.HasPrefix(text, "#") && markupWord.MatchString(text[1:])
}

func isMarkupWord(t token) bool { return t.quoted() && markupWord.MatchString(t.text) }

// namesThing says whether a description has a name or a kind, before any word that places it.
func namesThing(tokens []token) bool {
	return slices.ContainsFunc(beforePlace(tokens), func(t token) bool {
		return kinds[t.word] || kinds[strings.TrimSuffix(t.word, "s")] || t.quoted() || t.capitalised()
	})
}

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
