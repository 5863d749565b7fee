package mcpserver

import (
	"context"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// listingSingleTypes lists each argument with one type. The SDK gives a slice or a pointer a union with null, for which
// Gemini refuses the whole request. Calls are still checked against the SDK's schema, so a client may send null.
func listingSingleTypes(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, request)
		if list, isList := result.(*mcp.ListToolsResult); isList && err == nil {
			for i, tool := range list.Tools {
				listed, schema := *tool, tool.InputSchema.(*jsonschema.Schema).CloneSchemas()
				dropNull(schema)
				listed.InputSchema, list.Tools[i] = schema, &listed
			}
		}
		return result, err
	}
}

func dropNull(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	if at := slices.IndexFunc(schema.Types, func(name string) bool { return name != "null" }); at >= 0 {
		schema.Type, schema.Types = schema.Types[at], nil
	}
	dropNull(schema.Items)
	dropNull(schema.AdditionalProperties)
	for _, property := range schema.Properties {
		dropNull(property)
	}
}
