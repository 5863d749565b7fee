package step

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The rules here find a second sentence that was not understood, which must not pass for the end of a name.

var (
	abbreviations = wordsOf("mr mrs ms dr prof st mt jr sr no nr inc ltd co corp vs etc e.g i.e approx dept est min max misc qty ref tel ext vol " +
		"jan feb mar apr jun jul aug sep sept oct nov dec")
	// handVerbs hardly stand in a name with a small letter, as "add" and "close" do.
	handVerbs = wordsOf("click clicks tap taps type enter enters fill fills press presses select selects choose chooses pick picks tick ticks untick uncheck " +
		"hover hovers scroll scrolls drag drags wait waits navigate navigates")
	routeWords = wordsOf("for of with")
)

// endsSentence says whether the token at i is a full stop between two sentences.
func endsSentence(tokens []token, i int) bool {
	if tokens[i].word != "." || i == 0 || i == len(tokens)-1 {
		return false
	}
	before, after := tokens[i-1], tokens[i+1]
	if handVerbs[after.word] || before.quoted() {
		return true
	}
	first, _ := utf8.DecodeRuneInString(after.text)
	// "J. Smith", "U.S. Dollar" and "2. Shipping" are names.
	shortened := abbreviations[before.word] || len(before.word) <= 2 && before.text != "OK" && !prepositions[before.word] || strings.Contains(before.word, ".") && len(before.word) <= 5
	return !shortened && (unicode.IsUpper(first) || after.quoted() || articles[after.word] || kinds[before.word])
}

// runsOn says whether a description goes on into another sentence or another step.
func runsOn(tokens []token) bool {
	if hasSelector(tokens) {
		return false
	}
	for i := 1; i < len(tokens)-1; i++ {
		before, t, rest := tokens[i-1], tokens[i], tokens[i+1:]
		commands := handVerbs[t.word] && (articles.in(rest) || hasQuote(rest)) || (t.word == "go" || t.word == "navigate") && rest[0].word == "to"
		switch {
		case endsSentence(tokens, i):
			return true
		case commands && (joiners[before.word] && !t.capitalised() || before.quoted() && t.capitalised() || strings.HasSuffix(before.word, "!") || strings.HasSuffix(before.word, "?")):
			return true
		// `the publisher and post "Hello"` has a verb that is in no list.
		case t.word == "and" && len(rest) > 1 && !rest[0].capitalised() && !rest[0].quoted() && !pairing.in(tokens[:i]) && (rest[1].quoted() || articles[rest[1].word]) && !prepositions[rest[0].word] &&
			(articles[tokens[0].word] || hasQuote(tokens)):
			return true
		}
	}
	return false
}

// isNoElement spots a target that is the browser, a page, an address or a purpose, and no element of the page.
func isNoElement(r reading) bool {
	words := r.target
	if articles[words[0].word] && len(words) > 1 {
		words = words[1:]
	}
	text := strings.ToLower(r.source(words))
	switch r.Verb {
	case AssertVisible, AssertHidden:
		// That a link leads to the next page does not show that page.
		return r.source(words) == "next page" || r.source(words) == "previous page"
	case Open, Close, Navigate:
		if r.Verb == Navigate && namesRoute(words) {
			return true
		}
		browser := slices.Contains([]string{"browser", "web browser", "browser window", "new tab", "new window", "new browser tab", "new browser window"}, text)
		return browser && !words[0].capitalised() || r.Verb != Close && !kinds.in(words) && slices.ContainsFunc(words, isFullAddress)
	case Click:
		return r.target[0].text == "to" && articles.in(r.target)
	}
	return false
}

// namesRoute spots a page that is named by what it is about, and not by a link: "the edit page for Ana".
func namesRoute(words []token) bool {
	at := slices.IndexFunc(words, func(t token) bool { return t.text == "page" })
	return at >= 0 && at+1 < len(words) && routeWords[words[at+1].word]
}

func isFullAddress(t token) bool {
	return strings.HasPrefix(t.text, "http://") || strings.HasPrefix(t.text, "https://")
}
