package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/plainstep/plainstep/internal/explore"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/testfile"
	"github.com/plainstep/plainstep/internal/workspace"
)

type limits struct {
	MaxSteps   int     `json:"maxSteps,omitempty" jsonschema:"actions of a crawl; the default is 200"`
	MaxPages   int     `json:"maxPages,omitempty" jsonschema:"the default is 50"`
	MaxMinutes float64 `json:"maxMinutes,omitempty" jsonschema:"the default is 15"`
}

type initInput struct {
	URL            string   `json:"url"`
	Focus          string   `json:"focus,omitempty" jsonschema:"words for what to look at first"`
	Login          string   `json:"login,omitempty" jsonschema:"a test file whose steps sign in"`
	Write          bool     `json:"write,omitempty" jsonschema:"let generated tests create records, and edit and delete those"`
	AllowedDomains []string `json:"allowedDomains,omitempty" jsonschema:"further domains to crawl, among those that the user has allowed"`
	Limits         limits   `json:"limits,omitzero"`
}

type initOutput struct {
	AnalysisID string `json:"analysisId"`
	StatusURI  string `json:"statusUri"`
}

type analysisInput struct {
	AnalysisID string `json:"analysisId" jsonschema:"the id that webtest_init gave"`
}

type crawlInput struct {
	analysisInput
	Goal   string `json:"goal,omitempty" jsonschema:"what to try to reach"`
	Fresh  bool   `json:"fresh,omitempty" jsonschema:"start over even if the last crawl was cut short"`
	Limits limits `json:"limits,omitzero"`
}

type crawlOutput struct {
	CrawlID         string `json:"crawlId"`
	Status          string `json:"status"`
	PagesDiscovered int    `json:"pagesDiscovered"`
	CrawlIndexURI   string `json:"crawlIndexUri"`
}

type analyzeOutput struct {
	Summary        string `json:"summary"`
	FlowCount      int    `json:"flowCount"`
	AppAnalysisURI string `json:"appAnalysisUri"`
	FlowsURI       string `json:"flowsUri"`
}

type generateInput struct {
	analysisInput
	Strategy   string   `json:"strategy,omitempty" jsonschema:"smoke, comprehensive (the default) or focused"`
	Categories []string `json:"categories,omitempty" jsonschema:"make only these: happy_path, negative, edge_case"`
	Focus      string   `json:"focus,omitempty"`
}

type generateOutput struct {
	TestIDs  []string `json:"testIds"`
	Dropped  int      `json:"dropped" jsonschema:"how many drafts could not be proven"`
	Coverage string   `json:"coverage"`
	TestsURI string   `json:"testsUri"`
}

type runTestsInput struct {
	analysisInput
	TestCaseID string `json:"testCaseId,omitempty" jsonschema:"the one test to run; the default is all"`
}

type runTestsOutput struct {
	Passed    int       `json:"passed"`
	Failed    int       `json:"failed"`
	ReportURI string    `json:"reportUri" jsonschema:"the report of the first test that failed, or else of the first test"`
	Runs      []testRun `json:"runs"`
}

type testRun struct {
	TestCaseID string `json:"testCaseId"`
	Status     string `json:"status"`
	Error      string `json:"error,omitempty"`
	ReportURI  string `json:"reportUri"`
}

func (s *Server) addStageTools() {
	mcp.AddTool(s.mcp, tool("webtest_init", "Start an analysis", addsFiles, "Start an analysis of an app in the workspace. Next: webtest_crawl_app."), s.initAnalysis)
	mcp.AddTool(s.mcp, tool("webtest_crawl_app", "Crawl the app", browses,
		"Explore the app without changing it. After a cancellation, the same call goes on from the checkpoint. Next: webtest_analyze_app."), s.crawl)
	mcp.AddTool(s.mcp, tool("webtest_analyze_app", "Analyze the app", addsFiles, "Describe the crawled app and its flows. Next: webtest_generate_tests."), s.analyze)
	mcp.AddTool(s.mcp, tool("webtest_generate_tests", "Generate tests", changesApp,
		"Write tests for the flows, and keep those that pass when run. They change the app only if webtest_init had write."), s.generate)
	mcp.AddTool(s.mcp, tool("webtest_run_tests", "Run generated tests", changesApp, "Run an analysis's tests, and write a report with screenshots for each."), s.runTests)
}

func (s *Server) initAnalysis(_ context.Context, _ *mcp.CallToolRequest, in initInput) (_ *mcp.CallToolResult, out initOutput, err error) {
	if in.URL, err = testfile.ParseURL(in.URL); err != nil {
		return nil, out, err
	}
	addresses := []string{in.URL}
	for _, domain := range in.AllowedDomains {
		addresses = append(addresses, "https://"+strings.TrimPrefix(domain, "*."))
	}
	for _, written := range addresses {
		address, err := url.Parse(written)
		if err == nil {
			err = s.checkPage(address)
		}
		if err != nil {
			return nil, out, err
		}
	}
	if in.Login != "" {
		if in.Login, err = s.home.resolve(in.Login); err != nil {
			return nil, out, err
		}
	}
	w, err := explore.Init(s.options.Workspace, explore.Setup{
		URL: in.URL, Focus: in.Focus, Login: in.Login, Write: in.Write, Domains: in.AllowedDomains, Limits: workspace.Limits(in.Limits),
	})
	if err != nil {
		return nil, out, err
	}
	return nil, initOutput{AnalysisID: w.ID, StatusURI: w.URI(workspace.IndexFile)}, nil
}

func (s *Server) analysis(id string) (*workspace.Workspace, error) {
	w, err := workspace.Open(s.options.Workspace, id)
	if err != nil {
		return nil, err
	}
	return w, s.home.permit(w.Dir)
}

func (s *Server) explorer(ctx context.Context, request *mcp.CallToolRequest, in analysisInput) (*explore.Explorer, error) {
	w, err := s.analysis(in.AnalysisID)
	if err != nil {
		return nil, err
	}
	engine, err := s.engine()
	if err != nil {
		return nil, err
	}
	e := s.project.Explorer(engine, w, s.options.Note)
	e.OnProgress, e.Load = progress(ctx, request), func(path string) ([]*testfile.Test, error) {
		tests, err := s.project.Load(path)
		return tests, forAgent(err)
	}
	return e, nil
}

func (s *Server) crawl(ctx context.Context, request *mcp.CallToolRequest, in crawlInput) (_ *mcp.CallToolResult, out crawlOutput, err error) {
	e, err := s.explorer(ctx, request, in.analysisInput)
	if err != nil {
		return nil, out, err
	}
	found, err := e.Crawl(ctx, explore.CrawlOptions{Goal: in.Goal, Fresh: in.Fresh, Limits: workspace.Limits(in.Limits)})
	if err != nil {
		return nil, out, err
	}
	return nil, crawlOutput{found.CrawlID, found.Status, len(found.Pages), e.Workspace.URI(workspace.CrawlFile(found.CrawlID))}, nil
}

func (s *Server) analyze(_ context.Context, _ *mcp.CallToolRequest, in analysisInput) (_ *mcp.CallToolResult, out analyzeOutput, err error) {
	w, err := s.analysis(in.AnalysisID)
	if err != nil {
		return nil, out, err
	}
	analysis, flows, err := (&explore.Explorer{Workspace: w}).Analyze()
	return nil, analyzeOutput{analysis.Summary, len(flows), w.URI(workspace.AnalysisFile), w.URI(workspace.FlowsFile)}, err
}

func (s *Server) generate(ctx context.Context, request *mcp.CallToolRequest, in generateInput) (_ *mcp.CallToolResult, out generateOutput, err error) {
	e, err := s.explorer(ctx, request, in.analysisInput)
	if err != nil {
		return nil, out, err
	}
	tests, err := e.Generate(ctx, explore.GenerateOptions{Strategy: in.Strategy, Categories: in.Categories, Focus: in.Focus})
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, out, err
	}
	out = generateOutput{Dropped: len(tests.Dropped), Coverage: tests.Coverage.EstimatedCoverage, TestsURI: e.Workspace.URI(workspace.TestsFile)}
	for _, test := range tests.Tests {
		out.TestIDs = append(out.TestIDs, test.ID)
	}
	if len(out.TestIDs) == 0 {
		return nil, out, fmt.Errorf("no test could be proven; the reasons are in %s", out.TestsURI)
	}
	return nil, out, nil
}

func (s *Server) runTests(ctx context.Context, request *mcp.CallToolRequest, in runTestsInput) (_ *mcp.CallToolResult, out runTestsOutput, err error) {
	e, err := s.explorer(ctx, request, in.analysisInput)
	if err != nil {
		return nil, out, err
	}
	// These tests are judged as run --workspace judges them.
	e.Retries, e.FailOn, e.Runner.A11y = s.project.Retries, s.project.FailOn, s.project.ScansAccessibility()
	reports, err := e.Run(ctx, strings.Fields(in.TestCaseID))
	for _, r := range reports {
		uri := e.Workspace.URI(workspace.ReportFile(r.RunID))
		out.Runs = append(out.Runs, testRun{r.TestID, string(r.Result.Status), r.Result.Error, uri})
		if out.ReportURI = cmp.Or(out.ReportURI, uri); r.Result.Status == result.Passed {
			out.Passed++
		} else if out.Failed++; out.Failed == 1 {
			out.ReportURI = uri
		}
	}
	return nil, out, cmp.Or(err, ctx.Err())
}
