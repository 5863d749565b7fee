package runner

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/result"
)

// One noisy signal must not use up the places of all the others.
const maxRepeatsOfSignal = 3

// readJournal books what the browser has reported to the last action, and to the test's signals.
func (l *Live) readJournal() {
	journal := l.session.Context.ReadJournal()
	l.learnFromJournal(journal)
	if l.runner.options.Trace {
		l.film.note(journal)
	}
	var signals []result.Signal
	for _, message := range journal.Messages {
		signal := result.Signal{Kind: result.ConsoleError, Text: message.Text, URL: message.URL, Timestamp: message.Time}
		if message.Forbidden {
			signal.Resource = result.Policy
		}
		if message.Thrown {
			signal.Kind = result.PageError
			l.history.exception = cmp.Or(l.history.exception, message.Text)
		}
		signals = append(signals, signal)
	}
	for _, x := range journal.Exchanges {
		if l.noteExchange(x); (l.action == nil || x.Background) && x.Status >= http.StatusBadRequest {
			l.unbooked = appendCapped(l.unbooked, l.request(x), maxRequestsPerStep, sortOfRequest)
		}
		if x.IsWrite() && !x.Background && !isTracking(x) && x.Began.After(l.session.LastWrite) {
			l.session.LastWrite = x.Began
		}
		l.history.noteExchange(x, l.session.Tab.URL())
		signal := result.Signal{Method: x.Method, URL: x.URL, Status: x.Status, Resource: x.Kind, Timestamp: x.Ended}
		switch {
		case x.Routed:
			continue // The test asked for it.
		case x.Failure != "":
			signal.Kind, signal.Text = result.RequestFailed, x.Failure
		case x.Status >= http.StatusInternalServerError:
			signal.Kind, signal.Text = result.HTTPError, strings.TrimSpace(fmt.Sprintf("%d %s", x.Status, http.StatusText(x.Status)))
		default:
			continue
		}
		signals = append(signals, signal)
	}
	slices.SortStableFunc(signals, func(a, b result.Signal) int { return a.Timestamp.Compare(b.Timestamp) })
	for _, signal := range signals {
		l.addSignal(signal)
	}
	steps := l.record.Steps
	for _, dialog := range journal.Dialogs {
		if dialog.Kind == "alert" {
			l.history.alerts = append(l.history.alerts, dialog.Message)
		}
		if l.action == nil || len(steps) == 0 {
			continue
		}
		l.action.reached = true
		if event := &steps[min(l.action.index, len(steps)-1)]; len(event.Notes) < failure.MaxCandidates {
			dialog.Message = l.voice().Clip(dialog.Message, failure.MaxText)
			event.Notes = append(event.Notes, noAnswerGiven(dialog))
		}
	}
}

// noAnswerGiven is the note on a step whose dialog no step answered.
func noAnswerGiven(d browser.Dialog) string {
	if d.AcceptedByDefault() {
		return "the page asked before being left, and no step answered, so it was left"
	}
	return "no step answered the " + d.Kind + ` "` + d.Message + `", so it was dismissed`
}

func (l *Live) addSignal(signal result.Signal) {
	signal.Text, signal.URL = l.voice().Clip(signal.Text, 2*failure.MaxText), l.voice().Clip(signal.URL, failure.MaxText)
	signal.Timestamp = signal.Timestamp.UTC()
	for _, event := range l.record.Steps {
		if !event.Timestamp.After(signal.Timestamp) {
			signal.AfterStep = event.Sentence
		}
	}
	if l.action != nil {
		signal.Step = l.action.index
	}
	signature, repeats := lock.Signature(signal), 0
	for _, earlier := range l.record.Signals {
		if earlier.Kind == signal.Kind && earlier.Resource == signal.Resource && earlier.Status == signal.Status && lock.Signature(earlier) == signature {
			repeats++
		}
	}
	if repeats < maxRepeatsOfSignal {
		l.record.Signals = appendCapped(l.record.Signals, signal, result.MaxSignals, func(s result.Signal) result.Signal {
			return result.Signal{Kind: s.Kind, Status: s.Status, Resource: s.Resource}
		})
	}
}

// judgeSignals tells the usual noise from the rest, and picks the earliest signal before the failure.
func (l *Live) judgeSignals() {
	record := l.record
	failed := slices.IndexFunc(record.Steps, func(event result.Step) bool { return event.Status == result.Failed })
	for i := range record.Signals {
		signal := &record.Signals[i]
		signature := l.generalize(lock.Signature(*signal))
		if usual := l.memory.usual; usual != nil {
			signal.Usual = signal.Usual || slices.Contains(usual.Noise, signature)
		}
		l.memory.fresh.Noise = append(l.memory.fresh.Noise, signature)
		if failed >= 0 && record.FirstAnomaly == nil && !signal.Timestamp.After(record.Steps[failed].Timestamp) {
			record.FirstAnomaly = new(*signal)
		}
	}
}
