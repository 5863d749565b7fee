package step

import (
	"regexp"
	"strings"
)

// A backslash is special only before a quote, an n or ${, so that \\server\share can be written as it is.
// There, two backslashes stand for one.
var (
	needsEscape = regexp.MustCompile(`(\\*)("|\n|n|\$\{|$)`)
	escaped     = regexp.MustCompile(`(\\+)(["'“”n]|$)`)
)

// Quote writes text as a quoted value. Parsing and then expanding that gives text back.
func Quote(text string) string {
	return `"` + needsEscape.ReplaceAllStringFunc(text, func(found string) string {
		special := strings.TrimLeft(found, `\`)
		doubled := strings.Repeat(`\\`, len(found)-len(special))
		switch special {
		case "", "n":
			return doubled + special
		case "\n":
			return doubled + `\n`
		}
		return doubled + `\` + special
	}) + `"`
}

// unescape reads the inside of a value that was quoted with the given mark. It leaves \${ for Expand.
func unescape(inner, mark string) string {
	return escaped.ReplaceAllStringFunc(inner, func(found string) string {
		special := strings.TrimLeft(found, `\`)
		slashes := len(found) - len(special)
		if mark == `"` && special != "" && strings.Contains("'“”", special) {
			return found
		}
		if special == "n" && slashes%2 == 1 {
			special = "\n"
		}
		return found[:slashes/2] + special
	})
}

var referenceStart = regexp.MustCompile(`(\\*)\$\{`)

// Literal returns the payload that Expand turns into text, whatever text holds.
func Literal(text string) string { return referenceStart.ReplaceAllString(text, `$1$1\$${`) }
