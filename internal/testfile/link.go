package testfile

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/step"
)

// link turns a document into tests that need nothing else to run.
func (l *loader) link(doc *document) []*Test {
	l.readScenarios(doc)
	var reusable []string
	for _, b := range doc.reusable {
		reusable = append(reusable, b.name)
		if l.total <= MaxSuiteSteps {
			l.count(len(l.inlineWhole(b)), b.place)
		}
	}
	session := l.session(doc)
	opening := slices.Concat(l.login(doc, nil), l.inline(doc.before, nil))
	after := l.inline(doc.after, nil)
	var tests []*Test
	titles := map[string]bool{}
	for _, b := range doc.tests {
		test := Test{Title: b.name, File: doc.file, Line: b.place.Line, Settings: doc.settings, After: after, Session: session, Reusable: reusable}
		test.ID, test.Tags, test.Sentences = b.id, slices.Concat(test.Tags, b.tags), b.sentences
		if l.total > MaxSuiteSteps {
			break
		}
		test.Steps = slices.Concat(opening, l.inline(b.opening, nil), l.inline(b.steps, nil))
		all := slices.Concat(test.Steps, after)
		l.fitsOneTest(all, b.place)
		rows := []map[string]string{b.vars}
		if b.data != nil {
			rows = l.variables(b.data)
		}
		if !l.count(len(rows)*len(all), b.place) {
			break
		}
		if b.data != nil {
			l.checkColumnsAreUsed(b.data, all)
		}
		shown := b.data.shownColumns(all)
		for i, vars := range rows {
			run := test
			run.Vars, run.Row = vars, b.row
			if b.data != nil {
				run.Title = rowTitle(b.name, shown, vars, i, titles)
				run.Row = strings.TrimPrefix(run.Title, b.name)
			}
			titles[run.Title] = true
			l.verify(all, vars)
			tests = append(tests, &run)
		}
	}
	siblings := slices.Sorted(maps.Keys(titles))
	for _, test := range tests {
		test.Siblings = siblings
	}
	return tests
}

func (l *loader) session(doc *document) *Session {
	if doc.session.name == "" {
		return nil
	}
	b := l.reusable(doc.session.name, doc.session.place)
	if b == nil {
		return nil
	}
	session := &Session{Name: b.name, Steps: l.inlineWhole(b)}
	l.verify(session.Steps, nil)
	return session
}

// login returns the steps of the document's login file. Through lists the files that led to this one.
func (l *loader) login(doc *document, through []*document) []step.Step {
	if doc.login.name == "" {
		return nil
	}
	path, ok := l.existing(doc.login.name, doc.login.place)
	if !ok {
		return nil
	}
	other := l.open(path)
	if other == nil {
		return nil
	}
	if through = append(through, doc); slices.Contains(through, other) {
		l.at(doc.login.place, "this login file leads back to itself", "")
		return nil
	}
	l.readScenarios(other)
	bodies := other.tests
	if len(bodies) == 0 {
		bodies = other.reusable
	}
	if len(bodies) != 1 || bodies[0].data != nil || bodies[0].vars != nil {
		l.at(doc.login.place, "a login file holds exactly one list of steps, and no table of data", "")
		return nil
	}
	return slices.Concat(l.login(other, through), l.inline(other.before, nil), l.inline(bodies[0].opening, nil), l.inline(bodies[0].steps, nil))
}

// inlineWhole returns reusable steps as they run by themselves.
func (l *loader) inlineWhole(b *body) []step.Step {
	steps := l.inline(b.steps, []*body{b})
	l.fitsOneTest(steps, b.place)
	return steps
}

// inline puts reusable steps in the place of each Run. Within lists the reusable steps that are being run already.
// It stops once there are more than MaxSteps, which its callers must refuse.
func (l *loader) inline(steps []step.Step, within []*body) []step.Step {
	var all []step.Step
	for _, s := range steps {
		if len(all) > MaxSteps {
			break
		}
		if s.Verb != step.Run {
			all = append(all, s)
			continue
		}
		switch b := l.reusable(s.Value, s.Place); {
		case b == nil || len(b.steps) == 0:
		case slices.Contains(within, b):
			l.at(s.Place, fmt.Sprintf("the steps %q would run themselves for ever", b.name), "")
		case len(within) >= MaxNesting:
			l.at(s.Place, fmt.Sprintf("reusable steps run one another more than %d deep", MaxNesting), "")
		default:
			all = append(all, l.inline(b.steps, append(within, b))...)
			continue
		}
		// A Run that failed still counts as a step, so that the limit on steps also ends a tangle of cycles.
		all = append(all, s)
	}
	return all
}

// verify checks that the variables and files of steps will be there when they run.
func (l *loader) verify(steps []step.Step, columns map[string]string) {
	known := []string{"unique"}
	for name := range columns {
		known = append(known, name)
	}
	for _, s := range steps {
		for _, name := range s.Variables() {
			if !slices.Contains(known, name) && (l.opts.KnownVar == nil || !l.opts.KnownVar(name)) {
				l.unknownVariable(s.Place, name, known)
			}
		}
		if s.Verb.Remembers() {
			known = append(known, s.Extra)
		}
		if s.File() == "" {
			continue
		}
		// A file whose name is only known at run time can't be looked for now.
		name, err := step.Expand(s.File(), func(name string) (string, bool) { value, ok := columns[name]; return value, ok })
		if err == nil || l.inMemory {
			l.existing(name, s.Place)
		}
	}
}

func (l *loader) unknownVariable(place diag.Place, name string, known []string) {
	if at := strings.Index(textOf(place), "${"+name+"}"); at >= 0 {
		place.Start += at
		place.End = place.Start + len(name) + len("${}")
	}
	suggestion := didYouMean(name, known)
	if suggestion == "" {
		suggestion = fmt.Sprintf(`Give it with --var %s=… or in the environment, or write \${ for the characters themselves.`, name)
	}
	l.at(place, fmt.Sprintf("nothing gives ${%s} a value", name), suggestion)
}

// existing returns the path of a file that is named at place, if it is there.
func (l *loader) existing(name string, place diag.Place) (string, bool) {
	if l.inMemory {
		l.at(place, "only a test that is saved as a file can use other files", "")
		return "", false
	}
	path := filepath.FromSlash(name)
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(place.File), path)
	}
	if mistake := l.opts.forbids(path); mistake != nil {
		l.at(place, mistake.Message, "")
		return "", false
	}
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		l.at(place, "there is no file "+path, "A path is relative to the file that it is written in.")
		return "", false
	}
	return path, true
}
