package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/plainstep/plainstep/internal/testfile"
)

// Tests is the front matter of tests.md.
type Tests struct {
	GeneratedAt time.Time `yaml:"generatedAt"`
	Strategy    string    `yaml:"strategy"`
	URL         string    `yaml:"url,omitempty"`
	Login       string    `yaml:"login,omitempty"`
	Coverage    Coverage  `yaml:"coverage"`
	Tests       []Test    `yaml:"tests"`
	Dropped     []Dropped `yaml:"dropped,omitempty"`
	// Settings holds whatever else a user has added, such as a timeout.
	Settings map[string]any `yaml:",inline"`
}

// Coverage says what has a proven test, and what has not.
type Coverage struct {
	FlowsCovered []string `yaml:"flowsCovered"`
	// EstimatedCoverage is counted, in spite of its name: it is the share of ControlsSeen that a test uses.
	EstimatedCoverage string   `yaml:"estimatedCoverage"`
	FlowsNotCovered   []string `yaml:"flowsNotCovered,omitempty"`
	// ControlsSeen counts the kinds of form, link and button that were seen.
	ControlsSeen int        `yaml:"controlsSeen,omitempty"`
	Untested     []Untested `yaml:"untested,omitempty"`
}

// Tested counts the kinds of control that a test uses.
func (c Coverage) Tested() int { return c.ControlsSeen - len(c.Untested) }

// Untested is a kind of form, link or button that no test uses.
type Untested struct {
	Kind   string `yaml:"kind"`
	Name   string `yaml:"name"`
	Page   string `yaml:"page"`
	Reason string `yaml:"reason"`
}

// Test is one test of tests.md. Its expected outcomes are checks that follow its steps.
type Test struct {
	ID               string   `yaml:"id"`
	Name             string   `yaml:"name"`
	Category         string   `yaml:"category"`
	Purpose          string   `yaml:"purpose"`
	Preconditions    []string `yaml:"preconditions"`
	Steps            []Step   `yaml:"steps"`
	ExpectedOutcomes []string `yaml:"expectedOutcomes"`
	Tags             []string `yaml:"tags,flow"`

	Flow string `yaml:"flow,omitempty"`
	// Digest is that of the test as it was generated. A test that no longer has it is the user's, and is never replaced.
	Digest string `yaml:"digest,omitempty"`

	// written is the test as it stands in the file, with the user's comments and mistakes.
	written *yaml.Node
}

// Step is one step of a Test. A generated one has its whole sentence as its action.
type Step struct {
	StepNumber int    `yaml:"stepNumber"`
	Action     string `yaml:"action"`
	Element    string `yaml:"element,omitempty"`
	Target     string `yaml:"target,omitempty"`
	Value      string `yaml:"value,omitempty"`
	Expected   string `yaml:"expected,omitempty"`
}

// Dropped is a test that could not be proven.
type Dropped struct {
	Name   string `yaml:"name"`
	Reason string `yaml:"reason"`
}

// Sentences returns all that the test does and checks.
func (t Test) Sentences() (sentences []string) {
	for _, s := range t.Steps {
		parts := slices.DeleteFunc([]string{s.Action, s.Value, cmp.Or(s.Element, s.Target), s.Expected}, func(part string) bool { return part == "" })
		sentences = append(sentences, strings.Join(parts, ": "))
	}
	return append(sentences, t.ExpectedOutcomes...)
}

func (t Test) digest() string {
	// Stored digests are of these fields, in this order and form.
	return testfile.BodyDigest(fmt.Sprintf("{%v %v %v %v %v %v %v %v %v}", t.ID, t.Name, t.Category, t.Purpose, t.Preconditions, t.Steps, t.ExpectedOutcomes, t.Tags, t.Flow))
}

// IsGenerated says that nobody has written, changed or commented on the test by hand.
func (t Test) IsGenerated() bool { return t.Digest == t.digest() && !annotated(t.written) }

// Tests reads tests.md. It is empty if there is none.
func (w *Workspace) Tests() (*Tests, error) {
	var tests Tests
	err := w.read(TestsFile, &tests)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	delete(tests.Settings, "version")
	delete(tests.Settings, "bodyDigest")
	return &tests, err
}

// AddTest puts a proven test into tests.md, in place of the generated one with its id. With a reason, it is dropped
// instead. A test that the user has written or edited stays as it is.
func (w *Workspace) AddTest(test Test, dropReason, strategy string, flows []Flow) error {
	return w.changeTests(flows, func(file *Tests) {
		file.Strategy = strategy
		file.Dropped = slices.DeleteFunc(file.Dropped, func(d Dropped) bool { return d.Name == test.Name })
		at := slices.IndexFunc(file.Tests, func(t Test) bool { return t.ID == test.ID })
		if slices.ContainsFunc(file.Tests, func(t Test) bool { return t.ID != test.ID && t.Name == test.Name }) {
			test.Name += " (" + test.ID + ")"
		}
		test.Digest = test.digest()
		switch {
		case dropReason != "":
			// An earlier test of the flow stays: that it fails now may be just what it is for.
			file.Dropped = append(file.Dropped, Dropped{test.Name, dropReason})
		case at < 0:
			file.Tests = append(file.Tests, test)
			place := func(t Test) int { return slices.IndexFunc(flows, func(f Flow) bool { return f.ID == t.Flow }) }
			slices.SortStableFunc(file.Tests, func(a, b Test) int { return cmp.Compare(place(a), place(b)) })
		case file.Tests[at].IsGenerated():
			file.Tests[at] = test
		}
	})
}

// Conclude takes out the generated tests that have a reason to be dropped, by their ids, and stores what has no test.
func (w *Workspace) Conclude(dropped map[string]string, seen int, untested []Untested, flows []Flow) error {
	return w.changeTests(flows, func(file *Tests) {
		file.Tests = slices.DeleteFunc(file.Tests, func(t Test) bool {
			if dropped[t.ID] == "" || !t.IsGenerated() {
				return false
			}
			file.Dropped = append(file.Dropped, Dropped{t.Name, dropped[t.ID]})
			return true
		})
		file.Coverage.ControlsSeen, file.Coverage.Untested = seen, untested
	})
}

func (w *Workspace) changeTests(flows []Flow, change func(*Tests)) error {
	return w.Update(func(index *Index) error {
		file, err := w.Tests()
		if err != nil {
			return err
		}
		file.GeneratedAt, file.URL = Now(), cmp.Or(file.URL, index.URL)
		file.Login = cmp.Or(file.Login, relative(filepath.Dir(w.Path(TestsFile)), w.LoginFile(index)))
		change(file)
		file.cover(flows)
		index.Tests = &TestsEntry{file.GeneratedAt, w.URI(TestsFile), len(file.Tests)}
		return w.write(TestsFile, file, file.render())
	})
}

func (t *Tests) cover(flows []Flow) {
	t.Coverage.FlowsCovered, t.Coverage.FlowsNotCovered = nil, nil
	for _, flow := range flows {
		if slices.ContainsFunc(t.Tests, func(test Test) bool { return test.Flow == flow.ID }) {
			t.Coverage.FlowsCovered = append(t.Coverage.FlowsCovered, flow.ID)
		} else {
			t.Coverage.FlowsNotCovered = append(t.Coverage.FlowsNotCovered, flow.ID)
		}
	}
	t.Coverage.EstimatedCoverage = fmt.Sprintf("%d%%", 100*t.Coverage.Tested()/max(t.Coverage.ControlsSeen, 1))
}

func (t *Tests) render() *markdown {
	var m markdown
	m.paragraph("# Generated tests")
	m.paragraph("Generated %s with the %s strategy. They use %s of the %s kinds of form, link and button that were seen (%s). To change a test, edit the front matter: this text is rendered from it.",
		t.GeneratedAt, t.Strategy, t.Coverage.Tested(), t.Coverage.ControlsSeen, t.Coverage.EstimatedCoverage)
	m.table("ID", "Name", "Category", "Tags")
	for _, test := range t.Tests {
		m.row(test.ID, test.Name, test.Category, strings.Join(test.Tags, ", "))
	}
	for _, test := range t.Tests {
		m.paragraph("## %s\n\n%s", test.Name, test.Purpose)
		m.numbered(test.Sentences())
	}
	if len(t.Dropped) > 0 {
		m.paragraph("## Dropped")
		m.table("Test", "Reason")
	}
	for _, d := range t.Dropped {
		m.row(d.Name, d.Reason)
	}
	if len(t.Coverage.Untested) > 0 {
		m.paragraph("## Seen, and not tested")
		m.table("Kind", "Name", "Page", "Reason")
	}
	for _, u := range t.Coverage.Untested {
		m.row(u.Kind, u.Name, u.Page, u.Reason)
	}
	return &m
}
