package check_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/plainstep/plainstep/internal/check"
	"github.com/plainstep/plainstep/internal/dom"
)

var (
	opposites = []string{
		`Expect THING to be [[visible||hidden]]`, `Expect THING [[||not ]]to be visible`, `Expect THING to be [[visible||gone]]`,
		`Expect THING to be [[enabled||disabled]]`, `Expect THING to be [[checked||unchecked]]`, `Expect THING to be [[on||off]]`,
		`Expect THING to be [[open||closed]]`, `Expect THING [[||not ]]to be selected`, `Expect THING [[||not ]]to be empty`,
		`Expect THING [[||not ]]to be focused`, `Expect THING [[||not ]]to be marked as required`, `Expect THING [[||not ]]to be "TEXT"`,
		`Expect THING [[||not ]]to contain "TEXT"`, `Expect THING [[||not ]]to have value "TEXT"`, `Expect THING [[||not ]]to match /\d/`,
		`Expect THING [[||not ]]to have a row containing "TEXT"`, `Expect "TEXT" [[||not ]]to be selected in THING`,
		`Expect THING to be [[greater than||at most]] 2`, `Expect THING to have [[at least 1 row||no rows]]`, `Expect THING [[||not ]]to have 2 items`,
		`Expect the page [[||not ]]to show "TEXT"`, `Expect the title [[||not ]]to contain "TEXT"`, `Expect the URL [[||not ]]to contain "TEXT"`,
		`Expect "TEXT" to come [[before||after]] "Teapot"`,
	}
	things = []string{"the table", "the list", "the dialog", "the button", "the error message", "the first row", "the checkbox", "the heading", "the field"}
)

func TestACheckAndItsNegationNeverBothHold(t *testing.T) {
	var pages []*dom.Snapshot
	for _, pair := range pairs {
		pages = append(pages, pageOf(t, sound(pair.page)), pageOf(t, broken(pair.page)))
	}
	held := map[bool]int{}
	rapid.Check(t, func(t *rapid.T) {
		anyPage := rapid.Map(rapid.IntRange(0, len(pages)-1), func(i int) *dom.Snapshot { return pages[i] })
		page := anyPage.Draw(t, "page")
		status := check.Status{
			HTTP:      rapid.SampledFrom([]int{200, 200, 200, 403, 500}).Draw(t, "status"),
			Exception: rapid.SampledFrom([]string{"", "", "TypeError"}).Draw(t, "exception"),
			Earlier:   rapid.SliceOfN(anyPage, 0, 2).Draw(t, "earlier"),
		}
		// The page's own words are the ones that could hold either way.
		words := strings.FieldsFunc(page.Text().String(), func(c rune) bool { return strings.ContainsRune(` :()·`, c) })
		text := rapid.SampledFrom(words).Draw(t, "text")
		word := rapid.SampledFrom(words).Draw(t, "word")
		subjects := []string{rapid.SampledFrom(things).Draw(t, "thing"), `the "` + word + `" button`, `"` + word + `"`}
		for _, subject := range subjects {
			for _, both := range opposites {
				both = strings.NewReplacer("THING", subject, "TEXT", text).Replace(both)
				yes, no := judge(t, sound(both), page, status).Truth == check.Holds, judge(t, broken(both), page, status).Truth == check.Holds
				if yes && no {
					t.Fatalf("both hold: %s", both)
				} else if yes || no {
					held[yes]++
				}
			}
		}
	})
	if held[true] < 100 || held[false] < 100 {
		t.Errorf("too few claims held for this to show anything: %v", held)
	}
}
