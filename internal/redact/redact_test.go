package redact_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/redact"
	"github.com/plainstep/plainstep/internal/testfile"
)

func TestTitlesKeepAllButTheirSecrets(t *testing.T) {
	tests, mistakes := testfile.Parse("a.md", []byte(`
## Sign in with swordfish
- Type "swordfish" into Password
## Wrong password
- Type "wrong" into Password
## Search for swordfish
- Type "swordfish" into Search
## Rows
- Type ${who} into Email
- Click Password
- Type ${word}

| who | word |
| --- | --- |
| ana | first |
| ana | second |
`), testfile.Options{})
	if mistakes != nil {
		t.Fatal(mistakes[0])
	}
	redact.Titles(tests)
	var titles []string
	for _, test := range tests {
		titles = append(titles, test.Title)
	}
	if !slices.Equal(titles, []string{"Sign in with ********", "Wrong password", "Search for swordfish", "Rows (ana, ********)", "Rows (ana, ********) (2)"}) {
		t.Errorf("%q", titles)
	}
}

func TestAMistakeQuotesItsLineWithoutTheSecret(t *testing.T) {
	for line, shown := range map[string]bool{
		`Tpye "swordfish" into Password`: false, `Tpye "swordfish" into the "API key" field`: false, `Log in with password "swordfish"`: false,
		`Type "swordfish" into Password and then dance`: false, `Tpye "swordfish" into Search`: true,
		`Log in with "ana" / "swordfish"`: false, `Sign in as ana@corp.test / swordfish2!X`: false, `Log in with "Ana" and "swordfish2!X"`: false,
		`Sign in with Google / swordfish`: true, `Sign in as ana@corp.test and swordfish`: true,
	} {
		_, mistakes := testfile.Parse("a.md", []byte("## A\n- Go to /\n- "+line), testfile.Options{})
		if len(mistakes) == 0 {
			t.Fatalf("%s is no mistake", line)
		}
		if redact.Mistakes(mistakes...); strings.Contains(fmt.Sprint(*mistakes[0]), "swordfish") != shown {
			t.Errorf("%+v", *mistakes[0])
		}
	}
}
