// Package target reads the description of an element into a structure: its name, kind, order, containers and
// neighbours. It knows nothing of pages, so it keeps every reading that the words allow.
package target

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Piece is a word of a description, or a name in quotes.
type Piece struct {
	// Text has no quotes and no escapes. It may hold ${NAME} references.
	Text   string
	Quoted bool
}

// Description is a parsed description. The zero value describes nothing.
type Description struct {
	// Text is the description as it was written, and Shown the same with its variables' values.
	Text, Shown string
	// Selector is set, and Readings is empty, when the description is a selector.
	Selector Selector
	// Readings holds each way to cut the description into parts, since "in" and "for" may also belong to a name.
	Readings []Reading
	// Whole is all of its words as one name, and Quoted holds the names that stand in quotes.
	Whole  Name
	Quoted []string

	plain Reading
}

// Selector picks elements by their markup. Language is "css", "xpath" or "testid".
type Selector struct{ Language, Source string }

func (s Selector) String() string { return s.Language + " selector " + strconv.Quote(s.Source) }

// Reading is one way to cut a description. Its first part names the element itself.
type Reading []Part

// Part is a stretch of a description between links.
type Part struct {
	Link Link
	Text string
	// Phrases holds the ways to understand it: a word such as "first" or "menu" may be a keyword, or belong to the name.
	Phrases []Phrase
	// Whole is its words as one name, if nothing such as "containing …" is added to them.
	Whole *Name
	// Side holds the words of a part such as "the top right corner".
	Side string
	// Page says that the part is "the page", which narrows nothing.
	Page bool
}

// Name is what an element is called, or a text that it holds.
type Name struct {
	Text string
	// Quoted allows only whole words of a name, and Exactly only all of it.
	Quoted, Exactly bool
}

var selectorPattern = regexp.MustCompile("(?is)^([`\"']?)(css|xpath|testid)\\s*=\\s*(.+)$")

// Parse reads a description from its text and its pieces. expand, which may be nil, gives variables their values. A
// value is only ever a name, and never a keyword.
func Parse(text string, pieces []Piece, expand func(string) string) Description {
	d := Description{Text: text, Shown: strings.TrimSpace(text)}
	if expand != nil {
		d.Shown = expand(d.Shown)
	}
	if parts := selectorPattern.FindStringSubmatch(strings.TrimSpace(text)); parts != nil {
		if d.Selector = (Selector{strings.ToLower(parts[2]), strings.TrimSuffix(parts[3], parts[1])}); expand != nil {
			d.Selector.Source = expand(d.Selector.Source)
		}
		return d
	}
	d.read(tokenize(pieces, expand))
	return d
}

// Named describes an element by a quoted name alone.
func Named(name string) Description {
	d := Description{Text: `"` + name + `"`, Shown: `"` + name + `"`}
	d.read([]token{{text: name, quoted: true}})
	return d
}

// Plain reads a description that has no quotes and no variables, such as "the close button".
func Plain(text string) Description {
	var pieces []Piece
	for word := range strings.FieldsSeq(text) {
		pieces = append(pieces, Piece{Text: word})
	}
	return Parse(text, pieces, nil)
}

func (d *Description) read(tokens []token) {
	if len(tokens) == 0 {
		return
	}
	d.Whole = *nameOf(tokens)
	for _, t := range tokens {
		if t.quoted {
			d.Quoted = append(d.Quoted, t.text)
		}
	}
	for _, stretches := range readings(tokens) {
		d.Readings = append(d.Readings, understand(stretches))
	}
	d.plain = understand(cutInto(tokens, plainCuts(tokens)))
}

func understand(stretches []stretch) (reading Reading) {
	for _, s := range stretches {
		part := Part{Link: s.link, Text: s.String(), Phrases: s.phrases(), Side: sideOf(s.tokens)}
		words := withoutArticle(s.tokens)
		if s.holds == nil && s.name == nil {
			part.Whole = nameOf(words)
		}
		part.Page = keywords(words) == "page" || keywords(words) == "screen"
		reading = append(reading, part)
	}
	// Where a column meets a row there is a cell.
	if len(reading) > 1 && reading[1].namesRow() {
		for i, ph := range reading[0].Phrases {
			if ph.Kind == "column" {
				reading[0].Phrases[i].Kind = "cell"
			}
		}
	}
	return reading
}

func (p Part) namesRow() bool {
	isRow := func(ph Phrase) bool { return ph.Kind == "row" }
	isPlace := func(ph Phrase) bool { return ph.Kind.IsArea() && !ph.Kind.OneOf("instance", "thing", "item") }
	return p.Link <= BelongsTo && slices.ContainsFunc(p.Phrases, isRow) || p.Link == BelongsTo && !slices.ContainsFunc(p.Phrases, isPlace)
}

// IsZero reports whether there is no description.
func (d Description) IsZero() bool { return d.Text == "" }

// IsSelector reports whether the description is a selector.
func (d Description) IsSelector() bool { return d.Selector.Language != "" }

// OnlyName returns the name, if the description is one name in quotes and nothing else.
func (d Description) OnlyName() (string, bool) {
	return d.Whole.Text, len(d.Quoted) == 1 && d.Quoted[0] == d.Whole.Text
}

// sideOf returns the words of a part such as "the top right corner", or "".
func sideOf(tokens []token) string {
	side := ""
	if keywords(withoutArticle(tokens)) == "corner" {
		return " corner"
	}
	for _, t := range withoutArticle(tokens) {
		switch word := t.keyword(); {
		case slices.Contains(sideWords, word):
			side += " " + word
		case !slices.Contains([]string{"corner", "side", "hand", "very", "far", "end"}, word):
			return ""
		}
	}
	return side
}
