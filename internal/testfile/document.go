package testfile

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/step"
)

// document is one file, parsed but not yet joined with the others.
type document struct {
	file           string
	settings       Settings
	login, session reference
	before, after  []step.Step
	tests          []*body
	reusable       []*body
}

// reference is a name that front matter gives, and where it does.
type reference struct {
	name  string
	place diag.Place
}

// body is a named list of steps.
type body struct {
	name  string
	place diag.Place
	steps []step.Step
	data  *table
	// id, tags and sentences belong to a test of a workspace.
	id        string
	tags      []string
	sentences []string
}

var (
	beforeHeading   = regexp.MustCompile(`^before[ -]?(each|every)( test)?$`)
	afterHeading    = regexp.MustCompile(`^after[ -]?(each|every)( test)?$`)
	onceHeading     = regexp.MustCompile(`^(before|after)[ -]?all( tests)?$`)
	reusableHeading = regexp.MustCompile(`(?i)^\**steps\s*:\**\s*(\S.*)$`)
	// partHeading is a lesser heading that divides one test.
	partHeading = regexp.MustCompile(`^((test )?(steps|data)|expected( results?)?|checks|preconditions?|set-?up|examples|given|when|then|arrange|act|assert)$`)
	// proseHeading may stand over nothing but paragraphs.
	proseHeading = regexp.MustCompile(`^(notes?|about\b.*|overview|background|introduction|description|purpose|summary|comments?|remarks?|context|scope|references?|see also|prerequisites)$`)
)

// parse reads one file.
func (l *loader) parse(src Source) *document {
	l.mistakesBefore = len(l.list)
	doc := &document{file: src.File}
	defer func() {
		if l.fileMistakes() >= maxMistakes {
			l.at(diag.Place{File: src.File}, "there are too many mistakes in this file to list them all", "")
		}
	}()
	front := findFrontMatter(src, &l.mistakes)
	if !l.readFrontMatter(doc, src, front) {
		return doc
	}
	sections := joinParts(scan(src, front, &l.mistakes))
	if len(sections)-1 > MaxHeadings {
		l.at(diag.Place{File: src.File}, fmt.Sprintf("this file has more than %d headings", MaxHeadings), "Split it into several files.")
		return doc
	}
	plain := !slices.ContainsFunc(sections, section.hasSteps)
	headed := slices.ContainsFunc(sections, func(s section) bool { return s.level > 1 })
	for i, s := range sections {
		group := i+1 < len(sections) && sections[i+1].level > s.level
		if l.exhausted() {
			break
		}
		if s.hasSteps() || plain && len(s.blocks) > 0 && !proseHeading.MatchString(nameKey(s.title)) && (s.level > 1 || !headed && !group) {
			l.place(doc, l.readBody(s, plain), sections[i:])
		} else {
			l.checkSkipped(s, group)
		}
	}
	if len(doc.tests)+len(doc.reusable) == 0 && l.fileMistakes() == 0 && !l.exhausted() {
		l.at(diag.Place{File: src.File}, "this file has no test", "Write a list of steps in it, or move it out of the folder of tests.")
	}
	return doc
}

// joinParts folds headings such as "### Expected" into the test that they divide.
func joinParts(sections []section) []section {
	var joined []section
	for _, s := range sections {
		if last := len(joined) - 1; last > 0 && s.level > max(joined[last].level, 2) && partHeading.MatchString(nameKey(s.title)) {
			joined[last].blocks = append(joined[last].blocks, s.blocks...)
			continue
		}
		joined = append(joined, s)
	}
	return joined
}

// checkSkipped makes sure that a section with no steps was not meant as a test.
func (l *loader) checkSkipped(s section, group bool) {
	if s.level > 1 && !group && !proseHeading.MatchString(nameKey(s.title)) {
		l.at(s.place, "this heading has no steps under it", `Write the steps as a list, each after a number or a dash. Over mere remarks, write "## Notes".`)
		return
	}
	for _, b := range s.blocks {
		if s.level > 1 && !group && b.kind == proseBlock && looksLikeStep(textOf(b.place)) {
			l.unmarked(b.place)
		}
	}
}

// place gives a body its role in the document. Sections starts with the body's own.
func (l *loader) place(doc *document, b *body, sections []section) {
	key := nameKey(b.name)
	reusable := reusableHeading.FindStringSubmatch(b.name)
	if b.data != nil && isSpecial(b.name) {
		l.at(b.data.place, "only a test can have a table of data", "")
	}
	if len(b.steps) == 0 && l.fileMistakes() == 0 {
		l.at(b.place, "there are no steps here", "")
	}
	switch {
	case beforeHeading.MatchString(key):
		doc.before = append(doc.before, b.steps...)
	case afterHeading.MatchString(key):
		doc.after = append(doc.after, b.steps...)
	case onceHeading.MatchString(key):
		l.at(b.place, "steps can't run once for a whole file, since each test has a browser of its own",
			`Use "## Before each" or "## After each". To sign in only once, use "session:" in the front matter.`)
	case reusable != nil:
		b.name = reusable[1]
		l.addNamed(&doc.reusable, b)
	default:
		l.placeTest(doc, b, sections)
	}
	if isSpecial(sections[0].title) && sections[0].level > 2 {
		l.at(b.place, "this heading applies to the whole file", `Write it with "##".`)
	}
}

func isSpecial(title string) bool {
	return beforeHeading.MatchString(nameKey(title)) || afterHeading.MatchString(nameKey(title)) || reusableHeading.MatchString(title)
}

func (l *loader) placeTest(doc *document, b *body, sections []section) {
	if b.place.Line == 0 && len(b.steps) > 0 {
		b.place = b.steps[0].Place
	}
	for _, inner := range sections[1:] {
		if inner.level <= sections[0].level {
			break
		}
		if inner.hasSteps() && !isSpecial(inner.title) {
			l.at(b.place, fmt.Sprintf("there are steps both here and under %q, so it is unclear what is one test", inner.title),
				`Give each test a "##" heading. Steps that every test starts with go under "## Before each".`)
			return
		}
	}
	if key := nameKey(b.name); key != "" && didYouMean(key, []string{"before each", "after each"}) != "" {
		l.at(b.place, "this heading is nearly a special one", didYouMean(key, []string{"Before each", "After each"}))
	}
	if b.name == "" {
		b.name = strings.TrimSuffix(filepath.Base(doc.file), filepath.Ext(doc.file))
	}
	l.addNamed(&doc.tests, b)
}

func (l *loader) addNamed(list *[]*body, b *body) {
	for _, other := range *list {
		if other.name == b.name {
			l.at(b.place, fmt.Sprintf("%q is already the name of the steps on line %d", b.name, other.place.Line), "Give each its own name.")
			return
		}
	}
	*list = append(*list, b)
}
