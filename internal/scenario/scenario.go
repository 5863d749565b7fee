// Package scenario holds the templates that a new test starts from.
package scenario

import (
	"embed"
	"fmt"
	"strings"
)

//go:embed templates
var files embed.FS

// Template is a test to start from. Each passes on the sample app.
type Template struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	// About says what it checks, and what to change for another app.
	About string `json:"about"`
	Steps string `json:"steps"`
}

// Names lists the templates, the simplest first.
func Names() []string {
	return []string{"smoke", "sign-in", "sign-up", "search", "contact-form", "checkout"}
}

// All returns the templates in that order.
func All() []Template {
	var all []Template
	for _, name := range Names() {
		text, _ := files.ReadFile("templates/" + name + ".md") // It is embedded.
		parts := strings.SplitN(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n\n", 3)
		all = append(all, Template{name, strings.TrimPrefix(parts[0], "# "), parts[1], parts[2]})
	}
	return all
}

// Find returns the template with a name, however its words are joined.
func Find(name string) (Template, error) {
	letters := strings.NewReplacer("-", "", "_", "", " ", "", "form", "")
	for _, t := range All() {
		if letters.Replace(t.Name) == letters.Replace(strings.ToLower(name)) {
			return t, nil
		}
	}
	return Template{}, fmt.Errorf("there is no template %q; the templates are %s", name, strings.Join(Names(), ", "))
}

// Markdown returns the template as a test file.
func (t Template) Markdown() string { return "# " + t.Title + "\n\n" + t.About + "\n\n" + t.Steps }
