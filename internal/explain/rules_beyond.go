package explain

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"

	"github.com/plainstep/plainstep/internal/lexicon"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

// beyondThePage is for steps about mail, answers and requests, on which what the page shows of the test's data has no bearing.
func (s *story) beyondThePage() *verdict {
	switch {
	case s.failed.Trouble == result.NoMailbox:
		return &verdict{cause: result.Environment, confidence: high, action: s.failed, summary: "The mail can't be read: " + s.message() + ".", group: "mailbox",
			fix: "Start the mail server, or correct the mail setting. " + fixTheApp}
	case s.failed.Trouble == result.NoMail:
		return cmp.Or(s.leftOver(), s.unfilledField(), s.rejectedValue(), s.pageComplains(), s.lostEffect(), s.missingMail())
	case is(*s.failed, step.AssertResponseStatus):
		return s.otherStatus()
	case is(*s.failed, step.AssertSent):
		return cmp.Or(s.unfilledField(), s.lostEffect(), s.otherResult())
	case is(*s.failed, step.AssertMail, step.RememberCode, step.AssertField, step.AssertFieldHas, step.AssertFieldExists, step.AssertResponseHas, step.RememberField):
		return s.otherResult()
	}
	return nil
}

func (s *story) missingMail() *verdict {
	v := &verdict{cause: result.Unknown, confidence: low, evidence: orZero(s.Failure).Notes, summary: lexicon.Capitalise(s.message()) + s.after() + ".",
		fix: "Check the address and the subject in the step, and that the app sends its mail to where the mail setting says."}
	if len(v.evidence) > 0 {
		v.summary += " " + lexicon.Capitalise(v.evidence[0]) + "."
	}
	if s.HasPassed && len(s.writes) > 0 {
		v.cause, v.confidence, v.action = result.AppBug, medium, &s.steps[s.lastWrite().at]
		v.summary = fmt.Sprintf("%s, but %s, as one did when the test last passed.", s.tell(s.lastWrite()), s.message())
		v.fix = "Look in the app's log for why it did not send the message, and see that it sends to where the mail setting says."
	}
	return v
}

func (s *story) otherStatus() *verdict {
	status, _ := strconv.Atoi(s.failed.Actual)
	v := &verdict{confidence: medium, summary: lexicon.Capitalise(s.message()) + "."}
	switch {
	case unavailable(status) || status == http.StatusTooManyRequests:
		v.cause, v.fix = result.Environment, fixTheService
	case status >= http.StatusInternalServerError:
		v.cause, v.fix = result.AppBug, "Look for this request in the server's log, and mend its handler. "+fixTheApp
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		v.cause, v.fix = result.MissingPrecondition, "Sign in first, or give the request a header with a token that may do this."
	default:
		return s.otherResult()
	}
	return v
}

func (s *story) otherResult() *verdict {
	v := &verdict{cause: result.Unknown, confidence: low, evidence: orZero(s.Failure).Notes,
		summary: lexicon.Capitalise(s.message()) + ". No pass of this step is remembered, so the record does not show whether the app or the test is wrong.",
		fix:     lexicon.Capitalise(cmp.Or(orZero(s.Failure).Suggestion, "compare the step with what the app is meant to do")) + "."}
	if s.HasPassed {
		v.cause, v.confidence, v.summary = result.AppBug, medium, fmt.Sprintf("The same steps now give another result%s: %s.", s.after(), s.message())
		v.fix = "Check what the app does at this step. Change the test only if the new result is intended."
	}
	return v
}
