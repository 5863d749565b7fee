package runner_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/runner"
)

const checkedPage = `<title>Stock list</title><h1>Stock</h1>
<p role=note aria-label=Total>Total: $1,250.50</p>
<table aria-label=Parts><tr><th>Part<th>Price<tr><td>Bolt<td>2<tr><td>Nut<td>11</table>
<ul aria-label=Tags><li>new<li>metal<li>small</ul>
<label>Name <input value="Ana" autofocus></label> <label>Notes <textarea></textarea></label>
<label>Unit <select><option>kg<option selected value=p>piece</select></label>
<label><input type=checkbox checked>In stock</label> <label><input type=checkbox>Fragile</label>
<button disabled>Order</button> <button aria-expanded=true data-kind=main>Filters</button>
<div role=tablist aria-label=Views><button role=tab aria-selected=true>List</button><button role=tab aria-selected=false>Grid</button></div>
<a href="/other?x=1">Help</a> <img alt=Logo width=20 height=20 src="data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==">
<img alt=Banner width=20 height=20 src=/missing.png><p hidden>Sold out</p>`

// Each pair is a check that holds on checkedPage, and its nearest relative that does not.
func checkPairs() [][2]string {
	return [][2]string{
		{`the page shows "Total: $1,250.50"`, `the page shows "Total: $1,250"`},
		{`the page does not show "Sold out"`, `the page does not show "Bolt"`},
		{`the Help link is visible`, `"Sold out" is visible`},
		{`"Sold out" is hidden`, `the Help link is hidden`},
		{`the heading has text "Stock"`, `the heading has text "Stoc"`},
		{`the Parts table contains "Nut 11"`, `the Parts table contains "Nut 1"`},
		{`the Parts table does not contain "Screw"`, `the Orders table does not contain "Screw"`},
		{`the heading matches /^St.ck$/`, `the heading matches /^Stocks/`},
		{`Name has value "Ana"`, `Name has value "ana"`},
		{`Notes is empty`, `Name is empty`},
		{`Name is focused`, `Notes is focused`},
		{`select "Unit" has option "piece" selected`, `select "Unit" has option "kg" selected`},
		{`In stock is checked`, `Fragile is checked`},
		{`Fragile is not checked`, `the heading is not checked`},
		{`the Order button is disabled`, `the Order button is enabled`},
		{`Filters is expanded`, `Filters is collapsed`},
		{`the List tab is selected`, `the Grid tab is selected`},
		{`tabs "Views" has active tab "List"`, `tabs "Views" has active tab "Grid"`},
		{`link "Help" points to "/other?x=1"`, `link "Help" points to "/other"`},
		{`button "Filters" attribute "data-kind" is "main"`, `button "Filters" attribute "data-kind" is "mai"`},
		{`image "Logo" is loaded`, `image "Banner" is loaded`},
		{`the Parts table has 2 rows`, `the Parts table has 3 rows`},
		{`table "Parts" has a row containing "Bolt"`, `table "Parts" has a row containing "Price"`},
		{`the Tags list has 3 items`, `the Tags list has 2 items`},
		{`there are 2 checkboxes`, `there are at least 3 checkboxes`},
		{`there are no dialogs`, `there are no tabs`},
		{`Total is greater than 1250`, `Total is less than 2`},
		{`"Bolt" comes before "Nut"`, `"Screw" comes before "Nut"`},
		{`the title is "Stock list"`, `the title is "Stock"`},
		{`the title contains "list"`, `the title contains "lis"`},
		{`the URL is "/app"`, `the URL is "/ap"`},
		{`the URL contains "/app"`, `the URL contains "/other"`},
	}
}

func TestEveryCheckCanPassAndFail(t *testing.T) {
	t.Parallel()
	a := newApp(t, checkedPage)
	options := runner.Options{BaseURL: a.url + "/app", Timeout: 50 * time.Millisecond}
	l := runner.New(options).Open(t.Context(), shared, steps(t, "Go to /app"), runner.Try{})
	defer l.Finish(t.Context())
	l.Interactive = true
	l.Do(t.Context(), steps(t, "Go to /app").Steps...)
	for _, pair := range checkPairs() {
		if !l.Do(t.Context(), steps(t, "Verify that "+pair[0]).Steps...) {
			t.Errorf("%s: %s", pair[0], l.Failure().Message)
			continue
		}
		told := l.Steps()[len(l.Steps())-1].Sentence
		if !l.Do(t.Context(), steps(t, told).Steps...) {
			t.Errorf("%s was told as %s, which fails: %s", pair[0], told, l.Failure().Message)
		}
		if l.Do(t.Context(), steps(t, "Verify that "+pair[1]).Steps...) {
			t.Errorf("%s passed", pair[1])
		}
	}
}

func TestTheRecordTellsTheStory(t *testing.T) {
	a := newApp(t, `<label>Filename <input data-testid=filename></label>
		<label>Format <select><option>STL<option>3MF</select></label>
		<fieldset><legend>Quality</legend><label><input type=radio name=q>Draft</label><label><input type=radio name=q>Fine</label></fieldset>
		<button onclick="console.error('no quality');fetch('/x?status=500',{method:'POST'});o.textContent='Error: missing fields'">Export</button>
		<output id=o aria-label="Export status"></output>`)
	record := a.run(t, steps(t, `Enter "ring" in the filename box / Select "3MF" from Format / Click Export (as: Confirm the export) / Expect the Export status to have text "Exported" / Click Export`), runner.Options{})

	want := []string{`Type "ring" into field "Filename"`, `Choose "3MF" in select "Format"`, `Confirm the export`, `Assert label "Export status" has text "Exported"`}
	if got := sentences(record); !slices.Equal(got, want) {
		t.Errorf("told as %q", got)
	}
	failed := last(record)
	if failed.Expected != "Exported" || failed.Actual != "Error: missing fields" || record.Steps[0].Selector != `[data-testid="filename"]` || record.Steps[2].Name != "Export" {
		t.Errorf("events: %s", asJSON(record.Steps))
	}
	if len(record.NotRun) != 1 || len(record.Attachments[failed.Screenshot]) == 0 || !strings.Contains(string(record.Attachments[failed.Snapshot]), "Quality") {
		t.Errorf("not run %q, evidence %q and %q", record.NotRun, failed.Screenshot, failed.Snapshot)
	}
	if len(record.Signals) != 2 || record.FirstAnomaly.Kind != result.ConsoleError || record.Signals[1].Status != 500 {
		t.Errorf("signals: %s", asJSON(record.Signals))
	}
	if effects := record.Steps[2].Effects; asJSON(effects.Requests) != `["POST /x"]` || !strings.Contains(asJSON(effects.Appeared), "missing fields") {
		t.Errorf("effects: %s", asJSON(effects))
	}
	if quality := record.Scene.Fields[2]; quality.Name != "Quality" || !quality.Empty || quality.Touched || len(quality.Options) != 2 {
		t.Errorf("scene: %s", asJSON(record.Scene))
	}
}

func TestARefusalHelps(t *testing.T) {
	a := newApp(t, `<ul><li>Home <button>Remove</button><li>Work <button>Remove</button></ul><button>Place order</button>`)
	options := runner.Options{Timeout: 100 * time.Millisecond}
	if missing := last(a.run(t, steps(t, `Click "Pay now"`), options)); !slices.Contains(missing.DOMCandidates, `role=button name="Place order"`) ||
		!strings.HasPrefix(missing.Error, `could not find an element matching "Pay now"`) {
		t.Errorf("%s", asJSON(missing))
	}
	offers := strings.Split(last(a.run(t, steps(t, `Click Remove`), options)).Error, "which you can call: ")[1:]
	if len(offers) != 2 {
		t.Fatalf("offered %q", offers)
	}
	for _, offer := range offers {
		wording, _, _ := strings.Cut(offer, "\n")
		mustPass(t, a.run(t, steps(t, "Click "+wording), runner.Options{}))
	}
}

func TestWhatAReaderShouldKnowIsNoted(t *testing.T) {
	a := newApp(t, `<button onclick="confirm('Really?')">Leave</button>`)
	record := a.run(t, steps(t, `Click Leave / I should not see "Godbye"`), runner.Options{})
	if mustPass(t, record); !hasNote(record, `"Really?", so it was dismissed`) || !hasNote(record, "never seen") {
		t.Errorf("%s", asJSON(record.Steps))
	}
}

func TestAFieldThatTheServerSendsBackEmptyWasStillFilledIn(t *testing.T) {
	form := `<form method=post action=/other><label>Password <input type=password required></label><label>Code <input></label><button>Enter</button></form>`
	a := newApp(t, form)
	a.show("/other", "Wrong password"+form)
	record := a.run(t, steps(t, `Type "guess-1234" into Password / Click the Enter button / I should see "Welcome"`), runner.Options{})
	if fields := record.Scene.Fields; len(fields) != 2 || !fields[0].Touched || fields[1].Touched {
		t.Errorf("scene: %s", asJSON(record.Scene))
	}
}
