package testfile

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// itemStart splits the start of a list's item into its indentation, its number if it has one, and the rest of its marker.
var itemStart = regexp.MustCompile(`^( *)(?:(\d{1,9})([.)] +)|([-*+] +))`)

// WithSteps returns the content of a test's file with sentences added to the end of its list. Every other byte stays.
func WithSteps(test *Test, content string, sentences []string) (string, error) {
	if !strings.EqualFold(filepath.Ext(test.File), ".md") || test.ID != "" || test.Row != "" || !utf8.ValidString(content) {
		return "", fmt.Errorf("steps can only be added to a Markdown test in UTF-8 that has no table of data, and %s:%d is not one", test.File, test.Line)
	}
	lines := strings.SplitAfter(content, "\n")
	last := -1
	var marker []string
	start := max(test.Line-1, 0)
	if isRule := func(line string) bool { return strings.Trim(line, "\ufeff \r\n") == "---" }; isRule(lines[0]) {
		start = max(start, slices.IndexFunc(lines[1:], isRule)+2) // Front matter may have lists too.
	}
	for at := start; at < len(lines); at++ {
		item := itemStart.FindStringSubmatch(lines[at])
		if line := strings.TrimSpace(lines[at]); marker != nil && (headingLine.MatchString(line) || underline.MatchString(line)) {
			break
		} else if item != nil && (marker == nil || item[1] == marker[1]) {
			last, marker = at, item
		} else if at == last+1 && marker != nil && strings.HasPrefix(lines[at], marker[1]+" ") && strings.TrimSpace(lines[at]) != "" {
			last = at
		}
	}
	if marker == nil {
		return "", errors.New("the test's steps are not a list with numbers or dashes, so none can be added")
	}
	end := map[bool]string{true: "\r\n", false: "\n"}[strings.Contains(content, "\r\n")]
	if len(sentences) > 0 && !strings.HasSuffix(lines[last], "\n") {
		lines[last] += end
	}
	number, _ := strconv.Atoi(marker[2])
	for i, sentence := range sentences {
		opening := marker[0]
		if marker[2] != "" {
			opening = marker[1] + strconv.Itoa(number+i+1) + marker[3]
		}
		line, err := AsMarkdown(sentence)
		if err != nil {
			return "", fmt.Errorf("step %d: %w", i+1, err)
		}
		lines[last] += opening + line + end
	}
	return strings.Join(lines, ""), nil
}
