package match

import (
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/lexicon"
)

const month = `(?:Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[a-z.]*`

var anyValue = regexp.MustCompile(`\S`)

// forms holds what a text looks like, by the nouns for it. Each noun has one form.
var forms = map[string]*regexp.Regexp{
	"value, status":                 anyValue,
	"number, count, figure, amount": regexp.MustCompile(`^\D{0,3}\d\S*(?: \S+){0,2}$`),
	"price, fare, cost":             regexp.MustCompile(`^(?:\p{Sc} ?\d[\d.,]*|\d[\d., ]*\p{Sc})(?: ?/ ?\S+)?$`),
	"version":                       regexp.MustCompile(`^v?\d+(?:\.\d+)+\S*$`),
	"percentage":                    regexp.MustCompile(`^\S*\d ?%$`),
	"size":                          regexp.MustCompile(`^\d[\d.,]* ?(?:[kKMGT]i?B|B|bytes)$`),
	"year":                          regexp.MustCompile(`^[12]\d\d\d$`),
	"time":                          regexp.MustCompile(`(?i)^\d\d?:\d\d(?::\d\d)? ?(?:[ap]m)?$|^(?:\d+|an?) \w+ ago$`),
	"date":                          regexp.MustCompile(`^(?:\w+day, )?(?:\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}|(?:\d\d?(?:st|nd|rd|th)? )?` + month + `(?:,? \d\d?)?,? \d{4}|(?:\d+|an?) \w+ ago)(?:(?:,| at)? \d\d?:\d\d.{0,8})?$`),
	"email, email address":          regexp.MustCompile(`^\S+@\S+\.\w+$`),
	"question":                      regexp.MustCompile(`\?$`),
}

func formCalled(words []lexicon.Word) *regexp.Regexp {
	for nouns, form := range forms {
		if slices.Contains(strings.Split(nouns, ", "), lexicon.JoinTexts(words)) {
			return form
		}
	}
	return nil
}

// withForm takes the last words of a name for the form of a text: "the Tickets count" is a number that is called
// Tickets, and "the price of Blue mug" any price that belongs to it.
func (ph phrase) withForm(related bool) (phrase, bool) {
	if ph.Kind != "" || !ph.Definite || ph.name == nil || ph.name.quoted || ph.name.exactly {
		return ph, false
	}
	words := ph.name.words
	for at := max(0, len(words)-2); at < len(words); at++ {
		if ph.form = formCalled(words[at:]); ph.form == nil {
			continue
		}
		ph.likely.add(formWord, 1)
		if at == 0 {
			ph.Kind, ph.name = "form of text", nil
			return ph, related
		}
		ph.name = newWanted(lexicon.JoinTexts(words[:at]), false)
		return ph, true
	}
	return ph, false
}

// hasForm reports whether the candidate shows a text of the phrase's form, or is the caption of one.
func (p *page) hasForm(c candidate, ph phrase) bool {
	if c.node.FormControl() {
		return ph.form == anyValue || ph.name != nil && ph.form.MatchString(c.node.Held())
	}
	read := p.read(c, ph, Value)
	if read.Caption != nil {
		return ph.form.MatchString(read.Value.String())
	}
	return (!read.NameOnly || ph.form != anyValue) && ph.form.MatchString(c.node.PlainText())
}
