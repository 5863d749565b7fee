package secret

import (
	"strings"
	"testing"
)

func TestASecretIsKnownAsAPageWithNoCharsetSendsIt(t *testing.T) {
	var s Set
	s.Add("Käse brot/77", "żubr€-2024x")
	for sent, want := range map[string]string{
		"u=K%E4se+brot%2F77&p=": "u=" + Mask + "&p=", "u=%26%23380%3Bubr%80-2024x": "u=" + Mask, "u=K%F6se+brot%2F77": "u=K%F6se+brot%2F77",
	} {
		if got := s.MaskKnown(sent); got != want {
			t.Errorf("%s: got %s", sent, got)
		}
	}
}

func TestAFreeFormSentenceGivesThePasswordThatItAnnounces(t *testing.T) {
	for sentence, want := range map[string]string{
		"Log in as ana with password zebrafish": "zebrafish", "Log in as ana, password: zebrafish.": "zebrafish", "Get in with the password CorrectHorse and go on": "CorrectHorse",
		"Log in as ana whose password is zebra-fish!": "zebra-fish!", "Change my password to zebrafish": "zebrafish", "Log in with password hunter2": "hunter2",
		`Log in with the password "two words"`: "two words", "Log in with password ${PASSWORD}": "", `Log in whose password is "${PASSWORD}"`: "",
		"Go through the password reset": "", "Leave the password field alone": "", "Reset the password for ana": "", "The password is hidden": "", "The password was changed": "",
	} {
		if got := strings.Join(InFreeForm(sentence), ","); got != want {
			t.Errorf("%s: got %q", sentence, got)
		}
	}
}
