package lock_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/plainstep/plainstep/internal/lock"
)

func keepAll(string) []string { return nil }

func run(name string) *lock.Test {
	return &lock.Test{Steps: []*lock.Step{{Step: "Click " + name, Element: &lock.Fingerprint{Type: "button", Name: name, Exact: true}}}}
}

func TestShardsThatSaveAtOnceLoseNothing(t *testing.T) {
	file := filepath.Join(t.TempDir(), "shop.md")
	var shards sync.WaitGroup
	for i := range 12 {
		shards.Go(func() {
			store := lock.NewStore()
			store.Record(file, fmt.Sprint(i), run("Save"))
			if problems := store.Save(keepAll); len(problems) > 0 {
				t.Error(problems)
			}
		})
	}
	shards.Wait()
	for i := range 12 {
		if lock.NewStore().Test(file, fmt.Sprint(i)).Find("Click Save", 0) == nil {
			t.Errorf("test %d is lost", i)
		}
	}
	if entries, _ := os.ReadDir(filepath.Dir(file)); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestATestThatIsGoneIsForgotten(t *testing.T) {
	file, store := filepath.Join(t.TempDir(), "shop.md"), lock.NewStore()
	store.Record(file, "old", run("A"))
	store.Record(file, "failing", run("B"))
	store.Save(keepAll)
	store.Record(file, "new", run("C"))
	store.Save(func(string) []string { return []string{"failing", "new"} })
	if store.Test(file, "old") != nil || store.Test(file, "failing") == nil || store.Test(file, "new") == nil {
		t.Error("the wrong tests are remembered")
	}
}

func TestAnUnusableFileIsReportedAndLeftAlone(t *testing.T) {
	for _, c := range []struct {
		content, problem string
		stops            bool
	}{
		{"version: 1\ntests:\n<<<<<<< HEAD\n  a: [\n=======\n  a: {}\n>>>>>>> b\n", "merge markers", true},
		{"version: 1\ntests:\n  a: [", "damaged", true},
		{"version: 1\ntests:\n  a:\n", "damaged", true},
		{"", "empty", true},
		{"version: 2\ntests: {}\n", "newer", true},
		{strings.Repeat("#", lock.MaxBytes+1), "32 MB", true},
		{"# yarn lockfile v1\n", "not plainstep's", false},
	} {
		file, store := filepath.Join(t.TempDir(), "shop.md"), lock.NewStore()
		if err := os.WriteFile(lock.Path(file), []byte(c.content), 0o600); err != nil {
			t.Fatal(err)
		}
		remembered, err := store.Recall(lock.Identity{File: file, Title: "a"})
		store.Record(file, "a", run("Save"))
		problems := strings.Join(store.Save(keepAll), "\n")
		after, _ := os.ReadFile(lock.Path(file))
		if remembered != nil || !strings.Contains(problems, c.problem) || string(after) != c.content || (err != nil) != c.stops {
			t.Errorf("%.80q: %s; now %.80q", c.content, problems, after)
		}
	}
}

func TestVersionOneOpens(t *testing.T) {
	remembered := lock.NewStore().Test("testdata/version1.md", "Save a note")
	step := remembered.Find("Click Save", 1)
	if step == nil || step.Element.TestID != "save" || step.Effects.Requests[0] != "POST /notes/:id" || len(remembered.Noise) != 1 ||
		remembered.Find("Tidy the desk", 0).Translation[0] != "Click Tidy" {
		t.Errorf("%+v", remembered)
	}
}

func TestPatternsDropWhatIsGenerated(t *testing.T) {
	for address, want := range map[string]string{
		"http://a.test/orders/1042/edit?x=1":                   "/orders/:id/edit",
		"http://a.test/n/3f2b8c1e-7d4a-4b6e-9c1d-2a5e8f7b3c90": "/n/:id",
		"http://a.test/api/v2/records/k3j9x0a1b2c3d4e":         "/api/v2/records/:id",
		"http://a.test/#/notes/7?tab=2":                        "/#/notes/:id",
		"http://a.test/guide#intro":                            "/guide",
	} {
		if got := lock.AddressPattern(address); got != want {
			t.Errorf("%s gives %s", address, got)
		}
	}
}

func TestAnEntryFollowsItsStepsToAnotherTitleOrFile(t *testing.T) {
	dir, store := t.TempDir(), lock.NewStore()
	a, b := filepath.Join(dir, "a.md"), filepath.Join(dir, "b.md")
	write := func(text string) {
		if err := os.WriteFile(a, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	recalls := func(file, title, button string) bool {
		found, _ := store.Recall(lock.Identity{File: file, Title: title, Siblings: []string{"Saves", "Prints"}, Sentences: []string{"Click " + button}})
		return found.Find("Click "+button, 0) != nil
	}
	write("## Saves\n## Prints\n")
	store.Record(a, "Saves", run("Save"))
	store.Record(a, "Prints", run("Print"))
	store.Save(keepAll)
	if !recalls(a, "Prints", "Save") || !recalls(a, "Saves", "Print") {
		t.Error("swapped titles are not followed")
	}
	if recalls(b, "Saves", "Save") {
		t.Error("a copy has taken the entry of a test that is still there")
	}
	store.Save(keepAll)
	write("## Prints\n")
	for range 2 {
		if !recalls(b, "Saves", "Save") {
			t.Fatal("a moved test has lost its entry before it has passed")
		}
		store.Record(a, "Prints", run("Print"))
		store.Save(func(string) []string { return []string{"Prints"} })
	}
	store.Record(a, "Prints", run("Print"))
	if problems := store.Save(func(string) []string { return []string{"Prints"} }); !strings.Contains(fmt.Sprint(problems), `forgotten "Saves"`) {
		t.Errorf("an entry was dropped in silence: %q", problems)
	}
}
