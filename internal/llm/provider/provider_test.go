package provider_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/plainstep/plainstep/internal/llm"
	"github.com/plainstep/plainstep/internal/llm/provider"
)

type wire struct {
	spec, prefix, path, keyHeader, schemaField string
	answer, refusal, cutOff                    string
}

func wires() []wire {
	claude := `{"id":"m","type":"message","role":"assistant","content":[{"type":"thinking","thinking":"hm","signature":"s"},{"type":"text","text":"7"}],"stop_reason":%q,"usage":{"input_tokens":11,"output_tokens":2}}`
	chat := `{"id":"c","object":"chat.completion","choices":[{"index":0,"finish_reason":%q,"message":{"role":"assistant","content":"7","refusal":%q}}],"usage":{"prompt_tokens":11,"completion_tokens":2}}`
	return []wire{
		{"anthropic", "ANTHROPIC", "/v1/messages", "Authorization", "output_config", fmt.Sprintf(claude, "end_turn"), fmt.Sprintf(claude, "refusal"), fmt.Sprintf(claude, "max_tokens")},
		{"openai:small", "OPENAI", "/chat/completions", "Authorization", "response_format", fmt.Sprintf(chat, "stop", ""), fmt.Sprintf(chat, "stop", "no"), fmt.Sprintf(chat, "length", "")},
	}
}

func adviser(t *testing.T, w wire, handler http.HandlerFunc, onDrop func(string)) *llm.Adviser {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	t.Setenv("PLAINSTEP_MODEL_URL", "")
	t.Setenv(w.prefix+"_BASE_URL", server.URL)
	t.Setenv(w.prefix+"_API_KEY", "key-123")
	model, err := provider.Open(w.spec)
	if err != nil {
		t.Fatal(err)
	}
	return llm.NewAdviser(model, onDrop)
}

func reply(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Retry-After-Ms", "1")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func ask(t *testing.T, a *llm.Adviser, limit time.Duration) (answer string, err error) {
	prompt := llm.Prompt{System: "rules", User: "question", MaxTokens: 8, Schema: map[string]any{"type": "object"}}
	err = a.Ask(t.Context(), limit, prompt, func(text string) error { answer = text; return nil })
	return answer, err
}

func TestAnAnswerIsReadAndCounted(t *testing.T) {
	for _, w := range wires() {
		a := adviser(t, w, func(rw http.ResponseWriter, r *http.Request) {
			var sent map[string]any
			_ = json.NewDecoder(r.Body).Decode(&sent)
			if r.URL.Path != w.path || !strings.HasSuffix(r.Header.Get(w.keyHeader), "key-123") || sent[w.schemaField] == nil || !strings.Contains(fmt.Sprint(sent), "question") {
				t.Errorf("%s sent %s %v", w.spec, r.URL.Path, sent)
			}
			reply(200, w.answer)(rw, r)
		}, nil)
		answer, err := ask(t, a, time.Minute)
		if usage := a.Usage(); answer != "7" || err != nil || usage.Calls != 1 || usage.InputTokens != 11 || usage.OutputTokens != 2 {
			t.Errorf("%s: %q, %v, %+v", w.spec, answer, err, usage)
		}
	}
}

func TestEveryKindOfFailureIsAnError(t *testing.T) {
	for _, w := range wires() {
		for want, handler := range map[string]http.HandlerFunc{
			"429":            reply(429, `{"error":{"message":"key-123 is too fast"}}`),
			"500":            reply(500, `{"error":{"message":"oops"}}`),
			"refused":        reply(200, w.refusal),
			"past its limit": reply(200, w.cutOff),
			"":               reply(200, "<html>nonsense"),
			"no answer":      reply(200, "{}"),
			"limit of 1 MiB": reply(200, `{"id":"`+strings.Repeat("x", llm.MaxReplyBytes)+`"}`),
			"within": func(_ http.ResponseWriter, r *http.Request) {
				_, _ = io.Copy(io.Discard, r.Body)
				<-r.Context().Done()
			},
		} {
			limit := time.Minute
			if want == "within" {
				limit = 100 * time.Millisecond
			}
			answer, err := ask(t, adviser(t, w, handler, nil), limit)
			if err == nil || answer != "" || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "key-123") {
				t.Errorf("%s, %q: got %q, %v", w.spec, want, answer, err)
			}
		}
	}
}

func TestAModelThatKeepsFailingIsDroppedWithOneMessage(t *testing.T) {
	var calls, messages atomic.Int32
	a := adviser(t, wires()[1], func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		reply(401, "{}")(w, r)
	}, func(string) { messages.Add(1) })
	for range 6 {
		_, _ = ask(t, a, time.Minute)
	}
	if calls.Load() != 3 || messages.Load() != 1 {
		t.Errorf("%d calls and %d messages", calls.Load(), messages.Load())
	}
}

func TestAVendorsKeyDoesNotGoToAnotherServer(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if sent := r.Header.Get("Authorization"); strings.Contains(sent, "key-123") {
			t.Errorf("the server got %q", sent)
		}
		reply(200, wires()[1].answer)(w, r)
	}))
	defer server.Close()
	t.Setenv("OPENAI_API_KEY", "key-123")
	t.Setenv("PLAINSTEP_MODEL_URL", server.URL)
	for _, spec := range []string{"openai:small", "ollama:qwen2.5:7b", "llamacpp"} {
		model, err := provider.Open(spec)
		if err != nil {
			t.Fatal(err)
		}
		if answer, err := ask(t, llm.NewAdviser(model, nil), time.Minute); answer != "7" {
			t.Errorf("%s: %v", spec, err)
		}
	}
}

func TestEachServerGetsTheFieldsThatItTakes(t *testing.T) {
	for spec, want := range map[string]string{
		"openai": "max_completion_tokens", "openai:gpt-oss-20b": "max_tokens temperature", "ollama:qwen3": "max_tokens reasoning_effort temperature",
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			var sent map[string]any
			_ = json.NewDecoder(r.Body).Decode(&sent)
			got := slices.DeleteFunc([]string{"max_completion_tokens", "max_tokens", "reasoning_effort", "temperature"}, func(field string) bool { return sent[field] == nil })
			if strings.Join(got, " ") != want {
				t.Errorf("%s sent %v", spec, got)
			}
			reply(200, wires()[1].answer)(w, r)
		}))
		t.Cleanup(server.Close)
		t.Setenv("PLAINSTEP_MODEL_URL", server.URL)
		model, err := provider.Open(spec)
		if err == nil {
			_, err = ask(t, llm.NewAdviser(model, nil), time.Minute)
		}
		if err != nil {
			t.Errorf("%s: %v", spec, err)
		}
	}
}
