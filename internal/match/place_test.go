package match_test

import (
	"testing"

	"github.com/plainstep/plainstep/internal/browser/browsertest"
	"github.com/plainstep/plainstep/internal/match"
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
