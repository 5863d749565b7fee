package match_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/browser/browsertest"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/step"
)

var chromium *browser.Browser

func TestMain(m *testing.M) { browsertest.Main(m, &chromium) }

const (
	none = "(none)"
	tie  = "(tie)"
)

func verdict(r match.Result) string {
	switch {
	case len(r.Tied) > 0:
		return tie
	case r.Node == nil:
		return none
	case r.Node.Attr("rel") == "":
		return "<" + r.Node.Tag + "> " + r.Node.Name()
	}
	return r.Node.Attr("rel")
}

func expect(t *testing.T, s *dom.Snapshot, purpose match.Purpose, cases map[string]string) {
	t.Helper()
	for description, want := range cases {
		if r := match.Find(s, match.Query{Target: step.Describe(description, nil), Purpose: purpose}); verdict(r) != want {
			t.Errorf("%s: got %s (%s), want %s", description, verdict(r), r.Why, want)
		}
	}
}

func TestNames(t *testing.T) {
	expect(t, browsertest.Snapshot(t, chromium, adminPage), match.Click, map[string]string{
		`Inbox`: "inbox", `the "Inbox" tab`: "inbox", "`Junk`": "junk", `'Junk' link`: "junk", `the spam folder`: "junk", `Logout`: "logout",
		`Sign out`: "logout", `Preferences`: "settings", `Save and add another`: "another", `Help`: "help", `the link labelled "Settings"`: "settings",
		`the bell icon`: "bell", `the notifications button`: "bell", `the hamburger menu`: "burger", `the logo`: "logo",
		`the select all checkbox`: "all", `the Role column header`: "role",
	})
}

func TestAnotherMeaningNeverFits(t *testing.T) {
	expect(t, browsertest.Snapshot(t, chromium, adminPage), match.Click, map[string]string{
		`Subscribe`: none, `Log in`: none, `"Log"`: none, `Order 12`: none, `Order 2`: none, `"Preferences"`: none, `Account`: none, `Track`: none,
		`Export`: none, `Import`: none, `Remove from cart`: none, `Add to wishlist`: none, `Green mug`: none, `Rows`: none, `"€8"`: none, `Add to cart for "€8"`: none, `Mark read`: none, `Delete`: tie, `Create`: none, `the gear icon`: none,
		`Edit`: tie, `Add to cart`: tie, `the trash icon`: tie,
	})
}

func TestContainersOrdersAndNeighbours(t *testing.T) {
	expect(t, browsertest.Snapshot(t, chromium, adminPage), match.Click, map[string]string{
		`Edit in the row containing "Ana Reis"`: "edit-ana", `Edit for Bo Reis`: "edit-bo", `Bo Reis's Edit button`: "edit-bo",
		`button "Edit" in row "Ana Reis"`: "edit-ana", `the trash icon in the first row`: "trash-ana", `Delete for Ana Reis`: "trash-ana",
		`the second Edit button`: "edit-bo", `the first checkbox in the table`: "tick-ana", `the checkbox next to "Bo Reis"`: "tick-bo",
		`the cell in the Role column of the "Ana Reis" row`: "ana-role", `the last row`: "cy", `the row below "Ana Reis"`: "bo", `Edit in row 2`: "edit-bo",
		`"Add to cart" for Red mug`: "add-red", `Add to cart on the card showing "$8"`: "add-blue", `Change in the Address section`: "change-address",
		`Change under Billing`: "change-billing", `Stop for Mail`: "stop-mail", `Stop next to Docs`: "stop-docs", `Settings in the sidebar`: "settings",
		`the button left of "Delete account"`: "unsubscribe",
		// What is missing from one record is never taken from the next.
		`Edit for Cy Lund`: none, `Edit in the row containing "Cy Lund"`: none, `Edit next to Cy Lund`: none, `Add to cart for Teapot`: none,
		`Change in the Plan section`: none, `Change under Plan`: none, `Stop for Site`: none, `Stop next to Site`: none, `Edit for Di Reis`: none,
		`the third Edit button`: none, `Settings in the header`: none, `Edit in the dialog`: none, `Edit in the last row`: none,
		`Edit for Reis`: tie, `the row containing "Viewer"`: tie,
	})
}

func TestFields(t *testing.T) {
	s := browsertest.Snapshot(t, chromium, formPage)
	expect(t, s, match.Fill, map[string]string{
		`the email field`: "email", `given name`: "first", `Password`: "password", `Confirm password`: "repeat", `the second password field`: "repeat",
		`the last password field`: "repeat", `Nickname`: "nick", `the field containing "Ace"`: "nick", `the field below Password`: "repeat",
		`the field for Nickname`: "nick", `Body`: "body", `the Last name field`: none, `Home phone`: none, `Notes`: none, `New password`: none, `the field`: tie,
	})
	expect(t, s, match.Choose, map[string]string{`Country`: "country", `the Author dropdown`: "author", `Quality`: "quality"})
	expect(t, s, match.Toggle, map[string]string{`In print`: "print", `Low`: "low", `Out of print`: none})
	expect(t, s, match.Attach, map[string]string{`Receipt`: "receipt"})
	expect(t, s, match.Set, map[string]string{`Volume`: "volume", `Country`: "country"})
	expect(t, s, match.ReadField, map[string]string{`Nickname`: "nick", `the Save button`: "save", `In print`: "print"})
	expect(t, s, match.Option, map[string]string{`Guinea`: "guinea", `Togo`: "togo", `Bissau`: none, `Mali`: none, `Guinea Bissau Republic`: none})
}

func TestChecksFindOnlyWhatIsThere(t *testing.T) {
	expect(t, browsertest.Snapshot(t, chromium, formPage), match.Read, map[string]string{
		`the error message`: none, `the warning`: none, `the outcome`: none, `the Notes field`: none, `the dialog`: none, `the table`: none, `the spinner`: none,
		`the success message`: "saved", `the message "Draft stored"`: "saved", `the message "Draft lost"`: none,
	})
}

func TestNarratedForms(t *testing.T) {
	expect(t, browsertest.Snapshot(t, chromium, formPage), match.Read, map[string]string{
		`field "First name"`: "first", `select "Country"`: "country", `combobox "Author"`: "author", `radio group "Quality"`: "quality",
		`checkbox "In print"`: "print", `slider "Volume"`: "volume", `date picker "Arrival"`: "arrival", `file input "Receipt"`: "receipt",
		`editor "Body"`: "body", `image "Sales chart"`: "chart", `button "Save changes"`: "save", `label "Export status"`: "status",
	})
	expect(t, browsertest.Snapshot(t, chromium, adminPage), match.Read, map[string]string{
		`row "Bo Reis"`: "bo", `cell "Admin" in row "Ana Reis"`: "ana-role", `link "Junk"`: "junk", `the table`: "table",
	})
}

func TestAModalHidesItsTwinBehind(t *testing.T) {
	s := browsertest.Snapshot(t, chromium, dialogPage)
	expect(t, s, match.Click, map[string]string{
		`Delete`: "inner", `the close button`: "close", `the X in the dialog`: "close", `Refresh`: "covered", `Refresh in the dialog`: none,
		`button "Delete" in dialog "Remove project"`: "inner", `the last todo`: "eggs",
	})
	expect(t, s, match.Read, map[string]string{`the "Remove project" dialog`: "dialog", `the error message`: "error", `the success message`: none})
}

func TestWidgets(t *testing.T) {
	s := browsertest.Snapshot(t, chromium, widgetPage)
	expect(t, s, match.Click, map[string]string{
		`the X on the Urgent chip`: "drop-urgent", `the close icon next to Late`: "drop-late", `the magnifying glass`: "find", `the search button`: "find",
		`the three dots`: "more", `the second issue`: "crash", `the trash icon`: none, `Watch`: none, `Drafts`: none, `the Create button`: none,
	})
	expect(t, s, match.Toggle, map[string]string{`Newsletter`: "news", `Plan`: none})
	expect(t, s, match.Fill, map[string]string{`the email field`: "email"})
	expect(t, s, match.Read, map[string]string{`the table`: "grid", `the cell in the Age column of the "Ana" row`: "age", `select "Priority"`: "priority"})
}

func TestNoDescriptionPanics(t *testing.T) {
	s := browsertest.Snapshot(t, chromium, adminPage)
	words := strings.Fields(`the first last 0th row column in for of next to under with "" " "Edit" 's Edit button icon , + ${v} é 送 labelled that top containing red items`)
	rapid.Check(t, func(t *rapid.T) {
		q := match.Query{
			Target:  step.Describe(strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 0, 7).Draw(t, "words"), " "), nil),
			Purpose: match.Purpose(rapid.IntRange(int(match.Click), int(match.Option)).Draw(t, "purpose")),
		}
		if r := match.Find(s, q); r.Why == "" || (r.Node != nil && r.Tied != nil) {
			t.Fatalf("muddled result %+v", r)
		}
		match.FindAll(s, q)
	})
}

func TestAVariableStaysText(t *testing.T) {
	s := browsertest.Snapshot(t, chromium, adminPage)
	for value, want := range map[string]string{"Junk": "junk", "the first Edit button": none, `Edit" for "Ana Reis`: none} {
		expand := func(text string) string { return strings.ReplaceAll(text, "${v}", value) }
		for _, description := range []string{`${v}`, `"${v}"`} {
			if got := verdict(match.Find(s, match.Query{Target: step.Describe(description, expand)})); got != want {
				t.Errorf("%s with v = %s: got %s, want %s", description, value, got, want)
			}
		}
	}
}

func TestAVariableMayHaveSpacesInItsNameButMustNotBeEmpty(t *testing.T) {
	s := browsertest.Snapshot(t, chromium, adminPage)
	expand := strings.NewReplacer("${full name}", "Bo Reis", "${blank}", "").Replace
	for description, want := range map[string]string{`Edit for ${full name}`: "edit-bo", `Junk for ${blank}`: none, `the ${blank} logo`: none} {
		if got := verdict(match.Find(s, match.Query{Target: step.Describe(description, expand)})); got != want {
			t.Errorf("%s: got %s, want %s", description, got, want)
		}
	}
}

func TestWhatHoldsOfEveryDescription(t *testing.T) {
	s := browsertest.Snapshot(t, chromium, adminPage)
	names := rapid.SampledFrom([]string{"Edit", "Change", "Stop", "Add to cart", "Settings", "Preferences", "Help", "Delete", "Order 21", "Export", "Import"})
	places := rapid.SampledFrom([]string{"Ana Reis", "Bo Reis", "Cy Lund", "Red mug", "Teapot", "Billing", "Plan", "Mail", "Site"})
	links := rapid.SampledFrom([]string{" for ", " under ", " next to ", " in the row containing ", " below "})
	marks := rapid.SampledFrom([][2]string{{"'", "'"}, {"“", "”"}, {"«", "»"}, {"„", "“"}, {"`", "`"}, {"**", "**"}})
	find := func(description string) match.Result {
		return match.Find(s, match.Query{Target: step.Describe(description, nil)})
	}
	rapid.Check(t, func(t *rapid.T) {
		name, link, place, mark := names.Draw(t, "name"), links.Draw(t, "link"), places.Draw(t, "place"), marks.Draw(t, "mark")
		found := find(`"` + name + `"` + link + `"` + place + `"`)
		if n := found.Node; n != nil && (!n.Shown() || n.Inert || !strings.Contains(n.Name(), name) && n.HasText()) {
			t.Fatalf("%s is hidden, or lacks the quoted name", verdict(found))
		}
		if retyped := find(mark[0] + strings.ToUpper(name) + mark[1] + "  " + link + mark[0] + place + mark[1]); retyped.Node != found.Node {
			t.Fatalf("other quotes and letters give %s, not %s", verdict(retyped), verdict(found))
		}
		if elsewhere := find(name + link + place + " Junior"); elsewhere.Node != nil {
			t.Fatalf("a place that does not exist gives %s", verdict(elsewhere))
		}
	})
}

func FuzzFind(f *testing.F) {
	s := browsertest.Snapshot(f, chromium, adminPage+formPage)
	f.Add(`the second "Edit" button in the row containing “Bo” next to Ana's red trash icon`, uint8(0))
	f.Add("the 0th cell in column 2 of the table with the label ${v} at the top right", uint8(6))
	f.Fuzz(func(t *testing.T, description string, purpose uint8) {
		q := match.Query{Target: step.Describe(description, nil), Purpose: match.Purpose(purpose) % (match.Option + 1)}
		if r := match.Find(s, q); r.Why == "" || r.Node != nil && r.Tied != nil {
			t.Fatalf("muddled result %+v", r)
		}
		match.FindAll(s, q)
		match.Rename(description, "Save draft").Conflict()
	})
}

func TestCounts(t *testing.T) {
	s := browsertest.Snapshot(t, chromium, adminPage)
	for description, want := range map[string]int{
		`rows`: 3, `rows in the table`: 3, `rows containing "Viewer"`: 2, `rows containing "Di"`: 0, `"Edit" buttons`: 2, `Modify buttons`: 0,
		`cards`: 3, `links in the sidebar`: 5, `items in the sidebar`: 5, `dialogs`: 0, `error messages`: 0,
	} {
		if got := len(match.FindAll(s, match.Query{Target: step.Describe(description, nil), Purpose: match.Read})); got != want {
			t.Errorf("%s: got %d, want %d", description, got, want)
		}
	}
}

func TestARefusalNamesTheNearestAndTheMissingContainer(t *testing.T) {
	s := browsertest.Snapshot(t, chromium, adminPage)
	if r := match.Find(s, match.Query{Target: step.Describe("Setings", nil)}); len(r.Nearest) == 0 || r.Nearest[0].Attr("rel") != "settings" {
		t.Errorf("nearest = %v", r.Nearest)
	}
	if r := match.Find(s, match.Query{Target: step.Describe(`Edit in the row containing "Di"`, nil)}); !strings.Contains(r.Why, `the row containing "Di"`) {
		t.Errorf("why = %s", r.Why)
	}
}

func TestEveryEligibleElementHasAWordingThatFindsIt(t *testing.T) {
	for _, html := range []string{adminPage, formPage, dialogPage} {
		s := browsertest.Snapshot(t, chromium, html)
		for _, purpose := range []match.Purpose{match.Click, match.Fill, match.Toggle, match.Choose} {
			for _, n := range match.Eligible(s, purpose) {
				wording, ok := match.Wording(s, n, purpose)
				if !ok || match.Find(s, match.Query{Target: step.Describe(wording, nil), Purpose: purpose}).Node != n {
					t.Errorf("purpose %d: wording %q does not find <%s> %s", purpose, wording, n.Tag, n.Name())
				}
			}
		}
	}
}

func TestConflict(t *testing.T) {
	for change, want := range map[string]bool{
		"Subscribe>Unsubscribe": true, "Log in>Log out": true, "Sign in>Sign up": true, "Order 1042>Order 1043": true, "Archive>Delete": true,
		"Export CSV>Export PDF": true, "Work phone>Emergency phone": true, "Continue>Continue and pay": true, "Save>Don't save": true,
		"Enable alerts>Turn off alerts": true, "Delete>Delete all": true, "Save draft>Publish": true, "Approve>Decline": true, "Start date>End date": true,
		"Save>Apply changes": false, "Surname>Family name": false, "Run now>Start": false, "Pricing>Plans": false, "Delete>Remove": false,
		"Weekly digest>Email me a summary every week": false, "Create account>Sign up": false, "Inbox (3)>Inbox (4)": false, "Save>Save": false,
	} {
		was, now, _ := strings.Cut(change, ">")
		if reason, got := match.Rename(was, now).Conflict(); got != want {
			t.Errorf("%s: conflict = %v (%s), want %v", change, got, reason, want)
		}
	}
}

func TestAMessageThatNamesARecordIsNotItsRow(t *testing.T) {
	const page = `<p>Invitation sent to Gus</p><ul><li>Dana <button rel="dana">Revoke</button></li></ul>`
	expect(t, browsertest.Snapshot(t, chromium, page), match.Click, map[string]string{
		`Revoke in the row containing "Gus"`: none, `Revoke in the row containing "Dana"`: "dana",
	})
}

func TestANoticeIsKnownByWhatItSpeaksOf(t *testing.T) {
	const bar = `<h1>Shop</h1><div rel="bar" style="position: fixed; bottom: 0; width: 100%; background: #eee">`
	for content, want := range map[string]string{`We use cookies. <button>Accept</button>`: "bar", `Sale today. <a href="#">Cookie policy</a>`: none} {
		expect(t, browsertest.Snapshot(t, chromium, bar+content), match.Read, map[string]string{`the cookie banner`: want, `the cookie popup`: want})
	}
}
