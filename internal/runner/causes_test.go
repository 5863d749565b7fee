package runner_test

import (
	"cmp"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/plainstep/plainstep/internal/explain"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/runner"
)

// notesPage keeps its notes on the server, and says that all went well whatever the server does with them.
const notesPage = `<h1>Notes</h1><label>Title <input id=i></label><button onclick="send('add', i.value, 'Note added')">Add</button>
<p>Total: <b id=n></b></p><table id=list></table><script>
async function send(deed, title, message) { await fetch('/notes/' + deed, {method: 'POST', body: JSON.stringify(title)}); say(message) }
fetch('/notes/all').then(r => r.text()).then(text => {
  const titles = text.split('\n').filter(Boolean)
  n.textContent = titles.length
  for (const title of titles) {
    const row = list.insertRow()
    row.insertCell().textContent = title
    row.insertCell().innerHTML = '<button>Remove</button>'
    row.onclick = () => send('remove', title, 'Note removed')
  }
})</script>`

// serveNotes returns the function that resets the notes, and names the deed that is to be acknowledged and lost.
func serveNotes(a *app) func(lost string) {
	var mu sync.Mutex
	var notes, losing string
	a.mux.HandleFunc("/notes/{deed}", func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		body, _ := io.ReadAll(r.Body)
		switch line := strings.Trim(string(body), `"`) + "\n"; r.PathValue("deed") {
		case losing:
		case "add":
			notes += line
		case "remove":
			notes = strings.Replace(notes, line, "", 1)
		default:
			_, _ = io.WriteString(w, notes)
		}
	})
	return func(lost string) {
		mu.Lock()
		defer mu.Unlock()
		notes, losing = "Old chart\n", lost
	}
}

func mustExplain(t *testing.T, record *result.Test, cause result.Cause, mention string) *result.Explanation {
	t.Helper()
	e := explain.Outcome(result.Outcome{Tries: []result.Try{{Test: record}}})
	if e == nil || e.Cause != cause || !strings.Contains(e.Summary+" "+e.Fix, mention) {
		t.Fatalf("got %+v\nwant %s, with %q", e, cause, mention)
	}
	return e
}

func TestALostWriteIsToldFromAChangeOfWording(t *testing.T) {
	t.Parallel()
	const add = `Type "Tide ${unique}" into Title / Click Add / `
	for name, c := range map[string]struct {
		steps, lost, was, now string
		neverPassed, edits    bool
		cause                 result.Cause
		mention               string
	}{
		"a new record":           {steps: add + `Reload the page / Expect the page to show "Tide ${unique}"`, lost: "add", mention: `POST /notes/add, which answered 200, but "Tide ${unique}" is missing from /app`},
		"one that never passed":  {steps: add + `Reload the page / Expect the page to show "Tide ${unique}"`, lost: "add", neverPassed: true, mention: "the app has lost it"},
		"a row that is acted on": {steps: add + `Reload the page / Click Remove for "Old chart" / Reload the page / Click Remove for "Tide ${unique}"`, lost: "add", mention: `‹Click button "Add"› (line 3)`},
		"a count":                {steps: add + `Reload the page / Expect the page to show "Total: 2"`, lost: "add", mention: "is missing from /app"},
		"a deletion":             {steps: `Click Remove for "Old chart" / Reload the page / Expect the page not to show "Old chart"`, lost: "remove", mention: `"Old chart" is still shown`},
		"a value that is not sent": {
			steps: add + `Reload the page / Expect the page to show "Tide ${unique}"`, was: "i.value", now: "'Untitled'", mention: "was not in it",
		},
		"a reworded message": {steps: add + `Expect the page to show "Note added"`, was: "Note added", now: "Your note was saved", cause: result.OutdatedExpectation, edits: true, mention: "wording"},
		"another deed":       {steps: add + `Expect the page to show "Note added"`, was: "Note added", now: "Note deleted", mention: "does not show its result"},
		"a renamed control beside data that came back": {
			steps: add + `Reload the page / Click Add`, was: ">Add<", now: ">Jot<", cause: result.OutdatedExpectation, mention: "removed or renamed",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newLocked(t, notesPage, c.steps)
			reset := serveNotes(l.app)
			if reset(""); !c.neverPassed {
				mustPass(t, l.run(t, runner.Options{}))
			}
			if reset(c.lost); c.was != "" {
				l.show("/app", strings.Replace(notesPage, c.was, c.now, 1))
			}
			if e := mustExplain(t, l.run(t, runner.Options{}), cmp.Or(c.cause, result.AppBug), c.mention); (e.Edit != nil) != c.edits {
				t.Errorf("the edit is %+v", e.Edit)
			}
		})
	}
}

func TestTheLockKnowsWhereDataCameBackAndStaysTheSame(t *testing.T) {
	t.Parallel()
	l := newLocked(t, notesPage, `Type "Tide ${unique}" into Title / Click Add / Reload the page / Expect the page to show "Total: 2" / Click Add`)
	reset := serveNotes(l.app)
	reset("")
	mustPass(t, l.run(t, runner.Options{}))
	first := l.file()
	if !strings.Contains(first, "sent: ['${typed Title}']") || !strings.Contains(first, "shown: ['${typed Title}']") || strings.Contains(first, "Tide") {
		t.Error(first)
	}
	reset("")
	if mustPass(t, l.run(t, runner.Options{})); l.file() != first {
		t.Errorf("the lock was\n%s\nand is\n%s", first, l.file())
	}
}

func TestAStepThatIsNewHasNotPassedBefore(t *testing.T) {
	t.Parallel()
	l := newLocked(t, `<h1>Harbour office</h1><button>Continue</button>`, `Click Continue`)
	mustPass(t, l.run(t, runner.Options{}))
	l.test = stepsIn(t, l.test.File, `Click Continue / Expect the page to show "Harbour ofice"`)
	if e := mustExplain(t, l.run(t, runner.Options{}), result.OutdatedExpectation, "typing mistake"); e.Edit.New != `Expect the page to show "Harbour office"` {
		t.Errorf("the edit is %+v", e.Edit)
	}
}

func TestEverydayFailures(t *testing.T) {
	t.Parallel()
	const signIn = `<label>Email <input></label><label>Password <input type=password></label>`
	const enter = `Type "kit@example.test" into Email / Type "wrong-horse" into Password / Click Sign in / `
	post := func(name, path, then string) string {
		return `<button onclick="fetch('` + path + `', {method: 'POST'}).then(() => {` + then + `})">` + name + `</button>`
	}
	for name, c := range map[string]struct {
		page, steps string
		cause       result.Cause
		mention     string
	}{
		"a wrong password": {
			signIn + post("Sign in", "/login", `say('Invalid email or password')`), enter + `Expect the page to show "Welcome"`, result.MissingPrecondition, "did not accept the name and password",
		},
		"an expired session": {
			signIn + post("Sign in", "/login", `say('Hello')`) + post("Orders", "/orders?status=401", ``), enter + `Click Orders / Expect the page to show "2 orders"`, result.MissingPrecondition, "session has expired",
		},
		"CORS": {`<button onclick="fetch(elsewhere('/rates')).then(() => say('Ready'))">Load</button>`, `Click Load / Expect the page to show "Ready"`, result.AppBug, "Access-Control-Allow-Origin"},
		"a content policy": {
			`<head><meta http-equiv="Content-Security-Policy" content="connect-src 'none'"></head><button onclick="fetch('/rates').then(() => say('Ready'))">Load</button>`,
			`Click Load / Expect the page to show "Ready"`, result.AppBug, "Content-Security-Policy",
		},
		"a missing script": {`<script src="/app.js?status=404"></script><button onclick="start()">Load</button>`, `Click Load / Expect the page to show "Ready"`, result.AppBug, "did not load"},
		"the server's complaint": {
			`<form><div><label>Berth <input></label><p id=e class=error></p></div><div><label>Boat <input></label></div></form>` + post("Book", "/book?status=422", `e.textContent = 'Berths go from 1 to 40'`),
			`Type "99" into Berth / Click Book / Expect the page to show "Booked"`, result.MissingPrecondition, `the value in "Berth", and says "Berths go from 1 to 40"`,
		},
		"a record of an earlier run": {
			`<label>Name <input></label>` + post("Create", "/boats?status=409", `say('This name already exists')`),
			`Type "Petrel" into Name / Click Create / Expect the page to show "Created"`, result.MissingPrecondition, `has "Petrel" already`,
		},
		"a typing mistake":   {`<button>Continue</button>`, `Click "Contniue"`, result.OutdatedExpectation, `Click "Continue"`},
		"another word":       {`<button>Continue</button>`, `Click "Contact"`, result.Unknown, "Contact"},
		"an undecided check": {`<p>Loading…</p>`, `Expect the page not to show "Overdue"`, result.Unknown, "could not be decided"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			mustExplain(t, newLocked(t, c.page, c.steps).run(t, runner.Options{}), c.cause, c.mention)
		})
	}
}

func TestWhatLooksLikeALostWriteAndIsNot(t *testing.T) {
	t.Parallel()
	page := func(then string) string {
		return `<label>Day <input id=day></label><button onclick="fetch('/book', {method: 'POST', body: day.value}).then(() => ` + then + `)">Book</button>`
	}
	for name, c := range map[string]struct {
		then    string
		cause   result.Cause
		mention string
	}{
		"a date in another form": {`say('Booked for 2 June 2031')`, result.OutdatedExpectation, "new format"},
		"another date":           {`say('Booked for 3 June 2031')`, result.AppBug, "2031-06-02"},
		"an ended session":       {`say('Your session has ended')`, result.MissingPrecondition, "session has expired"},
		"a refusal with 200":     {`say('Verify your address before you book')`, result.MissingPrecondition, "Verify your address"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newLocked(t, page(`say('Booked for ' + day.value)`), `Type "2031-06-02" into Day / Click Book / Expect the page to show "Booked for 2031-06-02"`)
			mustPass(t, l.run(t, runner.Options{}))
			l.show("/app", page(c.then))
			mustExplain(t, l.run(t, runner.Options{}), c.cause, c.mention)
		})
	}
}

func TestFailuresBeyondThePageAreExplained(t *testing.T) {
	t.Parallel()
	t.Run("mail that used to come", func(t *testing.T) {
		t.Parallel()
		a := newMailingApp(t)
		l := &locked{a.app, stepsIn(t, t.TempDir()+"/test.md", `Type "al@example.test" into To / Click Invite / Open the latest email to "al@example.test"`)}
		mustPass(t, l.run(t, runner.Options{Mail: a.inbox}))
		l.show("/app", `<label>To <input id="to"></label><button onclick="fetch('/invite?to=nobody@example.test', {method: 'POST'})">Invite</button>`)
		mustExplain(t, l.run(t, runner.Options{Mail: a.inbox}), result.AppBug, "no email has come to al@example.test")
	})
	for list, cause := range map[string]result.Cause{
		`Send GET to /x?status=500 / Expect the response status to be 200`: result.AppBug,
		`Send GET to /x?status=503 / Expect the response status to be 200`: result.Environment,
		`Send GET to /x?status=401 / Expect the response status to be 200`: result.MissingPrecondition,
		`Send GET to /x?status=200 / Expect the response status to be 403`: result.Unknown,
	} {
		t.Run(list, func(t *testing.T) {
			t.Parallel()
			mustExplain(t, newLocked(t, "", list).run(t, runner.Options{}), cause, "answered")
		})
	}
}

func TestAnEmptyFieldIsBlamedOnlyIfThePageAsksForIt(t *testing.T) {
	t.Parallel()
	page := func(answer string) string {
		return `<h1>Profile</h1><label>Name <input name=name></label><button onclick="fetch('/save', {method: 'POST'}).then(() => m.textContent = '` + answer + `')">Save</button><p id=m role=status></p>`
	}
	for answer, blamed := range map[string]bool{"Oops": false, "Name is required": true} {
		l := newLocked(t, page("Profile stored"), `Click Save / Expect the page to show "Profile stored"`)
		l.mux.HandleFunc("/save", func(http.ResponseWriter, *http.Request) {})
		mustPass(t, l.run(t, runner.Options{}))
		l.show("/app", page(answer))
		if e := explain.Outcome(result.Outcome{Tries: []result.Try{{Test: l.run(t, runner.Options{})}}}); strings.Contains(e.Summary, "No step fills in") != blamed {
			t.Errorf("%s: got %+v", answer, e)
		}
	}
}
