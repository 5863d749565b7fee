package runner_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/runner"
)

func TestMocksAndScripts(t *testing.T) {
	t.Parallel()
	const page = `<script>fetch('/api/cart?x=1').then(async r => say(r.status + ' ' + await r.text()), () => say('blocked'))</script>`
	runSituations(t, map[string]situation{
		"a status":        {page: page, steps: `Mock GET /api/cart with status 500 / I should see "500"`},
		"another method":  {page: page, steps: `Mock POST /api/cart with status 500 / I should see "200"`},
		"a body":          {page: page, steps: `Mock /api/* with '{"n": 1}' / I should see '200 {"n": 1}'`},
		"a block":         {page: page, steps: `Block /api/* / I should see "blocked"`},
		"a script":        {steps: "Run the script `await wait(50); say('ran')` / I should see \"ran\""},
		"a failed script": {steps: "Run the script `nothing()`", fails: "ReferenceError"},
		"a failed send":   {steps: `Send POST to /api/seed?status=422`, fails: "422"},
		"a download": {
			page:  `<a download=list.csv href="data:text/csv,a%2Cb%0A1%2C2">Export</a>`,
			steps: `Click Export / Verify that a file named "list.csv" is downloaded / Verify that the download contains "1,2"`,
		},
		"a download that an earlier click made": {
			page:  `<a download=list.csv href="data:text/csv,a">Export</a><button>Again</button>`,
			steps: `Click Export / Verify that a file named "list.csv" is downloaded / Click Again / Verify that a file named "list.csv" is downloaded`,
			fails: "nothing was downloaded",
		},
	})
}

func TestSendSharesCookiesWithThePage(t *testing.T) {
	a := newApp(t, `<script>document.cookie='from=page'; addEventListener('load', () => say(document.cookie))</script>`)
	a.mux.HandleFunc("/seed", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if got := fmt.Sprint(r.Header.Get("Cookie"), " ", r.Header.Get("Content-Type"), " ", string(body)); got != `from=page application/json {"n": 1}` {
			t.Errorf("the server got %s", got)
		}
		http.SetCookie(w, &http.Cookie{Name: "seeded", Value: "yes"})
	})
	mustPass(t, a.run(t, steps(t, `Go to /app / Send POST to /seed with '{"n": 1}' / Reload the page / I should see "seeded=yes"`), runner.Options{}))
}

func TestFilesAreFoundBesideTheTest(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a b.txt"), []byte("x"), 0o600); err != nil {
		t.Fatal(err)
	}
	a := newApp(t, `<label>Receipt <input type=file hidden onchange="did(this.files[0].name)"></label>`)
	test := steps(t, `Click Receipt`)
	test.Steps[0].Verb, test.Steps[0].Value, test.Steps[0].Place.File = "attach", "a b.txt", filepath.Join(dir, "test.md")
	if mustPass(t, a.run(t, test, runner.Options{})); a.happened() != "a b.txt" {
		t.Error("the file did not arrive")
	}
}

const sessionFile = `---
session: signed in
---
## Steps: signed in
- Click Sign in
- I should see "Welcome"

## First
- I should see "cookie local session database"
- Click Forget

## Second
- I should see "cookie local session database"
`

func TestASessionRunsOnceAndEachTestGetsItsOwnCopy(t *testing.T) {
	a := newApp(t, `<button onclick="signIn()">Sign in</button><button onclick="localStorage.clear()">Forget</button><script>
		const opening = indexedDB.open('auth');
		opening.onupgradeneeded = () => opening.result.createObjectStore('users');
		const users = () => opening.result.transaction('users', 'readwrite').objectStore('users');
		opening.onsuccess = () => users().get('me').onsuccess = e => say([document.cookie.slice(2), localStorage.a, sessionStorage.a, e.target.result].join(' '));
		function signIn() {
			did('sign in'); document.cookie = 'a=cookie'; localStorage.a = 'local'; sessionStorage.a = 'session';
			users().put('database', 'me').transaction.oncomplete = () => say('Welcome');
		}</script>`)
	r := runner.New(runner.Options{BaseURL: a.url + "/app"})
	for _, test := range parse(t, "test.md", sessionFile) {
		mustPass(t, r.Run(t.Context(), shared, test, runner.Try{}))
	}
	if did := a.happened(); did != "sign in" {
		t.Errorf("the page did %q", did)
	}
}

func TestAFailedSessionFailsItsTestsWithItsOwnStory(t *testing.T) {
	a := newApp(t, `<button onclick="did('sign in')">Sign in</button>`)
	r := runner.New(runner.Options{BaseURL: a.url + "/app", Timeout: 200 * time.Millisecond})
	for _, test := range parse(t, "test.md", sessionFile) {
		if record := r.Run(t.Context(), shared, test, runner.Try{}); record.Status != "failed" || last(record).Expected != "Welcome" {
			t.Errorf("%s", asJSON(record))
		}
	}
	if did := a.happened(); did != "sign in" {
		t.Errorf("the page did %q", did)
	}
}

func TestAfterEachRunsAfterAFailure(t *testing.T) {
	a := newApp(t, `<button onclick="did('tidied')">Tidy up</button>`)
	record := a.run(t, parse(t, "test.md", "## After each\n- Click Tidy up\n## Test\n- Run the script `nothing()`")[0], runner.Options{})
	if record.Status != "failed" || a.happened() != "tidied" || !last(record).After {
		t.Errorf("%s", asJSON(record))
	}
}

func TestFrontMatterShapesTheBrowser(t *testing.T) {
	a := newApp(t, `<meta name=viewport content="width=device-width"><script>addEventListener('load', () => say([innerWidth, navigator.language, new Date(0).getHours(), navigator.maxTouchPoints > 0].join(' ')))</script>`)
	for settings, want := range map[string]string{
		"viewport: 800x600\nlocale: de-DE\ntimezone: Asia/Tokyo": "800 de-DE 9 false",
		"device: iphone 15\nlocale: fr\ntimezone: UTC":           "393 fr 0 true",
	} {
		mustPass(t, a.run(t, parse(t, "test.md", "---\n"+settings+"\n---\n- I should see \""+want+"\"")[0], runner.Options{}))
	}
}
