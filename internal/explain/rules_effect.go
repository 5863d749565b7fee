package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/match"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

// requests returns what the last action asked of the server, as evidence.
func (s *story) requests() []string {
	var lines []string
	for _, r := range s.action.Requests {
		if r.Status > 0 && r.Status < 400 && !telemetry.MatchString(r.URL) && len(lines) < maxBackground {
			line := fmt.Sprintf("%s %s answered %d", r.Method, s.short(r.URL), r.Status)
			if slices.Contains(s.usual.Requests, lock.RequestPattern(r.Method, r.URL)) {
				line += ", and was also sent when the test last passed"
			}
			lines = append(lines, line)
		}
	}
	return lines
}

func writes(e result.Effects) []string {
	return slices.DeleteFunc(lock.Writes(e.Requests), telemetry.MatchString)
}

func listEffects(e result.Effects) string {
	parts := slices.DeleteFunc(slices.Clone(e.Requests), telemetry.MatchString)
	if e.Page != "" {
		parts = append(parts, "a move to "+e.Page)
	}
	if len(e.Appeared) > 0 {
		parts = append(parts, "the text "+quote(e.Appeared[0]))
	}
	return strings.Join(parts, ", ")
}

// lostEffect finds the first action that no longer does what it did.
func (s *story) lostEffect() *verdict {
	for i := range s.actionAt + 1 {
		e := &s.steps[i]
		if e.Effects == nil || e.Usual == nil || listEffects(*e.Usual) == "" {
			continue
		}
		now, usual := *e.Effects, *e.Usual
		v := &verdict{cause: result.AppBug, confidence: high, action: e, group: "lost " + e.Sentence + listEffects(usual),
			evidence: []string{"When the test last passed, the step caused " + listEffects(usual)}, fix: "Restore what the control did: look at its handler. " + fixTheApp}
		lost := len(writes(usual)) > 0 && !slices.ContainsFunc(s.steps[i:], func(later result.Step) bool { return len(writes(orZero(later.Effects))) > 0 })
		asks := slices.IndexFunc(now.Appeared, func(line string) bool { return stepWords.MatchString(line) && !slices.Contains(usual.Appeared, line) })
		switch {
		case now.None || listEffects(now) == "" && i == s.actionAt && len(usual.Requests) > 0:
			v.summary = told(e) + " no longer does anything."
			return cmp.Or(s.loggedError(), v)
		case lost && (asks >= 0 || now.Page != "" && now.Page != usual.Page):
			v.cause, v.confidence, v.fix = result.OutdatedExpectation, medium, "If the new step is intended, add it to the test after "+told(e)+"."
			v.summary = fmt.Sprintf("The flow has a new step: %s now leads to %s.", told(e), quote(cmp.Or(now.Page, strings.Join(now.Appeared[max(asks, 0):], " "))))
			v.evidence = append(v.evidence, s.glimpse())
			return v
		case lost:
			v.summary = fmt.Sprintf("%s no longer sends %s.", told(e), strings.Join(writes(usual), ", "))
			return v
		}
	}
	return nil
}

// glimpse tells how the page begins.
func (s *story) glimpse() string {
	if len(s.scene.Lines) == 0 {
		return ""
	}
	return "The page shows " + quoteAll(s.scene.Lines[:min(len(s.scene.Lines), 2*maxBackground)])
}

// otherPage is for a test that has ended up at another address than it expects.
func (s *story) otherPage() *verdict {
	moved := s.usual.Page != "" && s.effects.Page != s.usual.Page
	if is(*s.failed, step.AssertURL, step.AssertURLContains, step.AssertURLStarts, step.AssertURLEnds, step.AssertHref) && s.failed.Trouble == result.Mismatch && !s.failed.Negated {
		if moved && s.effects.Page == "" {
			return &verdict{cause: result.AppBug, confidence: medium, summary: fmt.Sprintf("%s no longer leads to %s, or anywhere.", told(s.action), s.usual.Page),
				fix: "Restore the move that followed this step. " + fixTheApp, evidence: s.requests()}
		}
		v := s.reworded(fmt.Sprintf("The address is now %s, where the test expects %s.", quote(s.short(s.failed.Actual)), quote(s.failed.Expected)), s.short(s.failed.Actual))
		// Only a page that shows the same is known to be the same page.
		if !s.dataCameBack() && (len(s.writes) > 0 || !related(s.failed.Expected, s.failed.Actual)) {
			v.unproven()
		}
		return v
	}
	if !moved || s.effects.Page == "" || s.checksText() && related(s.failed.Expected, s.failed.Actual) {
		return nil
	}
	v := &verdict{cause: result.OutdatedExpectation, confidence: low, guess: true, summary: fmt.Sprintf("%s now leads to %s, not to %s.", told(s.action), s.effects.Page, s.usual.Page),
		fix: "If the new way through the app is intended, add or change the steps that follow. If not, mend the link.", evidence: []string{s.glimpse()}}
	if is(*s.action, step.Click) && s.action.ControlType == "link" && !hasWords(s.scene.Title+" "+s.effects.Page, s.action.Name) && s.shows(stepWords) == "" {
		v.cause, v.fix = result.AppBug, "The page has nothing to do with the link's name: correct where it points. "+fixTheApp
	}
	return v
}

// wrongState is for checks of states and counts, which have no wording that could have changed.
func (s *story) wrongState() *verdict {
	if s.failed.Trouble != result.Mismatch || s.checksText() {
		return nil
	}
	counts := is(*s.failed, step.AssertCount, step.AssertRowCount, step.AssertItemCount)
	if counts && s.failed.Actual == "0" {
		return s.noData("The list is empty")
	}
	if len(s.writes) > 0 && s.arrived() && !s.justWrote() {
		return s.lost(s.lastWrite(), medium, "the page does not show its result when it is loaded anew: "+s.message())
	}
	if !s.HasPassed {
		return nil
	}
	v := &verdict{cause: result.AppBug, confidence: medium, summary: fmt.Sprintf("The same steps now give another result%s: %s.", s.after(), s.message()),
		fix: "Check what the app does at this step. Change the test only if the new result is intended.", evidence: s.requests()}
	if counts && is(*s.action, step.Navigate) {
		v.cause, v.confidence = result.MissingPrecondition, low
		v.summary, v.fix = "The page starts with other data than the test assumes: "+s.message()+".", "Reset the data before the test, or have the test create what it counts."
	}
	return v
}

func (s *story) noData(what string) *verdict {
	return &verdict{cause: result.MissingPrecondition, confidence: medium, guess: true, summary: what + ": the data that the test counts on is not there.",
		fix: "Create the data in the test, or restore it before the run.", evidence: append([]string{pageSays(s.shows(emptyWords))}, s.requests()...)}
}

var (
	namesRecord = anyOf(`rows?`, `cards?`, `items?`, `section`, `containing`, `for`, `next to`, `beside`, `\d+`)
	// undone holds the starts of words that name the undoing of an action.
	undone = []string{"un", "dis", "de"}
)

func (s *story) changedControl() *verdict {
	v := &verdict{cause: result.OutdatedExpectation, confidence: high, action: s.failed, summary: "The control has changed: " + s.message() + ".",
		fix: "If the change is intended, reword the step.", evidence: orZero(s.Failure).Notes}
	if line, offered := strings.CutPrefix(orZero(s.Failure).Suggestion, "write: "); offered {
		v.fix, v.edit = "Reword the step: "+line, s.editAt(s.failed, line, false)
	}
	return v
}

func (s *story) missingElement() *verdict {
	written := without(cmp.Or(s.failed.Text, s.failed.Sentence), s.failed.Detail)
	switch s.failed.Trouble {
	case result.Ambiguous:
		return &verdict{cause: result.OutdatedExpectation, confidence: medium, guess: isCheck(*s.failed), action: s.failed, summary: "The step does not say which one it means: " + s.message() + ".",
			fix: "Name its row, section or neighbour. If the twins are left over from earlier runs, put ${unique} into their names."}
	case result.BadHeal:
		return s.changedControl()
	case result.NotFound:
	default:
		return nil
	}
	missing := lexicon.Capitalise(s.message())
	if s.Version == 0 {
		missing = "The page has no " + step.Control{Type: s.failed.ControlType, Name: s.failed.Name}.String()
	}
	for _, prefix := range undone {
		if at := slices.IndexFunc(s.nearest(), func(name string) bool { return hasWords(name, prefix+s.failed.Name) }); at >= 0 {
			return &verdict{cause: result.MissingPrecondition, confidence: high, guess: true, action: s.failed, fix: "Reset that state before the test, or undo it in \"After each\".",
				summary: fmt.Sprintf("The page offers %s instead, so what the step does has been done already.", s.nearest()[at])}
		}
	}
	if v := s.nothingCame(missing); v != nil {
		return v
	}
	if line := s.shows(barredWords); line != "" {
		return &verdict{cause: result.MissingPrecondition, confidence: medium, action: s.failed, summary: fmt.Sprintf("%s, and the page says %s.", missing, quote(line)),
			fix: "Set up the account or the data that the test needs."}
	}
	hasRecord := slices.Contains(orZero(s.Failure).Notes, match.NotInItsPlace)
	if !isCheck(*s.failed) && namesRecord.MatchString(written) && !hasRecord || s.shows(emptyWords) != "" && len(s.failed.Nearest) == 0 {
		v := s.noData(missing)
		v.action = s.failed
		return v
	}
	if !s.HasPassed && len(s.nearest()) == 0 {
		return nil
	}
	// No edit is offered: to try the nearest control out could do anything.
	v := &verdict{cause: result.OutdatedExpectation, confidence: medium, guess: true, action: s.failed, group: "gone " + s.message() + s.short(s.scene.URL),
		summary: missing + ". It was there in an earlier pass of the test, so it has been removed or renamed.", evidence: []string{s.glimpse()},
		fix: "If that is intended, reword the step with the name that the page shows now, or drop it. If not, restore the control."}
	if !s.HasPassed {
		v.cause, v.confidence, v.summary = result.Unknown, low, missing+". No pass of this step is remembered, so the record does not show whether it should be there."
		v.fix = "Use the name that the page shows, or add the step that brings the element up."
		// Another tool's record does not say whether the test has passed.
		if s.Version == 0 {
			v.cause, v.summary = result.OutdatedExpectation, missing+"."
		}
	}
	return v
}

// nothingCame is for a page that should have shown something, and shows nothing in its place.
func (s *story) nothingCame(missing string) *verdict {
	bug := func(summary string) *verdict {
		return &verdict{cause: result.AppBug, confidence: medium, summary: summary, fix: "Look at how the page handles the server's answer. " + fixTheApp, evidence: s.requests()}
	}
	switch {
	case s.Scene != nil && s.scene.Status > 0 && len(s.scene.Lines) == 0:
		return bug("The page is blank" + s.after() + ".")
	case s.shows(busyWords) != "" && len(s.scene.Pending) == 0:
		return bug(fmt.Sprintf("The page stays at %s%s, although no request is under way.", quote(s.shows(busyWords)), s.after()))
	case isCheck(*s.failed) && len(s.effects.Appeared) == 0 && !s.arrived() && (len(s.usual.Appeared) > 0 || s.HasPassed && s.justWrote()):
		return bug(fmt.Sprintf("%s: nothing new appears%s.", missing, s.after()))
	}
	return nil
}
