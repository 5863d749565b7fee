package provider_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/llm"
	"github.com/plainstep/plainstep/internal/llm/provider"
)

// thinker stands in for llama.cpp's server with a model that thinks. Thoughts count against max_tokens, and only the
// chat template's enable_thinking switches them off, if the template heeds it.
type thinker struct {
	thoughtTokens   int
	heedsSwitch     bool
	thought, answer string
}

func (m thinker) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var sent struct {
		MaxTokens int            `json:"max_tokens"`
		Template  map[string]any `json:"chat_template_kwargs"`
	}
	_ = json.NewDecoder(r.Body).Decode(&sent)
	content, finish := m.thought+m.answer, "stop"
	if m.heedsSwitch && sent.Template["enable_thinking"] == false {
		content = m.answer
	} else if sent.MaxTokens <= m.thoughtTokens {
		content, finish = "", "length"
	}
	reply(200, fmt.Sprintf(`{"choices":[{"finish_reason":%q,"message":{"content":%q}}]}`, finish, content))(w, r)
}

func TestOnlyTheAnswerOfAThinkingModelIsRead(t *testing.T) {
	for name, model := range map[string]thinker{
		"told not to think":       {thoughtTokens: 100_000, heedsSwitch: true, answer: "7"},
		"thoughts set apart":      {thoughtTokens: 500, answer: "7"},
		"thoughts in the content": {thoughtTokens: 500, thought: "<think>Is it 3?\nNo.</think>\n\n", answer: "7"},
		"opened by the template":  {thoughtTokens: 500, thought: "Is it 3?\n</think>\n", answer: "7"},
		"a quoted tag":            {answer: "{\n\"name\": \"<think>3</think>4\"}"},
		"thoughts that never end": {thought: "<think>\n3"},
	} {
		server := httptest.NewServer(model)
		t.Cleanup(server.Close)
		t.Setenv("PLAINSTEP_MODEL_URL", server.URL)
		opened, err := provider.Open("llamacpp")
		if err != nil {
			t.Fatal(err)
		}
		answer, err := ask(t, llm.NewAdviser(opened, nil), time.Minute)
		if answer != model.answer || answer == "" && !strings.Contains(fmt.Sprint(err), "no answer") {
			t.Errorf("%s: got %q, %v", name, answer, err)
		}
	}
}
