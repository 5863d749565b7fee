package lexicon

import (
	"regexp"

	"github.com/plainstep/plainstep/internal/dom"
)

var (
	errorWording = regexp.MustCompile(`(?i)\b(errors?|exception|fail(ed|ure)|invalid|incorrect|denied|declined|refused|rejected|forbidden|unable|unavailable|` +
		`could ?n[o']t|can ?(no|')t|wrong|try again|timed out|expired|oops|sorry|not (allowed|supported|valid|found|saved|sent)|too (large|big|long|short|many)|` +
		`(is|are) required|must (be|have|contain|not)|already (exists|taken|in use)|do(es)? ?n[o']t match)\b`)
	noError          = regexp.MustCompile(`(?i)\b(no|0|zero|without)\s+(\w+\s+)?(error|fail)|\b(errors?|failed|failures?):? (0|none)\b`)
	breakdownWording = regexp.MustCompile(`(?i)^\W*((oops|sorry|uh.oh|error)\W+)*(something('s| has)? (went|gone) wrong|(\d+\W+)?(internal |an )?(server|application|unexpected|fatal|runtime|network) error|` +
		`an error (has )?occurred|(404\W+)?(page )?not found\W*$|404\W*$|(\d+\W+)?(service (temporarily )?unavailable|bad gateway)|(we )?(failed to|unable to|were unable to|could(n't| not)|can't|cannot) (load|fetch|reach)|` +
		`.{0,30} (could(n't| not) be loaded|failed to load)|error (while )?(loading|fetching)|(there was|we ran into) (a problem|an error)|no (network|internet) connection)`)
	successWording = regexp.MustCompile(`(?i)\b(success\w*|thanks?|saved|updated|created|added|deleted|removed|sent|copied|done|completed?|confirmed|accepted|` +
		`submitted|published|uploaded|applied|archived|placed|welcome)\b|✓|✔`)
)

// SoundsLikeError reports whether a text tells of something that went wrong.
func SoundsLikeError(text string) bool {
	return SoundsLikeBreakdown(text) || errorWording.MatchString(noError.ReplaceAllString(dom.Normalize(text), ""))
}

// SoundsLikeBreakdown reports whether a line says that the app could not show what it should.
func SoundsLikeBreakdown(line string) bool {
	return len(line) < 200 && breakdownWording.MatchString(line)
}

// SoundsLikeSuccess reports whether a text confirms that something was done.
func SoundsLikeSuccess(text string) bool {
	return successWording.MatchString(text) && !SoundsLikeError(text)
}
