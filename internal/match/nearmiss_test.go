package match_test

import (
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/browser/browsertest"
	"github.com/plainstep/plainstep/internal/match"
)

func TestASectionLendsNothingAndBorrowsNothing(t *testing.T) {
	filler := strings.Repeat("<span></span>", 25)
	s := browsertest.Snapshot(t, chromium, style+`<a href="/">Start</a><p>Ask about billing <a href="/ask">Ask</a></p>
<div><h2>Contact</h2><form><label>Email <input rel="email"></label>`+filler+`<h2>Location</h2><label>City <input rel="city"></label></form></div>
<div><div class="bar"><h3>Columns <button>Add column</button></h3></div><table><tr><td>id<td><button rel="drop-column">Drop</button></table>
<div class="strip" style="display:flex"><h3>Keys</h3><button>Add key</button></div><table><tr><td>main<td><button rel="drop-key">Drop</button></table>
<div class="strip" style="display:flex"><h3>Triggers</h3><button>Add trigger</button></div><p>None yet</p></div>
<div><div style="height:300px"><h4>Billing</h4><p>Nothing is due.</p></div><a href="/legal">Legal</a></div>`)
	expect(t, s, match.Fill, map[string]string{
		`Email in the Location section`: none, `City in the Location section`: "city",
		`Email in the Contact section`: "email", `City in the Contact section`: none,
	})
	expect(t, s, match.Click, map[string]string{
		`Drop in the Keys section`: "drop-key", `Drop in the Triggers section`: none, `Start in the Location section`: none,
		`Ask in the Billing section`: none, `Legal in the Billing section`: none, `Start for Location`: none,
	})
}

func TestARowLendsNothingToTheNext(t *testing.T) {
	s := browsertest.Snapshot(t, chromium, style+`<style>.line{display:flex}</style>
<dl><div class="line"><dt>Name<dd><ul><li><a rel="delete" href="/d">Delete</a></ul></div>
<div class="line"><dt>Birthday<dd><a rel="change" href="/c">Change<span style="position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0 0 0 0)"> birthday</span></a></div></dl>
<table><tr><td><a href="/w">mailer</a><td><a rel="output" href="/o">Tail the output</a><td><a href="#confirm">Retire</a>
<tr><td><a href="/x">indexer</a><td><td><a href="#confirm">Retire</a></table>`)
	expect(t, s, match.Click, map[string]string{
		`Delete for Birthday`: none, `Delete for Name`: "delete", `Change for Birthday`: "change",
		`output for mailer`: "output", `Retire`: tie,
	})
}

func TestANearNamesakeIsNotTaken(t *testing.T) {
	s := browsertest.Snapshot(t, chromium, style+`<title>Billing</title><header><a href="/h">History</a>
<button rel="me" aria-haspopup="true" style="float:right"><img class="avatar" width="20" height="20" src="data:,">Ana Reis</button></header>
<label>Email <input rel="email" placeholder="name@company.com"></label><button>Add</button><button class="KitTypography-root">Go</button>
<button rel="continue">Save and continue</button><a rel="privacy" href="/p">Privacy</a><a rel="terms" href="/t">Terms</a>
<div><h2>Business</h2><a href="/plans">Plans</a></div>
<ul><li class="action-button" style="display:inline"><a href="/1">Reload</a><li class="action-button" style="display:inline"><a rel="halt" href="/2">Halt</a></ul>`)
	expect(t, s, match.Fill, map[string]string{`Company`: none, `the name field`: none, `"name@company.com"`: "email"})
	expect(t, s, match.Click, map[string]string{
		`Add column`: none, `Privacy settings`: none, `Billing history`: none, `Business plan`: none, `Typography`: none,
		`Privacy policy`: "privacy", `Terms and conditions`: "terms", `Continue`: "continue", `the user menu`: "me", `the profile menu`: "me",
		`the button right of Reload`: "halt",
	})
}

func TestAWordIsNotTakenInAnotherSense(t *testing.T) {
	s := browsertest.Snapshot(t, chromium, style+`<label>Email <input></label><label>Project name <input></label><input placeholder="Type something">
<a href="/r">Releases</a><button>Last login</button><button>Archive all</button><button>Bulk export</button><button>Delete</button>
<button>+ Table</button><button>Choose all</button><p>Checkboxes</p><a rel="register" href="/n">First visit? Register</a>`)
	expect(t, s, match.Fill, map[string]string{`Message`: none, `Title`: none, `the category field`: none})
	expect(t, s, match.Click, map[string]string{`Publish`: none, `Log in`: none, `Archive`: none, `Export`: none, `Clear`: none, `Register`: "register",
		`Tables`: none, `Choose`: none, `the checkbox`: none})
	expect(t, browsertest.Snapshot(t, chromium, `<a href="/m">Messages</a>`), match.Click, map[string]string{`Email address`: none})
}

func TestACheckboxStandsForTheLooseTextBesideIt(t *testing.T) {
	s := browsertest.Snapshot(t, chromium, `<div><input type="checkbox"><span>Late</span><input rel="lost" type="checkbox"><span>Lost</span><input type="checkbox"><span>Found</span></div>`)
	expect(t, s, match.Click, map[string]string{`the Lost filter`: "lost", `the checkbox next to Lost`: "lost"})
}

func TestAHeadingLendsNothingFromBeyondItsSection(t *testing.T) {
	filler := strings.Repeat("<span></span>", 25)
	s := browsertest.Snapshot(t, chromium, style+`<div class="page"><div><a href="/">Start</a> <a href="/p">Profile</a> <a href="/l">Leave</a></div>
<ul><li><a href="/r">Reports</a><ul><li><a rel="weekly" href="/w">Weekly</a></ul></ul>
<div><h2><span>Profile</span></h2><button rel="crop">Crop</button><h3>Picture</h3><p>None yet</p>`+filler+`<div><h2 class="next">Language</h2><button rel="pick">Pick</button></div></div>
<div><section><h2>Reports</h2><p>None</p><p>so far</p></section><a href="/n">Onward</a></div>
<div><h2>Top Pages</h2><p>None</p><table><tr><th>Language<th><a href="/s">Size</a></table></div></div><footer><a href="/legal">Legal</a></footer>`)
	expect(t, s, match.Click, map[string]string{
		`Crop under Profile`: "crop", `Crop for Profile`: "crop", `Pick in the Language section`: "pick", `Weekly under Reports`: "weekly",
		`Leave under Profile`: none, `Start for Profile`: none, `Pick under Profile`: none, `Pick under Picture`: none, `Pick for Picture`: none,
		`Onward under Reports`: none, `Onward for Reports`: none, `Legal for Top Pages`: none, `Start in the Top Pages section`: none,
		`Size in the Language section`: none,
	})
}

func TestAPartOfANameNeverDestroysAndASignCounts(t *testing.T) {
	s := browsertest.Snapshot(t, chromium, `<button rel="drop">Remove Blue mug</button><button rel="less">-1</button><button rel="more">+1</button><button>-5</button>`)
	expect(t, s, match.Click, map[string]string{`"Blue mug"`: none, `the "Blue mug" remove button`: "drop", `"Remove"`: "drop", `"+1"`: "more", `-1`: "less", `"+5"`: none})
	expect(t, s, match.Read, map[string]string{`"Blue mug"`: "drop"})
}

func TestAMenuHoldsNoResults(t *testing.T) {
	const menu = `<div class="nav"><ul><li><button>Log out</button><li><a href="/p">Preferences</a></ul></div>`
	expect(t, browsertest.Snapshot(t, chromium, menu+`<p>No matches</p>`), match.Click, map[string]string{`the first result`: none, `the last record`: none})
	s := browsertest.Snapshot(t, chromium, menu+`<dl id="results"><dt><a rel="mug" href="/1">Blue mug</a><dd>Tall<dt><a rel="cup" href="/2">Red cup</a><dd>Wide</dl>`)
	expect(t, s, match.Click, map[string]string{`the first result`: "mug", `the second search result`: "cup"})
}
