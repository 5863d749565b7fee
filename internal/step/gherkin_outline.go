package step

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// outlineRule spots one kind of step for glue code by the outline of its description.
type outlineRule struct {
	// verbs are those that the rule is for, or nil for all.
	verbs               []Verb
	outline             *regexp.Regexp
	message, suggestion string
}

func anyOf(outlines ...string) *regexp.Regexp { return regexp.MustCompile(strings.Join(outlines, "|")) }

// In an outline, Q is a text in quotes and N a word with a capital.
var outlineRules = sync.OnceValue(func() []outlineRule {
	const unknown, quoteIt = "only your own code knows which one is meant", "If these words are its name, put them in quotes."
	looks := []Verb{AssertVisible, AssertHidden, AssertCount}
	reads := append([]Verb{AssertContainsText, AssertText, AssertMatches}, looks...)
	return []outlineRule{
		{reads, anyOf(
			`(^|\bin )(the )?(page('s)? |raw |custom )?(response|source|html|json|xml|yaml|style|database)( code| source| body| output| tags)?$`,
		), notHTML, ""},
		{[]Verb{AssertContainsText, AssertText}, anyOf(`\bhtml (field|editor)$`), notHTML, ""},
		{nil, anyOf(
			`(Q|element|field|checkbox|button|link|iframe|image) with (the |an? )?([a-z]+ )?(id|class|href|url|src|path|address|link)\b`,
			`(^|for |of )(id|class) Q|\balt Q|Q of type Q`,
			`Q attribute\b|attribute Q with value`,
			`\b(xpath|css)\b|(from|by|with) selector Q|\bbackground-`,
		), "a name or a place in words can't go together with markup", `Name the element by what it shows, or by one selector, as in: the "a.next" element.`},
		{append([]Verb{Click}, reads...), anyOf(
			`\b(in|from) (\w+ ){1,4}(e-?)?mail( (to|sent|with|body)\b|$)`,
			`^the ((last|sent) )*e-?mail( text| html)?( part)?( body| subject)?$`,
		), "plainstep can't tell an email from what the page calls so", `Write: I open the latest email to "ADDRESS". The message is then the page: I should see "…".`},
		{nil, anyOf(
			`. (i|i'm|i've|we|they|he|she)\b|^it's `,                // the loan I made
			`. (without|until|while|(before|after|by) [a-z]+ing)\b`, // the page without signing in
			`(Q|page|link|button) and [a-z]| and [a-z]+ed$`,         // the link and stay there
			`^to [a-z]|Q [a-z]+s to the `,                           // to renew the loan
		), "this says more than which element is meant", "Write one step on each line, with names in quotes."},
		{nil, anyOf(`\b(random|myself|with the same|\d+ instance)\b`, `(^|\b(for|of|on|in) )(that|their) [a-z]`), unknown, quoteIt},
		{[]Verb{AssertVisible, AssertHidden, Check}, anyOf(`^(my|his|her|our) [^Q]*$`), unknown, quoteIt},
		{looks, anyOf(
			` : [^Q]| as (Q|N|\d|an? |the |[a-z]+ed\b)`, // the shelf: B2
			`\b(equal|set|changes|connects|belongs) to\b|\b(ends|starts) (in|with)\b`,
			`\b(in|at) (the )?(position|index) (Q|\d)|\b((a|de)sc(end(ing)?)?|sorted|ordered|with order)\b`,
			`\bthat (the|an?|it|my|you|there|can)\b`,              // a notice that the loan is due
			`\bwith (no|\d+ [a-z]+)\b`,                            // a shelf with 3 books
			`Q( [a-z]+)* [a-z]{2,}[^e ]ed( to Q| with Q| for |$)`, // the "Atlas" loan renewed
		), "this says something of an element, and only its presence would be checked", "Check its text, its value or its state."},
		{nil, anyOf(`^(all|the following)\b`, `\b(link|button) or (link|button)\b`), oneElement, stepForEach},
		{[]Verb{Navigate}, anyOf(
			`\b(of|for|with|containing|tagged) (Q|the|an?|my|[a-z]+ Q)`, // the form of the "Atlas" book
			`Q ?'s|Q( [a-z]+){2}$|Q (edit|show)$|^(the )?(\S+ ){2,}Q`,   // the "Atlas" book loans
			`^an? [a-z]|. home(page)?$`,
		), noRoutes, "Go to the page's address."},
	}
})

// outlineFault tries the rules on a description.
func outlineFault(verb Verb, tokens []token) (message, suggestion string) {
	// Words that start with a capital are a name, whatever follows: "Back to my orders".
	if len(tokens) == 1 || (tokens[0].capitalised() || tokens[0].text == "I") && !hasQuote(tokens) {
		return "", ""
	}
	// Most descriptions are a name and its kind, which no rule is about.
	if !slices.ContainsFunc(tokens, func(t token) bool { return !t.quoted() && t.word != "the" && !kinds[t.word] }) {
		return "", ""
	}
	words := make([]string, len(tokens))
	for i, t := range tokens {
		if words[i] = t.word; t.quoted() {
			words[i] = "Q"
		} else if t.capitalised() {
			words[i] = "N"
		}
	}
	outline := strings.Join(words, " ")
	for _, rule := range outlineRules() {
		if (rule.verbs == nil || slices.Contains(rule.verbs, verb)) && rule.outline.MatchString(outline) {
			return rule.message, rule.suggestion
		}
	}
	return "", ""
}
