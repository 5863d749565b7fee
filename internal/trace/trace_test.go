package trace_test

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/browser/browsertest"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/testfile"
)

var shared *browser.Browser

func TestMain(m *testing.M) { browsertest.Main(m, &shared) }

const (
	password = "swordfish-77"
	signIn   = `<link rel=stylesheet href=/in.css><label>Password <input type=password value="prefilled-secret"></label><input type=hidden value="hidden-secret"><a href="/shop">Enter</a>`
	shop     = `<link rel=stylesheet href=/shop.css><style></style><h1>Shop 🌿</h1><img src=/logo.svg onload="fetch('/ran')"><p id=split><b>sword</b><i>fish-77</i></p>
		<table><tr><th>Name<th><tr><td>Aloe<td><button>Buy</button><tr><td>Fern<td><button onclick="buy()">Buy</button></table><label>Note <input></label><x-card></x-card>
		<iframe srcdoc="<p>In a frame</p><script>fetch('/ran')</script>"></iframe><dialog><p>Out of stock 🥀</p></dialog><script>
		fetch('/ran');
		document.querySelector('style').sheet.insertRule('h1 { color: rgb(1, 2, 3) }');
		const root = document.querySelector('x-card').attachShadow({mode: 'open'}), sheet = new CSSStyleSheet();
		sheet.replaceSync('em { color: rgb(7, 8, 9) }'); root.adoptedStyleSheets = [sheet]; root.innerHTML = '<em>Shadowed</em>';
		async function buy() { console.log('buying <\/script><b>'); await fetch('/buy', {method: 'POST'}); document.querySelector('dialog').showModal() }</script>`
)

// run runs steps on the shop, and returns the record and how many requests the app has had.
func run(t *testing.T, last string) (*result.Test, *atomic.Int32) {
	_, mux := browsertest.Serve(t, signIn)
	mux.Handle("/shop", browsertest.Page(shop))
	for path, file := range map[string][2]string{
		"/in.css": {"text/css", "a { color: rgb(4, 5, 6) }"}, "/shop.css": {"text/css", `@import "in.css"; td { background: url(logo.svg) }`}, "/ran": {"text/plain", ""},
		"/logo.svg": {"image/svg+xml", `<svg xmlns="http://www.w3.org/2000/svg" width="31" height="9"/>`},
	} {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", file[0])
			_, _ = io.WriteString(w, file[1])
		})
	}
	var requests atomic.Int32
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { requests.Add(1); mux.ServeHTTP(w, r) }))
	t.Cleanup(app.Close)
	steps := []string{"Go to /", `Type "` + password + `" into Password`, "Click Enter", `Type "a gift" into Note`, `Click Buy in the row containing "Fern"`, last}
	tests, _ := testfile.Parse("shop.md", []byte("## Buy a fern\n- "+strings.Join(steps, "\n- ")), testfile.Options{})
	return runner.New(runner.Options{BaseURL: app.URL, Trace: true, Timeout: time.Second}).Run(t.Context(), shared, tests[0], runner.Try{}), &requests
}

func TestATestThatPassesLeavesNoTrace(t *testing.T) {
	if record, _ := run(t, `Expect the page to show "Out of stock"`); record.Status != result.Passed || record.Trace != "" || len(record.Attachments) > 0 {
		t.Errorf("%s %s, with the trace %q", record.Status, record.Error, record.Trace)
	}
}

func TestAFailedTestCanBeSteppedThroughFromDisk(t *testing.T) {
	record, requests := run(t, `Expect the page to show "Thank you"`)
	page := record.Attachments[record.Trace]
	for _, secret := range []string{password, "fish-77", "prefilled-secret", "hidden-secret", "/ran')"} {
		if bytes.Contains(page, []byte(secret)) {
			t.Errorf("the trace holds %s", secret)
		}
	}
	file := filepath.Join(t.TempDir(), record.Trace)
	if err := os.WriteFile(file, page, 0o600); err != nil {
		t.Fatal(err)
	}
	requests.Store(0)
	tab := browsertest.Open(t, shared, "")
	if _, err := tab.Navigate(t.Context(), "file:///"+strings.TrimPrefix(filepath.ToSlash(file), "/"), time.Minute); err != nil {
		t.Fatal(err)
	}
	// see presses keys, and waits until an expression holds. In it, copy is the document that is shown.
	see := func(keys, expression string) {
		t.Helper()
		for key := range strings.FieldsSeq(keys) {
			if err := tab.Press(t.Context(), key); err != nil {
				t.Fatal(err)
			}
		}
		script := `{ let holds; for (const end = Date.now() + 10000; !holds && Date.now() < end; await new Promise(r => setTimeout(r, 20))) try {
			const copy = document.querySelector('#stage iframe').contentDocument, about = document.querySelector('aside').innerText;
			const style = e => copy.defaultView.getComputedStyle(e), one = s => copy.querySelector(s); holds = ` + expression + ` } catch {}
			if (!holds) throw 'never held' }`
		if err := tab.RunScript(t.Context(), script); err != nil {
			t.Errorf("after %q, %s: %v", keys, expression, err)
		}
	}
	see("", `one('dialog:modal').innerText == 'Out of stock 🥀' && about.includes('does not show "Thank you"')`)
	see("", `one('h1').innerText == 'Shop 🌿' && style(one('h1')).color == 'rgb(1, 2, 3)' && one('img').naturalWidth == 31 && style(one('td')).backgroundImage.includes('data:image/svg')`)
	see("", `style(one('x-card').shadowRoot.firstChild).color == 'rgb(7, 8, 9)' && one('iframe').contentDocument.body.innerText == 'In a frame' && one('#split').innerText == '********'`)
	see("ArrowUp", `!one('dialog').open && one('input').value == 'a gift' && [...copy.querySelectorAll('button')].map(b => style(b).outlineStyle) == 'dashed,solid'`)
	see("", `about.includes('is not where the step says') && /POST.*buy[^]*404/.test(about) && about.includes('buying <\/script><b>')`)
	see("ArrowRight", `one('dialog').open`)
	see("ArrowUp ArrowUp", `one('input').value == '********' && style(one('a')).outlineStyle == 'solid'`)
	see("", `style(one('a')).color == 'rgb(4, 5, 6)'`)
	if n := requests.Load(); n > 0 {
		t.Errorf("the trace made %d requests of the app", n)
	}
}
