package project

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/plainstep/plainstep/internal/report"
	"github.com/plainstep/plainstep/internal/result"
	"github.com/plainstep/plainstep/internal/secret"
	"github.com/plainstep/plainstep/internal/testfile"
)

// wholeRun names what has no result when no one test is to blame.
const wholeRun = "The run"

func (p *Project) plan(b *Batch) result.Plan {
	plan := result.Plan{ID: rand.Text(), Shard: b.Shard.Index, Shards: b.Shard.Total}
	if plan.Shards > 0 {
		// Each shard may have its files in another folder.
		digest := sha256.New()
		for _, t := range b.whole {
			_, _ = fmt.Fprintln(digest, filepath.Base(t.File), t.Line)
		}
		plan.Suite = fmt.Sprintf("%.8x", digest.Sum(nil))
	}
	var secrets secret.Set
	secrets.Add(p.Secrets...)
	for round := range max(b.Repeat, 1) {
		for _, t := range b.Tests {
			planned := result.Planned{Test: secrets.Mask(t.Title), File: t.File, Line: t.Line}
			if b.Repeat > 1 {
				planned.Repeat = round + 1
			}
			plan.Tests = append(plan.Tests, planned)
		}
	}
	for _, hook := range testfile.HooksOf(b.Tests) {
		plan.Tests = append(plan.Tests, result.Planned{Test: hook.Title, File: hook.File, Line: hook.Line})
	}
	return plan
}

// Publish writes the reports of an explained run, and returns the path of the HTML one.
func Publish(store *result.Store, run *result.Run) (path string, err error) {
	junit, junitErr := report.JUnit(run)
	page, pageErr := report.HTML(run, store.Dir())
	if err = errors.Join(junitErr, pageErr); err == nil {
		_, err = store.WriteFile("junit.xml", junit)
	}
	if err == nil {
		path, err = store.WriteFile(report.HTMLName, page)
	}
	if err != nil {
		return "", MachineFault{err}
	}
	return path, nil
}

// Abandon replaces the results of the last run, which may be green, by the reason why this one could not start.
func Abandon(out string, cause error) {
	if store, err := result.Open(out); err == nil {
		defer store.Close()
		publishFault(store, cause)
	}
}

// publishFault does what it can, since the caller has a worse error to report.
func publishFault(store *result.Store, cause error) {
	// The further lines, like the excerpt of a mistake, are the user's own text and may hold a secret.
	why, _, _ := strings.Cut(cause.Error(), "\n")
	fault := result.Missing{Name: wholeRun, Why: "it did not start: " + why}
	if mistakes, ok := errors.AsType[Mistakes](cause); ok {
		fault.File, fault.Line, fault.Why = mistakes[0].Place.File, mistakes[0].Place.Line, "it did not start, because of "+report.Count(len(mistakes), "mistake")+" in its files"
	}
	faults := []result.Missing{fault}
	_ = store.SavePlan(result.Plan{ID: rand.Text(), Faults: faults})
	_, _ = Publish(store, &result.Run{StartedAt: time.Now(), Missing: faults})
}

// ReadResults returns what a results folder holds.
func ReadResults(dir string) (result.Stored, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return result.Stored{}, fmt.Errorf("%s is not a folder of results; plainstep run writes one", dir)
	}
	stored := result.ReadDir(dir)
	if len(stored.Tries)+len(stored.Plans) > 0 {
		return stored, nil
	}
	var reasons []error
	for _, damaged := range stored.Damaged {
		reasons = append(reasons, errors.New(damaged.Why))
	}
	return stored, errors.Join(append(reasons, fmt.Errorf("there is no readable %s under %s", result.FileName, dir))...)
}
