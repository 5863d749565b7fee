package target

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/plainstep/plainstep/internal/lexicon"
)

// plainCuts returns the links that can hardly belong to a name: those beside a kind or a quote, or before an article.
func plainCuts(tokens []token) []cut {
	var cuts []cut
	for _, c := range findCuts(tokens) {
		before, after := tokens[c.from-1], tokens[c.to]
		closed := before.quoted || kindsOf(tokens[c.from-1:c.from]) != nil && before.text == before.keyword()
		opened := after.quoted || after.literal || after.text == "the"
		if closed || c.link != purposed && (opened || c.to-c.from > 1) {
			cuts = append(cuts, c)
		}
	}
	return cuts
}

// Plainly returns the reading that a person would take without seeing the page. It is nil for a selector.
func (d Description) Plainly() Reading {
	if d.plain == nil && len(d.Readings) > 0 {
		return d.Readings[0]
	}
	return d.plain
}

// Head returns the likeliest phrase for the element itself.
func (d Description) Head() Phrase {
	if reading := d.Plainly(); reading != nil {
		return reading[0].Likeliest()
	}
	return Phrase{}
}

// Likeliest returns the phrase that takes the most of the part's words as keywords.
func (p Part) Likeliest() (best Phrase) {
	most := math.MinInt
	for _, ph := range p.Phrases {
		keywords := ph.Modifiers - 2*len(ph.About)
		if ph.Order != 0 {
			keywords += 2
		}
		if ph.Kind != "" && ph.Kind != "instance" {
			keywords += 2 * len(ph.Noun)
		} else if ph.Kind != "" && ph.Order == 0 && ph.Holds == nil {
			keywords--
		}
		if ph.Name != nil && ph.Name.Exactly {
			keywords -= 2
		}
		if keywords > most {
			best, most = ph, keywords
		}
	}
	return best
}

// Unused returns the words that no reading has a use for, or "". A step with such words is refused, since the rest
// of it would say less than its author meant.
func (d Description) Unused() string {
	for _, part := range d.Plainly() {
		if unused := part.unused(); unused != "" {
			return unused
		}
	}
	return ""
}

var timeSpan = regexp.MustCompile(`(?i)^(about |at most )?[\d.]+ ?(ms|s|(milli)?seconds?|secs?|minutes?)$`)

func (p Part) unused() string {
	if p.Link == Inside || p.Link == After || p.Link == BelongsTo {
		if p.Whole != nil && !p.Whole.Quoted && timeSpan.MatchString(p.Whole.Text) {
			return p.Text
		}
	}
	unused := ""
	for _, ph := range p.Phrases {
		beside := ph.About
		if ph.Kind == "instance" && ph.Name != nil && ph.Name.Quoted {
			beside = slices.Concat(beside, ph.Noun)
		}
		if !slices.ContainsFunc(beside, func(w lexicon.Word) bool { return w.Is("manner") || w.Text == "times" }) {
			return ""
		}
		unused = cmp.Or(unused, lexicon.JoinTexts(beside))
	}
	return unused
}

// String tells how the part was understood.
func (p Part) String() string {
	link := []string{"", "in ", "of ", "under ", "next to ", "above ", "below ", "left of ", "right of ", "after ", "before "}[p.Link]
	if p.Side != "" && p.Link == Inside {
		return "at the" + p.Side
	}
	return link + p.Likeliest().String()
}

// String tells how the phrase was understood. A name that was not quoted may be matched loosely, and is marked with ~.
func (ph Phrase) String() string {
	words := strings.Fields(ph.Side + " " + ph.State + " " + lexicon.JoinTexts(ph.About))
	switch {
	case ph.Order == -1:
		words = append(words, "last")
	case ph.Order != 0:
		words = append(words, "#"+strconv.Itoa(ph.Order))
	}
	if ph.Kind != "" {
		words = append(words, lexicon.JoinTexts(ph.Noun))
	}
	if ph.Name != nil {
		words = append(words, ph.Name.String())
	}
	if ph.Holds != nil {
		words = append(words, "containing", ph.Holds.String())
	}
	return strings.Join(words, " ")
}

func (n Name) String() string {
	if n.Quoted {
		return strconv.Quote(n.Text)
	}
	return "~" + strconv.Quote(n.Text)
}

// Description returns the part as a description of its own.
func (p Part) Description() Description {
	p.Link = 0
	return Description{Text: p.Text, Shown: p.Text, Readings: []Reading{{p}}, plain: Reading{p}, Whole: Name{Text: p.Text}}
}
