package report_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/browser/browsertest"
	"github.com/plainstep/plainstep/internal/report"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/testfile"
)

func TestTheFilterInABrowser(t *testing.T) {
	run := &result.Run{}
	for title, sentence := range map[string]string{"Buy a mug": "Type 200 into Quantity", "Sign in": "Click Sign in"} {
		run.Outcomes = append(run.Outcomes, result.Outcome{Tries: []result.Try{{Test: &result.Test{Test: title, Status: result.Passed, DurationMs: 200, Steps: []result.Step{
			{Sentence: sentence, Status: result.Passed, DurationMs: 200, Requests: []result.Request{{Method: "GET", URL: "/", Status: 200}}},
		}}}}})
	}
	page, err := report.HTML(run, ".")
	b, launchErr := browser.Launch(t.Context(), browser.Options{})
	tests, mistakes := testfile.Parse("filter.md", []byte(`
		Go to /report
		Press /
		Type "200"
		Expect the page to show "Buy a mug"
		Expect the page not to show "Sign in"
		Press Escape
		Press Enter
		Expect the page to show "Type 200 into Quantity"
		Go to /
		Go back
		Expect "Filter tests" to have value "200"
		Expect the page to show "Buy a mug"
		Expect the page not to show "Sign in"
		Clear "Filter tests"
		Expect the page to show "Sign in"`), testfile.Options{})
	if err != nil || launchErr != nil || mistakes != nil {
		t.Fatal(err, launchErr, mistakes)
	}
	defer b.Close()
	url, mux := browsertest.Serve(t, "Elsewhere")
	mux.HandleFunc("/report", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(page) })
	tests[0].Timeout = 20 * time.Second
	if record := runner.New(runner.Options{BaseURL: url}).Run(t.Context(), b, tests[0], runner.Try{}); record.Status != result.Passed {
		t.Errorf("line %d: %s", record.Failure.Place.Line, record.Error)
	}
}
