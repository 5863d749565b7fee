package history

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/plainstep/plainstep/internal/result"
)

// play records a run for each letter (p passes, f fails, s passes slowly), and returns the last.
func play(t *testing.T, dir, letters, commit string) (last result.Outcome) {
	t.Helper()
	for _, letter := range letters {
		test := &result.Test{Test: "T", File: "t.md", Status: result.Passed, DurationMs: 500}
		switch letter {
		case 'f':
			test.Status = result.Failed
		case 's':
			test.DurationMs = 4000
		}
		run := &result.Run{Outcomes: []result.Outcome{{Tries: []result.Try{{Test: test}}}}}
		h, err := Record(dir, run, commit)
		if err != nil {
			t.Fatal(err)
		}
		h.Annotate(run)
		last = run.Outcomes[0]
	}
	return last
}

func TestRemarks(t *testing.T) {
	for _, c := range []struct{ letters, commit, want string }{
		{"pfpf", "abc", "Flaky"}, {"pfpf", "", ""}, {"ppffp", "abc", ""}, {"ppps", "", "Newly slow"}, {"ps", "", ""}, {"ssss", "", ""},
	} {
		got, _, _ := strings.Cut(strings.Join(play(t, t.TempDir(), c.letters, c.commit).Remarks, ""), ":")
		if got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestItIsBounded(t *testing.T) {
	dir := t.TempDir()
	play(t, dir, strings.Repeat("p", maxRuns+3), "")
	if h, err := Read(dir); err != nil || len(h.Tests["t.md\nT"]) != maxRuns {
		t.Errorf("got %+v, %v", h, err)
	}
}

func TestAFileThatIsNotOursIsLeftAlone(t *testing.T) {
	for _, content := range []string{`{"plainstepHistory": 2}`, `{"mine": 1}`, `{`} {
		file := filepath.Join(t.TempDir(), FileName)
		if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := Record(filepath.Dir(file), &result.Run{}, "")
		if kept, _ := os.ReadFile(file); err == nil || string(kept) != content {
			t.Errorf("%s became %s, with the error %v", content, kept, err)
		}
	}
}

func TestRunsThatEndTogetherAreAllKept(t *testing.T) {
	dir := t.TempDir()
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() { play(t, dir, "pppp", "") })
	}
	runs.Wait()
	if h, err := Read(dir); err != nil || len(h.Tests["t.md\nT"]) != 16 {
		t.Errorf("got %+v, %v", h, err)
	}
}

func TestAWriteThatWasCutShortLosesAndLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	play(t, dir, "p", "")
	if err := os.WriteFile(filepath.Join(dir, draftName), []byte(strings.Repeat("{", 1000)), 0o600); err != nil {
		t.Fatal(err)
	}
	play(t, dir, "p", "")
	h, err := Read(dir)
	if _, left := os.Stat(filepath.Join(dir, draftName)); err != nil || len(h.Tests["t.md\nT"]) != 2 || left == nil {
		t.Errorf("got %+v, %v; the draft: %v", h, err, left)
	}
}
