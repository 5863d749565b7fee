package runner_test

import (
	"strings"
	"testing"
)

const tree = `<ul role=tree id=t></ul><script>
let folds = true
const node = (name, branch) => '<li role=treeitem' + (branch ? ' aria-expanded=false' : '') + '><div><i style="cursor:pointer">' + (branch ? '▸' : '') + '</i> <span>' + name + '</span></div>' + (branch ? '<ul role=group hidden>' + branch + '</ul>' : '')
t.innerHTML = node('Travel', node('Europe', node('Notes'))) + node('Notes')
t.onclick = ({target}) => {
  const item = target.closest('li')
  if (target.tagName != 'I') did((item.parentNode.closest('li') ? 'inner ' : '') + target.textContent)
  else if (folds) item.ariaExpanded = !(item.lastChild.hidden = !item.lastChild.hidden)
}</script>`

func TestTreesAndTabs(t *testing.T) {
	t.Parallel()
	const tabs = `<div style="display:flex"><div role=tablist style="width:130px;overflow:hidden;white-space:nowrap"><button role=tab>General</button><button role=tab>Billing</button>
<button role=tab style="margin-left:40px">[[Audit||Team]]</button></div><button aria-haspopup=menu aria-label=More onclick="m.hidden = false">…</button></div>
<div id=m role=menu hidden style="position:absolute"><button role=menuitem onclick="say(textContent + ' is open')">[[Audit||Team]]</button></div>`
	runPairs(t, map[string]pair{
		"a tab that has no room": {`Open the Audit tab / Expect the page to show "Audit is open"`, tabs, "could not find"},
		"an arrow":               {`Expand Travel / Expect Travel to be expanded / Collapse Travel`, tree + `<script>folds = [[true||false]]</script>`, "Travel"},
	})
	runSituations(t, map[string]situation{
		"a path chooses only its end": {page: tree, steps: `Click "Travel" > "Europe" > "Notes"`, did: "inner Notes"},
		"a node is not its branch":    {page: tree, steps: `Expand "Travel" > "Europe" / Click Travel`, did: "Travel"},
	})
}

// codeEditor closes each bracket that is typed, and keeps its text area out of sight.
const codeEditor = `<div><p>Query</p><div style="position:relative;border:1px solid;width:400px;height:120px" onclick="a.focus()">
<textarea id=a style="position:absolute;opacity:0;width:1px;height:1px"></textarea><div id=n style="float:left;width:20px"></div><pre id=c style="margin:0 0 0 30px"></pre></div></div><script>
let code = 'select 1', all, keep = text => text
const put = text => { code = keep((all ? '' : code) + text); all = false; c.textContent = code; n.innerHTML = code.split('\n').map((_, i) => '<div>' + (i + 1) + '</div>').join('') }
a.onkeydown = e => { if (e.ctrlKey) all = e.key == 'a'; else if (e.key == 'Backspace') put('') }
a.oninput = () => { put(a.value.replace('(', '()')); a.value = '' }
a.onpaste = e => { e.preventDefault(); put(e.clipboardData.getData('text')) }
put('')</script>`

func TestEditors(t *testing.T) {
	t.Parallel()
	const rich = `<div><div>Message</div><div><div role=toolbar><select><option>Normal</select><button>Bold</button></div><div contenteditable style="height:80px;border:1px solid">[[Hello||Goodbye]]</div></div></div>`
	runPairs(t, map[string]pair{
		"a caption over a toolbar": {`Append " all" to Message / Expect Message to have text "Hello all"`, rich, "Goodbye all"},
		"brackets":                 {`Type "count(id)\nfrom users" into Query`, codeEditor + `<script>[[||keep = text => text.replace(')', '))')]]</script>`, "did not take"},
		"appending to code":        {`Append " + 2" to Query / Expect Query to have value "select 1 + 2"`, codeEditor + `<script>[[||code = 'select 3'; put('')]]</script>`, "select 3 + 2"},
		"lines that are not drawn": {`Expect Query not to contain "drop"`, codeEditor + `<script>put('\nx'.repeat([[1||7]]))</script>`, "only some of its lines"},
	})
}

// slider tells the app its value only when it is let go.
const slider = `<p>Volume</p><div id=t style="position:relative;width:300px;height:20px;background:#ddd"></div><script>
function slider(values, most = 100) {
  for (const value of values) {
    const s = t.appendChild(Object.assign(document.createElement('div'), {role: 'slider', tabIndex: 0, ariaValueMin: 0, ariaValueMax: 100, style: 'position:absolute;width:16px;height:20px;background:blue'}))
    const set = v => { s.ariaValueNow = v = Math.min(most, Math.round(v)); s.style.left = v * 3 - 8 + 'px' }
    s.onpointerdown = e => { s.setPointerCapture(e.pointerId); s.onpointermove = e => set((e.clientX - t.offsetLeft) / 3) }
    s.onpointerup = () => { s.onpointermove = null; did(s.ariaValueNow) }
    set(value)
  }
}</script>`

func TestSlidersRatingsAndToggles(t *testing.T) {
	t.Parallel()
	const stars = `<div><p>Food</p><div id=r style="cursor:pointer;width:max-content;font-size:24px"></div></div><script>
const light = n => r.innerHTML = [1, 2, 3, 4, 5].map(i => '<span onclick="light([[' + i + '||2]])" style="color:' + (i <= n ? 'orange' : '#ccc') + '">★</span>').join('')
light(2)</script>`
	const beds = `<div><p>Bed</p><div id=g onclick="for (const b of children) b.ariaPressed = [[b == event.target||b.ariaPressed]]"><button aria-pressed=true>Twin</button><button aria-pressed=false>King</button></div></div>`
	const half = `<label><input type=checkbox id=c onclick="[[||checked = true]]">All</label><script>c.indeterminate = true</script>`
	runPairs(t, map[string]pair{
		"a slider":               {`Set Volume to 73`, slider + `<script>slider([10], [[100||50]])</script>`, "cannot be moved"},
		"two thumbs":             {`Set Volume to "60 to 80" / Expect the maximum Volume to have value "80"`, slider + `<script>slider([10, 30], [[100||70]])</script>`, "cannot be moved"},
		"stars":                  {`Set Food to 4 stars`, stars, `it is at "2"`},
		"one star, by its place": {`Click the 4th star below Food / Expect Food to have value "4"`, strings.NewReplacer("cursor:pointer;", "", "<span", "<i class=star", "</span", "</i").Replace(stars), `"2"`},
		"toggle buttons":         {`Choose "King" in Bed`, beds, "not the chosen one"},
		"a half-ticked box":      {`Expect All to be partly checked / Untick All`, half, "did not change"},
		"a box that is ticked":   {`Expect All to be partly checked`, `<label><input type=checkbox id=c checked>All</label><script>c.indeterminate = [[true||false]]</script>`, "not partly"},
	})
	runSituations(t, map[string]situation{
		"a slider is let go once, at its value": {page: slider + `<script>slider([10])</script>`, steps: `Set Volume to 73`, did: "73"},
	})
}

// sortable takes an item only by its grip, and puts it before or after the one under the pointer.
const sortable = `<section><h2>To do</h2><ul id=a></ul></section><section><h2>Done</h2><ul id=b style="min-height:40px"></ul></section><script>
let place = (item, over, upper) => over[upper ? 'before' : 'after'](item)
a.innerHTML = ['Room', 'Lunch', 'Badges'].map(name => '<li style="padding:8px;user-select:none"><span style="cursor:grab">⠿</span> <span>' + name + '</span>').join('')
onpointerdown = ({target}) => onpointerup = e => {
  const over = e.target.closest('li'), box = over?.getBoundingClientRect()
  if (target.textContent == '⠿') over ? place(target.parentNode, over, e.clientY < box.top + box.height / 2) : e.target.closest('ul')?.append(target.parentNode)
}</script>`

func TestDragAndDrop(t *testing.T) {
	t.Parallel()
	const wrongSide = `<script>[[||place = (item, over, upper) => over[upper ? 'after' : 'before'](item)]]</script>`
	runPairs(t, map[string]pair{
		"above, going up":   {`Drag "Badges" above "Room"`, sortable + wrongSide, "is not there"},
		"above, going down": {`Drag "Room" above "Badges"`, sortable + wrongSide, "is not there"},
		"below":             {`Drag "Room" below "Badges"`, sortable + wrongSide, "is not there"},
		"to another list":   {`Drag "Lunch" onto "Done"`, sortable + `<script>[[||b.append = () => {}]]</script>`, "is not there"},
	})
}

func TestWhatFloatsInAPortal(t *testing.T) {
	t.Parallel()
	runPairs(t, map[string]pair{
		"a tooltip whose role is on an unseen copy": {`Hover over Help / Expect the tooltip to have text "Once a day"`,
			`<button onmouseenter="p.hidden = false">Help</button><div id=p hidden style="position:fixed;top:40px">[[Once||Twice]] a day<span role=tooltip style="position:absolute;clip:rect(0,0,0,0)">Once a day</span></div>`, "Twice"},
	})
}
