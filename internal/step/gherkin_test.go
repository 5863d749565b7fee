package step

import "testing"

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
		{Given, `I follow "Delete" confirming with OK`, ""},
		{Then, `I should see "9" within #total`, "assert-contains-text target‹css=#total› value‹9›"},
		{Then, `I should not see any duplicates`, ""},
		{Then, `I should not see the image "alt" text "Logo"`, ""},
	} {
		got := ""
		if steps, err := ParseWith(c.line, Options{Keyword: c.keyword}); err == nil {
			got = summary(steps[0])
		}
		if got != c.want {
			t.Errorf("%s, under keyword %d: got %q, want %q", c.line, c.keyword, got, c.want)
		}
	}
}
