package runner_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/browser/browsertest"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/resolve"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/testfile"
)

// locked is a test with a lock file of its own.
type locked struct {
	*app
	test *testfile.Test
}

func newLocked(t *testing.T, page, list string) *locked {
	return &locked{newApp(t, page), stepsIn(t, filepath.Join(t.TempDir(), "test.md"), list)}
}

func (l *locked) run(t *testing.T, options runner.Options) *result.Test {
	options.Locks, options.Timeout = lock.NewStore(), 600*time.Millisecond
	record := l.app.run(t, l.test, options)
	if problems := options.Locks.Save(func(string) []string { return nil }); len(problems) > 0 {
		t.Fatal(problems)
	}
	return record
}

func (l *locked) file() string {
	data, _ := os.ReadFile(lock.Path(l.test.File))
	return string(data)
}

func button(attributes, name, path string) string {
	return `<button ` + attributes + ` onclick="did('` + path + `');fetch('/` + path + `',{method:'POST'})">` + name + `</button>`
}

func command(name, path string) string { return button(`role=menuitem`, name, path) }

func menu(commands ...string) string {
	return `<div role=menu>` + strings.Join(commands, "") + `</div>`
}

func row(name, cells string) string { return `<tr><td>` + name + `<td>` + cells }

func TestHealing(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ before, after, steps, did, fails string }{
		"a new name with the same test id": {
			before: button(`data-testid=keep`, "Save", "save"), after: button(`data-testid=keep`, "Apply changes", "save"),
			steps: `Click "Save"`, did: "save",
		},
		"a link that differs only in what is masked": {
			before: `<a href="#key=a1b2c3d4e5f6g7">Archive</a>`, after: `<a href="#key=z9y8x7w6v5u4t3">Shelve</a>`,
			steps: `Click "Archive"`, fails: "could not find",
		},
		"a record under its old name": {
			before: `<a href="#/birds/7">Herring gull</a>`, after: `<a href="#/birds/7">Puffin</a>`,
			steps: `Click "Herring gull"`, fails: "could not find",
		},
		"a new name with nothing to go by": {
			before: button(``, "Archive", "archive"), after: button(``, "Shelve", "archive"),
			steps: `Click "Archive"`, fails: "could not find",
		},
		"other words among the same neighbours": {
			before: button(``, "Sign out", "leave") + button(``, "Help", "help"), after: button(``, "Help", "help") + button(``, "Log out", "leave"),
			steps: `Click "Sign out"`, did: "leave",
		},
		"other words among other neighbours": {
			before: button(``, "Sign out", "leave") + button(``, "Help", "help"), after: button(``, "News", "news") + button(``, "Log out", "leave"),
			steps: `Click "Sign out"`, fails: "nothing else shows",
		},
		"the same id and neighbours under a new heading": {
			before: `<section><h2>Profile</h2>` + button(`id=keep`, "Store", "save") + button(``, "Help", "help") + `</section>`,
			after:  `<section><h2>About you</h2>` + button(`id=keep`, "Done", "save") + button(``, "Help", "help") + `</section>`,
			steps:  `Click "Store"`, did: "save",
		},
		"the same id and neighbours in another section": {
			before: `<section><h2>Profile</h2>` + button(`id=keep`, "Store", "save") + button(``, "Help", "help") + `</section>`,
			after:  `<section><h2>Profile</h2><p>Locked</section><section><h2>Billing</h2>` + button(`id=keep`, "Done", "save") + button(``, "Help", "help") + `</section>`,
			steps:  `Click "Store"`, fails: "another part of the page",
		},
		"a newcomer that fits loosely beside the renamed control": {
			before: button(`id=sheet`, "Export", "sheet"), after: button(``, "Export settings", "settings") + button(`id=sheet`, "Spreadsheet", "sheet"),
			steps: `Click Export`, did: "sheet",
		},
		"a longer name with other marks": {
			before: button(`data-testid=save`, "Save", "save"), after: button(`data-testid=search`, "Save search", "search"),
			steps: `Click Save`, fails: "could not find",
		},
		"a longer name in another section": {
			before: `<section><h2>Profile</h2>` + button(``, "Save", "save") + `</section>`,
			after:  `<section><h2>Profile</h2><p>Locked</section><section><h2>Search</h2>` + button(``, "Save search", "search") + `</section>`,
			steps:  `Click Save`, fails: "could not find",
		},
		"a longer name among the same neighbours": {
			before: button(``, "Reset", "reset") + button(``, "Help", "help"), after: button(``, "Reset counters", "reset") + button(``, "Help", "help"),
			steps: `Click Reset`, did: "reset",
		},
		"a shorter name among the same neighbours": {
			before: button(``, "Reset counters", "reset") + button(``, "Help", "help"), after: button(``, "Reset", "reset") + button(``, "Help", "help"),
			steps: `Click Reset counters`, did: "reset",
		},
		"a name that has lost its action": {
			before: button(``, "Reset counters", "reset") + button(``, "Help", "help"), after: button(``, "Counters", "counters") + button(``, "Help", "help"),
			steps: `Click Reset counters`, fails: "could not find",
		},
		"a command that a menu and a toolbar both have": {
			before: menu(command("Halt", "halt"), command("Wake", "wake"), command("Sleep", "sleep")),
			after:  button(``, "Halt the job", "other") + `<hr>` + menu(command("Halt job (Ctrl+H)", "halt"), command("Wake job", "wake"), command("Sleep job", "sleep")),
			steps:  `Click "Halt"`, did: "halt",
		},
		"a command that has been split in two": {
			before: menu(command("Halt", "halt"), command("Wake", "wake")),
			after:  menu(command("Halt job", "halt"), command("Halt queue", "halt"), command("Wake job", "wake")),
			steps:  `Click "Halt"`, fails: "2 elements",
		},
		"a command that is gone beside a reworded neighbour": {
			before: menu(command("Move cards", "move"), command("Move cards away", "away"), command("Wake", "wake")),
			after:  menu(command("Move card away", "away"), command("Wake", "wake")),
			steps:  `Click "Move cards"`, fails: "could not find",
		},
		"a command that is now done to all": {
			before: menu(command("Mark as read", "read"), command("Wake", "wake")), after: menu(command("Mark all as read", "read"), command("Wake", "wake")),
			steps: `Click "Mark as read"`, fails: "could not find",
		},
		"a former neighbour that lacks only a small word": {
			before: button(``, "Send to", "to") + button(``, "Send", "send"), after: button(``, "Send", "send"),
			steps: `Click Send to`, fails: "could not find",
		},
		"a field with the same id and form name": {
			before: `<label>Page title <input id=seo name=seo></label>`, after: `<label>Title tag <input id=seo name=seo></label>`,
			steps: `Type "a" into "Page title"`,
		},
		"another field with only the same id": {
			before: `<label>Billing city <input id=city></label>`, after: `<label>Shipping city <input id=city></label>`,
			steps: `Type "a" into "Billing city"`, fails: "means something else",
		},
		"another link to the same address": {
			before: `<p><a href="#top">Uploaded</a> <a href="#a">Size</a></p>`, after: `<p><a href="#top">Documents</a> <a href="#b">News</a></p>`,
			steps: `Click "Uploaded"`, fails: "nothing else shows",
		},
		"a record with a shorter name": {
			before: `<section><h2>Mugs</h2><table>` + row("8", button(``, "Blue mug large", "large")+button(``, "Edit", "edit")) + `</table></section>`,
			after:  `<section><h2>Mugs</h2><table>` + row("8", button(``, "Blue mug", "small")+button(``, "Edit", "edit")) + `</table></section>`,
			steps:  `Click "Blue mug large"`, fails: "could not find",
		},
		"another record with the same test id": {
			before: `<table>` + row("Admin", button(`data-testid=who`, "Ana", "open")) + `</table>`,
			after:  `<table>` + row("Viewer", button(`data-testid=who`, "Bo", "open")) + `</table>`,
			steps:  `Click "Ana"`, fails: "could not find",
		},
		"an opposite with the same id": {
			before: button(`id=t`, "Follow", "follow"), after: button(`id=t`, "Unfollow", "unfollow"),
			steps: `Click Follow`, fails: "means something else",
		},
		"a paying word with the same id": {
			before: button(`id=next`, "Continue", "next"), after: button(`id=next`, "Pay now", "pay"),
			steps: `Click Continue`, fails: "means something else",
		},
		"a former neighbour that inherits the id": {
			before: button(`id=main`, "Preview", "preview") + button(``, "Print", "print"), after: button(`id=main`, "Print", "print"),
			steps: `Click Preview`, fails: "already there",
		},
		"a former neighbour that fits loosely": {
			before: button(``, "Save", "save") + button(``, "Save a copy", "copy"), after: button(``, "Save a copy", "copy"),
			steps: `Click Save`, fails: "could not find",
		},
		"a new name that does something else": {
			before: button(`id=go`, "Check", "check"), after: button(`id=go`, "Review", "other"),
			steps: `Click "Check"`, did: "other", fails: "does something else",
		},
		"a new name in each row": {
			before: `<table>` + row("Ana", button(`data-testid=go`, "Remind", "ana")) + row("Bo", button(`data-testid=go`, "Remind", "bo")) + `</table>`,
			after:  `<table>` + row("Bo", button(`data-testid=go`, "Nudge", "bo")) + row("Ana", button(`data-testid=go`, "Nudge", "ana")) + `</table>`,
			steps:  `Click "Remind" in the row containing "Ana"`, did: "ana",
		},
		"a row that has gone": {
			before: `<table>` + row("Ana", button(`data-testid=go`, "Remind", "ana")) + `</table>`,
			after:  `<table>` + row("Bo", button(`data-testid=go`, "Nudge", "bo")) + `</table>`,
			steps:  `Click "Remind" in the row containing "Ana"`, fails: "could not find",
		},
		"a first row that is another one now": {
			before: `<table>` + row("Ana", button(`data-testid=go`, "Remind", "ana")) + row("Bo", button(`data-testid=go`, "Remind", "bo")) + `</table>`,
			after:  `<table>` + row("Bo", button(`data-testid=go`, "Nudge", "bo")) + row("Ana", button(`data-testid=go`, "Nudge", "ana")) + `</table>`,
			steps:  `Click the first "Remind" button`, fails: "could not find",
		},
		"a new name behind a confirmation": {
			before: `<button id=go onclick="confirm('Sure?')&&fetch('/send',{method:'POST'})">Dispatch</button>`,
			after:  `<button id=go onclick="confirm('Sure?')&&fetch('/other',{method:'POST'})">Ship it</button>`,
			steps:  `Click "Dispatch" / Accept the dialog`, fails: "does something else",
		},
		"a check": {
			before: button(`id=keep`, "Save", "save"), after: button(`id=keep`, "Apply changes", "save"),
			steps: `Expect the "Save" button to be enabled`, fails: "could not find",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newLocked(t, c.before, c.steps)
			mustPass(t, l.run(t, runner.Options{}))
			written := l.file()
			l.happened()
			l.show("/app", c.after)
			record := l.run(t, runner.Options{})
			if did := l.happened(); did != c.did {
				t.Errorf("the page did %q", did)
			}
			if c.fails != "" {
				mustFail(t, record, c.fails)
			} else if mustPass(t, record); last(record).Healed == nil || last(record).ResolvedBy != "heal" {
				t.Errorf("no heal is recorded: %s", asJSON(last(record)))
			} else {
				mustPass(t, l.app.run(t, steps(t, last(record).Healed.Wording), runner.Options{}))
			}
			if l.file() != written {
				t.Errorf("the lock changed from\n%s\nto\n%s", written, l.file())
			}
		})
	}
}

func TestHealingCanBeForbidden(t *testing.T) {
	l := newLocked(t, button(`id=keep`, "Save", "save"), `Click "Save"`)
	mustPass(t, l.run(t, runner.Options{}))
	l.happened()
	l.show("/app", button(`id=keep`, "Apply changes", "save"))
	mustFail(t, l.run(t, runner.Options{Resolve: resolve.Options{Healing: resolve.HealFail}}), "Apply changes")
	mustFail(t, l.run(t, runner.Options{Resolve: resolve.Options{Healing: resolve.HealOff}}), "could not find")
	if did := l.happened(); did != "" {
		t.Errorf("the page did %q", did)
	}
}

func TestTheLockBreaksANewTie(t *testing.T) {
	promo := `<section><h2>Promo</h2>` + button(``, "Apply", "promo") + `</section>`
	l := newLocked(t, promo, `Click Apply`)
	mustPass(t, l.run(t, runner.Options{}))
	l.show("/app", `<section><h2>Gift</h2>`+button(``, "Apply", "gift")+`</section>`+promo)
	record := l.run(t, runner.Options{})
	if mustPass(t, record); l.happened() != "promo, promo" || !hasNote(record, "several elements now fit") {
		t.Errorf("%s", asJSON(record.Steps))
	}
}

func TestTheLockHoldsNothingThatVaries(t *testing.T) {
	l := newLocked(t, `<label>Title <input id=i name=title></label><label>Password <input type=password></label>
		<button onclick="const id=crypto.randomUUID();fetch('/notes/'+id,{method:'PUT'});console.error('slow '+Math.random());
			l.innerHTML='<li>'+new Date().toISOString()+'<li>Note '+id+'<li><a href=/notes/'+id+'>'+i.value+'</a>'">Add</button><ul id=l></ul>`,
		`Type "Plan ${unique}" into Title / Type "hunter-two" into Password / Click Add / Click "Plan ${unique}"`)
	mustPass(t, l.run(t, runner.Options{}))
	first := l.file()
	mustPass(t, l.run(t, runner.Options{}))
	if again := l.file(); again != first || strings.Contains(first, "hunter") || strings.Contains(first, "127.0.0.1") || !strings.Contains(first, "PUT /notes/:id") {
		t.Errorf("first\n%s\nthen\n%s", first, again)
	}
	// A fresh checkout must come to the same file.
	if err := os.Remove(lock.Path(l.test.File)); err != nil {
		t.Fatal(err)
	}
	if mustPass(t, l.run(t, runner.Options{})); l.file() != first {
		t.Errorf("first\n%s\nthen\n%s", first, l.file())
	}
}

func TestOnlyAFirstPassIsRemembered(t *testing.T) {
	l := newLocked(t, button(``, "Save", "save"), `Click Save`)
	mustPass(t, l.run(t, runner.Options{Frozen: true}))
	locks := lock.NewStore()
	mustPass(t, runner.New(runner.Options{BaseURL: l.url + "/app", Locks: locks}).Run(t.Context(), shared, l.test, runner.Try{Retry: 1}))
	locks.Save(func(string) []string { return nil })
	l.show("/app", "")
	if mustFail(t, l.run(t, runner.Options{}), "could not find"); l.file() != "" {
		t.Errorf("the lock holds %s", l.file())
	}
}

func TestAnEchoedValueStaysOutOfTheLockAndStillHeals(t *testing.T) {
	page := func(name string) string {
		return `<label>Email <input id=i></label><button id=go onclick="fetch('/users/'+i.value,{method:'PUT'});say('Saved '+i.value)">` + name + `</button>`
	}
	l := newLocked(t, page("Save"), `Type ${mail} into Email / Click "Save"`)
	if mustPass(t, l.run(t, runner.Options{Vars: map[string]string{"mail": "zoe@corp.test"}})); strings.Contains(l.file(), "corp.test") {
		t.Error(l.file())
	}
	l.show("/app", page("Apply changes"))
	mustPass(t, l.run(t, runner.Options{Vars: map[string]string{"mail": "kim@corp.test"}}))
}

func TestALockCountsAfterARenameAndStopsTheTestIfDamaged(t *testing.T) {
	l := newLocked(t, button(``, "Save", "save")+button(``, "Save a copy", "copy"), `Click Save`)
	mustPass(t, l.run(t, runner.Options{}))
	l.show("/app", button(``, "Save a copy", "copy"))
	formerLock := lock.Path(l.test.File)
	l.test.Title, l.test.File = "Renamed", filepath.Join(filepath.Dir(formerLock), "renamed.md")
	mustFail(t, l.run(t, runner.Options{Frozen: true}), "could not find")

	if err := os.WriteFile(lock.Path(l.test.File), []byte("version: 1\ntests: ["), 0o600); err != nil {
		t.Fatal(err)
	}
	if record := l.app.run(t, l.test, runner.Options{Locks: lock.NewStore(), Frozen: true}); !strings.Contains(record.Error, "damaged") {
		t.Errorf("%s: %s", record.Status, record.Error)
	}
}

func TestAHealedStepSendsNoWriteThatIsNew(t *testing.T) {
	t.Parallel()
	for name, page := range map[string]string{
		"by a script":   `<button id=go onclick="fetch('/PATH', {method: 'POST'})">NAME</button>`,
		"by a form":     `<form method=post action=/PATH><button id=go>NAME</button></form>`,
		"after a while": `<button id=go onclick="wait(300).then(() => fetch('/PATH', {method: 'POST'}))">NAME</button>`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newLocked(t, ``, `Go to /shop / Click "Check"`)
			var shown atomic.Value
			var checks, purges atomic.Int64
			l.mux.HandleFunc("/shop", func(w http.ResponseWriter, r *http.Request) {
				browsertest.Page(`<script>const wait = ms => new Promise(go => setTimeout(go, ms))</script>`+shown.Load().(string))(w, r)
			})
			l.mux.HandleFunc("POST /check", func(http.ResponseWriter, *http.Request) { checks.Add(1) })
			l.mux.HandleFunc("POST /purge", func(http.ResponseWriter, *http.Request) { purges.Add(1) })
			with := func(name, path string) *result.Test {
				shown.Store(strings.NewReplacer("NAME", name, "PATH", path).Replace(page))
				return l.run(t, runner.Options{})
			}
			mustPass(t, with("Check", "check"))
			mustPass(t, with("Review", "check"))
			mustFail(t, with("Review", "purge"), "kept from the server")
			if checks.Load() != 2 || purges.Load() != 0 {
				t.Errorf("the server got %d known writes, and %d new ones", checks.Load(), purges.Load())
			}
		})
	}
}
