package lock_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/result"
)

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func text(testFile string) string {
	data, _ := os.ReadFile(lock.Path(testFile))
	return string(data)
}

func TestBothSidesOfAMergeAreKept(t *testing.T) {
	file, store := filepath.Join(t.TempDir(), "shop.md"), lock.NewStore()
	write(t, lock.Path(file), `version: 1
tests:
  a:
    steps:
<<<<<<< HEAD
      - step: Click Ours
  b: {}
||||||| base
      - step: Click Base
=======
      - step: Click Theirs
  c: {}
>>>>>>> other
`)
	if a := store.Test(file, "a"); a.Find("Click Ours", 0) == nil || a.Find("Click Theirs", 0) == nil || a.Find("Click Base", 0) != nil {
		t.Errorf("got %+v", a)
	}
	store.Record(file, "b", run("Save"))
	store.Save(keepAll)
	if got := text(file); strings.Contains(got, "<<<") || !strings.Contains(got, "Click Theirs") || store.Test(file, "c") == nil {
		t.Error(got)
	}
}

func TestARenamedTestKeepsItsEntry(t *testing.T) {
	file, store := filepath.Join(t.TempDir(), "shop.md"), lock.NewStore()
	for title, name := range map[string]string{"old": "Save", "other": "Pay", "rows (mug)": "Add"} {
		store.Record(file, title, run(name))
	}
	store.Save(keepAll)
	titles := []string{"new", "other"}
	// A run of the other test alone must leave the entry for the renamed one.
	store.Record(file, "other", run("Pay"))
	store.Save(func(string) []string { return titles })

	for _, c := range []struct {
		row, sentence string
		follows       bool
	}{{"", "Click Pay", false}, {"", "Click Undo", false}, {" (cup)", "Click Add", false}, {" (mug)", "Click Add", true}, {"", "Click Save", true}} {
		got, err := store.Recall(lock.Identity{File: file, Title: "new" + c.row, Row: c.row, Siblings: titles, Sentences: []string{c.sentence}})
		if err != nil || (got != nil) != c.follows {
			t.Errorf("%+v: got %+v, %v", c, got, err)
		}
	}
	store.Record(file, "new", run("Save"))
	if store.Save(keepAll); store.Test(file, "old") != nil || store.Test(file, "new") == nil {
		t.Error(text(file))
	}
}

func TestAMovedFileTakesItsEntriesAlong(t *testing.T) {
	root, store := t.TempDir(), lock.NewStore()
	gone, staying, moved := filepath.Join(root, "a.md"), filepath.Join(root, "b.md"), filepath.Join(root, "shop", "c.md")
	for _, path := range []string{filepath.Join(root, "plainstep.yaml"), staying, moved} {
		write(t, path, "## Undo")
	}
	store.Record(gone, "Save", run("Save"))
	store.Record(gone, "Pay", run("Pay"))
	store.Record(staying, "Undo", run("Undo"))
	store.Save(keepAll)
	follows := func(store *lock.Store, name string) bool {
		got, _ := store.Recall(lock.Identity{File: moved, Title: name, Sentences: []string{"Click " + name}})
		return got != nil
	}
	confined := lock.NewStore()
	confined.Permit = func(string) error { return os.ErrPermission }
	if follows(store, "Undo") || follows(confined, "Save") {
		t.Error("an entry was taken from a lock that is not left behind, or not permitted")
	}
	for _, name := range []string{"Save", "Pay"} {
		if !follows(store, name) {
			t.Errorf("%s is lost", name)
		}
		store.Record(moved, name, run(name))
		store.Save(keepAll)
	}
	if _, err := os.Stat(lock.Path(gone)); err == nil {
		t.Errorf("the old lock holds %s", text(gone))
	}
}

func TestTypedValuesStayOutOfTheFileAndComeBack(t *testing.T) {
	echoes := []string{
		"Saved Zoe7@corp.test.", "ZOE7@CORP.TEST", "/u?mail=Zoe7%40corp.test", "no zoe7@corp.test", "/notes/quarterly-plan-for-lisbon",
		"Title: Quarterly plan f…", "console-error bad Zoe#@corp.test", "Second line", "Okonkwo, Marguerite",
	}
	seen := &lock.Test{Noise: echoes[6:7], Steps: []*lock.Step{{
		Step: "Click Save", Element: &lock.Fingerprint{Type: "button", Name: "Save", Row: echoes[0]},
		Effects: &result.Effects{Requests: []string{"GET /users/Zoe7@corp.test"}, Appeared: echoes},
	}}}
	typed := &lock.Typed{}
	typed.Add("the Email field", "Zoe7@corp.test")
	typed.Add("Note", "Quarterly plan for Lisbon\nSecond line")
	typed.Add("Search", "save")
	typed.Add("Name", "Marguerite Okonkwo")

	// The first record is as a lock without placeholders has it.
	file, store := filepath.Join(t.TempDir(), "shop.md"), lock.NewStore()
	for _, record := range []*lock.Test{seen, typed.Hide(seen)} {
		store.Record(file, "a", record)
		store.Save(keepAll)
	}
	written := strings.ToLower(text(file))
	for _, value := range []string{"zoe", "corp", "quarterly", "second", "okonkwo"} {
		if strings.Contains(written, value) || !strings.Contains(written, "name: save") {
			t.Fatal(written)
		}
	}
	back := typed.Fill(store.Test(file, "a")).Steps[0]
	if got := strings.Join(back.Effects.Appeared, "|"); got != strings.Join(echoes, "|") || back.Element.Row != echoes[0] {
		t.Errorf("got %s", got)
	}
}

func TestALockWithoutPlaceholdersOpensWholeAndLosesOnlyItsData(t *testing.T) {
	before, file, store := text("testdata/echoed.md"), filepath.Join(t.TempDir(), "shop.md"), lock.NewStore()
	write(t, lock.Path(file), before)
	typed := &lock.Typed{}
	typed.Add("Email", "ana@corp.test")
	store.Record(file, "One", typed.Hide(typed.Fill(store.Test(file, "One"))))
	problems := store.Save(keepAll)
	want := strings.NewReplacer("ana@corp.test", "${typed Email}", "\r\n", "\n").Replace(before)
	if got := text(file); got != want || len(problems) > 0 {
		t.Errorf("%v\n%s", problems, got)
	}
}
