package runner_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/net/websocket"

	"github.com/plainstep/plainstep/internal/browser/browsertest"
	"github.com/plainstep/plainstep/internal/runner"
)

const saveThenAbsence = `Click Save / I should not see "Refused"`

// mustBeQuick runs steps that must pass, with a time-out so long that using it up would show.
func mustBeQuick(t *testing.T, a *app, list string) {
	t.Helper()
	const timeout = 30 * time.Second
	record := a.run(t, steps(t, list), runner.Options{Timeout: timeout})
	if mustPass(t, record); record.DurationMs >= timeout.Milliseconds() {
		t.Errorf("it took %d ms", record.DurationMs)
	}
}

func TestOverdueReads(t *testing.T) {
	t.Parallel()
	runSituations(t, map[string]situation{
		"a long poll that a click started": {
			page:  `<button onclick="wait(1,'GET').then(()=>wait(60000,'GET'))">Save</button>`,
			steps: saveThenAbsence,
		},
		"one that a click started": {
			page:  `<button onclick="wait(60000,'GET')">Save</button>`,
			steps: saveThenAbsence, fails: "has not finished",
		},
		"one that the page load started": {
			page:  `Orders<script>wait(60000,'GET')</script>`,
			steps: `I should not see "Refused"`, fails: "has not finished",
		},
		"a query that the page load posted": {
			page:  `Orders<script>wait(60000)</script>`,
			steps: `I should not see "Refused"`, fails: "has not finished",
		},
		"one that is asked for a second time": {
			page:  `<button onclick="fetch('/other').then(()=>fetch('/other?x')).then(()=>wait(300)).then(()=>wait(60000,'GET'))">Save</button>`,
			steps: `Click Save / ` + saveThenAbsence, fails: "has not finished",
		},
		"one to another site": {
			page:  `<button onclick="fetch(elsewhere('/wait?ms=60000'),{mode:'no-cors'})">Save</button>`,
			steps: saveThenAbsence,
		},
		"one from before the last gesture": {
			page:  `<button onclick="wait(60000,'GET')">Load</button><button>Save</button>`,
			steps: `Click Load / ` + saveThenAbsence,
		},
		"a write from before the last gesture": {
			page:  `<button onclick="wait(60000)">Send</button><button>Save</button>`,
			steps: `Click Send / ` + saveThenAbsence, fails: "has not finished",
		},
		"a write with the name of a long poll": {
			page:  `<button onclick="fetch('/subscribe?ms=60000',{method:'POST'})">Save</button>`,
			steps: saveThenAbsence, fails: "has not finished",
		},
	})
}

func TestSlowListsAreNoLongPolls(t *testing.T) {
	t.Parallel()
	for name, reading := range map[string]string{
		"a second page":           `wait(100,'GET').then(()=>wait(2000,'GET'))`,
		"the name of a long poll": `fetch('/events?ms=2000')`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newApp(t, `<button onclick="`+reading+`.then(()=>say('Refused'))">Save</button>`)
			mustFail(t, a.run(t, steps(t, saveThenAbsence), runner.Options{Timeout: 4 * time.Second}), "still shows")
		})
	}
}

func TestLongPollsCostNoTimeOut(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"by its name":             `fetch('/api/longPoll?ms=60000')`,
		"by an everyday name":     `fetch('/rooms/7/events?ms=60000')`,
		"posted":                  `fetch('/cometd/connect?ms=60000', {method: 'POST'})`,
		"sent again, then held":   `wait(1, 'GET').then(() => wait(60000, 'GET'))`,
		"sent again with cursors": `(async () => { for (let n = 0; ; n++) await fetch('/feed?ms=700&after=' + n) })()`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			mustBeQuick(t, newApp(t, `<button>Save</button><script>`+script+`</script>`), `I should not see "Refused" / `+saveThenAbsence)
		})
	}
}

// workerApp is a page whose button posts to a worker. In the worker, job(port) handles the message.
func workerApp(t *testing.T, isShared bool, job string) *app {
	start, listen := `new Worker('/worker.js')`, `onmessage = e => job(self, e.data)`
	if isShared {
		start, listen = `new SharedWorker('/worker.js').port`, `onconnect = ({ports: [p]}) => p.onmessage = e => job(p, e.data)`
	}
	a := newApp(t, `<button onclick="w.postMessage('check')">Save</button><script>const w = `+start+`
		w.onmessage = e => e.data == 'again' ? w.postMessage('check') : say(e.data)</script>`)
	a.mux.HandleFunc("/worker.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = fmt.Fprint(w, `function spin(ms) { for (const end = Date.now() + ms; Date.now() < end;); }
			async function job(port, data) { if (data != 'check') return port.postMessage('Refused: ' + data); `+job+` };`+listen)
	})
	return a
}

func TestWorkersAreAwaited(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ job, fails string }{
		"computes":                 {`spin(700); port.postMessage('Refused')`, "still shows"},
		"tells its progress first": {`port.postMessage('Checking'); spin(700); port.postMessage('Refused')`, "still shows"},
		"waits for a timer":        {`setTimeout(() => port.postMessage('Refused'), 700)`, "still shows"},
		"fetches, then computes":   {`await fetch('/wait?ms=300'); spin(500); port.postMessage('Refused')`, "still shows"},
		"outlasts the time-out":    {`spin(4000)`, "a worker has not answered"},
		"answers and closes":       {`spin(200); port.postMessage('Refused'); close()`, "still shows"},
		"finds nothing":            {job: `spin(700); port.postMessage('Fine')`},
		"says nothing":             {},
		"closes":                   {job: `close()`},
		"throws":                   {job: `setTimeout(() => { throw new Error('x') })`},
		"answers for ever":         {job: `setTimeout(() => port.postMessage('again'), 30)`},
	} {
		for _, isShared := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s, shared %t", name, isShared), func(t *testing.T) {
				t.Parallel()
				a := workerApp(t, isShared, c.job)
				if c.fails == "" {
					mustBeQuick(t, a, saveThenAbsence+" / "+saveThenAbsence+` / I should not see "plainstep"`)
				} else {
					mustFail(t, a.run(t, steps(t, saveThenAbsence), runner.Options{}), c.fails)
				}
			})
		}
	}
}

func TestALongComputationIsAwaited(t *testing.T) {
	t.Parallel()
	const job = `spin(3000); port.postMessage('Refused')`
	record := workerApp(t, false, job).run(t, steps(t, saveThenAbsence), runner.Options{Timeout: 6 * time.Second})
	mustFail(t, record, "still shows")
}

func TestWorkersThatCannotAnswer(t *testing.T) {
	for name, script := range map[string]string{
		"its script is missing":   `const w = new Worker('/other?status=404')`,
		"it is ended":             `const w = new Worker('data:text/javascript,onmessage=()=>{for(;;);}'); onclick = () => w.terminate()`,
		"it is a silent module":   `const w = new Worker(URL.createObjectURL(new Blob(['await 0'], {type: 'text/javascript'})), {type: 'module'})`,
		"its script throws":       `const w = new Worker('data:text/javascript,throw 1')`,
		"its script is no script": `const w = new Worker('data:text/javascript,<html>')`,
		"nobody listens to it":    `const w = new SharedWorker('data:text/javascript,onconnect=()=>{}').port`,
	} {
		t.Run(name, func(t *testing.T) {
			mustBeQuick(t, newApp(t, `<button onclick="w.postMessage(1)">Save</button><script>`+script+`</script>`), saveThenAbsence)
		})
	}
}

func TestOpeningSockets(t *testing.T) {
	t.Parallel()
	open := func(t *testing.T, query, onClose string) (*app, *atomic.Int32) {
		a := newApp(t, `<button onclick="did(s.readyState == 1 ? 'sent' : 'dropped')">Vote</button><script>let s
			function connect() { s = new WebSocket('ws://' + location.host + '/live?`+query+`'); s.onclose = `+onClose+` }; connect()</script>`)
		var tries atomic.Int32
		a.mux.HandleFunc("/live", func(w http.ResponseWriter, r *http.Request) {
			tries.Add(1)
			if delay(r); !r.URL.Query().Has("refuse") && r.Context().Err() == nil {
				websocket.Handler(func(c *websocket.Conn) { _, _ = c.Read(make([]byte, 1)) }).ServeHTTP(w, r)
			}
		})
		return a, &tries
	}
	t.Run("one that is slow is awaited", func(t *testing.T) {
		a, _ := open(t, "ms=700", "null")
		if mustBeQuick(t, a, `Click Vote`); a.happened() != "sent" {
			t.Error("the click came before the socket was open")
		}
	})
	for name, query := range map[string]string{"never opens": "ms=60000", "keeps reconnecting": "ms=1500&refuse"} {
		t.Run("one that "+name+" is awaited once", func(t *testing.T) {
			a, tries := open(t, query, "connect")
			const clicks = 20
			mustBeQuick(t, a, strings.Repeat(`Click Vote / `, clicks-1)+`Click Vote`)
			if did := a.happened(); strings.Count(did, "dropped") != clicks || tries.Load() > clicks/2 {
				t.Errorf("after %d tries, the page did %q", tries.Load(), did)
			}
		})
	}
}

func TestTicking(t *testing.T) {
	for script, want := range map[string]time.Duration{
		``:                            0,
		`setInterval(() => {}, 1000)`: 0,
		`clearInterval(setInterval(() => {}, 50))`:                                   0,
		`let n = 3; (function step() { if (n--) setTimeout(step, 20) })()`:           0,
		`setInterval(() => {}, 50); setInterval(() => {}, 250)`:                      250,
		`(function step() { setTimeout(step, 120) })()`:                              120,
		`(async () => { for (;;) await new Promise(r => setTimeout(r, 80)) })()`:     80,
		`(function draw() { requestAnimationFrame(draw) })()`:                        16,
		`document.write('<iframe srcdoc="<script>setInterval(Date,90)<\/script>">')`: 90,
	} {
		tab := browsertest.Open(t, shared, `<script>`+script+`</script>`)
		if got := tab.Ticking(t.Context()); got != want*time.Millisecond {
			t.Errorf("%s: got %s, not %d ms", script, got, int(want))
		}
	}
}

func TestScriptsAreAwaited(t *testing.T) {
	t.Parallel()
	run := func(script string) string { return "Run the script `" + script + "`" }
	runSituations(t, map[string]situation{
		"a rejection":      {steps: run(`Promise.reject(new Error("refused"))`), fails: "refused"},
		"a late rejection": {steps: run(`wait(200).then(() => { throw new Error("refused") })`), fails: "refused"},
		"a thenable":       {steps: run(`({then: (_, no) => no(new Error("refused"))})`), fails: "refused"},
		"a promise": {
			steps: run(`new Promise(r => setTimeout(r, 2500)).then(() => did("first"))`) + " / " + run(`did("second")`), did: "first, second",
		},
		"await and a name declared twice": {
			steps: run(`const n = await Promise.resolve(1); did(n)`) + " / " + run(`const n = 2; did(n); document.body`), did: "1, 2",
		},
		"a promise that the page leaves behind": {
			other: `Arrived`, steps: run(`new Promise(() => location.assign("/other"))`) + ` / I should see "Arrived"`,
		},
		"a promise that never settles": {steps: run(`new Promise(() => {})`), fails: "never settled"},
		"an await that never ends":     {steps: run(`await new Promise(() => {})`), fails: "never settled"},
	})
}
