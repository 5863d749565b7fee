package prompt

import (
	"regexp"
	"slices"
	"strings"
)

// beforeTarget fits a line that has come to where a control is named.
var beforeTarget = regexp.MustCompile(`(?i)(^|\s)(click|tap|tick|untick|check|uncheck|clear|open|focus|expect|set|fill|drag|into|in|from|on|off|over|to|onto|of|for|the)\s+$`)

func openings() []string {
	return []string{
		"look", "steps", "undo", "save ", "help", "quit",
		"Click ", `Type "`, `Choose "`, "Tick ", "Untick ", "Press ", "Hover over ", "Go to ", `Attach "`, "Expect ", `Expect the page to show "`,
	}
}

// complete carries on what has been typed, with a command, a verb or the wording of a control. Where several fit, it
// goes as far as they agree, and returns them.
func complete(typed string, wordings []string) (line string, choices []string) {
	if !strings.Contains(typed, " ") {
		return extend("", typed, openings())
	}
	// The earliest start is tried first, since a name may have several words.
	for start := 1; start <= len(typed); start++ {
		head, tail := typed[:start], typed[start:]
		if beforeTarget.MatchString(head) && strings.Count(head, `"`)%2 == 0 {
			if line, choices = extend(head, tail, wordings); line != typed || len(choices) > 0 {
				return line, choices
			}
		}
	}
	return typed, nil
}

func extend(head, tail string, candidates []string) (line string, fitting []string) {
	bare := func(text string) string {
		return strings.TrimPrefix(strings.ToLower(strings.ReplaceAll(text, `"`, "")), "the ")
	}
	for _, candidate := range candidates {
		if strings.HasPrefix(bare(candidate), bare(tail)) && !slices.Contains(fitting, candidate) {
			fitting = append(fitting, candidate)
		}
	}
	switch len(fitting) {
	case 0:
		return head + tail, nil
	case 1:
		return head + fitting[0], nil
	}
	common := []rune(fitting[0])
	for _, other := range fitting[1:] {
		for !strings.HasPrefix(other, string(common)) {
			common = common[:len(common)-1]
		}
	}
	if len(bare(string(common))) <= len(bare(tail)) {
		return head + tail, fitting
	}
	return head + string(common), fitting
}
