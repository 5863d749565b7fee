package step

import (
	"slices"
	"strings"
)

// The parts of an element that a check of its colour may name.
const (
	OfText       = "text"
	OfBackground = "background"
	OfBorder     = "border"
)

var colours = wordsOf("red orange yellow green blue purple pink brown grey gray black white")

// lookChecks are the checks of how things are painted.
func lookChecks() []entry {
	const family = "Checks of looks"
	const like = " {does} look~ like [the (picture|screenshot)] {quoted} [[,] (ignoring|except [for]|apart from) {ignored}]"
	const is = " ({is} [coloured|colored|shown in|displayed in]|{does} turn~) {colour}"
	colourForms := forms("[the (colour|color) of] {target}" + is)
	for _, part := range []string{OfText, OfBackground, OfBorder} {
		named := part + " [colour|color]"
		colourForms = append(colourForms, form{"(the " + named + " (of|in) {target}" + is + "|{target} {has} [a|an] {colour} " + named + ")", withExtra(part)})
	}
	return []entry{{
		verb: AssertPicture, family: family, forms: forms("{page}"+like, "{target}"+like),
		sentence: "Assert {pictured} looks like {value}{ignored}", help: "The whole page, or an element, matches a [stored picture](pictures.md). It can't be negated.",
		examples: []string{`Expect the page to look like "home"`, `Expect the cart to look like "cart", ignoring the date and the avatars`},
	}, {
		verb: AssertColour, family: family, forms: colourForms,
		sentence: "Assert {painted} <is|is not> {colour}",
		help:     "A person would [call it so](pictures.md#colours): red, orange, yellow, green, blue, purple, pink, brown, grey, black or white.",
		examples: []string{"Expect the error message to be red", "Expect the Save button to have a green background", "The text of the total should not be grey"},
	}}
}

// colour takes a colour in small letters. With a capital it may be the name of an option.
func colour(r *reading, t token) bool {
	r.Value = strings.Replace(t.word, "gray", "grey", 1)
	return colours[t.text]
}

// ignored takes the rest of a sentence as a list of descriptions.
func ignored(r reading, tokens []token, then next) bool {
	r.ignored = nil
	for len(tokens) > 0 {
		end := slices.IndexFunc(tokens, func(t token) bool { return listed[t.word] })
		if end < 0 {
			end = len(tokens)
		}
		if end == 0 || !describes(tokens[:end]) || !checkable(tokens[:end]) {
			return false
		}
		r.ignored, tokens = append(r.ignored, tokens[:end]), tokens[end:]
		for len(tokens) > 1 && listed[tokens[0].word] {
			tokens = tokens[1:]
		}
	}
	return len(r.ignored) > 0 && then(r, nil)
}

// IgnoredList returns the descriptions of what a picture leaves out.
func (s Step) IgnoredList() []string {
	return strings.FieldsFunc(s.Ignored, func(c rune) bool { return c == '\n' })
}

// namesSeveral says whether a description is of many things, as "the dates in the table" is.
func namesSeveral(description string) bool {
	tokens, _ := tokenize(description)
	if len(tokens) == 0 {
		return false
	}
	things := beforePlace(tokens)
	return hasSelector(tokens) || isPlural(things[len(things)-1].text)
}

// looksFault says what is wrong with a check of a picture.
func looksFault(s Step) (message, suggestion string) {
	switch {
	case s.Verb != AssertPicture:
	case s.Negated:
		return "nearly any page differs from a picture, even a broken one, so this checks nothing", "Give the picture that it should look like."
	case strings.TrimSpace(s.Value) == "":
		return "the picture has no name", `Give it one, as in: to look like "home".`
	case slices.ContainsFunc(s.IgnoredList(), func(each string) bool { _, scope := cutScope(each); return scope != "" }):
		return "what a picture ignores can't be within a selector", "Write one selector for it, or name its container in words."
	}
	return "", ""
}
