package runner_test

import (
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/runner"
)

func TestAnUnfinishedDocument(t *testing.T) {
	t.Parallel()
	const slow = `<script src="/none?ms=5000"></script>`
	runSituations(t, map[string]situation{
		"lacks no text":    {page: slow + `<p>Overdue</p>`, steps: `I should not see "Overdue"`, fails: "still shows"},
		"lacks no element": {page: slow + `<button>Pay</button>`, steps: `The Pay button should not be visible`, fails: "still visible"},
		"lacks nothing that a deferred script draws": {
			page:  `<script defer src="/none?ms=5000"></script><script>addEventListener('DOMContentLoaded',()=>say('Overdue'))</script>`,
			steps: `I should not see "Overdue"`, fails: "still shows",
		},
		"may yet bring the element":                              {page: slow + `<button onclick="did('paid')">Pay</button>`, steps: `Click Pay`, did: "paid"},
		"can be used as far as it came":                          {page: `<button onclick="did('paid')">Pay</button><script src="/none?ms=60000"></script>`, steps: `Click Pay / I should see "Pay"`, did: "paid"},
		"is judged in the end without a script that never comes": {page: `Paid<script defer src="/none?ms=60000"></script>`, steps: `I should not see "Overdue" / I should not see "Paid"`, fails: "still shows"},
		"fails an absence if it stays blank":                     {page: `<script src="/none?ms=60000"></script>`, steps: `I should not see "Overdue"`, fails: "has not finished loading"},
	})
}

func TestWhatANameStandsFor(t *testing.T) {
	t.Parallel()
	const results = `<div><h2>Results (1 of 1)</h2> <dl><dt><a href=/1>Blue mug</a></dl><h2>Recent</h2><p>Red cup</p></div>`
	const bar = `<div><div style="display:flex"><h2>Orders</h2><button>Export</button></div><p>Blue mug</p></div><p>Red cup</p>`
	const table = `<table><tr><th><a href=#s>Summary</a><th>Owner<tr><td>Blue mug<td>Ana</table>`
	runSituations(t, map[string]situation{
		"a section":              {page: results, steps: `The results should contain "Blue mug" / The results should not contain "Red cup" / The results should not contain "Blue mug"`, fails: "Blue mug"},
		"the heading itself":     {page: results, steps: `The Results heading should not contain "Blue mug"`},
		"a section with a bar":   {page: bar, steps: `The orders should not contain "Red cup" / The orders should not contain "Blue mug"`, fails: "Blue mug"},
		"a heading with a value": {page: `<h2>Status: Pending</h2><p>Paid orders ship at once</p>`, steps: `The status should not contain "Paid" / The status should contain "Paid"`, fails: "Pending"},
		"a column":               {page: table, steps: `The Summary column should not contain "Ana" / The Summary column should not contain "Blue mug"`, fails: "Blue mug"},
		"a link":                 {page: `<a href=/cart>Cart</a><p>Blue mug</p>`, steps: `The Cart link should not contain "Blue mug" / The cart should not contain "Blue mug"`, fails: "no contents"},
		"a link and its heading": {page: `<a href=/cart>Cart</a><h1>Cart</h1><p>Blue mug</p>`, steps: `The cart should contain "Blue mug"`},
		"a page to go to":        {page: `<button>Search</button><a href=/other>Search</a>`, other: `Found`, steps: `Go to the Search page / I should see "Found"`},
		"a folded section beside an open one": {
			page:  `<form><div><h3><a href="#a" onclick="did('opened')">Modify order</a></h3></div><div><h3>Comment</h3><textarea rows=20></textarea></div></form>`,
			steps: `Open the Modify order section`, did: "opened",
		},
		"a quoted caption": {
			page:  `<table><tr><th>Reported by:<td>ana<th>Owner:<td>bo</table>`,
			steps: `"Reported by" should be "ana" / "Reported by" should not be "ana"`, fails: "ana",
		},
		"a folded section": {
			page:  `<div><h3><a href="#a" onclick="did('opened')">Modify order</a></h3><div hidden>Fields</div></div>`,
			steps: `Open the Modify order section`, did: "opened",
		},
	})
}

func TestWhatStandsInPlaceOfAText(t *testing.T) {
	a := newApp(t, `<p id=t>Opened 2 seconds ago</p><p id=x></p><button onclick="t.textContent='Opened 9 seconds ago';x.innerHTML='<a href=#>close</a>'">Save</button>`)
	if found := last(a.run(t, steps(t, `Click Save / I should see "Thank you"`), runner.Options{})).Actual; found != "" {
		t.Errorf("%q was taken for the page's answer", found)
	}
}

func TestAnEchoOfAFieldStandsInPlaceOfNoText(t *testing.T) {
	a := newApp(t, `<input aria-label=Note oninput="o.textContent=this.value"><input aria-label=Age oninput="o.textContent='Digits only'"><p id=o></p>`)
	for field, want := range map[string]string{"Note": "", "Age": "Digits only"} {
		if found := last(a.run(t, steps(t, `Type "milk" into `+field+` / I should see "Thank you"`), runner.Options{})).Actual; found != want {
			t.Errorf("after typing into %s, %q was taken for the page's answer", field, found)
		}
	}
}

func TestAStateThatIsOnlyAWord(t *testing.T) {
	record := newApp(t, `<dl><dt>Status<dd>closed</dl>`).run(t, steps(t, `The status should be "closed" / The status should be closed`), runner.Options{})
	if len(record.Steps) != 2 || record.Failure == nil || !strings.Contains(record.Failure.Suggestion, `in quotes: "closed"`) {
		t.Errorf("the run gave %s", asJSON(record))
	}
}
