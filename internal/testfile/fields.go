package testfile

import (
	"errors"
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v4"

	"github.com/plainstep/plainstep/internal/diag"
)

// Field is one "key: value" of front matter or of a settings file.
type Field struct {
	// Key is in lower case.
	Key   string
	Value *yaml.Node
	Place diag.Place
}

// yamlText returns the lines from first up to last, indented with spaces.
func (s Source) yamlText(first, last int) string {
	// Blank lines in place of what comes before keep YAML's line numbers those of the file.
	var text strings.Builder
	text.WriteString(strings.Repeat("\n", first-1))
	for _, line := range s.Lines[first-1 : last] {
		rest := strings.TrimLeft(line, " \t")
		text.WriteString(strings.ReplaceAll(line[:len(line)-len(rest)], "\t", "    ") + rest + "\n")
	}
	return text.String()
}

// Fields reads the lines from first up to last, which count from 1, as YAML settings.
func (s Source) Fields(first, last int) ([]Field, []*diag.Diagnostic) {
	var documents []yaml.Node
	var found mistakes
	if err := yaml.Load([]byte(s.yamlText(first, last)), &documents, yaml.WithAllDocuments()); err != nil {
		line, cause := first, err.Error()
		if detail, ok := errors.AsType[*yaml.LoadError](err); ok {
			line, cause = min(max(detail.Mark.Line, first), last), detail.Message
		}
		found.at(s.place(line), "this is not valid YAML: "+cause, `Write one "key: value" on each line, and put a value in quotes if it holds ": " or " #".`)
		return nil, found.list
	}
	// A stray "---" starts another document, whose settings count too.
	var pairs []*yaml.Node
	for _, document := range documents {
		for _, node := range document.Content {
			if node.Kind == yaml.MappingNode {
				pairs = append(pairs, node.Content...)
			} else if node.Tag != "!!null" {
				found.at(s.place(node.Line), `settings are written as "key: value"`, "Put a space after the colon.")
			}
		}
	}
	var fields []Field
	lines := map[string]int{}
	for i := 0; i+1 < len(pairs); i += 2 {
		key := pairs[i]
		f := Field{Key: strings.ToLower(key.Value), Value: pairs[i+1], Place: s.place(key.Line)}
		if f.Value.Alias != nil {
			f.Value = f.Value.Alias
		}
		if earlier, twice := lines[f.Key]; twice {
			found.at(f.Place, fmt.Sprintf("%s is already set on line %d", f.Key, earlier), "")
			continue
		}
		lines[f.Key] = key.Line
		fields = append(fields, f)
	}
	return fields, found.list
}

// Text returns the field's value, which must be a single one.
func (f Field) Text() (string, error) {
	if f.Value.Kind != yaml.ScalarNode || f.Value.Tag == "!!null" {
		return "", fmt.Errorf("%s needs one value", f.Key)
	}
	return withoutCurlyQuotes(f.Value.Value), nil
}

// List returns the field's values, written as a list or with commas between them.
func (f Field) List() ([]string, error) {
	var values []string
	nodes := f.Value.Content
	if f.Value.Kind != yaml.SequenceNode {
		nodes = []*yaml.Node{f.Value}
	}
	for _, node := range nodes {
		if node.Kind != yaml.ScalarNode {
			return nil, fmt.Errorf("%s needs a list, such as [a, b]", f.Key)
		}
		for value := range strings.SplitSeq(node.Value, ",") {
			if value = withoutCurlyQuotes(value); value != "" {
				values = append(values, value)
			}
		}
	}
	return values, nil
}

func withoutCurlyQuotes(text string) string {
	return strings.Trim(strings.TrimSpace(text), "“”‘’")
}

// Mistake reports err at the field's line.
func (f Field) Mistake(err error) *diag.Diagnostic {
	return &diag.Diagnostic{Place: f.Place, Message: err.Error()}
}

// Unknown reports that the field's key is none of the known ones.
func (f Field) Unknown(known []string) *diag.Diagnostic {
	d := &diag.Diagnostic{Place: f.Place, Message: fmt.Sprintf("%q is not a setting", f.Key), Notes: []string{"the settings are " + strings.Join(known, ", ")}}
	d.Suggestion = didYouMean(f.Key, known)
	return d
}

// didYouMean offers the known name that is nearest to name, if any is near.
func didYouMean(name string, known []string) string {
	const longestName = 100
	best, bestDistance := "", 3
	for _, candidate := range known {
		if len(name) > longestName || len(candidate) > longestName {
			continue
		}
		if distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate)); distance < bestDistance {
			best, bestDistance = candidate, distance
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("Did you mean %q?", best)
}
