package explain

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

func (s *story) garbage() *verdict {
	line := cmp.Or(s.says(garbageWords), s.shownNumber())
	if found := garbageWords.FindString(line); found == "" || strings.Contains(found, "${") && s.Version > 0 && slices.Contains(s.effects.Appeared, line) {
		// The record itself writes ${unique} and the like for what changes from run to run.
		return nil
	}
	return &verdict{cause: result.AppBug, confidence: high, evidence: s.requests(), group: "garbage " + line,
		summary: fmt.Sprintf("The page shows %s%s: %s stands where a value should be.", quote(line), s.after(), quote(garbageWords.FindString(line))),
		fix:     "Find where the page gets that value: a field may have been renamed or left out. " + fixTheApp}
}

func (s *story) shownNumber() string {
	if is(*s.failed, step.AssertNumber) {
		return s.failed.Actual
	}
	return ""
}

// instead returns the text that stands where the expected one should, as far as that can be told.
func (s *story) instead() string {
	expected := s.failed.Expected
	if !is(*s.failed, step.AssertPageText) {
		return s.failed.Actual
	}
	// A line in the same words, or with the same values, is a better guess than the first one that appeared.
	fresh := s.news
	if s.arrived() {
		fresh = slices.Concat(fresh, s.scene.Lines)
	}
	for _, line := range fresh {
		if values := numbers(expected); len(values) > 0 && len(wording(expected)) > 0 && len(numbers(line)) > 0 && within(wording(expected), wording(line)) {
			return line
		}
	}
	for _, line := range fresh {
		if values := numbers(expected); len(values) > 0 && within(values, numbers(line)) && (!s.arrived() || len(values) > 1 || values[0] >= 10) {
			return line
		}
	}
	return s.failed.Actual
}

// wrongText tells a new wording, which is the test's to follow, from a wrong value, which is the app's to mend.
func (s *story) wrongText() *verdict {
	expected, actual := s.failed.Expected, s.instead()
	if !s.checksText() || actual == "" || busyWords.MatchString(actual) {
		return nil
	}
	bug := func(meaning string) *verdict {
		return &verdict{cause: result.AppBug, confidence: medium, evidence: s.requests(),
			summary: fmt.Sprintf("The page shows %s instead of %s%s: %s.", quote(actual), quote(expected), s.after(), meaning),
			fix:     "Check how the app comes by this value. Change the test only if the new one is right."}
	}
	want, got := numbers(expected), numbers(actual)
	sameValues := len(want) > 0 && (within(want, got) || respelled(expected, actual))
	wrote := len(s.writes) > 0
	entered := s.typed()
	lost := entered != nil && !hasWords(actual, entered.Detail) && (!sameValues || len(numbers(entered.Detail)) == 0)
	stale := s.action.Effects != nil && !s.arrived() && len(s.usual.Appeared) > 0 && !slices.ContainsFunc(s.effects.Appeared, func(line string) bool { return !slices.Contains(s.usual.Appeared, line) }) &&
		slices.ContainsFunc(s.usual.Appeared, func(line string) bool {
			return strings.Contains(line, expected) && !slices.Contains(s.effects.Appeared, line)
		})
	switch {
	case emptyWords.MatchString(actual) && !emptyWords.MatchString(expected) && !wrote:
		return s.noData("The page says " + quote(actual))
	case emptyWords.MatchString(actual) && !emptyWords.MatchString(expected) && !s.answeredLikeExpected():
		return s.lost(s.lastWrite(), medium, "the page says "+quote(actual))
	case stale:
		return bug("the step used to change it, and no longer does")
	case len(want) > 0 && len(got) > 0 && !sameValues && (!date.MatchString(expected) || !within(got, want)) && (lost || alike(expected, actual) || related(expected, actual)):
		if wrote && (s.reloaded() || !slices.Contains(s.effects.Appeared, actual) && s.justWrote()) {
			return s.lost(s.lastWrite(), medium, fmt.Sprintf("%s shows %s instead of %s: the number has not followed", s.here(), quote(actual), quote(expected)))
		}
		return bug("the number is wrong")
	case len(actual) < len(expected) && strings.HasPrefix(expected, strings.TrimRight(actual, ".!")) && dangling.MatchString(actual):
		return bug("its value is missing")
	case otherPerson(expected, actual):
		return bug("it names someone else")
	case lost && (is(*s.failed, step.AssertValue, step.AssertSelected, step.AssertRowContains) || s.reloaded() || within(wording(without(expected, entered.Detail)), wording(actual))):
		return bug(fmt.Sprintf("what %s entered has been lost", told(entered)))
	case is(*s.failed, step.AssertRowContains):
		return s.noData("No row has " + quote(expected))
	case opposed(expected, actual):
		return bug("it says the opposite")
	}
	// With no pass to go by, any line of a page that was loaded anew could be taken for the new wording.
	if is(*s.failed, step.AssertPageText) && !s.HasPassed && s.redirected() && !sameValues && !related(expected, actual) {
		return nil
	}
	if sameValues && (date.MatchString(expected) || alike(expected, actual) || len(wording(expected)) == 0) {
		return s.reworded(fmt.Sprintf("The value is the same, in a new format: the page shows %s where the test expects %s.", quote(actual), quote(expected)), actual)
	}
	return s.newWording(expected, actual)
}

// newWording is the verdict on a text that differs from the expected one. It claims a rewording only on evidence.
func (s *story) newWording(expected, actual string) *verdict {
	// What the page also said when the test passed is no new wording of something else.
	wasThere := slices.Contains(s.usual.Appeared, actual)
	says := fmt.Sprintf("says %s where the test expects %s.", quote(actual), quote(expected))
	switch proven := !wasThere && s.saysTheSame(expected, actual); {
	case proven && s.HasPassed:
		return s.reworded("The wording has changed: the page "+says, actual)
	case proven:
		return s.reworded("The page "+says, actual)
	}
	v := s.reworded("The page "+says, actual)
	v.unproven()
	v.guess = wasThere || !s.replacesMessage(expected, actual)
	if v.guess && is(*s.failed, step.AssertPageText) {
		if wasThere && !related(expected, actual) {
			return nil
		}
		v.summary = fmt.Sprintf("The page does not show %s. It has %s, which may or may not be a new wording of that.", quote(expected), quote(actual))
	}
	return v
}

// replacesMessage says whether a message has taken the place of the usual one, after the usual request. Then it is most likely that message.
func (s *story) replacesMessage(expected, actual string) bool {
	replaced := slices.Contains(s.effects.Appeared, actual) && slices.ContainsFunc(s.usual.Appeared, func(line string) bool { return strings.Contains(line, expected) })
	_, swapsWords := match.Rename(expected, actual).Conflict()
	confirms := lexicon.SoundsLikeSuccess(expected) && !unfinishedWords.MatchString(actual) && (deedIn(actual) == "" || deedIn(actual) == deedIn(expected))
	return replaced && s.justWrote() && (confirms || !swapsWords || !related(expected, actual) && !unfinishedWords.MatchString(actual))
}

// saysTheSame is the evidence that the app did the same thing in other words: both texts confirm the same deed, both
// complain, or one only rewords the other.
func (s *story) saysTheSame(expected, actual string) bool {
	renaming := match.Rename(expected, actual)
	if _, contradicts := renaming.Contradiction(); contradicts && !s.expectsComplaint() || lexicon.SoundsLikeError(actual) && !s.expectsComplaint() {
		return false
	}
	answers := s.justWrote() || len(s.writes) == 0
	switch {
	case renaming.OnlyRewords(), len(s.writes) == 0 && renaming.KeepsMeaning():
		return true
	case s.expectsComplaint():
		return answers && isComplaint(actual)
	}
	was, now := deedIn(expected), deedIn(actual)
	return answers && lexicon.SoundsLikeSuccess(expected) && lexicon.SoundsLikeSuccess(actual) && (was == "" || now == "" || was == now)
}

// deeds holds the words by which a page tells what it has done, by sorts that exclude one another.
var deeds = map[string]*regexp.Regexp{
	"made": anyOf("added", "created"), "changed": anyOf("changed", "updated", "edited"), "ended": anyOf("deleted", "removed", "cancell?ed", "archived"),
}

func deedIn(text string) (sort string) {
	for _, name := range slices.Sorted(maps.Keys(deeds)) {
		if deeds[name].MatchString(text) {
			sort += name
		}
	}
	return sort
}

// unproven takes from a rewording all that needs evidence.
func (v *verdict) unproven() {
	v.confidence, v.edit, v.guess = low, nil, true
	v.fix = "See whether the app did the right thing. Only if it did, have the test expect what the page has now."
}

// reloaded says whether the test has fetched its page again since it last changed something.
func (s *story) reloaded() bool {
	return len(s.writes) > 0 && !s.justWrote() && s.arrived()
}

func without(text, part string) string {
	return strings.Replace(strings.ToLower(text), strings.ToLower(part), "", 1)
}

// alike says whether two texts have the same words, apart from their numbers and what one of them adds.
func alike(a, b string) bool { return within(wording(a), wording(b)) || within(wording(b), wording(a)) }

// related says whether a text has at least half of the expected words.
func related(expected, actual string) bool {
	words := wording(expected)
	return 2*len(slices.DeleteFunc(slices.Clone(words), func(w string) bool { return slices.Contains(wording(actual), w) })) <= len(words)
}

var (
	// dangling is the end of a sentence that has lost its last word.
	dangling = regexp.MustCompile(`(?i)(?:\b(?:is|are|of|to|for|at|as|by|from|number|code)|[:,#\p{Sc}]) ?[.!]?$`)
	person   = regexp.MustCompile(`^(.*\b(?:as|by|Hello|Hi|Dear|Welcome back),? )(\p{Lu}\pL+)`)
)

func otherPerson(expected, actual string) bool {
	a, b := person.FindStringSubmatch(expected), person.FindStringSubmatch(actual)
	return a != nil && b != nil && a[1] == b[1] && !strings.EqualFold(a[2], b[2])
}

// opposed says whether two texts differ only in a word that turns the meaning round.
func opposed(expected, actual string) bool {
	a, b := wording(expected), wording(actual)
	only := func(these, others []string) string {
		return strings.Join(slices.DeleteFunc(slices.Clone(these), func(w string) bool { return slices.Contains(others, w) }), " ")
	}
	pair := []string{only(a, b), only(b, a)}
	slices.Sort(pair)
	return slices.Contains([]string{" not", "off on", "disabled enabled", "active inactive", "closed open", "approved rejected", "added removed"}, pair[0]+" "+pair[1]) ||
		pair[0] != "" && (pair[0] == "un"+pair[1] || pair[1] == "un"+pair[0])
}

// reworded is the verdict on a check whose expected value the app has left behind.
func (s *story) reworded(summary, actual string) *verdict {
	v := &verdict{cause: result.OutdatedExpectation, confidence: medium, summary: summary, evidence: s.requests(), group: "reworded " + s.failed.Expected + "\n" + actual,
		fix: fmt.Sprintf("If that is intended, expect %s instead.", quote(actual))}
	if !s.HasPassed {
		v.confidence = low
	} else if len(s.usual.Requests) > 0 && within(s.usual.Requests, s.effects.Requests) {
		v.confidence = high
	}
	old := step.Quote(s.failed.Expected)
	if strings.Count(s.failed.Text, old) == 1 && !strings.HasSuffix(actual, "…") && !is(*s.failed, step.AssertMatches) {
		line := strings.Replace(s.failed.Text, old, step.Quote(actual), 1)
		if v.edit = s.editAt(s.failed, line, false); v.edit != nil {
			v.edit.Expectation, v.fix = true, fmt.Sprintf("If that is intended, change line %d to: %s", s.failed.Line, line)
		}
	}
	return v
}

// missingText is for an expected text of which the page has no trace.
func (s *story) missingText() *verdict {
	if !s.checksText() {
		return nil
	}
	missing := "The page does not show " + quote(s.failed.Expected)
	if v := s.nothingCame(missing); v != nil {
		return v
	}
	if s.shows(emptyWords) != "" {
		return s.noData(missing)
	}
	if s.effects.None && is(*s.action, step.Click) {
		return &verdict{cause: result.AppBug, confidence: low, summary: told(s.action) + " does nothing: no request, and no change to the page.",
			fix: "Check that the control has its handler, and that it is the one that the test means."}
	}
	if !s.HasPassed {
		return nil
	}
	return &verdict{cause: result.OutdatedExpectation, confidence: low, guess: true, summary: missing + " any more, although the steps before went as they used to.",
		fix: "If the page has been reworded, expect its new text.", evidence: append(s.requests(), s.glimpse())}
}
