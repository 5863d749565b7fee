package check_test

import (
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/check"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/step"
)

const (
	fullList  = `<ul><li>Teapot<li>Kettle</ul>`
	shortList = `<ul><li>Teapot</ul>`
	noKettle  = `Expect the page not to show "Kettle"`
)

func TestAnAbsenceTellsNothingOfAnAppThatHasFailed(t *testing.T) {
	before := []*dom.Snapshot{pageOf(t, fullList)}
	for doubt, c := range map[string]struct {
		page   string
		status check.Status
	}{
		"status 500":      {`<p>Try later`, check.Status{HTTP: 500}},
		"status 404":      {`<p>Try later`, check.Status{HTTP: 404}},
		"is blank":        {"", check.Status{}},
		"may have crash":  {`<ul></ul>`, check.Status{Exception: "TypeError"}},
		"GET /list broke": {shortList, check.Status{FailedRequest: "GET /list broke"}},
		"may yet come":    {shortList + `<div role=progressbar class=spinner style="width:30px;height:30px;border:2px solid"></div>`, check.Status{}},
	} {
		c.status.Earlier = before
		if v := judge(t, noKettle, pageOf(t, c.page), c.status); v.Truth != check.Unknown || !strings.Contains(reasonOf(v), doubt) {
			t.Errorf("want a doubt with %q, but it %s: %s", doubt, v.Truth, reasonOf(v))
		}
	}
	if v := judge(t, noKettle, pageOf(t, shortList), check.Status{HTTP: 200, Earlier: before}); v.Truth != check.Holds {
		t.Errorf("on a sound page it %s: %s", v.Truth, reasonOf(v))
	}
}

func TestAnErrorPageMayBeExpected(t *testing.T) {
	page := pageOf(t, `<p>Access denied`)
	for company, want := range map[string]check.Truth{`Expect the page to show "Access denied"`: check.Holds, `Expect the page to show "Welcome"`: check.Unknown} {
		if v := judge(t, noKettle, page, check.Status{HTTP: 403, Company: []step.Bound{bind(t, company)}}); v.Truth != want {
			t.Errorf("beside %s it %s: %s", company, v.Truth, reasonOf(v))
		}
	}
}

func TestAnErrorThatCameAndWentWasShown(t *testing.T) {
	calm := pageOf(t, shortList)
	status := check.Status{Earlier: []*dom.Snapshot{calm}, Glimpses: []*dom.Snapshot{pageOf(t, shortList+`<p role=alert>Could not save`)}}
	for sentence, want := range map[string]check.Truth{`I should not see "Could not save"`: check.Unknown, `Wait for "Could not save" to disappear`: check.Holds} {
		if v := judge(t, sentence, calm, status); v.Truth != want {
			t.Errorf("%s %s", sentence, v.Truth)
		}
	}
}

func TestAnEarlyPassIsSettledOnThePageAtRest(t *testing.T) {
	const toast = shortList + `<p role=status class=toast>Kettle added`
	for _, c := range []struct {
		early, final, refusal string
		stands                bool
	}{
		{fullList, fullList, "", true},
		{fullList, shortList, "", false},
		{toast, shortList, "", true},
		{toast, shortList, "POST /list answered 422", false},
	} {
		claim := check.Case{Bound: bind(t, `Expect the page to show "Kettle"`), Page: pageOf(t, c.early)}
		claim.Earlier = []*dom.Snapshot{pageOf(t, shortList)}
		early := check.Judge(claim)
		if early.Truth != check.Holds || !claim.IsNews(early) {
			t.Fatalf("it does not pass early on %s", c.early)
		}
		if f := claim.Settle(early, check.Sequel{Page: pageOf(t, c.final), Refusal: c.refusal}); (f == nil) != c.stands {
			t.Errorf("%+v: %v", c, f)
		}
	}
}
