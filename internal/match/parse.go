package match

import (
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/step"
)

// link says how a further part of a description bears on the part before it.
type link uint8

const (
	inside link = iota + 1
	belongsTo
	under
	nextTo
	above
	below
	leftOf
	rightOf
	after
	before
	holding
	named
	purposed
)

var links = map[string]link{
	"in": inside, "inside": inside, "within": inside, "inside of": inside, "on": inside, "from": inside, "at": inside,
	"for": belongsTo, "of": belongsTo, "belonging to": belongsTo, "by": belongsTo, "under": under, "underneath": under, "beneath": under,
	"next to": nextTo, "beside": nextTo, "near": nextTo, "adjacent to": nextTo, "alongside": nextTo, "close to": nextTo,
	"above": above, "over": above, "on top of": above, "below": below, "after": after, "following": after, "before": before, "preceding": before,
	"left of": leftOf, "to the left of": leftOf, "on the left of": leftOf, "to left of": leftOf, "at the left of": leftOf,
	"right of": rightOf, "to the right of": rightOf, "on the right of": rightOf, "to right of": rightOf, "at the right of": rightOf,
	"containing": holding, "that contains": holding, "which contains": holding, "with": holding, "showing": holding, "that shows": holding,
	"that has": holding, "having": holding, "mentioning": holding, "about": holding, "with the value": holding, "with value": holding,
	"containing the text": holding, "containing text": holding, "currently showing": holding, "set to": holding,
	"named": named, "called": named, "labelled": named, "labeled": named, "titled": named, "that says": named, "saying": named,
	"reading": named, "that reads": named, "which says": named, "with text": named, "with the text": named, "with the label": named, "with label": named,
	"with the name": named, "with the title": named, "with placeholder": named, "with the placeholder": named, "marked": named,
	"that": purposed, "to": purposed, "which": purposed,
}

const (
	longestLink = 4
	// mostLinks bounds the readings of one description, which double with each link word.
	mostLinks = 6
)

// token is a word of a description, or a quoted name. A literal one came from a variable and is never a keyword.
type token struct {
	text            string
	quoted, literal bool
}

func (t token) keyword() string {
	if t.quoted || t.literal {
		return "\x00"
	}
	return strings.ToLower(strings.TrimRight(t.text, ","))
}

func tokenize(description string, expand func(string) string) []token {
	var tokens []token
	for _, piece := range step.Pieces(description) {
		t := token{text: piece.Text, quoted: piece.Quoted}
		if expand != nil && strings.Contains(t.text, "${") {
			t.text, t.literal = expand(t.text), true
		} else {
			t.text = strings.ReplaceAll(t.text, `\${`, "${")
		}
		// Without its empty name, "Delete for ${name}" would fit any Delete.
		if t.literal && strings.Trim(t.text, ", ") == "" {
			return nil
		}
		if t.quoted || strings.Trim(t.text, ",") != "" {
			tokens = append(tokens, t)
		}
	}
	return tokens
}

// QuotedNames returns the names that a description puts in quotes.
func QuotedNames(description string) []string {
	var names []string
	for _, t := range tokenize(description, nil) {
		if t.quoted {
			names = append(names, t.text)
		}
	}
	return names
}

// part is a stretch of a description between links. The first part has no link, and names the element itself.
type part struct {
	link   link
	tokens []token
	// holds is what "containing" says is in it, name what "labelled" calls it, and purpose what "that" says it does.
	holds, name, purpose []token
}

type cut struct {
	from, to int
	link     link
}

// readings returns each way to cut a description into parts, since "in" and "for" may also belong to a name.
func readings(tokens []token) [][]part {
	cuts := findCuts(tokens)
	var all [][]part
	for chosen := range 1 << len(cuts) {
		var taken []cut
		for i, c := range cuts {
			if chosen&(1<<i) != 0 {
				taken = append(taken, c)
			}
		}
		if parts := cutInto(tokens, taken); parts != nil {
			all = append(all, parts)
		}
	}
	if owned := possessive(tokens); owned != nil {
		all = append(all, readings(owned)...)
	}
	return all
}

func findCuts(tokens []token) []cut {
	var cuts []cut
	for i := 1; i < len(tokens)-1 && len(cuts) < mostLinks; i++ {
		for length := min(longestLink, len(tokens)-1-i); length > 0; length-- {
			if l, ok := links[keywords(tokens[i:i+length])]; ok {
				cuts = append(cuts, cut{i, i + length, l})
				i += length - 1
				break
			}
		}
	}
	return cuts
}

func cutInto(tokens []token, cuts []cut) []part {
	var parts []part
	previous := cut{}
	for _, next := range append(cuts, cut{from: len(tokens)}) {
		stretch := tokens[previous.to:next.from]
		if next.link != 0 && len(stretch) > 1 && slices.Contains([]string{"just", "directly", "immediately", "right"}, stretch[len(stretch)-1].keyword()) && next.link != belongsTo {
			stretch = stretch[:len(stretch)-1]
		}
		if len(stretch) == 0 {
			return nil
		}
		switch last := len(parts) - 1; previous.link {
		case holding:
			if parts[last].holds != nil {
				return nil
			}
			parts[last].holds = stretch
		case named:
			parts[last].name = stretch
		case purposed:
			parts[last].purpose = stretch
		default:
			parts = append(parts, part{link: previous.link, tokens: stretch})
		}
		previous = next
	}
	return parts
}

// possessive rewrites "Ana's Edit button" as "Edit button for Ana".
func possessive(tokens []token) []token {
	for i, t := range tokens[:max(0, len(tokens)-1)] {
		owner, found := strings.CutSuffix(strings.ReplaceAll(t.text, "’", "'"), "'s")
		if found && !t.quoted {
			rewritten := slices.Concat(tokens[i+1:], []token{{text: "for"}}, tokens[:i])
			if owner != "" {
				rewritten = append(rewritten, token{text: owner, literal: t.literal})
			}
			return rewritten
		}
	}
	return nil
}

func keywords(tokens []token) string {
	words := make([]string, len(tokens))
	for i, t := range tokens {
		words[i] = t.keyword()
	}
	return strings.Join(words, " ")
}

func textOf(tokens []token) string {
	words := make([]string, len(tokens))
	for i, t := range tokens {
		words[i] = t.text
	}
	return strings.Join(words, " ")
}

func (p part) String() string {
	text := textOf(p.tokens)
	if p.name != nil {
		text += ` named "` + textOf(p.name) + `"`
	}
	if p.holds != nil {
		text += ` containing "` + textOf(p.holds) + `"`
	}
	return text
}
