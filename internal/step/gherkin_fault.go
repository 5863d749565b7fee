package step

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// The rules here refuse what was most likely written for glue code, and would say something else here. Read as words, the
// negation of such a step would always pass.

// glueRule spots one kind of such a step by the outline of its description.
type glueRule struct {
	applies             func(Verb) bool
	outline             *regexp.Regexp
	message, suggestion string
}

func anyVerb(Verb) bool { return true }

func among(verbs ...Verb) func(Verb) bool {
	return func(v Verb) bool { return slices.Contains(verbs, v) }
}

const notHTML = "plainstep checks what a person sees, and not the page's HTML"

var (
	onlyLooks = among(AssertVisible, AssertHidden, AssertCount)
	glueRules = []glueRule{
		{Verb.IsCheck, regexp.MustCompile(`(^(the )?|\bin (the )?)(page('s)? |raw |custom )?(response|source|html|json|xml|yaml|style|database)( code| source| body| output| tags)?$`), notHTML, ""},
		{among(AssertContainsText, AssertText), regexp.MustCompile(`\bhtml (field|editor)$`), notHTML, ""},
		{anyVerb, regexp.MustCompile(`Q attribute\b|(from|by|with) selector Q|\balt Q|\b(xpath|css)\b|Q of type Q|(Q|element|field|checkbox|button|link|iframe|image) with (the |an? )?([a-z]+ )?(id|class|href|url|src|path|address|link)\b|\bbackground-|(^|for |of )(id|class) Q|attribute Q with value`),
			"a name or a place in words can't go together with markup", `Name the element by what it shows, or by one selector, as in: the "a.next" element.`},
		{among(Click, AssertContainsText, AssertVisible, AssertHidden), regexp.MustCompile(`\b(in|from) (\w+ ){1,4}(e-?)?mail( (to|sent|with|body)\b|$)|^the ((last|sent) )*e-?mail( text| html)?( part)?( body| subject)?$`),
			"plainstep looks at the page, and reads no mail", ""},
		{anyVerb, regexp.MustCompile(`. (i|i'm|i've|we|they|he|she|without|until|while|(before|after|by) [a-z]+ing)\b|(Q|page|link|button) and [a-z]| and [a-z]+ed$|Q [a-z]+s to the |^(to|it's) [a-z]`),
			"this says more than which element is meant", "Write one step on each line, with names in quotes."},
		{anyVerb, regexp.MustCompile(`\b(random|myself)\b|(^|\b(for|of|on|in) )(that|their) [a-z]|\bwith the same\b`), "only your own code knows which one is meant", ""},
		{among(AssertVisible, AssertHidden, Check), regexp.MustCompile(`^(my|his|her|our) [^Q]*$`), "only your own code knows which one is meant", ""},
		{onlyLooks, regexp.MustCompile(` : [^Q]|\b(in|at) (the )?(position|index|order)\b|\bas\b|\b(equal|set|changes|connects|belongs) to\b|\b(ends|starts) (in|with)\b|\b((a|de)sc(end(ing)?)?|sorted|ordered|with order)\b|\bthat (the|an?|it|my|you|there|can)\b|\bwith no\b|Q( [a-z]+)* [a-z]{2,}[^e ]ed( to Q| with Q| for |$)`),
			"this says something of an element, and only its presence would be checked", "Check its text, its value or its state."},
		{anyVerb, regexp.MustCompile(`^(all|the following)\b|\b(link|button) or (link|button)\b`), "a step names one element", "Write a step for each."},
		{among(Navigate), regexp.MustCompile(`\b(of|for|with|containing|tagged) (Q|the|an?|my|[a-z]+ Q)|^an? [a-z]|. home(page)?$|Q ?'s|Q( [a-z]+){2}$|Q (edit|show)$|^(?:the )?(\S+ ){2,}Q`),
			"plainstep knows no table of routes, and no link has this name", "Go to the page's address."},
	}
	markupValue   = regexp.MustCompile(`</?[a-z]\w*[\s/>]|\b(href|src|class|id|alt|style)=|^/\S+\.\w{2,4}$`)
	regexpEscape  = regexp.MustCompile(`\\[().?\[\]]`)
	anchor        = regexp.MustCompile(`^\^|[^\\]\$$`)
	markupWord    = regexp.MustCompile(`^[A-Za-z]\w*[_\[]\S+$|^[a-z]+(-[a-z\d]+){2,}$`)
	joiningWords  = wordsOf("by labelled labeled named called titled showing saying that which over after before beneath underneath and , 's")
	sourceWords   = wordsOf("response source html json")
	recordActions = wordsOf("edit view show open delete remove")
	markupKinds   = wordsOf("element form div block region")
	sides         = wordsOf("left right")
)

// outlineOf writes a description for the rules: Q is a text in quotes, and N a word with a capital.
func outlineOf(tokens []token) string {
	words := make([]string, len(tokens))
	for i, t := range tokens {
		switch {
		case t.quoted():
			words[i] = "Q"
		case t.capitalised():
			words[i] = "N"
		default:
			words[i] = t.word
		}
	}
	return strings.Join(words, " ")
}

// gherkinFault says why a step that was understood is refused in Gherkin, and what to do about it.
func gherkinFault(s Step) (message, suggestion string) {
	subject, _ := cutScope(s.Target)
	if s.Verb.IsCheck() && sourceWords[strings.ToLower(subject)] || s.Verb == AssertContainsText && selectorStart.MatchString(subject) && markupValue.MatchString(s.Value) {
		return notHTML, ""
	}
	if (s.Verb == AssertPageText || s.Verb == AssertContainsText) && regexpEscape.MatchString(s.Value) {
		return "this text has the escapes of a regular expression", `Leave them out, or write: I should see text matching "…".`
	}
	if s.Verb == AssertMatches && s.Negated && s.Target == "css=body" && anchor.MatchString(s.Value) {
		return "^ and $ stand for the ends of all the page's text, so this would nearly always pass", "Leave them out, or name the element."
	}
	if s.Verb == Drag && sides[strings.TrimPrefix(s.Onto, "the ")] {
		return "a drag ends on an element, and not in a direction", ""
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
	// Words that start with a capital are a name, whatever follows: "Back to my orders".
	if len(tokens) > 1 && (!tokens[0].capitalised() && tokens[0].text != "I" || hasQuote(tokens)) {
		outline := outlineOf(tokens)
		for _, rule := range glueRules {
			if rule.applies(s.Verb) && rule.outline.MatchString(outline) {
				return rule.message, rule.suggestion
			}
		}
	}
	if s.Verb == AssertHidden || s.Verb == AssertCount && s.Value == "0" {
		if len(tokens) <= 3 && (controlWords.in(tokens) || markupKinds.in(tokens)) && slices.ContainsFunc(tokens, isMarkupWord) {
			return "an id or a name attribute shows nowhere, so it would always be absent", `Use the control's label, or a selector, as in: the "#user_name" element.`
		}
		if !namesThing(tokens) && !namesElement(tokens) && !namesKind(Describe(subject, nil).Head()) {
			return "plainstep can't tell what must be absent", "Put its text in quotes, or say what kind of element it is."
		}
	}
	if things := beforePlace(tokens); s.Verb == AssertVisible && len(things) > 3 && isPlural(things[len(things)-1].text) && !hasQuote(tokens) &&
		!kinds[strings.TrimSuffix(things[len(things)-1].word, "s")] && !namesKind(Describe(subject, nil).Head()) {
		return "plainstep can't tell which things must be there", "Put a text in quotes, or say what kind of element it is."
	}
	// In `click Edit "Ana"`, the name in quotes is a record's.
	if hasLooseName(tokens) || s.Verb == Click && len(tokens) > 1 && tokens[1].quoted() && recordActions[tokens[0].word] {
		return "plainstep can't tell how the names in quotes go together", `Join them as in: the "Edit" link in the row containing "Ana".`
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
		// `"Delete" confirming with OK` does a second thing.
		case len(rest) > 1 && strings.HasSuffix(after, "ing") && !prepositions[after] && !joiningWords[after] && !kinds.in(rest):
			return fmt.Sprintf("plainstep has no use for the words from %q on", rest[0].text), "Write them as a step of their own."
		case after != "link" && (plainSelector.MatchString(t.text) || strings.HasPrefix(t.text, "#") && markupWord.MatchString(t.text[1:]) || sureSelector.MatchString(t.text)), (elementWords[after] || elementWords[before]) && anySelector.MatchString(t.text):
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
			return "a step names one element", "Write a step for each."
		}
	}
	return "", ""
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
