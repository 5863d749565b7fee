package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/plainstep/plainstep/internal/explain"
	"github.com/plainstep/plainstep/internal/explore"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/suite"
	"github.com/plainstep/plainstep/internal/testfile"
)

type runInput struct {
	Paths []string          `json:"paths,omitempty" jsonschema:"test files or folders; the default is the project's tests"`
	URL   string            `json:"url,omitempty" jsonschema:"the base URL, in place of the files' own"`
	Grep  string            `json:"grep,omitempty" jsonschema:"run only tests whose file or title matches this regular expression"`
	Vars  map[string]string `json:"vars,omitempty" jsonschema:"values for ${NAME}"`
}

type runOutput struct {
	Passed   int       `json:"passed"`
	Failed   int       `json:"failed"`
	Failures []failure `json:"failures,omitempty" jsonschema:"the first 20"`
	Notes    []string  `json:"notes,omitempty"`
}

type failure struct {
	Test  string `json:"test"`
	Place string `json:"place"`
	Step  string `json:"step"`
	Error string `json:"error"`
	Cause string `json:"cause"`
}

type explainInput struct {
	Dir string `json:"dir,omitempty" jsonschema:"a folder of results; the default is that of tests_run"`
}

type explainOutput struct {
	Explanations []*result.Explanation `json:"explanations" jsonschema:"one for each test that failed, up to 20"`
	Total        int                   `json:"total"`
}

func (s *Server) addTestTools() {
	mcp.AddTool(s.mcp, tool("tests_run", "Run test files", changesApp, "Run Markdown test files. The results replace those of the last run."), s.runFiles)
	mcp.AddTool(s.mcp, tool("tests_explain", "Explain failures", reads, "Say why each test of the last run failed: the cause, the evidence and the fix."), s.explain)
}

func (s *Server) runFiles(ctx context.Context, request *mcp.CallToolRequest, in runInput) (_ *mcp.CallToolResult, out runOutput, err error) {
	browsers, options, err := s.engine()
	if err != nil {
		return nil, out, err
	}
	tests, err := s.pick(&options, in)
	if err != nil {
		return nil, out, err
	}
	store, err := result.Open(s.options.Out)
	if err != nil {
		return nil, out, err
	}
	defer store.Close()
	options.Locks, options.A11y = lock.NewStore(), s.options.A11y
	refused, tell := s.watch(&options), progress(ctx, request)
	var done atomic.Int64
	run, err := suite.Run(ctx, tests, suite.Options{
		Runner: runner.New(options), Browsers: browsers, Store: store, Workers: s.options.Workers, FailOn: s.options.FailOn,
		OnFinish: func(_ int, o result.Outcome) {
			tell(explore.Progress{Message: fmt.Sprintf("Ran %s: %s", o.Last().Test.Test, o.Last().Status), Done: int(done.Add(1)), Total: len(tests)})
		},
	})
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, out, err
	}
	out.Notes = append(options.Locks.Save(func(string) []string { return nil }), refused.tell()...)
	for _, o := range run.Outcomes {
		out.add(o)
	}
	return nil, out, nil
}

// pick lays a call's settings over the options, and returns its tests.
func (s *Server) pick(options *runner.Options, in runInput) (tests []*testfile.Test, err error) {
	vars := map[string]string{}
	maps.Copy(vars, options.Vars)
	maps.Copy(vars, in.Vars)
	for name, value := range in.Vars {
		if step.IsSecretName(name) {
			options.Secrets = append(slices.Clip(options.Secrets), value)
		}
	}
	if options.Vars = vars; in.URL != "" {
		if options.BaseURL, err = testfile.ParseURL(in.URL); err != nil {
			return nil, err
		}
	}
	grep, err := regexp.Compile("(?i)" + in.Grep)
	if err != nil {
		return nil, err
	}
	if len(in.Paths) == 0 {
		in.Paths = s.options.Tests
	}
	if len(in.Paths) == 0 {
		in.Paths = []string{"."}
	}
	paths := make([]string, len(in.Paths))
	for i, path := range in.Paths {
		if paths[i], err = s.project.resolve(path); err != nil {
			return nil, err
		}
	}
	if tests, err = s.load(*options, paths...); err != nil {
		return nil, err
	}
	if tests = (suite.Filter{Grep: grep}).Apply(tests); len(tests) == 0 {
		return nil, errors.New("no test matches grep")
	}
	for _, test := range tests {
		if err := s.project.permit(lock.Path(test.File)); err != nil {
			return nil, err
		}
	}
	return tests, nil
}

func (out *runOutput) add(o result.Outcome) {
	try := o.Last()
	for _, event := range try.Steps {
		if event.Healed != nil && len(out.Notes) < maxTold {
			out.Notes = append(out.Notes, fmt.Sprintf("%s:%d: %s has become %s", cmp.Or(event.File, try.File), event.Line, event.Healed.From, event.Healed.To))
		}
	}
	if o.Passed() {
		out.Passed++
	} else if out.Failed++; out.Failed <= maxTold {
		why := explain.Outcome(o)
		out.Failures = append(out.Failures, failure{
			Test: why.Test, Place: fmt.Sprintf("%s:%d", cmp.Or(why.StepFile, why.File), why.Line), Step: why.Step, Error: try.Error, Cause: string(why.Cause),
		})
	}
}

func (s *Server) explain(_ context.Context, _ *mcp.CallToolRequest, in explainInput) (_ *mcp.CallToolResult, out explainOutput, err error) {
	dir := s.options.Out
	if in.Dir != "" {
		if dir, err = s.project.resolve(in.Dir); err != nil {
			return nil, out, err
		}
	}
	tries, err := result.ReadDir(dir)
	if err != nil {
		return nil, out, err
	}
	tries = slices.DeleteFunc(tries, func(try result.Try) bool {
		return in.Dir != "" && s.project.permit(filepath.Join(try.Dir, result.FileName)) != nil
	})
	if len(tries) == 0 {
		return nil, out, fmt.Errorf("there are no results in %s; call tests_run first", dir)
	}
	run := result.Collect(tries)
	explain.Run(run)
	all := explain.List(run)
	return nil, explainOutput{Explanations: all[:min(len(all), maxTold)], Total: len(all)}, nil
}
