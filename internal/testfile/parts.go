package testfile

import (
	"regexp"
	"slices"

	"github.com/plainstep/plainstep/internal/step"
)

// role is what a part of a test is for. A lesser heading or a label, such as "Expected:", begins a part.
type role int

const (
	noRole role = iota
	dataRole
	setupRole
	stepsRole
	expectedRole
)

var (
	partName  = regexp.MustCompile(`^(?:((?:test )?data|examples)|(pre-?conditions?|set-?up|given|arrange)|((?:test )?steps|steps to reproduce|actions?|procedure|when|act)|(expected(?: (?:results?|outcomes?|behaviou?r))?|expectations?|checks|verifications?|then|assert))$`)
	partLabel = regexp.MustCompile(`^[*_]{0,3}(\pL[\pL -]{1,24}?)(?:[*_]{0,3}:[*_]{0,3}(?:\s+|$)|[*_]{2,3}$)`)
)

func roleOf(name string) role {
	found := partName.FindStringSubmatch(nameKey(name))
	if found == nil {
		return noRole
	}
	return role(slices.Index(found[1:], found[0]) + 1)
}

// joinParts folds headings such as "### Expected" into the test that they divide.
func joinParts(sections []section) []section {
	var joined []section
	for _, s := range sections {
		markSentences(s.blocks)
		if last := len(joined) - 1; last > 0 && s.level > max(joined[last].level, 2) && roleOf(s.title) != noRole {
			joined[last].blocks = append(joined[last].blocks, withRoles(s.blocks, roleOf(s.title))...)
			continue
		}
		s.blocks = withRoles(s.blocks, noRole)
		joined = append(joined, s)
	}
	return joined
}

// withRoles gives each line the role of its part. A label by itself begins a part, and one before a text holds for that text.
func withRoles(blocks []block, current role) (kept []block) {
	begun := 0
	endPart := func() {
		part := kept[begun:]
		alone := current >= stepsRole && !slices.ContainsFunc(part, func(b block) bool {
			if b.role != current || b.kind == fenceBlock {
				return false
			}
			return b.kind != proseBlock || b.likeness() > likeProse || literal.MatchString(textOf(b.place))
		})
		for i := range part {
			part[i].required = part[i].required || alone
		}
		// A code block is a comment, except where it may hold a check, or all the steps.
		part = slices.DeleteFunc(part, func(b block) bool { return b.kind == fenceBlock && !b.required && b.role != expectedRole })
		kept = kept[:begun+len(part)]
		begun = len(kept)
	}
	for _, b := range blocks {
		b.role = current
		if found := partLabel.FindStringSubmatch(textOf(b.place)); found != nil && b.kind != rowBlock && roleOf(found[1]) > dataRole {
			if found[0] == textOf(b.place) {
				endPart()
				current = roleOf(found[1])
				continue
			}
			b.place.Start += len(found[0])
			b.role, b.attached = roleOf(found[1]), false
			b.required = b.role >= stepsRole
		}
		if len(kept) == begun {
			b.attached = b.attached && b.kind == rowBlock
		}
		kept = append(kept, b)
	}
	endPart()
	return kept
}

// isStepOfPart says whether a line of prose is a step by where it stands.
func (b block) isStepOfPart() bool {
	if b.kind != proseBlock || b.role < setupRole {
		return false
	}
	text := textOf(b.place)
	switch like := likenessOf(text, b.inSentence); b.role {
	case setupRole:
		return like == likeStep
	case stepsRole:
		return b.required || like >= likeSummary
	default:
		return b.required || like > likeProse || text[len(text)-1] != ':' && !isAside(text)
	}
}

// lineSteps reads a line of a test. Where results are expected, a text in quotes is a check by itself.
func (l *loader) lineSteps(b block, text string) []step.Step {
	sentence := SentenceOf(text)
	if b.role != expectedRole {
		return l.parseLine(b.place, sentence, false)
	}
	// There "Opens the dialog" is what the app should do, and no action of the test's.
	steps := understandPlain(sentence)
	return l.parseLine(b.place, sentence, steps == nil && (b.kind == proseBlock || len(step.Pieces(sentence)) == 1) || steps != nil && steps[0].Narrative)
}
