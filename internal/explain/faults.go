package explain

import (
	"fmt"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

// fault is a signal of the page or a refused request. Step is the index of the action that it followed.
type fault struct{ result.Signal }

func (f fault) isRequest() bool { return f.Kind == result.HTTPError || f.Kind == result.RequestFailed }

func (f fault) key() string { return fmt.Sprint(lock.Signature(f.Signal), " ", f.Status) }

// allFaults returns what went wrong up to the failure, without what also goes wrong when the test passes.
func (s *story) allFaults() []fault {
	var faults []fault
	add := func(signal result.Signal) {
		f := fault{signal}
		if !signal.Usual && signal.Step < max(len(s.steps), 1) && !slices.ContainsFunc(faults, func(old fault) bool { return old.Step == f.Step && old.key() == f.key() }) {
			faults = append(faults, f)
		}
	}
	for _, signal := range s.Signals {
		if s.Version == 0 {
			// razo names the last step that had finished, and the signal may belong to the next.
			signal.Step = min(slices.IndexFunc(s.steps, func(e result.Step) bool { return e.Sentence == signal.AfterStep })+1, s.actionAt)
		}
		signal.Step = max(signal.Step, 0)
		add(signal)
	}
	for i, e := range s.steps {
		requests := e.Requests
		if i == 0 {
			requests = slices.Concat(s.scene.Unloaded, requests)
		}
		for _, r := range requests {
			if !r.Mocked && r.Status >= http.StatusBadRequest && r.Status < http.StatusInternalServerError {
				add(result.Signal{Kind: result.HTTPError, Method: r.Method, URL: r.URL, Status: r.Status, Resource: r.Resource, Step: i, Usual: r.Usual})
			}
		}
	}
	slices.SortStableFunc(faults, func(a, b fault) int { return a.Step - b.Step })
	return faults
}

// relevant drops the faults that cannot have caused this failure.
func (s *story) relevant(faults []fault) []fault {
	faults = slices.DeleteFunc(faults, func(f fault) bool {
		decoration := f.isRequest() && !slices.Contains([]string{"", "Document", "Fetch", "XHR", "Script", "EventSource", "WebSocket"}, f.Resource)
		checkedImage := f.Resource == "Image" && is(*s.failed, step.AssertLoaded)
		if f.Resource == result.Policy {
			decoration = !policyOfBehaviour.MatchString(f.Text)
		}
		return decoration && !checkedImage
	})
	// A page that reports on its visitors is seldom about them, but an app may have "metrics" of its own.
	answered, complains := s.answered(), s.says(brokenWords) != ""
	return slices.DeleteFunc(faults, func(f fault) bool {
		awaited := f.Method == http.MethodGet && f.Step == s.actionAt && len(s.effects.Appeared) == 0 && !s.arrived()
		if f.Resource != "Document" && (!complains || s.failed.Hindrance == result.Covered) && !awaited && (telemetry.MatchString(f.URL) || !f.isRequest() && telemetry.MatchString(f.Text)) {
			return true
		}
		if s.overcome(f) {
			return true
		}
		// A write that used to go through explains much that comes later.
		if s.HasPassed && f.isRequest() && f.Method != http.MethodGet && f.Status/100 != 4 {
			return false
		}
		// Without a passing run to compare with, what the page got over some steps ago is likely its usual noise.
		return f.Step < s.actionAt && (answered || !s.HasPassed && (s.says(askingWords) != "" || s.browserBlocked()))
	})
}

// whoIsThere matches the addresses at which a page asks whether anyone has signed in.
var whoIsThere = anyOf(`me`, `whoami`, `session`, `user`, `current[_-]?user`, `auth`, `userinfo`, `refresh`)

// overcome says whether the test went on past a refused request, as it does past the 401 by which a page learns that
// nobody has signed in yet.
func (s *story) overcome(f fault) bool {
	since := s.steps[min(f.Step, len(s.steps)):]
	if f.Status/100 != 4 || len(since) == 0 {
		return false
	}
	// What one page was not given does not bear on another that the test has opened by its address.
	if f.Method == http.MethodGet && slices.ContainsFunc(since[1:], func(e result.Step) bool { return is(e, step.Navigate) && e.Status == result.Passed }) {
		return true
	} else if f.Status != http.StatusUnauthorized {
		return false
	}
	refused, checked := false, false
	for i, e := range since {
		checked = checked || isCheck(e) && e.Status == result.Passed
		for _, r := range e.Requests {
			same, accepted := r.Method == f.Method && r.URL == f.URL, r.Status > 0 && r.Status < http.StatusBadRequest
			if accepted && (refused || i > 0) && (same || isWrite(r)) {
				return true
			}
			refused = refused || same
		}
	}
	// With no passing run to compare with, a visitor who need not sign in is refused just the same.
	harmless := checked && f.Step < s.actionAt || f.Resource != "Document" && f.Method == http.MethodGet && whoIsThere.MatchString(path.Base(s.short(f.URL)))
	return !s.HasPassed && harmless && s.shows(signInDemand) == ""
}

// answered says whether the last action got a sound answer from the page, if not in the expected words.
func (s *story) answered() bool {
	for _, pattern := range []*regexp.Regexp{brokenWords, outageWords, garbageWords, emptyWords, busyWords, signInWords} {
		if s.says(pattern) != "" {
			return false
		}
	}
	return len(s.effects.Appeared) > 0 && s.checksText() && s.failed.Actual != "" && within(numbers(s.failed.Expected), numbers(s.failed.Actual))
}

func (s *story) describe(f fault) string {
	switch f.Kind {
	case result.HTTPError:
		return strings.TrimSpace(fmt.Sprintf("%s %s answered %d %s", f.Method, s.short(f.URL), f.Status, http.StatusText(f.Status)))
	case result.RequestFailed:
		return strings.TrimSpace(fmt.Sprintf("%s %s failed with %s", f.Method, s.short(f.URL), firstLine(f.Text)))
	case result.PageError:
		return "The page threw " + strings.TrimRight(firstLine(f.Text), ".")
	default:
		if f.Resource == result.Policy {
			return "The browser says " + quote(firstLine(f.Text))
		}
		return "The page logged " + quote(firstLine(f.Text))
	}
}

func (s *story) stepOf(f fault) *result.Step {
	if f.Step < len(s.steps) {
		return &s.steps[f.Step]
	}
	return &result.Step{}
}

// cite is a fault as a line of evidence.
func (s *story) cite(f fault) string {
	line := s.describe(f)
	if !f.isRequest() && f.URL != "" {
		line += " in " + s.short(f.URL)
	}
	if e := s.stepOf(f); e.Sentence != "" {
		line += ", after " + told(e)
	}
	if s.Test.HasPassed {
		line += "; this did not happen when the test last passed"
	}
	return line
}

// blame returns a verdict that rests on the first fault that fits, or nil.
func (s *story) blame(fits func(fault) bool, cause result.Cause, meaning, fix string) *verdict {
	at := slices.IndexFunc(s.faults, fits)
	if at < 0 {
		return nil
	}
	f := s.faults[at]
	v := &verdict{cause: cause, confidence: high, summary: s.describe(f) + meaning + ".", fix: fix, evidence: []string{s.cite(f)}, action: s.stepOf(f), group: f.key()}
	if !s.HasPassed && f.Step < s.actionAt {
		v.confidence = medium
	}
	return v
}

func status(codes ...int) func(fault) bool {
	return func(f fault) bool { return slices.Contains(codes, f.Status) }
}
