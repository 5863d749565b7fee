package runner_test

import (
	"strings"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/runner"
)

func TestWaiting(t *testing.T) {
	t.Parallel()
	runSituations(t, map[string]situation{
		"an error that follows a request": {
			page:  `<button onclick="wait(400).then(()=>say('Refused'))">Save</button>`,
			steps: `Click Save / I should not see "Refused"`, fails: "still shows",
		},
		"an error that follows a timer, a request and a frame": {
			page:  `<button onclick="setTimeout(()=>wait(200,'GET').then(()=>requestAnimationFrame(()=>say('Refused'))),600)">Save</button>`,
			steps: `Click Save / I should not see "Refused"`, fails: "still shows",
		},
		"an error that follows a slow timer": {
			page:  `<button onclick="setTimeout(()=>say('Refused'),1500)">Save</button>`,
			steps: `Click Save / I should not see "Refused"`, fails: "still shows",
		},
		"an error that a worker fetches": {
			page:  `<button onclick="w.postMessage(location.origin)">Save</button><script>const w=new Worker(URL.createObjectURL(new Blob(['onmessage=e=>fetch(e.data+"/wait?ms=500").then(()=>postMessage(1))'])));w.onmessage=()=>say('Refused')</script>`,
			steps: `Click Save / I should not see "Refused"`, fails: "still shows",
		},
		"a list that a frame is still loading": {
			page: `<iframe src="/other?ms=500"></iframe>`, other: `<script>wait(300,'GET').then(()=>say('Overdue'))</script>`,
			steps: `I should not see "Overdue"`, fails: "still shows",
		},
		"an error in a closed shadow root that came with the HTML": {
			page:  `<div><template shadowrootmode=closed>Refused</template></div>`,
			steps: `I should not see "Refused"`, fails: "still shows",
		},
		"a download in a new tab": {
			page:  `<a href="data:application/octet-stream,x" download=a.bin target=_blank>Get</a><button onclick="did('go')">Go on</button>`,
			steps: `Click Get / Verify that a file named "a.bin" is downloaded / Click Go on`, did: "go",
		},
		"an error that follows the same pause as last time": {
			page:  `<script>let n=0;const pause=ms=>new Promise(r=>setTimeout(r,ms))</script><button onclick="wait(100).then(()=>pause(700)).then(()=>++n>1&&say('Refused'))">Save</button>`,
			steps: `Click Save / Click Save / I should not see "Refused"`, fails: "still shows",
		},
		"a dialog that is closed by being gone": {
			page:  `<h1>Shop</h1><dialog id=d aria-label=Offer><button onclick="d.close()">Close</button></dialog><script>d.showModal()</script>`,
			steps: `Assert dialog "Offer" is open / Close dialog "Offer" / Assert dialog "Offer" is closed`,
		},
		"a pause before a dialog's answer": {
			page:  `<button onclick="did(confirm('Sure?'))">Delete</button>`,
			steps: `Click Delete / Wait 0.1 seconds / Accept the dialog`, did: "true",
		},
		"an error that fades in": {
			page:  `<p id=e style="opacity:0;transition:opacity .2s .3s">Refused</p><button onclick="e.style.opacity=1">Save</button>`,
			steps: `Click Save / I should not see "Refused"`, fails: "still shows",
		},
		"a total that is about to change": {
			page:  `<p id=t>Total: 5</p><button onclick="wait(400).then(()=>t.textContent='Total: 6')">Add</button>`,
			steps: `Click Add / I should see "Total: 5"`, fails: "does not show",
		},
		"a count that is true only on the way": {
			page:  `<ul id=l aria-label=Results></ul><button onclick="l.innerHTML='<li>a';wait(400).then(()=>l.innerHTML+='<li>b')">Load</button>`,
			steps: `Click Load / Expect the Results list to have 1 item`, fails: `"2"`,
		},
		"a write that begins while the page is read": {
			page: `<button onclick="say('Saved'); wait(600, 'GET').then(watch)">Save</button>` + strings.Repeat("<div>"+strings.Repeat("<b>x</b> ", 100)+"</div>", 100) + `<script>
function watch() {
  const {port1, port2} = new MessageChannel()
  let last = Infinity
  document.body.append('.')
  port1.onmessage = () => performance.now() - last > 60 ? wait(300).then(() => did('wrote')) : port2.postMessage(last = performance.now())
  port2.postMessage(0)
}</script>`,
			steps: `Click Save / I should see "Saved"`, did: "wrote",
		},
		"a write that is never answered": {
			page:  `<button onclick="wait(60000)">Save</button>`,
			steps: `Click Save / I should not see "Refused"`, fails: "has not finished",
		},
		"a long poll": {
			page:  `<button onclick="did('go')">Go on</button><script>wait(60000,'GET')</script>`,
			steps: `Click Go on / I should not see "Refused"`, did: "go",
		},
		"a beacon to another site that hangs": {
			page:  `<button onclick="fetch(elsewhere('/wait?ms=60000'),{method:'POST',mode:'no-cors'});did('go')">Go on</button>`,
			steps: `Click Go on / I should not see "Refused"`, did: "go",
		},
		"an image that never arrives": {
			page:  `<img src="/wait?ms=60000"><button onclick="did('go')">Go on</button>`,
			steps: `Click Go on`, did: "go",
		},
		"autosave before a reload": {
			page:  `<label>Title <input id=i oninput="clearTimeout(window.t);t=setTimeout(()=>wait(100).then(()=>sessionStorage.v=i.value),1200)"></label><script>i.value=sessionStorage.v||''</script>`,
			steps: `Type "Plan" into Title / Reload the page / Expect Title to have value "Plan"`,
		},
		"the last step's work": {
			page:  `<button onclick="wait(400).then(()=>did('saved'))">Save</button>`,
			steps: `Click Save`, did: "saved",
		},
		"a form that is sent to a slow page": {
			page: `<p>Draft</p><form action=/other><input type=hidden name=ms value=600><button>Send</button></form>`, other: `Sent`,
			steps: `Click Send / I should see "Draft"`, fails: "does not show",
		},
		"a navigation that is slower than a step": {
			page: `<a href="/other?ms=2600">Report</a>`, other: `Figures`,
			steps: `Click Report / I should see "Figures"`,
		},
		"a link that is answered with no content": {
			page:  `<a href="/other?status=204">Ping</a><button onclick="did('go')">Go on</button>`,
			steps: `Click Ping / Click Go on`, did: "go",
		},
		"the browser's error page": {
			page:  `<a href="http://127.0.0.1:1/">Away</a>`,
			steps: `Click Away / I should not see "Refused"`, fails: "could not be loaded",
		},
		"a server error": {other: `Sorry`, steps: `Go to /other?status=503`, fails: "503"},
		"a missing page": {other: `No such page`, steps: `Go to /other?status=404 / I should see "No such page"`},
		"no history":     {steps: `Go to /app / Go back`, fails: "history"},
		"fragments and history": {
			page:  `<a href="#b">Part B</a>`,
			steps: `Click Part B / Expect the URL to contain "#b" / Go back / Expect the URL to be "/app" / Go to /app#c / Reload the page / Expect the URL to be "/app#c"`,
		},
		"a dialog after a request": {
			page:  `<button onclick="wait(300).then(()=>did(confirm('Sure?')))">Delete</button>`,
			steps: `Click Delete / Expect the dialog to say "Sure?" / Accept the dialog`, did: "true",
		},
		"a dialog that says something else": {
			page:  `<button onclick="did(confirm('Delete everything?'))">Delete</button>`,
			steps: `Click Delete / Expect the dialog to say "Delete one?"`, fails: "Delete everything?", did: "false",
		},
		"two dialogs in a row": {
			page:  `<button onclick="confirm('A')&&did(prompt('B'))">Rename</button>`,
			steps: `Click Rename / Accept the dialog / Answer the prompt with "x"`, did: "x",
		},
		"a dialog while the page loads": {
			page:  `<script>did(confirm('Cookies?'))</script>Welcome`,
			steps: `Go to /app / Accept the dialog / I should see "Welcome"`, did: "true",
		},
		"a dialog that never opens": {page: `<button>Delete</button>`, steps: `Click Delete / Accept the dialog`, fails: "no dialog"},
		"leaving a page that asks first": {
			page: `<label>Text <input></label><script>onbeforeunload=e=>e.preventDefault()</script>`, other: `Arrived`,
			steps: `Type "a" into Text / Go to /other / I should see "Arrived"`,
		},
	})
}

func TestClocksAreNotWork(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"an interval":          `setInterval(() => wait(200), 100)`,
		"a chain of timers":    `(function poll() { wait(150, 'GET'); setTimeout(poll, 100) })()`,
		"a loop that awaits":   `(async () => { for (;;) { await wait(50, 'GET'); await new Promise(r => setTimeout(r, 200)) } })()`,
		"requests end to end":  `(async () => { for (;;) await wait(200, 'GET') })()`,
		"an endless animation": `(function draw(t) { c.textContent = t; requestAnimationFrame(draw) })()`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newApp(t, `<button onclick="did('go')">Go on</button><p id=c></p><script>`+script+`</script>`)
			// Waiting for a clock would use up the whole of a time-out.
			const timeout = 30 * time.Second
			record := a.run(t, steps(t, `Click Go on / I should not see "Refused" / Click Go on`), runner.Options{Timeout: timeout})
			if mustPass(t, record); record.DurationMs >= timeout.Milliseconds() || a.happened() != "go, go" {
				t.Errorf("it took %d ms", record.DurationMs)
			}
		})
	}
}
