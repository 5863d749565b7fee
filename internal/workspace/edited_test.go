package workspace_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/testfile"
	"github.com/plainstep/plainstep/internal/workspace"
)

const handWritten = `---
tests:
  # Ask before changing this.
  - id: mine
    name: Café 🛒
    tags: 煙
    steps:
      - Click "Añadir" twice
      - action: fill
        element: Name
        value: Ana
        expected: ['"Hello Ana"', The URL contains "/hi"]
      - Enter email "a@example.test" and city "Oslo"
---
`

func save(w *workspace.Workspace, text string) error {
	path := w.Path(workspace.TestsFile)
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
}

// meaning tells what the test called Café does, however it was spelled.
func meaning(path string) (steps []string) {
	tests, mistakes := testfile.Load([]string{path}, testfile.Options{})
	for _, d := range mistakes {
		steps = append(steps, d.Message)
	}
	for _, test := range tests {
		for _, s := range test.Steps {
			if test.Title == "Café 🛒" {
				steps = append(steps, strings.NewReplacer("“", `"`, "”", `"`).Replace(step.Narrate(s, step.Control{}, step.Control{})))
			}
		}
	}
	return steps
}

func TestHowTestsWereSavedMakesNoDifferenceToARunARewriteOrAKeptFile(t *testing.T) {
	want := []string{
		`Click "Añadir"`, `Click "Añadir"`, `Type "Ana" into Name`, `Assert the page shows "Hello Ana"`, `Assert the URL contains "/hi"`,
		`Type "a@example.test" into email`, `Type "Oslo" into city`,
	}
	root := filepath.Join(t.TempDir(), "my project")
	rapid.Check(t, func(t *rapid.T) {
		w, err := workspace.Create(root, workspace.Index{URL: "http://localhost:3000"})
		if err != nil {
			t.Fatal(err)
		}
		text := rapid.SampledFrom([]string{"", "\ufeff", "# My tests\n\n", "<!-- draft -->\n"}).Draw(t, "top") + handWritten
		for _, change := range [][2]string{
			{"\n    ", "\n\t"}, {"tests:", "Tests:"}, {"steps:", "STEPS:"}, {"action:", "Action:"}, {`"Añadir"`, "“Añadir”"}, {": ", ":\u00a0"}, {"\n", "\r\n"},
		} {
			if rapid.Bool().Draw(t, change[1]) {
				text = strings.ReplaceAll(text, change[0], change[1])
			}
		}
		if rapid.Bool().Draw(t, "UTF-16") {
			text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		}
		path := w.Path(workspace.TestsFile)
		if err := save(w, text); err != nil || !slices.Equal(meaning(path), want) {
			t.Fatalf("a run reads %q, %v", meaning(path), err)
		}
		if err := w.AddTest(generated("Save", "Click Save"), "", "smoke", nil); err != nil || !slices.Equal(meaning(path), want) {
			t.Fatalf("after a rewrite it reads %q, %v", meaning(path), err)
		}
		if data, _ := os.ReadFile(path); !strings.Contains(string(data), "# Ask before") {
			t.Fatalf("the comment is lost:\n%s", data)
		}
		if _, err := w.Keep(w.Path("kept")); err != nil || !slices.Equal(meaning(w.Path("kept")), want) {
			t.Fatalf("kept, it reads %q, %v", meaning(w.Path("kept")), err)
		}
	})
}

// The digest is one that the first version stored.
func TestAGeneratedTestIsReplacedUntilItIsCommentedOn(t *testing.T) {
	const stored = "---\ntests:\n  - id: test-save\n    name: Save\n    steps:\n      - stepNumber: 1\n        action: Click Save\n    digest: sha256-9d9e86c8ee670baf\n---\n"
	for comment, want := range map[string]string{"": "Click Keep", " # Needs stock": "Click Save"} {
		w := create(t)
		err := errors.Join(save(w, strings.Replace(stored, "Click Save", "Click Save"+comment, 1)), w.AddTest(generated("Save", "Click Keep"), "", "smoke", nil))
		if tests, readErr := w.Tests(); err != nil || readErr != nil || tests.Tests[0].Steps[0].Action != want {
			t.Errorf("with the comment %q: %+v, %v, %v", comment, tests, err, readErr)
		}
	}
}

// FuzzTests holds a rewrite of any tests.md to leaving a file that can be rewritten again.
func FuzzTests(f *testing.F) {
	f.Add(handWritten)
	f.Add("---\nversion: 1\ntimeout: 2s\ntests:\n- {name: &n A, steps: [Click A], expectedOutcomes: x}\n- {name: B, steps: [{action: click, element: *n}]}\n---\n# T")
	f.Fuzz(func(t *testing.T, text string) {
		w := create(t)
		add := func() error { return w.AddTest(generated("Save", "Click Save"), "", "smoke", nil) }
		if err := save(w, text); err != nil {
			t.Fatal(err)
		}
		if add() != nil {
			if data, _ := os.ReadFile(w.Path(workspace.TestsFile)); string(data) != text {
				t.Fatalf("a file that was refused has become %q", data)
			}
		} else if err := add(); err != nil {
			t.Fatal(err)
		}
	})
}
