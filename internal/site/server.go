// Package site makes the app under test reachable: it starts the app, and gets past its proxy and its certificate.
package site

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"time"

	"github.com/plainstep/plainstep/internal/proctree"
)

const (
	askAgain  = 50 * time.Millisecond
	askLimit  = 5 * time.Second
	stopGrace = 5 * time.Second
)

// Server is an app that plainstep has started.
type Server struct {
	tree *proctree.Tree
	log  *os.File
	// leash is a pipe whose closing ends the app, even if plainstep is killed.
	leash *os.File
	ended chan struct{}
	err   error
}

// Start runs a shell command in dir, and waits until the client gets an answer from url. If something answers there
// already, it starts nothing and returns nil.
func Start(ctx context.Context, command, dir, url string, limit time.Duration, client *http.Client) (*Server, error) {
	if answers(ctx, client, url) {
		return nil, nil
	}
	s := &Server{ended: make(chan struct{})}
	if err := s.launch(command, dir); err != nil {
		s.Stop()
		return nil, fmt.Errorf("could not run %q: %w", secretsOfApp(command, dir).Mask(command), err)
	}
	waiting, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("nothing answered at %s within %s", url, limit))
	defer cancel()
	ticker, ended := time.NewTicker(askAgain), s.ended
	defer ticker.Stop()
	for !answers(waiting, client, url) {
		var err error
		select {
		case <-ticker.C:
		case <-waiting.Done():
			err = context.Cause(waiting)
		case <-ended:
			// A command that succeeds may have left the app running in the background.
			ended, err = nil, s.err
		}
		if err != nil {
			err = s.notStarted(command, dir, err)
			s.Stop()
			return nil, err
		}
	}
	return s, nil
}

func (s *Server) launch(command, dir string) (err error) {
	if s.log, err = os.CreateTemp("", "plainstep-app-*.log"); err != nil {
		return err
	}
	_ = os.Remove(s.log.Name()) // Where an open file can be removed, nothing is left even after a kill.
	held, leash, err := os.Pipe()
	if err != nil {
		return err
	}
	defer held.Close()
	s.leash = leash
	cmd := shell(command, held)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, s.log, s.log
	if s.tree, err = proctree.Start(cmd); err != nil {
		return err
	}
	go func() {
		s.err = cmd.Wait()
		close(s.ended)
	}()
	return nil
}

// answers is true of any answer but a gateway's own complaint that the app is not up.
func answers(ctx context.Context, client *http.Client, url string) bool {
	ctx, cancel := context.WithTimeout(ctx, askLimit)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return false
	}
	response, err := client.Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode <= http.StatusInternalServerError
}

// Stop ends the app and all that it started. It asks first, and then insists. A nil Server is fine.
func (s *Server) Stop() {
	if s == nil {
		return
	}
	if s.tree != nil {
		s.tree.AskToEnd()
		select {
		case <-s.ended:
		case <-time.After(stopGrace):
		}
		s.tree.Kill()
	}
	if s.log != nil {
		_ = errors.Join(s.leash.Close(), s.log.Close(), os.Remove(s.log.Name()))
	}
}
