package runner_test

import (
	"bytes"
	"fmt"
	"image/png"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/runner"
)

// Each way of saving time has here what it must not break.

func TestThePagesClockIsMovedOn(t *testing.T) {
	t.Parallel()
	// Waited out, these pauses would take five seconds.
	a := newApp(t, `<button onclick="setTimeout(() => say('Step ' + ++n), 1000)">Next</button><script>let n = 0</script>`)
	began := time.Now()
	record := a.run(t, steps(t, `Click Next 5 times / Expect the page to show "Step 5"`), runner.Options{})
	mustPass(t, record)
	var took int64
	for _, s := range record.Steps[1:] {
		took += s.DurationMs
	}
	if took > 4000 {
		t.Errorf("the steps took %d ms of the test's %s", took, time.Since(began))
	}
}

func TestAJumpLooksLikeAWait(t *testing.T) {
	t.Parallel()
	const pause = `<button onclick="go(event)">Go</button><button onclick="then(event)">Then</button><script>const then = e => report(e)</script>`
	runSituations(t, map[string]situation{
		"the clocks agree": {page: pause + `<iframe srcdoc=""></iframe><script>
const worker = new Worker(URL.createObjectURL(new Blob(['onmessage = () => postMessage(Date.now())'])))
const read = e => [Date.now(), +new Date(), performance.now(), e.timeStamp, performance.mark('m').startTime, frames[0].Date.now(), new Event('x').timeStamp]
let start
function go(e) { start = read(e); setTimeout(() => {}, 900) }
function report(e) {
  const passed = read(e).map((time, i) => time - start[i]), at = Date.now()
  worker.onmessage = ({data}) => did(passed.every(ms => ms >= 899 && Math.abs(ms - passed[0]) < 300) && data >= at && data <= Date.now() || passed)
  worker.postMessage(0)
}</script>`, steps: `Click Go / Click Then`, did: "true"},
		"timers keep their order": {page: pause + `<p id=p>Fading</p><script>
const order = []
function go() {
  let ticks = 0
  const ticking = setInterval(() => order.push('tick') && ++ticks == 2 && clearInterval(ticking), 300)
  p.animate({opacity: [1, 0.5]}, 450).onfinish = () => order.push('faded')
  AbortSignal.timeout(750).onabort = () => order.push('timeout')
  for (const [name, ms] of [['last', 900], ['first', 100], ['second', 100]]) setTimeout(() => order.push(name), ms)
  const never = setTimeout(() => order.push('cleared'), 800)
  setTimeout(() => clearTimeout(never), 150)
}
const report = () => did(order.join(' '))</script>`, steps: `Click Go / Click Then`, did: "first second tick faded tick timeout last"},
		"the next document goes on from there": {page: `<button onclick="setTimeout(() => location = '/other#' + Date.now(), 900)">Go</button>`,
			other: `<script>did(Date.now() >= +location.hash.slice(1))</script>`, steps: `Click Go`, did: "true"},
		"a time-out does not overtake the browser's own work": {page: pause + `<script>
let winner
async function go() {
  setTimeout(() => winner ??= 'time-out', 1000)
  const key = await crypto.subtle.importKey('raw', new Uint8Array(8), 'PBKDF2', false, ['deriveBits'])
  await crypto.subtle.deriveBits({name: 'PBKDF2', salt: new Uint8Array(8), iterations: 1e5, hash: 'SHA-256'}, key, 256)
  winner ??= 'work'
}
const report = () => did(winner)</script>`, steps: `Click Go / Click Then`, did: "work"},
		"a message that one animation brings and takes": {page: `<button onclick="said.textContent = 'Saved'; said.animate({opacity: [0, 1, 1, 0]}, {duration: 900, fill: 'both'})">Save</button>`,
			steps: `Click Save / Expect the page not to show "Failed" / Expect the page to show "Saved"`},
		"a message that a timer takes": {page: `<button onclick="setTimeout(() => say('Save failed'), 200); setTimeout(() => say(''), 700)">Save</button>`,
			steps: `Click Save / Expect the page not to show "Save failed"`, fails: "for a moment"},
	})
}

func TestTheServerGetsThePauseThatThePageGaveIt(t *testing.T) {
	t.Parallel()
	const read = `fetch('/job')`
	for name, c := range map[string]struct{ pause, steps string }{
		"a timer":                        {`setTimeout(() => ` + read + `, 800)`, ""},
		"two sleeps":                     {`sleep(400).then(() => sleep(400)).then(() => ` + read + `)`, ""},
		"a long timer after a short one": {`sleep(500).then(() => setTimeout(() => ` + read + `, 2100))`, ` / Click Pause / Wait 3 seconds`},
		"a navigation":                   {`setTimeout(() => location = '/job', 800)`, ""},
		"an animation":                   {`said.animate({opacity: [0, 1]}, 800).onfinish = () => ` + read, ` / Expect the page not to show "Failed" / Wait for the page to load`},
		"a button that comes later":      {`setTimeout(() => b.disabled = false, 800)`, " / Click Result"},
		"a step of the test's own":       {`setTimeout(() => say('Done'), 800)`, ` / Expect the page to show "Done" / Send GET to /job`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newApp(t, `<button onclick="fetch('/job', {method: 'POST'}).then(() => { `+c.pause+` })">Import</button><button id=b disabled onclick="`+read+`">Result</button><button>Pause</button>
<script>const sleep = ms => new Promise(done => setTimeout(done, ms))</script>`)
			var wrote, gap atomic.Int64
			a.mux.HandleFunc("/job", func(_ http.ResponseWriter, r *http.Request) {
				if r.Method == http.MethodPost {
					wrote.Store(time.Now().UnixMilli())
				} else {
					gap.Store(time.Now().UnixMilli() - wrote.Load())
				}
			})
			mustPass(t, a.run(t, steps(t, "Click Import"+c.steps), runner.Options{Timeout: 5 * time.Second}))
			if least := map[bool]int64{true: 2580, false: 780}[strings.Contains(name, "long")]; gap.Load() < least {
				t.Errorf("the server was asked again after %d ms", gap.Load())
			}
		})
	}
}

func TestAWarmContextIsAsCleanAsANewOne(t *testing.T) {
	t.Parallel()
	const marks = `<button onmouseover="did('hovered')" onclick="leave()">Leave</button><script>
const found = async () => ({
  name: window.name, history: history.length > 2, referrer: document.referrer, session: sessionStorage.mark, local: localStorage.mark, cookie: document.cookie,
  database: (await indexedDB.databases()).length, caches: (await caches.keys()).length, files: !(await (await navigator.storage.getDirectory()).keys().next()).done,
  clock: Math.abs(await fetch('/now').then(r => r.text()) - Date.now()) > 1500, cached: await fetch('/visits').then(r => r.text()) != await fetch('/visits?now=' + Math.random()).then(r => r.text()) - 1,
})
found().then(marks => say(Object.keys(marks).filter(key => marks[key]).join() || 'Clean'))
async function leave() {
  window.name = sessionStorage.mark = localStorage.mark = 'left'
  document.cookie = 'mark=left'
  history.pushState({}, '', '#one'); history.pushState({}, '', '#two')
  onpagehide = () => { localStorage.mark = 'late'; navigator.sendBeacon('/did?what=beacon') }
  indexedDB.open('mark'); await caches.open('mark'); await (await navigator.storage.getDirectory()).getFileHandle('mark', {create: true})
  setTimeout(() => setTimeout(() => say('Left'), 1000), 1000)
}</script>`
	a := newApp(t, marks)
	var visits atomic.Int64
	a.mux.HandleFunc("/now", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, time.Now().UnixMilli()) })
	a.mux.HandleFunc("/visits", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "max-age=600")
		_, _ = fmt.Fprint(w, visits.Add(1))
	})
	// No other test has this size, so the context is this one's own.
	test := parse(t, "test.md", "---\nviewport: 901x601\n---\n## Test\n- Expect the page to show \"Clean\"\n- Click Leave\n- Expect the page to show \"Left\"")[0]
	r := runner.New(runner.Options{BaseURL: a.url + "/app"})
	var contexts []any
	for range 3 {
		l := r.Open(t.Context(), shared, test, runner.Try{})
		l.Do(t.Context(), test.Steps...)
		contexts = append(contexts, l.Context())
		mustPass(t, l.Finish(t.Context()))
		if did := a.happened(); did != "hovered" {
			t.Errorf("the page did %q", did)
		}
	}
	if contexts[0] != contexts[2] {
		t.Error("the context was not kept")
	}
}

func TestAContextThatCannotBeWipedIsNotKept(t *testing.T) {
	t.Parallel()
	for i, leaves := range []string{
		`window.open('/other')`,
		`document.body.append(Object.assign(document.createElement('iframe'), {src: elsewhere('/other')}))`,
		`location = elsewhere('/other')`,
		`new SharedWorker('/other')`,
		`fetch('/locked')`,
	} {
		t.Run(leaves, func(t *testing.T) {
			t.Parallel()
			a := newApp(t, `<button onclick="`+leaves+`">Leave</button>`)
			a.show("/other", "Other")
			a.mux.HandleFunc("/locked", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("WWW-Authenticate", "Basic") })
			test := parse(t, "test.md", "---\nviewport: 902x"+strconv.Itoa(600+i)+"\n---\n## Test\n- Click Leave\n- Wait 300 ms")[0]
			r := runner.New(runner.Options{BaseURL: a.url + "/app"})
			first := r.Open(t.Context(), shared, test, runner.Try{})
			first.Do(t.Context(), test.Steps...)
			mustPass(t, first.Finish(t.Context()))
			second := r.Open(t.Context(), shared, test, runner.Try{})
			defer second.Finish(t.Context())
			if first.Context() == second.Context() {
				t.Error("the context was kept")
			}
		})
	}
}

func TestDrawingLittleChangesNothingButTheWork(t *testing.T) {
	t.Parallel()
	a := newApp(t, `<body style="margin:0"><button id=b style="position:fixed;right:0;bottom:0;width:100px;height:50px;background:rgb(0,0,255);border:0" onclick="did(event.clientX > 1180 && event.clientY > 670)">.</button>
<script>did([innerWidth, innerHeight, visualViewport.width, visualViewport.scale, devicePixelRatio])
new IntersectionObserver(([seen]) => did(seen.isIntersecting)).observe(b); onresize = () => did('resized')</script>`)
	test := steps(t, `Click css=#b`)
	l := runner.New(runner.Options{BaseURL: a.url + "/app"}).Open(t.Context(), shared, test, runner.Try{})
	defer l.Finish(t.Context())
	l.Do(t.Context(), test.Steps...)
	shot, _, err := l.Tab().Screenshot(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(bytes.NewReader(shot))
	if err != nil {
		t.Fatal(err)
	}
	if red, _, blue, _ := picture.At(1270, 710).RGBA(); picture.Bounds().Dx() != 1280 || red != 0 || blue == 0 {
		t.Errorf("the screenshot is %v, with %v in its far corner", picture.Bounds(), picture.At(1270, 710))
	}
	if did := a.happened(); did != "1280,720,1280,1,1, true, true" {
		t.Errorf("the page saw %q", did)
	}
}

func TestASparedLookMissesNoChange(t *testing.T) {
	t.Parallel()
	// A message changes the page with no timer, no input and no change of the document.
	later := func(page, change string) string {
		return page + `<script>const worker = new Worker(URL.createObjectURL(new Blob(['setTimeout(() => postMessage(0), 700)']))); worker.onmessage = () => { [[||` + change + `]] }</script>`
	}
	again := func(check string) string { return check + ` / Wait 900 ms / ` + check }
	runPairs(t, map[string]pair{
		"a value":       {again(`Expect Name to have value "Ana"`), later(`<label>Name <input id=i value=Ana></label>`, `i.value = 'Bo'`), "for a moment"},
		"a tick":        {again(`Expect Agree to be checked`), later(`<label>Agree <input id=i type=checkbox checked></label>`, `i.checked = false`), "for a moment"},
		"a shadow tree": {again(`Expect the page to show "Open"`), later(`<p id=p></p><script>p.attachShadow({mode: 'open'}).append('Open')</script>`, `p.shadowRoot.firstChild.data = 'Shut'`), "for a moment"},
		"a rule that a timer adds": {`Click Go / Expect the page to show "Open" / Expect the page to show "Open" / Expect the page not to show "Late"`,
			`<style></style><p class=p>Open</p><button onclick="setTimeout(() => document.styleSheets[0].insertRule('.p::after { content: \' [[Early||Late]]\' }'), 300)">Go</button>`, "Late"},
		"a rule that another frame adds": {`Click Go / Expect the page to show "Open" / Expect the page to show "Open" / Expect the page not to show "Late"`,
			`<iframe srcdoc="<style></style><p>Open"></iframe><button onclick="setTimeout(() => frames[0].document.styleSheets[0].insertRule('p::after { content: \' [[Early||Late]]\' }'), 300)">Go</button>`, "Late"},
		"a row of a long list": {`Expect the page to show "Part 700 in stock"`,
			`<ul id=l></ul><script>l.innerHTML = Array.from({length: 1500}, (_, i) => '<li' + (i == 700 ? ' [[||hidden]]' : '') + '><b>Part ' + i + '</b> in stock').join('')</script>`, "does not show"},
	})
}

func TestOnlyStaticFilesStayCachedBetweenTests(t *testing.T) {
	t.Parallel()
	for i, c := range []struct{ name, uses, fetched string }{
		{"an answer to a script", `<script>fetch('/data', {headers: {Accept: 'text/plain'}}).then(r => r.text())</script>`, "app data lib.js, app data"},
		{"a picture with no file name", `<img src=/data>`, "app data lib.js, app data lib.js"},
		{"a frame", `<iframe src=/data></iframe>`, "app data lib.js, app data lib.js"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			var mu sync.Mutex
			var asked []string
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				mu.Lock()
				defer mu.Unlock()
				asked = append(asked, r.URL.Path[1:]+r.Header.Get("If-None-Match"))
				maps.Copy(w.Header(), http.Header{"Cache-Control": {"max-age=600"}, "Etag": {`"1"`}, "Vary": {"Accept"}})
				switch r.URL.Path {
				case "/app":
					_, _ = fmt.Fprint(w, `<!doctype html><link rel=icon href=data:,><script src=/lib.js></script>Ready`+c.uses)
				case "/lib.js":
					_, _ = fmt.Fprint(w, strings.Repeat(";", 300<<10))
				}
			}))
			defer server.Close()
			test := parse(t, "test.md", "---\nviewport: 903x"+strconv.Itoa(600+i)+"\n---\n## Test\n- I should not see \"Refused\"")[0]
			var fetched []string
			for range 2 {
				mustPass(t, runner.New(runner.Options{BaseURL: server.URL + "/app"}).Run(t.Context(), shared, test, runner.Try{}))
				mu.Lock()
				fetched, asked = append(fetched, strings.Join(slices.Sorted(slices.Values(asked)), " ")), nil
				mu.Unlock()
			}
			if got := strings.Join(fetched, ", "); got != c.fetched {
				t.Errorf("the server was asked for %q, not %q", got, c.fetched)
			}
		})
	}
}
