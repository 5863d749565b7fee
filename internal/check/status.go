package check

import (
	"net/url"
	"slices"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/mail"
	"github.com/plainstep/plainstep/internal/response"
	"github.com/plainstep/plainstep/internal/step"
)

// Status is what a check may know beside the snapshot. The zero value is a page that arrived well and has no past.
type Status struct {
	// HTTP is the status with which the document came, and Submitted says that it answered a form.
	HTTP      int
	Submitted bool
	// Earlier holds the page as it was before each of the test's actions, the latest last. An entry may be nil.
	Earlier []*dom.Snapshot
	// Glimpses holds the page as it has been seen since the last action.
	Glimpses []*dom.Snapshot
	// Company holds the other checks between the last action and the next.
	Company []step.Bound
	// Typed holds the texts that the test has put in.
	Typed []string

	// Exception is an uncaught error, FailedRequest a request of the app's own that broke, and Alerts the messages of
	// native dialogs that no step answered. All are from since the last action.
	Exception, FailedRequest string
	Alerts                   []string
	// RefusedRead is a read that has got any error, at any time since the document came. Apps ask for much that they can do without.
	RefusedRead string

	// Dialog is the message of the native dialog that is open, or nil.
	Dialog *string
	// Downloads holds the files that no check from before the last action has accounted for, oldest first.
	Downloads []Download
	// Response is the answer to the last Send, or nil.
	Response *response.Response
	// Sent holds the page's requests that no check from before the last action has accounted for, unless SentOverflowed.
	Sent           []Sent
	SentOverflowed bool
	// Mail looks for the step's message, and IsOverdue says that it would have come by now.
	Mail      func() (mail.Search, error)
	IsOverdue bool
	Clipboard string
	// ScriptWrote says that the last action made a script send a write, and loaded no document.
	ScriptWrote bool
	// Loads says, by address, whether each picture and frame that the page asked for has come.
	Loads map[string]bool

	// Address makes an address of a step absolute. Attribute reads any attribute of an element, of which a snapshot has only some.
	Address   func(written string) (*url.URL, error)
	Attribute func(n *dom.Node, name string) (value string, has bool, err error)
	// Paint reads the colours of an element.
	Paint func(n *dom.Node) (dom.Paint, error)
}

// Download is a file that the page has started to save.
type Download struct {
	Name string
	// Done says that it is whole, and Failure why it never will be.
	Done    bool
	Failure string
	// Named says that a check has picked it by its name.
	Named bool
	// ID is for the caller.
	ID   int
	Read func() ([]byte, error)
}

// Before returns the page as it was before the last action, or nil.
func (s Status) Before() *dom.Snapshot {
	if len(s.Earlier) == 0 {
		return nil
	}
	return s.Earlier[len(s.Earlier)-1]
}

func (s Status) address(written string) (*url.URL, error) {
	if s.Address == nil {
		return url.Parse(written)
	}
	return s.Address(written)
}

// wasTyped reports whether a text is, or is a part of, what the test has put in.
func (s Status) wasTyped(text string) bool {
	return slices.ContainsFunc(s.Typed, func(typed string) bool { return dom.NewText(typed).Contains(text) })
}
