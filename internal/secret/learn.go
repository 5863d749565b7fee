package secret

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"regexp"
	"strings"
)

const (
	// Longer texts are an app's data, and only their start is searched for tokens.
	maxLearned = 256 << 10
	// minUnnamed is the least length of a stored value that is a token by its looks alone.
	minUnnamed = 16
)

// identifier is the name of what an app stores in order to show it, or to put it in addresses.
var identifier = regexp.MustCompile(`^(id|uuid|guid|slug|sku|version|build|revision|commit|etag|number|path|url|page|route|file|query|search|draft)$`)

// Learn remembers the tokens that can be recognised in what an app says, so that they are masked where they stand alone too.
func (s *Set) Learn(text string) {
	for _, value := range InAnswer(text[:min(len(text), maxLearned)]) {
		if isDistinctive(value) {
			s.AddEncoded(value)
		}
	}
}

// AddEncoded adds values that may have been escaped for an address or for JSON, and what they stand for.
func (s *Set) AddEncoded(values ...string) {
	for _, value := range values {
		s.Add(value)
		for _, unescape := range []func(string) (string, error){url.PathUnescape, url.QueryUnescape, unescapeJSON} {
			if plain, err := unescape(value); err == nil {
				s.Add(plain)
			}
		}
	}
}

func unescapeJSON(value string) (plain string, err error) {
	err = json.Unmarshal([]byte(`"`+value+`"`), &plain)
	return plain, err
}

// LearnStored looks at a cookie or an item of storage. A theme, a language or the user's name stays readable.
func (s *Set) LearnStored(name, value string) {
	if plain, err := url.PathUnescape(value); err == nil {
		value = plain
	}
	if value = strings.Trim(value, `"`); s.has[value] {
		return
	}
	s.Learn(value)
	parts := words(name)
	switch {
	case strings.HasPrefix(value, "{") || strings.HasPrefix(value, "[") || len(value) > maxReach || !isDistinctive(value):
	case namingOf(name) >= hinting || IsName(name),
		len(value) >= minUnnamed && looksGenerated(value) && (len(parts) == 0 || !identifier.MatchString(parts[len(parts)-1])):
		s.Add(value)
		// A signed cookie holds the session's id beside its signature, and logs show the id alone.
		for part := range strings.FieldsFuncSeq(value, func(c rune) bool { return strings.ContainsRune(".:|", c) }) {
			if len(part) >= minUnnamed && looksGenerated(part) {
				s.Add(part)
			}
		}
	}
}

// LearnHeader looks at a header that a page has sent.
func (s *Set) LearnHeader(name, value string) {
	for _, found := range InHeader(name, value) {
		// A page that is signed out may send "Bearer null".
		if isDistinctive(found) {
			s.Add(found)
		}
	}
}

// IsHeader says whether a header carries credentials.
func IsHeader(name string) bool {
	name = strings.ToLower(name)
	return name != "idempotency-key" && (namingOf(name) >= hinting || IsName(name))
}

// InHeader returns the secrets in a header.
func InHeader(name, value string) (values []string) {
	switch {
	case strings.EqualFold(name, "cookie"):
		for cookie := range strings.SplitSeq(value, ";") {
			// A cookie such as "lang=en" would be blotted out of every page.
			if key, text, _ := strings.Cut(cookie, "="); len(text) >= minDistinctive || IsName(key) {
				values = append(values, text)
			}
		}
	case IsHeader(name):
		// A scheme such as "Bearer" comes first.
		credential := value[strings.LastIndex(value, " ")+1:]
		values = append(values, credential)
		if login, err := base64.StdEncoding.DecodeString(credential); err == nil && strings.HasPrefix(value, "Basic ") {
			_, password, _ := strings.Cut(string(login), ":")
			values = append(values, password)
		}
	}
	return values
}

// LearnEnvironment looks at NAME=VALUE lines, as the environment and .env files hold them.
func (s *Set) LearnEnvironment(lines []string) {
	for _, line := range lines {
		name, value, _ := strings.Cut(line, "=")
		value = strings.Trim(strings.TrimSpace(value), `"'`)
		switch s.AddEncoded(valuesAt(value, shaped(value))...); {
		case len(value) < shortSecret || isStandIn(value) || contact.MatchString(value) && !looksGenerated(value) || strings.HasSuffix(name, "PWD") && value[0] == '/':
		case namingOf(name) == certain, namingOf(name) == hinting && isDistinctive(value), IsName(name) && looksGenerated(value) && value[0] != '/':
			s.Add(value)
		}
	}
}
