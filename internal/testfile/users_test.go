package testfile

import (
	"strings"
	"testing"
)

func TestMistakesInUsers(t *testing.T) {
	for users, want := range map[string]string{
		"\n  Ana: Enter": "", " {ana: Enter}": "", "\n  Anna: Enter": "nearly the name of Anna", "\n  Ana: Leave": "Leave",
		" [Ana]": "indented", "\n  Ana:": "exactly one", "\n  Ana: Enter\n  ana: Enter": "exactly one",
	} {
		_, mistakes := Parse("t.md", []byte("---\nusers:"+users+"\n---\n## Steps: Enter\n- Go to /\n## T\n- As Ana, reload the page\n"), Options{})
		if want == "" && len(mistakes) > 0 || want != "" && (len(mistakes) != 1 || !strings.Contains(mistakes[0].Message, want)) {
			t.Errorf("%q: got %v", users, mistakes)
		}
	}
}
