package suite

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/plainstep/plainstep/internal/browser/browsertest"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/runner"
)

func TestAKnownBugExcusesOnlyTheApp(t *testing.T) {
	url, _ := browsertest.Serve(t, "<h1>Hello</h1>")
	gone := httptest.NewServer(http.NotFoundHandler())
	gone.Close()
	tests, browsers := launchFor(t, "## T\nKnown bug: no total\n- Go to /\n- I should see \"Total\"")
	for _, trouble := range []string{"none", "no app", "interrupt", "no browser"} {
		ctx, cancel := context.WithCancel(t.Context())
		options := runner.Options{BaseURL: url, Timeout: runner.DefaultTimeout / 10}
		if trouble == "no app" {
			options.BaseURL = gone.URL
		}
		run, err := Run(ctx, tests, Options{Runner: runner.New(options), Browsers: browsers, Retries: 1, Hooks: Hooks{OnStep: func(int, result.Step) {
			switch trouble {
			case "interrupt":
				cancel()
			case "no browser":
				browsers.Close()
			}
		}}})
		if cancel(); err != nil {
			t.Fatal(err)
		}
		if o := run.All()[0]; o.Failed() != (trouble != "none") || len(o.Tries) != 1 {
			t.Errorf("%s: %d tries, the last %+v", trouble, len(o.Tries), o.Last().Test)
		}
	}
}
