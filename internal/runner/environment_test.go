package runner_test

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/runner"
)

const (
	pasteForm = `<label>Code <input id=code></label><button onclick="did(code.value)">Join</button>`
	paste     = `Press Control+V in the Code field / Click Join`
	copyPlum  = `<button onclick="navigator.clipboard.writeText('PLUM').then(()=>say('Copied'),()=>say('Denied'))">Copy</button>`
)

func TestClipboard(t *testing.T) {
	t.Parallel()
	const source = `<label>Source <input id=source value=PLUM></label>`
	const selectSource = `Press Control+A in the Source field / `
	runSituations(t, map[string]situation{
		"writeText": {page: copyPlum + pasteForm, steps: `Click Copy / I should see "Copied" / ` + paste, did: "PLUM"},
		"write and read": {
			page: `<button onclick="navigator.clipboard.write([new ClipboardItem({'text/html':new Blob(['<b>A</b>'],{type:'text/html'})})])">Copy</button>
				<button onclick="navigator.clipboard.read().then(([i])=>i.getType('text/html')).then(b=>b.text()).then(say)">Paste</button>`,
			steps: `Click Copy / Click Paste / I should see "<b>A</b>"`,
		},
		"execCommand and readText": {
			page: source + `<button onclick="source.select();did(document.execCommand('copy'))">Copy</button>
				<button onclick="navigator.clipboard.readText().then(did)">Paste</button>`,
			steps: `Click Copy / Click Paste`, did: "true, PLUM",
		},
		"keys": {page: source + pasteForm, steps: selectSource + `Press Control+C / ` + paste, did: "PLUM"},
		"a cut": {
			page: source + pasteForm, steps: selectSource + `Press Control+X / Expect Source to be empty / ` + paste, did: "PLUM",
		},
		"a listener that sets what is copied": {
			page:  source + pasteForm + `<script>source.oncopy=e=>{e.clipboardData.setData('text/plain','PEAR');e.preventDefault();e.stopPropagation()}</script>`,
			steps: selectSource + `Press Control+C / ` + paste, did: "PEAR",
		},
		"a listener that takes the paste": {
			page:  copyPlum + pasteForm + `<script>code.onpaste=e=>{e.preventDefault();code.value='got '+e.clipboardData.getData('text')}</script>`,
			steps: `Click Copy / ` + paste, did: "got PLUM",
		},
		"rich text": {
			page:  `<div contenteditable role=textbox aria-label=Source><b>PLUM</b></div><div contenteditable role=textbox aria-label=Notes oninput="did(!!this.querySelector('b'))"></div>`,
			steps: selectSource + `Press Control+C / Press Control+V in the Notes field`, did: "true",
		},
		"into a frame of another site, on another page": {
			page: copyPlum, other: `<script>document.write(top==self?'<iframe src="'+elsewhere('/other')+'"></iframe>':` + "`" + pasteForm + "`" + `)</script>`,
			steps: `Click Copy / Go to /other / ` + paste, did: "PLUM",
		},
		"the permission": {
			page:  `<button onclick="navigator.permissions.query({name:'clipboard-write'}).then(p=>say(p.state))">Ask</button>`,
			steps: `Click Ask / I should see "granted"`,
		},
		"a field that refuses a paste": {
			page:  copyPlum + pasteForm + `<script>code.onpaste=()=>false</script>`,
			steps: `Click Copy / Press Control+V in the Code field / Expect Code to have value "PLUM"`, fails: `""`,
		},
		"a frame that is not allowed to copy": {
			page: `<script>document.write('<iframe src="'+elsewhere('/other')+'"></iframe>')</script>`, other: copyPlum,
			steps: `Click Copy / I should see "Copied"`, fails: "does not show",
		},
	})
}

func TestEachTestHasItsOwnClipboard(t *testing.T) {
	t.Parallel()
	use := func(t *testing.T, word string) {
		a := newApp(t, `<label>Source <input value=`+word+`></label>`+pasteForm+`<button onclick="navigator.clipboard.readText().then(text=>did('read '+text))">Read</button>`)
		mustPass(t, a.run(t, steps(t, paste+` / Click Read / Press Control+A in the Source field / Press Control+C / Wait 0.3 seconds / `+paste+` / Click Read`), runner.Options{}))
		if did, want := a.happened(), ", read , "+word+", read "+word; did != want && did != want[2:] {
			t.Errorf("the page did %q, not %q", did, want)
		}
	}
	use(t, "FIRST")
	for _, word := range []string{"PLUM", "PEAR", "LIME"} {
		t.Run(word, func(t *testing.T) {
			t.Parallel()
			use(t, word)
		})
	}
}

// serviceWorkerApp shows its balance, which a service worker gets with the expression answer.
func serviceWorkerApp(t *testing.T, answer string) *app {
	a := newApp(t, `<button id=b disabled onclick="fetch('/balance').then(r=>r.ok?r.text():'Down',()=>'Offline').then(say)">Refresh</button>
		<script>const sw = navigator.serviceWorker; sw.register('/sw.js'); b.disabled = !sessionStorage.installed
		sw.oncontrollerchange = () => { b.disabled = false; sessionStorage.installed = 1 }</script>`)
	a.mux.HandleFunc("/sw.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = fmt.Fprint(w, `oninstall = e => e.waitUntil(caches.open('c').then(c => c.put('/balance', new Response('Cached'))))
			onactivate = e => e.waitUntil(clients.claim())
			onfetch = e => e.respondWith(e.request.url.endsWith('/balance') ? `+answer+` : fetch(e.request))`)
	})
	a.mux.HandleFunc("/balance", func(w http.ResponseWriter, r *http.Request) { _, _ = fmt.Fprint(w, "Live ", r.Header.Get("X-Team")) })
	return a
}

func TestServiceWorkers(t *testing.T) {
	t.Parallel()
	const passOn, cached = `fetch(e.request)`, `caches.match(e.request)`
	const mock = `Mock GET /balance with status 503 / `
	for name, c := range map[string]struct{ answer, steps, fails string }{
		"a mock of what is passed on":   {answer: passOn, steps: `Click Refresh / ` + mock + `Click Refresh / I should see "Down"`},
		"a mock of what is cached":      {answer: cached, steps: `Click Refresh / ` + mock + `Click Refresh / I should see "Down"`},
		"a mock before the first page":  {answer: cached, steps: mock + `Click Refresh / I should see "Down"`},
		"a mock and a reload":           {answer: cached, steps: `Click Refresh / ` + mock + `Reload the page / Click Refresh / I should see "Down"`},
		"a block of what is cached":     {answer: cached, steps: `Click Refresh / Block /balance / Click Refresh / I should see "Offline"`},
		"the cache does not get around": {cached, mock + `Click Refresh / I should see "Cached"`, "does not show"},
		"no mock":                       {answer: cached, steps: `Click Refresh / I should see "Cached"`},
		"extra headers are passed on":   {answer: passOn, steps: `Click Refresh / I should see "Live blue"`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := serviceWorkerApp(t, c.answer)
			options := runner.Options{Timeout: 4 * time.Second}
			own, _ := url.Parse(a.url)
			if !strings.Contains(name, "mock of") {
				options.Network.Headers, options.Network.Origins = http.Header{"X-Team": {"blue"}}, []*url.URL{own}
			}
			if record := a.run(t, steps(t, c.steps), options); c.fails == "" {
				mustPass(t, record)
			} else {
				mustFail(t, record, c.fails)
			}
		})
	}
}

func TestArrivalTellsHowTheDocumentCame(t *testing.T) {
	a := newApp(t, `<form method=post></form>`)
	a.mux.Handle("/moved", http.RedirectHandler("/app", http.StatusSeeOther))
	c, err := shared.NewContext(t.Context(), browser.ContextOptions{})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	tab := c.Tabs()[0]
	if err := c.Override(t.Context(), func(r browser.Request) *browser.Ruling {
		if strings.HasSuffix(r.URL, "/mocked") {
			return &browser.Ruling{Status: http.StatusOK, Header: http.Header{"Content-Type": {"text/html"}}}
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	for action, want := range map[string]string{"/other": "POST", "/moved": "GET", "/mocked": "POST"} {
		if _, err := tab.Navigate(t.Context(), a.url+"/start", time.Minute); err != nil {
			t.Fatal(err)
		}
		script := `if (document.readyState == 'loading') await new Promise(r => onload = r);
			document.body.innerHTML = '<form method=post action=` + action + `></form>'; document.forms[0].submit()`
		if err := tab.RunScript(t.Context(), script); err != nil {
			t.Fatal(err)
		}
		for deadline := time.Now().Add(time.Minute); strings.HasSuffix(tab.URL(), "/start") && time.Now().Before(deadline); {
			tab.AwaitChange(t.Context(), 20*time.Millisecond)
		}
		if arrival := tab.Arrival(); arrival.Method != want {
			t.Errorf("%s: got %+v, not %s", action, arrival, want)
		}
	}
}

const onePagePDF = "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n" +
	"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]>>endobj\ntrailer<</Root 1 0 R>>\n%%EOF\n"

// The verdicts must be the same with PLAINSTEP_BROWSER set to a full Chromium and to the headless shell.
func TestPDFs(t *testing.T) {
	t.Parallel()
	const (
		sameTab, newTab = `<a href=/terms.pdf>Terms</a>`, `<a href=/terms.pdf target=_blank>Terms</a>`
		saved           = ` / Verify that a file named "terms.pdf" is downloaded`
		shown           = ` / Expect the URL to end with "/terms.pdf"`
		switched        = `Click Terms / Switch to the new tab`
	)
	for name, c := range map[string]struct {
		page, steps, fails string
		missing            bool
	}{
		"saved from the same tab": {page: sameTab, steps: `Click Terms` + saved},
		"saved from a new tab":    {page: newTab, steps: `Click Terms` + saved + ` / I should see "Terms"`},
		"shown in the same tab":   {page: sameTab, steps: `Click Terms` + shown + ` / Go back / Click Terms` + shown},
		"shown in a new tab":      {page: newTab, steps: switched + shown + saved + ` / Close the tab / I should see "Terms"`},
		"opened by a script":      {page: `<button onclick="window.open('/terms.pdf')">Terms</button>`, steps: switched + shown + saved},
		"after a redirect":        {page: `<a href="/latest#page=1" target=_blank>Terms</a>`, steps: switched + ` / Expect the URL to end with "/terms.pdf#page=1"` + saved},
		"gone to":                 {steps: `Go to /terms.pdf` + shown + saved},
		"with a mock in force":    {page: sameTab, steps: `Mock GET /other with status 500 / Click Terms` + shown + saved},
		"a download link":         {page: `<a href=/terms.pdf download>Terms</a>`, steps: `Click Terms` + saved + shown, fails: "/app"},
		"an attachment":           {page: `<a href=/terms.pdf?attach>Terms</a>`, steps: `Click Terms` + saved + ` / Expect the URL to end with "/app"`},
		"in a frame":              {page: `<iframe src=/terms.pdf></iframe><button>Terms</button>`, steps: `Click Terms` + saved, fails: "nothing was downloaded"},
		"missing, not saved":      {page: newTab, missing: true, steps: `Click Terms` + saved, fails: "nothing was downloaded"},
		"missing, in a new tab":   {page: newTab, missing: true, steps: switched + shown, fails: "404"},
		"missing, in the same":    {page: sameTab, missing: true, steps: `Click Terms` + shown, fails: "404"},
		"missing, as expected":    {missing: true, steps: `Go to /terms.pdf / I should see "not found"`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newApp(t, c.page)
			a.mux.Handle("/latest", http.RedirectHandler("/terms.pdf", http.StatusFound))
			a.mux.HandleFunc("/terms.pdf", func(w http.ResponseWriter, r *http.Request) {
				if c.missing {
					http.NotFound(w, r)
					return
				}
				if r.URL.Query().Has("attach") {
					w.Header().Set("Content-Disposition", "attachment")
				}
				_, _ = w.Write([]byte(onePagePDF))
			})
			if record := a.run(t, steps(t, c.steps), runner.Options{}); c.fails == "" {
				mustPass(t, record)
			} else {
				mustFail(t, record, c.fails)
			}
		})
	}
}

func TestAMockedPDFIsSaved(t *testing.T) {
	file := filepath.Join(t.TempDir(), "mock.pdf")
	if err := os.WriteFile(file, []byte(onePagePDF), 0o600); err != nil {
		t.Fatal(err)
	}
	a := newApp(t, `<a href=/terms.pdf>Terms</a>`)
	a.mux.HandleFunc("/terms.pdf", func(http.ResponseWriter, *http.Request) { t.Error("the server was asked") })
	test := steps(t, `Mock GET /terms.pdf with status 200 / Click Terms / Verify that a file named "terms.pdf" is downloaded`)
	test.Steps[0].Extra = file // A test that is not saved cannot name a file.
	mustPass(t, a.run(t, test, runner.Options{}))
}
