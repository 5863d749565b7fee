package testfile

import (
	"fmt"
	"strings"
	"testing"
)

func TestMarks(t *testing.T) {
	for lines, want := range map[string]string{
		"Tags: slow, cart":                          "[all slow cart]||",
		"**Tags:** slow":                            "[all slow]||",
		"- __TAGS__: [a, b]":                        "[all a b]||",
		"tag: @a @b":                                "[all a b]||",
		"* **Skip: not yet**":                       "[all]|not yet|",
		"Tags: a\\\nskip : see #12":                 "[all a]|see #12|",
		"- Known bug: the total\n  is off by one":   "[all]||the total is off by one",
		"About it.\n\n*known-bug:* 合計が違う":           "[all]||合計が違う",
		"> Skip: a comment\n\nSkipping is not fun.": "[all]||",
	} {
		for _, gap := range []string{"\n", "\n\n"} {
			tests, mistakes := Parse("t.md", []byte("---\ntags: all\n---\n## A\n"+lines+gap+"1. Reload\n## B\n1. Reload"), Options{})
			if len(mistakes) > 0 {
				t.Errorf("%q: %s", lines, listed(mistakes))
				continue
			}
			told := func(t *Test) string { return fmt.Sprint(t.Tags, "|", t.Skip, "|", t.KnownBug) }
			if told(tests[0]) != want || told(tests[1]) != "[all]||" || len(tests[0].Steps) != 1 {
				t.Errorf("%q gave %s and %s", lines, told(tests[0]), told(tests[1]))
			}
		}
	}
}

func TestMarksHoldForTheHeadingsUnderThem(t *testing.T) {
	tests, mistakes := Parse("t.md", []byte("# Shop\nTags: shop\n## Cart\nSkip: soon\n### A\n- Type ${absent} into B\n## Notes\nSkip: a remark\n## C\n- Reload"), Options{})
	if len(mistakes) > 0 {
		t.Fatal(listed(mistakes))
	}
	if got := fmt.Sprint(tests[0].Tags, tests[0].Skip, tests[1].Tags, tests[1].Skip); got != "[shop]soon[shop]" {
		t.Error(got)
	}
}

func TestMistakesInMarksAndHooks(t *testing.T) {
	for text, want := range map[string]string{
		"## A\nSkip:\n- Reload":                                                       `:2: "Skip:" needs a reason`,
		"## A\n**Skip**\n- Reload":                                                    `:2: "Skip:" needs a reason`,
		"## A\nSkip: false\n- Reload":                                                 `:2: "Skip:" needs a reason`,
		"## A\nKnown bug: -\n- Reload":                                                `:2: "Known bug:" needs a reason`,
		"## A\nTags:\n- Reload":                                                       ":2: this line names no tag",
		"## A\nTags: a Skip: b\n- Reload":                                             ":2: this line holds two marks",
		"## A\nSkip: a\nSkip: b\n- Reload":                                            ":3: this test already has",
		"## A\n- Reload\n- Skip: the rest\n- Wait":                                    ":3: this line holds for the whole test",
		"## A\nSkip: soon":                                                            ":1: this heading has no steps",
		"## A\nSkip: soon\n- Frobnicate":                                              ":3: ",
		"## Before all\nSkip: soon\n- Reload":                                         ":2: only a test can have this line",
		"## G\n### After all\n- Reload":                                               ":2: this heading applies to the whole file",
		"## Before all\n- Click ${a}\n\n|a|\n|-|\n|1|\n## A\n- Reload":                ":4: only a test can have a table",
		"## Before all\n- Click ${a}\n## A\n- Remember the URL as a":                  ":2: nothing gives ${a}",
		"## After all\n- Click ${a}\n## A\n- Remember the URL as a":                   ":2: nothing gives ${a}",
		"## After all\n- Remember the URL as a\n## A\n- Click ${a}":                   ":4: nothing gives ${a}",
		"## Before all\n- Remember the URL as a\n## A\n- Click ${a}\n\n|a|\n|-|\n|1|": `:6: "Before all" remembers ${a}`,
	} {
		if _, mistakes := Parse("t.md", []byte(text), Options{}); !strings.Contains(listed(mistakes), want) {
			t.Errorf("%q: got %q, want %q", text, listed(mistakes), want)
		}
	}
}
