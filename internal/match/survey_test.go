package match_test

import (
	"cmp"
	"testing"

	"github.com/plainstep/plainstep/internal/browser/browsertest"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/step"
)

func reading(description string, want match.Want) match.Query {
	return match.Query{Target: step.Describe(description, nil), Purpose: match.Read, Want: want}
}

func TestAbsentNeedsAGenerousSearchToFindNothingToo(t *testing.T) {
	page := browsertest.Snapshot(t, chromium, `<section><h2>Guests</h2><p>Ana <button>Edit</button><p>Bo <button>Edit</button></section><button>Invite</button>
<div style="position:fixed;bottom:0;left:0;right:0;background:#eee">This site keeps a few cookies so that it works. <button>Fine</button></div>`)
	for description, want := range map[string]match.Outcome{
		`the Invite button`: match.Found, `the Edit button`: match.Several, `the Export button`: match.Absent, `the dialog`: match.Absent,
		`the cookie banner`: match.Found, `the privacy banner`: match.Unsure,
		`the Remove button in the Guests section`: match.Absent, `the Remove button in the Hosts section`: match.Unsure,
	} {
		if got := match.Survey(page, reading(description, match.Itself), nil); got.Outcome() != want {
			t.Errorf("%s: got %d (%s), want %d", description, got.Outcome(), got.Why, want)
		}
	}
	if match.Find(page, reading("the Export button", match.Itself)).Outcome() != match.Unsure {
		t.Error("a strict search claims an absence")
	}
}

func TestWhatStoodBesideAThingThatHasGoneIsNotThatThing(t *testing.T) {
	const policy = `<p>Read about each cookie that we keep, and why we keep it, in the policy.</p>`
	tab := browsertest.Open(t, chromium, policy+`<div id=b role=region aria-label="Cookie banner">We keep cookies <button>Fine</button></div>`)
	before, err := tab.Look(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if err := tab.RunScript(t.Context(), "b.remove()"); err != nil {
		t.Fatal(err)
	}
	after, err := tab.Look(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if got := match.Survey(after, reading("the cookie banner", match.Itself), []*dom.Snapshot{before}); got.Outcome() != match.Absent {
		t.Errorf("got %d: %s", got.Outcome(), got.Why)
	}
}

func TestACaptionStandsForItsValue(t *testing.T) {
	page := browsertest.Snapshot(t, chromium, `<dl><dt>Total<dd>$40</dl><p>Owner: Ana</p><table><tr><th>Weight<td>2 kg</table>
<div><div style="font-size:30px">17</div><div>Visits</div></div><p>Your ticket number is <b>88</b>.`)
	for description, want := range map[string]string{"the total": "$40", "the owner": "Ana", "the weight": "2 kg", "Visits": "17", "the ticket number": "88"} {
		found := match.Find(page, reading(description, match.Value))
		if found.Node == nil || cmp.Or(found.Value.String(), found.Node.PlainText()) != want {
			t.Errorf("%s: %+v", description, found)
		}
	}
}

func TestAShortListIsNotOneRow(t *testing.T) {
	page := browsertest.Snapshot(t, chromium, `<style>dl>div{display:flex}</style><dl><div><dt>Name<dd>Ana<dd><a href=#>Change</a></div><div><dt>City<dd>Oslo<dd><a rel=city href=#>Change</a></div></dl>`)
	expect(t, page, match.Click, map[string]string{`Change in the row containing "City"`: "city", `Change`: tie})
}
