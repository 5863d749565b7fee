package step

import (
	"regexp"
	"strings"
)

// advice is for a sentence that people often write, and that has more than one meaning.
type advice struct {
	pattern string
	note    string
	// sentence is the step to write instead. It may repeat the {target} and the {value} of the pattern.
	sentence string
}

func commonSentences() []advice {
	const byWhichControl = "a step names the control that does it"
	const complaint = "apps mark a wrong field in many ways, so a check names what the page shows"
	const anchored = "a text is checked whole, for a part, or against a regular expression"
	return []advice{
		{"search [for] {value} (in|using|with) {target}", "a search may start on Enter, on a button or by itself", "Type {value} into {target} and press Enter"},
		{"search [for] {value}", "a search may start on Enter, on a button or by itself", "Type {value} into the search box and press Enter"},
		{"(submit|send|save) [the] [{target}] form|submit|save", byWhichControl, `Click the "Save" button`},
		{"(fill [in|out]|complete) [the] [{target}] form", "a step fills in one field", `Type "Ana" into the Name field`},
		{"(log|sign) (in|on) [{target}]|login [{target}]", "signing in is a few steps, which a login file or reusable steps can hold",
			`Type "ana" into Username, type ${PASSWORD} into Password and click "Sign in"`},
		{"(log|sign) (out|off)|logout", byWhichControl, `Click Sign out`},
		{"submit [the|my|your] (changes|edits)", byWhichControl, `Click the Submit button`},
		{"empty {target}", `only what is called a field is emptied; anything else has a control for that`, `Click the "Empty" button`},
		{"{target} (is|{modal} be) (required|mandatory)", `this may be the words of a message, or "Expect {target} to be marked as required"`,
			`Expect the page to show "{target} is required"`},
		{"{target} {is} optional", "a check can only see how the field is marked", "Expect {target} not to be marked as required"},
		{"{target} {is} [marked [as]] (invalid|valid)|{target} {has} an error", complaint, `Expect the page to show "Enter a valid value"`},
		{"{target} {is} editable", "a field may be locked in two ways", "Expect {target} to be enabled, and expect {target} not to be read-only"},
		{"{address} {does} match~ {regexp}", "an address is checked whole, for a part, or at one of its ends", `Expect the URL to contain "/orders/"`},
		{"{title} {does} (start~|begin~|end~) with {value}", "a title is checked whole or for a part", "Expect the title to contain {value}"},
		{"{target} {does} (start~|begin~) with {value}", anchored, "Expect {target} to match /^{pattern}/"},
		{"{target} {does} end~ with {value}", anchored, "Expect {target} to match /{pattern}$/"},
	}
}

const statedWord = "{target} {is} {value}"

var captions = wordsOf("status state priority type role category label text name")

// namesShownWord tells "the status is paid" and "the order is Shipped" from "the email is sent", which is about no text.
func namesShownWord(r reading) bool {
	return captions[r.target[len(r.target)-1].word] || r.Value != strings.ToLower(r.Value)
}

// unquotedWord fits so much that it comes after the search for a slip of the pen.
func unquotedWord() []advice {
	return []advice{{statedWord, "if that is a word which the page shows, it goes in quotes", "Expect {target} to have text {value}"}}
}

// advise returns the advice for a sentence, in the sentence's own names.
func (s *splitter) advise(tokens []token, isCheck bool, among []advice) (advice, bool) {
	tokens = s.withoutFiller(tokens)
	if rest, ok := s.subject.skip(tokens); ok && !isCheck && len(rest) > 0 {
		tokens = rest
	}
	if rest, led := s.lead.skip(tokens); led {
		tokens = rest
	} else if rest, led := s.bareLead.skip(tokens); led && isCheck {
		tokens = rest
	}
	for _, a := range among {
		var lead string
		fits := compile(a.pattern).match(reading{line: s.line}, tokens, func(r reading, rest []token) bool {
			// Advice for the opposite would mislead.
			if len(rest) > 0 || r.Negated || len(r.target) == 1 && (r.target[0].word == "it" || r.target[0].word == "i") || a.pattern == statedWord && !namesShownWord(r) {
				return false
			}
			fill := strings.NewReplacer("{target}", r.source(r.target), "{value}", `"`+r.Value+`"`,
				"{pattern}", strings.ReplaceAll(regexp.QuoteMeta(r.Value), "/", `\/`))
			// A sentence with none of the author's words only shows the shape.
			if lead = "Write: "; !strings.Contains(a.sentence, "{target}") && !strings.Contains(a.sentence, "{value}") {
				lead = "With your page's own names, write: "
			}
			a.note, a.sentence = fill.Replace(a.note), fill.Replace(a.sentence)
			return true
		})
		if fits && understands(a.sentence) {
			a.sentence = lead + a.sentence
			return a, true
		}
	}
	return advice{}, false
}

func understands(line string) bool {
	steps, err := ParseWith(line, Options{FreeForm: true})
	return err == nil && !steps[0].Verb.IsFreeForm()
}
