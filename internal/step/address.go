package step

import (
	"net/url"
	"regexp"
	"strings"
)

// RequestMatcher tells the requests that a step is about.
func (s Step) RequestMatcher() func(method, address string) bool {
	matches := AddressMatcher(s.Value)
	return func(method, address string) bool { return s.Method == method && matches(address) }
}

// AddressMatcher reads a pattern in which * stands for anything. One that starts with / is for the path, and the query
// counts only if the pattern has one.
func AddressMatcher(pattern string) func(address string) bool {
	source := strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")
	onPath := strings.HasPrefix(pattern, "/")
	if !onPath && !strings.Contains(pattern, "://") {
		source = `(.*[/.])?` + source + `(/.*)?`
	}
	compiled := regexp.MustCompile("^" + strings.ToValidUTF8(source, "") + "/?$")
	return func(address string) bool {
		parsed, err := url.Parse(address)
		if err != nil {
			return false
		}
		subject := parsed.Path
		if !onPath {
			subject = parsed.Scheme + "://" + parsed.Host + subject
		}
		if strings.Contains(pattern, "?") {
			subject += "?" + parsed.RawQuery
		}
		return compiled.MatchString(subject)
	}
}
