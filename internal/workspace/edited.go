package workspace

import (
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// People edit tests.md. Whatever a run of it accepts must also be read here, and must outlast the next rewrite.

// UnmarshalYAML takes keys in any letter case.
func (t *Tests) UnmarshalYAML(node *yaml.Node) error {
	type plain Tests
	respell(node, "generatedAt strategy url login coverage tests dropped version bodyDigest")
	return node.Decode((*plain)(t))
}

// UnmarshalYAML takes a single value for a list, and remembers how the test was written.
func (t *Test) UnmarshalYAML(node *yaml.Node) error {
	type plain Test
	t.written = node
	for key, value := range respell(node, "id name category purpose preconditions steps expectedOutcomes tags flow digest") {
		if slices.Contains([]string{"preconditions", "steps", "expectedOutcomes", "tags"}, key) && value.Kind == yaml.ScalarNode && value.Tag != "!!null" {
			*value = yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{new(*value)}}
		}
	}
	return node.Decode((*plain)(t))
}

// MarshalYAML gives back a test that was read just as it was written.
func (t Test) MarshalYAML() (any, error) {
	type plain Test
	if t.written != nil {
		return t.written, nil
	}
	return plain(t), nil
}

// UnmarshalYAML also takes a step that is a bare sentence, or that has a list of expectations.
func (s *Step) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		s.Action = node.Value
		return nil
	}
	values := respell(node, "stepNumber action element target value expected")
	text := func(key string) string {
		if values[key] == nil {
			return ""
		}
		parts := []string{values[key].Value}
		for _, item := range values[key].Content {
			parts = append(parts, item.Value)
		}
		return strings.TrimPrefix(strings.Join(parts, "; "), "; ")
	}
	*s = Step{Action: text("action"), Element: text("element"), Target: text("target"), Value: text("value"), Expected: text("expected")}
	s.StepNumber, _ = strconv.Atoi(text("stepNumber"))
	return nil
}

// respell gives the keys of a mapping their proper letter case, and returns their values.
func respell(mapping *yaml.Node, keys string) map[string]*yaml.Node {
	values := map[string]*yaml.Node{}
	for i := 0; mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
		for key := range strings.FieldsSeq(keys) {
			if strings.EqualFold(mapping.Content[i].Value, key) {
				mapping.Content[i].Value, values[key] = key, mapping.Content[i+1]
			}
		}
	}
	return values
}

// annotated reports whether a node holds a comment, or an anchor that something else may refer to.
func annotated(node *yaml.Node) bool {
	return node != nil && (node.HeadComment+node.LineComment+node.FootComment+node.Anchor != "" || slices.ContainsFunc(node.Content, annotated))
}
