package explain

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/step"
)

// write is a request that changed something, by the server's own word.
type write struct {
	result.Request
	// at is the index of the step that sent it.
	at int
}

func isWrite(r result.Request) bool {
	return len(lock.Writes([]string{r.Method + " "})) > 0 && !telemetry.MatchString(r.URL)
}

// acknowledged returns the writes that the server accepted, the earliest first. Signing in and searching change no data.
func (s *story) acknowledged() (writes []write) {
	for i, e := range s.steps {
		// A form that comes back with complaints was refused, whatever its status.
		if i == s.actionAt && len(s.scene.Complaints) > 0 && !s.redirected() && s.action.Effects != nil && (s.effects.Page == "" || s.formCameBack()) {
			continue
		}
		for _, r := range e.Requests {
			if r.Status > 0 && r.Status < http.StatusBadRequest && isWrite(r) && !sessionWords.MatchString(s.short(r.URL)) && (len(r.Carries) > 0 || !is(e, step.Navigate, step.Reload)) {
				writes = append(writes, write{r, i})
			}
		}
	}
	return writes
}

// formCameBack says whether the page has fields that the test has used.
func (s *story) formCameBack() bool {
	return slices.ContainsFunc(s.scene.Fields, func(f result.Field) bool { return f.Touched && f.InputType != "search" })
}

// lastWrite returns the latest of the test's writes. Its index is -1 if there is none.
func (s *story) lastWrite() write {
	if len(s.writes) == 0 {
		return write{at: -1}
	}
	return s.writes[len(s.writes)-1]
}

// justWrote says whether the last action sent an accepted write.
func (s *story) justWrote() bool { return len(s.writes) > 0 && s.lastWrite().at == s.actionAt }

// carrierOf returns the first write that had a value in it, or the last to send it again after the page had shown it.
func (s *story) carrierOf(value string) (carrier write) {
	carrier.at = -1
	shows := func(e result.Step) bool {
		return slices.Contains(orZero(e.Effects).Shown, value) && orZero(e.Effects).Page != ""
	}
	for _, w := range s.writes {
		if slices.Contains(w.Carries, value) && (carrier.at < 0 || slices.ContainsFunc(s.steps[carrier.at:w.at], shows)) {
			carrier = w
		}
	}
	return carrier
}

// data returns all that the writes carried.
func (s *story) data() (values []string) {
	for _, w := range s.writes {
		values = append(values, w.Carries...)
	}
	return values
}

// tell words a write, to begin a sentence with.
func (s *story) tell(w write) string {
	return fmt.Sprintf("%s sent %s %s, which answered %d", s.numbered(w.at), w.Method, s.short(w.URL), w.Status)
}

// numbered is a step with its line, since a test may save several times.
func (s *story) numbered(at int) string {
	if e := &s.steps[at]; e.Line > 0 {
		return fmt.Sprintf("%s (line %d)", told(e), e.Line)
	}
	return told(&s.steps[at])
}

// mentions says whether a step is about a value. The record has ${unique} where the step as written has it.
func mentions(e *result.Step, value string) bool {
	return hasWords(e.Text, value) || hasWords(e.Expected, value) || hasWords(e.Sentence, value)
}

// isShown says whether the page at the failure shows a value, outside its notices.
func (s *story) isShown(value string) bool {
	if s.isRespelled(value) {
		return true
	} else if len(s.effects.Shown)+len(s.effects.Absent) > 0 {
		return slices.Contains(s.effects.Shown, value)
	}
	return slices.ContainsFunc(s.scene.Lines, func(line string) bool { return hasWords(line, value) })
}

// isRespelled says whether the page shows a date, a time or a long number in another form.
func (s *story) isRespelled(value string) bool {
	const shortestNumber = 4
	values, isDate := numbers(value), date.MatchString(value)
	if len(values) == 0 || !isDate && (letter.MatchString(value) || len(value) < shortestNumber) {
		return false
	}
	return slices.ContainsFunc(append([]string{s.failed.Actual}, s.scene.Lines...), func(line string) bool {
		return !strings.Contains(line, value) && isDate == date.MatchString(line) && within(values, numbers(line))
	})
}

// enteredBy returns the step that entered a value, or nil if the value names a record that was there before.
func (s *story) enteredBy(value string) *result.Step {
	for i := range s.steps {
		if e := &s.steps[i]; e.Status == result.Passed && !isCheck(*e) && !is(*e, step.Navigate, step.Press) && (hasWords(e.Detail, value) || e.Detail != "" && hasWords(e.Text, value)) {
			return e
		}
	}
	return nil
}
