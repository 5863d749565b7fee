package explore_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/browser/browsertest"
	"github.com/plainstep/plainstep/internal/explore"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/suite"
	"github.com/plainstep/plainstep/internal/testfile"
	"github.com/plainstep/plainstep/internal/workspace"
)

func load(path string) ([]*testfile.Test, error) {
	tests, mistakes := testfile.Load([]string{path}, testfile.Options{})
	if len(mistakes) > 0 {
		return nil, fmt.Errorf("line %d: %w", mistakes[0].Place.Line, mistakes[0])
	}
	return tests, nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func explorer(t *testing.T, setup explore.Setup) *explore.Explorer {
	browsers := must(suite.Launch(t.Context(), browser.Options{}))
	t.Cleanup(browsers.Close)
	return &explore.Explorer{Workspace: must(explore.Init(t.TempDir(), setup)), Browsers: browsers, Load: load}
}

func shelfExplorer(t *testing.T, s *shelf, write bool) *explore.Explorer {
	login := filepath.Join(t.TempDir(), "login.md")
	if err := os.WriteFile(login, []byte("- Go to /\n- Type \""+shelfPassword+"\" into Password\n- Click Sign in\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return explorer(t, explore.Setup{URL: s.url, Login: login, Write: write})
}

func names(tests *workspace.Tests) (list []string) {
	for _, test := range tests.Tests {
		list = append(list, test.Name)
	}
	return list
}

func mustHave(t *testing.T, tests *workspace.Tests, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !slices.Contains(names(tests), want) {
			t.Fatalf("no test is named %q: %q, dropped %v", want, names(tests), tests.Dropped)
		}
	}
}

// untested returns the reason why a control has no test, or "".
func untested(tests *workspace.Tests, name string, kinds ...string) string {
	for _, control := range tests.Coverage.Untested {
		if control.Name == name && (kinds == nil || slices.Contains(kinds, control.Kind)) {
			return control.Reason
		}
	}
	return ""
}

func writeTests(t *testing.T, e *explore.Explorer, content string) {
	t.Helper()
	path := e.Workspace.Path(workspace.TestsFile)
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func TestExploringChangesNothingAndKeepsNoSecret(t *testing.T) {
	t.Parallel()
	s := newShelf(t)
	e := shelfExplorer(t, s, false)
	// Midway, the app ends the crawl's session.
	e.OnProgress = func(news explore.Progress) {
		if strings.HasPrefix(news.Message, "Found") && news.Done == 1 {
			s.signEveryoneOut()
		}
	}
	out := must(e.All(t.Context(), "", explore.GenerateOptions{}))

	mustHave(t, out.Tests, "Search the plants", "Filter the plants by soil", "Sort the plants", "Open the New plant page", "Show Every weekday")
	for control, reason := range map[string]string{"New plant": "needs --write", "Delete all": "there before", "Settings": "settings"} {
		if got := untested(out.Tests, control, "form", "command"); !strings.Contains(got, reason) {
			t.Errorf("%s is untested because %q", control, got)
		}
	}
	if s.writes > 0 || len(out.Reports) != len(out.Tests.Tests) || slices.ContainsFunc(out.Reports, func(r explore.Report) bool { return r.Result.Status != result.Passed }) {
		t.Errorf("%d writes %q, and %d reports", s.writes, s.harm, len(out.Reports))
	}
	analysis := string(must(os.ReadFile(e.Workspace.Path(workspace.AnalysisFile))))
	for _, want := range []string{"Old blog", "404", "image-alt", "sensitive"} {
		if !strings.Contains(analysis, want) {
			t.Errorf("the analysis does not mention %s", want)
		}
	}
	files := os.DirFS(e.Workspace.Dir)
	for _, name := range []string{"crawls/crawl-001/checkpoint.md", "crawls/crawl-001/pages/page-001/dom.html", "crawls/crawl-001/pages/page-001/screenshot.png", "runs/run-001/steps/4/snapshot.md"} {
		must(fs.Stat(files, name))
	}
	_ = fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, _ error) error {
		if data, _ := fs.ReadFile(files, name); strings.Contains(string(data), shelfPassword) {
			t.Errorf("%s holds the password", name)
		}
		return nil
	})
	kept := must(e.Workspace.Keep(t.TempDir()))
	if tests := must(load(filepath.Dir(kept[0]))); len(tests) != len(out.Tests.Tests) {
		t.Errorf("%d of %d tests were kept", len(tests), len(out.Tests.Tests))
	}
}

func TestAWritingTestTouchesOnlyItsOwnAndCatchesEachLostWrite(t *testing.T) {
	t.Parallel()
	s := newShelf(t)
	e := shelfExplorer(t, s, true)
	must(e.Crawl(t.Context(), explore.CrawlOptions{}))
	if _, _, err := e.Analyze(); err != nil || s.writes > 0 {
		t.Fatal(err, s.writes)
	}
	tests := must(e.Generate(t.Context(), explore.GenerateOptions{Strategy: "focused", Focus: "create edit delete missing"}))
	mustHave(t, tests, "Create a plant", "Edit a plant", "Delete a plant", "Refuse a plant with missing fields")
	if len(s.harm) > 0 || len(s.plants) != seededPlants {
		t.Errorf("harm %q, and plants %v", s.harm, s.plants)
	}
	e.Runner.Timeout = 500 * time.Millisecond
	for _, lose := range []string{"create", "edit", "delete"} {
		s.reset(lose)
		if run := must(e.Run(t.Context(), []string{"test-" + lose + "-a-plant"}))[0].Result; run.Status != result.Failed {
			t.Errorf("with %q lost, the test %s: %s", lose, run.Status, run.Error)
		}
	}
}

func TestAnInterruptedCrawlGoesOnWhereItWas(t *testing.T) {
	t.Parallel()
	e := shelfExplorer(t, newShelf(t), false)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	e.OnProgress = func(news explore.Progress) {
		if news.Done >= 2 {
			interrupt()
		}
	}
	first := must(e.Crawl(ctx, explore.CrawlOptions{}))
	second := must(e.Crawl(t.Context(), explore.CrawlOptions{}))
	whole := must(e.Crawl(t.Context(), explore.CrawlOptions{}))
	if first.Status != workspace.Cancelled || second.CrawlID != first.CrawlID || second.Status != workspace.Completed || whole.CrawlID == first.CrawlID {
		t.Errorf("%s %s, then %s %s, then %s", first.CrawlID, first.Status, second.CrawlID, second.Status, whole.CrawlID)
	}
	if len(second.Pages) != len(whole.Pages) || second.Budget.StepsUsed != whole.Budget.StepsUsed {
		t.Errorf("resumed: %+v, whole: %+v", second.Budget, whole.Budget)
	}
}

func TestAnExplorationThatMustNotWriteDoesNotTakeUpOneThatMight(t *testing.T) {
	root, setup := t.TempDir(), explore.Setup{URL: "http://app.test", Write: true}
	first, again := must(explore.Resume(root, setup)), must(explore.Resume(root, setup))
	setup.Write = false
	if reading := must(explore.Resume(root, setup)); again.ID != first.ID || reading.ID == first.ID {
		t.Errorf("%s, then %s, then %s", first.ID, again.ID, reading.ID)
	}
}

// On this page a Delete leaves a message with the record's name and a question's words, beside the Delete of other records.
const notesPage = `<h1>Notes</h1><p id=said></p><form id=form><label>Title <input id=field required></label><button>Add note</button></form><ul id=list></ul>
<script>
const draw = async () => {
	const titles = await (await fetch('/notes')).json();
	list.innerHTML = titles.map(title => '<li><span>' + title + '</span> <button>Delete</button>').join('');
	list.querySelectorAll('button').forEach((button, i) => button.onclick = async () => {
		await new Promise(done => setTimeout(done, 100));
		await fetch('/notes', {method: 'DELETE', body: titles[i]});
		said.textContent = titles[i] + ' is gone permanently';
		draw();
	});
};
form.onsubmit = async event => { event.preventDefault(); await fetch('/notes', {method: 'POST', body: field.value}); field.value = ''; draw() };
draw();
</script>`

func TestADeletionNeverGoesOnToAnotherRecord(t *testing.T) {
	t.Parallel()
	url, mux := browsertest.Serve(t, notesPage)
	var mu sync.Mutex
	notes := []string{"Water the ferns", "Buy soil"}
	mux.HandleFunc("/notes", func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		title := string(must(io.ReadAll(r.Body)))
		if notes = slices.DeleteFunc(notes, func(note string) bool { return note == title }); r.Method == http.MethodPost {
			notes = append(notes, title)
		}
		_ = json.NewEncoder(w).Encode(notes)
	})
	e := explorer(t, explore.Setup{URL: url, Write: true})
	e.Runner.Timeout = time.Second
	out := must(e.All(t.Context(), "", explore.GenerateOptions{Strategy: "focused", Focus: "delete"}))
	mu.Lock()
	defer mu.Unlock()
	if !slices.Equal(names(out.Tests), []string{"Delete a note"}) || len(notes) != 2 {
		t.Errorf("the tests are %q, dropped %v, and the notes %q", names(out.Tests), out.Tests.Dropped, notes)
	}
}

func TestEndlessSitesEndWithinTheirBudget(t *testing.T) {
	t.Parallel()
	word := func(n int) string { return strings.Map(func(r rune) rune { return r - '0' + 'a' }, strconv.Itoa(n)) }
	var articles strings.Builder
	for n := range 10_000 {
		fmt.Fprintf(&articles, `<p><a href="/articles/on-%s">On %s</a>`, word(n), word(n))
	}
	for name, c := range map[string]struct {
		page     func(r *http.Request) string
		minutes  float64
		status   string
		maxSteps int
	}{
		"a calendar": {func(r *http.Request) string {
			month, _ := strconv.Atoi(r.FormValue("month"))
			return fmt.Sprintf(`<h1>Month %d</h1><a href="?month=%d">Later</a> <a href="/%d/%d">Archive</a> <button onclick="document.querySelector('h1').append('!')">Forward</button>`, month, month+1, 2000+month, month)
		}, 1, workspace.Completed, 12},
		"ten thousand pages": {func(r *http.Request) string {
			if r.URL.Path == "/" {
				return articles.String()
			}
			return `<h1>` + r.URL.Path + `</h1><a href="` + r.URL.Path + `x">Related story</a>`
		}, 2, workspace.Completed, 12},
		"a page that never settles": {func(r *http.Request) string {
			return `<p aria-busy=true id=p></p><a href="` + r.URL.Path + `a/">Deeper</a>
				<script>(async () => { for (;;) { await fetch('/' + Math.random().toString(36)); p.innerHTML = '<button>' + Math.random().toString(36) + '</button>' } })()</script>`
		}, 0.15, workspace.LimitsReached, 5},
	} {
		t.Run(name, func(t *testing.T) {
			url, mux := browsertest.Serve(t, "")
			mux.HandleFunc("/site/", func(w http.ResponseWriter, r *http.Request) {
				r.URL.Path = strings.TrimPrefix(r.URL.Path, "/site")
				browsertest.Page(c.page(r))(w, r)
			})
			mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { browsertest.Page(c.page(r))(w, r) })
			e := explorer(t, explore.Setup{URL: url + "/site/", Limits: workspace.Limits{MaxMinutes: c.minutes}})
			e.Runner = runner.Options{Timeout: 500 * time.Millisecond}
			began := time.Now()
			found := must(e.Crawl(t.Context(), explore.CrawlOptions{}))
			if took := time.Since(began); found.Status != c.status && found.Status != workspace.Completed || found.Budget.StepsUsed > c.maxSteps && c.status == workspace.Completed || took.Minutes() > c.minutes+0.05 {
				t.Errorf("%s after %d steps and %s", found.Status, found.Budget.StepsUsed, took)
			}
		})
	}
}

const foreignTests = `---
generatedAt: "2025-01-15T10:50:00Z"
strategy: "comprehensive"
coverage:
  flowsCovered: ["flow-greet"]
  estimatedCoverage: "85%"
tests:
  - id: "test-greet"
    name: "Greeting"
    category: "happy_path"
    purpose: "Verify the greeting"
    preconditions: ["Nobody is signed in"]
    steps:
      - {stepNumber: 1, action: "fill", element: "Name field", value: "Ana"}
      - {stepNumber: 2, action: "click", element: "Greet button", target: "greet-btn", expected: 'The page shows "Hello Ana"'}
    tags: ["critical"]
  - id: "test-prose"
    name: "Prose"
    steps:
      - {stepNumber: 1, action: "click", element: "Greet button"}
    expectedOutcomes: ["Order number generated"]
---

# Generated Test Cases
`

func TestAnotherToolsTestsRunAndProseNeverPasses(t *testing.T) {
	t.Parallel()
	url, _ := browsertest.Serve(t, `<label>Name <input id=n></label><button onclick="this.after('Hello '+n.value)">Greet</button>`)
	e := explorer(t, explore.Setup{URL: url})
	writeTests(t, e, foreignTests)
	for _, r := range must(e.Run(t.Context(), nil)) {
		if prose := r.TestID == "test-prose"; prose != (r.Result.Status == result.Failed) || prose != strings.Contains(r.Result.Error, "model") {
			t.Errorf("%s %s: %s", r.TestID, r.Result.Status, r.Result.Error)
		}
	}
}

func TestAPageThatOnlyLooksLikeASignInDoesNotEndTheCrawl(t *testing.T) {
	t.Parallel()
	s := newShelf(t)
	s.guardsSettings = true
	e := shelfExplorer(t, s, false)
	e.Runner.Timeout = time.Second
	if found := must(e.Crawl(t.Context(), explore.CrawlOptions{})); found.Status != workspace.Completed || !slices.ContainsFunc(found.Pages, func(p *appmap.Page) bool { return p.Name == "New plant" }) {
		t.Errorf("%s after %v", found.Status, found.ActionHistory)
	}
}
