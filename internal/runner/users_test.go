package runner_test

import (
	"slices"
	"testing"

	"github.com/plainstep/plainstep/internal/runner"
)

const cookieJar = `<label>Name <input id="who"></label><button onclick="document.cookie = 'who=' + who.value; localStorage.who = who.value; location.reload()">Sign in</button>
	<script>document.write('<p>Hello ' + (document.cookie.slice(4) || 'stranger') + '</p><p>Stored ' + (localStorage.who || 'nothing') + '</p>')</script>`

const anaSignsIn = `As Ana, type "ana" into Name / Click "Sign in" / `

func TestEachUserHasABrowserOfTheirOwn(t *testing.T) {
	t.Parallel()
	runSituations(t, map[string]situation{
		"later steps stay with the last one named": {page: cookieJar, steps: anaSignsIn + `Expect "Hello ana" to be visible`},
		"another has no cookie":                    {page: cookieJar, steps: anaSignsIn + `As Sam, go to /app / Expect "Hello stranger" to be visible / Expect "Stored nothing" to be visible`},
		"another's page is not looked at":          {page: cookieJar, steps: anaSignsIn + `As Sam, expect "Hello ana" to be visible`, fails: "Hello ana"},
		"one comes back to one's own page":         {page: cookieJar, steps: anaSignsIn + `As Sam, reload the page / As ana, expect "Hello ana" to be visible`},
		"values are shared":                        {page: cookieJar, steps: anaSignsIn + `Remember the URL as place / Switch to user Sam / Go to ${place} / Expect "Hello stranger" to be visible`},
		"a late write is over before the next one acts": {
			page:  `<button onclick="wait(300).then(() => did('saved'))">Save</button><button onclick="did('read')">Read</button>`,
			steps: `As Ana, click Save / As Sam, click Read`, did: "saved, read",
		},
	})
}

func TestReportsSayWhoActed(t *testing.T) {
	t.Parallel()
	record := newApp(t, cookieJar).run(t, steps(t, anaSignsIn+`As Sam, reload the page`), runner.Options{})
	mustPass(t, record)
	if got := sentences(record); !slices.Contains(got, `As Ana, click button "Sign in"`) || last(record).User != "Sam" {
		t.Errorf("got %q", got)
	}
}

func TestEachUserMayHaveASession(t *testing.T) {
	t.Parallel()
	tests := parse(t, "test.md", `---
users:
  Ana: Sign in as ana
  Sam: Sign in as sam
  Rui: Fail
---
## Steps: Sign in as ${who}
- Type ${who} into Name
- Click "Sign in"
## Steps: Fail
- Click Nowhere
## Both
- As Ana, expect "Hello ana" to be visible
- As Sam, expect "Stored sam" to be visible
- As Bo, expect "Hello stranger" to be visible
## Not the other's
- As Sam, expect "Hello ana" to be visible
## A session that fails
- As Rui, expect "Hello stranger" to be visible
`)
	for i, fails := range []string{"", "Hello ana", `the session "Fail" could not be set up: could not find`} {
		mustEnd(t, newApp(t, cookieJar).run(t, tests[i], runner.Options{}), fails)
	}
}
