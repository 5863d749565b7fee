package match_test

import (
	"testing"

	"github.com/plainstep/plainstep/internal/browser/browsertest"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/step"
)

const placesPage = style + `<header><nav><a rel="top-reports" href="/news">Reports</a></nav></header><aside><nav><a rel="side-reports" href="/reports">Reports</a></nav></aside>
<main><form><label for="e">Your email</label><input rel="email" id="e"><label for="p">Password*</label><input rel="password" id="p" type="password">
<div>Nickname</div><input rel="nickname"><div>Motto</div><input rel="motto">
<p><input rel="agree" type="checkbox"> <span>I agree, for now, to the terms</span><p><input type="checkbox"> <span>Send me news</span></form>
<table><tr><th>Name<th>Stats<th>Edit
<tr><td>Ana <button rel="arrow-ana">▸</button><td><a href="/s/a"><i class="fa fa-chart-bar"></i></a><td><a href="/e/a"><i class="fa fa-pen"></i></a>
<tr><td>Bo <button>▸</button><td><a rel="stats-bo" href="/s/b"><i class="fa fa-chart-bar"></i></a><td><a href="/e/b"><i class="fa fa-pen"></i></a></table>
<div><p>Question 1</p><input type="checkbox"><input type="checkbox"><input type="checkbox"></div>
<div><p>Question 2</p><input type="checkbox"><input type="checkbox"><input rel="q2-3" type="checkbox"></div>
<div class="card" style="position:relative;height:120px"><h3>Tide Tables</h3><p rel="tide-price">$12.00</p><p>In stock</p>
<button style="position:absolute;top:0;right:0">⋯</button><button rel="low-dots" style="position:absolute;bottom:0;right:0">⋯</button></div>
<div class="tile"><h3>Star Atlas</h3><p>$30.00</p><p>In stock</p></div></main>`

func TestPlaces(t *testing.T) {
	page := browsertest.Snapshot(t, chromium, placesPage)
	expect(t, page, match.Fill, map[string]string{
		`the text field under Your email`: "email", `the field below Your email`: "email", `the field below the Your email field`: "password",
		`the field below the Password* text`: "password", `the field under Nickname`: "nickname",
		`the field with Email`: "email", `the field with Phone`: none, `the field containing Email`: none, `the field under Phone`: none,
	})
	expect(t, page, match.Click, map[string]string{
		`the checkbox to the left of I agree, for now, to the terms`: "agree", `Reports from the left-hand navigation`: "side-reports", `Reports from the top navigation`: "top-reports",
		`the arrow next to Ana`: "arrow-ana", `the arrow next to Cy`: none, `the ellipsis at the bottom right of the card`: "low-dots",
		`the icon in the Stats column of the second row`: "stats-bo", `the icon in the Stats column of the third row`: none,
		`the third checkbox for Question 2`: "q2-3", `the fourth checkbox for Question 2`: none,
	})
	expect(t, page, match.Read, map[string]string{`the price of "Tide Tables"`: "tide-price", `the price of "Moon Charts"`: none})
}

func TestButtonsThatSendTheSameAreOne(t *testing.T) {
	expect(t, browsertest.Snapshot(t, chromium, `<form><input rel="save" type="submit" value="Save"><input name="a"><input type="submit" value="Save">
<button type="submit" name="to" value="1">Move</button><button type="submit" name="to" value="2">Move</button>
<button type="submit">Send</button><button type="submit" formaction="/other">Send</button><button>Check</button><button>Check</button>
<table><tr><td>Ana<td><button type="submit">Drop</button><tr><td>Bo<td><button type="submit">Drop</button></table><button type="submit">Join</button></form>
<form><button type="submit">Join</button></form>`), match.Click, map[string]string{`Save`: "save", `Move`: tie, `Send`: tie, `Check`: tie, `Drop`: tie, `Join`: tie})
}

func TestRecordsAndTheirParts(t *testing.T) {
	const picture = `width="40" height="40" src="data:,"`
	page := browsertest.Snapshot(t, chromium, style+`<table><tr><th>Order number<th>Active<th>Items<th>Owner
<tr rel="17"><td>17<td><svg rel="tick"><path d="M1 1h9"/></svg><td>18<td>Ana <button rel="bin"><i class="x-trash"></i></button>
<tr><td>18<td><td>2<td>Bo <button><i class="x-trash"></i></button></table>
<div class="line"><p><a href="/mug"><img alt="Mug" `+picture+`></a></p><p><b>Mug</b></p><input rel="mugs" name="quantity"></div>
<div class="line"><p><a href="/jug"><img alt="Jug" `+picture+`></a></p><p><b>Jug</b></p>Sold out</div>
<div style="display:flex"><div class="board" style="width:300px"><header class="title">Doing (2 of 5)</header><p>Paint</p><footer><button rel="add">Add</button></footer></div>
<div class="board" style="width:300px"><header class="title">Done (no more doing)</header><p>Sand</p><footer><button>Add</button></footer></div></div>
<ol class="breadcrumb"><li><a href="/">Home</a><li rel="here">Tools</ol><div class="card"><h3 rel="title">Hammer</h3><h4>Uses</h4><p>Nails</div>
<label>Show prices <input id="prices-toggle" type="checkbox"></label>`)
	expect(t, page, match.Read, map[string]string{
		`the row for order 17`: "17", `the row for invoice 17`: none, `the row for order 2`: none, `the bin in Ana's row`: "bin", `the bin in Cy's row`: none,
		`the icon in the Active column of the first row`: "tick", `the icon in the Active column of the second row`: none,
		`Add in the Doing column`: "add", `Add in the Waiting column`: none, `the last breadcrumb item`: "here", `the card title`: "title", `the dialog title`: none,
		`Hide prices`: none,
	})
	expect(t, page, match.Fill, map[string]string{`the quantity of Mug`: "mugs", `the quantity of Jug`: none})
}

func TestWhatIsNearIsNotTaken(t *testing.T) {
	page := browsertest.Snapshot(t, chromium, style+`<h1 rel="top">Files</h1><h2>Recent</h2><p><span>Tools</span> <button>Cut</button><button rel="copy">Copy</button><button>Paste</button></p>
<ul class="results"><li><a href="/a">Anchors</a><p>About anchors<li><a rel="buoys" href="/b">Buoys</a><p>About buoys<li rel="gone">Charts <a href="/c">Remove</a></ul>
<label>Priority <select><option>Low</select></label><label>Description <input></label><button aria-label="Mention an issue"><i class="x-cross-reference"></i></button>
<table><thead><tr><th tabindex="0" style="cursor:pointer">Driver<th>Trips<tbody><tr><td>Ana<td>3<tr><td>Bo<td>4<tfoot><tr><td>Total<td rel="sum">7</table>`)
	expect(t, page, match.Click, map[string]string{
		`the button to the right of Cut`: "copy", `the button between Cut and Paste`: "copy", `the button between Copy and Paste`: none,
		`the second result`: "buoys", `the third result`: "gone", `Close issue`: none, `the Drivers tab`: none,
	})
	expect(t, page, match.Set, map[string]string{`Severity`: none, `Summary`: none})
	expect(t, page, match.Read, map[string]string{`the page heading`: "top", `the Trips column of the Total row`: "sum"})
}

func TestCaptionsAndCountsThatTheMarkupHides(t *testing.T) {
	page := browsertest.Snapshot(t, chromium, `<style>.f{position:relative}.f input{width:300px;height:40px}.f label{position:absolute;left:8px;top:4px}</style><h2>Profile</h2>
<div class="f"><input rel="name"><label>Display name</label></div><div class="f"><input rel="town"><label>Town</label></div>
<table><tr><th>Due date<th>Status<th>Sum<tr><td rel="due">1 June<td>Due<td>4</table><button aria-label="Close history">✕</button>
<div class="menu" style="position:absolute;right:0;top:0;width:200px"><div class="menu-item" style="cursor:pointer">Edit member</div>
<div rel="copy" class="menu-item">Duplicate member</div><div class="menu-item">Move to a team</div></div>`)
	expect(t, page, match.Fill, map[string]string{`Display name`: "name", `Town`: "town"})
	expect(t, page, match.Click, map[string]string{`the second item in the menu`: "copy", `Duplicate`: "copy", `Clear history`: none})
	if found := match.Find(page, match.Query{Target: step.Describe("the Due date in the first row", nil), Purpose: match.Read, Want: match.Value}); verdict(found) != "due" {
		t.Errorf("the cell of a column is %s", verdict(found))
	}
}

func TestARegionOfPlainText(t *testing.T) {
	page := browsertest.Snapshot(t, chromium, `<header rel="top">Shop</header><div rel="trail" class="breadcrumb">Home / Tools</div><main rel="main">Hello</main><footer rel="foot">Made by us</footer>`)
	expect(t, page, match.Read, map[string]string{`the header`: "top", `the breadcrumb`: "trail", `the main area`: "main", `the footer`: "foot", `the sidebar`: none})
	page = browsertest.Snapshot(t, chromium, `<h1>Shop</h1><p>Hello</p><footer style="height:40px"></footer>`)
	expect(t, page, match.Read, map[string]string{`the header`: none, `the main area`: none})
}
