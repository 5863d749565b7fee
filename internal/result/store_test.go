package result

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

func open(t *testing.T, dir string) *Store {
	t.Helper()
	s, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func save(t *testing.T, s *Store, test Test) {
	t.Helper()
	test.File, test.Status = "tests/shop.md", Passed
	if _, err := s.Save(&test, ""); err != nil {
		t.Error(err)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func wantFiles(t *testing.T, dir string, want ...string) {
	t.Helper()
	var got []string
	_ = fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() && path[0] != '.' {
			got = append(got, path)
		}
		return nil
	})
	if !slices.Equal(got, want) {
		t.Errorf("the files are %q, want %q", got, want)
	}
}

func TestARunReplacesOnlyWhatAnEarlierRunWrote(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "junit.xml"), "mine")
	write(t, filepath.Join(dir, "shop-theirs", FileName), "razo's")
	first := open(t, dir)
	save(t, first, Test{Test: "Old", Attachments: map[string][]byte{"step.png": {1}}})
	save(t, first, Test{Test: "Old", Retry: 1})
	save(t, first, Test{Test: "Theirs"})
	if _, err := first.WriteFile("junit.xml", nil); err != nil {
		t.Fatal(err)
	}
	first.Close()
	wantFiles(t, dir, "junit-2.xml", "junit.xml", "shop-old/"+FileName, "shop-old/step.png", "shop-old-retry1/"+FileName, "shop-theirs/"+FileName, "shop-theirs-2/"+FileName)

	write(t, filepath.Join(dir, "shop-old", "notes.txt"), "mine")
	save(t, open(t, dir), Test{Test: "New"})
	wantFiles(t, dir, "junit.xml", "shop-new/"+FileName, "shop-old/notes.txt", "shop-theirs/"+FileName)
}

func TestTwoRunsInOneFolderLoseNothing(t *testing.T) {
	dir := t.TempDir()
	first := open(t, dir)
	save(t, first, Test{Test: "Same"})
	var writers sync.WaitGroup
	for _, s := range []*Store{first, open(t, dir)} {
		for range 10 {
			writers.Go(func() { save(t, s, Test{Test: "Same"}) })
		}
	}
	writers.Wait()
	if stored := ReadDir(dir); len(stored.Tries) != 21 || stored.Damaged != nil {
		t.Errorf("%d records are left of 21: %v", len(stored.Tries), stored.Damaged)
	}
}

func TestWhatAKilledRunLeftIsRemoved(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "shop-a", FileName+partial), "{")
	write(t, filepath.Join(dir, "shop"), "mine")
	write(t, filepath.Join(dir, ledgerName), ledgerHeader+"\nshop-a/"+FileName+partial+"\nshop")
	save(t, open(t, dir), Test{Test: "A"})
	wantFiles(t, dir, "shop", "shop-a/"+FileName)
}

func TestALedgerCannotReachOutsideItsFolder(t *testing.T) {
	top := t.TempDir()
	write(t, filepath.Join(top, "precious"), "mine")
	for _, ledger := range []string{ledgerHeader + "\n../precious\n", "plainstep files 2\n"} {
		write(t, filepath.Join(top, "out", ledgerName), ledger)
		if _, err := Open(filepath.Join(top, "out")); err == nil {
			t.Errorf("%q was accepted", ledger)
		}
	}
	wantFiles(t, top, "out/"+ledgerName, "out/"+lockName, "precious")
}

func TestFolderNames(t *testing.T) {
	for title, want := range map[string]string{
		"Remove an item (Blue mug)": "shop-remove-an-item-blue-mug",
		"../../etc":                 "shop-etc",
		"購入する":                      "shop-購入する",
		"🛒":                         "shop-test",
		"After retry1":              "shop-after-retry1-test",
		strings.Repeat("語", 99):     "shop-" + strings.Repeat("語", 23),
	} {
		if got := FolderName("a/Shop.md", title); got != want {
			t.Errorf("%s: got %s", title, got)
		}
	}
}

func TestReadingTheRecordsOfOtherTools(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "a-retry2", FileName), `{"test": "a", "file": "a.spec.ts", "status": "timedOut", "durationMs": 35.5,
		"steps": [{"action": "click", "sentence": "Click button \"Go\"", "status": "failed", "timestamp": "2026-07-17T02:43:15.126Z"}]}`)
	write(t, filepath.Join(dir, "b", FileName), `{"plainstep": 99, "status": "passed", "steps": 1}`)
	write(t, filepath.Join(dir, "c", FileName), `{}`)
	stored := ReadDir(dir)
	tries := stored.Tries
	if len(tries) != 1 || tries[0].Retry != 2 || tries[0].Status != "timedOut" || tries[0].DurationMs != 35 || tries[0].Steps[0].Action != "click" {
		t.Errorf("got %+v", tries)
	}
	if damaged := fmt.Sprint(stored.Damaged); !strings.Contains(damaged, "newer plainstep") || !strings.Contains(damaged, "no status") {
		t.Errorf("got %s", damaged)
	}
}
