package secret

import (
	"regexp"
	"slices"
	"strings"
)

// shape is a kind of token that is known on sight. The pattern's group that matches is the secret.
type shape struct {
	// signs spare most texts the pattern: a match holds one of them.
	signs   []string
	pattern *regexp.Regexp
	// fits, if set, has the last word.
	fits func(string) bool
}

// A token may follow an escape, as in %3DeyJ, but not the letters of a word.
const tokenStart = `(?:\b|%[0-9A-Fa-f]{2}|\\[nt])`

// commandWords are what follows the name of a program, up to the end of its command.
const commandWords = `(?: (?:"[^"\n]*"|'[^'\n]*'|\\\n|[^\n|;&"'])*?)?`

// notAPassword is a variable of the shell, or the ports in: docker run --name mysql -p3306:3306.
var notAPassword = regexp.MustCompile(`^\$(?:[A-Z_][A-Z_\d]*$|[a-z_]+$|\()|^[\d.:]+:\d+$`)

func isGivenPassword(value string) bool { return !isStandIn(value) && !notAPassword.MatchString(value) }

var shapes = []shape{
	{signs: []string{"eyJ"}, pattern: regexp.MustCompile(`(eyJ[\w-]{7,}=*(?:\.[\w-]*=*){0,3}\.[\w-]+)`)},
	{
		signs:   []string{"earer", "EARER"},
		pattern: regexp.MustCompile(`(?i)bearer(?: +|%20|\+)([\w.~+/|%-]*[\w~+/-]=*)`), fits: isDistinctive,
	},
	{
		signs:   []string{"uthorization", "UTHORIZATION"},
		pattern: regexp.MustCompile(`(?i)authorization\\*["']?\s*[:=,]\s*\\*["']?(?:basic|bearer|token|apikey|negotiate) +([\w.~+/|%-]*[\w~+/-]=*)`),
		fits:    func(value string) bool { return len(value) >= shortSecret && !isStandIn(value) && value != "token" },
	},
	{signs: []string{"@"}, pattern: regexp.MustCompile(`://[^\s/:@"'<>]*:([^\s/"'<>]+)@[\w\[]`), fits: func(value string) bool { return !isStandIn(value) }},
	{
		signs:   []string{"PRIVATE KEY-"},
		pattern: regexp.MustCompile(`-----BEGIN [A-Z ]*PRIVATE KEY-----(?:\s|\\n)*((?:(?:\s|\\[nr])*[A-Za-z0-9+/=]+)+)`),
	},
	{
		signs: []string{"k_live_", "k_test_", "whsec_", "sk-", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xox", "npm_", "hf_", "shpat_", "AIza", "ya29.", "SG."},
		pattern: regexp.MustCompile(tokenStart + `((?:[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|shpat_|AIza)[\w-]{10,}|` +
			`(?:sk-|npm_|hf_|ya29\.|SG\.)[\w.-]{19,}[\w-])`),
		fits: func(value string) bool {
			return looksGenerated(value) || !strings.Contains(value, "-") && !strings.HasPrefix(value, "npm_")
		},
	},
	{signs: []string{"AKIA", "ASIA"}, pattern: regexp.MustCompile(tokenStart + `(A[KS]IA[A-Z0-9]{16})\b`)},
	{signs: []string{"hooks.slack.com/"}, pattern: regexp.MustCompile(`hooks\.slack\.com/services/([\w/]{20,})`)},
	// A mailed link may name the user before its token, as in /reset/MQ/abc.
	{
		signs:   []string{"reset", "activate", "confirm", "verify"},
		pattern: regexp.MustCompile(`/(?:[a-z]+[_-])*(?:reset|activate|confirm|verify)(?:[_-][a-z]+)*/[a-z]*[A-Z\d][\w-]*/([\w.~-]{11,}[\w~-])`),
		fits:    looksGenerated,
	},
	// Other programs mean a port by -p, and a user's id by -u.
	{
		signs:   []string{"mysql", "mariadb"},
		pattern: regexp.MustCompile(`\b(?:mysql|mariadb)[\w.-]*` + commandWords + ` -p(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"';&|]+))`),
		fits:    isGivenPassword,
	},
	{
		signs: []string{"curl"},
		pattern: regexp.MustCompile(`\bcurl(?:\.exe)?` + commandWords + ` (?:-[a-zA-Z]*[uU] *|--(?:proxy-)?user[ =]+)` +
			`(?:"[^":\n]*:([^"\n]+)"|'[^':\n]*:([^'\n]+)'|[^\s:"']*:(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"';&|]+)))`),
		fits: isGivenPassword,
	},
}

// span is where a secret stands in a text.
type span struct{ start, end int }

func shaped(text string) (found []span) {
	for _, s := range shapes {
		if !slices.ContainsFunc(s.signs, func(sign string) bool { return strings.Contains(text, sign) }) {
			continue
		}
		for _, match := range s.pattern.FindAllStringSubmatchIndex(text, -1) {
			if at, ok := matchedGroup(match); ok && (s.fits == nil || s.fits(text[at.start:at.end])) {
				found = append(found, at)
			}
		}
	}
	return found
}
