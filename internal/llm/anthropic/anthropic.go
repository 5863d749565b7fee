// Package anthropic asks Claude.
package anthropic

import (
	"cmp"
	"context"
	"errors"
	"strings"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/plainstep/plainstep/internal/llm"
)

// Model is one Claude model.
type Model struct {
	name     string
	messages sdk.MessageService
}

// New returns the model of this name, or the current Haiku. An empty baseURL means Anthropic's own.
func New(name, key, baseURL string) *Model {
	return &Model{
		name: cmp.Or(name, sdk.ModelClaudeHaiku5_5),
		messages: sdk.NewMessageService(option.WithBaseURL(cmp.Or(baseURL, "https://api.anthropic.com/")), option.WithAPIKey(key),
			option.WithHTTPClient(llm.HTTPClient()), option.WithMaxRetries(1)),
	}
}

// Name returns the model's id.
func (m *Model) Name() string { return m.name }

// Complete answers one prompt.
func (m *Model) Complete(ctx context.Context, prompt llm.Prompt) (llm.Reply, error) {
	params := sdk.MessageNewParams{
		Model:     m.name,
		MaxTokens: int64(prompt.MaxTokens + llm.ThinkingTokens),
		Messages:  []sdk.MessageParam{sdk.NewUserMessage(sdk.NewTextBlock(prompt.User))},
	}
	if prompt.System != "" {
		params.System = []sdk.TextBlockParam{{Text: prompt.System}}
	}
	if prompt.Schema != nil {
		params.OutputConfig.Format = sdk.JSONOutputFormatParam{Schema: prompt.Schema}
	}
	message, err := m.messages.New(ctx, params)
	if refused := (*sdk.Error)(nil); errors.As(err, &refused) {
		return llm.Reply{}, llm.StatusError(refused.StatusCode)
	} else if err != nil {
		return llm.Reply{}, err
	} else if message == nil {
		return llm.Reply{}, llm.ErrEmpty
	}
	var text strings.Builder
	for _, block := range message.Content {
		if block.Type == "text" {
			text.WriteString(block.Text)
		}
	}
	reply := llm.Reply{Text: text.String(), InputTokens: message.Usage.InputTokens, OutputTokens: message.Usage.OutputTokens}
	cutOff := message.StopReason == sdk.StopReasonMaxTokens || message.StopReason == sdk.StopReasonModelContextWindowExceeded
	return reply, reply.Fault(message.StopReason == sdk.StopReasonRefusal, cutOff)
}
