package testfile

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"

	"github.com/plainstep/plainstep/internal/diag"
)

// FeatureExtension ends the name of a Gherkin file.
const FeatureExtension = ".feature"

// IsFeatureFile says whether a file is read as Gherkin.
func IsFeatureFile(name string) bool { return strings.EqualFold(filepath.Ext(name), FeatureExtension) }

var (
	featureStart = regexp.MustCompile(`\A(?:\s*[#@].*\n)*\s*(?:Feature|Ability|Business Need):|\A\s*#\s*language\s*:\s*[\w-]+\s*\n`)
	keywordLine  = regexp.MustCompile(`(?m)^\s*(Scenario|Scenario Outline|Scenario Template|Example):|\A\s*#\s*language\s*:`)
)

// IsGherkin tells Gherkin from Markdown, for a text that has no file name to go by.
func IsGherkin(text string) bool {
	return featureStart.MatchString(text) && keywordLine.MatchString(text) && !slices.ContainsFunc(strings.Split(text, "\n"), numberedItem.MatchString)
}

var numberedItem = regexp.MustCompile(`^(\d+[.)]|-) `)

// feature is a Gherkin file whose steps are still to be read.
type feature struct {
	*messages.Feature
	src Source
}

// lineScanner hands the parser the lines of a source, which may be longer than its own scanner allows.
type lineScanner struct {
	lines []string
	read  int
}

func (s *lineScanner) Scan() (*gherkin.Line, bool, error) {
	line := &gherkin.Line{LineNumber: s.read + 1, AtEof: s.read >= len(s.lines)}
	if !line.AtEof {
		line.LineText = s.lines[s.read]
		line.TrimmedLineText = strings.TrimLeft(line.LineText, " \t")
		s.read++
	}
	return line, line.AtEof, nil
}

// parseFeature reads the structure of a Gherkin file. Its steps wait until all reusable steps are known.
func (l *loader) parseFeature(src Source) *document {
	doc := &document{file: src.File}
	src = src.withoutInvisibleMargins()
	builder := gherkin.NewAstBuilder((&messages.Incrementing{}).NewId)
	parser := gherkin.NewParser(builder)
	parser.StopAtFirstError(true)
	if err := parser.Parse(&lineScanner{lines: src.Lines}, gherkin.NewMatcher(gherkin.DialectsBuiltin())); err != nil {
		l.add(syntaxMistake(src, err))
	} else if parsed := builder.GetGherkinDocument().Feature; parsed == nil {
		l.at(diag.Place{File: src.File}, "this file has no test", `Write "Feature:" and a "Scenario:" in it, or move it out of the folder of tests.`)
	} else {
		doc.feature = &feature{Feature: parsed, src: src}
	}
	return doc
}

// parserError is the form of the parser's errors, whose type it does not export.
var parserError = regexp.MustCompile(`(?m)^\((\d+):\d+\): (.*)$`)

func syntaxMistake(src Source, err error) *diag.Diagnostic {
	found := parserError.FindStringSubmatch(err.Error())
	if found == nil {
		return &diag.Diagnostic{Place: diag.Place{File: src.File}, Message: "this is not valid Gherkin: " + err.Error()}
	}
	line, _ := strconv.Atoi(found[1])
	d := &diag.Diagnostic{Place: src.place(line), Message: "this is not valid Gherkin: " + found[2]}
	switch cause := found[2]; {
	case strings.HasPrefix(cause, "unexpected end of file"):
		d.Place = src.place(strings.Count(strings.TrimSpace("."+strings.Join(src.Lines, "\n")), "\n") + 1)
		d.Message = "the file ends inside a doc string, or after tags that belong to nothing"
	case strings.HasPrefix(cause, "expected:") && strings.Contains(cause, "#FeatureLine"):
		d.Message, d.Suggestion = "Gherkin does not allow this line here", `A file starts with "Feature:", after any tags and comments.`
	case strings.HasPrefix(cause, "expected:"):
		d.Message = "Gherkin does not allow this line here"
		d.Suggestion = `A step starts with Given, When, Then, And or But, and a comment with "#". Tags stand above a feature, a rule, a scenario or its examples.`
	}
	return d
}

func (f *feature) place(at *messages.Location) diag.Place { return f.src.place(int(at.Line)) }

var (
	titleKeywords = []string{"Scenario", "Scenario Outline", "Scenario Template", "Background", "Examples", "Rule"}
	stepKeywords  = []string{"Given", "When", "Then", "And", "But"}
)

// checkDescription refuses what Gherkin takes for a comment only because its keyword is mistyped or out of place.
// Over steps a description is held to more than under the title of a feature or a rule, where a story is told.
func (l *loader) checkDescription(f *feature, title *messages.Location, description string, overSteps bool) {
	number := int(title.Line)
	for line := range strings.Lines(description) {
		text := strings.TrimSpace(line)
		for number++; number < len(f.src.Lines) && strings.TrimSpace(f.src.Lines[number-1]) != text; {
			number++
		}
		label, _, labelled := strings.Cut(text, ":")
		word, rest, _ := strings.Cut(text, " ")
		word = strings.TrimRight(word, ":,")
		keyword := slices.ContainsFunc(stepKeywords, func(k string) bool { return strings.EqualFold(k, word) })
		switch place := f.src.place(number); {
		case l.exhausted():
			return
		case labelled && len(label) > len("Rules") && didYouMean(label, titleKeywords) != "" && (overSteps || didYouMean(label, []string{"Examples"}) == ""):
			l.at(place, "Gherkin takes this line for a comment, since its keyword is mistyped or out of place", didYouMean(label, titleKeywords))
		case word == "Given", keyword && understandPlain(rest) != nil, overSteps && isLostStep(text, word, rest, keyword):
			l.at(place, "this looks like a step, but Gherkin takes it for a comment",
				`A step stands under "Scenario:", and starts with Given, When, Then, And or But. If it is a comment, start it with "#".`)
		case overSteps && (strings.HasPrefix(text, "|") || strings.HasPrefix(text, `"""`)):
			l.at(place, "this belongs to no step", fmt.Sprintf("Put it under its step, or start it with %q.", "#"))
		}
	}
}

var actor = regexp.MustCompile(`^(I|(the )?user) `)

// isLostStep tells a step from a title that runs on, as "and the page stays open" does.
func isLostStep(text, word, rest string, keyword bool) bool {
	nearKeyword := keyword || len(word) > 3 && didYouMean(word, stepKeywords) != ""
	unlikeProse := strings.EqualFold(word, "given") || keyword && word != strings.ToLower(word) || actor.MatchString(rest)
	slipped := nearKeyword && (unlikeProse && !sentenceEnd.MatchString(text) || understandPlain(rest) != nil)
	return slipped || likenessOf(text, sentenceEnd.MatchString(text)) == likeStep && (handVerb.MatchString(text) || literal.MatchString(text))
}

var closedRow = regexp.MustCompile(`(^|[^\\])(\\\\)*\|\s*(#[^|]*)?$`)

// cells returns the texts of a row. Gherkin passes over whatever follows the last bar.
func (l *loader) cells(f *feature, r *messages.TableRow) (texts []string) {
	if place := f.place(r.Location); !closedRow.MatchString(place.Excerpt) || len(r.Cells) == 0 {
		l.at(place, "this row does not end in a bar, so its last cell would be lost", `End it with "|".`)
	}
	for _, cell := range r.Cells {
		texts = append(texts, cell.Value)
	}
	return texts
}
