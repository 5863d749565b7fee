package secret

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// A secret shorter than this is masked only where it stands as a word, or it would blot out all other text.
const shortSecret = 4

// A secret longer than this is also known by its start, since pages and names of elements cut long tokens short.
const longSecret = 32

var cardNumber = regexp.MustCompile(`^[\d -]{12,}$`)

// known is a value that is sought in all its encodings.
type known struct {
	value string
	// signs are in lower case, and every encoding holds one. Most texts hold none, so most patterns are never compiled.
	signs   []string
	pattern *regexp.Regexp
}

func newKnown(value string) *known {
	valid := strings.ToValidUTF8(value, "\uFFFD")
	start := valid[:min(len(valid), longSecret)]
	signs := []string{longestRun(start), hex.EncodeToString([]byte(start))}
	if cardNumber.MatchString(valid) {
		signs[0] = ""
	}
	for _, core := range base64Cores(start) {
		signs = append(signs, longestRun(core))
	}
	return &known{value: value, signs: signs}
}

// longestRun returns the longest stretch of a text that no escaping changes.
func longestRun(text string) (longest string) {
	for run := range strings.FieldsFuncSeq(text, func(c rune) bool { return !isAlphanumeric(c) }) {
		if len(run) > len(longest) {
			longest = run
		}
	}
	return strings.ToLower(longest)
}

// in finds the value in a text, which is also given in lower case.
func (k *known) in(text, lower string) (found []span) {
	if !slices.ContainsFunc(k.signs, func(sign string) bool { return strings.Contains(lower, sign) }) {
		return nil
	}
	if k.pattern == nil {
		k.pattern = regexp.MustCompile(strings.Join(patterns(strings.ToValidUTF8(k.value, "\uFFFD")), "|"))
	}
	for _, at := range k.pattern.FindAllStringIndex(text, -1) {
		found = append(found, span{at[0], at[1]})
	}
	return found
}

// cutAt finds the start of the value at the end of a text that was shortened before the value was known.
func (k *known) cutAt(text string) (span, bool) {
	for n := min(len(k.value), longSecret); n >= minDistinctive; n-- {
		if strings.HasSuffix(text, k.value[:n]) {
			return span{len(text) - n, len(text)}, true
		}
	}
	return span{}, false
}

func patterns(value string) []string {
	var spelled strings.Builder
	grouped := cardNumber.MatchString(value)
	for i, char := range value {
		switch {
		case grouped && (char == ' ' || char == '-'):
		case grouped && i > 0:
			// Pages regroup card numbers.
			spelled.WriteString(`(?:[ +-]|%20)?` + string(char))
		default:
			spelled.WriteString(spellings(char))
		}
	}
	if utf8.RuneCountInString(value) < shortSecret {
		return []string{wordEdge(value[0]) + spelled.String() + wordEdge(value[len(value)-1])}
	}
	forms := []string{spelled.String(), "(?i:" + hex.EncodeToString([]byte(value)) + ")"}
	if len(value) >= 2*shortSecret {
		forms[0] = "(?i:" + forms[0] + ")" // A style may show it in capitals.
	}
	if runes := []rune(value); len(runes) > longSecret {
		var start strings.Builder
		for _, char := range runes[:longSecret] {
			start.WriteString(spellings(char))
		}
		forms = append(forms, start.String()+`[^\s"'<>]*`)
	}
	return append(forms, base64Forms(value)...)
}

func wordEdge(b byte) string {
	if b < utf8.RuneSelf && (unicode.IsLetter(rune(b)) || unicode.IsDigit(rune(b))) {
		return `\b`
	}
	return ""
}

// spellings matches a character as itself, or as addresses, JSON, HTML and quoted steps escape it.
func spellings(char rune) string {
	plain := regexp.QuoteMeta(string(char))
	if char < utf8.RuneSelf && (unicode.IsLetter(char) || unicode.IsDigit(char)) {
		return plain
	}
	var percent, json strings.Builder
	for _, b := range []byte(string(char)) {
		fmt.Fprintf(&percent, "%%(?:25)*%02x", b)
	}
	for _, unit := range utf16.Encode([]rune{char}) {
		fmt.Fprintf(&json, `\\+u%04x`, unit)
	}
	escapes := fmt.Sprintf(`%s|%s|&#0*%d;|&#x0*%x;`, percent.String(), json.String(), char, char)
	// A page with no charset sends a form in Windows-1252, and what that lacks as a character reference.
	if b, fits := charmap.Windows1252.EncodeRune(char); fits {
		escapes += fmt.Sprintf("|%%(?:25)*%02x", b)
	} else {
		escapes += fmt.Sprintf("|%%26%%23%d%%3b", char)
	}
	if entity, named := map[rune]string{'&': "amp", '<': "lt", '>': "gt", '"': "quot", '\'': "apos"}[char]; named {
		escapes += "|&" + entity + ";"
	}
	switch {
	case unicode.IsSpace(char):
		return `(?i:` + escapes + `|%2b|&nbsp;|\\[nrt]|[+\s\x{a0}])`
	case strings.ContainsRune(`'"‘’“”`, char):
		plain = `['"‘’“”]`
	}
	return `(?:(?i:` + escapes + `)|\\*` + plain + `)`
}

// base64Forms matches the value wherever it falls in a longer encoded text, as in a Basic authorization header.
func base64Forms(value string) (forms []string) {
	for _, core := range base64Cores(value) {
		core = strings.NewReplacer("+", `(?:[+-]|%2[Bb])`, "/", `(?:[/_]|%2[Ff])`).Replace(core)
		forms = append(forms, core+`[A-Za-z0-9+/_-]?={0,2}`)
	}
	return forms
}

// base64Cores leaves out the characters at the two ends, which also depend on the neighbouring bytes.
func base64Cores(value string) (cores []string) {
	for offset := range 3 {
		encoded := base64.RawStdEncoding.EncodeToString(append(make([]byte, offset), value...))
		if from, to := (offset*8+5)/6, (offset+len(value))*8/6; to-from > shortSecret {
			cores = append(cores, encoded[from:to])
		}
	}
	return cores
}
