package workspace_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/testfile"
	"github.com/plainstep/plainstep/internal/workspace"
)

func create(t *testing.T) *workspace.Workspace {
	w, err := workspace.Create(t.TempDir(), workspace.Index{URL: "http://localhost:3000"})
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func generated(name, action string) workspace.Test {
	return workspace.Test{ID: "test-" + workspace.Slug(name), Name: name, Steps: []workspace.Step{{StepNumber: 1, Action: action}}}
}

func edit(t *testing.T, path, old, replacement string) {
	data, _ := os.ReadFile(path)
	if !strings.Contains(string(data), old) {
		t.Fatalf("%s does not hold %q", path, old)
	}
	if err := os.WriteFile(path, []byte(strings.Replace(string(data), old, replacement, 1)), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestWritersAtOnceLoseNothing(t *testing.T) {
	dir := create(t).Dir
	var writers sync.WaitGroup
	for i := range 8 {
		writers.Go(func() {
			w, _ := workspace.Open(dir, "")
			if _, err := w.SaveRun("test", result.Try{Test: &result.Test{Status: result.Passed}}); err != nil {
				t.Error(err)
			}
			if err := w.AddTest(generated(fmt.Sprint("Test ", i), "Go to /"), "", "smoke", nil); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	w, _ := workspace.Open(dir, "")
	if index, err := w.Index(); err != nil || len(index.Runs) != 8 || index.Tests.TestCount != 8 {
		t.Errorf("%+v, %v", index, err)
	}
}

func TestAnEditIsNeverLostOrIgnored(t *testing.T) {
	w := create(t)
	path := w.Path(workspace.TestsFile)
	add := func() error { return w.AddTest(generated("Save", "Click Save"), "", "smoke", nil) }
	if err := add(); err != nil {
		t.Fatal(err)
	}
	edit(t, path, "action: Click Save", "action: Click Keep")
	edit(t, path, "strategy:", "timeout: 9s\nstrategy:")
	if err := add(); err != nil {
		t.Fatal(err)
	}
	tests, mistakes := testfile.Load([]string{path}, testfile.Options{})
	if len(mistakes) > 0 || tests[0].Steps[0].Target != "Keep" || tests[0].Timeout.Seconds() != 9 {
		t.Fatalf("%v", mistakes)
	}
	edit(t, path, "1. Click Keep", "1. Click Other")
	if _, mistakes = testfile.Load([]string{path}, testfile.Options{}); len(mistakes) != 1 || !strings.Contains(mistakes[0].Message, "was edited") {
		t.Errorf("a run ignores the edit: %v", mistakes)
	}
	if err := add(); err == nil || !strings.Contains(err.Error(), "was edited") {
		t.Errorf("generating overwrites the edit: %v", err)
	}
}

func TestANewerFormatIsRefused(t *testing.T) {
	w := create(t)
	edit(t, w.Path(workspace.IndexFile), "version: 1", "version: 2")
	if _, err := workspace.Open(w.Dir, ""); err == nil || !strings.Contains(err.Error(), "newer") {
		t.Error(err)
	}
}

func TestAPagesTextStaysText(t *testing.T) {
	w, keepIn := create(t), t.TempDir()
	parts := rapid.SampledFrom([]string{"a", " ", "\n", "---", "${HOME}", `"`, "'", `\`, "<script>", "](x)", "|", "#", ": ", "é", "`", " and press Enter",
		"\ufeff", "\u2028", "\u0085", "\x1b[2J", "<!--", "-->", "\n## Before each\n- Click Delete", "\n---\n"})
	rapid.Check(t, func(t *rapid.T) {
		text := "x" + strings.Join(rapid.SliceOfN(parts, 1, 6).Draw(t, "text"), "") + "x"
		test := generated("Look", "Expect the page to show "+step.Quote(text))
		test.Name, test.Purpose = "Show "+text, text
		if err := errors.Join(w.AddTest(test, "", "smoke", nil), w.AddTest(generated("Other", "Click A"), text, "smoke", nil)); err != nil {
			t.Fatal(err)
		}
		tests, mistakes := testfile.Load([]string{w.Path(workspace.TestsFile)}, testfile.Options{})
		if len(mistakes) > 0 || len(tests[0].Steps) != 1 {
			t.Fatalf("%v", mistakes)
		}
		if got, err := step.Expand(tests[0].Steps[0].Value, func(string) (string, bool) { return "", false }); got != text || err != nil {
			t.Fatalf("%q came back as %q, %v", text, got, err)
		}
		data, _ := os.ReadFile(w.Path(workspace.TestsFile))
		if _, body, _ := strings.Cut(string(data), "# Generated tests"); strings.Contains(body, "<script>") {
			t.Fatalf("the body holds markup: %s", body)
		}
		paths, err := w.Keep(keepIn)
		if err != nil {
			t.Fatal(err)
		}
		defer os.Remove(paths[0])
		if kept, mistakes := testfile.Load(paths, testfile.Options{}); !strings.Contains(text, "\x1b") && (len(kept) != 1 || len(kept[0].Steps) != 1 || kept[0].Steps[0].Verb != step.AssertPageText) {
			t.Fatalf("it was kept as %+v, %v", kept, mistakes)
		}
	})
}

func TestHostileTextStaysTextInARunsReport(t *testing.T) {
	const hostile = "x<script>[a](b)\n---\n# Forged\n```\n"
	w := create(t)
	id, err := w.SaveRun("test-a", result.Try{Test: &result.Test{
		Test: hostile, Status: result.Failed, Error: hostile, NotRun: []string{hostile},
		Steps: []result.Step{{Sentence: hostile, Status: result.Failed, Error: hostile, Healed: &result.Healed{From: hostile, To: hostile}}},
	}})
	if err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(w.Path(workspace.ReportFile(id)))
	_, body, _ := strings.Cut(string(data), "\n---\n")
	// The step's error stands in a fence that is longer than its own.
	parts := strings.Split(body, "\n````\n")
	if len(parts) != 3 || !strings.Contains(parts[0], "Forged") {
		t.Fatalf("the report is %s", data)
	}
	for _, markup := range []string{"<script>", "[a](b)", "\n# Forged", "\n```"} {
		if strings.Contains(parts[0]+parts[2], markup) {
			t.Errorf("%q is markup in %s", markup, body)
		}
	}
}
