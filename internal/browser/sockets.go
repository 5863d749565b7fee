package browser

import (
	"context"
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"

	"github.com/plainstep/plainstep/internal/devtools"
)

const (
	// A message sent over a WebSocket this soon after input is a question, whose answer is awaited for socketAnswer.
	socketQuestion = 500 * time.Millisecond
	socketAnswer   = time.Second
	// A WebSocket gets this long to open, in at most socketTries tries. After that, none to its server is awaited.
	socketOpening = 2 * time.Second
	socketTries   = 3
)

// sockets is what a context's WebSockets are doing. The context's lock guards it.
type sockets struct {
	opening map[network.RequestID]openingSocket
	servers map[string]*socketServer
	// answerDue is until when an answer is awaited, and quietAt until when one may come to any message.
	answerDue, quietAt time.Time
}

type openingSocket struct {
	url    string
	source *attachment
	server *socketServer
}

// socketServer counts the tries to reach one server since the last input.
type socketServer struct {
	firstTry time.Time
	tries    int
	hopeless bool
}

func (c *Context) watchSockets(a *attachment) {
	s, all := a.session, &c.sockets
	on(c, s, network.WebSocketCreated, func(e *network.EventWebSocketCreated) {
		c.debt.listens = true
		all.opening[e.RequestID] = openingSocket{url: e.URL, source: a, server: all.try(e.URL, c.lastInput)}
	})
	on(c, s, network.WebSocketHandshakeResponseReceived, func(e *network.EventWebSocketHandshakeResponseReceived) {
		delete(all.opening, e.RequestID)
	})
	on(c, s, network.WebSocketClosed, func(e *network.EventWebSocketClosed) { delete(all.opening, e.RequestID) })
	on(c, s, network.WebSocketFrameSent, func(*network.EventWebSocketFrameSent) {
		all.quietAt = time.Now().Add(socketAnswer)
		if t := a.tab; t != nil && time.Since(t.lastGesture) < socketQuestion {
			all.answerDue = all.quietAt
			c.noteWrite()
		}
	})
	on(c, s, network.WebSocketFrameReceived, func(*network.EventWebSocketFrameReceived) { all.answerDue, all.quietAt = time.Time{}, time.Time{} })
}

func (s *sockets) try(address string, lastInput time.Time) *socketServer {
	// Beyond the first part of its path, each try may have an address of its own.
	address, _, _ = strings.Cut(address, "?")
	parts := strings.Split(address, "/")
	key := strings.Join(parts[:min(len(parts), 4)], "/")
	server := s.servers[key]
	if server == nil {
		server = &socketServer{}
		s.servers[key] = server
	}
	if server.tries == 0 || server.firstTry.Before(lastInput) {
		server.firstTry, server.tries = time.Now(), 0
	}
	server.tries++
	return server
}

func (s *sockets) isBusy(now time.Time) bool { return len(s.opening) > 0 || now.Before(s.quietAt) }

func (s *sockets) work(t *Tab, now time.Time) Work {
	for _, socket := range s.opening {
		server := socket.server
		if socket.source.tab != t && socket.source.tab != nil {
			continue
		}
		if server.hopeless = server.hopeless || server.tries > socketTries || now.Sub(server.firstTry) > socketOpening; !server.hopeless {
			return Work{What: "the WebSocket " + socket.url + " is still opening"}
		}
	}
	if now.Before(s.answerDue) {
		return Work{What: "a WebSocket message is unanswered"}
	}
	return Work{}
}

// forget is for sockets whose document or worker has gone, which may not report their end.
func (s *sockets) forget(source *attachment) {
	for id, socket := range s.opening {
		if socket.source == source {
			delete(s.opening, id)
		}
	}
}

// MuteSockets says whether what the tab's present documents and the context's workers send over WebSockets and data
// channels is withheld. It returns how many messages that input caused were withheld since the last call.
func (t *Tab) MuteSockets(ctx context.Context, mute bool) (withheld int, err error) {
	var order int64
	if mute {
		order = 1
	}
	var told []devtools.Reply[runtime.EvaluateResult]
	t.context.peek(func() {
		for _, a := range t.context.sessions {
			if a.worker && !a.serviceWorker {
				told = append(told, devtools.Send(a.session, runtime.Evaluate, runtime.EvaluateParams{Expression: tellWatcher("mute", order), Silent: new(true)}))
			}
		}
	})
	err = t.askFrames(ctx, func(value json.RawMessage) {
		count, _ := strconv.Atoi(string(value))
		withheld += count
	}, "muteSockets", mute)
	for _, reply := range told {
		// A worker that has ended sends nothing either.
		_, _ = ask(ctx, reply)
	}
	return withheld, err
}

// Seal keeps the tab's present documents from making any further request.
func (t *Tab) Seal(ctx context.Context) error {
	return t.askFrames(ctx, func(json.RawMessage) {}, "seal")
}
