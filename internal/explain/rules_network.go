package explain

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

var (
	networkError = regexp.MustCompile(`ERR_(?:CONNECTION|NAME|ADDRESS|INTERNET|NETWORK|TIMED|EMPTY|CERT|SSL|PROXY|TUNNEL|SOCKET|SOCKS|UNSAFE_PORT|INCOMPLETE|CONTENT_LENGTH)\w*|ECONN\w+|ENOTFOUND|connection refused|no such host`)
)

const (
	fixTheApp     = "The test needs no change."
	fixTheService = "Bring the service back or correct its address, then run the test again. " + fixTheApp
)

// outsideTheSteps covers the failures that say nothing of how the app met the steps.
func (s *story) outsideTheSteps() *verdict {
	switch {
	case s.BrowserFault:
		return &verdict{cause: result.Environment, confidence: high, summary: "The browser failed: " + s.message() + ".", group: "browser", action: s.failedAction(),
			fix: "Run plainstep doctor on the machine that runs the tests. If it is short of memory, run fewer tests at once."}
	case s.FailedOn != nil:
		return &verdict{cause: result.AppBug, confidence: high, summary: "Every step passed, but the fail-on setting forbids a finding: " + s.FailedOn.Message + ".",
			fix: "Mend the finding in the app. " + fixTheApp, group: string(s.FailedOn.Kind) + " " + s.FailedOn.Key}
	case s.failed.Trouble == result.NoModel:
		return &verdict{cause: result.Environment, confidence: high, action: s.failed, summary: "The step was not tried, since " + s.message() + ".", group: "model",
			fix: "Run the test again when the model answers, or write the sentence as steps of the language."}
	case s.failed.Trouble == result.BadHeal && slices.ContainsFunc(s.failed.Requests, func(r result.Request) bool { return r.Mocked && r.Failure != "" }):
		// What the page made of a write that was kept from the server is no fault of the app's.
		return s.changedControl()
	case s.failed.Trouble == result.BadStep:
		return &verdict{cause: result.Unknown, confidence: high, action: s.failed, summary: "The step cannot be done as written: " + s.message() + ".",
			fix: cmp.Or(orZero(s.Failure).Suggestion, "Correct the step.")}
	case s.failed.Trouble == result.Stuck && is(*s.failed, step.Script):
		return &verdict{cause: result.Unknown, confidence: medium, action: s.failed, summary: "The step's script did not end: " + s.message() + ".",
			fix: "Look for an endless loop in it, or a promise that never settles."}
	case s.failed.Trouble == result.Stuck:
		return &verdict{cause: result.AppBug, confidence: medium, summary: "The page hung or crashed" + s.after() + ": " + s.message() + ".",
			fix: "Look for an endless loop, or a heavy task, in the script that this step starts. " + fixTheApp}
	}
	return nil
}

func unavailable(code int) bool {
	return slices.Contains([]int{http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout, http.StatusRequestTimeout}, code) || code >= 520 && code <= 530
}

// outage outranks the exceptions that it causes.
func (s *story) outage() *verdict {
	if found := networkError.FindString(s.message()); found != "" && !isCheck(*s.failed) {
		return &verdict{cause: result.Environment, confidence: high, summary: "The app is unreachable: " + s.message() + ".",
			fix: "Start the app, or correct its address. " + fixTheApp, group: found + " " + s.BaseURL}
	}
	cutOff := func(f fault) bool { return f.Kind == result.RequestFailed && networkError.MatchString(f.Text) }
	if v := cmp.Or(
		s.blame(cutOff, result.Environment, ", so a server that the page needs is unreachable", fixTheService),
		s.blame(func(f fault) bool { return unavailable(f.Status) }, result.Environment, ", so a service behind the app is down", fixTheService),
		s.blame(status(http.StatusTooManyRequests), result.Environment, ", so the tests have run into a rate limit", "Raise the limit where the tests run, or run fewer tests at once."),
	); v != nil {
		return v
	}
	if code := s.failed.Answered; unavailable(code) || code == http.StatusTooManyRequests {
		return &verdict{cause: result.Environment, confidence: high, summary: "The service is not available: " + s.message() + ".", fix: fixTheService, group: s.message()}
	}
	if line := s.says(outageWords); line != "" && !slices.ContainsFunc(s.faults, func(f fault) bool { return f.Status == http.StatusInternalServerError || f.Kind == result.PageError }) {
		return &verdict{cause: result.Environment, confidence: medium, summary: "The app is not in service: it says " + quote(line) + ".", fix: fixTheService, group: line}
	}
	return nil
}

func (s *story) serverError() *verdict {
	const fix = "Look for this request in the server's log, and mend its handler. " + fixTheApp
	if v := cmp.Or(
		s.blame(func(f fault) bool { return f.Status >= http.StatusInternalServerError }, result.AppBug, ", so the server failed", fix),
		s.blame(func(f fault) bool { return strings.Contains(f.Text, "TOO_MANY_REDIRECTS") }, result.AppBug, ", so the app redirects in a circle", fix),
	); v != nil {
		return v
	}
	if s.failed.Answered >= http.StatusInternalServerError || strings.Contains(s.message(), "TOO_MANY_REDIRECTS") {
		return &verdict{cause: result.AppBug, confidence: high, summary: "The server failed: " + s.message() + ".", fix: fix, group: s.message()}
	}
	return nil
}

func (s *story) refusedRequest() *verdict {
	at := -1
	for i, f := range s.faults {
		if f.Status >= http.StatusBadRequest && (at < 0 || f.Step > s.faults[at].Step) {
			at = i
		}
	}
	if at < 0 {
		if code := s.failed.Answered; code >= http.StatusBadRequest {
			return &verdict{cause: result.MissingPrecondition, confidence: medium, summary: "The server refused the step: " + s.message() + ".",
				fix: "Check the request's address and body, and that the test may send it."}
		}
		return nil
	}
	f := s.faults[at]
	blame := func(cause result.Cause, meaning, fix string) *verdict {
		return s.blame(func(other fault) bool { return other == f }, cause, meaning, fix)
	}
	switch f.Status {
	case http.StatusForbidden, http.StatusPaymentRequired:
		if s.says(anyOf("csrf")) != "" {
			return blame(result.AppBug, ", so the form was sent without its token", "Put the CSRF token back into the form. "+fixTheApp)
		}
		return blame(result.MissingPrecondition, ", so the test's account may not do this", "Sign in with an account that has the permission, or grant it before the test.")
	case http.StatusConflict, http.StatusPreconditionFailed, http.StatusLocked:
		return cmp.Or(s.leftOver(), blame(result.MissingPrecondition, ", so the data is not in the state that the test assumes, perhaps left by an earlier run",
			"Put ${unique} into the names that the test creates, or reset the data before it."))
	case http.StatusBadRequest, http.StatusUnprocessableEntity:
		return s.rejectedForm(f, blame)
	case http.StatusNotFound, http.StatusGone:
		return s.notFound(f, blame)
	}
	return blame(result.AppBug, ", so the page and the server no longer agree", "Make the page send what the server takes. "+fixTheApp)
}

type blamer func(cause result.Cause, meaning, fix string) *verdict

func (s *story) rejectedForm(f fault, blame blamer) *verdict {
	if v := s.leftOver(); v != nil {
		return v
	}
	if demand := s.says(askingWords); demand != "" && !invalidWords.MatchString(demand) {
		filled := slices.IndexFunc(s.scene.Fields, func(field result.Field) bool { return field.Touched && !field.Empty && hasWords(demand, field.Name) })
		if filled >= 0 {
			return blame(result.AppBug, ": the server misses "+quote(s.scene.Fields[filled].Name)+", although the test filled it in", "Make the page send that field. "+fixTheApp)
		}
	}
	if v := cmp.Or(s.unfilledField(), s.rejectedValue()); v != nil {
		return v
	}
	if v := s.complaintAtField(); v != nil {
		return v
	}
	if f.Status == http.StatusBadRequest && s.says(askingWords)+s.says(stateWords) == "" {
		return blame(result.AppBug, ", so the page sent something that its own server does not take", "Compare the request with what the server expects. "+fixTheApp)
	}
	return blame(result.MissingPrecondition, ", so the server did not accept what the test entered", "Enter what the server now asks for, or set up the data that it needs.")
}

func (s *story) notFound(f fault, blame blamer) *verdict {
	e := s.stepOf(f)
	asked := f.Resource == "Document" && is(*e, step.Navigate) && strings.HasSuffix(strings.TrimRight(s.short(f.URL), "/"), strings.TrimRight(s.short(e.Detail), "/"))
	record := strings.Contains(lock.AddressPattern(f.URL), ":id")
	lookedUp := slices.ContainsFunc(s.steps, func(e result.Step) bool { return is(e, step.Fill) && hasWords(f.URL, e.Detail) })
	sameRequest := slices.Contains(orZero(e.Usual).Requests, lock.RequestPattern(f.Method, f.URL))
	switch {
	case asked && record, f.Resource != "Document" && f.Resource != "Script" && (lookedUp || record) && (sameRequest || !s.HasPassed) && s.says(emptyWords)+s.says(stateWords) != "":
		return blame(result.MissingPrecondition, ", so the record that the test counts on does not exist", "Create the record in the test, or restore the data.")
	case asked:
		return blame(result.OutdatedExpectation, ", so the page has moved or is gone", "Change the step to the page's new address.")
	case f.Resource == "Document":
		return blame(result.AppBug, ", so the app's own link leads nowhere", "Mend the link, or restore its page. "+fixTheApp)
	}
	v := blame(result.AppBug, ", so the page asks for something that its server does not have", "Correct the address in the page, or restore what was there. "+fixTheApp)
	// Where the address used to answer, it may be only the record that is gone.
	if sameRequest || record {
		v.confidence = medium
	}
	return v
}

func (s *story) exception() *verdict {
	return cmp.Or(
		s.blame(func(f fault) bool { return f.Kind == result.PageError }, result.AppBug, "", "Mend the script that throws. "+fixTheApp),
		s.blame(func(f fault) bool { return f.Kind == result.RequestFailed }, result.AppBug, "", "Find out why the browser gave this request up. "+fixTheApp),
	)
}

var (
	corsWords = anyOf(`CORS`, `corp-not-same-\S+`)
	// policyOfBehaviour tells a blocked script, request, form or frame from a blocked style or picture.
	policyOfBehaviour = anyOf(`script`, `connect(?:ing)?`, `event handler`, `form`, `fram(?:e|ing)`, `fetch`, `eval`)
	policyWords       = anyOf(`blocked: csp`, `Content[ -]Security[ -]Policy`)
)

// blocked is for what the browser kept from the page. It outranks the exceptions that follow from it.
func (s *story) blocked() *verdict {
	script := func(f fault) bool { return f.isRequest() && f.Resource == "Script" }
	return cmp.Or(
		s.blame(func(f fault) bool { return f.Kind != result.PageError && corsWords.MatchString(f.Text) }, result.AppBug, ": that server does not allow requests from this page's address",
			"Have that server send an Access-Control-Allow-Origin header for "+cmp.Or(s.BaseURL, "the page")+". "+fixTheApp),
		s.blame(func(f fault) bool { return policyWords.MatchString(f.Text) }, result.AppBug, ": the page's own Content-Security-Policy forbids it",
			"Allow it in the page's Content-Security-Policy header. "+fixTheApp),
		s.blame(script, result.AppBug, ", so a script that the page needs did not load", "Correct the script's address, or build and serve it. "+fixTheApp),
	)
}

func (s *story) noAnswer() *verdict {
	const fix = "Find out why the server is slow. If that is its usual pace, raise the timeout."
	for _, r := range s.scene.Pending {
		usual := slices.Contains(s.usual.Requests, lock.RequestPattern(r.Method, r.URL))
		if r.Resource != "EventSource" && r.Resource != "Image" && !telemetry.MatchString(r.URL) && !s.answered() && (usual || !s.HasPassed || s.says(busyWords) != "" || r.Resource == "Script") {
			request := r.Method + " " + s.short(r.URL)
			return &verdict{cause: result.Environment, confidence: medium, summary: request + " had no answer when the step timed out.", fix: fix, group: "pending " + request}
		}
	}
	if s.failed.Trouble == result.Unanswered && (len(s.scene.Pending) > 0 || !isCheck(*s.failed)) {
		return &verdict{cause: result.Environment, confidence: medium, summary: "The server did not answer in time: " + s.message() + ".", fix: fix}
	}
	return nil
}

// loggedError comes late: pages log much that does no harm.
func (s *story) loggedError() *verdict {
	v := s.blame(func(f fault) bool { return f.Kind == result.ConsoleError && s.HasPassed && f.Step == s.actionAt }, result.AppBug,
		", which is new", "Follow the message to the code that caught the error. "+fixTheApp)
	if v != nil {
		v.confidence = medium
	}
	return v
}
