package step

import (
	"fmt"
	"strings"
)

// Reference returns the verb table as Markdown, with a heading for each family.
func Reference() string {
	var families []string
	rows := map[string]string{}
	for _, e := range english().entries {
		if e.family == "" {
			continue
		}
		if rows[e.family] == "" {
			families = append(families, e.family)
		}
		examples := make([]string, len(e.examples))
		for i, example := range e.examples {
			if examples[i] = "`" + example + "`"; strings.Contains(example, "`") {
				examples[i] = "`` " + example + " ``"
			}
		}
		rows[e.family] += fmt.Sprintf("| %s | %s | `%s` |\n", strings.Join(examples, "<br>"), e.help, e.verb)
	}
	sections := make([]string, len(families))
	for i, family := range families {
		sections[i] = "## " + family + "\n\n| write | meaning | `action` |\n| --- | --- | --- |\n" + rows[family]
	}
	return strings.Join(sections, "\n")
}
