package runner_test

import "testing"

// dropdown draws a field with chips or one choice beside its input, and a list that floats under it. Nothing in it has a class.
const dropdown = `<h1>Trip</h1><script>
function dropdown(label, all, {held = [], many, late, rows, create, take = true, drop, stay}) {
  const field = document.body.appendChild(document.createElement('div'))
  field.innerHTML = '<div>' + label + '</div><div style="display:flex;gap:4px;width:420px;padding:6px;border:1px solid"><span style="display:contents"></span>' +
    '<input role=combobox aria-expanded=false style="border:0;flex:1;outline:0"><b aria-label=Clear style="cursor:pointer" hidden>×</b></div>'
  const [box, shown, input, cross] = [field.lastChild, ...field.lastChild.children]
  const list = document.body.appendChild(Object.assign(document.createElement('div'), {hidden: true, style: 'position:absolute;width:420px;max-height:120px;overflow:auto;background:white'}))
  let offered = late ? [] : all
  const draw = () => {
    shown.innerHTML = held.map(h => many ? '<span style="background:#ddd">' + h + ' <i style="cursor:pointer">×</i></span>' : '<span>' + h + '</span>').join('')
    const from = rows ? Math.floor(list.scrollTop / 24) : 0
    list.innerHTML = '<div style="position:relative;height:' + offered.length * 24 + 'px">' + offered.slice(from, rows ? from + rows : undefined).map((o, i) =>
      '<div style="cursor:pointer;position:absolute;width:100%;top:' + (from + i) * 24 + 'px">' + o + '</div>').join('') + '</div>'
  }
  const show = open => { list.hidden = !open; input.ariaExpanded = open; list.style.top = box.offsetTop + box.offsetHeight + 'px' }
  const hold = now => { if (take) held = now; draw() }
  list.onscroll = draw
  input.readOnly = !!rows
  input.onclick = () => show(true)
  input.oninput = async () => {
    if (late) await wait(200, 'GET')
    offered = all.filter(o => o.startsWith(input.value))
    if (create && !offered.length) offered = ['Create "' + input.value + '"']
    show(true); draw()
  }
  input.onkeydown = e => { if (e.key == 'Backspace' && !input.value && many) hold(held.slice(0, -1)) }
  list.onclick = ({target}) => {
    const name = target.textContent.replace(/^Create "|"$/g, '')
    input.value = ''; offered = late ? [] : all
    hold(!many || drop ? [name] : held.includes(name) ? held.filter(h => h != name) : [...held, name])
    show(!!stay)
  }
  shown.onclick = ({target}) => target.tagName == 'I' && hold(drop ? [] : held.filter(h => h + ' ×' != target.parentNode.textContent))
  box.onmouseenter = () => cross.hidden = false
  cross.onclick = () => hold([])
  addEventListener('click', e => e.composedPath().some(n => n == list || n == box) || show(false))
  draw()
}
const cities = ['Porto Alegre', 'Porto', 'Prague', 'Oslo']
</script>`

const cascade = `<div id=c role=combobox aria-label=Region tabindex=0 style="border:1px solid;width:200px;height:24px" onclick="p.hidden = false"></div>
<div id=p hidden style="position:absolute"><ul style="float:left"><li role=menuitem onclick="open2('Spain')">Spain<li role=menuitem onclick="open2('Portugal')">Portugal</ul><ul id=q style="float:left"></ul></div>
<script>function open2(country) { q.innerHTML = '<li role=menuitem>' + {Spain: 'Madrid', Portugal: '[[Porto||Faro]]'}[country]; q.onclick = e => { c.textContent = country + ' / ' + e.target.textContent; p.hidden = true } }</script>`

func TestDropdownsAndChips(t *testing.T) {
	t.Parallel()
	field := func(options string) string {
		return dropdown + `<body><script>dropdown('City', cities, {` + options + `})</script>`
	}
	runPairs(t, map[string]pair{
		"a choice beside the input":   {`Select "Porto" from City`, field(`held: ['Oslo'], take: [[true||false]]`), `is set to "Oslo"`},
		"that choice, read":           {`Expect City to have "Porto" selected`, field(`held: ['[[Porto||Porto Alegre]]']`), "Porto Alegre"},
		"that choice, as a value":     {`Expect City not to be empty`, field(`held: [ [['Porto'||]] ]`), "holds"},
		"options that load late":      {`Select "Porto" from City`, field(`late: true, take: [[true||false]]`), "was picked"},
		"an option that is created":   {`Select "Lyon" from City`, field(`many: true, create: [[true||false]]`), `no option "Lyon"`},
		"earlier choices":             {`Select "Porto" from City`, field(`many: true, held: ['Oslo'], drop: [[false||true]]`), `has lost "Oslo"`},
		"a choice that is there":      {`Select "Oslo" and "Prague" from City / Expect City to have "Oslo" selected`, field(`many: true, stay: true, held: ['Oslo'], take: [[true||false]]`), "was picked"},
		"removing one":                {`Remove "Oslo" from City`, field(`many: true, held: ['Oslo', 'Prague'], take: [[true||false]]`), `still holds "Oslo"`},
		"removing no other":           {`Remove "Oslo" from City`, field(`many: true, held: ['Oslo', 'Prague'], drop: [[false||true]]`), `has lost "Prague"`},
		"removing what is not there":  {`Remove "Oslo" from City`, field(`many: true, held: ['[[Oslo||Porto]]']`), "does not hold"},
		"clearing":                    {`Clear City`, field(`many: true, held: ['Oslo', 'Prague'], take: [[true||false]]`), "not cleared"},
		"typing beside chips":         {`Type "Pra" into City / Expect City to have "Oslo" selected`, field(`many: true, held: ['[[Oslo||Porto]]']`), "Porto"},
		"chips that are only counted": {`Expect City not to have "Porto" selected`, field(`many: true, held: ['Oslo', '[[Prague||+2]]']`), "only counts"},
		"a cascade":                   {`Select "Portugal" > "Porto" from Region`, cascade, `no option "Porto"`},
		"an option that is not drawn": {`Select "Desk 170" from Desk`, dropdown + `<body><script>dropdown('Desk', Array.from({length: [[200||160]]}, (_, i) => 'Desk ' + i), {rows: 7})</script>`, "no option"},
		"a list that is no field":     {`Remove "Milk" from the Shopping list`, `<ul aria-label=Shopping><li><span>Milk</span> <button onclick="[[parentNode.remove()||]]">Remove</button><li><span>Tea</span> <button>Remove</button></ul>`, "still holds"},
	})
	runSituations(t, map[string]situation{
		"the list covers nothing afterwards": {page: field(`many: true, stay: true`) + `<button onclick="did('booked')">Book</button>`, steps: `Select "Porto" from City / Click Book`, did: "booked"},
		"the list stays for the next step":   {page: field(`many: true, stay: true`), steps: `Select "Porto" from City / Click "Prague" / Expect City to have "Prague" selected`},
		"a failure tells what was tried":     {page: field(`held: ['Oslo']`), steps: `Select "Lyon" from City`, fails: `searched for it`},
	})
}
