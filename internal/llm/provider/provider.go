// Package provider turns the name that a user gives a model into a model.
package provider

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/plainstep/plainstep/internal/llm"
	"github.com/plainstep/plainstep/internal/llm/anthropic"
	"github.com/plainstep/plainstep/internal/llm/openai"
)

// Open returns the model that spec names, as PROVIDER or PROVIDER:NAME. Keys and addresses come from the environment,
// and a vendor's key goes only to that vendor, or to the address in that vendor's own variable.
func Open(spec string) (llm.Model, error) {
	vendor, name, _ := strings.Cut(strings.TrimSpace(spec), ":")
	address, key := os.Getenv("PLAINSTEP_MODEL_URL"), os.Getenv("PLAINSTEP_MODEL_KEY")
	vendorSettings := func(prefix string) error {
		if address == "" {
			address, key = os.Getenv(prefix+"_BASE_URL"), cmp.Or(key, os.Getenv(prefix+"_API_KEY"))
		}
		if key == "" && address == "" {
			return fmt.Errorf("the model %q needs a key in %s_API_KEY", spec, prefix)
		}
		return nil
	}
	switch strings.ToLower(vendor) {
	case "anthropic":
		if err := vendorSettings("ANTHROPIC"); err != nil {
			return nil, err
		}
		return anthropic.New(name, key, address), nil
	case "openai":
		if err := vendorSettings("OPENAI"); err != nil {
			return nil, err
		}
		return openai.New(cmp.Or(name, openai.DefaultModel), key, address), nil
	case "ollama":
		if name == "" {
			return nil, errors.New("say which of Ollama's models to use, as in ollama:qwen2.5:7b")
		}
		model := openai.New(name, key, cmp.Or(address, "http://127.0.0.1:11434/v1/"))
		// Ollama and llama.cpp let a model think unless told not to, which takes longer than a step can wait.
		model.ExtraFields = map[string]any{"reasoning_effort": "none"}
		return model, nil
	case "llamacpp", "llama.cpp":
		model := openai.New(cmp.Or(name, "llama.cpp"), key, cmp.Or(address, "http://127.0.0.1:8080/v1/"))
		model.ExtraFields = map[string]any{"chat_template_kwargs": map[string]any{"enable_thinking": false}}
		return model, nil
	}
	return nil, fmt.Errorf("there is no model provider %q: use anthropic, openai, ollama or llamacpp", vendor)
}
