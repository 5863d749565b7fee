package testfile

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// frontFields returns the front matter's lines and its fields. It is not sound if it has mistakes, which reading the tests reports.
func (s Source) frontFields() (front lineRange, fields []Field, sound bool) {
	var wrong mistakes
	if front = findFrontMatter(s.withoutInvisibleMargins(), &wrong); len(wrong.list) > 0 || front.last-front.first < 2 {
		return front, nil, len(wrong.list) == 0
	}
	fields, faults := s.Fields(front.first+1, front.last-1)
	return front, fields, faults == nil
}

func isAddress(f Field) bool { return f.Key == "url" }

// Address returns the base URL that the front matter gives, or "" if it gives none that can be used.
func (s Source) Address() string {
	var settings Settings
	if _, fields, _ := s.frontFields(); slices.ContainsFunc(fields, isAddress) {
		_ = settings.Set(fields[slices.IndexFunc(fields, isAddress)], nil)
	}
	return settings.URL
}

// WithAddress returns the text with another base URL, or with none. One whose front matter has mistakes stays as it is.
func (s Source) WithAddress(address string) Source {
	front, fields, sound := s.frontFields()
	if !sound || address == s.Address() {
		return s
	}
	var setting []string
	if strings.ContainsAny(address, " \"'") || strings.HasSuffix(address, ":") {
		quoted, _ := json.Marshal(address) // A JSON string is also a YAML one.
		setting = []string{"url: " + string(quoted)}
	} else if address != "" {
		setting = []string{"url: " + address}
	}
	if front.first == 0 {
		return Source{s.File, slices.Concat([]string{"---"}, setting, []string{"---"}, s.Lines)}
	}
	inside := slices.Concat(setting, s.settingsWithoutAddress(front, fields))
	if strings.TrimSpace(strings.Join(inside, "")) == "" {
		return Source{s.File, slices.Concat(s.Lines[:front.first-1], s.Lines[front.last:])}
	}
	return Source{s.File, slices.Concat(s.Lines[:front.first], inside, s.Lines[front.last-1:])}
}

func (s Source) settingsWithoutAddress(front lineRange, fields []Field) (lines []string) {
	margin := func(f Field) bool { return !strings.HasPrefix(strings.ToLower(f.Place.Excerpt), f.Key) }
	if slices.ContainsFunc(fields, margin) {
		// Settings that are indented or stand between braces can't be changed one line at a time.
		for _, f := range slices.DeleteFunc(fields, isAddress) {
			text, _ := yaml.Dump(map[string]*yaml.Node{f.Key: f.Value}) // It has just been read.
			lines = append(lines, strings.Split(strings.TrimSpace(string(text)), "\n")...)
		}
		return lines
	}
	var current Field
	for number := front.first + 1; number < front.last; number++ {
		if at := slices.IndexFunc(fields, func(f Field) bool { return f.Place.Line == number }); at >= 0 {
			current = fields[at]
		}
		if line := s.Lines[number-1]; !isAddress(current) || cmp.Or(strings.TrimSpace(line), "#")[0] == '#' {
			lines = append(lines, line)
		}
	}
	return lines
}
