package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"

	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

// typingMistake is for a step that has never passed, and is a slip of the keys away from what the page has.
func (s *story) typingMistake() *verdict {
	if s.HasPassed || s.failed.Negated || s.failed.Trouble != result.NotFound && !s.checksText() {
		return nil
	}
	written, shown := s.failed.Name, s.nearest()
	if s.checksText() {
		written, shown = s.failed.Expected, append([]string{s.failed.Actual}, s.scene.Lines...)
	}
	for _, text := range shown {
		typo, meant := slipIn(written, text)
		// What the test entered may be what the app has mangled.
		if typo == "" || s.enteredBy(typo) != nil || strings.Count(s.failed.Text, typo) > 1 {
			continue
		}
		if s.checksText() {
			text = quote(text)
		}
		v := &verdict{
			cause: result.OutdatedExpectation, confidence: medium, action: s.failed, evidence: []string{"The page has " + text},
			summary: fmt.Sprintf("The step says %s where the page says %s, which looks like a typing mistake.", quote(typo), quote(meant)),
			fix:     fmt.Sprintf("If the page is right, write %s.", quote(meant)),
		}
		if line := strings.Replace(s.failed.Text, typo, meant, 1); s.editAt(s.failed, line, false) != nil {
			v.fix, v.edit = fmt.Sprintf("If the page is right, change line %d to: %s", s.failed.Line, line), s.editAt(s.failed, line, false)
			v.edit.Expectation = isCheck(*s.failed)
		}
		return v
	}
	return nil
}

// slipIn returns the one word by which written differs from a stretch of shown, if that is a slip of the keys.
func slipIn(written, shown string) (typo, meant string) {
	want, have := word.FindAllString(written, -1), word.FindAllString(shown, -1)
	for at := 0; len(want) > 0 && at+len(want) <= len(have); at++ {
		var others []int
		for i := range want {
			if !strings.EqualFold(want[i], have[at+i]) {
				others = append(others, i)
			}
		}
		if len(others) == 1 && isSlip(strings.ToLower(want[others[0]]), strings.ToLower(have[at+others[0]])) {
			return want[others[0]], have[at+others[0]]
		}
	}
	return "", ""
}

// isSlip allows one wrong letter, or two that have changed places. Another number, a plural or a past tense is no slip.
func isSlip(a, b string) bool {
	const shortest = 4
	if max(len(a), len(b)) < shortest || digits.MatchString(a+b) || a[0] != b[0] || a == b+"d" || slices.Equal(wording(a), wording(b)) {
		return false
	}
	distance := levenshtein.ComputeDistance(a, b)
	return distance == 1 || distance == 2 && slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b))))
}

// undecided is for a check that the page neither bears out nor refutes.
func (s *story) undecided() *verdict {
	if s.failed.Trouble != result.Unsure && s.failed.Trouble != result.Unanswered {
		return nil
	}
	return &verdict{
		cause: result.Unknown, confidence: low, action: s.failed, evidence: orZero(s.Failure).Notes,
		summary: "The check could not be decided, so it did not pass: " + s.message() + ".",
		fix:     lexicon.Capitalise(cmp.Or(orZero(s.Failure).Suggestion, "name the element more exactly, or check a text that the page shows")) + ".",
	}
}

// leftOver is for a record that the test creates under a fixed name, and finds there already.
func (s *story) leftOver() *verdict {
	said := s.says(takenWords)
	if said == "" && s.failed.Trouble != result.Ambiguous || takenWords.MatchString(s.failed.Expected) {
		return nil
	}
	var named *result.Step
	for i, e := range s.steps {
		fixed := is(e, step.Fill) && e.Status == result.Passed && e.Detail != step.Mask && !strings.Contains(e.Text, "${unique}") && !searchWords.MatchString(e.Name)
		atField := slices.ContainsFunc(s.scene.Fields, func(f result.Field) bool { return f.Name == e.Name && takenWords.MatchString(f.Complaint) })
		if fixed && (said == "" && hasWords(s.failed.Text, e.Detail) || atField || hasWords(said, e.Detail) || hasWords(said, e.Name)) {
			named = &s.steps[i]
		}
	}
	if named == nil {
		return nil
	}
	v := &verdict{
		cause: result.MissingPrecondition, confidence: high, action: named, evidence: []string{pageSays(said)},
		summary: fmt.Sprintf("The app has %s already, most likely from an earlier run.", quote(named.Detail)),
		fix:     fmt.Sprintf("Put ${unique} into what %s enters, or remove the record in \"After each\".", told(named)),
	}
	if said == "" {
		v.confidence, v.summary = medium, fmt.Sprintf("The page has %s more than once, most likely from an earlier run.", quote(named.Detail))
	}
	return v
}

// takenByAnother is for a record that another test of the run wrote to while this one was using it.
func (s *story) takenByAnother() *verdict {
	if s.failed.Trouble != result.NotFound && s.failed.Trouble != result.Mismatch && s.failed.Trouble != result.Ambiguous {
		return nil
	}
	end := s.StartedAt.Add(time.Duration(s.DurationMs) * time.Millisecond)
	for _, other := range s.others {
		if other == s.Test || other.Test == s.Test.Test && other.File == s.File {
			continue
		}
		for _, e := range other.Steps {
			for _, r := range e.Requests {
				at := slices.IndexFunc(r.Carries, func(value string) bool { return !strings.Contains(value, "${") && s.isAbout(value, r) })
				if at < 0 || r.Status == 0 || r.Status >= 400 || e.Timestamp.Before(s.StartedAt) || e.Timestamp.After(end) || sessionWords.MatchString(r.URL) {
					continue
				}
				return &verdict{
					cause: result.MissingPrecondition, confidence: medium, action: s.failedAction(),
					summary:  fmt.Sprintf("The test %s changed %s while this one was using it.", quote(other.Test), quote(r.Carries[at])),
					evidence: []string{fmt.Sprintf("Its step %s sent %s %s", told(&e), r.Method, s.short(r.URL))},
					fix:      "Give each test a record of its own, with ${unique} in its name, or run them one at a time.",
				}
			}
		}
	}
	return nil
}

// isAbout says whether the failure is about a record that another test's write may have taken or changed. That another
// test chose the same option, or lost the same write, is no clash.
func (s *story) isAbout(value string, theirs result.Request) bool {
	if said := s.says(takenWords); said != "" {
		return s.enteredBy(value) != nil && (hasWords(said, value) || len(theirs.Carries) == 1)
	}
	return mentions(s.failed, value) && !slices.Contains(s.data(), value) && !strings.Contains(s.failed.Text, "${unique}") && len(theirs.Carries) <= 2 && len(s.writes) == 0
}
