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
			l.count(len(l.inlineWhole(b, nil)), b.place)
		}
	}
	common := Test{File: doc.file, Settings: doc.settings, Session: l.session(doc.session), Users: l.userSessions(doc), Reusable: reusable}
	once, remembered := l.once(doc, common)
	opening := slices.Concat(l.login(doc, nil), l.inline(doc.before, nil))
	common.After, common.Once = l.inline(doc.after, nil), once
	common.SecretValues = l.takeSecretValues()
	var tests []*Test
	titles := map[string]bool{}
	for _, hook := range once.Hooks() {
		titles[hook.Title] = true
	}
	for _, b := range doc.tests {
		if l.total > MaxSuiteSteps {
			break
		}
		test := common
		test.Title, test.Line, test.Skip, test.KnownBug = b.name, b.place.Line, b.skip, b.knownBug
		test.ID, test.Tags, test.Sentences, test.Span = b.id, slices.Concat(test.Tags, b.tags), b.sentences, b.span
		test.Steps = slices.Concat(opening, l.inline(b.opening, nil))
		test.Opening = len(test.Steps)
		test.Steps = append(test.Steps, l.inline(b.steps, nil)...)
		test.SecretValues = slices.Concat(test.SecretValues, l.takeSecretValues())
		tests = append(tests, l.rowsOf(test, b, remembered, titles)...)
	}
	once.foreseeSecrets(tests)
	l.checkUserNames(doc, slices.Concat(tests, once.Hooks()))
	siblings := slices.Sorted(maps.Keys(titles))
	for _, test := range slices.Concat(tests, once.Hooks()) {
		test.Siblings = siblings
	}
	return tests
}

// rowsOf returns a test for each row of a body's data, and adds their titles to those that are taken.
func (l *loader) rowsOf(test Test, b *body, remembered []string, titles map[string]bool) (tests []*Test) {
	all := slices.Concat(test.Steps, test.After)
	l.fitsOneTest(all, b.place)
	rows := []map[string]string{b.vars}
	if b.data != nil {
		rows = l.variables(b.data)
	}
	if !l.count(len(rows)*len(all), b.place) {
		return nil
	}
	if b.data != nil {
		l.checkColumnsAreUsed(b.data, all)
		if at := slices.IndexFunc(b.data.header, func(name string) bool { return slices.Contains(remembered, name) }); at >= 0 {
			l.at(b.data.place, fmt.Sprintf(`"Before all" remembers ${%s}, which would hide this column`, b.data.header[at]), "Rename one of them.")
		}
	}
	secrets := step.Variables(strings.Join(test.SecretValues, ""))
	shown := slices.DeleteFunc(b.data.shownColumns(all), func(name string) bool { return slices.Contains(secrets, name) })
	for i, vars := range rows {
		run := test
		run.Vars, run.Row = l.withHeldOf(all, vars), b.row
		if b.data != nil {
			run.Title = rowTitle(b.name, shown, vars, i, titles)
			run.Row, run.Span.Row = strings.TrimPrefix(run.Title, b.name), b.data.rows[i].place.Line
		}
		titles[run.Title] = true
		// A test may be skipped for want of a variable or a file.
		if test.Skip == "" {
			l.verify(all, run.Vars, remembered)
		}
		tests = append(tests, &run)
	}
	return tests
}

func (l *loader) session(named reference) *Session {
	l.takeSecretValues()
	if named.name == "" {
		return nil
	}
	run := l.withValuesFound(step.Step{Verb: step.Run, Value: named.name, Place: named.place})
	if run.Verb != step.Run {
		return nil
	}
	b := l.reusable(run.Value, run.Place)
	if b == nil {
		return nil
	}
	given := l.argumentsOf(b, run)
	session := &Session{Name: l.sessionName(given.fill(b.name)), Steps: l.inlineWhole(b, given)}
	session.Vars, session.SecretValues = l.withHeldOf(session.Steps, nil), l.takeSecretValues()
	l.verify(session.Steps, session.Vars, nil)
	return session
}

// sessionName shows a session's values, and tells apart two that differ only in a secret.
func (l *loader) sessionName(filled string) string {
	name := withHeld(filled, l.held)
	if l.sessions == nil {
		l.sessions = map[string][]string{}
	}
	if !slices.Contains(l.sessions[name], filled) {
		l.sessions[name] = append(l.sessions[name], filled)
	}
	if at := slices.Index(l.sessions[name], filled); at > 0 {
		return fmt.Sprintf("%s (%d)", name, at+1)
	}
	return name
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
	if other.beforeAll != nil || other.afterAll != nil {
		l.at(doc.login.place, `a login file runs in every test, so it can't have "Before all" or "After all"`, "Move those steps to this file.")
	}
	return slices.Concat(l.login(other, through), l.inline(other.before, nil), l.inline(bodies[0].opening, nil), l.inline(bodies[0].steps, nil))
}

// inlineWhole returns reusable steps as they run by themselves.
func (l *loader) inlineWhole(b *body, given arguments) []step.Step {
	steps := l.inline(l.withArguments(b, given), []*body{b})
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
		if s.User != "" {
			all = append(all, step.Step{Verb: step.SwitchUser, Value: s.User, Text: "As " + withHeld(s.User, l.held), Place: s.Place})
		}
		switch b := l.reusable(s.Value, s.Place); {
		case b == nil || len(b.steps) == 0:
		case slices.Contains(within, b):
			l.at(s.Place, fmt.Sprintf("the steps %q would run themselves for ever", b.name), "")
		case len(within) >= MaxNesting:
			l.at(s.Place, fmt.Sprintf("reusable steps run one another more than %d deep", MaxNesting), "")
		default:
			given := l.argumentsOf(b, s)
			inner := l.inline(l.withArguments(b, given), append(within, b))
			l.checkArgumentsStay(given, inner, s.Place)
			all = append(all, inner...)
			continue
		}
		// A Run that failed still counts as a step, so that the limit on steps also ends a tangle of cycles.
		all = append(all, s)
	}
	return all
}

// verify checks that the variables and files of steps will be there when they run. Remembered holds the names from "Before all".
func (l *loader) verify(steps []step.Step, columns map[string]string, remembered []string) {
	known := append([]string{"unique"}, remembered...)
	for name := range columns {
		known = append(known, name)
	}
	for _, s := range steps {
		// A Run that is left has been reported, and the values in it stand for nothing.
		if s.Verb == step.Run {
			continue
		}
		for _, name := range s.Variables() {
			if !step.IsBuiltIn(name) && !slices.Contains(known, name) && (l.opts.KnownVar == nil || !l.opts.KnownVar(name)) {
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
	suggestion := didYouMean(name, slices.DeleteFunc(slices.Clone(known), func(name string) bool { _, held := l.held[name]; return held }))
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
	path := Beside(place.File, name)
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

// Beside returns the path of a file that is named in another.
func Beside(file, name string) string {
	if path := filepath.FromSlash(name); filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(file), filepath.FromSlash(name))
}
