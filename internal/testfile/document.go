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
	users          []userSession
	before, after  []step.Step
	// beforeAll and afterAll are nil if the file has no such steps.
	beforeAll, afterAll *body
	tests               []*body
	reusable            []*body
	// reusableByKey holds the reusable steps by the nameKey of their names.
	reusableByKey map[string][]*body
	// feature holds a Gherkin file until its scenarios have become tests.
	feature *feature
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
	span  Span
	steps []step.Step
	data  *table
	marks
	// parameters names the values that reusable steps take.
	parameters []string
	// id and sentences belong to a test of a workspace.
	id        string
	sentences []string
	// A scenario has its backgrounds as its opening. One from an outline has its values, and the end of the name that shows them.
	opening []step.Step
	vars    map[string]string
	row     string
}

var (
	beforeHeading   = regexp.MustCompile(`^before[ -]?(each|every)( test)?$`)
	afterHeading    = regexp.MustCompile(`^after[ -]?(each|every)( test)?$`)
	onceHeading     = regexp.MustCompile(`^(before|after)[ -]?all( tests)?$`)
	reusableHeading = regexp.MustCompile(`(?i)^\**steps\s*:\**\s*(\S.*)$`)
	// stepHeading is a step that was written as a heading.
	stepHeading = regexp.MustCompile(`^` + emphasis + stepNumber + `\W+`)
	// proseHeading may stand over nothing but paragraphs.
	proseHeading = regexp.MustCompile(`^(notes?|about\b.*|overview|background|introduction|description|purpose|summary|comments?|remarks?|context|scope|references?|see also|prerequisites)$`)
)

// parse reads one file.
func (l *loader) parse(src Source) *document {
	l.mistakesBefore = len(l.list)
	if IsFeatureFile(src.File) || l.inMemory && IsGherkin(strings.Join(src.Lines, "\n")) {
		return l.parseFeature(src)
	}
	doc := &document{file: src.File, reusableByKey: map[string][]*body{}}
	front := findFrontMatter(src.withoutInvisibleMargins(), &l.mistakes)
	if !l.readFrontMatter(doc, src, front) {
		return doc
	}
	sections := scan(src.withSoftBreaks(front).withoutInvisibleMargins(), front, &l.mistakes)
	if len(sections)-1 > MaxHeadings {
		l.at(diag.Place{File: src.File}, fmt.Sprintf("this file has more than %d headings", MaxHeadings), "Split it into several files.")
		return doc
	}
	sections, l.mentioned = joinParts(sections), mentionedVariables(src)
	l.takeMarks(sections)
	plain := true
	for i, s := range sections {
		listed := l.hasList(s)
		plain = plain && !listed
		sections[i].hasSteps = listed || s.level > 1 && !s.isProse() && slices.ContainsFunc(s.blocks, block.isStepOfPart)
	}
	headed := slices.ContainsFunc(sections, func(s section) bool { return s.level > 1 })
	for i, s := range sections {
		group := i+1 < len(sections) && sections[i+1].level > s.level
		if l.exhausted() {
			break
		}
		if number := stepHeading.FindString(s.title); number != "" && likenessOf(s.title[len(number):], true) == likeStep {
			l.stepAsHeading(s)
		}
		if s.hasSteps || plain && len(s.blocks) > 0 && !s.isProse() && (s.level > 1 || !headed && !group) {
			b := l.readBody(s, plain)
			b.span = spanOfSection(sections[i:], src)
			l.place(doc, b, sections[i:])
		} else {
			l.checkSkipped(s, group)
		}
	}
	if len(doc.tests)+len(doc.reusable) == 0 && l.fileMistakes() == 0 && !l.exhausted() {
		l.at(diag.Place{File: src.File}, "this file has no test", "Write a list of steps in it, or move it out of the folder of tests.")
	}
	return doc
}

func (s section) isProse() bool { return proseHeading.MatchString(nameKey(s.title)) }

func (l *loader) stepAsHeading(s section) {
	l.at(s.place, "this looks like a step, but it is written as a heading", "Start it with a number or a dash.")
}

// checkSkipped makes sure that a section with no steps was not meant as a test.
func (l *loader) checkSkipped(s section, group bool) {
	if s.level > 1 && !group && !s.isProse() {
		l.at(s.place, "this heading has no steps under it", `Write the steps as a list, each after a number or a dash. Over mere remarks, write "## Notes".`)
		return
	}
	if s.level == 1 && !group && len(s.blocks) == 0 && likenessOf(s.title, false) == likeStep {
		l.stepAsHeading(s)
	}
	for _, b := range s.blocks {
		if !l.exhausted() && (b.likeness() == likeStep || b.role == expectedRole && b.isStepOfPart() && !s.isProse()) {
			l.unmarked(b.place)
		} else if !s.isProse() {
			l.passOver(b)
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
	case onceHeading.MatchString(key) && strings.HasPrefix(key, "before"):
		addHook(&doc.beforeAll, b)
	case onceHeading.MatchString(key):
		addHook(&doc.afterAll, b)
	case reusable != nil:
		b.name = reusable[1]
		l.placeReusable(doc, b)
	default:
		l.placeTest(doc, b, sections)
	}
	if isSpecial(sections[0].title) && sections[0].level > 2 {
		l.at(b.place, "this heading applies to the whole file", `Write it with "##".`)
	}
}

func isSpecial(title string) bool {
	key := nameKey(title)
	return beforeHeading.MatchString(key) || afterHeading.MatchString(key) || onceHeading.MatchString(key) || reusableHeading.MatchString(title)
}

func (l *loader) placeReusable(doc *document, b *body) {
	h, wrong := newHeading(b.name, b.place)
	if wrong != "" {
		l.at(b.place, wrong, "")
	} else if h.pattern != nil {
		b.parameters = h.pattern.parameters
		l.checkParameters(b)
	}
	if l.addNamed(&doc.reusable, b) {
		doc.reusableByKey[h.key] = append(doc.reusableByKey[h.key], b)
	}
}

func (l *loader) placeTest(doc *document, b *body, sections []section) {
	if b.place.Line == 0 && len(b.steps) > 0 {
		b.place = b.steps[0].Place
	}
	for _, inner := range sections[1:] {
		if inner.level <= sections[0].level {
			break
		}
		if inner.hasSteps && !isSpecial(inner.title) {
			l.at(b.place, fmt.Sprintf("there are steps both here and under %q, so it is unclear what is one test", inner.title),
				`Give each test a "##" heading. Steps that every test starts with go under "## Before each".`)
			return
		}
	}
	key, special := nameKey(b.name), []string{"Before each", "After each"}
	// "After call" is a title.
	if strings.HasSuffix(key, " all") || strings.HasSuffix(key, " al") {
		special = append(special, "Before all", "After all")
	}
	if near := didYouMean(key, special); key != "" && near != "" {
		l.at(b.place, "this heading is nearly a special one", near)
	}
	if b.name == "" {
		b.name = strings.TrimSuffix(filepath.Base(doc.file), filepath.Ext(doc.file))
	}
	l.addNamed(&doc.tests, b)
}

func (l *loader) addNamed(list *[]*body, b *body) (added bool) {
	for _, other := range *list {
		if other.name == b.name {
			l.at(b.place, fmt.Sprintf("%q is already the name of the steps on line %d", b.name, other.place.Line), "Give each its own name.")
			return false
		}
	}
	*list = append(*list, b)
	return true
}
