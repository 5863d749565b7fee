package plainstep_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/plainstep/plainstep"
	"github.com/plainstep/plainstep/internal/result"
)

func TestEveryControlType(t *testing.T) {
	server := site()
	t.Cleanup(server.Close)
	for name, use := range map[string]func(*plainstep.Page){
		"fields": func(p *plainstep.Page) {
			for _, field := range []plainstep.Field{p.Field("Name"), p.TextArea("Notes"), p.Editor("Story")} {
				field.Fill(`a\${b}`)
				field.Append("!")
				field.ExpectValue(`a\${b}!`)
				field.ExpectFocused()
				field.Clear()
				field.ExpectEmpty()
			}
			p.Field("Who", plainstep.Label("Name")).Press("x")
			p.Do(`Expect Name to have value "x"`)
			p.Slider("Scale").Set(7)
			p.Slider("Scale").ExpectValue(7)
			p.DatePicker("Due").PickDate("2030-04-05")
			p.DatePicker("Due").ExpectValue("2030-04-05")
			p.FileInput("Model").Attach("testdata/e2e/export.md")
			p.Label("Log", plainstep.CSS("#log")).ExpectText("export.md")
		},
		"choices": func(p *plainstep.Page) {
			p.Checkbox("Supports").Check()
			p.Checkbox("Supports").ExpectChecked()
			p.Switch("Alerts").ExpectOff()
			p.Switch("Alerts").TurnOn()
			p.Switch("Alerts").ExpectOn()
			p.Select("Colours").ChooseMany("Red", "Blue")
			p.Select("Colours").ExpectSelected("Blue")
			p.Combobox("City").Pick("Oslo")
			p.Combobox("City").ExpectValue("Oslo")
			p.Tabs("Views").OpenTab("Grid")
			p.Tabs("Views").ExpectActive("Grid")
			p.Menu("Actions").ExpectClosed()
			p.Menu("Actions").Pick("Archive")
			p.Label("Archived").ExpectVisible()
		},
		"the rest": func(p *plainstep.Page) {
			p.Link("Home").ExpectHref("/index.html")
			p.Button("Checkout", plainstep.Role("button", "Pay")).ExpectDisabled()
			p.Image("Logo").ExpectLoaded()
			p.Image("Logo").ExpectAlt("Logo")
			p.Button("Remove").ExpectCount(2)
			p.Button("Remove").Within(p.Row("Red cup").Within(p.Table("Cart"))).ExpectCount(1)
			p.Button("Bin", plainstep.CSS("button")).Within(p.Row("Red cup")).Click()
			p.Cell("Red cup").ExpectHidden()
			p.Cell("Blue mug").ExpectVisible()
			p.Table("Cart").ExpectRowCount(1)
			p.Button("Help").Hover()
			p.Tooltip("Hint", plainstep.Role("tooltip", "")).ExpectSays("Opens the manual")
			p.Button("Configure").Click()
			p.Dialog("Settings").ExpectOpen()
			p.Dialog("Settings").Close()
			p.Dialog("Settings").ExpectHidden()
			p.Button("Wipe").Click()
			p.Do("Accept the dialog", `Expect the page to show "Wiped"`)
			p.Label("It", plainstep.CSS("#card")).DragOnto(p.Label("It", plainstep.CSS("#bin")))
			p.Label("Dropped").ExpectAttribute("id", "log")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			use(plainstep.Config{Out: t.TempDir()}.Open(t, server.URL+"/controls.html"))
		})
	}
}

func TestWhatMustFail(t *testing.T) {
	for want, use := range map[string]func(*plainstep.Page){
		"2 elements match":           func(p *plainstep.Page) { p.Button("Remove").Click() },
		"2 elements that fit":        func(p *plainstep.Page) { p.Button("Remove").Within(p.Row("Any", plainstep.CSS("tr"))).ExpectHidden() },
		`in row "Green jug"`:         func(p *plainstep.Page) { p.Button("Help").Within(p.Row("Green jug")).Click() },
		`[data-testid="help"]`:       func(p *plainstep.Page) { p.Button("Help", plainstep.TestID("help")).ExpectVisible() },
		"is not a valid css":         func(p *plainstep.Page) { p.Button("Help", plainstep.CSS("[[")).ExpectHidden() },
		"at most one locator":        func(p *plainstep.Page) { p.Button("Help", plainstep.TestID("")).Click() },
		"Click":                      func(p *plainstep.Page) { p.Do("Clikc Help") },
		`"********" into field "Pas`: func(p *plainstep.Page) { p.Field("Password", plainstep.CSS("#gone")).Fill("hunter22") },
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			said, record := attempt(func(t testing.TB, config plainstep.Config, url string) {
				config.Timeout = 300 * time.Millisecond
				use(config.Open(t, url+"/controls.html"))
			})
			if len(said.failures) != 1 || !strings.Contains(said.failures[0], want) {
				t.Errorf("failures: %q", said.failures)
			}
			if !strings.Contains(string(record), "\n  \"status\": \"failed\"") || strings.Contains(fmt.Sprint(string(record), said), "hunter22") {
				t.Errorf("record: %s", record)
			}
		})
	}
}

func TestAFailureKeepsItsLineAndEvidence(t *testing.T) {
	var line int
	_, data := attempt(func(t testing.TB, config plainstep.Config, url string) {
		config.Timeout = 300 * time.Millisecond
		page := config.Open(t, url)
		_, _, line, _ = runtime.Caller(0)
		page.Button("Stop").As("Give up").Click()
	})
	var record result.Test
	if err := json.Unmarshal(data, &record); err != nil {
		t.Fatal(err)
	}
	if s := record.Steps[0]; s.Line != line+1 || s.Sentence != "Give up" || s.Name != "Stop" || s.Screenshot == "" || len(s.DOMCandidates) == 0 {
		t.Errorf("after line %d: %+v", line, s)
	}
}

func TestRunRunsEveryTestOfAFolder(t *testing.T) {
	server, out := site(), t.TempDir()
	defer server.Close()
	plainstep.Config{Out: out, Vars: map[string]string{"NAME": "ring"}}.Run(t, server.URL, "testdata/e2e")
	if stored := result.ReadDir(out); len(stored.Tries) != 2 {
		t.Errorf("%d records, %v", len(stored.Tries), stored.Damaged)
	}
}

// Only a real *testing.T shows which line a failure is reported at, so the test runs itself in a second process.
func TestFailuresAreReportedAtTheirOwnLines(t *testing.T) {
	_, _, line, _ := runtime.Caller(0)
	if dir := os.Getenv("FAILING_TESTS"); dir != "" {
		server, config := site(), plainstep.Config{Out: dir, Timeout: 300 * time.Millisecond}
		t.Cleanup(server.Close)
		config.Run(t, server.URL, dir)
		config.Open(t, server.URL).Field("Nickname").Fill("x")
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a.md"), []byte("# Stops\n\n1. Click Stop\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "b.feature"), []byte("Feature: B\nScenario: Halts\nWhen I click Halt\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "FAILING_TESTS="+dir)
	out, _ := child.CombinedOutput()
	for _, want := range []string{"--- FAIL: " + t.Name() + "/a.md/Stops", "a.md:3: ✗ Click Stop", "b.feature:3: ✗ Click Halt", fmt.Sprintf(`plainstep_test.go:%d: ✗ Type "x"`, line+5)} {
		if !strings.Contains(string(out), want) {
			t.Errorf("no %q in:\n%s", want, out)
		}
	}
}

func TestImportersLinkNoDatabaseQueueOrSDK(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil || !strings.Contains(string(out), "internal/runner") {
		t.Fatalf("go list: %v\n%s", err, out)
	}
	for _, heavy := range []string{"sqlite", "pgx", "goose", "riverqueue", "modelcontextprotocol", "anthropic", "openai", "cobra"} {
		if strings.Contains(string(out), heavy) {
			t.Errorf("the package links %s", heavy)
		}
	}
}

// The runner may skip the rows of a long list that lack a step's words, but a business name is not the page's words.
func TestALocatorIsSoughtInAllOfALongList(t *testing.T) {
	said, _ := attempt(func(t testing.TB, config plainstep.Config, url string) {
		config.Timeout = 300 * time.Millisecond
		page := config.Open(t, url)
		page.Do("Run the script `document.body.innerHTML = '<ul>' + Array.from({length: 400}, (_, n) => '<li><button class=' + (n % 100 == 50 ? 'drop' : 'keep') + '>Drop ' + n + '</button>').join('')`")
		page.Button("Drop 250", plainstep.CSS(".drop")).Click()
	})
	if len(said.failures) != 1 || !strings.Contains(said.failures[0], "4 elements match") {
		t.Errorf("failures: %q", said.failures)
	}
}

func TestANameInALongListMustFitOneRow(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`<!doctype html><p id=p></p><table id=t onclick="p.textContent = 'Took ' + event.target.closest('tr').rowIndex"></table><script>
t.innerHTML = Array.from({length: 800}, (_, i) => '<tr><td>Part ' + (i == 799 ? 200 : i) + '<td><button' + (i == 500 ? ' disabled' : '') + '>Take</button>').join('')</script>`))
	}))
	defer server.Close()
	for fails, use := range map[string]func(*plainstep.Page){
		"": func(page *plainstep.Page) {
			page.Button("Take").Within(page.Row("Part 37")).Click()
			page.Do(`Expect the page to show "Took 37"`)
			page.Button("Take").Within(page.Row("Part 501")).ExpectEnabled()
		},
		"2 elements":  func(page *plainstep.Page) { page.Button("Take").Within(page.Row("Part 200")).Click() },
		"is disabled": func(page *plainstep.Page) { page.Button("Take").Within(page.Row("Part 500")).ExpectEnabled() },
	} {
		ended, _ := attempt(func(t testing.TB, config plainstep.Config, _ string) { use(config.Open(t, server.URL)) })
		if told := strings.Join(ended.failures, "\n"); ended.Failed() != (fails != "") || !strings.Contains(told, fails) {
			t.Errorf("it should have ended with %q: %s", fails, told)
		}
	}
}
