package repo

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/plainstep/plainstep"

func shortName(path string) string {
	if path == module {
		return "plainstep"
	}
	return strings.TrimPrefix(strings.TrimPrefix(path, module+"/"), "internal/")
}

// documentedRows reads the table of docs/architecture.md, so that the page and the code cannot drift apart.
func documentedRows(t *testing.T) map[string]int {
	page, err := os.ReadFile("../../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	rows, names := map[string]int{}, []string{}
	for _, line := range regexp.MustCompile("(?m)^\\| (\\w*) *\\| (`[^|]*) \\|").FindAllStringSubmatch(string(page), -1) {
		if line[1] != "" {
			names = append(names, line[1])
		}
		for _, name := range regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(line[2], -1) {
			rows[name[1]] = len(names)
		}
	}
	return rows
}

func TestAPackageImportsOnlyFromItsRowOrBelow(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, module, module+"/cmd/...", module+"/internal/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	rows := documentedRows(t)
	seen := map[string]bool{}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		name := shortName(paths[0])
		if seen[name] = true; rows[name] == 0 {
			t.Errorf("docs/architecture.md does not list %s", name)
		}
		for _, path := range paths[1:] {
			used := shortName(path)
			if strings.HasPrefix(path, module) && rows[used] != 0 && rows[used] < rows[name] {
				t.Errorf("%s depends on %s, which is in a row above it", name, used)
			}
			if used == "browser" && slices.Contains([]string{"check", "match", "explain", "report", "resolve", "appmap", "audit"}, name) {
				t.Errorf("%s works on saved data, and must not depend on the browser", name)
			}
			if name == "browser" && slices.Contains([]string{"step", "match", "llm"}, used) {
				t.Errorf("the browser must not know of %s", used)
			}
		}
	}
	for name := range rows {
		if !seen[name] {
			t.Errorf("docs/architecture.md lists %s, which does not exist", name)
		}
	}
}
