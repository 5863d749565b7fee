package secret

import (
	"regexp"
	"strings"
	"unicode"
)

const (
	minGenerated   = 12
	minDistinctive = 8
)

var (
	tokenAlphabet = regexp.MustCompile(`^[\w.~+/%:|$-]+=*$`)
	uuid          = regexp.MustCompile(`(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	// contact is an address of a page, a file or a person.
	contact = regexp.MustCompile(`^(/[\w.-]+)+/?$|^\.+/|://|^[^@\s]+@[\w-]+(\.[\w-]+)+$`)
	// dottedName is the key of a translation or a setting, such as checkout.title2024.
	dottedName = regexp.MustCompile(`^(?:[a-z]{2,}(?:[A-Z_-][a-z]{2,})*\d{0,4}(?:\.|$)){2,}$`)
	// stateWord is what stands in the place of a secret that is not there, or says what is wrong with it.
	stateWord = regexp.MustCompile(`(?i)^(true|false|null|nil|none|undefined|nan|yes|no|not|is|was|has|must|should|can't|cannot|too|does|do|at|please|` +
		`required|optional|invalid|valid|missing|expired|empty|blank|unset|wrong|incorrect|mismatch|unknown|revoked|deleted|string|bearer|basic|include|omit|` +
		`\[?(redacted|filtered|hidden)\]?|\[object|[*•●.…]+)[.,!]?$`)
	stockPassword = regexp.MustCompile(`(?i)^((wrong|bad|new|old|my)[ _-]?)?(pass(word)?|secret|admin|test|testing|user|guest|demo|root|wrong|invalid|incorrect|short|weak|bad|empty|token)$`)
)

// looksGenerated tells a token from a word, a date, a slug or an order number.
func looksGenerated(value string) bool {
	if len(value) < minGenerated || !tokenAlphabet.MatchString(value) || strings.Contains(value, "://") {
		return false
	}
	turns := 0
	for part := range strings.FieldsFuncSeq(value, func(c rune) bool { return !isAlphanumeric(c) }) {
		if len(part) >= minDistinctive && strings.ContainsFunc(part, unicode.IsDigit) && strings.ContainsFunc(part, unicode.IsLetter) {
			return true
		}
		for i := 1; i < len(part); i++ {
			a, b := rune(part[i-1]), rune(part[i])
			if unicode.IsDigit(a) != unicode.IsDigit(b) || unicode.IsLower(a) && unicode.IsUpper(b) {
				turns++
			}
		}
	}
	// Random text turns from one class of character to another far more often than names do.
	const charactersPerTurn = 6
	return turns > 2 && turns*charactersPerTurn >= len(value) || uuid.MatchString(value)
}

// isDistinctive says that a value can be masked wherever it stands, and take no ordinary text with it.
func isDistinctive(value string) bool {
	if len(value) < minDistinctive || strings.ContainsFunc(value, unicode.IsSpace) || isStandIn(value) {
		return false
	}
	plain := !strings.ContainsFunc(value, unicode.IsDigit) && len(value) < 2*minDistinctive
	return looksGenerated(value) || !plain && !contact.MatchString(value)
}

// isStandIn says that a value is no secret, whatever its name.
func isStandIn(value string) bool {
	return value == "" || strings.Contains(value, "${") || strings.Contains(value, Mask) || stateWord.MatchString(value)
}

// isComplaint recognises what an app says of a secret, as in {"password": "is too short"}.
func isComplaint(value string) bool {
	for word := range strings.FieldsSeq(value) {
		if stateWord.MatchString(word) {
			return true
		}
	}
	return false
}

// LooksLikePassword judges a typed value when nothing is known of its field.
func LooksLikePassword(value string) bool {
	has := func(class func(rune) bool) bool { return strings.ContainsFunc(value, class) }
	return isDistinctive(value) && has(unicode.IsLower) && has(unicode.IsDigit) && (has(unicode.IsUpper) || strings.ContainsAny(value, "!@#$%^&*?") || looksGenerated(value))
}

// IsStock says that a password is a word such as "admin" or "wrong", which a title may well use for its meaning.
func IsStock(value string) bool { return stockPassword.MatchString(value) }

// minTelling is the length from which a secret is masked in tests that do not use it. A shorter one would blot out ordinary words.
const minTelling = 6

// IsTelling says that a secret is unlikely to stand in a text by chance.
func IsTelling(value string) bool { return len(value) >= minTelling && !IsStock(value) }

func isAlphanumeric(c rune) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}
