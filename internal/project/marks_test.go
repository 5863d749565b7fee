//go:build unix

package project_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/browser/browsertest"
)

const markedTests = `
## Steps: Behold ${text}
- Expect the page to show "${text}"

## Before all
- Behold %s
- Remember the text of the heading as greeting

## Passes
- Behold ${greeting}

## Later
Skip: not built yet
- Behold Export

## Buggy
Known bug: no total
- Behold Total

## After all
- Behold ${greeting}
`

func TestHooksAndMarksThroughEveryDoor(t *testing.T) {
	url, _ := browsertest.Serve(t, "<h1>Hello</h1>")
	for word, want := range map[string]string{
		"Hello":  "After all passed; Before all passed; Buggy failed known bug: no total; Later skipped skipped: not built yet; Passes passed",
		"Absent": `After all skipped not run: "Before all" failed; Before all failed; Buggy skipped not run: "Before all" failed; Later skipped skipped: not built yet; Passes skipped not run: "Before all" failed`,
	} {
		for door, run := range doors {
			t.Run(word+"/"+door, func(t *testing.T) {
				f := &folder{t: t, dir: t.TempDir(), url: url}
				f.write("plainstep.yaml", "url: "+url+"\ntimeout: 500ms\ntests: [e2e]\n")
				f.write("e2e/shop.md", fmt.Sprintf(markedTests, word))
				o := run(f)
				var got []string
				for _, try := range o.tries {
					got = append(got, strings.TrimSpace(fmt.Sprintf("%s %s %s", try.Test, try.Status, try.Excuse())))
				}
				if slices.Sort(got); strings.Join(got, "; ") != want {
					t.Errorf("got %q\n%s", got, o.output)
				}
				if door != "dashboard" && !strings.Contains(o.output, "not built yet") {
					t.Errorf("the reason is not told:\n%s", o.output)
				}
				if failed := map[string]string{"CLI": "1 failed", "Go": "--- FAIL", "MCP": `"failed":1`}[door]; failed != "" && strings.Contains(o.output, failed) != (word == "Absent") {
					t.Errorf("the verdict is wrong:\n%s", o.output)
				}
			})
		}
	}
}
