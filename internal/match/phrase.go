package match

import (
	"fmt"
	"regexp"

	"github.com/plainstep/plainstep/internal/target"
)

// part is a part of a description, ready to be scored.
type part struct {
	target.Part
	phrases []phrase
}

// phrase is a way to understand a part, with its names ready to be aligned and with how likely it is meant.
type phrase struct {
	target.Phrase
	name, holds *wanted
	// form is what its text must look like, if a word such as "price" says so.
	form   *regexp.Regexp
	likely fit
}

func partsOf(reading target.Reading) []part {
	parts := make([]part, len(reading))
	for i, p := range reading {
		parts[i].Part = p
		for _, ph := range p.Phrases {
			parts[i].phrases = append(parts[i].phrases, newPhrase(ph))
			if formed, ok := newPhrase(ph).withForm(len(reading) > 1); ok && i == 0 {
				parts[i].phrases = append(parts[i].phrases, formed)
			}
		}
	}
	return parts
}

func newPhrase(parsed target.Phrase) phrase {
	ph := phrase{Phrase: parsed, name: wantedOf(parsed.Name), holds: wantedOf(parsed.Holds), likely: perfect}
	ph.likely.add(modifier, float64(ph.Modifiers))
	ph.likely.addIf(ph.Kind != "" && !ph.Numbered, kindWord)
	ph.likely.addIf(ph.Bare || ph.Numbered, bareKind)
	return ph
}

func wantedOf(name *target.Name) *wanted {
	if name == nil {
		return nil
	}
	w := newWanted(name.Text, name.Quoted)
	w.exactly = name.Exactly
	return w
}

// asksForPicture reports whether the phrase may mean a control by the icon beside its text, as "the heart button" does.
func (ph phrase) asksForPicture() bool {
	return ph.Kind.IsPicture() || (ph.Kind == "button" || ph.Kind == "" && ph.Definite) && !ph.name.commands()
}

// keyOfClause is the same for the same words in different readings.
func keyOfClause(clause []part, purpose Purpose) string {
	key := fmt.Sprint(purpose)
	for _, p := range clause {
		key += fmt.Sprint("\x00", p.Link, len(p.Phrases), p.Text)
	}
	return key
}
