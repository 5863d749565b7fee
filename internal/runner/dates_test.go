package runner_test

import "testing"

// calendar opens under a field that takes no typing. Its grid is filled up with the days of the months around it.
const calendar = `<label>Arrival <input id=f readonly></label> <button onclick="did(f.value)">Book</button><div id=pop hidden style="position:absolute;background:white"></div><script>
function calendar({shift = 0, years, range, closed, from = [2031, 2], form = 'sv'}) {
  let [year, month] = from, picked = []
  const draw = () => {
    const first = new Date(year, month, 1), lead = first.getDay()
    const day = i => { const d = new Date(year, month, 1 - lead + i); return (i % 7 ? '' : '<tr>') + '<td><button value=' + +d + (d.getDate() == closed ? ' disabled>' : '>') + d.getDate() + '</button>' }
    const arrow = (by, sign) => '<button name=' + by + '>' + sign + '</button>'
    pop.innerHTML = '<div>' + (years ? arrow(-12, '«') : '') + arrow(-1, '‹') + ' <b>' + first.toLocaleString('en', {month: 'long', year: 'numeric'}) + '</b> ' + arrow(1, '›') + (years ? arrow(12, '»') : '') +
      '</div><table>' + Array.from({length: 42}, (_, i) => day(i)).join('') + '</table>'
  }
  f.onclick = () => { draw(); pop.hidden = false }
  pop.onclick = ({target}) => {
    if (target.name) { month += +target.name; return draw() }
    if (!target.value) return
    picked.push(new Date(+target.value + shift * 864e5).toLocaleDateString(form))
    f.value = picked.join(' – ')
    pop.hidden = !range || picked.length == 2
  }
}</script>`

// sections takes digits as a field of spin buttons does, the day first.
const sections = `<span id=l>Departure</span><div id=g role=group aria-labelledby=l style="border:1px solid;width:260px"></div><script>
function sections(names, fix = (name, text) => text) {
  g.innerHTML = names.map(n => '<span role=spinbutton tabindex=0 aria-label=' + n + '>––</span>').join(names[0] == 'hour' ? ':' : '/')
  for (const s of g.children) {
    let typed = ''
    s.onfocus = () => typed = ''
    s.onkeydown = ({key}) => s.textContent = fix(s.ariaLabel, s.ariaLabel == 'AM/PM' ? key.toUpperCase() + 'M' : typed += key)
  }
}</script>`

func TestDatesAndTimes(t *testing.T) {
	t.Parallel()
	opened := func(options string) string { return calendar + `<script>calendar({` + options + `})</script>` }
	runPairs(t, map[string]pair{
		"a day of another year":    {`Pick date "2032-05-02" in Arrival / Expect Arrival to have value "2032-05-02"`, opened(`shift: [[0||-1]]`), "2032-05-01"},
		"a year long ago":          {`Pick date "1985-11-30" in Arrival`, opened(`years: true, shift: [[0||1]]`), "1985-12-01"},
		"the page's own form":      {`Pick date "2031-03-09" in Arrival`, opened(`form: 'de', shift: [[0||31]]`), "9.4.2031"},
		"a day that is closed":     {`Pick date "2031-03-09" in Arrival`, opened(`closed: [[8||9]]`), "disabled"},
		"a range":                  {`Pick dates "2031-03-30" to "2031-04-02" in Arrival`, opened(`range: true, shift: [[0||1]]`), "2031-03-31"},
		"sections in any order":    {`Pick date "2031-03-09" in Departure / Expect Departure to have value "09/03/2031"`, sections + `<script>sections(['day', 'month', 'year'], (n, t) => [[false||n == 'day']] ? '01' : t)</script>`, "01/03/2031"},
		"a time of twelve hours":   {`Set Departure to "14:30"`, sections + `<script>sections(['hour', 'minute', 'AM/PM'], (n, t) => [[false||n == 'AM/PM']] ? 'AM' : t)</script>`, "AM"},
		"a hint of the form":       {`Pick date "2031-03-09" in Due / Expect Due to have value "09.03.2031"`, `<label>Due <input placeholder=DD.MM.YYYY onblur="[[||value = '']]"></label>`, `value ""`},
		"a field for each unit":    {`Pick date "2031-03-09" in Birthday`, `<fieldset><legend>Birthday</legend><label>Day <input size=2></label> <label>Month <select><option>May<option>[[March||April]]</select></label> <label>Year <input size=4></label></fieldset>`, "no option"},
		"a field with no calendar": {`Pick date "2031-03-09" in Due`, `<label>Due <input [[||readonly]]></label>`, "opens no calendar"},
	})
	runSituations(t, map[string]situation{
		"a day that also fills up the grid": {page: opened(""), steps: `Click Arrival / Click "2" / Click Book`, did: "2031-03-02"},
	})
}
