package target

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/plainstep/plainstep/internal/lexicon"
)

// Phrase is one way to understand a part of a description.
type Phrase struct {
	// Order counts from 1, or from -1 for the last. It is 0 when none is given.
	Order int
	Name  *Name
	Kind  Kind
	// Noun is the words that gave the kind.
	Noun []lexicon.Word
	// About holds unquoted words beside a quoted name, which the element or its surroundings must bear out.
	About []lexicon.Word
	// AboutIsNoun says that About is the one word for what the thing is, as "user" is in `the "Ana" user` and `user "Ana"`.
	AboutIsNoun bool
	Holds       *Name
	// State is a word such as "open" or "selected", and Side one such as "left" or "top".
	State, Side string
	// Modifiers counts the words that were taken for a state, a side or a colour.
	Modifiers int
	// Bare says that a kind's word stands alone with no article, so that it is more likely a name, as in "Click Messages".
	Bare bool
	// Numbered says that the order was written after the kind, as in "row 3", where it may as well be a name.
	Numbered bool
	// Definite says that it began with an article, as a description does and a name does not.
	Definite bool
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

func (p stretch) phrases() []Phrase {
	var base Phrase
	if p.holds != nil {
		base.Holds = nameOf(withoutArticle(p.holds))
		// In `with the subject "Hello"`, only the quoted words are on the page.
		if last := len(p.holds) - 1; p.holds[last].quoted && !slices.ContainsFunc(p.holds[:last], func(t token) bool { return t.quoted || t.keyword() == "no" || links[t.keyword()] != 0 }) {
			base.Holds = nameOf(p.holds[last:])
		}
	}
	tokens := withoutArticle(p.tokens)
	definite := len(tokens) < len(p.tokens)
	var all []Phrase
	if definite && p.name == nil && p.purpose == nil && !slices.ContainsFunc(tokens, isQuoted) {
		// The article may be the name's own, as in "The Hobbit".
		whole := base
		whole.Name = nameOf(p.tokens)
		whole.Name.Exactly = true
		all = append(all, whole)
	}
	all = append(all, p.withModifiers(base, tokens, definite)...)
	if picture := withoutArticle(p.holds); len(picture) > 0 && slices.ContainsFunc(kindsOf(tokens), Kind.IsPressed) {
		// "The button with the trash icon" is "the trash icon".
		if lexicon.English().Looks[lexicon.Key(textOf(picture))] != nil || slices.Contains(kindsOf(picture[len(picture)-1:]), "icon") {
			all = append(all, stretch{tokens: slices.Concat([]token{{text: "the"}}, picture)}.phrases()...)
		}
	}
	if p.mayBeName && p.name == nil && slices.ContainsFunc(kindsOf(tokens), Kind.takesValue) {
		all = append(all, stretch{link: p.link, tokens: p.tokens, name: withoutArticle(p.holds)}.phrases()...)
	}
	if order, rest := cutOrder(tokens); order != 0 {
		base.Order = order
		for _, ordered := range p.withModifiers(base, rest, true) {
			if definite || ordered.Kind != "" || (ordered.Name != nil && ordered.Name.Quoted) {
				all = append(all, ordered)
			}
		}
	}
	return all
}

func (p stretch) withModifiers(base Phrase, tokens []token, definite bool) []Phrase {
	all := p.withKinds(base, tokens, definite)
	if len(tokens) < 2 {
		return all
	}
	// "Checked boxes" needs no article to be a description.
	if last := tokens[len(tokens)-1:]; !definite && (kindsOf(last) == nil || lexicon.Singular(last[0].text) == last[0].text || tokens[0].text != tokens[0].keyword()) {
		return all
	}
	base.Modifiers++
	switch first := tokens[0].keyword(); {
	// With a capital, "the Active column" is a name.
	case slices.Contains(stateWords, first) && base.State == "" && tokens[0].text == first:
		base.State = first
	case slices.Contains(sideWords, first):
		base.Side += " " + first
	case first != "" && lexicon.NewWord(first).Is("colour"):
		// Colours and sizes are not recorded, so such a word is passed over only before a picture, a plainly marked name,
		// or a box of which a page has few.
		isBox := slices.ContainsFunc(kindsOf(tokens[1:]), func(k Kind) bool { return k == "textarea" || k == "message" && p.link != 0 })
		if tokens[0].text != first || !isBox && tokens[1].text == tokens[1].keyword() && lexicon.English().Looks[lexicon.Key(tokens[1].text)] == nil {
			return all
		}
		base.About = []lexicon.Word{lexicon.NewWord(first)}
	default:
		return all
	}
	return append(all, p.withModifiers(base, tokens[1:], true)...)
}

const longestKind = 3

func (p stretch) withKinds(base Phrase, tokens []token, definite bool) []Phrase {
	var all []Phrase
	add := func(name []token, k Kind, noun []token) {
		next := base
		next.Kind, next.Noun, next.Definite = k, lexicon.Split(textOf(noun)), definite
		next.Bare = k != "" && len(name) == 0 && !definite && p.holds == nil && p.name == nil
		if !p.nameInto(&next, name) {
			return
		}
		if definite || next.Name == nil || !next.Name.Commands() || !k.IsUnit() && (!k.isObject() || p.link != 0 || len(name) > 1) {
			all = append(all, next)
		}
	}
	add(tokens, "", nil)
	for length := 1; length <= min(longestKind, len(tokens)); length++ {
		rest, noun := tokens[:len(tokens)-length], tokens[len(tokens)-length:]
		for _, k := range kindsOf(noun) {
			// With no article, "Form elements" and "New Settings" are names.
			if last := noun[length-1]; !definite && !k.IsPlain() && len(rest) > 0 && !slices.ContainsFunc(rest, isQuoted) &&
				(last.text != last.keyword() || k == "thing" && lexicon.Singular(last.text) == "element") {
				continue
			}
			add(rest, k, noun)
			// Two words may say the kind together, as in "the user menu button".
			if last := len(rest) - 1; last > 0 && k.IsPressed() && slices.ContainsFunc(kindsOf(rest[last:]), Kind.IsPressed) {
				add(rest[:last], k, tokens[last:])
			}
		}
		if noun, rest = tokens[:length], tokens[length:]; len(rest) > 0 {
			for _, k := range kindsOf(noun) {
				if number, err := strconv.Atoi(strings.TrimPrefix(textOf(rest), "#")); err == nil && number > 0 && !rest[0].quoted && (k == "row" || k == "column") {
					all = append(all, Phrase{Order: number, Kind: k, Noun: lexicon.Split(textOf(noun)), Holds: base.Holds, Modifiers: base.Modifiers, Numbered: true})
				} else if rest[0].quoted || k.mayLead() && (definite || noun[0].text == noun[0].keyword() || k == "pagination") {
					add(rest, k, noun)
				}
			}
		}
	}
	// Any noun may name the items of a list, as in "the last todo".
	if last := len(tokens) - 1; last >= 0 && !tokens[last].quoted && !tokens[last].literal && lexicon.HasLetters(tokens[last].text) && kindsOf(tokens[last:]) == nil &&
		(definite || last > 0 || p.holds != nil || strings.HasSuffix(tokens[last].keyword(), "s")) && !slices.Contains(stateWords, tokens[last].keyword()) {
		add(tokens[:last], "instance", tokens[last:])
	}
	return all
}

// nameInto sets the phrase's name from what is left of its words, and reports whether they make sense.
func (p stretch) nameInto(ph *Phrase, tokens []token) bool {
	if p.name != nil || p.purpose != nil {
		if ph.Kind == "" && (p.name == nil || len(tokens) > 1) && lexicon.English().Looks[lexicon.Key(textOf(tokens))] == nil {
			return false
		}
		if ph.Kind == "instance" && p.name == nil {
			return false
		}
		ph.About = lexicon.Split(textOf(tokens))
		ph.Name = nameOf(slices.Concat(p.name, p.purpose))
		return true
	}
	at := slices.IndexFunc(tokens, isQuoted)
	switch {
	case at >= 0 && !slices.ContainsFunc(tokens[at+1:], isQuoted):
		ph.Name = nameOf(tokens[at : at+1])
		ph.About = append(lexicon.Split(textOf(slices.Concat(tokens[:at], tokens[at+1:]))), ph.About...)
		ph.AboutIsNoun = len(ph.About) == 1 && (at == 0 && ph.Definite || at > 0 && ph.Kind == "" && !ph.About[0].Is("look"))
		if slices.ContainsFunc(ph.About, func(w lexicon.Word) bool { return links[w.Text] != 0 || orderWords[w.Text] != 0 || w.Is("negation") }) {
			return false
		}
	case len(tokens) > 0:
		ph.Name = nameOf(tokens)
	}
	return ph.Name != nil || ph.Kind != ""
}

func cutOrder(tokens []token) (int, []token) {
	if len(tokens) > 1 && lexicon.English().Classes["unordered"][lexicon.Key(keywords(tokens[:2]))] {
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

func nameOf(tokens []token) *Name {
	return &Name{Text: textOf(tokens), Quoted: slices.ContainsFunc(tokens, func(t token) bool { return t.quoted || t.literal })}
}

// Commands reports whether the name begins like an order, as "Add card" does.
func (n Name) Commands() bool {
	words := lexicon.Split(n.Text)
	return !n.Quoted && len(words) > 0 && words[0].IsAction()
}

// NamesAnyRecord reports whether the phrase is only a plural, such as "products" or "rows", which any record may answer.
func (ph Phrase) NamesAnyRecord() bool {
	if ph.Holds != nil || ph.State != "" || ph.Order != 0 {
		return false
	}
	if ph.Name == nil {
		return ph.Kind.OneOf("row", "item", "card", "instance")
	}
	words := lexicon.Split(ph.Name.Text)
	return ph.Kind == "" && !ph.Name.Quoted && len(words) == 1 && words[0].Text != words[0].Stem && !words[0].Is("error") && !words[0].Is("warning")
}
