package testfile

import "testing"

func TestSentencesAreReadByWhereTheyStand(t *testing.T) {
	for text, want := range map[string]string{
		"| Action |\n| --- |\n| 1. Click Phones 2. Click Tablets |":                "a: Click Phones; Click Tablets",
		"| Action |\n| --- |\n| 1. Set Quantity to 2. Click Save |":                "a: Set Quantity to 2; Click Save",
		"| Action |\n| --- |\n| Click Phones in the menu. Type in the field. |":    "a.md:3: this is not a step that plainstep knows",
		"## A\nChecks that \"Saved\" is shown.\n\n- clicks Save\n\nOpens the cart": "A: clicks Save",
		"## A\n- Click Save\n### Expected\n- Closes the dialog":                    "a.md:4: plainstep can't tell exactly what this checks",
	} {
		if tests, mistakes := Parse("a.md", []byte(text), Options{}); outline(tests)+listed(mistakes) != want {
			t.Errorf("%q: got %q, want %q", text, outline(tests)+listed(mistakes), want)
		}
	}
}
