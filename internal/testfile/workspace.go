package testfile

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/step"
)

// WorkspaceVersion is the version of the format of a workspace's files.
const WorkspaceVersion = 1

// BodyDigest identifies the rendered body of a workspace's file, so that an edit of it is noticed. White space, which
// editors and checkouts change, does not count.
func BodyDigest(body string) string {
	sum := sha256.Sum256([]byte(strings.Join(strings.Fields(body), "")))
	return fmt.Sprintf("sha256-%x", sum[:8])
}

// readWorkspaceTests reads the tests that stand in front matter, and returns the fields that are ordinary settings.
func (l *loader) readWorkspaceTests(doc *document, src Source, front lineRange, fields []Field) (settings []Field) {
	for _, f := range fields {
		switch f.Key {
		case "tests":
			l.readStoredTests(doc, src, f)
		case "bodydigest":
			if BodyDigest(strings.Join(src.Lines[front.last:], "\n")) != f.Value.Value {
				l.at(src.place(front.last), "the text below the front matter was edited, but it is only rendered from the front matter",
					`Make the change under "tests:" above, and delete the bodyDigest line.`)
			}
		case "version":
			if f.Value.Value != fmt.Sprint(WorkspaceVersion) {
				l.at(f.Place, "a newer plainstep wrote this file", "Upgrade plainstep.")
			}
		case "generatedat", "strategy", "coverage", "dropped":
		default:
			settings = append(settings, f)
		}
	}
	if !l.inMemory {
		doc.settings.URL = l.workspaceURL(src.File)
	}
	return settings
}

// workspaceURL returns the address in the index of the workspace that holds a tests.md.
func (l *loader) workspaceURL(file string) string {
	src, mistake := l.opts.read(filepath.Join(filepath.Dir(file), "..", "index.md"))
	if mistake != nil {
		return ""
	}
	if front := findFrontMatter(src, &mistakes{}); front.last-front.first >= 2 {
		fields, _ := src.Fields(front.first+1, front.last-1)
		if i := slices.IndexFunc(fields, func(f Field) bool { return f.Key == "url" }); i >= 0 {
			address, _ := ParseURL(fields[i].Value.Value)
			return address
		}
	}
	return ""
}

// entries returns the keys of a mapping, and reports those that are not known.
func (l *loader) entries(src Source, mapping *yaml.Node, known ...string) map[string]*yaml.Node {
	found := map[string]*yaml.Node{}
	for _, key := range known {
		found[key] = &yaml.Node{Line: mapping.Line}
	}
	if mapping.Kind != yaml.MappingNode {
		l.at(src.place(mapping.Line), "this entry needs keys such as "+strings.Join(known[:2], " and "), "")
		return found
	}
	for pair := range slices.Chunk(mapping.Content, 2) {
		key := pair[0].Value
		i := slices.IndexFunc(known, func(k string) bool { return strings.EqualFold(k, key) })
		if i < 0 {
			l.add(Field{Key: key, Place: src.place(pair[0].Line)}.Unknown(known))
		} else if found[known[i]].Kind != 0 {
			l.at(src.place(pair[0].Line), key+" is given twice", "")
		} else {
			found[known[i]] = cmp.Or(pair[1].Alias, pair[1])
		}
	}
	return found
}

// itemsOf returns the items of a list, or a single value as a list of one.
func itemsOf(node *yaml.Node) []*yaml.Node {
	if node.Kind == yaml.SequenceNode {
		return node.Content
	} else if node.Kind == 0 || node.Tag == "!!null" {
		return nil
	}
	return []*yaml.Node{node}
}

func (l *loader) readStoredTests(doc *document, src Source, tests Field) {
	for _, item := range itemsOf(tests.Value) {
		keys := l.entries(src, item, "name", "steps", "id", "category", "purpose", "preconditions", "expectedOutcomes", "tags", "flow", "digest")
		b := &body{name: cmp.Or(keys["name"].Value, keys["id"].Value), id: keys["id"].Value, place: src.place(item.Line)}
		for _, tag := range itemsOf(keys["tags"]) {
			b.tags = append(b.tags, tag.Value)
		}
		for _, stored := range itemsOf(keys["steps"]) {
			b.steps = append(b.steps, l.storedStep(src, stored)...)
		}
		if len(b.steps) == 0 || b.name == "" {
			l.at(b.place, "this test needs a name and steps", "")
		} else if slices.ContainsFunc(doc.tests, func(other *body) bool { return other.name == b.name || b.id != "" && other.id == b.id }) {
			l.at(b.place, "an earlier test has the same name or id", "")
		}
		for _, outcome := range itemsOf(keys["expectedOutcomes"]) {
			b.steps = append(b.steps, l.expectation(src.place(outcome.Line), outcome)...)
		}
		doc.tests = append(doc.tests, b)
	}
	if len(doc.tests) == 0 {
		l.at(tests.Place, "this file has no test", "")
	}
}

func (l *loader) storedStep(src Source, node *yaml.Node) (steps []step.Step) {
	if node.Kind == yaml.ScalarNode {
		return l.parseLine(src.place(node.Line), node.Value, false)
	}
	keys := l.entries(src, node, "action", "element", "stepNumber", "target", "value", "expected")
	action, element, target, value := keys["action"].Value, keys["element"].Value, keys["target"].Value, keys["value"].Value
	place := src.place(keys["action"].Line)
	if sentence, ok := storedSentence(action, element, target, value); !ok {
		l.at(place, fmt.Sprintf("%q is not an action that takes an element or a value", action), "Write the whole step as the action.")
	} else if sentence != "" || keys["expected"].Kind == 0 {
		steps = l.parseLine(place, sentence, false)
	}
	for _, expected := range itemsOf(keys["expected"]) {
		steps = append(steps, l.expectation(src.place(expected.Line), expected)...)
	}
	return steps
}

// storedSentence reads a step that is either a whole sentence, or a verb with its element and value.
func storedSentence(action, element, target, value string) (sentence string, ok bool) {
	address := cmp.Or(value, target, element)
	if element == "" && target != "" {
		if element = "testid=" + target; strings.ContainsAny(target, "#.[>") {
			element = "css=" + target
		}
	}
	// Quote would make a variable literal.
	quoted := strings.ReplaceAll(step.Quote(value), `\${`, "${")
	if value == "" && strings.EqualFold(action, "assert") || value == "" && strings.EqualFold(action, "verify") {
		return map[bool]string{true: "Assert " + element + " is visible"}[element != ""], true
	}
	sentence, ok = map[string]string{
		"navigate": "Go to " + cmp.Or(address, "the home page"), "goto": "Go to " + cmp.Or(address, "the home page"),
		"click": "Click " + element, "hover": "Hover over " + element, "check": "Check " + element, "uncheck": "Uncheck " + element,
		"fill": "Type " + quoted + " into " + element, "type": "Type " + quoted + " into " + element, "clear": "Clear " + element,
		"select": "Select " + quoted + " from " + element, "choose": "Choose " + quoted + " in " + element,
		"upload": "Attach " + quoted + " to " + element, "scroll": "Scroll to " + cmp.Or(element, "the bottom"),
		"press":  strings.TrimSuffix("Press "+value+" in "+element, " in "),
		"wait":   strings.TrimSuffix("Wait for "+element, " for "),
		"assert": "Assert " + cmp.Or(element, "the page") + " shows " + quoted, "verify": "Assert " + cmp.Or(element, "the page") + " shows " + quoted,
	}[strings.ToLower(action)]
	if !ok && address == "" {
		return action, true
	}
	return sentence, ok
}

// expectation keeps prose that is not a check as a step that only a model can turn into one. Without a model it fails,
// and says why, after the steps before it have run.
func (l *loader) expectation(place diag.Place, node *yaml.Node) []step.Step {
	if node.Kind != yaml.ScalarNode {
		l.at(place, "an expectation is one line of text", `Put it in quotes if it holds ": ".`)
		return nil
	}
	given := l.opts.FreeForm
	defer func() { l.opts.FreeForm = given }()
	l.opts.FreeForm = true
	return l.parseLine(place, node.Value, true)
}

// Markdown writes the test as a section of an ordinary test file, without the steps of its login file.
func (t *Test) Markdown() string {
	var text strings.Builder
	fmt.Fprintf(&text, "## %s\n\n", t.Title)
	number := 0
	for _, s := range t.Steps {
		if s.Place.File == t.File {
			number++
			fmt.Fprintf(&text, "%d. %s\n", number, s.Text)
		}
	}
	return text.String()
}
