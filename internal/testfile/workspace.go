package testfile

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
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
	items := itemsOf(tests.Value)
	if len(items) > MaxHeadings {
		l.at(tests.Place, fmt.Sprintf("this file has more than %d tests", MaxHeadings), "Split it into several files.")
		return
	}
	for _, item := range items {
		if l.exhausted() {
			return
		}
		keys := l.entries(src, item, "name", "steps", "id", "category", "purpose", "preconditions", "expectedOutcomes", "tags", "flow", "digest")
		b := &body{name: cmp.Or(keys["name"].Value, keys["id"].Value), id: keys["id"].Value, place: src.place(item.Line)}
		for _, tag := range itemsOf(keys["tags"]) {
			b.tags = append(b.tags, tag.Value)
		}
		for _, stored := range itemsOf(keys["steps"]) {
			l.addStoredStep(b, src, stored)
		}
		if len(b.steps) == 0 || b.name == "" {
			l.at(b.place, "this test needs a name and steps", "")
		} else if slices.ContainsFunc(doc.tests, func(other *body) bool { return other.name == b.name || b.id != "" && other.id == b.id }) {
			l.at(b.place, "an earlier test has the same name or id", "")
		}
		for _, outcome := range itemsOf(keys["expectedOutcomes"]) {
			l.addExpectation(b, src.place(outcome.Line), outcome)
		}
		b.span = Span{First: item.Line, Last: item.Line}
		for _, s := range b.steps {
			b.span.Last = max(b.span.Last, s.Place.Line)
		}
		doc.tests = append(doc.tests, b)
	}
	if len(doc.tests) == 0 {
		l.at(tests.Place, "this file has no test", "")
	}
}
