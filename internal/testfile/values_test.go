package testfile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/step"
)

const sharedSteps = `
## Steps: Sign in as ${who}
- Type ${who} into Username

## Steps: Sign in as admin
- Click Admin

## Steps: Invite ${who} as ${role}
- Type "<${who}>" into Name
- Click ${role}

## Steps: Greet ${name}
- Sign in as ${name}
- Run "Invite 'dear ${name}' as guest"

## Steps: Pay €${sum} for ${who}'s order #${id}
- Type "${sum} ${who} ${id}" into Note

## Steps: Unlock with ${password}
- Type ${password} into Box

## Steps: Open the cart
- Open the cart
- Reload

## Steps: Expect ${who} to be visible
- Click ${who}
`

// bound writes what each step would do, once its variables have their values.
func bound(t *testing.T, test *Test) string {
	t.Helper()
	var lines []string
	for _, s := range test.Steps {
		b, err := step.Bind(s, func(text string) (string, error) {
			return step.Expand(text, func(name string) (string, bool) {
				value, known := test.Vars[name]
				if name == "unique" {
					return "UNIQUE", true
				}
				return value, known
			})
		})
		if err != nil {
			t.Errorf("%s: %v", s.Text, err)
		}
		lines = append(lines, strings.TrimSpace(fmt.Sprint(b.Verb, " ", b.Subject.Shown, " ", b.Value)))
	}
	return strings.Join(lines, "; ")
}

func loadWithSteps(t *testing.T, name, text string) ([]*Test, string) {
	t.Helper()
	inFolder(t, "-- steps.md --"+sharedSteps+"-- "+name+" --\n"+text+"\n")
	tests, mistakes := Load([]string{name}, Options{})
	return tests, listed(mistakes)
}

func TestValuesReachReusableSteps(t *testing.T) {
	for line, want := range map[string]string{
		`Sign in as rui`:                     "fill Username rui",
		`I sign in as Rui Costa.`:            "fill Username Rui Costa",
		`Run "Sign in as rui"`:               "fill Username rui",
		`Run "Sign in as "rui""`:             "fill Username rui",
		`Run Sign in as “rui”`:               "fill Username rui",
		`Run "Sign in as rui and ana"`:       "fill Username rui and ana",
		`Sign in as rui@example.test`:        "fill Username rui@example.test",
		`As Ana, sign in as rui`:             "switch-user  Ana; fill Username rui",
		`As Ana, run "Sign in as rui"`:       "switch-user  Ana; fill Username rui",
		`As Ana, run "Sign in as admin"`:     "switch-user  Ana; click Admin",
		`Sign in as admin`:                   "click Admin",
		`Sign in as "admin"`:                 "fill Username admin",
		`Sign in as u-${unique}`:             "fill Username u-UNIQUE",
		`Sign in as "a\" into B and Reload"`: `fill Username a" into B and Reload`,
		`Sign in as "\${who} \${HOME}"`:      "fill Username ${who} ${HOME}",
		`Sign in as "C:\\"`:                  `fill Username C:\`,
		`Invite "a as b" as "first link"`:    "fill Name <a as b>; click first link",
		`Greet admin`:                        "fill Username admin; fill Name <dear admin>; click guest",
		`Greet "it's \"x\" as y"`:            `fill Username it's "x" as y; fill Name <dear it's "x" as y>; click guest`,
		`Pay €4.50 for Ana's order #12`:      "fill Note 4.50 Ana 12",
		`Unlock with pw-${unique}`:           "fill Box pw-UNIQUE",
		`Run "Expect Ana to be visible"`:     "click Ana",
	} {
		t.Run(line, func(t *testing.T) {
			tests, mistakes := loadWithSteps(t, "t.md", "## T\n- "+line)
			if mistakes != "" {
				t.Fatal(mistakes)
			}
			if got := bound(t, tests[0]); got != want || len(tests[0].Warnings) > 0 {
				t.Errorf("got %s, want %s; warnings: %v", got, want, tests[0].Warnings)
			}
		})
	}
}

func TestValuesReachUsersConditionsAndHeaders(t *testing.T) {
	const steps = "## Steps: Act for ${a} with ${b} in ${c}\n- As ${a}, click Close if the ${b} banner is visible\n- Send GET /x with the header \"X-Site: ${c}\""
	tests, mistakes := loadWithSteps(t, "t.md", "## T\n- Act for Ana with cookie in Porto\n"+steps)
	if mistakes != "" {
		t.Fatal(mistakes)
	}
	click, send := tests[0].Steps[0], tests[0].Steps[1]
	if got := tests[0].Readable(fmt.Sprint(click.User, "|", click.If.Target, "|", send.Headers)); !strings.HasPrefix(got, "Ana|the cookie banner|X-Site: Porto") {
		t.Error(got)
	}
}

func TestDaysAreKnownVariables(t *testing.T) {
	if _, got := loadWithSteps(t, "t.md", "- Sign in as ${today}\n- Type ${someday} into Date"); got != "t.md:2: nothing gives ${someday} a value" {
		t.Error(got)
	}
}

func TestAValueIsNoKeyword(t *testing.T) {
	tests, _ := loadWithSteps(t, "t.md", `- Invite a as "the first link in the menu"`)
	described := step.Describe(tests[0].Steps[1].Target, tests[0].Readable)
	if len(described.Readings) != 1 || len(described.Readings[0]) != 1 || described.Readings[0][0].Phrases[0].Order != 0 {
		t.Errorf("the value was read as %+v", described.Readings)
	}
}

func TestMistakesInCalls(t *testing.T) {
	for text, want := range map[string]string{
		"- Sign in as rui and click Save":         "t.md:1: ",
		"- Sign in as rui if the form is visible": "t.md:1: ",
		"- Sign in as rui, then reload":           "t.md:1: ",
		"- Sign in as ${nobody}":                  "nothing gives ${nobody} a value",
		"- Invite a as b as c":                    `t.md:1: this fits "Invite ${who} as ${role}" (steps.md:7) in more than one way`,
		"## T\n- Sign in as rui today\n## Steps: Sign in as ${a} today\n- Click ${a}":                          `t.md:2: this fits both "Sign in as ${a} today" (t.md:3) and "Sign in as ${who}" (steps.md:1)`,
		"## T\n- Reload\n\nSign in as rui":                                                                     "t.md:4: this looks like a step",
		"## T\n- Sign in as rui\n  Click Save":                                                                 "t.md:3: this looks like a step",
		"## T\n- Sign in as rui\n  Greet ana":                                                                  "t.md:3: this looks like a step",
		"## Steps: Buy ${item}\n- Click Buy":                                                                   "t.md:1: no step here uses ${item}",
		"## Steps: Buy ${a} ${a}\n- Click ${a}":                                                                "t.md:1: two values are called ${a}",
		"## Steps: ${a}\n- Click ${a}":                                                                         "t.md:1: this name has only values",
		"## Steps: Size ${a}x${b}\n- Click ${a}":                                                               "t.md:1: a value in a name must be a word of its own",
		"## Steps: Buy ${unique}\n- Click ${unique}":                                                           "t.md:1: a value can't be called ${unique}",
		"## Steps: Buy ${a}\n- Click ${a}\n- Remember the URL as a":                                            "t.md:3: ${a} is a value that these steps are given",
		"## Steps: Buy ${a}\n- Buy more ${a}":                                                                  "would run themselves for ever",
		"## T\n- Buy x\n## Steps: Buy ${a}\n- Click ${a}\n## Steps: Buy ${b}\n- Click ${b}":                    `t.md:2: the steps "Buy ${a}" are defined twice`,
		"## T\n- Remember the URL as u\n- Buy ${u}\n## Steps: Buy ${a}\n- Remember the URL as u\n- Click ${a}": "t.md:3: these steps remember something else as ${u}",
		"## T\n- Buy x\n## Steps: Buy ${a}\n- Click ${a}\n- Run \"Inner\"\n## Steps: Inner\n- Click ${a}":      "t.md:7: nothing gives ${a} a value",
	} {
		t.Run(text, func(t *testing.T) {
			if _, got := loadWithSteps(t, "t.md", text); !strings.Contains(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestTheLanguageKeepsItsMeaningAndSaysSo(t *testing.T) {
	for _, line := range []string{"- Open the cart", "- Expect Ana to be visible", "- Reload and open the cart"} {
		tests, mistakes := loadWithSteps(t, "t.md", line)
		if mistakes != "" {
			t.Fatal(mistakes)
		}
		last, warnings := tests[0].Steps[len(tests[0].Steps)-1], strings.Join(tests[0].Warnings, "\n")
		if last.Place.File != "t.md" || !strings.Contains(warnings, "t.md:1 is read as a built-in step") {
			t.Errorf("%s: the last step is at %v, and the warnings are %q", line, last.Place, warnings)
		}
	}
	if tests, _ := loadWithSteps(t, "t.md", `- Run "Open the cart"`); len(tests[0].Warnings) > 0 {
		t.Error(tests[0].Warnings)
	}
}

func TestSecretValuesAreNotSpelledOut(t *testing.T) {
	tests, _ := loadWithSteps(t, "t.md", "## T\n- Unlock with hunter\n- Unlock with ${word}\n\n| case | word |\n|-|-|\n| one | sesame |")
	if got := outline(tests); got != "T (one): Type ${password} into Box; Type ${word} into Box" || fmt.Sprint(tests[0].SecretValues) != "[${word}]" {
		t.Errorf("got %s, with %v", got, tests[0].SecretValues)
	}
	_, mistakes := Parse("t.md", []byte("## T\n- Go on with sesame\n## Steps: Go on with ${pin}\n- Click ${pin}\n## Steps: Go on ${a}\n- Click ${a}"), Options{})
	if len(mistakes) != 1 || strings.Contains(mistakes[0].Place.Excerpt, "sesame") {
		t.Errorf("got %+v", mistakes)
	}
}

func TestValuesInGherkin(t *testing.T) {
	const outline = "\n Examples:\n | a |\n | x as \"y\" and z |"
	for text, want := range map[string]string{
		`Given I sign in as "rui"`:           "fill Username rui",
		`Given I sign in as rui`:             "fill Username rui",
		`Given I sign in as <a>` + outline:   `fill Username x as "y" and z`,
		`When I invite "<a>" as b` + outline: `fill Name <x as "y" and z>; click b`,
		`Then expect "Ana" to be visible`:    "click Ana",
		`Then expect the logo to be visible`: "assert-visible the logo",
	} {
		t.Run(text, func(t *testing.T) {
			tests, mistakes := loadWithSteps(t, "t.feature", "Feature: F\nScenario: S\n"+text)
			if mistakes != "" {
				t.Fatal(mistakes)
			}
			if got := bound(t, tests[0]); got != want || (len(tests[0].Warnings) > 0) != strings.Contains(text, "logo") {
				t.Errorf("got %s, want %s; warnings: %v", got, want, tests[0].Warnings)
			}
		})
	}
}
