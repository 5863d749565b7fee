package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/plainstep/plainstep/internal/editor"
	"github.com/plainstep/plainstep/internal/jobs"
	"github.com/plainstep/plainstep/internal/store"
)

// refusal is an answer that says what is wrong with a request.
type refusal struct {
	status  int
	Message string `json:"error"`
	// Field names the part of the request that is wrong.
	Field    string           `json:"field,omitempty"`
	Mistakes []editor.Mistake `json:"mistakes,omitempty"`
	// Question is for the sender. With a yes, the request is sent again with "replace".
	Question string `json:"question,omitempty"`
}

func (r *refusal) Error() string { return r.Message }

func refuse(status int, format string, values ...any) *refusal {
	return &refusal{status: status, Message: fmt.Sprintf(format, values...)}
}

func wrong(field, format string, values ...any) *refusal {
	return &refusal{status: http.StatusUnprocessableEntity, Field: field, Message: editor.AsSentence(fmt.Sprintf(format, values...))}
}

// answer tells of a handler's error, as a page or as JSON.
func (s *server) answer(handle handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		err := handle(w, r)
		if err == nil || errors.Is(r.Context().Err(), context.Canceled) {
			return
		}
		problem := s.asRefusal(r, err)
		switch {
		case strings.HasPrefix(r.URL.Path, "/api/") || r.URL.Path == "/metrics":
			_ = reply(w, problem.status, problem)
		case problem.status == http.StatusUnauthorized:
			_ = s.render(w, r, problem.status, "signin", page{Title: "Sign in", Public: true, Data: signInView{Next: r.URL.RequestURI()}})
		default:
			_ = s.render(w, r, problem.status, "problem", page{Title: http.StatusText(problem.status), Public: true, Data: problem.Message})
		}
	})
}

func (s *server) asRefusal(r *http.Request, err error) *refusal {
	if known, ok := errors.AsType[*refusal](err); ok {
		return known
	}
	switch _, tooLarge := errors.AsType[*http.MaxBytesError](err); {
	case tooLarge:
		return refuse(http.StatusRequestEntityTooLarge, "The request is larger than the limit of %d MiB.", maxBodyBytes>>20)
	case errors.Is(err, store.ErrNotFound):
		return refuse(http.StatusNotFound, "There is nothing at this address. It may have been deleted, or its link revoked.")
	case errors.Is(err, jobs.ErrQueueFull):
		return refuse(http.StatusTooManyRequests, "%v.", err)
	}
	// The path may hold the secret of a public link.
	s.Queue.Log.Error("a request failed", "route", r.Pattern, "error", err)
	return refuse(http.StatusServiceUnavailable, "The dashboard could not answer just now. Try again; its log says why.")
}

func reply(w http.ResponseWriter, status int, value any) error {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // A client that has gone needs no answer.
	return nil
}

// done answers a request that has nothing to say unless it failed.
func done(w http.ResponseWriter, err error) error {
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}

// decode reads a request's JSON. A field that it does not know is refused, so that a misspelt option is not lost in silence.
func decode(r *http.Request, into any) error {
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return err
	} else if err == nil || errors.Is(err, io.EOF) {
		return nil
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := mismatch.Field[strings.LastIndex(mismatch.Field, ".")+1:]
		return &refusal{status: http.StatusBadRequest, Field: field, Message: fmt.Sprintf("The request has the wrong kind of value (%s) for %q.", mismatch.Value, field)}
	}
	return refuse(http.StatusBadRequest, "The request is not the JSON that this address takes: %s.", strings.TrimPrefix(err.Error(), "json: "))
}
