package mail

import (
	"context"
	"maps"
)

// Reader is one test's view of an inbox: the mail that has come since it began, less what it has dealt with.
type Reader struct {
	inbox Inbox
	since Mark
	// unreachable says why there is no mark. Only a test that reads mail is told.
	unreachable error
	// used holds how steps have dealt with each message, and spent how they had before the last action.
	used, spent map[string]use
	// Opened is the message that was opened last, or nil.
	Opened *Message
}

type use int

const (
	checked use = iota + 1
	passedOver
	opened
)

// NewReader begins a view.
func NewReader(ctx context.Context, inbox Inbox) *Reader {
	since, err := inbox.Now(ctx)
	return &Reader{inbox: inbox, since: since, unreachable: err, used: map[string]use{}}
}

// Search is what a look into the inbox has found.
type Search struct {
	// Fitting holds the messages to the address and with the subject that are not spent, the oldest first.
	Fitting []Envelope
	// Spent says that there is one which is, and Others holds all that do not fit.
	Spent  bool
	Others []Envelope
	// PassedOver holds those that fit, and that were left unread for a later one.
	PassedOver []Envelope
}

// Find looks for the messages to an address. One that has only been checked for may still be opened.
func (r *Reader) Find(ctx context.Context, address, subject string, toOpen bool) (found Search, err error) {
	if r.unreachable != nil {
		return found, r.unreachable
	}
	all, err := r.inbox.Since(ctx, r.since)
	for _, e := range all {
		switch {
		case !e.IsFor(address, subject):
			found.Others = append(found.Others, e)
		case r.spent[e.ID] == passedOver:
			found.Spent, found.PassedOver = true, append(found.PassedOver, e)
		case r.spent[e.ID] == opened || r.spent[e.ID] == checked && !toOpen:
			found.Spent = true
		default:
			found.Fitting = append(found.Fitting, e)
		}
	}
	return found, err
}

// Check notes that a check has seen some messages.
func (r *Reader) Check(messages []Envelope) {
	for _, e := range messages {
		r.used[e.ID] = max(r.used[e.ID], checked)
	}
}

// Open reads the last of some messages, and has done with those before it.
func (r *Reader) Open(ctx context.Context, messages []Envelope) error {
	for _, e := range messages {
		r.used[e.ID] = passedOver
	}
	r.used[messages[len(messages)-1].ID] = opened
	content, err := r.inbox.Read(ctx, messages[len(messages)-1].ID)
	if err == nil {
		r.Opened, err = Parse(content)
	}
	return err
}

// Spend is called before an action, whose mail must not be taken for what the test has dealt with. The reader may be nil.
func (r *Reader) Spend() {
	if r != nil {
		r.spent = maps.Clone(r.used)
	}
}
