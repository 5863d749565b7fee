package step

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/diag"
)

// The limits of one line, set well above real use.
const (
	MaxLineBytes = 64 << 10
	maxWords     = 150
	maxTimes     = 100
	maxWait      = 10 * time.Minute
)

// Options changes how a line is read. The zero value is what Parse uses.
type Options struct {
	// FreeForm turns a sentence outside the language into a FreeForm or FreeCheck step, for a model to translate.
	FreeForm bool
	// Expectation says that the line stands in an "Expected" column, so that it can only be a check.
	Expectation bool
	// Keyword is set for a step of a Gherkin file.
	Keyword Keyword
}

// Parse reads one line into its steps. An error is a *diag.Diagnostic.
func Parse(line string) ([]Step, error) { return ParseWith(line, Options{}) }

// ParseWith is Parse with options.
func ParseWith(line string, opts Options) ([]Step, error) {
	if len(line) > MaxLineBytes {
		return nil, &diag.Diagnostic{Message: fmt.Sprintf("this step is longer than %d KiB", MaxLineBytes>>10), Suggestion: "Put long data in a file or a variable."}
	}
	tokens, mistake := tokenize(line)
	if mistake != nil {
		return nil, mistake
	}
	if len(tokens) > maxWords {
		return nil, &diag.Diagnostic{Place: place(line, tokens), Message: fmt.Sprintf("this step has more than %d words", maxWords), Suggestion: "Write one step on each line."}
	}
	if tokens = trimStop(tokens); len(tokens) == 0 {
		return nil, &diag.Diagnostic{Place: diag.Place{Excerpt: line}, Message: "this step is empty"}
	}
	written := place(line, tokens)
	user, tokens := english().cutUser(line, tokens)
	if opts.Keyword != 0 {
		tokens = english().inGherkin(line, tokens, opts.Keyword)
	}
	reader := &splitter{language: english(), line: line, tries: maxTries}
	condition, tokens := reader.cutCondition(tokens)
	steps, err := reader.readSteps(tokens, opts, condition)
	if err == nil && (user != "" || condition != nil) {
		first, last := &steps[0], &steps[len(steps)-1]
		first.User, first.Place.Start, last.Place.End = user, written.Start, written.End
		for i := range steps[1:] {
			steps[i+1].SharesIf = condition != nil
		}
		first.Text, last.Text = line[first.Place.Start:first.Place.End], line[last.Place.Start:last.Place.End]
	}
	return steps, err
}

func (s *splitter) readSteps(tokens []token, opts Options, condition *Step) ([]Step, error) {
	line := s.line
	s.tries = maxTries
	parts, ok := s.readLine(tokens, opts)
	if !ok && opts.FreeForm && condition == nil {
		return english().freeForm(line, tokens, opts)
	}
	if !ok {
		return nil, s.notUnderstood(tokens, opts)
	}
	var steps []Step
	for i, p := range parts {
		one := p.step()
		if condition != nil && strings.EqualFold(one.Target, "it") {
			one.Target = condition.Target
		}
		one.Place = place(line, p.own)
		one.Text = line[one.Place.Start:one.Place.End]
		one.Whole = whole(line, parts[i:])
		one.Leads = i+1 < len(parts) && arrows.in(parts[i+1].joint)
		message, suggestion := fault(one, p.times)
		if message == "" && opts.Keyword != 0 {
			message, suggestion = gherkinFault(one)
			one.MarkupName = markupName(one.Target)
		}
		if message != "" {
			return nil, &diag.Diagnostic{Place: one.Place, Message: message, Suggestion: suggestion}
		}
		if one.If = condition; condition != nil {
			if mistake := conditionFault(one); mistake != nil {
				return nil, mistake
			}
		}
		steps = append(steps, slices.Repeat([]Step{one}, p.times)...)
	}
	return steps, nil
}

func (s *splitter) readLine(tokens []token, opts Options) ([]part, bool) {
	if opts.Expectation && len(tokens) == 1 && tokens[0].quoted() {
		shown := reading{Step: Step{Verb: AssertPageText, Value: tokens[0].text}}
		return []part{{clause: clause{reading: shown, times: 1}, own: tokens}}, true
	}
	parts, ok := s.split(tokens, nil, nil)
	acts := slices.ContainsFunc(parts, func(p part) bool { return !p.Verb.IsCheck() })
	return parts, ok && (!opts.Expectation || !acts)
}

func place(line string, tokens []token) diag.Place {
	return diag.Place{Excerpt: line, Start: tokens[0].start, End: tokens[len(tokens)-1].end}
}

// fault says what is wrong with a step that was understood, and what to do about it.
func fault(s Step, times int) (message, suggestion string) {
	if message := scopeFault(s); message != "" {
		return message, `Name the container in words, as in: in the Cart section.`
	}
	if err := measureFault(s); err != nil {
		return err.Error(), ""
	}
	if message, suggestion := beyondFault(s); message != "" {
		return message, suggestion
	}
	if message, suggestion := looksFault(s); message != "" {
		return message, suggestion
	}
	subject, _ := cutScope(s.Target)
	for _, description := range append(s.IgnoredList(), subject, s.Onto) {
		unused := Describe(description, nil).Unused()
		// In `I see "Saved" within 3 seconds`, the time is no container.
		if s.Verb == AssertContainsText && durationText.MatchString(description) {
			unused = description
		}
		if unused != "" {
			return fmt.Sprintf("plainstep has no use for the words %q here, and the step would say less without them", unused),
				"Leave them out, or put them in the quotes if they are a part of the name. A step waits by itself, for as long as the timeout says."
		}
	}
	switch s.Verb {
	case Fill, Append, Set, AnswerPrompt:
		if s.Value == Mask {
			return Mask + " stands for a secret that was left out, and can't be typed", "Write ${PASSWORD}, and give it with --var or in the environment."
		}
	case AssertPage, AssertValidation, AssertPageText, AssertContainsText, AssertURLContains, AssertURLStarts, AssertURLEnds, AssertTitleHas, AssertRowContains, AssertDownloadHas, AssertClipboardHas, AssertFieldHas:
		if strings.TrimSpace(s.Value) == "" {
			return "every text contains the empty text, so this checks nothing", `Name the text to look for, or write "is empty".`
		}
	case AssertCount, AssertRowCount, AssertItemCount:
		if s.Compare == AtLeast && s.Value == "0" {
			return "there are always at least 0, so this checks nothing", ""
		}
	case AssertMatches, AssertURLMatches:
		source, _ := Expand(s.Value, func(string) (string, bool) { return "x", true })
		if _, err := regexp.Compile(source); err != nil {
			return "this regular expression is not valid: " + strings.TrimPrefix(err.Error(), "error parsing regexp: "), ""
		}
	case Mock:
		if s.Status != 0 && (s.Status < 200 || s.Status > 599) {
			return fmt.Sprintf("%d is not a status that a server answers with", s.Status), "Use one from 200 to 599."
		}
	case Wait:
		if s.Duration > maxWait {
			return "a pause can last 10 minutes at most", "Wait for what you expect instead: Wait until the page shows \"Done\"."
		}
	}
	if times > maxTimes {
		return fmt.Sprintf("a step can be repeated %d times at most", maxTimes), ""
	}
	return "", ""
}
