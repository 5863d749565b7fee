package repo

import (
	"encoding/json"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/plainstep/plainstep/internal/config"
	"github.com/plainstep/plainstep/internal/testfile"
)

func manual(t *testing.T) map[string]string {
	paths, _ := filepath.Glob("../../docs/*.md")
	pages := map[string]string{}
	for _, path := range append(paths, "../../README.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = string(text)
	}
	return pages
}

// The commands of the manual are tried by the cli package.
func TestEveryExampleOfTheManualParses(t *testing.T) {
	examples := 0
	for path, page := range manual(t) {
		for _, block := range regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```").FindAllStringSubmatch(page, -1) {
			if check := map[string]func(*testing.T, string) error{"markdown": parseTests, "yaml": parseYAML, "json": parseJSON, "go": parseGo}[block[1]]; check != nil {
				if examples++; check(t, block[2]) != nil {
					t.Errorf("%s: %v in:\n%s", path, check(t, block[2]), block[2])
				}
			}
		}
	}
	if examples < 10 {
		t.Errorf("only %d examples were found", examples)
	}
}

func written(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func parseTests(t *testing.T, text string) error {
	options := testfile.Options{KnownVar: func(string) bool { return true }, FreeForm: strings.Contains(text, "needs a model")}
	if _, mistakes := testfile.Load([]string{written(t, "example.md", text)}, options); len(mistakes) > 0 {
		return mistakes[0]
	}
	return nil
}

// parseYAML takes what has a url for a settings file.
func parseYAML(t *testing.T, text string) error {
	var keys map[string]any
	if err := yaml.Unmarshal([]byte(text), &keys); err != nil || keys["url"] == nil {
		return err
	}
	if _, mistakes := config.Load(written(t, config.FileName, text), nil); len(mistakes) > 0 {
		return mistakes[0]
	}
	return nil
}

func parseJSON(_ *testing.T, text string) error { return json.Unmarshal([]byte(text), new(any)) }

func parseGo(_ *testing.T, text string) (err error) {
	for _, source := range []string{text, "package p\n" + text, "package p\nfunc _() {\n" + text + "}"} {
		if _, err = parser.ParseFile(token.NewFileSet(), "", source, 0); err == nil {
			break
		}
	}
	return err
}

func TestEveryLinkOfTheManualLeadsSomewhere(t *testing.T) {
	for path, page := range manual(t) {
		page = regexp.MustCompile("`[^`\n]+`").ReplaceAllString(page, "code")
		for _, link := range regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`).FindAllStringSubmatch(page, -1) {
			target := filepath.Join(filepath.Dir(path), link[1])
			if link[1] == "" {
				target = path
			}
			text, err := os.ReadFile(target)
			heading := regexp.MustCompile(`(?mi)^#+ \W*` + strings.ReplaceAll(link[2], "-", `\W+`) + `\W*$`)
			if err != nil || link[2] != "" && !heading.Match(text) {
				t.Errorf("%s: %s leads nowhere", path, link[0])
			}
		}
	}
}
