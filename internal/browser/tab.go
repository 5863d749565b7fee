package browser

import (
	"context"
	"errors"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/plainstep/plainstep/internal/devtools"
)

// The reasons for which a call on a tab ends without its answer.
var (
	// ErrStale says that the document changed under the call. Looking again is safe.
	ErrStale = errors.New("the page was being replaced")
	// ErrDialog says that a dialog is being held open, which stops the page.
	ErrDialog       = errors.New("a dialog is open")
	ErrTabClosed    = errors.New("the tab was closed")
	ErrUnresponsive = errors.New("the page stopped responding; a script may be stuck in a loop")
	ErrCrashed      = devtools.ErrCrashed
)

// Tab is a tab or a pop-up.
type Tab struct {
	context *Context
	id      target.ID
	session *devtools.Session
	opener  *Tab
	setUp   []func(context.Context) error

	// The context's lock guards these.
	main    *frame
	frames  map[cdp.FrameID]*frame
	url     string
	arrival Arrival
	ended   error
	chooser *fileChooser
	drag    *dragData
	// unfinished says that the top document is still being read, or waits for its scripts.
	unfinished bool
	// showsPDF says that the tab's inner frames are the browser's own viewer.
	showsPDF bool
	// drawnInFull says that more than a corner of the tab is drawn.
	drawnInFull bool
	// addressed says that a step has named an address since the last gesture.
	addressed bool
	// lastGesture is when a key or a button was last pressed in the tab.
	lastGesture time.Time

	// These belong to the goroutine that drives the context.
	pointer Point
	// input holds the replies to the input that has been sent and not yet awaited.
	input    []devtools.Reply[noReply]
	lastLook look
}

// outcome keeps a reply of any type, to be looked at later.
func outcome[R any](reply devtools.Reply[R]) func(context.Context) error {
	return func(ctx context.Context) error {
		_, err := ask(ctx, reply)
		return err
	}
}

// ready waits until the tab has been set up.
func (t *Tab) ready(ctx context.Context) error {
	for _, wait := range t.setUp {
		if err := wait(ctx); err != nil {
			return err
		}
	}
	return nil
}

// isFirst needs the context's lock.
func (t *Tab) isFirst() bool { return t.context.tabs[0] == t }

// URL returns the tab's address.
func (t *Tab) URL() (url string) {
	if t.context.peek(func() { url = t.url }); isBlank(url) {
		return "about:blank"
	}
	return url
}

func (t *Tab) hasEnded() (ended bool) {
	t.context.peek(func() { ended = t.ended != nil })
	return ended
}

// Closed reports whether the tab has been closed, by a step or by its own page.
func (t *Tab) Closed() (closed bool) {
	t.context.peek(func() { closed = errors.Is(t.ended, ErrTabClosed) })
	return closed
}

// Opener returns the tab that opened this one, if it is known.
func (t *Tab) Opener() *Tab { return t.opener }

// Activate brings the tab to the front.
func (t *Tab) Activate(ctx context.Context) error {
	_, err := ask(ctx, devtools.Send(t.session, page.BringToFront, cdp.Empty{}))
	return err
}

// Close closes the tab without asking its page.
func (t *Tab) Close(ctx context.Context) error {
	c := t.context
	if _, err := ask(ctx, devtools.Send(c.browser.root, target.CloseTarget, target.CloseTargetParams{TargetID: t.id})); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, c.options.Patience, ErrUnresponsive)
	defer cancel()
	return c.until(ctx, func() bool { return t.ended != nil })
}

// Unstick stops whatever script is running, and any navigation, so that the page can be photographed.
func (t *Tab) Unstick(stuck bool) {
	if stuck {
		devtools.Send(t.session, runtime.TerminateExecution, cdp.Empty{})
	}
	t.context.update(func() {
		if t.main.navigation != nil {
			devtools.Send(t.session, page.StopLoading, cdp.Empty{})
			t.main.navigation = nil
		}
	})
}

// await waits for a reply that the page must help to give. It gives up as soon as the page cannot: when the tab has
// ended, a dialog is held open, or stale, which is called with the context's lock, says so.
func await[R any](ctx context.Context, t *Tab, reply devtools.Reply[R], stale func() bool) (R, error) {
	patience := time.NewTimer(t.context.options.Patience)
	defer patience.Stop()
	return awaitUntil(ctx, t, reply, stale, patience.C)
}

func awaitUntil[R any](ctx context.Context, t *Tab, reply devtools.Reply[R], stale func() bool, deadline <-chan time.Time) (R, error) {
	var none R
	for {
		var obstacle error
		changed := t.context.peek(func() { obstacle = t.obstacle(stale) })
		select {
		case <-reply.Done():
		default:
			if obstacle != nil {
				return none, obstacle
			}
		}
		select {
		case <-reply.Done():
			result, err := reply.Wait(ctx)
			if errors.Is(err, devtools.ErrDetached) {
				if err = ErrStale; t.Closed() {
					err = ErrTabClosed
				}
			}
			return result, err
		case <-changed:
		case <-deadline:
			return none, ErrUnresponsive
		case <-ctx.Done():
			return none, context.Cause(ctx)
		}
	}
}

func (t *Tab) obstacle(stale func() bool) error {
	switch {
	case t.ended != nil:
		return t.ended
	case t.context.dialog != nil:
		return ErrDialog
	case stale != nil && stale():
		return ErrStale
	}
	return nil
}

// sendInput sends an input event without waiting for it. Several in a row cost one round trip.
func sendInput[P any](t *Tab, command cdp.Command[P, noReply], params P) {
	t.input = append(t.input, devtools.Send(t.session, command, params))
}

// awaitInput waits until the page has handled all the input that was sent.
func (t *Tab) awaitInput(ctx context.Context) error {
	replies := t.input
	t.input = nil
	for _, reply := range replies {
		if _, err := await(ctx, t, reply, nil); err != nil {
			return err
		}
	}
	return nil
}
