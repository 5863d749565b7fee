package step

import (
	"strings"
	"testing"
)

func TestStepsSpellSecretsOut(t *testing.T) {
	for lines, want := range map[string]string{
		`Type "one" into "API key" / Type "two" into Passwort / Type "three" into Pasword / Type "mug" into Search`: "one two three",
		`Click Password / Type "one" / Click Search / Type "mug"`:                                                   "one",
		`Type "ana" into Email / Press Tab / Type "one" / Go to /a / Type "mug"`:                                    "one",
		`Type "Ana" into Name / Press Tab / Type "Lisbon"`:                                                          "",
		`Expect Password to have value "one" / Expect the password error to have text "Too short"`:                  "one",
		`Verify that the dialog says "Your PIN?" / Answer the prompt with "one"`:                                    "one",
		`Set "Show password" to on / Type ${unknown} into Password`:                                                 "",
		"Run the script `localStorage.setItem('token', 'one'); localStorage.setItem('theme', 'dark')`":              "one",
		"Run the script `document.querySelector('#password').value = 'one'; login('ana', 'two')`":                   "one two",
		`Mock /in with '{"token": "four", "password": "is too short", "name": "Ana"}'`:                              "four",
		`Send POST to /in with '{"user": "ana", "password": "it is"}' / Go to /r?token=a%2Bb&page=2`:                "it is a%2Bb a+b",
		`Send POST to /in with 'user%5Bemail%5D=ana&user%5Bpassword%5D=one'`:                                        "one",
		`Send POST to /in with 'user=ana&pass=one' / Go to /tickets?pass=weekly`:                                    "one",
		`Expect the API key field to contain "one" / Expect the password error to contain "Too short"`:              "one",
		`Mock GET /me with '{"auth":{"access":"aB3dE5fG7hJ9kL1"},"access":"read-only"}'`:                            "aB3dE5fG7hJ9kL1",
	} {
		var steps []Step
		for line := range strings.SplitSeq(lines, " / ") {
			parsed, err := ParseWith(line, Options{})
			if err != nil {
				t.Fatalf("%s: %v", line, err)
			}
			steps = append(steps, parsed...)
		}
		if got := strings.Join(Secrets(steps, func(text string) string { return text }), " "); got != want {
			t.Errorf("%s: got %q", lines, got)
		}
	}
}
