package check

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

// either holds if one of two does, and fails only if both do.
func either(a, b Truth) Truth {
	if a == Holds || b == Fails {
		return a
	}
	if b == Holds {
		return Holds
	}
	return Unknown
}

// undecorated drops the bullets, ticks and emoji that stand apart at the ends of a text.
func undecorated(text string) string {
	isOrnament := func(word string) bool {
		return !strings.ContainsFunc(word, func(c rune) bool {
			return unicode.In(c, unicode.L, unicode.N, unicode.Sc) || strings.ContainsRune("%-–+<>=❌✗✘✕⛔🚫", c)
		})
	}
	words := strings.Fields(text)
	for len(words) > 1 && isOrnament(words[0]) {
		words = words[1:]
	}
	for len(words) > 1 && isOrnament(words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	return strings.Join(words, " ")
}

// remark matches what may follow a value without making it another, as " Set" makes of "Blue Mug" and " 2" of "Order".
var remark = regexp.MustCompile(`^([,;:] | [^\p{Lu}\d]| \d+ \p{Ll})`)

// equality is unknown where a person could say either: for another letter case, the same number in another form, or
// the same words with a remark after them.
func equality(found dom.Text, want string) Truth {
	want = dom.Normalize(want)
	if found.Equals(want) || undecorated(found.String()) == want || undecorated(found.Source()) == want {
		return Holds
	}
	plain := func(text string) string { return strings.TrimRight(undecorated(text), ".!:") }
	same := func(text string) bool { return strings.EqualFold(plain(text), plain(want)) }
	rest, begins := strings.CutPrefix(undecorated(found.Source()), want)
	a, errA := found.Number("")
	b, errB := dom.NewText(want).Number("")
	sameNumber := errA == nil && errB == nil && a == b && !lexicon.HasLetters(want)
	if sameNumber || same(found.String()) || slices.ContainsFunc(found.Lines(), same) || begins && remark.MatchString(rest) {
		return Unknown
	}
	return Fails
}

// containment is unknown for the same words in another letter case, unless they are only a common word of a sentence.
func containment(found dom.Text, want string) Truth {
	if found.SeemsToContain(want) {
		return Unknown
	} else if found.Contains(want) {
		return Holds
	}
	lower := strings.ToLower(dom.Normalize(want))
	if !strings.Contains(strings.ToLower(found.String()), lower) {
		return Fails
	}
	tells := strings.Contains(lower, " ") || strings.HasSuffix(lower, "ed") || lexicon.SoundsLikeError(lower)
	for _, line := range found.Lines() {
		if dom.NewText(strings.ToLower(line)).Contains(lower) && (tells || len(line) == len(lower) || !dom.NewText(line).Contains(lower)) {
			return Unknown
		}
	}
	return Fails
}

// readings returns the texts that an element may stand for, the likeliest first: the value of a caption, then its own.
func readings(found match.Result) []dom.Text {
	if found.Caption == nil {
		return []dom.Text{found.Node.Text()}
	}
	if found.Caption == found.Node {
		return []dom.Text{found.Value, found.Node.Text().FirstCaption()}
	}
	return []dom.Text{found.Value, found.Caption.Text()}
}

// judgeText compares what an element stands for. A caption without a value differs from any value, which shows nothing.
func (c Case) judgeText(found match.Result, compare func(dom.Text) Truth) Verdict {
	texts, truth := readings(found), Fails
	for _, text := range texts {
		if truth == Fails {
			truth = compare(text)
		}
	}
	if truth == Fails && c.denies() && (found.NameOnly || found.Caption != nil && found.Value.String() == "") {
		return unknown("name the element that shows the value, or write: Expect the page not to show "+c.Quote(c.Value),
			"only %s fits, and no value stands beside it", c.Label(cmp.Or(found.Caption, found.Node)))
	}
	return c.compared(truth, c.Label(cmp.Or(found.Caption, found.Node))+" has text", texts[0].String())
}

func hasText(c Case, found match.Result) Verdict {
	return c.judgeText(found, func(text dom.Text) Truth { return equality(text, c.Value) })
}

func matches(c Case, found match.Result) Verdict {
	pattern, err := regexp.Compile(c.Value)
	if err != nil {
		return mistaken(err)
	}
	// A caption has words of its own, which a pattern such as /\w+/ would match.
	spelled := func(w lexicon.Word) bool {
		return len(w.Text) > 2 && strings.Contains(strings.ToLower(c.Value), w.Text)
	}
	if found.Caption != nil && !pattern.MatchString(found.Value.String()) && !slices.ContainsFunc(lexicon.Split(found.Caption.PlainText()), spelled) {
		return c.compared(Fails, c.Label(found.Caption)+" has text", found.Value.String())
	}
	return c.judgeText(found, func(text dom.Text) Truth {
		return truthOf(pattern.MatchString(text.String()) || pattern.MatchString(text.Source()))
	})
}

func hasNumber(c Case, found match.Result) Verdict {
	text, label := readings(found)[0], c.Label(cmp.Or(found.Caption, found.Node))
	if found.Node.Value != "" && !found.Node.Editable && !found.Node.HasText() {
		text = dom.NewText(found.Node.Value)
	}
	number, err := text.Number(found.Node.Language())
	if err != nil {
		v := unknown("name the element that shows the number alone", "%s has text %s, which %v", label, c.Quote(text.String()), err)
		v.Reason.Trouble, v.Reason.Actual = result.Mismatch, c.Clip(text.String(), failure.MaxText)
		return v
	}
	return c.compare(number, label+" is", text.String())
}

func (c Case) compare(found float64, says, actual string) Verdict {
	wanted, err := dom.NewText(c.Value).Number("")
	if err != nil {
		return mistaken(fmt.Errorf("%s %w", c.Quote(c.Value), err))
	}
	holds := map[step.Comparison]bool{
		step.Equal: found == wanted, step.AtLeast: found >= wanted, step.AtMost: found <= wanted, step.Greater: found > wanted, step.Less: found < wanted,
	}
	return c.compared(truthOf(holds[c.Compare]), says, actual)
}

func hasTitle(c Case) Verdict {
	return c.compared(equality(dom.NewText(c.Page.Title), c.Value), "the title is", c.Page.Title)
}

func titleContains(c Case) Verdict {
	return c.compared(containment(dom.NewText(c.Page.Title), c.Value), "the title is", c.Page.Title)
}
