//go:build unix

package project_test

import (
	"archive/zip"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/history"
	"github.com/plainstep/plainstep/internal/jobs"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/store"
	"github.com/plainstep/plainstep/internal/workspace"
)

// oldProject unpacks a project that the binary of commit 667db67 has run twice, explored and served a dashboard for.
// Its files must never be written anew: a new format gets an archive of its own.
func oldProject(t *testing.T) *folder {
	f := &folder{t: t, dir: t.TempDir()}
	archive, err := zip.OpenReader("testdata/667db67.zip")
	f.must(err)
	defer archive.Close()
	f.must(os.CopyFS(f.dir, archive))
	site := httptest.NewServer(http.FileServer(http.Dir(f.path("site"))))
	t.Cleanup(site.Close)
	f.url = site.URL
	return f
}

func (f *folder) path(name string) string { return filepath.Join(f.dir, name) }

// mustKeep fails if what was read lacks any part of the JSON that was stored.
func (f *folder) mustKeep(stored []byte, read any) {
	f.t.Helper()
	var was, now any
	again, err := json.Marshal(read)
	f.must(err)
	f.must(json.Unmarshal(stored, &was))
	f.must(json.Unmarshal(again, &now))
	if !holds(now, was) {
		f.t.Errorf("stored:\n%s\nread:\n%s", stored, again)
	}
}

func holds(whole, part any) bool {
	switch part := part.(type) {
	case map[string]any:
		fields, _ := whole.(map[string]any)
		for name, value := range part {
			if !holds(fields[name], value) {
				return false
			}
		}
		return true
	case []any:
		items, _ := whole.([]any)
		for i, item := range part {
			if len(items) != len(part) || !holds(items[i], item) {
				return false
			}
		}
		return true
	}
	return reflect.DeepEqual(whole, part)
}

func TestAnOldLockStillHealsAndKnowsItsNoise(t *testing.T) {
	t.Parallel()
	f := oldProject(t)
	remembered := lock.NewStore().Test(f.path("notes.md"), "Save a note")
	if save := remembered.Find("Click Save", 0); save == nil || len(remembered.Steps) != 2 || save.Element.ID != "save" || len(save.Effects.Appeared) != 1 {
		t.Fatalf("it remembers %+v", remembered)
	}
	f.write("site/index.html", strings.Replace(f.read("site/index.html"), ">Save<", ">Keep note<", 1))
	o := f.results(f.output(f.command("binary", "run", "notes.md", "--url", f.url, "--grep", "Save", "--frozen")))
	if len(o.tries) != 1 || o.tries[0].Status != result.Passed || o.tries[0].Steps[1].Healed == nil || !o.tries[0].Signals[0].Usual {
		t.Error(o.output)
	}
}

func TestOldResultsOpenWhole(t *testing.T) {
	f := oldProject(t)
	stored := result.ReadDir(f.path("test-results"))
	for _, try := range stored.Tries {
		data, err := os.ReadFile(filepath.Join(try.Dir, result.FileName))
		f.must(err)
		f.mustKeep(data, try.Test)
		f.must(try.LoadAttachments())
	}
	if run := stored.Run(); len(stored.Tries) != 3 || len(run.Missing) > 0 || run.Counts() != (result.Counts{Passed: 1, Failed: 1}) {
		t.Errorf("%d tries, %+v, missing %+v", len(stored.Tries), run.Counts(), run.Missing)
	}
	if output := f.output(f.command("binary", "report", "test-results")); !strings.Contains(f.read("test-report/junit.xml"), `failures="1"`) {
		t.Error(output)
	}
	if output := f.output(f.command("binary", "explain", "test-results")); !strings.Contains(output, "Failed: Publish a note") || !strings.Contains(output, "Why: ") {
		t.Error(output)
	}
}

func TestAnOldHistoryOpensWholeAndGoesOn(t *testing.T) {
	f := oldProject(t)
	past, err := history.Read(f.path("test-results"))
	f.must(err)
	f.mustKeep([]byte(f.read("test-results/history.json")), past)
	past, err = history.Record(f.path("test-results"), result.ReadDir(f.path("test-results")).Run(), "")
	if f.must(err); len(past.Tests) != 2 || len(past.Tests["notes.md\nSave a note"]) != 3 {
		t.Errorf("%+v", past)
	}
}

func TestAnOldWorkspaceOpensWholeAndRuns(t *testing.T) {
	t.Parallel()
	f := oldProject(t)
	w, err := workspace.Open(f.path("plainstep-workspace"), "127-0-0-1-temucw")
	f.must(err)
	crawl, err := w.LatestCrawl()
	f.must(err)
	flows, err := w.Flows()
	f.must(err)
	tests, err := w.Tests()
	f.must(err)
	if len(crawl.Pages) != 3 || len(crawl.ActionHistory) != 3 || len(flows) != len(tests.Coverage.FlowsCovered) || len(tests.Tests) != 3 {
		t.Errorf("%d pages, %d actions, %d flows, %d tests", len(crawl.Pages), len(crawl.ActionHistory), len(flows), len(tests.Tests))
	}
	if output := f.output(f.command("binary", "run", "--workspace", "plainstep-workspace", "--url", f.url)); !strings.Contains(output, "3 passed") {
		t.Error(output)
	}
	if index := f.read("plainstep-workspace/" + w.ID + "/index.md"); !strings.Contains(index, "run-001") || !strings.Contains(index, "run-009") {
		t.Errorf("the index has not kept the old runs beside the new:\n%s", index)
	}
}

func TestAnOldDashboardOpensWholeAndEncrypted(t *testing.T) {
	f, ctx := oldProject(t), t.Context()
	inClear := func() bool {
		return strings.Contains(f.read("plainstep-data/plainstep.db")+f.read("plainstep-data/plainstep.db-wal"), "open-sesame")
	}
	wasInClear := inClear()
	db, err := store.OpenFolder(ctx, f.path("plainstep-data"))
	f.must(err)
	defer db.Close()
	vault, err := db.Vault(ctx, f.read("plainstep-data/key"))
	if f.must(err); !wasInClear || inClear() {
		t.Errorf("the password was in the clear: %v, and is: %v", wasInClear, inClear())
	}

	run, err := db.SharedRun(ctx, "AHPRMWD6XFRTKWTXXERJTVBAGS")
	f.must(err)
	test, err := db.Test(ctx, run.TestID)
	f.must(err)
	steps, err := vault.Steps(ctx, run.ID)
	f.must(err)
	if !strings.Contains(steps, `Type "open-sesame"`) || test.Steps != steps || test.StepsVersion != run.TestVersion || test.Schedule != "0 7 29 2 *" || test.Verdict != store.Passed {
		t.Errorf("the test is %+v, and its run %+v with %q", test, run, steps)
	}
	data, err := db.Record(ctx, run.ID)
	f.must(err)
	record, err := jobs.ReadRecord(data, true)
	f.must(err)
	f.mustKeep(data, record)
	try := record.Tests[0].Tries[0]
	_, err = db.Evidence(ctx, run.ID, try.Prefix+try.Steps[2].Screenshot)
	f.must(err)

	memory, err := db.Memory(ctx, store.Run{TestID: test.ID, Plan: test.Plan})
	f.must(err)
	value, err := vault.Get(ctx, "API_TOKEN")
	f.must(err)
	admitted, err := db.IsToken(ctx, "the-token-of-this-fixture")
	f.must(err)
	days, err := (&jobs.Queue{Store: db}).KeepDays(ctx)
	if f.must(err); !strings.Contains(string(memory), "Click Save") || value != "kept-in-the-vault" || !admitted || days != 3650 {
		t.Errorf("memory %q, secret %q, token %v, days %d", memory, value, admitted, days)
	}
}
