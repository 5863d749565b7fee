package step

import (
	"regexp"
	"strings"

	"github.com/plainstep/plainstep/internal/secret"
)

// Mask is what a secret reads as in every output.
const Mask = secret.Mask

var (
	nameWord    = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)
	acronymEnd  = regexp.MustCompile(`([A-Z])([A-Z][a-z])`)
	secretWords = wordsOf("pass pw pwd key keys otp totp mfa pin card cvv cvc ssn jwt auth bearer cookie credential credentials")
	// secretParts give a secret away even inside a longer word, as in PGPASSWORD.
	secretParts = regexp.MustCompile(`password|passwd|passphrase|passcode|secret(s|key)?$|tokens?$|(api|access|private)key|cardn(o|um)|creditcard`)
)

// IsSecretName says whether a variable's name marks its value as a secret, as SHOP_PASSWORD and apiKey do.
func IsSecretName(name string) bool {
	for _, word := range nameWord.FindAllString(acronymEnd.ReplaceAllString(name, "${1}_$2"), -1) {
		word = strings.ToLower(word)
		if secretWords[word] || secretParts.MatchString(word) {
			return true
		}
	}
	return false
}

// secretField recognises the description of a field for secrets.
var secretField = regexp.MustCompile(`(?i)pass(word|code|phrase)|\b(pin|cvv|cvc|otp|secret)\b|(security|verification|one.time) code|card number`)

// AsksForSecret says whether the description of a field, or the question of a prompt, is about a secret.
func AsksForSecret(description string) bool { return secretField.MatchString(description) }
