// Package openai asks OpenAI, or any server that speaks its chat completions API, such as Ollama and llama.cpp.
package openai

import (
	"cmp"
	"context"
	"errors"
	"regexp"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/shared"

	"github.com/plainstep/plainstep/internal/llm"
)

// DefaultModel is OpenAI's small one. The SDK marks the name as deprecated when its end is announced.
const DefaultModel = shared.ChatModelGPT6Luna

// ownName fits OpenAI's own models, which keep their rules behind a gateway too.
var ownName = regexp.MustCompile(`^(gpt-|o)\d`)

// thoughts matches the thinking that some servers leave before the answer. A chat template may have written the opening
// tag itself. The closing one then begins a line, which a tag that is quoted in JSON cannot.
var thoughts = regexp.MustCompile(`(?s)^(\s*<think>.*?(</think>|$)|(.*?\n)??</think>)\s*`)

// Model is one model of one server.
type Model struct {
	// ExtraFields go into every request. Each server has its own to switch thinking off, and others may refuse them.
	ExtraFields map[string]any

	name        string
	hosted      bool
	completions sdk.ChatCompletionService
}

// New returns a model. An empty baseURL means OpenAI's own. Nothing is read from the environment, so that a key
// reaches only the server that it was given for.
func New(name, key, baseURL string) *Model {
	options := []option.RequestOption{
		option.WithBaseURL(cmp.Or(baseURL, "https://api.openai.com/v1/")), option.WithHTTPClient(llm.HTTPClient()), option.WithMaxRetries(1),
	}
	if key != "" {
		options = append(options, option.WithAPIKey(key))
	}
	return &Model{name: name, hosted: baseURL == "" || ownName.MatchString(name), completions: sdk.NewChatCompletionService(options...)}
}

// Name returns the model's id.
func (m *Model) Name() string { return m.name }

// Complete answers one prompt.
func (m *Model) Complete(ctx context.Context, prompt llm.Prompt) (llm.Reply, error) {
	params := sdk.ChatCompletionNewParams{
		Model:    m.name,
		Messages: []sdk.ChatCompletionMessageParamUnion{sdk.SystemMessage(prompt.System), sdk.UserMessage(prompt.User)},
	}
	limit := sdk.Int(int64(prompt.MaxTokens + llm.ThinkingTokens))
	if m.hosted {
		params.MaxCompletionTokens = limit
	} else {
		// Other servers know the older field, and take a temperature, which OpenAI's reasoning models refuse.
		params.MaxTokens, params.Temperature = limit, sdk.Float(0)
	}
	params.SetExtraFields(m.ExtraFields)
	if prompt.Schema != nil {
		params.ResponseFormat.OfJSONSchema = &shared.ResponseFormatJSONSchemaParam{
			JSONSchema: shared.ResponseFormatJSONSchemaJSONSchemaParam{Name: "answer", Strict: sdk.Bool(true), Schema: prompt.Schema},
		}
	}
	completion, err := m.completions.New(ctx, params)
	if refused := (*sdk.Error)(nil); errors.As(err, &refused) {
		return llm.Reply{}, llm.StatusError(refused.StatusCode)
	} else if err != nil {
		return llm.Reply{}, err
	} else if completion == nil || len(completion.Choices) == 0 {
		return llm.Reply{}, llm.ErrEmpty
	}
	choice := completion.Choices[0]
	reply := llm.Reply{Text: thoughts.ReplaceAllString(choice.Message.Content, ""), InputTokens: completion.Usage.PromptTokens, OutputTokens: completion.Usage.CompletionTokens}
	return reply, reply.Fault(choice.Message.Refusal != "" || choice.FinishReason == "content_filter", choice.FinishReason == "length")
}
