package secret

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	// announcement is how a page tells that it is handing out a secret.
	announcement = regexp.MustCompile(`(?i)\b(token|secret|(api|access|secret|setup|recovery|backup) key|(recovery|backup|scratch) (code|token)|(app|temporary|generated) password)s?\b`)
	// authenticator is what a page speaks of when it shows a QR code that holds a secret.
	authenticator = regexp.MustCompile(`(?i)\b(qr|authenticator|authentication app\w*|two[- ](factor|step)|2fa|mfa|totp|otpauth)\b`)
	groupedCode   = regexp.MustCompile(`^[[:alnum:]]{4,}([ -][[:alnum:]]{4,})*$`)
)

// Page is what a page says, as one text and by its lines.
type Page interface {
	PlainText() string
	Blocks() []string
}

// LearnPage remembers the secrets that a page labels or hands out.
func (s *Set) LearnPage(page Page) {
	s.Learn(page.PlainText())
	s.LearnShown(page.Blocks())
}

// LearnShown looks at the lines of a page for secrets that it hands out in prose: one that closely follows the words
// that announce it, and those that stand alone on the next lines.
func (s *Set) LearnShown(lines []string) {
	const closely, linesBetween = 3, 2
	reach := -1
	for i, line := range lines {
		if line = strings.TrimSpace(line); len(line) > maxReach {
			continue
		} else if i <= reach && isHandedOut(line) {
			s.Add(line)
			reach = i + 1 + linesBetween
			continue
		}
		for _, at := range announcement.FindAllStringIndex(line, -1) {
			reach = i + 1 + linesBetween
			after := strings.Fields(line[at[1]:])
			for _, word := range after[:min(len(after), closely)] {
				if word = strings.Trim(word, `()"'“”.,:;`); isHandedOut(word) {
					s.Add(word)
				}
			}
		}
	}
}

// isHandedOut also knows the shorter codes that a person is meant to copy by hand.
func isHandedOut(text string) bool {
	mixed := func(group string) bool {
		first := strings.IndexFunc(group, unicode.IsDigit)
		return first >= 0 && strings.ContainsFunc(group[first:], unicode.IsLetter) && len(group) >= shortSecret
	}
	oneCase := text == strings.ToUpper(text) || text == strings.ToLower(text)
	return looksGenerated(text) ||
		len(text) >= minDistinctive && oneCase && groupedCode.MatchString(text) && slices.ContainsFunc(strings.FieldsFunc(text, func(c rune) bool { return !isAlphanumeric(c) }), mixed)
}

// SpeaksOfAuthenticator says whether a picture on a page with this text may be the QR code of a secret.
func SpeaksOfAuthenticator(text string) bool { return authenticator.MatchString(text) }
