package explain

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

// story is a failed try, arranged for the rules. Its pointers are never nil: what the record lacks is empty.
type story struct {
	*result.Test
	// HasPassed says that all the steps up to the failure have passed before.
	HasPassed bool
	// steps ends with the failed step.
	steps  []result.Step
	failed *result.Step
	// action is the last action that was carried out, and actionAt its index, or -1.
	action   *result.Step
	actionAt int
	// effects is what that action caused, and usual what it caused when the test last passed.
	effects, usual result.Effects
	scene          result.Scene
	// news holds the lines of text that the action brought up, and did not when the test passed.
	news []string
	// faults holds the troubles of the page that are new and may bear on the failure, the earliest first.
	faults []fault
	// writes holds what the server accepted, the earliest first.
	writes []write
	// others holds the last try of each test of the run.
	others []*result.Test
}

func read(t *result.Test) *story {
	s := &story{Test: t, steps: t.Steps, failed: &result.Step{}, action: &result.Step{}, actionAt: -1, scene: orZero(t.Scene)}
	if at := slices.IndexFunc(t.Steps, func(e result.Step) bool { return e.Status != result.Passed }); at >= 0 {
		s.steps, s.failed = t.Steps[:at+1], new(t.Steps[at])
	}
	completeFailure(s.failed, t.Version == 0)
	s.steps = withData(s.steps)
	s.HasPassed = t.HasPassed && !slices.ContainsFunc(s.steps, func(e result.Step) bool { return e.Untried })
	for i, e := range s.steps {
		if !isCheck(e) && !e.Skipped && !is(e, step.Wait) && !step.Verb(e.Action).Remembers() && (e.Status == result.Passed || s.failed.Trouble == result.Unreachable) {
			s.action, s.actionAt = &s.steps[i], i
		}
	}
	s.effects, s.usual = orZero(s.action.Effects), orZero(s.action.Usual)
	s.preferFreshText()
	for _, line := range slices.Concat(s.effects.Appeared, s.scene.Complaints, []string{s.shownInstead()}) {
		if line != "" && !slices.Contains(s.usual.Appeared, line) && !slices.Contains(s.news, line) {
			s.news = append(s.news, line)
		}
	}
	s.writes = s.acknowledged()
	s.faults = s.relevant(s.allFaults())
	return s
}

// preferFreshText corrects the guess at what stands in place of a missing text. A line that the last action brought up
// is a better one than a look-alike that was there before, unless that has the very same words.
func (s *story) preferFreshText() {
	expected, actual := s.failed.Expected, s.failed.Actual
	fresh := slices.DeleteFunc(slices.Clone(s.effects.Appeared), func(line string) bool {
		return slices.Contains(s.usual.Appeared, line) || is(*s.action, step.Fill) && line == s.action.Detail
	})
	if !is(*s.failed, step.AssertPageText) || !s.checksText() || slices.Contains(fresh, actual) || actual != "" && len(wording(expected)) > 0 && within(wording(expected), wording(actual)) {
		return
	}
	if len(fresh) == 0 {
		if len(s.effects.Appeared) == 0 && !s.arrived() && slices.ContainsFunc(s.usual.Appeared, func(line string) bool { return strings.Contains(line, expected) }) {
			s.failed.Actual = ""
		}
		return
	}
	shared := func(line string) int {
		return len(slices.DeleteFunc(wording(expected), func(w string) bool { return !slices.Contains(wording(line), w) }))
	}
	// On a page that has been loaded anew, much may differ that answers nothing.
	if best := slices.MaxFunc(fresh, func(a, b string) int { return shared(a) - shared(b) }); (shared(best) > 0 || !s.redirected() && !is(*s.action, step.Reload)) && !strings.Contains(best, "${") && !strings.HasPrefix(actual, strings.TrimSuffix(best, "…")) {
		s.failed.Actual = best
	}
}

func orZero[T any](p *T) (value T) {
	if p != nil {
		return *p
	}
	return value
}

func isCheck(e result.Step) bool { return strings.HasPrefix(e.Action, "assert") }

func is(e result.Step, verbs ...step.Verb) bool { return slices.Contains(verbs, step.Verb(e.Action)) }

func (s *story) checksText() bool {
	return s.failed.Trouble == result.Mismatch && !s.failed.Negated && is(*s.failed, step.AssertPageText, step.AssertText, step.AssertContainsText,
		step.AssertValue, step.AssertTitle, step.AssertTitleHas, step.AssertTooltip, step.AssertAlt, step.AssertDialog, step.AssertSelected,
		step.AssertActiveTab, step.AssertRowContains, step.AssertMatches)
}

func (s *story) shownInstead() string {
	if s.checksText() {
		return s.failed.Actual
	}
	return ""
}

func (s *story) message() string {
	return strings.TrimRight(firstLine(ansi.Strip(cmp.Or(s.failed.Error, s.Error, "its status is "+string(s.Status)))), ".")
}

// arrived says whether the last action led to a page, all of whose text may then be news.
func (s *story) arrived() bool {
	return s.effects.Page != "" || is(*s.action, step.Navigate, step.Reload)
}

// shortPage is the most lines of a page that says one thing only, as an error page does.
const shortPage = 12

// says returns the first piece of news that fits a pattern, and was not what the check expected.
func (s *story) says(pattern *regexp.Regexp) string {
	lines := s.news
	if s.arrived() && len(s.scene.Lines) <= shortPage {
		lines = slices.Concat(lines, s.scene.Lines)
	}
	for _, line := range lines {
		if found := pattern.FindString(line); found != "" && !containsFold(s.failed.Expected, found) {
			return line
		}
	}
	return ""
}

// shows returns the first line of the page that fits a pattern.
func (s *story) shows(pattern *regexp.Regexp) string {
	if at := slices.IndexFunc(s.scene.Lines, pattern.MatchString); at >= 0 {
		return s.scene.Lines[at]
	}
	return ""
}

// typed returns the step that entered a value which the failed check expects to see.
func (s *story) typed() *result.Step {
	for i, e := range slices.Backward(s.steps) {
		if !isCheck(e) && !is(e, step.Navigate, step.Press) && e.Status == result.Passed && !searchWords.MatchString(e.Name) && hasWords(s.failed.Expected+" "+s.failed.Text, e.Detail) {
			return &s.steps[i]
		}
	}
	return nil
}

// short leaves out an address's query, and its origin where that is the app's own.
func (s *story) short(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return address
	}
	if base, err := url.Parse(cmp.Or(s.BaseURL, s.scene.URL)); err == nil && base.Host == parsed.Host {
		return cmp.Or(parsed.Path, "/")
	}
	return parsed.Scheme + "://" + parsed.Host + parsed.Path
}

// failedAction returns the failed step unless it is a check, which only shows what an earlier step did.
func (s *story) failedAction() *result.Step {
	if s.failed.Status == "" || isCheck(*s.failed) {
		return nil
	}
	return s.failed
}

// after names the last action, to end a sentence with.
func (s *story) after() string {
	if s.actionAt < 0 {
		return ""
	}
	return " after " + told(s.action)
}

// maxBackground bounds each list of facts that every explanation gives.
const maxBackground = 4

// background returns the facts that are worth knowing whichever rule applied.
func (s *story) background() []string {
	var lines []string
	// Of a whole page, what was found is only the line that comes nearest.
	isGuess := is(*s.failed, step.AssertPageText) && !related(s.failed.Expected, s.failed.Actual)
	if s.failed.Expected != "" && s.failed.Actual != "" && !s.failed.Negated && !isGuess {
		lines = append(lines, fmt.Sprintf("Expected %s, found %s", quote(s.failed.Expected), quote(s.failed.Actual)))
	}
	for _, f := range s.faults[:min(len(s.faults), maxBackground)] {
		lines = append(lines, s.cite(f))
	}
	news := slices.DeleteFunc(slices.Clone(s.news), func(line string) bool {
		return line == s.failed.Actual && (!isGuess || !slices.Contains(s.effects.Appeared, line))
	})
	if len(news) > 0 {
		lines = append(lines, "New on the page"+s.after()+": "+quoteAll(news[:min(len(news), maxBackground)]))
	}
	if s.scene.Title != "" && s.effects.Page != "" && s.effects.Page != s.usual.Page {
		lines = append(lines, fmt.Sprintf("The page was %s, titled %s", s.short(s.scene.URL), quote(s.scene.Title)))
	}
	if nearest := s.nearest(); len(nearest) > 0 {
		lines = append(lines, "Nearest on the page: "+strings.Join(nearest, ", "))
	}
	for _, e := range s.steps {
		if e.Healed != nil && e.Status == result.Passed {
			lines = append(lines, fmt.Sprintf("An earlier step was healed: %s is now %s", e.Healed.From, e.Healed.To))
		}
	}
	return lines
}

var domCandidate = regexp.MustCompile(`^role=(.+?) name=`)

func (s *story) nearest() []string {
	list := slices.Clone(s.failed.Nearest)
	for _, candidate := range s.failed.DOMCandidates {
		_, name, _ := strings.Cut(candidate, " name=")
		if name != `""` && !slices.ContainsFunc(list, func(known string) bool { return strings.HasSuffix(known, name) }) {
			list = append(list, domCandidate.ReplaceAllString(candidate, "$1 "))
		}
	}
	return list
}

// editAt proposes a step in place of one of the test's own, or before it. Masked text could not be run.
func (s *story) editAt(e *result.Step, text string, insert bool) *result.Edit {
	if e.Line == 0 || e.Text == "" || e.File != "" || e.From != "" || text == e.Text || strings.Contains(e.Text+text, step.Mask) {
		return nil
	}
	return &result.Edit{File: s.File, Line: e.Line, Old: e.Text, New: text, Insert: insert}
}

// addBefore words the fix that adds a step.
func (s *story) addBefore(e *result.Step, text string) string {
	if e.Line == 0 {
		return fmt.Sprintf("Add this step before %s: %s", told(e), text)
	}
	return fmt.Sprintf("Add this step before line %d: %s", e.Line, text)
}
