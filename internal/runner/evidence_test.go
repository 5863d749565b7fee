package runner_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/act"
	"github.com/plainstep/plainstep/internal/check"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/testfile"
)

// pair is a test with two pages: in page, [[a||b]] is a on the sound one and b on the broken one.
type pair struct {
	steps, page string
	// fails is a part of the error on the broken page.
	fails string
}

var variant = regexp.MustCompile(`\[\[(.*?)\|\|(.*?)\]\]`)

func runPairs(t *testing.T, pairs map[string]pair) {
	for name, p := range pairs {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			mustPass(t, newApp(t, variant.ReplaceAllString(p.page, "$1")).run(t, steps(t, p.steps), runner.Options{}))
			record := newApp(t, variant.ReplaceAllString(p.page, "$2")).run(t, steps(t, p.steps), runner.Options{Timeout: time.Second})
			if record.Status != result.Failed || !strings.Contains(record.Error, p.fails) {
				t.Errorf("on the broken page it has %s: %s", record.Status, record.Error)
			}
		})
	}
}

const refuse = `<script>const save = status => fetch('/wait?ms=300&status=' + status, {method: 'POST'}).then(r => r.ok)</script>`

func TestAnActionChecksItsOwnResult(t *testing.T) {
	t.Parallel()
	runPairs(t, map[string]pair{
		"a switch that is put back": {`Turn on Alerts`,
			refuse + `<button role=switch aria-checked=false onclick="ariaChecked = true; save([[200||422]]).then(ok => ariaChecked = ok)">Alerts</button>`, "Alerts"},
		"a choice that is put back": {`Select "Poetry" in Genre`,
			`<label>Genre <select onchange="setTimeout(() => selectedIndex = [[1||0]], 200)"><option>Crime<option>Poetry</select></label>`, "Poetry"},
		"a list of the page's own": {`Select "Poetry" in Genre`,
			`<div id=g role=combobox aria-label=Genre tabindex=0 onclick="l.hidden = false">Crime</div><ul id=l role=listbox hidden onclick="hidden = true; [[g.textContent = event.target.textContent||]]"><li role=option>Crime<li role=option>Poetry</ul>`, "Poetry"},
		"a panel that only says that it is open": {`Expand Shipping`,
			`<button aria-expanded=false onclick="ariaExpanded = true; p.hidden = [[false||true]]">Shipping</button><p id=p hidden>Two days</p>`, "Shipping"},
		"a field that drops digits": {`Type "4155550100" into Phone`,
			`<label>Phone <input onkeyup="value = value.replace(/\D/g, '').slice(0, [[10||9]]).replace(/^(...)(.)/, '($1) $2')"></label>`, "did not take"},
		"an autosave that wipes the field": {`Type "Gardener" into Bio`,
			`<label>Bio <textarea oninput="clearTimeout(window.t); t = setTimeout(() => wait(50).then(() => { say('Draft saved'); [[||value = '']] }), 200)"></textarea></label>`, "did not keep"},
		"a field that fills itself again": {`Clear City`, `<label>City <input value=Oslo oninput="value = '[[||Oslo]]'"></label>`, "not cleared"},
		"a card that springs back": {`Drag "Milk" onto the Done column`,
			`<section><h2>To do</h2><p id=c draggable=true>Milk</p></section><section style="height:90px" ondragover="return false" ondrop="[[this.append(c)||]]"><h2>Done</h2></section>`, "is not there"},
		"a label in the shape of a button": {`Click the "Order" button`,
			`<span class="btn[[|| disabled]]" style="padding:8px;background:#ccc" [[onclick="say('Ordered')"||]]>Order</span>`, "disabled"},
		"a refusal that the test expects": {`Type "1234567" into Postcode / Expect Postcode to have value "12345"`,
			`<label>Postcode <input maxlength=[[5||6]]></label>`, "123456"},
	})
}

func TestAPassWaitsForItsEvidence(t *testing.T) {
	t.Parallel()
	const virtual = `<div id=v style="height:200px;overflow:auto" onscroll="draw()"><ul id=l aria-label=Parts style="height:6000px;margin:0;position:relative"></ul></div><script>
const parts = Array.from({length: 200}, (_, i) => i == 170 ? '[[Nut||Bolt]]' : 'Part ' + i)
function draw(from = Math.floor(v.scrollTop / 30)) { l.innerHTML = parts.slice(from, from + 9).map((p, i) => '<li style="position:absolute;height:30px;top:' + (from + i) * 30 + 'px">' + p).join('') }
draw()</script>`
	runPairs(t, map[string]pair{
		"optimistic content": {`Click Post / Expect the page to show "Lovely"`,
			refuse + `<ul id=l><li>First</ul><button onclick="l.innerHTML += '<li>Lovely'; save([[200||422]]).then(ok => ok || l.lastChild.remove())">Post</button>`, "true for a moment"},
		"text that was never sent": {`Type "Lovely" into Comment / Click Post / Expect the page to show "Lovely"`,
			`<div id=e contenteditable role=textbox aria-label=Comment style="height:40px"></div><button onclick="[[say(e.textContent); e.textContent = ''||]]">Post</button>`, "Lovely"},
		"an error page": {`Click Delete / Expect the page not to show "Kettle"`,
			`<h1>Stock</h1><p id=k>Kettle</p><a href="/app?gone&status=[[200||500]]">Delete</a><script>if (location.search) k.remove()</script>`, "500"},
		"a crash": {`Click Delete / Expect the page not to show "Kettle"`,
			`<main id=m><h1>Stock</h1><p>Teapot<p id=k>Kettle</p><button onclick="[[k||m]].remove()">Delete</button></main>`, "blank"},
		"a skeleton": {`Expect the page not to show "Kettle"`,
			`<h1>Stock</h1><div id=s class=skeleton style="height:40px;background:#ddd"></div><script>const t = setInterval(() => { clearInterval(t); s.outerHTML = '<p>[[Teapot||Kettle]]' }, 600)</script>`, "Kettle"},
		"a figure that rolls": {`Click Count / Expect the score to be less than 50`,
			`<p>Score: <b id=s>0</b></p><button onclick="const t = setInterval(() => ++s.textContent == [[30||60]] && clearInterval(t), 12)">Count</button>`, "60"},
		"a virtual list, for an absence": {`Expect the page not to show "Bolt"`, virtual, "Bolt"},
		"a virtual list, for a count":    {`Expect the Parts list to have 200 items`, strings.Replace(virtual, "length: 200", "length: [[200||199]]", 1), "199"},
		"an exact name that is on its way": {`Click Plans / Expect the page to show "Right"`,
			`<a href=# onclick="say('Wrong')">Plans for next year</a><p id=p></p><script>wait(400, 'GET').then(() => p.innerHTML = '[[<a href=# onclick=say("Right")>Plans</a>||]]')</script>`, "Right"},
	})
}

func TestAShortToastIsSeenWhateverEvidenceIsKept(t *testing.T) {
	a := newApp(t, `<button onclick="say('Saved'); setTimeout(() => say(''), 900)">Save</button>`)
	for _, all := range []bool{false, true} {
		mustPass(t, a.run(t, steps(t, `Click Save / Expect the page to show "Saved"`), runner.Options{EvidenceAll: all}))
	}
}

func TestEveryVerbOfTheReferenceHasOneFunction(t *testing.T) {
	verbs := regexp.MustCompile("(?m)`([a-z-]+)` \\|$").FindAllStringSubmatch(step.Reference(), -1)
	if len(verbs) < 60 {
		t.Fatalf("only %d verbs", len(verbs))
	}
	for _, verb := range verbs {
		s := step.Step{Verb: step.Verb(verb[1])}
		if check.Knows(s.Verb) == (act.TraitsOf(s).Move != nil) && s.Verb != step.Run && s.Verb != "action" {
			t.Errorf("%s has no function, or two", s.Verb)
		}
	}
}

func TestAnAttachedFileMustBeTakenIn(t *testing.T) {
	file := filepath.Join(t.TempDir(), "notes.md")
	if err := os.WriteFile(file, []byte(`- Attach "notes.md" to Notes`), 0o600); err != nil {
		t.Fatal(err)
	}
	tests, mistakes := testfile.Load([]string{file}, testfile.Options{})
	if len(mistakes) > 0 {
		t.Fatal(mistakes[0].Message)
	}
	const page = `<label>Notes <input type=file onchange="value = ''; say([['Added notes.md'||'Upload failed']])"></label>`
	mustPass(t, newApp(t, variant.ReplaceAllString(page, "$1")).run(t, tests[0], runner.Options{}))
	mustFail(t, newApp(t, variant.ReplaceAllString(page, "$2")).run(t, tests[0], runner.Options{Timeout: time.Second}), "Upload failed")
}

func TestAMadeUpFileIsOfTheKindThatItsNameSays(t *testing.T) {
	const page = `<label>Photo <input type=file onchange="const f = files[0]; value = ''; createImageBitmap(f).then(() => say('Added ' + f.name), () => say('Upload failed'))"></label>`
	attach := func(name, then string) *result.Test {
		return newApp(t, page).run(t, steps(t, `Attach a made-up file named "`+name+`" to Photo`+then), runner.Options{Timeout: time.Second})
	}
	mustPass(t, attach("me-${unique}.jpg", ` / I should see "Added me-${unique}.jpg"`))
	mustFail(t, attach("me.txt", ""), "Upload failed")
	mustFail(t, attach("me.exe", ""), "ends in .txt")
	mustFail(t, attach("../me.png", ""), "is a path")
}
