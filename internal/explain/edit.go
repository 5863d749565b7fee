package explain

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/testfile"
)

// listItem splits a line into its indent, its number or bullet, the space after that, its step, and its end.
var listItem = regexp.MustCompile(`^(\x{feff}?\s*)(\d+[.)]|[-*+])(\s+(?:\[[ xX]\] )?)(.*?)(\s*)$`)

// gherkinStep splits a line of a .feature file in the same way, with the keyword for the bullet.
var gherkinStep = regexp.MustCompile(`^(\s*)(Given|When|Then|And|But|\*)(\s+)(.*?)(\s*)$`)

// ErrOtherLine ends the error of an edit whose line is not as it expects.
var ErrOtherLine = errors.New("make the change by hand")

// Rewrite returns a test file's content with an edit made. Every other byte stays, but for the numbers of the steps that
// follow a new one.
func Rewrite(content string, edit *result.Edit) (string, error) {
	lines := strings.SplitAfter(content, "\n")
	at := edit.Line - 1
	var item []string
	sentence, err := testfile.AsLineOf(edit.File, edit.New)
	if err != nil {
		return "", err
	}
	stepLine := listItem
	if testfile.IsFeatureFile(edit.File) {
		stepLine = gherkinStep
	}
	if at >= 0 && at < len(lines) {
		item = stepLine.FindStringSubmatch(lines[at])
	}
	if item == nil || item[4] != edit.Old || strings.ContainsAny(edit.New, "\r\n") {
		return "", fmt.Errorf("line %d of %s is not, or no longer, just the step %s in UTF-8; %w", edit.Line, edit.File, quote(edit.Old), ErrOtherLine)
	}
	changed := item[1] + item[2] + item[3] + sentence
	if !edit.Insert {
		lines[at] = changed + item[5]
		return strings.Join(lines, ""), nil
	}
	end := "\n"
	if strings.Contains(content, "\r\n") {
		end = "\r\n"
	}
	lines[at] = strings.TrimPrefix(lines[at], "\ufeff")
	if number, err := strconv.Atoi(strings.TrimRight(item[2], ".)")); err == nil {
		renumber(lines[at:], number)
	}
	return strings.Join(slices.Insert(lines, at, changed+end), ""), nil
}

// renumber adds one to the numbers of a list for as long as they count up from first.
func renumber(lines []string, first int) {
	for i, line := range lines {
		item, number := listItem.FindStringSubmatch(line), strconv.Itoa(first+i)
		if item == nil || strings.TrimRight(item[2], ".)") != number {
			return
		}
		lines[i] = strings.Replace(line, number, strconv.Itoa(first+i+1), 1)
	}
}
