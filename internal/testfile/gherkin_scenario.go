package testfile

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"

	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/step"
)

// scenarios turns the scenarios of one feature into tests.
type scenarios struct {
	*loader
	*feature
	doc *document
	// titles holds those that are taken, and namesakes counts the scenarios of each name.
	titles    map[string]bool
	namesakes map[string]int
}

// inherited is what a feature or a rule gives each scenario in it.
type inherited struct {
	tags       []string
	background []step.Step
}

func (i inherited) tagged(tags []*messages.Tag) inherited {
	i.tags = slices.Clone(i.tags)
	for _, tag := range tags {
		i.tags = append(i.tags, strings.TrimPrefix(tag.Name, "@"))
	}
	return i
}

// readScenarios gives a Gherkin document its tests, once.
func (l *loader) readScenarios(doc *document) {
	if doc.feature == nil {
		return
	}
	s := &scenarios{loader: l, feature: doc.feature, doc: doc, titles: map[string]bool{}, namesakes: map[string]int{}}
	doc.feature, l.mistakesBefore = nil, len(l.list)
	if !s.isWithinLimits() {
		return
	}
	s.checkDescription(s.feature, s.Location, s.Description, false)
	ofFeature := inherited{}.tagged(s.Tags)
	for _, child := range s.Children {
		if child.Rule == nil {
			ofFeature = s.addChild(ofFeature, child.Background, child.Scenario)
			continue
		}
		s.checkDescription(s.feature, child.Rule.Location, child.Rule.Description, false)
		ofRule, before := ofFeature.tagged(child.Rule.Tags), len(doc.tests)
		for _, inner := range child.Rule.Children {
			ofRule = s.addChild(ofRule, inner.Background, inner.Scenario)
		}
		if len(doc.tests) == before && l.fileMistakes() == 0 {
			l.at(s.feature.place(child.Rule.Location), "this rule has no scenario", "")
		}
	}
	if len(doc.tests) == 0 && l.fileMistakes() == 0 {
		l.at(s.feature.place(s.Location), "this file has no test", `Write a "Scenario:" in it, or move it out of the folder of tests.`)
	}
}

// isWithinLimits counts a feature's tests and steps before any is read, since each row of an outline is read anew.
func (s *scenarios) isWithinLimits() bool {
	var all []*messages.Scenario
	for _, child := range s.Children {
		if all = append(all, child.Scenario); child.Rule != nil {
			for _, inner := range child.Rule.Children {
				all = append(all, inner.Scenario)
			}
		}
	}
	tests, steps := 0, 0
	for _, scenario := range slices.DeleteFunc(all, func(each *messages.Scenario) bool { return each == nil }) {
		runs := 0
		for _, examples := range scenario.Examples {
			runs += len(examples.TableBody)
		}
		tests, steps = tests+max(runs, 1), steps+max(runs, 1)*len(scenario.Steps)
	}
	if tests > MaxHeadings {
		s.at(diag.Place{File: s.doc.file}, fmt.Sprintf("this file has more than %d tests", MaxHeadings), "Split it into several files.")
	} else if steps > MaxSuiteSteps {
		s.tooManySteps(s.feature.place(s.Location))
	}
	return s.fileMistakes() == 0
}

// addChild reads a background or a scenario, and returns what holds for those that follow it.
func (s *scenarios) addChild(from inherited, background *messages.Background, scenario *messages.Scenario) inherited {
	if background != nil {
		s.checkDescription(s.feature, background.Location, background.Description, true)
		from.background = slices.Concat(from.background, s.readSteps(background.Steps, nil))
		return from
	}
	place, own := s.feature.place(scenario.Location), from.tagged(scenario.Tags)
	s.checkDescription(s.feature, scenario.Location, scenario.Description, true)
	name := cmp.Or(scenario.Name, s.Name, strings.TrimSuffix(filepath.Base(s.doc.file), FeatureExtension))
	switch {
	case len(scenario.Steps) == 0:
		s.at(place, "there are no steps here", "")
	case len(scenario.Examples) > 0:
		uses := s.columnUse(scenario)
		for _, examples := range scenario.Examples {
			s.addRows(name, own.tagged(examples.Tags), scenario, examples, uses)
		}
	case slices.Contains(gherkin.DialectsBuiltin().GetDialect(s.Language).ScenarioOutlineKeywords(), scenario.Keyword) && placeholder.MatchString(templateOf(scenario)):
		s.at(place, "this outline has no examples", `Give it a table under "Examples:".`)
	default:
		title := name
		for s.titles[title] {
			s.namesakes[name]++
			title = fmt.Sprintf("%s (%d)", name, s.namesakes[name]+1)
		}
		s.addTest(&body{name: title, place: place, span: spanOfScenario(scenario), steps: s.readSteps(scenario.Steps, nil)}, own)
	}
	return from
}

// addRows makes a test of each row of an outline's examples.
func (s *scenarios) addRows(name string, from inherited, outline *messages.Scenario, examples *messages.Examples, uses func(column string) bool) {
	s.checkDescription(s.feature, examples.Location, examples.Description, true)
	if len(examples.TableBody) == 0 {
		s.at(s.feature.place(examples.Location), "these examples have no rows", "Write a row of column names, and a row for each test.")
		return
	}
	if len(examples.TableHeader.Cells) > MaxColumns {
		s.at(s.feature.place(examples.TableHeader.Location), fmt.Sprintf("these examples have more than %d columns", MaxColumns), "")
		return
	}
	header := s.cells(s.feature, examples.TableHeader)
	s.checkColumns(header, s.feature.place(examples.TableHeader.Location), outline, uses)
	shown := slices.DeleteFunc(slices.Clone(header), step.IsSecretName)
	span := spanOfScenario(outline)
	for i, r := range examples.TableBody {
		if s.exhausted() {
			return
		}
		values := example{}
		for column, text := range s.cells(s.feature, r) {
			values[header[column]] = text
		}
		filled := values.fill(name)
		title := rowTitle(filled, shown, values, i, s.titles)
		for n := i + 1; s.titles[title]; n++ {
			title = rowTitle(filled, shown, values, n, s.titles)
		}
		span.Row = int(r.Location.Line)
		s.addTest(&body{name: title, span: span, row: strings.TrimPrefix(title, filled), vars: values, place: s.feature.place(r.Location), steps: s.readSteps(outline.Steps, values)}, from)
	}
}

func (s *scenarios) addTest(b *body, from inherited) {
	b.opening, b.tags, s.titles[b.name] = from.background, from.tags, true
	s.doc.tests = append(s.doc.tests, b)
}
