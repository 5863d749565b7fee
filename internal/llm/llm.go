// Package llm is what plainstep asks of a language model, whichever vendor serves it.
package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"
)

// MaxReplyBytes is the most of a model's reply that is read.
const MaxReplyBytes = 1 << 20

// ThinkingTokens is added to every prompt's MaxTokens, since a model's thoughts count against its limit.
const ThinkingTokens = 2048

// The choice of an element is the question with the tightest limits, so doctor tries a model under them too.
const (
	ChoiceTokens = 16
	ChoiceLimit  = 8 * time.Second
)

// maxFailures is how many calls in a row may fail before a model is dropped.
const maxFailures = 3

// ErrDropped says that the model has failed too often to be asked again.
var ErrDropped = errors.New("the model is no longer asked")

// Model answers prompts.
type Model interface {
	// Name is the model's name as reports show it.
	Name() string
	Complete(ctx context.Context, prompt Prompt) (Reply, error)
}

// Prompt is one question. It must hold no secret.
type Prompt struct {
	System string
	User   string
	// Schema, if set, is the JSON schema of the answer.
	Schema    map[string]any
	MaxTokens int
}

// Reply is a model's answer.
type Reply struct {
	Text         string
	InputTokens  int64
	OutputTokens int64
}

// Usage is what a run has asked of its model.
type Usage struct {
	Model        string `json:"model"`
	Calls        int    `json:"calls"`
	InputTokens  int64  `json:"inputTokens"`
	OutputTokens int64  `json:"outputTokens"`
}

// Adviser asks a model within a time limit, counts what that costs, and drops a model that keeps failing.
// It is safe for concurrent use.
type Adviser struct {
	model  Model
	onDrop func(message string)

	mu       sync.Mutex
	usage    Usage
	failures int
}

// NewAdviser returns an adviser that calls onDrop, once, if it gives up on the model.
func NewAdviser(model Model, onDrop func(message string)) *Adviser {
	return &Adviser{model: model, onDrop: onDrop, usage: Usage{Model: model.Name()}}
}

// Name returns the model's name.
func (a *Adviser) Name() string { return a.model.Name() }

// Usage returns the calls and tokens so far.
func (a *Adviser) Usage() Usage {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.usage
}

// Ask puts a question, and hands the answer to read. An answer that read refuses counts as a failure of the model.
func (a *Adviser) Ask(ctx context.Context, limit time.Duration, prompt Prompt, read func(answer string) error) error {
	a.mu.Lock()
	dropped := a.failures >= maxFailures
	a.mu.Unlock()
	if dropped {
		return ErrDropped
	}
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	reply, err := a.model.Complete(limited, prompt)
	switch _, tooLarge := errors.AsType[*http.MaxBytesError](err); {
	case ctx.Err() != nil:
		return ctx.Err()
	case err == nil:
		err = read(reply.Text)
	case tooLarge:
		err = fmt.Errorf("the reply is larger than the limit of %d MiB", MaxReplyBytes>>20)
	case limited.Err() != nil:
		err = fmt.Errorf("no answer within %s", limit)
	}
	a.count(reply, err)
	return err
}

func (a *Adviser) count(reply Reply, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.usage.Calls++
	a.usage.InputTokens += reply.InputTokens
	a.usage.OutputTokens += reply.OutputTokens
	if a.failures >= maxFailures {
		return
	}
	if a.failures++; err == nil {
		a.failures = 0
	} else if a.failures == maxFailures && a.onDrop != nil {
		a.onDrop(fmt.Sprintf("%s failed %d times in a row, and is not asked again in this run: %v", a.Name(), maxFailures, err))
	}
}

// ErrEmpty says that a reply held no answer.
var ErrEmpty = errors.New("the reply holds no answer")

// Fault returns why a reply cannot be used, if it cannot.
func (r Reply) Fault(refused, cutOff bool) error {
	switch {
	case refused:
		return errors.New("the model refused to answer")
	case cutOff:
		return errors.New("the answer ran past its limit")
	case r.Text == "":
		return ErrEmpty
	}
	return nil
}

// jsonLimit is how long a model may take over a structured answer.
const jsonLimit = 30 * time.Second

// AskJSON asks a question that has a Schema, and decodes the answer.
func (a *Adviser) AskJSON(ctx context.Context, prompt Prompt, answer any) error {
	return a.Ask(ctx, jsonLimit, prompt, func(text string) error {
		if json.Unmarshal([]byte(text), answer) != nil {
			return errors.New("the answer is not in the form that was asked for")
		}
		return nil
	})
}

// ListSchema is the schema of an object with one list, whose items are of a JSON type such as "string".
func ListSchema(name, itemType string) map[string]any {
	return map[string]any{
		"type": "object", "required": []string{name}, "additionalProperties": false,
		"properties": map[string]any{name: map[string]any{"type": "array", "items": map[string]any{"type": itemType}}},
	}
}
