package resolve

import (
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/step"
)

func TestATranslationReachesOnlyWhatItsSentenceNames(t *testing.T) {
	free := step.Step{Verb: step.FreeForm, Value: "Buy ${item} at https://shop.test, quickly"}
	for line, objection := range map[string]string{
		"Go to /cart":                   "",
		"Go to https://shop.test/":      "",
		`Click "${item}"`:               "",
		"Go to https://shop.te":         "another site",
		"Go to //other.test":            "another site",
		"Go to \"/\t/other.test\"":      "another site",
		"Go to /${item}":                "another site",
		"Type ${TOKEN} into Note":       "reads a variable",
		"Remember the URL as item":      "not a kind of step",
		"Click Delete (as: Look round)": "reported as something else",
	} {
		_, err := ParseTranslation(free, []string{line})
		if (err == nil) != (objection == "") || err != nil && !strings.Contains(err.Error(), objection) {
			t.Errorf("%s: got %v, want %q", line, err, objection)
		}
	}
}
