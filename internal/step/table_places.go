package step

import "slices"

// textPlaces are the wordings of a text that stands by an element or has a colour. Extra says which.
func textPlaces() []form {
	const shown = "[{text}] {quoted} {shown} "
	const box = "(box|banner|bar|alert|message|notification|toast|panel|label|badge)"
	list := []form{
		{shown + "[just|right|directly] (below|under|beneath|underneath) {target}", withExtra(Below)},
		{shown + "[just|right|directly] above {target}", withExtra(Above)},
		{shown + "(next to|beside|near) {target}", withExtra(NextTo)},
	}
	for _, colour := range []string{"red", "green", "blue", "yellow", "orange"} {
		const in = "(" + shown + "|{sees} [{text}] {quoted}) in "
		list = append(list, form{in + colour + " [text|letters]", withExtra(colour)}, form{in + "(a|an) " + colour + " " + box, withExtra(colour + InBox)})
	}
	return list
}

// The places of a text by an element.
const (
	Below  = "below"
	Above  = "above"
	NextTo = "next to"
)

// InBox follows a colour that the box around a text must have. Without it, the letters may have it instead.
const InBox = " box"

// pageName takes what a page is called: a quoted name, or a few words that do not merely point at one, as "the next" does.
func pageName(r reading, tokens []token, then next) bool {
	if len(tokens) > 0 && tokens[0].quoted() {
		r.Value = tokens[0].text
		return then(r, tokens[1:])
	}
	for n := 1; n <= min(len(tokens), maxBareWords); n++ {
		t := tokens[n-1]
		_, isOrder := position(t.word)
		if t.kind != wordToken || isOrder || slices.ContainsFunc([]wordSet{joiners, describing, pointing, judgements, statingVerbs, quantifiers, pronouns}, func(set wordSet) bool { return set[t.word] }) ||
			n > 1 && prepositions[tokens[n-2].text] || possessive.MatchString(t.word) {
			return false
		}
		r.Value, r.loose = r.source(tokens[:n]), r.loose+1
		if r.Value != "new" && then(r, tokens[n:]) {
			return true
		}
	}
	return false
}

// pointing words say which page is meant without naming it.
var pointing = wordsOf("next previous last current other another right whole entire full per home start front")

const arrives = "[{actor}] (({is}|am [not {not}]) [back] (on|at|(redirected|taken|sent|brought|returned) [back] to)|{does} land~ on)"

// placeChecks are the checks of where the browser is.
func placeChecks() []entry {
	const family = "Checks of the page"
	const named = " [the] {pagename} (page|screen)"
	// A page may go by another name than the test's, so nothing shows that it is not the one.
	affirmed := func(r *reading) bool { return !r.Negated }
	return []entry{{
		verb: AssertPage, family: family,
		forms: []form{
			{named + " ({is} (visible|displayed|shown|open|opened|loaded)|{does} appear~|opens|loads|{modal} (open|load))", affirmed},
			{"(" + arrives + "|{sees})" + named, affirmed},
			{"(" + arrives + "|{sees}) (a|the) page (titled|named|called|with [the] (title|heading)) {quoted}", affirmed},
		},
		sentence: "Assert the {value} page is shown", help: "The page's main heading, or the part of its title that is not the site's name, is this name. It can't be negated.",
		examples: []string{`The "Cart" page appears`, "I should be on the Orders page"},
	}, {
		verb: AssertHome, family: family, forms: forms(arrives + " [the] (home page|homepage|start page|front page)"),
		sentence: "Assert the user <is|is not> on the home page", help: "The page's address is the base URL.", examples: []string{"I should be on the home page"},
	}, {
		verb: AssertURLMatches, family: family, forms: forms("{address} {does} match~ [the (pattern|regexp|regex)] {quoted}"),
		sentence: "Assert the URL <matches|does not match> {pattern}", help: "Its address, or the path in it, matches a regular expression.",
		examples: []string{`The URL should match "^/orders/\d+$"`},
	}, {
		verb: AssertStatus, family: family, forms: forms("[the] (response [http] status [code]|status [code] of the response|http status [code]) {is} {number}", "{sees} [the|a] status code [of] {number}"),
		sentence: "Assert the response status code <is|is not> {number}", help: "The answer to the `Send` just before has this HTTP status; otherwise, the page came with it.",
		examples: []string{"The response status code should be 404"},
	}}
}
