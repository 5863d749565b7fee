package suite

import (
	"regexp"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/browser/browsertest"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/testfile"
)

func launchFor(t *testing.T, file string) ([]*testfile.Test, *Browsers) {
	t.Helper()
	tests, mistakes := testfile.Parse("t.md", []byte(file), testfile.Options{})
	if len(mistakes) > 0 {
		t.Fatal(mistakes)
	}
	browsers, err := Launch(t.Context(), browser.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(browsers.Close)
	return tests, browsers
}

func TestTheRestRunsInANewBrowserWhenOneDies(t *testing.T) {
	url, _ := browsertest.Serve(t, "<h1>Hello</h1>")
	tests, browsers := launchFor(t, "## Killed\n- Go to /\n- Reload\n## Next\n- I should see \"Hello\"")
	first := browsers.current
	run, err := Run(t.Context(), tests, Options{
		Runner: runner.New(runner.Options{BaseURL: url}), Browsers: browsers, Workers: 1,
		Hooks: Hooks{OnStep: func(int, result.Step) { first.Close() }},
	})
	if err != nil {
		t.Fatal(err)
	}
	if killed := run.Outcomes[0]; killed.Passed() || !killed.Last().BrowserFault {
		t.Errorf("the test whose browser died gave %+v", killed.Last().Test)
	}
	if next := run.Outcomes[1]; !next.Passed() {
		t.Errorf("the next test failed: %s", next.Last().Error)
	}
}

func TestLikeNamesGetFoldersOfTheirOwn(t *testing.T) {
	jobs := plan([]*testfile.Test{{File: "a/t.md", Title: "🛒"}, {File: "b/t.md", Title: "🛒"}, {File: "a/t.md", Title: "💳"}, {File: "a/t.md", Title: "Pay"}}, 0)
	marks := map[string]bool{}
	for _, j := range jobs {
		marks[j.mark] = true
	}
	if len(marks) != 4 || jobs[3].mark != "" {
		t.Errorf("the marks are %v", marks)
	}
}

func TestFiltersAndShards(t *testing.T) {
	all := []*testfile.Test{
		{File: "cart.md", Title: "Add", Settings: testfile.Settings{Tags: []string{"Smoke"}}},
		{File: "cart.md", Title: "Remove"},
		{File: "login.md", Title: "Add", Settings: testfile.Settings{Tags: []string{"slow"}}},
	}
	for name, c := range map[string]struct{ got, want []*testfile.Test }{
		"a file":      {Filter{Grep: regexp.MustCompile("cart")}.Apply(all), all[:2]},
		"a title":     {Filter{Grep: regexp.MustCompile("^Remove$")}.Apply(all), all[1:2]},
		"any tag":     {Filter{Tags: []string{"@smoke", "slow"}}.Apply(all), []*testfile.Test{all[0], all[2]}},
		"both":        {Filter{Grep: regexp.MustCompile("Add"), Tags: []string{"slow"}}.Apply(all), all[2:]},
		"first shard": {Shard{1, 2}.Apply(all), []*testfile.Test{all[0], all[2]}},
		"last shard":  {Shard{2, 2}.Apply(all), all[1:2]},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("%s: got %d tests, not the %d wanted", name, len(c.got), len(c.want))
		}
	}
}

func TestSlowTestsStartFirstUnlessThereIsOneWorker(t *testing.T) {
	jobs := plan([]*testfile.Test{{Title: "1"}, {Title: "9"}, {Title: "1"}, {Title: "4"}}, 1)
	expected := func(_, title string) time.Duration { return time.Duration(title[0]-'0') * time.Second }
	for workers, want := range map[int][]int{0: {1, 3, 0, 2}, 1: {0, 1, 2, 3}} {
		if got := startingOrder(jobs, Options{Workers: workers, Expected: expected}); !slices.Equal(got, want) {
			t.Errorf("%d workers: %v", workers, got)
		}
	}
}

func TestASerialTestRunsAlone(t *testing.T) {
	tests, _ := testfile.Parse("t.md", []byte("## A\n- Wait\n## B\nTags: serial\n- Wait\n## C\n- Wait\n## D\n- Wait"), testfile.Options{})
	q := newQueue(plan(tests, 1), Options{Workers: 1})
	first, _ := q.take()
	second, _ := q.take()
	q.finish(first)
	q.finish(second)
	third, _ := q.take()
	var ended atomic.Bool
	time.AfterFunc(20*time.Millisecond, func() { ended.Store(true); q.finish(third) })
	if fourth, _ := q.take(); first.test.Title+second.test.Title+third.test.Title+fourth.test.Title != "ACBD" || !ended.Load() {
		t.Errorf("%s, %s, %s, %s", first.test.Title, second.test.Title, third.test.Title, fourth.test.Title)
	}
}
