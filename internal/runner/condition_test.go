package runner_test

import (
	"testing"

	"github.com/plainstep/plainstep/internal/runner"
)

const (
	cookieBanner = `<div role="dialog" aria-label="Cookie banner" id="banner">We use cookies.
		<button onclick="did('accepted'); banner.remove()">Accept</button><button aria-label="Close" onclick="did('closed'); banner.remove()">×</button></div>`
	shop = `<h1>Shop</h1><button onclick="did('bought')">Buy</button>`
)

func TestAConditionIsDecidedWithThePageAtRest(t *testing.T) {
	t.Parallel()
	const accept = `If the cookie banner is visible, click Accept / Click Buy`
	late := shop + "<script>wait(400, 'GET').then(() => document.body.insertAdjacentHTML('beforeend', `" + cookieBanner + "`))</script>"
	runSituations(t, map[string]situation{
		"it holds":                 {page: shop + cookieBanner, steps: accept, did: "accepted, bought"},
		"it does not":              {page: shop, steps: accept, did: "bought"},
		"it comes to hold":         {page: late, steps: accept, did: "accepted, bought"},
		"it stands last":           {page: shop + cookieBanner, steps: `Close the cookie banner if it appears`, did: "closed"},
		"it stands last, in vain":  {page: shop, steps: `Close the cookie banner if it appears`},
		"it":                       {page: shop, steps: `If the Buy button is visible, click it`, did: "bought"},
		"unless":                   {page: shop, steps: `Unless "Sold out" is visible, click Buy`, did: "bought"},
		"unless, in vain":          {page: shop + "<p>Sold out</p>", steps: `Unless "Sold out" is visible, click Buy`},
		"it covers its whole line": {page: shop, steps: `If "Sold out" is visible, click Buy and click Buy`},
		"the action still fails":   {page: shop + cookieBanner, steps: `If the cookie banner is visible, click Refuse`, fails: "Refuse"},
		"it can't be decided":      {page: shop, steps: `If the Gift checkbox is checked, click Buy`, fails: "can't tell whether"},
	})
}

func TestUnlessIsToldAsItWasWritten(t *testing.T) {
	t.Parallel()
	record := newApp(t, shop).run(t, steps(t, `Unless "Sold out" is visible, click Buy`), runner.Options{})
	if mustPass(t, record); last(record).Sentence != `Unless "Sold out" is visible, click button "Buy"` || !hasNote(record, "that was not so, and the step was done") {
		t.Errorf("got %s", asJSON(last(record)))
	}
}

func TestTheReportSaysWhichWayAConditionWent(t *testing.T) {
	t.Parallel()
	for page, note := range map[string]string{shop: "the step was left out", shop + cookieBanner: "that was so"} {
		record := newApp(t, page).run(t, steps(t, `If the cookie banner is visible, click Accept`), runner.Options{})
		if mustPass(t, record); !hasNote(record, note) || last(record).Skipped != (page == shop) {
			t.Errorf("want the note %q: %s", note, asJSON(record.Steps))
		}
	}
}
