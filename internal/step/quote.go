package step

import (
	"regexp"
	"strings"

	"github.com/plainstep/plainstep/internal/target"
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

// Describe parses the description of an element. expand, which may be nil, gives its variables their values.
func Describe(description string, expand func(string) string) target.Description {
	return target.Parse(description, Pieces(description), expand)
}

// Pieces cuts a description by the rules that its step was read by, so that a quote means the same to the matcher.
func Pieces(description string) []target.Piece {
	var pieces []target.Piece
	for rest := strings.TrimLeftFunc(description, isSpace); rest != ""; rest = strings.TrimLeftFunc(rest, isSpace) {
		t, quoted := quotation(rest, 0)
		if !quoted {
			t.end = wordEnd(rest, 0)
			t.text = rest[:t.end]
		}
		pieces, rest = append(pieces, target.Piece{Text: t.text, Quoted: quoted}), rest[t.end:]
	}
	return pieces
}
