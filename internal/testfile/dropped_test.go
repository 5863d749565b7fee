package testfile

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
)

const oneStep = "## T\n\n1. Reload\n\n"

func TestEveryWayToNumberAStepIsRead(t *testing.T) {
	for _, marker := range []string{
		"2.3 ", "2.3.1. ", "4b) ", "**7.** ", "__7__. ", "*7)* ", "**Step 7**: ", "Step 7 - ", "Step #7 ", `7\. `, "7: ", "[7] ", "(c) ", "iv. ", "B. ", "②",
		"\uf0a7\t", "o ", "§\t", "§ ", "➢ ", "■ ", "☑ ", "✅ ", "→ ", "[ ] ", `\- `, "- 7. ", "7. ☐ ", "- **Step 7:** ",
		"\u2060- ", "\u200e7.\u200b ", "\u3000-\u2003", "&nbsp;- ", "<!-- new --> 7. ", "<!-- a\nb --> 7. ", "A remark.\v7. ",
	} {
		if got := read(oneStep + marker + "Click Pay"); got != "T: Reload; Click Pay" {
			t.Errorf("%q: got %s", marker, got)
		}
	}
}

func TestStepsOutsideAListRun(t *testing.T) {
	for text, want := range map[string]string{
		"**2. Click Pay**":                     "Click Pay",
		"2. _Click Pay_":                       "Click Pay",
		"### Expected result\nThe total is 4.": "The total is 4",
		"### Then\nAll of this:\n\n\"Paid\"\n\nNote: it broke in May.": `"Paid"`,
		"**Expected:** The cart is empty.":                             "The cart is empty",
		"2. Click Pay\n   Expected result: \"Paid\"":                   `Click Pay; "Paid"`,
		"Expected:\nPay is hidden":                                     "Pay is hidden",
		"### Steps\nClick Pay\n### Checks\n- Pay is hidden":            "Click Pay; Pay is hidden",
		"### Setup\nThe user is a guest.\n\nGo to /pay":                "Go to /pay",
		"|Step|Details|Expected|\n|-|-|-|\n|1|Click Pay|\"Paid\"|":     `Click Pay; "Paid"`,
		"|No.|What I do|Outcome|\n|-|-|-|\n|1|Click Pay|Pay is gone|":  "Click Pay; Pay is gone",
		"|#|Check|\n|-|-|\n|1|Pay is hidden|":                          "Pay is hidden",
	} {
		if got := read(oneStep + text); got != "T: Reload; "+want {
			t.Errorf("%q: got %s", text, got)
		}
	}
}

func TestAStepThatCannotRunNamesItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"## T\nType \"a\" into Name.\n\n1. Reload":                  ":2: this looks like a step",
		"## T\nopen the cart\n\n1. Reload":                          ":2: this looks like a step",
		"# Shop\nGo to /in\n" + oneStep:                             ":2: this looks like a step",
		"Click Pay\n\n## T\nReload":                                 ":1: this looks like a step",
		oneStep + "The Pay button is disabled.":                     ":5: this looks like a step",
		oneStep + "The total is 4":                                  ":5: this looks like a step",
		oneStep + "Click Pay. That ends the order.":                 ":5: this looks like a step",
		oneStep + "Afterwards: **Click** Pay":                       ":5: this looks like a step",
		oneStep + "<ul><li>Cli\u00adck <b>Pay</b></li></ul>":        ":5: this looks like a step",
		oneStep + "# Click Pay":                                     ":5: this looks like a step, but it is written as a heading",
		"## T\n### Step 1: Click Pay\n- Pay is hidden":              ":2: this looks like a step, but it is written as a heading",
		oneStep + "### Expected\nPay is hidden.\nIt all works.":     ":7: plainstep can't tell",
		oneStep + "### Expected\n```\nPay is hidden\n```":           ":6: a code block is not run",
		"## T\nSteps:\n```\nReload\n```\nExpected: Pay is hidden":   ":3: a code block is not run",
		"|Click Delete|\n|-|\n|Click Pay|":                          ":1: this looks like a step, but it is the header",
		"|Action|Notes|\n|-|-|\n|Reload|Page should show Order 17|": `:3: this looks like a step, but the column "Notes"`,
		oneStep + `After paying, the page should show "Paid".`:      ":5: this looks like a step",
		oneStep + "Once the dialog closes, click Pay.":              ":5: this looks like a step",
		oneStep + `Exepct the page to show "Paid"`:                  ":5: this looks like a step",
		oneStep + `Search for "mug"`:                                ":5: this looks like a step",
		oneStep + "Verify the order is processed":                   ":5: this looks like a step",
		oneStep + "`Click Pay`":                                     ":5: this looks like a step",
		oneStep + "(Click Pay)":                                     ":5: this looks like a step",
		"h1. T\n* Reload":                                           ":1: this is a heading in Jira's markup",
		oneStep + "1.2 Clik Pay.":                                   ":5: this is not a step",
		oneStep + "### Expected\nIt all works.":                     ":6: plainstep can't tell",
		oneStep + "Expected: it all works.":                         ":5: plainstep can't tell",
		"|Action|Notes|\n|-|-|\n|Reload|Click Pay|":                 `:3: this looks like a step, but the column "Notes"`,
		"- Type ${a} into A\n\n|a|total|\n|-|-|\n|1|2|":             `:3: no step uses the column "total"`,
		"## Notes\n|Who|Does|\n|-|-|\n|Ana|Click Pay|\n## T\n":      ":4: this looks like a step",
	} {
		if got := read(text); !strings.HasPrefix(got, "t.md"+want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestProseStaysAComment(t *testing.T) {
	summaries := []string{
		"Open the cart.", "Verify that the cart is empty.", "The Pay button is disabled.", "Type checking happens on the server.", "Go to the wiki for more on this.",
		"A guest can\nopen the cart\nat any time.",
	}
	for _, prose := range summaries {
		if got := read("# Shop\n\n" + prose + "\n\n## T\n\n" + prose + "\n\n1. Reload"); got != "T: Reload" {
			t.Errorf("%q: got %s", prose, got)
		}
	}
	for _, prose := range []string{
		"1.5 seconds is the most that it takes.", "A. Smith wrote this.", "⚠️ Slow on Mondays", "Note: click Pay only once.", "**Owner:** Ana", "The bug is fixed.",
		"Run these tests daily.", "See [the ticket](https://a.test/1).", "![The cart](cart.png)", "Click tracking is tested elsewhere.", "2024 was the year it broke.",
		"Select boxes are slow here. Check with Ana before changing this.", "Enter is not handled by the form.",
		"See JIRA-123 for details", "Check with Ana before changing this test.", "After the redesign, this broke.", "(Slow on Mondays)", "Clock changes break this",
		"Press releases are listed on another page.", "Wait times vary.", "<details><summary>History</summary>It broke once.</details>",
	} {
		if got := read("# Shop\n\n" + prose + "\n\n## T\n\n" + prose + "\n\n1. Reload\n\n" + prose); got != "T: Reload" {
			t.Errorf("%q: got %s", prose, got)
		}
	}
}

func TestATableOfDataMayDescribeItsRows(t *testing.T) {
	text := "## T\n- Type ${description} into A\n\n|kind|description|notes|\n|-|-|-|\n|`a\\_b`|Click Pay|2\\*3|"
	if got := read(text); got != `T (a\_b, Click Pay, 2*3): Type ${description} into A` {
		t.Errorf("got %s", got)
	}
}

func TestWhatAFormatterAddsMeansNothing(t *testing.T) {
	for written, want := range map[string]string{
		`Type "x\_y 4\*5 \[z\] \$6\!" into A`:       `Type "x_y 4*5 [z] $6!" into A`,
		`Go to [our prices](/prices "Prices")`:      `Go to /prices`,
		`Click the [Prices](/prices) link`:          `Click the "Prices" link`,
		`Go to <http://a.test/x>`:                   `Go to http://a.test/x`,
		`Type "[a@b.test](mailto:a@b.test)" into A`: `Type "a@b.test" into A`,
		`Click _Pay now_`:                           `Click **Pay now**`,
		`Click *Pay now*`:                           `Click **Pay now**`,
		`Click __Pay__`:                             `Click **Pay**`,
		`Block /a/_/b/_`:                            `Block /a/*/b/*`,
		`Block *_/api/_`:                            `Block **/api/*`,
		`Block /ads/\*`:                             `Block /ads/*`,
		`Click css=#a\.b[id\*=c]`:                   `Click css=#a\.b[id*=c]`,
		"Type `x\\_y [a](b) *c*` into A":            "",
		`Type "[a](b) *c* _d_ <http://e>" into A`:   "",
		`Type "\\host\_share C:\.git" into A`:       "",
		`Type "a\"b\n\${c}" into first_name_field`:  "",
		`Expect A to match /^a\*\.b$/`:              "",
		`Run the script "a.split(/\./)"`:            "",
		`Block /_next/a_b/*`:                        "",
	} {
		if want == "" {
			want = written
		}
		if got := read("## a\\_b\n- " + written); got != "a_b: "+want {
			t.Errorf("%s: got %s", written, got)
		}
	}
}

func TestABackslashSurvivesBeingWritten(t *testing.T) {
	for sentence, want := range map[string]string{
		`Type "a\*b c\_d" into "A"`:             "Type `a\\*b c\\_d` into \"A\"",
		"Type \"a\\_b`c\" into A":               "Type ``a\\_b`c`` into A",
		`Type "a\_b\nc" into A`:                 "Type `a\\_b\\nc` into A",
		`Type "[a.test](http://a.test)" into A`: "Type `[a.test](http://a.test)` into A",
		`Click "a\_b"`:                          "Click `a\\_b`",
		`Type "${a}\_b" into A`:                 "Type `${a}\\_b` into A",
		`Type "C:\.git" into A`:                 `Type "C:\.git" into A`,
	} {
		if got, err := AsMarkdown(sentence); got != want || err != nil {
			t.Errorf("%s: got %s", sentence, got)
		}
	}
}

func TestAFileIsNotSkippedForItsNameOrALink(t *testing.T) {
	inFolder(t, `
-- tests/readme-preview.md --
- Click A
-- tests/changelog.md --
- Click B
-- tests/README.fr.md --
- Click C
-- tests/readme-first.md --
1. Install the browser
-- tests/CHANGELOG-2020.md --
- Fixed the cart
- Faster search
- Open the cart
-- shared/d.md --
- Click D
`)
	for link, to := range map[string]string{"tests/shared": "../shared", "tests/twice": "../shared", "tests/up": "..", "shared/back": "../tests"} {
		if err := os.Symlink(to, link); err != nil {
			t.Fatal(err)
		}
	}
	if got := outline(mustLoad(t, "tests")); got != "changelog: Click B\nreadme-preview: Click A\nd: Click D" {
		t.Errorf("got %s", got)
	}
	_, mistakes := Load([]string{"tests"}, Options{Permit: func(path string) error {
		if strings.HasSuffix(RealPath(path), "shared") {
			return errors.New("it is outside")
		}
		return nil
	}})
	if got := listed(mistakes); got != "tests/shared:0: it is outside\ntests/twice:0: it is outside" {
		t.Errorf("got %s", got)
	}
}

func TestUnknownReusableStepsCostNoMoreThanTheirNumber(t *testing.T) {
	work := func(count int) float64 {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, "## Steps: known %d\n- Run \"missing %d\"\n", i, i)
		}
		return testing.AllocsPerRun(1, func() {
			if _, mistakes := Parse("t.md", []byte(text.String()), Options{}); len(mistakes) != maxMistakes+1 {
				t.Errorf("there are %d mistakes", len(mistakes))
			}
		})
	}
	if few, many := work(250), work(1000); many > 6*few {
		t.Errorf("four times the steps take %.0f times the work", many/few)
	}
}
