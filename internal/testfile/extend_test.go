package testfile

import (
	"strings"
	"testing"
)

func TestStepsAreAddedAtTheEndOfATestsOwnList(t *testing.T) {
	// The caret marks where they must go.
	for content, added := range map[string]string{
		"---\ntags:\n  - smoke\n---\n- Go to /\n^":                    "- Click Save\n",
		"\ufeff# One\n9. Go to /^":                                    "\n10. Click Save\n",
		"One\n===\n* Go to /\n^\nTwo\n===\n* Go to /b\n":              "* Click Save\n",
		"## One\n1. Go to /\n\n2. Click Buy\n^\n## Two\n- Go to /b\n": "3. Click Save\n",
	} {
		before := strings.Replace(content, "^", "", 1)
		tests, mistakes := Parse("shop.md", []byte(before), Options{})
		if len(mistakes) > 0 {
			t.Fatalf("%q: %v", before, mistakes[0])
		}
		if got, err := WithSteps(tests[0], before, []string{"Click Save"}); got != strings.Replace(content, "^", added, 1) {
			t.Errorf("%q became %q, %v", before, got, err)
		}
	}
	if _, err := WithSteps(&Test{File: "shop.feature"}, "Feature: Shop\n* Go to /\n", nil); err == nil {
		t.Error("steps may be added to a feature")
	}
}
