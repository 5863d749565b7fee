package testfile

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const shopFeature = `@shop
Feature: Shop
  As a buyer, when I am in a hurry
  And I have little money

  Background:
    Given I am on "/"

  @smoke
  Scenario: Pay
    When I fill in the following:
      | field  | value  |
      | Street | Rua "4" |
    And I fill in "Notes" with:
      """
      Ring
      twice
      """
    Then I should see the following links:
      | Help |

  Rule: Members
    Background:
      Given I am signed in

    Scenario Outline: Find <word>
      * enters "<word>" in the search box
      Then I should <outcome> "Mug"

      @slow
      Examples:
        | word | outcome | password |
        | m"g  | see     | hunter22 |
      Examples:
        | word | outcome | password |
        | pot  | not see | hunter23 |

    Example: Pay
      * I sign out
`

const ownSteps = `
-- own.md --
## Steps: I am signed in
1. Click "Sign in"
## Steps: Sign out
1. Click Leave
`

func TestAFeatureBecomesTestsOnItsOwnLines(t *testing.T) {
	withPassword := strings.Replace(shopFeature, `"Mug"`, "\"Mug\"\n      And I type \"<password>\" into Key", 1)
	for name, text := range map[string]string{"LF": withPassword, "CRLF and a mark": "\ufeff" + strings.ReplaceAll(withPassword, "\n", "\r\n")} {
		inFolder(t, "-- shop.feature --\n"+text+ownSteps)
		var got []string
		for _, test := range mustLoad(t, "shop.feature") {
			got = append(got, fmt.Sprint(test.Line, " ", test.Title, " ", test.Tags))
			for _, s := range test.Steps {
				got = append(got, strings.TrimSpace(fmt.Sprintf("%s:%d %s %s %q", s.Place.File[:3], s.Place.Line, s.Verb, s.Target, s.Value))+map[bool]string{true: " not"}[s.Negated])
			}
		}
		want := `10 Pay [shop smoke]
sho:7 navigate  "/"
sho:13 set "Street" "Rua \"4\""
sho:14 fill "Notes" "Ring\ntwice"
sho:20 assert-visible the "Help" link ""
34 Find m"g (m"g, see) [shop slow]
sho:7 navigate  "/"
own:2 click "Sign in" ""
sho:27 fill the search box "m\"g"
sho:28 assert-page-text  "Mug"
sho:29 fill Key "hunter22"
37 Find pot (pot, not see) [shop]
sho:7 navigate  "/"
own:2 click "Sign in" ""
sho:27 fill the search box "pot"
sho:28 assert-page-text  "Mug" not
sho:29 fill Key "hunter23"
39 Pay (2) [shop]
sho:7 navigate  "/"
own:2 click "Sign in" ""
own:4 click Leave ""`
		if strings.Join(got, "\n") != want {
			t.Errorf("with %s:\n%s", name, strings.Join(got, "\n"))
		}
	}
}

func TestOwnStepsWinOverTheLanguageAndReadTheRow(t *testing.T) {
	inFolder(t, `-- a.feature --
Feature: A
  Scenario Outline: B
    Given I am on the login page
    Examples:
      | user |
      | ana  |
-- own.md --
## Steps: I am on the login page
1. Go to /login?as=${user}
`)
	if tests := mustLoad(t, "."); outline(tests) != "B (ana): Go to /login?as=${user}" || tests[0].Vars["user"] != "ana" {
		t.Errorf("got %s with %v", outline(tests), tests[0].Vars)
	}
}

func TestNothingInAFeatureIsDroppedInSilence(t *testing.T) {
	const scenario = "Feature: A\nScenario: B\n"
	const outlined = "Feature: A\nScenario Outline: B\nWhen I click \"<a>\"\n"
	for text, want := range map[string]string{
		"# only a comment":               "0: this file has no test",
		"Feature: A":                     "1: this file has no test",
		"Scenario: B\nWhen I click Save": "1: Gherkin does not allow",
		scenario:                         "2: there are no steps",
		scenario + "When I click Save\nthen I see \"a\"":                      "4: Gherkin does not allow",
		scenario + "when I click Save\nThen I see \"a\"":                      "3: this looks like a step",
		scenario + "Gvien I am signed in\nThen I see \"a\"":                   "3: this looks like a step",
		scenario + "Click Save\nThen I see \"a\"":                             "3: this looks like a step",
		scenario + "| a |\nThen I see \"a\"":                                  "3: this belongs to no step",
		"Feature: A\nScenaro: C\nScenario: B\nWhen I click Save":              "2: Gherkin takes this line for a comment",
		"Feature: A\nWhen I click Go\nScenario: B\nWhen I click Save":         "2: this looks like a step",
		scenario + "When I click Save\nRule: C":                               "4: this rule has no scenario",
		scenario + "When I am signed in":                                      "3: this is not a step",
		scenario + "When I click Save\n| a | b |":                             "4: the step above has no use for this table",
		scenario + "When I click Save\n| a |":                                 "4: the step above has no use for this table",
		scenario + "When I fill in the following:\n|a|b|c|\n|1|2|3|\n|4|5|6|": "4: the step above has no use for this table",
		scenario + "When I fill in the following:\n| a | b | c":               "4: this row does not end in a bar",
		scenario + "When I fill in the following:\n| a | b |\n| c |":          "5: this is not valid Gherkin",
		scenario + "When I click Save\n\"\"\"\na\n\"\"\"":                     "4: the step above has no use for this text",
		scenario + "Then I see \"a\"\n\"\"\"\na\n\"\"\"":                      "4: the step above has no use for this text",
		scenario + "Then I see:\n\"\"\"\na\n":                                 "5: the file ends inside a doc string",
		outlined:                                                              "2: this outline has no examples",
		outlined + "Examples:\n| a |":                                         "4: these examples have no rows",
		outlined + "Examples:\n| a | result |\n| 1 | 2 |":                     `5: no step uses the column "result"`,
		outlined + "Then I do not see \"<b>\"\nExamples:\n| a |\n| 1 |":       `4: the examples on line 6 have no column "b"`,
		outlined + "Examples:\n| a | a |\n| 1 | 2 |":                          `5: two columns are named "a"`,
	} {
		if _, mistakes := Parse("a.feature", []byte(text), Options{}); !strings.HasPrefix(listed(mistakes), "a.feature:"+want) {
			t.Errorf("%q: got %q, want %s", text, listed(mistakes), want)
		}
	}
}

func TestAFeaturePastALimitIsRefusedBeforeItsStepsAreRead(t *testing.T) {
	const click, examples = "When I frobnicate <a>\n", "Examples:\n|a|\n"
	for want, text := range map[string]string{
		"more than 5000 tests":   strings.Repeat("Scenario: B\n"+click, MaxHeadings+1),
		"more than 500000 steps": "Scenario: B\n" + strings.Repeat(click, 1000) + examples + strings.Repeat("|1|\n", 501),
		"more than 200 columns":  "Scenario: B\n" + click + "Examples:\n" + strings.Repeat(strings.Repeat("|a", MaxColumns+1)+"|\n", 2),
		"more than 2000 steps":   "Scenario: B\nWhen I fill in the following:\n" + strings.Repeat("|a|b|\n", MaxSteps+1),
	} {
		if _, mistakes := Parse("a.feature", []byte("Feature: A\n"+text), Options{}); len(mistakes) != 1 || !strings.Contains(mistakes[0].Message, want) {
			t.Errorf("got %.200s, want %s", listed(mistakes), want)
		}
	}
}

func TestProseAndMarkupAreNoMistakes(t *testing.T) {
	const text = "Feature: A\nScenario: B\n  and the list stays as it was\nThen I see \"No <img> in <a>\"\nExamples:\n| a |\n| 1 |"
	if tests, mistakes := Parse("a.feature", []byte(text), Options{}); outline(tests) != `B (1): I see "No <img> in 1"` {
		t.Errorf("got %s%s", outline(tests), listed(mistakes))
	}
}

func TestAdviceForAnOutlineShowsNoValueOfItsRows(t *testing.T) {
	_, mistakes := Parse("a.feature", []byte("Feature: A\nScenario: B\nWhen I tpye \"<word>\" into Key\nExamples:\n| word |\n| hunter22 |"), Options{})
	if len(mistakes) != 1 || mistakes[0].Suggestion != `Did you mean: I type "<word>" into Key` {
		t.Errorf("got %+v", mistakes[0])
	}
}

func TestAnotherToolsFeatureAmongTheTestsIsExplained(t *testing.T) {
	inFolder(t, "-- a.md --\n- Click Save\n-- api/b.feature --\nFeature: B\nScenario: C\nGiven a customer exists\n")
	_, mistakes := Load([]string{"."}, Options{})
	if len(mistakes) != 1 || !slices.ContainsFunc(mistakes[0].Notes, func(note string) bool { return strings.Contains(note, "another tool's") }) {
		t.Errorf("got %s", listed(mistakes))
	}
	if tests, mistakes := Load([]string{"a.md"}, Options{Suite: []string{"."}}); len(tests) != 1 {
		t.Errorf("the Markdown file alone: %s", listed(mistakes))
	}
}

func TestGherkinIsToldFromMarkdownWithoutAFileName(t *testing.T) {
	for text, want := range map[string]bool{shopFeature: true, "# Shop\nFeature: the cart\nScenario: paying\n1. Click Pay\n": false, "Click Save": false} {
		if IsGherkin(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func FuzzFeature(f *testing.F) {
	f.Add(shopFeature)
	f.Add("# language: fr\nFonctionnalité: A\nScénario: B\nQuand I click Save\n")
	f.Fuzz(func(t *testing.T, text string) {
		if tests, mistakes := Parse("a.feature", []byte(text), Options{}); (len(tests) == 0) == (len(mistakes) == 0) {
			t.Fatalf("got %d tests and %d mistakes", len(tests), len(mistakes))
		}
	})
}
