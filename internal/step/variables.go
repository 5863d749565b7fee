package step

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// reference finds "${" with the backslashes before it and, if it is closed, the name after it.
var reference = regexp.MustCompile(`(\\*)\$\{(?:([^{}$\\"\n]+)\})?`)

// Expand replaces each ${NAME} in text, and turns each \${ into a literal ${. What it puts in is not expanded again.
func Expand(text string, lookup func(name string) (string, bool)) (string, error) {
	var unknown error
	expanded := reference.ReplaceAllStringFunc(text, func(found string) string {
		parts := reference.FindStringSubmatch(found)
		slashes, name := parts[1], strings.TrimSpace(parts[2])
		kept := slashes[:len(slashes)/2]
		if len(slashes)%2 == 1 || name == "" {
			return kept + found[len(slashes):]
		}
		value, ok := lookup(name)
		if !ok && unknown == nil {
			unknown = fmt.Errorf("unknown variable ${%s}", name)
		}
		return kept + value
	})
	if unknown != nil {
		return "", unknown
	}
	return expanded, nil
}

// Variables returns the names that text refers to, each once, in order.
func Variables(text string) []string {
	var names []string
	for _, parts := range reference.FindAllStringSubmatch(text, -1) {
		name := strings.TrimSpace(parts[2])
		if len(parts[1])%2 == 0 && name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Variables returns the names that the step reads.
func (s Step) Variables() []string {
	extra := s.Extra
	if s.Verb.Remembers() {
		extra = ""
	}
	texts := []string{s.User, s.Target, s.Onto, s.Ignored, s.Value, extra, s.Headers}
	if s.If != nil {
		texts = append(texts, s.If.Target, s.If.Value, s.If.Extra)
	}
	return Variables(strings.Join(texts, "\n"))
}

// HeaderList returns the name and the value of each header of a Send.
func (s Step) HeaderList() (headers [][2]string) {
	for line := range strings.Lines(s.Headers) {
		name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": ")
		headers = append(headers, [2]string{name, value})
	}
	return headers
}

// File returns the file that the step reads, relative to the file that the step stands in, or "" if it reads none.
// What a Mock answers with is a file unless it looks like JSON.
func (s Step) File() string {
	switch body := strings.TrimSpace(s.Extra); {
	case s.Verb == Attach:
		return s.Value
	case s.Verb == Mock && body != "" && body[0] != '{' && body[0] != '[' && !json.Valid([]byte(body)):
		return s.Extra
	}
	return ""
}
