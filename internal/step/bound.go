package step

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/plainstep/plainstep/internal/target"
)

// Bound is a step that is ready to run: its payloads have the values of their variables, and its descriptions are parsed.
type Bound struct {
	Step
	// Subject is what Target describes, and Destination what Onto does.
	Subject, Destination target.Description
	// Scope, if it is set, picks the containers in which Subject is looked for.
	Scope target.Selector
	// Omit is what Ignored describes.
	Omit []Ignored
}

// Ignored is something that a picture leaves out.
type Ignored struct {
	target.Description
	// Many says that every element that fits is meant.
	Many bool
}

// Bind gives a step's variables their values. It returns the first error of expand, with as much bound as could be.
func Bind(s Step, expand func(string) (string, error)) (Bound, error) {
	var first error
	quietly := func(text string) string {
		expanded, err := expand(text)
		first = cmp.Or(first, err)
		return expanded
	}
	if s.User = quietly(s.User); s.Verb == Send {
		s.Value, s.Extra = expandAsData(s.Value, quietly), expandAsData(s.Extra, quietly)
	} else {
		s.Value, s.Extra = quietly(s.Value), quietly(s.Extra)
	}
	headers := s.HeaderList()
	s.Headers = ""
	for _, header := range headers {
		line := quietly(header[0]) + ": " + quietly(header[1])
		if s.Headers += line + "\n"; strings.Contains(line, "\n") {
			first = cmp.Or(first, fmt.Errorf("the header %s must be one line of text", header[0]))
		}
	}
	subject, scope := cutScope(s.Target)
	bound := Bound{Step: s, Subject: Describe(subject, quietly), Destination: Describe(s.Onto, quietly), Scope: Describe(scope, quietly).Selector}
	for _, each := range s.IgnoredList() {
		bound.Omit = append(bound.Omit, Ignored{Describe(each, quietly), namesSeveral(each)})
	}
	return bound, first
}

// Understanding tells what each part of a step was taken for, as pairs of a label and a text.
func (s Step) Understanding() (parts [][2]string) {
	add := func(label, text string) {
		if text != "" {
			parts = append(parts, [2]string{label, text})
		}
	}
	asWritten := func(text string) string { return text }
	add("user", s.User)
	if s.If != nil {
		add("only", Statement(*s.If))
	}
	subject, scope := cutScope(s.Target)
	for _, each := range []struct{ label, description string }{{"target", subject}, {"within", scope}, {"onto", s.Onto}} {
		described := Describe(each.description, asWritten)
		if described.IsSelector() {
			add(each.label, described.Selector.String())
		}
		for i, part := range described.Plainly() {
			add([]string{each.label, "where"}[min(i, 1)], part.String())
		}
	}
	add("value", strings.TrimSpace(string(s.Compare)+" "+unlessEmpty(s.Value, Quote(s.Value))))
	add("with", unlessEmpty(s.Extra, Quote(s.Extra)))
	for _, each := range s.IgnoredList() {
		add("ignoring", each)
	}
	if s.Negated {
		add("negated", "yes")
	}
	return parts
}
