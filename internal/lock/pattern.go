package lock

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/secret"
)

var (
	number = regexp.MustCompile(`\d+`)
	// A word of six or more that mixes letters and digits in turn, a UUID, or a long number.
	generatedID = regexp.MustCompile(`(?i)\b[0-9a-f]{8}-[0-9a-f-]{27}\b|\b\d{6,}\b|\b[a-z]*\d+[a-z]+\d[a-z0-9]*\b|\b[a-z0-9]{8,}\d[a-z0-9]*\b|\b[a-z]*\d[a-z0-9]{8,}\b`)
	moment      = regexp.MustCompile(`(?i)\b\d{1,2}:\d\d|\b\d{4}-\d\d-\d\d|\b\d{1,2}[/.]\d{1,2}[/.]\d{2,4}\b|\bago\b|\bjust now\b|\b\d+ ?ms\b|` +
		`\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d{1,4}\b`)
	address = regexp.MustCompile(`https?://[^\s"')]+`)
)

// Volatile reports whether a text holds a time, a date or a generated id.
func Volatile(text string) bool { return moment.MatchString(text) || generatedID.MatchString(text) }

// AddressPattern reduces an address to its path, and its route if it has one in the fragment, with ":id" for each part
// that looks generated.
func AddressPattern(raw string) string {
	parsed, err := url.Parse(raw)
	if err != nil {
		return raw
	}
	path := parsed.Path
	if route, _, _ := strings.Cut(parsed.Fragment, "?"); strings.HasPrefix(strings.TrimPrefix(route, "!"), "/") {
		path += "#" + route
	}
	parts := strings.Split(path, "/")
	for i, part := range parts {
		if part != "" && number.FindString(part) == part || generatedID.MatchString(part) {
			parts[i] = ":id"
		}
	}
	return strings.Join(parts, "/")
}

// RequestPattern is a request's method and its AddressPattern.
func RequestPattern(method, url string) string { return method + " " + AddressPattern(url) }

// Covers reports whether a request has a remembered pattern, in which a variable or a secret stands for any value.
func Covers(pattern, method, url string) bool {
	return slices.EqualFunc(strings.Split(pattern, "/"), strings.Split(RequestPattern(method, url), "/"), func(known, part string) bool {
		return known == part || strings.Contains(known, "${") || strings.Contains(known, secret.Mask)
	})
}

// Writes returns those of the request patterns that change something.
func Writes(requests []string) []string {
	return slices.DeleteFunc(slices.Clone(requests), func(r string) bool {
		return strings.HasPrefix(r, "GET ") || strings.HasPrefix(r, "HEAD ") || strings.HasPrefix(r, "OPTIONS ")
	})
}

// Signature is what two occurrences of one signal have in common.
func Signature(s result.Signal) string {
	switch s.Kind {
	case result.HTTPError, result.RequestFailed:
		return string(s.Kind) + " " + RequestPattern(s.Method, s.URL)
	default:
		line, _, _ := strings.Cut(s.Text, "\n")
		line = address.ReplaceAllStringFunc(line, AddressPattern)
		text := []rune(withoutNumbers(line))
		return string(s.Kind) + " " + string(text[:min(len(text), 160)])
	}
}

func withoutNumbers(text string) string {
	return number.ReplaceAllString(generatedID.ReplaceAllString(text, "#"), "#")
}
