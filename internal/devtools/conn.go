// Package devtools starts Chromium and speaks its protocol over a pipe, with calls that can be pipelined.
package devtools

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// The ways in which a session ends. Calls that are under way fail with the same error.
var (
	ErrBrowserGone = errors.New("the browser closed unexpectedly")
	ErrDetached    = errors.New("the tab or frame was closed")
	ErrCrashed     = errors.New("the tab crashed")
)

// Transport carries protocol messages. Tests wrap the real one to inject faults.
type Transport interface {
	Read(context.Context, *cdproto.Message) error
	Write(context.Context, *cdproto.Message) error
	Close() error
}

// Conn is the connection to one browser.
type Conn struct {
	transport Transport
	done      chan struct{}

	mu       sync.Mutex
	lastID   int64
	calls    map[int64]*call
	sessions map[target.SessionID]*Session
}

// Session is the part of a connection that belongs to the browser itself, or to one tab, frame or worker.
type Session struct {
	conn *Conn
	id   target.SessionID

	// Both are guarded by conn.mu.
	handlers map[string]func(jsonv2.Value)
	ended    error
}

type call struct {
	session *Session
	method  string
	done    chan struct{}
	result  jsonv2.Value
	err     error
}

// Connect starts reading from the transport, and returns the browser's own session.
func Connect(transport Transport) *Session {
	c := &Conn{
		transport: transport,
		done:      make(chan struct{}),
		calls:     map[int64]*call{},
		sessions:  map[target.SessionID]*Session{},
	}
	root := c.open("")
	go c.read()
	return root
}

func (c *Conn) open(id target.SessionID) *Session {
	s := &Session{conn: c, id: id, handlers: map[string]func(jsonv2.Value){}}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sessions[id] = s
	return s
}

// Child returns the session of a target that has just been attached.
func (s *Session) Child(id target.SessionID) *Session { return s.conn.open(id) }

// Gone is closed when the connection to the browser has ended.
func (s *Session) Gone() <-chan struct{} { return s.conn.done }

// End fails the session's calls, present and future, and stops its events.
func (s *Session) End(reason error) {
	c := s.conn
	c.mu.Lock()
	defer c.mu.Unlock()
	c.end(s, reason)
}

func (c *Conn) end(s *Session, reason error) {
	if s.ended == nil {
		s.ended = reason
	}
	delete(c.sessions, s.id)
	for id, pending := range c.calls {
		if pending.session == s {
			c.finish(id, nil, reason)
		}
	}
}

func (c *Conn) finish(id int64, result jsonv2.Value, err error) {
	if pending := c.calls[id]; pending != nil {
		delete(c.calls, id)
		pending.result, pending.err = result, err
		close(pending.done)
	}
}

// read runs handlers itself, so that an event that precedes a reply has been handled when the caller wakes.
func (c *Conn) read() {
	for {
		var message cdproto.Message
		if c.transport.Read(context.Background(), &message) != nil {
			break
		}
		if handle := c.route(&message); handle != nil {
			handle(message.Params)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	close(c.done)
	for _, s := range c.sessions {
		c.end(s, ErrBrowserGone)
	}
}

func (c *Conn) route(message *cdproto.Message) func(jsonv2.Value) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case message.Error != nil:
		c.finish(message.ID, nil, message.Error)
	case message.ID != 0:
		c.finish(message.ID, message.Result, nil)
	default:
		if s := c.sessions[message.SessionID]; s != nil {
			return s.handlers[string(message.Method)]
		}
	}
	return nil
}

// On handles an event of the session. The handler may send commands, but must not wait for their replies.
func On[E any](s *Session, event cdp.Event[E], handle func(*E)) {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	s.handlers[event.Method] = func(params jsonv2.Value) {
		var payload E
		// A browser of another version may send a field in another shape; what was decoded is still of use.
		_ = jsonv2.Unmarshal(params, &payload, chromedp.DefaultUnmarshalOptions)
		handle(&payload)
	}
}

// Reply is the answer to a command, which may be still to come.
type Reply[R any] struct{ call *call }

// Send sends a command without waiting for its reply. The browser takes a session's commands in order.
func Send[P, R any](s *Session, command cdp.Command[P, R], params P) Reply[R] {
	pending := &call{session: s, method: command.Method, done: make(chan struct{})}
	encoded, err := jsonv2.Marshal(params, chromedp.DefaultMarshalOptions)

	c := s.conn
	c.mu.Lock()
	c.lastID++
	id := c.lastID
	c.calls[id] = pending
	if s.ended != nil {
		err = s.ended
	}
	c.mu.Unlock()

	if err == nil {
		message := cdproto.Message{ID: id, SessionID: s.id, Method: cdproto.MethodType(command.Method), Params: encoded}
		if c.transport.Write(context.Background(), &message) != nil {
			err = ErrBrowserGone
		}
	}
	if err != nil {
		c.mu.Lock()
		c.finish(id, nil, err)
		c.mu.Unlock()
	}
	return Reply[R]{pending}
}

// Done is closed when the reply has come, or never will.
func (r Reply[R]) Done() <-chan struct{} { return r.call.done }

// Wait returns the reply.
func (r Reply[R]) Wait(ctx context.Context) (R, error) {
	var result R
	select {
	case <-r.call.done:
	case <-ctx.Done():
		return result, context.Cause(ctx)
	}
	var refusal *cdproto.Error
	if errors.As(r.call.err, &refusal) {
		return result, fmt.Errorf("%s: %w", r.call.method, refusal)
	}
	if r.call.err != nil || len(r.call.result) == 0 {
		return result, r.call.err
	}
	return result, jsonv2.Unmarshal(r.call.result, &result, chromedp.DefaultUnmarshalOptions)
}

// Refused reports whether the browser answered a command with an error, rather than not at all.
func Refused(err error) bool {
	var refusal *cdproto.Error
	return errors.As(err, &refusal)
}

// Retype reads a reply as another result type of the same shape.
func Retype[To, From any](reply Reply[From]) Reply[To] { return Reply[To](reply) }
