package testfile

import (
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/step"
)

// likeness is how much a line outside a list reads as a step.
type likeness int

const (
	// likeProse is not in the step language.
	likeProse likeness = iota
	// likeRemark is in it by chance, as "The list is empty." is.
	likeRemark
	// likeSummary could also say what a test is about: "Open the cart."
	likeSummary
	// likeStep has a step's own verb, a quote or an address, or is not written as a sentence.
	likeStep
)

// understandPlain returns the steps of a sentence, or nil if it is not in the language.
func understandPlain(sentence string) []step.Step {
	// FreeForm spares the search for advice, which costs far more than the reading.
	steps, err := step.ParseWith(sentence, step.Options{FreeForm: true})
	if err != nil || steps[0].Verb.IsFreeForm() {
		return nil
	}
	return steps
}

// understand is understandPlain for a line of Markdown.
func understand(line string) []step.Step { return understandPlain(SentenceOf(line)) }

var (
	statement = regexp.MustCompile(`(?i)^(the|there|a|an|no|this|these|it)\s`)
	// verbAsNoun starts a sentence such as "Press releases are listed here".
	verbAsNoun  = regexp.MustCompile(`^(Click|Type|Press|Select|Open|Close|Scroll|Drag|Hover|Upload)( [a-z]+){1,2} (is|are|was|were) `)
	demand      = regexp.MustCompile(`(?i)\b(should|must)\b`)
	controlKind = regexp.MustCompile(`(?i)\b(button|link|field|checkbox|dropdown|dialog|message|heading)s?\b`)
	pointer     = regexp.MustCompile(`(?i)^see\b.*(\]\(|://)`)
	properName  = regexp.MustCompile(`\s[\p{Lu}\d*_]`)
	literal     = regexp.MustCompile("[\"“‘`]|(^|\\s)['/]\\S*|://|\\$\\{")
	handVerb    = regexp.MustCompile(`(?i)^((i|then|and|when|given|now|next|first|finally),? )*((double-|right-)?click|tap|type|enter|fill|press|select|choose|tick|untick|uncheck|hover|drag|scroll|wait|reload|go (back|forward)|expect|assert)\b`)
)

// referral sends the reader to a person or a document, in words that the language also reads.
var referral = regexp.MustCompile(`(?i)^(see (also\b[^"“]*|[^"“]* for (more|(more |further |the )?(details|info|information|context|background))\.?)|(check|confirm|verify) with [^"“]*)$`)

// isAside says whether a line speaks to the reader wherever it stands.
func isAside(text string) bool {
	label := lead.FindStringSubmatch(decoration.ReplaceAllString(text, ""))[1]
	return referral.MatchString(text) || asideLead.MatchString(label)
}

// namesAControl tells "Type 4 into Size" from "Type checking happens on the server", which the language also reads.
func namesAControl(text string) bool {
	return len(strings.Fields(text)) <= 3 || properName.MatchString(text) || controlKind.MatchString(text)
}

// likenessOf judges one text. inSentence says that it ends in a full stop, or is a part of a paragraph that does.
func likenessOf(text string, inSentence bool) likeness {
	steps := understand(text)
	switch {
	case steps == nil, pointer.MatchString(text), referral.MatchString(text):
		return likeProse
	case steps[0].Narrative && (inSentence || !literal.MatchString(text)):
		return likeProse // "Checks that …" and "Opens the cart" tell what a test does.
	case steps[0].Verb == step.Run && !literal.MatchString(text):
		return likeRemark // "Run these tests daily" could name reusable steps.
	case inSentence && verbAsNoun.MatchString(text) && !literal.MatchString(text):
		return likeRemark
	case literal.MatchString(text), handVerb.MatchString(text) && namesAControl(text):
		return likeStep
	case steps[0].Verb.IsCheck() && statement.MatchString(text) && !demand.MatchString(text) && !controlKind.MatchString(text):
		if inSentence {
			return likeRemark
		}
		return likeSummary
	case inSentence:
		return likeSummary
	}
	return likeStep
}

var (
	invisible = regexp.MustCompile(`\p{Cf}`)
	// partition divides a line where a step may begin: at a tag, a cell's edge or the end of a sentence.
	partition  = regexp.MustCompile(`(?i)</?(li|ol|ul|p|br|div|t[dhr]|d[dt]|summary|details)\b[^<>]*>|[\t|]|\.\s+`)
	decoration = regexp.MustCompile(`</?[a-zA-Z][^<>]*>|\*+|\b_+|_+\b`)
	// lead is what may stand before a step that is out of the list: a number, a symbol, or a label such as "Action:".
	lead      = regexp.MustCompile("^[^\\pL\"“'‘`]*(?:(\\pL[\\pL\\d #-]{0,24}):\\s+)?")
	asideLead = regexp.MustCompile(`(?i)^(notes?|nb|todo|fixme|tip|hint|examples?|see|why|goal|objective|purpose|summary|description|title|scenario|comment|remark|actual.*)$`)
)

// maxParts bounds the work on a very long line.
const maxParts = 20

// disguisedLikeness judges a line by its likeliest part, with markup that plainstep does not read left out.
func disguisedLikeness(line string, inSentence bool) likeness {
	best := likenessOf(line, inSentence)
	if best == likeStep || len(line) > step.MaxLineBytes {
		return best
	}
	asWritten := line
	line = html.UnescapeString(invisible.ReplaceAllString(line, ""))
	parts := partition.Split(line, maxParts)
	for _, part := range slices.Compact(append([]string{line}, parts...)) {
		bare := decoration.ReplaceAllString(part, "")
		found := lead.FindStringSubmatch(bare)
		if asideLead.MatchString(found[1]) {
			break
		}
		if bare = strings.TrimSpace(bare[len(found[0]):]); bare == asWritten {
			continue
		}
		like := likenessOf(bare, inSentence)
		if like == likeSummary && inSentence && part != line {
			continue // One sentence among others must be plainly a step.
		}
		best = max(best, like)
	}
	return best
}

var sentenceEnd = regexp.MustCompile(`[.!?:][*_)]*$`)

// markSentences tells each line of prose whether its paragraph ends as a sentence does.
func markSentences(blocks []block) {
	for i := len(blocks) - 1; i >= 0; i-- {
		wrapped := i+1 < len(blocks) && blocks[i+1].attached && blocks[i+1].kind == proseBlock && blocks[i+1].inSentence
		blocks[i].inSentence = wrapped || sentenceEnd.MatchString(textOf(blocks[i].place))
	}
}

func (b block) likeness() likeness { return disguisedLikeness(textOf(b.place), b.inSentence) }

func (l *loader) unmarked(place diag.Place) {
	l.at(place, "this looks like a step, but it is not in the list", `Start it with a number or a dash. If it is a comment, start it with ">".`)
}

func (l *loader) passOver(b block) {
	if l.opts.OnComment != nil {
		l.opts.OnComment(b.place)
	}
}
