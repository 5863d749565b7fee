package testfile

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

var (
	// itemStart splits the start of a list's item into its indentation, its number if it has one, and the rest of its marker.
	itemStart  = regexp.MustCompile(`^( *)(?:(\d{1,9})([.)] +)|([-*+] +))`)
	atxHeading = regexp.MustCompile(`^ {0,3}#{1,6}( |$)`)
)

// WithSteps returns the content of a test's file with sentences added to the end of its list. Every other byte stays.
func WithSteps(test *Test, content string, sentences []string) (string, error) {
	if !strings.EqualFold(filepath.Ext(test.File), ".md") || test.ID != "" || test.Row != "" || !utf8.ValidString(content) {
		return "", fmt.Errorf("steps can only be added to a Markdown test in UTF-8 that has no table of data, and %s:%d is not one", test.File, test.Line)
	}
	lines := strings.SplitAfter(content, "\n")
	last := -1
	var marker []string
	for at := max(test.Line-1, 0); at < len(lines); at++ {
		item := itemStart.FindStringSubmatch(lines[at])
		if atxHeading.MatchString(lines[at]) && marker != nil {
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
		start := marker[0]
		if marker[2] != "" {
			start = marker[1] + strconv.Itoa(number+i+1) + marker[3]
		}
		lines[last] += start + AsMarkdown(sentence) + end
	}
	return strings.Join(lines, ""), nil
}
