package testfile

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/step"
)

var quoteOrWord = regexp.MustCompile(codeSpan + "|" + quoteSpan + `|\S+`)

// AsMarkdown writes a sentence as a line of a test file. A value that would be taken for a formatter's work goes in backticks.
func AsMarkdown(sentence string) (string, error) {
	if !strings.ContainsAny(sentence, markdownMarks) {
		return sentence, nil
	}
	meant := understandPlain(sentence)
	if meant == nil || sameValues(understand(sentence), meant) {
		return sentence, nil
	}
	for _, mark := range []string{"`", "``"} {
		line := quoteOrWord.ReplaceAllStringFunc(sentence, func(found string) string {
			if pieces := step.Pieces(found); len(pieces) == 1 && unescaped(withoutMarkup(withoutAutolinks(withStars(found)), false)) != found {
				return mark + insideQuotes(found, pieces[0].Text) + mark
			}
			return found
		})
		if sameValues(understand(line), meant) {
			return line, nil
		}
	}
	return sentence, errors.New("a value of this step would be changed by Markdown's escapes, however it is quoted; give the value as a variable or a secret")
}

// AsLineOf writes a sentence in the format of the file that it goes into.
func AsLineOf(file, sentence string) (string, error) {
	if IsFeatureFile(file) {
		return sentence, nil
	}
	return AsMarkdown(sentence)
}

// insideQuotes returns a value for other marks to go round. One whose escapes would be read a second time stays as it was written.
func insideQuotes(written, value string) string {
	if again := step.Pieces("`" + value + "`"); written[0] == '"' && (again[0].Text != value || strings.Contains(value, "\n")) {
		return written[1 : len(written)-1]
	}
	return value
}

// AsList writes sentences as a numbered list of steps.
func AsList(sentences []string) (string, error) {
	lines := make([]string, len(sentences))
	for i, sentence := range sentences {
		var err error
		if lines[i], err = AsMarkdown(strings.NewReplacer("\r", " ", "\n", " ").Replace(softBreaks.Replace(sentence))); err != nil {
			return "", fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	return Numbered(lines), nil
}

// Numbered makes a list of lines that are Markdown already.
func Numbered(lines []string) string {
	var list strings.Builder
	for i, line := range lines {
		fmt.Fprintf(&list, "%d. %s\n", i+1, line)
	}
	return list.String()
}

// sameValues says whether two readings of a sentence agree, however its parts are quoted.
func sameValues(a, b []step.Step) bool {
	words := func(description string) (texts []string) {
		for _, piece := range step.Pieces(description) {
			texts = append(texts, piece.Text)
		}
		return texts
	}
	return slices.EqualFunc(a, b, func(a, b step.Step) bool {
		return a.Verb == b.Verb && a.Value == b.Value && a.Extra == b.Extra &&
			slices.Equal(words(a.Target), words(b.Target)) && slices.Equal(words(a.Onto), words(b.Onto))
	})
}
