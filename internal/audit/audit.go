// Package audit draws findings from the record of a test: faults of the app that no step asked about.
package audit

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

// slowStep is how long a step may take before a person would call the app slow.
const slowStep = 3 * time.Second

// harmlessTwice matches the writes that leave nothing behind when they are repeated.
var harmlessTwice = regexp.MustCompile(`(?i)^PUT |\b(?:(?:sign|log)[_-]?(?:in|out)|analytics|telemetry|metrics|search)\b`)

// Review adds to a record the findings that its steps and signals show.
func Review(t *result.Test) {
	r := review{t}
	for _, signal := range t.Signals {
		if signal.Resource != result.Policy {
			r.signal(signal)
		}
	}
	for i, e := range t.Steps {
		r.pace(i, e)
		r.refusals(i, e)
		r.deadClick(i, e)
		r.doubleSubmit(i, e)
	}
}

// ReviewUnbooked does the same for requests that no action made: those of the first page, and polls.
func ReviewUnbooked(t *result.Test, requests []result.Request) {
	review{t}.refusals(0, result.Step{Action: string(step.Navigate), Requests: requests})
}

type review struct{ *result.Test }

func (r review) add(f result.Finding) {
	if !slices.ContainsFunc(r.Findings, func(old result.Finding) bool { return old.Kind == f.Kind && old.Key == f.Key }) {
		r.Findings = append(r.Findings, f)
	}
}

func (r review) signal(s result.Signal) {
	line, _, _ := strings.Cut(s.Text, "\n")
	f := result.Finding{Step: s.Step, Message: line, Key: lock.Signature(s)}
	if s.Step < len(r.Steps) {
		f.Element = element(r.Steps[s.Step])
	}
	switch s.Kind {
	case result.PageError:
		f.Kind, f.Severity = result.Exception, result.High
	case result.ConsoleError:
		f.Kind, f.Severity = result.LoggedError, result.Low
	default:
		if s.Resource == "Image" {
			r.image(s.Step, s.URL)
			return
		}
		f.Kind, f.Severity, f.Message = result.FailedRequest, result.Medium, fmt.Sprintf("%s %s: %s", s.Method, withoutQuery(s.URL), line)
		if s.Status >= http.StatusInternalServerError {
			f.Severity = result.High
		}
	}
	r.add(f)
}

// image reports a picture that no element was seen to miss, such as a background. Browsers ask for a favicon unbidden.
func (r review) image(at int, address string) {
	address = withoutQuery(address)
	name := address[strings.LastIndex(address, "/")+1:]
	seen := slices.ContainsFunc(r.Findings, func(f result.Finding) bool { return f.Kind == result.BrokenImage && strings.Contains(f.Key, name) })
	if !seen && name != "favicon.ico" {
		r.add(result.Finding{Kind: result.BrokenImage, Severity: result.Low, Step: at, Message: address + " did not load", Key: lock.AddressPattern(address)})
	}
}

// refusals reports what the page asked for and does not exist. Other 4xx answers are how a sound app says no.
func (r review) refusals(at int, e result.Step) {
	for _, request := range e.Requests {
		switch {
		case request.Mocked || !slices.Contains([]int{http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusGone}, request.Status):
		case request.Resource == "Image" || strings.HasSuffix(request.URL, "/favicon.ico"):
			r.image(at, request.URL)
		case request.Resource != "Document" || e.Action != string(step.Navigate):
			r.add(result.Finding{
				Kind: result.FailedRequest, Severity: result.Medium, Step: at, Element: element(e), Key: lock.RequestPattern(request.Method, request.URL),
				Message: fmt.Sprintf("%s %s: %d %s", request.Method, withoutQuery(request.URL), request.Status, http.StatusText(request.Status)),
			})
		}
	}
}

// pace blames a slow request on the step that made it, although it is the next step that waits for it.
func (r review) pace(at int, e result.Step) {
	deliberate := func(e result.Step) bool {
		return e.Action == string(step.Wait) || strings.HasPrefix(strings.ToLower(e.Text), "wait")
	}
	if deliberate(e) || e.Status != result.Passed {
		return
	}
	took, what := e.DurationMs, "the step"
	// A model's thinking is not the app's slowness.
	if e.Model != "" || r.waitedOnRequest(at) {
		took = 0
	}
	if request := slowest(e); request.DurationMs >= slowStep.Milliseconds() {
		took, what = request.DurationMs, request.Method+" "+withoutQuery(request.URL)
	}
	if took >= slowStep.Milliseconds() {
		r.add(result.Finding{Kind: result.SlowStep, Severity: result.Low, Step: at, Element: element(e), Key: e.Sentence, Message: fmt.Sprintf("%s took %.1fs", what, float64(took)/1000)})
	}
}

func (r review) waitedOnRequest(at int) bool {
	for _, e := range slices.Backward(r.Steps[:at]) {
		if e.Effects != nil {
			return slowest(e).DurationMs >= slowStep.Milliseconds()
		}
	}
	return false
}

func slowest(e result.Step) result.Request {
	return slices.MaxFunc(append([]result.Request{{}}, e.Requests...), func(a, b result.Request) int { return cmp.Compare(a.DurationMs, b.DurationMs) })
}

func (r review) deadClick(at int, e result.Step) {
	pressed := e.Action == string(step.Click) && (e.ControlType == "button" || e.ControlType == "link")
	if pressed && e.Status == result.Passed && e.Effects != nil && e.Effects.None && e.Chaos == "" {
		r.add(result.Finding{
			Kind: result.DeadClick, Severity: result.Medium, Step: at, Element: element(e), Key: lock.AddressPattern(e.URL) + " " + element(e),
			Message: "the click caused no request and no change to the page",
		})
	}
}

func (r review) doubleSubmit(at int, e result.Step) {
	if e.Chaos == "" || e.Action != string(step.Click) {
		return
	}
	accepted := map[string]int{}
	var writes []string
	for _, request := range e.Requests {
		// One that was never answered has still reached the server.
		if pattern := lock.RequestPattern(request.Method, request.URL); request.Status < http.StatusBadRequest && request.Failure == "" && !request.Mocked {
			accepted[pattern]++
			writes = append(writes, lock.Writes([]string{pattern})...)
		}
	}
	for _, pattern := range writes {
		if times := accepted[pattern]; times > 1 && !harmlessTwice.MatchString(pattern) {
			r.add(result.Finding{
				Kind: result.DoubleSubmit, Severity: result.High, Step: at, Element: element(e), Key: pattern + " " + element(e),
				Message: fmt.Sprintf("a burst of clicks sent %s %d times", pattern, times),
			})
		}
	}
}

// PassedWithoutChaos adds to a passing record the finding that its test failed in chaos mode.
func PassedWithoutChaos(calm, chaotic *result.Test) {
	at := max(slices.IndexFunc(chaotic.Steps, func(e result.Step) bool { return e.Status == result.Failed }), 0)
	review{calm}.add(result.Finding{
		Kind: result.ChaosFailure, Severity: result.Medium, Step: at, Key: calm.File + " " + calm.Test,
		Message: fmt.Sprintf("the test passes, but failed in chaos mode, with the seed %d: %s", chaotic.ChaosSeed, chaotic.Error),
	})
}

// Carry adds to a record the findings of an earlier try.
func Carry(later, earlier *result.Test) {
	for _, f := range earlier.Findings {
		review{later}.add(f)
	}
}

// Enforce fails a passing test that has a forbidden finding. Each of forbidden is a kind, or the least severity.
func Enforce(t *result.Test, forbidden []string) {
	at := slices.IndexFunc(t.Findings, func(f result.Finding) bool {
		return slices.ContainsFunc(forbidden, func(name string) bool {
			least := result.Severity(name).Rank()
			return name == string(f.Kind) || least >= 0 && f.Severity.Rank() >= least
		})
	})
	if at < 0 || t.Status != result.Passed {
		return
	}
	f := t.Findings[at]
	t.Status, t.FailedOn, t.Error = result.Failed, &f, fmt.Sprintf("--fail-on forbids this finding: %s: %s", f.Kind, f.Message)
	t.Failure = &diag.Diagnostic{Place: diag.Place{File: t.File, Line: t.Line}, Message: t.Error}
	if f.Step < len(t.Steps) {
		t.Failure.Place = diag.Place{File: cmp.Or(t.Steps[f.Step].File, t.File), Line: t.Steps[f.Step].Line}
	}
}

func element(e result.Step) string {
	if e.Name == "" {
		return ""
	}
	return step.Control{Type: e.ControlType, Name: e.Name}.String()
}

func withoutQuery(address string) string {
	address, _, _ = strings.Cut(address, "?")
	return address
}
