package explain

import (
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/result"
)

func anyOf(alternatives ...string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(?:` + strings.Join(alternatives, "|") + `)\b`)
}

// The words by which pages tell of their state.
var (
	signInWords = anyOf(`(?:sign|log)[ _-]?(?:in|on)`, `authenticate`, `sso`, `session (?:has )?(?:expired|ended|timed out)`, `(?:signed|logged) out`)
	// sessionWords are in the addresses that sign in and out.
	sessionWords = anyOf(`(?:sign|log)[ _-]?(?:in|on|out)`, `auth(?:enticate)?`, `sso`, `sessions?`, `token`)
	searchWords  = anyOf(`search`, `filter`, `find`, `query`)
	takenWords   = anyOf(`already (?:exists?|(?:been )?(?:taken|used|registered|added|booked)|in use|ha(?:s|ve))`, `is taken`, `in use`, `must be unique`, `duplicate`, `exists already`)
	askingWords  = anyOf(`required`, `missing`, `must`, `needs? to`, `needed`, `mandatory`, `incomplete`, `(?:can ?not|can.t) be (?:blank|empty)`, `fill (?:in|out)`,
		// "Add a guest first" asks for something, and "Newest first" does not.
		`(?:(?:an?|the|your) (?:\w+ )?\w+|\w*(?:[^t\W]|[^s\W]t|[^e\W]st)) first\W*$`,
		`please (?:enter|choose|select|pick|provide|accept|agree|confirm|tick|check the|add|complete|give|tell)`, `^(?:enter|choose|select|pick|accept|tick) (?:an?|the|your|at least|one)`)
	invalidWords = anyOf(`invalid`, `not (?:a )?valid`, `too (?:short|long|weak|small|large|big)`, `at least \d+`, `at most \d+`, `must (?:be|have|contain|include|match)`, `do(?:es)?(?: not|n.t) match`)
	brokenWords  = anyOf(`went wrong`, `error`, `failed`, `failure`, `could(?: not|n.t)`, `unable to`, `oops`, `exception`, `traceback`, `try again`, `unexpected`, `not saved`, `a problem`)
	outageWords  = anyOf(`(?:down for|under|scheduled|undergoing|planned) maintenance`, `maintenance mode`, `(?:service|temporarily) unavailable`, `bad gateway`, `gateway time-?out`,
		`be (?:right )?back (?:soon|shortly)`, `too many requests`, `rate limit(?:ed)?`, `you are offline`, `checking your browser`, `verify (?:that )?you are (?:a )?human`)
	stateWords = anyOf(`already`, `is taken`, `in use`, `(?:out of|not in) stock`, `sold out`, `fully booked`, `insufficient`, `not enough`, `expired`, `no longer (?:available|valid|exists?)`, `limit reached`,
		`reached (?:the|your)`, `quota`, `not (?:allowed|authori[sz]ed|permitted|available)`, `(?:access|permission) denied`, `(?:no|not have|n.t have) (?:permission|access)`, `forbidden`,
		`(?:is|been) (?:locked|suspended)`, `declined`, `incorrect`, `(?:wrong|invalid) (?:password|credentials|e-?mail or|username or)`, `upgrade (?:to|your)`, `verify your`)
	// barredWords are those of stateWords that mean the same wherever on a page they stand.
	barredWords = anyOf(`(?:out of|not in) stock`, `sold out`, `fully booked`, `limit reached`, `(?:access|permission) denied`, `(?:no|not have|n.t have) (?:permission|access)`,
		`not (?:authori[sz]ed|permitted)`, `only (?:an? |the )?(?:owner|admin(?:istrator)?|manager|member)s? (?:can|may)`, `(?:has|have) expired`, `(?:is|been) (?:locked|suspended)`)
	emptyWords      = anyOf(`^(?:you have |there are )?no [\w ]*(?:[^k]s|yet|found|here|file|available|data|left)`, `nothing (?:here|to|found|yet|in|match\w*)`, `is empty`, `not found`, `^0 (?:results|items|records)`, `(?:not|n.t) have any`)
	busyWords       = regexp.MustCompile(`(?i)^\W*(?:loading|please wait|\w+ing(?: \w+){0,2}(?:…|\.\.\.))\W*$`)
	unfinishedWords = anyOf(`pending`, `processing`, `queued`, `draft`, `on hold`, `not`, `nothing`, `no`)
	stepWords       = regexp.MustCompile(`(?i)\?|\b(?:are you sure|confirm|review|continue|step \d|one more|next)\b`)
	// garbageWords are what a program prints when it has lost a value: its names for nothing, mangled characters, a raw template or message key.
	garbageWords = regexp.MustCompile(`\b(?:undefined|NaN|null|Invalid Date|Infinity)\b|\[object \w+\]|&(?:amp|lt|gt|quot|nbsp|#\d+);|Ã[\x{80}-\x{bf}]|\x{fffd}|<nil>|<no value>|\{\{.*\}\}|\$\{.*\}|%[sd]\b|^[a-z]+(?:[._][a-zA-Z]+){2,}$`)
	// telemetry is what a page sends about its visitors. No feature waits for it.
	telemetry = anyOf(`analytics`, `metrics`, `telemetry`, `beacon`, `pixel`, `favicon`, `sentry`, `gtag`, `googletagmanager`, `doubleclick`, `ads`, `tracker`, `rum`)

	word   = regexp.MustCompile(`[\pL\pN]+`)
	letter = regexp.MustCompile(`\pL+`)
)

// within says whether every one of some values is among others.
func within[T comparable](some, others []T) bool {
	return !slices.ContainsFunc(some, func(value T) bool { return !slices.Contains(others, value) })
}

// wording returns a text's words without its numbers. Plurals are cut, since they follow the numbers.
func wording(text string) []string {
	words := letter.FindAllString(strings.ToLower(text), -1)
	for i, w := range words {
		words[i] = strings.TrimSuffix(w, "s")
	}
	return words
}

// hasWords says whether a text holds a phrase as whole words, in any letter case.
func hasWords(text, phrase string) bool {
	spaced := func(s string) string {
		return " " + strings.Join(word.FindAllString(strings.ToLower(s), -1), " ") + " "
	}
	return word.MatchString(phrase) && strings.Contains(spaced(text), spaced(phrase))
}

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}

const maxQuoted = 160

func clip(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return clip(line, 2*maxQuoted)
}

func quote(text string) string { return `"` + clip(text, maxQuoted) + `"` }

func quoteAll(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = quote(text)
	}
	return strings.Join(quoted, ", ")
}

// told sets a step's sentence off from the sentence around it.
func told(e *result.Step) string { return "‹" + clip(e.Sentence, maxQuoted) + "›" }

// pageSays is a line of evidence, or nothing.
func pageSays(line string) string {
	if line == "" {
		return ""
	}
	return "The page says " + quote(line)
}
