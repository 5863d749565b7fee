package check_test

import (
	"context"
	"encoding/json"
	"flag"
	"log"
	"os"
	"regexp"
	"testing"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/browser/browsertest"
	"github.com/plainstep/plainstep/internal/check"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/widget"
)

// These tests need no browser: they read what one has said of each page.
var record = flag.Bool("record", false, "look at the tests' pages in a browser, and save their facts")

const recording = "testdata/facts.json"

var (
	// facts holds the facts of each page, by its HTML.
	facts    = map[string]string{}
	recorder *browser.Browser
)

func TestMain(m *testing.M) {
	if flag.Parse(); !*record {
		if err := json.Unmarshal(must(os.ReadFile(recording)), &facts); err != nil {
			log.Fatal(err)
		}
		os.Exit(m.Run())
	}
	recorder = must(browser.Launch(context.Background(), browser.Options{}))
	code := m.Run()
	recorder.Close()
	file := must(os.Create(recording))
	encoder := json.NewEncoder(file)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	if err := encoder.Encode(facts); err != nil {
		log.Fatal(err)
	}
	os.Exit(code)
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

var testServer = regexp.MustCompile(`127\.0\.0\.1:\d+`)

// pageOf returns a page with a heading over this HTML, or a blank one for none. All pages count as one document.
func pageOf(t testing.TB, html string) *dom.Snapshot {
	t.Helper()
	if _, known := facts[html]; !known && !*record {
		t.Fatalf("run go test -record: no facts of %s", html)
	} else if !known {
		whole := "<title>Acme orders</title><h1>Acme</h1>" + html
		if html == "" {
			whole = ""
		}
		facts[html] = testServer.ReplaceAllString(browsertest.Snapshot(t, recorder, whole).Frames()[0].Facts, "app.test")
	}
	return must(widget.Assemble([]dom.Frame{{ID: "top", Facts: facts[html]}}))
}

type fataler interface{ Fatalf(string, ...any) }

func bind(t fataler, sentence string) step.Bound {
	steps, err := step.Parse(sentence)
	if err != nil || len(steps) != 1 {
		t.Fatalf("%s: %d steps, %v", sentence, len(steps), err)
	}
	return must(step.Bind(steps[0], func(text string) (string, error) { return text, nil }))
}

func judge(t fataler, sentence string, page *dom.Snapshot, status check.Status) check.Verdict {
	return check.Judge(check.Case{Bound: bind(t, sentence), Page: page, Status: status})
}

func reasonOf(v check.Verdict) string {
	if v.Reason == nil {
		return ""
	}
	if v.Reason.Elaborate != nil {
		v.Reason.Elaborate(v.Reason)
	}
	return v.Reason.Message
}
