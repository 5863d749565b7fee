package match_test

import (
	"testing"

	"github.com/plainstep/plainstep/internal/browser/browsertest"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/step"
)

func TestValuesByTheirForm(t *testing.T) {
	page := browsertest.Snapshot(t, chromium, style+`<style>.line{display:flex}.line>*{width:200px}</style><input placeholder="Search">
<h1 rel="title">Harbour dues</h1><div><div><h3 rel="boats">1,204</h3><p>Boats</p></div></div><div><p>Errors</p><p>None so far</p></div>
<div class="card"><h3>Basic</h3><p>$9</p></div><div class="card"><h3>Fleet</h3><p rel="fleet">$49</p></div>
<table><tr><th>Pier<th>Berths<th>Day rate<th>Actions<tr><td>North<td rel="berths">12<td><button rel="rate">£20</button><td><button>Close pier</button>
<tr><td rel="south">South<td>full<td><button>£25</button><td><button>Close pier</button></table>
<section><div class="line"><b>Crew</b><b>Trips</b><b>Days</b></div><div><div class="line"><a href="/a">Ana</a><span>3</span><span rel="days">14</span></div>
<div class="line"><a href="/b">Bo</a><span>5</span><span>2</span></div></div></section>`)
	for description, want := range map[string]string{
		`the number above Boats`: "boats", `the Boats figure`: "boats", `the number of Boats`: "boats", `the Errors count`: none, `the date above Boats`: none,
		`the price of the Fleet plan`: "fleet", `the price of the Solo plan`: none, `the Berths count of North`: "berths", `the Berths count of South`: none,
		`the Days for Ana`: "days", `the Nights for Ana`: none, `the last pier`: "south", `the main heading`: "title", `the invoice title`: none,
	} {
		if got := verdict(match.Find(page, match.Query{Target: step.Describe(description, nil), Purpose: match.Read, Want: match.Value})); got != want {
			t.Errorf("%s: got %s, want %s", description, got, want)
		}
	}
	expect(t, page, match.Click, map[string]string{`the Day rate price for North`: "rate", `the Night rate price for North`: none, `Actions for North`: none})
}

func TestControlsByTheirCompany(t *testing.T) {
	page := browsertest.Snapshot(t, chromium, style+`<style>.lane{display:inline-block;width:200px;height:200px;vertical-align:top}.lane button{float:right}</style>
<ul><li><input rel="tick" type="checkbox"><span rel="stamps">Buy stamps</span><li><input type="checkbox"><span>Post letter</span></ul>
<p><a rel="alps" class="topic-link" href="/t/1">Over the Alps in June</a> <a href="/n/2">The Andes by bus</a></p>
<div><button>1</button><button rel="two">2</button><button>3</button></div>
<div><p>Size</p><div><button class="pick">S</button><button rel="m" class="pick">M</button></div></div>
<div><div class="lane"><b>Planned</b><button>+</button><p>Paint</p></div><div class="lane"><b>Doing</b><button rel="plus">+</button><p>Sand</p></div></div>
<button aria-label="Toggle filters">Show filters</button>
<div><p>Weight</p><div><input rel="least"> <input rel="most"></div></div>
<form><label for="code">Code</label><input rel="first" id="code"></form><form><h2>Join</h2><label for="code">Code</label><input rel="second" id="code"></form>
<label>Who <input></label><label>When <input rel="when" type="date"></label>`)
	expect(t, page, match.Click, map[string]string{
		`Buy stamps`: "stamps", `the tick beside Buy stamps`: "tick", `the Alps topic`: "alps", `the Andes topic`: none,
		`page 2`: "two", `page 4`: none, `day 2`: none, `size M`: "m", `colour M`: none, `the plus next to Doing`: "plus", `Hide filters`: none,
	})
	expect(t, page, match.Fill, map[string]string{
		`the minimum weight`: "least", `the maximum weight`: "most", `the maximum height`: none, `Code`: tie, `Code under Join`: "second", `the date field`: "when",
	})
}

func TestWhatMayMeanTwoThingsIsRefused(t *testing.T) {
	page := browsertest.Snapshot(t, chromium, `<ul><li class="user"><a href="/me">Me</a><li><a href="/out">Leave</a></ul>
<p><label for="a">Depth</label> <input id="a"> <label for="b">Width</label> <input rel="width" id="b">
<p><span>From</span> <input placeholder="Name"> <input rel="email" placeholder="Email">
<table><tr class="user-line"><td><input type="checkbox"><td>Ana<tr class="user-line"><td><input rel="bo" type="checkbox"><td>Bo</table>
<h3>Page loaders</h3><div class="alert">Moored <button rel="shut">×</button></div>`)
	expect(t, page, match.Fill, map[string]string{`the field to the right of Depth`: tie, `the field to the right of Width`: "width", `the field to the right of Name`: "email"})
	expect(t, page, match.Click, map[string]string{`the checkbox of the second user`: "bo", `the checkbox of the third user`: none, `the x on the blue banner`: "shut"})
}
