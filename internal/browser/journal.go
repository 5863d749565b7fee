package browser

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"

	"github.com/plainstep/plainstep/internal/devtools"
)

// A page that floods the journal between two readings loses the excess, but for the first few entries of each sort.
const (
	maxJournalEntries = 2000
	keptOfEachSort    = 10
)

// Journal is what happened in a context since it was last read.
type Journal struct {
	Messages []Message
	// Remarks holds what the page logged that is no error, if the context is Traced.
	Remarks []Message
	// Exchanges holds the requests that were answered or failed. Those that the page cancelled are left out.
	Exchanges []Exchange
	// Dialogs holds the dialogs that got their default answer.
	Dialogs []Dialog

	// excess counts the entries of each sort that came when their list was full.
	excess map[any]int
}

// Message is an error that the page logged or threw.
type Message struct {
	// Forbidden says that the browser tells of something that the page's content policy has blocked.
	Forbidden bool
	Thrown    bool
	Text      string
	// URL is the script that it came from.
	URL  string
	Time time.Time
}

// Exchange is a request and how it ended.
type Exchange struct {
	Method string
	URL    string
	// Kind is the protocol's resource type, such as "Document", "Fetch" or "Image".
	Kind string
	// Body is what a write sent, unless BodyHeld says that it was too long or had a file. It may hold secrets.
	Body     string
	BodyHeld bool
	// Status is 0 when there was no answer, and Failure then says why.
	Status  int
	Failure string
	// Background marks polling, and Routed a request that a Route answered or refused, or that failed offline.
	Background bool
	Routed     bool
	Began      time.Time
	Ended      time.Time
}

// IsWrite reports whether the request's method is one that changes something.
func (x Exchange) IsWrite() bool {
	return x.Method != http.MethodGet && x.Method != http.MethodHead && x.Method != http.MethodOptions
}

// ReadJournal returns what has happened since the last reading.
func (c *Context) ReadJournal() (journal Journal) {
	c.peek(func() { journal, c.journal = c.journal, Journal{} })
	return journal
}

func (j *Journal) hasRoom(entries int, sort any) bool {
	if entries < maxJournalEntries {
		return true
	} else if j.excess == nil {
		j.excess = map[any]int{}
	}
	j.excess[sort]++
	return j.excess[sort] <= keptOfEachSort
}

func (j *Journal) addMessage(m Message) {
	if j.hasRoom(len(j.Messages), Message{Thrown: m.Thrown}) {
		j.Messages = append(j.Messages, m)
	}
}

func (j *Journal) addRemark(m Message) {
	if j.hasRoom(len(j.Remarks), "remark") {
		j.Remarks = append(j.Remarks, m)
	}
}

func (j *Journal) addExchange(x Exchange) {
	sort := Exchange{Method: x.Method, Kind: x.Kind, Status: x.Status, Failure: x.Failure, Background: x.Background, Routed: x.Routed}
	if j.hasRoom(len(j.Exchanges), sort) {
		j.Exchanges = append(j.Exchanges, x)
	}
}

func (j *Journal) addDialog(d Dialog) {
	if j.hasRoom(len(j.Dialogs), d.Kind) {
		j.Dialogs = append(j.Dialogs, d)
	}
}

func (c *Context) watchConsole(s *devtools.Session) {
	devtools.On(s, runtime.ConsoleAPICalled, func(e *runtime.EventConsoleAPICalled) {
		isError := e.Type == "error" || e.Type == "assert"
		if !isError && !c.options.Traced {
			return
		}
		words := make([]string, len(e.Args))
		for i, arg := range e.Args {
			words[i] = describeValue(arg)
		}
		message := Message{Text: strings.Join(words, " "), Time: time.Now()}
		if e.StackTrace != nil && len(e.StackTrace.CallFrames) > 0 {
			message.URL = e.StackTrace.CallFrames[0].URL
		}
		if isError {
			c.update(func() { c.journal.addMessage(message) })
		} else {
			c.peek(func() { c.journal.addRemark(message) })
		}
	})
	// A script's request that the policy forbids is never sent, so only the log tells of it.
	on(c, s, log.EntryAdded, func(e *log.EventEntryAdded) {
		if e.Entry.Level == "error" && strings.Contains(e.Entry.Text, "Content Security Policy") && !strings.Contains(strings.ToLower(e.Entry.Text), "report") {
			c.journal.addMessage(Message{Forbidden: true, Text: e.Entry.Text, URL: e.Entry.URL, Time: time.Now()})
		}
	})
	on(c, s, runtime.ExceptionThrown, func(e *runtime.EventExceptionThrown) {
		details := e.ExceptionDetails
		c.journal.addMessage(Message{Thrown: true, Text: describeException(details), URL: details.URL, Time: time.Now()})
	})
}

func describeException(details *runtime.ExceptionDetails) string {
	if details.Exception == nil {
		return details.Text
	}
	return cmp.Or(describeValue(details.Exception), details.Text)
}

// describeValue gives an error's message without its stack.
func describeValue(value *runtime.RemoteObject) string {
	var text string
	if value.Type == "string" && json.Unmarshal(value.Value, &text) == nil {
		return text
	}
	text, _, _ = strings.Cut(value.Description, "\n    at ")
	return cmp.Or(text, string(value.Value), string(value.Type))
}
