package mcpserver

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/plainstep/plainstep/internal/workspace"
)

func TestAnAgentWritesRunsAndExplainsATest(t *testing.T) {
	a := newAgent(t, Options{})
	write(t, "files/me.txt", "me")
	a.ok("page_open", args{}, "Page p1", `"Unlock" button`, "> Locked")
	text, _ := a.ok("page_do", steps(`Type "hunter22" into Password`, `Attach "files/me.txt" to Photo`, "Click Unlock"), `✓ Click button "Unlock"`, "> Unlocked", "Gone:\n> Locked")
	if strings.Contains(text, "hunter22") || strings.Contains(text, "About") {
		t.Errorf("the reply tells a secret, or what has not changed:\n%s", text)
	}
	a.refused("page_do", steps("Click Explode", "Click About"), "could not find", "Stopped at step 1 of 2")
	a.ok("page_do", steps(`Expect the page to show "Unlocked"`, "Click About"), `At /about "About"`)
	a.ok("page_undo", args{"page": "p1"}, "Dropped: Click About")
	a.ok("page_look", args{"page": "p1", "find": "home", "screenshot": true}, `"Home" link`)
	a.ok("page_save", args{"page": "p1", "path": "tests/unlock.md", "title": "Unlock"}, "Saved 5 steps", "give PASSWORD a value")
	want := "---\nurl: " + a.url + "\n---\n# Unlock\n\n1. Go to /\n2. Type \"${PASSWORD}\" into Password\n" +
		"3. Attach \"../files/me.txt\" to Photo\n4. Click Unlock\n5. Expect the page to show \"Unlocked\"\n"
	if saved, _ := os.ReadFile("tests/unlock.md"); string(saved) != want {
		t.Errorf("saved:\n%s", saved)
	}
	a.ok("page_save", args{"page": "p1", "path": "tests/unlock.md"})
	a.refused("page_save", args{"page": "p1", "path": write(t, "tests/broken.md", "# Broken\n\n1. Click Explode\n")}, "exists already")
	a.ok("tests_run", args{"vars": args{"PASSWORD": "hunter22"}}, `"passed":1`, `"failed":1`, "broken.md:3")
	a.ok("tests_explain", args{}, `"total":1`, "Click Explode")
	a.ok("page_close", args{"page": "p1"})
	a.refused("page_look", args{"page": "p1"}, "Call page_open")
}

func TestAFeatureFileIsRun(t *testing.T) {
	a := newAgent(t, Options{})
	write(t, "tests/a.feature", "Feature: A\nScenario: Sound\nThen I should see \"Locked\"\nScenario: Broken\nWhen I press \"Explode\"\n")
	a.ok("tests_run", args{"url": a.url}, `"passed":1`, `"failed":1`, "a.feature:5")
}

func TestIdlePagesAreClosed(t *testing.T) {
	a := newAgent(t, Options{Idle: 50 * time.Millisecond})
	a.ok("page_open", args{})
	eventually(t, "the page was closed", func() bool {
		a.server.pages.mu.Lock()
		defer a.server.pages.mu.Unlock()
		return len(a.server.pages.open) == 0
	})
	a.refused("page_do", steps("Click Unlock"), "without use")
}

func TestTheStagesWithACancelledCrawl(t *testing.T) {
	a := newAgent(t, Options{})
	_, started := a.ok("webtest_init", args{"url": a.url})
	id := args{"analysisId": started["analysisId"]}

	// The crawl is cancelled while it waits for this page.
	ctx, cancel := context.WithCancel(t.Context())
	var asked atomic.Bool
	a.app.HandleFunc("GET /help", func(w http.ResponseWriter, r *http.Request) {
		if !asked.Swap(true) {
			cancel()
			<-r.Context().Done()
		}
		_, _ = fmt.Fprint(w, "<!doctype html><title>Help</title><h1>Questions</h1><button>Ask</button>")
	})
	params := &mcp.CallToolParams{Name: "webtest_crawl_app", Arguments: id}
	params.SetProgressToken("crawl")
	if _, err := a.CallTool(ctx, params); err == nil {
		t.Fatal("the crawl was not cancelled")
	}
	w, err := a.server.analysis(started["analysisId"].(string))
	if err != nil {
		t.Fatal(err)
	}
	var first workspace.CrawlEntry
	eventually(t, "the crawl was noted as cancelled, with progress", func() bool {
		index, err := w.Index()
		if err == nil && len(index.Crawls) == 1 {
			first = index.Crawls[0]
		}
		return first.Status == workspace.Cancelled && len(a.progress) > 0
	})
	_, crawled := a.ok("webtest_crawl_app", id, first.ID, `"status":"completed"`)
	_, analyzed := a.ok("webtest_analyze_app", id)
	_, generated := a.ok("webtest_generate_tests", args{"analysisId": id["analysisId"], "strategy": "smoke"})
	_, ran := a.ok("webtest_run_tests", id, `"failed":0`)
	a.server.project.FailOn = []string{"a11y"}
	a.ok("webtest_run_tests", id, `"passed":0`, "forbids")

	types := map[string]string{}
	for resource, err := range a.Resources(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		read, err := a.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: resource.URI})
		if err != nil || read.Contents[0].MIMEType != resource.MIMEType || strings.HasSuffix(resource.URI, ".png") != strings.HasPrefix(string(read.Contents[0].Blob), "\x89PNG") {
			t.Fatalf("%s: %v", resource.URI, err)
		}
		types[resource.URI], types[resource.MIMEType] = resource.MIMEType, "seen"
	}
	for _, uri := range []any{started["statusUri"], crawled["crawlIndexUri"], analyzed["flowsUri"], generated["testsUri"], ran["reportUri"]} {
		if types[fmt.Sprint(uri)] != "text/markdown" {
			t.Errorf("%v is not listed as Markdown", uri)
		}
	}
	if types["image/png"] == "" || types["text/html"] == "" {
		t.Errorf("types: %v", types)
	}
	write(t, "private.md", "private")
	if _, err := a.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: w.URI("../../private.md")}); err == nil {
		t.Error("a file outside the analysis was read")
	}
}

func TestPrompts(t *testing.T) {
	a := newAgent(t, Options{})
	got, err := a.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "write_test", Arguments: map[string]string{"goal": "adding a note"}})
	if err != nil || !strings.Contains(got.Messages[0].Content.(*mcp.TextContent).Text, "of this: adding a note") {
		t.Errorf("%v, %v", got, err)
	}
	if _, err := a.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "explore_app"}); err == nil {
		t.Error("a required argument may be left out")
	}
}

func TestHTTPNeedsLoopbackTheTokenAndItsOwnOrigin(t *testing.T) {
	a := newAgent(t, Options{})
	if listener, err := Listen("0.0.0.0:0"); err == nil {
		_ = listener.Close()
		t.Error("it listened beyond loopback")
	}
	listener, err := Listen("0")
	if err != nil {
		t.Fatal(err)
	}
	go func() { _ = a.server.Serve(t.Context(), listener, "sesame") }()
	for _, c := range []struct {
		token, origin string
		want          int
	}{{"sesame", "", 200}, {"", "", 401}, {"sesam", "", 401}, {"sesame", a.url, 403}} {
		request, _ := http.NewRequest("POST", "http://"+listener.Addr().String()+Path, strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`))
		request.Header = http.Header{
			"Authorization": {"Bearer " + c.token}, "Origin": {c.origin}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if _ = response.Body.Close(); response.StatusCode != c.want {
			t.Errorf("%+v: %d", c, response.StatusCode)
		}
	}
}
