package match

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// phrase is one way to understand a part of a description.
type phrase struct {
	// order counts from 1, or from -1 for the last. It is 0 when none is given.
	order int
	name  *wanted
	kind  kind
	// noun is the word that gave the kind.
	noun []word
	// about holds unquoted words beside a quoted name, which the surroundings should bear out.
	about []word
	holds *wanted
	// state is a word such as "open" or "selected", and side one such as "left" or "top".
	state, side string
	// bare says that a kind's word stands alone with no article, so that it is more likely a name, as in "Click Messages".
	bare bool
	// definite says that it began with an article, as a description does and a name does not.
	definite bool
	weight   float64
}

var (
	orderWords = map[string]int{
		"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5, "sixth": 6, "seventh": 7, "eighth": 8, "ninth": 9, "tenth": 10,
		"eleventh": 11, "twelfth": 12, "last": -1, "final": -1, "topmost": 1, "bottommost": -1, "leftmost": 1, "rightmost": -1,
		"penultimate": -2, "second last": -2, "second to last": -2, "next to last": -2, "third last": -3, "third to last": -3, "very first": 1, "very last": -1,
	}
	numberedOrder = regexp.MustCompile(`^(\d+)(?:st|nd|rd|th)$`)
	stateWords    = []string{"open", "opened", "expanded", "selected", "active", "current", "checked", "ticked", "unchecked", "unticked", "disabled", "enabled", "empty", "visible", "main", "completed"}
	sideWords     = []string{"left", "right", "top", "bottom", "upper", "lower", "left-hand", "right-hand", "top-right", "top-left", "bottom-right", "bottom-left"}
	articles      = []string{"the", "a", "an", "any", "this", "that", "its"}
)

// phrases returns the ways to understand a part: a word such as "first" or "menu" may be a keyword, or belong to the name.
func (p part) phrases() []phrase {
	base := phrase{weight: 1}
	if p.holds != nil {
		base.holds = wantedOf(withoutArticle(p.holds))
		// In `with the subject "Hello"`, only the quoted words are on the page.
		if last := len(p.holds) - 1; p.holds[last].quoted && !slices.ContainsFunc(p.holds[:last], func(t token) bool { return t.quoted || t.keyword() == "no" || links[t.keyword()] != 0 }) {
			base.holds = wantedOf(p.holds[last:])
		}
	}
	tokens := withoutArticle(p.tokens)
	definite := len(tokens) < len(p.tokens)
	var all []phrase
	if definite && p.name == nil && p.purpose == nil && !slices.ContainsFunc(tokens, isQuoted) {
		// The article may be the name's own, as in "The Hobbit".
		whole := base
		whole.name = wantedOf(p.tokens)
		whole.name.exactly = true
		all = append(all, whole)
	}
	all = append(all, p.withModifiers(base, tokens, definite)...)
	if picture := withoutArticle(p.holds); len(picture) > 0 && slices.ContainsFunc(kindsOf(tokens), kind.isPressed) {
		// "The button with the trash icon" is "the trash icon".
		if vocab().looks[keyOf(textOf(picture))] != nil || slices.Contains(kindsOf(picture[len(picture)-1:]), "icon") {
			all = append(all, part{tokens: slices.Concat([]token{{text: "the"}}, picture)}.phrases()...)
		}
	}
	if order, rest := cutOrder(tokens); order != 0 {
		base.order = order
		for _, ordered := range p.withModifiers(base, rest, true) {
			if definite || ordered.kind != "" || (ordered.name != nil && ordered.name.quoted) {
				all = append(all, ordered)
			}
		}
	}
	return all
}

func (p part) withModifiers(base phrase, tokens []token, definite bool) []phrase {
	all := p.withKinds(base, tokens, definite)
	if len(tokens) < 2 || !definite {
		return all
	}
	base.weight *= lessSuited
	switch first := tokens[0].keyword(); {
	case slices.Contains(stateWords, first) && base.state == "":
		base.state = first
	case slices.Contains(sideWords, first):
		base.side += " " + first
	case first != "" && newWord(first).is("colour"):
		// Colours and sizes are not recorded, so such a word is passed over only before a picture or a plainly marked name.
		if tokens[0].text != first || tokens[1].text == tokens[1].keyword() && vocab().looks[keyOf(tokens[1].text)] == nil {
			return all
		}
		base.about = []word{newWord(first)}
	default:
		return all
	}
	return append(all, p.withModifiers(base, tokens[1:], definite)...)
}

const longestKind = 3

func (p part) withKinds(base phrase, tokens []token, definite bool) []phrase {
	var all []phrase
	add := func(name []token, k kind, noun []token) {
		next := base
		next.kind, next.noun, next.definite = k, splitWords(textOf(noun)), definite
		if k != "" {
			next.weight *= perKindWord
		}
		if next.bare = k != "" && len(name) == 0 && !definite && p.holds == nil && p.name == nil; next.bare {
			next.weight *= hardlySuits
		}
		if !p.nameInto(&next, name) {
			return
		}
		if definite || next.name == nil || !next.name.commands() || !k.isUnit() && (!k.isObject() || p.link != 0 || len(name) > 1) {
			all = append(all, next)
		}
	}
	add(tokens, "", nil)
	for length := 1; length <= min(longestKind, len(tokens)); length++ {
		rest, noun := tokens[:len(tokens)-length], tokens[len(tokens)-length:]
		for _, k := range kindsOf(noun) {
			// With no article, "Form elements" and "New Settings" are names.
			if last := noun[length-1]; !definite && !k.isPlain() && len(rest) > 0 && !slices.ContainsFunc(rest, isQuoted) &&
				(last.text != last.keyword() || k == "thing" && Singular(last.text) == "element") {
				continue
			}
			add(rest, k, noun)
			// Two words may say the kind together, as in "the user menu button".
			if last := len(rest) - 1; last > 0 && k.isPressed() && slices.ContainsFunc(kindsOf(rest[last:]), kind.isPressed) {
				add(rest[:last], k, tokens[last:])
			}
		}
		if noun, rest = tokens[:length], tokens[length:]; len(rest) > 0 {
			for _, k := range kindsOf(noun) {
				if number, err := strconv.Atoi(strings.TrimPrefix(textOf(rest), "#")); err == nil && number > 0 && !rest[0].quoted && (k == "row" || k == "column") {
					all = append(all, phrase{order: number, kind: k, holds: base.holds, weight: base.weight * hardlySuits})
				} else if rest[0].quoted || k.mayLead() && (definite || noun[0].text == noun[0].keyword() || k == "pagination") {
					add(rest, k, noun)
				}
			}
		}
	}
	// Any noun may name the items of a list, as in "the last todo".
	if last := len(tokens) - 1; last >= 0 && !tokens[last].quoted && !tokens[last].literal && hasLetters(tokens[last].text) && kindsOf(tokens[last:]) == nil &&
		(definite || last > 0 || p.holds != nil || strings.HasSuffix(tokens[last].keyword(), "s")) && !slices.Contains(stateWords, tokens[last].keyword()) {
		add(tokens[:last], "instance", tokens[last:])
	}
	return all
}

// nameInto sets the phrase's name from what is left of its words, and reports whether they make sense.
func (p part) nameInto(ph *phrase, tokens []token) bool {
	if p.name != nil || p.purpose != nil {
		if ph.kind == "" && (p.name == nil || len(tokens) > 1) && vocab().looks[keyOf(textOf(tokens))] == nil {
			return false
		}
		if ph.kind == "instance" && p.name == nil {
			return false
		}
		ph.about = splitWords(textOf(tokens))
		ph.name = wantedOf(slices.Concat(p.name, p.purpose))
		return true
	}
	at := slices.IndexFunc(tokens, isQuoted)
	switch {
	case at >= 0 && !slices.ContainsFunc(tokens[at+1:], isQuoted):
		ph.name = wantedOf(tokens[at : at+1])
		ph.about = append(splitWords(textOf(slices.Concat(tokens[:at], tokens[at+1:]))), ph.about...)
		if slices.ContainsFunc(ph.about, func(w word) bool { return links[w.text] != 0 || orderWords[w.text] != 0 || w.is("negation") }) {
			return false
		}
	case len(tokens) > 0:
		ph.name = wantedOf(tokens)
	}
	return ph.name != nil || ph.kind != ""
}

// asksForPicture reports whether the phrase may mean a control by the icon beside its text, as "the heart button" does.
func (ph phrase) asksForPicture() bool {
	return ph.kind.isPicture() || (ph.kind == "button" || ph.kind == "" && ph.definite) && !ph.name.commands()
}

func kindsOf(noun []token) []kind {
	if slices.ContainsFunc(noun, func(t token) bool { return t.quoted || t.literal }) {
		return nil
	}
	return vocab().kinds[keyOf(textOf(noun))]
}

func cutOrder(tokens []token) (int, []token) {
	if len(tokens) > 1 && vocab().classes["unordered"][keyOf(keywords(tokens[:2]))] {
		return 0, nil
	}
	for length := min(3, len(tokens)-1); length > 0; length-- {
		words := strings.ReplaceAll(keywords(tokens[:length]), "-", " ")
		if order, ok := orderWords[words]; ok {
			return order, tokens[length:]
		}
		if digits := numberedOrder.FindStringSubmatch(words); digits != nil {
			order, _ := strconv.Atoi(digits[1]) // A number too large to read is an order that nothing has.
			return order, tokens[length:]
		}
	}
	return 0, nil
}

func withoutArticle(tokens []token) []token {
	if len(tokens) > 1 && slices.Contains(articles, tokens[0].keyword()) {
		return tokens[1:]
	}
	return tokens
}

func isQuoted(t token) bool { return t.quoted }
