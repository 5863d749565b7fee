package step

import "regexp"

var (
	// unseen names what no page shows, so that to call it absent would always pass.
	unseen = regexp.MustCompile(`(?i)^(the |an? )?(cookie ["'].*["']|["'].*["'] cookie|(response|request) (header|field)\b.*|status code|(local|session) storage\b.*)$|["'] (in|of|from) the response$`)
	// otherwise begins the branch that a condition does not have.
	otherwise = regexp.MustCompile(`(?i)[,;.] *(or )?(otherwise|else)\b| (otherwise|or else) `)
	inQuotes  = regexp.MustCompile(`"[^"]*"|“[^”]*”`)
)

// beyondFault says what is wrong with a step about something other than the page.
func beyondFault(s Step) (message, suggestion string) {
	switch {
	case (s.Verb == AssertHidden || s.Verb.IsCheck() && s.Negated) && unseen.MatchString(s.Target):
		return "this would be looked for on the page, where it never is", `Check what the page shows because of it. For an answer, write: Expect "name" in the response not to exist.`
	case s.Verb == AssertSent && s.Negated && s.Extra != "":
		return "this would pass for any other number of times, even a greater one", "Say how often it is sent, as in: to have been sent once."
	}
	return "", ""
}
