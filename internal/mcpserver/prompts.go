package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const writeTestPrompt = `Write a browser test of this: {goal}
1. Call page_open at {url}. If the project has a login file, pass it.
2. Do the task with page_do, several steps at a time. Put ${unique} into the name of anything that you create.
3. Add checks that would fail if the feature broke. Drop detours with page_undo.
4. Call page_save, then tests_run on the new file to prove that it passes by itself.`

const exploreAppPrompt = `Explore the app at {url}, and give me tests for it. Look first at: {focus}
Call webtest_init, webtest_crawl_app, webtest_analyze_app, webtest_generate_tests and webtest_run_tests, in that order.
Ask me before you set write, which lets tests create records. Read the analysis, and tell me which problems were found
and which flows have no test.`

const fixFailuresPrompt = `Call tests_run on {paths}. If any test fails, call tests_explain.
Where the cause is a bug in the app, mend the app, and leave the test as it is. Where the test is out of date, try the new
wording with page_open and page_do before you edit it. Never weaken a check to make it pass. Then run the tests again.`

// argument is a prompt's argument. One with no fallback is required.
type argument struct{ name, description, fallback string }

func (s *Server) addPrompts() {
	s.addPrompt("write_test", "Do a task on a live page, and save it as a test", writeTestPrompt,
		argument{"goal", "What the test should prove", ""}, argument{"url", "Where to start", "the project's url"})
	s.addPrompt("explore_app", "Crawl an app, and generate and run tests", exploreAppPrompt,
		argument{"url", "The app's address", ""}, argument{"focus", "What matters most", "whatever users do most"})
	s.addPrompt("fix_failures", "Run the tests, and mend what fails", fixFailuresPrompt,
		argument{"paths", "Test files or folders", "the project's tests"})
}

func (s *Server) addPrompt(name, description, text string, arguments ...argument) {
	prompt := &mcp.Prompt{Name: name, Description: description}
	for _, a := range arguments {
		prompt.Arguments = append(prompt.Arguments, &mcp.PromptArgument{Name: a.name, Description: a.description, Required: a.fallback == ""})
	}
	s.mcp.AddPrompt(prompt, func(_ context.Context, request *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		var pairs []string
		for _, a := range arguments {
			value := cmp.Or(request.Params.Arguments[a.name], a.fallback)
			if value == "" {
				return nil, fmt.Errorf("the prompt %s needs the argument %s", name, a.name)
			}
			pairs = append(pairs, "{"+a.name+"}", value)
		}
		message := &mcp.PromptMessage{Role: "user", Content: &mcp.TextContent{Text: strings.NewReplacer(pairs...).Replace(text)}}
		return &mcp.GetPromptResult{Description: description, Messages: []*mcp.PromptMessage{message}}, nil
	})
}
