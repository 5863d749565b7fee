// Package secret keeps known secrets out of text, in the encodings that pages, addresses and logs give them.
package secret

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Mask is what a secret reads as.
const Mask = "********"

// A secret shorter than this is masked only where it stands as a word, or it would blot out all other text.
const shortSecret = 4

// A secret longer than this is also known by its start, since pages and names of elements cut long tokens short.
const longSecret = 32

// Set holds the secrets of one test. Its zero value is empty.
type Set struct {
	values  []string
	pattern *regexp.Regexp
}

// Add makes a value secret.
func (s *Set) Add(values ...string) {
	for _, value := range values {
		if value = strings.TrimSpace(value); value != "" && value != Mask && !slices.Contains(s.values, value) {
			s.values, s.pattern = append(s.values, value), nil
		}
	}
}

// Values returns the secrets.
func (s *Set) Values() []string { return slices.Clone(s.values) }

// In reports whether the text holds a secret.
func (s *Set) In(text string) bool { return len(s.values) > 0 && s.compiled().MatchString(text) }

// Mask replaces each secret in the text.
func (s *Set) Mask(text string) string {
	if len(s.values) == 0 {
		return text
	}
	return s.compiled().ReplaceAllLiteralString(text, Mask)
}

// MaskAll masks every string that the pointer leads to. It leaves named string types, which hold constants, and the
// fields tagged mask:"-". A field that is added to a record later is thus safe unless someone says otherwise.
func (s *Set) MaskAll(pointer any) {
	if len(s.values) > 0 {
		s.maskValue(reflect.ValueOf(pointer))
	}
}

func (s *Set) maskValue(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		if v.Type() == reflect.TypeFor[string]() && v.CanSet() {
			v.SetString(s.Mask(v.String()))
		}
	case reflect.Pointer:
		if !v.IsNil() {
			s.maskValue(v.Elem())
		}
	case reflect.Slice:
		for i := range v.Len() {
			s.maskValue(v.Index(i))
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() && field.Tag.Get("mask") != "-" {
				s.maskValue(value)
			}
		}
	default:
	}
}

func (s *Set) compiled() *regexp.Regexp {
	if s.pattern == nil {
		var forms []string
		// The longest comes first, so that a secret within another leaves nothing of the outer one.
		for _, value := range slices.SortedFunc(slices.Values(s.values), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
			forms = append(forms, patterns(strings.ToValidUTF8(value, "\uFFFD"))...)
		}
		s.pattern = regexp.MustCompile(strings.Join(forms, "|"))
	}
	return s.pattern
}

func patterns(value string) []string {
	var spelled strings.Builder
	grouped := regexp.MustCompile(`^[\d -]{12,}$`).MatchString(value)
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
	for offset := range 3 {
		encoded := base64.RawStdEncoding.EncodeToString(append(make([]byte, offset), value...))
		// The characters at the two ends also depend on the neighbouring bytes.
		core := encoded[(offset*8+5)/6 : (offset+len(value))*8/6]
		if len(core) > shortSecret {
			core = strings.NewReplacer("+", `(?:[+-]|%2[Bb])`, "/", `(?:[/_]|%2[Ff])`).Replace(core)
			forms = append(forms, core+`[A-Za-z0-9+/_-]?={0,2}`)
		}
	}
	return forms
}
