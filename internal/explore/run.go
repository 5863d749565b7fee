package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/step"
	"github.com/plainstep/plainstep/internal/suite"
	"github.com/plainstep/plainstep/internal/testfile"
	"github.com/plainstep/plainstep/internal/workspace"
)

// Report is one test's run in the workspace.
type Report struct {
	RunID  string
	TestID string
	Result *result.Test
}

// Pick returns the tests with these ids, or all of them if there are no ids.
func Pick(tests []*testfile.Test, ids []string) ([]*testfile.Test, error) {
	for _, id := range ids {
		if !slices.ContainsFunc(tests, func(t *testfile.Test) bool { return t.ID == id }) {
			return nil, fmt.Errorf("no test has the id %q", id)
		}
	}
	return slices.DeleteFunc(slices.Clone(tests), func(t *testfile.Test) bool { return len(ids) > 0 && !slices.Contains(ids, t.ID) }), nil
}

// Run runs tests of the workspace, and writes a report for each, with the evidence of every step.
func (e *Explorer) Run(ctx context.Context, ids []string) ([]Report, error) {
	tests, err := e.Load(e.Workspace.Path(workspace.TestsFile))
	if err == nil {
		tests, err = Pick(tests, ids)
	}
	if err != nil {
		return nil, err
	}
	for _, test := range tests {
		all := len(test.Steps)
		test.Steps = slices.DeleteFunc(slices.Clone(test.Steps), func(s step.Step) bool {
			return slices.ContainsFunc(e.leftOut, func(out step.Step) bool { return out.Place.File == s.Place.File && out.Place.Line == s.Place.Line })
		})
		test.Opening -= all - len(test.Steps)
	}
	options := e.Runner
	options.EvidenceAll, options.Locks = !e.withoutReports, nil
	var (
		mu      sync.Mutex
		reports []Report
		fault   error
	)
	_, err = suite.Run(ctx, tests, suite.Options{
		Runner: runner.New(options), Browsers: e.Browsers, Workers: e.Workers, Retries: e.Retries, FailOn: e.FailOn,
		Hooks: suite.Hooks{OnFinish: func(id int, outcome result.Outcome) {
			try := outcome.Last()
			var runID string
			var err error
			if !e.withoutReports || try.Status != result.Passed {
				runID, err = e.Workspace.SaveRun(tests[id].ID, try)
			}
			try.Attachments = nil
			mu.Lock()
			defer mu.Unlock()
			reports, fault = append(reports, Report{runID, tests[id].ID, try.Test}), cmp.Or(fault, err)
			if !try.Interrupted {
				e.tell(len(reports), len(tests), "Ran %s: %s", try.Test.Test, try.Status)
			}
		}},
	})
	return reports, errors.Join(err, fault)
}

// Outcome is what the stages made, as far as they got.
type Outcome struct {
	Crawl   *workspace.Crawl
	Tests   *workspace.Tests
	Reports []Report
}

// All carries the stages out one after another, within the analysis's limit of minutes. It skips what an interrupted
// exploration had finished.
func (e *Explorer) All(ctx context.Context, goal string, o GenerateOptions) (out Outcome, err error) {
	index, err := e.Workspace.Index()
	if err != nil {
		return out, err
	}
	began, minutes := time.Now(), index.Limits.MaxMinutes
	if n := len(index.Crawls); n > 0 && slices.Contains([]string{workspace.Completed, workspace.LimitsReached}, index.Crawls[n-1].Status) {
		out.Crawl, err = e.Workspace.LatestCrawl()
	} else {
		out.Crawl, err = e.Crawl(ctx, CrawlOptions{Goal: goal, Limits: workspace.Limits{MaxMinutes: minutes * crawlShare}})
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return out, err
	}
	if _, _, err := e.Analyze(); err != nil {
		return out, err
	}

	o.resume, o.deadline, o.Focus = true, began.Add(time.Duration(wholeShare*minutes*float64(time.Minute))), cmp.Or(o.Focus, index.Focus, goal)
	out.Tests, out.Reports, err = e.generate(ctx, o)
	return out, cmp.Or(ctx.Err(), err)
}
