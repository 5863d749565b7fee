package mail

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/secret"
)

var (
	// codeShape is a group of digits, perhaps in two halves, or of capitals with a digit among them.
	codeShape = regexp.MustCompile(`(?:^|[\s:("'“])(\d(?: \d){3,7}|[A-Z]{1,2}-\d{4,10}|\d{3,4}[ -]\d{3,4}|\d{4,10}|[A-Z0-9]{3,5}-[A-Z0-9]{3,5}|[A-Z0-9]{5,12})(?:$|[\s)"'”]|[.,;!](?:\s|$))`)
	codeWord  = regexp.MustCompile(`(?i)\b(code|pin|otp|passcode|password|token|to (sign|log) ?in|to (verify|confirm) your)\b`)
	// givenCode has any shape, since the words before it leave no doubt.
	givenCode = regexp.MustCompile(`(?i)\b(?:code|pin|passcode|password)(?: is:?|:) +(\S{5,}?)[.,]?(?:\s|$)`)
	// otherCode is what else is called so.
	otherCode = regexp.MustCompile(`(?i)\b(post(al)?|zip|area|country|promo|discount|coupon|voucher|tax|sort|status|error) code\b|©|copyright`)
	otherUse  = regexp.MustCompile(`(?i)\b(order|invoice|account|ticket|call|phone|number|no\.|in|for)\W*$`)
	digit     = regexp.MustCompile(`\d`)
	letter    = regexp.MustCompile(`[A-Za-z]`)
)

// Codes returns what the message calls a code, without the spaces that make it easier to read.
func (m *Message) Codes() (codes []string) {
	for _, code := range m.codesAsWritten() {
		codes = append(codes, strings.ReplaceAll(code, " ", ""))
	}
	return slices.Compact(slices.Sorted(slices.Values(codes)))
}

// Secrets returns its codes in both forms.
func (m *Message) Secrets() []string { return append(m.codesAsWritten(), m.Codes()...) }

// codesAsWritten finds them on a line that speaks of one or, failing that, alone on a line after it.
func (m *Message) codesAsWritten() []string {
	var named, alone []string
	announced := false
	for _, line := range m.lines {
		line = strings.TrimSpace(line)
		ofItsOwn := otherCode.ReplaceAllString(line, "")
		says, known := codeWord.MatchString(ofItsOwn), len(named)
		for _, at := range codeShape.FindAllStringSubmatchIndex(line, -1) {
			switch code := line[at[2]:at[3]]; {
			case !digit.MatchString(code) && !strings.Contains(code, "-"):
			case code == line && announced:
				alone = append(alone, code)
			case says && !otherUse.MatchString(line[:at[2]]):
				named = append(named, code)
			}
		}
		if given := givenCode.FindStringSubmatch(ofItsOwn); given != nil && len(named) == known && digit.MatchString(given[1]) {
			named = append(named, given[1])
		}
		announced = announced || says
	}
	if len(named) == 0 {
		return alone
	}
	return named
}

// Tokens returns the parts of its links that no person would have made up.
func (m *Message) Tokens() (tokens []string) {
	const mixedLength, anyLength = 8, 20
	for _, link := range m.Links {
		address, err := url.Parse(link)
		if err != nil {
			continue
		}
		for _, part := range strings.FieldsFunc(address.EscapedPath()+"&"+address.RawQuery+"&"+address.EscapedFragment(), func(c rune) bool { return strings.ContainsRune("/&?=", c) }) {
			isWords := strings.ToLower(part) == part && !digit.MatchString(part)
			isAddress := strings.Contains(part, "@") || strings.Contains(part, "%40")
			if !isAddress && (len(part) >= mixedLength && digit.MatchString(part) && letter.MatchString(part) || len(part) >= anyLength && !isWords) {
				tokens = append(tokens, part)
			}
		}
	}
	return tokens
}

// WithoutCodes masks what may be a code in the subject of a message that has not been read.
func WithoutCodes(subject string) string {
	for _, code := range (&Message{lines: []string{subject}}).codesAsWritten() {
		subject = strings.ReplaceAll(subject, code, secret.Mask)
	}
	return subject
}
