package target

import (
	"slices"
	"strings"
)

// Link says how a further part of a description bears on the part before it.
type Link uint8

// The links. Those up to Under name a container, and the rest a neighbour.
const (
	Inside Link = iota + 1
	BelongsTo
	Under
	NextTo
	Above
	Below
	LeftOf
	RightOf
	After
	Before
	holding
	// having is "with", which gives either what an element holds or what it is called.
	having
	named
	purposed
)

var links = map[string]Link{
	"in": Inside, "inside": Inside, "within": Inside, "inside of": Inside, "on": Inside, "from": Inside, "at": Inside,
	"for": BelongsTo, "of": BelongsTo, "belonging to": BelongsTo, "by": BelongsTo, "under": Under, "underneath": Under, "beneath": Under,
	"next to": NextTo, "beside": NextTo, "near": NextTo, "adjacent to": NextTo, "alongside": NextTo, "close to": NextTo,
	"above": Above, "over": Above, "on top of": Above, "below": Below, "after": After, "following": After, "before": Before, "preceding": Before,
	"left of": LeftOf, "to the left of": LeftOf, "on the left of": LeftOf, "to left of": LeftOf, "at the left of": LeftOf,
	"right of": RightOf, "to the right of": RightOf, "on the right of": RightOf, "to right of": RightOf, "at the right of": RightOf,
	"containing": holding, "that contains": holding, "which contains": holding, "with": having, "showing": holding, "that shows": holding,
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

// tokenize returns no tokens if a variable is empty.
func tokenize(pieces []Piece, expand func(string) string) []token {
	var tokens []token
	for _, piece := range pieces {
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

// stretch is the words of a Part, before they are understood.
type stretch struct {
	link   Link
	tokens []token
	// holds is what "containing" says is in it, name what "labelled" calls it, and purpose what "that" says it does.
	holds, name, purpose []token
	mayBeName            bool
}

type cut struct {
	from, to int
	link     Link
}

// readings returns each way to cut a description into parts, since "in" and "for" may also belong to a name.
func readings(tokens []token) [][]stretch {
	cuts := findCuts(tokens)
	var all [][]stretch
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
	if owned := possessive(tokens, cuts); owned != nil {
		all = append(all, readings(owned)...)
	}
	for _, spelt := range [][]token{compound(tokens), between(tokens)} {
		if parts := cutInto(spelt, findCuts(spelt)); parts != nil {
			all = append(all, parts)
		}
	}
	return all
}

func findCuts(tokens []token) []cut {
	var cuts []cut
	for i := 1; i < len(tokens)-1 && len(cuts) < mostLinks; i++ {
		for length := min(longestLink, len(tokens)-1-i); length > 0; length-- {
			// In "the top right of the page", the link is "of".
			if l, ok := links[keywords(tokens[i:i+length])]; ok && (l != LeftOf && l != RightOf || !slices.Contains(sideWords, tokens[i-1].keyword())) {
				cuts = append(cuts, cut{i, i + length, l})
				i += length - 1
				break
			}
		}
	}
	return cuts
}

func cutInto(tokens []token, cuts []cut) []stretch {
	var parts []stretch
	previous := cut{}
	for _, next := range append(cuts, cut{from: len(tokens)}) {
		words := tokens[previous.to:next.from]
		if next.link != 0 && len(words) > 1 && slices.Contains([]string{"just", "directly", "immediately", "right"}, words[len(words)-1].keyword()) && next.link != BelongsTo {
			words = words[:len(words)-1]
		}
		if len(words) == 0 {
			return nil
		}
		switch last := len(parts) - 1; previous.link {
		case holding, having:
			if parts[last].holds != nil {
				return nil
			}
			parts[last].holds, parts[last].mayBeName = words, previous.link == having
		case named:
			parts[last].name = words
		case purposed:
			parts[last].purpose = words
		default:
			parts = append(parts, stretch{link: previous.link, tokens: words})
		}
		previous = next
	}
	return parts
}

// possessive rewrites "Ana's Edit button" as "Edit button for Ana", and "Edit in Ana's row" as "Edit in the row for Ana".
func possessive(tokens []token, cuts []cut) []token {
	for i, t := range tokens[:max(0, len(tokens)-1)] {
		owner, found := strings.CutSuffix(strings.ReplaceAll(t.text, "’", "'"), "'s")
		if found && !t.quoted {
			from := 0
			for _, c := range cuts {
				if c.to <= i && c.link < holding {
					from = c.to
				}
			}
			rewritten := slices.Concat(tokens[:from], []token{{text: "the"}}[:min(from, 1)], tokens[i+1:], []token{{text: "for"}}, tokens[from:i])
			if owner != "" {
				rewritten = append(rewritten, token{text: owner, literal: t.literal})
			}
			return rewritten
		}
	}
	return nil
}

// compound rewrites "the dialog title" as "the title in the dialog", and "the last breadcrumb item" likewise.
func compound(tokens []token) []token {
	words, last := withoutArticle(tokens), len(tokens)-1
	if len(words) == len(tokens) || len(words) < 2 || len(findCuts(tokens)) > 0 {
		return nil
	}
	isWhole := func(k Kind) bool {
		return k.OneOf("dialog", "breadcrumb", "card", "column", "section", "form", "sidebar", "footer")
	}
	isPart := func(k Kind) bool { return k.OneOf("heading", "item") }
	if !slices.ContainsFunc(kindsOf(tokens[last-1:last]), isWhole) || !slices.ContainsFunc(kindsOf(tokens[last:]), isPart) {
		return nil
	}
	owner := words[:len(words)-1]
	if order, rest := cutOrder(owner); order != 0 && slices.Contains(kindsOf(tokens[last:]), "item") {
		return slices.Concat(tokens[:last-len(rest)], tokens[last:], []token{{text: "in"}, {text: "the"}}, rest)
	}
	part := tokens[last]
	if part.keyword() == "title" {
		part.text = "heading" // "The title in the form" would also be a field.
	}
	return slices.Concat(tokens[:1], []token{part, {text: "in"}, {text: "the"}}, owner)
}

// between rewrites "the button between Cut and Paste" as "the button after Cut before Paste".
func between(tokens []token) []token {
	at := func(word string) int {
		return slices.IndexFunc(tokens, func(t token) bool { return t.keyword() == word })
	}
	if at("between") < 1 || at("and") < at("between") {
		return nil
	}
	spelt := slices.Clone(tokens)
	spelt[at("between")].text, spelt[at("and")].text = "after", "before"
	return spelt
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

func (p stretch) String() string {
	text := textOf(p.tokens)
	if p.name != nil {
		text += ` named "` + textOf(p.name) + `"`
	}
	if p.holds != nil {
		text += ` containing "` + textOf(p.holds) + `"`
	}
	return text
}
