package jobs

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/browser"
	"github.com/plainstep/plainstep/internal/editor"
	"github.com/plainstep/plainstep/internal/explain"
	"github.com/plainstep/plainstep/internal/lock"
	"github.com/plainstep/plainstep/internal/project"
	"github.com/plainstep/plainstep/internal/redact"
	"github.com/plainstep/plainstep/internal/report"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/runner"
	"github.com/plainstep/plainstep/internal/secret"
	"github.com/plainstep/plainstep/internal/store"
	"github.com/plainstep/plainstep/internal/suite"
	"github.com/plainstep/plainstep/internal/testfile"
)

const (
	maxChaosSeed = 999_999
	maxSummary   = 300
)

// inputs is all that a run needs from the database.
type inputs struct {
	site    Site
	steps   string
	secrets map[string]string
	masked  *secret.Set
	memory  []byte
}

func (a *attempt) gather(ctx context.Context) (in inputs, err error) {
	if in.steps, err = a.Vault.Steps(ctx, a.run.ID); err != nil {
		return in, err
	}
	if in.secrets, in.masked, err = a.SecretsOf(ctx, in.steps); err != nil {
		return in, err
	}
	if in.site, err = a.site(ctx); err == nil && a.run.TestID != "" {
		in.memory, err = a.Store.Memory(ctx, a.run)
	}
	return in, err
}

// perform does the run behind a proxy of its own, with no environment and no files.
func (a *attempt) perform(ctx context.Context) (store.Ending, error) {
	var in inputs
	if err := persist(ctx, func(ctx context.Context) (err error) { in, err = a.gather(ctx); return err }); err != nil {
		return store.Ending{}, err
	}
	proxy, err := in.site.Guard.Listen()
	if err != nil {
		return store.Ending{}, err
	}
	defer proxy.Close()
	p := *a.Project
	p.File, p.Tests, p.LookupEnv, p.Locks = "", nil, nil, nil
	p.BaseURL, p.Vars, p.Secrets = a.run.URL, in.secrets, in.masked.Values()
	p.Confine = runner.Confinement{
		CheckPage: in.site.Guard.CheckURL, Proxy: proxy.URL(),
		ResolveFile: func(_, _ string) (string, error) { return "", errors.New("steps on the dashboard cannot read files") },
	}
	defer func() {
		troubles := proxy.Troubles()
		in.masked.MaskAll(&troubles)
		a.note(troubles...)
	}()
	var tests []*testfile.Test
	if in.steps != "" || !a.run.Explores() {
		var mistakes []editor.Mistake
		reader := editor.Reader{Secrets: slices.Collect(maps.Keys(in.secrets)), FreeForm: a.Engine.Model != nil, Devices: browser.DeviceNames()}
		// A secret may have been deleted since the steps were checked.
		if tests, mistakes = reader.Read(a.run.Name, in.steps); mistakes != nil {
			return store.Ending{State: store.Broken, Message: summary(mistakes[0].String())}, nil
		}
	}
	for _, t := range tests {
		t.Title, t.Skip = redact.TitleBy(in.masked, t.Title), redact.TitleBy(in.masked, t.Skip)
	}
	if a.run.Explores() {
		return a.explore(ctx, &p, in.steps, tests)
	}
	if a.run.TestID != "" {
		p.Locks = lock.Held(editor.FileName, in.memory)
	}
	return a.test(ctx, &p, tests)
}

func (a *attempt) test(ctx context.Context, p *project.Project, tests []*testfile.Test) (store.Ending, error) {
	// The page of a run shows each step, and follows one test at a time.
	p.Evidence, p.Workers, p.A11y = "all", 1, p.A11y || a.run.A11y
	if a.run.Chaos {
		p.ChaosSeed = 1 + rand.IntN(maxChaosSeed)
	}
	end := store.Ending{State: store.Passed}
	options := p.SuiteOptions(a.Engine, p.RunnerOptions(a.Engine, func(text string) { a.note(text) }).ForTests(tests))
	options.Hooks = suite.Hooks{
		OnStart: a.startTry, OnStep: a.addStep, OnAttachment: a.addEvidence,
		OnFinish: func(_ int, o result.Outcome) {
			var explanation *result.Explanation
			if !o.Last().Interrupted {
				explanation = explain.Outcome(o)
			}
			a.endTest(o, explanation)
			switch {
			case !o.Failed() || o.Last().Interrupted || end.State == store.Failed:
			case o.Last().BrowserFault || slices.ContainsFunc(o.Last().Steps, func(s result.Step) bool { return s.Trouble == result.NoModel }):
				end = store.Ending{State: store.Broken, Message: summary(o.Last().Error)}
			default:
				end = store.Ending{State: store.Failed, Message: summary(cmp.Or(explanation, &result.Explanation{Summary: o.Last().Error}).Summary)}
			}
		},
	}
	a.note(tests[0].Warnings...)
	a.plan(tests)
	run, err := suite.Run(ctx, tests, options)
	switch counts := run.Counts(); {
	case counts.Interrupted+counts.Skipped > 0 || run.Interrupted && len(run.All()) < len(tests)+len(testfile.HooksOf(tests)):
		if end = (store.Ending{State: store.Interrupted}); len(tests) > 1 {
			end.Message = summary(report.Tally(run))
		}
	case counts.Excused == len(tests):
		// Nothing has run, so there is no verdict.
		if end = (store.Ending{State: store.Skipped, Message: summary(report.Tally(run))}); len(tests) == 1 {
			end.Message = summary(run.Aside[0].Last().Excuse())
		}
	case end.State == store.Passed && counts.Excused+counts.KnownBugs > 0:
		end.Message = summary(report.Tally(run))
	case end.State == store.Passed && report.Heals(run) != "":
		end.Message = summary(report.Heals(run))
	}
	if end.Findings = len(run.Findings()); err == nil && p.Locks != nil {
		a.memory, err = p.Locks.Export(editor.FileName)
	}
	return end, err
}

// inOwnTerms puts what a terminal would be told into the words of the dashboard.
var inOwnTerms = strings.NewReplacer(
	"needs --write", "needs “Let it create records”", ", which --allow-domain can allow", "; explore that address instead",
)

// summary makes a text fit a list.
func summary(text string) string {
	text, _, _ = strings.Cut(inOwnTerms.Replace(text), "\n")
	if letters := []rune(text); len(letters) > maxSummary {
		return string(letters[:maxSummary]) + "…"
	}
	return editor.AsSentence(text)
}
