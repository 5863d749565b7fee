package runner_test

import "testing"

// grid draws only the rows and the columns in view, and keeps its first column in rows of their own.
const grid = `<div role=grid aria-label=Sales style="width:500px;position:relative"><div id=head role=row style="height:30px;overflow:hidden;position:relative"></div>
<div id=v style="height:180px;overflow:auto;position:relative" onscroll="draw()"><div id=pinned style="position:sticky;left:0;width:100px;height:0;z-index:1"></div><div id=body style="position:relative;width:1300px;height:3000px"></div></div></div><script>
const rows = Array.from({length: 100}, (_, r) => Array.from({length: 13}, (_, c) => c ? String(r * 100 + c) : 'Shop ' + r)), ticked = new Set()
const cell = (role, c, text, left) => '<div role=' + role + ' data-c=' + c + ' style="position:absolute;width:100px;height:30px;background:white;left:' + left + 'px">' + text + '</div>'
const made = {}
function draw() {
  const from = Math.floor(v.scrollTop / 30), first = Math.max(1, Math.floor(v.scrollLeft / 100)), columns = [0, 1, 2, 3, 4, 5].map(c => first + c).filter(c => c < 13)
  head.innerHTML = columns.map(c => cell('columnheader', c, 'Month ' + c, c * 100 - v.scrollLeft)).join('') + cell('columnheader', 0, 'Shop', 0)
  for (const [holder, width] of [[pinned, 100], [body, 1300]]) holder.replaceChildren(...rows.slice(from, from + 7).map((row, i) => {
    const r = from + i, line = made[width + ' ' + r] ??= Object.assign(document.createElement('div'), {role: 'row', ariaRowIndex: r + 2, style: 'position:absolute;height:30px;width:' + width + 'px;top:' + r * 30 + 'px'})
    line.innerHTML = holder == body ? columns.map(c => cell('gridcell', c, row[c], c * 100)).join('') : cell('gridcell', 0, row[0], 0)
    line.onclick = e => did(row[0] + ':' + e.target.dataset.c)
    return line
  }))
}</script>`

const table = `<table id=t><thead><tr><th></th><th onclick="sort(this, 1)">Item<th onclick="sort(this, 2)">Price</thead><tbody id=b>
<tr><td><input type=checkbox onclick="return ticks"><td>Mug<td>$100<tr><td><input type=checkbox><td>Lamp<td>$9<tr><td><input type=checkbox><td>Desk<td>$25</table><script>
let ticks = true, sorts = true, saves = true, key = text => +text.slice(1)
function sort(th, c) {
  const way = th.ariaSort == 'ascending' ? -1 : 1
  th.ariaSort = way > 0 ? 'ascending' : 'descending'
  if (sorts) b.append(...[...b.rows].sort((x, y) => key(x.cells[c].textContent) > key(y.cells[c].textContent) ? way : -way))
}
b.ondblclick = ({target}) => {
  const old = target.textContent
  target.innerHTML = '<input size=4>'
  target.firstChild.focus()
  target.onkeydown = e => { if (e.key == 'Enter') target.textContent = saves ? '$' + e.target.value : old }
}</script>`

func TestGrids(t *testing.T) {
	t.Parallel()
	with := func(page, script string) string { return page + "<script>" + script + "</script>" }
	runPairs(t, map[string]pair{
		"a cell that is not drawn":        {`Expect the "Month 11" cell in the row containing "Shop 60" to have text "6011"`, with(grid, `[[||rows[60][11] = 'none';]] draw()`), "none"},
		"an absence from undrawn columns": {`Expect the row containing "Shop 2" not to contain "overdue"`, with(grid, `rows[ [[3||2]] ][12] = 'overdue'; draw()`), "overdue"},
		"the last row":                    {`Expect the last row to contain "Shop 99"`, with(grid, `[[||rows[99][0] = 'Shop 0';]] draw()`), "Shop 0"},
		"a sort":                          {`Sort the table by Price / Expect the first row to contain "Lamp"`, with(table, `sorts = [[true||false]]`), "not in order"},
		"a sort by letters, not numbers":  {`Sort the table by Price descending`, with(table, `[[||key = text => text]]`), "not in order"},
		"selecting a row":                 {`Select the row containing "Mug"`, with(table, `ticks = [[true||false]]`), "did not change"},
		"editing in place":                {`Set the Price cell in the row containing "Lamp" to 12`, with(table, `saves = [[true||false]]`), `shows "$9"`},
	})
	runSituations(t, map[string]situation{
		"a click on a cell that is not drawn": {page: with(grid, "draw()"), steps: `Click the "Month 9" cell in the row containing "Shop 42"`, did: "Shop 42:9"},
		"a row that is nowhere":               {page: with(grid, "draw()"), steps: `Click the row containing "Shop 420"`, fails: "could not find"},
	})
}
