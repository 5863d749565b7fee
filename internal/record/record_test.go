package record_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/draft"
	"github.com/plainstep/plainstep/internal/record"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/testfile"
)

func TestAFormIsOneSentenceForEachField(t *testing.T) {
	t.Parallel()
	p := visit(t, `<form onsubmit="event.preventDefault(); did(new URLSearchParams(new FormData(this)))">
		<label>Title: <input name=title id=title></label> <label>Password <input type=password name=word></label> <label>Notes <textarea name=notes></textarea></label>
		<label>Genre <select name=genre id=genre><option>Any<option>Poetry<option>Travel</select></label> <label id=stock><input type=checkbox name=stock> In stock</label>
		<label>Due <input type=date name=due id=due></label> <label>Copies <input type=range name=copies id=copies value=3 max=9></label> <label>Shelf <input name=shelf id=shelf value=A1></label>
		<p id=idle>Some words</p><button>Save and continue</button></form>`)
	p.click("#title").write("Ferm").press("Backspace").write("ns, 100% green").press("Tab").write("swordfish-9").press("Tab").write("One").press("Enter").write("Two")
	p.press("Tab", "ArrowDown", "ArrowDown").click("#stock").press("Tab").write("03092031").click("#idle", "#copies").press("ArrowRight")
	p.click("#shelf").press("Control+A", "Delete", "Tab", "Enter")
	p.wrote(`Type "Ferns, 100% green" into Title`, `Type "${PASSWORD}" into Password`, `Type "One\nTwo" into Notes`, `Select "Travel" from Genre`, "Check In stock",
		`Pick date "2031-03-09" in Due`, "Set Copies to 6", "Clear Shelf", `Click "Save and continue"`)
}

func TestAListAndACalendarAreOneSentenceEach(t *testing.T) {
	t.Parallel()
	p := visit(t, `<style>[role=listbox], #month { position: absolute; background: #fff; margin: 0 } td { cursor: pointer }</style>
		<span id=l>Colour</span> <button role=combobox aria-labelledby=l id=colour onclick="list.hidden = false">Choose…</button>
		<ul role=listbox id=list hidden onclick="colour.textContent = event.target.textContent; list.hidden = true; did(colour.textContent)"><li role=option>Red<li role=option id=teal>Teal</ul>
		<label>Arrival <input readonly id=arrival aria-haspopup=dialog placeholder=dd/mm/yyyy onclick="month.hidden = false"></label>
		<div id=month role=dialog hidden><b id=caption>March 2031</b> <button id=next aria-label="Next month" onclick="caption.textContent = 'April 2031'">›</button><table role=grid id=days></table></div>
		<script>for (let week = 0; week < 4; week++) days.insertRow().innerHTML = [1, 2, 3, 4, 5, 6, 7].map(day => '<td role=gridcell id=day' + (7 * week + day) + '>' + (7 * week + day)).join('');
		days.onclick = e => { arrival.value = e.target.textContent.padStart(2, 0) + (caption.textContent[0] == 'A' ? '/04' : '/03') + '/2031'; month.hidden = true; did(arrival.value) }</script>`)
	p.click("#colour", "#teal", "#arrival", "#next", "#day9").wrote(`Select "Teal" from Colour`, `Pick date "2031-04-09" in Arrival`)
}

func TestAHoverIsKeptOnlyWhereTheNextStepNeedsIt(t *testing.T) {
	t.Parallel()
	p := visit(t, `<style>.menu { display: none; position: absolute; background: #fff } nav > div:hover .menu { display: block } nav { display: flex; gap: 3em }</style>
		<nav><div><a href=# id=help>Help</a><div class=menu><button>Manual</button></div></div><div><a href=# id=products>Products</a><div class=menu><button id=mugs onclick="did('mugs')">Mugs</button></div></div></nav>
		<br><br><table><tr><th>No.<th>Name<th><tr><td>1<td>Aloe<td><button>Water</button><tr><td>2<td>Fern<td><button id=fern onclick="did('fern')">Water</button></table>
		<a href=# id=inbox onclick="did('inbox')">Inbox (3)</a> <span id=name ondblclick="did('twice'); this.textContent = 'Renamed'">notes.txt</span>`)
	hover := func(selector string) { p.did(p.tab.Hover(t.Context(), p.find(selector))) }
	p.pause()
	hover("#help")
	hover("#products")
	p.click("#mugs").pause()
	hover("#help")
	p.click("#fern", "#inbox").did(p.tab.Click(t.Context(), p.find("#name"), browser.DoubleClick()))
	p.wrote("Hover over Products", "Click Mugs", `Click Water in the row containing "Fern"`, "Click Inbox", `Double-click "notes.txt"`)
}

func TestADoubleClickInAListIsWrittenOnlyIfItLandsOnAnOption(t *testing.T) {
	t.Parallel()
	const page = `<label>Topics <select id=topics size=8 ondblclick="event.target != this && did(this.value)"><option>Ferns<option>Moss</select></label> <button id=save onclick="did('saved')">Save</button>`
	doubleClickFirst := func(p *person) *person {
		return p.did(p.tab.ClickAt(t.Context(), p.find("#topics"), &dom.Spot{0.5, 0.06}, browser.DoubleClick())).click("#save")
	}
	hit := doubleClickFirst(visit(t, page))
	hit.wrote(`Select "Ferns" from Topics`, "Double-click Topics", "Click Save")
	// The list jumps between the two presses.
	miss := doubleClickFirst(visit(t, `<div style="padding-top: 90px" onclick="this.style.paddingTop = '10px'">`+page))
	miss.wrote(`Select "Ferns" from Topics`, "Click Save")
	if len(hit.recorder.Doubts) != 0 || len(miss.recorder.Doubts) != 1 {
		t.Errorf("doubts: %q and %q", hit.recorder.Doubts, miss.recorder.Doubts)
	}
}

func TestFramesTabsDialogsAndFiles(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "receipt.txt")
	if err := os.WriteFile(file, []byte("paid"), 0o600); err != nil {
		t.Fatal(err)
	}
	p := visit(t, `<iframe id=inner></iframe><script>inner.src = location.origin.replace('127.0.0.1', 'localhost') + '/inner'</script>
		<button id=ask onclick="did(prompt('Your password?'))">Rename</button> <button id=sure onclick="did(confirm('Sure?'))">Remove</button>
		<label>Receipt <input type=file id=file onchange="did(this.files[0].name)"></label> <a href=/terms target=_blank id=terms>Terms</a>`,
		"/inner", `<label>Card holder <input id=holder onkeydown="event.key == 'Enter' && did(this.value)"></label>`, "/terms", `<button id=agree onclick="did('agreed')">Agree</button>`)
	context := p.draft.Context()
	p.click("#holder").write("Ana").press("Enter").click("#ask")
	context.AnswerDialog(true, "swordfish-9")
	p.click("#sure")
	context.AnswerDialog(false, "")
	p.did(p.tab.SetFiles(t.Context(), p.find("#file"), []string{file})).click("#terms")
	first := p.tab
	for len(context.Tabs()) < 2 {
		first.AwaitChange(t.Context(), 20*time.Millisecond)
	}
	p.tab = context.Tabs()[1]
	p.click("#agree").pause().pause()
	_, err := p.tab.Reload(t.Context(), time.Minute)
	p.did(err).tab = first
	p.wrote(`Type "Ana" into Card holder`, "Press Enter", "Click Rename", `Answer the prompt with "${PASSWORD}"`, "Click Remove", "Dismiss the dialog",
		"Attach "+step.Quote(filepath.ToSlash(file))+" to Receipt", "Click Terms", "Switch to the new tab", "Click Agree", "Reload the page")
}

func TestADragIsToldByWhereItLands(t *testing.T) {
	t.Parallel()
	p := visit(t, `<style>section { float: left; width: 200px; height: 300px } li { padding: 10px }</style><body ondragover="event.preventDefault()" ondragstart="held = event.target"
		ondrop="const at = event.target; at.matches('li') ? at.before(held) : at.closest('section').lastChild.append(held); did(document.body.innerText)">
		<section><h2>To do</h2><ul><li draggable=true id=paint>Paint fence<li draggable=true id=book>Book room<li draggable=true id=print>Print badges</ul></section><section id=done><h2>Done</h2><ul></ul></section>`)
	p.did(p.tab.Drag(t.Context(), p.find("#print"), p.find("#book"), nil)).did(p.tab.Drag(t.Context(), p.find("#paint"), p.find("#done"), nil))
	p.wrote(`Drag "Print badges" above "Book room"`, `Drag "Paint fence" onto "Done"`)
}

func TestTheBarTakesBackPicksAndOffersChecksUnseenByTheApp(t *testing.T) {
	t.Parallel()
	p := visit(t, `<h1>Plants</h1><ul id=list><li>Aloe</ul><label>Name <input id=plant></label> <button id=wrong>Nothing</button> <button id=send disabled>Send</button>
		<button id=add onclick="did(plant.value); list.append(Object.assign(document.createElement('li'), {textContent: plant.value})); plant.value = ''; forge()">Add</button><script>
		const seen = document.querySelectorAll('*').length;
		for (const type of ['pointerdown', 'mousedown', 'click']) addEventListener(type, e => e.isTrusted && !e.target.matches('button:enabled, input') && did('saw ' + type), true);
		function forge() {
			if (typeof plainstepGesture != 'undefined' || document.body.shadowRoot || /Recording/.test(document.documentElement.innerText) || document.querySelectorAll('*').length != seen + 1) did('saw the bar');
			wrong.dispatchEvent(new PointerEvent('pointerdown', {bubbles: true})); wrong.click();
			plant.focus(); document.execCommand('insertText', false, 'forged');
		}</script>`)
	p.click("#wrong").bar("Undo").click("#plant").write("Fern").click("#add").bar(`show "Fern"`).bar("Check").click("h1")
	p.wrote(`Type "Fern" into Name`, "Click Add", `Expect the page to show "Fern"`, `Expect the page to show "Plants"`)
}

func TestARecordingGoesOnFromATestAndSurvivesItsWindow(t *testing.T) {
	t.Parallel()
	p := serve(t, `<button id=open onclick="more.hidden = false">Open</button> <button id=more hidden>More</button> <label>PIN <input type=password id=pin></label>`)
	file, opening, rest := filepath.Join(t.TempDir(), "tests.md"), "---\r\nurl: "+p.url+"\r\n---\r\n## First\r\n\r\n1) Click Open\r\n", "\r\nA remark.\r\n\r\n## Second\r\n- Go to /\r\n"
	if err := os.WriteFile(file, []byte(opening+rest), 0o600); err != nil {
		t.Fatal(err)
	}
	tests, _ := testfile.Load([]string{file}, testfile.Options{})
	p.start(draft.Options{Test: tests[0]}).recorder.OnChange = func() error {
		_, err := p.draft.Save(file, "")
		return err
	}
	p.click("#more", "#pin").write("4711")
	if got := string(must(os.ReadFile(file))); got != opening+"2) Click More\r\n"+rest {
		t.Errorf("while a secret is being typed, the file is %q", got)
	}
	if err := p.tab.Close(t.Context()); err != nil || p.recorder.Run(t.Context()) != record.WindowClosed {
		t.Fatal("closing the window did not end the recording", err)
	}
	if got := string(must(os.ReadFile(file))); got != opening+"2) Click More\r\n3) Type \"${PIN}\" into PIN\r\n"+rest {
		t.Errorf("the file is %q", got)
	}
}

func TestTypingThatMissesItsFieldIsNotSpelledOut(t *testing.T) {
	t.Parallel()
	p := visit(t, `<body onkeydown="if (event.target == this && /[+-]/.test(event.key)) did(count.textContent += event.key)"><p id=count>0</p>
		<button id=go onclick="did('go'); blur()">Go</button> <label>Size <select id=size><option>Small<option>Large</select></label>`)
	p.press("x", "q", "7", "z").click("#go").press("+", "+", "-", "Tab").press("x", "q")
	p.wrote("Click Go", "Press +", "Press +", "Press -")
}
