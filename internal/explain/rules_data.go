package explain

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/mail"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

const fixTheWrite = "Find out why the app accepts this request and does not keep it, or does not show what it keeps. " + fixTheApp

// lostWrite follows the test's data, from the step that wrote it to the page that should show it.
func (s *story) lostWrite() *verdict {
	// A form that has just been refused explains why the test is not where its data would be.
	refused := s.browserBlocked() || s.submitted() && (s.says(stateWords) != "" || !s.justWrote() && s.says(askingWords)+s.says(invalidWords) != "")
	if len(s.writes) == 0 || refused || strings.HasPrefix(s.scene.URL, mail.Origin) && !s.HasPassed {
		return nil
	}
	return cmp.Or(s.unsentValue(), s.soughtValue(), s.otherValue())
}

// lost is the verdict on a write that has left no trace. what ends the sentence.
func (s *story) lost(w write, confidence, what string, evidence ...string) *verdict {
	// A page that answers the write in new words may be refusing it, or showing its result in another way.
	if (!s.HasPassed || s.hasNewWords(s.steps[w.at])) && confidence == high {
		confidence = medium
	}
	return &verdict{
		cause: result.AppBug, confidence: confidence, action: &s.steps[w.at], fix: fixTheWrite, evidence: evidence,
		summary: fmt.Sprintf("%s, but %s.", s.tell(w), what), group: "lost write " + lock.RequestPattern(w.Method, w.URL),
	}
}

// hasNewWords says whether a step brought up words, other than the test's data, that it did not when the test passed.
func (s *story) hasNewWords(e result.Step) bool {
	known := wording(strings.Join(slices.Concat(orZero(e.Usual).Appeared, s.data()), " "))
	return !within(wording(strings.Join(orZero(e.Effects).Appeared, " ")), known)
}

// here names the page at the failure.
func (s *story) here() string {
	if _, route, found := strings.Cut(s.scene.URL, "#/"); found {
		route, _, _ = strings.Cut(route, "?")
		return s.short(s.scene.URL) + "#/" + route
	}
	return cmp.Or(s.short(s.scene.URL), "the page")
}

// unsentValue finds a value that the page no longer puts into its request.
func (s *story) unsentValue() *verdict {
	for _, w := range s.writes {
		e := &s.steps[w.at]
		for _, value := range orZero(e.Usual).Sent {
			if entered := s.enteredBy(value); entered != nil && !slices.Contains(s.data(), value) && mentions(s.failed, value) {
				v := s.lost(w, high, fmt.Sprintf("%s was not in it", quote(value)), "When the test last passed, that request carried what "+told(entered)+" entered")
				v.fix = "Make the page send that field. " + fixTheApp
				return v
			}
		}
	}
	return nil
}

// soughtValue is for a failed step that is itself about some of the data.
func (s *story) soughtValue() *verdict {
	denies := s.failed.Negated != is(*s.failed, step.AssertHidden) || is(*s.failed, step.AssertCount) && s.failed.Expected == "0"
	for _, value := range s.data() {
		w := s.carrierOf(value)
		last, entered := s.lastWrite(), s.enteredBy(value)
		switch {
		case !mentions(s.failed, value) && (!denies || !hasWords(s.failed.Actual, value)) || s.failed.Trouble == result.Ambiguous:
		case denies && s.failed.Trouble == result.Mismatch && (last.at > w.at || entered == nil):
			return s.lost(last, high, fmt.Sprintf("%s is still shown on %s: the app has not changed or removed it", quote(value), s.here()))
		case !denies && !s.isShown(value) && !s.isEcho(w):
			return s.lost(w, high, fmt.Sprintf("%s is missing from %s: the app has lost it", quote(value), s.here()), s.origin(value), s.lastSeen(value))
		// The element that should show it shows something else.
		case !denies && entered != nil && s.failed.Trouble == result.Mismatch && w.at < s.actionAt && hasWords(s.failed.Expected, entered.Detail) &&
			!is(*s.failed, step.AssertPageText) && !hasWords(s.failed.Actual, entered.Detail) && len(numbers(entered.Detail)) == 0:
			return s.lost(w, medium, fmt.Sprintf("%s has %s in place of %s", s.here(), quote(s.failed.Actual), quote(value)), s.origin(value))
		}
	}
	return nil
}

// isEcho says whether the failed check is about the message that answers a write, and another message stands in its place.
func (s *story) isEcho(w write) bool {
	return w.at == s.actionAt && s.checksText() && lexicon.SoundsLikeSuccess(s.failed.Expected) && lexicon.SoundsLikeSuccess(s.failed.Actual)
}

// otherValue compares what the page shows of the data with what it showed at this step when the test passed.
func (s *story) otherValue() *verdict {
	at := s.lastComparable()
	if at < 0 || s.failed.Trouble == result.Ambiguous {
		return nil
	}
	usual, confidence := s.steps[at].Usual, high
	if s.failed.Trouble == result.NotFound && !isCheck(*s.failed) {
		confidence = medium
	}
	for _, value := range s.data() {
		w := s.carrierOf(value)
		if slices.Contains(usual.Shown, value) && slices.Contains(s.effects.Absent, value) && !s.isEcho(w) && !s.isRespelled(value) {
			return s.lost(w, confidence, fmt.Sprintf("%s is missing from %s: the app has lost it", quote(value), s.here()),
				s.origin(value), "When the test last passed, it was shown after "+s.numbered(at), s.lastSeen(value))
		}
	}
	for _, value := range s.data() {
		if slices.Contains(usual.Absent, value) && slices.Contains(s.effects.Shown, value) {
			return s.lost(s.lastWrite(), medium, fmt.Sprintf("%s is still shown on %s: the app has not changed or removed it", quote(value), s.here()),
				"When the test last passed, it was gone after "+s.numbered(at))
		}
	}
	return nil
}

// lastComparable returns the latest action of which the lock knows what it showed, if the test is on the page that it led to then.
func (s *story) lastComparable() int {
	for i, e := range slices.Backward(s.steps[:s.actionAt+1]) {
		now, usual := orZero(e.Effects), orZero(e.Usual)
		switch {
		case now.Page != usual.Page:
			return -1
		case len(usual.Shown)+len(usual.Absent) > 0:
			return i
		case len(now.Requests) > 0:
			return -1
		}
	}
	return -1
}

// dataCameBack says whether the page shows all of the test's data that it showed here when the test passed.
func (s *story) dataCameBack() bool {
	at := s.lastComparable()
	if at < 0 {
		return false
	}
	latest := s.lastWrite().Carries
	usual := s.steps[at].Usual
	// The name of a record that was there before says nothing of what was done to it.
	cameBack := func(value string) bool { return slices.Contains(usual.Shown, value) && s.enteredBy(value) != nil }
	return within(usual.Shown, s.effects.Shown) && slices.ContainsFunc(latest, cameBack)
}

func (s *story) origin(value string) string {
	if e := s.enteredBy(value); e != nil {
		return fmt.Sprintf("%s came from %s", quote(value), told(e))
	}
	return ""
}

// lastSeen tells of a value that was on the page for a while, as it is where a page trusts the server's answer.
func (s *story) lastSeen(value string) string {
	for i, e := range slices.Backward(s.steps) {
		if slices.Contains(orZero(e.Effects).Shown, value) {
			return "In this run it was last shown after " + s.numbered(i)
		}
	}
	return ""
}

// turnedAway is for an app that, after a write, no longer has or allows the page that the write used to open up.
func (s *story) turnedAway() *verdict {
	if len(s.writes) == 0 {
		return nil
	}
	for i := s.writes[0].at; i <= s.actionAt; i++ {
		e := &s.steps[i]
		w := s.writes[0]
		for _, later := range s.writes {
			if later.at <= i {
				w = later
			}
		}
		now, usual := orZero(e.Effects), orZero(e.Usual)
		for _, r := range e.Requests {
			pattern := lock.AddressPattern(r.URL)
			known := slices.Contains(usual.Requests, r.Method+" "+pattern) || i == w.at && !s.HasPassed
			switch {
			case r.Status == http.StatusNotFound && known && !r.Usual && i == s.actionAt && (strings.Contains(pattern, ":id") || r.Resource == "Document"):
				return s.lost(w, medium, fmt.Sprintf("then %s %s answered 404: the app does not have what it accepted", r.Method, s.short(r.URL)))
			case r.Status/100 == 3 && r.Method == http.MethodGet && pattern == usual.Page && now.Page != usual.Page && !signInWords.MatchString(s.here()):
				return s.lost(w, medium, fmt.Sprintf("then %s sent the test away to %s, as if nothing had been saved", s.short(r.URL), s.short(e.URL)),
					"When the test last passed, "+s.numbered(i)+" stayed on "+usual.Page)
			}
		}
	}
	return nil
}

// doubted is what remains of a guess at the test's fault when the test has written something: the write may be lost.
func (s *story) doubted(v *verdict) *verdict {
	w := s.lastWrite()
	switch {
	case v.cause == result.OutdatedExpectation && s.dataCameBack():
		v.evidence = append(v.evidence, "What the test wrote is shown as it was when the test last passed")
		return v
	case s.HasPassed && (isCheck(*s.failed) || v.cause == result.MissingPrecondition || s.says(emptyWords) != ""):
		return s.lost(w, medium, "the app does not show its result: "+s.message(), "The same steps showed it when the test last passed", pageSays(s.shows(emptyWords)))
	}
	return &verdict{
		cause: result.Unknown, confidence: low, action: s.failedAction(), evidence: append(v.evidence, s.tell(w)),
		summary: fmt.Sprintf("The record does not show whether the app lost what %s wrote, or the page has changed: %s.", told(&s.steps[w.at]), s.message()),
		fix:     "Do the steps by hand, and see whether the app has kept it. Change the test only if it has.",
	}
}
