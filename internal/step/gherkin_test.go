package step

import (
	"strings"
	"testing"
)

func TestGherkinGivesItsStockStepsTheirOwnMeaning(t *testing.T) {
	for _, c := range []struct {
		keyword    Keyword
		line, want string
	}{
		{Given, `I am on "/login"`, "navigate value‹/login›"},
		{Then, `I am on "/login"`, "assert-url value‹/login›"},
		{0, `I am on "/login"`, "assert-url value‹/login›"},
		{Given, `I should be on "/login"`, "assert-url value‹/login›"},
		{Then, `I click Save`, "click target‹Save›"},
		{Given, `the user is on the homepage`, "navigate"},
		{Given, `I am on "login"`, "navigate value‹./login›"},
		{Given, `I go to "Pricing"`, `navigate target‹"Pricing"›`},
		{Then, `I should be on "cart"`, "assert-url value‹./cart›"},
		{Given, `I press "Delete"`, `click target‹"Delete"›`},
		{0, `I press "Delete"`, "press value‹Delete›"},
		{Given, `I press the "Delete" key`, "press value‹Delete›"},
		{Given, `I press "Enter"`, "press value‹Enter›"},
		{Given, `I follow the "#general" link`, `click target‹the "#general" link›`},
		{Then, `I should not see the error message`, "assert-hidden target‹the error message›"},
		{Then, `the response should not contain "<b>"`, ""},
		{Then, `the "#a" element should not contain "<b>x</b>"`, ""},
		{Then, `"#spinner" should not be visible`, ""},
		{Then, `I should not see the client with "one" order in the results`, ""},
		{Then, `I should not see the sign in link`, "assert-hidden target‹the sign in link›"},
		{Given, `I follow "Delete" holding the mouse still`, ""},
		{Then, `I should see "9" within #total`, "assert-contains-text target‹css=#total› value‹9›"},
		{Then, `I should not see any duplicates`, ""},
		{Then, `I should not see the image "alt" text "Logo"`, ""},
	} {
		if got := readInGherkin(c.line, c.keyword); got != c.want {
			t.Errorf("%s, under keyword %d: got %q, want %q", c.line, c.keyword, got, c.want)
		}
	}
}

// readInGherkin returns the summaries of a line's steps, or "" if it is refused.
func readInGherkin(line string, keyword Keyword) string {
	steps, _ := ParseWith(line, Options{Keyword: keyword})
	var read []string
	for _, s := range steps {
		read = append(read, summary(s))
	}
	return strings.Join(read, "; ")
}

func TestGherkinReadsTheWordingsOfStepLibraries(t *testing.T) {
	for line, want := range map[string]string{
		`I click on "Lend" "link" in the "Atlas" "table_row"`: `click target‹"Lend" link in the "Atlas" table row›`,
		`I should see "Due" in the "p" "css_element"`:         "assert-contains-text target‹css=p› value‹Due›",
		`I click ".loan-card"`:                                "click target‹css=.loan-card›",
		`I clear the "#isbn" field`:                           "clear target‹css=#isbn›",
		`I should not see an element with id "fine"`:          "assert-hidden target‹css=#fine›",
		`I should see "Due" within "ul[@id='loans']"`:         "assert-contains-text target‹xpath=//ul[@id='loans']› value‹Due›",
		`I click the element with xpath "//a[@rel="next"]"`:   `click target‹xpath=//a[@rel="next"]›`,
		`I should see "Book "Atlas" is lent"`:                 `assert-page-text value‹Book "Atlas" is lent›`,
		`I should not see /\d+ days late/`:                    `assert-matches target‹css=body› value‹\d+ days late› negated‹true›`,
		`I follow "Discard" confirming with OK`:               `click target‹"Discard"›; accept-dialog`,
		`I should see that the Lend button is disabled`:       "assert-disabled target‹the Lend button›",
		`I see the shelf mark is "B2"`:                        "assert-text target‹the shelf mark› value‹B2›",
		`I should see the "Maps" tab not selected`:            `assert-is-selected target‹the "Maps" tab› negated‹true›`,
		`I see the "Reader" field prefilled with "Ana"`:       `assert-value target‹the "Reader" field› value‹Ana›`,
		`the "Reader" field should not contain ""`:            `assert-value target‹the "Reader" field› negated‹true›`,
		`I should see "4" covers in the shelf`:                "assert-count target‹covers in the shelf› value‹4›",
		`I should see "Maps" after "Atlas"`:                   "assert-order value‹Atlas› extra‹Maps›",
		`I don't see "Overdue" text on the page`:              "assert-page-text value‹Overdue› negated‹true›",
		`I select the "Maps" genre from Shelves`:              "select target‹Shelves› value‹Maps›",
		`I select the option with the text "Maps" from Genre`: "select target‹Genre› value‹Maps›",
		`I fill in "Cover" with the file "atlas.png"`:         `attach target‹"Cover"› value‹atlas.png›`,
		`I upload the cover "atlas.png"`:                      "attach value‹atlas.png›",
		`I go to Desk/ Open loans`:                            "navigate target‹Desk› whole‹Desk/ Open loans, 1›; click target‹Open loans›",
		`I should see 3 for "Atlas"`:                          `assert-visible target‹3 for "Atlas"›`,
		`I should be on a page showing "Due"`:                 "assert-page-text value‹Due›",
		`I should be on a page with title "Loans"`:            "assert-page value‹Loans›",
		`I check the checkbox with id "renew_1"`:              "check target‹css=#renew_1›",
		`I choose a file named "atlas.png" to upload`:         "attach value‹atlas.png›",
		`I visit the "homepage" page`:                         "navigate",
		`I should not see text matching "/late/i"`:            "assert-matches target‹css=body› value‹(?i)late› negated‹true›",
		`I should see a table with 2 rows`:                    "assert-row-count target‹a table› value‹2›",
		`I should see the Pay button in the order summary`:    "assert-visible target‹the Pay button in the order summary›",
		`I should not see the "input#Loan_Days" element`:      "assert-hidden target‹css=input#Loan_Days›",
		`I should see "3" value in the Days field`:            "assert-contains-text target‹the Days field› value‹3›",
		`I fill in "Due" with the date "2031-03-09"`:          `fill target‹"Due"› value‹2031-03-09›`,
		`I click Back to my loans`:                            "click target‹Back to my loans›",
		`I go to the terms of use page`:                       "navigate target‹the terms of use›",
	} {
		if got := readInGherkin(line, Then); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestGherkinRefusesWhatOnlyGlueCodeCouldMean(t *testing.T) {
	for _, line := range []string{
		`I should not see "Due" in the html code`,
		`the "#cover" element should not contain "/covers/atlas.png"`,
		`I should not see the "h2" element in the "sidebar" region`,
		`I should not see the "Lend" link with the class "grey"`,
		`I should not see the link to "/loans"`,
		`I should not see the "loan[days]" field`,
		`I should not see the "#renew" button`,
		`I should not see "Due" in the email body`,
		`I should not see "Due" within 3 seconds`,
		`I should not see the links "Lend, Renew"`,
		`I should not see the "Maps" tab selected`,
		`I should see the "Atlas" loan renewed`,
		`I should see the loans in ascending order`,
		`I should see my loans`,
		`I should see the loan I made`,
		`I should not see t("loans.due")`,
		`I click on t("loans.renew")`,
		`I should not see "Due \(today\)"`,
		`I go to Desk/Loans`,
		`I click Edit "Atlas" in the table`,
		`I should see the shelf mark: B2`,
		`I should see "1" loan`,
		`I should see "Atlas" with relative url "/a.png"`,
		`I go to "Desk > Loans" in the menu`,
		`I should see "Atlas" in the list and disabled`,
		`I should see the book "Atlas" in position "2"`,
		`the "Blurb" HTML field should not contain "atlas.png"`,
		`I should not see /^Due$/`,
		`I should not see the "Loan_edit" form`,
		`I should see the newly lent books`,
		`I go to the Library home page`,
		`I should see that button`,
		`I visit "the loan creation page"`,
		`I click a random cover`,
		`I click to renew the loan`,
		`I click the "Lend" link and stay there`,
		`I check all "Genre" checkboxes`,
		`I choose another shelf`,
		`I type that reader into Name`,
		`I drag "Atlas" to the left`,
		`I fill in "loan["days"]" with "3"`,
		`I go to the loan form of the "Atlas" book`,
		`I go to "Ana"'s page`,
		`I go to the page for the show "Atlas"`,
	} {
		if got := readInGherkin(line, Given); got != "" {
			t.Errorf("%s: got %q", line, got)
		}
	}
}
