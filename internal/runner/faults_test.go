package runner_test

import (
	"context"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/devtools"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/runner"
)

// saboteur changes the nth command from now on its way to the browser.
type saboteur struct {
	devtools.Transport
	countdown atomic.Int64
	change    func(*cdproto.Message)
}

func (s *saboteur) Write(ctx context.Context, message *cdproto.Message) error {
	if s.countdown.Add(-1) == 0 {
		s.change(message)
	}
	return s.Transport.Write(ctx, message)
}

func sabotaged(t *testing.T, change func(*cdproto.Message)) (*browser.Browser, *saboteur) {
	s := &saboteur{change: change}
	b, err := browser.Launch(t.Context(), browser.Options{WrapTransport: func(real devtools.Transport) devtools.Transport {
		s.Transport = real
		return s
	}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.Close)
	return b, s
}

func TestNoFailedCallMakesAWrongPass(t *testing.T) {
	t.Parallel()
	var failed atomic.Value
	b, s := sabotaged(t, func(message *cdproto.Message) {
		// A tab that is never let go would only test the minute that a browser is given.
		if message.Method != "Runtime.runIfWaitingForDebugger" {
			failed.Store(string(message.Method))
			message.Method = "No.suchCall"
		}
	})
	a := newApp(t, `<label>Name <input id=n></label><button onclick="wait(50).then(()=>{did(n.value);say('Refused')})">Save</button>`)
	r := runner.New(runner.Options{BaseURL: a.url + "/app", Timeout: 100 * time.Millisecond})
	test := steps(t, `Type "ab" into Name / Click Save`)
	doomed := steps(t, `Click Save / I should not see "Refused"`)
	for n := int64(1); s.countdown.Load() <= 0; n++ {
		s.countdown.Store(n)
		if r.Run(t.Context(), b, doomed, runner.Try{}).Status == result.Passed {
			t.Errorf("with call %d (%s) failing, a check passed that does not hold", n, failed.Load())
		}
		a.happened()
	}
	for n := int64(1); ; n++ {
		s.countdown.Store(n)
		record := r.Run(t.Context(), b, test, runner.Try{})
		if did := a.happened(); record.Status == result.Passed && did != "ab" {
			t.Errorf("with call %d (%s) failing, the test passed though the page did %q", n, failed.Load(), did)
		}
		if s.countdown.Load() > 0 {
			mustPass(t, record)
			return
		}
	}
}

func TestACrashedTabEndsItsTestAlone(t *testing.T) {
	t.Parallel()
	b, s := sabotaged(t, func(message *cdproto.Message) { message.Method, message.Params = "Page.crash", nil })
	r := runner.New(runner.Options{BaseURL: newApp(t, `<button>Save</button>`).url + "/app"})
	test := steps(t, `Go to /app / Click Save`)
	mustFail(t, r.Run(t.Context(), b, test, runner.Try{OnStep: func(step result.Step) {
		if step.Action == "navigate" {
			s.countdown.Store(1)
		}
	}}), "the tab crashed")
	mustPass(t, r.Run(t.Context(), b, test, runner.Try{}))
}

func TestABrowserThatDiesIsAFaultOfTheMachine(t *testing.T) {
	t.Parallel()
	b, _ := sabotaged(t, nil)
	a := newApp(t, `<button onclick="fetch('/die')">Save</button>`)
	a.mux.HandleFunc("/die", func(http.ResponseWriter, *http.Request) { b.Close() })
	record := runner.New(runner.Options{BaseURL: a.url + "/app"}).Run(t.Context(), b, steps(t, `Click Save / I should not see "Refused"`), runner.Try{})
	if record.Status != result.Failed || !record.BrowserFault || b.Err() == nil {
		t.Errorf("%s", asJSON(record))
	}
}

func TestAPageStuckInALoopFailsWithEvidence(t *testing.T) {
	t.Parallel()
	record := newApp(t, `<button onclick="setTimeout(()=>{for(;;);},50)">Solve</button>`).run(t, steps(t, `Click Solve`), runner.Options{Timeout: 200 * time.Millisecond})
	if mustFail(t, record, "stuck in a loop"); last(record).Screenshot == "" {
		t.Error("there is no screenshot")
	}
}

func TestAnInterruptedTestSaysSo(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	r := runner.New(runner.Options{BaseURL: newApp(t, ``).url + "/app"})
	record := r.Run(ctx, shared, steps(t, `Go to /app / Wait 60 seconds`), runner.Try{OnStep: func(result.Step) { interrupt() }})
	if record.Status != result.Failed || !record.Interrupted || !strings.Contains(record.Error, "interrupted") {
		t.Errorf("%s", asJSON(record))
	}
}

func TestAPageOverTheLimitIsRefused(t *testing.T) {
	runSituations(t, map[string]situation{
		"elements": {page: `<div hidden id=d></div><script>d.innerHTML='<i></i>'.repeat(250001)</script>`, steps: `I should not see "Refused"`, fails: "250,000 elements"},
	})
}

func TestADownloadOverTheLimitIsStopped(t *testing.T) {
	t.Parallel()
	a := newApp(t, `<a href="/huge">Get</a>`)
	a.mux.HandleFunc("/huge", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename=huge.bin")
		w.Header().Set("Content-Length", strconv.Itoa(browser.MaxDownloadBytes+1))
		_, _ = w.Write(make([]byte, 1<<16))
		<-r.Context().Done()
	})
	mustFail(t, a.run(t, steps(t, `Click Get / Verify that a file named "huge.bin" is downloaded`), runner.Options{}), "limit of 256 MB")
}
