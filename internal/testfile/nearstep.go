package testfile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/plainstep/plainstep/internal/step"
)

var (
	wrapping = regexp.MustCompile("^(?:`+([^`]+)`+|\\((.+)\\)|\\\\?\\[(.+?)\\\\?\\]|\\{(.+)\\})\\.?$")
	leadIn   = regexp.MustCompile(`(?i)^(?:after(?:wards)?|before|once|when|as soon as|if|upon|on|in|at|from|now|next|then|also|finally|lastly)\b[^,]*,\s+(.+)`)
	// checkVerb hardly starts anything but a check, while an actionVerb also starts remarks.
	checkVerb  = regexp.MustCompile(`(?i)^(verify|expect|assert|ensure|validate|(check|confirm) (that|the))\s`)
	actionVerb = regexp.MustCompile(`(?i)^(search|submit|(log|sign) ?(in|out)|navigate|go to|visit|open|close|add|remove|delete|save|upload|check|confirm|make sure)\s`)
	// aboutTheTest starts a remark such as "This should be fast".
	aboutTheTest = regexp.MustCompile(`(?i)^(this|these|it|we|(the )?tests?)\s`)
	commonVerbs  = []string{"expect", "verify", "assert", "check", "click", "type", "enter", "select", "choose", "press"}
)

// isNearStep says whether a line is meant as a step, though it does not read as one as it stands.
func isNearStep(text string, inSentence bool) bool {
	if len(text) > step.MaxLineBytes {
		return false
	}
	if found := wrapping.FindStringSubmatch(text); found != nil {
		text = strings.TrimSpace(strings.Join(found[1:], ""))
		inSentence = inSentence || sentenceEnd.MatchString(text)
	}
	if found := leadIn.FindStringSubmatch(text); found != nil {
		text = found[1]
	}
	if isAside(text) || pointer.MatchString(text) || verbAsNoun.MatchString(text) && !literal.MatchString(text) {
		return false
	}
	text = withVerbMended(text)
	commands := handVerb.MatchString(text) || actionVerb.MatchString(text)
	return likenessOf(text, true) == likeStep || isClearCheck(text) || commands && (!inSentence || literal.MatchString(text))
}

// isClearCheck says whether a text demands something of the page.
func isClearCheck(text string) bool {
	if checkVerb.MatchString(text) {
		return !isAside(text)
	}
	if !demand.MatchString(text) || aboutTheTest.MatchString(text) {
		return false
	}
	steps := understand(text)
	return steps != nil && steps[0].Verb.IsCheck()
}

// withVerbMended undoes a slip of the finger in the first word: one wrong letter, or letters out of order.
func withVerbMended(text string) string {
	word, rest, _ := strings.Cut(text, " ")
	word = strings.ToLower(word)
	letters := func(word string) []byte { return slices.Sorted(slices.Values([]byte(word))) }
	for _, verb := range commonVerbs {
		if len(word) < 3 || len(word) > len(verb)+1 || word[0] != verb[0] || word == verb+"s" {
			continue
		}
		if levenshtein.ComputeDistance(word, verb) <= 1 || slices.Equal(letters(word), letters(verb)) {
			// "Clock changes break this" is no slip, since it is no step with the verb either.
			if mended := verb + " " + rest; likenessOf(mended, true) == likeStep {
				return mended
			}
		}
	}
	return text
}
