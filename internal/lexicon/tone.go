package lexicon

import (
	"regexp"

	"github.com/plainstep/plainstep/internal/dom"
)

var (
	errorWording = regexp.MustCompile(`(?i)\b(errors?|exception|fail(ed|ure)|invalid|incorrect|denied|declined|refused|rejected|forbidden|unable|unavailable|` +
		`could ?n[o']t|can ?(no|')t|wrong|try again|timed out|expired|oops|sorry|not (allowed|supported|valid|found|saved|sent)|too (large|big|long|short|many)|` +
		`(is|are) required|must (be|have|contain|not)|already (exists|taken|in use)|do(es)? ?n[o']t match)\b`)
	noError        = regexp.MustCompile(`(?i)\b(no|0|zero|without)\s+(\w+\s+)?(error|fail)|\b(errors?|failed|failures?):? (0|none)\b`)
	successWording = regexp.MustCompile(`(?i)\b(success\w*|thanks?|saved|updated|created|added|deleted|removed|sent|copied|done|completed?|confirmed|accepted|` +
		`submitted|published|uploaded|applied|archived|placed|welcome)\b|✓|✔`)
)

// SoundsLikeError reports whether a text tells of something that went wrong.
func SoundsLikeError(text string) bool {
	return errorWording.MatchString(noError.ReplaceAllString(dom.Normalize(text), ""))
}

// SoundsLikeSuccess reports whether a text confirms that something was done.
func SoundsLikeSuccess(text string) bool {
	return successWording.MatchString(text) && !SoundsLikeError(text)
}
