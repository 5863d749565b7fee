package mcpserver

import (
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// checkAsGemini applies Gemini's rules for a declaration: a type is one word, and an array says what its items are.
func checkAsGemini(t *testing.T, place string, schema args) (arrays int) {
	kind, single := schema["type"].(string)
	if !single {
		t.Errorf("%s has the type %v", place, schema["type"])
	}
	if kind == "array" {
		items, _ := schema["items"].(args)
		return 1 + checkAsGemini(t, place+"[]", items)
	}
	properties, _ := schema["properties"].(args)
	for name, property := range properties {
		arrays += checkAsGemini(t, place+"."+name, property.(args))
	}
	return arrays
}

func TestEveryArgumentIsListedWithOneType(t *testing.T) {
	a, arrays := newAgent(t, Options{}), 0
	for tool, err := range a.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		arrays += checkAsGemini(t, tool.Name, tool.InputSchema.(args))
	}
	if arrays == 0 {
		t.Error("no argument is a list")
	}
	result, err := a.CallTool(t.Context(), &mcp.CallToolParams{Name: "webtest_init", Arguments: args{"url": a.url, "allowedDomains": nil}})
	if err != nil || result.IsError {
		t.Errorf("null for a list was refused: %v, %+v", err, result)
	}
}
